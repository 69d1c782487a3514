"""Which rows add up to which. The arithmetic of both years must agree, so labels need not be trusted."""

import re
from collections.abc import Sequence
from itertools import product

from findsum.facts.statements import Row
from findsum.records import Cell

Terms = list[tuple[int, int]]  # A sign, and a row's index.

_MOST_TERMS = 25
_MOST_SIGNED_TERMS = 7


def step_of(cell: Cell) -> float:
    """The worth of its last printed digit."""
    decimals = re.search(r"\.(\d+)", cell.text)
    return 10.0 ** (cell.scale - (len(decimals[1]) if decimals else 0))


def sums_in(rows: Sequence[Row], signed: bool) -> dict[int, Terms]:
    """For each row that totals the rows above it, its terms. With `signed`, a term may also be subtracted."""
    found: dict[int, Terms] = {}
    stack: list[int] = []
    for index, row in enumerate(rows):
        if row.scope or row.current.unit != "money" or not (row.current.value or (row.prior and row.prior.value)):
            continue
        if terms := _terms(rows, stack[-_MOST_TERMS:], row, signed):
            found[index] = terms
            del stack[-len(terms) :]
        stack.append(index)
    return found


def _terms(rows: Sequence[Row], above: list[int], total: Row, signed: bool) -> Terms:
    values = [_both_years(rows[index]) for index in above]
    wanted, step = _both_years(total), step_of(total.current)
    for count in range(2, len(above) + 1):
        free = signed and count <= _MOST_SIGNED_TERMS and abs(wanted[0]) + abs(wanted[1]) > 50 * step
        choices = (
            product((1, -1), repeat=count - 1) if free else [(1,) * (count - 1), (-1,) * (count - 1)][: 1 + signed]
        )
        for rest in choices:
            signs = (1, *rest)
            if all(
                abs(sum(sign * pair[year] for sign, pair in zip(signs, values[-count:], strict=True)) - wanted[year])
                <= 1.01 * step
                for year in (0, 1)
            ):
                return list(zip(signs, above[-count:], strict=True))
    return []


def _both_years(row: Row) -> tuple[float, float]:
    return row.current.value or 0.0, (row.prior.value or 0.0) if row.prior else 0.0
