"""Finds, for each claim, the evidence that has its number and the evidence that has its item and period."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate
from typing import NamedTuple, get_args

from findsum.checking import compounds
from findsum.checking.agreement import Match, Verdicts, is_unscaled, matcher, reach, rescaled, same_unit, verdicts
from findsum.checking.candidates import Candidate, candidates_of
from findsum.checking.evidence import Evidence, evidence_of
from findsum.checking.names import Fit, Names, Vocabulary
from findsum.checking.quotes import Prose
from findsum.checking.scopes import assign_scopes
from findsum.checking.sentences import Located, Statement
from findsum.language.quantities import Quantity
from findsum.language.terms import specific
from findsum.reading.claims.record import Claim
from findsum.reading.prose_unit import scaled
from findsum.reading.reading import Reading
from findsum.reading.sentence import Sentence
from findsum.records import SECTIONS

TELLING_DIGITS = 3  # A number with fewer recurs by chance.
EXACT = ("rounded", "hedged", "of rounded", "as printed")

_MOST_ROWS = 30
_MOST_LINES = 6
_MOST_FINDINGS = 12
_NEIGHBOURS = 4  # On each side of a number.
_LEAST_FIT = 0.35
_RIVAL_FIT = 0.55
_SAME_NAME = 0.95
_MATCHES = get_args(Match)


class Finding(NamedTuple):
    """Evidence, held against a claim. `company` counts the other numbers of the sentence that its row or line has."""

    evidence: Evidence
    match: Match | None
    fit: Fit
    verdicts: Verdicts
    company: int = 0
    partners: int = 0  # The other figures of its item, such as its growth, that its row or line bears out.
    tablemates: int = 0  # The other numbers of the sentence that its table bears out.


@dataclass(frozen=True, slots=True)
class Case:
    """`findings` have the claim's number. `rivals` have another for what it may name. Both come best fit first."""

    claim: Claim
    quantity: Quantity  # With the scale that the summary has declared.
    findings: list[Finding]
    rivals: list[Finding]
    namesakes: list[Finding]  # Like rivals, but of any period and measure.
    copy: Sentence | None  # The filing's sentence, where the claim's is a copy of it.
    occurs: bool  # The number is somewhere in the filing.
    absent: float = 0.0  # The share of its sentence's other numbers that nothing in the filing gives.
    partners: int = 0  # The other figures of its item that something in the filing bears out.
    scale_is_unknown: bool = False  # The filing has no statements, and its tables declare no scale.


class _Index:
    """Things by a size."""

    def __init__(self, pairs: Iterable[tuple[float, int]]) -> None:
        self._pairs = sorted(set(pairs))

    def near(self, quantity: Quantity, exactly: bool = False) -> list[int]:
        slack = quantity.step * 0.5001 if exactly else reach(quantity)
        first = bisect_left(self._pairs, (quantity.value - slack,))
        last = bisect_right(self._pairs, (quantity.value + slack, float("inf")))
        return list(dict.fromkeys(at for _, at in self._pairs[first:last]))


class Search:
    def __init__(self, reading: Reading) -> None:
        self.calendar, self.prose = reading.calendar, Prose(reading)
        self._standard = reading.accounts.standard
        self._candidates = [*candidates_of(reading.accounts), *compounds.measures(reading.accounts)]
        self._candidates += (*compounds.net_flows(reading.accounts), *compounds.runway(reading.accounts))
        words = frozenset().union(*(one.names.own | one.names.scope for one in self._candidates))
        self._vocabulary = Vocabulary(words, reading.part_terms.company, self.prose.acronyms())
        assign_scopes(self._candidates, reading)
        self._by_term: dict[str, list[int]] = defaultdict(list)
        self._by_table: dict[int | None, list[Candidate]] = defaultdict(list)
        for at, candidate in enumerate(self._candidates):
            self._by_table[candidate.table].append(candidate)
            for term in candidate.names.own | candidate.names.scope:
                self._by_term[term].append(at)
        scales = Counter(cell.scale for _, cell in reading.cells if cell.unit == "money" and cell.scale)
        self._scale = max(scales, key=scales.__getitem__) if 4 * scales.total() > len(reading.cells) else 0
        self._scale_is_unknown = not self._scale and all(one.place != "statements" for one in reading.example.tables)
        self._of_row = cache(lambda at: list(evidence_of(self._candidates[at], self.calendar)))
        self._cells = _Index((size, at) for at, one in enumerate(self._candidates) for size in _sizes(one))
        self._lines = _Index(
            (size, at) for one, at in self.prose.quantities for size in (one.value, scaled(one, self.prose.power).value)
        )

    def cases(self, statement: Statement) -> list[Case | None]:
        """One for each number; None for one that cannot be read."""
        numbers = [self._in_full(one) for one in statement.numbers]
        places = [self._places(one[1]) if one else set() for one in numbers]
        cases = [
            one
            and self.case(
                *one, statement.text, [*places[max(0, at - _NEIGHBOURS) : at], *places[at + 1 : at + 1 + _NEIGHBOURS]]
            )
            for at, one in enumerate(numbers)
        ]
        copy = next((one.copy for one in cases if one and one.copy), None)
        return _among_each_other([one and replace(one, copy=copy) for one in cases], is_a_row=not statement.text)

    def case(self, claim: Claim, quantity: Quantity, sentence: str = "", others: Sequence[set[object]] = ()) -> Case:
        """`others` are the rows and lines that have each of the numbers beside it."""
        readings = dict.fromkeys((quantity, claim.quantity, scaled(quantity, self.prose.power)))
        wanted = [*readings, *self._unscaled(claim)]
        lines = self._likely_lines(claim, wanted, sentence, others)
        fit_of = self._vocabulary.fitter(claim)
        named = self._named_rows(claim, fit_of)
        rows = dict.fromkeys([*named, *self._likely_rows(claim, wanted, others)])
        findings: list[Finding] = []
        rivals: list[Finding] = []
        # Prose and compounds are slow to read, and are needed only where no row settles the claim.
        for pool in (
            (one for at in rows for one in self._of_row(at)),
            (one for at in lines for one in self.prose.evidence_of(at)),
            (one for candidate in self._compounds(claim, named) for one in evidence_of(candidate, self.calendar)),
        ):
            if not any(_settles(claim, one) for one in findings):
                more, more_rivals = self._sorted(claim, readings, pool, others, fit_of)
                findings, rivals = findings + more, rivals + more_rivals
        copy = next((source for at in lines if sentence and (source := self.prose.copied(sentence, at))), None)
        occurs = bool(findings) or any(map(self.prints, readings))
        namesakes, rivals = _best(rivals), _best([one for one in rivals if _is_a_rival(claim, one)])
        findings = _best([one for one in findings if not _is_overruled(one, rivals)])
        case = Case(claim, quantity, findings, rivals, namesakes, copy, occurs)
        return replace(case, scale_is_unknown=self._scale_is_unknown)

    def prints(self, quantity: Quantity) -> bool:
        """Whether some cell or sentence has the number."""
        return any(index.near(quantity, exactly=True) for index in (self._cells, self._lines))

    def _unscaled(self, claim: Claim) -> list[Quantity]:
        """The amount in the unit of most of the filing's tables, or in either usual one where that is unknown."""
        quantity, scales = claim.quantity, (3, 6) if self._scale_is_unknown else (self._scale,)
        return [rescaled(quantity, -one) for one in scales if quantity.kind == "money" and 0 < one <= quantity.power]

    def _in_full(self, located: Located) -> tuple[Claim, Quantity] | None:
        if not (claim := located.claim):
            return None
        is_bare = claim.quantity.kind != "percent" and not claim.quantity.power and not claim.per_share
        quantity = rescaled(claim.quantity, located.power) if is_bare else claim.quantity
        return replace(claim, name=self._vocabulary.full_name(claim)), quantity

    def _places(self, quantity: Quantity) -> set[object]:
        if quantity.digits < 2 or (quantity.digits < TELLING_DIGITS and quantity.kind != "money"):
            return set()
        rows = (self._candidates[at].place for at in self._cells.near(quantity, exactly=True))
        return {*rows, *self._lines.near(quantity, exactly=True)}

    def _named_rows(self, claim: Claim, fit_of: Callable[[Names], Fit]) -> list[int]:
        """The rows that the claim's words fit, best first."""
        terms = specific(claim.name) | ({"NET_INCOME", "OPERATING_INCOME"} if "income" in claim.name else set())
        terms = terms.union(*map(specific, self._vocabulary.other_names(claim.name)))
        touched = {at for term in terms for at in self._by_term.get(term, ())}
        fits = sorted((-fit_of(self._candidates[at].names).score, at) for at in touched)
        return [at for fit, at in fits[:_MOST_ROWS] if -fit >= _LEAST_FIT]

    def _likely_rows(self, claim: Claim, readings: Iterable[Quantity], others: Sequence[set[object]]) -> list[int]:
        """The rows that have its number, and those that have a number beside it."""
        rows = {at for one in readings for at in self._cells.near(one)}
        beside = {place for places in others if len(places) <= _MOST_ROWS for place in places}
        tables = {place[0] for place in beside if isinstance(place, tuple)}
        rows |= {
            at for at, one in enumerate(self._candidates) if tables and one.table in tables and one.place in beside
        }

        def worth(at: int) -> tuple[float, int]:
            one = self._candidates[at]
            return -len(claim.name & one.names.around) - len(claim.context & one.names.own) - (one.place in beside), at

        return sorted(rows, key=worth)[:_MOST_ROWS]

    def _likely_lines(
        self, claim: Claim, readings: Iterable[Quantity], sentence: str, others: Sequence[set[object]]
    ) -> list[int]:
        lines = {at for one in readings for at in self._lines.near(one)}
        exact = {at for one in readings for at in self._lines.near(one, exactly=True)}
        if claim.quantity.kind == "number" and not claim.quantity.power:
            exact.update(self.prose.spelling(claim.quantity.value))
        beside = {
            place for places in others if len(places) <= _MOST_LINES for place in places if isinstance(place, int)
        }
        stems = {word[:5] for word in re.findall(r"[a-z]{4,}", sentence.lower())}
        own = {term[:5].lower() for term in claim.name | claim.noun}

        def worth(at: int) -> tuple[float, int]:
            text = self.prose.lower(at)
            words = 2 * sum(stem in text for stem in own) + sum(stem in text for stem in stems)
            company = sum(at in places for places in others)
            return -words - 3 * company - 4 * (at in exact) - (self.prose.paragraphs[at][0].place in SECTIONS), at

        ranked = sorted(map(worth, lines | exact | beside))[:_MOST_LINES]
        return [at for cost, at in ranked if cost <= ranked[0][0] / 2]

    def _compounds(self, claim: Claim, named: Sequence[int]) -> Iterator[Candidate]:
        touched = sorted({at for term in claim.name for at in self._by_term.get(term, ())})
        spelled_out = [one for at in touched if specific((one := self._candidates[at]).names.own) <= claim.name]
        yield from compounds.shares(claim, [self._candidates[at] for at in named], self._by_table, self._standard)
        yield from compounds.ratios(claim, spelled_out)
        yield from compounds.sums(claim, spelled_out, self._by_table)

    def _sorted(
        self,
        claim: Claim,
        readings: Iterable[Quantity],
        pool: Iterable[Evidence],
        others: Sequence[set[object]],
        fit_of: Callable[[Names], Fit],
    ) -> tuple[list[Finding], list[Finding]]:
        """The evidence that has the claim's number, and its rivals."""
        findings, rivals, unscaled = [], [], self._unscaled(claim)
        matchers = [matcher(claim, one) for one in readings]
        for evidence in (one for one in pool if same_unit(claim, one)):
            matches = [found for match_of in matchers if (found := match_of(evidence))]
            match = min(matches, key=_MATCHES.index) if matches else None
            match = match or ("unscaled" if any(is_unscaled(one, evidence) for one in unscaled) else None)
            fit = fit_of(evidence.names)
            if match or (fit.said >= _RIVAL_FIT and fit.score >= _RIVAL_FIT):
                company = sum(evidence.place in places for places in others)
                finding = Finding(evidence, match, fit, verdicts(claim, evidence, self.calendar), company)
                if match:
                    findings.append(finding)
                else:
                    rivals.append(finding)
        return findings, rivals


def _among_each_other(cases: Sequence[Case | None], is_a_row: bool) -> list[Case | None]:
    """The cases of one sentence, each with what the findings for its neighbours say of its own."""
    absent = [not (one and any(each.fit.score >= _LEAST_FIT for each in one.findings)) for one in cases]
    places = [{each.evidence.place for each in one.findings if _bears_out(each)} if one else set() for one in cases]
    tables = [{_table_of(place) for place in own} - {None} for own in places]
    items = list(accumulate(not is_a_row and (one is None or one.claim.link == "new") for one in cases))

    def placed(at: int, case: Case) -> Case:
        near = [
            other for other in range(max(0, at - _NEIGHBOURS), min(len(cases), at + _NEIGHBOURS + 1)) if other != at
        ]
        partners = [places[other] for other in near if items[other] == items[at] and places[other]]

        def counted(one: Finding) -> Finding:
            place = one.evidence.place
            tablemates = sum(_table_of(place) in tables[other] for other in near)
            return one._replace(partners=sum(place in each for each in partners), tablemates=tablemates)

        share = (sum(absent) - absent[at]) / max(2, len(cases) - 1)
        findings, rivals = list(map(counted, case.findings)), list(map(counted, case.rivals))
        return replace(case, findings=findings, rivals=rivals, absent=share, partners=len(partners))

    return [one and placed(at, one) for at, one in enumerate(cases)]


def _is_overruled(finding: Finding, rivals: Sequence[Finding]) -> bool:
    """Whether we worked the figure out, and the filing itself states another for the very same item."""
    evidence = finding.evidence
    if not evidence.candidate or not evidence.candidate.worked_out:
        return False
    stated = [one for one in rivals if one.evidence.origin in ("cell", "quote") and one.fit.scope >= 0]
    exact = [one.evidence for one in stated if min(one.fit.said, one.fit.named) >= _SAME_NAME]
    return bool(exact) and all(abs(one.size - evidence.size) > one.step for one in exact)


def _bears_out(finding: Finding) -> bool:
    return finding.match in EXACT and min(finding.verdicts.year, finding.verdicts.length, finding.verdicts.measure) >= 0


def _table_of(place: object) -> object:
    return place[0] if isinstance(place, tuple) else None


def _sizes(candidate: Candidate) -> Iterator[float]:
    """Of each of its figures, in whole units and as printed."""
    for value in (*candidate.item.printed.values(), *candidate.printed_changes):
        yield abs(value.amount)
        yield abs(value.amount) / 10 ** value.cells[0][1].scale


def _settles(claim: Claim, finding: Finding) -> bool:
    points, is_telling = finding.verdicts, finding.company or claim.quantity.digits >= TELLING_DIGITS
    is_confirmed = points.year > 0 and points.measure > 0 and (points.direction > 0 or not claim.direction)
    is_its_item = finding.fit.score >= 0.9 and finding.match == "rounded" and finding.evidence.dated
    return bool(is_its_item and is_confirmed and is_telling and min(points) >= 0)


def _is_a_rival(claim: Claim, finding: Finding) -> bool:
    """Whether evidence with another number is about the claim's period and measure, and could take its place."""
    evidence, quote = finding.evidence, finding.evidence.quote
    if quote and (evidence.origin == "derived" or quote.forecast != claim.forecast):
        return False
    is_made_up = evidence.origin == "compound" and not (evidence.candidate and evidence.candidate.standard)
    if is_made_up and not (evidence.unit == "percent" and claim.of_a_whole):
        return False
    if abs(evidence.size - claim.quantity.value) <= evidence.step / 2:
        return False
    measure = "level" if claim.measure == "unknown" and not quote else claim.measure
    is_its_year = claim.dated or (claim.link != "listed" and min(claim.years_back, default=0) in evidence.years_back)
    return (
        finding.verdicts.period > 0 and is_its_year and evidence.measure == measure and _has_its_unit(claim, evidence)
    )


def _has_its_unit(claim: Claim, evidence: Evidence) -> bool:
    quantity = claim.quantity
    if quantity.kind == "percent":
        is_of_rates = evidence.fact is not None and evidence.fact.measure == "change"
        return quantity.in_points == (evidence.quote.quantity.in_points if evidence.quote else is_of_rates)
    if claim.per_share or quantity.kind == "money":
        return evidence.unit == ("per_share" if claim.per_share else "money")
    if evidence.quote:
        return evidence.unit is None and not claim.noun.isdisjoint(evidence.quote.noun)
    return evidence.unit != "money" or (claim.concept is not None and not claim.noun)


def _best(findings: Sequence[Finding]) -> list[Finding]:
    def worth(one: Finding) -> tuple[float, ...]:
        candidate = one.evidence.candidate
        score = one.fit.score + 0.1 * min(one.company, 2) - 0.1 * (min(one.verdicts) < 0 and one.match is not None)
        return -round(score, 2), not (candidate and candidate.standard), not (candidate and candidate.stated)

    return sorted(findings, key=worth)[:_MOST_FINDINGS]
