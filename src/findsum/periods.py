"""The periods that prose names, each as an age: how many fiscal years before the report's own it lies."""

import datetime
import math
import re
from dataclasses import dataclass

from findsum.language.dates import MONTH

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_SLACK_DAYS = 12  # A year of 52 or 53 weeks ends on another day each time.
_MENTION = re.compile(
    rf"(?i)(?:\b(?P<month>{MONTH})\.? (?:(?P<day>\d\d?)(?:st|nd|rd|th)? ?,? ?|of )?)?"
    r"(?:(?<![\w$.,])|(?<=fy)|(?<=\d,))(?P<year>(?:19|20)\d\d)(?:-(?P<iso>\d\d-\d\d))?"
    r"(?![\d%]|[.,]\d| (?:\w+ )?(?:notes|plan|credit|term loan|senior|act|facility|bonds|debentures|program)\b)"
    r"|\bfy ?['’]?(?P<short>\d\d)\b"
    r"|\b(?P<last>(?:prior|previous|preceding|last)[ -](?:fiscal )?(?:year|period)|year[ -](?:ago|earlier))\b"
    r"|\b(?P<this>(?:current|this)[ -](?:fiscal )?(?:year|period))\b"
)
_A_DEADLINE = re.compile(r"(?i)\b(?:due|matur\w+|expir\w+)(?: in| on)? $")
_FILLER = (
    r"(?:(?:the|our|an?|same|comparable|corresponding|fiscal|fy|calendar|full|years?|periods?|ended|ending|of|in|for"
    r"|as|at|during|that|twelve|months|end|\d\d|weeks?)[ -]+){0,10}(?:fy)?"
)
_A_BASE = re.compile(
    rf"(?i)\b(?:compar\w+ (?:to|with)|versus|vs\.?|from|over|than|against|relative to|since) {_FILLER}$"
)
_IN_A_LIST = re.compile(rf"(?i) ?(?:,|,? and|,? or|&) {_FILLER}")
_LOOK_BACK = 80


@dataclass(frozen=True, slots=True)
class Mention:
    """A `base` is what something is compared with. Mentions in one list, such as "2023 and 2022", share a `run`."""

    start: int
    end: int
    age: int
    base: bool
    run: int
    relative: bool  # "The prior year", with no year in the sentence to count from.


@dataclass(frozen=True, slots=True)
class Calendar:
    fiscal_year: int | None
    period_end: str | None

    def age_of_year(self, year: int) -> int:
        return (self.fiscal_year or year) - year

    def age_of_day(self, year: int, month: int, day: int) -> int:
        if not self.period_end or len(self.period_end) < 10 or not 1 <= month <= 12:
            return self.age_of_year(year)
        date = datetime.date(year, month, 1) + datetime.timedelta(day - 1)
        return math.floor(((datetime.date.fromisoformat(self.period_end) - date).days + _SLACK_DAYS) / 365.25)

    def name(self, age: int) -> str:
        return str(self.fiscal_year - age) if self.fiscal_year else ""

    def mentions(self, text: str) -> list[Mention]:
        found: list[Mention] = []
        day: tuple[int, int] | None = None
        for match in _MENTION.finditer(text):
            start, look = match.start(), max(0, match.start() - _LOOK_BACK)
            if _A_DEADLINE.search(text, max(0, start - 16), start):
                continue
            listed = bool(found and _IN_A_LIST.fullmatch(text, found[-1].end, start))
            day = _day_of(match) or (day if listed else None)
            anchor = next((one.age for one in found if not (one.base or one.relative)), None)
            if relative := bool(match["last"] or match["this"]):
                age = (anchor or 0) + 1 if match["last"] else 0
            else:
                year = int(match["year"] or f"20{match['short']}")
                age = self.age_of_day(year, *day) if day else self.age_of_year(year)
            base = found[-1].base if listed else bool(_A_BASE.search(text, look, start))
            run = found[-1].run if listed else len(found)
            found.append(Mention(start, match.end(), age, base, run, relative))
        return found


def _day_of(match: re.Match[str]) -> tuple[int, int] | None:
    if match["iso"]:
        return int(match["iso"][:2]), int(match["iso"][3:])
    return (_MONTHS.index(match["month"][:3].lower()) + 1, int(match["day"] or 15)) if match["month"] else None
