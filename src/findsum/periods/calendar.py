"""Periods, and the company's fiscal calendar, which gives each table cell its period."""

import math
import re
from calendar import monthrange
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import lru_cache

from findsum.periods.dates import MONTH, NUMBER_WORDS, YEAR, days_in, first_day_in, month_number
from findsum.records import MDA_PLACES, Cell, Example, Table, is_quarterly, is_transition

YEAR_TO_DATE = 0  # A length that only the calendar can put into months.

_DAYS_A_MONTH = 365.25 / 12
_SLACK_DAYS = 12  # A year of 52 or 53 weeks ends on another day each time.
_WHOLE_DAYS = 4  # Months differ in length, and some filers close on the nearest weekday.
_YEARS = range(1900, 2200)
_COUNT = rf"\d\d?|(?:(?:twenty|thirty|forty|fifty)[ -]?)?(?:{'|'.join(NUMBER_WORDS)})"
_QUARTERS_IN_WEEKS = (12, 13, 14, 16, 17, 24, 25, 26, 27, 28, 29, 36, 37, 39, 40, 41, 52, 53)
_ORDINALS = ("first", "second", "third", "fourth")
LENGTH = re.compile(
    rf"(?i)\b(?:(?P<count>{_COUNT})(?:[ -]fiscal)?[ -]*(?P<unit>months?|weeks?)"
    r"|(?P<to_date>year[ -]to[ -]date|ytd)|(?P<half>first[ -]half|two (?:fiscal )?quarters|h1|1h)"
    r"|(?P<three_quarters>three (?:fiscal )?quarters|9m)|(?P<quarter>quarters?|q[1-4]|[1-4]q|qtd)"
    r"|(?P<days>\d{1,3})[ -]days?(?=(?: period)? end)|(?P<year>years?(?= end)|full[ -]year))(?![a-z])"
)
_WHICH_QUARTER = re.compile(rf"(?i)\b({'|'.join(_ORDINALS)})\b|\bq([1-4])|\b([1-4])(?:q|st|nd|rd|th)")
_TRANSITION = re.compile(r"(?i)\btransition(?:al)? period")
_SOME_LENGTH = re.compile(r"(?i)\b(?:days?|weeks?|months?)(?: period)? end|\b(?:transition(?:al)?|stub|short) period")
_OPEN_ENDED = re.compile(r"(?i)inception|cumulative")


@dataclass(frozen=True, slots=True)
class Period:
    """A balance has no `start`, and neither has a cell whose table does not say how long its period is."""

    start: date | None = field(compare=False)
    end: date
    fiscal_year: int = field(compare=False)
    days: int | None = field(init=False, repr=False, compare=False)
    length: int | None = field(init=False, repr=False)  # In whole months.

    def __post_init__(self) -> None:
        days = (self.end - self.start).days + 1 if self.start else None
        object.__setattr__(self, "days", days)
        object.__setattr__(self, "length", None if days is None else _months_of(days))

    @property
    def months(self) -> int | None:
        """Its length in whole quarters, as months: 36 weeks are 9."""
        return None if self.days is None else 3 * round(self.days / (3 * _DAYS_A_MONTH))

    @property
    def weeks(self) -> int | None:
        """Its length in weeks, where months would misname it: a quarter of 12 or 16 weeks, but not one of 13."""
        weeks, rest = divmod(self.days or 0, 7)
        return weeks if not rest and weeks in _QUARTERS_IN_WEEKS and weeks % 13 > 1 else None

    @property
    def is_whole(self) -> bool:
        """Whether whole months or quarters make it up. August 15 to September 30 is a stub."""
        if self.days is None:
            return True
        return _is_quarters_in_weeks(self.days) or abs(self.days - (self.length or 1) * _DAYS_A_MONTH) < _WHOLE_DAYS

    @property
    def balance(self) -> "Period":
        """Its last day."""
        return Period(None, self.end, self.fiscal_year)


def _months_of(days: int) -> int:
    """Whole weeks count as the quarters that they stand for, since a quarter may have 12 or 16 of them."""
    return 3 * round(days / (3 * _DAYS_A_MONTH)) if _is_quarters_in_weeks(days) else round(days / _DAYS_A_MONTH)


def _is_quarters_in_weeks(days: int) -> bool:
    return days % 7 == 0 and days // 7 in _QUARTERS_IN_WEEKS


def parse_day(text: str | None) -> date | None:
    try:
        day = date.fromisoformat(text or "")
    except ValueError:
        return None
    return day if day.year in _YEARS else None


def in_words(day: date, exact: bool = True) -> str:
    """As in "June 30, 2023", or "June 2023", whatever the locale."""
    names = "January February March April May June July August September October November December"
    return f"{names.split()[day.month - 1]} {f'{day.day}, ' * exact}{day.year}"


def add_months(day: date, months: int) -> date:
    """A month's last day stays its last."""
    year, month = divmod(12 * day.year + day.month - 1 + months, 12)
    last = monthrange(year, month + 1)[1]
    return date(year, month + 1, last if day.day == monthrange(day.year, day.month)[1] else min(day.day, last))


def length_of(match: re.Match[str]) -> int:
    """The months of a match of `LENGTH`, or `YEAR_TO_DATE`."""
    if match["days"]:
        return max(1, _months_of(int(match["days"])))
    if not match["count"]:
        return {"to_date": YEAR_TO_DATE, "half": 6, "three_quarters": 9, "quarter": 3, "year": 12}[
            match.lastgroup or ""
        ]
    count = _count_of(match)
    return max(1, _months_of(7 * count) if match["unit"].lower().startswith("w") else count)


def _count_of(match: re.Match[str]) -> int:
    words = re.findall(r"twenty|thirty|forty|fifty|[a-z]+", match["count"].lower())
    return sum(NUMBER_WORDS[word] for word in words) if words else int(match["count"])


@lru_cache(maxsize=4096)
def _weeks_in(header: str) -> int | None:
    """The weeks that a header counts, unless it offers several, as "52 or 53 weeks" does."""
    counted = [match for match in LENGTH.finditer(header) if (match["unit"] or "").lower().startswith("w")]
    if len(counted) != 1 or re.search(r"(?i)(?:\bor|\band|/)\W*$", header[: counted[0].start()]):
        return None
    return _count_of(counted[0])


@lru_cache(maxsize=4096)
def length_in(text: str) -> int | None:
    """The months that a header names. A count wins over a word, as in "Third quarter, nine months"."""
    found = list(LENGTH.finditer(text))
    counted = [match for match in found if match["count"] or match["to_date"]]
    return length_of((counted or found)[-1]) if found else None


@dataclass(frozen=True)
class Calendar:
    """`end` closes the report's own period, which runs for `months`: a year, a transition period or a year to date.

    `closings` are the dates that the filing's tables print, commonest first. `former_end` closes the last year
    before a change of the year end, where the statements print one, and `former_year` is its number.
    """

    fiscal_year: int | None
    end: date | None
    months: int = 12
    quarterly: bool = False
    transition: bool = False
    closings: tuple[date, ...] = ()
    former_end: date | None = None
    former_year: int = 0
    _known: dict[object, Period | None] = field(default_factory=dict, repr=False, compare=False)

    @classmethod
    def of(cls, example: Example) -> "Calendar":
        printed = Counter(cell.date for table in example.tables for cell in table.cells)
        days = Counter({day: count for text, count in printed.items() if (day := parse_day(text))})
        end = _period_end(example, days)
        fiscal_year = _fiscal_year(example, end)
        quarterly, transition = is_quarterly(example.form), is_transition(example.form)
        months = (
            12
            if not end
            else _months_to_date(example, end, days)
            if quarterly or transition
            else _first_year(example, end)
        )
        closings = tuple(day for day, _ in days.most_common(60))
        former_end = _former_year_end(example, end) if end and not quarterly else None
        former_year = _year_named(example, former_end) if former_end else 0
        return cls(fiscal_year, end, months, quarterly, transition, closings, former_end, former_year)

    @property
    def lengths(self) -> tuple[int, ...]:
        """The months of the periods that the report is about, the chief one first."""
        return tuple(dict.fromkeys((3, self.months))) if self.quarterly else (self.months,)

    @property
    def year_end(self) -> date | None:
        """The end of the report's fiscal year, which for a 10-Q is still to come."""
        return add_months(self.end, 12 - self.months) if self.end and self.quarterly else self.end

    def years_back(self, day: date) -> int:
        """How many fiscal years before the report's own a day lies."""
        if not (end := self.year_end):
            return self.years_back_of(day.year)
        if (former := self.former_end) and (day - former).days < _SLACK_DAYS and not self.is_anniversary(day):
            return self.years_back_of(self.former_year) + math.floor(((former - day).days + _SLACK_DAYS) / 365.25)
        slack = 2 * _SLACK_DAYS if self.quarterly else _SLACK_DAYS
        return math.floor(((end - day).days + slack) / 365.25)

    def years_back_of(self, fiscal_year: int) -> int:
        return (self.fiscal_year or fiscal_year) - fiscal_year

    def year_name(self, years_back: int) -> str:
        return str(self.fiscal_year - years_back) if self.fiscal_year else ""

    def period(self, end: date, months: int | None = None) -> Period:
        """The period of so many months that ends on or about `end`."""
        end = self._closing(end)
        start = self._closing(add_months(end, -months)) + timedelta(1) if months else None
        if start and months and _months_of((end - start).days + 1) != months:
            start = add_months(end, -months) + timedelta(1)
        return self._between(start, end)

    def as_flow(self, period: Period) -> Period | None:
        """With a length. None where the report has two that it could be."""
        if period.start:
            return period
        if self.months != 12 and not self.quarterly and period.end != self.end:
            return self.period(period.end, 12) if not self.is_anniversary(period.end) else None
        at_its_time = len(self.lengths) == 1 and self.is_anniversary(period.end)
        return self.period(period.end, self.months) if at_its_time else None

    def compared(self, periods: Collection[Period | None]) -> tuple[Period | None, Period | None]:
        """Of a row's periods, the report's own and the one that it is compared with.

        A 10-Q's is its quarter where the row has one. Its balances are compared with the last year end.
        Where a new basis of accounting cut the period in two, it is the successor's part, which compares with nothing.
        """
        dated = [period for period in periods if period]
        for length in (*self.lengths, None):
            for current in (one for one in dated if one.length == length and self._near(one.end, 0)):
                if not current.is_whole and self._is_successor(current, dated):
                    return current, None
                earlier = [one for one in dated if one.length == length or None in (one.length, length)]
                backs = (self.months, 12) if length is None and self.months != 12 else (12,)
                priors = (one for back in backs for one in earlier if self._near(one.end, back))
                return current, next((one for one in priors if one.length in (None, *self.lengths)), None)
        return next((one for one in dated if one.end == self.end and self._is_successor(one, dated)), None), None

    def _is_successor(self, period: Period, others: Iterable[Period]) -> bool:
        """Whether it follows on from another period, with which it makes up a year or one of the report's own."""
        return any(
            0 <= (period.start - one.end).days <= 1
            and _months_of((period.end - one.start).days + 1) in (*self.lengths, 12)
            for one in others
            if period.start and one.start and one is not period
        )

    def periods_of(self, table: Table, caption: str = "") -> list[Period | None]:
        """The period of each of the table's cells. `caption` may say how long they are."""
        named = self._named_year(table)
        said = {length_of(match) for match in LENGTH.finditer(caption)} if self.quarterly else set()
        default = said.pop() if len(said) == 1 and not re.search(r"(?i)\bthree and\b", caption) else None
        found = []
        for cell in table.cells:
            key = (
                cell.date,
                cell.start,
                bool(cell.tag),
                cell.column_name,
                _dating_group(cell.row_name),
                named,
                default,
            )
            if key not in self._known:
                self._known[key] = self._of_cell(cell, named, default)
            found.append(self._known[key])
        return found

    def _of_cell(self, cell: Cell, named: int | None, default: int | None) -> Period | None:
        end = parse_day(cell.date)
        if cell.tag and end:
            start = parse_day(cell.start)
            return self._between(start if start and start <= end else None, end)
        if not cell.date or named is None or not self.end:
            return None
        header = f"{_dating_group(cell.row_name)} {cell.column_name}"
        length = length_in(header)
        length = default if length is None else length
        length = self.months if length == YEAR_TO_DATE else length
        end = end or _month_end(header) or self._end_in(named - int(cell.date[:4]), header, length)
        if not end or (len(cell.date) == 4 and _names_other_days(header, end)):
            return None
        if start := _start_in(header, end) or (None if length else self._transition_start(header, end)):
            return self._between(start, end)
        is_own = self.transition and end == self.end
        if _OPEN_ENDED.search(header) or (not (length or is_own or self.quarterly) and _SOME_LENGTH.search(header)):
            return None  # With no length, it would pass for a year.
        return self._in_weeks(header, end, length) or self.period(end, length)

    def _transition_start(self, header: str, end: date) -> date | None:
        follows = self.former_end is not None and 0 < (end - self.former_end).days < 365
        return self.former_end + timedelta(1) if self.former_end and follows and _TRANSITION.search(header) else None

    def _in_weeks(self, header: str, end: date, length: int | None) -> Period | None:
        """The period of a header that counts its weeks."""
        weeks = _weeks_in(header)
        if not weeks or _months_of(7 * weeks) != length:
            return None
        end = self._closing(end)
        return self._between(end - timedelta(7 * weeks - 1), end)

    def _end_in(self, years_back: int, header: str, length: int | None) -> date | None:
        """The day that a bare year stands for: the report's own in that year, or the end of the quarter named."""
        if not (self.end and self.year_end) or abs(years_back) > 80:
            return None
        if self.former_end and length in (None, 12) and (back := years_back - self.years_back(self.former_end)) >= 0:
            return add_months(self.former_end, -12 * back) if years_back or length else self.end
        if length == 3 and (which := _WHICH_QUARTER.search(header)):
            quarter = _ORDINALS.index(which[1].lower()) + 1 if which[1] else int(which[2] or which[3])
            return add_months(self.year_end, 3 * (quarter - 4) - 12 * years_back)
        return add_months(self.year_end if length == 12 else self.end, -12 * years_back)

    def _named_year(self, table: Table) -> int | None:
        """What the table calls the report's year, which may be that of either end of it."""
        if not (self.fiscal_year and self.end):
            return None
        years = {int(cell.date) for cell in table.cells if cell.date and len(cell.date) == 4 and cell.date.isdecimal()}
        ending, day = self.end.year, (self.end.month, self.end.day)
        if ending in years and ending - self.fiscal_year == 1 and day > (1, 10):
            return ending
        if self.fiscal_year not in years and max(years, default=0) < self.fiscal_year:
            return ending - 1 if day < (3, 0) and not self.quarterly else min(ending, self.fiscal_year)
        return self.fiscal_year

    def _between(self, start: date | None, end: date) -> Period:
        return Period(start, end, (self.fiscal_year or end.year) - self.years_back(end))

    def _closing(self, day: date) -> date:
        """The printed date that a computed one stands for."""
        known = (self.end, *self.closings) if self.end else self.closings
        return next((one for one in known if abs((one - day).days) <= 7), day)

    def _near(self, day: date, months_back: int) -> bool:
        return self.end is not None and abs((self.end - day).days - months_back * _DAYS_A_MONTH) < self._slack(
            months_back
        )

    def _slack(self, months_back: int) -> int:
        return _SLACK_DAYS if months_back % 12 == 0 else 30  # A year to date can be 16 or 36 weeks.

    def is_anniversary(self, day: date) -> bool:
        return self.end is not None and _is_years_apart((self.end - day).days)


@lru_cache(maxsize=8192)
def _dating_group(row_name: str) -> str:
    """The group label that names a row's period, where the columns name something else."""
    groups = row_name.split(" > ")[:-1]
    return next((group for group in reversed(groups) if LENGTH.search(group) and YEAR.search(group)), "")


def prints_months_only(tables: Iterable[Table]) -> bool:
    """Whether the first statement heads its columns with months and no days, as in "November 2003"."""
    cells = next((table.cells for table in tables if table.place == "statements"), ())
    return any(len(cell.date or "") == 4 and _month_end(cell.column_name) for cell in cells)


@lru_cache(maxsize=1024)
def _month_end(header: str) -> date | None:
    """The last day of the month in a header such as "November 2003"."""
    named = re.findall(rf"(?i)\b({MONTH})\.?,? (\d{{4}})\b", header)
    if len(named) != 1 or int(named[0][1]) not in _YEARS:
        return None
    return add_months(date(int(named[0][1]), 1, 31), month_number(named[0][0]) - 1)


@lru_cache(maxsize=1024)
def _start_in(header: str, end: date) -> date | None:
    if days := next((int(match["days"]) for match in LENGTH.finditer(header) if match["days"]), 0):
        return end - timedelta(days - 1)
    start = parse_day(first_day_in(header, end.year))
    return start and (start if start <= end else add_months(start, -12))


@lru_cache(maxsize=1024)
def _names_other_days(header: str, end: date) -> bool:
    """Whether a header names days, of which none is about the one that its bare year was taken for."""
    apart = [(month - end.month) * _DAYS_A_MONTH + day - end.day for month, day in days_in(header)]
    return bool(apart) and not any(_is_years_apart(round(days)) for days in apart)


def _is_years_apart(days: int) -> bool:
    return abs(days - 365.25 * round(days / 365.25)) < _SLACK_DAYS


def _year_named(example: Example, end: date) -> int:
    """The number of the year that ends on a day: the calendar year's, unless the filing calls it by the one before."""
    name, day = rf"(?:fiscal(?: year)?|FY) ?{end.year - 1}", in_words(end)
    called = rf"(?i){name}[^.,;\d]{{0,40}}(?:5[23][^.,;\d]{{0,30}})?{day}|{day}\W{{0,3}}\(\W?{name}"
    is_early = end.month < 7 and re.search(called, example.text)
    return end.year - 1 if is_early else (end - timedelta(10)).year


def _former_year_end(example: Example, end: date) -> date | None:
    """The latest day, at another time of year than `end`, on which a year ends in one of the report's statements."""
    found = Counter[date]()
    for table in (one for one in example.tables if one.place == "statements"):
        days = {text: day for text in {cell.date for cell in table.cells} if (day := parse_day(text))}
        others = {text: day for text, day in days.items() if day < end and not _is_years_apart((end - day).days)}
        for cell in table.cells if others and end in days.values() else ():
            if day := others.get(cell.date):
                start = parse_day(cell.start) or _start_in(cell.column_name, day)
                period = Period(start, day, 0)
                found[day] += period.is_whole and (period.length or length_in(cell.column_name)) == 12
    return max((day for day, count in found.items() if count >= 3), default=None)


def _period_end(example: Example, days: Counter[date]) -> date | None:
    """The cover's date, unless the tables clearly close on another one shortly before it."""
    stated = parse_day(example.period_end)
    common = [day for day, count in days.items() if 3 * count >= max(days.values()) and count >= 6]
    if stated and (not common or any(abs((stated - day).days) < _SLACK_DAYS for day in days)):
        return stated
    if stated:
        return max((day for day in common if 0 < (stated - day).days < 300), default=stated)
    year = example.fiscal_year or (int(example.period_end[:4]) if example.period_end else None)
    fitting = [day for day in common if year is None or abs(day.year - year) <= 1]
    return max(fitting, default=date(year, 12, 31) if year in _YEARS and year else None)


def _fiscal_year(example: Example, end: date | None) -> int | None:
    """A year that ends early in 2019 is 2018 if the company's prose compares it with 2017, and seldom says 2019.

    It is 2019, whatever its tag says, if the prose says that often and 2017 hardly ever.
    """
    year = example.fiscal_year or (end.year if end else None)
    if not end or year not in (end.year, end.year - 1) or end.month > 3 or is_quarterly(example.form):
        return year
    prose = " ".join(one.text for one in example.segments if one.place.startswith(MDA_PLACES))
    named = Counter(
        int(one) for one in re.findall(r"\b(?:[Ff]iscal(?: [Yy]ear)?|[Ii]n|[Dd]uring|to|with) (\d{4})\b", prose)
    )
    if named[end.year] > max(10, 4 * named[end.year - 2], 0.6 * named[end.year - 1]):
        return end.year
    return end.year - 1 if named[end.year - 2] > max(4, 1.5 * named[end.year]) else year


def _months_to_date(example: Example, end: date, days: Counter[date]) -> int:
    """From the cover; else the longest period that the tables end then; else since the balance that they compare."""
    start, quarterly = parse_day(example.period_start), is_quarterly(example.form)
    printed = _lengths_ending(example.tables, end)
    if quarterly:  # A successor's own period is shorter than its year to date, which last year's column then shows.
        last_year = _lengths_ending(example.tables, add_months(end, -12)) if max(printed, default=0) < 9 else []
        printed = [length for length in (*printed, *last_year) if length % 3 == 0]
    if start and 0 < (stated := _months_of((end - start).days + 1)) < 12:
        return max([stated, *printed]) if quarterly else stated
    since = Counter[int]()
    for day, count in days.items():
        since[3 * round((end - day).days / (3 * _DAYS_A_MONTH))] += count
    return max(printed, default=0) or max((3, 6, 9), key=since.__getitem__)


def _first_year(example: Example, end: date) -> int:
    """The months of a 10-K's period, which are not 12 where its statements start at the company's founding."""
    lengths = Counter[int]()
    for cell in (one for table in example.tables if table.place == "statements" for one in table.cells):
        if cell.date == end.isoformat():
            start = parse_day(cell.start) or _start_in(cell.column_name, end)
            lengths[_months_of((end - start).days + 1) if start else length_in(cell.column_name) or 0] += 1
    del lengths[0]
    return 12 if lengths[12] or not lengths else max(1, lengths.most_common(1)[0][0])


def _lengths_ending(tables: Iterable[Table], end: date) -> list[int]:
    dates = (end.isoformat(), str(end.year))
    lengths = Counter(length_in(cell.column_name) for table in tables for cell in table.cells if cell.date in dates)
    return [length for length, count in lengths.items() if length and length < 12 and 12 * count > lengths[3]]
