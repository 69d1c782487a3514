"""The facts that a candidate item gives, and whether a claim agrees with one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from findsum.checking.candidates import Candidate
from findsum.checking.claims import Claim
from findsum.checking.numbers import Reason
from findsum.facts.derivations import Fact, comparisons, level
from findsum.facts.values import Value
from findsum.language.quantities import Quantity
from findsum.language.timeline import Role
from findsum.periods import Calendar, Period

_MOST_YEARS_APART = 2
_ABOUT = 0.05


@dataclass(frozen=True, slots=True)
class Evidence:
    """A fact as a claim would put it. Its two years count back from the report's own.

    `trend` is since the `base` year: of the signed result where there is a `polarity`, else of the size.
    """

    candidate: Candidate
    fact: Fact
    role: Role
    years_back: int | None
    base: int | None = None
    trend: int = 0
    polarity: int = 0
    operands: tuple[Value, Value] | None = None

    @property
    def value(self) -> Value:
        return self.fact.value

    @property
    def is_rate(self) -> bool:
        return self.fact.is_rate


def evidence_of(candidate: Candidate, calendar: Calendar) -> Iterator[Evidence]:
    item, role = candidate.item, "any" if candidate.holds_changes else "level"
    for period, value in item.printed.items():
        years_back = calendar.years_back(period.end) if period else None
        own = Evidence(candidate, level(item, period), role, years_back, polarity=candidate.polarity(value))  # type: ignore[arg-type]
        bases = sorted((one for one in item.printed if one and _is_comparable(period, one)), key=lambda one: one.end)[
            ::-1
        ]
        yield replace(own, trend=_trend(candidate, value, item.printed[bases[0]])) if bases else own
        for base in bases if period else ():
            yield from _changes(own, base, calendar.years_back(base.end))


def _is_comparable(period: Period | None, base: Period) -> bool:
    if period is None or not 0 < period.fiscal_year - base.fiscal_year <= _MOST_YEARS_APART:
        return False
    return period.length == base.length or None in (period.length, base.length)


def _changes(own: Evidence, base: Period, years_back: int) -> Iterator[Evidence]:
    candidate, value, prior = own.candidate, own.value, own.candidate.item.printed[base]
    polarity = own.polarity if own.polarity == candidate.polarity(prior) else 0
    trend, step = _trend(candidate, value, prior), max(value.step, prior.step)
    for fact in comparisons(candidate.item, own.fact.period or base, base):
        one = Evidence(candidate, fact, "change", own.years_back, years_back, trend, polarity, (value, prior))
        # Management computes from figures that are not rounded, so a printed change can differ a little from ours.
        slack = 100 * 2 * step / abs(prior.amount) if fact.measure == "growth" else 1.5 * step
        for printed in candidate.printed_changes:
            if abs(abs(printed.amount) - abs(fact.value.amount)) <= slack + printed.step:
                yield replace(one, fact=replace(fact, value=printed), operands=None)
        yield one


def _trend(candidate: Candidate, value: Value, prior: Value) -> int:
    if now := candidate.polarity(value):
        moved = now * abs(value.amount) - candidate.polarity(prior) * abs(prior.amount)
    elif value.amount * prior.amount < 0 or (value.amount < 0 and "OTHER_INCOME" in candidate.name):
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


def gives(claim: Claim, quantity: Quantity, evidence: Evidence) -> bool:
    """A change may also be that of the two figures as the sentence rounds them."""
    if quantity.in_points and quantity.power < 0 and not quantity.number % 10:
        quantity = replace(quantity, step=0.1)  # Basis points are usually worked out from rates with one decimal.
    if states(claim, quantity, abs(evidence.value.amount)):
        return True
    if not evidence.operands or (evidence.is_rate and evidence.fact.item.unit != "percent"):
        return False
    now, then = (int(abs(one.amount) / quantity.step + 0.5) for one in evidence.operands)
    return now != then and quantity.states((now - then) * quantity.step)


def same_unit(claim: Claim, evidence: Evidence) -> bool:
    quantity, unit = claim.quantity, evidence.fact.item.unit
    if quantity.kind == "percent" or evidence.is_rate:
        growing = unit != "percent" and evidence.role == "change"
        return quantity.kind == "percent" and evidence.is_rate and not (growing and quantity.in_points)
    if unit == "per_share":
        return not quantity.power or quantity.power < 0
    return not (claim.per_share and unit == "money" and quantity.value > 1000) and (quantity.kind, unit) != (
        "money",
        "shares",
    )


def fault_of(claim: Claim, evidence: Evidence) -> Reason | None:
    """For a fact of the claim's item, with its number."""
    if "any" not in (claim.role, evidence.role) and claim.role != evidence.role:
        return "measure"
    length = evidence.fact.period and evidence.fact.period.length
    if length and claim.months and length not in claim.months:
        return "year"
    if evidence.years_back is not None and evidence.years_back not in claim.years_back | (
        set() if claim.dated else {int(claim.earlier)}
    ):
        return "year"
    if evidence.years_back is None and claim.dated and 0 not in claim.years_back:
        return "year"
    if (
        evidence.years_back is not None
        and evidence.base is not None
        and evidence.base != (evidence.years_back + 1 if claim.base is None else claim.base)
    ):
        return "year"
    if (
        claim.contradicts_itself
        or claim.polarity * evidence.polarity < 0
        or claim.direction * direction_of(claim, evidence) < 0
    ):
        return "direction"
    return None


def direction_of(claim: Claim, evidence: Evidence) -> int:
    """As the claim's words would put it: a loss that increases is a result that falls. 0 where either way is fair."""
    candidate = evidence.candidate
    if evidence.role == "any" and claim.role != "level":
        return (
            candidate.sign_of_a_rise * ((evidence.value.amount > 0) - (evidence.value.amount < 0))
            if claim.role == "change"
            else 0
        )
    if not candidate.polarity(evidence.operands[0] if evidence.operands else evidence.value) and not evidence.polarity:
        return evidence.trend
    if evidence.polarity > 0 or claim.polarity:
        return evidence.trend * (claim.polarity or 1)
    return 0
