"""A printed table's columns, and those that each header stands over."""

from bisect import bisect_left, insort
from collections.abc import Sequence
from dataclasses import dataclass, field

from findsum.dates import YEAR, is_period
from findsum.filings.pdf.pieces import Piece
from findsum.filings.pdf.rows import Row
from findsum.filings.tables.scales import scale_in, without_scale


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

    def of_headers(self, row: Row, headers: Sequence[Piece], lower: Sequence[tuple[Piece, range]]) -> list[range]:
        """Return the columns of each header in a row. `lower` has the headers under them, the nearest first."""
        if len(headers) == 1 and self._states_scale(row, headers[0]):
            return [range(len(self.all))]
        if repeated := self._repeated(headers, lower):
            return repeated
        known = [self._ruled(row, header) or self._inherited(header, lower) for header in headers]
        spans = [span or self.of_cell(header) for header, span in zip(headers, known, strict=True)]
        for index in sorted(range(len(headers)), key=lambda index: -len(spans[index])):
            if not known[index] and _may_span(headers[index], spans[index], lower):
                start = spans[index - 1].stop if index else 0
                stop = spans[index + 1].start if index + 1 < len(spans) else len(self.all)
                spans[index] = self._widest(headers[index], spans[index], range(start, stop), lower)
        return spans

    def _states_scale(self, row: Row, header: Piece) -> bool:
        """Return whether a lone header gives the whole table's scale: it is centered on the page, or set right."""
        is_right = abs(header.right - self.all[-1].right) < row.size and header.left < self.all[-1].reach
        return scale_in(header.text) is not None and not without_scale(header.text) and (is_right or row.is_centered)

    def _repeated(self, headers: Sequence[Piece], lower: Sequence[tuple[Piece, range]]) -> list[range]:
        """Return equal spans, where the same headers recur under each of these: "2024 2023 2024 2023"."""
        names = [
            [piece.unmarked for piece, span in lower if index in span] if len(headers) > 1 else []
            for index in range(len(self.all))
        ]
        width, rest = divmod(len(names), len(headers))
        if rest or width < 2 or not all(names) or names != names[:width] * len(headers) or names[0] == names[1]:
            return []
        spans = [range(start, start + width) for start in range(0, len(names), width)]
        return spans if all(self.of_cell(one).start in span for one, span in zip(headers, spans, strict=True)) else []

    def _ruled(self, row: Row, header: Piece) -> range | None:
        """Return the columns over which a header's own rule runs."""
        for rule in row.region.rules_between(row.baseline, row.baseline + 1.05 * row.size):
            over = [piece for piece in row.pieces if rule.left < piece.center < rule.right]
            is_underline = abs(rule.left - header.left) + abs(rule.right - header.right) < 0.3 * row.size
            is_tables = rule.left < row.region.left + 3 * row.size
            if (
                over == [header]
                and not (is_underline or is_tables)
                and rule.right - rule.left > header.right - header.left - row.size
            ):
                return self.under(rule.left + 1, rule.right - 1) or None
        return None

    def _inherited(self, header: Piece, lower: Sequence[tuple[Piece, range]]) -> range | None:
        """Return the columns of the spanning header whose upper line this one is."""
        below = next(
            ((piece, span) for piece, span in lower if piece.left < header.right and header.left < piece.right), None
        )
        if below is None or len(below[1]) < 2:
            return None
        piece, span = below
        offsets = (header.center - piece.center, header.right - piece.right, header.left - piece.left)
        is_middle = (
            span.start > 0 and span.stop < len(self.all) and YEAR.search(piece.text) and not is_period(piece.text)
        )
        return span if min(map(abs, offsets)) < 0.5 * self._size and not is_middle else None

    def _widest(self, header: Piece, own: range, room: range, lower: Sequence[tuple[Piece, range]]) -> range:
        """Return the most columns within `room` that a header is centered over, without cutting a header under it."""
        cuts = {index for _, span in lower for index in span[1:]}
        starts = [index for index in range(max(room.start, own.start - 12), own.start + 1) if index not in cuts]
        stops = [index for index in range(own.stop, min(room.stop, own.stop + 12) + 1) if index not in cuts]
        spans = (range(start, stop) for start in starts for stop in stops)
        return max((span for span in spans if self._centers(header, span)), key=len, default=own)

    def _centers(self, header: Piece, span: range) -> bool:
        """Return whether a header is centered over columns, whose first cell may begin well left of its figures."""
        first, right = self.all[span.start], self.all[span[-1]].right
        if span.start:
            leftmost = self.all[span.start - 1].right
        else:
            leftmost = first.right - (self.all[1].right - first.right if len(self.all) > 1 else 0)
        low, high = (min(leftmost, first.reach) + right) / 2, (first.reach + right) / 2
        return low - 0.5 * self._size < header.center < high + self._size


def _may_span(header: Piece, own: range, lower: Sequence[tuple[Piece, range]]) -> bool:
    """Return whether a header may cover more columns than its words do. A line of one column's name does not."""
    if len(own) > 1 or scale_in(header.text):
        return True
    below, span = next(((piece, span) for piece, span in lower if own.start in span), (None, own))
    return below is not None and (len(span) > 1 or _is_time(header.text) or _is_time(below.text))


def _is_time(text: str) -> bool:
    return is_period(text) or YEAR.search(text) is not None
