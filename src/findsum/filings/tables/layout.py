"""Tell data tables from tables that only lay out prose, and turn the latter into paragraphs."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from findsum.filings.parts import Grid, Paragraph
from findsum.filings.tables.amounts import Entry, read_entries
from findsum.filings.tables.scales import Scale, scale_in
from findsum.periods.dates import YEAR, is_period

_CONTENTS_ROW = re.compile(r"(?i)items? ?\d|part [iv]+\b|report of independent|notes to|signatures")
_EXHIBIT_NUMBER = re.compile(r"[*†+#(]*\d{1,3}(?:\.\d{1,3}|\)?\(\w+\)|\.[A-Z]{3})\S{0,8}(?: \S{1,4})?")
_HEADING_NUMBER = re.compile(r"(?i)(?:items?|note|part)? ?\(?\w{1,4}[.):]*(?: ?[-–—])?")
_PROSE_WORDS = 25


@dataclass(slots=True)
class Sheet:
    """A data table before it is read: its rows of entries."""

    rows: list[list[Entry]]
    page: int
    anchors: tuple[str, ...]
    caption: str = ""
    above: tuple[str, ...] = ()  # The paragraph that leads in, and the short lines after it. The nearest is first.
    stated_scale: Scale | None = None
    standing_scale: Scale | None = None
    follows_table: bool = False


Block = Paragraph | Sheet


def resolve(blocks: Iterable[Paragraph | Grid]) -> Iterator[Block]:
    for block in blocks:
        if isinstance(block, Paragraph):
            yield block
            continue
        if nested := block.nested:
            _unwrap_small_grids(block)
            nested = _is_nested(block)
        rows = [] if nested else [entries for row in block.rows if (entries := read_entries(row))]
        if _holds_data(rows):
            yield from _with_prose_apart(rows, block.page)
        else:
            yield from _as_prose(block)


def figures(row: list[Entry]) -> list[Entry]:
    """The amounts of a row. Years are not among them, nor a bare number in the labels' column."""
    return [
        entry
        for entry in row
        if entry.amount and (entry.start > 0 or (entry.amount.currency and len(row) > 1)) and not entry.is_year
    ]


def _is_nested(grid: Grid) -> bool:
    return Grid in {type(part) for row in grid.rows for box in row for part in box.content}


def _unwrap_small_grids(grid: Grid) -> None:
    """A one-row table inside a cell only indents that cell's text."""
    for box in (box for row in grid.rows for box in row):
        box.content = [
            inner
            for part in box.content
            for inner in (
                (block for cell in part.rows[0] for block in cell.content)
                if isinstance(part, Grid) and len(part.rows) == 1
                else (part,)
            )
        ]


def _holds_data(rows: list[list[Entry]]) -> bool:
    count = 0
    for entry in _numbers(rows):
        if entry.amount and (entry.amount.currency or entry.amount.percent or "," in entry.text):
            return True
        count += 1
    return len(rows) >= 2 and count >= 2 and not _is_index(rows)


def _numbers(rows: list[list[Entry]]) -> Iterator[Entry]:
    """The figures, less the numbers and dashes that only mark the items of a list."""
    for row in rows:
        opens_prose = len(row) == 2 and row[0].amount and not row[0].amount.currency and not row[1].amount
        if not opens_prose:
            yield from (entry for entry in figures(row) if entry is not row[0] or any(map(str.isdigit, entry.text)))


def _is_index(rows: list[list[Entry]]) -> bool:
    """Whether the rows list exhibits or contents."""
    exhibits = sum(
        len(row) > 1
        and not figures(row[1:2] if len(row[1].text) > 1 else row[2:3])
        and bool(_EXHIBIT_NUMBER.fullmatch(row[0].text))
        for row in rows
    )
    contents = sum(bool(_CONTENTS_ROW.match(row[0].text) or row[0].first.link) for row in rows)
    paged = any(entry.text.lower().startswith(("page", "exhibit")) for row in rows[:2] for entry in row)
    return paged or max(exhibits, contents) >= len(rows) / 4


def _with_prose_apart(rows: list[list[Entry]], page: int) -> Iterator[Block]:
    """A title above the headers, and notes below the figures, are text even where they share the table."""
    first, last = 0, len(rows)
    while _is_title(rows[first]) and any(len(row) > 1 and not figures(row) for row in rows[first + 1 : first + 4]):
        first += 1
    while len(rows[last - 1]) <= 2 and not rows[last - 1][-1].amount and len(rows[last - 1][-1].text.split()) > 8:
        if last - 1 == first or (figures(rows[last - 1]) and len(rows[last - 1][0].text) > 4):
            break
        last -= 1
    yield from (_row_paragraph(row) for row in rows[:first])
    anchors = tuple(anchor for row in rows[first : first + 3] for anchor in row[0].first.anchors)
    yield Sheet(rows[first:last], page, anchors)
    yield from (_row_paragraph(row) for row in rows[last:])


def _is_title(row: list[Entry]) -> bool:
    text = row[0].text
    if len(row) > 1 or row[0].start > 0 or row[0].amount:
        return False
    return len(text.split()) > _PROSE_WORDS or not (is_period(text) or YEAR.search(text) or scale_in(text))


def _row_paragraph(row: list[Entry]) -> Paragraph:
    text = " ".join(entry.text for entry in row)
    return replace(row[-1].first, text=text, unmarked=text, lead=len(text), after_line_break=False)


def _as_prose(grid: Grid) -> Iterator[Block]:
    """Cells side by side make one line, as a bullet and its text do. Further paragraphs of a cell follow."""
    for row in grid.rows:
        line: Paragraph | None = None
        for box in row:
            for index, block in enumerate(resolve(box.content)):
                if line and index == 0 and isinstance(block, Paragraph) and len(line.text) < 200:
                    line = _beside(line, block)
                    continue
                if line:
                    yield line
                line = block if isinstance(block, Paragraph) else None
                if line is None:
                    yield block
        if line:
            yield line


def _beside(left: Paragraph, right: Paragraph) -> Paragraph:
    is_bullet = not any(map(str.isalnum, left.text))
    continues = is_bullet or (left.lead == len(left.text) and left.look.bold == right.look.bold)
    return Paragraph(
        text=f"{left.text} {right.text}",
        look=right.look if is_bullet else left.look,
        lead=len(left.text) + 1 + right.lead if continues else left.lead,
        page=left.page,
        unmarked=f"{left.unmarked} {right.unmarked}".strip(),
        anchors=left.anchors + right.anchors,
        link=left.link or right.link,
        fact=left.fact,
        after_line_break=left.after_line_break,
        tabular=left.tabular or not (is_bullet or _HEADING_NUMBER.fullmatch(left.text)),
        pdf_pages=left.pdf_pages,
    )
