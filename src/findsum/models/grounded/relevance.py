"""Which sentences from outside the section bear on it. Most of that prose is policy, risk or description."""

import re

from findsum.dates import YEAR
from findsum.language.lexicon import DOWN, UP
from findsum.language.quantities import quantities
from findsum.language.time import is_recent
from findsum.periods import Calendar
from findsum.records import MDA_PLACES

_PRESENTATION = re.compile(
    r"(?i)consolidated (?:balance sheets?|statements?)|approximates?|presentation|rounding"
    r"|carrying (?:value|amount)|actuarial|unrecognized"
)
_METHOD = re.compile(
    r"(?i)(?:was|were) (?:determined|measured|calculated|estimated)|assumptions?\b"
    r"|discount(?:ed cash| rate)|impairment (?:test|assessment|anal)|shares reserved|valuation allowance"
    r"|black.scholes|anti-?dilutive|deferred tax|carry ?(?:back|forward)|is the ratio|would have"
)
_HAPPENED = re.compile(
    rf"\b(?:{UP}|{DOWN}|improved|incurred|generated"
    r"|recorded|recognized|experienced|impacted|benefited|had no|did not"
    r"|entered into|issued|repaid|paid|borrowed|repurchased|received|completed|authorized|declared|raised"
    r"|funded|financed|amended|was|were|had|totaled)\b"
)
_FUNDING = re.compile(
    r"(?i)sufficient|adequate|in compliance|sources? of (?:liquidity|cash|funds|capital)"
    r"|\b(?:fund|financ|rais)(?:e|ed|ing)? (?:our|its|additional|the company|capital|operations|future)"
    r"|additional (?:capital|financing|funding|funds)|general corporate purposes|covenants|matures?\b"
    r"|bears? interest|secured by|cash (?:requirements|needs)|since (?:our |its )?inception|repurchase"
)
_EXPECTS = re.compile(
    r"\b(?:[Ww]e|Company|[Mm]anagement) (?:\w+ )?(?:expects?|anticipates?|believes?|intends?|plans?"
    r"|generates?|derives?|earns?)\b"
)


def is_relevant(sentence: str, place: str, section: str, calendar: Calendar) -> bool:
    """A note wants what happened, and how it is funded."""
    has_amount = any(quantity.kind != "number" for quantity in quantities(sentence))
    if _METHOD.search(sentence) or (not has_amount and _PRESENTATION.search(sentence)):
        return False
    if section == "liquidity" and _FUNDING.search(sentence):
        return has_amount or not re.search(r"\b(?:if|If|could|would)\b", sentence)
    if re.search(r"\b(?:[Ii]f|would)\b", sentence) or (section == "roo" and "activities" in sentence):
        return False
    if place == "item1A" and not (has_amount and YEAR.search(sentence)):
        return False
    return is_recent(sentence, calendar) and _is_news(sentence, place, section, has_amount)


def _is_news(sentence: str, place: str, section: str, has_amount: bool) -> bool:
    in_mda = place.startswith(MDA_PLACES)
    if _HAPPENED.search(sentence) and (has_amount or YEAR.search(sentence) or in_mda):
        return True
    return (in_mda and _EXPECTS.search(sentence) is not None) or (has_amount and section == "liquidity")
