"""`--fix` changes a number only when it has read its item, period and scale. The company is made up."""

import pytest
from support import KETTLES, income, path_of, read_markup, report, statement, table

import findsum
from findsum.checking.checker import checker_of
from findsum.checking.fixing import fixed

CHECKER = checker_of(findsum.read_filing(path_of(KETTLES)))  # Revenue: 819.3 million in 2023, and 763.0 in 2022.


def in_columns(first, second):
    return f"| | {first} | {second} |\n|---|---|---|\n| Revenue | $763.0M | $819.3M |\n"


@pytest.mark.parametrize(
    "text",
    [
        in_columns("12/31/22", "12/31/23"),
        in_columns("Dec-22", "Dec-23"),
        in_columns("31-Dec-22", "31-Dec-23"),
        in_columns("'22", "'23"),
        in_columns("FY22A", "FY23A"),
        in_columns("Previous", "Current"),
        "Revenue in '22 was $763.0 million.",
        "Revenue was $819.3 Mio, up 7,4%.",
        "Revenue was $0,819 Mrd.",
        "Revenue was $819,3 million.",
        "| $ thousands | 2023 | 2022 |\n|---|---|---|\n| Revenue | 819 342 | 763'028 |",
    ],
)
def test_periods_and_formats_are_read(text):
    assert {one.supported for one in CHECKER.check(text)} == {True}


@pytest.mark.parametrize("amount", ["$763.0M", "$702.4M"], ids=["last year's", "not in the filing"])
@pytest.mark.parametrize(
    "text",
    [
        *(
            f"| | {header} | Now |\n|---|---|---|\n| Revenue | {{}} | $819.3M |"
            for header in ("FY24E", "Vorjahr", "Then", "Before", "T-1", "CY21", "31.12.22", "Budget", "Y1", "22", "LTM")
        ),
        "Revenue\t{}\t$819.3M",
        "Two years ago revenue was {}.",
        "Revenue used to be {}.",
        "Before 2023, revenue was {}.",
        "Pre-pandemic revenue was {}.",
        "Revenue under the old chief was {}.",
        "Revenue for 2021/22 was {}.",
        "## Three years back\n\nRevenue was {}.",
        "Things were harder a decade ago. Revenue was {}.",
    ],
)
def test_a_period_that_was_not_understood_is_not_taken_for_the_reports(text, amount):
    assert {one.correction for one in CHECKER.check(text.format(amount))} == {None}


def test_this_years_figure_is_not_confirmed_for_a_period_that_was_not_understood():
    (number,) = CHECKER.check("Some years ago, capex was $51.1 million.")
    assert (number.supported, number.wrong) == (False, False)


@pytest.mark.parametrize("amount", ["819.3 Mlrd", "$81.93 crore", "$8,19,342 thousand", "$819.3 mega-dollars"])
def test_a_scale_or_a_format_that_was_not_understood_is_left_as_it_is(amount):
    text = f"Revenue was {amount} in 2023."
    assert fixed(text, CHECKER.check(text)) == text


def test_a_format_that_is_read_but_not_written_is_marked():
    text = "Revenue rose 9,4%."
    assert fixed(text, CHECKER.check(text)) == "Revenue rose 9,4% [wrong]."


def supported(text, mda="", cash_flows=()):
    statements = income(
        "Revenue|$400,000|$360,000", "Cost of sales|240,000|216,000", "Operating income|81,700|72,000",
        "Net income|$60,000|$54,000",
    ) + statement(
        "Statements of Cash Flows", "Depreciation and amortization|12,400|11,000", *cash_flows,
        "Net cash provided by operating activities|$88,800|$97,700",
        "Net cash used in investing activities|(5,210)|(3,330)",
    ) + statement(
        "Balance Sheets", "Cash and cash equivalents|$51,200|$47,000", "Marketable securities|20,500|19,000",
        "Total current assets|84,000|76,000", "Marketable securities|33,100|31,000", "Total assets|204,000|186,000",
        "Total liabilities|80,000|73,000", "Total stockholders' equity|124,000|113,000",
    )  # fmt: skip
    return all(one.supported for one in findsum.check(text, read_markup(report(mda, statements))))


def test_ebitda_is_worked_out_only_of_all_its_parts_and_where_the_filing_states_none():
    text = "EBITDA was $94.1 million in 2023."
    assert supported(text)
    assert not supported(text, cash_flows=["Amortization of acquired intangibles|6,300|6,100"])
    assert not supported(text, "<p>Our measures (in thousands):</p>" + table("|2023|2022", "EBITDA|$97,900|$85,000"))


def test_a_ratio_is_of_the_rows_in_the_order_named():
    assert supported("The ratio of total liabilities to stockholders' equity was 0.65.")
    assert not supported("The ratio of total liabilities to stockholders' equity was 1.55.")


def test_a_sum_leaves_out_no_row_that_is_named():
    assert not supported("Cash and cash equivalents and marketable securities totaled $71.7 million.")
