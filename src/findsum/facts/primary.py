"""One primary statement: its rows, and which of them is which concept."""

import re
from dataclasses import dataclass, field

from findsum.facts.concepts import Concept, Statement
from findsum.facts.rows import Row
from findsum.facts.sums import Addends
from findsum.facts.tables import ReadTable
from findsum.facts.ties import FLOWS, holds

MOST_ROWS = 400

# A whole statement has one of each of these groups.
_CORE: dict[Statement, tuple[tuple[str, ...], ...]] = {
    "income": (
        ("net_income", "net_income_including_noncontrolling"),
        ("revenue", "net_interest_income", "operating_income", "operating_expenses", "general_and_administrative"),
    ),
    "balance": (("total_assets",), ("liabilities_and_equity", "total_liabilities", "equity")),
    "cash_flow": (("operating_cash_flow",), ("financing_cash_flow", "change_in_cash")),
}


@dataclass(slots=True, eq=False)
class PrimaryStatement:
    """`signs` turn the printed figures of each concept's row into XBRL's."""

    kind: Statement
    tables: list[ReadTable]
    rows: list[Row]
    sums: dict[int, Addends]
    concepts: dict[Concept, Row] = field(default_factory=dict)
    signs: dict[Concept, int] = field(default_factory=dict)
    summed: dict[Concept, list[Row]] = field(default_factory=dict)  # The concepts that take several rows.
    twin: "PrimaryStatement | None" = None  # A 10-Q may print its quarter and its year to date as two statements.

    @property
    def money_rows(self) -> list[Row]:
        """Its rows of money, with those that are blank in the report's own period."""
        scope = self.rows[0].scope if self.rows else ""
        rows = (row for table in self.tables for row in table.rows)
        return [row for row in rows if row.unit == "money" and row.scope == scope and not row.ambiguous][:MOST_ROWS]

    def activity_rows(self, activity: str) -> list[Row]:
        """A cash flow statement's rows between the total of the activity before and that activity's own."""
        rows, totals = self.money_rows, {one.id: row for one, row in self.concepts.items() if one.id in FLOWS}
        own = totals.get(f"{activity}_cash_flow")
        if own is None or own not in rows:
            return []
        rows = rows[: rows.index(own)]
        closing = (at for at, row in enumerate(rows) if row in totals.values() or _closes_another(row, activity))
        return rows[max(closing, default=len(rows)) + 1 :]

    def amounts(self) -> dict[str, tuple[float, float]]:
        """Each concept's current amount, signed, and the worth of its last digit."""
        values = ((concept, row.current) for concept, row in self.concepts.items())
        return {concept.id: (self.signs[concept] * value.amount, value.step) for concept, value in values if value}

    def effect(self, row: Row) -> int:
        """1 if a positive figure in the row adds to net income, -1 if it takes from it, and 0 if no sum tells."""
        totals = {at: (total, sign) for total, addends in self.sums.items() for sign, at in addends}
        results = {own: self.signs[concept] for concept, own in self.concepts.items() if concept.sign == "result"}
        at, effect = self.rows.index(row), 1
        while at in totals:
            at, sign = totals[at]
            effect *= sign
            if self.rows[at] in results:
                return effect * results[self.rows[at]]
        return 0

    @property
    def coverage(self) -> float:
        ids = {concept.id for concept in self.concepts}
        return sum(not ids.isdisjoint(group) for group in _CORE[self.kind]) / len(_CORE[self.kind])

    @property
    def ties(self) -> bool | None:
        """Whether its identity holds; None where it lacks the rows to tell."""
        return holds(self.kind, self.amounts())


def _closes_another(row: Row, activity: str) -> bool:
    named = re.search(r"(?i)^(?!other).*\b(operating|investing|financing) activities", row.label)
    return named is not None and named[1].lower() != activity
