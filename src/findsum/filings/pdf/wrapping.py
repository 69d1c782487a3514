"""Put the lines of a table's wrapped labels and headers together again.

Nearly every printer draws a table cell by cell, so the lines of one cell were drawn one after another.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from findsum.filings.pdf.paragraphs import Typesetting
from findsum.filings.pdf.pieces import Piece
from findsum.filings.pdf.rows import Row
from findsum.filings.pdf.tables import LEVEL, is_drawn_between

_MOST_LEADING = 1.7  # Between the lines of a cell, in type sizes.
_PADDED = 1.5  # Rows that are so far apart have more than a line's leading between them.
_LINKS = frozenset({"and", "or", "of", "at", "in", "to", "for"})
_LONGEST_CELL = 200  # In words.


@dataclass(slots=True, eq=False)
class TableRow:
    row: Row
    label: Piece | None
    cells: list[Piece]


def unwrapped(table: Sequence[TableRow], edge: float, setting: Typesetting) -> list[TableRow]:
    """Return the rows with each cell whole. `edge` is where the labels' column ends."""
    _join_cells(table, setting)
    _join_corner(table, setting)
    return _with_whole_labels([one for one in table if one.label or one.cells], edge, setting)


def _joined(upper: Piece, lower: Piece, setting: Typesetting) -> Piece:
    text, unmarked = setting.unwrapped([upper.text, lower.text]), setting.unwrapped([upper.unmarked, lower.unmarked])
    left, right = min(upper.left, lower.left), max(upper.right, lower.right)
    return Piece(upper.words + lower.words, text, unmarked, left, right, upper.reach, is_amount=False)


def _join_cells(table: Sequence[TableRow], setting: Typesetting) -> None:
    """Move the lines of each cell of words to the row of its figures, or else to its last line's."""
    unfinished: list[tuple[TableRow, Piece]] = []
    for one in table:
        unfinished = [pair for pair in unfinished if _is_near(pair[1], pair[0].row, one.row)]
        added = []
        for cell in [cell for cell in one.cells if not cell.is_figure]:
            home = one
            over = [(owner, piece) for owner, piece in unfinished if piece.overlaps(cell)]
            if over and _goes_on(over[-1][1], cell, one.row) and _are_paired(*over[-1], one, cell):
                unfinished.remove(over[-1])
                owner, piece = over[-1]
                home = owner if owner.row.figures else one
                owner.cells.remove(piece)
                one.cells.remove(cell)
                cell = _joined(piece, cell, setting)
                home.cells = sorted([*home.cells, cell], key=lambda piece: piece.left)
            added.append((home, cell))
        unfinished += added


def _are_paired(above: TableRow, upper: Piece, below: TableRow, lower: Piece) -> bool:
    """Return whether neither of two lines spans a neighbour of the other's."""
    return sum(map(lower.overlaps, above.cells)) <= 1 and sum(map(upper.overlaps, below.cells)) <= 1


def _is_near(piece: Piece, own: Row, row: Row) -> bool:
    is_close = row.baseline - piece.words[-1].baseline < _MOST_LEADING * row.size
    return own.region is row.region and is_close and len(piece.words) < _LONGEST_CELL


def _goes_on(upper: Piece, lower: Piece, row: Row) -> bool:
    """Return whether a line is the next one of the cell above it: in line with that, and with no rule between."""
    last = next((word for word in reversed(upper.words) if word.size > 0.8 * row.size), upper.words[-1])
    skipped = lower.words[0].order - last.order - 1
    is_drawn_next = 0 <= skipped <= len(upper.words) - 1 - upper.words.index(last)  # Past any footnote marks.
    if not (is_drawn_next or upper.text.endswith("-") or (lower.text.isdigit() and len(lower.text) < 3)):
        return False
    rules = row.region.rules_between(last.baseline, row.baseline - 0.6 * row.size)
    is_ruled = any(rule.left < lower.center < rule.right for rule in rules)
    return not is_ruled and (lower.text[0].islower() or upper.is_in_line_with(lower, 0.8 * row.size))


def _join_corner(table: Sequence[TableRow], setting: Typesetting) -> None:
    """Join the lines of the cell that stands left of the headers, which often states the scale."""
    count = next(index for index, one in enumerate(table) if one.row.figures)
    while count and not table[count - 1].cells:
        count -= 1
    for upper, lower in pairwise(one for one in table[:count] if one.label):
        first, second = upper.label, lower.label
        if first and second and _is_near(first, upper.row, lower.row) and _is_drawn_on(first, second):
            upper.label, lower.label = None, _joined(first, second, setting)


def _is_drawn_on(upper: Piece, lower: Piece) -> bool:
    last, first = upper.words[-1], lower.words[0]
    return first.order == last.order + 1 and first.font == last.font


def _with_whole_labels(table: Sequence[TableRow], edge: float, setting: Typesetting) -> list[TableRow]:
    """Return the rows with each label's lines together. Its figures may be level with any line, or none."""
    steps = [lower.row.below(upper.row) for upper, lower in pairwise(table) if upper.row.figures and lower.row.figures]
    pitch = min(filter(None, steps), default=0.0)
    rows = list(table[:1])
    for one in table[1:]:
        last = rows[-1]
        if last.row.figures and one.label and not one.cells and _ends_label(one, one.label, last):
            last.label = _joined(last.label, one.label, setting) if last.label else one.label
        elif _is_drawn_within(one, last) or _is_drawn_within(last, one):
            last.label, last.cells = last.label or one.label, sorted(last.cells + one.cells, key=lambda cell: cell.left)
        elif last.label and not last.cells and _opens_label(last.row, last.label, one, edge, pitch):
            one.label = _joined(last.label, one.label, setting) if one.label else last.label
            rows[-1] = one
        else:
            rows.append(one)
    return rows


def _is_drawn_within(line: TableRow, other: TableRow) -> bool:
    """Return whether figures with no label are cells of another row, which stand a line higher or lower."""
    if line.label or not (line.row.figures and other.row.figures and other.label and other.cells):
        return False
    is_within = other.label.words[0].order < line.cells[0].words[0].order < other.cells[-1].words[-1].order
    return is_within and line.row.region is other.row.region


def _ends_label(line: TableRow, text: Piece, above: TableRow) -> bool:
    """Return whether a line is the rest of the label of the figures above it."""
    step = line.row.below(above.row)
    if step is None or not above.cells:
        return False
    return step < LEVEL or (above.label is not None and is_drawn_between(above.label, text, above.cells[0]))


def _opens_label(row: Row, upper: Piece, below: TableRow, edge: float, pitch: float) -> bool:
    """Return whether a line with no figures is the start of the next row's label, and no label of a group.

    `pitch` is the least distance between two rows of figures. The lines of one cell are closer, if cells are padded.
    """
    step, lower = below.row.below(row), below.label
    if (below.cells and not below.row.figures) or len(upper.words) > _LONGEST_CELL:
        return False
    if lower is None:
        return step is not None and step < LEVEL
    first, last = lower.words[0], upper.words[-1]
    if upper.unmarked.endswith(":") or (step or 0) > _MOST_LEADING or lower.left < upper.left - row.size:
        return False
    is_open = upper.text.endswith(",") or upper.text.count("(") > upper.text.count(")") or last.text in _LINKS
    if is_open or first.size < 0.8 * last.size or (first.text[0] == "$" and (lower.is_amount or last.text.islower())):
        return True
    if first.text.islower() and first.text.lstrip("(")[:1].isalpha():
        return not upper.text[0].islower() or first.font == last.font
    if first.font != last.font:
        return False
    room = edge - last.right - (first.right - first.left)
    if step and step < 0.92 * pitch:
        return room < (edge - upper.left) / 3
    return room < 0 and (step or 0) < max(pitch, _PADDED) - 0.05
