"""The parts of a note, in reading order, and the one that a sentence belongs in."""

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

ORDER = {
    "roo": (UNITS, STORY, ALERTS, FIGURES["roo"], REASONS, SEGMENTS, EVENTS, MEASURES, YEAR_TO_DATE, GUIDANCE),
    "liquidity": (UNITS, ALERTS, FIGURES["liquidity"], FUNDING, PAYOUTS, LATER),
}

_BY_WORDING = dict(zip(TOPICS, (REASONS, EVENTS, MEASURES, GUIDANCE, FUNDING, PAYOUTS), strict=True))


def topic_of(sentence: Sentence) -> str:
    topic, calendar = _BY_WORDING[max(TOPICS, key=sentence.chances.__getitem__)], sentence.reading.calendar
    if sentence.kind == "event" and is_after_the_period(sentence):
        return LATER
    if topic in (FUNDING, PAYOUTS):
        return topic
    if sentence.kind == "forecast":
        return GUIDANCE
    if topic == GUIDANCE or (topic == REASONS and sentence.kind == "event" and sentence.place != "roo"):
        topic = EVENTS if sentence.kind == "event" else REASONS
    if topic != EVENTS and len(calendar.lengths) > 1 and sentence.period.months == {calendar.months}:
        return YEAR_TO_DATE
    is_of_a_segment = sentence.scope and sentence.reading.parts.is_segment(sentence.scope[0])
    return SEGMENTS if is_of_a_segment and topic != EVENTS else topic
