"""What follows from the cash flow statement: flows that undo each other as one net item, and how long cash lasts."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import reduce

from findsum.facts import values
from findsum.facts.accounts import Accounts
from findsum.facts.items import LineItem, Name
from findsum.facts.rows import Row
from findsum.facts.values import Value

# For each activity: the kinds of row that are netted, each with the names of its net inflow and outflow.
_NETTED = {
    "investing": {
        r"^(?!.*(?:propert|equity|affiliat|venture|unconsolidated|business|distribution)).*\b(?:securities"
        r"|investments?(?! in (?!.*(?:securit|treasury|fund)))"
        r"|time deposits|certificates of deposit|treasury bills|fixed maturit\w+|available.for.sale)\b": Name(
            "net sales and maturities of investments", "net purchases of investments"
        ),
        r"\b(?:loans?|receivables?)\b": Name("net collection of loans and receivables", "net lending"),
    },
    "financing": {
        r"^(?!.*(?:fees|dividend|calls?\b|hedge|warrant|premium"
        r"|\bcosts?\b(?<!net of issuance costs)(?<!net of debt issuance costs)$))"
        r".*\b(?:debt|borrowings?|notes?|loans?|credit|commercial paper|revolv\w+|bonds|debentures|fhlb"
        r"|home loan bank|mortgages?)\b": Name("net borrowing", "net repayment of debt"),
    },
}
_MOST_NETTED = 14


def activity_rows(activity: str, accounts: Accounts) -> list[Row]:
    """Those between the total of the activity before and its own."""
    statement, total = accounts.statements.get("cash_flow"), accounts.standard.get(f"{activity}_cash_flow")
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


def netted_flows(activity: str, accounts: Accounts) -> Iterator[LineItem]:
    """For the report's own period. Each item's `rows` are those that it nets."""
    rows = [row for row in activity_rows(activity, accounts) if row.first.value and row.period]
    for pattern, name in _NETTED[activity].items():
        netted = [row for row in rows if re.search(pattern, " ".join((*row.groups[1:], row.label)).lower())]
        if len({(row.first.value or 0) > 0 for row in netted}) == 2 and len(netted) <= _MOST_NETTED:
            total = accounts.standard[f"{activity}_cash_flow"]
            net = reduce(values.total, (row.value(row.period) for row in netted))
            yield replace(total, concept=None, name=name, printed={total.period: net}, base=None, rows=netted)
            rows = [row for row in rows if row not in netted]


def months_of_cash(standard: Mapping[str, LineItem]) -> Value | None:
    """How long the cash would last, at the period's rate of operating outflow."""
    cash, used = standard.get("cash"), standard.get("operating_cash_flow")
    if not (
        cash and used and cash.period and used.period and used.period.length and used.values[used.period].amount < 0
    ):
        return None
    share, length = values.ratio(cash.current, -used.values[used.period]), used.period.length
    return replace(share, amount=length * share.amount, pattern=f"{length} * {share.pattern}")
