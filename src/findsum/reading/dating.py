"""The period that a sentence is about: by its own words, or else by its paragraph and its headings."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from findsum.language.rules import Rules
from findsum.language.time import heading_years_back, named_years_back, still_holds
from findsum.periods.calendar import Calendar
from findsum.periods.dates import month_number

if TYPE_CHECKING:
    from findsum.reading.sentence import Sentence

RULES = Rules(__file__)

_PARAGRAPHS_BACK = 3
_SENTENCES_BACK = 60
_HEADINGS_BACK = 8


class SentencePeriod(NamedTuple):
    """Years count back from the report's own."""

    named: int | None  # By its own words. None where they do not say.
    implied: int  # By its page, where it names no year and tells of the past.
    months: frozenset[int]  # The lengths of period that it or its page names.
    names_months: bool  # It names them itself.

    @property
    def years_back(self) -> int:
        return self.named or self.implied

    def is_year_to_date(self, calendar: Calendar) -> bool:
        """Whether it is about a 10-Q's longer period alone."""
        return len(calendar.lengths) > 1 and calendar.months in self.months and 3 not in self.months


def period_of(sentence: "Sentence") -> SentencePeriod:
    calendar = sentence.reading.calendar
    named = named_years_back(sentence.text, calendar)
    implied = 0 if named is not None or still_holds(sentence.text) else _implied_years_back(sentence)
    months_in = sentence.reading.months_in
    own = months_in(sentence.main_clause) or months_in(sentence.text)
    above = (*(one.text for one in _above(sentence)), *_recent_headings(sentence)) if not own else ()
    months = own or next(filter(None, map(months_in, above)), frozenset())
    return SentencePeriod(named, implied, months, bool(own))


def is_after_the_period(sentence: "Sentence") -> bool:
    """Whether it opens by setting itself after the period's end, or else its first date lies there."""
    end, day = sentence.reading.calendar.end, RULES.day.search(sentence.text)
    if RULES.subsequently.match(sentence.text):
        return True
    if not (day and end) or RULES.deadline.search(sentence.text, 0, day.start()):
        return False
    return (int(day["year"]), month_number(day["month"]), int(day["day"] or 1)) > (end.year, end.month, end.day)


def _implied_years_back(sentence: "Sentence") -> int:
    calendar = sentence.reading.calendar
    for earlier in _above(sentence):
        if (years_back := named_years_back(earlier.text, calendar)) is not None:
            return years_back
    # Only the results run on for many headings under one pair of years.
    headings = _recent_headings(sentence) if sentence.place == "roo" else sentence.headings[-2:][::-1]
    return heading_years_back(headings[::-1], calendar) or 0


def _recent_headings(sentence: "Sentence") -> tuple[str, ...]:
    """Return the last few on the page, the nearest first, and then those that the sentence stands under."""
    found: list[str] = []
    heading = sentence.heading
    while heading and len(found) < _HEADINGS_BACK:
        found.append(heading.text)
        heading = heading.previous
    return (*found, *reversed(sentence.headings))


def _above(sentence: "Sentence") -> Iterator["Sentence"]:
    """Yield, nearest first, its paragraph and its lead-in; and for a figure, the openings of the paragraphs above."""
    reach = _PARAGRAPHS_BACK if sentence.quantities else 0
    earlier = sentence.previous
    for _ in range(_SENTENCES_BACK):
        if not earlier or earlier.heading is not sentence.heading or sentence.paragraph - earlier.paragraph > reach:
            break
        if earlier.paragraph == sentence.paragraph or not (earlier.position or earlier.is_footnote):
            yield earlier
        earlier = earlier.previous
    if sentence.lead_in:
        yield sentence.lead_in
