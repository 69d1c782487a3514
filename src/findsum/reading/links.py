"""Which line item a sentence is about: the one whose figures it states, or else the one that its subject names."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from findsum.facts.concepts import terms_of
from findsum.facts.derivations import comparisons, level
from findsum.facts.items import LineItem
from findsum.language.lexicon import directions_in
from findsum.language.quantities import Quantity
from findsum.language.rules import Rules
from findsum.language.terms import key_words

if TYPE_CHECKING:
    from findsum.reading.sentence import Sentence

RULES = Rules(__file__)

_NAME_REACH = 24  # A line that is named later in a sentence is not what it is about.
_SCALE_SLIPS = (1e3, 1e-3, 1e6, 1e-6)
_AROUND_A_NAME = key_words(
    "increase decrease decline growth change year ended fiscal during compared prior company consolidated overall"
    " expense we had january february march april may june july august september october november december"
    " as at same three six nine month quarter first second third fourth half week period reported recorded generated"
    " incurred this current segment"
)


@dataclass(frozen=True, slots=True)
class Link:
    """`states` are the kinds of the item's figures that the sentence gives: current, prior, change and growth.

    A sentence that names the item, but has other figures or another direction, is `at_odds` with it. It is about a
    part of the company or another period, or else the filer has slipped.
    """

    item: LineItem | None = None
    states: frozenset[str] = frozenset()
    at_odds: bool = False
    defines: bool = False  # It says what the item is made of.

    @property
    def is_company_wide(self) -> bool:
        """Whether its figures prove that it is about the whole company."""
        return bool(self.item and self.states - {"growth"} and self.item.statement != "other" and not self.item.scope)


class ItemIndex:
    """Line items by the words of their names, each with its figures."""

    def __init__(self, items: Sequence[LineItem]) -> None:
        self._names = [(item, name) for item in items if (name := key_words(item.name.plus) - {"segment"})]
        whole = (item for item in reversed(items) if not item.name.activity and not item.name.within)
        self._by_subject = {subject_words(item.name.plus): item for item in whole}
        own = (item for item in items if item.statement == "income" and not item.scope)
        self._by_term = {frozenset({one.concept.term}): one for one in own if one.concept and one.concept.term}
        self.figures = cache(_figures)

    def named_by(self, words: frozenset[str]) -> Iterator[LineItem]:
        """Yield those whose names are mostly among the words."""
        shares = ((item, len(name & words) / len(name)) for item, name in self._names)
        return (item for item, share in shares if share >= (0.75 if item.name.activity else 0.5))

    def called(self, subject: str) -> LineItem | None:
        words = subject_words(subject)
        if "activity" in words and "cash" in words:
            totals = (pair for pair in self._names if pair[0].name.plus.startswith("net cash provided"))
            return next((item for item, name in totals if name - {"provided"} <= words), None)
        return self._by_subject.get(words) or self._by_term.get(terms_of(subject)) if words else None


def link_of(sentence: "Sentence") -> Link:
    clause = sentence.main_clause
    stated = [one for one in sentence.amounts if one.end <= len(clause)]
    directions = directions_in(clause)
    verb = RULES.verb.search(clause) or RULES.defines.search(clause)
    item = sentence.reading.item_index.called(clause[: verb.start()]) if verb else None
    if stated and (link := _by_figures(sentence, stated, moves=bool(directions))) and link.item:
        # A part's table may print its row under the same name as the company's.
        is_a_namesake = item and item.statement == "income" and link.item.statement == "other" and not link.item.scope
        return Link(item, at_odds=True) if is_a_namesake and link.item.unit == "money" else link
    if not (item and verb):
        return Link()
    if not (stated or directions):
        return Link(item, defines=True) if verb.re is RULES.defines else Link()
    grew = item.prior is not None and abs(item.current.amount) > abs(item.prior.amount)
    agrees = "tax" in item.name.plus or (item.prior is not None and directions == {1 if grew else -1})
    return Link(item, at_odds=bool(stated) or not agrees)


def _by_figures(sentence: "Sentence", stated: Sequence[Quantity], moves: bool) -> Link | None:
    """Return the link to the named item of which the sentence states most figures."""
    words = key_words(" ".join((*sentence.main_clause.split()[:_NAME_REACH], *sentence.headings[-2:])))
    index = sentence.reading.item_index
    named = (one for one in index.named_by(words) if not ("activity" in words and one.statement == "income"))
    links = [Link(item, _stated_kinds(item, index.figures(item), stated)) for item in named]
    fitting = [link for link in links if link.states and (moves or "current" in link.states)]
    return max(fitting, key=lambda link: (not (link.item and link.item.name.activity), len(link.states)), default=None)


def subject_words(text: str) -> frozenset[str]:
    """Return the key words of a name, less those of the periods and changes around it."""
    return key_words(text) - _AROUND_A_NAME


def _stated_kinds(item: LineItem, periods: Sequence[dict[str, float]], stated: Sequence[Quantity]) -> frozenset[str]:
    """Return the kinds of figure that are stated, for whichever of the report's periods has most: a 10-Q has two."""
    own = [one for one in stated if (one.kind == "percent") == (item.unit == "percent") and one.kind != "number"]
    rates = [one for one in stated if one.kind == "percent"]
    amounts = [one for one in own if one.digits > 1 or one.power]
    best: set[str] = set()
    for figures in periods:
        kinds = {
            kind
            for kind, value in figures.items()
            if any(one.states(value) for one in (rates if kind == "growth" else amounts))
        }
        # A lone rate, or last year's figure alone, matches too easily; so does a rate where other amounts are given.
        if len(kinds) > len(best) and kinds != {"prior"} and not (kinds == {"growth"} and own):
            best = kinds
    return frozenset(best)


def _figures(item: LineItem) -> list[dict[str, float]]:
    found = []
    for period in (one for one in item.printed if one and item.period and one.end == item.period.end):
        alike = (one for one in item.printed if one and item.base and one.end == item.base.end)
        base = item.base if period == item.period else next((one for one in alike if one.length == period.length), None)
        figures = {"current": level(item, period).value.amount}
        if base and item.printed[base].amount:
            figures["prior"] = item.printed[base].amount
            figures |= {one.measure: one.value.amount for one in comparisons(item, period, base)}
        found.append(figures)
    return found


def states_its_size(sentence: "Sentence", item: LineItem) -> bool:
    """Whether it gives the larger of an item's two amounts, or their difference."""
    now, then = item.current.amount, item.prior.amount if item.prior else 0
    sizes = (max(abs(now), abs(then)), now - then)
    return any(one.kind == "money" and one.digits > 1 and any(map(one.states, sizes)) for one in sentence.amounts)


def has_slip(sentence: "Sentence") -> bool:
    """Whether the filer gives an item's figure at a wrong scale, or with a rate of change that it did not have."""
    item, amounts = sentence.link.item, [one for one in sentence.amounts if one.kind == "money" and one.digits > 1]
    if not item or item.unit != "money":
        return False
    for figures in _figures(item):
        values = [value for kind, value in figures.items() if kind != "growth" and value]
        unmatched = (one for one in amounts if not any(map(one.states, values)))
        if any(one.states(value * slip) for one in unmatched for value in values for slip in _SCALE_SLIPS):
            return True
    rate, growths = RULES.amount_or_rate.match(sentence.main_clause), [one.get("growth") for one in _figures(item)]
    if not (rate and sentence.link.states - {"growth"} and all(growths)):
        return False
    return all(abs(float(rate[1]) - abs(growth)) > 1 + 0.05 * abs(growth) for growth in growths if growth)
