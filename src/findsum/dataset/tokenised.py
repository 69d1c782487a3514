"""The official release's form of an example: selected text in lower case, and tuples with no sign or unit."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import ROUND_HALF_UP, Decimal
from itertools import pairwise

from findsum.records import GROUP_SEPARATOR, PAIRED, TABLE_TOKEN, Cell, Example, Segment

SEPARATOR = "story_separator_special_tag"
CHANGE = "change"  # The name of a column of differences.

_PLACE = "part"
_ABBREVIATION = r"(?:inc|corp|co|ltd|jr|sr|mrs?|ms|dr|st|vs|[a-z](?:\.[a-z])*)\."
# The release's tokens are much like NLTK's, where a stop stays on a number or an abbreviation: "in 2019. the".
_TOKEN = re.compile(
    rf"""(?:(?<![$\w])\d[\d,.-]{{0,30}}\.|{_ABBREVIATION})(?=,|\ +\S)
    | can(?=not\b) | \w+(?:(?:[-/.]|[,:](?=\d))\w+)*
    | 's\b | `` | \S""",
    re.VERBOSE,
)
_SENTENCE_END = re.compile(
    r"(?<= \.) |(?<=\d\.) (?=[a-z])|(?:(?<= inc\.)|(?<= corp\.)) (?=(?:the|this|these|we|our|it) )"
)
_NOT_IN_NAMES = re.compile(r"[,:'’]")
_ROUNDING = 0.0501  # A difference has one decimal.


def tokenise(text: str) -> str:
    """Return text as the release has it: in lower case, with a space around punctuation."""
    plain = " ".join(text.lower().replace("’", "'").replace('"', " `` ").split())
    return " ".join(_TOKEN.findall(plain))


def sentence_lines(text: str) -> str:
    """Return tokenised text with each sentence on a line of its own."""
    return _SENTENCE_END.sub("\n", text)


def part_segments(documents: Sequence[str]) -> list[Segment]:
    """Return a segment for each passage. Table placeholders are dropped, as the release does not say what they mean."""
    return [
        Segment(f"{_PLACE}{part}.{index}", sentence_lines(text))
        for part, document in enumerate(documents, 1)
        for index, passage in enumerate(TABLE_TOKEN.sub(" ", document).split(SEPARATOR))
        if (text := " ".join(passage.split()))
    ]


def is_selected(example: Example) -> bool:
    """Return whether an example is in the release's form."""
    return any(segment.place.startswith(_PLACE) for segment in example.segments)


def own_segments(example: Example, part: int) -> list[Segment]:
    """Return the text that was selected for one segment of the summary, counted from 1."""
    return [segment for segment in example.segments if segment.place == f"{_PLACE}{part}"]


def unsigned(text: str) -> float | None:
    """Return the number in a tuple's value, or the original of "rounded & original"."""
    digits = re.fullmatch(r"\D{0,3}?([0-9][0-9,]{0,30}(?:\.[0-9]+)?|\.[0-9]+)\D*", text.rpartition(PAIRED)[2])
    return float(digits[1].replace(",", "")) if digits else None


def with_changes_apart(tuples: Sequence[Cell]) -> list[Cell]:
    """Return a table's cells, with the release's differences taken out of their midst and put in columns of their own.

    Between two neighbours in a row the release puts the difference of their rounded values, at the second's position.
    """
    cells = [
        one
        for at, one in enumerate(tuples)
        if not (0 < at < len(tuples) - 1 and _is_difference(*tuples[at - 1 : at + 2]))
    ]
    return _with_changes(cells) if len(cells) < len(tuples) else cells


def _is_difference(before: Cell, one: Cell, after: Cell) -> bool:
    placed = before.row == one.row == after.row and one.column == after.column and PAIRED not in one.text
    difference = _difference(before, after) if placed else None
    return difference is not None and one.value is not None and abs(one.value - float(difference)) < _ROUNDING


def _difference(one: Cell, other: Cell) -> Decimal | None:
    first, second = (unsigned(cell.text.partition(PAIRED)[0]) for cell in (one, other))
    return None if first is None or second is None else abs(Decimal(repr(first)) - Decimal(repr(second)))


def _with_changes(cells: Sequence[Cell]) -> list[Cell]:
    width = 1 + max((cell.column for cell in cells), default=0)
    return sorted((*cells, *_changes(cells, width)), key=lambda cell: cell.row)


def _changes(cells: Sequence[Cell], width: int) -> Iterator[Cell]:
    """Leave out a difference across scales: the release takes 106.9 for that of 1,912,729 and 108,756."""
    for one, other in pairwise(cells):
        alike = one.row == other.row and _thousands(one.value) == _thousands(other.value)
        if alike and (difference := _difference(one, other)) is not None:
            text = _one_decimal(difference)
            yield replace(one, column_name=CHANGE, text=text, value=float(text), column=width + other.column)


def as_released(example: Example, documents: Sequence[Sequence[str]]) -> Example:
    """Return one of our examples as `import` would give it, from the passages selected for each segment."""
    texts = [f" {SEPARATOR} ".join(map(tokenise, passages)) for passages in documents]
    tables = (
        replace(table, title="", cells=tuple(_with_changes([_bare(cell) for cell in table.cells if cell.value])))
        for table in example.tables
    )
    return replace(
        example, fiscal_year=None, period_end=None, segments=tuple(part_segments(texts)), tables=tuple(tables)
    )


def _bare(cell: Cell) -> Cell:
    """The release rounds the printed digits from 1,000 up, whatever the table's scale: "56.4 & 56,427"."""
    digits = re.search(r"[\d,]*\.?\d+", cell.text)
    text = digits[0] + "%" * ("%" in cell.text) if digits else ""
    if power := _thousands(value := unsigned(text)):
        text = f"{_one_decimal(Decimal(repr(value)).scaleb(-3 * power))}{PAIRED}{text}"
    row_name, column_name = (
        _NOT_IN_NAMES.sub("", name.replace(GROUP_SEPARATOR, " & ").lower())
        for name in (cell.row_name, cell.column_name)
    )
    return Cell(row_name, column_name, text, value, None, 0, cell.date and cell.date[:4], cell.row, cell.column)


def _thousands(value: float | None) -> int:
    """Return the highest power of 1,000 that the value reaches."""
    return (len(str(int(value or 0))) - 1) // 3


def _one_decimal(amount: Decimal) -> str:
    return f"{(10 * amount).to_integral_value(ROUND_HALF_UP) / 10:f}".removesuffix(".0")
