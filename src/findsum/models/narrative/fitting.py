"""Fit the default ranker. The trees learn from evidence that was fitted on other reports, as it will be in use."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.linear_model import SGDClassifier

from findsum.dataset.fns import Fns, Summarized
from findsum.errors import FindsumError
from findsum.metrics.span_overlap import span_rouge2
from findsum.models.narrative.cues import CHUNK, SLOTS, UNUSED, Cues
from findsum.models.narrative.ranker import Ranker
from findsum.models.narrative.spans import KINDS, ROLES, candidates_of, evidence_of
from findsum.runtime.progress import progress
from findsum.selection.classifiers import Sample, fit_trees
from findsum.selection.features import matrix
from findsum.selection.vocabulary import Floats

_FOLDS = 4
_GAP_SHARE = 0.04  # Of the gaps that are no edge, those that are kept.
_CHUNK_SHARE = 0.3
_CLEAN_START = 0.02  # ROUGE is all but blind to the first line, and a reader is not.
_EPOCHS = 6
_STEPS = {"edge": (1e-5, 0.05), "inside": (1e-4, 0.015), "start": (1e-4, 0.015), "end": (1e-4, 0.015)}  # Penalty, rate.
_PRIOR_ROWS = 30


@dataclass(frozen=True, slots=True)
class _Rows:
    slots: NDArray[np.uint16]
    labels: NDArray[np.bool_]


def fit_ranker(data: Fns, names: Sequence[str], seed: int) -> Ranker:
    if len(names) < _FOLDS:
        raise FindsumError(f"{data.folder}: fitting needs at least {_FOLDS} reports")
    generator = np.random.default_rng(seed)
    rows = [_rows(data.read(name), generator) for name in progress(names, "Reading", len(names), "report")]
    if not any(gaps.labels.any() for gaps, _ in rows):
        raise FindsumError(f"{data.folder}: no gold summary is a passage near the start of its report")
    folds, tables, targets = [], [], []
    for fold in progress(range(_FOLDS), "Fitting", _FOLDS, "fold"):
        folds.append(_fit_evidence([one for at, one in enumerate(rows) if at % _FOLDS != fold], seed))
        for item in map(data.read, names[fold::_FOLDS]):
            cues = Cues(item.report)
            found = candidates_of(cues, evidence_of(cues, *folds[-1]))
            scores = span_rouge2(cues.words, [gold.text for gold in item.golds], found.starts, found.ends)
            scores += _CLEAN_START * np.isin(
                found.starts, [gold.start for gold in item.golds if gold.start is not None]
            )
            tables.append(matrix(found.columns, tuple(found.columns), len(scores)))
            targets.append((0.5 + scores - scores.mean()).clip(0, 1))  # Only the order within a report matters.
    wanted = np.concatenate(targets).astype(np.float32)
    scorer = fit_trees(Sample(tuple(found.columns), np.concatenate(tables), wanted, np.ones_like(wanted)), seed)
    edge_weights, chunk_weights = (np.mean(weights, axis=0) for weights in zip(*folds, strict=True))
    return Ranker(edge_weights, chunk_weights, scorer)


def _rows(item: Summarized, generator: np.random.Generator) -> tuple[_Rows, _Rows]:
    cues = Cues(item.report)
    edges, chunks = np.zeros(cues.size, bool), np.zeros((cues.chunks, len(ROLES), KINDS), bool)
    for gold in item.golds:
        if gold.start is not None and gold.start < cues.size:
            kind, end = min(max(gold.number, 1), KINDS) - 1, gold.start + len(gold.words)
            chunks[(gold.start + CHUNK // 2) // CHUNK : (end + CHUNK // 2) // CHUNK, 0, kind] = True
            edges[gold.start] = chunks[gold.start // CHUNK, 1, kind] = True
            if end < cues.size:
                edges[end] = chunks[(end - 1) // CHUNK, 2, kind] = True
    some_gaps = edges | (generator.random(cues.size) < _GAP_SHARE)
    some_chunks = chunks[:, 1:].any(axis=(1, 2)) | (generator.random(cues.chunks) < _CHUNK_SHARE)
    return (
        _Rows(cues.of_gaps()[some_gaps].astype(np.uint16), edges[some_gaps]),
        _Rows(cues.of_chunks()[some_chunks].astype(np.uint16), chunks[some_chunks]),
    )


def _fit_evidence(rows: Sequence[tuple[_Rows, _Rows]], seed: int) -> tuple[Floats, Floats]:
    (gaps, edges), (chunks, labels) = (_stacked(part) for part in zip(*rows, strict=True))
    weights = [
        [_logistic(chunks, labels[:, at, kind], role, seed) for kind in range(KINDS)] for at, role in enumerate(ROLES)
    ]
    return _logistic(gaps, edges, "edge", seed), np.ascontiguousarray(np.transpose(weights, (2, 0, 1)))


def _stacked(rows: Sequence[_Rows]) -> tuple[csr_matrix, NDArray[np.bool_]]:
    slots = np.concatenate([one.slots for one in rows])
    starts = np.arange(len(slots) + 1) * slots.shape[1]
    table = csr_matrix((np.ones(slots.size, np.float32), slots.ravel().astype(np.int32), starts), (len(slots), SLOTS))
    table.data[table.indices == UNUSED] = 0
    table.eliminate_zeros()
    return table, np.concatenate([one.labels for one in rows])


def _logistic(table: csr_matrix, labels: NDArray[np.bool_], role: str, seed: int) -> Floats:
    """With the bias last."""
    if labels.all() or not labels.any():
        return np.append(np.zeros(SLOTS), 9 if labels.any() else -9).astype(np.float32)
    # Features are scaled by how telling each is alone (Wang and Manning, 2012).
    base, (penalty, rate) = labels.mean(), _STEPS[role]
    odds = (table.T @ labels + _PRIOR_ROWS * base) / (table.T @ ~labels + _PRIOR_ROWS * (1 - base))
    scale = np.ones(SLOTS) if role == "edge" else np.abs(np.log(odds * (1 - base) / base)) + 0.2
    scaled = csr_matrix((scale.astype(np.float32)[table.indices], table.indices, table.indptr), table.shape)
    model = SGDClassifier(
        "log_loss", alpha=penalty, max_iter=_EPOCHS, tol=None, random_state=seed, average=True,
        learning_rate="constant", eta0=rate,
    ).fit(scaled, labels)  # fmt: skip
    return np.append(model.coef_[0] * scale, model.intercept_).astype(np.float32)
