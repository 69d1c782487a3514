"""A printed total with the rows that add up to it in one period. It proves that none of those rows was missed."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from findsum.facts.rows import Row
from findsum.facts.values import Value
from findsum.periods import Period

_SUBTOTAL = re.compile(r"(?i)$|(?:sub-?)?total|net cash|cash .*activities")
_DEDUCTION = re.compile(r"(?i)less\b")


@dataclass(frozen=True, slots=True)
class Term:
    """A row's value, signed as it is added, and the terms of which it is the total."""

    row: Row
    value: Value
    terms: tuple["Term", ...] = ()

    def leaves(self, whole: Callable[["Term"], bool] = lambda _: False) -> Iterator["Term"]:
        """The terms that are no totals. A subtotal for which `whole` holds is not taken apart."""
        for term in self.terms:
            yield from term.leaves(whole) if term.terms and not whole(term) else (term,)


def breakdown(rows: Sequence[Row], total: Row, period: Period) -> Term | None:
    """The total as the sum of all of `rows`, with their subtotals. None if they do not add up to it."""
    open_terms: list[Term] = []
    for row in rows:
        if not (value := row.value_in(period)):
            continue
        value = -value if value.amount > 0 and _DEDUCTION.match(row.label) else value
        count = _addends(row, value, open_terms)
        start = len(open_terms) - count
        open_terms[start:] = [Term(row, value, tuple(open_terms[start:]))]
    whole = total.value_in(period)
    return Term(total, whole, tuple(open_terms)) if whole and _add_up(open_terms, whole) else None


def _addends(row: Row, value: Value, above: list[Term]) -> int:
    """How many of the terms above a row add up to it. Unless it is labelled as a total, they must in every period."""
    labelled = _SUBTOTAL.match(row.label) is not None
    for count in range(1 if labelled else 2, len(above) + 1):
        terms = above[-count:]
        if _add_up(terms, value) and (labelled or (value.amount and _always_add_up(terms, row))):
            return count
    return 0


def _add_up(terms: Sequence[Term], total: Value) -> bool:
    rounding = total.step * (1.01 + len(terms) // 4) if total.amount else 0
    return abs(sum(term.value.amount for term in terms) - total.amount) <= rounding


def _always_add_up(terms: Sequence[Term], total: Row) -> bool:
    signs = [-1 if term.value.pattern.startswith("-") else 1 for term in terms]
    sizes = 0.0
    for other in filter(None, total.cells):
        values = [term.row.value_in(other) for term in terms]
        found = sum(sign * value.amount for sign, value in zip(signs, values, strict=True) if value)
        wanted = total.value(other)
        sizes += abs(wanted.amount) / wanted.step
        if abs(found - wanted.amount) > wanted.step * (1.01 + len(terms) // 4):
            return False
    return sizes > 50  # Small figures add up by chance.
