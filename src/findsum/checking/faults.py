"""Why a number is unsupported, and whether the filing surely says otherwise."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from findsum.checking.agreement import rescaled
from findsum.checking.corrections import only_fact
from findsum.checking.evidence import Evidence
from findsum.checking.names import QUALIFIERS
from findsum.checking.numbers import Reason
from findsum.checking.search import EXACT, TELLING_DIGITS, Case, Finding
from findsum.facts.concepts import terms_of
from findsum.language.quantities import Quantity

SAME_ITEM = 0.6  # The least fit of evidence that can show a claim's period, measure or direction to be wrong.

_HINT_FIT = 0.75
# The cover is no part of an example.
_ON_THE_COVER = (terms_of("shares outstanding"), terms_of("affiliates market value"))


def contradiction(case: Case) -> tuple[Reason, Evidence] | None:
    """Return the fault that no score can excuse, with the figure that shows it."""
    claim, exact = case.claim, [one for one in case.findings if one.match in EXACT and one.verdicts.year >= 0]
    if exact and (claim.contradicts_itself or all(one.verdicts.currency < 0 for one in exact)):
        return "direction" if claim.contradicts_itself else "unit", exact[0].evidence
    points: dict[str, Reason] = {"direction": "direction", "sign": "direction"}
    points |= {"length": "year", "quarter": "year"} if claim.measured else {}
    for finding in exact:
        row, fit = finding.evidence.candidate, finding.fit
        if row and row.company_wide and _names_another(case, finding, exact):
            return "item", finding.evidence
        if row and (row.company_wide or row.stated) and fit.score >= 0.8 and finding.verdicts.measure >= 0:
            for point in (one for one in points if getattr(finding.verdicts, one) < 0):
                if not any(getattr(one.verdicts, point) > 0 and one.fit.score >= SAME_ITEM for one in exact):
                    return points[point], finding.evidence
    return None


def _names_another(case: Case, whole: Finding, exact: Sequence[Finding]) -> bool:
    """Whether the claim gives one of the company's own figures to a part, to an adjusted measure or to another item."""
    claim = case.claim
    if whole.fit.concept <= 0:
        is_telling = case.quantity.digits > TELLING_DIGITS and not (claim.borrowed or claim.subordinate)
        return is_telling and not any(one.fit.said or one.partners for one in exact)
    is_sure = claim.scope & terms_of(claim.words) or not claim.sentence.reading.part_terms.among(claim.scope)
    is_a_part = claim.scope and is_sure and not any(one.fit.scope > 0 for one in exact)
    is_adjusted = all(claim.name & QUALIFIERS - one.evidence.names.around for one in exact)
    return bool(is_a_part or is_adjusted) and case.quantity.digits > 1


def disagreement(case: Case, best: Finding | None) -> tuple[Reason, Evidence] | None:
    """Return the point on which the claim differs from evidence that has its number and is surely about its item."""
    is_telling = case.quantity.digits >= TELLING_DIGITS
    least_fit = max(SAME_ITEM, case.rivals[0].fit.score - 0.2 if case.rivals else 0)
    for one in (one for one in case.findings if one.match in EXACT):
        verdicts = one.verdicts
        points: dict[Reason, int] = {"unit": verdicts.currency, "measure": verdicts.measure, "year": verdicts.period}
        points["direction"] = min(verdicts.direction, verdicts.sign)
        reason = next((reason for reason, verdict in points.items() if verdict < 0), None)
        is_no_chance = is_telling or reason == "direction" or one.evidence.origin != "derived"
        if reason and (
            (one.fit.score >= least_fit and is_no_chance) or (is_telling and one is best and not case.rivals)
        ):
            return reason, one.evidence
    return None


def misreadings(case: Case) -> Iterator[tuple[Reason, Quantity]]:
    """Yield the same digits at another scale, or in another unit, unless they may be right as they are."""
    quantity = case.quantity
    if any(one.match in EXACT and one.fit.score >= SAME_ITEM - 0.1 and min(one.verdicts) >= 0 for one in case.findings):
        return
    for power in (3, -3, 6, -6, 9, -9) if quantity.kind == "money" or quantity.power > 0 else ():
        if 0 <= quantity.power + power <= 12:
            yield "scale", rescaled(quantity, power)
    if quantity.digits >= TELLING_DIGITS and not quantity.power and quantity.kind != "number":
        yield "unit", replace(quantity, kind="money" if quantity.kind == "percent" else "percent")


def other_item(case: Case) -> tuple[Reason, Evidence | None]:
    """Return "item" if the number is printed and not by chance, with its place where that helps; else "value"."""
    printed = [one for one in case.findings if one.match in EXACT and one.evidence.origin in ("cell", "quote")]
    digits = case.quantity.digits
    if not printed or (digits < TELLING_DIGITS and case.rivals):
        return "value", None
    is_helpful = digits > TELLING_DIGITS or (digits == TELLING_DIGITS and printed[0].fit.score > 0.3)
    return "item", printed[0].evidence if is_helpful else None


def instead(case: Case, reason: Reason) -> Evidence | None:
    """Return what the filing has for the item and period claimed, if that is another number."""
    rival = only_fact(case) or next((one for one in case.rivals if one.fit.score >= _HINT_FIT), None)
    return rival.evidence if rival and reason not in ("direction", "unit", "scale") else None


def is_refuted(case: Case, reason: Reason, rival: Evidence | None) -> bool:
    """Whether the filing says otherwise or lacks the number. A scale that a table may have lost refutes nothing."""
    claim = case.claim
    if claim.unit_unread or any(one.match == "unscaled" and one.fit.score >= SAME_ITEM for one in case.findings):
        return False
    if reason not in ("item", "value"):
        return not (claim.contradicts_itself and claim.earlier)  # The direction is the other number's.
    if not case.findings and not rival and any(words <= claim.name for words in _ON_THE_COVER):
        return False
    is_telling = case.quantity.kind == "money" and case.quantity.digits >= TELLING_DIGITS
    concepts = {one.fit.concept for one in case.findings if one.match in EXACT}
    return (rival is not None and not claim.borrowed) or not case.occurs or (is_telling and concepts == {-1})
