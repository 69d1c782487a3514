"""What a series says of each year, as printed and as derived, and whether a claim agrees with it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from findsum.checking.claims import Claim, Role
from findsum.checking.numbers import Reason
from findsum.checking.series import Series
from findsum.facts import values as derivations
from findsum.facts.values import Value
from findsum.language.quantities import Quantity

_MOST_YEARS_APART = 2
_MOST_ALIKE = 3  # Rows of one name in one table, which could each pair with each.
_ABOUT = 0.05


@dataclass(frozen=True, slots=True)
class Fact:
    """`trend` is since the `base` year: of the signed result where there is a `polarity`, else of the size."""

    series: Series
    value: Value
    role: Role
    is_rate: bool
    age: int | None
    base: int | None = None
    trend: int = 0
    polarity: int = 0
    operands: tuple[Value, Value] | None = None


def facts_of(series: Series) -> Iterator[Fact]:
    is_rate, role = series.unit == "percent", "any" if series.of_moves else "level"
    for age, values in series.values.items():
        for value in values:
            bases = [] if age is None else [age + apart for apart in range(1, _MOST_YEARS_APART + 1)]
            priors = [
                (base, one) for base in bases for one in series.values.get(base, ()) if len(values) <= _MOST_ALIKE
            ]
            level = Fact(series, value, role, is_rate, age, polarity=series.polarity(value))  # type: ignore[arg-type]
            yield replace(level, trend=_trend(series, value, priors[0][1])) if priors else level
            for base, prior in priors[: 2 * _MOST_ALIKE]:
                yield from _changes(level, base, prior)


def _changes(level: Fact, base: int, prior: Value) -> Iterator[Fact]:
    series, value = level.series, level.value
    crossed = value.amount * prior.amount < 0
    moved = (derivations.difference if crossed else derivations.change)(value, prior)
    polarity = level.polarity if level.polarity == series.polarity(prior) else 0
    trend = _trend(series, value, prior)
    fact = Fact(series, moved, "change", level.is_rate, level.age, base, trend, polarity, (value, prior))
    found = [fact]
    if prior.amount and not level.is_rate and not crossed:
        found.append(replace(fact, value=derivations.growth(value, prior), is_rate=True))
    for one in found:
        # Management computes from figures that are not rounded, so a printed change can differ a little from ours.
        slack = 100 * 2 * moved.step / abs(prior.amount) if one is not fact else 1.5 * moved.step
        for printed in series.changes:
            if abs(abs(printed.amount) - abs(one.value.amount)) <= slack + printed.step:
                yield replace(one, value=printed, operands=None)
        yield one


def _trend(series: Series, value: Value, prior: Value) -> int:
    if now := series.polarity(value):
        moved = now * abs(value.amount) - series.polarity(prior) * abs(prior.amount)
    elif value.amount * prior.amount < 0 or (value.amount < 0 and "OTHER_INCOME" in series.name):
        return 0
    else:
        moved = abs(value.amount) - abs(prior.amount)
    return (moved > 0) - (moved < 0)


def states(claim: Claim, quantity: Quantity, size: float) -> bool:
    """Whether the quantity is `size` rounded, or fits it as its hedge says."""
    if quantity.states(size):
        return True
    if not claim.hedge:
        return False
    digits = f"{quantity.number:.0f}" if quantity.number.is_integer() and "." not in quantity.text else ""
    step = max(quantity.step, min(10.0 ** (quantity.power + len(digits) - len(digits.rstrip("0"))), 2 * _ABOUT * size))
    above = abs(size) - quantity.value
    return {"over": 0 <= above < step, "under": -step < above <= 0, "about": abs(above) <= step / 2}[claim.hedge]


def gives(claim: Claim, quantity: Quantity, fact: Fact) -> bool:
    """A change may also be that of the two figures as the sentence rounds them."""
    if quantity.in_points and quantity.power < 0 and not quantity.number % 10:
        quantity = replace(quantity, step=0.1)  # Basis points are usually worked out from rates with one decimal.
    if states(claim, quantity, abs(fact.value.amount)):
        return True
    if not fact.operands or (fact.is_rate and fact.series.unit != "percent"):
        return False
    now, then = (int(abs(one.amount) / quantity.step + 0.5) for one in fact.operands)
    return now != then and quantity.states((now - then) * quantity.step)


def same_unit(claim: Claim, fact: Fact) -> bool:
    quantity, unit = claim.quantity, fact.series.unit
    if quantity.kind == "percent" or fact.is_rate:
        growing = unit != "percent" and fact.role == "change"
        return quantity.kind == "percent" and fact.is_rate and not (growing and quantity.in_points)
    if unit == "per_share":
        return not quantity.power or quantity.power < 0
    return not (claim.per_share and unit == "money" and quantity.value > 1000) and (quantity.kind, unit) != (
        "money",
        "shares",
    )


def fault_of(claim: Claim, fact: Fact) -> Reason | None:
    """For a fact of the claim's item, with its number."""
    if "any" not in (claim.role, fact.role) and claim.role != fact.role:
        return "measure"
    if fact.age is not None and fact.age not in claim.ages | (set() if claim.dated else {int(claim.earlier)}):
        return "year"
    if fact.age is None and claim.dated and 0 not in claim.ages:
        return "year"
    if (
        fact.age is not None
        and fact.base is not None
        and fact.base != (fact.age + 1 if claim.base is None else claim.base)
    ):
        return "year"
    if (
        claim.contradicts_itself
        or claim.polarity * fact.polarity < 0
        or claim.direction * direction_of(claim, fact) < 0
    ):
        return "direction"
    return None


def direction_of(claim: Claim, fact: Fact) -> int:
    """As the claim's words would put it: a loss that increases is a result that falls. 0 where either way is fair."""
    series = fact.series
    if fact.role == "any" and claim.role != "level":
        return (
            series.sign_of_a_rise * ((fact.value.amount > 0) - (fact.value.amount < 0)) if claim.role == "change" else 0
        )
    if not series.polarity(fact.operands[0] if fact.operands else fact.value) and not fact.polarity:
        return fact.trend
    if fact.polarity > 0 or claim.polarity:
        return fact.trend * (claim.polarity or 1)
    return 0
