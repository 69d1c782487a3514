"""A summary, and where each of its numbers comes from."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from findsum.checking.numbers import Number, Source, placed
from findsum.checking.source_pages import with_pages
from findsum.display.text_tables import escape_markdown, format_table
from findsum.language.quantities import quantities
from findsum.records import Example

GapKind = Literal["reason", "figure", "statement", "table"]

GAP_PROMPTS: dict[GapKind, str] = {
    "reason": "Give this year's reason",
    "figure": "Give this year's figures",
    "statement": "Confirm, update or drop",
    "table": "Insert this year's table",
}


@dataclass(frozen=True, slots=True)
class Gap:
    """What management must fill in a draft. It stands at `start` of the text, and `previous` is last year's words."""

    start: int
    kind: GapKind
    previous: str


@dataclass(frozen=True, slots=True)
class Text:
    """Words with their numbers and gaps. Adding two, or a string and one, keeps the positions of those right."""

    text: str = ""
    numbers: tuple[Number, ...] = ()
    gaps: tuple[Gap, ...] = ()

    def __add__(self, other: "Text | str") -> "Text":
        if isinstance(other, str):
            return Text(self.text + other, self.numbers, self.gaps)
        shift = len(self.text)
        moved = (replace(number, start=number.start + shift, end=number.end + shift) for number in other.numbers)
        gaps = (replace(one, start=one.start + shift) for one in other.gaps)
        return Text(self.text + other.text, (*self.numbers, *moved), (*self.gaps, *gaps))

    def __radd__(self, other: str) -> "Text":
        return Text(other) + self


def join(separator: str, parts: Iterable[Text]) -> Text:
    whole = Text()
    for part in parts:
        whole = whole + separator * bool(whole.text) + part
    return whole


def gap(kind: GapKind, previous: str = "") -> Text:
    return Text(gaps=(Gap(0, kind, previous),))


def quoted(sentence: str, segment: str) -> Text:
    """A sentence of the filing, whose numbers are found where it stands."""
    source = (Source(segment=segment),)
    return Text(sentence, tuple(Number(one.text, one.start, one.end, "found", source) for one in quantities(sentence)))


@dataclass(frozen=True, slots=True)
class Block:
    """`level` is 1 for a section's title, 2 for a topic's heading and 0 for a paragraph or a table.

    A table has `rows`, the first of them its header, and its `content` is those rows set in columns.
    """

    content: Text
    level: int = 0
    rows: tuple[tuple[Text, ...], ...] = ()


def checked(blocks: Sequence[Block], example: Example) -> list[Block]:
    """The blocks, with the checker's verdict on each number. They are read as one text, for their headings' sake."""
    from findsum.checking.checker import Checker

    numbers, start, found = Checker(example).check("\n\n".join(block.content.text for block in blocks)), 0, []
    for block in blocks:
        text = block.content.text
        found.append(replace(block, content=Text(text, numbers_within(numbers, start, start + len(text)))))
        start += len(text) + 2
    return found


def paged(block: Block, example: Example) -> Block:
    """Return the block with the page of each sentence that it cites, if the filing is a PDF."""
    text, numbers = block.content.text, block.content.numbers
    return replace(block, content=replace(block.content, numbers=with_pages(numbers, text, example)))


def numbers_within(numbers: Iterable[Number], start: int, end: int) -> tuple[Number, ...]:
    """Those that begin in a span of the text, placed from that span's start."""
    return tuple(placed(one, one.text, one.start - start) for one in numbers if start <= one.start < end)


def table_block(rows: Sequence[Sequence[Text]]) -> Block:
    """The first column is set to the left, and the others to the right."""
    widths = [max(len(cell.text) for cell in column) for column in zip(*rows, strict=True)]

    def line(row: Sequence[Text]) -> Text:
        whole = row[0] + " " * (widths[0] - len(row[0].text))
        for cell, width in zip(row[1:], widths[1:], strict=True):
            whole = whole + " " * (3 + width - len(cell.text)) + cell
        return replace(whole, text=whole.text.rstrip())

    return Block(join("\n", map(line, rows)), rows=tuple(map(tuple, rows)))


@dataclass(frozen=True, slots=True)
class Summary:
    _blocks: tuple[Block, ...]

    @property
    def text(self) -> str:
        return self._whole().text

    @property
    def numbers(self) -> tuple[Number, ...]:
        return self._whole().numbers

    @property
    def gaps(self) -> tuple[Gap, ...]:
        """A draft's. They are no part of `text`, and `markdown` shows them."""
        return self._whole().gaps

    @property
    def markdown(self) -> str:
        """The filing's words are escaped, so that they never render as markup."""
        return "\n\n".join(map(_in_markdown, self._blocks))

    def __str__(self) -> str:
        """The text, with a mark after each unsupported number, as in `markdown`."""
        return _marked(self._whole())

    def _whole(self) -> Text:
        whole, after_heading = Text(), False
        for block in self._blocks:
            if block.content.text:
                whole += "\n" if after_heading else "\n\n" * bool(whole.text)
                after_heading = block.level == 2
            whole += block.content
        return whole


def _in_markdown(block: Block) -> str:
    if block.content.gaps:
        return "\n\n".join(
            _gap_in_markdown(one) if isinstance(one, Gap) else escape_markdown(_marked(one))
            for one in between_gaps(block.content)
        )
    if not block.rows:
        return ("", "## ", "### ")[block.level] + escape_markdown(_marked(block.content))
    header, *rows = ([escape_markdown(_marked(cell)) for cell in row] for row in block.rows)
    return format_table(rows, header, "markdown", figures=True)


def between_gaps(text: Text) -> Iterator[Text | Gap]:
    """Yield its runs of words and its gaps, in order."""
    at = 0
    for gap in (*text.gaps, None):
        end = gap.start if gap else len(text.text)
        if words := text.text[at:end].lstrip():
            yield Text(words, numbers_within(text.numbers, end - len(words), end))
        if gap:
            yield gap
        at = end


def _gap_in_markdown(gap: Gap) -> str:
    before = f" Last year: *{escape_markdown(gap.previous)}*" if gap.previous else ""
    return f"> **{GAP_PROMPTS[gap.kind]}.**{before}"


def _marked(text: Text) -> str:
    cuts = [0, *(number.end for number in text.numbers if not number.supported), len(text.text)]
    return " [unsupported]".join(text.text[start:end] for start, end in pairwise(cuts))
