"""Which rows add up to which. The arithmetic of both periods must agree, so labels need not be trusted."""

from collections.abc import Sequence

from findsum.facts.rows import Row
from findsum.facts.values import step_of

Addends = list[tuple[int, int]]  # Each a sign, and a row's index.
Amounts = tuple[float, float]  # The current one and the prior one.

_MOST_ADDENDS = 40
_MOST_SIGNED_ADDENDS = 7


def sums_in(rows: Sequence[Row], signed: bool) -> dict[int, Addends]:
    """For each row that totals the rows above it, those rows. With `signed`, one may also be subtracted."""
    found: dict[int, Addends] = {}
    open_rows: list[int] = []
    amounts = [_amounts(row) for row in rows]
    for index, row in enumerate(rows):
        if row.scope or row.unit != "money" or not any(amounts[index]):
            continue
        above = [amounts[at] for at in open_rows[-_MOST_ADDENDS:]]
        if signs := _signs(above, amounts[index], step_of(row.first), signed):
            found[index] = list(zip(signs, open_rows[-len(signs) :], strict=True))
            del open_rows[-len(signs) :]
        open_rows.append(index)
    return found


def _signs(above: list[Amounts], wanted: Amounts, step: float, signed: bool) -> tuple[int, ...]:
    """The signs with which the fewest last rows give `wanted`. The first is positive."""
    telling = signed and abs(wanted[0]) + abs(wanted[1]) > 50 * step
    # Each way to add up the rows after the first: its two sums, and its signs.
    ways: list[tuple[float, float, tuple[int, ...]]] = [(0.0, 0.0, ())]
    for count, (now, then) in enumerate(reversed(above), 1):
        for sum_now, sum_then, signs in ways if count > 1 else ():
            if abs(now + sum_now - wanted[0]) <= 1.01 * step and abs(then + sum_then - wanted[1]) <= 1.01 * step:
                return (1, *signs)
        ways = [
            (a + sign * now, b + sign * then, (sign, *signs)) for sign in (1, -1)[: 1 + signed] for a, b, signs in ways
        ]
        if not telling or count >= _MOST_SIGNED_ADDENDS:
            ways = [way for way in ways if len(set(way[2])) == 1]
    return ()


def _amounts(row: Row) -> Amounts:
    return (row.cells[row.period].value or 0.0) if row.period else 0.0, (
        row.cells[row.base].value or 0.0
    ) if row.base else 0.0
