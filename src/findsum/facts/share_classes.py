"""Earnings per share and share counts that an income statement gives for each class of stock."""

import re
from collections import defaultdict

from findsum.facts.concepts import CONCEPTS, Concept
from findsum.facts.primary import PrimaryStatement
from findsum.facts.rows import Row
from findsum.facts.tags import concepts_of, members_of, scope_name, tag_of

_BY_CLASS = ("eps_basic", "eps_diluted", "shares_diluted")
_CLASS = re.compile(r"\b(?i:class|series) ?([A-Z])(?![a-z])(?! ?(?:and|&|,) )|\b((?i:non-?redeemable|redeemable))")
_OTHER_FIGURE = re.compile(r"(?i)dividend|distribution|continu|pro.?forma|before")


def rows_by_class(statement: PrimaryStatement) -> dict[Concept, dict[str, Row]]:
    """For each of those concepts, its row for each class that has one."""
    found: dict[Concept, dict[str, Row]] = defaultdict(dict)
    for row in (row for table in statement.tables for row in table.rows if row.is_current):
        if row.unit in ("per_share", "shares") and (name := _class_of(row)):
            for concept in _concepts(row):
                found[concept].setdefault(name, row)
    return found


def settle_classes(statement: PrimaryStatement) -> None:
    """One class's figure is the company's only where it is the only class, or all have the same earnings per share."""
    for concept, by_class in rows_by_class(statement).items():
        rows, own = list(by_class.values()), statement.concepts.get(concept)
        amounts = {tuple(cell.value for cell in row.cells.values()) for row in rows}
        shared = len(rows) == 1 or (concept.unit == "per_share" and len(amounts) == 1)
        if shared and not own and rows[0] in statement.rows and "preferred" not in next(iter(by_class)).lower():
            statement.concepts[concept] = rows[0]
        elif not shared and own in rows and (not tag_of(own) or members_of(own)):
            del statement.concepts[concept]


def _class_of(row: Row) -> str | None:
    members = members_of(row)
    if members and [axis for axis, _ in members] != ["StatementClassOfStockAxis"]:
        return None
    texts = (row.scope, row.label, *reversed(row.groups))
    if printed := next(filter(None, (list(_CLASS.finditer(text)) for text in texts)), None):
        letters = {one[1] for one in printed if one[1]}
        if len(letters) == 1 or len(printed) == 1:
            return (
                f"Class {min(letters)}" if letters and "series" not in printed[0][0].lower() else printed[0][0].title()
            )
    return scope_name(row) if members else None


def _concepts(row: Row) -> list[Concept]:
    name = row.first.row_name.lower()
    if tag_of(row):
        tagged = [concept.id for concept in concepts_of(row) if concept.id in _BY_CLASS]
        names = [*tagged, "eps_diluted"] if "eps_basic" in tagged and "basic and diluted" in name else tagged
    elif _OTHER_FIGURE.search(name):
        names = []
    elif row.unit == "shares":
        names = ["shares_diluted"] if "dilut" in name else []
    else:
        names = [one for one, word in (("eps_basic", "basic"), ("eps_diluted", "dilut")) if word in name]
    return [CONCEPTS[one] for one in names]
