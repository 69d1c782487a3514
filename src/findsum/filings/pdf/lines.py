"""A page's words -> its lines of running text, each with its place and type size."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from findsum.filings.pdf.order import Line
from findsum.filings.pdf.page import Page, Word, is_raised, main_word, runs_of, text_of

_TAKES_MARK = re.compile(r"\S{3}$|\d[%p]$")  # A raised digit after anything shorter is a power, as in m2.
_MARK = re.compile(r"\d{1,2}(?:,\d)*")
_GUTTER = 1.0  # The least gap between columns, in type sizes.
_COLUMN_WORDS = 3


def lines_of(page: Page) -> list[Line]:
    pieces = (piece for run in runs_of(page.words) for piece in _by_column(_without_marks(run)))
    return [_line(words, page.height) for words in _mended(pieces)]


def _mended(pieces: Iterable[list[Word]]) -> list[list[Word]]:
    """Return the lines, with those joined that were drawn apart but stand only a space from each other.

    Text that is drawn twice, for a shadow or an outline, is kept once.
    """
    lines: list[list[Word]] = []
    for piece in sorted(pieces, key=lambda piece: (round(main_word(piece).baseline), piece[0].left)):
        first = piece[0]
        if any(_is_shadow(line[0], first) and len(line) >= len(piece) for line in lines[-3:]):
            continue
        last = lines[-1][-1] if lines else None
        if last and abs(first.baseline - last.baseline) < 1 and abs(first.left - last.right) < first.size / 2:
            lines[-1] += piece
        else:
            lines.append(piece)
    return lines


def _is_shadow(word: Word, other: Word) -> bool:
    return word.text == other.text and abs(word.left - other.left) + abs(word.baseline - other.baseline) < word.size / 2


def _without_marks(run: list[Word]) -> list[Word]:
    """Return the words less the raised digits that refer to footnotes."""
    words = run[:1]
    for before, word in pairwise(run):
        if is_raised(word, before) and _MARK.fullmatch(word.text) and _TAKES_MARK.search(before.text):
            words[-1] = words[-1]._replace(right=word.right)
        else:
            words.append(word)
    return words


def _by_column(row: list[Word]) -> Iterator[list[Word]]:
    """Split a row where a gutter has words on both sides. A table's row, with its figures, stays whole."""
    gaps = [at for at, (a, b) in enumerate(pairwise(row), 1) if b.left - a.right > _GUTTER * min(a.size, b.size)]
    edges, start = [0, *gaps, len(row)], 0
    for before, gap, after in zip(edges, edges[1:], edges[2:], strict=False):
        counts = [sum(word.text[0].isalpha() for word in side) for side in (row[before:gap], row[gap:after])]
        other_type = not 0.8 < row[gap].size / row[gap - 1].size < 1.25
        if min(counts) and (max(counts) >= _COLUMN_WORDS or other_type):
            yield row[start:gap]
            start = gap
    yield row[start:]


def _line(words: Sequence[Word], page_height: float) -> Line:
    main, text = main_word(words), re.sub(r" (?=[.,;](?: |$))", "", text_of(words))
    return Line(text, words[0].left, words[-1].right, main.baseline, main.size, main.baseline / (page_height or 1))
