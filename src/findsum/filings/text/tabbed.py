"""Tables in text copied from a browser: a row is a line, with tabs between its cells.

The copy loses the cells' spans, so columns go by the order of a row's entries, and not by where they stand.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from findsum.filings.parts import Box, Grid, Paragraph, clean
from findsum.filings.styles import Look
from findsum.filings.tables.amounts import Entry, read_entries
from findsum.filings.tables.layout import figures
from findsum.periods.dates import YEAR, is_period

_FIGURE_AFTER_TAB = re.compile(r"\t[ $(]{0,4}\d")
_PADDED = re.compile(r"\S {3,}[\d$(]|^[ \t]*-{5}")
_MOST_APART = 6  # Lines with no tab, which are labels, between two rows of one table.
_LONGEST_LABEL = 200
_MOST_CELLS = 400


class _Row(NamedTuple):
    label: Entry | None
    entries: list[Entry]
    cells: int

    def place(self, entry: Entry) -> float:
        """Return how far along the row an entry stands, from 0 to 1."""
        return (entry.left + entry.end - 1) / 2 / self.cells


def is_tabbed(lines: Sequence[str]) -> bool:
    """Return whether tabs part the text's cells. Fixed-width text has tabs too, but also spaces and rules."""
    tabbed = sum(_FIGURE_AFTER_TAB.search(line) is not None for line in lines if "\t" in line)
    return tabbed > 0 and tabbed > 3 * sum(_PADDED.search(line) is not None for line in lines)


def tabbed_tables(lines: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Yield the first line of each run of rows with figures, and the line after it."""
    runs: list[list[int]] = []
    for index in (index for index, line in enumerate(lines) if "\t" in line and not line.isspace()):
        if not runs or _parts_tables(lines[runs[-1][-1]], lines[runs[-1][-1] + 1 : index], lines[index]):
            runs.append([])
        runs[-1].append(index)
    for run in runs:
        if data := [index for index in run if _holds_figures(_row(lines[index], 0))]:
            yield run[0], data[-1] + 1


def read_tabbed(lines: Sequence[str], page: int) -> Grid:
    """Return the grid of one table's lines."""
    rows: list[_Row] = []
    for line in filter(str.strip, lines):
        row = _row(line, page)
        if rows and not row.label and rows[-1].label and rows[-1].cells == 1:
            row = row._replace(label=rows.pop().label)  # A label that is a paragraph ends its line.
        rows.append(row)
    data = [row for row in rows if _holds_figures(row)]
    width = max(len(row.entries) for row in data)
    template = Counter(tuple(map(row.place, row.entries)) for row in data if len(row.entries) == width)
    return Grid([_boxes(row, template.most_common(1)[0][0]) for row in rows], page)


def _parts_tables(above: str, between: Sequence[str], below: str) -> bool:
    words = [line.strip() for line in between if line.strip()]
    if len(words) > _MOST_APART or any(len(line) > _LONGEST_LABEL or line.endswith(".") for line in words):
        return True
    # A header opens a new table, if a caption or an empty line stands before it.
    apart = bool(words) or (any("\t" not in line for line in between) and _holds_figures(_row(above, 0)))
    return apart and bool((row := _row(below, 0)).entries) and not _holds_figures(row)


def _row(line: str, page: int) -> _Row:
    texts = [clean(cell) for cell in line.split("\t")[:_MOST_CELLS]]
    cells = ((at, Paragraph(text, Look(), len(text), page, text)) for at, text in enumerate(texts) if text)
    entries = read_entries([Box(at, at + 1, 1, [paragraph]) for at, paragraph in cells])
    # A label that is indented by empty cells is known by the figures after it.
    indented = len(entries) > 1 and not entries[0].amount and len(entries[0].text) > 3 and bool(figures(entries[1:]))
    labelled = bool(entries) and (entries[0].left == 0 or indented)
    return _Row(entries[0] if labelled else None, entries[labelled:], len(texts))


def _holds_figures(row: _Row) -> bool:
    return bool(figures(row.entries))


def _boxes(row: _Row, columns: Sequence[float]) -> list[Box]:
    label, entries = row.label, row.entries
    is_header = bool(entries) and not _holds_figures(row)
    if is_header and label and label.is_year and len(entries) < len(columns):
        entries = [label, *entries]  # The empty corner was lost.
        label = None
    elif is_header and not label and len(entries) == len(columns) + 1:
        label, entries = entries[0], entries[1:]
    if is_header and len(columns) % len(entries) == 0:
        span = len(columns) // len(entries)
        spans = [(at * span, (at + 1) * span) for at in range(len(entries))]
    elif is_header and len(entries) < len(columns):
        spans = _uneven_spans(entries, len(columns))
    else:
        spans = [(at, at + 1) for at in _nearest([row.place(entry) for entry in entries], columns)]
    boxes = [_box(entry, start + 1, end + 1) for entry, (start, end) in zip(entries, spans, strict=True)]
    return [_box(label, 0, 1), *boxes] if label else boxes


def _uneven_spans(headers: Sequence[Entry], columns: int) -> list[tuple[int, int]]:
    """Return the columns under headers that do not divide them evenly.

    Years take one each, unless nothing else could cover the rest. The others share what is left.
    """
    single = [bool(YEAR.search(header.text)) and is_period(header.text) for header in headers]
    wide = single.count(False)
    widths = [1 if one else (columns - sum(single)) // wide for one in single]
    if not wide:
        widths = [columns // len(headers)] * len(headers)
    return list(pairwise(accumulate(widths, initial=0)))


def _nearest(places: Sequence[float], columns: Sequence[float]) -> list[int]:
    """Return the column of each place, keeping their order and leaving room for those that follow."""
    found: list[int] = []
    for index, place in enumerate(places):
        first = found[-1] + 1 if found else 0
        room = range(first, len(columns) - (len(places) - index) + 1)
        found.append(min(room, key=lambda at: abs(columns[at] - place), default=first))
    return found


def _box(entry: Entry, start: int, end: int) -> Box:
    return Box(start, end, 1, [Paragraph(entry.text, Look(), len(entry.text), entry.first.page, entry.text)])
