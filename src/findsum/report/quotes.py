"""Finds a quoted number in the filing's prose: its paragraph, its sentence and its own place there."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from findsum.checking.numbers import Number, Source
from findsum.language.quantities import Quantity, quantities
from findsum.language.sentences import sentences, tokens
from findsum.report.outline import Paragraph

_NEARBY = 200  # Characters on each side of a number.


@dataclass(frozen=True, slots=True)
class Quote:
    """`at` counts the paragraph's sentences. `span` is the number's in `sentence`, and empty if it is not there."""

    paragraph: Paragraph
    at: int
    sentence: str
    span: tuple[int, int]
    page: int | None = None


def find_quote(number: Number, text: str, paragraphs: Sequence[Paragraph], source: Source) -> Quote | None:
    """The place that has the number among the words most like those around it in `text`.

    Words are aligned, not searched for, since a quote may have lost a pointer or gained an acronym's spelling.
    """
    claimed, named = next(iter(quantities(number.text)), None), tokens(source.sentence or "")
    before, after = _around(text, number.start, number.end)
    found = [(one, at, own) for one in paragraphs for at, own in enumerate(sentences(one.text))]
    if named and found:
        found = [max(found, key=lambda one: _shared(named, tokens(one[2])) - len(tokens(one[2])) / 1000)]

    def fit(candidate: tuple[int, Quote]) -> tuple[bool, int, int]:
        likeness, quote = candidate
        own = _around(quote.sentence, *quote.span)
        return likeness > 0, _shared(before, own[0]) + _shared(after, own[1]), likeness

    candidates = [(likeness, Quote(*one, span)) for one in found for likeness, span in _spans(claimed, one[2])]
    return replace(max(candidates, key=fit)[1], page=source.page) if candidates else None


def _spans(claimed: Quantity | None, sentence: str) -> Iterator[tuple[int, tuple[int, int]]]:
    """Each place that may be the claimed number, with how alike the two are; and last, no place."""
    for one in quantities(sentence) if claimed else ():
        if claimed and (likeness := _likeness(claimed, one)):
            yield likeness, (one.start, one.end)
    yield 0, (0, 0)


def _likeness(claimed: Quantity, printed: Quantity) -> int:
    """0 for another number. Some filings' prose leaves its amounts bare, in thousands or millions."""
    bare = not printed.power and any(claimed.states(printed.value * 10**power) for power in (3, 6))
    alike = 2 * (claimed.number == printed.number) + 2 * claimed.states(printed.value) + bare
    return alike and alike + (claimed.kind == printed.kind)


def _around(text: str, start: int, end: int) -> tuple[list[str], list[str]]:
    return tokens(text[max(0, start - _NEARBY) : start]), tokens(text[end : end + _NEARBY])


def _shared(first: Sequence[str], second: Sequence[str]) -> int:
    """How many words the two have in the same order."""
    return sum(block.size for block in SequenceMatcher(None, first, second, autojunk=False).get_matching_blocks())
