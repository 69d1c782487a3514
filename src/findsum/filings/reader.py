"""`read_filing`: every step from a file to a `Filing`."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby
from pathlib import Path

from findsum.errors import FilingError
from findsum.filings.forms import form_named
from findsum.filings.furniture import mark_furniture, without_furniture
from findsum.filings.html.blocks import BlockReader
from findsum.filings.html.markup import parse_markup
from findsum.filings.identity import Identity, identify
from findsum.filings.outline.headings import Heading, depths_of
from findsum.filings.outline.places import COVER, Outline, outline_of
from findsum.filings.source import Document, is_html, read_source, require_periodic
from findsum.filings.styles import Look
from findsum.filings.tables.captions import attach_captions
from findsum.filings.tables.cells import read_tables
from findsum.filings.tables.drafts import PlacedSheet
from findsum.filings.tables.layout import Block, Sheet, resolve
from findsum.filings.text.paragraphs import read_plain
from findsum.filings.xbrl import Xbrl
from findsum.periods.dates import date_in, is_period
from findsum.records import SECTIONS, Filing, Item, Section, Segment, table_token
from findsum.runtime.garbage import collector_paused

SEGMENT_WORDS = 250

_COVER_LINES = 80
_COVER_ROWS = 30
_HEADER_ROWS = 4
_TOTAL_ASSETS = re.compile(r"(?i)total (?:current )?assets")
_TITLE_REACH = 12


def read_filing(path: str | os.PathLike[str]) -> Filing:
    """Read a 10-K or a 10-Q: HTML, inline XBRL, PDF, plain text or an EDGAR full submission, compressed or not.

    Raises `FindsumError`, naming the file and the cause, for anything else.
    """
    try:
        with collector_paused():
            return _read(Path(path))
    except FilingError as error:
        raise FilingError(error.reason, f"{os.fspath(path)}: {error.message}") from None
    except MemoryError:
        raise FilingError("unreadable", f"{os.fspath(path)}: there is not enough memory to read it") from None


def read_blocks(document: Document, xbrl: Xbrl) -> list[Block]:
    """One document's paragraphs and data tables, with page furniture flagged."""
    if not isinstance(document, str):
        blocks = list(resolve(document))
    elif is_html(document):
        tree = parse_markup(document)
        xbrl.add(tree)
        blocks = list(resolve(BlockReader().read(tree.body, Look()))) if tree.body else []
    else:
        blocks = list(resolve(read_plain(document)))
    mark_furniture(blocks)
    attach_captions(blocks)
    return blocks


def read_outline(path: Path) -> tuple[Identity, list[Block], Outline, Xbrl]:
    """A report's identity, its blocks without page furniture, their outline, and its tags."""
    source = read_source(path)
    require_periodic(source.form)
    xbrl = Xbrl()
    blocks = read_blocks(source.documents[0], xbrl)
    identity = identify(source, xbrl, _cover_lines(blocks), _balance_dates(blocks))
    require_periodic(identity.form)
    blocks = without_furniture(blocks)
    exhibit = len(blocks)
    for document in source.documents[1:]:
        blocks += without_furniture(read_blocks(document, xbrl))
    if not blocks:
        raise FilingError("empty", "the page has no text")
    return identity, blocks, outline_of(blocks, exhibit, form_named(identity.form)), xbrl


def _read(path: Path) -> Filing:
    identity, blocks, outline, xbrl = read_outline(path)
    if not identity.form and not any(item.number in ("7", "8") for item in outline.items):
        raise FilingError("not_annual_report", "this is not a 10-K or a 10-Q: it has no such cover, and no Items")
    lines, sheets = _lines_and_sheets(blocks, outline)
    return Filing(
        form=identity.form or "10-K",
        company=identity.company,
        cik=identity.cik,
        fiscal_year=identity.fiscal_year,
        period_end=identity.period_end,
        accession=identity.accession,
        items=tuple(Item(item.number, item.title, item.part or None) for item in outline.items),
        segments=tuple(_segments(blocks, lines, outline)),
        sections={name: _section(lines, outline, name) for name in SECTIONS},
        missing=outline.missing,
        tables=read_tables(sheets, xbrl, identity.fiscal_year),
        period_start=identity.period_start,
    )


def _cover_lines(blocks: list[Block]) -> list[str]:
    """The first lines of the report, with the rows of any table among them: a cover is often laid out in one."""
    lines: list[str] = []
    for block in blocks[:_COVER_LINES]:
        if isinstance(block, Sheet):
            lines += (" ".join(entry.text for entry in row) for row in block.rows[:_COVER_ROWS])
        else:
            lines.append(block.text)
    return lines


def _balance_dates(blocks: list[Block]) -> Iterator[str]:
    """The dates over the columns of the first table that has total assets, which is the balance sheet."""
    sheets = (block for block in blocks if isinstance(block, Sheet))
    sheet = next((one for one in sheets if any(_TOTAL_ASSETS.match(row[0].text) for row in one.rows)), None)
    header = (
        [entry for row in sheet.rows[:_HEADER_ROWS] for entry in row if not entry.amount or entry.is_year]
        if sheet
        else []
    )
    for entry in header:
        column = (other.text for other in header if other.start < entry.end and entry.start < other.end)
        if day := date_in(entry.text) and date_in(" ".join(column)):
            yield day


def _lines_and_sheets(blocks: list[Block], outline: Outline) -> tuple[list[str], list[PlacedSheet]]:
    titles = {heading.index: heading.text for heading in outline.headings if not is_period(heading.text)}
    lines: list[str] = []
    sheets: list[PlacedSheet] = []
    titled_at: int | None = None
    for index, (block, place) in enumerate(zip(blocks, outline.places, strict=True)):
        titled_at = index if index in titles else titled_at
        if not isinstance(block, Sheet):
            lines.append(block.text.replace("replace_table_token_", "replace table token "))
            continue
        lines.append(table_token(len(sheets)))
        if place != COVER:
            near = titled_at is not None and index - titled_at <= _TITLE_REACH and outline.places[titled_at] == place
            sheets.append(PlacedSheet(block, place, titles[titled_at] if near and titled_at is not None else ""))
    return lines, sheets


def _section(lines: list[str], outline: Outline, name: str) -> Section | None:
    span = outline.sections.get(name)
    return Section("\n".join(lines[span.start : span.stop]), outline.close_choices[name]) if span else None


def _segments(blocks: list[Block], lines: list[str], outline: Outline) -> Iterator[Segment]:
    counts: Counter[str] = Counter()
    lengths = {heading.index: _heading_length(heading, lines[heading.index]) for heading in outline.headings}
    levels = _levels(outline)
    for place, indexes in groupby(range(len(lines)), outline.places.__getitem__):
        for chunk in _chunks(lines, indexes) if place != COVER else ():
            starts = dict(zip(chunk, accumulate((len(lines[index]) + 1 for index in chunk), initial=0), strict=False))
            spans = tuple((at, at + lengths[index]) for index, at in starts.items() if index in lengths)
            text = "\n".join(lines[index] for index in chunk)
            own_levels = tuple(levels[index] for index in chunk if index in lengths)
            yield Segment(f"{place}.{counts[place]}", text, spans, _pdf_pages(blocks, starts), own_levels)
            counts[place] += 1


def _levels(outline: Outline) -> dict[int, int]:
    """Return each heading's depth within its place, by its block's index."""
    places = groupby(outline.headings, lambda heading: outline.places[heading.index])
    return {index: depth for _, headings in places for index, depth in depths_of(list(headings)).items()}


def _pdf_pages(blocks: list[Block], starts: dict[int, int]) -> tuple[tuple[int, int], ...]:
    """Return a segment's `pages`. `starts` has the offset of each of its blocks, by the block's index."""
    offsets: dict[int, int] = {}
    for index, start in starts.items():
        block = blocks[index]
        for offset, page in (block.rows[0][0].first if isinstance(block, Sheet) else block).pdf_pages:
            offsets.setdefault(page, start + offset)
    return tuple((offset, page) for page, offset in offsets.items())


def _heading_length(heading: Heading, line: str) -> int:
    """How much of its line the heading takes: all, unless it runs into a paragraph."""
    return min(max(line.find(heading.text), 0) + len(heading.text), len(line)) if heading.style.run_in else len(line)


def _chunks(lines: list[str], indexes: Iterable[int]) -> Iterator[list[int]]:
    """Cut only after a sentence, so that a heading or a lead-in stays with what it introduces."""
    chunk: list[int] = []
    words = 0
    for index in indexes:
        chunk.append(index)
        words += lines[index].count(" ") + 1
        if (words >= SEGMENT_WORDS and re.search(r"\.\W?$", lines[index][-2:])) or words >= 3 * SEGMENT_WORDS:
            yield chunk
            chunk, words = [], 0
    if chunk:
        yield chunk
