"""A table's cell as a reader would cite it: by its table's title, its row's group, its period and its column."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from findsum.facts.accounts import Accounts
from findsum.facts.formatting import SCALE_NAMES
from findsum.facts.rows import scope_of
from findsum.periods.calendar import Calendar, Period, in_words
from findsum.periods.dates import YEAR
from findsum.records import Cell, Table
from findsum.report.outline import Outline
from findsum.report.row_names import RowName, row_names
from findsum.report.statements import ended


@dataclass(frozen=True, slots=True, eq=False)
class CitedTable:
    """`filing` names the filing that prints it, and `rows` has each row's name by its index."""

    table: Table
    title: tuple[str, ...]
    filing: str
    rows: Mapping[int, RowName]

    @property
    def scale(self) -> str:
        """As in "in millions, except per share". Empty for whole units."""
        cells = [cell for cell in self.table.cells if cell.value and cell.unit != "percent"]
        amounts = Counter(cell.scale for cell in cells if cell.unit == "money") or Counter(one.scale for one in cells)
        power = max(amounts, key=amounts.__getitem__, default=0)
        others = {cell.unit for cell in cells if cell.scale != power}
        names = {"shares": "shares", "per_share": "per share"}
        but = " and ".join(name for unit, name in names.items() if unit in others)
        but = "where the table says otherwise" if "money" in others else but
        return f"in {SCALE_NAMES[power]}s{f', except {but}' if but else ''}" if SCALE_NAMES.get(power) else ""


@dataclass(frozen=True, slots=True)
class Citation:
    """`period` is in words. `header` is the column's, where the period alone does not lead to the cell."""

    table: CitedTable
    cell: Cell
    period: str
    header: str

    @property
    def figure(self) -> str:
        """As printed, with its table's scale."""
        bare = not any(map(str.isalpha, self.cell.text)) and any(map(str.isdigit, self.cell.text))
        return f"{self.cell.text} {SCALE_NAMES.get(self.cell.scale, '') * bare}".rstrip()

    @property
    def label(self) -> str:
        return self.table.rows[self.cell.row].label

    @property
    def row(self) -> str:
        """Its label after its groups, but for a group that only gives its period again."""
        groups = (one for one in self.table.rows[self.cell.row].groups if not _restates(one, self.period))
        return " › ".join(filter(None, (*groups, self._printed_label)))

    @property
    def column(self) -> str:
        return ", ".join(filter(None, (self.period, self.header and f"column “{self.header}”")))

    @property
    def where(self) -> str:
        """Its row, its column and its page."""
        return ", ".join(filter(None, (self.row, self.column, f"page {self.cell.page}" if self.cell.page else "")))

    @property
    def _printed_label(self) -> str:
        """A year would be taken for the period, and so is called a row. A total may have no label at all."""
        if self.label:
            return f"row “{self.label}”" if YEAR.search(self.label) and not scope_of(self.label) else self.label
        above = [name.label for row, name in self.table.rows.items() if row < self.cell.row and name.label]
        return f"the row with no label below “{above[-1]}”" if above else ""


class Citations:
    """Those of one filing. A table is read when a cell of it is first asked for."""

    def __init__(self, name: str, accounts: Accounts, outline: Outline) -> None:
        self.name, self._accounts, self._outline = name, accounts, outline
        self._read: dict[int, dict[tuple[int, int], Citation]] = {}
        # An item knows whether it is a flow or a balance, even where its column gives only a year, and its scale.
        self._of_items = {
            (table, cell.row, cell.column): (cell, period)
            for item in accounts.standard.values()
            for period, value in item.values.items()
            for table, cell in value.cells
        }

    def of(self, table: int, row: int, column: int) -> Citation:
        if table not in self._read:
            self._read[table] = self._of_table(table)
        return self._read[table][row, column]

    def _of_table(self, table_id: int) -> dict[tuple[int, int], Citation]:
        table, calendar = self._accounts.tables[table_id].table, self._accounts.calendar
        cited = CitedTable(table, self._outline.title(table_id), self.name, row_names(table_id, self._accounts))
        dated = self._dated_cells(table_id)
        alike, found = Counter((cell.row, period) for cell, period in dated), {}
        for cell, period in dated:
            words = _period_in_words(period, calendar) if period else ""
            header = "" if alike[cell.row, period] == 1 and _restates(cell.column_name, words) else cell.column_name
            found[cell.row, cell.column] = Citation(cited, cell, words, header)
        return found

    def _dated_cells(self, table_id: int) -> list[tuple[Cell, Period | None]]:
        read, calendar, dated = self._accounts.tables[table_id], self._accounts.calendar, []
        for cell, period in zip(read.table.cells, calendar.periods_of(read.table, read.caption.text), strict=True):
            if period and not (period.start or cell.tag or read.kind == "balance"):
                period = calendar.as_flow(period) if read.kind in ("income", "cash_flow") else None
            dated.append(self._of_items.get((table_id, cell.row, cell.column), (cell, period)))
        return dated


def _restates(printed: str, period: str) -> bool:
    """Whether a header or a group says no more than the period does. That of a payment due names a later year."""
    years = {one[0] for one in YEAR.finditer(printed)}
    return bool(years) and not scope_of(printed) and all(year in period for year in years)


def _period_in_words(period: Period, calendar: Calendar) -> str:
    """It gives no day that the filing does not print."""
    printed = period.end in calendar.closings or period.end == calendar.end
    if period.start and not period.is_whole:
        return f"{in_words(period.start)} to {in_words(period.end)}"
    if period.length == 12:
        return f"year ended {in_words(period.end)}" if printed else f"fiscal year {period.fiscal_year}"
    day = in_words(period.end, exact=printed)
    if period.start:
        return f"{ended(period)} {day}"
    return f"as of {day}" if printed or calendar.months != 12 else f"end of fiscal year {period.fiscal_year}"
