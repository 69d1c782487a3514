"""A filing as the `Example` that a summarizer sees, and the reference that it is scored against."""

from dataclasses import replace
from itertools import accumulate

from findsum.errors import FindsumError
from findsum.language.sentences import sentences, word_count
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


def reference_segments(target: str, section: str) -> list[str]:
    """The section's first words, up to a sentence end, in parts of about equal length. Fewer if sentences run out."""
    parts = sentences(target)
    ends = list(accumulate(map(word_count, parts)))
    kept = sum(end <= REFERENCE_WORDS[section] for end in ends)
    count = SEGMENT_COUNTS[section]
    if kept < count:
        return parts[:kept]
    cuts = [0]
    for index in range(1, count):
        goal = ends[kept - 1] * index / count
        choices = range(cuts[-1] + 1, kept - (count - index) + 1)
        cuts.append(min((abs(ends[cut - 1] - goal), cut) for cut in choices)[1])
    return [" ".join(parts[start:stop]) for start, stop in zip(cuts, [*cuts[1:], kept], strict=True)]


def prose_words(text: str) -> int:
    return word_count(TABLE_TOKEN.sub(" ", text))
