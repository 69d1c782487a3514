"""Which printed rows form a table: rows of figures that share their columns, and the headers above them."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from findsum.filings.pdf.pieces import WIDE_GAP, Piece
from findsum.filings.pdf.rows import Row
from findsum.periods.dates import YEAR, is_period

# From one row to the next, in type sizes.
LEVEL = 0.85  # Rows that are closer stand beside each other.
_LINE = 1.7
_BLANK_LINE = 2.2
_MOST_HEADER_STEP = 2.9
_MOST_STEP = 4.2
_MOST_BLANK = 6.5  # Blank rows may part the groups of a table.

_MOST_BETWEEN = 12  # Rows between two rows of figures of one table.
_MOST_ABOVE = 24
_PROSE_WORDS = 9
_STATEMENT_TITLE = re.compile(
    r"(?i)(?:(?:unaudited|condensed|consolidated) )+(?:\w+ ){0,2}(?:statements?|balance sheets?)"
)


class Divide(NamedTuple):
    """Where a table's labels end, and where its figures begin."""

    labels: float
    figures: float

    def is_at_margin(self, piece: Piece, row: Row) -> bool:
        """Return whether a piece begins where labels do, however far it runs."""
        return piece.left < row.region.left + (self.figures - row.region.left) / 3

    def heads(self, piece: Piece, row: Row) -> bool:
        """Return whether a piece stands over the columns. The first of them may be much wider than its figures."""
        is_clear = piece.left > self.labels and piece.right > self.figures - 4 * row.size
        reaches = piece.right > self.figures and piece.center > self.figures - 4 * row.size
        return (is_clear or reaches) and not self.is_at_margin(piece, row)


def divide_of(data: Sequence[Row]) -> Divide:
    figures = min(row.figures[0].reach for row in data)
    labels = max((row.pieces[0].right for row in data if row.pieces[0] is not row.figures[0]), default=figures)
    return Divide(min(labels, figures), figures)


def find_tables(rows: Sequence[Row]) -> Iterator[range]:
    """Yield the indexes of each table's rows. One that runs over a page has that page's margins among them."""
    floor = 0
    for run in _runs(rows):
        start = _with_first_line(rows, _top(rows, run[0], floor, divide_of([rows[index] for index in run])), floor)
        if len(run) > 1 or start < run[0] or _stands_alone(rows[start]):
            yield range(start, floor := _bottom(rows, run[-1]) + 1)


def is_drawn_between(label: Piece, line: Piece, figure: Piece) -> bool:
    """Return whether a line was drawn after a label and before that label's figures, and so is part of the label."""
    end, start = label.words[-1].order, figure.words[0].order
    return end < line.words[0].order < start <= end + 100 and line.right < figure.reach


def _continues_label(row: Row, above: Row) -> bool:
    if len(row.pieces) > 1 or row.region is not above.region:
        return False
    is_level = row.baseline - above.baseline < LEVEL * row.size
    return is_level or (len(above.pieces) > 1 and is_drawn_between(above.pieces[0], row.pieces[0], above.pieces[1]))


def _runs(rows: Sequence[Row]) -> Iterator[list[int]]:
    """Yield the indexes of the rows of figures of each table."""
    run: list[int] = []
    for index in (index for index, row in enumerate(rows) if row.figures):
        if run and not _goes_on([rows[at] for at in run[-8:]], rows[run[-1] + 1 : index], rows[index]):
            yield run
            run = []
        run.append(index)
    yield from filter(None, [run])


def _goes_on(data: Sequence[Row], between: Sequence[Row], row: Row) -> bool:
    """Return whether a row of figures belongs to the table of those before it."""
    between = [one for one in between if not one.marginal]
    if len(between) > _MOST_BETWEEN or row.region.number > data[-1].region.number + 2:
        return False
    steps = [lower.below(upper) for upper, lower in pairwise([data[-1], *between, row])]
    if any(step and step > _MOST_BLANK for step in steps):
        return False
    if not between and steps[0] is not None and steps[0] < _MOST_HEADER_STEP:
        return True
    divide = divide_of([*data, row])
    headers = [at for at, one in enumerate(between) if _names_columns(one, divide)]
    if headers and (None in steps or _opens_table(data[-1], between[: headers[-1] + 1], divide)):
        return False
    if between and (steps[0] or 0) > _BLANK_LINE and _count_headers(between[0], divide) > 1:
        return False
    long_lines = sum(_is_prose(one, divide) for one in between)
    if long_lines > 2 or (long_lines and any(map(_ends_sentence, between))):
        return False
    # A sparse table, such as the statement of equity, has rows that share no column with those just before.
    is_body = not headers and not long_lines and all(step and step < _MOST_HEADER_STEP for step in steps)
    return is_body or _shares_columns(data, row)


def _opens_table(last: Row, lines: Sequence[Row], divide: Divide) -> bool:
    """Return whether lines that end in a header are a new table's, and no second set of headers within one."""
    first = next(line for line in lines if not _continues_label(line, last) or line is lines[-1])
    is_titled = len(lines) > 1 and _is_title(first, divide, last.size)
    return is_titled or not _names_columns(first, divide) or (first.below(last) or 0) > _MOST_STEP


def _count_headers(row: Row, divide: Divide) -> int:
    return sum(divide.heads(piece, row) for piece in row.pieces)


def _shares_columns(data: Sequence[Row], row: Row) -> bool:
    """Return whether most of a row's figures stand under earlier ones."""
    above = [piece for one in data for piece in one.figures]
    shared = sum(any(_are_aligned(piece, other, row.size) for other in above) for piece in row.figures)
    return 2 * shared >= min(len(row.figures), max(len(one.figures) for one in data))


def _are_aligned(piece: Piece, other: Piece, size: float) -> bool:
    return abs(piece.right - other.right) < 1.3 * size or abs(piece.center - other.center) < size


def _names_columns(row: Row, divide: Divide) -> bool:
    """Return whether a row without figures is a header, and no row of words in the table's body."""
    over = [piece for piece in row.pieces if divide.heads(piece, row)]
    is_named = all(one.words[0].font.bold or YEAR.search(one.text) or is_period(one.text) for one in over)
    if len(over) == len(row.pieces):
        return is_named or (over[-1].right > divide.figures and not over[0].text[0].islower())
    return len(over) > 1 and is_named


def _is_prose(row: Row, divide: Divide) -> bool:
    """Return whether a line of words runs from the labels' side into the columns."""
    if any(piece.reach - before.right > WIDE_GAP * row.size for before, piece in pairwise(row.pieces[1:])):
        return False
    text = max(row.pieces, key=lambda piece: len(piece.words))
    is_from_margin = text.left < row.region.left + (row.region.right - row.region.left) / 6
    is_long = len(text.words) >= _PROSE_WORDS and text.right > divide.figures + row.size
    return is_from_margin and is_long and text is row.pieces[-1]


def _ends_sentence(row: Row) -> bool:
    text = row.pieces[-1].text
    return text.endswith((".", "follows:", "following:", "below:")) and not text.endswith(("vs.", "U.S.", "Inc."))


def _top(rows: Sequence[Row], first: int, floor: int, divide: Divide) -> int:
    """Return the index of a table's top header, which may have labels of groups under it. With none, return `first`."""
    top, lower, lines_beside = first, rows[first], 0
    for index in range(first - 1, max(floor, first - _MOST_ABOVE) - 1, -1):
        row = rows[index]
        if row.marginal:
            continue
        step, is_headed, is_prose = lower.below(row), top < first, _is_prose(row, divide)
        is_title = _is_title(row, divide, rows[first].size)
        is_lone = len(row.pieces) == 1
        if step and step > (_MOST_BLANK if not is_headed else _MOST_HEADER_STEP if is_lone else _MOST_STEP):
            break
        if is_headed and (step is None or is_title or is_prose or lines_beside > 3):
            break
        if divide.heads(row.pieces[-1], row) and not (is_prose or is_title):
            top, lines_beside = index, 0
        elif _ends_sentence(row) or (is_headed and (step or 0) > _LINE):
            break
        else:
            lines_beside += 1
        lower = row
    return top


def _is_title(row: Row, divide: Divide, size: float) -> bool:
    """Return whether a row is larger than the figures, centered on the page and not over them, or names a statement."""
    if row.size > 1.15 * size:
        return not any(is_period(piece.text) for piece in row.pieces)
    is_centered = row.is_centered and row.left < divide.figures - row.size
    return len(row.pieces) == 1 and (is_centered or _STATEMENT_TITLE.match(row.text) is not None)


def _with_first_line(rows: Sequence[Row], top: int, floor: int) -> int:
    """Return where a table begins: above `top`, if the label or the corner that stands there began on a higher line."""
    for start in range(top, max(floor, top - 4), -1):
        text, above = rows[start].pieces[0].text, rows[start - 1]
        step = rows[start].below(above)
        is_wrapped = text[0].islower() or text.count(")") > text.count("(") or (step or 1) < LEVEL
        if not (step and step < _LINE and is_wrapped) or above.marginal or above.text.endswith((".", ":")):
            return start
    return max(floor, top - 4) if top > floor else top


def _bottom(rows: Sequence[Row], last: int) -> int:
    """Return the index of a table's last row, which may be the rest of its last label."""
    bottom = last
    while bottom + 1 < len(rows) and not rows[bottom + 1].figures and _continues_label(rows[bottom + 1], rows[last]):
        bottom += 1
    return bottom


def _stands_alone(row: Row) -> bool:
    """Return whether one row of figures is a table, and no line of prose with a wide space."""
    return any(piece.left - before.right > WIDE_GAP * row.size for before, piece in pairwise(row.pieces))
