"""Judges each claim of a summary by weighing the filing's sentences and cells."""

from collections.abc import Iterator
from dataclasses import replace

from findsum.checking import multiples, shorthand
from findsum.checking.agreement import rescaled
from findsum.checking.corrections import in_own_format, only_fact, replacement
from findsum.checking.evidence import Evidence, source_of
from findsum.checking.features import features_of
from findsum.checking.hints import described
from findsum.checking.numbers import MAX_CHARACTERS, Number, Reason, placed
from findsum.checking.search import EXACT, TELLING_DIGITS, Case, Finding, Search
from findsum.checking.sentences import statements_of
from findsum.checking.source_pages import with_pages
from findsum.checking.weights import Weights, default_weights
from findsum.dataset.example import Row, make_example, read_example, require_sections
from findsum.errors import FindsumError
from findsum.facts.concepts import terms_of
from findsum.garbage import collector_paused
from findsum.language.quantities import Quantity
from findsum.reading.reading import Reading
from findsum.records import Example, Filing

_WRONG_SCALES = (3, -3, 6, -6, 9, -9)
_SAME_ITEM = 0.6  # The least fit of evidence that can show a claim's period, measure or direction to be wrong.
_HINT_FIT = 0.75
_SURELY_WRONG = -3.0  # The score under which a number is corrected.
_HOPELESS = -4.0  # Under it, the place that has a claim's number has it by chance.
# The cover is no part of an example.
_ON_THE_COVER = (terms_of("shares outstanding"), terms_of("affiliates market value"))
_UNREADABLE = Number("", 0, 0, "unsupported", (), None, "value", "it cannot be read as a number", wrong=False)
_UNPLACED = Number("", 0, 0, "unsupported", (), None, "year", "its period was not understood", wrong=False)


def check(summary: str, filing: Filing | Row, *, hide: str | None = None) -> tuple[Number, ...]:
    """Each number of a plain or Markdown summary, in order. `hide` leaves a section's prose out of the evidence.

    `filing` may also be a dataset's row, whose evidence lacks the prose of its own section.
    """
    require_summary(summary)
    checker = checker_of(filing, hide) if isinstance(filing, Filing) else Checker(read_example(filing, hide))
    return checker.check(summary)


def require_summary(summary: str) -> None:
    if not summary.strip("\ufeff").strip():
        raise FindsumError("the summary is empty")


def checker_of(filing: Filing, hide: str | None = None) -> "Checker":
    require_sections(hide)
    return Checker(make_example(filing, hide or "roo", hide))


class Checker:
    @collector_paused()
    def __init__(self, example: Example, weights: Weights | None = None) -> None:
        self.reading = reading = Reading(example)
        self.search, self.weights = Search(reading), weights or default_weights()
        self._accounts, self._calendar = reading.accounts, reading.calendar
        self._example = example

    @collector_paused()
    def check(self, summary: str) -> tuple[Number, ...]:
        if len(summary) > MAX_CHARACTERS:
            raise FindsumError(f"the summary is over the limit of {MAX_CHARACTERS:,} characters")
        numbers = []
        for statement in statements_of(summary, self.reading):
            cases = self.search.cases(statement)
            copy = next((case.copy for case in cases if case and case.copy), None)
            for located, case in zip(statement.numbers, cases, strict=True):
                text = summary[located.start : located.end]
                unread = Number("", 0, 0, "found", (source_of(copy),)) if copy else _UNREADABLE
                if number := self.judge(replace(case, copy=copy), text) if case else unread:
                    numbers.append(placed(number, text, located.start))
        return with_pages(numbers, summary, self._example)

    def judge(self, case: Case, text: str) -> Number | None:
        """Return the verdict on a claim, whose number the summary writes as `text`; None if it stays unjudged."""
        if shorthand.RULES.multiple.fullmatch(" ".join(text.split())):
            return None if case.copy else self._of_multiple(case, text)
        if case.copy:
            return self._of_copy(case)
        score, best = self._best(case)
        is_quoted = any(one.evidence.quote and not one.evidence.quote.years_back for one in case.findings)
        if not case.claim.years_back and case.occurs and not is_quoted:
            return _UNPLACED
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
        rival, fact = _instead(case, reason), replacement(case, reason, evidence)
        # Only its currency can have failed a claim that scores above 0.
        wrong = _is_refuted(case, reason, rival, score) and not self.weights.wrong_below <= score < 0
        shown = [one for one in (rival, evidence) if one]
        hint = "; ".join(described(one, self._accounts) for one in shown).replace("; the filing has", ", and")
        sources, formula = (shown[0].sources, shown[0].formula) if shown else ((), None)
        correction = in_own_format(text, case, fact) if fact and wrong and score < _SURELY_WRONG else None
        return Number("", 0, 0, "unsupported", sources, formula, reason, hint or None, wrong, correction)

    def _of_multiple(self, case: Case, text: str) -> Number | None:
        if not (verdict := multiples.judged(text, case)):
            return None
        holds, rate = verdict
        if holds:
            return Number("", 0, 0, "derived", rate.sources, rate.formula)
        return Number(
            "", 0, 0, "unsupported", rate.sources, rate.formula, "value", described(rate, self._accounts), True
        )

    def _of_copy(self, case: Case) -> Number:
        """A sentence that is copied whole is found, unless it has lost the earlier year that its page sets it in."""
        assert case.copy
        claim, source = case.claim, source_of(case.copy)
        twins = (
            (one for one in self.reading.sentences if one.text == case.copy.text) if case.copy.period.implied else ()
        )
        implied = min((one.period.implied for one in twins), default=0)
        looks_back = max(claim.years_back, default=0) > claim.earlier
        if claim.dated or looks_back or not implied:
            return Number("", 0, 0, "found", (source,))
        year = self._calendar.year_name(implied + claim.earlier) or "an earlier year"
        return Number("", 0, 0, "unsupported", (source,), None, "year", f"the filing says this of {year}", wrong=True)

    def _best(self, case: Case) -> tuple[float, Finding | None]:
        """The highest score, and the finding to cite: a printed figure before a derived one that passes as well."""
        scores = self.weights.scores(features_of(case, self._calendar))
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
        exact = [one for one in case.findings if one.match in EXACT]
        for one in exact:
            if (reason := _disagreement(one)) and _is_its_item(case, one, one is best, reason):
                return reason, one.evidence
        may_be_right = any(one.fit.score >= _SAME_ITEM - 0.1 and min(one.verdicts) >= 0 for one in exact)
        for reason, other in () if may_be_right else _misreadings(case.quantity):
            if not (self.search.prints(other) or any(other.states(one.evidence.size) for one in case.rivals)):
                continue
            score, found = self._best(self.search.case(replace(case.claim, quantity=other), other))
            if found and score >= 0 and found.match == "rounded" and _is_clear(found):
                return reason, found.evidence
        printed = [one for one in exact if one.evidence.origin in ("cell", "quote")]
        is_telling = case.quantity.digits >= TELLING_DIGITS
        if printed and (is_telling or not case.rivals):
            is_helpful = is_telling and (printed[0].fit.score > 0.3 or case.quantity.digits > TELLING_DIGITS)
            return "item", printed[0].evidence if is_helpful else None
        return "value", None


def _instead(case: Case, reason: Reason) -> Evidence | None:
    """What the filing has for the item and period claimed, if that is another number."""
    if reason in ("direction", "unit", "scale"):
        return None
    rival = only_fact(case) or next((one for one in case.rivals if one.fit.score >= _HINT_FIT), None)
    return rival and rival.evidence


def _is_refuted(case: Case, reason: Reason, rival: Evidence | None, score: float) -> bool:
    """Whether the filing says otherwise or lacks the number. A scale that a table may have lost refutes nothing."""
    if case.claim.unit_unread or any(one.match == "unscaled" and one.fit.score >= _SAME_ITEM for one in case.findings):
        return False
    if reason not in ("item", "value"):
        return True
    if not case.findings and not rival and any(words <= case.claim.name for words in _ON_THE_COVER):
        return False
    return (
        (rival is not None and not case.claim.borrowed) or not case.occurs or (score < _HOPELESS and _is_anothers(case))
    )


def _is_anothers(case: Case) -> bool:
    """Whether each place that has a long amount gives it to another concept."""
    is_telling = case.quantity.kind == "money" and case.quantity.digits >= TELLING_DIGITS
    return is_telling and all(one.fit.concept < 0 for one in case.findings if one.match in EXACT)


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
