"""What the fitted weights see of a finding: its verdicts, its fit, and what else the filing says of the claim."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from findsum.checking.search import TELLING_DIGITS, Case, Finding
from findsum.facts.concepts import TERMS, terms_of
from findsum.language.terms import specific
from findsum.periods import Calendar
from findsum.reading.claims.record import Claim
from findsum.reading.sentence import Sentence

Features = dict[str, float]
_Pairs = Iterator[tuple[str, float]]

_NEARLY_THE_SAME = 0.65  # The share of their words that two sentences have in common.
_ROUNDING = 0.002
_ANSWERS = {1: "yes", 0: "unknown", -1: "no"}


def features_of(case: Case, calendar: Calendar) -> list[Features]:
    """Return the features of each of the case's findings."""
    shared = list(_retelling(case))
    return [
        {name: float(value) for name, value in chain(shared, _of_finding(case, one, calendar)) if value}
        for one in case.findings
    ]


def _of_finding(case: Case, finding: Finding, calendar: Calendar) -> _Pairs:
    if finding.match == "rounded":
        # A filing's prose and its tables can round one figure differently.
        size = finding.evidence.size
        case = replace(case, rivals=[one for one in case.rivals if abs(one.evidence.size - size) > _ROUNDING * size])
    return chain(
        _value(case, finding),
        _item(case.claim, finding),
        _points(finding),
        _year(case, finding, calendar),
        _length(case.claim, finding, calendar),
        _wording(case.claim, finding),
        _quoted(case.claim, finding),
        _scope(case, finding),
        _rivals(case, finding),
        _peers(case, finding),
    )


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
    yield "its partner beside it", min(finding.partners, 2) / 2
    yield "its partner is absent", case.partners > 0 and not finding.partners
    yield "its table beside it", min(finding.tablemates, 2) / 2
    yield "the scale is unknown", finding.match == "unscaled" and case.scale_is_unknown
    yield "a duration", case.claim.duration
    yield "undated cell", evidence.fact is not None and not evidence.dated
    yield "alone in its sentence", len(_values(case.claim.sentence)) <= 1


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
    yield from (("borrowed name", claim.borrowed), ("subordinate", claim.subordinate))
    yield "words in its name", min(len(claim.name), 8) / 8
    yield "words in their name", min(len(names.own), 12) / 12
    yield "words in both names", min(len(specific(claim.name) & (names.own | names.scope)), 4) / 4
    yield "in the statements", candidate is not None and candidate.stated
    yield "standard", candidate is not None and candidate.standard


def _scope(case: Case, finding: Finding) -> _Pairs:
    """Whether a part's figure may have been given as the whole's."""
    claim, evidence, candidate = case.claim, finding.evidence, finding.evidence.candidate
    is_a_part = bool(evidence.names.scope - claim.name)
    same = [one for one in case.findings if _is_the_same_figure(one, finding)]
    is_the_whole = any(one.evidence.candidate and one.evidence.candidate.company_wide for one in same)
    is_a_total = candidate is not None and candidate.is_total
    rivals = [one for one in case.rivals if one.fit.score >= finding.fit.score - 0.1 and one.fit.scope >= 0]
    rows = [(one.evidence, one.evidence.candidate) for one in rivals if one.evidence.candidate]
    doubts = {
        "part": is_a_part,
        "part elsewhere": any(one.fit.scope < 0 and one.fit.concept >= 0 for one in same),
        "rival of the whole": any(row.company_wide for _, row in rows),
        "rival total": not is_a_total and any(row.is_total and one.size > evidence.size for one, row in rows),
        "rival that is larger": any(one.evidence.size > evidence.size for one in rivals),
        "rival further up": candidate is not None and any(row.place < candidate.place for _, row in rows),
    }
    for name, holds in doubts.items() if not is_the_whole else ():
        yield name, holds
        yield f"{name}, for the total", holds and claim.total
        yield f"{name}, for the company", holds and claim.company_wide
    yield from (("called the total", claim.total), ("called the company's", claim.company_wide))
    yield from (("the whole's figure", is_the_whole), ("a total's row", is_a_total))


def _is_the_same_figure(first: Finding, second: Finding) -> bool:
    a, b = first.evidence, second.evidence
    is_equal = abs(a.size - b.size) <= max(a.step, b.step, 1e-6) / 2 and first.verdicts.year >= 0
    return first is second or (is_equal and first.fit.said >= 0.5)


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
    is_an_event = evidence.quote is not None and not any(
        (evidence.quote.sentence.wording.still_holds, claim.sentence.wording.still_holds, claim.earlier)
    )
    is_later = max(claim.years_back, default=0) < 0
    yield f"year {_ANSWERS[year]}, named by {'claim' * claim.dated}/{'filing' * evidence.dated}", 1
    yield "year no, and a rival", year < 0 and bool(case.rivals)
    yield "an earlier year's event", is_an_event and year < 0 and min(evidence.years_back) > 0
    yield (
        "a later year, in the past tense",
        year <= 0 and is_later and not (claim.forecast or claim.sentence.wording.still_holds),
    )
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
    evidence, is_a_change = finding.evidence, finding.evidence.measure == "change"
    yield "loss left unsaid", evidence.polarity < 0 and not claim.polarity
    yield "change left unsaid", is_a_change and claim.measure == "unknown"
    yield "change in a sentence with none", is_a_change and not claim.sentence.wording.directions and not claim.signed
    is_plain = claim.measure != "change" and not claim.moves and not claim.subordinate
    yield "change given as a plain amount, unsaid", is_a_change and is_plain and claim.quantity.kind != "percent"
    is_negative = evidence.fact is not None and evidence.fact.value.amount < 0 and not is_a_change
    yield from (("negative cell", is_negative), ("negative cell, called a profit", is_negative and claim.polarity > 0))
    yield from (("called a profit", claim.polarity > 0), ("called a loss", claim.polarity < 0))
    yield from (
        ("a level", claim.measure == "level"),
        ("their level", evidence.measure == "level"),
        ("moves", claim.moves),
    )
    yield "change unconfirmed", claim.measure == "change" and evidence.measure == "unknown"
    yield "direction unconfirmed", claim.direction != 0 and not finding.verdicts.direction
    yield from (
        ("timeless", claim.sentence.wording.still_holds),
        ("forecast", claim.forecast),
        ("compared with", claim.earlier),
    )
    yield from (("by a sign", claim.signed), ("in a list", claim.in_a_list), ("a change", claim.measure == "change"))
    yield "contradicts itself", claim.contradicts_itself


def _quoted(claim: Claim, finding: Finding) -> _Pairs:
    if not (quote := finding.evidence.quote):
        return
    ours, theirs = claim.sentence, quote.sentence
    yield "same noun", bool(claim.noun & quote.noun)
    yield "quote is timeless", quote.sentence.wording.still_holds or quote.forecast
    yield "forecast on one side", claim.forecast != quote.forecast
    yield "duration on one side", claim.duration != quote.duration
    yield "year not in the quote", bool(_years(ours) - _years(theirs)) and bool(_years(theirs))
    yield (
        "quote may be a change",
        quote.measure == "unknown" and bool(theirs.wording.directions) and claim.measure == "level",
    )
    yield from (("quote is subordinate", quote.subordinate), ("quote's name is borrowed", quote.borrowed))
    yield (
        "words shared with the quote",
        len(ours.wording.words & theirs.wording.words) / max(1, len(ours.wording.words)),
    )
    yield "retold", _likeness(ours, theirs) * (_values(ours) == _values(theirs))


def _retelling(case: Case) -> _Pairs:
    """A sentence that is nearly one of the filing's should keep that one's years, items and directions."""
    claim, ours = case.claim, case.claim.sentence
    quotes = [one.evidence.quote for one in case.findings if one.evidence.origin == "quote" and one.match == "rounded"]
    alike = [one for one in quotes if one and _values(one.sentence) == _values(ours)]
    if (best := max((_likeness(ours, one.sentence) for one in alike), default=0)) < _NEARLY_THE_SAME:
        return
    originals = [one for one in alike if _likeness(ours, one.sentence) == best]
    yield "retold with another year", best * all(_has_another_year(claim, one) for one in originals)
    yield (
        "retold with another concept",
        best * all(terms_of(claim.words) & TERMS - terms_of(one.words) for one in originals),
    )
    yield "retold with another direction", best * all(_is_turned(claim, one) for one in originals)


def _likeness(ours: Sentence, theirs: Sentence) -> float:
    return len(ours.wording.words & theirs.wording.words) / max(1, len(ours.wording.words | theirs.wording.words))


def _has_another_year(claim: Claim, quote: Claim) -> bool:
    return claim.dated and quote.dated and claim.years_back.isdisjoint(quote.years_back)


def _values(sentence: Sentence) -> list[float]:
    return [one.value for one in sentence.wording.quantities if one.kind != "number"]


def _years(sentence: Sentence) -> set[int]:
    return {one.years_back for one in sentence.wording.mentions if not one.relative}


def _is_turned(claim: Claim, quote: Claim) -> bool:
    ours, theirs = claim.sentence.wording.directions, quote.sentence.wording.directions
    return len(ours) == len(theirs) and ours != theirs and (claim.moves or claim.direction != quote.direction)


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
    yield (
        "rival has more of its words",
        max(0, max((one.fit.said for one in case.rivals), default=0) - finding.fit.said),
    )
    yield "rival has its partner", any(one.partners > finding.partners for one in case.rivals)
    yield (
        "rival of like size",
        any(
            one.fit.score >= own and 0.75 < one.evidence.size / (case.quantity.value or 1) < 1.33 for one in case.rivals
        ),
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
        agree = [one.fit.score for one in peers if getattr(one.verdicts, point) > 0]
        yield f"{point} no in a peer", max(0, max(against, default=0) - max(agree, default=0) / 2)
        yield f"{point} yes in a peer", max(agree, default=0) * (getattr(finding.verdicts, point) <= 0)
    yield "another fits better", max((one.fit.score for one in peers), default=own) - own
    yield "places with the number", min(len({one.evidence.place for one in peers}), 8) / 8
    stated = [one for one in peers if one.evidence.candidate and one.evidence.candidate.stated]
    yield "another concept's in the statements", any(one.fit.concept < 0 <= one.verdicts.year for one in stated)
