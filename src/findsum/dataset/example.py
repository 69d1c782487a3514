"""A filing or a dataset's row as the `Example` that a summarizer sees, and the reference that it is scored against."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import Any

from findsum.dataset.references import joined, pieces_of
from findsum.errors import FindsumError
from findsum.language.sentences import word_count
from findsum.records import SECTIONS, TABLE_TOKEN, Cell, Example, Filing, Segment, Table, Tag, table_token

SEGMENT_COUNTS = {"roo": 2, "liquidity": 3}
REFERENCE_WORDS = {"roo": 700, "liquidity": 1050}

Row = Mapping[str, Any]  # As `datasets` gives it.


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


def read_example(row: Row, hide: str | None = None) -> Example:
    """Return the input of a row of any format. It already lacks its section's prose, so `hide` can name no other."""
    if not isinstance(row, Mapping):
        raise FindsumError(f"expected a filing from `read_filing` or a dataset's row, not a {type(row).__name__}")
    try:
        section = _section_of(row)
        segments, tables = tuple(map(_read_segment, row["segments"])), tuple(map(_read_table, row["tables"]))
    except KeyError as error:
        raise FindsumError(f"this is not a whole row of a dataset from `findsum build`: it has no {error}") from None
    except TypeError:
        raise FindsumError("this is not a single row of a dataset from `findsum build`") from None
    if hide not in (None, section):
        raise FindsumError(f"this row hides {section}; to hide {hide}, take the row of that config")
    company, year, end = map(row.get, ("company", "fiscal_year", "period_end"))
    form = row.get("form") or "10-K"
    return Example(section, section, company, year, end, segments, tables, form, row.get("period_start"))


def _section_of(row: Row) -> str:
    """Rows of formats 1 and 2 do not name their section, but each section has its own number of reference segments."""
    by_count = {count: section for section, count in SEGMENT_COUNTS.items()}
    section: str = row.get("section") or by_count.get(len(row["reference_segments"]), "")
    if section not in SECTIONS:
        raise TypeError
    return section


def _read_segment(segment: Row) -> Segment:
    segment_id, text, spans = segment["id"], segment["text"], segment.get("headings")
    headings = None if spans is None else tuple((a, b) for a, b in spans)
    return Segment(segment_id, text, headings, levels=tuple(segment.get("levels") or ()))


def _read_table(table: Row) -> Table:
    return Table(table["id"], table["place"], table["title"], tuple(map(_read_cell, table["cells"])))


def _read_cell(cell: dict[str, Any]) -> Cell:
    if tag := cell.get("tag"):
        tag = Tag(tag["concept"], tuple(tag["dimensions"]), tag["negative"], tuple(tag["other_concepts"]))
        cell = {**cell, "tag": tag}
    return Cell(**cell)


def hiding(example: Example, hide: str) -> Example:
    """Return the example without a section's prose. The section's tables stay, but lose their titles and tags."""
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
    """Return the table without its title and XBRL tags, which can give away what the hidden headings said."""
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
