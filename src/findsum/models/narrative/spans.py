"""Candidate spans and their features, from where the chief executive's review, the highlights and the chairman's
statement seem to begin and end."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from findsum.models.narrative.base import MOST_WORDS
from findsum.models.narrative.cues import CHUNK, Cues, Ints
from findsum.selection.features import Columns
from findsum.selection.vocabulary import Floats

KINDS = 4  # The gold summaries numbered 1, 2 and 3, and any other.
ROLES = ("inside", "start", "end")

_STARTS = 24
_EDGES = 90
_APART = 12
_LEAST_WORDS = 100
_SAMPLES = 150
_TYPICAL_WORDS = (1750, 270, 850, 450)
_SPREAD = (0.65, 0.8, 0.55, 0.7)  # Of the logarithm of the length.
_READINGS = {"sharp": (1.0, 0.5), "soft": (0.6, 0.15)}  # The weights of the ends, and of what lies between them.


@dataclass(frozen=True, slots=True)
class Evidence:
    """Log odds. `edge` is for each gap between words, that a section starts or ends there."""

    edge: Floats
    chunks: Floats  # By chunk, role and kind.


@dataclass(frozen=True, slots=True)
class Candidates:
    starts: Ints
    ends: Ints
    columns: Columns


def evidence_of(cues: Cues, edge_weights: Floats, chunk_weights: Floats) -> Evidence:
    """The last weight is the bias."""
    edge = edge_weights[cues.of_gaps()].sum(axis=1) + edge_weights[-1]
    return Evidence(edge, chunk_weights[cues.of_chunks()].sum(axis=1) + chunk_weights[-1])


def candidates_of(cues: Cues, evidence: Evidence) -> Candidates:
    size, by_word = cues.size, evidence.chunks.repeat(CHUNK, axis=0)[: cues.size]
    inside = np.concatenate([np.zeros((1, KINDS)), by_word[:, 0].cumsum(axis=0)]) / CHUNK
    edge = np.append(evidence.edge, evidence.edge.max())
    opening = np.vstack([by_word[:, 1], by_word[-1:, 1] - 9]) + edge[:, None]
    closing = np.vstack([by_word[:1, 2] - 9, by_word[:, 2]]) + edge[:, None]
    edges = np.unique([0, size, *_peaks(opening.max(axis=1), _EDGES // 2), *_peaks(closing.max(axis=1), _EDGES // 2)])
    may_open = np.where([word[0].islower() for word in cues.words], -np.inf, opening[:size].max(axis=1))
    starts, ends = _spans(cues, np.unique([0, *_peaks(may_open, _STARTS)]), edges, closing)
    lengths = ends - starts
    columns: dict[str, Floats | Ints] = {"start": starts, "length": lengths, "edge_start": edge[starts]}
    columns |= {"edge_end": edge[ends], "best_opening": opening[starts].max(axis=1)}
    stems, counts = np.unique(cues.stems, return_inverse=True, return_counts=True)[1:]
    shares = {"digits": cues.has_digit, "lines": cues.opens_line, "stops": cues.ends_sentence}
    pairs = cues.pairs()

    def mean(values: NDArray[Any]) -> Floats:
        running = np.append(0, values.cumsum())
        means: Floats = (running[ends] - running[starts]) / lengths
        return means

    columns |= {name: mean(values) for name, values in shares.items()}
    columns |= {"common": mean(np.log(counts[stems])), "echoed": mean(np.bincount(pairs)[pairs] > 1)}
    for kind in range(KINDS):
        columns[f"inside{kind}"] = (inside[ends, kind] - inside[starts, kind]) * CHUNK / lengths
        columns[f"opening{kind}"], columns[f"closing{kind}"] = opening[starts, kind], closing[ends, kind]
    for reading, weights in _READINGS.items():
        total = np.zeros(len(starts), np.float32)
        for kind in range(KINDS):
            scores = opening[edges, kind], closing[edges, kind], inside[edges, kind]
            first, last, chance, surest = _sections(edges, *scores, kind, weights)
            shared = (np.minimum(ends[:, None], last) - np.maximum(starts[:, None], first)).clip(0)
            columns[f"{reading}_f{kind}"] = (2 * shared / (lengths[:, None] + last - first)) @ chance
            columns[f"{reading}_recall{kind}"] = (shared / (last - first)) @ chance
            columns[f"{reading}_surest{kind}"] = np.full(len(starts), surest)
            # Words outside a section score too, where the section repeats them.
            within = (np.bincount(first, chance, size + 1) - np.bincount(last, chance, size + 1)).cumsum()[:size]
            echoed = mean(np.minimum(1, np.bincount(pairs, within)[pairs]))
            columns[f"{reading}_echo{kind}"] = overlap = 2 * echoed * lengths / (lengths + (last - first) @ chance)
            total += overlap * (1 if kind < KINDS - 1 else 0.3)
        columns |= {
            f"{reading}_f": total,
            f"{reading}_gap": total - total.max(),
            f"{reading}_lead": total - total.mean(),
        }
    return Candidates(starts, ends, dict(columns))


def _peaks(scores: Floats, count: int) -> list[int]:
    found: list[int] = []
    for at in np.argsort(-scores, kind="stable")[: count * _APART * 2].tolist():
        if len(found) < count and scores[at] > -np.inf and all(abs(at - other) >= _APART for other in found):
            found.append(at)
    return found


def _spans(cues: Cues, starts: Ints, edges: Ints, closing: Floats) -> tuple[Ints, Ints]:
    """From each start to the likeliest ends within the limit, and to the last full stop within it."""
    stops, spans = np.flatnonzero(cues.ends_sentence) + 1, set()
    for start in starts.tolist():
        limit = min(start + MOST_WORDS, cues.size)
        near = edges[(edges >= start + _LEAST_WORDS) & (edges <= limit)]
        late = stops[(stops <= limit) & (stops > start + MOST_WORDS // 2)]
        likeliest = near[np.argsort(-closing[near].max(axis=1), kind="stable")[:5]].tolist()
        if limit - start >= _LEAST_WORDS or not start:
            spans |= {(start, end) for end in (*likeliest, int(late[-1]) if len(late) and limit < cues.size else limit)}
    first, last = np.array(sorted(spans), np.int64).T
    return first, last


def _sections(
    edges: Ints, opening: Floats, closing: Floats, inside: Floats, kind: int, weights: tuple[float, float]
) -> tuple[Ints, Ints, Floats, float]:
    """Where one kind of section may lie: the likeliest pairs of edges, each with its chance; and the best score."""
    first, last = np.triu_indices(len(edges), 1)
    oddness = np.log((edges[last] - edges[first]) / _TYPICAL_WORDS[kind]) / _SPREAD[kind]
    scores = (
        weights[0] * (opening[first] + closing[last]) + weights[1] * (inside[last] - inside[first]) - oddness**2 / 2
    )
    best = np.argsort(-scores, kind="stable")[:_SAMPLES]
    chance = np.exp(scores[best] - scores[best[0]])
    return edges[first[best]], edges[last[best]], chance / chance.sum(), float(scores[best[0]])
