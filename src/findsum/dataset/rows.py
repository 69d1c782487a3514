"""A dataset row: its schema, how a filing becomes one, and how one becomes an example again."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from findsum.dataset.example import SEGMENT_COUNTS, make_example, prose_words, reference_segments
from findsum.records import Cell, Example, Filing, Segment, Table

MIN_INPUT_WORDS = 1000
MAX_INPUT_WORDS = 100_000
MIN_TARGET_WORDS = 30

_CELL = pa.struct(
    {
        "row_name": pa.string(),
        "column_name": pa.string(),
        "text": pa.string(),
        "value": pa.float64(),
        "unit": pa.string(),
        "scale": pa.int8(),
        "date": pa.string(),
        "row": pa.int32(),
        "column": pa.int32(),
    }
)
_TABLE = pa.struct({"id": pa.int32(), "place": pa.string(), "title": pa.string(), "cells": pa.list_(_CELL)})
SCHEMA = pa.schema(
    {
        **dict.fromkeys(("id", "company_id", "company", "cik", "accession", "form"), pa.string()),
        "fiscal_year": pa.int32(),
        "period_end": pa.string(),
        "source": pa.string(),
        "segments": pa.list_(pa.struct({"id": pa.string(), "text": pa.string()})),
        "tables": pa.list_(_TABLE),
        "target": pa.string(),
        "reference_segments": pa.list_(pa.string()),
    }
)
_CELL_FIELDS = [field.name for field in _CELL]


@dataclass(frozen=True, slots=True)
class Pair:
    """A row as the code uses it."""

    id: str
    company_id: str
    example: Example
    target: str
    reference_segments: tuple[str, ...]

    @property
    def reference(self) -> str:
        return " ".join(self.reference_segments)


def make_row(filing: Filing, section: str) -> dict[str, Any] | str:
    """The row, less the fields that depend on where the file lies; or the name of the reason why there is none."""
    target = filing.sections[section]
    if target is None:
        return filing.missing[section]
    reference = reference_segments(target.text, section)
    if len(reference) < SEGMENT_COUNTS[section] or prose_words(target.text) < MIN_TARGET_WORDS:
        return "short_target"
    example = make_example(filing, section, hide=section)
    if prose_words(example.text) < MIN_INPUT_WORDS:
        return "short_input"
    return {
        **{
            name: getattr(filing, name) for name in ("company", "cik", "accession", "form", "fiscal_year", "period_end")
        },
        "segments": [{"id": segment.id, "text": segment.text} for segment in _cut(example.segments)],
        "tables": [
            {
                "id": table.id,
                "place": table.place,
                "title": table.title,
                "cells": [{name: getattr(cell, name) for name in _CELL_FIELDS} for cell in table.cells],
            }
            for table in example.tables
        ],
        "target": target.text,
        "reference_segments": reference,
    }


def read_row(row: Mapping[str, Any], section: str) -> Pair:
    tables = (
        Table(table["id"], table["place"], table["title"], tuple(Cell(**cell) for cell in table["cells"]))
        for table in row["tables"]
    )
    segments = tuple(Segment(**segment) for segment in row["segments"])
    example = Example(section, section, row["company"], row["fiscal_year"], row["period_end"], segments, tuple(tables))
    return Pair(row["id"], row["company_id"], example, row["target"], tuple(row["reference_segments"]))


def _cut(segments: tuple[Segment, ...]) -> list[Segment]:
    """Shorten the longest places from their ends. Cutting the report's end instead would lose all the notes."""
    depths: Counter[str] = Counter()
    ranked = []
    for index, segment in enumerate(segments):
        ranked.append((depths[segment.place], index))
        depths[segment.place] += 1
    kept, words = set(), 0
    for _, index in sorted(ranked):
        words += prose_words(segments[index].text)
        if words > MAX_INPUT_WORDS:
            break
        kept.add(index)
    return [segment for index, segment in enumerate(segments) if index in kept]
