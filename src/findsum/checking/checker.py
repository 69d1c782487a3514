"""Judges each claim of a summary by weighing the filing's sentences and cells."""

import math
from collections.abc import Sequence
from dataclasses import replace

from findsum.checking import faults, multiples, shorthand
from findsum.checking.corrections import in_own_format, replacement
from findsum.checking.evidence import Evidence, source_of
from findsum.checking.features import features_of
from findsum.checking.hints import described
from findsum.checking.numbers import MAX_CHARACTERS, Number, Reason, placed
from findsum.checking.search import Case, Finding, Search
from findsum.checking.sentences import statements_of
from findsum.checking.source_pages import with_pages
from findsum.checking.weights import Weights, default_weights
from findsum.dataset.example import Row, make_example, read_example, require_sections
from findsum.errors import FindsumError
from findsum.reading.claims.record import Claim
from findsum.reading.reading import Reading
from findsum.reading.sentence import Sentence
from findsum.records import Example, Filing
from findsum.runtime.garbage import collector_paused

_WRONG_BELOW = -1.5  # The score under which a number is wrong, if the filing says why.
_SURELY_WRONG = -3.0  # The score under which it is corrected.
_USUAL_SHARE = 0.2  # Of a summary's numbers that fail. In a worse summary, each needs better evidence.
_DISTRUST = 6.0
_UNREADABLE = Number("", 0, 0, "unsupported", (), None, "value", "it cannot be read as a number", wrong=False)
_UNPLACED = Number("", 0, 0, "unsupported", (), None, "year", "its period was not understood", wrong=False)

_Best = tuple[float, Finding | None]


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
    def __init__(self, example: Example | Reading, weights: Weights | None = None) -> None:
        self.reading = example if isinstance(example, Reading) else Reading(example)
        self.search, self.weights = Search(self.reading), weights or default_weights()

    @collector_paused()
    def check(self, summary: str) -> tuple[Number, ...]:
        if len(summary) > MAX_CHARACTERS:
            raise FindsumError(f"the summary is over the limit of {MAX_CHARACTERS:,} characters")
        statements = statements_of(summary, self.reading)
        cases = [pair for one in statements for pair in zip(one.numbers, self.search.cases(one), strict=True)]
        bests = [self._best(case) if case and not case.copy else (math.inf, None) for _, case in cases]
        numbers, bar = [], _bar([score for score, _ in bests])
        for (located, case), best in zip(cases, bests, strict=True):
            text = summary[located.start : located.end]
            if number := self._judge(case, text, best, bar) if case else _UNREADABLE:
                numbers.append(placed(number, text, located.start))
        return with_pages(numbers, summary, self.reading.example)

    def _judge(self, case: Case, text: str, scored: _Best, bar: float) -> Number | None:
        """Return the verdict on a claim, whose number the summary writes as `text`; None if it stays unjudged."""
        score, best = scored
        if shorthand.RULES.multiple.fullmatch(" ".join(text.split())):
            return None if case.copy else multiples.judged(text, case, self.reading.accounts)
        if case.copy:
            return self._of_copy(case.claim, case.copy)
        is_quoted = any(one.evidence.quote and not one.evidence.quote.years_back for one in case.findings)
        if not case.claim.years_back and case.occurs and not is_quoted:
            return _UNPLACED
        sure = faults.contradiction(case)
        if best and score >= bar and not sure:
            return best.evidence.as_support()
        reason, evidence = sure or faults.disagreement(case, best) or self._misread(case) or faults.other_item(case)
        rival, fact = faults.instead(case, reason), replacement(case, reason, evidence)
        is_refuted = faults.is_refuted(case, reason, rival)
        wrong = (
            (is_refuted or (reason == "item" and bool(case.claim.scope)))
            if sure
            else is_refuted and score < _WRONG_BELOW
        )
        shown = [one for one in (rival, evidence) if one]
        hint = "; ".join(described(one, self.reading.accounts) for one in shown).replace("; the filing has", ", and")
        sources, formula = (shown[0].sources, shown[0].formula) if shown else ((), None)
        correction = in_own_format(text, case, fact) if fact and wrong and score < _SURELY_WRONG else None
        return Number("", 0, 0, "unsupported", sources, formula, reason, hint or None, wrong, correction)

    def _of_copy(self, claim: Claim, original: Sentence) -> Number:
        """A sentence that is copied whole is found, unless it has lost the earlier year that its page sets it in."""
        twins = (one for one in self.reading.sentences if one.text == original.text) if original.period.implied else ()
        implied, sources = min((one.period.implied for one in twins), default=0), (source_of(original),)
        if claim.dated or max(claim.years_back, default=0) > claim.earlier or not implied:
            return Number("", 0, 0, "found", sources)
        year = self.reading.calendar.year_name(implied + claim.earlier) or "an earlier year"
        return Number("", 0, 0, "unsupported", sources, None, "year", f"the filing says this of {year}", wrong=True)

    def _best(self, case: Case) -> _Best:
        """Return the highest score, and the finding to cite: a printed figure before a derived one that passes too."""
        scored = sorted(
            zip(self.weights.scores(features_of(case)), case.findings, strict=True), key=lambda one: -one[0]
        )
        if not scored:
            return -math.inf, None
        top, best = scored[0]
        printed = (one for score, one in scored if score >= 0 and one.evidence.origin in ("cell", "quote"))
        as_good = (one for one in printed if one.fit.score >= best.fit.score - 0.1 and min(one.verdicts) >= 0)
        return top, next(as_good, best)

    def _misread(self, case: Case) -> tuple[Reason, Evidence] | None:
        """Return the evidence that would support the claim's digits at another scale or in another unit."""
        for reason, other in faults.misreadings(case):
            if self.search.prints(other) or any(other.states(one.evidence.size) for one in case.rivals):
                score, found = self._best(self.search.case(replace(case.claim, quantity=other), other))
                is_clear = found and found.fit.score >= faults.SAME_ITEM - 0.2 and min(found.verdicts) >= 0
                if found and is_clear and score >= 0 and found.match == "rounded":
                    return reason, found.evidence
        return None


def _bar(scores: Sequence[float]) -> float:
    """Return the score that a summary's numbers need. Where many fail, a weak match is more likely to be chance."""
    return _DISTRUST * max(0, sum(score < 0 for score in scores) / (len(scores) + 4) - _USUAL_SHARE)
