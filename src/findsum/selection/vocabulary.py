"""Words and word pairs as hashed ids, and what the training references showed about each."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from findsum.language.sentences import tokens

Ids = NDArray[np.int64]
Floats = NDArray[np.float32]

BUCKETS = 2**18
FOLDS = 5
WORD_BUCKETS = 2**15  # Words have buckets of their own, below those of the far more numerous pairs.


@lru_cache(maxsize=2**17)
def _hash(word: str) -> int:
    """Figures are alike to a lexicon, but for their length."""
    return zlib.crc32(
        (word if not word.isdigit() or len(word) == 4 or word in ("30", "31") else f"#{len(word)}").encode()
    )


@dataclass(frozen=True, slots=True)
class Grams:
    """The words and word pairs of several texts, and which text each belongs to."""

    count: int
    words: Ids
    word_owners: Ids
    pairs: Ids
    pair_owners: Ids

    @staticmethod
    def of(texts: Iterable[str], fiscal_year: int | None = None) -> "Grams":
        """With a `fiscal_year`, years are hashed by their distance from it."""
        split = [tokens(text) for text in texts]
        years = {str(fiscal_year - back): f"year{back}" for back in range(-5, 6)} if fiscal_year else {}
        flat = [word for words in split for word in words]
        known = {word: _hash(years.get(word, word)) for word in set(flat)}
        hashes = np.fromiter(map(known.__getitem__, flat), np.int64, len(flat))
        owners = np.repeat(np.arange(len(split)), [len(words) for words in split])
        inside = owners[1:] == owners[:-1]
        pairs = ((hashes[:-1] * 1_000_003 + hashes[1:]) % (BUCKETS - WORD_BUCKETS) + WORD_BUCKETS)[inside]
        return Grams(len(split), hashes % WORD_BUCKETS, owners, pairs, owners[1:][inside])

    @property
    def lengths(self) -> Ids:
        return np.bincount(self.word_owners, minlength=self.count)

    def counts(self, chosen: NDArray[np.bool_] | None = None) -> Floats:
        """How often each bucket occurs, in all texts or the `chosen` ones."""
        words, pairs = (
            (self.words, self.pairs)
            if chosen is None
            else (self.words[chosen[self.word_owners]], self.pairs[chosen[self.pair_owners]])
        )
        return np.bincount(np.concatenate([words, pairs]), minlength=BUCKETS).astype(np.float32)

    def means(self, weights: Floats) -> list[Floats]:
        """Each text's mean weight: over its words, and over its pairs."""
        return [
            (
                np.bincount(owners, weights[ids], self.count) / np.maximum(np.bincount(owners, minlength=self.count), 1)
            ).astype(np.float32)
            for ids, owners in ((self.words, self.word_owners), (self.pairs, self.pair_owners))
        ]

    def maxima(self, weights: Floats) -> Floats:
        highest = np.zeros(self.count, np.float32)
        np.maximum.at(highest, self.word_owners, weights[self.words])
        np.maximum.at(highest, self.pair_owners, weights[self.pairs])
        return highest


def name_ids(names: Sequence[str]) -> Ids:
    """One bucket for each whole name."""
    return np.array(
        [_hash("=" + " ".join(tokens(name))) % (BUCKETS - WORD_BUCKETS) + WORD_BUCKETS for name in names], np.int64
    )


class Tally:
    """Sums for a rate in each bucket, by fold, so that no company's own labels reach its features."""

    def __init__(self, smoothing: float) -> None:
        self._smoothing = smoothing
        self._hits = np.zeros((FOLDS, BUCKETS), np.float32)
        self._trials = np.zeros((FOLDS, BUCKETS), np.float32)

    def add(self, fold: int, ids: Ids, outcomes: NDArray[np.floating] | NDArray[np.bool_]) -> None:
        """A filing counts once in each bucket that it has, with its mean outcome there."""
        buckets, members = np.unique(ids, return_inverse=True)
        self._hits[fold, buckets] += np.bincount(members, outcomes) / np.bincount(members)
        self._trials[fold, buckets] += 1

    def rates(self, without_fold: int | None = None) -> NDArray[np.uint8]:
        """A byte a bucket; `unpack` reads it."""
        kept = [fold for fold in range(FOLDS) if fold != without_fold]
        hits, trials = self._hits[kept].sum(axis=0), self._trials[kept].sum(axis=0)
        rare = trials <= np.median(trials[trials > 0]) if trials.any() else trials == 0
        usual = hits[rare].sum() / max(float(trials[rare].sum()), 1)
        packed: NDArray[np.uint8] = np.round(
            255 * np.sqrt((hits + self._smoothing * usual) / (trials + self._smoothing))
        ).astype(np.uint8)
        return packed


def unpack(rates: NDArray[np.uint8]) -> Floats:
    return np.square(rates / 255).astype(np.float32)
