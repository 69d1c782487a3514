"""What happened to earnings and why: the headlines, what distorts them, the largest drivers, and the segments."""

import re
from collections.abc import Iterator, Sequence

from findsum.facts.concepts import label_pattern
from findsum.facts.items import LineItem
from findsum.language.passages import LEANS_BACK
from findsum.models.grounded.analyst.events import events, extra_week
from findsum.models.grounded.analyst.explanations import Explanation, explanations
from findsum.models.grounded.analyst.sources import Point, Sources
from findsum.models.summary import Text

OVERVIEW = "What happened"
DRIVERS = "Main drivers"
SEGMENTS = "Segments"
_BANK_TOPICS = {
    "net_interest_margin": "Interest margin and provisions",
    "provision_for_credit_losses": "Interest margin and provisions",
    "noninterest_income": "Noninterest income and expense",
    "noninterest_expense": "Noninterest income and expense",
}
_OWN_MEASURES = {
    "bank": _BANK_TOPICS,
    "insurer": dict.fromkeys(
        ("premiums_earned", "combined_ratio", "medical_care_ratio", "claims_and_benefits"), "Underwriting"
    ),
    "reit": {"ffo": "Funds from operations"},
    "other": {},
}
TOPICS = (
    OVERVIEW,
    *dict.fromkeys(topic for own in _OWN_MEASURES.values() for topic in own.values()),
    DRIVERS,
    SEGMENTS,
)

_SUBTOTALS = (
    "pretax_income", "income_from_continuing_operations", "net_income_including_noncontrolling", "net_income_to_common",
    "total_costs", "noncontrolling_income", "net_income", "operating_income", "revenue",
)  # fmt: skip
_A_SUBTOTAL = re.compile(
    r"\b(?:before|after)\b|attributable|^(?:consolidated )?net (?:income|loss|earnings)|comprehensive|from continuing"
)
_STAND_INS = {"gross_profit": "gross_margin", "income_tax": "tax_rate"}  # What management explains instead.
_BOTTOM_LINES = ("net_income", "net_income_to_common", "net_income_including_noncontrolling")
_MOST_DRIVERS = 5
_MOST_UNEXPLAINED = 2
_MOST_DISTORTIONS = 3


def results(sources: Sources) -> Iterator[Point]:
    lines = [item for item in sources.accounts.items if item.statement == "income" and item.unit == "money"]
    measures = {item: topic for name, topic in _OWN_MEASURES[sources.industry].items() if (item := sources.item(name))}
    margins = [item for item in map(sources.item, ("gross_margin", "tax_rate")) if item]
    parts = [item for one in sources.segments for item in (one.revenue, one.profit) if item]
    top = sources.item("net_interest_income" if sources.industry == "bank" else "revenue") or sources.item(
        "rental_income"
    )
    whole = ["net_income_including_noncontrolling"] * (sources.has_large_minority and bool(sources.item("net_income")))
    earnings = [item for item in map(sources.item, ("operating_income", *whole, _bottom_line(sources))) if item]
    items = list(dict.fromkeys((*filter(None, [top]), *earnings, *lines, *measures, *margins, *parts)))
    reasons = explanations(sources, items, "roo", "mda_before")
    unusual = _distortions(lines, sources)
    main_part = _main_part(top, reasons) if sources.industry == "other" else None
    yield from _overview(top, main_part, earnings, unusual, reasons, sources)
    for item, topic in measures.items():
        if item not in unusual and (item in reasons or item.unit == "money"):
            yield _point(topic, 3, item, reasons, sources)
    told = {top, main_part, *earnings, *unusual, *measures}
    for order, item in enumerate(_drivers([one for one in lines if one not in told], reasons, sources)):
        yield _point(DRIVERS, 4 + order / 4, item, reasons, sources)
    for order, item in enumerate(one for one in parts if one in reasons):
        yield _point(SEGMENTS, 5 + order / 4, item, reasons, sources)


def _point(
    topic: str, rank: float, item: LineItem, reasons: dict[LineItem, Explanation], sources: Sources, named: bool = False
) -> Point:
    """Management's reason for the item, after our figures unless it gives them itself."""
    stand_in = sources.item(_STAND_INS.get(item.concept.id, "")) if item.concept and not item.scope else None
    if item not in reasons and stand_in and stand_in in reasons:
        item, named = stand_in, False
    reason = reasons.get(item)
    if not reason:
        return Point(topic, rank, sources.statement(item, named))
    label = "" if reason.named else _label(item, sources)
    if reason.complete or (item.scope and not LEANS_BACK.match(reason.sentences[0].text)):
        return Point(topic, rank, theirs=reason.sentences, label=label)
    return Point(topic, rank, sources.statement(item, named), reason.sentences)


def _main_part(revenue: LineItem | None, reasons: dict[LineItem, Explanation]) -> LineItem | None:
    """Where management does not explain revenue as a whole, the line that made most of its change."""
    if not revenue or not revenue.prior or revenue in reasons:
        return None
    moved = revenue.current.amount - revenue.prior.amount
    return next(
        (part.item for part in revenue.parts if part.item in reasons and part.change * moved > 0.6 * moved**2), None
    )


def _label(item: LineItem, sources: Sources) -> str:
    if any(item in (one.revenue, one.profit) for one in sources.segments):
        return f"the {item.scope} segment"
    return ", within ".join(filter(None, (sources.named(item).name.plus, item.name.within)))


def _overview(
    top: LineItem | None,
    main_part: LineItem | None,
    earnings: Sequence[LineItem],
    unusual: Sequence[LineItem],
    reasons: dict[LineItem, Explanation],
    sources: Sources,
) -> Iterator[Point]:
    if top and (top.current.amount or (top.prior and top.prior.amount)):
        yield _point(OVERVIEW, 0, top, reasons, sources, named=True)
    elif _has_no_revenue(sources):
        yield Point(OVERVIEW, 0, Text("The company had no revenue."))
    if main_part:
        yield _point(OVERVIEW, 0.7, main_part, reasons, sources)
    if (weeks := _weeks(top, sources)).text:
        yield Point(OVERVIEW, 1, weeks, list(filter(None, [extra_week(sources)])))
    same = len(earnings) > 1 and earnings[0].current.agrees_with(earnings[1].current)
    for item in earnings[same:]:
        # With a one-time item in it, management's general reason would pass for the main one.
        own = {} if unusual and item.is_a(*_BOTTOM_LINES) else reasons
        yield _point(OVERVIEW, 0.5 if item.is_a(*_BOTTOM_LINES) else 2, item, own, sources, named=not top)
    for item in unusual:
        yield _distortion(item, reasons.get(item), sources)
    yield from (Point(OVERVIEW, 2.5, theirs=[sentence]) for sentence in events(sources))


def _distortion(item: LineItem, reason: Explanation | None, sources: Sources) -> Point:
    """Both periods' amounts are always given, since the one-time item may be the earlier period's."""
    if item.is_a("discontinued_operations") and (continuing := sources.item("income_from_continuing_operations")):
        return Point(OVERVIEW, 1, sources.included(item) + " " + sources.statement(continuing))
    leans = reason and LEANS_BACK.match(reason.sentences[0].text)
    return Point(
        OVERVIEW, 1, sources.statement(item) if leans else sources.included(item), reason.sentences if reason else ()
    )


def _bottom_line(sources: Sources) -> str:
    return next((name for name in _BOTTOM_LINES if sources.item(name)), _BOTTOM_LINES[0])


def _has_no_revenue(sources: Sources) -> bool:
    statement = sources.accounts.statements.get("income")
    if (
        not statement
        or statement.coverage < 1
        or sources.industry != "other"
        or sources.amount("interest_and_dividend_income") > 0.5 * abs(sources.amount("net_income"))
    ):
        return False
    earned = (
        row
        for row in statement.rows
        if re.search(
            r"(?i)revenue|sales(?! and| &)|investment income|fees? income|premiums", " ".join((*row.groups, row.label))
        )
    )
    return not any(row.first.value for row in earned)


def _weeks(top: LineItem | None, sources: Sources) -> Text:
    """Says so where one of the two periods had a week more."""
    periods = [one for one in (top.period, top.base) if one and one.days and one.days % 7 == 0] if top else []
    if len(periods) < 2 or periods[0].days == periods[1].days:
        return Text()
    now, then = ((one.days or 0) // 7 for one in periods)
    if sources.calendar.quarterly:
        return Text(f"The quarter had {now} weeks, and the same quarter a year earlier had {then} weeks.")
    this, last = (sources.periods.year(one.fiscal_year) for one in periods)
    return Text(f"{this.capitalize()} had {now} weeks, and {last} had {then} weeks.")


def _change(item: LineItem) -> float:
    return abs(item.current.amount - (item.prior.amount if item.prior else 0))


def _distortions(lines: Sequence[LineItem], sources: Sources) -> list[LineItem]:
    """The one-time items, and a tax, that make up much of the change in net income."""
    net, pretax = sources.item(_bottom_line(sources)), sources.item("pretax_income")
    if not (net and net.prior):
        return []
    least = max(0.15 * _change(net), 0.08 * max(abs(net.current.amount), abs(net.prior.amount)))
    discontinued = sources.item("discontinued_operations")
    found = [
        item
        for item in lines
        if label_pattern("one_time").search(item.name.plus) and "discontinued" not in item.name.plus
    ]
    found += [discontinued] if discontinued else []
    if (tax := sources.item("income_tax")) and pretax and _change(tax) > 0.45 * _change(pretax) + least / 2:
        found.append(tax)
    return sorted((item for item in found if _change(item) >= least), key=lambda item: -_change(item))[
        :_MOST_DISTORTIONS
    ]


def _drivers(lines: Sequence[LineItem], reasons: dict[LineItem, Explanation], sources: Sources) -> list[LineItem]:
    """The largest changes, with a total before its parts. A smaller one needs management's reason to earn its place."""
    by_margin = sources.item("gross_margin") in reasons
    explained = {item for item in lines if item in reasons or (by_margin and item.is_a("gross_profit"))}
    costs_told = any(item.is_a("gross_profit") for item in explained)
    lines = [item for item in lines if _may_drive(item) and (item in explained or _needs_no_reason(item, costs_told))]
    tops = filter(None, map(sources.item, ("revenue", "interest_and_dividend_income")))
    earned = {part.item for top in tops for part in top.parts}
    largest = max((_change(item) for item in lines if item not in earned), default=0)
    return _in_order(_largest(lines, explained, largest))


def _may_drive(item: LineItem) -> bool:
    return item.prior is not None and not item.is_a(*_SUBTOTALS) and not _A_SUBTOTAL.search(item.name.plus)


def _needs_no_reason(item: LineItem, costs_told: bool) -> bool:
    """A bare total tells less than its parts do."""
    is_a_total = item.parts or item.name.plus.startswith("total ")
    return not is_a_total and not (costs_told and label_pattern("cost_of_revenue").match(item.name.plus))


def _largest(lines: Sequence[LineItem], explained: set[LineItem], largest: float) -> list[LineItem]:
    ranked = sorted(lines, key=lambda item: -_change(item))
    bare = [item for item in ranked if item not in explained and _change(item) > 0.5 * largest][:_MOST_UNEXPLAINED]
    worth = [*bare, *(item for item in ranked if item in explained and _change(item) > 0.04 * largest)]
    # A total of one row repeats it.
    distinct = {(abs(item.current.amount), _change(item)): item for item in worth}.values()
    return sorted(distinct, key=lambda item: -_change(item) * (1 if item in explained else 0.4))[:_MOST_DRIVERS]


def _in_order(chosen: Sequence[LineItem]) -> list[LineItem]:
    totals = {part.item: item for item in chosen for part in item.parts if not item.is_a("gross_profit")}
    return sorted(chosen, key=lambda item: (-_change(totals.get(item) or item), item in totals, -_change(item)))
