"""The primary statements: which tables they are, and which of their rows is which concept."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from findsum.facts.concept_model import ConceptModel
from findsum.facts.concepts import CONCEPTS, STATEMENTS, Concept, Statement, label_pattern, title_pattern
from findsum.facts.rows import Row
from findsum.facts.signs import signs_of
from findsum.facts.sums import Addends, sums_in
from findsum.facts.tables import ReadTable
from findsum.facts.tags import best_tagged, concepts_of, members_of, tag_of
from findsum.facts.ties import IDENTITIES, holds
from findsum.language.labels import tidy
from findsum.records import SECTIONS

# A whole statement has one of each of these groups.
_CORE: dict[Statement, tuple[tuple[str, ...], ...]] = {
    "income": (
        ("net_income", "net_income_including_noncontrolling"),
        ("revenue", "net_interest_income", "operating_income", "operating_expenses", "general_and_administrative"),
    ),
    "balance": (("total_assets",), ("liabilities_and_equity",)),
    "cash_flow": (("operating_cash_flow",), ("financing_cash_flow", "change_in_cash")),
}
_MOST_TRIED = 6
_MOST_PARTS = 4  # Tables that one statement is split over.
_MOST_ROWS = 400
_LIKELY = 0.5
_POSSIBLE = 0.02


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

    @property
    def coverage(self) -> float:
        ids = {concept.id for concept in self.concepts}
        return sum(not ids.isdisjoint(group) for group in _CORE[self.kind]) / len(_CORE[self.kind])

    @property
    def ties(self) -> bool | None:
        """Whether its identity holds; None where it lacks the rows to tell."""
        return holds(self.kind, self.amounts())


def find_statements(tables: Sequence[ReadTable], model: ConceptModel | None) -> dict[Statement, PrimaryStatement]:
    """Without a `model`, only tags tell the concepts."""
    found = {}
    for kind in STATEMENTS:
        starts = [at for at, table in enumerate(tables) if table.kind == kind and _may_be_primary(table)]
        starts.sort(key=lambda at: -_standing(tables[at], kind))
        best, most = None, 0.0
        for order, at in enumerate(starts[:_MOST_TRIED]):
            standing = _standing(tables[at], kind) - order / 2
            if standing + _merit(None) <= most:
                break
            statement = _read(kind, list(_with_continuations(tables, at, kind)), model)
            # Away from the statements and with no title, a table must show that it is a whole statement.
            if (
                statement.coverage >= (0.5 if _standing(tables[at], kind) >= 2 else 1)
                and standing + _merit(statement) > most
            ):
                best, most = statement, standing + _merit(statement)
        if best:
            found[kind], best.twin = best, _twin(best, tables, model)
    if "income" in found and "cash_flow" in found:
        _add_opening_line(found["income"], found["cash_flow"].rows[0])
    return found


def _add_opening_line(income: PrimaryStatement, opening: Row) -> None:
    """A cash flow statement opens with net income, whatever the income statement calls it."""
    net_income, value = CONCEPTS["net_income"], opening.current
    known = {one.id for one in income.concepts} & {"net_income", net_income.alone, net_income.unless}
    named = re.search(r"(?i)loss|income|earnings|profit", opening.label) and not re.search(
        r"(?i)continu|before", opening.label
    )
    if (
        value
        and named
        and not known
        and not any(title_pattern("minority_rows").search(row.label) for row in income.rows)
    ):
        same = [row for row in income.rows if not members_of(row) and row.value(row.period).agrees_with(value)]
        if same and value.amount:
            income.concepts[net_income] = same[-1]
            income.signs = signs_of(income.concepts, income.rows)


def _twin(
    statement: PrimaryStatement, tables: Sequence[ReadTable], model: ConceptModel | None
) -> PrimaryStatement | None:
    at, period = tables.index(statement.tables[0]), statement.rows[0].period
    for table in tables[max(0, at - 3) : at + 4]:
        if table.kind == statement.kind and table not in statement.tables and _may_be_primary(table):
            other = _own_rows(table)[0].period
            if period and other and period.length != other.length and None not in (period.length, other.length):
                return _read(statement.kind, [table], model)
    return None


def _standing(table: ReadTable, kind: Statement) -> int:
    """How far its place and its title make it the primary statement."""
    place = table.table.place
    titled = (1 if place in SECTIONS else 2) * table.is_titled(kind)
    return 3 * (place == "statements") + titled + (not place.startswith(("notes", "mda", *SECTIONS)))


def _merit(statement: PrimaryStatement | None) -> float:
    """For None, the most that a statement can have."""
    if statement is None:
        return 7.0
    return 4 * statement.coverage + 2 * bool(statement.ties) + min(len(statement.rows) / 25, 1)


def _may_be_primary(table: ReadTable) -> bool:
    rows = _own_rows(table)
    if not any(row.unit == "money" for row in rows) or table.table.place == "item6":
        return False
    if tagged := [row for row in rows if tag_of(row)]:
        return 3 * sum(not members_of(row) for row in tagged) > len(tagged)
    introduced = table.table.place != "statements" and title_pattern("excluded").search(table.caption.lead_in)
    parent = table.table.place != "statements" and any(title_pattern("parent_rows").search(row.label) for row in rows)
    return not (introduced or parent or table.is_titled("excluded"))


def _own_rows(table: ReadTable) -> list[Row]:
    """The rows of the company's own columns. One heading over all of them, such as its name, narrows nothing."""
    rows = [row for row in table.rows if row.is_current and row.unit != "percent" and not row.holds_changes]
    scopes = Counter(row.scope for row in rows)
    only = next(iter(scopes)) if len(scopes) == 1 and table.table.place == "statements" else ""
    return [row for row in rows if row.scope == only]


def _with_continuations(tables: Sequence[ReadTable], start: int, kind: Statement) -> Iterator[ReadTable]:
    yield (first := tables[start])
    names = {(row.groups, row.label) for row in first.rows}
    for table in tables[start + 1 : start + _MOST_PARTS]:
        rows = _own_rows(table)
        closed = kind == "balance" and any(label.lower().startswith("total liabilities and") for _, label in names)
        repeats = 4 * sum((row.groups, row.label) in names for row in rows if row.label) > len(rows)
        if closed or repeats or not _follows_on(table, first, kind):
            return
        names |= {(row.groups, row.label) for row in rows}
        yield table


def _follows_on(table: ReadTable, first: ReadTable, kind: Statement) -> bool:
    """Whether it has the first table's period, and nothing above it says that it is something else."""
    if table.caption.lead_in or table.table.place != first.table.place or table.kind not in (kind, "other"):
        return False
    if table.is_titled("excluded") or (table.is_titled("any") and not table.is_titled(kind)):
        return False
    scales = [{row.first.scale for row in _own_rows(one) if row.unit == "money"} for one in (first, table)]
    if scales[1] and scales[0].isdisjoint(scales[1]):
        return False  # One of the two scales was misread.
    return bool(_own_rows(table)) and not (_standing(first, kind) < 2 and table.caption.titles)


def _read(kind: Statement, tables: list[ReadTable], model: ConceptModel | None) -> PrimaryStatement:
    rows = [row for table in tables for row in _own_rows(table)][:_MOST_ROWS]
    statement = PrimaryStatement(kind, tables, rows, sums_in(rows, signed=kind == "income"))
    statement.concepts = {concept: row for concept, row in best_tagged(rows).items() if concept.statement == kind}
    _add_implied(statement)
    others = _add_likely(statement, model) if model else {}
    _add_implied(statement)
    _take_parents_share(statement)
    if (basic := statement.concepts.get(CONCEPTS["eps_basic"])) and re.search(
        r"(?i)basic (?:and|&) (?:fully )?diluted", basic.first.row_name
    ):
        statement.concepts.setdefault(CONCEPTS["eps_diluted"], basic)
    _drop_parts_of_revenue(statement)
    _drop_parts_of_costs(statement)
    statement.signs = signs_of(statement.concepts, rows)
    _make_it_tie(statement, others)
    return statement


def _add_likely(statement: PrimaryStatement, model: ConceptModel) -> dict[Concept, list[Row]]:
    """Adds the concepts that no tag gives. Returns the other rows that each of those could be."""
    others = {}
    for concept, chances in model[statement.kind].chances(statement.rows, statement.sums).items():
        if concept in statement.concepts:
            continue
        ranked = [at for at in (-chances).argsort(kind="stable")[:3].tolist() if chances[at] > _POSSIBLE]
        rows = [statement.rows[at] for at in ranked if _may_be(statement.rows[at], concept)]
        # Two rows with one figure share the chance that it is the right one.
        if (
            rows
            and sum(chances[at] for at in ranked if statement.rows[at].first.value == rows[0].first.value) > _LIKELY
        ):
            statement.concepts[concept] = rows.pop(0)
        if rows:
            others[concept] = rows
    return others


def _may_be(row: Row, concept: Concept) -> bool:
    """Where a row is tagged, its concept and its dimensions win."""
    return row.unit == concept.unit and not members_of(row) and not concepts_of(row)


def _add_implied(statement: PrimaryStatement) -> None:
    """With no noncontrolling interest, all of net income and of equity is the parent's."""
    found = {concept.id: row for concept, row in statement.concepts.items()}
    has_minority = any(title_pattern("minority_rows").search(row.label) and row.first.value for row in statement.rows)
    for concept in (one for one in CONCEPTS.values() if one.alone in found and one.alone):
        whole = found[concept.alone or ""]
        if (
            concept.id not in found
            and not has_minority
            and not (concept.unless in found and found[concept.unless or ""].first.value)
        ):
            statement.concepts[concept] = found[concept.id] = whole
        elif concept.id not in found and (own := _less(whole, found.get(concept.unless or ""), statement.rows)):
            statement.concepts[concept] = own
        if found.get(concept.id) is whole:
            del statement.concepts[CONCEPTS[concept.alone or ""]]


def _take_parents_share(statement: PrimaryStatement) -> None:
    """An untagged net income that the next rows divide up is not yet the parent's."""
    net_income, rows = CONCEPTS["net_income"], statement.rows
    if (whole := statement.concepts.get(net_income)) and not tag_of(whole):
        below = rows[rows.index(whole) + 1 : rows.index(whole) + 3]
        minority = next(
            (row for row in below if title_pattern("minority_rows").search(row.label) and row.first.value), None
        )
        if (own := _less(whole, minority, rows)) and rows.index(own) > rows.index(whole):
            statement.concepts |= {net_income: own, CONCEPTS[net_income.alone or ""]: whole}


def _less(whole: Row, minority: Row | None, rows: Sequence[Row]) -> Row | None:
    """The row that prints the whole less the noncontrolling interests' share."""
    if not minority or members_of(minority):
        return None
    total, share = whole.value(whole.period), minority.value(minority.period)
    wanted = (total.amount - share.amount, total.amount + share.amount)
    near = rows[max(0, rows.index(minority) - 1) : rows.index(minority) + 2]
    fitting = (row for row in near if row not in (whole, minority) and not members_of(row))
    return next(
        (row for row in fitting if any(abs((row.first.value or 0) - one) <= total.step for one in wanted)), None
    )


def _drop_parts_of_revenue(statement: PrimaryStatement) -> None:
    """Fees from contracts are tagged as revenue also where they are a small part of it, as a bank's are."""
    revenue = statement.concepts.get(CONCEPTS["revenue"])
    parts = ("net_interest_income", "noninterest_income", "premiums_earned", "rental_income")
    rows = (statement.concepts.get(CONCEPTS[name]) for name in parts)
    if revenue and any(row and (row.first.value or 0) > 1.1 * abs(revenue.first.value or 0) for row in rows):
        del statement.concepts[CONCEPTS["revenue"]]
    elif revenue:
        at = statement.rows.index(revenue)
        for total in (statement.rows[one] for one, addends in statement.sums.items() if (1, at) in addends):
            if label_pattern("revenue").match(tidy(total.label)) and (total.first.value or 0) > 1.1 * (
                revenue.first.value or 0
            ):
                statement.concepts[CONCEPTS["revenue"]] = total


def _drop_parts_of_costs(statement: PrimaryStatement) -> None:
    """One of several costs of revenue, with no total under them, is not the cost of revenue."""
    if row := statement.concepts.get(CONCEPTS["cost_of_revenue"]):
        others = (one for one in statement.rows if one is not row and one.unit == "money" and not members_of(one))
        several = any(label_pattern("cost_of_revenue").match(one.label) and one.first.value for one in others)
        if several and statement.rows.index(row) not in statement.sums and not row.label.lower().startswith("total"):
            del statement.concepts[CONCEPTS["cost_of_revenue"]]


def _make_it_tie(statement: PrimaryStatement, others: dict[Concept, list[Row]]) -> None:
    """Takes a less likely row where that makes the statement tie. A balance sheet that cannot loses its totals."""
    if statement.ties:
        return
    concepts, signs = statement.concepts, statement.signs
    for concept, row in ((one, row) for one in others if one.id in IDENTITIES[statement.kind] for row in others[one]):
        statement.concepts = concepts | {concept: row}
        statement.signs = signs_of(statement.concepts, statement.rows)
        if statement.ties and sum(other is row for other in statement.concepts.values()) == 1:
            return
    statement.concepts, statement.signs = concepts, signs
    if statement.kind == "balance" and statement.ties is False:
        doubted = IDENTITIES["balance"]
        statement.concepts = {one: row for one, row in concepts.items() if one.id not in doubted or tag_of(row)}
