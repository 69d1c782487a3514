"""Judges each claim of a summary by weighing the filing's sentences and cells."""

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
from findsum.records import Example, Filing

_WRONG_SCALES = (3, -3, 6, -6, 9, -9)
_SAME_ITEM = 0.6  # The least fit of evidence that can show a claim's period, measure or direction to be wrong.
_HINT_FIT = 0.75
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
        self.search, self.weights = Search(Reading(example)), weights or default_weights()
        self._calendar = self.search.calendar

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
            return Number("", 0, 0, "derived" if formula or best.evidence.origin == "derived" else "found", best.evidence.sources, formula)
        reason, evidence = self._fault(case, best)
        rival = next((one.evidence for one in case.rivals if one.fit.score >= _HINT_FIT), None)
        is_refuted = reason not in ("item", "value") or rival is not None or not case.occurs
        wrong = (score < self.weights.wrong_below and is_refuted) or reason == "unit"
        fact = evidence if reason == "scale" else only_fact(case) if reason not in ("direction", "unit") else None
        shown = list(dict.fromkeys(filter(None, (fact or (rival if reason not in ("direction", "unit") else None), evidence))))
        return Number(
            "",
            0,
            0,
            "unsupported",
            shown[0].sources if shown else (),
            shown[0].formula if shown else None,
            reason,
            "; ".join(described(one, self._calendar) for one in shown).replace("; the filing has", ", and") or None,
            wrong,
            in_own_format(text, case, fact) if wrong and fact else None,
        )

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
        return top, next((one for one in printed if one.fit.score >= best.fit.score - 0.1 and min(one.verdicts) >= 0), best)

    def _fault(self, case: Case, best: Finding | None) -> tuple[Reason, Evidence | None]:
        """What is wrong, and the evidence that has the claim's number, where that is of any help."""
        exact = [one for one in case.findings if one.match in ("rounded", "hedged", "of rounded")]
        telling = case.quantity.digits >= TELLING_DIGITS
        rival = case.rivals[0].fit.score if case.rivals else 0
        for one in exact:
            is_same_item = one.fit.score >= max(_SAME_ITEM, rival - 0.2) or (telling and one is best and not rival)
            if is_same_item and (reason := _disagreement(one)) and (telling or reason == "direction" or one.evidence.origin != "derived"):
                return reason, one.evidence
        if rescaled_evidence := self._at_another_scale(case):
            return "scale", rescaled_evidence
        printed = [one.evidence for one in exact if one.evidence.origin in ("cell", "quote")]
        if printed and (telling or not rival):
            return "item", printed[0] if telling and exact[0].fit.score > 0.3 else None
        return "value", None

    def _at_another_scale(self, case: Case) -> Evidence | None:
        for power in _WRONG_SCALES if case.quantity.kind == "money" or case.quantity.power > 0 else ():
            if 0 <= case.quantity.power + power <= 12:
                other = rescaled(case.quantity, power)
                score, best = self._best(self.search.case(replace(case.claim, quantity=other), other))
                if best and score >= 0 and best.match == "rounded" and best.fit.score >= 0.4:
                    return best.evidence
        return None


def _disagreement(finding: Finding) -> Reason | None:
    verdicts = finding.verdicts
    points: dict[Reason, int] = {
        "unit": verdicts.currency,
        "measure": verdicts.measure,
        "year": verdicts.period,
        "direction": min(verdicts.direction, verdicts.sign),
    }
    return next((reason for reason, verdict in points.items() if verdict < 0), None)
