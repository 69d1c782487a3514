"""The date of each figure in a table. Where the table gives none, or two, it stays empty."""

import re
from functools import lru_cache
from itertools import pairwise

from findsum.filings.tables.structure import Slot
from findsum.periods.dates import YEAR, date_in, is_period

_BALANCE = re.compile(
    r"(?i)\bbalances?\b|\b(?:outstanding|(?:un|non-?)vested|exercisable)\b|\b(?:as of|at)\b|\bended\b"
    r"|^(?:beginning|ending)"
)
_NAMES_A_THING = re.compile(
    r"(?i)\b(?:due|matur\w+|expir\w+|notes?|plan|program|issued|authorized|acquired|adoption|par)\b"
)
_YEAR_OF_A_PLAN = re.compile(r"(?i)\b(?:plan|program) (?:19|20)\d\d$")  # "2023 Plan" is a name, and "Plan 2023" a year.
_OPENING = re.compile(r"(?i)\bbeginning (?:of|balance)|\bopening balance|\bbeginning$")
_COMPARISON = re.compile(r"(?i)\bvs\b|\bversus\b|\bcompared\b")


def dates_of(slots: list[Slot], caption: str, fiscal_year: int | None) -> list[str | None]:
    """Return each figure's date.

    A year after the fiscal year is when something falls due. Such a figure is owed as of the caption's date, or else
    as of the fiscal year, which is also how XBRL dates it.
    """
    horizon = str((fiscal_year or 9998) + 1)
    as_of = _caption_date(caption, horizon)
    own = _own_dates(slots)
    schedule = fiscal_year is not None and any(date and date[:4] > horizon for date in set(own))
    if schedule and not as_of:
        return [str(fiscal_year) if not date or date == horizon or date[:4] > horizon else date for date in own]
    if not as_of or (any(own) and not schedule):
        return own
    return [as_of if schedule or not YEAR.search(slot.header.name) else None for slot in slots]


def _caption_date(caption: str, horizon: str) -> str | None:
    date = date_in(caption)
    return date if date and date[:4] <= horizon and not _COMPARISON.search(caption) else None


def _own_dates(slots: list[Slot]) -> list[str | None]:
    """Return the date that the table itself gives each figure."""
    by_row = _row_dates(slots)
    # Other labels have no bearing on the date, and leaving them out lets the cache answer.
    special = {row for row, label in {slot.row: slot.label for slot in slots}.items() if _bears_on_date(label)}
    return [
        _own_date(slot.header.name, slot.label if slot.row in special else "", by_row.get(slot.row)) for slot in slots
    ]


@lru_cache(maxsize=4096)
def _bears_on_date(label: str) -> bool:
    return bool(_BALANCE.match(label) or "beginning" in label.lower() or "opening" in label.lower())


@lru_cache(maxsize=4096)
def _own_date(column: str, label: str, row_date: str | None) -> str | None:
    in_column = date_in(column)
    names_a_thing = in_column and _NAMES_A_THING.search(column) and not _YEAR_OF_A_PLAN.search(column)
    if in_column and names_a_thing and (row_date or len(in_column) == 4):
        return row_date
    undated = label if in_column else column
    if _OPENING.search(undated) and (period := in_column or row_date) and not YEAR.search(undated):
        # A year opens with the balance that the year before closed with.
        return None if re.search(r"(?i)months|quarter", column) else str(int(period[:4]) - 1)
    return _combined(column, in_column, label, row_date)


def _combined(column: str, in_column: str | None, label: str, row_date: str | None) -> str | None:
    """The column's date, or a balance row's. Where one gives only a year, the other may give the day."""
    if in_column and len(in_column) == 4 and not row_date:
        # "Balance at December 31" under "2023".
        return (date_in(f"{label} {in_column}") if _BALANCE.match(label) else None) or in_column
    if in_column and not (row_date and _BALANCE.match(label)):
        return in_column
    if row_date:
        return (date_in(f"{column} {row_date}") if len(row_date) == 4 and is_period(column) else None) or row_date
    return None


def _row_dates(slots: list[Slot]) -> dict[int, str]:
    """A row's own date, else its group's, else that of the closing balance of the roll-forward that it is in."""
    rows = {slot.row: slot for slot in slots}
    dates: dict[int, str] = {}
    balances: list[int] = []
    for row, slot in rows.items():
        if date := _label_date(slot.label):
            dates[row] = date
            balances += [row] if _BALANCE.search(slot.label) or len(date) > 4 else []
        elif date := next((date for group in reversed(slot.groups) if (date := _label_date(group))), None):
            dates[row] = date
    for opening, closing in pairwise(balances):
        if dates[opening] < dates[closing]:
            dates.update({row: dates[closing] for row in range(opening + 1, closing) if row not in dates})
    return dates


@lru_cache(maxsize=4096)
def _label_date(label: str) -> str | None:
    date = date_in(label)
    if date and (is_period(label) or re.match(r"(?i)balance|(?:19|20)\d\d (?:activity|total)", label)):
        return date
    return date if date and _BALANCE.search(label) and not _NAMES_A_THING.search(label) else None
