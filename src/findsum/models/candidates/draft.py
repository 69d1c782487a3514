"""The candidates of the second track: the draft's sentences, and facts and quotes that might fill its gaps."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from findsum.facts.concepts import terms_of
from findsum.facts.items import LineItem
from findsum.language.quantities import Quantity
from findsum.language.terms import GENERIC
from findsum.metrics.number_metrics.number_sets import numbers_in
from findsum.models.candidates import Candidate, Slate
from findsum.models.draft.lines import Line, Roller
from findsum.models.draft.writer import draft_blocks
from findsum.models.draft.years import Years
from findsum.models.grounded.figure_choice import choose_figures, expected_share
from findsum.models.grounded.period_names import PeriodNames
from findsum.models.grounded.quotes import Quote, quotes_of
from findsum.models.prompts import fact_line
from findsum.models.summary import Block, Text, gap, join
from findsum.reading.claims.record import Claim
from findsum.reading.prose_unit import has_bare_amount
from findsum.reading.quoting import opens_leaning
from findsum.records import Example
from findsum.selection.document import Document
from findsum.selection.mmrg import Gram, word_pairs
from findsum.selection.selectors import Selectors

ALSO = "Also this year"
LEAST_RATING = 0.35  # Tuned on validation companies.

_MOST_FACTS = {"repeated fact": 16, "named fact": 6, "fact": 6}
_MOST_QUOTES = 6
_TELLING_DIGITS = 3
_SAID_ALREADY = 0.5  # Of a quote's word pairs.


class _Offer(NamedTuple):
    """`line` is where in the draft its `text` would go; None is the end."""

    candidate: Candidate
    text: Text
    line: Line | None


class DraftSlate(Slate):
    def __init__(self, document: Document, selectors: Selectors, previous: Example | str) -> None:
        self._document, self._prediction = document, selectors.predict(document)
        years = Years.of(document, document.example.section, previous)
        roller = Roller(years)
        self._lines, self._own_words = roller.lines(), roller.own_words
        self._drafted = [
            _Offer(Candidate(one.outcome, one.text.text, one.previous.chances["lasting"]), one.text, one)
            for one in self._lines
            if one.text.text
        ]
        self._added = [*self._facts(), *islice(self._quotes(), _MOST_QUOTES)]
        self.candidates = [one.candidate for one in (*self._drafted, *self._added)]

    def blocks(self, ratings: Sequence[float], words: int | None) -> list[Block]:
        rated = dict(zip(self.candidates, ratings, strict=True))
        chosen = {one for one, rating in rated.items() if rating >= LEAST_RATING}
        facts = [one.candidate for one in self._added if one.candidate.kind.endswith("fact")]
        if facts and not any(numbers_in(one.sentence) for one in chosen):
            chosen.add(max(facts, key=rated.__getitem__))  # A section with no figure at all is of no use.
        refused = {id(one.line) for one in self._drafted if one.candidate not in chosen}
        added = [one for one in self._added if one.candidate in chosen]
        lines, follows_a_drop = [], False
        for line in self._lines:
            follows_a_drop = id(line) in refused or (follows_a_drop and opens_leaning(line.text.text))
            own = replace(line, outcome="gap", text=gap("statement", line.previous.text)) if follows_a_drop else line
            lines.append(_followed_by(own, [one.text for one in added if one.line is line]))
        ending = [one.text for one in added if one.line is None]
        return draft_blocks(lines, self._document.calendar, ALSO, ending, words)

    def _facts(self) -> Iterator[_Offer]:
        """Yield the untold items whose earlier figure last year's section stated, those it named, and the likeliest."""
        document, periods = self._document, PeriodNames(self._document)
        chances = dict(zip(document.figures, self._prediction.figures.tolist(), strict=True))
        choices = {one.item: one for one in choose_figures(document, self._prediction.figures, in_full=False)[0]}
        open_claims = [
            (line, claim)
            for line in self._lines
            if not line.is_whole and not line.previous.period.years_back
            for claim in line.previous.claims
        ]
        left = dict(_MOST_FACTS)
        for item in dict.fromkeys((*choices, *document.line_items)):
            kind, line, claim = _antecedent(item, open_claims)
            choice = choices.get(item)
            if not (left[kind] and item.names and (choice or kind == "repeated fact")):
                continue
            if self._own_words.has_told(item) or not (text := self._own_words.like(claim, item)).text:
                continue
            left[kind] -= 1
            fact, expected = (fact_line(choice, periods), expected_share(choice, chances)) if choice else (None, 0)
            candidate = Candidate(kind, text.text, expected, fact, line.previous.text if line else "")
            # Under a segment's heading, the company's figure would pass for the segment's.
            yield _Offer(candidate, text, None if line and line.previous.scope and not item.scope else line)

    def _quotes(self) -> Iterator[_Offer]:
        """Yield this year's sentences that have the most of what the draft has lost of last year's words."""
        said = set(word_pairs(" ".join(one.text.text for one in self._lines)))
        lost = word_pairs(" ".join(one.previous.text for one in self._lines)).keys() - said

        def share(quote: Quote, pairs: set[Gram]) -> float:
            own = word_pairs(quote.content.text).keys()
            return len(own & pairs) / max(1, len(own))

        quotes = quotes_of(self._document, self._prediction)
        for quote in sorted(quotes, key=lambda one: -share(one, lost) - one.promise / 2):
            text = quote.content.text
            if share(quote, said) < _SAID_ALREADY and not (self._document.power and has_bare_amount(text)):
                said.update(word_pairs(text))
                yield _Offer(Candidate("quote", text, share(quote, lost)), quote.content, None)


def _antecedent(item: LineItem, claims: Sequence[tuple[Line, Claim]]) -> tuple[str, Line | None, Claim | None]:
    """Return how last year's section told the item, and where."""
    name = terms_of(item.name.plus) - GENERIC
    for line, claim in claims:
        is_telling = claim.quantity.digits >= _TELLING_DIGITS or not name.isdisjoint(claim.name)
        if is_telling and _states_its_past(claim.quantity, item):
            return "repeated fact", line, claim
    for line, claim in claims:
        if name and name == claim.name - GENERIC:
            return "named fact", line, claim
    return "fact", None, None


def _states_its_past(quantity: Quantity, item: LineItem) -> bool:
    if not (item.prior and item.prior.amount) or (quantity.kind == "percent") != (item.unit == "percent"):
        return False
    return abs(abs(item.prior.amount) - quantity.value) <= 0.51 * max(quantity.step, item.prior.step)


def _followed_by(line: Line, texts: Sequence[Text]) -> Line:
    """Return the line with more sentences before its gaps."""
    if not texts:
        return line
    whole = join(" ", (replace(line.text, gaps=()), *texts))
    for one in line.text.gaps:
        whole += gap(one.kind, one.previous)
    return replace(line, text=whole)
