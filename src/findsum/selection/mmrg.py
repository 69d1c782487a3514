"""Maximum Marginal Recall Gain: the paper's Algorithm 1, on incremental n-gram counts."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from findsum.language.sentences import tokens, word_count
from findsum.records import TABLE_TOKEN, Segment

INPUT_WORDS = 2000
SIZES = (1, 2, 3, 5)
PARTS = 7  # The paper's n': about 2,000 words of our segments.
RANKED = 28  # The ranking goes on, for filings that lack some of its first ids.

Gram = tuple[str, ...]


def ngrams(words: Sequence[str], size: int) -> Iterable[Gram]:
    return zip(*(words[start:] for start in range(size)), strict=False)


def recalls(parts: Iterable[str], target: str) -> list[float]:
    """For each of `SIZES`, the share of the target's n-grams that the parts cover. None spans two parts."""
    split = [tokens(part) for part in parts]
    shares = []
    for size in SIZES:
        wanted = Counter(ngrams(tokens(target), size))
        found = Counter(gram for words in split for gram in ngrams(words, size) if gram in wanted)
        shares.append((wanted & found).total() / (wanted.total() or 1))
    return shares


class Overlaps:
    """Keeps, of each example, only how often each part has each n-gram of each target: all that a gain depends on."""

    def __init__(self, targets: int) -> None:
        self._columns = 0
        self._needed: list[NDArray[np.int16]] = []
        self._worth: list[NDArray[np.float32]] = []
        self._targets = targets
        self._entries: dict[str, list[tuple[NDArray[np.int32], NDArray[np.int16]]]] = defaultdict(list)

    def add(self, segments: Iterable[Segment], targets: Sequence[str]) -> None:
        wanted = [{size: Counter(ngrams(tokens(target), size)) for size in SIZES} for target in targets]
        grams = list(dict.fromkeys(gram for by_size in wanted for counts in by_size.values() for gram in counts))
        columns = {gram: self._columns + index for index, gram in enumerate(grams)}
        self._columns += len(grams)
        self._needed.append(np.array([[by_size[len(gram)][gram] for gram in grams] for by_size in wanted], np.int16))
        totals = [{size: counts.total() or 1 for size, counts in by_size.items()} for by_size in wanted]
        self._worth.append(np.array([[1 / total[len(gram)] for gram in grams] for total in totals], np.float32))
        for segment in segments:
            words = tokens(TABLE_TOKEN.sub(" ", segment.text))
            counts = Counter(
                column for size in SIZES for column in map(columns.get, ngrams(words, size)) if column is not None
            )
            self._entries[segment.id].append(
                (np.array(list(counts), np.int32), np.array(list(counts.values()), np.int16))
            )

    def rankings(self, parts: int = PARTS, ranked: int = RANKED) -> list[list[str]]:
        """For each target, part ids in the order chosen. No two targets get the same first `parts`."""
        entries = {
            part: (np.concatenate([columns for columns, _ in pieces]), np.concatenate([counts for _, counts in pieces]))
            for part, pieces in sorted(self._entries.items())
        }
        needed, worth = np.hstack(self._needed), np.hstack(self._worth)
        chosen: list[list[str]] = []
        for target in range(self._targets):
            taken = [frozenset(ranking[:parts]) for ranking in chosen]
            chosen.append(_rank(entries, needed[target].copy(), worth[target], parts, ranked, taken))
        return chosen


def _rank(
    entries: dict[str, tuple[NDArray[np.int32], NDArray[np.int16]]],
    needed: NDArray[np.int16],
    worth: NDArray[np.float32],
    parts: int,
    ranked: int,
    taken: Collection[frozenset[str]],
) -> list[str]:
    chosen: list[str] = []
    while len(chosen) < ranked:
        gains = {
            part: float((np.minimum(counts, needed[columns]) * worth[columns]).sum(dtype=np.float64))
            for part, (columns, counts) in entries.items()
            if part not in chosen and not (len(chosen) + 1 == parts and frozenset((*chosen, part)) in taken)
        }
        best = max(gains, key=gains.__getitem__, default=None)
        if best is None or gains[best] <= 0:
            break  # Algorithm 1 would loop for ever here.
        chosen.append(best)
        columns, counts = entries[best]
        needed[columns] -= np.minimum(counts, needed[columns])
    return chosen


def select(segments: Sequence[Segment], ranking: Sequence[str], words: int) -> list[str]:
    """The texts of the ranked segments that the filing has, up to `words`, in the filing's order."""
    positions = {segment.id: position for position, segment in enumerate(segments)}
    texts = {}
    for position in (positions[part] for part in ranking if part in positions):
        if words <= 0:
            break
        texts[position] = " ".join(TABLE_TOKEN.sub(" ", segments[position].text).split()[:words])
        words -= word_count(texts[position])
    return [texts[position] for position in sorted(texts)]


def word_pairs(text: str) -> Counter[Gram]:
    """Return how often the text has each pair of words in a row."""
    return Counter(ngrams(tokens(text), 2))
