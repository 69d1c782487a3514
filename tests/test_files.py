import os
import stat
import subprocess
import sys
import tty
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import KETTLES, path_of

from findsum.storage.files import decode, is_binary, replacing, require_ours, write_atomically

PIECES = [
    "Revenue ",
    "£1.2m",
    " (2023: £0.9m)",
    "\n",
    "•",
    " +4%",
    "’s ",
    "€",
    "café ",
    "–",
    '<meta charset="windows-1252">',
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@given(st.lists(st.sampled_from(PIECES), max_size=300).map("".join))
def test_text_comes_back_as_it_was_saved(encoding, text):
    assert decode(text.encode(encoding)) == text


def test_a_few_nuls_do_not_make_a_file_binary():
    assert decode(b"\x00 A bullet that a PDF lost.") == "\x00 A bullet that a PDF lost."
    assert not is_binary("\x00 A bullet that a PDF lost.") and is_binary("\x00" * 100)


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_a_new_file_gets_the_usual_permissions_and_a_replaced_one_keeps_its_own(tmp_path):
    (usual := tmp_path / "usual").touch()
    with replacing(path := tmp_path / "new") as partial:
        partial.touch(0o600)
    assert mode_of(path) == mode_of(usual)
    path.chmod(0o640)
    write_atomically(path, b"again")
    assert mode_of(path) == 0o640 and sorted(tmp_path.iterdir()) == [path, usual]


def test_a_link_is_written_through(tmp_path):
    (link := tmp_path / "link").symlink_to(tmp_path / "page")
    write_atomically(link, b"text")
    assert link.is_symlink() and (tmp_path / "page").read_bytes() == b"text"


def test_a_report_goes_into_a_pipe(tmp_path, run, refusal):
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor(1) as pool:
        page = pool.submit(pipe.read_text, "utf-8")
        assert run("summarize", path_of(KETTLES), "--report", pipe)[0] == 0
    assert page.result().startswith("<!doctype html>") and page.result().endswith("</html>\n") and pipe.is_fifo()
    assert "name a folder" in refusal("build", path_of(KETTLES), "--output", pipe)


def test_a_device_is_written_to():
    ours, theirs = os.openpty()
    tty.setraw(theirs)
    require_ours(device := Path(os.ttyname(theirs)), b"mark")
    write_atomically(device, b"text")
    assert os.read(ours, 100) == b"text" and device.is_char_device()
    os.close(ours)
    os.close(theirs)


def shell(arguments, folder):
    command = f'"$0" -m findsum {arguments}'
    return subprocess.run(
        ["sh", "-c", command, sys.executable, path_of(KETTLES)], cwd=folder, capture_output=True, text=True
    )


def test_standard_output_as_a_path_keeps_its_place_in_a_redirected_file(tmp_path):
    (tmp_path / "log").write_text("earlier\n")
    assert shell('summarize "$1" --report /dev/fd/1 >> log', tmp_path).returncode == 0
    text = (tmp_path / "log").read_text()
    assert text.startswith("earlier\n") and text.index(KETTLES.name) < text.index("<!doctype html>")


@pytest.mark.parametrize(
    ("arguments", "status", "lines"),
    [
        ('parse "$1" >&-', 0, 0),
        ('facts "$1" --format csv >&-', 0, 0),
        ('parse "$1" 1< "$1"', 1, 1),
        ('--help 1< "$1"', 0, 0),
        ('check - "$1" <&-', 1, 1),
        ("parse missing.html 2>&-", 1, 0),
        ('parse missing.html 2< "$1"', 1, 0),
        ('build "$1" <&- >&- 2>&- && test -f findsum/README.md', 0, 0),
    ],
)
def test_a_closed_or_unwritable_stream_gives_no_traceback(tmp_path, arguments, status, lines):
    done = shell(arguments, tmp_path)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (status, "", lines), done.stderr
