"""A line item: one thing that a filing measures, with its value in each period."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from findsum.facts.concepts import Concept, label_pattern
from findsum.facts.rows import Row
from findsum.facts.values import Value
from findsum.periods.calendar import Calendar, Period
from findsum.records import Unit

_A_BALANCE = re.compile(
    r"(?i)\b(?:cash and|cash,|cash equivalents|debt|working capital|liquidity|investments|securities"
    r"|assets|liabilities|borrowings|facility|notes|obligations|equity|loans?)\b|^cash$"
)
_A_FLOW = re.compile(
    r"(?i)\b(?:proceeds|(?:re)?payments?|(?:re)?purchases?|expenses?|income|loss|gains?|issuance|paid"
    r"|change|(?:in|de)crease|amortization|impairment|costs?|sales?)\b"
)


@dataclass(frozen=True, slots=True)
class Name:
    """What a sentence calls an item. `plus` and `minus` name the size of a positive and a negative printed figure."""

    plus: str
    minus: str | None
    within: str = ""  # The line that it is a part of, which the sentence must also name.
    owner: str = ""  # Its segment, product or region, which `plus` names too.
    part: bool = False  # It is a part of a line, and says so in `plus`.
    activity: str = ""  # In the cash flow statement: operating, investing or financing.


@dataclass(frozen=True, slots=True)
class Part:
    """An addend of a total: its sign there, how it changed as printed, and its item if it has a name."""

    sign: int
    change: float
    item: "LineItem | None"


@dataclass(eq=False)
class LineItem:
    """`printed` has its figures with the page's signs, and `values` with XBRL's, where it has a `concept`.

    `scope` is None for the whole company. `period` is the report's own, and `base` the one that it is compared with.
    """

    concept: Concept | None
    name: Name
    scope: str | None
    unit: Unit | None
    currency: str | None
    statement: str  # "other" outside the primary statements.
    printed: dict[Period | None, Value]
    period: Period | None
    base: Period | None
    sign: int = 1
    rows: list[Row] = field(default_factory=list)  # Every row that prints it, the one that named it first.
    parts: list[Part] = field(default_factory=list)
    derivation: str | None = None  # Its formula in words, where no cell prints it.

    @cached_property
    def values(self) -> dict[Period, Value]:
        return {period: value if self.sign > 0 else -value for period, value in self.printed.items() if period}

    @property
    def current(self) -> Value:
        """As printed. Only an item with a `period` has one."""
        return self.printed[self.period]

    @property
    def prior(self) -> Value | None:
        return self.printed[self.base] if self.base else None

    @property
    def is_nil(self) -> bool:
        """Whether it is zero in both the periods compared."""
        return not (self.current.amount or (self.prior and self.prior.amount))

    @property
    def is_balance(self) -> bool:
        return self.period is not None and self.period.start is None

    @property
    def names(self) -> tuple[str, str] | None:
        """What to call the current size and the prior one. None where the signs cannot be put into words."""
        signs = [value.amount < 0 for value in (self.current, self.prior) if value and value.amount] or [False]
        plus, minus = self.name.plus, self.name.minus
        if not any(signs):
            return plus, plus
        if minus is None or (minus == plus and not all(signs) and not self.name.activity):
            return None
        return minus if signs[0] else plus, minus if signs[-1] else plus

    @property
    def non_gaap(self) -> bool:
        return label_pattern("non_gaap").search(f"{self.name.plus} {self.name.within}") is not None

    @property
    def order(self) -> tuple[bool, int, int]:
        return self.statement == "other", self.rows[0].table.id, self.rows[0].first.row

    def is_a(self, *concepts: str) -> bool:
        """Whether it is one of these concepts, for the whole company."""
        return self.concept is not None and self.concept.id in concepts and self.scope is None


def item_of(
    row: Row, name: Name, statement: str, calendar: Calendar, concept: Concept | None = None, sign: int = 1
) -> LineItem:
    """A row's item. It leaves out a period whose length cannot be told."""
    is_balance = concept.is_balance if concept else _is_balance(row, name, statement)
    periods = {
        period: own
        for period in row.cells
        if period and (own := period.balance if is_balance else calendar.as_flow(period))
    }
    printed: dict[Period | None, Value] = {own: row.value(period) for period, own in reversed(periods.items())}
    period, base = calendar.compared(printed)
    scope = name.owner or None
    return LineItem(concept, name, scope, row.unit, row.first.currency, statement, printed, period, base, sign, [row])


def _is_balance(row: Row, name: Name, statement: str) -> bool:
    if statement != "other":
        return statement == "balance"
    if row.first.tag:
        return row.first.start is None
    whole = name.within or name.plus
    return not (name.owner or name.part) and _A_BALANCE.search(whole) is not None and not _A_FLOW.search(whole)
