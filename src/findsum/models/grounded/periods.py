"""How a note names this year and last year, after the company's own habit in its MD&A."""

import datetime
import re

from findsum.facts.items import Line
from findsum.records import Example, is_transition

_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905


class Periods:
    def __init__(self, example: Example) -> None:
        self._example, self._end = example, example.period_end or ""
        places = ("mda", "roo", "liquidity")
        mda = " ".join(segment.text for segment in example.segments if segment.place.startswith(places))
        short = len(re.findall(r"\b(?:[Ii]n|[Dd]uring|[Ff]or|[Ff]iscal) (?:year )?(?:19|20)\d\d\b", mda))
        self._in_full = mda.count("ear ended") + mda.count("ears ended") > short / 2
        self._fiscal = "fiscal year" if mda.count("iscal year 20") > mda.count("iscal 20") else "fiscal"
        self.before_prior = ", compared to " if mda.count("compared to") > 3 * mda.count(" from $") else " from "

    def title(self) -> str:
        """The period of a whole note, so that its sentences need not all repeat it."""
        if date := _in_words(self._end):
            return f" for the {'transition period' if is_transition(self._example.form) else 'year'} ended {date}"
        return f" for {self._year(0)}" if self._example.fiscal_year else ""

    def of(self, line: Line, named: bool) -> tuple[str, str]:
        """This year and last year, as " in 2023" and " in 2022". Unless `named`, this year goes without saying."""
        if not named:
            return "", " at the end of the prior year" if line.at_a_date else " in the prior year"
        return self._phrase(line, 0), self._phrase(line, 1)

    def _phrase(self, line: Line, back: int) -> str:
        value = line.prior if back else line.current
        date = _in_words(value.date if value else None)
        if not date and self._end and (not back or self._end.endswith("-12-31")):
            date = _in_words(f"{int(self._end[:4]) - back}{self._end[4:]}")
        if line.at_a_date:
            return f" as of {date}" if date else f" at the end of {self._year(back)}"
        if is_transition(self._example.form):
            return f" for the period ended {date}" if date else f" in the {'prior ' * back}period"
        return f" for the year ended {date}" if self._in_full and date else f" in {self._year(back)}"

    def _year(self, back: int) -> str:
        year = (self._example.fiscal_year or 0) - back
        return str(year) if self._end.endswith("-12-31") else f"{self._fiscal} {year}"


def _in_words(date: str | None) -> str | None:
    try:
        day = datetime.date.fromisoformat(date or "")
    except ValueError:
        return None
    return f"{_MONTHS[day.month - 1]} {day.day}, {day.year}"
