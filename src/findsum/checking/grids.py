"""Tables in a summary, with their columns parted by bars, tabs, runs of spaces or commas."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from findsum.language.rules import Rules

RULES = Rules(__file__)

Span = tuple[int, int]


_LONGEST_CELL = 60
_FIRST_LINES = 8


class Grid(NamedTuple):
    """`rows` has the spans of each line's cells, by the line's index. `end` is the line after the table."""

    rows: dict[int, list[Span]]
    end: int
    has_header: bool


def grid_at(lines: Sequence[str], start: int) -> Grid | None:
    """The table that opens at a line, if one does."""
    split = next((one for one in _SPLITTERS if len(one(lines[start])) > 1), None)
    if split is None or RULES.divider.fullmatch(lines[start]) or _is_above_a_header(lines, start, split):
        return None
    # A look at its first lines keeps a long run of lines that are no table from being read again at each of them.
    return _grid(lines, start, start + _FIRST_LINES, split) and _grid(lines, start, len(lines), split)


def _is_above_a_header(lines: Sequence[str], start: int, split: Callable[[str], list[Span]]) -> bool:
    """Whether a line is a spreadsheet's title row, or a heading that spans the years in the row under it."""
    columns = _columns(lines[start], split)
    if split is _by_separators and not any(columns):
        return True
    if all(columns) or any(RULES.figure.fullmatch(one) or RULES.year.search(one) for one in columns):
        return False
    under = next((line for line in lines[start + 1 : start + 3] if not RULES.divider.fullmatch(line)), "")
    names = _columns(under, split)
    return sum(map(bool, map(RULES.year.fullmatch, names))) > 1 and not any(map(RULES.figure.fullmatch, names))


def _columns(line: str, split: Callable[[str], list[Span]]) -> list[str]:
    """Return a line's cells after its label."""
    return [line[a:b].strip() for a, b in split(line)[1:]]


def _grid(lines: Sequence[str], start: int, stop: int, split: Callable[[str], list[Span]]) -> Grid | None:
    rows, end = {}, start
    while end < min(stop, len(lines)) and lines[end].strip():
        if not RULES.divider.fullmatch(lines[end]):
            cells = split(lines[end])
            if len(cells) < 2 and not (cells and _names_a_group(lines, end, split)):
                break
            rows[end] = cells
        end += 1
    texts = [[lines[at][a:b].strip() for a, b in cells] for at, cells in rows.items()]
    has_figures = [any(map(RULES.figure.fullmatch, cells[1:])) for cells in texts]
    # Under a header, what looks like a year is an amount.
    has_figures[1:] = [any(RULES.figure.fullmatch(cell) or cell.isdigit() for cell in cells[1:]) for cells in texts[1:]]
    if not _is_a_table(lines[start:end], split, has_figures):
        return None
    return Grid(_aligned(rows, lines[start]) if split is _by_spaces else rows, end, not has_figures[0])


def _is_a_table(lines: Sequence[str], split: Callable[[str], list[Span]], has_figures: Sequence[bool]) -> bool:
    if split is _by_bars:
        return len(lines) > 1 and (lines[0].lstrip()[0] == "|" or RULES.divider.fullmatch(lines[1]) is not None)
    return any(has_figures) and (len(lines) > 1 or split is not _by_spaces)


def _names_a_group(lines: Sequence[str], at: int, split: Callable[[str], list[Span]]) -> bool:
    """Whether a line of one cell stands inside the table."""
    return len(lines[at].strip()) < _LONGEST_CELL and at + 1 < len(lines) and len(split(lines[at + 1])) > 1


def _by_bars(line: str) -> list[Span]:
    if "|" not in line.replace("\\|", ""):
        return []
    return [one.span() for one in RULES.between_bars.finditer(line, len(line) - len(line.lstrip()), len(line.rstrip()))]


def _by_tabs(line: str) -> list[Span]:
    if "\t" not in line.strip() and not line.startswith("\t"):
        return [(0, len(line))] * ("\t" in line)
    return [] if RULES.list_mark.match(line) else _between(line, "\t")


def _by_spaces(line: str) -> list[Span]:
    cells = [one.span() for one in RULES.between_spaces.finditer(line)]
    is_prose = RULES.list_mark.match(line) or any(end - start > _LONGEST_CELL for start, end in cells[1:])
    return [] if is_prose or RULES.two_sentences.search(line) else cells


def _by_separators(line: str) -> list[Span]:
    """A row of a CSV file has no space after its commas, and is more than one number with its thousands marked."""
    bare = '""'.join(line.split('"')[::2])
    mark = ";" if bare.count(";") > len(RULES.parting_comma.findall(bare)) else ","
    if mark not in bare or f"{mark} " in bare or all(one[-1:].isdigit() for one in bare.split(mark)[:-1]):
        return []
    return _between(line, mark)


def _between(line: str, mark: str) -> list[Span]:
    """Return the spans between the marks that stand outside quotation marks, without those."""
    line = line.rstrip("\r\n")
    cells = (one.span() for one in re.finditer(rf'(?:^|(?<={mark}))(?:"[^"]*"(?={mark}|$)|[^{mark}]*)', line))
    return [(a + 1, b - 1) if b - a > 1 and line[a] == line[b - 1] == '"' else (a, b) for a, b in cells]


def _aligned(rows: dict[int, list[Span]], first_line: str) -> dict[int, list[Span]]:
    """Runs of spaces do not show an empty cell, so a short row's cells go under the nearest columns."""
    widest = max(rows.values(), key=len)
    for at, cells in rows.items():
        places = [min(range(len(widest)), key=lambda to: _distance(cell, widest[to])) for cell in cells]
        if 1 < len(cells) < len(widest) and len(set(places)) == len(cells):
            own = dict(zip(places, cells, strict=True))
            rows[at] = [own.get(column, (0, 0)) for column in range(len(widest))]
        elif at == min(rows) and len(cells) == len(widest) - 1 and first_line[0].isspace():
            rows[at] = [(0, 0), *cells]
    return rows


def _distance(cell: Span, column: Span) -> int:
    return min(abs(cell[0] - column[0]), abs(cell[1] - column[1]))


_SPLITTERS = (_by_bars, _by_tabs, _by_spaces, _by_separators)
