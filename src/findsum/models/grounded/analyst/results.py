"""What happened to earnings and why: the headlines, what distorts them, the largest drivers, and the segments."""

from collections.abc import Iterator, Sequence

from findsum.facts.items import LineItem
from findsum.facts.tags import members_of
from findsum.language.passages import LEANS_BACK
from findsum.language.terms import key_words
from findsum.models.grounded.analyst.drivers import (
    BOTTOM_LINES,
    NEARLY_ALL,
    bottom_line,
    change_of,
    distortions,
    drivers,
    unnamed_distortions,
    unnamed_drivers,
)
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

_LARGE_SWING = 4  # Percentage points.
_STAND_INS = {"gross_profit": "gross_margin", "income_tax": "tax_rate"}  # What management explains instead.


def results(sources: Sources) -> Iterator[Point]:
    lines = [item for item in sources.accounts.items if item.statement == "income" and item.unit == "money"]
    measures = {item: topic for name, topic in _OWN_MEASURES[sources.industry].items() if (item := sources.item(name))}
    top, earnings = _headlines(sources)
    items = list(dict.fromkeys((*filter(None, [top]), *earnings, *lines, *measures, *_details(top, sources))))
    reasons = explanations(sources, items, "roo", "mda_before")
    earnings = [item for item in earnings if sources.is_stated(item) or not item.is_a("operating_income")]
    unusual = distortions(lines, sources)
    main_part = _main_part(top, reasons, sources) if sources.industry == "other" else None
    yield from _overview(top, main_part, earnings, unusual, reasons, sources)
    for item, topic in measures.items():
        if item not in unusual and (item in reasons or item.unit == "money"):
            yield _point(topic, 3, item, reasons, sources)
    told = {top, main_part, *earnings, *unusual, *measures}
    yield from _drivers_and_segments([one for one in lines if one not in told], main_part, reasons, sources)


def _headlines(sources: Sources) -> tuple[LineItem | None, list[LineItem]]:
    """The top line, and the measures of earnings."""
    top = sources.item("net_interest_income" if sources.industry == "bank" else "revenue")
    whole = ["net_income_including_noncontrolling"] * (sources.has_large_minority and bool(sources.item("net_income")))
    earnings = [item for item in map(sources.item, ("operating_income", *whole, bottom_line(sources))) if item]
    return top or sources.item("rental_income"), earnings


def _details(top: LineItem | None, sources: Sources) -> list[LineItem]:
    """What management may explain besides the statement's lines: rates, segments, and kinds of revenue."""
    rates = [item for item in map(sources.item, ("gross_margin", "tax_rate")) if item]
    segments = [item for one in sources.segments for item in (one.revenue, one.profit) if item]
    return [*rates, *segments, *(part.item for part in (top.parts if top else ()) if part.item), *_products(sources)]


def _drivers_and_segments(
    lines: Sequence[LineItem], main_part: LineItem | None, reasons: dict[LineItem, Explanation], sources: Sources
) -> Iterator[Point]:
    yield from (Point(DRIVERS, 4, text) for text in unnamed_drivers(sources))
    for order, item in enumerate(drivers(lines, reasons, sources)):
        yield _point(DRIVERS, 4 + order / 4, item, reasons, sources)
    for order, item in enumerate(one for one in _segment_items(reasons, sources) if one is not main_part):
        yield _point(SEGMENTS, 5 + order / 4, item, reasons, sources)


def _segment_items(reasons: dict[LineItem, Explanation], sources: Sources) -> list[LineItem]:
    """Those that management explains. If there are any, the segment that moved most must be among them."""
    segments = sources.segments
    told = {item for one in segments for item in (one.revenue, one.profit) if item in reasons}
    for measures in ([one.revenue for one in segments], [one.profit for one in segments if one.profit]) if told else ():
        told.update(sorted((item for item in measures if item.prior), key=change_of)[-1:])
    return [item for one in segments for item in (one.revenue, one.profit) if item and item in told]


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


def _main_part(revenue: LineItem | None, reasons: dict[LineItem, Explanation], sources: Sources) -> LineItem | None:
    """Where management does not explain revenue as a whole, the segment or the line that made most of its change."""
    if not revenue or not revenue.prior or revenue in reasons:
        return None
    moved = revenue.current.amount - revenue.prior.amount
    parts = (
        [one.revenue for one in sources.segments]
        + _products(sources)
        + [part.item for part in revenue.parts if part.item] * (len(revenue.parts) > 1)
    )
    main = [
        item
        for item in parts
        if item.period == revenue.period
        and item.prior
        and (item.current.amount - item.prior.amount) * moved > 0.5 * moved**2
        and item.current.amount < NEARLY_ALL * revenue.current.amount
    ]
    return max(main, key=lambda item: (item in reasons, bool(item.scope), change_of(item)), default=None)


def _products(sources: Sources) -> list[LineItem]:
    """The revenue of each product or market, where the page prints the name that its tag gives it."""
    revenues = (item for item in sources.accounts.scoped if item.concept and item.concept.id == "revenue" and item.base)
    return [
        item
        for item in revenues
        if [axis for axis, _ in members_of(item.rows[0])] == ["ProductOrServiceAxis"]
        and not sources.is_stated(item)
        and item.names
        and key_words(item.scope or "") <= key_words(" ".join((*item.rows[0].groups, item.rows[0].label)))
    ]


def _label(item: LineItem, sources: Sources) -> str:
    if segment := next((one for one in sources.segments if item in (one.revenue, one.profit)), None):
        return f"the {segment.name} segment" if segment.profit else segment.name
    return ", within ".join(filter(None, (sources.named(item).name.plus, item.name.within)))


def _overview(
    top: LineItem | None,
    main_part: LineItem | None,
    earnings: Sequence[LineItem],
    unusual: Sequence[LineItem],
    reasons: dict[LineItem, Explanation],
    sources: Sources,
) -> Iterator[Point]:
    if top and not top.is_nil:
        yield _point(OVERVIEW, 0, top, reasons, sources, named=True)
    elif sources.accounts.has_no_revenue:
        yield Point(OVERVIEW, 0, Text("The company had no revenue."))
    if main_part:
        yield _point(OVERVIEW, 0.7, main_part, reasons, sources)
    yield from _odd_lengths(top, sources)
    if (margin := _swung_margin(sources)) and margin not in reasons:
        yield Point(OVERVIEW, 2, sources.statement(margin))
    same = len(earnings) > 1 and earnings[0].current.agrees_with(earnings[1].current)
    for item in earnings[same:]:
        # With a one-time item in it, management's general reason would pass for the main one.
        own = {} if unusual and item.is_a(*BOTTOM_LINES) else reasons
        yield _point(OVERVIEW, 0.5 if item.is_a(*BOTTOM_LINES) else 2, item, own, sources, named=not top)
    for item in unusual:
        yield _distortion(item, reasons.get(item), sources)
    yield from (Point(OVERVIEW, 1, text) for text in unnamed_distortions(sources))
    yield from (Point(OVERVIEW, 2.5, theirs=[sentence]) for sentence in events(sources))


def _odd_lengths(top: LineItem | None, sources: Sources) -> Iterator[Point]:
    if (weeks := _weeks(top, sources)).text:
        yield Point(OVERVIEW, 1, weeks, list(filter(None, [extra_week(sources)])))
    if top and top.period and not sources.calendar.quarterly and (top.period.length or 12) < 11:
        yield Point(OVERVIEW, 0.1, Text("This period is shorter than a year. The filing may report the rest apart."))


def _swung_margin(sources: Sources) -> LineItem | None:
    """The gross margin, where the statement prints gross profit and it moved far."""
    margin = sources.item("gross_margin")
    if not (margin and margin.prior and len(margin.current.cells) == 2 and sources.is_stated(margin)):
        return None
    return (
        margin
        if _LARGE_SWING < change_of(margin) < 100 and min(margin.current.amount, margin.prior.amount) > 0
        else None
    )


def _distortion(item: LineItem, reason: Explanation | None, sources: Sources) -> Point:
    """Both periods' amounts are always given, since the one-time item may be the earlier period's."""
    if item.is_a("discontinued_operations") and (continuing := sources.item("income_from_continuing_operations")):
        return Point(OVERVIEW, 1, sources.included(item) + " " + sources.statement(continuing))
    leans = reason and LEANS_BACK.match(reason.sentences[0].text)
    return Point(
        OVERVIEW, 1, sources.statement(item) if leans else sources.included(item), reason.sentences if reason else ()
    )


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
