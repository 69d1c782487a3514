"""A report's segments as sentences, each with its headings, its paragraph and its list."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from findsum.language.passages import lines_of
from findsum.language.rules import Rules
from findsum.language.sentences import sentences, word_count
from findsum.reading.sentence import Heading, Sentence
from findsum.records import TABLE_TOKEN, Segment

if TYPE_CHECKING:
    from findsum.reading.reading import Reading

RULES = Rules(__file__)

_MOST_ITEMS = 8
_MOST_LIST_WORDS = 70  # Of a list whose items are whole sentences.
_MOST_LEVELS = 8


class _Paragraph(NamedTuple):
    segment: str
    heading: str
    level: int | None  # The heading's.
    text: str
    is_item: bool


def sentences_of(segments: Iterable[Segment], reading: "Reading") -> Iterator[Sentence]:
    """Yield the sentences of one part of the report, such as `roo` or `notes`."""
    outline, after_table = _Outline(), False
    previous: Sentence | None = None
    lead_in: Sentence | None = None
    for number, paragraph in enumerate(one for segment in segments for one in _paragraphs(segment)):
        if paragraph.heading:
            outline.add(paragraph.heading, paragraph.level, number)
        if not paragraph.text:
            continue
        outline.stacked, is_footnote = 0, bool(RULES.footnote.match(paragraph.text))
        if not paragraph.is_item:
            lead_in = None
        for position, text in enumerate(sentences(paragraph.text)):
            previous = Sentence(
                text, reading, paragraph.segment, outline.last, number, position, previous, lead_in, after_table,
                is_footnote,
            )  # fmt: skip
            after_table = False
            if previous.previous:
                previous.previous.following = previous
            yield previous
        after_table |= is_footnote or bool(TABLE_TOKEN.match(paragraph.text))
        if previous and previous.paragraph == number and previous.text.endswith(":"):
            lead_in = previous


class _Outline:
    """The headings so far. One that comes straight after another stands under it, whatever their levels say."""

    def __init__(self) -> None:
        self.last: Heading | None = None
        self.stacked = 0  # Headings since the last prose or table.
        self._open: list[tuple[Heading, int | None]] = []

    def add(self, text: str, level: int | None, paragraph: int) -> None:
        def closes(other: int | None) -> bool:
            if level is None or other is None:
                return not self.stacked
            return other > level if self.stacked else other >= level

        while self._open and (closes(self._open[-1][1]) or len(self._open) >= _MOST_LEVELS):
            self._open.pop()
        self.last = Heading(text, paragraph, self._open[-1][0] if self._open else None, self.last)
        self._open.append((self.last, level))
        self.stacked += 1


def _paragraphs(segment: Segment) -> Iterator[_Paragraph]:
    """Yield each with its heading, if it has one. A short list is folded into the sentence that introduces it."""
    lines, levels, at = list(lines_of(segment)), iter(segment.levels), 0
    while at < len(lines):
        (heading, text), end = lines[at], at + 1
        level = next(levels, None) if heading else None
        while text.endswith(":") and end < len(lines) and not lines[end][0] and RULES.bullet.match(lines[end][1]):
            end += 1
        items = [RULES.bullet.sub("", line, count=1) for _, line in lines[at + 1 : end]]
        if _is_short_list(items):
            text, at = f"{text} {_as_clauses(items)}", end - 1
        bullet = RULES.bullet.match(text)
        if heading or text:
            yield _Paragraph(segment.id, heading, level, text[bullet.end() :] if bullet else text, bool(bullet))
        at += 1


def _is_short_list(items: list[str]) -> bool:
    if not (0 < len(items) <= _MOST_ITEMS and all(item and len(sentences(item)) == 1 for item in items)):
        return False
    are_sentences = all(item[0].isupper() and item.endswith(".") for item in items)
    return not are_sentences or sum(map(word_count, items)) <= _MOST_LIST_WORDS


def _as_clauses(items: list[str]) -> str:
    joined = " ".join(item if RULES.runs_on.search(item) else f"{item.rstrip('.')};" for item in items)
    return f"{joined.rstrip(';,')}."
