"""Which lines of the income statement moved earnings most, and which of them distort the comparison."""

import math
import re
from collections.abc import Iterator, Sequence

from findsum.facts.concepts import label_pattern
from findsum.facts.derivations import Fact, level
from findsum.facts.items import LineItem, Name, item_of
from findsum.facts.rows import Row
from findsum.language.labels import tidy
from findsum.models.grounded.analyst.explanations import Explanation
from findsum.models.grounded.analyst.sources import Sources, stated
from findsum.models.summary import Text

BOTTOM_LINES = ("net_income", "net_income_to_common", "net_income_including_noncontrolling")

_SUBTOTALS = (
    "pretax_income", "income_from_continuing_operations", "net_income_including_noncontrolling", "net_income_to_common",
    "total_costs", "noncontrolling_income", "net_income", "operating_income", "revenue",
)  # fmt: skip
_A_SUBTOTAL = re.compile(
    r"\b(?:before|after)\b|attributable|^(?:consolidated )?net (?:income|loss|earnings)|comprehensive|from continuing"
)
_MOST_DRIVERS = 4
_MOST_UNEXPLAINED = 3
_MOST_DISTORTIONS = 4


def bottom_line(sources: Sources) -> str:
    return next((name for name in BOTTOM_LINES if sources.item(name)), BOTTOM_LINES[0])


def change_of(item: LineItem) -> float:
    return abs(item.current.amount - (item.prior.amount if item.prior else 0))


def _least_distortion(sources: Sources) -> float:
    net = sources.item(bottom_line(sources))
    if not (net and net.prior):
        return math.inf
    return max(0.15 * change_of(net), 0.08 * max(abs(net.current.amount), abs(net.prior.amount)), net.current.step)


def unnamed_distortions(sources: Sources) -> Iterator[Text]:
    return _unnamed(sources, _least_distortion(sources), one_time=True)


def unnamed_drivers(sources: Sources) -> Iterator[Text]:
    """So that the lines that have names do not pass for the largest."""
    statement = sources.accounts.statements.get("income")
    rows = [row for at, row in enumerate(statement.rows) if at not in statement.sums] if statement else []
    costs = [_moved(row) for row in rows if statement and statement.effect(row) and statement.rows.index(row)]
    return _unnamed(sources, 0.5 * max(costs, default=math.inf), one_time=False)


def _moved(row: Row) -> float:
    now, then = row.current, row.prior
    return abs(now.amount - then.amount) if now and then and row.unit == "money" else 0


def _unnamed(sources: Sources, least: float, one_time: bool) -> Iterator[Text]:
    """The rows that moved so much, but whose labels make no sentence. The statement's sums tell a gain from a loss."""
    statement, named = (
        sources.accounts.statements.get("income"),
        {row for item in sources.accounts.items for row in item.rows},
    )
    for at, row in enumerate(statement.rows) if statement else ():
        label = ": ".join(map(tidy, (*row.groups[-1:], row.label)) if len(row.label.split()) < 3 else [tidy(row.label)])
        wanted = (
            row not in named and _moved(row) >= least > 0 and bool(label_pattern("one_time").search(label)) == one_time
        )
        if (
            statement
            and wanted
            and row.label
            and at not in statement.sums
            and not _A_SUBTOTAL.search(label.lower())
            and statement.effect(row)
        ):
            item = item_of(row, Name(label, None), "income", sources.calendar)
            yield (
                _sizes(label, item, sources)
                if not one_time and item.prior and item.current.amount * item.prior.amount > 0
                else _effects(label, item, statement.effect(row), sources)
            )


def _sizes(label: str, item: LineItem, sources: Sources) -> Text:
    now, then = (stated(level(item, one)) for one in (item.period, item.base))
    return f"The line “{label}” was " + now + ", against " + then + f"{sources.periods.of(item, False)[1]}."


def _effects(label: str, item: LineItem, effect: int, sources: Sources) -> Text:
    now, then = (_effect(level(item, one), effect) for one in (item.period, item.base))
    return f"The line “{label}” " + now + f";{sources.periods.of(item, False)[1]} it " + then + "."


def _effect(fact: Fact, effect: int) -> Text:
    if not fact.value.amount:
        return Text("was nil")
    return (
        "added " + stated(fact) + " to earnings"
        if effect * fact.value.amount > 0
        else "took " + stated(fact) + " from earnings"
    )


def distortions(lines: Sequence[LineItem], sources: Sources) -> list[LineItem]:
    """The one-time items, and a tax, that make up much of the change in net income."""
    least, pretax = _least_distortion(sources), sources.item("pretax_income")
    discontinued = sources.item("discontinued_operations")
    found = [
        item
        for item in lines
        if label_pattern("one_time").search(item.name.plus)
        and not re.search("discontinued", item.name.plus)
        and not sources.is_a_total(item)
    ]
    found += [discontinued] if discontinued else []
    if (tax := sources.item("income_tax")) and pretax and change_of(tax) > 0.45 * change_of(pretax) + least / 2:
        found.append(tax)
    return sorted((item for item in found if change_of(item) >= least), key=lambda item: -change_of(item))[
        :_MOST_DISTORTIONS
    ]


def drivers(lines: Sequence[LineItem], reasons: dict[LineItem, Explanation], sources: Sources) -> list[LineItem]:
    """The largest changes, with a total before its parts. A smaller one needs management's reason to earn its place."""
    by_margin = sources.item("gross_margin") in reasons
    explained = {item for item in lines if item in reasons or (by_margin and item.is_a("gross_profit"))}
    costs_told = any(item.is_a("gross_profit") for item in explained)
    lines = [
        item
        for item in lines
        if _may_drive(item) and (item in explained or _needs_no_reason(item, costs_told, sources))
    ]
    tops = filter(None, map(sources.item, ("revenue", "interest_and_dividend_income")))
    earned = {part.item for top in tops for part in top.parts}
    sides = ([item for item in lines if (item in earned) == is_earned] for is_earned in (True, False))
    largest = max(map(change_of, lines), default=0)
    return _in_order([item for side in sides for item in _largest(side, explained, largest)])


def _may_drive(item: LineItem) -> bool:
    return item.prior is not None and not item.is_a(*_SUBTOTALS) and not _A_SUBTOTAL.search(item.name.plus)


def _needs_no_reason(item: LineItem, costs_told: bool, sources: Sources) -> bool:
    """A bare total tells less than its parts do."""
    return not sources.is_a_total(item) and not (costs_told and label_pattern("cost_of_revenue").match(item.name.plus))


def _largest(lines: Sequence[LineItem], explained: set[LineItem], largest: float) -> list[LineItem]:
    """Of the revenues or of the costs: the very largest changes, and then those that management explains."""
    # A total of one row repeats it.
    distinct = {(abs(item.current.amount), change_of(item)): item for item in sorted(lines, key=explained.__contains__)}
    ranked = sorted(distinct.values(), key=lambda item: -change_of(item))
    told = [item for item in ranked if item in explained and change_of(item) > 0.04 * largest][:_MOST_DRIVERS]
    least = max(0.1 * largest, min([0.3 * largest, *map(change_of, told)]))
    bare = [item for item in ranked[:_MOST_UNEXPLAINED] if item not in explained and change_of(item) > least]
    return [*bare, *told]


def _in_order(chosen: Sequence[LineItem]) -> list[LineItem]:
    totals = {part.item: item for item in chosen for part in item.parts if not item.is_a("gross_profit")}
    return sorted(chosen, key=lambda item: (-change_of(totals.get(item) or item), item in totals, -change_of(item)))
