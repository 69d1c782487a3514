import contextlib
import html
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import read_markup

import findsum

TEXT = Path(__file__).with_name("plain_filing.txt").read_text()
FILING = read_markup(TEXT)


def test_identity_and_sections():
    assert (FILING.form, FILING.company, FILING.fiscal_year) == ("10-K405", "MADE-UP BUTTON WORKS, INC.", 1996)
    assert FILING.sections["roo"].text.endswith("Costs rose by less, as the price of horn fell.")
    assert FILING.sections["liquidity"].text.split("\n")[1].startswith("Cash provided by operations was $5.1 million")


def test_a_fixed_width_table():
    (table,) = FILING.tables
    assert [(cell.row_name, cell.value, cell.date) for cell in table.cells if cell.column == 1] == [
        ("Net sales", 48_310_000, "1996-12-31"),
        ("Costs and expenses > Cost of sales", 30_200_000, "1996-12-31"),
        ("Costs and expenses > Selling, general and administrative", 9_750_000, "1996-12-31"),
        ("Loss on Sale of the Old Drilling Machine", -1_204_000, "1996-12-31"),
        ("Net income per share", 1.43, "1996-12-31"),
    ]
    assert [cell.value for cell in table.cells if cell.column == 2] == [43_120_000, 28_900_000, 9_100_000, 0, 0.98]
    assert [(cell.value, cell.unit) for cell in table.cells if cell.column == 3][1] == (4.5, "percent")


SAVED = {
    "crlf": TEXT.replace("\n", "\r\n"),
    "cr": TEXT.replace("\n", "\r"),
    "tabs": TEXT.replace("\n" + " " * 8, "\n\t"),
    "from a browser": f"<html><head></head><body><pre>{html.escape(TEXT)}</pre></body></html>",
}


@pytest.mark.parametrize("way", SAVED)
def test_saved_another_way_it_reads_the_same(way):
    assert read_markup(SAVED[way]) == FILING


def test_mda_and_statements_in_exhibit_13():
    front, _, back = TEXT.partition("ITEM 7.  MANAGEMENT'S DISCUSSION AND ANALYSIS OF FINANCIAL CONDITION\n")
    stub = "ITEM 7.  MANAGEMENT'S DISCUSSION AND ANALYSIS\n\nIt is incorporated herein by reference to Exhibit 13.\n"
    exhibit = "MANAGEMENT'S DISCUSSION\nAND ANALYSIS OF FINANCIAL CONDITION\n" + back.replace(
        "ITEM 8.  FINANCIAL STATEMENTS AND SUPPLEMENTARY DATA", ""
    )
    documents = (("10-KT", front + stub), ("EX-13", exhibit))
    body = "".join(f"<DOCUMENT>\n<TYPE>{kind}\n<TEXT>\n{text}</TEXT>\n</DOCUMENT>\n" for kind, text in documents)
    filing = read_markup(f"<SEC-HEADER>\n</SEC-HEADER>\n{body}")
    assert (filing.form, filing.sections["roo"]) == ("10-KT", FILING.sections["roo"])
    assert filing.tables[0].cells == FILING.tables[0].cells
    assert read_markup(front + stub).missing["roo"] == "mda_elsewhere"


def test_an_amendment_with_no_mda_says_so(tmp_path, refusal):
    (tmp_path / "a.txt").write_text(TEXT.partition("<PAGE>")[0].replace("10-K405", "10-K/A"))
    assert "this amendment has no MD&A" in refusal("summarize", tmp_path / "a.txt", "--section", "roo")


PIECES = [
    "\n",
    "\n",
    "   ",
    " " * 9,
    "Sales",
    "Total of",
    "$",
    "1,200",
    "(3.4)",
    "1996",
    "--",
    "-----",
    "....",
    "%",
    "n/a",
    "\t",
]


@given(st.lists(st.sampled_from([*PIECES, *TEXT.splitlines(keepends=True)[-18:]]), max_size=60).map("".join))
def test_any_layout_is_read_and_no_figure_is_invented(text):
    with contextlib.suppress(findsum.FindsumError):
        cells = [cell for table in read_markup(TEXT + "\nNOTE 1.\n\n" + text).tables for cell in table.cells]
        assert all(cell.text.strip("$()% ") in TEXT + text for cell in cells if cell.value and " " not in cell.text)
