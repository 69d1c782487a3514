"""Fitted models as plain arrays. Scoring needs numpy alone: importing XGBoost takes longer than a summary does."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from findsum.selection.features import Columns, matrix
from findsum.selection.vocabulary import Floats
from findsum.storage.model_files import Arrays, Header

_CHUNK_ROWS = 1024
ARRAYS = ("weights", "features", "thresholds", "leaves")


@dataclass(frozen=True, slots=True)
class Scorer:
    """A linear term plus complete binary trees; either may be empty. Node n has the children 2n + 1 and 2n + 2."""

    names: tuple[str, ...]
    logistic: bool
    bias: float
    weights: Floats  # By feature.
    features: NDArray[np.int16]  # By tree and inner node.
    thresholds: Floats  # At or above it, go right.
    leaves: Floats

    def stored(self, arrays: dict[str, Any], prefix: str) -> Header:
        """Add its arrays to those of a model file, and return its part of the header."""
        arrays |= {f"{prefix}.{part}": getattr(self, part) for part in ARRAYS}
        return {"names": self.names, "logistic": self.logistic, "bias": self.bias}

    @classmethod
    def of(cls, arrays: Arrays, prefix: str, header: Header) -> "Scorer":
        own = (arrays[f"{prefix}.{part}"] for part in ARRAYS)
        return cls(tuple(header["names"]), header["logistic"], header["bias"], *own)

    def __call__(self, columns: Columns, rows: int) -> Floats:
        if not rows or not columns:
            return np.zeros(rows, np.float32)
        table = matrix(columns, self.names, rows)
        return np.concatenate([self.score(table[start : start + _CHUNK_ROWS]) for start in range(0, rows, _CHUNK_ROWS)])

    def score(self, table: Floats) -> Floats:
        trees, inner = self.features.shape
        offsets = np.arange(trees, dtype=np.int32) * inner
        starts = np.arange(len(table), dtype=np.int32)[:, None] * table.shape[1]
        nodes = np.zeros((len(table), trees), np.int32)
        for _ in range(inner.bit_length()):
            at = nodes + offsets
            nodes = 2 * nodes + 1 + (table.take(starts + self.features.take(at)) >= self.thresholds.take(at))
        leaves = self.leaves.take(nodes - inner + np.arange(trees) * (inner + 1))
        margin: Floats = (self.bias + (table * self.weights).sum(axis=1) + leaves.sum(axis=1)).astype(np.float32)
        return 1 / (1 + np.exp(-np.clip(margin, -30, 30))) if self.logistic else margin
