"""What the fitted model sees of a finding: its verdicts, its fit, and what else the filing says of the claim.

A feature whose name starts with "+" can only count for a claim, and one with "-" only against it.
"""

from collections.abc import Iterable, Iterator
from itertools import chain

from findsum.checking.names import QUALIFIERS
from findsum.checking.search import TELLING_DIGITS, Case, Finding
from findsum.facts.concepts import TERMS, terms_in_order, terms_of
from findsum.language.terms import GENERIC, specific

_Pairs = Iterator[tuple[str, float]]

_ROUNDING = 0.002  # A filing's prose and its tables can round one figure differently.


def features_of(case: Case) -> list[dict[str, float]]:
    """Return the features of each of the case's findings."""
    groups = (_value, _item, _period, _wording, _quoted, _rivals, _peers)
    pairs = (chain.from_iterable(group(case, one) for group in groups) for one in case.findings)
    return [{name: float(value) for name, value in own if value} for own in pairs]


def _best(findings: Iterable[Finding]) -> float:
    return max((one.fit.score for one in findings), default=0)


def _value(case: Case, finding: Finding) -> _Pairs:
    quantity, evidence = case.claim.quantity, finding.evidence
    yield "+rounded" if finding.match == "rounded" else f"match {finding.match}", 1
    yield from ((f"from {evidence.origin}", 1), (f"kind {quantity.kind}", 1), ("+digits", min(quantity.digits, 6)))
    yield "-finer than the evidence", evidence.step > 1.5 * case.quantity.step
    yield "+same digits", evidence.quote is not None and evidence.quote.quantity.number == quantity.number
    yield "-count for an amount", (quantity.kind == "money") != (evidence.unit in ("money", "per_share"))
    yield from (("+numbers beside it", finding.company), ("+its table beside it", finding.tablemates))
    yield "+its partner beside it", finding.partners or -min(case.partners, 1)
    yield from (("-numbers beside it are absent", case.absent), ("a duration", case.claim.duration))
    yield "+the scale is unknown", finding.match == "unscaled" and case.scale_is_unknown


def _item(case: Case, finding: Finding) -> _Pairs:
    claim, fit, names, row = case.claim, finding.fit, finding.evidence.names, finding.evidence.candidate
    ours, theirs, in_full = specific(claim.name), specific(names.own), names.own | names.scope
    before, _, after = claim.words.partition("@")
    nearest = {*terms_in_order(before)[-2:], *terms_in_order(after)[:2]} - GENERIC
    is_short = claim.quantity.digits < TELLING_DIGITS and not finding.company
    yield from ((f"+{name}", value) for name, value in (*fit._asdict().items(), ("fit", fit.score)))
    yield from (("+said and named", fit.said * fit.named), ("+words in both names", len(ours & in_full)))
    yield "+said of the item itself", len(ours & in_full) / max(1, len(ours))
    yield "+named in the clause", len(theirs & claim.name) / max(1, len(theirs))
    yield "+nearest words in its name", len(nearest & in_full) / max(1, len(nearest))
    yield "-nearest words missing", len(nearest - names.around) / max(1, len(nearest))
    yield from (("-our words missing", len(ours - names.around)), ("-theirs missing", len(theirs - claim.context)))
    yield from (("+context shared", len(claim.context & names.around)), ("-no word shared", not ours & names.around))
    yield "-short number, no word shared", is_short and not ours & names.around
    yield "-another thing's level", claim.measure == "level" and not (fit.said or finding.partners or claim.borrowed)
    yield "-short number, poor fit", is_short * (1 - fit.score)
    yield "-concept nowhere near", claim.concept is not None and claim.concept not in names.around
    yield "-their concept unnamed", bool(names.own & TERMS) and not names.own & TERMS & claim.context
    yield from (("-another concept", fit.concept < 0), ("-a part, unnamed", bool(names.scope - claim.name)))
    yield "-a known part, unnamed", bool(claim.sentence.reading.part_terms.among(in_full) - claim.name)
    yield "-another qualifier", fit.qualifier < 0 or bool(claim.name & QUALIFIERS - in_full)
    yield (
        "-growth per share, unsaid",
        finding.evidence.unit == "percent" and terms_of("eps") <= names.own - (claim.name - TERMS),
    )
    yield from (("has a concept", bool(claim.concept)), ("bare concept", bool(ours) and ours <= TERMS))
    yield from (("has a scope", bool(claim.scope)), ("total", claim.total + claim.company_wide))
    yield from (("borrowed", claim.borrowed), ("our words", len(claim.name)), ("their words", len(names.own)))
    if row:
        yield from (("in the statements", row.stated), ("standard", row.standard), ("a total's row", row.is_total))


def _period(case: Case, finding: Finding) -> _Pairs:
    claim, evidence, differs = case.claim, finding.evidence, finding.verdicts.year < 0
    calendar, quote, holds = claim.sentence.reading.calendar, evidence.quote, claim.sentence.wording.still_holds
    is_an_event = quote is not None and not (quote.sentence.wording.still_holds or holds or claim.earlier)
    ours, theirs = min(claim.years_back, default=0), min(evidence.years_back, default=0)
    yield from (("dated", claim.dated), ("evidence dated", evidence.dated), ("quarterly", calendar.quarterly))
    yield from (("our year", ours), ("their year", theirs), ("timeless", holds), ("forecast", claim.forecast))
    yield "-year, named by both", differs and claim.dated and evidence.dated
    yield "-an earlier year's event", is_an_event and differs and theirs > 0
    yield "-a later year, in the past tense", finding.verdicts.year <= 0 and ours < 0 and not (claim.forecast or holds)
    yield "another year, broken fiscal year", differs and bool(calendar.end and calendar.end.month < 12)
    yield "-year of the text above", not claim.dated and int(claim.earlier) not in evidence.years_back
    yield "-another base or quarter", min(finding.verdicts.base, finding.verdicts.quarter) < 0
    yield "-length, named by the claim", finding.verdicts.length < 0 and claim.measured
    yield "-part of a year, length unknown", not (evidence.months or calendar.quarterly) and bool(claim.months - {12})


def _wording(case: Case, finding: Finding) -> _Pairs:
    claim, evidence, verdicts = case.claim, finding.evidence, finding.verdicts
    is_negative = evidence.fact is not None and evidence.fact.value.amount < 0 and evidence.origin == "cell"
    yield from ((f"+{point}", verdict) for point, verdict in verdicts._asdict().items())
    yield from (("-something disagrees", min(verdicts) < 0), ("-turned", min(verdicts.direction, verdicts.sign) < 0))
    yield "-loss left unsaid", evidence.polarity < 0 and not claim.polarity
    yield "-change left unsaid", evidence.measure == "change" and claim.measure != "change" and not claim.moves
    yield (
        "-negative cell, called a gain",
        is_negative and (claim.polarity > 0 or (claim.direction > 0 and evidence.unit == "percent")),
    )
    yield from (("polarity", claim.polarity), (f"our {claim.measure}", 1), (f"their {evidence.measure}", 1))
    yield "-direction unconfirmed", claim.direction != 0 and not verdicts.direction
    yield from (("compared with", claim.earlier), ("by a sign", claim.signed), ("in a list", claim.in_a_list))
    yield from (("subordinate", claim.subordinate), ("hedged", bool(claim.hedge)), ("moves", claim.moves))


def _quoted(case: Case, finding: Finding) -> _Pairs:
    if not (quote := finding.evidence.quote):
        return
    claim, ours, theirs = case.claim, case.claim.sentence.wording, quote.sentence.wording
    years = [{one.years_back for one in said.mentions if not one.relative} for said in (ours, theirs)]
    same_numbers = [one.value for one in ours.quantities] == [one.value for one in theirs.quantities]
    yield from (("+same noun", bool(claim.noun & quote.noun)), ("quote is timeless", theirs.still_holds))
    yield from (
        ("-forecast on one side", claim.forecast != quote.forecast),
        ("quote's name is borrowed", quote.borrowed),
    )
    yield "-year not in the quote", bool(years[0] - years[1]) and bool(years[1])
    yield from (("quote is subordinate", quote.subordinate), ("quote moves", bool(theirs.directions)))
    yield "+words shared with the quote", len(ours.words & theirs.words) / max(1, len(ours.words))
    yield "+name in the quote", len(claim.name & theirs.terms) / max(1, len(claim.name))
    yield "retold", same_numbers * len(ours.words & theirs.words) / max(1, len(ours.words | theirs.words))


def _rivals(case: Case, finding: Finding) -> _Pairs:
    """Yield what the filing has for the claim's name, with another number."""
    own, evidence = finding.fit.score, finding.evidence
    slack = _ROUNDING * evidence.size * (finding.match == "rounded")
    rivals = [one for one in case.rivals if abs(one.evidence.size - evidence.size) > slack]
    close = [one.evidence for one in rivals if one.fit.score >= own - 0.1 and one.fit.scope >= 0]
    rows = [one.candidate for one in close if one.candidate]
    for kind, is_quote in (("row", False), ("quote", True)):
        best = _best(one for one in rivals if bool(one.evidence.quote) == is_quote)
        yield from ((f"-rival {kind}", best), (f"-rival {kind} fits better", max(0, best - own)))
    standard = _best(one for one in rivals if one.evidence.candidate and one.evidence.candidate.standard)
    yield "-standard rival", standard >= max(0.85, own - 0.05)
    yield "-rival in the same place", any(one.place == evidence.place for one in close)
    yield "-rival of like size", any(0.75 < one.size / (case.quantity.value or 1) < 1.33 for one in close)
    yield "-rival has more of its words", max((one.fit.said - finding.fit.said for one in rivals), default=-1)
    yield "-rival has its partner", any(one.partners > finding.partners for one in rivals)
    yield "-rival beside its neighbours", any(one.company > finding.company for one in rivals)
    yield from (
        ("-rival of the whole", any(one.company_wide for one in rows)),
        ("-rival total", any(one.is_total for one in rows)),
    )
    yield "-rival that is larger", any(one.size > evidence.size for one in close)
    yield "-namesake fits better", _best(case.namesakes) - own
    yield "-namesake beside it", _best(one for one in case.namesakes if one.evidence.place == evidence.place) - own


def _peers(case: Case, finding: Finding) -> _Pairs:
    """Yield what else has the claim's number."""
    own, peers = finding.fit.score, [one for one in case.findings if one is not finding and one.match == "rounded"]
    twins = [finding, *(one for one in peers if one.fit.said >= 0.5 and one.verdicts.year >= 0)]
    is_the_whole = any(one.evidence.candidate and one.evidence.candidate.company_wide for one in twins)
    yield "-the whole's figure, for a part" if case.claim.scope else "+the whole's figure", is_the_whole
    yield "-a part elsewhere", not is_the_whole and any(one.fit.scope < 0 <= one.fit.concept for one in twins)
    yield "-qualified elsewhere", _best(one for one in twins if one.fit.qualifier < 0)
    yield "+repeated", len({one.evidence.place for one in twins if min(one.verdicts) >= 0})
    # Evidence that is silent on a point does not outweigh evidence that disagrees on it.
    for point in ("year", "length", "measure", "direction", "sign"):
        against = _best(one for one in peers if getattr(one.verdicts, point) < 0)
        is_silent = not getattr(finding.verdicts, point) or (point == "year" and not finding.evidence.dated)
        yield f"-{point} denied elsewhere", is_silent and against >= max(0.5, own - 0.15)
        yield f"+{point} in a peer", _best(one for one in peers if getattr(one.verdicts, point) > 0) - against
    yield from (("another fits better", _best(peers) - own), ("places", len({one.evidence.place for one in peers})))
    stated = [one for one in peers if one.evidence.candidate and one.evidence.candidate.stated]
    yield "-another concept's in the statements", any(one.fit.concept < 0 <= one.verdicts.year for one in stated)
