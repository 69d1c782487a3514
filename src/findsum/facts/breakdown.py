"""A printed total with the rows that add up to it in one period. It proves that none of those rows was missed."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from findsum.facts.rows import Row
from findsum.facts.values import Value
from findsum.periods.calendar import Period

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
    adds_up = whole and _is_near(sum(term.value.amount for term in open_terms), whole, len(open_terms))
    return Term(total, whole, tuple(open_terms)) if whole and adds_up else None


def _addends(row: Row, value: Value, above: list[Term]) -> int:
    """How many of the terms above a row add up to it. Unless it is labelled as a total, they must in every period."""
    labelled = _SUBTOTAL.match(row.label) is not None
    gaps, running = {}, 0.0
    for count, term in enumerate(reversed(above), 1):
        running += term.value.amount
        if _is_near(running, value, count) and (labelled or (count > 1 and _always_add_up(above[-count:], row))):
            gaps[count] = round(abs(running - value.amount), 3)
    return min(gaps, key=gaps.__getitem__, default=0) if labelled or value.amount else 0


def _is_near(amount: float, total: Value, terms: int) -> bool:
    """Up to the rounding of so many terms."""
    return abs(amount - total.amount) <= (total.step * (1.01 + terms // 4) if total.amount else 0)


def _always_add_up(terms: Sequence[Term], total: Row) -> bool:
    signs = [-1 if term.value.pattern.startswith("-") else 1 for term in terms]
    sizes = 0.0
    for other in filter(None, total.cells):
        values = [term.row.value_in(other) for term in terms]
        found = sum(sign * value.amount for sign, value in zip(signs, values, strict=True) if value)
        wanted = total.value(other)
        sizes += abs(wanted.amount) / wanted.step
        if not _is_near(found, wanted, len(terms)):
            return False
    return sizes > 50  # Small figures add up by chance.
