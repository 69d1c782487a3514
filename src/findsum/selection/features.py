"""What the feature modules share: named columns, and the lexicons that some columns are looked up in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from findsum.selection.vocabulary import Floats

# Stored scorers ask for columns by name: a name's meaning is part of the selector format.
Columns = dict[str, ArrayLike]


@dataclass(frozen=True, slots=True)
class Lexicons:
    """Rates by hashed word or word pair, from the training references."""

    presence: Floats  # That the reference has it, given that the input does.
    repeat: Floats  # That one use of it in a reference is followed by another.
    topic: Floats  # The overlap with the reference of passages that have it.
    row: Floats  # That a row with it in its name has a salient cell.


def matrix(columns: Mapping[str, ArrayLike], names: Sequence[str], rows: int) -> Floats:
    table = np.empty((rows, len(names)), np.float32)
    for index, name in enumerate(names):
        table[:, index] = columns[name]
    return np.nan_to_num(table, copy=False, posinf=1e9, neginf=-1e9)


def log_size(values: ArrayLike) -> Floats:
    sizes: Floats = np.log10(np.abs(np.asarray(values, np.float64)) + 1e-4).astype(np.float32)
    return sizes
