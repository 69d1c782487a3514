"""A filing's line items: each named, with this year's and last year's value and the cells that hold them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from findsum.facts.naming import Name, other_name, statement_names
from findsum.facts.statements import Row, primary_statements, rows_of, table_kind
from findsum.facts.sums import Terms, sums_in
from findsum.facts.values import Value, difference
from findsum.language.labels import NON_GAAP, REVENUE, key_words, tidy
from findsum.records import SECTIONS, Cell, Example, Table, Unit

_AT_A_DATE = re.compile(
    r"(?i)\b(?:cash and|cash,|cash equivalents|debt|working capital|liquidity|investments|securities"
    r"|assets|liabilities|borrowings|facility|notes|obligations|equity|loans?)\b|^cash$"
)
_OVER_A_YEAR = re.compile(
    r"(?i)\b(?:proceeds|(?:re)?payments?|(?:re)?purchases?|expenses?|income|loss|gains?|issuance|paid"
    r"|change|(?:in|de)crease|amortization|impairment|costs?|sales?)\b"
)
_NET_OF_COSTS = re.compile(r"income|loss|profit|earnings|margin|other")
_NOT_THE_YEAR_AS_FILED = re.compile(r"(?i)pro forma|discontinued|parent|guarantor|held for sale|quarter")
_PART_OF_A_LINE = re.compile(r"(?i)revenue|sales|cost")
_TAX = re.compile(
    r"(?i)^(?!.*(?:before|net of|after|other than|deferred|current|equity)).*\b(?:income tax"
    r"|tax(?:es)? on|provision for tax|tax (?:expense|provision|\(?benefit))"
)


@dataclass(frozen=True, slots=True)
class Part:
    """A term of a total: its sign there, how it changed as printed, and its line if it has a name."""

    sign: int
    change: float
    line: "Line | None"


@dataclass(slots=True, eq=False)
class Line:
    name: Name
    unit: Unit
    statement: str
    current: Value
    prior: Value | None
    rows: list[Row] = field(default_factory=list)  # Every row that prints it, the one that named it first.
    parts: list[Part] = field(default_factory=list)

    @property
    def at_a_date(self) -> bool:
        if self.statement != "other" or self.name.segment or self.name.part:
            return self.statement == "balance"
        whole = self.name.within or self.name.plus
        return _AT_A_DATE.search(whole) is not None and not _OVER_A_YEAR.search(whole)

    @property
    def names(self) -> tuple[str, str] | None:
        """What to call this year's size and last year's. None where the signs cannot be put into words."""
        signs = [value.amount < 0 for value in (self.current, self.prior) if value and value.amount] or [False]
        plus, minus = self.name.plus, self.name.minus
        if not any(signs):
            return plus, plus
        if minus is None or (minus == plus and not all(signs) and not self.name.activity):
            return None
        return minus if signs[0] else plus, minus if signs[-1] else plus

    @property
    def non_gaap(self) -> bool:
        return NON_GAAP.search(f"{self.name.plus} {self.name.within}") is not None

    @property
    def order(self) -> tuple[bool, int, int]:
        return self.statement == "other", self.rows[0].table.id, self.rows[0].current.row


@dataclass(frozen=True, slots=True)
class Accounts:
    lines: list[Line]
    kinds: dict[int, str]
    primary: set[int]
    revenue: Line | None


def read_accounts(example: Example) -> Accounts:
    kinds = {table.id: table_kind(table) for table in example.tables}
    primary = primary_statements(example, kinds)
    rows = {table.id: list(rows_of(table, example)) for table in example.tables}
    book = _Book()
    for kind in ("income", "balance", "cash_flow"):
        _enter_statement(
            book, [row for table_id in sorted(primary) if kinds[table_id] == kind for row in rows[table_id]], kind
        )
    _add_working_capital(book)
    stated = list(book.lines)
    others = sorted(
        (table for table in example.tables if table.id not in primary), key=lambda table: table.place not in SECTIONS
    )
    for row in [row for table in others for row in _enter_table(book, table, rows[table.id])]:
        book.join(row)
    return Accounts(book.lines, kinds, primary, _revenue(stated))


def _value(row: Row, cell: Cell) -> Value:
    return Value.of(row.table.id, cell)


def _agree(first: Value | None, second: Value | None) -> bool:
    return not (first and second) or abs(abs(first.amount) - abs(second.amount)) <= 0.501 * max(first.step, second.step)


class _Book:
    def __init__(self) -> None:
        self.lines: list[Line] = []
        self._by_size: dict[str, list[Line]] = defaultdict(list)
        self._by_name: dict[tuple[object, ...], Line] = {}

    def add(self, row: Row, name: Name | None, statement: str) -> bool:
        if not name or not row.current.unit or not (row.current.value or (row.prior and row.prior.value)):
            return False
        line = Line(
            name,
            row.current.unit,
            statement,
            _value(row, row.current),
            _value(row, row.prior) if row.prior else None,
            [row],
        )
        return line.names is not None and self.enter(line)

    def enter(self, line: Line) -> bool:
        """One name, one line: a second row of that name would read as a contradiction."""
        name = line.name
        words = (
            re.findall(r"total|other", name.plus.lower())
            if line.statement != "other"
            else re.findall("other", name.plus.lower())
        )
        key = (
            key_words(name.plus) - {"segment"} - ({"expense"} if len(key_words(name.plus)) > 2 else set()),
            *words,
            key_words(name.within),
            name.activity,
            line.unit,
            name.plus.startswith("net "),
        )
        if self._by_name.setdefault(key, line) is not line:
            return False
        self.lines.append(line)
        self._by_size[f"{abs(line.current.amount):.0e}"].append(line)
        return True

    def find(self, row: Row) -> Line | None:
        current, prior = _value(row, row.current), _value(row, row.prior) if row.prior else None
        for line in self._by_size.get(f"{abs(current.amount):.0e}", ()):
            if line.unit == row.current.unit and _agree(line.current, current) and _agree(line.prior, prior):
                telling = prior and line.prior and abs(current.amount) >= 100 * current.step
                if telling or key_words(row.current.row_name) & key_words(line.name.plus):
                    return line
        return None

    def line_of(self, row: Row) -> Line | None:
        return next((line for line in reversed(self.lines) if any(other is row for other in line.rows)), None)

    def join(self, row: Row) -> bool:
        if line := self.find(row):
            line.rows.append(row)
        return line is not None

    def contradicts(self, row: Row) -> bool:
        """A line that differs from the statements' marks a table about a part of the company."""
        if row.scope or row.current.unit != "money" or self.find(row):
            return False
        words = key_words(tidy(row.label))
        headline = words in (
            {"revenue"},
            {"income"},
            {"operating", "income"},
            {"gross", "income"},
            {"operating", "revenue"},
        )
        restated = not any(map(_PART_OF_A_LINE.search, row.groups)) and any(
            words - {"expense"} == key_words(line.name.plus) - {"expense"} != set()
            for line in self.lines
            if line.statement == "income"
        )
        return headline or restated or words == {"asset"} or {"segment", "income"} <= words


def _enter_statement(book: _Book, rows: Sequence[Row], kind: str) -> None:
    for index, (row, name) in enumerate(zip(rows, statement_names(rows, kind), strict=True)):
        if kind == "income" and name and _TAX.match(row.label) and not name.within:
            name = _tax_name(rows, index) or name
        if not (kind == "income" and name and name.plus == name.minus and _is_a_credit(rows, index)):
            book.add(row, name, kind)
    for index, terms in sums_in(rows, signed=True).items() if kind == "income" else ():
        if total := book.line_of(rows[index]):
            total.parts = _parts(book, rows, terms, 1)


def _enter_table(book: _Book, table: Table, rows: Sequence[Row]) -> list[Row]:
    """Returns the rows that got no line."""
    usable = re.match(r"roo|liquidity|mda|notes|item8", table.place) and not _NOT_THE_YEAR_AS_FILED.search(table.title)
    totals = {
        index: (line, terms)
        for index, terms in (sums_in(rows, signed=False).items() if usable else ())
        if (line := book.find(rows[index])) and line.statement == "income" and not _NET_OF_COSTS.search(line.name.plus)
    }
    wholes = {index: line.name.plus for line, terms in totals.values() for _, index in terms}
    consolidated = not any(book.contradicts(row) for row in rows)
    unnamed = []
    for index, row in enumerate(rows):
        if not book.join(row):
            name = other_name(row, wholes.get(index), consolidated) if usable and row.prior else None
            unnamed += [] if book.add(row, name, "other") else [row]
    for index, (line, terms) in totals.items():
        same_sign = (rows[index].current.value or 0) * line.current.amount > 0
        line.parts = line.parts or _parts(book, rows, terms, 1 if same_sign else -1)
    return unnamed


def _parts(book: _Book, rows: Sequence[Row], terms: Terms, sign: int) -> list[Part]:
    changes = (
        (rows[index].current.value or 0) - ((prior.value or 0) if (prior := rows[index].prior) else 0)
        for _, index in terms
    )
    return [
        Part(sign * own, change, book.line_of(rows[index])) for (own, index), change in zip(terms, changes, strict=True)
    ]


def _tax_name(statement: Sequence[Row], index: int) -> Name | None:
    """Labels cannot be trusted on the sign of tax, but the lines above and below it can."""
    if not 0 < index < len(statement) - 1:
        return None
    for period in ("current", "prior"):
        before, tax, after = (getattr(row, period) for row in statement[index - 1 : index + 2])
        if before and tax and after and tax.value:
            step = 1.01 * _value(statement[index], tax).step
            if abs(before.value - tax.value - after.value) <= step:
                return Name("income tax expense", "income tax benefit")
            if abs(before.value + tax.value - after.value) <= step:
                return Name("income tax benefit", "income tax expense")
    return None


def _is_a_credit(statement: Sequence[Row], index: int) -> bool:
    """A negative cost among positive ones is a recovery, which its label does not name."""
    row, above = statement[index], statement[:index]
    if (row.current.value or 0) >= 0 or re.search(
        r"(?i)income|gain|interest|net loss|operati\w+ loss|loss (?:from|before)|other|tax", row.label
    ):
        return False
    costs = [other.current.value or 0 for other in above if re.search(r"(?i)cost|expenses|administrative", other.label)]
    closed = any(re.search(r"(?i)from operations|operating \(?(?:income|loss|profit)", other.label) for other in above)
    return not closed and bool(costs) and costs[0] > 0


def _add_working_capital(book: _Book) -> None:
    assets, liabilities = (
        next((line for line in book.lines if line.name.plus == f"total current {side}"), None)
        for side in ("assets", "liabilities")
    )
    if not assets or not liabilities:
        return

    prior = difference(assets.prior, liabilities.prior) if assets.prior and liabilities.prior else None
    name = Name("working capital", "working capital deficit")
    book.enter(Line(name, "money", "balance", difference(assets.current, liabilities.current), prior, assets.rows[:1]))


def _revenue(lines: Sequence[Line]) -> Line | None:
    tops = [
        line
        for line in lines
        if line.statement == "income" and line.unit == "money" and not (line.name.within or line.name.part)
    ]
    named = [
        line
        for line in tops
        if REVENUE.match(line.name.plus) or re.match(r"total (?:\w+ )?(?:revenues?|sales)\b", line.name.plus)
    ]
    kinds = [line for line in tops if re.match(r"(?!.*cost).*(?:revenues?|sales)(?:$|,| [-–—])", line.name.plus)]
    return max(named or (kinds if len(kinds) == 1 else []), key=lambda line: line.current.amount, default=None)
