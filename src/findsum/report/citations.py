"""A table's cell as a reader would cite it: by its table's title, its row's group and its period."""

from dataclasses import dataclass

from findsum.dates import YEAR
from findsum.facts.accounts import Accounts
from findsum.facts.formatting import SCALE_NAMES
from findsum.facts.rows import scope_of
from findsum.periods import Calendar, Period, in_words
from findsum.records import GROUP_SEPARATOR, Cell, Table
from findsum.report.outline import Outline


@dataclass(frozen=True, slots=True, eq=False)
class CitedTable:
    """`filing` names the filing that prints it."""

    table: Table
    title: tuple[str, ...]
    filing: str


@dataclass(frozen=True, slots=True)
class Citation:
    table: CitedTable
    cell: Cell
    period: str

    @property
    def figure(self) -> str:
        """As printed, with its table's scale."""
        bare = not any(map(str.isalpha, self.cell.text)) and any(map(str.isdigit, self.cell.text))
        return f"{self.cell.text} {SCALE_NAMES.get(self.cell.scale, '') * bare}".rstrip()

    @property
    def label(self) -> str:
        return self.cell.row_name.rpartition(GROUP_SEPARATOR)[2].strip(" :")

    @property
    def row(self) -> str:
        """Its label after its groups, but for a group that only gives its period again."""
        groups = [one.strip(" :") for one in self.cell.row_name.split(GROUP_SEPARATOR)[:-1]]
        dating = [one for one in groups if self.period and YEAR.search(one) and not scope_of(one)]
        return " › ".join(one for one in (*groups, self.label) if one and one not in dating)

    @property
    def column(self) -> str:
        """Its period, and the printed header where that says something else too."""
        name = self.cell.column_name
        header = f"column “{name}”" if name and (scope_of(name) or not self.period) else ""
        return ", ".join(filter(None, (self.period, header)))

    @property
    def where(self) -> str:
        """Its row, its column and its page."""
        return ", ".join(filter(None, (self.row, self.column, f"page {self.cell.page}" if self.cell.page else "")))


class Citations:
    """Those of one filing. A table is read when a cell of it is first asked for."""

    def __init__(self, name: str, accounts: Accounts, outline: Outline) -> None:
        self._name, self._accounts, self._outline = name, accounts, outline
        self._read: dict[int, dict[tuple[int, int], Citation]] = {}
        # An item knows whether it is a flow or a balance, even where its column gives only a year.
        self._periods = {
            id(cell): period
            for item in accounts.standard.values()
            for period, value in item.values.items()
            for _, cell in value.cells
        }

    def of(self, table: int, row: int, column: int) -> Citation:
        if table not in self._read:
            self._read[table] = self._of_table(table)
        return self._read[table][row, column]

    def _of_table(self, table_id: int) -> dict[tuple[int, int], Citation]:
        read, calendar = self._accounts.tables[table_id], self._accounts.calendar
        cited, found = CitedTable(read.table, self._outline.title(table_id), self._name), {}
        for cell, period in zip(read.table.cells, calendar.periods_of(read.table, read.caption.text), strict=True):
            if period and not (period.start or cell.tag or read.kind == "balance"):
                period = calendar.as_flow(period) if read.kind in ("income", "cash_flow") else None
            period = self._periods.get(id(cell), period)
            found[cell.row, cell.column] = Citation(cited, cell, _period_in_words(period, calendar) if period else "")
        return found


def _period_in_words(period: Period, calendar: Calendar) -> str:
    """It gives no day that the filing does not print."""
    printed = period.end in calendar.closings or period.end == calendar.end
    if period.length == 12:
        return f"year ended {in_words(period.end)}" if printed else f"fiscal year {period.fiscal_year}"
    day = in_words(period.end) if printed else f"{in_words(period.end).split()[0]} {period.end.year}"
    if period.start:
        return f"{period.length} months ended {day}"
    return f"as of {day}" if printed or calendar.months != 12 else f"end of fiscal year {period.fiscal_year}"
