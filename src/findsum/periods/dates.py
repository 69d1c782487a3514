"""The date that a column header, a row label or a caption gives its figures."""

import datetime
import re
from functools import lru_cache

_UNITS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
    " eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {word: count for count, word in enumerate(_UNITS.split(), 1)} | {
    word: 10 * tens for tens, word in enumerate(_TENS.split(), 2)
}
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
# The digits come before the checks on what precedes them, because a search for them is far quicker.
YEAR = re.compile(r"(?:19[5-9]\d|20\d\d)(?!\d)(?:(?<=\d,\d{4})|(?<![\d$.]\d{4})(?![.,]\d|%|-\d\d?\b))")
_MONTH_DAY = re.compile(rf"\b(?=[adfjmnos\d])(?:({MONTH})\.? ?(\d{{1,2}})(?!\d)|(\d{{1,2}})[ -]({MONTH})\b)", re.I)
_NUMERIC = re.compile(r"\b(\d{1,2})/(\d{1,2})/(\d{4}|\d\d)\b")
_SHORT_DATE = re.compile(rf"\b(\d{{1,2}})-({MONTH})-(\d\d)\b", re.I)  # As spreadsheets print it: 31-Aug-22.
_SHORT_YEAR = re.compile(r"\b(?:FY|F|fiscal) ?['’]?(\d\d)\b", re.I)
_RANGE = re.compile(r"\b(?:through|to|thru)\b(?! date)", re.I)
_SPAN = re.compile("period|from|inception")
_DAY = rf"{MONTH}\.? ?\d\d?(?!\d)(?:,? ?\d{{4}})?|\d\d?/\d\d?(?:/\d{{4}}|/\d\d)?"
_MAY_BE_A_SPAN = re.compile(r"\d\D{0,40}?(?:[-–—]|[Tt][Oo]\b|[Tt][Hh][Rr])\D{0,20}\d")  # Far quicker to search for.
_DAY_TO_DAY = re.compile(
    rf"(?i)\b(?P<first>{_DAY})[^\d]{{0,40}}?(?:\b(?:through|to|thru)\b|[-–—]) ?(?=(?:{_DAY}))"
    rf"|\b(?P<in_month>(?P<month>{MONTH})\.? \d\d?) ?(?:through|to|thru|[-–—]) ?(?=\d\d?,? \d{{4}})"
)
_DIGITS = re.compile(r"\d\d")
_PERIOD = re.compile(
    rf"(?i)(?:\b(?:{MONTH}|for|the|as|of|at|and|fiscal|calendar|fy|years?|months?|weeks?|quarters?|periods?"
    rf"|end(?:ed|ing)?"
    r"|three|six|nine|twelve|first|second|third|fourth|q[1-4]|to|through|from|\d+(?:st|nd|rd|th)?)\b|\W)++"
)


@lru_cache(maxsize=4096)
def date_in(text: str) -> str | None:
    """`2023-12-31`, or `2023` where only a year is given. None where there is no date, or more than one."""
    if not _DIGITS.search(text):
        return None
    # A period is dated by its end.
    if _SPAN.search(text.lower()) and len(YEAR.findall(text)) + len(_MONTH_DAY.findall(text)) > 2:
        text = _RANGE.split(text)[-1]
    if (span := _day_to_day(text)) and (end := _one_date(f"{span['month'] or ''} {text[span.end() :]}")):
        return end
    return _one_date(text)


def first_day_in(text: str, year: int) -> str | None:
    """The first day of a period such as "July 1 to August 14". It is in `year`, unless it has a year of its own."""
    if not (span := _day_to_day(text)):
        return None
    first = span["first"] or span["in_month"]
    return _one_date(first) or _one_date(f"{first}/{year}" if "/" in first else f"{first}, {year}")


def days_in(text: str) -> set[tuple[int, int]]:
    """The month and day of each date in words, such as "June 30"."""
    return {(month_number(a or d), int(b or c)) for a, b, c, d in _MONTH_DAY.findall(text)}


def _day_to_day(text: str) -> re.Match[str] | None:
    return _DAY_TO_DAY.search(text) if _MAY_BE_A_SPAN.search(text) else None


def _one_date(text: str) -> str | None:
    text = _SHORT_DATE.sub(lambda date: f"{date[2]} {date[1]}, {_full_year(date[3])}", text)
    numeric = set(_NUMERIC.findall(text) if "/" in text else ())
    if len(numeric) == 1:
        month, day, year = numeric.pop()
        return _iso(_full_year(year), int(month), int(day))
    years = {int(year) for year in YEAR.findall(text)} or {_full_year(year) for year in _SHORT_YEAR.findall(text)}
    if len(years) != 1 or numeric:
        return None
    days, only_year = days_in(text), years.pop()
    return (_iso(only_year, *days.pop()) if len(days) == 1 else None) or str(only_year)


@lru_cache(maxsize=4096)
def is_period(text: str) -> bool:
    """Whether the text names a period and nothing else: "Year ended December 31,"."""
    return _PERIOD.fullmatch(text) is not None


def month_number(name: str) -> int:
    return _MONTHS.index(name.lower()[:3]) + 1


def _full_year(digits: str) -> int:
    year = int(digits)
    return year if year > 99 else year + (1900 if year >= 80 else 2000)


def _iso(year: int, month: int, day: int) -> str | None:
    try:
        return datetime.date(year, month, day).isoformat()
    except ValueError:
        return None
