"""A report's segments as sentences, each with its headings, its paragraph and its list."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from findsum.language.rules import Rules
from findsum.language.sentences import sentences, word_count
from findsum.reading.outline import RULES as OUTLINE
from findsum.reading.outline import Line, Outline, lines_in
from findsum.reading.sentence import Heading, Sentence
from findsum.records import TABLE_TOKEN, Segment

if TYPE_CHECKING:
    from findsum.reading.reading import Reading

RULES = Rules(__file__)

_MOST_ITEMS = 8
_MOST_LIST_WORDS = 70  # Of a list whose items are whole sentences.


class Paragraph(NamedTuple):
    """`text` has a short list folded into it, and no bullet. `lines` are as printed, less any heading."""

    segment: str
    number: int
    heading: Heading | None
    text: str
    lines: tuple[str, ...]
    is_item: bool


def paragraphs_of(segments: Sequence[Segment]) -> Iterator[Paragraph]:
    """Yield the paragraphs and the tables' tokens of one part of the report, such as `roo` or `notes`."""
    lines = lines_in(segments)
    outline = Outline(lines)
    for number, (line, text, printed) in enumerate(_folded(lines)):
        outline.add(line, number)
        bullet = RULES.bullet.match(text)
        if text := text[bullet.end() :] if bullet else text:
            yield Paragraph(line.segment, number, outline.last, text, printed, bool(bullet))


def sentences_of(paragraphs: Iterable[Paragraph], reading: "Reading") -> Iterator[Sentence]:
    after_table = False
    previous: Sentence | None = None
    lead_in: Sentence | None = None
    for paragraph in paragraphs:
        is_footnote = bool(OUTLINE.footnote.match(paragraph.text))
        if not paragraph.is_item:
            lead_in = None
        for position, text in enumerate(sentences(paragraph.text)):
            previous = Sentence(
                text, reading, paragraph.segment, paragraph.heading, paragraph.number, position, previous, lead_in,
                after_table, is_footnote,
            )  # fmt: skip
            after_table = False
            if previous.previous:
                previous.previous.following = previous
            yield previous
        after_table |= is_footnote or bool(TABLE_TOKEN.match(paragraph.text))
        if previous and previous.paragraph == paragraph.number and previous.text.endswith(":"):
            lead_in = previous


def _folded(lines: Sequence[Line]) -> Iterator[tuple[Line, str, tuple[str, ...]]]:
    """Yield each paragraph's first line, text and printed lines. A short list joins the sentence that introduces it."""
    at = 0
    while at < len(lines):
        line, end = lines[at], at + 1
        while line.text.endswith(":") and end < len(lines) and _is_item_of(lines[end], line):
            end += 1
        items = [RULES.bullet.sub("", one.text, count=1) for one in lines[at + 1 : end]]
        if _is_short_list(items):
            yield line, f"{line.text} {_as_clauses(items)}", tuple(one.text for one in lines[at:end])
            at = end
        else:
            yield line, line.text, (line.text,)
            at += 1


def _is_item_of(line: Line, lead_in: Line) -> bool:
    return line.segment == lead_in.segment and not line.heading and RULES.bullet.match(line.text) is not None


def _is_short_list(items: list[str]) -> bool:
    if not (0 < len(items) <= _MOST_ITEMS and all(item and len(sentences(item)) == 1 for item in items)):
        return False
    are_sentences = all(item[0].isupper() and item.endswith(".") for item in items)
    return not are_sentences or sum(map(word_count, items)) <= _MOST_LIST_WORDS


def _as_clauses(items: list[str]) -> str:
    joined = " ".join(item if RULES.runs_on.search(item) else f"{item.rstrip('.')};" for item in items)
    return f"{joined.rstrip(';,')}."
