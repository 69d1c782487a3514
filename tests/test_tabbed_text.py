"""Made-up filings as a browser copies them: a paragraph a line, and tabs between cells."""

import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import read_markup

import findsum

OPENING = "FORM 10-K\n\nFor the fiscal year ended December 31, 2023\n\nItem 8. Financial Statements\n\n"
LONG_LABEL = "Adjustments that bring net income to the cash provided by the operating\n   activities:"


def figures(text):
    cells = (cell for table in read_markup(OPENING + text.replace("|", "\t")).tables for cell in table.cells)
    return {(cell.row_name.rpartition(" > ")[2], cell.date): cell.value for cell in cells if cell.value}


COPIES = {
    "spacer cells": " | |2023| | |2022| \nSales| |$|500| | |$|900| \nLoss before income taxes| | |(65|)| | |(12|)",
    "spans": "|Year ended\n|2023||2022\nSales|$|500 |||$|900 |\nLoss before income taxes|(65)|||(12)|",
    "no corner": "2023|2022\nSales|$500|$900\nLoss before income taxes|(65)|(12)",
    "labels as paragraphs": "|2023|2022\nSales\n\n|$500|$900\nLoss before income taxes\n\n|(65)|(12)",
    "indented label": "|2023|2022\nSales|$500|$900\n|Loss before income taxes|(65)|(12)",
    "changes": "|2023|2022|Change\nSales|$500|$900|$0|0%\nLoss before income taxes|(65)|(12)|0|0%",
}


@pytest.mark.parametrize("kind", COPIES)
def test_each_figure_gets_its_year(kind):
    assert figures(COPIES[kind]) == {
        ("Sales", "2023"): 500,
        ("Sales", "2022"): 900,
        ("Loss before income taxes", "2023"): -65,
        ("Loss before income taxes", "2022"): -12,
    }


def test_an_empty_cell_keeps_its_column_and_the_next_table_its_own_header():
    found = figures("|2023|2022\nSales|$500|$900\nFines||7\n\n|2021|2020\nRent|$30|$20")
    assert (found["Fines", "2022"], found["Rent", "2021"]) == (7, 30)


@pytest.mark.parametrize(
    "rows", ["Net income{}$71,900     $56,200\n{label}", "{label}\nNet income{}$71,900     $56,200"]
)
def test_a_long_label_does_not_part_a_fixed_width_table_from_its_header(rows):
    rows = rows.format(" " * 60, label=LONG_LABEL)
    found = figures(f"{' ' * 73}2023        2022\n{rows}\nDepreciation{' ' * 59}23,600      22,100\n")
    assert (found["Net income", "2023"], found["Depreciation", "2022"]) == (71_900, 22_100)


@given(st.lists(st.sampled_from([*"||||\n\n$()% ", "2023", "2022", "1,200", "Sales", "Change", "Note."])).map("".join))
def test_any_tabbed_text_is_read_or_refused(text):
    with contextlib.suppress(findsum.FindsumError):
        assert all(str(abs(int(value)))[0] in text for value in figures(text).values() if abs(value) >= 1)
