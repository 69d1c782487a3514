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
    "unit": "wrong unit or currency",
    "item": "another item's number",
    "measure": "a level taken for a change, or the reverse",
    "year": "wrong period",
    "direction": "wrong direction or sign",
}
_DOUBTS = {
    "item": "unconfirmed: the filing has this number, but not clearly for this item",
    "value": "unconfirmed: nothing in the filing is clearly this number",
}


@dataclass(frozen=True, slots=True)
class Source:
    """A cell, by its table's id, row and column; or a segment of text, by its id, and the sentence if that is known.

    In a PDF, `page` is the page that it stands on, counted from 1.
    """

    table: int | None = None
    row: int | None = None
    column: int | None = None
    segment: str | None = None
    sentence: str | None = None
    page: int | None = None


@dataclass(frozen=True, slots=True)
class Number:
    """`start` and `end` index the summary's text. In a `formula`, a, b, c and so on are the sources' values, in order.

    An unsupported number has a `reason`. It is `wrong` if the filing says otherwise or lacks it; else it is only
    unconfirmed. Its `nearest`, sources and formula give what the filing has for the item and period claimed.
    `correction` is the text to put in its place, where exactly one fact fits the claim.
    """

    text: str
    start: int
    end: int
    status: Literal["found", "derived", "unsupported"]
    sources: tuple[Source, ...]
    formula: str | None = None
    reason: Reason | None = None
    nearest: str | None = None
    wrong: bool | None = None
    correction: str | None = None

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
    wrong = sum(bool(number.wrong) for number in numbers)
    split = f" ({wrong:,} wrong, {counts['unsupported'] - wrong:,} unconfirmed)" if counts["unsupported"] else ""
    return f"{len(numbers):,} number{'s' * (len(numbers) > 1)}: {said}{split}."


def faults(numbers: Sequence[Number]) -> list[Number]:
    """The unsupported numbers, the wrong ones first."""
    return sorted((number for number in numbers if not number.supported), key=lambda number: not number.wrong)


def sources_of(value: Value) -> tuple[Source, ...]:
    return tuple(Source(table, cell.row, cell.column, page=cell.page) for table, cell in value.cells)


def complaint(number: Number) -> str:
    reason = _REASONS.get(number.reason or "")
    if number.wrong is False:
        reason = _DOUBTS.get(number.reason or "") or f"unconfirmed: perhaps {reason}"
    elif number.reason == "value" and number.sources:
        reason = "wrong value"
    return "; ".join(filter(None, (reason, number.nearest)))


def as_record(number: Number) -> dict[str, Any]:
    sources = [{name: value for name, value in asdict(one).items() if value is not None} for one in number.sources]
    return {**asdict(number), "sources": sources}
