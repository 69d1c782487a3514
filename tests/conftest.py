import compileall
import csv
import functools
import gc
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings
from loopback import serving
from support import FILINGS, ROOT, freeze_heap

from findsum.cli import main

# Set before the Hugging Face libraries are imported: no test may see the developer's token or reach the Hub.
# pytest-xdist's workers inherit all this, so the developer's own choice is passed on under another name.
_OFFLINE = os.environ.setdefault("FINDSUM_TESTS_OFFLINE", os.environ.get("HF_HUB_OFFLINE", "0"))
OWN_ENVIRONMENT, _HOME = os.environ | {"HF_HUB_OFFLINE": _OFFLINE}, tempfile.TemporaryDirectory()
os.environ.pop("HF_TOKEN", None)
os.environ.pop("EDGAR_IDENTITY", None)
os.environ.pop("RAY_ADDRESS", None)
os.environ.update(XDG_CACHE_HOME=_HOME.name)
os.environ.update(HF_HOME=_HOME.name, HF_HUB_OFFLINE="1", HF_HUB_DISABLE_XET="1", HF_HUB_DISABLE_TELEMETRY="1")

settings.register_profile("seeded", derandomize=True, max_examples=100, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    gc.set_threshold(200_000)  # As the first command would, but before torch is imported.
    # Where Python is told to write no bytecode, each of the tests' many processes would compile the package anew.
    if sys.dont_write_bytecode and not hasattr(config, "workerinput"):
        compileall.compile_dir(ROOT / "src", quiet=2)


@pytest.fixture(scope="module", autouse=True)
def frozen_heap():
    freeze_heap()


@pytest.fixture(autouse=True)
def fresh_accelerator():
    reset_accelerator()


def reset_accelerator():
    """Accelerate keeps one precision for a whole process."""
    if state := sys.modules.get("accelerate.state"):
        state.AcceleratorState._reset_state(reset_partial_state=True)


@pytest.fixture(scope="module")
def shared_readings():
    """Reads each example's sentences and accounts once, for a module whose tests are about what comes after that."""
    from findsum.reading.reading import Reading

    start, known = Reading.__init__, {}

    def resume(reading, example):
        start(reading, example)
        reading.__dict__ = known.setdefault((type(reading), example), vars(reading))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Reading, "__init__", resume)
        yield


@pytest.fixture(scope="session")
def pretrained():
    """A public model's folder, with its tokenizer only. This is the one fixture that uses the network."""

    @functools.cache
    def fetch(name):
        code = "import sys, huggingface_hub as h; print([h.hf_hub_download(sys.argv[1], f) for f in sys.argv[2:]][0])"
        command = [sys.executable, "-c", code, name, "config.json", "tokenizer.json"]
        done = subprocess.run(command, env=OWN_ENVIRONMENT, capture_output=True, text=True)
        if done.returncode:
            pytest.skip(f"needs the tokenizer of {name}, which cannot be downloaded here")
        return Path(done.stdout.strip()).parent

    return fetch


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """The real client, aimed at a loopback Hub, with an empty cache."""
    import fake_hub
    from huggingface_hub import constants, hf_api

    with serving(fake_hub.Hub, fake_hub.State()) as state:
        settings = {
            "ENDPOINT": state.address,
            "HUGGINGFACE_CO_URL_TEMPLATE": state.address + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_OFFLINE": False,
            "HF_HUB_CACHE": str(tmp_path / "cache"),
        }
        for name, value in settings.items():
            monkeypatch.setattr(constants, name, value)
        monkeypatch.setattr(hf_api.api, "endpoint", state.address)
        for name, value in {"HF_TOKEN": fake_hub.TOKEN, "HF_ENDPOINT": state.address, "HF_HUB_OFFLINE": "0"}.items():
            monkeypatch.setenv(name, value)
        yield state


@pytest.fixture(scope="session")
def backbones(dataset, tmp_path_factory):
    """A folder with a tiny model of each kind."""
    import tiny

    from findsum.dataset.store import open_dataset

    folder = tmp_path_factory.mktemp("backbones")
    tokenizer = tiny.make_tokenizer(pair.target for pair in open_dataset(dataset).pairs("roo", "train"))
    for kind in (*tiny.CONFIGS, "chat"):
        tokenizer.chat_template = tiny.CHAT_TEMPLATE if kind == "chat" else None
        tiny.make_model(kind, len(tokenizer)).save_pretrained(folder / kind)
        tokenizer.save_pretrained(folder / kind)
    (folder / "led" / "README.md").write_text("---\nlicense: mit\n---\n")
    freeze_heap()
    return folder


@pytest.fixture(scope="session")
def train_once(dataset, backbones, tmp_path_factory):
    """Returns the folder of a tiny run, which is trained the first time that it is asked for. Copy it to change it."""
    import tiny

    from findsum.selection.storage import DEFAULT

    @functools.cache
    def train(method, kind, **settings):
        reset_accelerator()
        folder = tmp_path_factory.mktemp(method)
        recipe = tiny.write_recipe(folder / "recipe.toml", method=method, backbone=backbones / kind, **settings)
        arguments = ["--recipe", recipe, "--dataset", dataset, "--selectors", DEFAULT, "--output", folder / "run"]
        assert main(["train", *map(str, arguments)]) == 0
        return folder / "run"

    return train


@pytest.fixture(scope="session")
def trained(train_once):
    """A finished run of `command()`."""
    return train_once("cg", "led")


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


@pytest.fixture
def command(dataset, backbones, tmp_path):
    """The arguments of a tiny run."""
    import tiny

    from findsum.selection.storage import DEFAULT

    def make(method="cg", kind="led", output="run", **settings):
        recipe = tiny.write_recipe(tmp_path / f"{output}.toml", method=method, backbone=backbones / kind, **settings)
        return [
            "train",
            "--recipe",
            recipe,
            "--dataset",
            dataset,
            "--selectors",
            DEFAULT,
            "--output",
            tmp_path / output,
        ]

    return make
