"""How well the item that a sentence names fits a row of a table, or an item in one of the filing's sentences."""

from findsum.checking.candidates import Candidate
from findsum.checking.claims import Claim
from findsum.facts.concepts import TERMS
from findsum.language.terms import GENERIC, specific

SLIGHT = 0.1
ENOUGH = 0.4
CLOSE = 0.75
EXACT = 0.95

_FROM_CONTEXT = 0.7  # The worth of a word that only the heading or the rest of the sentence has.
_OUT_OF_SCOPE = 0.7
_MUST_AGREE = frozenset({"adjusted", "quarter", "forma"})
_LOOSELY_ADDED = frozenset({"REVENUE", "SELLING"})
_MINORITY = frozenset({"noncontrolling", "controlling", "minority"})
_PAIRS = (frozenset({"basic", "diluted"}),)


def row_fit(claim: Claim, candidate: Candidate) -> float:
    """From 0 to 1: how much of each name the other has."""
    said, own = specific(claim.name), specific(candidate.name)
    shared = said & candidate.around
    if not shared or not own:
        return 0.0
    concepts, its_concepts = said & TERMS, own & TERMS
    if its_concepts and not its_concepts & (concepts or claim.context):
        return 0.0
    if (
        concepts
        and not concepts & candidate.around
        and (candidate.stated or candidate.around & TERMS or concepts - claim.heading)
    ):
        return 0.0
    if concepts & candidate.around and concepts - candidate.around - _LOOSELY_ADDED and not claim.in_a_list:
        return 0.0
    if (candidate.name | candidate.scope) & _MUST_AGREE - claim.context or said & _MUST_AGREE - candidate.around:
        return 0.0
    if any(len(said & pair) == len(candidate.around & pair) == 1 and not shared & pair for pair in _PAIRS):
        return 0.0
    recall = (len(own & said) + _FROM_CONTEXT * len(own & claim.context - said)) / len(own)
    if candidate.stated and {"NET_INCOME", "attributable"} <= own and not own & _MINORITY:
        recall = max(recall, CLOSE)  # That is what "net income" usually means.
    precision = len(shared) / len(said)
    score = 0.6 * recall + 0.4 * precision if recall else SLIGHT
    return score * (
        _OUT_OF_SCOPE if candidate.scope and not candidate.stated and not candidate.scope & claim.context else 1
    )


def retells(claim: Claim, evidence: Claim) -> bool:
    return claim.sentence.values == evidence.sentence.values


def sentence_fit(claim: Claim, evidence: Claim) -> float:
    said, own = specific(claim.name), specific(evidence.name)
    added = claim.sentence.concepts - evidence.sentence.concepts
    if retells(claim, evidence) and added and (added - evidence.context or evidence.sentence.concepts - claim.context):
        return 0.0
    if said == own:
        return 1.0
    concepts, its_concepts = said & TERMS, own & TERMS
    if concepts - evidence.context or (concepts and its_concepts and not concepts & its_concepts):
        return 0.0
    if own & _MUST_AGREE - claim.context - {"quarter"} or said & _MUST_AGREE - evidence.context:
        return 0.0
    if not said or not own - GENERIC:
        return ENOUGH if said <= evidence.context else 0.0
    if claim.quantity.digits < 3 and len(said & own) < len(said | own) / 3:
        return 0.0  # A short number recurs by chance.
    precision = (len(said & own) + _FROM_CONTEXT * len(said & evidence.context - own)) / len(said)
    return precision if own & claim.context else min(SLIGHT, precision)
