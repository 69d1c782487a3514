"""The columns that each header of a printed table stands over."""

from collections.abc import Sequence

from findsum.filings.pdf.columns import Columns
from findsum.filings.pdf.pieces import Piece
from findsum.filings.pdf.rows import Row
from findsum.filings.pdf.wrapping import TableRow
from findsum.filings.tables.scales import scale_in, without_scale
from findsum.periods.dates import YEAR, is_period

_MOST_LOWER = 100
_MOST_WIDENING = 12  # In columns, on each side.


def header_spans(band: Sequence[TableRow], columns: Columns) -> list[list[range]]:
    """Return the columns of each cell in adjacent rows of headers. They are placed from the lowest row up."""
    placer = _Placer(columns)
    return [placer.place(one.row, one.cells) if one.cells else [] for one in reversed(band)][::-1]


class _Placer:
    def __init__(self, columns: Columns) -> None:
        self._columns, self._count = columns, len(columns.all)
        self._lower: list[tuple[Piece, range]] = []  # The headers that are placed, the nearest first.

    def place(self, row: Row, headers: Sequence[Piece]) -> list[range]:
        if len(headers) == 1 and scale_in(headers[0].text):  # It names no column, and may stand under their names.
            return [range(self._count)] if self._is_for_all(row, headers[0]) else self._spans(row, headers)
        spans = self._repeated(headers) or self._spans(row, headers)
        self._lower = [*zip(headers, spans, strict=True), *self._lower[:_MOST_LOWER]]
        return spans

    def _is_for_all(self, row: Row, scale: Piece) -> bool:
        """Return whether a scale is the whole table's: it is centered on the page, or set to the right margin."""
        last = self._columns.all[-1]
        is_right = abs(scale.right - last.right) < row.size and scale.left < last.reach
        return not without_scale(scale.text) and (is_right or row.is_centered)

    def _repeated(self, headers: Sequence[Piece]) -> list[range]:
        """Return equal spans, if the same headers recur under each of these: "2024 2023 2024 2023"."""
        width, rest = divmod(self._count, len(headers))
        if rest or width < 2 or len(headers) < 2:
            return []
        names = [[piece.unmarked for piece, span in self._lower if index in span] for index in range(self._count)]
        if not all(names) or names != names[:width] * len(headers) or names[0] == names[1]:
            return []
        spans = [range(start, start + width) for start in range(0, self._count, width)]
        are_over = all(self._columns.of_cell(one).start in span for one, span in zip(headers, spans, strict=True))
        return spans if are_over else []

    def _spans(self, row: Row, headers: Sequence[Piece]) -> list[range]:
        known = [self._ruled(row, header) or self._inherited(header, row.size) for header in headers]
        spans = [span or self._columns.of_cell(header) for header, span in zip(headers, known, strict=True)]
        for index in sorted(range(len(headers)), key=lambda index: -len(spans[index])):
            if not known[index] and self._may_span(headers[index], spans[index], row.size):
                spans[index] = self._widest(headers[index], spans[index], self._room(row, spans, index), row.size)
        return spans

    def _ruled(self, row: Row, header: Piece) -> range | None:
        """Return the columns over which a header's own rule runs."""
        rules = row.region.rules_between(row.baseline, row.baseline + 1.05 * row.size)
        for rule in (rule for rule in rules if rule.left < header.center < rule.right):
            over = [piece.words[-1] for piece in row.pieces if rule.left < piece.center < rule.right]
            is_own = over == header.words[-1:]
            is_underline = abs(rule.left - header.left) + abs(rule.right - header.right) < 0.3 * row.size
            is_under_all = max(rule.left - header.left, header.right - rule.right) < 0.3 * row.size
            if is_own and is_under_all and not is_underline and rule.left > row.region.left + 3 * row.size:
                return self._columns.under(rule.left + 1, rule.right - 1) or None
        return None

    def _inherited(self, header: Piece, size: float) -> range | None:
        """Return the columns of the spanning header whose upper line this one is."""
        under = (pair for pair in self._lower if pair[0].overlaps(header))
        piece, span = next(under, (header, range(0)))
        is_next_line = 0 < piece.words[0].baseline - header.words[-1].baseline < 1.35 * size
        return span if len(span) > 1 and is_next_line and header.is_in_line_with(piece, 0.5 * size) else None

    def _may_span(self, header: Piece, own: range, size: float) -> bool:
        """Return whether a header may cover more columns than its words do. A line of one column's name does not."""
        if len(own) > 1 or scale_in(header.text):
            return True
        below, span = next((pair for pair in self._lower if own.start in pair[1]), (None, own))
        if below is None or abs(header.right - below.right) < 0.15 * size < abs(header.center - below.center):
            return False
        return len(span) > 1 or any(is_period(text) or YEAR.search(text) for text in (header.text, below.text))

    def _room(self, row: Row, spans: Sequence[range], index: int) -> range:
        """Return the columns between a header's neighbours, which include taller headers that end on a lower row."""
        own = spans[index]
        taller = [span for piece, span in self._lower if piece.words[0].baseline < row.baseline + 0.5 * row.size]
        others = [*spans[max(index - 1, 0) : index], *spans[index + 1 : index + 2], *taller]
        start = max([own.start - _MOST_WIDENING, 0, *(span.stop for span in others if span.start < own.start)])
        stop = min([own.stop + _MOST_WIDENING, self._count, *(span.start for span in others if span.stop > own.stop)])
        return range(start, stop)

    def _widest(self, header: Piece, own: range, room: range, size: float) -> range:
        """Return the most columns within `room` that a header is centered over, without cutting a header under it."""
        cuts = {index for _, span in self._lower for index in span[1:]}
        starts = [index for index in range(room.start, own.start + 1) if index not in cuts]
        stops = [index for index in range(own.stop, room.stop + 1) if index not in cuts]
        spans = (range(start, stop) for start in starts for stop in stops)
        return max((span for span in spans if self._is_centered(header, span, size)), key=len, default=own)

    def _is_centered(self, header: Piece, span: range, size: float) -> bool:
        """Return whether a header is centered over columns, whose first cell may begin well left of its figures."""
        columns = self._columns.all
        first, right = columns[span.start], columns[span[-1]].right
        second = columns[min(1, self._count - 1)]
        leftmost = columns[span.start - 1].right if span.start else first.right - (second.right - first.right)
        low, high = (min(leftmost, first.reach) + right) / 2, (first.reach + right) / 2
        return low - 0.5 * size < header.center < high + size
