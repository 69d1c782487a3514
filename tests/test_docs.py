import re
import subprocess
import sys

import pytest
from support import ROOT

from findsum.cli import COMMANDS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")), *sorted((ROOT / "src").rglob("defaults/README.md"))]
EXAMPLE = re.compile(r"```python\n(.*?)```", re.S)


def named(page):
    return str(page.relative_to(ROOT))


@pytest.mark.parametrize("page", [page for page in PAGES if EXAMPLE.search(page.read_text("utf-8"))], ids=named)
def test_the_python_examples_run(page, dataset, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    (tmp_path / "findsum").symlink_to(dataset)
    code = "\n".join(EXAMPLE.findall(page.read_text("utf-8")))
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=named)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w-]", "", one.lower().replace(" ", "-")) for one in headings]


@pytest.mark.parametrize("command", [(), *zip(COMMANDS)], ids=str)
def test_every_command_has_help(run, command):
    status, shown, _ = run(*command, "--help")
    assert status == 0 and shown.startswith(" ".join(("usage: findsum", *command))) and "%%" not in shown


@pytest.mark.parametrize("page", PAGES, ids=named)
def test_the_commands_in_the_docs_have_those_options(page, run):
    for command, rest in re.findall(r"(?m)(?:^|`|& )findsum (\w+) ([^`#&\n]*)", page.read_text("utf-8")):
        if command in COMMANDS:
            assert set(re.findall(r"--[\w-]+", rest)) <= set(re.findall(r"--[\w-]+", run(command, "--help")[1]))
