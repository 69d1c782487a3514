"""What looks like a figure in a summary, but is not judged."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from findsum.checking.numbers import Number
from findsum.checking.prose import paragraphs
from findsum.language import lexicon, spelled
from findsum.language.rules import Rules
from findsum.periods.dates import MONTH
from findsum.reading.claims import wording

RULES = Rules(__file__, wording.RULES, month=MONTH)


class Unjudged(NamedTuple):
    """`start` and `end` index the summary's text."""

    text: str
    start: int
    end: int


def unjudged(summary: str, numbers: Sequence[Number]) -> list[Unjudged]:
    """Return the figures that `numbers` leave out, in order. Dates, and names such as 10-K, are no figures."""
    taken, found = {at for number in numbers for at in range(number.start, number.end)}, []
    for words in (part for paragraph in paragraphs(summary) for part in paragraph.parts):
        for first, last in _figures(lexicon.lowered(words.text)):
            start, end = words.starts[first], words.ends[last - 1]
            if taken.isdisjoint(range(start, end)):
                taken.update(range(start, end))
                found.append(Unjudged(summary[start:end], start, end))
    return sorted(found, key=lambda one: one.start)


def _figures(text: str) -> Iterator[tuple[int, int]]:
    names = {at for one in RULES.date_or_name.finditer(text) for at in range(*one.span())}
    for pattern in (RULES.in_words, RULES.with_digits, spelled.RULES.spelled):
        yield from (one.span() for one in pattern.finditer(text) if one.start() not in names)
