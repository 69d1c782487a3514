"""Margins and the tax rate are given only where the income statement shows its rows to be what they are taken for."""

import re
from collections.abc import Callable, Mapping

from findsum.facts.derivations import derived_item
from findsum.facts.items import LineItem
from findsum.facts.primary import PrimaryStatement
from findsum.facts.stated import values_in
from findsum.facts.values import Value
from findsum.periods.calendar import Period

Items = Mapping[str, LineItem]

_ROUNDING = 2.01  # In units of the last digit.


def with_proved_ratios(derived: Items, own: Items, statement: PrimaryStatement) -> dict[str, LineItem]:
    """The derived items, each ratio with only the periods in which its terms are proved."""
    items = dict(derived)
    for name, is_proved in _PROOFS.items():
        if (item := items.pop(name, None)) and item.concept:
            kept = {period: value for period, value in item.values.items() if is_proved(own, statement, period)}
            items |= {name: derived_item(item.concept, item, kept, item.derivation or "")} if kept else {}
    return items


def _is_operating_income(own: Items, statement: PrimaryStatement, period: Period) -> bool:
    """Whether it is not income before tax, and follows from the rows above it."""
    row, result, rows = own["operating_income"].rows[0], own["operating_income"].values[period], statement.money_rows
    if re.search(r"(?i)before(?!.*(?:interest|other))\b.*\btax|pre-?tax", row.label) or row not in rows:
        return False
    if row in statement.rows and statement.rows.index(row) in statement.sums:
        return True
    amounts = {name: item.values[period].amount for name, item in own.items() if period in item.values}
    revenue = amounts["revenue"]
    earned = (revenue, amounts.get("gross_profit", revenue - amounts.get("cost_of_revenue", 0)))
    above = [one.amount for one in values_in(rows[: rows.index(row)], period)]
    costs = [sum(above[at:]) for at in range(len(above))]
    return any(_is_size_of(result, top + sign * cost) for top in earned for cost in costs for sign in (1, -1))


def _is_net_income(own: Items, statement: PrimaryStatement, period: Period) -> bool:
    """Whether it is not what is left for the common stock after preferred dividends."""
    row, result = own["net_income"].rows[0], own["net_income"].values[period]
    if not re.search(r"(?i)common|ordinary", row.label):
        return True
    rows = [one for one in statement.money_rows if (value := one.value_in(period)) and value.amount]
    labels = " ".join(one.label for one in rows)
    if re.search(r"(?i)prefer(?:red|ence)", labels):
        return False
    plain = (one for one in rows if re.fullmatch(r"(?i)net(?:\W+(?:income|loss|earnings))+\W*", one.label))
    differs = any(not _is_size_of(result, one.amount) for one in values_in(plain, period))
    return not differs or re.search(r"(?i)non.?controlling|minority", labels) is not None


def _has_sign_of_tax(own: Items, statement: PrimaryStatement, period: Period) -> bool:
    """Whether taking the tax from the income before it gives a result further down."""
    row, tax, rows = own["income_tax"].rows[0], own["income_tax"].values[period], statement.money_rows
    if not tax.amount:
        return True
    if row in statement.rows and (effect := statement.effect(row)) and (printed := row.value_in(period)):
        return effect * printed.amount * tax.amount < 0
    left = own["pretax_income"].values[period].amount - tax.amount
    below = values_in(rows[rows.index(row) + 1 :], period) if row in rows else []
    return any(_is_size_of(one, left) for one in below)


def _is_size_of(printed: Value, amount: float) -> bool:
    return abs(abs(printed.amount) - abs(amount)) <= _ROUNDING * printed.step


_PROOFS: dict[str, Callable[[Items, PrimaryStatement, Period], bool]] = {
    "operating_margin": _is_operating_income,
    "net_margin": _is_net_income,
    "tax_rate": _has_sign_of_tax,
}
