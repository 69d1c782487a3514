"""A dataset row: its schema, how a filing becomes one, and how one becomes an example again."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from typing import Any

import pyarrow as pa

from findsum.dataset.document import document_of
from findsum.dataset.example import SEGMENT_COUNTS, Row, make_example, prose_words, read_example, reference_segments
from findsum.dataset.references import REFERENCE_VERSION, has_discussion
from findsum.records import Example, Filing, Segment, is_quarterly, table_record

MIN_INPUT_WORDS = 1000
MAX_INPUT_WORDS = 100_000
MIN_TARGET_WORDS = 30

_NAMES = pa.list_(pa.string())
_TAG = pa.struct({"concept": pa.string(), "dimensions": _NAMES, "negative": pa.bool_(), "other_concepts": _NAMES})
_SEGMENT = pa.struct(
    {"id": pa.string(), "text": pa.string(), "headings": pa.list_(pa.list_(pa.int32())), "levels": pa.list_(pa.int8())}
)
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
        **dict.fromkeys(("section", "document", "summary", "previous_summary"), pa.string()),
    }
)
_IDENTITY = ("company", "cik", "accession", "form", "fiscal_year", "period_end", "period_start")


@dataclass(frozen=True, slots=True)
class Pair:
    """A row, read into the input that a summarizer sees and the reference that it is scored against."""

    id: str
    company_id: str
    example: Example
    target: str
    reference_segments: tuple[str, ...]
    reference_version: int = REFERENCE_VERSION
    stored_document: str | None = None  # Formats 1 and 2 have none.
    previous_summary: str | None = None  # No part of `example`, so that the paper's task never sees it.

    @property
    def reference(self) -> str:
        """The row's `summary`."""
        return _joined(self.reference_segments, self.reference_version)

    @property
    def document(self) -> str:
        """The row's `document`, which is the source of the number metrics."""
        return self.stored_document or document_of(self.example)


def make_row(filing: Filing, section: str) -> dict[str, Any] | str:
    """Return the filing's row, or the reason why it has none. The build adds what one file cannot tell."""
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
    example = replace(example, segments=tuple(_cut(example.segments)))
    return {
        **{name: getattr(filing, name) for name in _IDENTITY},
        "segments": [asdict(segment) for segment in example.segments],
        "tables": list(map(table_record, example.tables)),
        "target": target.text,
        "reference_segments": reference,
        "reference_version": REFERENCE_VERSION,
        "close_choice": target.close_choice,
        "section": section,
        "document": document_of(example),
        "summary": _joined(reference, REFERENCE_VERSION),
    }


def read_row(row: Row, section: str) -> Pair:
    """Return the pair of a row of any format. A reference stays as it was stored."""
    example, version = read_example({**row, "section": section}), row.get("reference_version") or 1
    reference = tuple(row["reference_segments"])
    document, previous = row.get("document"), row.get("previous_summary")
    return Pair(row["id"], row["company_id"], example, row["target"], reference, version, document, previous)


def completed(row: Row, section: str) -> dict[str, Any]:
    """Return a row with `section`, `document` and `summary`, which are made from its other columns if it lacks them."""
    if row.get("document"):
        return dict(row)
    pair = read_row(row, section)
    return {**row, "section": section, "document": pair.document, "summary": pair.reference}


def _joined(reference: Iterable[str], version: int) -> str:
    return ("\n" if version > 1 else " ").join(reference)


def _cut(segments: tuple[Segment, ...]) -> list[Segment]:
    """Return the segments that fit in `MAX_INPUT_WORDS`, dropping the last ones of the longest parts of the report.

    Cutting the report's end instead would lose all the notes to the statements.
    """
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
