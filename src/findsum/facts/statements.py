"""Finds the primary statements among a filing's tables, and reads each."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from findsum.facts.completion import add_implied, add_opening_line, complete
from findsum.facts.concept_model import ConceptModel
from findsum.facts.concepts import CONCEPTS, STATEMENTS, Concept, Statement, title_pattern
from findsum.facts.primary import MOST_ROWS, PrimaryStatement
from findsum.facts.rows import Row
from findsum.facts.signs import signs_of
from findsum.facts.sums import sums_in
from findsum.facts.tables import ReadTable
from findsum.facts.tags import best_tagged, concepts_of, members_of, tag_of
from findsum.facts.ties import IDENTITIES
from findsum.records import MDA_PLACES, SECTIONS

_MOST_TRIED = 6
_MOST_PARTS = 4  # Tables that one statement is split over.
_LIKELY = 0.5
_POSSIBLE = 0.02


def find_statements(tables: Sequence[ReadTable], model: ConceptModel | None) -> dict[Statement, PrimaryStatement]:
    """Without a `model`, only tags tell the concepts."""
    found = {kind: best for kind in STATEMENTS if (best := _best(kind, tables, model))}
    if "income" in found and "cash_flow" in found:
        add_opening_line(found["income"], found["cash_flow"].rows[0])
    doubted = _misscaled(found)
    return {kind: statement for kind, statement in found.items() if kind not in doubted}


def _best(kind: Statement, tables: Sequence[ReadTable], model: ConceptModel | None) -> PrimaryStatement | None:
    starts = [at for at, table in enumerate(tables) if table.kind == kind and _may_be_primary(table)]
    starts.sort(key=lambda at: -_standing(tables[at], kind))
    best, most = None, 0.0
    for order, at in enumerate(starts[:_MOST_TRIED]):
        standing = _standing(tables[at], kind) - order / 2
        if standing + _merit(None) <= most:
            break
        statement = _read(kind, list(_with_continuations(tables, at, kind)), model)
        if _is_whole(statement, alone=len(starts) == 1) and standing + _merit(statement) > most:
            best, most = statement, standing + _merit(statement)
    if best:
        best.twin = _twin(best, tables, model)
    return best


def _is_whole(statement: PrimaryStatement, alone: bool) -> bool:
    """Away from the statements and with no title, a table must show that it is the company's and not a segment's."""
    if _standing(statement.tables[0], statement.kind) >= 2:
        return statement.coverage >= 0.5
    unallocated = any(one.id in ("income_tax", "eps_basic", "eps_diluted") for one in statement.concepts)
    return statement.coverage == 1 and (statement.kind != "income" or alone or unallocated)


def _misscaled(found: dict[Statement, PrimaryStatement]) -> set[Statement]:
    """The statements whose scale must have been misread: the cash flows print their net income or cash in another."""
    flows = [row.first for row in found["cash_flow"].rows if not tag_of(row)] if "cash_flow" in found else []
    agrees: dict[Statement, bool] = {}
    for concept in (CONCEPTS["net_income"], CONCEPTS["cash"]):
        row = found[concept.statement].concepts.get(concept) if concept.statement in found else None
        digits = re.sub(r"\D", "", row.first.text) if row else ""
        scales = {cell.scale for cell in flows if len(digits) > 3 and re.sub(r"\D", "", cell.text) == digits}
        if row and scales:
            agrees[concept.statement] = row.first.scale in scales
    differing = {kind for kind, same in agrees.items() if not same}
    if len(differing) == 2:
        return {"cash_flow"}
    return differing if len(agrees) == 2 or not differing else {*differing, "cash_flow"}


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
    return 3 * (place == "statements") + titled + (not place.startswith(("notes", *MDA_PLACES)))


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
    after_footnotes = table.kind == kind != "income" and table.table.place == "statements"
    if (
        (table.caption.lead_in and not after_footnotes)
        or table.table.place != first.table.place
        or table.kind not in (kind, "other")
    ):
        return False
    if table.is_titled("excluded") or (table.is_titled("any") and not (table.is_titled(kind) or after_footnotes)):
        return False
    scales = [{row.first.scale for row in _own_rows(one) if row.unit == "money"} for one in (first, table)]
    if scales[1] and scales[0].isdisjoint(scales[1]):
        return False  # One of the two scales was misread.
    return bool(_own_rows(table)) and not (_standing(first, kind) < 2 and table.caption.titles)


def _read(kind: Statement, tables: list[ReadTable], model: ConceptModel | None) -> PrimaryStatement:
    rows = [row for table in tables for row in _own_rows(table)][:MOST_ROWS]
    for row in filter(_is_per_share, rows) if kind == "income" else ():
        row.unit = "per_share"
    statement = PrimaryStatement(kind, tables, rows, sums_in(rows, signed=kind == "income"))
    statement.concepts = {concept: row for concept, row in best_tagged(rows).items() if concept.statement == kind}
    add_implied(statement)
    others = _add_likely(statement, model) if model else {}
    complete(statement)
    statement.signs = signs_of(statement.concepts, rows)
    _make_it_tie(statement, others)
    return statement


def _is_per_share(row: Row) -> bool:
    """Whether a row that is labelled only as basic or diluted prints dollars and cents."""
    in_cents = all(re.search(r"(?<![\d,])\d{1,3}\.\d\d\b", cell.text) and not cell.scale for cell in row.cells.values())
    return row.unit == "money" and in_cents and re.search(r"(?i)basic|dilut", row.first.row_name) is not None


def _add_likely(statement: PrimaryStatement, model: ConceptModel) -> dict[Concept, list[Row]]:
    """Adds the concepts that no tag gives. Returns the other rows that each of those could be."""
    others = {}
    surest = sorted(
        model[statement.kind].chances(statement.rows, statement.sums).items(), key=lambda pair: -pair[1].max()
    )
    for concept, chances in surest:
        if concept in statement.concepts:
            continue
        ranked = [at for at in (-chances).argsort(kind="stable")[:3].tolist() if chances[at] > _POSSIBLE]
        rows = [statement.rows[at] for at in ranked if _may_be(statement.rows[at], concept, statement)]
        # Two rows with one figure share the chance that it is the right one.
        if (
            rows
            and sum(chances[at] for at in ranked if statement.rows[at].first.value == rows[0].first.value) > _LIKELY
        ):
            statement.concepts[concept] = rows.pop(0)
        if rows:
            others[concept] = rows
    return others


def _may_be(row: Row, concept: Concept, statement: PrimaryStatement) -> bool:
    """Where a row is tagged, its concept and its dimensions win. Only earnings can be two concepts in one row."""
    taken = [one for one, other in statement.concepts.items() if row is other]
    if taken and (concept.term not in ("NET_INCOME", "EQUITY") or any(one.sign != "result" for one in taken)):
        return False
    others = (
        one for one in CONCEPTS.values() if one.printed_as and one.term != concept.term and one.unit == concept.unit
    )
    if concept.essential and any(re.match(one.printed_as or "", row.label, re.I) for one in others):
        return False
    is_pro_forma = re.search(r"(?i)pro.?forma", " ".join((*row.groups[-1:], row.label)))
    is_a_part = concept.statement == "cash_flow" and re.search(r"(?i)activities\W+(?:\w+ )?discontinued", row.label)
    return row.unit == concept.unit and not (members_of(row) or concepts_of(row) or is_pro_forma or is_a_part)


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
