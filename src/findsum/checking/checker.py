"""Judges each claim of a summary by weighing the filing's sentences and cells."""

from collections.abc import Iterator
from dataclasses import replace

from findsum.checking.agreement import rescaled
from findsum.checking.evidence import Evidence
from findsum.checking.features import features_of
from findsum.checking.hints import described, in_own_format, only_fact
from findsum.checking.numbers import MAX_CHARACTERS, Number, Reason, placed
from findsum.checking.search import TELLING_DIGITS, Case, Finding, Search
from findsum.checking.sentences import statements_of
from findsum.checking.weights import Weights, default_weights
from findsum.dataset.example import make_example, require_sections
from findsum.errors import FindsumError
from findsum.facts.reading import Reading
from findsum.language.quantities import Quantity
from findsum.records import Example, Filing

_WRONG_SCALES = (3, -3, 6, -6, 9, -9)
_SAME_ITEM = 0.6  # The least fit of evidence that can show a claim's period, measure or direction to be wrong.
_HINT_FIT = 0.75
_SURELY_WRONG = -2.0  # The score under which a number is corrected.
_UNREADABLE = Number("", 0, 0, "unsupported", (), None, "value", "it cannot be read as a number", wrong=True)


def check(summary: str, filing: Filing, *, hide: str | None = None) -> tuple[Number, ...]:
    """Each number of a plain or Markdown summary, in order. `hide` leaves a section's prose out of the evidence."""
    require_summary(summary)
    return checker_of(filing, hide).check(summary)


def require_summary(summary: str) -> None:
    if not summary.strip("\ufeff").strip():
        raise FindsumError("the summary is empty")


def checker_of(filing: Filing, hide: str | None = None) -> "Checker":
    require_sections(hide)
    return Checker(make_example(filing, hide or "roo", hide))


class Checker:
    def __init__(self, example: Example, weights: Weights | None = None) -> None:
        reading = Reading(example)
        self.search, self.weights = Search(reading), weights or default_weights()
        self._accounts, self._calendar = reading.accounts, reading.calendar

    def check(self, summary: str) -> tuple[Number, ...]:
        if len(summary) > MAX_CHARACTERS:
            raise FindsumError(f"the summary is over the limit of {MAX_CHARACTERS:,} characters")
        numbers = []
        for statement in statements_of(summary, self._calendar):
            cases = self.search.cases(statement)
            copy = next((case.copy for case in cases if case and case.copy), None)
            for located, case in zip(statement.numbers, cases, strict=True):
                text = summary[located.start : located.end]
                unread = Number("", 0, 0, "found", (copy,)) if copy else _UNREADABLE
                number = self.judge(replace(case, copy=copy), text) if case else unread
                numbers.append(placed(number, text, located.start))
        return tuple(numbers)

    def judge(self, case: Case, text: str) -> Number:
        """The verdict on a claim, whose number the summary writes as `text`."""
        if case.copy:
            return self._of_copy(case)
        score, best = self._best(case)
        if best and score >= 0 and best.verdicts.currency >= 0:
            formula = best.evidence.formula
            return Number(
                "",
                0,
                0,
                "derived" if formula or best.evidence.origin == "derived" else "found",
                best.evidence.sources,
                formula,
            )
        return self._unsupported(case, text, score, *self._fault(case, best))

    def _unsupported(self, case: Case, text: str, score: float, reason: Reason, evidence: Evidence | None) -> Number:
        """`evidence` has the claim's number, but for what `reason` says."""
        rival, fact = _instead(case, reason, evidence)
        # Only its currency can have failed a claim that scores above 0.
        wrong = _is_refuted(case, reason, rival) and not self.weights.wrong_below <= score < 0
        shown = [one for one in (rival, evidence) if one]
        hint = "; ".join(described(one, self._accounts) for one in shown).replace("; the filing has", ", and")
        sources, formula = (shown[0].sources, shown[0].formula) if shown else ((), None)
        correction = in_own_format(text, case, fact) if fact and wrong and score < _SURELY_WRONG else None
        return Number("", 0, 0, "unsupported", sources, formula, reason, hint or None, wrong, correction)

    def _of_copy(self, case: Case) -> Number:
        """A sentence that is copied whole is found, unless it has lost the earlier year that its page sets it in."""
        claim, source = case.claim, case.copy
        assert source
        implied = {back + claim.earlier for back in self.search.prose.implied_years_back(source.sentence or "")}
        looks_back = max(claim.years_back, default=0) > claim.earlier
        if claim.dated or claim.timeless or looks_back or min(implied, default=0) <= 0 or implied & claim.years_back:
            return Number("", 0, 0, "found", (source,))
        year = self._calendar.year_name(min(implied)) or "an earlier year"
        return Number("", 0, 0, "unsupported", (source,), None, "year", f"the filing says this of {year}", wrong=True)

    def _best(self, case: Case) -> tuple[float, Finding | None]:
        """The highest score, and the finding to cite: a printed figure before a derived one that passes as well."""
        scores = self.weights.scores([features_of(case, one, self._calendar) for one in case.findings])
        scored = sorted(zip(scores, case.findings, strict=True), key=lambda pair: -pair[0])
        if not scored:
            return float("-inf"), None
        top, best = scored[0]
        printed = (one for score, one in scored if score >= 0 and one.evidence.origin in ("cell", "quote"))
        return top, next(
            (one for one in printed if one.fit.score >= best.fit.score - 0.1 and min(one.verdicts) >= 0), best
        )

    def _fault(self, case: Case, best: Finding | None) -> tuple[Reason, Evidence | None]:
        """What is wrong, and the evidence that has the claim's number, where that is of any help."""
        exact = [one for one in case.findings if one.match in ("rounded", "hedged", "of rounded")]
        for one in exact:
            if (reason := _disagreement(one)) and _is_its_item(case, one, one is best, reason):
                return reason, one.evidence
        for reason, other in _misreadings(case.quantity):
            score, found = self._best(self.search.case(replace(case.claim, quantity=other), other))
            if found and score >= 0 and found.match == "rounded" and _is_clear(found):
                return reason, found.evidence
        printed = [one for one in exact if one.evidence.origin in ("cell", "quote")]
        is_telling = case.quantity.digits >= TELLING_DIGITS
        if printed and (is_telling or not case.rivals):
            is_helpful = is_telling and (printed[0].fit.score > 0.3 or case.quantity.digits > TELLING_DIGITS)
            return "item", printed[0].evidence if is_helpful else None
        return "value", None


def _instead(case: Case, reason: Reason, evidence: Evidence | None) -> tuple[Evidence | None, Evidence | None]:
    """What the filing has for the item and period claimed, if that is another number; and what can correct it."""
    if reason in ("direction", "unit", "scale"):
        can_rescale = reason == "scale" and case.quantity.kind == "money" and not _may_lack_its_scale(case, evidence)
        return None, evidence if can_rescale else None
    fact = only_fact(case, evidence if reason != "item" else None)
    return fact or next((one.evidence for one in case.rivals if one.fit.score >= _HINT_FIT), None), fact


def _may_lack_its_scale(case: Case, evidence: Evidence | None) -> bool:
    """Whether the claim is larger than a cell whose table declares no scale, as a page that lost its note has."""
    return bool(
        evidence and evidence.fact and not evidence.fact.value.cells[0][1].scale and evidence.size < case.quantity.value
    )


def _is_refuted(case: Case, reason: Reason, rival: Evidence | None) -> bool:
    """Whether the filing says otherwise or lacks the number. A scale that a table may have lost refutes nothing."""
    if any(one.match == "unscaled" and one.fit.score >= _SAME_ITEM for one in case.findings):
        return False
    return reason not in ("item", "value") or rival is not None or not case.occurs


def _is_its_item(case: Case, finding: Finding, is_best: bool, reason: Reason) -> bool:
    """Whether a finding is surely the claim's, and does not have its number by chance."""
    is_telling = case.quantity.digits >= TELLING_DIGITS
    if not case.rivals and is_telling and is_best:
        return True
    fits = finding.fit.score >= max(_SAME_ITEM, case.rivals[0].fit.score - 0.2 if case.rivals else 0)
    return fits and (is_telling or reason == "direction" or finding.evidence.origin != "derived")


def _is_clear(finding: Finding) -> bool:
    return finding.fit.score >= _SAME_ITEM - 0.2 and min(finding.verdicts) >= 0


def _misreadings(quantity: Quantity) -> Iterator[tuple[Reason, Quantity]]:
    """The same digits at another scale, or in another unit."""
    for power in _WRONG_SCALES if quantity.kind == "money" or quantity.power > 0 else ():
        if 0 <= quantity.power + power <= 12:
            yield "scale", rescaled(quantity, power)
    if quantity.digits >= TELLING_DIGITS and not quantity.power and quantity.kind != "number":
        yield "unit", replace(quantity, kind="money" if quantity.kind == "percent" else "percent")


def _disagreement(finding: Finding) -> Reason | None:
    verdicts = finding.verdicts
    points: dict[Reason, int] = {
        "unit": verdicts.currency,
        "measure": verdicts.measure,
        "year": verdicts.period,
        "direction": min(verdicts.direction, verdicts.sign),
    }
    return next((reason for reason, verdict in points.items() if verdict < 0), None)
