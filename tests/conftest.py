import csv
import os
from pathlib import Path

import pytest
from hypothesis import settings
from support import FILINGS, ROOT

from findsum.cli import main

settings.register_profile("seeded", derandomize=True, max_examples=100, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def offline(tmp_path_factory):
    """Set before `datasets` is first imported, which is why tests import it inside their bodies."""
    os.environ.update(HF_HOME=str(tmp_path_factory.mktemp("hf")), HF_HUB_OFFLINE="1", HF_DATASETS_OFFLINE="1")


@pytest.fixture
def run(capsys):
    def command(*arguments):
        capsys.readouterr()
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return command


@pytest.fixture
def refusal(run):
    """Runs a command that must fail with one line, and returns that line."""

    def command(*arguments):
        status, _, error = run(*arguments)
        assert status != 0
        assert error.count("\n") == 1, error
        return error

    return command


@pytest.fixture(scope="session")
def dataset(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built") / "findsum"
    assert main(["build", str(FILINGS), "--output", str(folder), "--workers", "1"]) == 0
    return folder


@pytest.fixture(scope="session")
def corpus():
    folder = Path(os.environ.get("FINDSUM_CORPUS", ROOT.parent / "shared" / "data" / "edgar"))
    if not (folder / "manifest.csv").is_file():
        pytest.skip("needs the corpus of real filings; set FINDSUM_CORPUS to its folder")
    with (folder / "manifest.csv").open(newline="") as manifest:
        rows = sorted(csv.DictReader(manifest), key=lambda row: row["sha1"])
    return [row | {"path": folder / row["file"]} for row in rows]
