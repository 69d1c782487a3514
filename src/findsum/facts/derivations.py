"""What may be derived: an item's changes and shares, and the concepts that have a formula."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from findsum.facts import values
from findsum.facts.concepts import CONCEPTS, Concept
from findsum.facts.items import LineItem, Name
from findsum.facts.values import Value
from findsum.periods.calendar import Period

Measure = Literal["level", "change", "growth", "share"]
Operation = Callable[[Value, Value], Value | None]

_OPERATIONS: dict[str, Operation] = {
    "+": values.total,
    "-": values.difference,
    "/": lambda part, whole: values.percentage(part, whole) if whole.amount > 0 else None,
}


@dataclass(frozen=True, slots=True, eq=False)
class Fact:
    """One measure of an item. A change or a growth rate is since `base`. A level has its printed sign."""

    item: LineItem
    measure: Measure
    period: Period | None
    base: Period | None
    value: Value

    @property
    def is_rate(self) -> bool:
        return self.measure in ("growth", "share") or self.item.unit == "percent"


def level(item: LineItem, period: Period | None) -> Fact:
    return Fact(item, "level", period, None, item.printed[period])


def comparisons(item: LineItem, period: Period, base: Period) -> Iterator[Fact]:
    """The change, and the growth rate where there is one: not across zero, from zero, or of a rate."""
    now, then = item.printed[period], item.printed[base]
    crossed = now.amount * then.amount < 0
    yield Fact(item, "change", period, base, (values.difference if crossed else values.change)(now, then))
    if then.amount and not crossed and item.unit != "percent":
        yield Fact(item, "growth", period, base, values.growth(now, then))


def share(item: LineItem, period: Period, whole: LineItem) -> Fact | None:
    """The item's size in percent of a larger one."""
    part, base = item.printed[period], value_in(whole, period)
    fits = base is not None and 0 < abs(part.amount) < base.amount
    return Fact(item, "share", period, None, values.share(part, base)) if base and fits else None


def value_in(item: LineItem, period: Period | None) -> Value | None:
    """The printed value of that period. One whose length is not known goes by its end."""
    if period is None or period in item.printed:
        return item.printed.get(period)
    alike = (one for one in item.printed if one and one.end == period.end and None in (one.start, period.start))
    return next((item.printed[one] for one in alike), None)


def combined(first: LineItem, second: LineItem, operation: Operation) -> LineItem:
    """The item that an operation makes of two others' printed values, in each period that both have."""
    pairs = ((period, value, value_in(second, period)) for period, value in first.printed.items())
    printed = {period: result for period, a, b in pairs if b and (result := operation(a, b))}
    period, base = (one if one in printed else None for one in (first.period, first.base))
    return replace(first, concept=None, printed=printed, period=period, base=base, sign=1, parts=[])


def derived_items(items: Mapping[str, LineItem]) -> dict[str, LineItem]:
    """The concepts with a formula that the company's `items` lack, but can give."""
    known = dict(items)
    for concept in CONCEPTS.values():
        first, operator, second = (concept.formula or "  ").split(" ")
        if concept.id in known or first not in known or second not in known:
            continue
        if known[first].currency == known[second].currency:
            a, b = known[first].values, known[second].values
            results = {period: _OPERATIONS[operator](a[period], b[period]) for period in a if period in b}
            if printed := {period: value for period, value in results.items() if value}:
                known[concept.id] = derived_item(concept, known[first], printed, concept.formula or "")
    return {name: item for name, item in known.items() if name not in items}


def derived_item(concept: Concept, like: LineItem, found: Mapping[Period, Value], derivation: str) -> LineItem:
    """The concept's item with those values, and with the periods and the currency of the item that it is `like`."""
    plus, minus = concept.names or (concept.label.lower(), f"negative {concept.label.lower()}")
    period, base = (one if one in found else None for one in (like.period, like.base))
    currency = None if concept.unit == "percent" else like.currency
    printed: dict[Period | None, Value] = dict(found.items())
    item = LineItem(concept, Name(plus, minus), None, concept.unit, currency, concept.statement, printed, period, base)
    return replace(item, rows=like.rows[:1], derivation=derivation)
