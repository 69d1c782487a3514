"""What the fitted weights see of a finding: its verdicts, its fit, and what else the filing says of the claim."""

from collections.abc import Iterator
from itertools import chain

from findsum.checking.claims import Claim
from findsum.checking.search import TELLING_DIGITS, Case, Finding
from findsum.facts.concepts import TERMS
from findsum.language.terms import specific
from findsum.periods import Calendar

Features = dict[str, float]
_Pairs = Iterator[tuple[str, float]]

_ANSWERS = {1: "yes", 0: "unknown", -1: "no"}


def features_of(case: Case, finding: Finding, calendar: Calendar) -> Features:
    pairs = chain(
        _value(case, finding),
        _item(case.claim, finding),
        _points(finding),
        _year(case, finding, calendar),
        _length(case.claim, finding, calendar),
        _wording(case.claim, finding),
        _retelling(case.claim, finding),
        _rivals(case, finding),
        _peers(case, finding),
    )
    return {name: float(value) for name, value in pairs if value}


def _value(case: Case, finding: Finding) -> _Pairs:
    quantity, evidence = case.claim.quantity, finding.evidence
    yield f"match {finding.match}", 1
    yield f"from {evidence.origin}", 1
    yield f"kind {quantity.kind}", 1
    for digits in (2, 3, 4, 5):
        yield f"{digits} digits or more", quantity.digits >= digits
    yield "hedged", case.claim.hedge is not None
    yield "finer than the evidence", evidence.step > 1.5 * case.quantity.step
    yield "same digits", evidence.quote is not None and evidence.quote.quantity.number == quantity.number
    yield "count for an amount", quantity.kind == "number" and evidence.unit == "money"
    yield "amount for a count", quantity.kind == "money" and evidence.unit is None
    yield "decimals without a scale", finding.match == "as printed" and not quantity.number.is_integer()
    yield "one number beside it", finding.company >= 1
    yield "two numbers beside it", finding.company >= 2
    yield "alone in its sentence", len(case.claim.sentence.values) <= 1


def _item(claim: Claim, finding: Finding) -> _Pairs:
    fit, names, candidate = finding.fit, finding.evidence.names, finding.evidence.candidate
    said, own = claim.name & TERMS, names.own & TERMS
    yield from (("fit", fit.score), ("said", fit.said), ("named", fit.named), ("close fit", fit.score >= 0.8))
    yield "no word shared", not specific(claim.name) & names.around
    is_short = claim.quantity.digits < TELLING_DIGITS and not finding.company
    yield "short number, no word shared", is_short and not specific(claim.name) & names.around
    yield "short number, concept nowhere near", is_short and bool(said) and claim.concept not in names.around
    yield "context shared", min(len(claim.context & names.around), 6) / 6
    yield "their words in context", len(names.own & claim.context) / max(1, len(names.own))
    for point in ("concept", "scope", "qualifier"):
        yield f"{point} {_ANSWERS[getattr(fit, point)]}", 1
    yield "claim has a concept", bool(said)
    yield "concept nowhere near", bool(said) and claim.concept not in names.around
    yield "their concept unnamed", bool(own) and not own & claim.context
    yield "only they have a concept", bool(own) and not said
    yield "bare concept", bool(said) and specific(claim.name) <= TERMS
    yield "part for the total", claim.total and bool(names.scope - claim.name)
    yield "called the total", claim.total
    yield "in the statements", candidate is not None and candidate.stated
    yield "standard", candidate is not None and candidate.standard


def _points(finding: Finding) -> _Pairs:
    verdicts = finding.verdicts
    for point, verdict in verdicts._asdict().items():
        yield f"{point} {_ANSWERS[verdict]}", verdict != 0
    for point in ("year", "length", "measure"):
        yield f"{point} no, in prose", finding.evidence.quote is not None and getattr(verdicts, point) < 0
    yield "something disagrees", min(verdicts) < 0
    yield "the same item disagrees", min(verdicts) < 0 and finding.fit.score >= 0.75


def _year(case: Case, finding: Finding, calendar: Calendar) -> _Pairs:
    claim, evidence, year = case.claim, finding.evidence, finding.verdicts.year
    is_an_event = evidence.quote is not None and not any((evidence.quote.timeless, claim.timeless, claim.earlier))
    is_later = max(claim.years_back, default=0) < 0
    yield f"year {_ANSWERS[year]}, named by {'claim' * claim.dated}/{'filing' * evidence.dated}", 1
    yield "year no, and a rival", year < 0 and bool(case.rivals)
    yield "an earlier year's event", is_an_event and year < 0 and min(evidence.years_back) > 0
    yield "a later year, in the past tense", year <= 0 and is_later and not (claim.forecast or claim.timeless)
    yield "claim dated earlier", min(claim.years_back, default=0) > 0 and claim.dated and not claim.earlier
    yield "claim dated later", claim.dated and min(claim.years_back, default=0) < 0
    yield "evidence dated later", min(evidence.years_back, default=0) < 0
    yield "another year, broken fiscal year", year < 0 and bool(calendar.end and calendar.end.month < 12)
    yield "year of the text above", not claim.dated and year > 0 and int(claim.earlier) not in evidence.years_back


def _length(claim: Claim, finding: Finding, calendar: Calendar) -> _Pairs:
    months, is_annual = finding.evidence.months, not calendar.quarterly
    yield "only a quarter's", months == {3} and not claim.months and is_annual
    yield "another length, named by claim", finding.verdicts.length < 0 and claim.measured
    yield "part of a year, length unknown", not months and bool(claim.months - {12}) and is_annual
    yield "quarterly", calendar.quarterly


def _wording(claim: Claim, finding: Finding) -> _Pairs:
    evidence, is_a_change = finding.evidence, finding.evidence.role == "change"
    yield "loss left unsaid", evidence.polarity < 0 and not claim.polarity
    yield "change left unsaid", is_a_change and claim.role == "any"
    yield "change in a sentence with none", is_a_change and not claim.sentence.directions and not claim.signed
    yield "change unconfirmed", claim.role == "change" and evidence.role == "any"
    yield "direction unconfirmed", claim.direction != 0 and not finding.verdicts.direction
    yield from (("timeless", claim.timeless), ("forecast", claim.forecast), ("compared with", claim.earlier))
    yield from (("by a sign", claim.signed), ("in a list", claim.in_a_list), ("a change", claim.role == "change"))
    yield "contradicts itself", claim.contradicts_itself


def _retelling(claim: Claim, finding: Finding) -> _Pairs:
    """A sentence with just the numbers of one of the filing's should keep that one's years, items and directions."""
    if not (quote := finding.evidence.quote):
        return
    ours, theirs = claim.sentence, quote.sentence
    yield "same noun", bool(claim.noun & quote.noun)
    yield "quote is timeless", quote.timeless or quote.forecast
    yield "forecast on one side", claim.forecast != quote.forecast
    yield "year not in the quote", bool(ours.years_back - theirs.years_back) and bool(theirs.years_back)
    if ours.values == theirs.values:
        alike = len(claim.context & quote.context) / max(1, len(claim.context | quote.context))
        yield "retold", alike
        yield (
            "retold with another year",
            alike * (bool(theirs.years_back) and bool(ours.years_back - theirs.years_back)),
        )
        yield "retold with another concept", alike * bool(ours.concepts - theirs.concepts)
        turned = len(ours.directions) == len(theirs.directions) and ours.directions != theirs.directions
        yield "retold with another direction", alike * turned


def _rivals(case: Case, finding: Finding) -> _Pairs:
    own = finding.fit.score
    for kind, is_quote in (("row", False), ("quote", True)):
        rivals = [one for one in case.rivals if bool(one.evidence.quote) == is_quote]
        best = max((one.fit.score for one in rivals), default=0)
        yield f"rival {kind}", best
        yield f"rival {kind} fits better", max(0, best - own)
    standard = [one for one in case.rivals if one.evidence.candidate and one.evidence.candidate.standard]
    yield "standard rival", max((one.fit.score for one in standard), default=0) >= max(0.85, own - 0.05)
    yield "no rival", not case.rivals
    yield "long number and no rival", not case.rivals and case.claim.quantity.digits >= 3 and finding.match == "rounded"
    yield "numbers beside it are absent", case.absent
    yield (
        "rival in the same place",
        any(one.evidence.place == finding.evidence.place and one.fit.score >= own for one in case.rivals),
    )
    yield "rival beside its neighbours", any(one.company > finding.company for one in case.rivals)


def _peers(case: Case, finding: Finding) -> _Pairs:
    """What else has the claim's number."""
    own = finding.fit.score
    peers = [one for one in case.findings if one is not finding and one.match == "rounded"]
    yield (
        "repeated",
        min(3, len({one.evidence.place for one in peers if one.fit.score >= 0.5 and min(one.verdicts) >= 0})) / 3,
    )
    # Evidence that is silent on a point does not outweigh evidence that disagrees on it.
    for point in ("year", "length", "measure", "direction", "sign"):
        against = [one.fit.score for one in peers if getattr(one.verdicts, point) < 0]
        is_silent = not getattr(finding.verdicts, point) or (point == "year" and not finding.evidence.dated)
        yield f"{point} denied elsewhere", is_silent and max(against, default=0) >= max(0.5, own - 0.15)
    yield "elsewhere a part", any(one.fit.scope < 0 and one.fit.concept > 0 for one in peers) and finding.fit.scope <= 0
