"""The verdict on a word such as "doubled", which has no one value. It is read as a growth rate with wide bounds."""

from findsum.checking.evidence import Evidence
from findsum.checking.hints import described
from findsum.checking.numbers import Number
from findsum.checking.search import Case
from findsum.checking.shorthand import times_of
from findsum.facts.accounts import Accounts
from findsum.language.terms import specific

_ITS_ITEM = 0.75
_SLACK = 0.15  # Of the multiple.


def judged(text: str, case: Case, accounts: Accounts) -> Number | None:
    """Return the verdict on the words, or None where the filing has no growth rate for their item."""
    found = sorted((*case.findings, *case.rivals), key=lambda one: -one.fit.score) if not case.claim.borrowed else []
    own = (one.evidence for one in found if one.fit.score >= _ITS_ITEM and one.verdicts.period > 0)
    named = (one for one in own if specific(case.claim.name) <= one.names.own | one.names.scope)
    if not (rates := [one for one in named if one.measure == "change" and one.trend]):
        return None
    if holding := next((one for one in rates if _holds(text.lower(), one)), None):
        return holding.as_support()
    return Number(
        "", 0, 0, "unsupported", rates[0].sources, rates[0].formula, "value", described(rates[0], accounts), True
    )


def _holds(words: str, rate: Evidence) -> bool:
    times, ratio = times_of(words), 1 + rate.trend * (rate.polarity or 1) * rate.size / 100
    reach = ratio / times if times > 1 else times / max(ratio, 1e-9)  # Over 1 where it went further than the word says.
    if words.startswith("more than"):
        return reach > 0.99
    return 1 - _SLACK <= reach <= (1.02 if words.startswith(("nearly", "almost")) else 1 + 2 * _SLACK)
