"""A filing's pages -> the paragraphs and table grids that its HTML would have given, document by document."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from findsum.errors import FilingError
from findsum.filings.parts import Grid, Paragraph
from findsum.filings.pdf.grids import grid_of
from findsum.filings.pdf.page import Page
from findsum.filings.pdf.paragraphs import Typesetting, paragraphs_of, typesetting_of
from findsum.filings.pdf.rows import Row, rows_of
from findsum.filings.pdf.stray_spaces import without_stray_spaces
from findsum.filings.pdf.tables import find_tables

_COMMISSION = re.compile(r"(?i)securities\s*(?:and|&)\s*exchange\s*commission")
_FORM = re.compile(r"(?i)\W*form\s*10\s*\W?\s*[KQ]\w{0,3}(?:\s*/\s*A)?\W*(?:$|\(|amendment)")
_SIGNED = re.compile(r"(?i)duly\s*caused\s*this")
_EXHIBIT = re.compile(r"(?i)(?:exhibit|ex-)\s*(?:no\.?\s*)?\(?(\d{1,3})\)?(?:[.(-]\S{1,8}| ?\(\w+\))?")
_TOTAL_ASSETS = re.compile(r"(?i)total (?:assets|liabilities and)")
_CASH_FLOW = re.compile(r"(?i)\bcash\b.*\b(?:financing|investing)\b")
_COMMON_WORDS = frozenset({"the", "of", "and", "to", "in"})
_COVER_ROWS = 25
_EXHIBIT_ROWS = 4

_Pages = Sequence[Sequence[Row]]


def read_documents(pages: Sequence[Page]) -> list[list[Paragraph | Grid]]:
    """Return the blocks of the form, and then those of the annual report to shareholders, if the PDF has that."""
    _require_legible(pages)
    documents = [[row for rows in part for row in rows] for part in _documents(rows_of(without_stray_spaces(pages)))]
    return [list(_blocks(rows, typesetting_of(rows))) for rows in documents]


def _require_legible(pages: Sequence[Page]) -> None:
    """Refuse a PDF whose fonts do not say which letters they draw."""
    words = [word.text for page in pages for word in page.words]
    if len(words) > 1000 and sum(map(_COMMON_WORDS.__contains__, words)) < len(words) / 200:
        raise FilingError("no_text", "the PDF is not in English, or its fonts garble its text and it needs OCR")


def _documents(pages: _Pages) -> list[_Pages]:
    """Return the form without the glossy pages before it and the exhibits after it; then Exhibit 13.

    With no statements in either, those glossy pages or the first exhibit that has them stands in for Exhibit 13.
    """
    cover = next((index for index, rows in enumerate(pages) if _is_cover(rows)), 0)
    signed = next((index for index in range(cover, len(pages)) if _is_signed(pages[index])), len(pages))
    labelled = [(index, number) for index in range(signed + 1, len(pages)) if (number := _exhibit(pages[index]))]
    starts = [next(run) for _, run in groupby(labelled, lambda label: label[1])] + [(len(pages), "")]
    exhibits = [(number, pages[start:stop]) for (start, number), (stop, _) in pairwise(starts)]
    documents = [pages[cover : starts[0][0]], *(part for number, part in exhibits if number == "13")]
    if not any(map(_has_statements, documents)):
        others = (pages[:cover], *(part for number, part in exhibits if number != "13"))
        documents += [part for part in others if _has_statements(part)][:1]
    return documents


def _is_cover(rows: Sequence[Row]) -> bool:
    lines = [row.text for row in rows[:_COVER_ROWS]]
    return any(map(_FORM.match, lines)) and _COMMISSION.search(" ".join(lines)) is not None


def _is_signed(rows: Sequence[Row]) -> bool:
    return _SIGNED.search(" ".join(row.text for row in rows)) is not None


def _exhibit(rows: Sequence[Row]) -> str | None:
    """Return the number of the exhibit whose label heads a page."""
    tops = (
        row for row in rows[:_EXHIBIT_ROWS] if len(row.pieces) == 1 or row.pieces[-1].left > row.region.page.width / 2
    )
    labels = (_EXHIBIT.fullmatch(row.pieces[-1].text) for row in tops)
    return next((label[1] for label in labels if label), None)


def _has_statements(pages: _Pages) -> bool:
    """Return whether the pages have a balance sheet's total, and a statement of cash flows, which is no summary."""
    labels = [[row.pieces[0].text for row in rows if row.figures] for rows in pages]
    has_cash_flows = any(
        len(page) > 15 and any(map(_CASH_FLOW.search, page)) and _has_depreciation(page) for page in labels
    )
    return has_cash_flows and any(_TOTAL_ASSETS.match(label) for page in labels for label in page)


def _has_depreciation(labels: Sequence[str]) -> bool:
    return any("epreciation" in label or "mortization" in label for label in labels)


def _blocks(rows: Sequence[Row], setting: Typesetting) -> Iterator[Paragraph | Grid]:
    start = 0
    for table in find_tables(rows):
        yield from paragraphs_of(rows[start : table.start], setting)
        own, start = rows[table.start : table.stop], table.stop
        yield grid_of([row for row in own if not row.marginal], setting)
        for paragraph in paragraphs_of([row for row in own if row.marginal], setting):
            paragraph.furniture = True
            yield paragraph
    yield from paragraphs_of(rows[start:], setting)
