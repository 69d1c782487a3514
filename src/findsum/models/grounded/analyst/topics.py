"""The parts of a note, in reading order, and the one that a sentence belongs in."""

from collections.abc import Sequence

from findsum.language.sentences import tokens
from findsum.language.terms import key_words
from findsum.reading.dating import is_after_the_period
from findsum.reading.sentence import Sentence
from findsum.reading.wording_model import TOPICS

UNITS = ""  # The caveat stands under the title, with no heading.
STORY = "What happened"
ALERTS = "Matters to note"
REASONS = "Reasons"
SEGMENTS = "Segments"
YEAR_TO_DATE = "Year to date"
EVENTS = "Events"
MEASURES = "Business measures"
GUIDANCE = "Outlook"
FUNDING = "Funding"
PAYOUTS = "Payouts"
LATER = "After the period"
FIGURES = {"roo": "Key figures", "liquidity": "Cash and debt"}
NEW = {"roo": "New since last year", "liquidity": "New on funding since last year"}

ORDER = {
    "roo": (
        UNITS,
        STORY,
        ALERTS,
        FIGURES["roo"],
        REASONS,
        SEGMENTS,
        EVENTS,
        MEASURES,
        YEAR_TO_DATE,
        GUIDANCE,
        NEW["roo"],
    ),
    "liquidity": (UNITS, ALERTS, FIGURES["liquidity"], FUNDING, PAYOUTS, LATER, NEW["liquidity"]),
}

_FORECAST = 0.3  # A forecast that gives its reasons also reads like a cause.
_PAYOUTS = key_words("dividend repurchase repurchased buyback distribution returned")
_BY_WORDING = dict(zip(TOPICS, (REASONS, EVENTS, MEASURES, GUIDANCE, FUNDING, PAYOUTS), strict=True))


def topic_of(run: Sequence[Sentence]) -> str:
    """Return the part for a quote: by its date, its place and its item, and else by its wording."""
    first, calendar = run[0], run[0].reading.calendar
    topic = _BY_WORDING[max(TOPICS, key=lambda name: sum(one.chances[name] for one in run))]
    item = first.link.item if first.link.states else None
    if first.kind == "event" and is_after_the_period(first):
        return LATER
    if topic in (FUNDING, PAYOUTS) and not (item and item.statement == "income"):
        is_a_payout = _PAYOUTS & key_words(first.main_clause) and "activities" not in first.main_clause
        return PAYOUTS if is_a_payout else FUNDING
    if (
        first.chances["forecast"] > _FORECAST
        or "expect" in tokens(first.text)[:4]
        or (topic == GUIDANCE and run[-1].kind == "forecast")
    ):
        return GUIDANCE
    if first.kind == "event" and (topic == EVENTS or first.place != "roo"):
        return EVENTS
    if item and item.statement == "balance" and first.place != "liquidity" and not item.is_a("cash"):
        return MEASURES
    if first.place == "liquidity" or (item and item.is_a("cash", "capex", "operating_cash_flow")):
        return FUNDING
    if first.period.is_year_to_date(calendar):
        return YEAR_TO_DATE
    if first.scope and first.reading.parts.is_segment(first.scope[0]):
        return SEGMENTS
    return topic if topic in (MEASURES, EVENTS) else REASONS
