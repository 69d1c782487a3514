"""How a note names the report's period and the one before, after the company's own habit in its MD&A."""

import re

from findsum.facts.items import LineItem
from findsum.periods.calendar import Period, in_words, prints_months_only
from findsum.reading.reading import Reading
from findsum.records import MDA_PLACES

_MONTHS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven")


def _length(months: int | None) -> str:
    return f"{_MONTHS[months - 2]} months" if months and 2 <= months < 12 else "period"


class PeriodNames:
    def __init__(self, reading: Reading) -> None:
        self._calendar, places = reading.calendar, MDA_PLACES
        self._dated = len(reading.example.period_end or "") == 10 or self._calendar.end in self._calendar.closings
        mda = " ".join(segment.text for segment in reading.example.segments if segment.place.startswith(places))
        short = len(re.findall(r"\b(?:[Ii]n|[Dd]uring|[Ff]or|[Ff]iscal) (?:year )?(?:19|20)\d\d\b", mda))
        self._months_only = prints_months_only(reading.example.tables)
        self._in_full = mda.count("ear ended") + mda.count("ears ended") > short / 2
        self._fiscal = "fiscal year" if mda.count("iscal year 20") > mda.count("iscal 20") else "fiscal"
        self.before_prior = ", compared to " if mda.count("compared to") > 3 * mda.count(" from $") else " from "

    def title(self) -> str:
        """The period of a whole note, so that its sentences need not all repeat it."""
        calendar = self._calendar
        if calendar.end and self._dated:
            whole = "year" if calendar.months == 12 else _length(calendar.months)
            length = "quarter" if calendar.quarterly else "transition period" if calendar.transition else whole
            return f" for the {length} ended {in_words(calendar.end)}"
        return f" for {self.year(calendar.fiscal_year)}" if calendar.fiscal_year else ""

    def of(self, item: LineItem, named: bool) -> tuple[str, str]:
        """Its two periods, as " in 2023" and " in 2022". Unless `named`, the title's period goes without saying."""
        named = named or (item.period is not None and self._is_stub(item.period))  # The title's is then another.
        if not named and self._calendar.quarterly and item.period and item.period.length == 3:
            return "", " a year earlier"
        if named or self._calendar.months != 12:
            return self._phrase(item.period), self._phrase(item.base)
        return "", " at the end of the prior year" if item.is_balance else " in the prior year"

    def short(self, period: Period) -> str:
        """A year as "in 2023", and any other period in full."""
        is_year = period.length == 12 and not self._is_stub(period)
        return f"in {self.year(period.fiscal_year)}" if is_year else self._phrase(period).strip()

    def _phrase(self, period: Period | None) -> str:
        if period is None:
            return ""
        calendar, exact, day = self._calendar, self._is_exact(period), self.day(period)
        if period.start is None:
            return (
                f" as of {day}" if exact or calendar.months != 12 else f" at the end of {self.year(period.fiscal_year)}"
            )
        if self._is_stub(period) and exact:
            return f" for the period from {in_words(period.start)} to {day}"
        if period.weeks and exact:
            return f" for the {period.weeks} weeks ended {day}"
        if period.length == 12:
            return f" for the year ended {day}" if self._in_full and exact else f" in {self.year(period.fiscal_year)}"
        return f" for the {_length(period.length)} ended {day}"

    def day(self, period: Period) -> str:
        """Its last day, or only its month where the filing does not print the day."""
        return in_words(period.end, self._is_exact(period))

    def heading(self, period: Period) -> str:
        """The period at the head of a column."""
        if period.start and self._is_stub(period) and self._is_exact(period):
            return f"{in_words(period.start)} to {self.day(period)}"
        if period.weeks and self._is_exact(period):
            return f"{period.weeks} weeks to {self.day(period)}"
        if period.length == 12:
            return self.year(period.fiscal_year).capitalize()
        if period.start:
            return f"{period.length} months to {self.day(period)}"
        return (
            self.day(period)
            if self._is_exact(period) or self._calendar.months != 12
            else f"End of {self.year(period.fiscal_year)}"
        )

    def _is_stub(self, period: Period) -> bool:
        """Where the statements print no days, a period's odd length comes only from those that were assumed."""
        return not (period.is_whole or self._months_only)

    def _is_exact(self, period: Period) -> bool:
        """A bare year gives the day only where the company's years all end on the same one."""
        calendar = self._calendar
        if self._months_only:
            return self._dated and period.end == calendar.end
        return period.end in calendar.closings or (self._dated and (period.end == calendar.end or self._by_calendar))

    @property
    def _by_calendar(self) -> bool:
        end = self._calendar.year_end
        return end is not None and (end.month, end.day) == (12, 31)

    def year(self, fiscal_year: int) -> str:
        return str(fiscal_year) if self._by_calendar else f"{self._fiscal} {fiscal_year}"
