"""Values read from cells or worked out from them, each with its formula."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from string import ascii_letters

from findsum.records import Cell


@dataclass(frozen=True, slots=True)
class Value:
    """`step` is the worth of the last printed digit. `pattern` has a `{}` for each of `cells`, each with its table."""

    amount: float
    step: float
    cells: tuple[tuple[int, Cell], ...]
    pattern: str = "{}"

    @classmethod
    def of(cls, table: int, cell: Cell) -> "Value":
        return cls(cell.value or 0.0, step_of(cell), ((table, cell),))

    @property
    def formula(self) -> str | None:
        return self.pattern.format(*ascii_letters) if len(self.cells) > 1 else None

    def __neg__(self) -> "Value":
        return replace(self, amount=0.0 - self.amount, pattern=f"-{_grouped(self)}")

    def agrees_with(self, other: "Value") -> bool:
        """Whether the two have one size, up to the rounding of the coarser."""
        return abs(abs(self.amount) - abs(other.amount)) <= 0.501 * max(self.step, other.step)


def step_of(cell: Cell) -> float:
    """The worth of its last printed digit."""
    decimals = re.search(r"\.(\d+)", cell.text) if "." in cell.text else None
    return 10.0 ** (cell.scale - (len(decimals[1]) if decimals else 0))


def difference(first: Value, second: Value) -> Value:
    if second.pattern == "-{}":
        return _derived(first.amount - second.amount, f"{first.pattern} + {{}}", first, second)
    return _derived(first.amount - second.amount, f"{first.pattern} - {_grouped(second)}", first, second)


def total(first: Value, second: Value) -> Value:
    if second.pattern == "-{}":
        return difference(first, Value(-second.amount, second.step, second.cells))
    return _derived(first.amount + second.amount, f"{first.pattern} + {second.pattern}", first, second)


def sum_of(terms: Sequence[Value]) -> Value:
    return reduce(total, terms)


def change(current: Value, prior: Value) -> Value:
    """The change in size, so that it does not matter whether a table prints costs in brackets."""
    return _derived(abs(current.amount) - abs(prior.amount), f"|{current.pattern}| - |{prior.pattern}|", current, prior)


def growth(current: Value, prior: Value) -> Value:
    """The change in percent. Its pattern numbers its cells, so nothing more can be derived from it."""
    places = [f"{{{index}}}" for index in range(len(current.cells) + len(prior.cells))]
    now, then = current.pattern.format(*places), prior.pattern.format(*places[len(current.cells) :])
    rate = 100 * change(current, prior).amount / abs(prior.amount)
    return Value(rate, 0.0, current.cells + prior.cells, f"100 * (|{now}| - |{then}|) / |{then}|")


def share(part: Value, whole: Value) -> Value:
    """The part's size, in percent of the whole."""
    pattern = f"100 * |{part.pattern}| / {_grouped(whole)}"
    return Value(100 * abs(part.amount) / whole.amount, 0.0, part.cells + whole.cells, pattern)


def ratio(first: Value, second: Value) -> Value:
    return Value(
        first.amount / second.amount, 0.0, first.cells + second.cells, f"{_grouped(first)} / {_grouped(second)}"
    )


def percentage(first: Value, second: Value) -> Value:
    """The ratio in percent, with its sign."""
    plain = ratio(first, second)
    return replace(plain, amount=100 * plain.amount, pattern=f"100 * {plain.pattern}")


def _derived(amount: float, pattern: str, first: Value, second: Value) -> Value:
    return Value(round(amount, 6), max(first.step, second.step), first.cells + second.cells, pattern)


def _grouped(value: Value) -> str:
    return f"({value.pattern})" if value.pattern != "{}" else value.pattern
