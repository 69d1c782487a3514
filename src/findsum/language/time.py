"""The years and the lengths of period that a text names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from findsum.language import lexicon
from findsum.language.rules import Rules
from findsum.periods.calendar import LENGTH, YEAR_TO_DATE, Calendar, length_of
from findsum.periods.dates import MONTH, month_number

RULES = Rules(__file__, lexicon.RULES, month=MONTH)

_LOOK_BACK = 80
_LONGEST_HEADING = 140
_OPENING = 25


@dataclass(frozen=True, slots=True)
class Mention:
    """A year or a date in a text. A `base` is what something is compared with.

    Mentions in one list, such as "2023 and 2022", share a `run`.
    """

    start: int
    end: int
    years_back: int  # From the report's own fiscal year.
    base: bool
    run: int
    relative: bool  # As "the prior year" is.


def mentions(text: str, calendar: Calendar) -> list[Mention]:
    found: list[Mention] = []
    day: tuple[int, int] | None = None
    for match in RULES.mention.finditer(text) if RULES.may_mention.search(text) else ():
        start = match.start()
        if RULES.deadline.search(text, max(0, start - 16), start):
            continue
        listed = bool(found and RULES.in_a_list.fullmatch(text, found[-1].end, start))
        day = _day_of(match) or (day if listed else None)
        if relative := bool(match["last"] or match["this"]):
            anchor = next((one.years_back for one in found if not (one.base or one.relative)), 0)
            years_back = anchor + 1 if match["last"] else 0
        else:
            years_back = _years_back(int(match["year"] or f"20{match['short']}"), day, calendar)
        base = found[-1].base if listed else bool(RULES.base.search(text, max(0, start - _LOOK_BACK), start))
        found.append(Mention(start, match.end(), years_back, base, found[-1].run if listed else len(found), relative))
    return found


def lengths_in(text: str, calendar: Calendar) -> list[tuple[int, int]]:
    """Where the text says how long a past period is, and its months. "The next 12 months" is no such period."""
    matches = (
        one for one in LENGTH.finditer(text) if not RULES.term.search(text, max(0, one.start() - 24), one.start())
    )
    found = [(one.start(), calendar.months if length_of(one) == YEAR_TO_DATE else length_of(one)) for one in matches]
    both = [(one.start(), 3) for one in RULES.three_and.finditer(text)]
    return sorted(pair for pair in (*both, *found) if pair[1] in (3, 6, 9, 12, calendar.months))


def named_years_back(sentence: str, calendar: Calendar) -> int | None:
    """How many years back the sentence's own words set it. None where they do not say."""
    aside = RULES.aside.search(sentence)
    # A later date is a deadline and "the prior year" a comparison, unless the sentence opens with it.
    named = [
        one for one in mentions(sentence, calendar) if one.start < _OPENING or not (one.years_back < 0 or one.relative)
    ]
    own = [one for one in named if not one.base and (not aside or one.start < aside.start())]
    if own:
        return max(0, min(one.years_back for one in own if one.run == own[0].run))
    # What is compared with last year is this year's.
    return 0 if any(one.years_back == 0 or (one.base and one.years_back == 1) for one in named) else None


def is_recent(sentence: str, calendar: Calendar) -> bool:
    """Whether it names no year, or one that is not before last year."""
    return min((one.years_back for one in mentions(sentence, calendar)), default=0) <= 1


def still_holds(sentence: str) -> bool:
    """Whether it is plainly in the present or the future, as a loan's terms are."""
    verb = RULES.tense.search(sentence)
    return verb is not None and not verb["past"]


def heading_years_back(headings: Sequence[str], calendar: Calendar) -> int | None:
    """That of the latest year in the nearest heading that names one."""
    for heading in reversed(headings):
        named = [one.years_back for one in mentions(heading, calendar) if not one.relative]
        if named and len(heading) < _LONGEST_HEADING and not RULES.names_no_period.search(heading):
            return max(0, min(named))
    return None


def _years_back(year: int, day: tuple[int, int] | None, calendar: Calendar) -> int:
    if not day or not calendar.end or not 1 <= day[0] <= 12:
        return calendar.years_back_of(year)
    return calendar.years_back(date(year, day[0], 1) + timedelta(day[1] - 1))


def _day_of(match: re.Match[str]) -> tuple[int, int] | None:
    if match["iso"]:
        return int(match["iso"][:2]), int(match["iso"][3:])
    return (month_number(match["month"]), int(match["day"] or 15)) if match["month"] else None
