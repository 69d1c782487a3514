"""The official release's form of an example: selected text in lower case, and tuples with no sign or unit."""

import re
from collections.abc import Sequence
from dataclasses import replace

from findsum.records import GROUP_SEPARATOR, PAIRED, TABLE_TOKEN, Cell, Example, Segment

SEPARATOR = "story_separator_special_tag"

_PLACE = "part"
_TOKEN = re.compile(r"\d+(?:[.,]\d+)+|(?:\w\.){2,}|['’]s\b|\w+(?:[-/]\w+)*|\S")


def tokenise(text: str) -> str:
    return " ".join(_TOKEN.findall(text.lower()))


def part_segments(documents: Sequence[str]) -> list[Segment]:
    """One segment a passage, and one line a sentence. How the placeholders map to tables is not known, so they go."""
    return [
        Segment(f"{_PLACE}{part}.{index}", text.replace(" . ", " .\n"))
        for part, document in enumerate(documents, 1)
        for index, passage in enumerate(TABLE_TOKEN.sub(" ", document).split(SEPARATOR))
        if (text := " ".join(passage.split()))
    ]


def is_selected(example: Example) -> bool:
    return any(segment.place.startswith(_PLACE) for segment in example.segments)


def own_segments(example: Example, part: int) -> list[Segment]:
    """The text that was selected for one segment of the summary, counted from 1."""
    return [segment for segment in example.segments if segment.place == f"{_PLACE}{part}"]


def unsigned(text: str) -> float | None:
    """The original of "rounded & original"."""
    digits = re.fullmatch(r"\D{0,3}?([0-9][0-9,]{0,30}(?:\.[0-9]+)?|\.[0-9]+)\D*", text.rpartition(PAIRED)[2])
    return float(digits[1].replace(",", "")) if digits else None


def as_released(example: Example, documents: Sequence[Sequence[str]]) -> Example:
    """One of our own examples, with the passages that were selected for each segment."""
    texts = [f" {SEPARATOR} ".join(map(tokenise, passages)) for passages in documents]
    tables = (
        replace(table, title="", cells=tuple(_bare(cell) for cell in table.cells if cell.value))
        for table in example.tables
    )
    return replace(
        example, fiscal_year=None, period_end=None, segments=tuple(part_segments(texts)), tables=tuple(tables)
    )


def _bare(cell: Cell) -> Cell:
    digits = re.search(r"[\d,]*\.?\d+", cell.text)
    text = PAIRED.join(filter(None, (cell.rounded, digits[0] if digits else "")))
    names = (tokenise(name.replace(GROUP_SEPARATOR, " & ")) for name in (cell.row_name, cell.column_name))
    return Cell(
        next(names), next(names), text, unsigned(text), None, 0, cell.date and cell.date[:4], cell.row, cell.column
    )
