"""What may be derived: an item's changes and shares, and the concepts that have a formula."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import reduce
from typing import Literal

from findsum.facts import values
from findsum.facts.concepts import CONCEPTS, Concept, label_pattern
from findsum.facts.items import LineItem, Name
from findsum.facts.primary import PrimaryStatement
from findsum.facts.rows import Row
from findsum.facts.tags import concepts_of
from findsum.facts.values import Value
from findsum.language.labels import tidy
from findsum.language.terms import key_words
from findsum.periods import Period

Measure = Literal["level", "change", "growth", "share"]
Operation = Callable[[Value, Value], Value | None]

_MOST_DEBT_ROWS = 12
_DEBTS = {"current_debt", "short_term_borrowings", "long_term_debt"}
_PORTIONS = key_words("current noncurrent non portion long short term related parties secured unsecured")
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
        if concept.id not in known and first in known and second in known:
            a, b = known[first].values, known[second].values
            results = {period: _OPERATIONS[operator](a[period], b[period]) for period in a if period in b}
            if printed := {period: value for period, value in results.items() if value}:
                known[concept.id] = _derived(concept, known[first], printed)
    return {name: item for name, item in known.items() if name not in items}


def total_debt(statement: PrimaryStatement, total_assets: LineItem) -> LineItem | None:
    """The sum of the balance sheet's debts. None where their rows deduct from or repeat each other."""
    if not (debts := _debt_rows(statement, total_assets.rows[0])):
        return None
    printed = {}
    for period in total_assets.values:
        own = [row.value(one) for row in debts for one in row.cells if one and one.end == period.end]
        if own:
            printed[period] = reduce(values.total, own)
    return replace(_derived(CONCEPTS["total_debt"], total_assets, printed), rows=debts[:1]) if printed else None


def _debt_rows(statement: PrimaryStatement, total_assets: Row) -> list[Row]:
    start = statement.rows.index(total_assets) + 1 if total_assets in statement.rows else len(statement.rows)
    rows = {at: row for at, row in enumerate(statement.rows[start:], start) if _is_debt(row)}
    addends = {at for total in rows for _, at in statement.sums.get(total, ())}
    debts = [row for at, row in rows.items() if at not in addends and any(one.value for one in row.cells.values())]
    hidden = any("subject to compromise" in row.label.lower() and row.first.value for row in statement.rows)
    return [] if hidden or any(map(_deducts, debts)) or len(debts) > _MOST_DEBT_ROWS else debts


def _deducts(row: Row) -> bool:
    return row.label.lower().startswith("less") or any((cell.value or 0) < 0 for cell in row.cells.values())


def _is_debt(row: Row) -> bool:
    if row.unit != "money" or label_pattern("not_debt").search(tidy(row.label)):
        return False
    label = (
        row.label
        if not key_words(row.label) or key_words(row.label) - _PORTIONS
        else " ".join((*row.groups[-1:], row.label))
    )
    return bool(label_pattern("debt").search(tidy(label))) or any(one.id in _DEBTS for one in concepts_of(row))


def _derived(concept: Concept, like: LineItem, printed: Mapping[Period, Value]) -> LineItem:
    plus, minus = concept.names or (concept.label.lower(), f"negative {concept.label.lower()}")
    period, base = (one if one in printed else None for one in (like.period, like.base))
    currency = None if concept.unit == "percent" else like.currency
    own: dict[Period | None, Value] = dict(printed.items())
    item = LineItem(concept, Name(plus, minus), None, concept.unit, currency, concept.statement, own, period, base)
    return replace(item, rows=like.rows[:1], derivation=concept.formula or "the sum of the balance sheet's debts")
