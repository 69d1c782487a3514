"""The largest items of an activity's cash flow. Flows that undo each other are netted."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce

from findsum.facts import values
from findsum.facts.concepts import label_pattern
from findsum.facts.derivations import level
from findsum.facts.items import LineItem, Name
from findsum.facts.rows import Row
from findsum.models.grounded.analyst.sources import Sources, stated
from findsum.models.summary import Text, join

# For each activity: the kinds of row that are netted, each with the names of its net inflow and outflow.
_NETTED = {
    "investing": {
        r"^(?!.*(?:propert|equity|affiliat|venture|unconsolidated|business)).*\b(?:securities"
        r"|investments?(?! in (?!.*(?:securit|treasury|fund)))"
        r"|time deposits|certificates of deposit|treasury bills|fixed maturit\w+|available.for.sale)\b": Name(
            "net sales and maturities of investments", "net purchases of investments"
        ),
        r"\b(?:loans?|receivables?)\b": Name("net collection of loans and receivables", "net lending"),
    },
    "financing": {
        r"^(?!.*(?:fees|dividend|calls?\b|hedge|warrant|premium"
        r"|\bcosts?\b(?<!net of issuance costs)(?<!net of debt issuance costs)$))"
        r".*\b(?:debt|borrowings?|notes?|loans?|credit|commercial paper|revolv\w+|bonds|debentures|advances"
        r"|mortgages?)\b": Name("net borrowing", "net repayment of debt"),
    },
}
_OUR_NAMES = {
    "capex": Name("capital expenditure", "capital expenditure"),
    "share_repurchases": Name("share repurchases", "share repurchases"),
    "acquisitions": Name("cash acquired with businesses", "acquisitions"),
    "divestitures": Name("sales of businesses", "cash given up with businesses"),
    "dividends_paid": Name("dividends", "dividends"),
}
_MOST_NETTED = 14
_LEAST_SHARE = 0.1  # Of the largest item.


def largest_flows(activity: str, sources: Sources) -> Text:
    """Empty unless the activity's rows add up to its total, and its largest ones all have names."""
    total, rows = sources.item(f"{activity}_cash_flow"), _rows(activity, sources)
    if not total or abs(sum(row.first.value or 0 for row in rows) - total.current.amount) > 3 * total.current.step:
        return Text()
    flows = sorted(_flows(activity, rows, total, sources), key=lambda pair: -abs(pair[0]))
    large = [pair for pair in flows if abs(pair[0]) > _LEAST_SHARE * abs(flows[0][0])]
    sides = [[item for amount, item in large if amount * sign > 0][:3] for sign in (-1, 1)]
    if not large or any(side and side[0] is None for side in sides):
        return Text()
    clauses = [
        f"largest {word}{'s were' if len(named) > 1 else ' was'} " + _listed(named)
        for word, side in zip(("outflow", "inflow"), sides, strict=True)
        if (named := side[: side.index(None)] if None in side else side)
    ]
    unlisted = [
        item for _, item in flows if item and len(item.current.cells) > 1 and not any(item in side for side in sides)
    ]
    opening = (
        f"With {'debt raised and repaid' if activity == 'financing' else 'purchases and sales of investments'} netted, the "
        if unlisted
        else "The "
    )
    return opening + join("; the ", clauses if total.current.amount < 0 else clauses[::-1]) + "."


def _rows(activity: str, sources: Sources) -> list[Row]:
    """Those between the total of the activity before and its own."""
    statement, total = sources.accounts.statements.get("cash_flow"), sources.item(f"{activity}_cash_flow")
    if not (statement and total and total.rows[0] in statement.rows):
        return []
    end = statement.rows.index(total.rows[0])
    starts = [
        at + 1
        for at, row in enumerate(statement.rows[:end])
        if re.search(r"(?i)\b(?:operating|investing|financing) activities|operations$", row.label)
        and (activity not in row.label.lower())
        and not row.label.lower().startswith("other")
    ]
    totals = [
        statement.rows.index(row) + 1
        for concept, row in statement.concepts.items()
        if concept.id.endswith("_cash_flow")
    ]
    start = max((at for at in (*starts, *totals) if at <= end), default=end)
    return [
        row
        for row in statement.rows[start:end]
        if not re.match(r"(?i)(?:total |net )+cash (?:flows? )?\(?(?:provided|used|from)", row.label)
    ]


def _flows(
    activity: str, rows: list[Row], total: LineItem, sources: Sources
) -> Iterator[tuple[float, LineItem | None]]:

    named = {item.rows[0]: item for item in sources.accounts.items if item.statement == "cash_flow"}
    named |= {item.rows[0]: item for name in _OUR_NAMES if (item := sources.item(name))}
    rows = [row for row in rows if row.first.value]
    for pattern, name in _NETTED[activity].items():
        netted = [row for row in rows if re.search(pattern, " ".join((*row.groups[1:], row.label)).lower())]
        if len({(row.first.value or 0) > 0 for row in netted}) == 2 and len(netted) <= _MOST_NETTED:
            net = reduce(values.total, (row.value(row.period) for row in netted))
            yield net.amount, replace(total, concept=None, name=name, printed={total.period: net}, base=None)
            rows = [row for row in rows if row not in netted]
    for row in rows:
        item = None if re.match(r"(?i)\(?(?:gain|loss)", row.label) else named.get(row)  # No flow, so a wrong label.
        ours = _OUR_NAMES.get(item.concept.id) if item and item.concept and not _has_a_sibling(row, rows) else None
        yield row.first.value or 0, replace(item, name=ours) if item and ours else item


def _has_a_sibling(row: Row, rows: list[Row]) -> bool:
    """Whether another row is of the same kind, so that our name for the kind would claim too much."""
    kinds = (label_pattern("capex"), re.compile("(?i)acqui"), re.compile("(?i)dividend"))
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
