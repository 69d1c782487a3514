from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from findsum.language.time import lengths_in, mentions, named_years_back
from findsum.periods.calendar import Calendar, Period, add_months, length_in
from findsum.periods.dates import date_in
from findsum.records import Cell, Example, Segment, Table

YEAR = Calendar(2023, date(2023, 12, 31))
THIRD_QUARTER = Calendar(2023, date(2023, 9, 30), 9, quarterly=True)


def periods(calendar, *columns):
    cells = tuple(Cell("Revenue", name, "1", 1.0, "money", 0, day, 0, at) for at, (name, day) in enumerate(columns))
    return calendar.periods_of(Table(0, "statements", "", cells))


@pytest.mark.parametrize(
    ("header", "months"),
    [
        ("Three Months Ended", 3), ("Thirteen weeks ended", 3), ("16 Weeks Ended", 3), ("Twenty-six weeks", 6),
        ("36 Weeks Ended", 9), ("Thirty-Nine Weeks Ended", 9), ("Fifty-three weeks ended", 12), ("Years ended", 12),
        ("Third Quarter Nine Months", 9), ("Q2 2023", 3), ("Two Months Ended", 2), ("December 31, 2023", None),
    ],
)  # fmt: skip
def test_the_length_that_a_header_names(header, months):
    assert length_in(header) == months


@given(st.dates(date(1990, 1, 1), date(2040, 1, 1)), st.sampled_from([3, 6, 9, 12]))
def test_a_period_has_the_months_that_it_was_made_with(end, months):
    period = Calendar(end.year, end).period(end, months)
    assert (period.months, period.length, period.end) == (months, months, end)
    assert add_months(add_months(end.replace(day=15), -months), months) == end.replace(day=15)


@given(st.dates(date(1990, 1, 1), date(2040, 1, 1)), st.sampled_from([52, 53]))
def test_a_year_of_weeks_is_compared_with_the_one_before(end, weeks):
    calendar, last = Calendar(end.year, end), end - timedelta(weeks=weeks)
    this, prior = Period(last + timedelta(1), end, end.year), Period(last - timedelta(363), last, end.year - 1)
    assert (this.days, this.months) == (7 * weeks, 12)
    assert calendar.compared([prior, this]) == (this, prior) and calendar.years_back(last) == 1


def test_a_10q_prefers_its_quarter_and_compares_balances_with_the_year_end():
    ends = [(f"{length} months ended", f"{year}-09-30") for length in ("Nine", "Three") for year in (2023, 2022)]
    found = periods(THIRD_QUARTER, *ends)
    assert THIRD_QUARTER.compared(found) == (found[2], found[3])
    assert THIRD_QUARTER.compared(found[:2]) == (found[0], found[1]) and found[0].start == date(2023, 1, 1)
    found = periods(THIRD_QUARTER, ("", "2023-09-30"), ("", "2022-09-30"), ("", "2022-12-31"))
    assert THIRD_QUARTER.compared(found) == (found[0], found[2]) and found[2].fiscal_year == 2022
    assert THIRD_QUARTER.as_flow(found[0]) is None


def test_a_10k_never_takes_a_quarter_or_a_stub_for_its_year():
    found = periods(YEAR, ("Fourth Quarter 2023", "2023"), ("Second Quarter 2023", "2023"))
    assert [one.end for one in found] == [date(2023, 12, 31), date(2023, 6, 30)]
    assert YEAR.compared(found) == (None, None)
    stub = "Period from March 3, 2022 (inception) through December 31, 2022"
    found = periods(YEAR, ("Year ended", "2023-12-31"), (stub, "2022-12-31"))
    assert found[1].start == date(2022, 3, 3) and YEAR.compared(found) == (found[0], None)


def test_a_month_without_its_day_is_not_moved_to_the_reports_own():
    assert periods(THIRD_QUARTER, ("November 2022", "2022"))[0].end == date(2022, 11, 30)


@pytest.mark.parametrize(("year", "name"), [(2018, 2018), (2019, 2019)])
def test_a_year_that_ends_in_february_has_the_name_that_the_company_gives_it(year, name):
    prose = Segment("roo.0", f"Sales rose in fiscal {year} compared with fiscal {year - 1}. " * 6)
    calendar = Calendar.of(Example("roo", None, None, 2019, "2019-02-02", (prose,), ()))
    assert calendar.fiscal_year == name
    assert periods(calendar, (str(year), str(year)))[0].end == date(2019, 2, 2)


def test_a_date_as_spreadsheets_print_it():
    assert date_in("Audited 31-Aug-21") == "2021-08-31"


def test_a_transition_period_has_its_own_length():
    calendar = Calendar.of(Example("roo", None, None, 2023, "2023-12-31", (), (), "10-KT", "2023-11-01"))
    assert calendar.lengths == (2,) and calendar.transition


def test_a_sentences_period():
    assert named_years_back("In 2021, we borrowed for kilns due in 2025.", YEAR) == 2
    assert named_years_back("Sales rose from the prior year.", YEAR) == 0
    assert named_years_back("Sales rose.", YEAR) is None
    assert [one.years_back for one in mentions("at June 30, 2023 and December 31, 2022", THIRD_QUARTER)] == [0, 1]
    said = "for the three and nine months, and over the next twelve months"
    assert [months for _, months in lengths_in(said, THIRD_QUARTER)] == [3, 9]


@pytest.mark.parametrize(("this", "last", "name"), [(2025, 2024, 2025), (2024, 2023, 2024)])
def test_the_prose_names_a_year_that_ends_in_january_though_its_tag_differs(this, last, name):
    prose = Segment(
        "roo.0", f"Sales rose in fiscal {this} from fiscal {last}. " * 12 + "We expect more in fiscal 2025."
    )
    assert Calendar.of(Example("roo", None, "Made-Up Co.", 2024, "2025-01-31", (prose,), ())).fiscal_year == name
