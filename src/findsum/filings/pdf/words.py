"""A page of PDFium's -> its words and rules, each with its place."""

import ctypes
import math
import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

from pypdfium2 import raw

from findsum.filings.pdf.page import Font, Page, Rule, Word

_WORD = re.compile(r"[^\s\x00\x02\u200b\ufffe]+[\x02\ufffe]?")
_LINE_END_HYPHEN = "\x02\ufffe"  # How PDFium marks one.
_LEADER = re.compile(r"\.(?:\s?\.){3,}|…{2,}")
_BOLD = re.compile(rb"(?i)bold|black|heavy|demi|[-,]bd")
_ITALIC = re.compile(rb"(?i)italic|oblique|[-,](?:bd|bold)?it$")
_ITALIC_FLAG, _BOLD_FLAG = 0x40, 0x40000
_DARK = 64  # Of 255. Printers' black is often a dark grey.
_THICKEST_RULE = 3.0
_RULE_GAP = 0.6  # A table draws its rule cell by cell.

_Box = tuple[float, float, float, float]


class _Type(NamedTuple):
    """How a piece of text is set. `turn` is its direction, in quarter turns."""

    size: float
    font: Font
    turn: int


def read_page(page: Any, text_page: Any) -> Page:
    """Return the words that run the way most of the page's text does. Side tabs and upright axis titles do not."""
    bounds, reader = page.get_bbox(), _WordReader(text_page)
    turns = reader.words_by_turn(bounds)
    turn = max(turns, key=lambda turn: len(turns[turn]), default=0)
    left, top, right, bottom = _upright(bounds, turn)
    return Page(turns.get(turn, []), _rules(page, turn, left, top), right - left, bottom - top)


class _WordReader:
    """Most of a PDF's time goes into calls to PDFium, so a word's type is asked for only where it may have changed."""

    def __init__(self, text_page: Any) -> None:
        self._handle = text_page.raw
        self._text = _LEADER.sub(lambda dots: " " * len(dots[0]), _characters(text_page))
        self._x, self._y, self._matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
        self._name, self._flags = ctypes.create_string_buffer(128), ctypes.c_int()
        self._channels = [ctypes.c_uint() for _ in "RGBA"]
        self._types: dict[tuple[object, ...], _Type] = {}

    def words_by_turn(self, bounds: _Box) -> dict[int, list[Word]]:
        handle, first, last = self._handle, raw.FS_RECTF(), raw.FS_RECTF()
        pages = [_upright(bounds, turn) for turn in range(4)]
        words: dict[int, list[Word]] = {}
        spans = [match.span() for match in _WORD.finditer(self._text)][::-1]
        drawn_by = None
        while spans:
            start, end = spans.pop()
            raw.FPDFText_GetLooseCharBox(handle, start, first)
            raw.FPDFText_GetLooseCharBox(handle, end - 1, last)
            if (text_object := bytes(raw.FPDFText_GetTextObject(handle, start))) != drawn_by:
                drawn_by, (size, font, turn) = text_object, self._type(start)
                page_left, page_top, page_right, page_bottom = pages[turn]
                baseline, found = self._baseline(start, turn), words.setdefault(turn, [])
            if turn:
                left = _upright((first.left, first.bottom, first.right, first.top), turn)[0]
                right = _upright((last.left, last.bottom, last.right, last.top), turn)[2]
            elif (
                abs(first.bottom - last.bottom) > 0.15 * size and len(parts := self._by_baseline(start, end, size)) > 1
            ):
                spans += reversed(parts)
                continue
            else:
                left, right = first.left, last.right
            if 0 < size < math.inf and page_left - 1 <= left <= page_right and page_top <= baseline <= page_bottom:
                text = self._text[start:end]
                text = text if text.isascii() and text[-1] != "\x02" else _spelled(text)
                right = max(left, right) - page_left
                found.append(Word(text, left - page_left, right, baseline - page_top, size, font, len(found)))
        return words

    def _baseline(self, index: int, turn: int) -> float:
        raw.FPDFText_GetCharOrigin(self._handle, index, self._x, self._y)
        x, y = self._x.value, self._y.value
        return (-y, x, y, -x)[turn]

    def _by_baseline(self, start: int, end: int, size: float) -> list[tuple[int, int]]:
        """Return a word's spans, apart from any superscript: a footnote's digit would turn 2009 into 20093."""
        base = self._baseline(start, 0)
        groups = groupby(range(start, end), lambda index: abs(self._baseline(index, 0) - base) < 0.12 * size)
        return [(indexes[0], indexes[-1] + 1) for indexes in (list(group) for _, group in groups)]

    def _type(self, index: int) -> _Type:
        handle, matrix, (red, green, blue, alpha) = self._handle, self._matrix, self._channels
        self._name.value = b""
        raw.FPDFText_GetMatrix(handle, index, matrix)
        raw.FPDFText_GetFontInfo(handle, index, self._name, len(self._name), self._flags)
        raw.FPDFText_GetFillColor(handle, index, red, green, blue, alpha)
        name, points, color = (
            self._name.value,
            raw.FPDFText_GetFontSize(handle, index),
            (red.value, green.value, blue.value),
        )
        key = (name, points, color, matrix.a, matrix.b, matrix.d)
        if key not in self._types:
            font = Font(
                bold=bool(_BOLD.search(name) or self._flags.value & _BOLD_FLAG),
                italic=bool(_ITALIC.search(name) or self._flags.value & _ITALIC_FLAG),
                color="" if max(color) < _DARK else "#{:02x}{:02x}{:02x}".format(*color),
            )
            angle = math.atan2(matrix.b, matrix.a) + math.pi * (points < 0)
            turn = round(angle / (math.pi / 2)) % 4 if math.isfinite(angle) else 0
            self._types[key] = _Type(abs(points) * math.hypot(matrix.c, matrix.d), font, turn)
        return self._types[key]


def _characters(text_page: Any) -> str:
    """Return the page's text, with one character for each of PDFium's indexes."""
    text: str = text_page.get_text_range()
    if len(text) == text_page.count_chars():
        return text
    codes = (raw.FPDFText_GetUnicode(text_page.raw, index) for index in range(text_page.count_chars()))
    return "".join(chr(code) if 0 < code <= 0x10FFFF else " " for code in codes)


def _spelled(text: str) -> str:
    text = text[:-1] + "-" if text[-1] in _LINE_END_HYPHEN else text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _upright(box: _Box, turn: int) -> _Box:
    """Return the left, top, right and bottom of a box of PDFium's, as one sees it who reads in that direction."""
    left, bottom, right, top = box
    return (
        (left, -top, right, -bottom),
        (bottom, left, top, right),
        (-right, bottom, -left, top),
        (-top, -right, -bottom, -left),
    )[turn]


def _rules(page: Any, turn: int, page_left: float, page_top: float) -> list[Rule]:
    pieces = (_upright(box, turn) for box in _paths(page.raw))
    thin = (
        Rule(round((top + bottom) / 2 - page_top), left - page_left, right - page_left)
        for left, top, right, bottom in pieces
        if abs(bottom - top) <= _THICKEST_RULE and math.isfinite(top + bottom)
    )
    rules: list[Rule] = []
    for rule in sorted(thin):
        if rules and rules[-1].y == rule.y and rule.left - rules[-1].right < _RULE_GAP:
            rules[-1] = Rule(rule.y, rules[-1].left, max(rules[-1].right, rule.right))
        else:
            rules.append(rule)
    return rules


def _paths(handle: Any) -> Iterator[_Box]:
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    for index in range(raw.FPDFPage_CountObjects(handle)):
        drawn = raw.FPDFPage_GetObject(handle, index)
        if raw.FPDFPageObj_GetType(drawn) == raw.FPDF_PAGEOBJ_PATH:
            raw.FPDFPageObj_GetBounds(drawn, left, bottom, right, top)
            yield left.value, bottom.value, right.value, top.value
