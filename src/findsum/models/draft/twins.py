"""A sentence's twin in another year's report: the one with nearly its words, whatever their figures and dates."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise

from findsum.language.terms import GENERIC
from findsum.reading.sentence import Sentence

_WORD = re.compile(r"[a-z]+|\d[\d,.]*")
_DATED_NAME = re.compile(r"\b(?:[Tt]he|[Oo]ur|[Ii]ts) ((?:19|20)\d\d) [A-Z]")
_COMMON = 150  # Sentences. A pair of words that more have finds no twin.
_TRIED = 12
_SAME_TERMS = 0.6

Pairs = frozenset[tuple[str, str]]


class Twins:
    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self._pairs = {one: _pairs_of(one.text) for one in sentences}
        self._with: dict[tuple[str, str], list[Sentence]] = defaultdict(list)
        for sentence, pairs in self._pairs.items():
            for pair in pairs:
                self._with[pair].append(sentence)

    def of(self, sentence: Sentence, least: float) -> list[tuple[float, Sentence]]:
        """Return the sentences that are at least so alike, from 0 to 1, with their likeness, the nearest first."""
        pairs = _pairs_of(sentence.text)
        holders = (self._with.get(pair, ()) for pair in sorted(pairs))
        shared = Counter(one for own in holders if len(own) <= _COMMON for one in own)
        found = ((_likeness(pairs, self._pairs[one]), one) for one, _ in shared.most_common(_TRIED))
        alike = (pair for pair in found if pair[0] >= least and _has_its_subject(pair[1], sentence))
        return sorted(alike, key=lambda pair: -pair[0])


def name_other_things(one: Sentence, other: Sentence) -> bool:
    """Whether they differ in a year that is part of a name, as "the 2019 Facility" and "the 2022 Facility" do."""
    first, second = (set(_DATED_NAME.findall(own.text)) for own in (one, other))
    return bool(first and second) and first.isdisjoint(second)


def _has_its_subject(one: Sentence, other: Sentence) -> bool:
    """Sentences on different items can share most of their words, such as "for the year ended"."""
    first, second = one.wording.terms - GENERIC, other.wording.terms - GENERIC
    is_alike = 2 * len(first & second) >= _SAME_TERMS * (len(first) + len(second))
    return is_alike and not name_other_things(one, other)


def _pairs_of(text: str) -> Pairs:
    words = ("0" if word[0].isdigit() else word for word in _WORD.findall(text.lower()))
    return frozenset(pairwise(word for word in words if word not in ("million", "billion", "thousand")))


def _likeness(first: Pairs, second: Pairs) -> float:
    return 2 * len(first & second) / (len(first) + len(second))
