"""A table's rows, each with one cell for each of its periods."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from findsum.facts.values import Value
from findsum.language.lexicon import CHANGE_HEADER
from findsum.periods.calendar import LENGTH, YEAR_TO_DATE, Calendar, Period, length_in
from findsum.periods.dates import MONTH
from findsum.records import GROUP_SEPARATOR, Cell, Table, Unit

_DATE_WORDS = re.compile(
    rf"(?i)\b(?:{MONTH}|for|the|as|of|at|and|or|fiscal|fy\d*|calendar|years?|months|weeks?|periods?"
    rf"|end(?:ed|ing)?|twelve|fifty|two|three|from|through|to|inception|first|second|third|fourth"
    r"|\d+(?:st|nd|rd|th)?|amounts?|total|consolidated|actual|(?:un)?audited|restated|revised|successor"
    r"|reported|dollars|balance|note)\b|[^\w&/. -]|(?<![a-z])[-/.]|[-/](?![a-z])"
)


@dataclass(slots=True, eq=False)
class Row:
    """`scope` is what its columns say besides their periods: a segment, say, or "Level 2".

    A printed row under several scopes, or in several units, is several rows. Undated cells have the period None.
    """

    table: Table
    groups: tuple[str, ...]
    label: str
    scope: str
    unit: Unit | None
    cells: dict[Period | None, Cell]
    period: Period | None = None  # The report's own, if the row has it.
    base: Period | None = None  # The one that it is compared with.
    ambiguous: bool = False  # Its table prints another figure under the same names and period.
    printed_changes: list[Cell] = field(default_factory=list)

    @property
    def first(self) -> Cell:
        """Its cell of the report's own period, or else the leftmost."""
        return self.cells[self.period] if self.period else next(iter(self.cells.values()))

    @property
    def current(self) -> Value | None:
        return self.value(self.period) if self.period else None

    @property
    def prior(self) -> Value | None:
        return self.value(self.base) if self.base else None

    @property
    def is_current(self) -> bool:
        """Whether it gives one figure, in a known unit, for the report's own period."""
        return bool(self.period and self.unit) and not self.ambiguous

    @property
    def holds_changes(self) -> bool:
        return _heads_changes(self.scope)

    def value(self, period: Period | None) -> Value:
        return Value.of(self.table.id, self.cells[period])

    def value_in(self, period: Period) -> Value | None:
        """Its value in that period, if it has one. A cell whose length is not known goes by its end."""
        if period in self.cells:
            return self.value(period)
        alike = (one for one in self.cells if one and one.end == period.end and None in (one.start, period.start))
        return next(map(self.value, alike), None)


def rows_of(table: Table, calendar: Calendar, caption: str = "") -> list[Row]:
    printed: dict[tuple[int, str, Unit | None], list[tuple[Period | None, Cell]]] = defaultdict(list)
    changes: dict[int, list[Cell]] = defaultdict(list)
    dated = [
        pair for pair in zip(calendar.periods_of(table, caption), table.cells, strict=True) if pair[1].value is not None
    ]
    scopes = _scopes({(period, cell.column_name) for period, cell in dated})
    for period, cell in dated:
        printed[cell.row, scopes[cell.column_name], cell.unit].append((period, cell))
        if _heads_changes(scopes[cell.column_name]):
            changes[cell.row].append(cell)
    rows = _with_blocks_joined([row for key, cells in printed.items() for row in _split(table, *key[1:], cells)])
    for row in rows:
        row.period, row.base = calendar.compared(row.cells)
        if changes and not row.holds_changes:
            row.printed_changes = [
                one for at in sorted({cell.row for cell in row.cells.values()}) for one in changes[at]
            ]
    return rows


def _scopes(columns: set[tuple[Period | None, str]]) -> dict[str, str]:
    """Each column's scope. Words such as "Predecessor" are none where they only tell one period from another."""
    scopes = {name: scope_of(name) for _, name in columns}
    by_end = {(period.end, scopes[name]) for period, name in columns if period and not _heads_changes(scopes[name])}
    used = {scope for _, scope in by_end}
    if "" in used and len(by_end) == len({end for end, _ in by_end}):
        return {name: "" if scope in used else scope for name, scope in scopes.items()}
    return scopes


def _split(table: Table, scope: str, unit: Unit | None, cells: list[tuple[Period | None, Cell]]) -> Iterator[Row]:
    """Where a period comes twice, its second cell starts a second row."""
    layers: list[dict[Period | None, Cell]] = []
    depths: dict[Period | None, int] = defaultdict(int)
    ambiguous = False
    for period, cell in cells:
        if depths[period] and period and layers[0][period].value == cell.value:
            continue
        if depths[period] and period:
            other = layers[0][period].tag
            ambiguous = ambiguous or not (cell.tag and other) or cell.tag[:2] == other[:2]
        if depths[period] == len(layers):
            layers.append({})
        layers[depths[period]][period] = cell
        depths[period] += 1
    *groups, label = _undated(cells[0][1].row_name)
    return (Row(table, tuple(groups), label, scope, unit, layer, ambiguous=ambiguous) for layer in layers)


def _with_blocks_joined(rows: list[Row]) -> list[Row]:
    """Where each period has its own block of rows, a row finds its twins by name."""
    by_name: dict[tuple[object, ...], list[Row]] = defaultdict(list)
    for row in rows:
        by_name[row.groups, row.label, row.scope, row.unit].append(row)
    joined = set()
    for first, *twins in by_name.values():
        periods = [period for row in (first, *twins) for period in row.cells] if twins else []
        if twins and None not in periods and len(set(periods)) == len(periods):
            for twin in twins:
                first.cells |= twin.cells
            joined.update(twins)
    return [row for row in rows if row not in joined]


@lru_cache(maxsize=4096)
def scope_of(column_name: str) -> str:
    """A column's name without its period."""
    if re.search(r"(?i)\band consolidated (?:affiliates|subsidiaries|companies)", column_name):
        return ""
    words = LENGTH.sub(" ", column_name).split()
    kept = [at for at, word in enumerate(words) if _DATE_WORDS.sub("", word).strip(".-")]
    inner = (
        (
            word if word.lower() in ("and", "of", "to") else _DATE_WORDS.sub(" ", word)
            for word in words[kept[0] : kept[-1] + 1]
        )
        if kept
        else ()
    )
    return " ".join(" ".join(inner).split())


def is_other_length(column_name: str, calendar: Calendar) -> bool:
    """Whether a column covers less or more than the report does, as a 10-K's quarters do."""
    return length_in(column_name) not in (None, YEAR_TO_DATE, *calendar.lengths)


@lru_cache(maxsize=4096)
def _heads_changes(scope: str) -> bool:
    return bool(scope) and CHANGE_HEADER.search(scope) is not None


@lru_cache(maxsize=8192)
def _undated(row_name: str) -> tuple[str, ...]:
    *groups, label = row_name.split(GROUP_SEPARATOR)
    return (*(group for group in groups if scope_of(group)), label)
