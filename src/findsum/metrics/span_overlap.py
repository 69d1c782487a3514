"""ROUGE-2 of many spans of one text at once."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from findsum.language.sentences import tokens

Ints = NDArray[np.int64]


def span_rouge2(words: Sequence[str], golds: Sequence[str], starts: Ints, ends: Ints) -> NDArray[np.float64]:
    """F1 of each `words[start:end]`, as the mean over the gold summaries."""
    pieces = [tokens(word) for word in words]
    offsets = np.cumsum([0, *map(len, pieces)])
    ids: dict[tuple[str, str], int] = {}
    texts = [[token for piece in pieces for token in piece], *map(tokens, golds)]
    pairs, *theirs = (np.array([ids.setdefault(pair, len(ids)) for pair in pairwise(text)], np.int64) for text in texts)
    wanted = np.stack([np.bincount(one, minlength=len(ids)) for one in theirs])
    sizes, scores = wanted.sum(axis=1, keepdims=True), np.zeros(len(starts))
    for start in np.unique(starts):
        own = starts == start
        lengths = (offsets[ends[own]] - offsets[start] - 1).clip(0)
        window = pairs[offsets[start] : offsets[start] + lengths.max()]
        # A pair counts while the span has had it less often than the gold summary has.
        order = np.argsort(window, kind="stable")
        earlier = np.empty(len(window), np.int64)
        earlier[order] = np.arange(len(window)) - np.searchsorted(window[order], window[order])
        hits = np.pad((earlier < wanted[:, window]).cumsum(axis=1), ((0, 0), (1, 0)))
        scores[own] = (2 * hits[:, lengths] / np.maximum(1, lengths + sizes)).mean(axis=0)
    return scores
