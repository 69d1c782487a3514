"""How well the item that a claim names fits the one that the filing names."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

from findsum.facts.concepts import TERMS, terms_of
from findsum.language.terms import GENERIC, Terms
from findsum.reading.claims.record import Claim

_IN_CONTEXT = 0.7  # The worth of a word that only a heading, a caption or the rest of the sentence has.
_WEIGHTS = {"concept": 2.0, "word": 1.0, "generic": 0.5, "stray": 0.3}
# Plain words that can stand for a concept.
_LOOSELY = {
    "NET_INCOME": "income", "OPERATING_INCOME": "income margin", "PRETAX": "income", "GROSS_PROFIT": "margin",
    "OPERATING_COSTS": "expense", "ASSETS": "asset", "LIABILITIES": "liability", "EQUITY": "equity capital",
    "CASH": "cash", "OPERATING_CASH": "operating", "INVESTING_CASH": "investing", "FINANCING_CASH": "financing",
    "TAX": "tax", "INTEREST_EXPENSE": "interest", "INTEREST_INCOME": "interest", "CREDIT_PROVISION": "provision",
    "CREDIT_ALLOWANCE": "allowance reserve", "CAPEX": "capital equipment", "SELLING": "marketing",
    "DEPRECIATION": "amortization", "DIVIDENDS": "distribution", "RESEARCH": "development", "BUYBACKS": "share",
    "STOCK_PAY": "compensation", "debt": "loans notes bonds debentures",
}  # fmt: skip
_STANDS_FOR = {concept: terms_of(f"{words} ; gain") - {"gain"} for concept, words in _LOOSELY.items()}
_CAN_MEAN = {
    word: [concept for concept, own in _STANDS_FOR.items() if word in own]
    for words in _STANDS_FOR.values()
    for word in words
}
# A name with one of these is another item than the name without it.
QUALIFIERS = terms_of("adjusted forma organic organically noncontrolling discontinued accumulated")
_PAIRS = (terms_of("basic diluted"), terms_of("current noncurrent"), terms_of("domestic international"))
_FITTERS_KEPT = 3
_OFTEN_ADDED = frozenset({"REVENUE", "SELLING"})


class Names(NamedTuple):
    """`own` names the item. `scope` narrows it, as a segment does. `around` is all that its place says of it."""

    own: Terms
    scope: Terms
    around: Terms


class Fit(NamedTuple):
    """`said` is how much of the claim's name the filing's has, and `named` the reverse. Each verdict is 1, 0 or -1."""

    said: float
    named: float
    concept: int
    scope: int
    qualifier: int

    @property
    def score(self) -> float:
        """From 0 to 1."""
        faults = 0.5 ** (self.concept < 0) * 0.7 ** (self.scope < 0) * 0.6 ** (self.qualifier < 0)
        return (self.said + self.named) / 2 * faults


class Vocabulary:
    """The words of a filing's row names. Other words are likely to be chatter."""

    def __init__(self, words: Terms, company: Terms, acronyms: Mapping[str, Terms]) -> None:
        self._acronyms = acronyms
        self._fitters: dict[object, Callable[[Names], Fit]] = {}  # The numbers of one item come one after another.
        self._weights = dict.fromkeys(words, _WEIGHTS["word"]) | dict.fromkeys(GENERIC, _WEIGHTS["generic"])
        self._weights |= dict.fromkeys(company - GENERIC, _WEIGHTS["stray"]) | dict.fromkeys(TERMS, _WEIGHTS["concept"])

    def full_name(self, claim: Claim) -> Terms:
        """With the part of the company that its paragraph or its heading is about."""
        return claim.name | (claim.scope or claim.label & self._weights.keys())

    def other_names(self, name: Terms) -> list[Terms]:
        """The name with one of the filing's acronyms spelled out, or put in."""
        spelled_out = [name - {short} | self._acronyms[short] for short in sorted(name & self._acronyms.keys())]
        return [*spelled_out, *(name - long | {short} for short, long in self._acronyms.items() if long <= name)]

    def fitter(self, claim: Claim) -> Callable[[Names], Fit]:
        """How well names fit the claim, under the best of its own."""
        key = (claim.name, claim.context, claim.concept, claim.scope, claim.total, claim.in_a_list)
        if key not in self._fitters:
            self._fitters = {**dict(list(self._fitters.items())[-_FITTERS_KEPT:]), key: self._fitter(claim)}
        return self._fitters[key]

    def _fitter(self, claim: Claim) -> Callable[[Names], Fit]:
        wordings = [claim, *(replace(claim, name=name) for name in self.other_names(claim.name))]
        if len(wordings) == 1:
            return cache(lambda names: self._fit(claim, names))
        return cache(lambda names: max((self._fit(one, names) for one in wordings), key=lambda fit: fit.score))

    def _fit(self, claim: Claim, names: Names) -> Fit:
        said = self._share(claim.name, names.own | names.scope, names.around)
        named = self._share(names.own, claim.name, claim.context)
        return Fit(said, named, _concept(claim, names), self._scope(claim, names), _qualifier(claim, names))

    def _share(self, terms: Terms, others: Terms, context: Terms) -> float:
        found, total, implied = 0.0, 0.0, _implied_by(others)
        for term in terms:
            credit = 1.0 if term in others else _IN_CONTEXT if term in context or term in implied else 0.0
            weight = self._weights.get(term, _WEIGHTS["word" if credit else "stray"])
            found, total = found + credit * weight, total + weight
        return found / total if total else 0.0

    def _scope(self, claim: Claim, names: Names) -> int:
        if claim.scope:
            return 1 if claim.scope & (names.own | names.scope) else 0 if claim.scope & names.around else -1
        if names.scope:
            return 1 if names.scope & claim.name else 0 if names.scope & claim.context and not claim.total else -1
        return 0


@lru_cache(maxsize=16384)
def _implied_by(terms: Terms) -> Terms:
    """The plain words of their concepts; and, if they have no concept, those that their words can stand for."""
    words = frozenset(word for term in terms for word in _STANDS_FOR.get(term, ()) if word not in _STANDS_FOR)
    return words if terms & TERMS else words.union(*(_CAN_MEAN.get(term, ()) for term in terms))


def _concept(claim: Claim, names: Names) -> int:
    said, own = claim.name & TERMS, names.own & TERMS
    if said and own:
        is_shared = claim.concept in own or (said & own and (claim.in_a_list or claim.concept in _OFTEN_ADDED))
        return 1 if is_shared else 0 if said & own else -1
    if said:
        return -1 if not said & names.around and names.around & TERMS and min(said) not in _implied_by(names.own) else 0
    return 0


def _qualifier(claim: Claim, names: Names) -> int:
    own = names.own | names.scope
    if own & QUALIFIERS - claim.context or claim.name & QUALIFIERS - names.around:
        return -1
    for pair in _PAIRS:
        if len(claim.name & pair) == len(own & pair) == 1:
            return 1 if claim.name & pair & own else -1
    return 0
