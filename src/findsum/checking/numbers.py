"""A number of a summary, and where it comes from."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from findsum.facts.values import Value

MAX_CHARACTERS = 500_000  # Of a summary.

Reason = Literal["value", "scale", "unit", "item", "measure", "year", "direction"]

_REASONS = {
    "value": "not in the filing",
    "scale": "wrong scale",
    "unit": "wrong unit",
    "item": "another item's number",
    "measure": "a level taken for a change, or the reverse",
    "year": "wrong year",
    "direction": "wrong direction or sign",
}


@dataclass(frozen=True, slots=True)
class Source:
    """A cell, by its table's id, row and column; or a segment of text, by its id, and the sentence if that is known."""

    table: int | None = None
    row: int | None = None
    column: int | None = None
    segment: str | None = None
    sentence: str | None = None


@dataclass(frozen=True, slots=True)
class Number:
    """`start` and `end` index the summary's text. In a `formula`, a, b, c and so on are the sources' values, in order.

    An unsupported number has a `reason`. Its `nearest`, sources and formula are those of the nearest candidate.
    """

    text: str
    start: int
    end: int
    status: Literal["found", "derived", "unsupported"]
    sources: tuple[Source, ...]
    formula: str | None = None
    reason: Reason | None = None
    nearest: str | None = None

    @property
    def supported(self) -> bool:
        return self.status != "unsupported"


def placed(number: Number, text: str, start: int) -> Number:
    return replace(number, text=text, start=start, end=start + len(text))


def verdict(numbers: Sequence[Number]) -> str:
    counts = Counter(number.status for number in numbers)
    if not numbers:
        return "The summary has no number to check."
    said = ", ".join(f"{counts[status]:,} {status}" for status in ("found", "derived", "unsupported"))
    return f"{len(numbers):,} number{'s' * (len(numbers) > 1)}: {said}."


def sources_of(value: Value) -> tuple[Source, ...]:
    return tuple(Source(table, cell.row, cell.column) for table, cell in value.cells)


def complaint(number: Number) -> str:
    return "; ".join(filter(None, (_REASONS.get(number.reason or ""), number.nearest)))


def as_record(number: Number) -> dict[str, Any]:
    sources = [{name: value for name, value in asdict(one).items() if value is not None} for one in number.sources]
    return {**asdict(number), "sources": sources}
