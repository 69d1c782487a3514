"""The number to put in place of a wrong one. Changing a true number is far worse than leaving a false one marked."""

import re
from collections.abc import Sequence

from findsum.checking.evidence import Evidence
from findsum.checking.numbers import Reason
from findsum.checking.search import EXACT, Case, Finding
from findsum.facts.formatting import Form, in_form
from findsum.language.rules import Rules
from findsum.language.terms import GENERIC, specific

RULES = Rules(__file__)

_SURE_FIT, _SURE_NAME = 0.85, 0.9
_MOST_TIMES = 5  # Between a wrong number and its correction.
_AS_GOOD = 0.1
_MAY_BE_MEANT = 0.3  # The share of a claim's name that another item with its number must have.
_SCALES = (
    ("thousand", "million", "billion", "trillion"), ("K", "M", "B", "T"), ("k", "m", "bn", "tn"), ("k", "mn", "b", "t"),
    ("K", "MM", "BN", "TN"), ("k", "mm", "bln", "tn"), ("Thousand", "Million", "Billion", "Trillion"),
)  # fmt: skip


def only_fact(case: Case) -> Finding | None:
    """The rival for the item and period claimed, if all that fits the claim about as well has one value."""
    sure = [one for one in case.rivals if one.fit.score >= _SURE_FIT and one.fit.said >= _SURE_NAME]
    if not sure:
        return None
    best = max(sure, key=lambda one: (_is_standard(one), one.fit.score, one.evidence.origin == "cell"))
    peers = [one for one in case.rivals if one.fit.score >= best.fit.score - _AS_GOOD]
    peers = [one for one in peers if _is_standard(one) or one.company] if _is_standard(best) else peers
    return best if _agree(best, peers) else None


def replacement(case: Case, reason: Reason, mistaken: Evidence | None) -> Evidence | None:
    """The evidence that can correct a claim. `mistaken` has the claim's own number, but for what `reason` says."""
    claim = case.claim
    if reason in ("direction", "unit") or claim.forecast or claim.hedge in ("over", "under"):
        return None
    if not claim.sure_of_period or claim.unit_unread:
        return None
    if reason == "scale":
        has_its_own = claim.quantity.power > 0 and not RULES.either_format.search(claim.quantity.text)
        is_read = mistaken and has_its_own and claim.quantity.kind == "money" and _names_only(case, mistaken)
        return mistaken if mistaken and is_read and _has_a_sure_scale(mistaken) else None
    rival = only_fact(case)
    if not (rival and _is_surely_meant(case, rival) and _makes_it_true(case, rival)):
        return None
    if not claim.dated and any(_is_another_years(one, rival) for one in case.findings):
        return None
    # Either suggests that it is we who have misread a table's columns.
    is_beside_it = any(one.states(rival.evidence.size) for one in claim.sentence.quantities)
    if is_beside_it or any(_may_be_meant(case, one) for one in case.findings):
        return None
    if mistaken and reason != "item":
        is_its_item = (
            mistaken.place == rival.evidence.place or specific(mistaken.names.own) <= rival.evidence.names.around
        )
        return rival.evidence if is_its_item else None
    is_near = 1 / _MOST_TIMES < rival.evidence.size / (case.quantity.value or 1) < _MOST_TIMES
    return rival.evidence if is_near else None


def _names_only(case: Case, evidence: Evidence) -> bool:
    """Whether the evidence accounts for every word of the claim's name. Any other may mean another item or time."""
    return case.claim.name - GENERIC <= evidence.names.around | case.claim.sentence.reading.part_terms.company


def _is_another_years(finding: Finding, rival: Finding) -> bool:
    """Whether the number is true of its item in some other year, which the writer may have meant."""
    return finding.match in EXACT and finding.verdicts.year < 0 and finding.fit.score >= rival.fit.score - 0.3


def _has_a_sure_scale(evidence: Evidence) -> bool:
    """A page can lose a table's scale, and a table can be given its neighbour's."""
    if evidence.quote:
        return evidence.quote.quantity.power > 0
    assert evidence.fact and evidence.candidate
    cell = evidence.fact.value.cells[0][1]
    return bool(cell.tag or (cell.scale and (evidence.candidate.stated or evidence.candidate.company_wide)))


def _is_surely_meant(case: Case, rival: Finding) -> bool:
    """Whether the sentence itself names the rival's item and period, and none of its other numbers points elsewhere."""
    claim, evidence = case.claim, rival.evidence
    is_its_length = rival.verdicts.length > 0 or evidence.months <= {12}
    is_its_year = 0 in claim.years_back or claim.earlier or claim.dated
    is_its_row = (
        not case.partners or rival.partners > 0 or rival.company > 0 or any(one.partners for one in case.rivals)
    )
    is_its_name = _names_only(case, evidence) and not (claim.in_a_list or claim.borrowed)
    return bool(is_its_length and is_its_year and is_its_row and is_its_name)


def _makes_it_true(case: Case, rival: Finding) -> bool:
    """Whether the sentence would be true with the rival's value."""
    evidence = rival.evidence
    fits_the_words = min(rival.verdicts) >= 0 and (evidence.polarity >= 0 or case.claim.polarity < 0)
    return fits_the_words and evidence.dated


def _may_be_meant(case: Case, finding: Finding) -> bool:
    """Whether the claim's number may be right, for an item that the sentence names loosely."""
    fit = finding.fit
    is_another_item = min(fit.concept, fit.qualifier) < 0 or (fit.scope < 0 and case.claim.company_wide)
    return finding.match in EXACT and min(finding.verdicts) >= 0 and fit.said >= _MAY_BE_MEANT and not is_another_item


def _is_standard(finding: Finding) -> bool:
    return finding.evidence.candidate is not None and finding.evidence.candidate.standard


def _agree(best: Finding, peers: Sequence[Finding]) -> bool:
    size, step = best.evidence.size, best.evidence.step
    return all(abs(one.evidence.size - size) <= 0.501 * max(step, one.evidence.step, 1e-6) for one in peers)


def _is_written_in_full(size: float, scale: str) -> bool:
    """People write "$270K" and "$3,600", but seldom "$270 thousand" or "$3.6K"."""
    return 100 <= size < (10**6 if scale.lower().endswith("illion") else 10**4)


def in_own_format(text: str, case: Case, evidence: Evidence) -> str | None:
    """The number's `text` with the evidence's value. It keeps its decimals, and its scale where that still suits."""
    digits, quantity = RULES.digits.search(text), case.quantity
    if not digits or float(digits[0].replace(",", "")) != quantity.number:
        return None  # It is in words, or in a format that we read but do not write.
    power, rest = quantity.power, text[digits.end() :]
    decimals = len(digits[0].partition(".")[2])
    word = re.search(r"[A-Za-z]+", rest)
    scales = next((one for one in _SCALES if word and word[0] in one), None)
    if word and scales and evidence.size < quantity.value / 100 and _is_written_in_full(evidence.size, word[0]):
        rounded = round(evidence.size, max(quantity.digits, 2) - len(f"{evidence.size:.0f}"))
        return f"{text[: digits.start()]}{rounded:,.0f}{rest.replace(word[0], '').rstrip()}"
    if word and scales and not 0.9995 <= evidence.size / 10**power < max(1000, 10 * quantity.number):
        power = max((one for one in (3, 6, 9, 12) if evidence.size >= 10**one), default=0)
        rest = rest.replace(word[0], scales[power // 3 - 1] if power else "").rstrip()
        decimals = max(0, quantity.digits - len(f"{evidence.size / 10**power:.0f}")) if power else 0
    while decimals and 10.0 ** (power - decimals) < 0.99 * evidence.step:
        decimals -= 1  # No finer than the filing.
    number = in_form(evidence.size, Form(power, decimals))
    shown = f"{number:,f}" if "," in digits[0] or quantity.number < 1000 else f"{number:f}"
    new = f"{text[: digits.start()]}{shown}{rest}"
    return new if number and new != text else None
