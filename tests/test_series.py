"""Several filings as one series, and periods that are no usual year or quarter. The companies are made up."""

from datetime import date
from fractions import Fraction

import pytest
from support import COVER, FILLER, read_markup, report, table

import findsum
from findsum.dataset.statements import read_report
from findsum.facts.series import series_of
from findsum.periods.calendar import Period


def titled(title, *rows):
    return f"<p><b>Consolidated {title}</b></p><p>(In thousands, except per share data)</p>" + table(*rows)


def filing(ended, header, *rows, form="10-K", name=("Made-Up Co.",), equity=None, says=""):
    statements = titled("Statements of Operations", header, *rows)
    if equity:
        lines = ("Cash|900|800", "Total assets|9,000|8,000", f"Total stockholders' equity|5,000|{equity}")
        days = f"|{ended}|December 31, 2022"
        statements += titled("Balance Sheets", days, *lines, "Total liabilities and equity|9,000|8,000")
    lines = (f"FORM {form}", f"For the period ended {ended}", *name, "(Exact name of registrant)")
    cover = "".join(f"<p>{line}</p>" for line in lines)
    if form == "10-Q":
        items = f"<p><b>Item 1. Financial Statements</b></p>{statements}<p><b>Item 4. Controls and Procedures</b></p>"
        return read_markup(f"<html><body>{cover}{items}{FILLER}<p>{says}</p></body></html>")
    return read_markup(report(f"<p>{says}</p>", statements).replace(COVER, cover))


def annual(year, *rows, **options):
    header = f"|Year Ended December 31, {year}|Year Ended December 31, {year - 1}"
    return filing(f"December 31, {year}", header, *rows, **options)


def nine_months(*rows, **options):
    header = "|Nine Months Ended September 30, 2023|Nine Months Ended September 30, 2022"
    return filing("September 30, 2023", header, *rows, form="10-Q", **options)


def series(*filings):
    return series_of([read_report(f"file {at}", one, False) for at, one in enumerate(filings)])


def entries(one, concept):
    return {(entry.period.fiscal_year, entry.period.length): entry for entry in one.entries if entry.key[0] == concept}


def earnings(income, per_share, shares=None):
    rows = ["Revenue|90,000|90,000", f"Net income|{income}", f"Diluted earnings per share|{per_share}"]
    return [*rows, f"Weighted average diluted shares|{shares}"] if shares else rows


BEFORE = earnings("12,000|9,000", "$6.00|$4.50", "2,000|2,000")


@pytest.mark.parametrize(
    ("per_share", "shares", "name", "adjusted"),
    [
        ("$1.60|$1.50", "8,000|8,000", "4-for-1 split", 1.125),
        ("$4.27|$4.00", "3,000|3,000", "3-for-2 split", 3.0),
        ("$64.00|$60.00", "200|200", "1-for-10 reverse split", 45.0),
        ("$6.10|$5.71", "2,100|2,100", "21-for-20 split", 4.285714),
        ("$3.20|$3.00", None, "2-for-1 split", 2.25),
    ],
)
def test_earlier_years_follow_a_split(per_share, shares, name, adjusted):
    (one,) = series(annual(2023, *earnings("12,800|12,000", per_share, shares)), annual(2022, *BEFORE))
    assert [(split.name, split.after) for split in one.splits] == [(name, date(2022, 12, 31))]
    first = entries(one, "eps_diluted")[2021, 12]
    assert first.value.amount == adjusted and name in first.derivation
    assert entries(one, "shares_diluted")[2021, 12].value.amount == 2_000_000 * one.splits[0].ratio
    assert entries(one, "net_income")[2021, 12].value.amount == 9_000_000


def test_two_splits_multiply():
    second = annual(2023, *earnings("12,800|12,000", "$3.20|$3.00", "4,000|4,000"))
    third = annual(2024, *earnings("15,000|12,800", "$1.25|$1.07", "12,000|12,000"))
    (one,) = series(third, annual(2022, *BEFORE), second)
    assert [split.ratio for split in one.splits] == [2, 3]
    assert [entries(one, "eps_diluted")[year, 12].value.amount for year in (2021, 2022)] == [0.75, 1.0]


def test_restated_earnings_are_no_split():
    (one,) = series(annual(2023, *earnings("7,000|6,000", "$3.50|$3.00", "2,000|2,000")), annual(2022, *BEFORE))
    assert not one.splits and entries(one, "eps_diluted")[2021, 12].value.amount == 4.5
    assert "recast" in entries(one, "net_income")[2021, 12].remark
    assert entries(one, "net_income")[2022, 12].remark is None is entries(one, "revenue")[2021, 12].remark


@pytest.mark.parametrize(
    ("says", "ratio"), [("In November we made a four-for-one stock split.", Fraction(4)), ("", None)]
)
def test_with_no_period_in_common_only_a_stated_split_is_applied(says, ratio):
    year = annual(2023, *earnings("16,000|12,000", "$2.00|$1.50", "8,010|8,000"), says=says)
    (one,) = series(year, nine_months(*BEFORE))
    earlier = entries(one, "eps_diluted")[2023, 9]
    assert [split.ratio for split in one.splits] == ([ratio] if ratio else [])
    assert (earlier.value.amount, bool(earlier.remark)) == ((1.5, False) if ratio else (6.0, True))


@pytest.mark.parametrize(
    ("in_year", "in_nine_months", "derived"),
    [
        ("", "", True),
        ("300|270", "", False),
        ("", "200|180", False),
        ("300|270", "200|180", False),
        ("300|270", "300|180", True),
        ("—|270", "", True),
    ],
)
def test_a_fourth_quarter_needs_the_same_businesses_in_both_filings(in_year, in_nine_months, derived):
    def rows(revenue, discontinued, income):
        sold = [f"Gain on sale of discontinued operations|{discontinued}"] if discontinued else []
        return [f"Revenue|{revenue}", *sold, f"Net income|{income}"]

    year = annual(2023, *rows("5,800|5,000", in_year, "900|810"))
    (one,) = series(year, nine_months(*rows("4,500|4,050", in_nine_months, "675|600")))
    assert ((2023, 3) in entries(one, "revenue")) == derived
    assert entries(one, "net_income")[2023, 3].value.amount == 225_000


@pytest.mark.parametrize(
    ("equity", "revenue", "derived"), [("4,000", "5,800", True), ("3,100", "5,800", False), ("4,000", "4,400", False)]
)
def test_a_fourth_quarter_needs_one_set_of_accounts(equity, revenue, derived):
    year = annual(2023, f"Revenue|{revenue}|5,000", "Net income|900|810", equity=equity)
    (one,) = series(year, nine_months("Revenue|4,500|4,050", "Net income|675|600", equity="4,000"))
    assert ((2023, 3) in entries(one, "revenue")) == derived


@pytest.mark.parametrize(
    "under",
    [
        "[GRAPHIC OMITTED]",
        "[LOGO]",
        "==========",
        "and Subsidiaries",
        "AND ITS CONSOLIDATED SUBSIDIARIES",
        "logo.jpg",
        "Company Logo",
        "www.example.com",
        "Valves That Last",
        "* * *",
        "Sponsored by Harbor Investments, LLC",
    ],
)
def test_what_stands_under_a_name_is_no_name(under):
    assert annual(2023, *BEFORE, name=("Brindlewood Valve Company", under)).company == "Brindlewood Valve Company"


def test_the_exchange_that_lists_a_company_is_not_its_name():
    lines = (
        "FORM 10-K",
        "1-2345 Commission file number",
        "Brindlewood Works",
        "Securities registered",
        "Harbor Exchange, Inc.",
    )
    page = report().replace(COVER, "".join(f"<p>{line}</p>" for line in lines))
    assert read_markup(page).company == "Brindlewood Works"


def test_a_name_may_wrap_before_its_legal_form():
    assert annual(2023, *BEFORE, name=("Brindlewood Valve", "Corporation")).company == "Brindlewood Valve Corporation"


@pytest.mark.parametrize("year", [2023, 2024])
def test_namesakes_whose_figures_all_differ_are_two_companies(year):
    valves = annual(2023, "Revenue|4,000|3,600", "Net income|600|540")
    found = series(valves, annual(year, "Revenue|9,000|8,100", "Net income|1,350|1,215"))
    assert [one.company for one in found] == ["Made-Up Co. (file 0)", "Made-Up Co. (file 1)"]
    assert not any(entry.restated_from for one in found for entry in one.entries)


def test_filings_with_no_name_are_not_merged():
    filings = [annual(year, "Revenue|4,000|3,600", "Net income|600|540", name=()) for year in (2020, 2023)]
    assert len(series(*filings)) == 2


def revenues(one):
    facts = findsum.read_facts(one).query("concept == 'revenue'")
    return [
        (f"{fact.start:%F}", f"{fact.end:%F}", fact.fiscal_year) for fact in facts.sort_values("value").itertuples()
    ]


@pytest.mark.parametrize(
    ("later", "earlier"),
    [
        ("August 15 to September 30, 2023", "July 1 to August 14, 2023"),
        ("Aug. 15, 2023 – Sept. 30, 2023", "July 1, 2023 – Aug. 14, 2023"),
        ("Period from August 15 through September 30, 2023", "Period from July 1 through August 14, 2023"),
        ("8/15/23 - 9/30/23", "7/1/23 - 8/14/23"),
        ("47 Days Ended September 30, 2023", "45 Days Ended August 14, 2023"),
    ],
)
def test_a_predecessor_and_a_successor_keep_their_own_dates(later, earlier):
    header = f"|Successor {later}|Predecessor {earlier}|Predecessor Three Months Ended September 30, 2022"
    one = filing("September 30, 2023", header, "Revenue|100|200|300", "Net income|10|20|30", form="10-Q")
    assert revenues(one) == [
        ("2023-08-15", "2023-09-30", 2023),
        ("2023-07-01", "2023-08-14", 2023),
        ("2022-07-01", "2022-09-30", 2022),
    ]


@pytest.mark.parametrize("between", ["Three Months Ended", "Transition Period Ended"])
def test_years_before_a_change_of_the_year_end_keep_their_numbers(between):
    header = f"|Year Ended March 31, 2024|{between} March 31, 2023|Year Ended December 31, 2022"
    one = filing("March 31, 2024", header, "Revenue|100|200|300", "Operating income|20|40|60", "Net income|10|20|30")
    assert revenues(one) == [
        ("2023-04-01", "2024-03-31", 2024),
        ("2023-01-01", "2023-03-31", 2023),
        ("2022-01-01", "2022-12-31", 2022),
    ]


@pytest.mark.parametrize(
    "other",
    ["Stub Period Ended December 31, 2022", "Fifteenish Weeks Ended December 31, 2022", "March 31 and June 30 2022"],
)
def test_a_period_that_is_not_understood_is_no_year(other):
    one = filing("December 31, 2023", f"|Year Ended December 31, 2023|{other}", "Revenue|100|200", "Net income|10|20")
    assert revenues(one) == [("2023-01-01", "2023-12-31", 2023)]


@pytest.mark.parametrize(
    ("start", "weeks", "whole"),
    [((1, 1), 16, True), ((1, 22), None, True), ((1, 29), 12, True), ((3, 9), None, False), ((1, 25), None, True)],
)
def test_a_period_knows_whether_months_name_it(start, weeks, whole):
    period = Period(date(2023, *start), date(2023, 4, 22), 2023)
    assert (period.weeks, period.is_whole) == (weeks, whole)


@pytest.mark.parametrize(
    ("says", "year"),
    [("Fiscal 2022 is the year ended January 31, 2023.", 2022), ("Fiscal 2023 ended January 31, 2023.", 2023)],
)
def test_a_former_year_that_ends_early_has_the_number_that_the_filing_gives_it(says, year):
    header = "|Year Ended December 31, 2024|Eleven Months Ended December 31, 2023|Year Ended January 31, 2023"
    rows = ("Revenue|100|200|300", "Operating income|20|40|60", "Net income|10|20|30")
    assert revenues(filing("December 31, 2024", header, *rows, says=says))[-1] == ("2022-02-01", "2023-01-31", year)


def test_a_note_names_a_stub_by_its_days_and_a_long_quarter_by_its_weeks():
    def note(ended, header, *rows):
        return findsum.load_summarizer().summarize(filing(ended, header, *rows, form="10-Q"), "roo").text

    header = "|Successor August 15 to September 30, 2023|Predecessor July 1 to August 14, 2023"
    cut = note("September 30, 2023", header, "Revenue|59,000|49,000", "Net income|7,000|6,000")
    assert "August 15, 2023 to September 30, 2023" in cut and "months" not in cut
    header = "|Sixteen Weeks Ended April 22, 2023|Sixteen Weeks Ended April 23, 2022"
    long = note("April 22, 2023", header, "Revenue|59,000|49,000", "Net income|7,000|6,000")
    assert "16 weeks" in long and "months" not in long


def test_a_note_gives_no_day_that_the_statements_do_not_print():
    header = "|Three Months Ended February 2006|Three Months Ended February 2005"
    one = filing("February 24, 2006", header, "Revenue|59,000|49,000", "Net income|7,000|6,000", form="10-Q")
    text = findsum.load_summarizer().summarize(one, "roo").text
    assert "February 2005" in text and "December" not in text and "February 28" not in text
