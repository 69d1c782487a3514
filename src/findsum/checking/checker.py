"""Judges each claim of a summary against the filing's sentences and cells."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from findsum.checking import compounds
from findsum.checking.agreement import Evidence, direction_of, evidence_of, fault_of, gives, same_unit, states
from findsum.checking.candidates import Candidate, candidates_of, of_item
from findsum.checking.claims import Claim
from findsum.checking.fit import CLOSE, ENOUGH, EXACT, SLIGHT, retells, row_fit, sentence_fit
from findsum.checking.numbers import MAX_CHARACTERS, Number, Reason, Source, placed, sources_of
from findsum.checking.sentences import Located, Prose, Quoted, located_claims, rescaled
from findsum.dataset.example import make_example, require_sections
from findsum.errors import FindsumError
from findsum.facts.formatting import exact_form, written
from findsum.facts.prose_unit import prose_power
from findsum.facts.reading import Reading
from findsum.language.quantities import Quantity
from findsum.language.terms import Terms, specific
from findsum.periods import Calendar
from findsum.records import Example, Filing

_TELLING_DIGITS = 3
_WRONG_SCALES = (3, -3, 6, -6, 9, -9)
_QUOTED_CHARACTERS = 160


def check(summary: str, filing: Filing, *, hide: str | None = None) -> tuple[Number, ...]:
    """Each number of a plain or Markdown summary, in order. `hide` leaves a section's prose out of the evidence."""
    require_sections(hide)
    if not summary.strip("\ufeff").strip():
        raise FindsumError("the summary is empty")
    return Checker(make_example(filing, hide or "roo", hide)).check(summary)


@dataclass(frozen=True, slots=True)
class _Match:
    """Evidence that has the claim's number. `confirms` are the ways in which it could have disagreed, and does not."""

    evidence: Evidence | Quoted
    fit: float
    fault: Reason | None
    confirms: frozenset[Reason]


class Checker:
    def __init__(self, example: Example) -> None:
        reading = Reading(example)
        self._calendar, self._prose = reading.calendar, Prose(reading)
        self._power = prose_power(reading, (quantity for quantity, _ in self._prose.quantities))
        self._candidates = candidates_of(reading.accounts)
        self._standard = reading.accounts.standard
        self._by_term: dict[str, list[Candidate]] = defaultdict(list)
        self._by_table: dict[int | None, list[Candidate]] = defaultdict(list)
        for candidate in self._candidates:
            self._by_table[candidate.table].append(candidate)
            for term in candidate.around:
                self._by_term[term].append(candidate)
        self._facts = cache(lambda candidate: list(evidence_of(candidate, self._calendar)))
        self._cells = sorted(
            ((abs(value.amount), at) for at, one in enumerate(self._candidates) for value in one.item.printed.values())
        )
        self._in_prose = sorted(
            (size, line) for quantity, line in self._prose.quantities for size in self._sizes(quantity)
        )

    def check(self, summary: str) -> tuple[Number, ...]:
        if len(summary) > MAX_CHARACTERS:
            raise FindsumError(f"the summary is over the limit of {MAX_CHARACTERS:,} characters")
        return tuple(
            placed(self._judge(located), summary[located.start : located.end], located.start)
            for located in located_claims(summary, self._calendar)
        )

    def _judge(self, located: Located) -> Number:
        claim = located.claim
        if source := self._prose.verbatim(located.sentence):
            if claim and (year := self._other_year(claim, source, claim)):
                return Number("", 0, 0, "unsupported", (source,), None, "year", f"the filing says this of {year}")
            return Number("", 0, 0, "found", (source,))
        if claim is None:
            return Number("", 0, 0, "unsupported", (), None, "value", "it cannot be read as a number")
        readings = self._readings(claim.quantity, located.power)
        rows = self._rows(claim)
        quotes = list(self._quotes(claim, readings))
        matches = [
            *self._in_rows(claim, readings, rows),
            *(one for one in quotes if one.fit >= _least_fit(claim, rows)),
        ]
        if claim.quantity.digits < _TELLING_DIGITS:
            matches = [one for one in matches if one.fit >= CLOSE or not (one.fault or _is_derived(one))]
        matches.sort(key=lambda one: (_is_derived(one), one.fit < CLOSE, -len(one.confirms), -one.fit))
        for match in matches:
            # Evidence that is silent on a point does not outweigh evidence that disagrees on it.
            if not match.fault and not any(
                other.fault in ("year", "direction") and other.fault not in match.confirms and other.fit >= match.fit
                for other in matches
            ):
                return self._number(match.evidence)
        if faulty := [one for one in matches if one.fault and one.fit >= ENOUGH]:
            best = max(faulty, key=lambda one: one.fit)
            return self._number(best.evidence, best.fault)
        return self._explain(claim, rows, quotes)

    def _other_year(self, claim: Claim, source: Source, theirs: Claim) -> str | None:
        """The earlier year in which the filing sets the source's number, unless the claim has that year too."""
        looks_back = max(claim.years_back, default=0) > claim.earlier
        if not claim.dated and (claim.timeless or looks_back):
            return None
        if theirs.dated:
            years_back = theirs.years_back
        else:
            years_back = frozenset(
                back + theirs.earlier for back in self._prose.implied_years_back(source.sentence or "")
            )
        if min(years_back, default=0) <= 0 or years_back & claim.years_back:
            return None
        return self._calendar.year_name(min(years_back)) or "an earlier year"

    def _readings(self, quantity: Quantity, declared: int) -> list[Quantity]:
        bare = quantity.kind != "percent" and not quantity.power
        powers = {declared, self._power if quantity.kind == "money" else 0} - {0} if bare else set()
        return [quantity, *(rescaled(quantity, power) for power in sorted(powers))]

    def _sizes(self, quantity: Quantity) -> list[float]:
        return [one.value for one in self._readings(quantity, 0)]

    def _rows(self, claim: Claim) -> list[tuple[float, Candidate]]:
        """Those that the claim's words touch, best first."""
        touched = dict.fromkeys(
            candidate for term in sorted(specific(claim.name)) for candidate in self._by_term.get(term, ())
        )
        scored = [(fit, candidate) for candidate in touched if (fit := row_fit(claim, candidate))]
        return sorted(scored, key=lambda pair: (-round(pair[0], 2), not pair[1].stated))

    def _in_rows(
        self, claim: Claim, readings: Sequence[Quantity], rows: Sequence[tuple[float, Candidate]]
    ) -> list[_Match]:
        # Where one row is just what the claim names, a row that is only somewhat like it is another item.
        least = CLOSE if rows and rows[0][0] >= EXACT else _least_fit(claim, rows)
        found = [
            _of_fact(claim, fact, fit)
            for fit, candidate in rows
            if fit >= least
            for fact in self._facts(candidate)
            if same_unit(claim, fact) and any(gives(claim, one, fact) for one in readings)
        ]
        if any(not one.fault for one in found):
            return found
        return found + [
            _of_fact(claim, fact, fit)
            for candidate in self._compounds(claim, rows)
            if (fit := row_fit(claim, candidate)) >= least
            for fact in evidence_of(candidate, self._calendar)
            if same_unit(claim, fact) and any(gives(claim, one, fact) for one in readings)
        ]

    def _compounds(self, claim: Claim, rows: Sequence[tuple[float, Candidate]]) -> Iterator[Candidate]:
        touched = dict.fromkeys(one for term in sorted(claim.name) for one in self._by_term.get(term, ()))
        spelled_out = [one for one in touched if specific(one.name) <= claim.name]
        yield from compounds.shares(claim, [one for _, one in rows], lambda part: self._wholes(claim, part))
        yield from compounds.ratios(claim, spelled_out)
        yield from compounds.sums(claim, spelled_out)

    def _wholes(self, claim: Claim, part: Candidate) -> list[Candidate]:
        """Revenue, or income before tax for a tax; and the totals and revenues of the part's own table."""
        statement = self._standard.get("pretax_income" if "TAX" in part.name and "rate" in claim.name else "revenue")
        own = [
            one
            for one in (self._by_table[part.table] if part.table is not None else ())
            if one.item.unit == part.item.unit and (specific(one.name) == {"REVENUE"} or _is_total(one, claim.context))
        ]
        return [of_item(statement), *own] if statement else own

    def _quotes(self, claim: Claim, readings: Sequence[Quantity]) -> Iterator[_Match]:
        lines = {line for one in readings for _, line in _near(self._in_prose, claim, one)}
        for quoted in (one for line in sorted(lines) for one in self._prose.claims_of(line)):
            theirs = quoted.claim.quantity
            alike = (theirs.kind == "percent") == (claim.quantity.kind == "percent")
            sizes = self._sizes(theirs)[-1 if claim.quantity.power > 0 else 0 :]
            if alike and any(states(claim, one, size) for one in readings for size in sizes):
                match = _of_quote(claim, quoted)
                yield replace(match, fault="year") if self._other_year(claim, quoted.source, quoted.claim) else match

    def _explain(self, claim: Claim, rows: Sequence[tuple[float, Candidate]], quotes: Sequence[_Match]) -> Number:
        quantity = claim.quantity
        for power in _WRONG_SCALES if quantity.kind == "money" or quantity.power > 0 else ():
            other = [rescaled(quantity, power)]
            for match in (*self._in_rows(claim, other, rows), *self._quotes(claim, other)):
                if not match.fault and match.fit >= ENOUGH:
                    return self._number(match.evidence, "scale")
        facts = [
            fact
            for fit, candidate in rows[:8]
            if fit >= max(CLOSE, rows[0][0] - 0.1)
            for fact in self._facts(candidate)
        ]
        shares = self._compounds(claim, rows[:2]) if claim.of_a_whole else ()
        facts += [
            fact
            for candidate in shares
            if row_fit(claim, candidate) >= CLOSE
            for fact in evidence_of(candidate, self._calendar)
        ]
        if quantity.digits > 2:
            for fact in facts:
                if not same_unit(claim, fact) and quantity.states(fact.value.amount):
                    return self._number(fact, "unit")
            others = (self._candidates[at] for _, at in _near(self._cells, claim, quantity))
            for fact in (one for candidate in others for one in self._facts(candidate) if one.role != "change"):
                if same_unit(claim, fact) and quantity.states(fact.value.amount) and quantity.digits > 2 + (not facts):
                    return self._number(fact, "item")
            if quotes and quantity.digits > 3:
                return self._number(quotes[0].evidence, "item")
        fitting = [fact for fact in facts if same_unit(claim, fact) and fault_of(claim, fact) in (None, "direction")]
        if nearest := min(fitting, key=lambda fact: abs(abs(fact.value.amount) - quantity.value), default=None):
            return self._number(nearest, "value")
        return Number("", 0, 0, "unsupported", (), None, "value", None)

    def _number(self, evidence: Evidence | Quoted, reason: Reason | None = None) -> Number:
        if isinstance(evidence, Quoted):
            sources: tuple[Source, ...] = (evidence.source,)
            formula, nearest = None, f'the filing says "{_excerpt(evidence)}"'
        else:
            sources, formula = sources_of(evidence.value), evidence.value.formula
            nearest = f"the filing has {_described(evidence, self._calendar)}"
        if reason:
            return Number("", 0, 0, "unsupported", sources, formula, reason, nearest)
        return Number("", 0, 0, "derived" if formula else "found", sources, formula)


def _least_fit(claim: Claim, rows: Sequence[tuple[float, Candidate]]) -> float:
    """A long number is seldom there by chance, so a loose name will do, unless it is some row's own."""
    return SLIGHT if claim.quantity.digits >= _TELLING_DIGITS and not (rows and rows[0][0] >= CLOSE) else ENOUGH


def _near(sizes: Sequence[tuple[float, int]], claim: Claim, quantity: Quantity) -> Sequence[tuple[float, int]]:
    reach = quantity.step + (0.1 * quantity.value if claim.hedge else 0)
    return sizes[bisect_left(sizes, (quantity.value - reach,)) : bisect_right(sizes, (quantity.value + reach,))]


def _is_derived(match: _Match) -> bool:
    return isinstance(match.evidence, Evidence) and match.evidence.value.formula is not None


def _is_total(candidate: Candidate, context: Terms) -> bool:
    printed = candidate.item.rows[0].first.row_name
    return bool(re.search(r"(?i)\btotal\b|> $|^$", printed)) and (
        specific(candidate.name) <= context or printed.lower() == "total"
    )


def _of_fact(claim: Claim, fact: Evidence, fit: float) -> _Match:
    known: dict[Reason, object] = {
        "year": fact.years_back is not None,
        "direction": direction_of(claim, fact) or fact.polarity,
    }
    return _Match(fact, fit, fault_of(claim, fact), frozenset(point for point, is_known in known.items() if is_known))


def _of_quote(claim: Claim, quoted: Quoted) -> _Match:
    theirs = quoted.claim
    # Where one speaks of a loss and the other does not, "increased" may mean either way.
    comparable = (claim.polarity < 0) == (theirs.polarity < 0)
    faults: dict[Reason, object] = {
        "measure": "any" not in (claim.role, theirs.role) and claim.role != theirs.role,
        "year": (claim.months and theirs.months and not claim.months & theirs.months)
        or (claim.dated and not claim.years_back & theirs.years_back)
        or (
            retells(claim, theirs)
            and theirs.sentence.years_back
            and claim.sentence.years_back - theirs.sentence.years_back - _around(theirs)
        )
        or (None not in (claim.base, theirs.base) and claim.base != theirs.base),
        "direction": claim.contradicts_itself
        or claim.polarity * theirs.polarity < 0
        or (comparable and claim.direction * theirs.direction < 0),
    }
    known: dict[Reason, object] = {"year": theirs.dated, "direction": theirs.direction or theirs.polarity}
    fault = next((point for point, is_wrong in faults.items() if is_wrong), None)
    return _Match(quoted, sentence_fit(claim, theirs), fault, frozenset(point for point in known if known[point]))


def _around(claim: Claim) -> frozenset[int]:
    """The years that a sentence implies without naming them."""
    return (
        frozenset()
        if len(claim.sentence.years_back) > 1
        else claim.years_back | {back + 1 for back in claim.years_back if claim.direction}
    )


def _excerpt(quoted: Quoted) -> str:
    sentence = quoted.source.sentence or ""
    start = max(0, min(quoted.claim.quantity.start - _QUOTED_CHARACTERS // 2, len(sentence) - _QUOTED_CHARACTERS))
    end = start + _QUOTED_CHARACTERS
    return f"{'…' * bool(start)}{sentence[start:end]}{'…' * (end < len(sentence))}"


def _described(evidence: Evidence, calendar: Calendar) -> str:
    value, item, period = evidence.value, evidence.fact.item, evidence.fact.period
    form = exact_form(abs(value.amount), 0 if evidence.is_rate else value.step)
    amount = written(value.amount, form, "percent" if evidence.is_rate else item.unit, item.currency)
    if evidence.role == "change":
        rising = evidence.trend * (evidence.polarity or 1)
        amount = f"{'an increase' if rising > 0 else 'a decrease' if rising < 0 else 'a change'} of {amount}"
    elif value.amount < 0:
        amount = f"-{amount}"
    years = " against ".join(
        calendar.year_name(back) for back in (evidence.years_back, evidence.base) if back is not None
    )
    length = f"{period.length} months of " if period and period.length not in (None, 12) else ""
    return f"{amount} for {evidence.candidate.label}{f', {length}{years}' if years.strip() else ''}"
