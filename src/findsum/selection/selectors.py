"""The fitted selectors of one section, and what they choose from a report."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from findsum.dataset.example import REFERENCE_WORDS
from findsum.records import MDA_PLACES
from findsum.selection.cell_features import cell_features
from findsum.selection.document import Document
from findsum.selection.features import Columns, Lexicons
from findsum.selection.figure_features import figure_features
from findsum.selection.paper_features import Vectors, phrase_features, position_features, vector_features
from findsum.selection.passage_features import passage_features
from findsum.selection.scorers import Scorer
from findsum.selection.vocabulary import Floats, unpack

SCORERS = ("cells", "figures", "lines", "figures_of_line", "passages", "passage_numbers", "length")


@dataclass(frozen=True, slots=True)
class Prediction:
    """What the reference is expected to hold."""

    figures: Floats  # For each figure, the chance that it is there in that form.
    passages: Floats  # For each passage, the share of its word pairs.
    passage_numbers: Floats  # And the share of its numbers.
    words: int


@dataclass(frozen=True)
class CellFeatures:
    """One of `FEATURE_SETS`, with what it needs. The paper's three all include the position."""

    name: str
    phrases: tuple[str, ...] = ()
    vectors: Vectors | None = None

    def __call__(self, document: Document, lexicons: Lexicons) -> Columns:
        if self.name == "report" or not document.cells:
            return cell_features(document, lexicons, document.cells)
        columns = position_features(document, document.cells)
        if self.name == "phrases":
            columns |= phrase_features(document, self.phrases)
        if self.name == "glove" and self.vectors:
            columns |= vector_features(document, self.vectors)
        return columns


@dataclass(frozen=True)
class Selectors:
    mmrg: list[list[str]]  # Segment ids, for each segment of the summary.
    rates: dict[str, NDArray[np.uint8]]
    cell_features: CellFeatures
    scorers: dict[str, Scorer]

    @cached_property
    def lexicons(self) -> Lexicons:
        return Lexicons(**{name: unpack(rates) for name, rates in self.rates.items()})

    def cell_scores(self, document: Document) -> Floats:
        return self.scorers["cells"](self.cell_features(document, self.lexicons), len(document.cells))

    def passage_scores(self, document: Document) -> Floats:
        return self.scorers["passages"](passage_features(document, self.lexicons), len(document.passages))

    def predict(self, document: Document) -> Prediction:
        of_figures = figure_features(document, self.lexicons)
        of_passages = passage_features(document, self.lexicons)
        share = float(self.scorers["length"](length_features(document), 1)[0])
        direct, line, of_line = (
            self.scorers[name](of_figures, len(document.figures)) for name in ("figures", "lines", "figures_of_line")
        )
        # Two estimates that err differently: the figure's own chance, and its line's times its own within that line.
        return Prediction(
            figures=((direct + line[first_of_line(document)] * of_line) / 2).astype(np.float32),
            passages=self.scorers["passages"](of_passages, len(document.passages)),
            passage_numbers=self.scorers["passage_numbers"](of_passages, len(document.passages)),
            words=round(share * REFERENCE_WORDS[document.example.section]),
        )


def length_features(document: Document) -> Columns:
    example = document.example
    outside = [passage for passage in document.passages if passage.place != example.section]
    return {
        "passages": len(outside),
        "mda_passages": sum(passage.place.startswith(MDA_PLACES) for passage in outside),
        "tables": len(example.tables),
        "section_tables": sum(table.place == example.section for table in example.tables),
        "lines": len(document.accounts.items),
    }


def first_of_line(document: Document) -> NDArray[np.intp]:
    """For each figure, the index of its line's first figure, whose features stand for the line."""
    first: dict[object, int] = {}
    return np.array([first.setdefault(figure.item, index) for index, figure in enumerate(document.figures)], np.intp)


def top_cells(document: Document, scores: Floats, count: int) -> list[int]:
    """The best cells, one for each value: a second cell with the same figure would tell a summarizer nothing."""
    chosen: dict[float, int] = {}
    for index in np.argsort(-scores, kind="stable").tolist():
        if len(chosen) == count:
            break
        chosen.setdefault(abs(document.cells[index][1].value or 0), index)
    return list(chosen.values())
