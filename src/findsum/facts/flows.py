"""What follows from the cash flow statement: flows that undo each other as one net item, and how long cash lasts."""

from collections.abc import Iterator
from dataclasses import replace

from findsum.facts import values
from findsum.facts.accounts import Accounts
from findsum.facts.breakdown import breakdown
from findsum.facts.industries import industry_of
from findsum.facts.items import LineItem, Name
from findsum.facts.row_kinds import ROW_KINDS
from findsum.facts.rows import Row
from findsum.facts.spending import is_unclassed
from findsum.facts.values import Value

# For each activity: the kinds of row that are netted, each with the names of its net inflow and outflow.
_NETTED = {
    "investing": {
        "securities_flow": Name("net sales and maturities of investments", "net purchases of investments"),
        "lending_flow": Name("net collection of loans and receivables", "net lending"),
    },
    "financing": {"debt_flow": Name("net borrowing", "net repayment of debt")},
}
_MOST_NETTED = 14


def _activity_rows(activity: str, accounts: Accounts) -> list[Row]:
    """The flows that add up to the activity's total in the report's own period, without subtotals. Else none."""
    statement, total = accounts.statements.get("cash_flow"), accounts.standard.get(f"{activity}_cash_flow")
    if not (statement and total and total.period):
        return []
    whole = breakdown(statement.activity_rows(activity), total.rows[0], total.period)
    return [term.row for term in whole.leaves() if term.row.period] if whole else []


def netted_flows(activity: str, accounts: Accounts) -> Iterator[LineItem]:
    """For the report's own period. Each item's `rows` are those that it nets."""
    rows = [row for row in _activity_rows(activity, accounts) if row.first.value]
    for kind, name in _NETTED[activity].items():
        netted = [row for row in rows if ROW_KINDS[kind].holds(row, _heading(row))]
        disputed = not all(_is_of_another_kind(row, kind, netted) for row in rows if row not in netted)
        disputed |= any(ROW_KINDS["cash_set_aside"].names(row.label) for row in netted)
        if len({(row.first.value or 0) > 0 for row in netted}) == 2 and len(netted) <= _MOST_NETTED and not disputed:
            total = accounts.standard[f"{activity}_cash_flow"]
            net = values.sum_of([row.value(row.period) for row in netted])
            yield replace(total, concept=None, name=name, printed={total.period: net}, base=None, rows=netted)
            rows = [row for row in rows if row not in netted]


def _is_of_another_kind(row: Row, kind: str, netted: list[Row]) -> bool:
    """Whether a row clearly does not belong with the netted ones: by its label, its tag and its heading."""
    own, label = ROW_KINDS[kind], row.label
    if own.names(label) or own.tags(row) or ROW_KINDS[f"maybe_{kind}"].names(label):
        return False
    if kind == "debt_flow":
        return ROW_KINDS["other_financing"].names(label)
    heading = " ".join(row.groups[-1:])
    if own.names(heading) and any(one.groups == row.groups for one in netted):
        return False
    return not is_unclassed(row) or any(ROW_KINDS[one].holds(row) for one in ("capital_spending", "software_spending"))


def _heading(row: Row) -> str:
    """The heading over a row whose own label, such as "Purchases", does not say of what."""
    return row.groups[-1] if row.groups and len(row.label.split()) <= 4 and "other" not in row.label.lower() else ""


def months_of_cash(accounts: Accounts) -> Value | None:
    """How long the cash would last, at the period's rate of operating outflow. None for a financial company."""
    cash, used = accounts.standard.get("cash"), accounts.standard.get("operating_cash_flow")
    if not (
        cash and used and cash.period and used.period and used.period.length and used.values[used.period].amount < 0
    ):
        return None
    if _is_financial(accounts, used.rows[0]):
        return None
    share, length = values.ratio(cash.current, -used.values[used.period]), used.period.length
    return replace(share, amount=length * share.amount, pattern=f"{length} * {share.pattern}")


def _is_financial(accounts: Accounts, operating: Row) -> bool:
    """Whether it is a bank or an insurer, or its operating outflow buys investments or loans, as a fund's does."""
    rows = statement.rows if (statement := accounts.statements.get("cash_flow")) else []
    flows = rows[: rows.index(operating)] if operating in rows else []
    return industry_of(accounts) in ("bank", "insurer") or any(ROW_KINDS["dealing"].names(row.label) for row in flows)
