"""The company's reportable segments, each with its revenue and its measure of profit."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from findsum.facts.accounts import Accounts
from findsum.facts.concepts import CONCEPTS, label_pattern
from findsum.facts.items import LineItem, item_of
from findsum.facts.note_names import name_of_part
from findsum.facts.rows import Row
from findsum.facts.signs import sign_of
from findsum.facts.tags import SEGMENT_AXIS, concepts_of, members_of, printed_scope
from findsum.facts.values import Value
from findsum.language.labels import tidy
from findsum.periods.calendar import Period

_MOST_SEGMENTS = 10
_ROUNDING = 0.002
_NO_SEGMENT = re.compile(
    r"(?i)corporate|eliminat|reconcil|unallocated|intersegment|^total|acquisitions|consolidated|reportable"
    r"|^(?:all )?other"
)
_PROFITS = ("operating_income", "pretax_income", "gross_profit", "net_income", "net_income_including_noncontrolling")


@dataclass(frozen=True, slots=True)
class BusinessSegment:
    name: str
    revenue: LineItem
    profit: LineItem | None


def segments_of(accounts: Accounts) -> list[BusinessSegment]:
    """Largest first. There are none unless their revenues add up to about the company's."""
    total = accounts.standard.get("revenue")
    if not (total and total.period):
        return []
    groups = [*_tagged_revenues(accounts, total), *_labelled_revenues(accounts, total)]
    fitting = [one for one in groups if 1 < len(one) <= _MOST_SEGMENTS and _gap(one, total) < 0.15]
    fitting = [one for one in fitting if len({item.scope for item in one}) == len(one)]
    revenues = min(
        fitting, key=lambda one: (not all(item.base for item in one), round(_gap(one, total), 2)), default=[]
    )
    profits = _profits(accounts, revenues)
    # Figures that add up to the company's with no eliminations have no sales between segments in them.
    external = _gap(revenues, total) < _ROUNDING and all(one.current.amount >= 0 for one in revenues)
    found = [
        BusinessSegment(one.scope or "", _called_external(one, accounts) if external else one, profits.get(one.scope))
        for one in revenues
        if not _NO_SEGMENT.search(one.scope or "")
    ]
    return sorted(found, key=lambda one: -one.revenue.current.amount) if len(found) > 1 else []


def _called_external(revenue: LineItem, accounts: Accounts) -> LineItem:
    """Says so where the filing also gives the segment's revenue with its sales to other segments."""
    members = members_of(revenue.rows[0])
    rows = (
        row for row in _segment_rows(accounts) if members_of(row) == members and CONCEPTS["revenue"] in concepts_of(row)
    )
    others = (row.value(revenue.period).amount for row in rows if revenue.period in row.cells)
    name = name_of_part(revenue.scope or "", "external revenue", True)
    return (
        replace(revenue, name=name)
        if name and any(one > (1 + _ROUNDING) * revenue.current.amount > 0 for one in others)
        else revenue
    )


def _gap(revenues: Iterable[LineItem], total: LineItem) -> float:
    return abs(sum(one.current.amount for one in revenues) / (total.current.amount or 1) - 1)


def _segment_rows(accounts: Accounts) -> Iterator[Row]:
    rows = (row for table in accounts.tables.values() for row in table.rows if row.is_current and row.unit == "money")
    return (row for row in rows if [axis for axis, _ in members_of(row)] == [SEGMENT_AXIS])


def _item(row: Row, owner: str, measure: str, concept: str | None, accounts: Accounts) -> LineItem | None:
    name = name_of_part(owner, measure, True)
    sign = sign_of(CONCEPTS[concept or "operating_income"], row)
    item = name and item_of(row, name, "other", accounts.calendar, CONCEPTS.get(concept or ""), sign)
    if item and not item.base:
        item.printed |= _other_periods(row, item, accounts)
        item.period, item.base = accounts.calendar.compared(item.printed)
    return replace(item, scope=owner) if item and item.period and item.names else None


def _other_periods(row: Row, item: LineItem, accounts: Accounts) -> dict[Period | None, Value]:
    """The same row's figures in the tables beside its own, where each period has a table to itself."""
    near = (accounts.tables.get(row.table.id + apart) for apart in (0, -1, 1, -2, 2))
    twins = (one for table in near if table for one in table.rows if one.label == row.label and one.unit == row.unit)
    tagged = (one for one in twins if members_of(one) == members_of(row) and concepts_of(one) == concepts_of(row))
    found = {period: one.value(period) for one in tagged for period in one.cells if period and period.start}
    return {period: value for period, value in found.items() if period not in item.printed}


def _tagged_revenues(accounts: Accounts, total: LineItem) -> Iterator[list[LineItem]]:
    """Each table's. A table that prints sales both before and after eliminations gives both."""
    tables: dict[tuple[int, int], dict[object, LineItem]] = defaultdict(dict)
    names: dict[object, Counter[str]] = defaultdict(Counter)
    for row in (one for one in _segment_rows(accounts) if concepts_of(one)):
        names[members_of(row)].update(filter(None, [printed_scope(row, row.table.title)]))
    for row in _segment_rows(accounts):
        if CONCEPTS["revenue"] in concepts_of(row):
            name = next((name for name, _ in names[members_of(row)].most_common(1)), None)
            item = _item(row, name, "revenue", "revenue", accounts) if name else None
            if item and item.period == total.period:
                tables[row.table.id, 0].setdefault(members_of(row), item)
                tables[row.table.id, 1][members_of(row)] = item
                tables[-1, 0].setdefault(members_of(row), item)  # Each segment may have a table of its own.
    return (list(items.values()) for _, items in sorted(tables.items(), key=lambda pair: pair[0][0] < 0))


def _labelled_revenues(accounts: Accounts, total: LineItem) -> Iterator[list[LineItem]]:
    tables: dict[int, list[LineItem]] = defaultdict(list)
    for item in accounts.items:
        if item.scope and item.concept is CONCEPTS["revenue"] and item.period == total.period:
            has_profit = any(
                one.scope == item.scope and one.concept is CONCEPTS["operating_income"] for one in accounts.items
            )
            if has_profit or " segment " in item.name.plus:
                tables[item.rows[0].table.id].append(item)
                tables[-1].append(item)
    return iter(tables.values())


def _profits(accounts: Accounts, revenues: list[LineItem]) -> dict[str | None, LineItem]:
    """By segment, in the one measure that most of them have."""
    owners = {members_of(one.rows[0]): one for one in revenues if members_of(one.rows[0])}
    measures: dict[str, dict[str | None, LineItem]] = defaultdict(dict)
    for row in _segment_rows(accounts) if owners else ():
        revenue, measure = owners.get(members_of(row)), _measure(row)
        if (
            revenue
            and measure
            and (item := _item(row, revenue.scope or "", measure, None, accounts))
            and item.period == revenue.period
        ):
            measures[measure.lower()].setdefault(item.scope, item)
    scopes = {one.scope for one in revenues}
    for item in accounts.items if not measures else ():
        if item.scope in scopes and item.concept is CONCEPTS["operating_income"]:
            measures[""].setdefault(item.scope, item)
    return max(measures.items(), key=lambda pair: (len(pair[1]), "gross" not in pair[0]), default=("", {}))[1]


def _measure(row: Row) -> str | None:
    """The profit that a row gives, as its table names it: filers tag adjusted measures as operating income too."""
    printed = (tidy(text) for text in (row.label, *reversed(row.groups), row.scope))
    named = next((text for text in printed if label_pattern("segment_profit").match(text)), None)
    tagged = next((one for one in concepts_of(row) if one.id in _PROFITS), None)
    if named:
        named = re.sub(r"(?i)\b(profit|income|earnings) loss\b", r"\1 (loss)", named)
        return (
            re.sub(r"(?i)^(?:total )?(?:reportable )?(?:segment )?", "", named)
            if tagged or label_pattern("segment_profit").match(tidy(row.label)) or not concepts_of(row)
            else None
        )
    return None
