"""One primary statement: its rows, and which of them is which concept."""

from dataclasses import dataclass, field

from findsum.facts.concepts import Concept, Statement
from findsum.facts.rows import Row
from findsum.facts.sums import Addends
from findsum.facts.tables import ReadTable
from findsum.facts.ties import holds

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
    twin: "PrimaryStatement | None" = None  # A 10-Q may print its quarter and its year to date as two statements.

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
