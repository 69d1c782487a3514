"""Which lines of the income statement moved earnings most, and which of them distort the comparison."""

import math

from findsum.facts.concepts import label_pattern
from findsum.facts.items import LineItem
from findsum.language.rules import Rules
from findsum.models.grounded.analyst.sources import Sources

RULES = Rules(__file__)
BOTTOM_LINES = ("net_income", "net_income_to_common", "net_income_including_noncontrolling")

_SUBTOTALS = (
    *BOTTOM_LINES, "pretax_income", "income_from_continuing_operations", "total_costs", "noncontrolling_income",
    "operating_income", "revenue", "gross_profit",
)  # fmt: skip
_NEARLY_ALL = 0.9  # A part so large repeats its total.
_MOST_DRIVERS = 4
_LEAST_DRIVER = 0.1  # Of the largest.


def bottom_line(sources: Sources) -> str:
    return next((name for name in BOTTOM_LINES if sources.item(name)), BOTTOM_LINES[0])


def change_of(item: LineItem) -> float:
    return abs(item.current.amount - (item.prior.amount if item.prior else 0))


def distortions(sources: Sources) -> list[LineItem]:
    """Return the one-time items, and a tax, that make up much of the change in net income."""
    least, pretax, tax = _least_distortion(sources), sources.item("pretax_income"), sources.item("income_tax")
    found = [item for item in _lines(sources) if label_pattern("one_time").search(item.name.plus)]
    found = [item for item in found if "discontinued" not in item.name.plus]
    found += filter(None, [sources.item("discontinued_operations")])
    if tax and pretax and change_of(tax) > 0.45 * change_of(pretax) + least / 2:
        found.append(tax)
    return sorted((item for item in found if change_of(item) >= least), key=change_of, reverse=True)


def drivers(sources: Sources) -> list[LineItem]:
    """Return the lines that changed most, in the statement's order, but for the distortion that the story tells."""
    told, revenue = distortions(sources)[:1], sources.amount("revenue")
    of_segments = {one.revenue.current.amount for one in sources.segments}
    lines = [
        item
        for item in _lines(sources)
        if item not in told
        and item.current.amount not in of_segments
        and (item.is_a("income_tax") or not RULES.of_tax.search(item.name.plus))
        and not (label_pattern("revenue").match(item.name.plus) and item.current.amount > _NEARLY_ALL * revenue > 0)
    ]
    least = _LEAST_DRIVER * max(map(change_of, lines), default=0)
    largest = sorted((item for item in lines if change_of(item) > least), key=change_of)[-_MOST_DRIVERS:]
    return sorted(largest, key=lambda item: item.order)


def _lines(sources: Sources) -> list[LineItem]:
    """Return the statement's lines that have both periods and are no totals."""
    return [
        item
        for item in sources.accounts.items
        if item.statement == "income"
        and item.unit == "money"
        and item.prior
        and item.names
        and not (item.is_a(*_SUBTOTALS) or RULES.subtotal.search(item.name.plus) or sources.is_a_total(item))
    ]


def _least_distortion(sources: Sources) -> float:
    net = sources.item(bottom_line(sources))
    if not (net and net.prior):
        return math.inf
    return max(0.15 * change_of(net), 0.08 * max(abs(net.current.amount), abs(net.prior.amount)), net.current.step)
