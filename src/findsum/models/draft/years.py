"""This year's report beside last year's, and the dates of the one in the other."""

import re
from dataclasses import dataclass, replace
from datetime import date

from findsum.checking.checker import Checker
from findsum.dataset.example import hiding
from findsum.models.summary import Text
from findsum.periods.calendar import Calendar, add_months, in_words, parse_day
from findsum.periods.dates import days_in
from findsum.reading.reading import Reading
from findsum.reading.sentence import Sentence
from findsum.records import Example, Segment

Edit = tuple[int, int, Text | str]  # A span of a sentence, and what takes its place.

_YEAR = re.compile(r"(?:\d\d)?\d\d$")
_MOST_YEARS_BACK = 4


@dataclass(frozen=True, slots=True)
class Years:
    """`sentences` are those of last year's section. `last` is None where only that section's text is known."""

    now: Checker
    last: Checker | None
    sentences: list[Sentence]

    @classmethod
    def of(cls, reading: Reading, section: str, previous: Example | str) -> "Years":
        now = Checker(reading)
        if isinstance(previous, str):
            return cls(now, None, reading_of_text(previous, section, now.reading).sentences_in(section))
        # Without the section itself, in which each of its numbers would find itself.
        return cls(now, Checker(hiding(previous, section)), Reading(previous).sentences_in(section))


def reading_of_text(text: str, section: str, now: Reading) -> Reading:
    """Return last year's section, read by last year's calendar. This year's tables name the company's parts."""
    year, end = now.calendar.fiscal_year, _close(now.calendar, 1)
    segments = (Segment(f"{section}.0", text),)
    identity = replace(
        now.example, fiscal_year=year and year - 1, period_end=end.isoformat() if end else None, period_start=None
    )
    return Reading(replace(identity, segments=segments, hidden=None))


def later_dates(sentence: Sentence, end: int, now: Calendar) -> list[Edit] | None:
    """Return the edits that move its years and year ends, up to `end`, a year on. None if it has another date."""
    edits: list[Edit] = []
    listed: dict[int, date] = {}  # The day that a list such as "June 30, 2023 and 2022" opens with.
    for mention in (one for one in sentence.wording.mentions if one.start < end and not one.relative):
        text = sentence.text[mention.start : mention.end]
        year, close, day = _YEAR.search(text), _close(now, mention.years_back), _day_of(text)
        if not (year and close and 0 <= mention.years_back <= _MOST_YEARS_BACK):
            return None
        if day:
            if not sentence.reading.calendar.is_anniversary(day):
                return None
            is_fixed = _same_day(day, close) or (day.month == close.month == 2 and close.day > 27)
            if not (is_fixed or close == now.end or close in now.closings):
                return None
            listed[mention.run] = close
            edits.append((mention.start, mention.end, in_words(close)))
        elif year.start() and not text.lower().startswith("fy"):
            return None  # A month.
        elif mention.run in listed and not _same_day(listed[mention.run], close):
            edits.append((mention.start, mention.end, in_words(close)))
        else:
            edits.append((mention.start + year.start(), mention.end, f"{int(year[0]) + 1:02}"))
    return edits


def _day_of(text: str) -> date | None:
    return next((parse_day(f"{text[-4:]}-{month:02}-{day:02}") for month, day in days_in(text)), None)


def _same_day(one: date, other: date) -> bool:
    return (one.month, one.day) == (other.month, other.day)


def _close(calendar: Calendar, years_back: int) -> date | None:
    return calendar.period(add_months(calendar.end, -12 * years_back)).end if calendar.end else None
