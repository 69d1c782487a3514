"""A printed row's words -> its pieces: the stretches that wide gaps part, with each amount whole and on its own."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from findsum.filings.parts import is_footnote_mark
from findsum.filings.pdf.page import Word, is_bullet, is_raised, main_word, text_of
from findsum.filings.tables.amounts import read_amount

# Gaps, in type sizes. A space is about 0.27.
SPACE = 0.42
_GAP = 0.75
WIDE_GAP = 2.0

_OPENING = re.compile(r"\(?(?:[A-Z]{0,2}\$|[€£¥])\(?|\(")
_CLOSING = re.compile(r"\)?%\)?|\)|¢|x|pts?\.?|bps?|ppts?")
_NO_FIGURE = re.compile(r"(?i)n\.?/?[am]\.?|\*+")
_YEAR = re.compile(r"(?:19|20)\d\d(?: ?\(\w\)|\*+)?")
_WHOLE = re.compile(r"\$?\(?(?:\d{1,3}(?:,\d{3})+|\d{1,4})(?:\.\d+)?\)?%?")


@dataclass(slots=True, eq=False)
class Piece:
    """`left` is that of an amount's digits, and `reach` that of its currency sign, which may stand far from them."""

    words: list[Word]
    text: str
    unmarked: str
    left: float
    right: float
    reach: float
    is_amount: bool

    @property
    def is_figure(self) -> bool:
        text = self.unmarked
        return self.is_amount and not _YEAR.fullmatch(text) and (text[-1] != ")" or "(" in text)

    @property
    def center(self) -> float:
        return (self.left + self.right) / 2

    def overlaps(self, other: "Piece") -> bool:
        return self.left < other.right and other.left < self.right

    def is_in_line_with(self, other: "Piece", tolerance: float) -> bool:
        """Return whether two pieces have the same left edge, right edge or center."""
        offsets = (self.left - other.left, self.right - other.right, self.center - other.center)
        return min(map(abs, offsets)) < tolerance


def piece_of(words: list[Word], size: float) -> Piece:
    """Return the words of a row in type of `size` as one piece."""
    marks = _marks(words, size)
    plain = [word for word in words if word not in marks] if marks else words
    text = text_of(words)
    unmarked = text_of(plain) if marks else text
    inked = [word for word in plain if not _OPENING.fullmatch(word.text)] if len(plain) < 8 else []
    is_amount = bool(inked) and len(unmarked) < 40 and read_amount(unmarked) is not None
    if is_amount:
        text, unmarked = (re.sub(r"(?<=[$€£¥(]) | (?=[)%])", "", one) for one in (text, unmarked))
    first, last = (inked[0], inked[-1]) if is_amount else (words[0], words[-1])
    return Piece(words, text, unmarked, first.left, last.right, words[0].left, is_amount)


def _marks(words: Sequence[Word], size: float) -> list[Word]:
    """Return the raised footnote marks."""
    small = [word for word in words if word.size < 0.9 * size and is_footnote_mark(word.text.strip(","))]
    main = main_word(words) if small else words[0]
    return [word for word in small if is_raised(word, main) or (word.text[0] == "(" and _is_small_mark(word, size))]


def pieces_of(words: list[Word], size: float) -> list[Piece]:
    """Return the pieces of a row, whose words are given from the left."""
    cells: list[list[Word]] = []
    for stretch in _stretches(words, size):
        for cell in _cells(stretch, size):
            if cells and _belongs_to(cells[-1], cell, size, len(cells) == 1):
                cells[-1] += cell
            else:
                cells.append(cell)
    return [piece_of(cell, size) for cell in cells]


def _stretches(words: list[Word], size: float) -> Iterator[list[Word]]:
    """Split a row at its gaps. The spaces of a justified line can be as wide, but they are all so."""
    gaps = [word.left - before.right for before, word in pairwise(words)]
    least, start = _GAP * size, 0
    if gaps and max(gaps) > least:
        spaces = sorted(gap for gap, word in zip(gaps, words[1:], strict=True) if word.text[0].islower())
        if len(spaces) > 2:
            least = min(max(least, 1.5 * spaces[len(spaces) // 2]), 1.5 * WIDE_GAP * size)
        for end in (index for index, gap in enumerate(gaps, 1) if gap > least):
            yield words[start:end]
            start = end
    yield words[start:]


def _cells(stretch: list[Word], size: float) -> Iterable[list[Word]]:
    if all(_is_numeric(word, size) for word in stretch):
        return _amounts(stretch, size)
    return (stretch[:-1], stretch[-1:]) if stretch[-1].text == "$" else [stretch]  # A long label reaches the sign.


def _is_numeric(word: Word, size: float) -> bool:
    text = word.text
    if len(text) > 30 or (len(text) > 4 and text[0].isalpha() and "$" not in text):
        return False
    signs = (_OPENING, _CLOSING, _NO_FIGURE)
    return bool(read_amount(text) or any(sign.fullmatch(text) for sign in signs) or _is_small_mark(word, size))


def _is_small_mark(word: Word, size: float) -> bool:
    return word.size < 0.8 * size and is_footnote_mark(word.text.strip(","))


def _amounts(words: list[Word], size: float) -> Iterator[list[Word]]:
    """Split a stretch of figures, which in a crowded table stand hardly more than a space apart."""
    start = 0
    for index, (before, word) in enumerate(pairwise(words), 1):
        both_whole = all(_WHOLE.fullmatch(one.text) and len(one.text) > 3 for one in (before, word))
        opens_next = "$" in word.text and before.text not in ("-", "–", "(")
        if word.left - before.right > SPACE * size or opens_next or both_whole:
            yield words[start:index]
            start = index
    yield words[start:]


def _belongs_to(cell: list[Word], words: list[Word], size: float, opens_row: bool) -> bool:
    """Return whether words that stand apart from the cell before them are the rest of it."""
    first, last = words[0], cell[-1]
    if len(cell) < 3 and all(_OPENING.fullmatch(word.text) for word in cell):
        return first.text == "(" or ("$" not in first.text and read_amount(first.text) is not None)
    if opens_row and len(cell) == 1 and is_bullet(last.text):
        return not _is_numeric(first, size)
    if first.left - last.right > WIDE_GAP * size or len(words) > 3:
        return False
    if _CLOSING.fullmatch(first.text) and all(_is_numeric(word, size) for word in words):
        return read_amount(last.text) is not None and not _YEAR.fullmatch(last.text)
    return all(_is_small_mark(word, size) and is_raised(word, last) for word in words)
