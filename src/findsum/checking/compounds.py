"""Items that no row prints: shares, margins, sums and ratios of the rows that a claim names."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import combinations, groupby, permutations

from findsum.checking.candidates import Candidate
from findsum.checking.claims import Claim
from findsum.facts import values
from findsum.facts.derivations import Operation, combined
from findsum.facts.values import Value
from findsum.language.terms import specific
from findsum.records import Unit

_MOST_ROWS = 12
_MOST_ADDENDS = 3


def shares(
    claim: Claim, parts: Sequence[Candidate], wholes: Callable[[Candidate], Sequence[Candidate]]
) -> Iterator[Candidate]:
    for part in _amounts(parts) if claim.of_a_whole else ():
        for whole in wholes(part):
            yield replace(_combined(part, whole, _share, "percent"), label=f"{part.label} as a share of {whole.label}")


def ratios(claim: Claim, named: Sequence[Candidate]) -> Iterator[Candidate]:
    """Of two lines of the statements that the claim names."""
    if claim.quantity.kind == "money" or claim.quantity.power > 0:
        return
    for first, second in permutations([one for one in _amounts(named) if one.stated], 2):
        if _each_named(claim, (first, second)):
            is_rate = claim.quantity.kind == "percent"
            both = _combined(first, second, _share, "percent") if is_rate else _combined(first, second, _ratio, None)
            yield _named(both, first, second, "over")


def sums(claim: Claim, named: Sequence[Candidate]) -> Iterator[Candidate]:
    """Of rows of one table that the claim names."""

    def add(whole: Candidate, addend: Candidate) -> Candidate:
        return _named(_combined(whole, addend, values.total, whole.item.unit), whole, addend, "plus")

    for _, rows in groupby(sorted(named, key=lambda one: one.table or 0), lambda one: one.table):
        amounts = _amounts([one for one in rows if one.table is not None])
        for addends in (found for count in range(2, _MOST_ADDENDS + 1) for found in combinations(amounts, count)):
            if len({one.item.unit for one in addends}) == 1 and _each_named(claim, addends):
                yield reduce(add, addends)


def _amounts(rows: Sequence[Candidate]) -> list[Candidate]:
    return [one for one in rows if one.item.unit in ("money", "shares", None)][:_MOST_ROWS]


def _each_named(claim: Claim, rows: Sequence[Candidate]) -> bool:
    """Each row must have a word of the claim that the others lack."""
    names = [specific(one.name) & claim.name for one in rows]
    return all(name.difference(*names[:at], *names[at + 1 :]) for at, name in enumerate(names))


def _named(both: Candidate, first: Candidate, second: Candidate, word: str) -> Candidate:
    label = f"{first.label} {word} {second.label}"
    return replace(both, label=label, name=first.name | second.name, around=first.around | second.around)


def _combined(first: Candidate, second: Candidate, operation: Operation, unit: Unit | None) -> Candidate:
    return replace(first, item=replace(combined(first.item, second.item, operation), unit=unit), printed_changes=())


def _share(part: Value, whole: Value) -> Value | None:
    if whole.amount == 0 or part.cells == whole.cells:
        return None
    value = values.share(part, whole)
    return replace(value, amount=abs(value.amount) if part.amount >= 0 else -abs(value.amount))


def _ratio(first: Value, second: Value) -> Value | None:
    return values.ratio(first, second) if second.amount else None
