"""`read_filing`: every step from a file to a `Filing`."""

import gc
import os
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from findsum.errors import FilingError
from findsum.filings.furniture import mark_furniture, without_furniture
from findsum.filings.html.blocks import BlockReader
from findsum.filings.html.markup import parse_markup
from findsum.filings.identity import identify
from findsum.filings.outline.places import COVER, Outline, outline_of
from findsum.filings.parts import Paragraph
from findsum.filings.source import is_html, read_source, require_annual
from findsum.filings.styles import Look
from findsum.filings.tables.captions import attach_captions
from findsum.filings.tables.cells import read_tables
from findsum.filings.tables.drafts import PlacedSheet
from findsum.filings.tables.layout import Block, Sheet, resolve
from findsum.filings.text.paragraphs import read_plain
from findsum.filings.xbrl import Xbrl
from findsum.language.dates import is_period
from findsum.records import SECTIONS, Filing, Item, Section, Segment, table_token

SEGMENT_WORDS = 250

_COVER_LINES = 80
_TITLE_REACH = 12


def read_filing(path: str | os.PathLike[str]) -> Filing:
    """Read a 10-K: HTML, inline XBRL, plain text or an EDGAR full submission, gzipped or xz-compressed too.

    Raises `FindsumError`, naming the file and the cause, for anything else.
    """
    collecting = gc.isenabled()
    gc.disable()  # A filing makes a great many small objects and no cycles, so looking for them only costs time.
    try:
        return _read(Path(path))
    except FilingError as error:
        raise FilingError(error.reason, f"{os.fspath(path)}: {error.message}") from None
    except MemoryError:
        raise FilingError("unreadable", f"{os.fspath(path)}: there is not enough memory to read it") from None
    finally:
        if collecting:
            gc.enable()


def read_blocks(document: str, xbrl: Xbrl) -> list[Block]:
    """One document's paragraphs and data tables, with page furniture flagged."""
    if is_html(document):
        tree = parse_markup(document)
        xbrl.add(tree)
        blocks = list(resolve(BlockReader().read(tree.body, Look()))) if tree.body else []
    else:
        blocks = list(resolve(read_plain(document)))
    mark_furniture(blocks)
    attach_captions(blocks)
    return blocks


def _read(path: Path) -> Filing:
    source = read_source(path)
    require_annual(source.form)
    xbrl = Xbrl()
    blocks = read_blocks(source.documents[0], xbrl)
    identity = identify(source, xbrl, [block.text for block in blocks[:_COVER_LINES] if isinstance(block, Paragraph)])
    require_annual(identity.form)
    blocks = without_furniture(blocks)
    exhibit = len(blocks)
    for document in source.documents[1:]:
        blocks += without_furniture(read_blocks(document, xbrl))
    if not blocks:
        raise FilingError("empty", "the page has no text")
    outline = outline_of(blocks, exhibit)
    if not identity.form and not any(item.number in ("7", "8") for item in outline.items):
        raise FilingError("not_annual_report", "this is not a 10-K: it has neither that form's cover nor its Items")
    lines, sheets = _lines_and_sheets(blocks, outline)
    return Filing(
        form=identity.form or "10-K",
        company=identity.company,
        cik=identity.cik,
        fiscal_year=identity.fiscal_year,
        period_end=identity.period_end,
        accession=identity.accession,
        items=tuple(Item(item.number, item.title) for item in outline.items),
        segments=tuple(_segments(lines, outline.places)),
        sections={name: _section(lines, outline.sections.get(name)) for name in SECTIONS},
        missing=outline.missing,
        tables=read_tables(sheets, xbrl, identity.fiscal_year),
    )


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


def _section(lines: list[str], span: range | None) -> Section | None:
    return Section("\n".join(lines[span.start : span.stop])) if span else None


def _segments(lines: list[str], places: list[str]) -> Iterator[Segment]:
    counts: Counter[str] = Counter()
    for place, pairs in groupby(zip(places, lines, strict=True), key=lambda pair: pair[0]):
        for text in _chunks([line for _, line in pairs]) if place != COVER else ():
            yield Segment(f"{place}.{counts[place]}", text)
            counts[place] += 1


def _chunks(lines: list[str]) -> Iterator[str]:
    """Cut only after a sentence, so that a heading or a lead-in stays with what it introduces."""
    start = words = 0
    for index, line in enumerate(lines):
        words += line.count(" ") + 1
        if (words >= SEGMENT_WORDS and re.search(r"\.\W?$", line[-2:])) or words >= 3 * SEGMENT_WORDS:
            yield "\n".join(lines[start : index + 1])
            start, words = index + 1, 0
    if start < len(lines):
        yield "\n".join(lines[start:])
