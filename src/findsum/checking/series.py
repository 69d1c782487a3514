"""A filing's table rows, each as one item's values by year."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from findsum.facts.items import Line
from findsum.facts.statements import scope_of, years_back
from findsum.facts.values import Value
from findsum.language.labels import tidy
from findsum.language.terms import CONCEPTS, DOWN, EITHER_WAY, GENERIC, SIGNED, UP, Terms, polarity_of, terms_of
from findsum.periods import Calendar
from findsum.records import GROUP_SEPARATOR, Cell, Table, Unit
from findsum.selection.document import Document

MOVES = re.compile(rf"(?i)\b(?:{UP}|{DOWN}|{EITHER_WAY}|var|inc|dec|chg|yoy|vs|favorable|impact|difference)\b")


@dataclass(slots=True, eq=False)
class Series:
    """`values` are by age, with None for undated ones. `changes` are the row's cells under a heading such as "Change".

    `name` is the row's own. `scope` narrows it, as a segment does. `around` is all that the table says of it.
    """

    label: str
    name: Terms
    scope: Terms
    around: Terms
    unit: Unit | None
    values: dict[int | None, list[Value]]
    changes: list[Value] = field(default_factory=list)
    table: int | None = None
    stated: bool = False  # In the primary statements.
    of_moves: bool = False  # Its values are themselves changes.
    sign_of_a_rise: int = 0  # For those: a cash flow statement prints a rise in an asset as negative.
    says: int = 0  # The polarity of its label.

    def polarity(self, value: Value) -> int:
        """0 where a sign can mean either a loss or a deduction."""
        if not self.name & SIGNED or not value.amount:
            return 0
        unsigned = self.says < 0 and all(one.amount >= 0 for values in self.values.values() for one in values)
        return -1 if value.amount < 0 or unsigned else 1


def read_series(document: Document, calendar: Calendar) -> list[Series]:
    accounts = document.accounts
    rows = [
        one
        for table in document.example.tables
        for one in _of_table(table, _ages(table, document, calendar), accounts.kinds[table.id])
    ]
    for one in rows:
        one.stated = one.table in accounts.primary
    _name_breakdowns(rows)
    return [*sorted(rows, key=lambda one: not one.stated), *map(_of_line, accounts.lines)]


def _name_breakdowns(rows: Sequence[Series]) -> None:
    """A table of bare names, such as regions, is about whichever line of the statements it adds up to."""
    sizes = {
        (age, f"{abs(value.amount):.2e}"): one.name & CONCEPTS
        for one in rows
        if one.stated and one.unit == "money"
        for age, values in one.values.items()
        for value in values
        if value.amount and one.name & CONCEPTS
    }
    for _, table in groupby(rows, lambda one: one.table):
        bare = [one for one in table if not one.around & CONCEPTS and not one.stated]
        for one in bare:
            found = [sizes.get((age, f"{abs(values[0].amount):.2e}")) for age, values in one.values.items()]
            if len(found) > 1 and found[0] and len(set(found)) == 1:
                for other in bare:
                    other.around |= found[0]


def _ages(table: Table, document: Document, calendar: Calendar) -> dict[str | None, int]:
    dates = {cell.date for cell in table.cells if cell.date and len(cell.date) == 10}
    within = {date: calendar.age_of_day(int(date[:4]), int(date[5:7]), int(date[8:])) for date in dates}
    return {**within, **years_back(table, document.example)}  # type: ignore[dict-item]


def _of_table(table: Table, ages: dict[str | None, int], kind: str) -> Iterator[Series]:
    found: dict[tuple[object, ...], Series] = {}
    title, above, changes = terms_of(table.title), "", []
    for cells in _rows(table):
        *groups, label = cells[0].row_name.split(GROUP_SEPARATOR)
        # "Total" and "Percent of revenue" take their name from the rows above.
        shown = label if terms_of(label) else (" ".join(groups[-1:]) if _is_total(label) else above) or table.title
        above, grouped = shown, terms_of(" ; ".join(groups))
        for cell in cells:
            value = Value.of(table.id, cell)
            if MOVES.search(cell.column_name):
                changes.append(value)
            columns = terms_of(cell.column_name) | ({"quarter"} if scope_of(cell.column_name) is None else set())
            name = terms_of(tidy(shown)) or terms_of(shown)
            # A row that names only a date, as in a roll-forward, is about what its column or its table names.
            name = name if name - {"balance", "beginning"} else name | (columns or title)
            age = ages.get(cell.date)
            key: tuple[object, ...] = (name, grouped, columns, cell.unit, bool(MOVES.search(cell.column_name)))
            if key not in found:
                moves = kind == "cash_flow" or MOVES.search(f"{cell.row_name} {cell.column_name} {table.title}")
                around = name | terms_of(cell.row_name) | columns | title
                scope = (grouped | columns) - CONCEPTS - GENERIC - name
                where = f" ({scope_of(cell.column_name) or cell.column_name})" if columns else ""
                full = f"{', '.join([*groups[-1:], tidy(shown)] if scope else [tidy(shown)])}{where}"
                found[key] = Series(full, name, scope, around, cell.unit, defaultdict(list), [], table.id)
                found[key].of_moves, found[key].says = bool(moves) and not name & SIGNED, polarity_of(label)
                found[key].sign_of_a_rise = _sign_of_a_rise(cell.row_name) if kind == "cash_flow" else 0
            found[key].values[age].append(value)
    by_row = defaultdict(list)
    for value in changes:
        by_row[value.cells[0][1].row].append(value)
    for key, series in found.items():
        rows = {value.cells[0][1].row for values in series.values.values() for value in values}
        series.changes = [] if key[-1] else [value for row in sorted(rows) for value in by_row[row]]
        if key[-1] and _has_two_years(found, rows):
            continue
        series.values = dict(series.values)
        yield series


def _is_total(label: str) -> bool:
    return not label or bool(re.match(r"(?i)(?:sub)?total|consolidated", label))


def _sign_of_a_rise(row_name: str) -> int:
    label = row_name.lower().rpartition(GROUP_SEPARATOR)[2]
    if re.search(r"(?:crease|change)\)? in cash", label):
        return -1 if "decrease" in label and "increase" not in label else 1
    if not re.search("change|crease", row_name.lower()) or "cash used" in label:
        return 0
    return bool(re.search("payable|accrued|liabilit|deferred rev|unearned", label)) - bool(
        re.search("receivable|inventor|prepaid|assets", label)
    )


def _has_two_years(found: dict[tuple[object, ...], Series], rows: set[int]) -> bool:
    """Then a printed change is known by the years that it fits."""
    return any(
        not key[-1] and len(one.values) > 1 and next(iter(one.values.values()))[0].cells[0][1].row in rows
        for key, one in found.items()
    )


def _rows(table: Table) -> Iterator[Sequence[Cell]]:
    rows = defaultdict(list)
    for cell in table.cells:
        if cell.value is not None:
            rows[cell.row].append(cell)
    return iter(rows.values())


def _of_line(line: Line) -> Series:
    """Under the name that our own summaries give it, which is often fuller than its row's."""
    name, within = terms_of(" ; ".join(line.names or [line.name.plus])), terms_of(line.name.within)
    values: dict[int | None, list[Value]] = {age: [one] for age, one in enumerate((line.current, line.prior)) if one}
    label = ", ".join(filter(None, (line.name.within, line.name.plus)))
    scope = within - CONCEPTS - GENERIC
    series = Series(label[:1].upper() + label[1:], name, scope, name | within, line.unit, values)
    series.stated, series.says = line.statement != "other", polarity_of(line.name.plus)
    return series
