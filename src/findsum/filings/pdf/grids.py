"""A table's printed rows -> the grid that its HTML would have given."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median

from findsum.filings.parts import Box, Grid, Paragraph
from findsum.filings.pdf.columns import Columns
from findsum.filings.pdf.page import main_word
from findsum.filings.pdf.paragraphs import Typesetting
from findsum.filings.pdf.pieces import SPACE, Piece, piece_of, pieces_of
from findsum.filings.pdf.rows import Row
from findsum.filings.pdf.tables import columns_edge, continues_label, figures, is_at_margin, is_over_columns

_LEVEL = 0.85  # Rows that are closer than this, in type sizes, stand beside each other.


@dataclass(slots=True, eq=False)
class _TableRow:
    """A row as the lines of its label, and its other cells."""

    row: Row
    label: list[Piece]
    cells: list[Piece]
    is_data: bool


def grid_of(rows: Sequence[Row], setting: Typesetting) -> Grid:
    data = [row for row in rows if figures(row)]
    size = median(row.size for row in data)
    edge = _labels_edge(data)
    table = [_split(row, edge, row_is_data) for row in rows for row_is_data in [bool(figures(row))]]
    columns = Columns([one.cells for one in table if one.is_data], size)
    for one in table:
        _peel(one, columns)
    table = _unwrapped(table, edge)
    left = min(row.left for row in rows)
    boxes: list[list[Box]] = []
    for is_data, group in groupby(table, lambda one: one.is_data):
        band = list(group)
        for one, spans in zip(band, _spans(band, columns, is_data), strict=True):
            is_header = not is_data and (
                not boxes or any(len(span) > 1 for span in spans) or len(boxes) < band.index(one) + 1
            )
            cells = (
                Box(span.start + 1, span.stop + 1, 1, [_paragraph([cell], one.row, setting, 0, is_header)])
                for cell, span in zip(one.cells, spans, strict=True)
            )
            boxes.append([*_label(one, setting, left), *cells])
    return Grid(boxes, rows[0].region.number)


def _labels_edge(data: Sequence[Row]) -> float:
    """Return where the labels' column ends: at the first figures, or at a column of words before them."""
    edge = columns_edge(data)
    words = sorted(row.pieces[1].reach for row in data if len(row.pieces) > 2 and row.pieces[1].right < edge)
    return words[0] if words and 2 * len(words) >= len(data) else edge


def _split(row: Row, edge: float, is_data: bool) -> _TableRow:
    pieces = row.pieces if is_data else [part for piece in row.pieces for part in _headers_in(piece, row, edge)]
    if is_data:
        count = sum(piece.right < edge or (piece.left < edge - 1 and not piece.is_amount) for piece in pieces)
    else:
        count = sum(not is_over_columns(piece, edge, row.size) and piece.right < edge + row.size for piece in pieces)
        count = count or int(is_at_margin(pieces[0], row, edge))
    words = [word for piece in pieces[:count] for word in piece.words]
    label = pieces[:count] if count < 2 else [piece_of(words, row.size)]
    return _TableRow(row, label, pieces[count:], is_data)


def _headers_in(piece: Piece, row: Row, edge: float) -> Iterator[Piece]:
    """Split a piece over the columns wherever its words are more than a space apart, as crowded headers are."""
    words, start = piece.words, 0
    for index, (before, word) in enumerate(pairwise(words), 1):
        if (
            word.left > edge - row.size
            and word.left - before.right > 1.2 * SPACE * row.size
            and piece.left > row.region.left + 3 * row.size
        ):
            yield piece_of(words[start:index], row.size)
            start = index
    yield piece_of(words[start:], row.size) if start else piece


def _peel(one: _TableRow, columns: Columns) -> None:
    """Take from a long label the first column's figure, which it has run into."""
    if not (one.is_data and one.label and columns.all) or (one.cells and columns.of_cell(one.cells[0]).start == 0):
        return
    first, size, words = columns.all[0], one.row.size, one.label[0].words
    start = next((at for at, word in enumerate(words) if word.left > first.reach - size / 2), 0)
    cells = pieces_of(words[start:], size) if start else []
    if cells and all(cell.is_figure for cell in cells) and abs(cells[0].right - first.right) < size:
        one.label, one.cells = [piece_of(words[:start], size)], cells + one.cells


def _unwrapped(table: Sequence[_TableRow], edge: float) -> list[_TableRow]:
    """Return the rows with each label's lines together. Its figures may be level with any line, or none."""
    steps = [lower.row.below(upper.row) for upper, lower in pairwise(table) if upper.is_data and lower.is_data]
    pitch = min(filter(None, steps), default=0.0)
    rows: list[_TableRow] = []
    for one in table:
        last = rows[-1] if rows else None
        if last and last.is_data and not one.cells and _ends_label(one, last):
            last.label += one.label
        elif last and not last.cells and (one.is_data or not one.cells) and _opens_label(last, one, edge, pitch):
            one.label = last.label + one.label
            rows[-1] = one
        else:
            rows.append(one)
    return rows


def _ends_label(line: _TableRow, above: _TableRow) -> bool:
    if (line.row.below(above.row) or 1) < _LEVEL or continues_label(line.row, above.row):
        return True
    # With the figures level with no line, the label's lines are drawn first.
    first, label_end = line.label[0].words[0].order, above.label[-1].words[-1].order if above.label else 0
    return line.row.region is above.row.region and label_end + 1 == first < above.cells[0].words[0].order < first + 100


def _opens_label(line: _TableRow, below: _TableRow, edge: float, pitch: float) -> bool:
    """Return whether a line with no figures is the start of the next row's label, and no label of a group."""
    step, upper = below.row.below(line.row), line.label[-1]
    if not below.label:
        return step is not None and step < _LEVEL
    lower = below.label[0]
    first, last = lower.words[0], upper.words[-1]
    if (
        upper.unmarked.endswith(":")
        or first.font != last.font
        or (step or 0) > 1.7
        or lower.left < line.label[0].left - 1
    ):
        return False
    room = edge - upper.right - (first.right - first.left)
    is_tight = step is not None and step < 0.92 * pitch
    is_lower_case = first.text.islower() and first.text[0].isalpha() and not upper.text[0].islower()
    return is_lower_case or room < 0 or (is_tight and room < (edge - upper.left) / 3)


def _spans(band: Sequence[_TableRow], columns: Columns, is_data: bool) -> list[list[range]]:
    """Return the columns of each cell of adjacent rows. Headers are placed from the lowest up."""
    if is_data:
        return [list(map(columns.of_cell, one.cells)) for one in band]
    lower: list[tuple[Piece, range]] = []
    spans = []
    for one in reversed(band):
        spans.append(columns.of_headers(one.row, one.cells, lower) if one.cells else [])
        lower = [*zip(one.cells, spans[-1], strict=True), *lower[:100]]
    return spans[::-1]


def _label(one: _TableRow, setting: Typesetting, left: float) -> list[Box]:
    if not one.label:
        return []
    centered = not one.cells and one.row.is_centered and one.label[0].left > left + 8 * one.row.size
    indent = 0 if centered else one.label[0].reach - left
    return [Box(0, 1, 1, [_paragraph(one.label, one.row, setting, indent, centered)])]


def _paragraph(lines: Sequence[Piece], row: Row, setting: Typesetting, indent: float, centered: bool) -> Paragraph:
    text, unmarked = setting.unwrapped([one.text for one in lines]), setting.unwrapped([one.unmarked for one in lines])
    word, page = main_word(lines[0].words), row.region.number
    look = setting.look(word, word.size, indent, centered)
    return Paragraph(text or " ", look, len(text), page, unmarked, pdf_pages=((0, page),))
