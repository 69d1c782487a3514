"""The paper's features of a tuple: its position, frequent phrases in its names, and word vectors of its names."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from findsum.errors import FindsumError
from findsum.language.sentences import tokens
from findsum.reading.reading import Cells
from findsum.records import GROUP_SEPARATOR, Cell
from findsum.selection.document import PLACES, Document, place_number
from findsum.selection.features import Columns
from findsum.selection.vocabulary import Floats

PHRASES = 50
MAX_DIMENSIONS = 1024


@dataclass(frozen=True, slots=True)
class Vectors:
    words: dict[str, int]
    table: Floats


def position_features(document: Document, cells: Cells) -> Columns:
    """The indexes of row, column, table and section, and each as a share of their number."""
    tables = document.example.tables
    sizes = {
        table.id: (max(cell.row for cell in table.cells) + 1, max(cell.column for cell in table.cells) + 1)
        for table in {table.id: table for table, _ in cells}.values()
    }
    at = (
        np.array(
            [(cell.row, cell.column, table.id, place_number(table.place), *sizes[table.id]) for table, cell in cells]
        )
        .reshape(-1, 6)
        .T
    )
    return {
        "row": at[0],
        "column": at[1],
        "table": at[2],
        "place": at[3],
        "row_share": at[0] / at[4],
        "column_share": at[1] / at[5],
        "table_share": at[2] / max(len(tables), 1),
        "place_share": at[3] / len(PLACES),
    }


def phrases_of(cell: Cell) -> set[str]:
    names = (*cell.row_name.split(GROUP_SEPARATOR), cell.column_name)
    return {" ".join(word for word in tokens(name) if not word.isdigit()) for name in names} - {""}


def phrase_features(document: Document, phrases: Sequence[str]) -> Columns:
    found = {(cell.row_name, cell.column_name): cell for _, cell in document.cells}
    positions = {phrase: index for index, phrase in enumerate(phrases)}
    hits = {
        key: [positions[phrase] for phrase in phrases_of(cell) if phrase in positions] for key, cell in found.items()
    }
    table = np.zeros((len(phrases), len(document.cells)), np.float32)
    for index, (_, cell) in enumerate(document.cells):
        table[hits[cell.row_name, cell.column_name], index] = 1
    return {f"phrase:{phrase}": column for phrase, column in zip(phrases, table, strict=True)}


def vector_features(document: Document, vectors: Vectors) -> Columns:
    """The mean vector of the row name's words, and of the column name's."""
    columns: Columns = {}
    for side in ("row", "column"):
        names = [getattr(cell, f"{side}_name") for _, cell in document.cells]
        known = {name: [vectors.words[word] for word in tokens(name) if word in vectors.words] for name in set(names)}
        means = {name: vectors.table[rows].sum(axis=0) / max(len(rows), 1) for name, rows in known.items()}
        table = np.array([means[name] for name in names]).reshape(len(names), vectors.table.shape[1])
        columns |= {f"{side}_vector:{index}": column for index, column in enumerate(table.T)}
    return columns


def read_vectors(path: Path, wanted: Collection[str]) -> Vectors:
    """GloVe's text format: a word and its numbers on each line. Only the `wanted` words are kept."""
    found: dict[str, list[float]] = {}
    dimensions = 0
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        for number, line in enumerate(file, 1):
            parts = line.split()
            if not parts or (not dimensions and len(parts) == 2 and "".join(parts).isdigit()):
                continue  # word2vec's count line.
            dimensions = dimensions or len(parts) - 1
            if len(parts) > dimensions + 1 or (parts[0] not in wanted and number > 2 and len(parts) >= dimensions):
                continue  # The 840B set has words with spaces in them.
            try:
                values = [float(part) for part in parts[1:]]
            except ValueError:
                values = []
            if not 0 < len(values) == dimensions <= MAX_DIMENSIONS or not np.isfinite(values).all():
                raise FindsumError(
                    f"{path}, line {number}: expected a word and then its numbers, as in GloVe's text files"
                )
            if parts[0] in wanted:
                found.setdefault(parts[0], values)
    if not found:
        raise FindsumError(
            f"{path}: none of its words occurs in the tables; it should be GloVe's lower-case text format"
        )
    return Vectors({word: index for index, word in enumerate(found)}, np.array(list(found.values()), np.float32))
