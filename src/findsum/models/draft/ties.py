"""Ties each number of last year's section to the fact that it stated, and to that fact a year later."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from math import log10

from findsum.checking.candidates import Candidate, candidates_of
from findsum.checking.checker import Checker
from findsum.checking.evidence import Evidence, evidence_of
from findsum.checking.features import features_of
from findsum.checking.search import TELLING_DIGITS, Finding
from findsum.checking.sentences import Located, Statement
from findsum.facts.derivations import value_in
from findsum.facts.values import Value
from findsum.models.draft.twins import Twins, name_other_things
from findsum.models.draft.years import Years
from findsum.reading.claims.record import Claim
from findsum.reading.sentence import Sentence

_MATCHES = ("rounded", "hedged", "of rounded", "as printed", "cut off")
_GOOD_FIT = 0.7
_SAME_PLACE = 0.8
_LEAST_FIT = 0.3
_AS_GOOD = 0.1  # A fit that is this near to the best may be the one meant.
_TWIN = 0.6
_MOST_RECAST = 1.5


@dataclass(frozen=True, slots=True)
class Tie:
    """`new` is the fact a year after the one that `claim` stated, which is `old` if a filing at hand still has it.

    `power` is the scale that the claim's digits are in, which its sentence may leave unsaid.
    """

    claim: Claim
    old: Evidence | None
    new: Evidence
    power: int
    fit: float  # How well the claim names it, from 0 to 1.

    @property
    def is_in_thousands(self) -> bool:
        """Whether its "$5,000" is rounded to thousands, and is not an exact amount that happens to be round."""
        quantity, fact = self.claim.quantity, self.old or self.new
        is_exact = fact.step < quantity.step and fact.size == quantity.value
        return quantity.step == 1000 and not self.power and not is_exact


class Ties:
    def __init__(self, years: Years, twins: Twins) -> None:
        self._now, self._last, self._twins = years.now, years.last, twins
        self._calendar = years.now.reading.calendar
        self._evidence = cache(lambda candidate: list(evidence_of(candidate, self._calendar)))
        self._paragraphs = {one: at for at, own in enumerate(years.now.search.prose.paragraphs) for one in own}

    def of(self, sentence: Sentence) -> dict[Claim, Tie]:
        """Return a tie for each claim whose fact is found, if all that it may mean have one value this year."""
        claims = [one for one in sentence.claims if one.years_back and not one.forecast and not one.duration]
        in_now = _findings(self._now, sentence, [_a_year_older(one) for one in claims])
        in_last = _findings(self._last, sentence, claims) if self._last else [[] for _ in claims]
        ties = {}
        for claim, recent, earlier in zip(claims, in_now, in_last, strict=True):
            options = [(one, new) for one in recent for new in self._after_comparative(one.evidence)]
            options += [(one, new) for one in earlier for new in self._after_last_years(one.evidence)]
            options = [
                (one, new)
                for one, new in options
                if not (new.quote and name_other_things(new.quote.sentence, sentence))
            ]
            printed = [one for one in (*recent, *earlier) if one.evidence.candidate and one.fit.score >= _GOOD_FIT]
            best = max(map(_worth, printed or (*recent, *earlier)), default=0)
            if tie := _only_tie(claim, [pair for pair in options if _worth(pair[0]) >= best - _AS_GOOD]):
                ties[claim] = tie
        for group in _groups(claims):
            ties |= self._companions(group, ties)
        return ties

    def standing(self, sentence: Sentence) -> dict[Claim, Evidence]:
        """Return, for each claim that one sentence of this year's makes again with the same number, where it does."""
        claims = [replace(one, years_back=frozenset(), dated=False) for one in sentence.claims]
        found = zip(sentence.claims, _findings(self._now, sentence, claims), strict=True)
        by_sentence: dict[Sentence, dict[Claim, Evidence]] = defaultdict(dict)
        for claim, evidence in ((claim, one.evidence) for claim, own in found for one in own):
            if evidence.quote and not name_other_things(evidence.quote.sentence, sentence):
                by_sentence[evidence.quote.sentence].setdefault(claim, evidence)
        return max(by_sentence.values(), key=len, default={})

    def comparatives(self, sentence: Sentence) -> dict[Claim, Evidence]:
        """Return, for each claim that this year's filing repeats as one about an earlier year, where it does."""
        scored = _cases(self._now, sentence, [_a_year_older(one) for one in sentence.claims])
        found = ([one for _, one in sorted(own, key=lambda pair: -pair[0]) if _repeats(one)] for own in scored)
        return {claim: own[0].evidence for claim, own in zip(sentence.claims, found, strict=True) if own}

    def _after_comparative(self, old: Evidence) -> Iterator[Evidence]:
        """Yield the figure that stands beside one of this year's comparative figures, a year later."""
        if len(old.years_back) != 1 or not old.dated or (years_back := min(old.years_back) - 1) < 0:
            return
        if old.candidate:
            yield from self._like(old, self._evidence(old.candidate), years_back)
        elif old.quote:
            group = next(own for own in _groups(old.quote.sentence.claims) if _spans(own, old.quote))
            own = self._prose(old.quote.sentence)
            yield from self._like(old, [one for one in own if one.quote and _spans(group, one.quote)], years_back)

    def _after_last_years(self, old: Evidence) -> Iterator[Evidence]:
        """Yield this year's figures in the place of one that last year's filing gave."""
        if len(old.years_back) != 1:
            return
        if old.candidate:
            for candidate in self._counterparts(old.candidate):
                yield from self._like(old, self._evidence(candidate), min(old.years_back))
        elif old.quote and old.origin == "quote":
            for likeness, twin in (twins := self._twins.of(old.quote.sentence, _TWIN)):
                before, after = old.quote.sentence.claims, twin.claims
                if likeness > twins[0][0] - _AS_GOOD and len(before) == len(after) and old.quote in before:
                    own = after[before.index(old.quote)]
                    is_its_item = own.name == old.quote.name and own.scope == old.quote.scope and own.dated
                    alike = [one for one in self._prose(twin) if one.quote is own and is_its_item]
                    yield from self._like(old, alike, min(old.years_back))

    def _like(self, old: Evidence, others: Sequence[Evidence], years_back: int) -> list[Evidence]:
        """Return the first of them that measures the same thing in that year. A printed change comes before ours."""
        apart = None if old.base is None or old.measure != "change" else old.base - min(old.years_back)
        return [
            one
            for one in others
            if (one.unit, one.measure, one.quarter, one.years_back)
            == (old.unit, old.measure, old.quarter, frozenset({years_back}))
            and (one.months == old.months or not (one.months and old.months))
            and (apart is None or one.base == years_back + apart)
        ][:1]

    def _prose(self, sentence: Sentence) -> list[Evidence]:
        own = self._now.search.prose.evidence_of(self._paragraphs[sentence]) if sentence in self._paragraphs else []
        return [one for one in own if one.quote and one.quote.sentence is sentence and not one.quote.forecast]

    def _counterparts(self, old: Candidate) -> list[Candidate]:
        """Return this year's rows of that name that repeat last year's figure, or are in a recast row's place."""
        named, period = self._by_name.get(_name_of(old), []), old.item.period
        if not period:
            return []
        repeating = [one for one in named if (own := value_in(one.item, period)) and own.agrees_with(old.item.current)]
        is_stated = old.stated and not old.names.scope
        recast = [one for one in named if is_stated or _likeness(one, old) >= _SAME_PLACE]
        recast = [one for one in recast if not _is_redefined(value_in(one.item, period), old.item.current)]
        fitting = [one for one in repeating or recast if one.item.period]
        return [one for one in fitting if _likeness(one, old) == max(_likeness(other, old) for other in fitting)]

    @cached_property
    def _by_name(self) -> dict[object, list[Candidate]]:
        found = defaultdict(list)
        for candidate in candidates_of(self._now.reading.accounts):
            found[_name_of(candidate)].append(candidate)
        return found

    def _companions(self, group: Sequence[Claim], ties: dict[Claim, Tie]) -> dict[Claim, Tie]:
        """Return ties for an item's figures of a year that this filing lacks, by the row of its other figures."""
        anchor = next((ties[one] for one in group if one in ties and ties[one].new.measure == "level"), None)
        if not (anchor and anchor.old and (row := anchor.new.candidate)):
            return {}
        own, found = self._evidence(row), {}
        known = {min(one.years_back) for one in own if one.years_back and one.measure == "level"}
        for claim in (one for one in group if one not in ties):
            years_back = min(claim.years_back) if claim.dated or not claim.earlier else min(anchor.new.years_back) + 1
            is_change, is_rate = claim.measure == "change", claim.quantity.kind == "percent"
            is_gone = years_back + 1 + is_change not in known and not self._last
            is_alike = claim.quantity.kind == anchor.claim.quantity.kind and claim.per_share == anchor.claim.per_share
            is_growth = is_change and is_rate and anchor.new.unit != "percent" and not claim.of_a_whole
            is_another_year = years_back not in anchor.new.years_back and (claim.earlier or claim.dated)
            is_gone |= claim.earlier and not is_change and claim.name == anchor.claim.name  # It may have been recast.
            if is_gone and (is_growth or (is_alike and (is_change or is_another_year))):
                like = replace(anchor.new, unit="percent" if is_growth else anchor.new.unit)
                if is_change:
                    like = replace(like, measure="change", base=min(like.years_back) + 1)
                for new in self._like(like, own, years_back):
                    unsaid = 0 if is_rate or claim.quantity.power else anchor.power - anchor.claim.quantity.power
                    found[claim] = Tie(claim, None, new, claim.quantity.power + unsaid, anchor.fit)
        return found


def _findings(checker: Checker, sentence: Sentence, claims: Sequence[Claim]) -> list[list[Finding]]:
    """Return, for each claim, the evidence that it states."""
    scored = zip(claims, _cases(checker, sentence, claims), strict=True)
    return [[one for score, one in own if _is_its_fact(claim, one, score)] for claim, own in scored]


def _is_its_fact(claim: Claim, finding: Finding, score: float) -> bool:
    """Management's number is true, so a long one needs only its item's name and period where the checker doubts it."""
    verdicts = finding.verdicts
    if finding.match not in _MATCHES or min(verdicts.period, verdicts.measure, verdicts.currency) < 0:
        return False
    is_telling = claim.quantity.digits >= TELLING_DIGITS and finding.match == "rounded"
    if is_telling and finding.evidence.candidate and finding.fit.score >= _GOOD_FIT:
        return True
    return score >= 0 and finding.fit.score >= _LEAST_FIT and min(verdicts) >= 0


def _repeats(finding: Finding) -> bool:
    """Whether it has the number for that year. Less is asked than of a tie, since no figure is changed by it."""
    is_its_item = finding.fit.score >= (_LEAST_FIT if min(finding.verdicts) >= 0 else _GOOD_FIT)
    return finding.match in _MATCHES and finding.verdicts.period >= 0 and is_its_item


def _cases(checker: Checker, sentence: Sentence, claims: Sequence[Claim]) -> list[list[tuple[float, Finding]]]:
    located = [Located(one.quantity.start, one.quantity.end, one, 0) for one in claims]
    cases = filter(None, checker.search.cases(Statement(sentence.text, located)))
    return [list(zip(checker.weights.scores(features_of(one)), one.findings, strict=True)) for one in cases]


def _a_year_older(claim: Claim) -> Claim:
    """Return last year's claim as this year's report would date it."""
    years = claim.years_back if claim.dated else claim.years_back | {int(claim.earlier)}
    base = None if claim.base is None else claim.base + 1
    return replace(claim, years_back=frozenset(one + 1 for one in years), base=base, dated=True)


def _worth(finding: Finding) -> float:
    return finding.fit.score + _AS_GOOD * min(2, finding.partners)


def _only_tie(claim: Claim, options: list[tuple[Finding, Evidence]]) -> Tie | None:
    """Tables come before prose, and a printed figure before one that we work out."""
    options = [pair for pair in options if pair[1].candidate] or options
    if not options:
        return None
    finding, new = max(options, key=lambda pair: (pair[1].origin == "cell", _worth(pair[0]), -pair[1].step))
    old, quantity = finding.evidence, claim.quantity
    is_unscaled = finding.match == "as printed" or old.size > 500 * quantity.value > 0
    power = 3 * round(log10(old.size / quantity.number) / 3) if is_unscaled and quantity.number else quantity.power
    slack = max(quantity.step * 10.0 ** (power - quantity.power), *(one.step for _, one in options))
    return (
        Tie(claim, old, new, power, finding.fit.score)
        if all(abs(one.size - new.size) <= slack for _, one in options)
        else None
    )


def _is_redefined(comparative: Value | None, was: Value) -> bool:
    """Whether a row's figure for last year has moved so far that the row holds something else, as gross for net."""
    sizes = sorted((abs(comparative.amount), abs(was.amount))) if comparative else (0, 0)
    return sizes[1] > _MOST_RECAST * sizes[0]


def _name_of(candidate: Candidate) -> object:
    return candidate.names.own, candidate.names.scope, candidate.item.unit, candidate.standard, candidate.stated


def _likeness(one: Candidate, other: Candidate) -> float:
    """Return how alike two rows' surroundings are, from 0 to 1."""
    a, b = ({*own.names.around, own.item.rows[0].table.place, *own.item.rows[0].groups} for own in (one, other))
    return len(a & b) / len(a | b)


def _groups(claims: Sequence[Claim]) -> list[list[Claim]]:
    """Return the runs of claims that are about one item."""
    groups: list[list[Claim]] = []
    for claim in claims:
        groups += [[]] if claim.link == "new" or not groups else []
        groups[-1].append(claim)
    return groups


def _spans(group: Sequence[Claim], claim: Claim) -> bool:
    return group[0].quantity.start <= claim.quantity.start <= group[-1].quantity.start
