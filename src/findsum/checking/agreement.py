"""Whether a claim and a piece of evidence agree, point by point. 1 is yes, -1 is no and 0 is unknown."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal, NamedTuple

from findsum.checking.evidence import Evidence
from findsum.language.currencies import DEFAULT_CURRENCY, sign_of
from findsum.language.quantities import Quantity
from findsum.periods.calendar import Calendar
from findsum.reading.claims.record import Claim

# How a number can give a value, best first.
Match = Literal["rounded", "hedged", "of rounded", "as printed", "unscaled", "cut off", "round"]

_ABOUT = 0.05


class Verdicts(NamedTuple):
    year: int
    base: int
    length: int
    quarter: int
    measure: int
    direction: int
    sign: int
    currency: int

    @property
    def period(self) -> int:
        return -1 if -1 in (self.year, self.base, self.length, self.quarter) else self.year


def verdicts(claim: Claim, evidence: Evidence, calendar: Calendar) -> Verdicts:
    return Verdicts(
        _year(claim, evidence),
        _base(claim, evidence),
        _length(claim, evidence, calendar),
        _same(claim.quarter, evidence.quarter if evidence.months != {12} else None),
        _same(*(None if measure == "unknown" else measure for measure in (claim.measure, evidence.measure))),
        -1 if claim.contradicts_itself else claim.direction * _direction(claim, evidence),
        claim.polarity * evidence.polarity,
        _currency(claim, evidence),
    )


def _same(first: object, second: object) -> int:
    return 0 if first is None or second is None else 1 if first == second else -1


def _year(claim: Claim, evidence: Evidence) -> int:
    if not (claim.years_back and evidence.years_back) or (not claim.dated and min(evidence.years_back) < 0):
        return 0
    years = claim.years_back if claim.dated else claim.years_back | {int(claim.earlier)}
    if claim.earlier and not claim.dated and claim.quarter:
        years |= {0}  # An earlier quarter of the same year.
    return 1 if years & evidence.years_back else -1


def _base(claim: Claim, evidence: Evidence) -> int:
    if None not in (claim.sequential, evidence.sequential):
        return _same(claim.sequential, evidence.sequential)
    if evidence.base is None or not evidence.years_back:
        return 0
    if claim.base is not None:
        return _same(claim.base, evidence.base)
    return 0 if evidence.quote or evidence.base - min(evidence.years_back) <= 1 else -1


def _length(claim: Claim, evidence: Evidence, calendar: Calendar) -> int:
    if not evidence.months:
        return 0
    if claim.months:
        return 1 if claim.months & evidence.months else -1
    return -1 if evidence.months == {3} and 3 not in calendar.lengths and not evidence.quote else 0


def _direction(claim: Claim, evidence: Evidence) -> int:
    """As the claim's words would put it: a loss that increases is a result that falls. 0 where either way is fair."""
    if evidence.quote:
        return evidence.quote.direction if (claim.polarity < 0) == (evidence.polarity < 0) else 0
    if evidence.polarity < 0:
        return -evidence.trend if claim.polarity < 0 and not claim.signed else 0
    crosses_zero = evidence.operands and evidence.operands[0].amount * evidence.operands[1].amount < 0
    return 0 if crosses_zero and claim.polarity <= 0 else evidence.trend


def _currency(claim: Claim, evidence: Evidence) -> int:
    if evidence.unit not in ("money", "per_share"):
        return 0
    if not claim.currency:  # A bare "$" may be any country's dollar, but is no yuan.
        return -("$" in claim.quantity.text and "$" not in sign_of(evidence.currency))
    return _same(claim.currency, evidence.currency or DEFAULT_CURRENCY)


def same_unit(claim: Claim, evidence: Evidence) -> bool:
    quantity = claim.quantity
    if "percent" in (quantity.kind, evidence.unit):
        is_growth = evidence.fact is not None and evidence.fact.measure == "growth"
        return quantity.kind == evidence.unit and not (is_growth and quantity.in_points)
    if claim.duration and quantity.kind == "number":
        return evidence.unit is None
    if evidence.unit == "per_share":
        return quantity.power <= 0
    if claim.per_share and evidence.unit == "money" and evidence.size > 1000:
        return False
    return (quantity.kind, evidence.unit) != ("money", "shares")


def matcher(claim: Claim, quantity: Quantity) -> Callable[[Evidence], Match | None]:
    """Return a function that says how the quantity gives a piece of evidence's value, if it does."""
    value, slack = quantity.value, reach(quantity)

    def match_of(evidence: Evidence) -> Match | None:
        if abs(evidence.size - value) <= slack:
            return _near_match(claim, quantity, evidence)
        return "as printed" if _is_as_printed(quantity, evidence) else None

    return match_of


def _near_match(claim: Claim, quantity: Quantity, evidence: Evidence) -> Match | None:
    above = evidence.size - quantity.value
    if quantity.in_points and quantity.power < 0 and not quantity.number % 10 and evidence.origin != "quote":
        quantity = replace(quantity, step=0.1)  # Basis points are usually worked out from rates with one decimal.
    if quantity.states(evidence.size):
        return "rounded"
    step = max(quantity.step, min(_round_step(quantity), 2 * _ABOUT * evidence.size))
    hedges = {"over": 0 <= above < step, "under": -step < above <= 0, "about": abs(above) <= step / 2}
    if hedges.get(claim.hedge or ""):
        return "hedged"
    if _is_of_rounded(quantity, evidence):
        return "of rounded"
    return "cut off" if 0 < above < quantity.step else "round" if hedges["about"] else None


def reach(quantity: Quantity) -> float:
    """How far from the quantity a value that it gives can be."""
    return max(1.5 * quantity.step, min(_round_step(quantity), 0.12 * quantity.value), 0.06 * quantity.in_points)


def _round_step(quantity: Quantity) -> float:
    """The worth of its last digit that is not a trailing zero."""
    digits = f"{quantity.number:.0f}" if quantity.number.is_integer() and "." not in quantity.text else ""
    return 10.0 ** (quantity.power + len(digits) - len(digits.rstrip("0"))) if digits else quantity.step


def _is_of_rounded(quantity: Quantity, evidence: Evidence) -> bool:
    """Whether it is the change between two figures as the sentence rounds them."""
    if not (evidence.operands and evidence.fact) or evidence.fact.measure == "growth":
        return False
    now, then = (int(abs(one.amount) / quantity.step + 0.5) for one in evidence.operands)
    return now != then and quantity.states((now - then) * quantity.step)


def _is_as_printed(quantity: Quantity, evidence: Evidence) -> bool:
    """Whether it copies a figure's digits, but not the scale that the filing declares elsewhere."""
    if quantity.power or quantity.kind == "percent":
        return False
    if evidence.quote:
        return (
            evidence.origin == "quote"
            and not evidence.quote.quantity.power
            and quantity.states(evidence.quote.quantity.value)
        )
    scale = evidence.fact.value.cells[0][1].scale if evidence.fact else 0
    return bool(scale) and quantity.states(evidence.size / 10**scale)


def is_unscaled(quantity: Quantity, evidence: Evidence) -> bool:
    """Whether the filing prints these digits with no scale, where it may have declared one far above."""
    if evidence.quote:
        printed = evidence.quote.quantity
        is_bare = printed.kind == "money" and not printed.power and 0.05 < printed.step < 1000
        is_bare &= printed.value == evidence.size
    else:
        is_bare = evidence.fact is not None and not evidence.fact.value.cells[0][1].scale
    return is_bare and evidence.unit in ("money", None) and quantity.states(evidence.size)


def rescaled(quantity: Quantity, power: int) -> Quantity:
    return replace(quantity, power=quantity.power + power, step=quantity.step * 10.0**power)
