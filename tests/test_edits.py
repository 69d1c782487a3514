"""What a user changed in an output outlives the next run, and a failed write names its file."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import FERRIES, FILINGS, KETTLES, ROOT, path_of

from findsum.dataset.store import open_dataset, split_card
from findsum.errors import FindsumWarning
from findsum.models.checkpoint import read_manifest
from findsum.storage.edits import SEAL, is_edited, is_intact, sealed
from findsum.training.card import render_card, rescored_card

RELEASED = ROOT / "tests" / "released"
MINE = "My own view of the year."


def append(path):
    path.write_text(path.read_text("utf-8") + MINE + "\n", "utf-8")
    return path.read_bytes()


def copies(folder):
    return [path.read_bytes() for path in folder.rglob("*.old")]


@given(st.text("ab\n é"), st.text("ab\n é"), st.text("abc", min_size=1))
def test_a_seal_shows_any_edit_but_not_other_line_ends(before, after, added):
    data = sealed(f"{before}{SEAL}{after}".encode())
    assert is_intact(data) and is_intact(data.replace(b"\n", b"\r\n"))
    assert is_edited(data + added.encode()) and is_edited(added.encode() + data)
    assert not is_intact(before.encode()) and not is_edited(before.encode())


@pytest.mark.parametrize("style", ["text", "markdown", "json"])
def test_an_edited_note_is_kept_and_an_unchanged_one_is_replaced(tmp_path, run, style):
    arguments = ("summarize", path_of(KETTLES), "--output", tmp_path, "--format", style, "--section")
    note = Path(run(*arguments, "roo")[1].strip())
    first = note.read_bytes()
    assert run(*arguments, "liquidity")[::2] == (0, "") and note.read_bytes() != first
    edited = append(note)
    status, _, error = run(*arguments, "roo")
    assert status == 0 and error.count("\n") == 1 and f"{note} was edited" in error
    assert note.read_bytes() == edited and list(tmp_path.iterdir()) == [note]


def test_a_note_with_no_seal_is_kept_beside_the_new_one(tmp_path, run):
    note = tmp_path / f"{path_of(KETTLES).name}.summary.txt"
    note.write_bytes(old := f"Kettles\n\nWritten by findsum 0.1.0.\n\n{MINE}\n".encode())
    errors = [run("summarize", path_of(KETTLES), "--output", tmp_path)[2] for _ in range(2)]
    assert "may have been edited" in errors[0] and [error.count("\n") for error in errors] == [1, 0]
    assert copies(tmp_path) == [old] and is_intact(note.read_bytes())


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("chart.svg", "stats --dataset {dataset} --chart chart.svg"),
        ("rows/roo-lead.jsonl", "benchmark --dataset {dataset} --section roo --models lead --save rows"),
        ("inputs/test.jsonl", "export --dataset {dataset} --section roo --split test --input text"),
        ("findsum/accessions.csv", "build {filing} --workers 1"),
        ("page.html", "summarize {filing} --report page.html"),
        ("out/report_findsum.txt", "narrative report.txt --submission out"),
    ],
)
def test_another_edited_output_is_kept_beside_the_new_one(dataset, tmp_path, run, monkeypatch, name, command):
    monkeypatch.chdir(tmp_path)
    Path("report.txt").write_text("Chairman's statement\n" + "Our made-up kettles sold well in the year.\n" * 300)
    arguments = [word.format(dataset=dataset, filing=path_of(KETTLES)) for word in command.split()]
    assert [run(*arguments)[::2] for _ in range(2)] == [(0, "")] * 2 and not copies(tmp_path)
    edited = append(Path(name))
    status, _, error = run(*arguments)
    assert status == 0 and error.count("\n") == 1 and f"{name} may have been edited" in error
    assert copies(tmp_path) == [edited] and MINE not in Path(name).read_text("utf-8")


@pytest.mark.parametrize("origin", ["built", "dataset", "dataset-2"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_an_edited_card_keeps_its_text_and_lists_the_new_rows(dataset, tmp_path, run, origin, encoding):
    folder = shutil.copytree(dataset if origin == "built" else RELEASED / origin, tmp_path / "out")
    card = folder / "README.md"
    text = card.read_text("utf-8").replace("tags:", "license: mit  # Ours.\ntags:") + MINE
    card.write_text(text, encoding, newline="\r\n")
    for company in (KETTLES, FERRIES):
        status, _, error = run("build", path_of(company), "--output", folder, "--workers", 1)
        assert status == 0 and error.count(f"{card} was edited") == 1
        assert open_dataset(folder).column("roo", "train", "company") == [company.name]
    text = card.read_text("utf-8")
    assert text.endswith(MINE) and "license: mit  # Ours." in text and text.count("| of ") == text.count("| of 1 files")


@pytest.mark.parametrize("origin", ["dataset", "dataset-2"])
def test_an_unedited_card_of_an_earlier_release_is_written_anew(dataset, tmp_path, run, origin):
    folder = shutil.copytree(RELEASED / origin, tmp_path / "out")
    assert "README.md" not in run("build", FILINGS, "--output", folder, "--workers", 1)[2]
    assert (folder / "README.md").read_bytes() == (dataset / "README.md").read_bytes()


def test_a_card_may_be_replaced_whole_or_deleted(dataset, tmp_path, run):
    folder = shutil.copytree(dataset, tmp_path / "out")
    (card := folder / "README.md").write_text(MINE)
    assert run("build", FILINGS, "--output", folder, "--workers", 1)[0] == 0
    assert split_card(card.read_text())[1] == MINE and open_dataset(folder).size("roo", "test") == 2
    card.unlink()
    assert run("build", FILINGS, "--output", folder, "--workers", 1)[::2] == (0, "")
    assert card.read_bytes() == (dataset / "README.md").read_bytes()


def test_an_exports_edited_card_takes_the_new_settings(dataset, tmp_path, run):
    arguments = ("export", "--dataset", dataset, "--input", "text", "--output", tmp_path, "--split")
    run(*arguments, "test", "--section", "roo")
    append(tmp_path / "README.md")
    assert "was edited" in run(*arguments, "validation", "--section", "liquidity")[2]
    header, body = split_card((tmp_path / "README.md").read_text())
    assert MINE in body and header["settings"]["section"] == "liquidity" and "test" not in json.dumps(header["configs"])
    assert sorted(path.name for path in tmp_path.iterdir()) == ["README.md", "validation.jsonl"]


@pytest.mark.parametrize("edit", [("## Training", f"{MINE}\n\n## Training"), (" test rows.", f" rows. {MINE}")])
def test_a_checkpoints_edited_card_takes_the_new_scores(tmp_path, edit):
    before = read_manifest(RELEASED / "checkpoint")
    after = replace(before, test=before.test | {"signature": "anew"})
    (card := tmp_path / "README.md").write_text(render_card(before), "utf-8")
    assert rescored_card(card, before, after) == render_card(after)
    card.write_text(render_card(before).replace(*edit), "utf-8")
    with pytest.warns(FindsumWarning, match="its text is kept"):
        text = rescored_card(card, before, after)
    assert MINE in text and text.count("`anew`") == 1


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ('parse "$1" --format json > printed', "standard output"),
        ('summarize "$1" > printed', "standard output"),
        ('summarize "$1" --output notes', ".summary.txt"),
        ('build "$2" --output again --workers 1', "train-00000.parquet"),
    ],
)
def test_a_failed_write_names_its_file(dataset, tmp_path, arguments, named):
    shutil.copytree(dataset, tmp_path / "again")
    command = ["sh", "-c", f'ulimit -f 1; "$0" -m findsum {arguments}', sys.executable, path_of(KETTLES), FILINGS]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1 and done.stderr.count("\n") == 1 and f"{named}: cannot be written" in done.stderr
