"""The identity that each statement must satisfy."""

from collections.abc import Mapping

from findsum.facts.concepts import Statement

FLOWS = ("operating_cash_flow", "investing_cash_flow", "financing_cash_flow")
AFTER_TAX = ("income_from_continuing_operations", "net_income_including_noncontrolling", "net_income")
# The concepts that take part in each.
IDENTITIES: dict[Statement, tuple[str, ...]] = {
    "income": ("pretax_income", "income_tax"),
    "balance": ("total_assets", "liabilities_and_equity"),
    "cash_flow": (*FLOWS, "change_in_cash"),
}

Amounts = Mapping[str, tuple[float, float]]  # By concept: its signed amount, and the worth of its last digit.


def holds(kind: Statement, amounts: Amounts) -> bool | None:
    """Whether the statement ties, up to rounding. None where it lacks the concepts to tell."""
    slack = 2.01 * max((step for _, step in amounts.values()), default=0)
    of = {name: amount for name, (amount, _) in amounts.items()}
    if kind == "balance":
        left, rights = of.get("total_assets"), [of.get("liabilities_and_equity")]
    elif kind == "income":
        left = of["pretax_income"] - of.get("income_tax", 0) if "pretax_income" in of else None
        rights = [of.get(name) for name in AFTER_TAX]
    else:
        left, change = sum(of.get(name, 0) for name in FLOWS), of.get("change_in_cash")
        rights = [] if change is None else [change, change - of.get("exchange_rate_effect", 0)]
    known = [right for right in rights if right is not None]
    return any(abs(left - right) <= slack for right in known) if left is not None and known else None
