"""A filing as the `Example` that a summarizer sees, and the reference that it is scored against."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import accumulate, pairwise

from findsum.dataset.references import joined, pieces_of
from findsum.errors import FindsumError
from findsum.language.sentences import word_count
from findsum.records import SECTIONS, TABLE_TOKEN, Example, Filing, Segment, Table, table_token

SEGMENT_COUNTS = {"roo": 2, "liquidity": 3}
REFERENCE_WORDS = {"roo": 700, "liquidity": 1050}


def require_sections(*names: str | None) -> None:
    for name in names:
        if name is not None and name not in SECTIONS:
            raise FindsumError(f"there is no section {name!r}; choose {' or '.join(SECTIONS)}")


def make_example(filing: Filing, section: str, hide: str | None) -> Example:
    whole = Example(
        section,
        None,
        filing.company,
        filing.fiscal_year,
        filing.period_end,
        filing.segments,
        filing.tables,
        filing.form,
        filing.period_start,
    )
    return hiding(whole, hide) if hide else whole


def hiding(example: Example, hide: str) -> Example:
    """A hidden section leaves one segment with its tables' placeholders, and its tables lose their titles and tags."""
    placeholders = "\n".join(table_token(table.id) for table in example.tables if table.place == hide)
    segments = [
        Segment(segment.id, placeholders, ()) if segment.place == hide else segment
        for segment in example.segments
        if segment.place != hide or segment.id == f"{hide}.0"
    ]
    return replace(
        example,
        hidden=hide,
        segments=tuple(segment for segment in segments if segment.text),
        tables=tuple(_as_printed(table) if table.place == hide else table for table in example.tables),
    )


def _as_printed(table: Table) -> Table:
    """A tag can name the segment or the item that only the hidden heading gave."""
    cells = (replace(cell, start=None, tag=None) if cell.tag else cell for cell in table.cells)
    return replace(table, title="", cells=tuple(cells))


def reference_segments(target: str | Iterable[Segment], section: str) -> list[str]:
    """The section's first words, in parts of about equal length that end at sentences. Fewer if sentences run out.

    A section's segments give a cleaner reference than its bare text, since they know their headings.
    """
    pieces = pieces_of([Segment(section, target)] if isinstance(target, str) else target)
    totals = accumulate(word_count(piece.text) for piece in pieces)
    ends = [
        (words, stop)
        for stop, (piece, words) in enumerate(zip(pieces, totals, strict=True), 1)
        if piece.may_end and words <= REFERENCE_WORDS[section]
    ]
    count = min(SEGMENT_COUNTS[section], len(ends))
    chosen = [-1]
    for number in range(1, count + 1):
        goal = ends[-1][0] * number / count
        choices = range(chosen[-1] + 1, len(ends) - (count - number))
        chosen.append(min((abs(ends[at][0] - goal), at) for at in choices)[1])
    return [joined(pieces[start:stop]) for start, stop in pairwise([0, *(ends[at][1] for at in chosen[1:])])]


def prose_words(text: str) -> int:
    return word_count(TABLE_TOKEN.sub(" ", text))
