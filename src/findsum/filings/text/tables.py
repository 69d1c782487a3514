"""The lines of a fixed-width table as a grid. Columns are where the figures of different rows overlap."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from findsum.filings.parts import Box, Grid, Paragraph, clean
from findsum.filings.styles import Look

_NUMBER = r"(?:\$ *)?(?:\( *)?(?:\$ *)?-?(?:\d[\d,]*(?:\.\d+)?|\.\d+) ?%?\)? ?%?(?: ?\([a-z\d]\)|\*+)?"
_FIGURE = rf"(?:{_NUMBER}|(?:\$ *)?-(?:-{{0,2}}|0-)%?|[Nn]/?[AaMm])(?= |$)"
_LAST_FIGURE = re.compile(rf"(?<![^ .]){_FIGURE} *$")
_LEADER = re.compile(r"(?: ?\.){3,}")
_RULE = re.compile(r"[\s$+|]*+[-=_~]{3}[-=_~\s$+|]*+")
_PIECE = re.compile(r"\S+(?: \S+)*")
_YEARS = re.compile(r"(?:(?:19|20)\d\d(?: ?\(\w\)|\*)? *)+")
_LONGEST_FIGURE = 32
_LONGEST_LINE = 400
_NO_LABEL = re.compile(r"[a-z\d)]{2}\.(?:$|\s+[A-Z])|\b(?:follow\w*|below|is|are|was|were)\b|\S {3,}\S| {24}\S")
_MOST_LABEL_LINES = 4
_SPANNING = re.compile(r"(?i)ended|ending|thousands|millions|years|fiscal|as of")


class _Piece(NamedTuple):
    start: int
    end: int
    text: str


def is_rule(line: str) -> bool:
    return len(line) <= _LONGEST_LINE and _RULE.fullmatch(line) is not None


def is_prose(line: str) -> bool:
    """Justified prose has double spaces too, but no wide gap."""
    text = line.strip()
    return (
        len(text) > 58
        and text.count(" ") > 7
        and "    " not in text
        and not _LEADER.search(text)
        and not text.isupper()
    )


def is_wrapped_label(lines: Sequence[str]) -> bool:
    """Return whether the lines could be rows' labels: they are few, and hold no sentence and no header."""
    words = [line for line in lines if line and not is_rule(line)]
    return len(words) <= _MOST_LABEL_LINES and not any(map(_NO_LABEL.search, words))


def shares_columns(above: str, below: str) -> bool:
    """Return whether two rows have figures that end at the same place, give or take a bracket."""
    return any(abs(upper.end - lower.end) <= 1 for upper in _figures(above) for lower in _figures(below))


def has_figures(line: str) -> bool:
    figures = _figures(line)
    return bool(figures) and not all(_YEARS.fullmatch(one.text) for one in figures) and any(map(_has_digits, figures))


def _has_digits(piece: _Piece) -> bool:
    return any(map(str.isdigit, piece.text))


def _figures(line: str) -> list[_Piece]:
    """From the right, as far back as the label. The first must stand well apart from that."""
    if len(line) > _LONGEST_LINE or not line[-1:] or line[-1] not in "0123456789)%-*AaMm":
        return []
    line, found = _LEADER.sub(lambda dots: " " * len(dots[0]), line), []
    while match := _LAST_FIGURE.search(line, max(0, len(line.rstrip()) - _LONGEST_FIGURE)):
        text = match[0].strip()
        found.append(_Piece(match.start(), match.start() + len(text), text))
        line = line[: match.start()]
    while found and not (
        line.endswith("   ") or (len(found) > 1 and (line.endswith("  ") or found[-1].text[0] == "$"))
    ):
        line = line.ljust(found.pop().end).replace(" ", "x").ljust(found[-1].start if found else 0)
    # A number alone on its line, in the middle, is the page's.
    alone = len(found) == 1 and not line.strip() and re.fullmatch(r"\d{1,3}", found[0].text)
    return [] if alone else found[::-1]


def read_grid(lines: Sequence[str], page: int) -> Grid:
    figures = [_figures(line) if has_figures(line) else [] for line in lines]
    columns = _columns(figures)
    first = next(index for index, found in enumerate(figures) if found)
    rows: list[list[Box]] = []
    label: _Piece | None = None
    for index, line in enumerate(lines):
        if not line or is_rule(line):
            continue
        line = _LEADER.sub(lambda dots: " " * len(dots[0]), line)
        found = figures[index] or (_figures(line) if index > first and line.endswith("-") else [])
        own, over = _label_and_headers(line, found, columns[0][0])
        if own and label and _continues(label, own, _next_indent(lines, index) if found else None):
            rows.pop()
            own = _Piece(label.start, own.end, f"{label.text} {own.text}")
        label = None if found or over else own
        rule = lines[index + 1] if index + 1 < len(lines) else ""
        boxes = [_box(0, 1, own, page)] if own else []
        rows.append(boxes + _boxes(found, over, rule, columns, page))
    return Grid(rows, page)


def _label_and_headers(line: str, figures: Sequence[_Piece], edge: int) -> tuple[_Piece | None, list[_Piece]]:
    """A line's words: those of its label, and those that stand over the columns, which begin at `edge`."""
    words = _PIECE.finditer(line, 0, figures[0].start if figures else len(line))
    pieces = [_Piece(*one.span(), one[0]) for one in words if not is_rule(one[0])]
    is_body = figures or (is_prose(line) and pieces and pieces[0].start <= 12)
    over = [] if is_body else [one for one in pieces if one.end > edge and one.start > 12 * (len(pieces) == 1)]
    label = pieces[: len(pieces) - len(over)]
    return _Piece(label[0].start, label[-1].end, " ".join(one.text for one in label)) if label else None, over


def _boxes(
    figures: Sequence[_Piece], headers: Sequence[_Piece], rule: str, columns: Sequence[tuple[int, int]], page: int
) -> list[Box]:
    """A line's figures, or else its headers, each in its columns."""
    spans = [(at, at + 1) for at in (_column_of(one, columns) for one in figures)] or _spans(headers, rule, columns)
    pieces = figures or _split(headers)
    return [_box(start + 1, end + 1, piece, page) for (start, end), piece in zip(spans, pieces, strict=True)]


def _columns(rows: Sequence[Sequence[_Piece]]) -> list[tuple[int, int]]:
    """The fullest rows fix them. A currency sign can stand far to the left of its digits, so it does not count."""
    columns: list[tuple[int, int]] = []
    for row in sorted(rows, key=len, reverse=True):
        for piece in row:
            start = piece.end - len(piece.text.lstrip("$ "))
            if not any(start < high + 1 and low - 1 < piece.end for low, high in columns):
                columns.append((start, piece.end))
    return sorted(columns)


def _column_of(piece: _Piece, columns: Sequence[tuple[int, int]]) -> int:
    at = bisect_left(columns, (piece.end,))
    middle = piece.end - min(4, len(piece.text)) / 2
    return min(
        range(max(0, at - 1), min(len(columns), at + 1)),
        key=lambda one: max(columns[one][0] - middle, middle - columns[one][1]),
    )


def _split(headers: Sequence[_Piece]) -> list[_Piece]:
    """Years can stand one space apart."""
    return [
        _Piece(header.start + one.start(), header.start + one.end(), one[0])
        for header in headers
        for one in re.finditer(r"\d{4}\S*" if _YEARS.fullmatch(header.text) else ".+", header.text)
    ]


def _spans(headers: Sequence[_Piece], rule: str, columns: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """The columns under each header: those of its underline, or else those that are nearest to it."""
    headers, spans = _split(headers), []
    dashes = [found.span() for found in re.finditer(r"[-=_]{3,}", rule)]
    for header in headers:
        underline = _underline(header, headers, dashes)
        start, end = underline or header[:2]
        covered = [at for at, (low, high) in enumerate(columns) if start < high and low < end]
        if _SPANNING.search(header.text) and len(headers) < len(columns) and (not underline or len(covered) < 2):
            covered = _nearest_columns(header, headers, columns)
        covered = covered or [_column_of(header, columns)]
        spans.append((covered[0], covered[-1] + 1))
    return spans


def _underline(header: _Piece, headers: Sequence[_Piece], dashes: Sequence[tuple[int, int]]) -> tuple[int, int] | None:
    """The stretch of dashes under a header, unless it shares them with another."""
    under = [(a, b) for a, b in dashes if a < header.end and header.start < b]
    shared = any(other is not header and a < other.end and other.start < b for a, b in under for other in headers)
    return (under[0][0], under[-1][1]) if under and not shared else None


def _nearest_columns(header: _Piece, headers: Sequence[_Piece], columns: Sequence[tuple[int, int]]) -> list[int]:
    """The columns that are nearer to this header than to any other."""
    return [
        at
        for at, (_, high) in enumerate(columns)
        if min(headers, key=lambda one: abs((one.start + one.end) / 2 - high + 3)) is header
    ]


def _next_indent(lines: Sequence[str], index: int) -> int:
    below = next((line for line in lines[index + 1 : index + 5] if line and not is_rule(line)), "")
    return len(below) - len(below.lstrip())


def _continues(above: _Piece, label: _Piece, next_indent: int | None) -> bool:
    """One indented line between two that are not is the rest of a label, and no group's only row."""
    if above.text.endswith(":") or label.start < above.start:
        return False
    return (
        label.text[0].islower()
        or (next_indent is not None and next_indent <= above.start < label.start)
        or re.search(r"(?i)(?:[,(-]|\b(?:and|of|in|to|for|from|by|before|on))$", above.text) is not None
    )


def _box(start: int, end: int, piece: _Piece, page: int) -> Box:
    text = clean(piece.text) if not start else re.sub(r"(?<=[$(]) +", "", clean(piece.text))
    return Box(start, end, 1, [Paragraph(text, Look(indent=6.0 * piece.start * (not start)), len(text), page, text)])
