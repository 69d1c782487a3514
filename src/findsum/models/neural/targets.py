"""Targets that their input supports: what a reference says of a brief's facts, and the quotes that it echoes."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from findsum.facts.figures import Figure
from findsum.language.lexicon import CAUSE
from findsum.language.quantities import Quantity, quantities
from findsum.language.sentences import sentences
from findsum.language.terms import key_words
from findsum.models.neural.grammar import wordings_with
from findsum.models.prompts import Brief, FactLine
from findsum.reading.quoting import opens_leaning
from findsum.selection.mmrg import word_pairs

_LEAST_ECHO = 0.2  # The share of a quote's word pairs that the reference must have, beyond those already used.
_TELLING_DIGITS = 4


class Told(NamedTuple):
    """What a reference says of a fact, in its `position`th sentence. `explained` is whether it gives a reason."""

    position: int
    fact: FactLine
    text: str
    explained: bool


def supported_target(brief: Brief, reference: str) -> str:
    """In the reference's order. Where it gives a reason for a change, the target has the parts that the input gives."""
    own = sentences(reference)
    told = [(one.position, f"{one.text} {one.fact.parts * one.explained}".strip()) for one in facts_told(brief, own)]
    found = [*told, *_echoed_quotes(brief, own, " ".join(text for _, text in told))]
    return " ".join(text for _, text in sorted(found, key=lambda pair: pair[0]))


def facts_told(brief: Brief, reference: Sequence[str]) -> Iterator[Told]:
    """Each fact that the reference states, in the wording that is nearest to its fullest sentence about it."""
    read = [(quantities(sentence), key_words(sentence)) for sentence in reference]
    for fact in brief.facts:
        stated = [_kinds_stated(fact, *sentence) for sentence in read]
        if kinds := max(stated, key=len, default=None):
            position = stated.index(kinds)
            sentence, following = reference[position], "".join(reference[position + 1 : position + 2])
            explained = CAUSE.search(f"{sentence} {following}" if opens_leaning(following) else sentence)
            yield Told(position, fact, _nearest_wording(fact, kinds, sentence), bool(explained))


def _kinds_stated(fact: FactLine, stated: Sequence[Quantity], words: frozenset[str]) -> set[str]:
    """One short number can match by chance, so it counts only beside the fact's name."""
    found = {kind: one for kind, figure in fact.values.items() for one in stated if _states(one, figure)}
    name = key_words(fact.name)
    is_telling = len(set(found.values())) > 1 or any(one.digits >= _TELLING_DIGITS for one in found.values())
    is_of_this_period = not found.keys() <= {"prior", "prior_share"}
    return set(found) if is_of_this_period and (is_telling or 2 * len(name & words) >= len(name)) else set()


def _states(quantity: Quantity, figure: Figure) -> bool:
    """Management often works a change out from rounded figures, and some write in thousands without saying so."""
    if (quantity.kind == "percent") != (figure.is_rate or figure.item.unit == "percent"):
        return False
    slack = quantity.step * (1.01 if figure.kind in ("change", "growth") and quantity.digits > 2 else 0.51)
    scales = (1, 1e3, 1e6) if quantity.kind == "money" and not quantity.power and quantity.digits > 2 else (1,)
    return any(abs(abs(figure.amount) / scale - quantity.value) <= slack for scale in scales)


def _nearest_wording(fact: FactLine, kinds: set[str], sentence: str) -> str:
    """By the figures that it gives, and then by its words."""
    wanted = word_pairs(sentence)

    def nearness(wording: str) -> float:
        pairs = word_pairs(wording)
        return (pairs & wanted).total() / (pairs.total() + wanted.total())

    return max(wordings_with(fact, kinds), key=nearness)


def _echoed_quotes(brief: Brief, reference: Sequence[str], said: str) -> Iterator[tuple[int, str]]:
    """Each with the position of the reference's sentence that it is most like."""
    own = [word_pairs(sentence) for sentence in reference]
    left = word_pairs(" ".join(reference)) - word_pairs(said)
    for quote in brief.quotes if own else ():
        pairs = word_pairs(quote.text)
        if (pairs & left).total() >= _LEAST_ECHO * pairs.total():
            left -= pairs
            yield max(range(len(own)), key=lambda at: (pairs & own[at]).total()), quote.text
