"""What the filing says of a number, in one form for a cell, a derived figure and a sentence."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from findsum.checking import candidates
from findsum.checking.candidates import Candidate, sign_of_a_change
from findsum.checking.names import Names
from findsum.checking.numbers import Number, Source, sources_of
from findsum.facts.derivations import Fact, comparisons, level
from findsum.facts.values import Value
from findsum.periods.calendar import Calendar, Period
from findsum.reading.claims.record import Claim, Measure
from findsum.reading.sentence import Sentence

_MOST_YEARS_APART = 2
_DAYS_A_QUARTER = 91.3


@dataclass(slots=True, eq=False)
class Evidence:
    """Its years count back from the report's own. `place` is its row, or its line of prose.

    `trend` is since the `base` year: of the signed result where there is a `polarity`, else of the size.
    """

    origin: Literal["cell", "derived", "compound", "quote"]
    place: object
    names: Names
    size: float
    step: float
    unit: str | None
    measure: Measure
    years_back: frozenset[int] = frozenset()
    dated: bool = False  # The filing names those years, and does not only imply them.
    base: int | None = None
    months: frozenset[int] = frozenset()
    quarter: int | None = None
    sequential: bool | None = None
    trend: int = 0
    polarity: int = 0
    currency: str | None = None
    # Of a table.
    candidate: Candidate | None = None
    fact: Fact | None = None
    operands: tuple[Value, Value] | None = None
    # Of a sentence.
    quote: Claim | None = None

    @property
    def sources(self) -> tuple[Source, ...]:
        return sources_of(self.fact.value) if self.fact else (source_of(self.quote.sentence),) if self.quote else ()

    @property
    def formula(self) -> str | None:
        return self.fact.value.formula if self.fact else None

    def as_support(self) -> Number:
        status: Literal["found", "derived"] = "derived" if self.formula or self.origin == "derived" else "found"
        return Number("", 0, 0, status, self.sources, self.formula)


def source_of(sentence: Sentence) -> Source:
    return Source(segment=sentence.segment, sentence=sentence.text)


def evidence_of(candidate: Candidate, calendar: Calendar) -> Iterator[Evidence]:
    """Each of its levels, and its changes and growth rates."""
    found = [one for period in candidate.item.printed for one in _of_period(candidate, period, calendar)]
    yield from found
    placed = {id(one.fact.value) for one in found if one.fact}
    for printed in (one for one in candidate.printed_changes if id(one) not in placed):
        fact = Fact(
            candidate.item, "growth" if printed.cells[0][1].unit == "percent" else "change", None, None, printed
        )
        change = Evidence("cell", candidate.place, candidate.names, 0, 0, None, "change", candidate=candidate)
        yield _of_fact(replace(change, trend=sign_of_a_change(printed, candidate.label)), fact)


def _of_period(candidate: Candidate, period: Period | None, calendar: Calendar) -> Iterator[Evidence]:
    own, printed = _of_level(candidate, period, calendar), candidate.item.printed
    bases = sorted((one for one in printed if one and _is_comparable(period, one)), key=lambda one: one.end)
    if not (period and bases and own.measure == "level"):
        yield own
        return
    # A claim may compare a level with the last quarter's or year end's, or with that of a year ago.
    recent = [one for one in bases if (period.end - one.end).days < 4.5 * _DAYS_A_QUARTER] or bases[-1:]
    trends = {_trend(candidate, printed[period], printed[one]) for one in recent}
    own.trend = trends.pop() if len(trends) == 1 else 0
    yield own
    for base in reversed(bases):
        yield from _changes(own, candidate, period, base, calendar)


def _of_level(candidate: Candidate, period: Period | None, calendar: Calendar) -> Evidence:
    item, value = candidate.item, candidate.item.printed[period]
    # A cell without a date has lost its header, or has one that does not say whether it is a level.
    is_unclear = candidate.is_unclear or (
        period is None and not candidates.RULES.a_move.search(candidate.item.rows[0].label)
    )
    measure: Measure = "unknown" if is_unclear else "change" if candidate.holds_changes else "level"
    one = Evidence("cell", candidate.place, candidate.names, 0, 0, None, measure, candidate=candidate)
    one.polarity, one.currency = candidate.polarity(value), item.currency
    one.trend = candidate.sign_of_a_rise * ((value.amount > 0) - (value.amount < 0)) * (measure == "change")
    if period:
        flow = calendar.as_flow(period) if item.statement in ("income", "cash_flow") else period
        one.years_back, one.dated = frozenset({calendar.years_back(period.end)}), True
        one.months = frozenset({flow.length} if flow and flow.length else ())
        if calendar.year_end:
            one.quarter = (3 - round((calendar.year_end - period.end).days / _DAYS_A_QUARTER)) % 4 + 1
    return _of_fact(one, level(item, period))


def _of_fact(evidence: Evidence, fact: Fact) -> Evidence:
    value = fact.value
    evidence.fact, evidence.size, evidence.step = fact, abs(value.amount), value.step
    evidence.unit = "percent" if fact.is_rate else fact.item.unit
    evidence.origin = "cell" if len(value.cells) == 1 else "derived" if fact.measure != "level" else "compound"
    return evidence


def _is_comparable(period: Period | None, base: Period) -> bool:
    if period is None or period.end <= base.end or period.fiscal_year - base.fiscal_year > _MOST_YEARS_APART:
        return False
    is_next = period.fiscal_year > base.fiscal_year or (period.end - base.end).days < 1.2 * _DAYS_A_QUARTER
    return is_next and (period.length == base.length or None in (period.length, base.length))


def _changes(
    own: Evidence, candidate: Candidate, period: Period, base: Period, calendar: Calendar
) -> Iterator[Evidence]:
    value, prior = candidate.item.printed[period], candidate.item.printed[base]
    polarity = own.polarity if own.polarity == candidate.polarity(prior) else 0
    trend, step = _trend(candidate, value, prior), max(value.step, prior.step)
    back, sequential = calendar.years_back(base.end), (period.end - base.end).days < 1.2 * _DAYS_A_QUARTER
    change = partial(replace, own, measure="change", base=back, trend=trend, polarity=polarity, sequential=sequential)
    for fact in comparisons(candidate.item, period, base):
        # Management computes from figures that are not rounded, so a printed change can differ a little from ours.
        slack = 100 * 2 * step / abs(prior.amount) if fact.measure == "growth" else 1.5 * step
        for printed in candidate.printed_changes:
            if abs(abs(printed.amount) - abs(fact.value.amount)) <= slack + printed.step:
                yield _of_fact(change(), replace(fact, value=printed))
        yield _of_fact(change(operands=(value, prior)), fact)


def _trend(candidate: Candidate, value: Value, prior: Value) -> int:
    if now := candidate.polarity(value):
        moved = now * abs(value.amount) - candidate.polarity(prior) * abs(prior.amount)
    elif value.amount * prior.amount < 0 or (value.amount < 0 and "OTHER_INCOME" in candidate.names.own):
        return 0
    else:
        moved = abs(value.amount) - abs(prior.amount)
    return (moved > 0) - (moved < 0)
