"""LexRank (Erkan and Radev, 2004) and TextRank (Mihalcea and Tarau, 2004)."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from findsum.language.lines import looks_like_a_heading
from findsum.language.sentences import sentences as split_sentences
from findsum.language.sentences import word_count
from findsum.records import Segment

MAX_SENTENCES = 6000  # The graph grows with the square of this; it is three times the usual report.

_SHORTEST = 5
_DAMPING = 0.85
_LEXRANK_THRESHOLD = 0.1


def prose_sentences(segments: Iterable[Segment]) -> list[tuple[str, str]]:
    """Each sentence with its segment's id. Headings and fragments are left out."""
    found = ((sentence, segment.id) for segment in segments for sentence in split_sentences(segment.text))
    return [pair for pair in found if word_count(pair[0]) >= _SHORTEST and not looks_like_a_heading(pair[0])]


def lexrank(sentences: Sequence[str]) -> NDArray[np.float64]:
    """Centrality in the graph that links sentences whose tf-idf cosine is over a threshold."""
    from sklearn.feature_extraction.text import TfidfTransformer

    counts = _counts(sentences)
    vectors = TfidfTransformer().fit_transform(counts).astype(np.float32)
    return _centrality((vectors @ vectors.T).toarray() > _LEXRANK_THRESHOLD)


def textrank(sentences: Sequence[str]) -> NDArray[np.float64]:
    """Centrality where an edge weighs the words that two sentences share, over the logs of their lengths."""
    counts = _counts(sentences)
    present = (counts > 0).astype(np.float32)
    lengths = np.log1p(np.asarray(counts.sum(axis=1), np.float32))
    return _centrality((present @ present.T).toarray() / np.maximum(lengths + lengths.T, 1e-6))


def best_within(texts: Sequence[str], scores: Iterable[float], words: int) -> list[int]:
    """The indexes of the best distinct texts that fit into `words`, in their own order."""
    chosen: dict[str, int] = {}
    for index, _ in sorted(enumerate(scores), key=lambda pair: -pair[1]):
        if texts[index] not in chosen and (length := word_count(texts[index])) <= words:
            chosen[texts[index]] = index
            words -= length
    return sorted(chosen.values())


def _counts(sentences: Sequence[str]) -> Any:
    from sklearn.feature_extraction.text import HashingVectorizer

    vectorizer = HashingVectorizer(stop_words="english", norm=None, alternate_sign=False, n_features=2**18)
    return vectorizer.transform(sentences[:MAX_SENTENCES])


def _centrality(edges: NDArray[Any]) -> NDArray[np.float64]:
    weights = edges.astype(np.float32)
    np.fill_diagonal(weights, 0)
    weights /= np.maximum(weights.sum(axis=1, keepdims=True), 1e-9)
    scores: NDArray[Any] = np.ones(len(weights), np.float32)
    for _ in range(100):
        scores, before = 1 - _DAMPING + _DAMPING * (scores @ weights), scores
        if np.abs(scores - before).max() < 1e-4:
            break
    return scores.astype(np.float64)
