"""Revenue, gross profit and SG&A where no row prints them, as the income statement itself proves them."""

import re
from collections.abc import Mapping
from dataclasses import replace

from findsum.facts import values
from findsum.facts.concepts import CONCEPTS, label_pattern
from findsum.facts.derivations import derived_item
from findsum.facts.items import LineItem, Name, item_of
from findsum.facts.primary import PrimaryStatement
from findsum.facts.row_kinds import ROW_KINDS
from findsum.facts.rows import Row
from findsum.facts.stated import Stated, confirms, values_in
from findsum.periods.calendar import Calendar

_RESULTS = ("gross_profit", "operating_income", "pretax_income", "net_income_including_noncontrolling", "net_income")
_COST = re.compile(r"(?i)\bcosts?\b|expens|administrative|professional|research|depreciation")
_FROM_CASH = re.compile(r"(?i)interest|dividend|investment|trust account|other income")
_OF_ACCOUNTS = re.compile(
    r"(?i)revenue|sales|cost|expens|income|loss|earning|operati|other|asset|liabilit|equity|deficit|current|term"
    r"|cash|share|unit|basic|dilut|inventor|propert|debt|payable|receivable|tax|less|attribut|interest|invest|\d"
)


def rows_by_business(statement: PrimaryStatement) -> list[Row]:
    """The rows under the names of its businesses, where a statement prints the same line under two such headings."""
    under = {row: name for row in statement.rows for name in row.groups if not _OF_ACCOUNTS.search(name)}
    lines = {(row.label, name) for row, name in under.items() if row.unit == "money" and _OF_ACCOUNTS.search(row.label)}
    return list(under) if len({label for label, _ in lines}) < len(lines) else []


def revenue_rows(statement: PrimaryStatement) -> list[Row] | None:
    """The rows from which the costs are taken to give the first result. None where that sum does not come out."""
    results = [row for concept, row in statement.concepts.items() if concept.id in _RESULTS]
    if not results or rows_by_business(statement):
        return None
    end = min(map(statement.rows.index, results))
    added = {at for total, addends in statement.sums.items() if total < end for _, at in addends}
    rows = [row for at, row in enumerate(statement.rows[:end]) if at not in added and row.unit == "money"]
    rows = [row for at, row in enumerate(rows) if not _is_repeated(row, rows[at + 1 : at + 2])]
    count = next((at for at, row in enumerate(rows) if not _is_revenue(row)), len(rows))
    if count == len(rows) or not _COST.search(" ".join(row.first.row_name for row in rows[count:])):
        return None
    if any(label_pattern("revenue").match(row.label) and row.first.value for row in statement.rows[end:]):
        return None  # Another business's revenue follows.
    earned, costs, result = rows[:count], rows[count:], statement.rows[end]
    signs = {statement.rows[at]: sign for sign, at in statement.sums.get(end, ())}
    if earned and all(signs.get(row) == 1 for row in earned):
        return earned if signs.get(costs[0], 0) * (costs[0].first.value or 0) < 0 else None
    left = sum(row.first.value or 0 for row in earned) - abs(sum(row.first.value or 0 for row in costs))
    printed = result.value(result.period)
    return earned if printed.amount and abs(abs(left) - abs(printed.amount)) <= 2 * printed.step else None


def _is_repeated(row: Row, below: list[Row]) -> bool:
    """Whether the next row is the total of this one alone."""
    return any(
        re.match(r"(?i)total|$", one.label) and one.value(one.period).agrees_with(row.value(row.period))
        for one in below
    )


def _is_revenue(row: Row) -> bool:
    kind, heading = ROW_KINDS["revenue"], " ".join(row.groups[-1:])
    if (row.first.value or 0) < 0 or _COST.search(heading) or kind.rules_out(row.label):
        return False
    return kind.names(row.label) or kind.names(heading)


def is_earned_from_sales(rows: list[Row]) -> bool:
    """Whether rows of revenue are more than the interest on a company's cash."""
    return any(row.first.value and not _FROM_CASH.search(row.label) for row in rows)


def summed_revenue(statement: PrimaryStatement, calendar: Calendar) -> LineItem | None:
    """The sum of several rows of revenue with no total. Income from cash is one only under a heading of revenue."""
    rows, concept = revenue_rows(statement) or [], CONCEPTS["revenue"]
    headed = [row for row in rows if any(map(label_pattern("revenue").match, row.groups))]
    if len(rows) < 2 or not all(row in headed or not _FROM_CASH.search(row.label) for row in rows):
        return None
    like = item_of(rows[0], Name("revenue", None), "income", calendar, concept)
    sums = {period: values.sum_of(values_in(rows, period)) for period in like.values}
    return derived_item(concept, like, sums, "the sum of its rows") if is_earned_from_sales(rows) else None


def has_no_revenue(statement: PrimaryStatement) -> bool:
    """Whether the costs alone add up to the loss, and no row further down tells of revenue."""
    earned = revenue_rows(statement)
    named = re.compile(r"(?i)revenue|sales(?! and| &)|investment income|fees? income|premiums|rental income")
    later = (row for row in statement.rows if named.search(row.first.row_name))
    return earned is not None and not any(row.first.value for row in (*earned, *later))


def only_overhead(statement: PrimaryStatement, found: Mapping[str, LineItem]) -> LineItem | None:
    """General and administrative expenses as SG&A, where no other expense is of that kind."""
    own = found.get("general_and_administrative")
    ends = [statement.rows.index(row) for concept, row in statement.concepts.items() if concept.id in _RESULTS[1:]]
    rows = [row for row in statement.rows[: min(ends, default=0)] if ROW_KINDS["selling_or_general"].names(row.label)]
    if own and rows == own.rows[:1] and "administrative" in rows[0].label.lower():
        return replace(own, concept=CONCEPTS["selling_general_and_administrative"])
    return None


def gross_profit(statement: PrimaryStatement, found: Mapping[str, LineItem], stated: Stated) -> LineItem | None:
    """Revenue less its cost, where that is shown to be the whole cost, or where the filing states the same figure."""
    revenue, cost, concept = found.get("revenue"), found.get("cost_of_revenue"), CONCEPTS["gross_profit"]
    if not (revenue and cost and revenue.rows[0] in statement.rows and cost.rows[0] in statement.rows):
        return None
    whole, own = _is_whole_cost(statement, revenue, cost.rows[0]), stated.rows_of(concept)
    left = {at: values.difference(one, cost.values[at]) for at, one in revenue.values.items() if at in cost.values}
    left = {at: one for at, one in left.items() if whole or confirms(values_in(own, at), one)}
    return derived_item(concept, revenue, left, "revenue - cost_of_revenue") if left else None


def _is_whole_cost(statement: PrimaryStatement, revenue: LineItem, cost: Row) -> bool:
    """Whether it is labelled as the cost of all the revenue, and every other operating cost is an overhead."""
    rows, at = statement.rows, statement.rows.index(cost)
    label = cost.label if cost.label.lower() not in ("", "total") else " ".join(cost.groups[-1:])
    if not ROW_KINDS["cost_of_revenue"].names(label) or re.search(r"(?i)exclu", cost.first.row_name):
        return False
    start = rows.index(revenue.rows[-1]) if revenue.derivation else rows.index(revenue.rows[0])
    in_parts = start in statement.sums or len(revenue.current.cells) > 1 if revenue.period else True
    if in_parts and at not in statement.sums and not re.search(r"(?i)of (?:\w+ )?revenue(?<!product revenue)", label):
        return False
    ends = [rows.index(row) for concept, row in statement.concepts.items() if concept.id in _RESULTS]
    inside = {at, *(one for _, one in statement.sums.get(at, ()))}
    others = (one for one in range(start + 1, min(ends, default=len(rows))) if one not in inside)
    return all(
        one in statement.sums
        or rows[one].label.lower().startswith("total")
        or ROW_KINDS["overhead"].names(rows[one].label)
        for one in others
    )
