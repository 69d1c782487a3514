"""From generated words to a span of the report, as T5-LONG-EXTRACT does it."""

from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher

import numpy as np

from findsum.language.sentences import sentences, tokens, word_count
from findsum.models.narrative.base import MOST_WORDS

SENTENCES = 60

_SLACK = 3  # Words that the network may have dropped or added.
_FINALISTS = 30


def closest_match(words: Sequence[str], generated: str) -> int:
    """Where `generated` starts. Each shared word votes for a start, and the best of those are compared in full."""
    keys, wanted = [_key(word) for word in words], [_key(word) for word in generated.split()]
    places: dict[str, list[int]] = defaultdict(list)
    for at, key in enumerate(keys):
        places[key].append(at)
    votes = np.zeros(len(keys))
    for offset, key in enumerate(wanted):
        if found := places.get(key):
            votes[(np.array(found) - offset).clip(0)] += np.log1p(len(keys) / len(found))
    near = np.convolve(votes, np.ones(2 * _SLACK + 1))[_SLACK : _SLACK + len(keys)] + votes

    def aligned(guess: int) -> tuple[int, int]:
        low = max(0, guess - _SLACK)
        blocks = SequenceMatcher(None, wanted, keys[low : guess + len(wanted) + _SLACK], False).get_matching_blocks()
        first = next((one for one in blocks if one.size > 1), blocks[0])
        return -sum(one.size for one in blocks), max(0, low + first.b - first.a) if first.size else 0

    return min(map(aligned, np.argsort(-near, kind="stable")[:_FINALISTS].tolist()))[1]


def sixty_sentences(words: Sequence[str], start: int) -> range:
    kept = sentences(" ".join(words[start : start + MOST_WORDS]))[:SENTENCES]
    return range(start, min(len(words), start + min(MOST_WORDS, max(1, sum(map(word_count, kept))))))


def _key(word: str) -> str:
    return "".join(tokens(word)) or word
