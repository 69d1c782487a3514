"""A PDF page -> its lines of text, each with its place and type size."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from pypdfium2 import raw

from findsum.filings.pdf.order import Line

_WORD = re.compile(r"[^\s\x02\ufffe]+[\x02\ufffe]?")
_HYPHEN = re.compile("[\x02\ufffe]")  # How PDFium marks a hyphen at the end of a line.
_FOOTNOTE_MARK = re.compile(r"(?:(?<=\S{3})|(?<=\d[%p]))\d(?=[.,;]?$)")
_GUTTER = 1.0  # The least gap between columns, in type sizes.
_COLUMN_WORDS = 3


def read_lines(page: Any) -> list[Line]:
    """Return the lines that run the way most of the page's text does. Side tabs and upright axis titles do not."""
    words = list(_words(page))
    turns = Counter(turn for turn, _ in words).most_common(1)
    rows: list[list[Line]] = []
    for word in (word for turn, word in words if turn == turns[0][0]):
        last = rows[-1][-1] if rows else None
        if last and abs(word.baseline - last.baseline) < 0.6 * max(word.size, last.size) and word.left >= last.left:
            rows[-1].append(word)
        else:
            rows.append([word])
    return _mended(_joined(piece) for row in rows for piece in _by_column(row))


def _mended(pieces: Iterable[Line]) -> list[Line]:
    """Return the lines, with those joined that were drawn apart but stand only a space from each other."""
    lines: list[Line] = []
    for piece in sorted(pieces, key=lambda piece: (round(piece.baseline), piece.left)):
        last = lines[-1] if lines else None
        if last and abs(piece.baseline - last.baseline) < 1 and abs(piece.left - last.right) < piece.size / 2:
            piece = _joined((lines.pop(), piece))
        lines.append(piece)
    return lines


def _words(page: Any) -> Iterator[tuple[int, Line]]:
    """Yield each word on the page, with its direction in quarter turns."""
    text_page = page.get_textpage()
    handle, bounds = text_page.raw, page.get_bbox()
    codes = (raw.FPDFText_GetUnicode(handle, index) for index in range(text_page.count_chars()))
    text = "".join(chr(code) if 0 < code <= 0x10FFFF else " " for code in codes)
    x, y, matrix, box = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX(), raw.FS_RECTF()
    for word in _WORD.finditer(text):
        raw.FPDFText_GetCharOrigin(handle, word.start(), x, y)
        raw.FPDFText_GetMatrix(handle, word.start(), matrix)
        raw.FPDFText_GetLooseCharBox(handle, word.end() - 1, box)
        size = _size(handle, word.start())
        if not (0 < size < math.inf and bounds[0] - 1 <= x.value <= bounds[2] and bounds[1] <= y.value <= bounds[3]):
            continue
        turn = round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4
        left, baseline = _upright(x.value, y.value, turn)
        right = max(left, _upright(box.left, box.top, turn)[0], _upright(box.right, box.bottom, turn)[0])
        top, bottom = sorted((_upright(bounds[0], bounds[1], turn)[1], _upright(bounds[2], bounds[3], turn)[1]))
        letters = _HYPHEN.sub("-", _without_mark(handle, word, size))
        letters = letters.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        yield turn, Line(letters, left, right, baseline, size, (baseline - top) / (bottom - top or 1))


def _size(handle: Any, index: int) -> float:
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(handle, index, matrix)
    return float(abs(raw.FPDFText_GetFontSize(handle, index)) * math.hypot(matrix.c, matrix.d))


def _without_mark(handle: Any, word: re.Match[str], size: float) -> str:
    """Return the word less a footnote's small digit, which would turn 2009 into 20093. That of m2 or CO2 stays."""
    mark = _FOOTNOTE_MARK.search(word[0], max(0, len(word[0]) - 3))
    if mark and _size(handle, word.start() + mark.start()) < 0.8 * size:
        return word[0][: mark.start()] + word[0][mark.end() :]
    return word[0]


def _upright(x: float, y: float, turn: int) -> tuple[float, float]:
    return ((x, -y), (y, x), (-x, y), (-y, -x))[turn]


def _by_column(row: Sequence[Line]) -> Iterator[Sequence[Line]]:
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


def _joined(words: Sequence[Line]) -> Line:
    main = max(words, key=lambda word: len(word.text))
    text = re.sub(r" (?=[.,;](?: |$))", "", " ".join(word.text for word in words))
    return main._replace(text=text, left=words[0].left, right=words[-1].right)
