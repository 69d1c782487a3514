"""Values read from cells or worked out from them, each with its formula. Summarizers and the checker share these."""

from dataclasses import dataclass
from string import ascii_lowercase

from findsum.facts.sums import step_of
from findsum.records import Cell


@dataclass(frozen=True, slots=True)
class Value:
    """`step` is the worth of the last printed digit. `pattern` has a `{}` for each of `cells`, each with its table."""

    amount: float
    step: float
    date: str | None
    cells: tuple[tuple[int, Cell], ...]
    pattern: str = "{}"

    @classmethod
    def of(cls, table: int, cell: Cell) -> "Value":
        return cls(cell.value or 0.0, step_of(cell), cell.date, ((table, cell),))

    @property
    def formula(self) -> str | None:
        return self.pattern.format(*ascii_lowercase) if len(self.cells) > 1 else None


def difference(first: Value, second: Value) -> Value:
    return _derived(first.amount - second.amount, f"{first.pattern} - {_grouped(second)}", first, second)


def total(first: Value, second: Value) -> Value:
    return _derived(first.amount + second.amount, f"{first.pattern} + {second.pattern}", first, second)


def change(current: Value, prior: Value) -> Value:
    """In size, so that it does not matter whether a table prints costs in brackets."""
    return _derived(abs(current.amount) - abs(prior.amount), f"|{current.pattern}| - |{prior.pattern}|", current, prior)


def growth(current: Value, prior: Value) -> Value:
    """Its pattern numbers its cells, since it names the prior ones twice. So nothing more can be derived from it."""
    places = [f"{{{index}}}" for index in range(len(current.cells) + len(prior.cells))]
    now, then = current.pattern.format(*places), prior.pattern.format(*places[len(current.cells) :])
    rate = 100 * change(current, prior).amount / abs(prior.amount)
    return Value(rate, 0.0, current.date, current.cells + prior.cells, f"100 * (|{now}| - |{then}|) / |{then}|")


def share(part: Value, whole: Value) -> Value:
    pattern = f"100 * |{part.pattern}| / {_grouped(whole)}"
    return Value(100 * abs(part.amount) / whole.amount, 0.0, part.date, part.cells + whole.cells, pattern)


def ratio(first: Value, second: Value) -> Value:
    pattern = f"{_grouped(first)} / {_grouped(second)}"
    return Value(first.amount / second.amount, 0.0, first.date, first.cells + second.cells, pattern)


def _derived(amount: float, pattern: str, first: Value, second: Value) -> Value:
    return Value(round(amount, 6), max(first.step, second.step), first.date, first.cells + second.cells, pattern)


def _grouped(value: Value) -> str:
    return f"({value.pattern})" if len(value.cells) > 1 else value.pattern
