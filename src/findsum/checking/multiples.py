"""The verdict on a word such as "doubled", which has no one value. It is read as a growth rate with wide bounds."""

from findsum.checking.evidence import Evidence
from findsum.checking.search import Case
from findsum.checking.shorthand import MULTIPLES

_ITS_ITEM = 0.75
_SLACK = 0.15  # Of the multiple.


def judged(text: str, case: Case) -> tuple[bool, Evidence] | None:
    """Return whether the words hold, and by which growth rate. None where the filing has none for the item."""
    rates = [
        one.evidence
        for one in sorted((*case.findings, *case.rivals), key=lambda one: -one.fit.score)
        if one.fit.score >= _ITS_ITEM
        and one.verdicts.period > 0
        and one.evidence.measure == "change"
        and one.evidence.trend
    ]
    times = next(times for stem, times in MULTIPLES.items() if stem in text.lower())
    holding = next((one for one in rates if _holds(text.lower(), times, one)), None)
    return (True, holding) if holding else (False, rates[0]) if rates else None


def _holds(words: str, times: float, rate: Evidence) -> bool:
    ratio = 1 + rate.trend * (rate.polarity or 1) * rate.size / 100
    # Over 1 where it went further than the word says.
    reach = ratio / times if times > 1 else times / max(ratio, 1e-9)
    if words.startswith("more than"):
        return reach > 0.99
    return 1 - _SLACK <= reach <= (1.02 if words.startswith(("nearly", "almost")) else 1 + 2 * _SLACK)
