"""The page of a PDF on which a cited sentence prints a number. A cell knows its own page."""

import re
from collections.abc import Iterable
from dataclasses import replace

from findsum.checking.numbers import Number, Source
from findsum.records import Example, Segment

_CONTEXT = 80  # Characters on each side of a number.


def with_pages(numbers: Iterable[Number], text: str, example: Example) -> tuple[Number, ...]:
    """Return the numbers of `text`, with a page for each source that is a segment of a PDF."""
    segments = {segment.id: segment for segment in example.segments if segment.pages}
    if not segments:
        return tuple(numbers)

    def located(source: Source, number: Number) -> Source:
        segment = segments.get(source.segment or "")
        return replace(source, page=segment.page_at(_offset(segment, source, number, text))) if segment else source

    return tuple(replace(one, sources=tuple(located(source, one) for source in one.sources)) for one in numbers)


def _offset(segment: Segment, source: Source, number: Number, text: str) -> int:
    """Return where the segment prints the number: in the source's sentence, or else among the most similar words."""
    if source.sentence and (start := segment.text.find(source.sentence)) >= 0:
        return start + max(source.sentence.find(number.text), 0)
    around = _words_around(text, number.start)
    offsets = (match.start() for match in re.finditer(re.escape(number.text), segment.text))
    return max(offsets, key=lambda offset: len(around & _words_around(segment.text, offset)), default=0)


def _words_around(text: str, offset: int) -> set[str]:
    return set(text[max(offset - _CONTEXT, 0) : offset + _CONTEXT].split())
