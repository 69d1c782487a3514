"""Files as people save them: lists, batches, cards and summaries, and folders that hold findsum's own outputs."""

import json
import shutil

import pytest
from support import KETTLES, path_of

import findsum
from findsum.checking.checker import checker_of
from findsum.checking.unjudged import unjudged
from findsum.cli.mcp_server.folders import Folders
from findsum.dataset.store import open_dataset
from findsum.edgar.wanted import make_wanted

PATH = path_of(KETTLES)
RECORDS = [{"summary": text, "file": str(PATH)} for text in ("Revenue rose 7.4%.", "Net income was $73.1 million.")]
LINES = [json.dumps(record) for record in RECORDS]
ROWS = "$ in millions,2023,2022\nRevenue,819.3,763.0\nNet income,73.1,92.7\n"


@pytest.fixture(scope="module")
def checker():
    return checker_of(findsum.read_filing(PATH))


@pytest.mark.parametrize(
    "text",
    ["\r".join(LINES), json.dumps(RECORDS, indent=2), "".join(f"\ufeff{line}\r\n" for line in LINES)],
    ids=["carriage returns", "array", "joined files"],
)
def test_a_batch_is_read_as_predictions_are(text, tmp_path, run):
    (tmp_path / "batch").write_bytes(text.encode())
    status, out, _ = run("check", "--batch", tmp_path / "batch", "--format", "json")
    records = [json.loads(line) for line in out.splitlines()[:-1]]
    assert status == 0 and [(one["line"], len(one["numbers"])) for one in records] == [(1, 1), (2, 1)]


def test_a_fault_in_a_json_array_is_named_by_its_own_line(tmp_path, refusal):
    (tmp_path / "batch").write_text(f"[\n{LINES[0]},\n{LINES[1]},\n]")
    assert "line 3: not valid JSON" in refusal("check", "--batch", tmp_path / "batch")


def test_fix_keeps_a_summarys_line_ends(tmp_path, run):
    (tmp_path / "summary").write_bytes(b"Sales rose.\r\nNet income was $92.7 million in 2023.\r\n")
    out = run("check", tmp_path / "summary", PATH, "--fix", "--format", "json")[1]
    assert json.loads(out)["fixed"] == "Sales rose.\r\nNet income was $73.1 million in 2023.\r\n"


@pytest.mark.parametrize(
    "text",
    [
        f"Kettle figures,,\n,,\n{ROWS}",
        f"sep=,\n{ROWS}",
        f",Year ended December 31,\n{ROWS}",
        f"\tYear ended December 31\t\n{ROWS}".replace(",", "\t"),
        "| | Year ended December 31 | |\n|---|---|---|\n" + "".join(f"|{row}|\n" for row in ROWS.split("\n")[:-1]),
        ROWS.replace(",", ";").replace(".", ","),
    ],
    ids=["title", "sep", "two headers", "two headers with tabs", "two headers with bars", "decimal commas"],
)
def test_a_spreadsheets_table_in_a_summary(text, checker):
    text = text.replace(",", "|") if text.startswith("|") else text
    assert [number.status for number in checker.check(text)] == ["found"] * 4
    swapped = text.replace("2023", "@").replace("2022", "2023").replace("@", "2022")
    assert not any(number.supported for number in checker.check(swapped))


@pytest.mark.parametrize(("before", "after"), [("\x1b[1;32m", "\x1b[0m"), ("", "\x00")])
def test_a_terminals_codes_are_no_words(before, after, checker):
    lines = ["1. Revenue rose 7.4% to $819.3 million - a record.", "The company's net income was $73.1 million."]
    text = "".join(f"{before}{line}{after}\n" for line in lines)
    numbers = checker.check(text)
    assert [text[one.start : one.end] for one in numbers if one.supported] == [
        "7.4%",
        "$819.3 million",
        "$73.1 million",
    ]
    assert len(numbers) == 3 and not unjudged(text, numbers)


def companies_in(text, tmp_path):
    (tmp_path / "list.csv").write_text(text)
    return make_wanted([], tmp_path / "list.csv", None, 0, None).companies


@pytest.mark.parametrize(
    ("text", "companies"),
    [
        ("Our peers;\nMade in May;\n;\nName;Ticker\nKettles;KETL\n", ("KETL",)),
        ("Peers\nTicker\nKETL\n", ("KETL",)),
        ("KETL\nCIK\nFERY # ferries\n", ("KETL", "CIK", "FERY")),
        ("cik,ticker\n#N/A,KETL\nNaN,FERY\nn/a,LANT\n12,SEED\n", ("KETL", "FERY", "LANT", "0000000012")),
    ],
)
def test_a_list_with_titles_or_missing_ciks(text, companies, tmp_path):
    assert companies_in(text, tmp_path) == companies


@pytest.mark.parametrize("text", ["ticker,name\n#N/A,Kettles\n", "KETL\n#REF!\n", "cik\nNaN\n"])
def test_a_spreadsheets_error_is_neither_a_comment_nor_a_ticker(text, tmp_path):
    with pytest.raises(findsum.FindsumError, match="line 2: "):
        companies_in(text, tmp_path)


def test_an_edited_card(dataset, tmp_path):
    folder = shutil.copytree(dataset, tmp_path / "findsum")
    card = (folder / "README.md").read_text("utf-8")
    for end in (" \n", "\r"):
        (folder / "README.md").write_bytes(card.replace("\n", end).encode())
        assert open_dataset(folder).splits("roo") == open_dataset(dataset).splits("roo")
    (folder / "README.md").write_text(card.replace("---\n", "---\nlicense: mit: mine\n", 1), "utf-8")
    with pytest.raises(findsum.FindsumError, match=r"README\.md: its YAML header is damaged"):
        open_dataset(folder)


def test_our_own_outputs_in_a_folder_are_no_filings(tmp_path, run):
    shutil.copy(PATH, tmp_path / "10-K.html")
    assert run("summarize", tmp_path, "--output", tmp_path, "--report", tmp_path / "note.html")[0] == 0
    status, out, error = run("facts", tmp_path, "--format", "json")
    assert (status, out.count("\n"), error) == (0, 1, "")
    assert list(Folders([tmp_path], None).names()) == ["10-K.html"]
    assert run("facts", tmp_path / "note.html")[0] == 1
