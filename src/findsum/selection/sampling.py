"""Training rows, gathered in bounded memory."""

import numpy as np
from numpy.typing import ArrayLike

from findsum.selection.classifiers import Sample
from findsum.selection.features import Columns, matrix
from findsum.selection.vocabulary import Floats

MAX_VALUES = 40_000_000  # Rows times features, for each model: 160 MB.
NEGATIVES = 10


class Rows:
    """Past `MAX_VALUES`, a random half of the rows is dropped and later ones are taken half as often."""

    def __init__(self, seed: int) -> None:
        self._random = np.random.default_rng(seed)
        self._names: tuple[str, ...] = ()
        self._parts: list[Floats] = []
        self._values, self._rate = 0, 1.0

    def add(self, columns: Columns, targets: ArrayLike, chances: ArrayLike = 1.0, weigh: bool = True) -> None:
        """Each row is taken with its chance, and weighs the inverse of that, so that predictions stay calibrated."""
        outcomes = np.asarray(targets, np.float32)
        if not columns or not len(outcomes):
            return
        self._names = self._names or tuple(columns)
        odds = np.broadcast_to(np.asarray(chances, np.float32), outcomes.shape)
        taken = self._random.random(len(outcomes)) < odds * self._rate
        weights = 1 / odds[taken] if weigh else np.ones(taken.sum())
        part = np.column_stack([matrix(columns, self._names, len(outcomes))[taken], outcomes[taken], weights])
        self._parts.append(part.astype(np.float32))
        self._values += part.size
        if self._values > MAX_VALUES:
            self._parts = [part[self._random.random(len(part)) < 0.5] for part in self._parts]
            self._values, self._rate = sum(part.size for part in self._parts), self._rate / 2

    def add_undersampled(self, columns: Columns, labels: ArrayLike) -> None:
        """Every positive, and `NEGATIVES` negatives for each, as in the paper."""
        positive = np.asarray(labels, bool)
        chances = positive.astype(np.float32)
        negatives = np.flatnonzero(~positive)
        chances[self._random.permutation(negatives)[: NEGATIVES * positive.sum()]] = 1
        self.add(columns, positive, chances, weigh=False)

    def take(self) -> Sample:
        rows = np.concatenate(self._parts) if self._parts else np.zeros((0, 2), np.float32)
        self._parts = []
        return Sample(self._names, np.ascontiguousarray(rows[:, :-2]), rows[:, -2].copy(), rows[:, -1].copy())
