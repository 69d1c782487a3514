"""The years and the lengths of period that a text names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from findsum.dates import MONTH, month_number
from findsum.language.lexicon import AGAINST, BECAUSE
from findsum.periods import LENGTH, YEAR_TO_DATE, Calendar, length_of

_MENTION = re.compile(
    rf"(?i)(?:\b(?P<month>{MONTH})\.? (?:(?P<day>\d\d?)(?:st|nd|rd|th)? ?,? ?|of )?)?"
    r"(?:(?<![\w$.,])|(?<=fy)|(?<=\d,))(?P<year>(?:19|20)\d\d)(?:-(?P<iso>\d\d-\d\d))?"
    r"(?![\d%]|[.,]\d| (?:\w+ )?(?:notes|plan|credit|term loan|senior|act|facility|bonds|debentures|program)\b)"
    r"|\bfy ?['’]?(?P<short>\d\d)\b"
    r"|\b(?P<last>(?:prior|previous|preceding|last)[ -](?:fiscal )?(?:year|period)|year[ -](?:ago|earlier))\b"
    r"|\b(?P<this>(?:current|this)[ -](?:fiscal )?(?:year|period))\b"
)
_MAY_MENTION = re.compile(r"(?i)19|20|fy|year|period")
_A_DEADLINE = re.compile(r"(?i)\b(?:due|matur\w+|expir\w+)(?: in| on)? $")
_FILLER = (
    r"(?:(?:the|our|an?|same|comparable|corresponding|fiscal|fy|calendar|full|years?|periods?|ended|ending|of|in|for"
    r"|as|at|during|that|three|six|nine|twelve|months?|end|\d\d|weeks?|quarters?|first|second|third|fourth|half|q\d)"
    r"[ -]+){0,10}(?:fy)?"
)
_A_BASE = re.compile(rf"(?i)\b(?:{AGAINST}|from|over|than|since) {_FILLER}$")
_IN_A_LIST = re.compile(rf"(?i) ?(?:,|,? and|,? or|&) {_FILLER}")
# A year that comes after these belongs to a reason or a comparison, and not to the sentence's subject.
_AN_ASIDE = re.compile(rf"\b(?:{BECAUSE}|consistent with|versus|than|from \$?\d(?!\d{{3}}\b))|(?<=.{{20}})\bcompared\b")
_TENSE = re.compile(
    r"(?P<past>\b(?:was|were|had|did|made|paid|repaid|sold|spent|rose|fell|grew|ha(?:s|ve) (?:been )?\w+ed)\b"
    r"|\b(?:[Ww]e|[Cc]ompany) (?:\w+ly |also )?\w+ed\b|\wed (?:approximately |by |to )?\$?\d)"
    r"|\b(?:is|are|has|have|do|does|will|shall|may|might|can|could|must|bears?|matures?|expires?|expects?|believes?"
    r"|intends?|anticipates?|provides?|requires?|contains?|includes?|allows?|permits?|remains?|continues?|consists?)\b"
)
_NAMES_NO_PERIOD = re.compile(r"(?i)notes|plan|facility|loan|act\b")
_A_TERM = re.compile(
    r"(?i)\b(?:next|within|least|than|every|each|per|trailing|past|remaining|following|future) (?:\w+ )?$"
)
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
    for match in _MENTION.finditer(text) if _MAY_MENTION.search(text) else ():
        start = match.start()
        if _A_DEADLINE.search(text, max(0, start - 16), start):
            continue
        listed = bool(found and _IN_A_LIST.fullmatch(text, found[-1].end, start))
        day = _day_of(match) or (day if listed else None)
        if relative := bool(match["last"] or match["this"]):
            anchor = next((one.years_back for one in found if not (one.base or one.relative)), 0)
            years_back = anchor + 1 if match["last"] else 0
        else:
            years_back = _years_back(int(match["year"] or f"20{match['short']}"), day, calendar)
        base = found[-1].base if listed else bool(_A_BASE.search(text, max(0, start - _LOOK_BACK), start))
        found.append(Mention(start, match.end(), years_back, base, found[-1].run if listed else len(found), relative))
    return found


def lengths_in(text: str, calendar: Calendar) -> list[tuple[int, int]]:
    """Where the text says how long a past period is, and its months. "The next 12 months" is no such period."""
    matches = (one for one in LENGTH.finditer(text) if not _A_TERM.search(text, max(0, one.start() - 24), one.start()))
    found = [(one.start(), calendar.months if length_of(one) == YEAR_TO_DATE else length_of(one)) for one in matches]
    both = [(one.start(), 3) for one in re.finditer(r"(?i)\bthree-? and (?=six|nine)", text)]
    return sorted(pair for pair in (*both, *found) if pair[1] in (3, 6, 9, 12, calendar.months))


def named_years_back(sentence: str, calendar: Calendar) -> int | None:
    """How many years back the sentence's own words set it. None where they do not say."""
    aside = _AN_ASIDE.search(sentence)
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
    verb = _TENSE.search(sentence)
    return verb is not None and not verb["past"]


def heading_years_back(headings: Sequence[str], calendar: Calendar) -> int | None:
    """That of the latest year in the nearest heading that names one."""
    for heading in reversed(headings):
        named = [one.years_back for one in mentions(heading, calendar) if not one.relative]
        if named and len(heading) < _LONGEST_HEADING and not _NAMES_NO_PERIOD.search(heading):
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
