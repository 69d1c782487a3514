import re
from dataclasses import FrozenInstanceError, replace
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import KETTLES, cells_of, path_of, read_markup, report, table

import findsum
from findsum.filings.tables.scales import Scale, scale_in
from findsum.periods.dates import date_in
from findsum.records import CELL_FIELDS, Cell

THOUSANDS = "<p>(in thousands, except per share data)</p>"


def test_a_schedule_is_dated_by_the_fiscal_year_and_a_plans_column_by_its_own():
    assert {cell.date for cell in cells_of("|Leases", "2024|$900", "2025|800", "Thereafter|700")} == {"2023"}
    assert [cell.date for cell in cells_of("|U.S. Plan*2", "|2023|2022", "Service cost|$90|$80")] == ["2023", "2022"]


def test_signs_in_cells_of_their_own_spanning_headers_and_groups():
    cells = cells_of(
        "|Year Ended June 30,*6",
        "|2023*3|2022*3",
        "Costs:",
        "  Fuel (1)|$|(1,234|)|$|—|",
        "  Total costs||5,000|||4,000|",
        "Margin||12.5|%||(3.0|)%",
        above=THOUSANDS,
    )
    assert [(cell.row_name, cell.text, cell.value, cell.unit, cell.row, cell.column) for cell in cells] == [
        ("Costs > Fuel", "$(1,234)", -1_234_000, "money", 0, 1),
        ("Costs > Fuel", "$—", 0, "money", 0, 2),
        ("Costs > Total costs", "5,000", 5_000_000, "money", 1, 1),
        ("Costs > Total costs", "4,000", 4_000_000, "money", 1, 2),
        ("Margin", "12.5%", 12.5, "percent", 2, 1),
        ("Margin", "(3.0)%", -3, "percent", 2, 2),
    ]
    assert (cells[1].column_name, cells[1].date) == ("Year Ended June 30, 2022", "2022-06-30")


@pytest.mark.parametrize(
    ("row", "value", "unit"),
    [
        ("Diluted earnings per share|$1.25", 1.25, "per_share"),
        ("Dividends ($0.50 per share)|1,200", 1_200_000, "money"),
        ("Weighted average shares outstanding|40,100", 40_100_000, "shares"),
        ("Repurchase of common shares|(700)", -700_000, "money"),
        ("Number of stores|312", 312, None),
        ("Average trip length (miles)|266", 266, None),
        ("Fuel cost per gallon|$2.31", 2.31, "money"),
        ("Backlog (in millions)|$4.1", 4_100_000, "money"),
        ("Revenue|1,234<sup>2</sup>", 1_234_000, "money"),
        ("Maturity|n/a", None, None),
    ],
)
def test_the_scale_applies_only_where_it_is_meant(row, value, unit):
    cell = cells_of("|2023", "Sales|$9,000", row, above=THOUSANDS)[-1]
    assert (cell.value, cell.unit) == (value, unit)


@given(
    st.integers(1, 10**9),
    st.integers(0, 1),
    st.booleans(),
    st.sampled_from([("thousands", 3), ("millions", 6)]),
    st.booleans(),
)
def test_any_amount_keeps_its_digits(digits, decimals, negative, scale, apart):
    printed = Decimal(digits).scaleb(-decimals)
    pieces = ["$", f"({printed:,}" if negative else f"{printed:,}", ")" * negative]
    (cell,) = cells_of("|2023*3", "Sales|" + ("|" if apart else "").join(pieces), above=f"<p>(in {scale[0]})</p>")
    assert Decimal(repr(cell.value)) == printed.scaleb(scale[1]) * (-1 if negative else 1)


@given(
    st.lists(
        st.lists(
            st.sampled_from(
                [
                    "",
                    "$",
                    "(",
                    ")",
                    "%",
                    "—",
                    "2023",
                    "1,200",
                    "(4.5",
                    "Total",
                    "Net:",
                    "a b c d e f g h i j",
                    "x*900",
                    "(1)",
                    "(in millions)",
                ]
            ),
            max_size=6,
        ),
        max_size=7,
    )
)
def test_any_table_is_read_with_one_cell_at_each_position(rows):
    for read in read_markup(report(statements=table(*map("|".join, rows)))).tables:
        positions = [(cell.row, cell.column) for cell in read.cells]
        assert len(set(positions)) == len(positions)


def test_a_scale_said_pages_before_still_holds():
    above = "<p>All tabular amounts are in millions unless otherwise noted.</p>" + "<p>A made-up note.</p>" * 20
    assert cells_of("|2023", "Land|$12.5", above=above)[0].value == 12_500_000


def test_a_table_without_a_scale_takes_that_of_one_with_the_same_figures():
    rows = ("|2023|2022", "Sales|$12,345|$11,234")
    filing = read_markup(report(business=table(*rows) + "<p>So it went.</p>", statements=THOUSANDS + table(*rows)))
    assert filing.tables[0].cells[0].value == 12_345_000


def test_statements_in_whole_dollars_are_known_by_the_tables_that_round_them():
    selected = table("|2023|2022", "Sales|$87,868|$73,182", "Costs|61,207|55,119")
    whole = table("|2023|2022", "Sales|$87,868,078|$73,181,659", "Costs|61,206,801|55,119,204")
    notes = "<p>A made-up note.</p>" * 9 + table("|2023|2022", "Rent|$25,155|$20,031")
    title = "<p><b>Consolidated Statements of Operations</b></p>"
    tables = read_markup(report(mda=THOUSANDS + selected, statements=title + whole + notes)).tables
    assert [one.cells[0].value for one in tables] == [87_868_000, 87_868_078, 25_155]


def test_xbrl_scale_and_period_win_over_the_page():
    markup = (
        path_of(KETTLES)
        .read_text()
        .replace('unitRef="usd" scale="3"', 'unitRef="usd" scale="6"')
        .replace("2023-12-31", "2023-12-30")
    )
    cell = read_markup(markup).tables[1].cells[0]
    assert (cell.value, cell.date) == (KETTLES.accounts(2023)["revenue"] * 1e6, "2023-12-30")


def test_the_printed_page_alone_gives_what_the_tags_give():
    untagged = re.sub(r"(?s)<ix:header.*</ix:header>|</?ix:[^>]*>", "", path_of(KETTLES).read_text())
    tagged = [cell for table in findsum.read_filing(path_of(KETTLES)).tables for cell in table.cells]
    printed = [cell for table in read_markup(untagged).tables for cell in table.cells]
    assert any(cell.tag for cell in tagged) and printed == [replace(cell, start=None, tag=None) for cell in tagged]


def test_dates_of_a_roll_forward_and_none_for_a_change():
    cells = cells_of(
        "|Total", "Balance at December 31, 2022|$100", "Net income|20", "Balance at December 31, 2023|$120"
    )
    assert [cell.date for cell in cells] == ["2022-12-31", "2023-12-31", "2023-12-31"]
    cells = cells_of("|2023|2023 vs. 2022", "Cash at beginning of year|$100|$5")
    assert [cell.date for cell in cells] == ["2022", None]


def test_a_grand_total_leaves_its_groups():
    cells = cells_of("|2023", "Equity:", "  Capital|$5", "    Total liabilities and equity|$9")
    assert [cell.row_name for cell in cells] == ["Equity > Capital", "Total liabilities and equity"]


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("Dec. 31, 2023", "2023-12-31"),
        ("30 September 2023", "2023-09-30"),
        ("9/30/21", "2021-09-30"),
        ("FY22", "2022"),
        ("ASU 2020-06", None),
        ("2023 and 2022", None),
    ],
)
def test_date_in(text, date):
    assert date_in(text) == date


@pytest.mark.parametrize(
    ("text", "scale"),
    [
        ("(In millions, except shares in thousands)", Scale(6, 3)),
        ("(in thousands, except share and per share data)", Scale(3, 0)),
        ("(Dollars in millions)", Scale(6, None)),
        ("($000s)", Scale(3, None)),
        ("positions in U.S. dollars (in millions):", Scale(6, 6)),
        ("(Per-share amounts in dollars)", None),
        ("We serve millions of people", None),
    ],
)
def test_scale_in(text, scale):
    assert scale_in(text) == scale


def test_tuples_and_data_frame():
    read = read_markup(report(statements=table("|2020", "Current assets|$2,390,944"))).tables[0]
    assert read.tuples() == [("Current assets", "2020", "2.4 & $2,390,944", "2020", 0, 0, 1)]
    assert read.to_pandas().loc[0, ["row_name", "value", "unit"]].tolist() == ["Current assets", 2_390_944, "money"]


def test_a_parsed_cell_is_a_frozen_cell_like_any_other():
    cell = findsum.read_filing(path_of(KETTLES)).tables[0].cells[0]
    built = Cell(*(getattr(cell, name) for name in CELL_FIELDS))
    assert type(cell) is Cell and cell == built and hash(cell) == hash(built)
    with pytest.raises(FrozenInstanceError):
        cell.value = 0.0
