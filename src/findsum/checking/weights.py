"""The fitted weights that turn a finding's features into the odds that it supports its claim."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from findsum.errors import FindsumError

FORMAT = 1
PATH = Path(__file__).with_name("weights.json")

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Weights:
    """A linear model, and one small hidden layer for what features mean together.

    A claim whose best finding scores under 0 is unsupported. Under `wrong_below` it is wrong, if the filing says why.
    """

    version: str
    columns: Mapping[str, int]
    first: Array  # A row for each feature and one for the bias; a column for the linear part, then one a hidden unit.
    second: Array
    wrong_below: float

    def scores(self, findings: Sequence[Mapping[str, float]]) -> list[float]:
        sums = matrix(findings, self.columns) @ self.first
        return list((sums[:, 0] + np.maximum(sums[:, 1:], 0) @ self.second).tolist())

    def as_json(self) -> str:
        head = {"format": FORMAT, "version": self.version, "wrong_below": self.wrong_below}
        rows = zip([*self.columns, "bias"], self.first.round(3).tolist(), strict=True)
        lines = ",\n".join(f"{json.dumps(name)}: {json.dumps(row)}" for name, row in rows)
        return f'{json.dumps(head | {"second": self.second.round(3).tolist()})[:-1]}, "first": {{\n{lines}\n}}}}\n'


def matrix(findings: Sequence[Mapping[str, float]], columns: Mapping[str, int]) -> Array:
    """A row for each finding, with a last column of ones."""
    rows = np.zeros((len(findings), len(columns) + 1))
    rows[:, -1] = 1
    for row, features in zip(rows, findings, strict=True):
        for name in features.keys() & columns.keys():
            row[columns[name]] = features[name]
    return rows


@cache
def default_weights() -> Weights:
    stored = json.loads(PATH.read_text("utf-8"))
    if stored["format"] != FORMAT:
        raise FindsumError(f"{PATH}: these weights have format {stored['format']}, not {FORMAT}")
    columns = {name: at for at, name in enumerate(list(stored["first"])[:-1])}
    first, second = np.array(list(stored["first"].values())), np.array(stored["second"])
    return Weights(stored["version"], columns, first, second, stored["wrong_below"])
