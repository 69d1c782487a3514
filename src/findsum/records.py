"""The frozen records that a parsed filing is made of."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields, make_dataclass
from decimal import ROUND_HALF_UP, Decimal
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

if TYPE_CHECKING:
    import pandas as pd

SECTIONS = ("roo", "liquidity")
MDA_PLACES = ("mda", *SECTIONS)  # The name of every place in MD&A starts with one of these.
SECTION_TITLES = {"roo": "Results of operations", "liquidity": "Liquidity and capital resources"}
GROUP_SEPARATOR = " > "
PAIRED = " & "  # Between a tuple's rounded and original value.
TABLE_TOKEN = re.compile(r"replace_table_token_(\d+)_th")

Unit = Literal["money", "per_share", "shares", "percent"]


def table_token(table_id: int) -> str:
    return f"replace_table_token_{table_id}_th"


class Tag(NamedTuple):
    """What inline XBRL says of a cell, beside its period and unit."""

    concept: str
    dimensions: tuple[str, ...] = ()  # Each as "axis=member". None at all means the whole company.
    negative: bool = False  # XBRL's sign, which need not be the printed one.
    other_concepts: tuple[str, ...] = ()  # One number can be tagged twice, as basic and as diluted.

    def __str__(self) -> str:
        return " ".join(("-" * self.negative + self.concept, *self.other_concepts, *self.dimensions))


@dataclass(frozen=True, slots=True)
class Cell:
    """`value` is signed as printed, and in whole units: the printed number times ten to the power of `scale`.

    `date` is the end of its period. Only a tagged cell has a `start`, and only a PDF's cell a `page`, counted from 1.
    """

    row_name: str
    column_name: str
    text: str
    value: float | None
    unit: Unit | None
    scale: int
    date: str | None
    row: int
    column: int
    start: str | None = None
    currency: str | None = None
    tag: Tag | None = None
    page: int | None = None

    @property
    def rounded(self) -> str | None:
        """The size of the value as prose gives it, in millions or billions: "2.4" for 2,390,944."""
        if self.value is None or self.unit in ("percent", "per_share") or abs(self.value) < 1e5 or PAIRED in self.text:
            return None
        amount = Decimal(repr(abs(self.value))).scaleb(-9 if abs(self.value) >= 1e9 else -6)
        return str(amount.quantize(Decimal("0.1"), ROUND_HALF_UP))


CELL_FIELDS = tuple(field.name for field in fields(Cell))
# A frozen class sets each field through `object.__setattr__`, which takes five times as long as this twin of it does.
_UnfrozenCell = make_dataclass("_UnfrozenCell", CELL_FIELDS, slots=True)


def new_cell(*values: object) -> Cell:
    """Return `Cell(*values)`, more quickly. Every field must be given."""
    cell: Cell = _UnfrozenCell(*values)
    cell.__class__ = Cell
    return cell


def cell_record(cell: Cell) -> dict[str, Any]:
    """The cell for JSON or Parquet."""
    return {name: getattr(cell, name) for name in CELL_FIELDS} | {"tag": cell.tag and cell.tag._asdict()}


def cell_row(cell: Cell) -> list[object]:
    """The cell for a flat table, in the order of `CELL_FIELDS`."""
    return [str(cell.tag) if name == "tag" and cell.tag else getattr(cell, name) for name in CELL_FIELDS]


@dataclass(frozen=True, slots=True)
class Table:
    """`place` is the part of the report that holds the table, as in a segment's id. `title` is the heading above it."""

    id: int
    place: str
    title: str
    cells: tuple[Cell, ...]

    def tuples(self) -> list[tuple[str, str, str, str, int, int, int]]:
        """The paper's tuples: row name, column name, "rounded & original", date, table, row and column."""
        return [
            (
                cell.row_name.replace(GROUP_SEPARATOR, " & "),
                cell.column_name,
                f"{cell.rounded}{PAIRED}{cell.text}" if cell.rounded else cell.text,
                cell.date or "",
                self.id,
                cell.row,
                cell.column,
            )
            for cell in self.cells
            if cell.value is not None
        ]

    def to_pandas(self) -> "pd.DataFrame":
        """One row a cell. A pivot would merge the rows and columns that filings give the same name."""
        import pandas as pd

        return pd.DataFrame(list(map(cell_row, self.cells)), columns=list(CELL_FIELDS))


def table_record(table: Table) -> dict[str, Any]:
    return {"id": table.id, "place": table.place, "title": table.title, "cells": list(map(cell_record, table.cells))}


@dataclass(frozen=True, slots=True)
class Segment:
    """A few paragraphs, one a line. The id is `<place>.<n>`, such as `item1A.3`, and means the same in any filing.

    `headings` are the spans of `text` that the filing sets as headings; None for text that did not keep them.
    A PDF's segment has `pages`: each page that it stands on, as the offset in `text` where it begins and its number.
    `levels` has each heading's depth by its style, from 0, where the styles are known.
    """

    id: str
    text: str
    headings: tuple[tuple[int, int], ...] | None = None
    pages: tuple[tuple[int, int], ...] = ()
    levels: tuple[int, ...] = ()

    @property
    def place(self) -> str:
        return self.id.rpartition(".")[0]

    def page_at(self, offset: int) -> int | None:
        """Return the PDF's page that holds this offset of `text`. Before the text, that is its first page."""
        return next((page for start, page in reversed(self.pages) if start <= max(offset, 0)), None)


@dataclass(frozen=True, slots=True)
class Section:
    """One of MD&A's two sections. Where another start or end was nearly as likely, `close_choice` says which."""

    text: str
    close_choice: str | None = None


@dataclass(frozen=True, slots=True)
class Item:
    """An Item's heading. `part` is "I" or "II" in a 10-Q, whose numbers restart in Part II, and None in a 10-K."""

    number: str
    title: str
    part: str | None = None


@dataclass(frozen=True, slots=True)
class Filing:
    """`sections` has None for a section that the filing lacks, and `missing` then says why.

    `period_start` opens the period that ends on `period_end`: a 10-Q's year to date. Few untagged filings state it.
    """

    form: str
    company: str | None
    cik: str | None
    fiscal_year: int | None
    period_end: str | None
    accession: str | None
    items: tuple[Item, ...]
    segments: tuple[Segment, ...]
    sections: Mapping[str, Section | None]
    missing: Mapping[str, str]
    tables: tuple[Table, ...]
    period_start: str | None = None


def is_quarterly(form: str) -> bool:
    return form.upper().replace("-", "").startswith("10Q")


def is_transition(form: str) -> bool:
    """Whether the report covers the months between two fiscal years."""
    return form.startswith("10-KT")


@dataclass(frozen=True, slots=True)
class Example:
    """The input for a summary of `section`. The prose of the `hidden` section is not in it."""

    section: str
    hidden: str | None
    company: str | None
    fiscal_year: int | None
    period_end: str | None
    segments: tuple[Segment, ...]
    tables: tuple[Table, ...]
    form: str = "10-K"
    period_start: str | None = None

    @property
    def text(self) -> str:
        return "\n".join(segment.text for segment in self.segments)
