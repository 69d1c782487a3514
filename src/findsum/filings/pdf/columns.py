"""A printed table's columns."""

from bisect import bisect_left, insort
from collections.abc import Sequence
from dataclasses import dataclass, field

from findsum.filings.pdf.pieces import Piece


@dataclass(slots=True, order=True)
class Column:
    """`left` and `right` bound its cells' text. `reach` takes in their currency signs."""

    left: float
    right: float
    reach: float
    rows: set[int] = field(compare=False)


class Columns:
    """The columns right of the labels: where the cells of different rows overlap."""

    def __init__(self, rows: Sequence[Sequence[Piece]], size: float) -> None:
        self.all: list[Column] = []
        self._size = size
        cells = [(index, piece) for index, row in enumerate(rows) for piece in row]
        # The fullest rows fix the columns, and figures do so before words, which may span several.
        for index, piece in sorted(cells, key=lambda cell: (not cell[1].is_amount, -len(rows[cell[0]]))):
            if not (under := self.under(piece.left, piece.right)):
                insort(self.all, Column(piece.left, piece.right, piece.reach, {index}))
            elif len(under) == 1:
                self._widen(self.all[under[0]], Column(piece.left, piece.right, piece.reach, {index}))
        self._join_misaligned()

    def _widen(self, column: Column, other: Column) -> None:
        column.left, column.right = min(column.left, other.left), max(column.right, other.right)
        column.reach = min(column.reach, other.reach)
        column.rows |= other.rows

    def _join_misaligned(self) -> None:
        """Join close neighbours that share no row, as a centered dash and the figures to its right are."""
        joined: list[Column] = []
        for column in self.all:
            last = joined[-1] if joined else None
            if last and last.rows.isdisjoint(column.rows) and self._are_close(last, column):
                self._widen(last, column)
            else:
                joined.append(column)
        self.all = joined

    def _are_close(self, first: Column, second: Column) -> bool:
        return second.reach < first.right or second.right - first.right < 3 * self._size

    def under(self, left: float, right: float) -> range:
        """Return the indexes of the columns whose text overlaps a stretch."""
        start = bisect_left(self.all, left, key=lambda column: column.right)
        return range(start, bisect_left(self.all, right, start, key=lambda column: column.left))

    def of_cell(self, piece: Piece) -> range:
        """Return a cell's columns. Figures are set to the right, so one between two columns is the next one's."""
        under = self.under(piece.left, piece.right)
        if not under:
            start = under.start
            is_past = start == len(self.all) or (start > 0 and self._is_nearer_left(piece, start))
            return range(start - is_past, start - is_past + 1)
        return under[-1:] if piece.is_figure else under

    def _is_nearer_left(self, piece: Piece, index: int) -> bool:
        return piece.left - self.all[index - 1].right < min(self._size, self.all[index].reach - piece.right) / 2
