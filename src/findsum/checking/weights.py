"""The fitted model that turns a finding's features into the odds that it supports its claim."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from findsum.storage.model_files import Arrays, ModelFile

FILE = ModelFile("checker's model", "findsum_checker", 1, "python benchmarks/fit_checker.py")
DEFAULT = Path(__file__).with_name("defaults") / "weights.safetensors"


@dataclass(frozen=True)
class Weights:
    """A linear term and boosted trees. The trees' nodes are numbered through, and a leaf is its own child."""

    version: ClassVar[str] = "4"  # It is in the signature of scores, so raise it with any change to the checker.

    features: Sequence[str]
    depth: int
    arrays: Arrays

    def scores(self, findings: Sequence[Mapping[str, float]]) -> list[float]:
        """Return each finding's score. One of 0 or more supports its claim."""
        rows, arrays = matrix(findings, self.features), self.arrays
        nodes = np.tile(arrays["roots"], (len(rows), 1))
        for _ in range(self.depth):
            goes_right = np.take_along_axis(rows, arrays["tested"][nodes], 1) >= arrays["values"][nodes]
            nodes = arrays["children"][nodes, goes_right.astype(int)]
        return list((rows @ arrays["linear"] + arrays["values"][nodes].sum(axis=1) + arrays["bias"]).tolist())


def matrix(findings: Sequence[Mapping[str, float]], features: Sequence[str]) -> NDArray[np.float32]:
    return np.array([[one.get(name, 0) for name in features] for one in findings], np.float32).reshape(
        -1, len(features)
    )


@cache
def default_weights() -> Weights:
    return FILE.load(DEFAULT, lambda arrays, header: Weights(header["features"], header["depth"], arrays))
