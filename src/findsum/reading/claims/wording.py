"""A sentence's numbers and dates, and its other words with those blanked."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from findsum.facts.concepts import terms_of
from findsum.language import lexicon
from findsum.language.quantities import quantities
from findsum.language.rules import Rules
from findsum.language.spelled import with_digits
from findsum.language.terms import Terms
from findsum.language.time import mentions, still_holds
from findsum.periods.calendar import LENGTH, YEAR_TO_DATE, Calendar, length_of

RULES = Rules(__file__, lexicon.RULES)

REACH = 400  # Characters on each side of a number that can bear on it.
_IN_OTHER_WORDS = {"attributable": "available", "gain": "rise", "sales": "sold ", "comparable": "same store"}


class Wording:
    """`lower` and `text` keep the sentence's places. In `text`, dates and references are "#", so that the comma of
    "June 30, 2023" cannot pass for grammar."""

    def __init__(self, sentence: str, calendar: Calendar) -> None:
        self._sentence, self._calendar = sentence, calendar
        self.lower = lexicon.lowered(sentence)
        self.mentions = mentions(self.lower, calendar)
        no_claims = [*(one.span() for one in RULES.reference.finditer(self.lower)), *self._lengths()]
        text = _blanked(self.lower, [*no_claims, *((one.start, one.end) for one in self.mentions)], "#")
        self.text = RULES.no_grammar.sub(
            lambda found: _IN_OTHER_WORDS.get(found[0], "").ljust(len(found[0]), "#"), text
        )
        digits, starts = with_digits(sentence)
        found = (one for one in quantities(digits) if not any(start < one.end <= end for start, end in no_claims))
        self.quantities = [
            replace(one, start=starts[one.start], text=sentence[starts[one.start] : one.end])
            if one.start in starts
            else one
            for one in found
        ]

    @cached_property
    def terms(self) -> Terms:
        return terms_of(self.text)

    @cached_property
    def opening(self) -> Terms:
        """The terms of its first clause, up to its first number."""
        return terms_of(
            RULES.clause_break.split(self.text[: self.quantities[0].start if self.quantities else REACH])[0]
        )

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(re.findall(r"[a-z]+", self.text))

    @cached_property
    def directions(self) -> tuple[int, ...]:
        return tuple(map(lexicon.direction_of, lexicon.RULES.any_move.finditer(self.text)))

    @cached_property
    def still_holds(self) -> bool:
        """Whether it says how things stand, and not what happened."""
        return still_holds(self._sentence)

    @cached_property
    def unread(self) -> str:
        """`text` with "@" for its numbers, and without the words that only stand for the report's own period."""
        text, end = _blanked(self.text, ((one.start, one.end) for one in self.quantities), "@"), self._calendar.end
        closing = (f"end of {end:%B}".lower(), f"{end:%B} {end.day}".lower()) if end else ()
        for words in closing:
            text = text.replace(words, " " * len(words))
        return _blanked(text, (one.span() for one in RULES.own_period.finditer(text)), " ")

    def _lengths(self) -> list[tuple[int, int]]:
        """Return the spans of periods such as "the third quarter"."""
        usual, spans = (YEAR_TO_DATE, 3, 6, 9, 12, self._calendar.months), []
        for length in (one for one in LENGTH.finditer(self.lower) if length_of(one) in usual):
            which = RULES.which_period.search(self.lower, max(0, length.start() - 20), length.start())
            spans.append(((which or length).start(), length.end()))
        return spans


def _blanked(text: str, spans: Iterable[tuple[int, int]], mark: str) -> str:
    for start, end in spans:
        text = f"{text[:start]}{mark * (end - start)}{text[end:]}"
    return text
