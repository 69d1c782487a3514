"""The largest items of an activity's cash flow. Flows that undo each other are netted."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from findsum.facts.derivations import level
from findsum.facts.flows import activity_rows, netted_flows
from findsum.facts.items import LineItem, Name
from findsum.facts.rows import Row
from findsum.models.grounded.analyst.sources import Sources, stated
from findsum.models.summary import Text, join

_OUR_NAMES = {
    "capex": Name("capital expenditure", "capital expenditure"),
    "share_repurchases": Name("share repurchases", "share repurchases"),
    "acquisitions": Name("cash acquired with businesses", "acquisitions"),
    "divestitures": Name("sales of businesses", "cash given up with businesses"),
    "dividends_paid": Name("dividends", "dividends"),
}
_LEAST_SHARE = 0.1  # Of the largest item.


def largest_flows(activity: str, sources: Sources) -> Text:
    """Empty unless the activity's rows add up to its total, and its largest ones all have names."""
    total, rows = sources.item(f"{activity}_cash_flow"), activity_rows(activity, sources.accounts)
    if not (total and rows):
        return Text()
    flows = sorted(_flows(activity, rows, sources), key=lambda pair: -abs(pair[0]))
    large = [pair for pair in flows if abs(pair[0]) > _LEAST_SHARE * abs(flows[0][0])]
    sides = [[item for amount, item in large if amount * sign > 0][:3] for sign in (-1, 1)]
    if not large or any(side and side[0] is None for side in sides):
        return Text()
    clauses = [_clause(word, side) for word, side in zip(("outflow", "inflow"), sides, strict=True) if side]
    opening = _opening(activity, [item for _, item in flows], [item for side in sides for item in side])
    return opening + join("; the ", clauses if total.current.amount < 0 else clauses[::-1]) + "."


def _clause(word: str, side: list[LineItem | None]) -> Text:
    """Lists the flows up to the first that has no name."""
    named = list(takewhile(bool, side))
    return f"largest {word}{'s were' if len(named) > 1 else ' was'} " + _listed(named)


def _opening(activity: str, flows: list[LineItem | None], listed: list[LineItem | None]) -> str:
    """A reader of the statement may see a larger row than those listed, so this says why it is passed over."""
    smallest = min(abs(item.current.amount) for item in listed if item)
    nets = (item for item in flows if item and len(item.current.cells) > 1 and not item.concept and item not in listed)
    netted = "debt raised and repaid" if activity == "financing" else "purchases and sales of investments"
    return (
        f"With {netted} netted, the "
        if any(abs(row.first.value or 0) > smallest for net in nets for row in net.rows)
        else "The "
    )


def _flows(activity: str, rows: list[Row], sources: Sources) -> Iterator[tuple[float, LineItem | None]]:
    nets = list(netted_flows(activity, sources.accounts))
    capex = sources.item("capex")
    nets += [capex] if activity == "investing" and capex and capex.derivation else []
    yield from ((net.current.amount, net) for net in nets)
    yield from _named_flows(
        [row for row in rows if row.first.value and not any(row in net.rows for net in nets)], sources
    )


def _named_flows(rows: list[Row], sources: Sources) -> Iterator[tuple[float, LineItem | None]]:
    named = {item.rows[0]: item for item in sources.accounts.items if item.statement == "cash_flow"}
    named |= {item.rows[0]: item for name in _OUR_NAMES if (item := sources.item(name))}
    for row in rows:
        item = None if re.match(r"(?i)\(?(?:gain|loss)", row.label) else named.get(row)  # No flow, so a wrong label.
        ours = _OUR_NAMES.get(item.concept.id) if item and item.concept and not _has_a_sibling(row, rows) else None
        yield row.first.value or 0, replace(item, name=ours) if item and ours else item


def _has_a_sibling(row: Row, rows: list[Row]) -> bool:
    """Whether another row is of the same kind, so that our name for the kind would claim too much."""
    kinds = (re.compile("(?i)acqui"), re.compile("(?i)dividend"))
    own = [kind for kind in kinds if kind.search(" ".join((*row.groups[1:], row.label)))]
    return any(
        kind.search(" ".join((*one.groups[1:], one.label))) and (one.first.value or 0) < 0
        for kind in own
        for one in rows
        if one is not row
    )


def _listed(items: list[LineItem | None]) -> Text:
    parts = [
        f"{item.name.plus if item.current.amount > 0 else item.name.minus} (" + stated(level(item, item.period)) + ")"
        for item in items
        if item
    ]
    return join(", ", parts[:-1]) + " and " * (len(parts) > 1) + parts[-1]
