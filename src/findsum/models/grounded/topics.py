"""The topics of a note, in reading order, and which one a line or a passage belongs to."""

import re
from functools import cache

from findsum.facts.concepts import TOPICS
from findsum.facts.items import LineItem

ALERTS = "Matters to note"
SEGMENTS = "Segment results"
NON_GAAP = "Non-GAAP measures"
REVENUE = "Revenue"
EXPENSES = "Operating expenses"
OTHER_INCOME = "Other income and expense"
DEBT = "Debt"
EQUITY = "Equity and distributions"
FUNDING = "Funding needs"
POSITION = "Cash and working capital"
ACTIVITIES = {name: f"Cash flows from {name} activities" for name in ("operating", "investing", "financing")}


@cache
def _patterns(section: str) -> dict[str, re.Pattern[str]]:
    return {topic: re.compile(rf"\b(?:{pattern})") for topic, pattern in TOPICS[section].items() if pattern}


def order(section: str) -> list[str]:
    return list(TOPICS[section])


def topic_of_text(section: str, text: str) -> str | None:
    lowered = text.lower()
    matches = (
        (match.start(), -match.end(), topic)
        for topic, pattern in _patterns(section).items()
        if (match := pattern.search(lowered))
    )
    best = min(matches, default=None)
    if section == "liquidity" and best and best[2] == POSITION and _patterns(section)[FUNDING].search(lowered):
        return FUNDING
    if best and best[2] == EQUITY and re.search(r"notes|debt", lowered) and not re.search(r"share|stock", lowered):
        return DEBT
    return best[2] if best else None


def topic_of_line(section: str, line: LineItem) -> str | None:
    return _in_liquidity(line) if section == "liquidity" else _in_results(line)


def _in_liquidity(line: LineItem) -> str | None:
    name, section = line.name, "liquidity"
    if name.activity:
        return ACTIVITIES[name.activity]
    if line.statement == "income":
        return POSITION if name.plus.startswith("net ") and line.current.amount < 0 else None
    topic = None if name.owner else topic_of_text(section, name.within or name.plus)
    if line.statement == "cash_flow" and name.plus.startswith("cash paid"):
        return ACTIVITIES["operating"]
    return topic or (POSITION if line.statement == "balance" or name.plus.startswith("net ") else None)


def _in_results(line: LineItem) -> str | None:
    name, section = line.name, "roo"
    if line.is_balance or "activities" in name.plus or (line.statement == "cash_flow" and not _is_expense(line)):
        return None
    if name.owner:
        return REVENUE if re.search(r"revenue|sales", name.plus) and " segment " not in name.plus else SEGMENTS
    if line.non_gaap:
        return NON_GAAP
    if line.concept and line.concept.topic:
        return line.concept.topic
    if (
        re.search(r"(?:revenues?|sales)(?:, net)?$", name.plus)
        and not (name.within or name.part)
        and "cost" not in name.plus
    ):
        return REVENUE
    fallback = OTHER_INCOME if re.search(r"income|gain|loss", name.plus) else EXPENSES
    return topic_of_text(section, name.within or name.plus) or fallback


def _is_expense(line: LineItem) -> bool:
    return (
        line.current.amount > 0
        and re.match(r"depreciation|(?:stock|share).based", line.name.plus) is not None
        and not (line.prior and line.prior.amount < 0)
    )
