"""A filing's pages -> their printed rows, in reading order."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from statistics import median

from findsum.filings.furniture import is_page_number
from findsum.filings.parts import is_footnote_mark
from findsum.filings.pdf.gutters import in_columns
from findsum.filings.pdf.page import Page, Rule, Run, Word, is_raised, main_word, runs_of
from findsum.filings.pdf.pieces import Piece, pieces_of
from findsum.periods.dates import MONTH, is_period

_BEFORE_NUMBER = re.compile(rf"(?i){MONTH}\.?|level")
_PROSE_WORDS = 8
_MOST_WORDS = 200  # Of a row. No real one has more, and its pieces are compared in pairs.
_MARGIN_ROWS = 4
_LEAST_REPEATS = 6


@dataclass(slots=True, eq=False)
class Region:
    """A page, or one column of a part of it. `left` and `right` are the margins of its prose."""

    page: Page
    number: int  # The page's, from 1.
    left: float
    right: float

    def rules_between(self, top: float, bottom: float) -> list[Rule]:
        rules = self.page.rules
        return rules[bisect_left(rules, (top,)) : bisect_left(rules, (bottom,))]


@dataclass(slots=True, eq=False)
class Row:
    """`marginal` is whether it looks like a running header or a page number, and so belongs to no table."""

    pieces: list[Piece]
    baseline: float
    size: float
    region: Region
    marginal: bool = False
    figures: list[Piece] = field(default_factory=list)  # The amounts that make it a row of a table.

    @property
    def left(self) -> float:
        return self.pieces[0].reach

    @property
    def right(self) -> float:
        return self.pieces[-1].right

    @property
    def words(self) -> list[Word]:
        return [word for piece in self.pieces for word in piece.words]

    @property
    def text(self) -> str:
        return " ".join([piece.text for piece in self.pieces])

    @property
    def is_centered(self) -> bool:
        region = self.region
        centers = ((region.left + region.right) / 2, region.page.width / 2)
        is_between = any(abs((self.left + self.right) / 2 - center) < self.size for center in centers)
        return is_between and self.left > region.left + 3 * self.size

    def below(self, other: "Row") -> float | None:
        """Return how far this row is under the other, in type sizes. None if a page or a column ends between."""
        return (self.baseline - other.baseline) / self.size if self.region is other.region else None


def rows_of(pages: Sequence[Page]) -> list[list[Row]]:
    """Return each page's rows."""
    by_page = [list(_page_rows(page, number)) for number, page in enumerate(pages, 1)]
    _set_margins(by_page)
    _mark_marginal(by_page)
    for rows in by_page:
        for above, row in zip([*rows[:1], *rows], rows, strict=False):
            for piece in row.pieces:
                piece.is_amount = piece.is_amount and not _ends_name(piece, above)
            row.figures = [] if row.marginal else _figures(row)
    return by_page


def _ends_name(piece: Piece, above: Row) -> bool:
    """Return whether a number is the wrapped end of a header such as "June 30" or "Level 3"."""
    if len(piece.text) > 2 or not piece.text.isdigit() or piece.words[0].baseline > above.baseline + 1.7 * above.size:
        return False
    over = (word for word in above.words if piece.left - above.size < word.right < piece.right + 8 * above.size)
    return not above.figures and any(_BEFORE_NUMBER.fullmatch(word.text) for word in over)


def _figures(row: Row) -> list[Piece]:
    """Return a row's amounts, but for one that stands where labels do, and a dash that only parts two phrases."""
    region = row.region
    is_label = row.pieces[0].right < region.left + (region.right - region.left) / 4
    found = [piece for piece in row.pieces[is_label:] if piece.is_figure]
    is_punctuation = len(found) == 1 and found[0] is not row.pieces[-1] and not any(map(str.isdigit, found[0].text))
    return [] if is_punctuation else found


def _page_rows(page: Page, number: int) -> Iterator[Row]:
    runs = sorted(runs_of(page.words), key=lambda run: main_word(run).baseline)
    for part in in_columns(runs):
        region = Region(page, number, min(run[0].left for run in part), max(run[-1].right for run in part))
        for words in (line[at : at + _MOST_WORDS] for line in _lines(part) for at in range(0, len(line), _MOST_WORDS)):
            main = main_word(words)
            yield Row(pieces_of(words, main.size), main.baseline, main.size, region)


def _lines(runs: Sequence[Run]) -> Iterator[list[Word]]:
    """Yield the words of each line, from the left. A superscript may have been drawn long after its line."""
    line: list[Word] = []
    top = runs[0][0]
    for run in runs:
        main = main_word(run)
        are_marks = is_raised(top, main) and all(map(_may_be_mark, line[:20]))
        most_drop = 0.75 * main.size if are_marks else 0.4 * min(main.size, top.size)
        if line and main.baseline - top.baseline > most_drop:
            yield sorted(line, key=lambda word: word.left)
            line = []
        if not line or are_marks:
            top = main
        line += run
    yield sorted(line, key=lambda word: word.left)


def _may_be_mark(word: Word) -> bool:
    return len(word.text) < 5 or is_footnote_mark(word.text)


def _set_margins(by_page: Sequence[Sequence[Row]]) -> None:
    """Set each region's margins by its prose, since a table may be wider. A page with none takes the usual ones."""
    prose: dict[Region, list[Row]] = {row.region: [] for rows in by_page for row in rows}
    for row in (row for rows in by_page for row in rows):
        if len(row.pieces) == 1 and len(row.pieces[0].words) >= _PROSE_WORDS:
            prose[row.region].append(row)
    full = {region: rows for region, rows in prose.items() if len(rows) >= 4}
    for region, rows in full.items():
        region.right = sorted(row.right for row in rows)[-1 - len(rows) // 10]
    if not full:
        return
    left, right = median(region.left for region in full), median(region.right for region in full)
    for page in by_page:
        if page and (region := page[0].region) is page[-1].region and right < region.page.width:
            region.left = min(region.left, left)
            region.right = max(region.right, right)


def _mark_marginal(by_page: Sequence[Sequence[Row]]) -> None:
    edges = []
    for rows in by_page:
        from_top = sorted(rows, key=lambda row: row.baseline)
        edges += [(from_top[: _MARGIN_ROWS + 1], True), (from_top[::-1][: _MARGIN_ROWS + 1], False)]
    seen = Counter(key for rows, at_top in edges for key in {_key(row, at_top) for row in rows[:_MARGIN_ROWS]})
    for rows, at_top in edges:
        for index, row in enumerate(rows[:_MARGIN_ROWS]):
            is_apart = all(abs(row.baseline - inner.baseline) > 1.7 * row.size for inner in rows[index + 1 :])
            key = _key(row, at_top)
            recurs = bool(key[0]) and seen[key] >= _LEAST_REPEATS and (is_apart or not _may_be_tabular(row))
            if not ((recurs and not _has_amounts(row)) or (is_apart and is_page_number(row.text))):
                break
            row.marginal = True


def _key(row: Row, at_top: bool) -> tuple[str, bool]:
    return re.sub(r"[\W\d]+", "", row.text[:200].lower()), at_top


def _may_be_tabular(row: Row) -> bool:
    return len(row.pieces) > 1 or is_period(row.text)


def _has_amounts(row: Row) -> bool:
    """Return whether the row has more figures than a page's number."""
    amounts = [piece.text for piece in row.pieces if piece.is_amount]
    return len(amounts) > 1 or not all(map(is_page_number, amounts))
