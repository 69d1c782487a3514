"""A dataset row: its schema, how a filing becomes one, and how one becomes an example again."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

import pyarrow as pa

from findsum.dataset.example import SEGMENT_COUNTS, make_example, prose_words, reference_segments
from findsum.dataset.references import REFERENCE_VERSION, has_discussion
from findsum.records import Cell, Example, Filing, Segment, Table, Tag, is_quarterly, table_record

MIN_INPUT_WORDS = 1000
MAX_INPUT_WORDS = 100_000
MIN_TARGET_WORDS = 30

_NAMES = pa.list_(pa.string())
_TAG = pa.struct({"concept": pa.string(), "dimensions": _NAMES, "negative": pa.bool_(), "other_concepts": _NAMES})
_SEGMENT = pa.struct({"id": pa.string(), "text": pa.string(), "headings": pa.list_(pa.list_(pa.int32()))})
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
        "start": pa.string(),
        "currency": pa.string(),
        "tag": _TAG,
    }
)
_TABLE = pa.struct({"id": pa.int32(), "place": pa.string(), "title": pa.string(), "cells": pa.list_(_CELL)})
SCHEMA = pa.schema(
    {
        **dict.fromkeys(("id", "company_id", "company", "cik", "accession", "form"), pa.string()),
        "fiscal_year": pa.int32(),
        "period_end": pa.string(),
        "source": pa.string(),
        "segments": pa.list_(_SEGMENT),
        "tables": pa.list_(_TABLE),
        "target": pa.string(),
        "reference_segments": pa.list_(pa.string()),
        "period_start": pa.string(),
        "reference_version": pa.int8(),
        "close_choice": pa.string(),
    }
)
_IDENTITY = ("company", "cik", "accession", "form", "fiscal_year", "period_end", "period_start")


@dataclass(frozen=True, slots=True)
class Pair:
    """A row as the code uses it."""

    id: str
    company_id: str
    example: Example
    target: str
    reference_segments: tuple[str, ...]
    reference_version: int = REFERENCE_VERSION

    @property
    def reference(self) -> str:
        return ("\n" if self.reference_version > 1 else " ").join(self.reference_segments)


def make_row(filing: Filing, section: str) -> dict[str, Any] | str:
    """The row, less the fields that depend on where the file lies; or the name of the reason why there is none."""
    if is_quarterly(filing.form):
        return "not_annual_report"
    target = filing.sections[section]
    if target is None:
        return filing.missing[section]
    if prose_words(target.text) < MIN_TARGET_WORDS:
        return "short_target"
    reference = reference_segments((segment for segment in filing.segments if segment.place == section), section)
    if not has_discussion("\n".join(reference)):
        return "no_discussion"
    if len(reference) < SEGMENT_COUNTS[section]:
        return "short_target"
    example = make_example(filing, section, hide=section)
    if prose_words(example.text) < MIN_INPUT_WORDS:
        return "short_input"
    return {
        **{name: getattr(filing, name) for name in _IDENTITY},
        "segments": [asdict(segment) for segment in _cut(example.segments)],
        "tables": list(map(table_record, example.tables)),
        "target": target.text,
        "reference_segments": reference,
        "reference_version": REFERENCE_VERSION,
        "close_choice": target.close_choice,
    }


def read_row(row: Mapping[str, Any], section: str) -> Pair:
    """A row of any format. What format 1 lacks is None, and its reference stays as it was stored."""
    tables = (
        Table(table["id"], table["place"], table["title"], tuple(map(_read_cell, table["cells"])))
        for table in row["tables"]
    )
    example = Example(
        section,
        section,
        row["company"],
        row["fiscal_year"],
        row["period_end"],
        tuple(map(_read_segment, row["segments"])),
        tuple(tables),
        row["form"] or "10-K",
        row.get("period_start"),
    )
    reference = tuple(row["reference_segments"])
    return Pair(row["id"], row["company_id"], example, row["target"], reference, row.get("reference_version") or 1)


def _read_cell(cell: dict[str, Any]) -> Cell:
    if tag := cell.get("tag"):
        tag = Tag(tag["concept"], tuple(tag["dimensions"]), tag["negative"], tuple(tag["other_concepts"]))
        cell = {**cell, "tag": tag}
    return Cell(**cell)


def _read_segment(segment: Mapping[str, Any]) -> Segment:
    spans = segment.get("headings")
    return Segment(segment["id"], segment["text"], None if spans is None else tuple((a, b) for a, b in spans))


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
