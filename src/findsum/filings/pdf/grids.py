"""A table's printed rows -> the grid that its HTML would have given."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median

from findsum.filings.parts import Box, Grid, Paragraph
from findsum.filings.pdf.columns import Columns
from findsum.filings.pdf.headers import header_spans
from findsum.filings.pdf.page import is_raised, main_word
from findsum.filings.pdf.paragraphs import Typesetting
from findsum.filings.pdf.pieces import SPACE, Piece, piece_of, pieces_of
from findsum.filings.pdf.rows import Row
from findsum.filings.pdf.tables import Divide, divide_of
from findsum.filings.pdf.wrapping import TableRow, unwrapped


def grid_of(rows: Sequence[Row], setting: Typesetting) -> Grid:
    data = [row for row in rows if row.figures]
    divide = _before_words(divide_of(data), data)
    table = [_split(row, divide) for row in rows]
    columns = Columns([one.cells for one in table if one.row.figures], median(row.size for row in data))
    for one in table:
        _peel(one, columns)
    left = min(row.left for row in rows)
    boxes: list[list[Box]] = []
    for is_data, group in groupby(unwrapped(table, divide.figures, setting), lambda one: bool(one.row.figures)):
        band, is_top = list(group), not boxes
        placed = [list(map(columns.of_cell, one.cells)) for one in band] if is_data else header_spans(band, columns)
        for one, spans in zip(band, placed, strict=True):
            is_header = not is_data and (is_top or any(len(span) > 1 for span in spans))
            cells = (
                Box(span.start + 1, span.stop + 1, 1, [_paragraph(cell, one.row, setting, 0, is_header)])
                for cell, span in zip(one.cells, spans, strict=True)
            )
            boxes.append([*_label(one, setting, left), *cells])
    return Grid(boxes, rows[0].region.number)


def _before_words(divide: Divide, data: Sequence[Row]) -> Divide:
    """Return the divide moved left, if most rows have a column of words between their label and their figures."""
    words = [row.pieces[1].reach for row in data if len(row.pieces) > 2 and row.pieces[1].right < divide.figures]
    return Divide(min(divide.labels, *words), min(words)) if 2 * len(words) >= len(data) else divide


def _split(row: Row, divide: Divide) -> TableRow:
    if row.figures:
        pieces, edge = row.pieces, divide.figures
        count = sum(piece.right < edge or (piece.left < edge - 1 and not piece.is_amount) for piece in pieces)
    else:
        pieces = [part for piece in row.pieces for part in _headers_in(piece, row, divide)]
        count = next((index for index, piece in enumerate(pieces) if divide.heads(piece, row)), len(pieces))
    label = piece_of([word for piece in pieces[:count] for word in piece.words], row.size) if count > 1 else pieces[0]
    return TableRow(row, label if count else None, pieces[count:])


def _headers_in(piece: Piece, row: Row, divide: Divide) -> Iterator[Piece]:
    """Split crowded headers, where their words are more than a space apart or were not drawn in turn."""
    words, start = piece.words, 0
    for index, (before, word) in enumerate(pairwise(words), 1):
        gap = (word.left - before.right) / row.size
        is_drawn_apart = word.order != before.order + 1 and not (is_raised(word, before) or is_raised(before, word))
        is_apart = is_drawn_apart or (gap > 1.2 * SPACE and not divide.is_at_margin(piece, row))
        if is_apart and word.right > divide.figures - row.size:
            yield piece_of(words[start:index], row.size)
            start = index
    yield piece_of(words[start:], row.size) if start else piece


def _peel(one: TableRow, columns: Columns) -> None:
    """Take from a long label the first column's figure, which it has run into."""
    if not (one.row.figures and one.label) or (one.cells and columns.of_cell(one.cells[0]).start == 0):
        return
    first, size, words = columns.all[0], one.row.size, one.label.words
    start = next((at for at, word in enumerate(words) if word.left > first.reach - size / 2), 0)
    cells = pieces_of(words[start:], size) if start else []
    if cells and all(cell.is_figure for cell in cells) and abs(cells[0].right - first.right) < size:
        one.label, one.cells = piece_of(words[:start], size), cells + one.cells


def _label(one: TableRow, setting: Typesetting, left: float) -> list[Box]:
    if not one.label:
        return []
    centered = not one.cells and one.row.is_centered and one.label.left > left + 8 * one.row.size
    indent = 0 if centered else one.label.reach - left
    return [Box(0, 1, 1, [_paragraph(one.label, one.row, setting, indent, centered)])]


def _paragraph(cell: Piece, row: Row, setting: Typesetting, indent: float, centered: bool) -> Paragraph:
    word, page = main_word(cell.words), row.region.number
    look = setting.look(word, word.size, indent, centered)
    return Paragraph(cell.text, look, len(cell.text), page, cell.unmarked, pdf_pages=((0, page),))
