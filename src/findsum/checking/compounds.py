"""Series that no row prints: shares, margins, sums and ratios of the rows that a claim names."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import combinations, groupby, permutations

from findsum.checking.claims import Claim
from findsum.checking.series import Series
from findsum.facts import values as derivations
from findsum.facts.values import Value
from findsum.language.terms import Terms, specific

_MOST_ROWS = 12
_MOST_TERMS = 3
_DEFINITIONS = {
    "GROSS_PROFIT": ("Gross profit", "REVENUE", "COST_OF_SALES"),
    "FREE_CASH": ("Free cash flow", "OPERATING_CASH", "CAPEX"),
}


def defined(rows: Sequence[Series]) -> Iterator[Series]:
    """Measures that are one line of the statements less the size of another."""
    for concept, (label, first, second) in _DEFINITIONS.items():
        pair = stated(rows, first), stated(rows, second)
        if pair[0] and pair[1] and not stated(rows, concept):
            name = frozenset({concept})
            series = replace(_combined(pair[0], pair[1], _less_size), label=label, name=name, around=name, says=0)
            yield from [series] if series.values else ()


def stated(rows: Sequence[Series], concept: str) -> Series | None:
    found = [
        one for one in rows if one.stated and one.values and one.unit == "money" and specific(one.name) == {concept}
    ]
    return max(found, key=lambda one: max(abs(values[0].amount) for values in one.values.values()), default=None)


def shares(claim: Claim, parts: Sequence[Series], wholes: Callable[[Series], Sequence[Series]]) -> Iterator[Series]:
    for part in _amounts(parts) if claim.of_a_whole else ():
        for whole in wholes(part):
            yield replace(
                _combined(part, whole, _share), label=f"{part.label} as a share of {whole.label}", unit="percent"
            )


def ratios(claim: Claim, named: Sequence[Series]) -> Iterator[Series]:
    """Of two lines of the statements that the claim names."""
    if claim.quantity.kind == "money" or claim.quantity.power > 0:
        return
    is_rate = claim.quantity.kind == "percent"
    for first, second in permutations([one for one in _amounts(named) if one.stated], 2):
        if _each_named(claim, (first, second)):
            series = _named(_combined(first, second, _share if is_rate else _ratio), first, second, "over")
            yield replace(series, unit="percent" if is_rate else None)


def sums(claim: Claim, named: Sequence[Series]) -> Iterator[Series]:
    """Of rows of one table that the claim names."""
    for _, rows in groupby(sorted(named, key=lambda one: one.table or 0), lambda one: one.table):
        amounts = _amounts([one for one in rows if one.table is not None])
        for terms in (found for count in range(2, _MOST_TERMS + 1) for found in combinations(amounts, count)):
            if len({one.unit for one in terms}) == 1 and _each_named(claim, terms):
                yield reduce(
                    lambda whole, term: _named(_combined(whole, term, derivations.total), whole, term, "plus"), terms
                )


def _amounts(rows: Sequence[Series]) -> list[Series]:
    return [one for one in rows if one.unit in ("money", "shares", None)][:_MOST_ROWS]


def _each_named(claim: Claim, terms: Sequence[Series]) -> bool:
    """Each row must have a word of the claim that the others lack."""
    names = [specific(one.name) & claim.name for one in terms]
    return all(name.difference(*names[:at], *names[at + 1 :]) for at, name in enumerate(names))


def _named(series: Series, first: Series, second: Series, word: str) -> Series:
    name: Terms = first.name | second.name
    return replace(series, label=f"{first.label} {word} {second.label}", name=name, around=first.around | second.around)


def _combined(first: Series, second: Series, work: Callable[[Value, Value], Value | None]) -> Series:
    both = ((age, values[0], second.values[age][0]) for age, values in first.values.items() if age in second.values)
    return replace(first, values={age: [value] for age, a, b in both if (value := work(a, b))}, changes=[])


def _share(part: Value, whole: Value) -> Value | None:
    if whole.amount == 0 or part.cells == whole.cells:
        return None
    value = derivations.share(part, whole)
    return replace(value, amount=abs(value.amount) if part.amount >= 0 else -abs(value.amount))


def _ratio(first: Value, second: Value) -> Value | None:
    return derivations.ratio(first, second) if second.amount else None


def _less_size(first: Value, second: Value) -> Value:
    return derivations.total(first, second) if second.amount < 0 else derivations.difference(first, second)
