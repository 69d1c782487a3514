"""Which printed rows form a table: rows of figures that share their columns, and the headers above them."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from findsum.dates import YEAR, is_period
from findsum.filings.pdf.pieces import WIDE_GAP, Piece
from findsum.filings.pdf.rows import Row

_MOST_BETWEEN = 10  # Rows between two rows of figures of one table.
_MOST_ABOVE = 20
_MOST_STEP = 4.2  # From one row of a table to the next, in type sizes.
_MOST_HEADER_STEP = 2.9
_PROSE_WORDS = 9


def find_tables(rows: Sequence[Row]) -> Iterator[range]:
    """Yield the indexes of each table's rows. One that runs over a page has that page's margins among them."""
    floor = 0
    for run in _runs(rows):
        edge = columns_edge([rows[index] for index in run])
        start = _top(rows, run[0], floor, edge)
        if len(run) > 1 or start < run[0] or _stands_alone(rows[start]):
            yield range(start, floor := _bottom(rows, run[-1]) + 1)


def figures(row: Row) -> list[Piece]:
    """Return a row's amounts, but for one that stands where labels do, and a dash that only parts two phrases."""
    first, region = row.pieces[0], row.region
    is_label = first.right < region.left + (region.right - region.left) / 4
    found = [piece for piece in row.pieces[is_label:] if piece.is_figure]
    is_punctuation = len(found) == 1 and found[0] is not row.pieces[-1] and not any(map(str.isdigit, found[0].text))
    return [] if row.marginal or is_punctuation else found


def columns_edge(data: Sequence[Row]) -> float:
    """Return where the columns of figures begin."""
    return min(figures(row)[0].reach for row in data)


def is_over_columns(piece: Piece, edge: float, size: float) -> bool:
    return piece.center > edge - size


def is_at_margin(piece: Piece, row: Row, edge: float) -> bool:
    """Return whether a piece begins where labels do, however far it runs."""
    return piece.left < row.region.left + (edge - row.region.left) / 3


def continues_label(row: Row, above: Row) -> bool:
    """Return whether a row is the rest of the label above it: it was drawn before that label's figures were."""
    if len(row.pieces) > 1 or len(above.pieces) < 2 or row.region is not above.region:
        return False
    words = row.pieces[0].words
    label_end, figures_start = above.pieces[0].words[-1].order, above.pieces[1].words[0].order
    return label_end < words[0].order < figures_start <= label_end + 100 and row.right < above.pieces[1].reach


def _runs(rows: Sequence[Row]) -> Iterator[list[int]]:
    """Yield the indexes of the rows of figures of each table."""
    run: list[int] = []
    for index in (index for index, row in enumerate(rows) if figures(row)):
        if run and not _goes_on([rows[at] for at in run[-8:]], rows[run[-1] + 1 : index], rows[index]):
            yield run
            run = []
        run.append(index)
    yield from filter(None, [run])


def _goes_on(data: Sequence[Row], between: Sequence[Row], row: Row) -> bool:
    """Return whether a row of figures belongs to the table of those before it."""
    between = [one for one in between if not one.marginal]
    if len(between) > _MOST_BETWEEN or row.region.number > data[-1].region.number + 1:
        return False
    steps = [lower.below(upper) for upper, lower in pairwise([data[-1], *between, row])]
    if any(step and step > _MOST_STEP for step in steps):
        return False
    if not _shares_columns(data, row):
        return not between and steps[0] is not None and steps[0] < _MOST_HEADER_STEP
    edge = columns_edge([*data, row])
    header = next((at for at, one in enumerate(between) if _is_header(one, edge)), None)
    if header is not None and (None in steps or any(not continues_label(one, data[-1]) for one in between[:header])):
        return False
    long_lines = [one for one in between if _is_prose(one, edge)]
    return len(long_lines) < 3 and not (long_lines and any(map(_ends_sentence, between)))


def _shares_columns(data: Sequence[Row], row: Row) -> bool:
    """Return whether most of a row's figures stand under earlier ones. A sparse table's row may have only one."""
    above, own = [piece for one in data for piece in figures(one)], figures(row)
    shared = sum(any(_are_aligned(piece, other, row.size) for other in above) for piece in own)
    return 2 * shared >= min(len(own), max(len(figures(one)) for one in data))


def _are_aligned(piece: Piece, other: Piece, size: float) -> bool:
    return abs(piece.right - other.right) < 1.3 * size or abs(piece.center - other.center) < size


def _is_header(row: Row, edge: float) -> bool:
    """Return whether a row without figures names columns, and is no row of words in the table's body."""
    over = [
        piece for piece in row.pieces if is_over_columns(piece, edge, row.size) and not is_at_margin(piece, row, edge)
    ]
    if len(over) == len(row.pieces):
        return not (len(over) == 1 and over[0].text[0].islower())
    return len(over) > 1 and all(one.words[0].font.bold or YEAR.search(one.text) or is_period(one.text) for one in over)


def _is_prose(row: Row, edge: float) -> bool:
    """Return whether a line of words runs from the labels' side into the columns."""
    if any(piece.reach - before.right > WIDE_GAP * row.size for before, piece in pairwise(row.pieces[1:])):
        return False
    text = max(row.pieces, key=lambda piece: len(piece.words))
    is_from_margin = text.left < row.region.left + (row.region.right - row.region.left) / 6
    return (
        is_from_margin and len(text.words) >= _PROSE_WORDS and text.right > edge + row.size and text is row.pieces[-1]
    )


def _ends_sentence(row: Row) -> bool:
    text = row.pieces[-1].text
    return text.endswith((".", "follows:", "following:", "below:")) and not text.endswith(("vs.", "U.S.", "Inc."))


def _top(rows: Sequence[Row], first: int, floor: int, edge: float) -> int:
    """Return the index of a table's first row: its top header, which may have labels of groups under it."""
    top, lower = first, rows[first]
    for index in range(first - 1, max(floor, first - _MOST_ABOVE) - 1, -1):
        row = rows[index]
        if row.marginal:
            continue
        step, is_headed = lower.below(row), top < first
        if step and step > (_MOST_HEADER_STEP if is_headed else _MOST_STEP):
            break
        if is_headed and (step is None or _is_title(row, edge)):
            break
        if _is_prose(row, edge) and (is_headed or _ends_sentence(row)):
            break
        if _has_header(row, edge):
            top = index
        elif _ends_sentence(row) or (is_headed and not _is_in_header(row, lower, rows[index - 1])):
            break
        lower = row
    return top if top < first else _label_top(rows, first, floor)


def _has_header(row: Row, edge: float) -> bool:
    last = row.pieces[-1]
    is_apart = is_over_columns(last, edge, row.size) and not is_at_margin(last, row, edge)
    return is_apart and not _is_prose(row, edge) and not _is_title(row, edge)


def _is_title(row: Row, edge: float) -> bool:
    """Return whether a row is centered on the page, and not over the columns."""
    return len(row.pieces) == 1 and row.is_centered and (row.left < edge - row.size or "STATEMENT" in row.text.upper())


def _is_in_header(row: Row, lower: Row, upper: Row) -> bool:
    """Return whether a line on the labels' side stands level with a header's lines."""
    return (lower.below(row) or 0) < 0.95 or (row.below(upper) or 1) < 0.95


def _label_top(rows: Sequence[Row], first: int, floor: int) -> int:
    """Return where a table with no header begins: a line higher if its first label does."""
    step = rows[first].below(rows[first - 1]) if first > floor else None
    is_wrapped = rows[first].pieces[0].text[0].islower() or (step or 1) < 0.85
    return first - 1 if step and step < 1.5 and is_wrapped else first


def _bottom(rows: Sequence[Row], last: int) -> int:
    """Return the index of a table's last row, which may be the rest of its last label."""
    bottom = last
    while bottom + 1 < len(rows) and not figures(row := rows[bottom + 1]):
        if not (continues_label(row, rows[last]) or (row.below(rows[last]) or 1) < 0.85):
            break
        bottom += 1
    return bottom


def _stands_alone(row: Row) -> bool:
    """Return whether one row of figures is a table, and no line of prose with a wide space."""
    return any(piece.left - before.right > WIDE_GAP * row.size for before, piece in pairwise(row.pieces))
