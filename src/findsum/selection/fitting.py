"""Fit a section's selectors in two passes over the train split: lexicons and MMRG, then the scorers."""

import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np

from findsum.dataset.example import REFERENCE_WORDS, SEGMENT_COUNTS
from findsum.dataset.rows import Pair
from findsum.dataset.store import Dataset
from findsum.language.sentences import tokens, word_count
from findsum.records import SECTIONS
from findsum.runtime.progress import progress
from findsum.selection.cell_features import row_label
from findsum.selection.classifiers import fit_classifier, fit_trees
from findsum.selection.document import Document
from findsum.selection.features import Columns, Lexicons
from findsum.selection.figure_features import figure_features
from findsum.selection.mmrg import Overlaps
from findsum.selection.paper_features import PHRASES, phrases_of, read_vectors
from findsum.selection.passage_features import passage_features
from findsum.selection.salience import passage_overlap, salient_cells, stated_figures
from findsum.selection.sampling import Rows
from findsum.selection.selectors import SCORERS, CellFeatures, Selectors, first_of_line, length_features
from findsum.selection.storage import DEFAULT, load_selectors
from findsum.selection.vocabulary import FOLDS, Grams, Tally, name_ids, unpack

MMRG_EXAMPLES = 1000

_PASSAGES_A_FILING = 350
_NEGATIVE_FIGURES = 0.2
_TREES = {"figures": 300, "lines": 200, "figures_of_line": 300, "passages": 200, "passage_numbers": 100, "length": 50}


@dataclass(frozen=True, slots=True)
class Settings:
    classifier: str = "xgboost"
    features: str = "report"
    vectors: Path | None = None
    seed: int = 0

    def about(self, train_rows: dict[str, int]) -> dict[str, object]:
        return {"train_rows": train_rows, "classifier": self.classifier, "features": self.features, "seed": self.seed}


class Survey:
    """The first pass over the train split, which counts how often the references use each word and row name."""

    def __init__(self, dataset: Dataset, section: str) -> None:
        self.dataset, self.section = dataset, section
        self.tallies = {field.name: Tally(smoothing=4) for field in fields(Lexicons)}
        self.phrases: Counter[str] = Counter()
        self.name_words: set[str] = set()

    def pairs(self, task: str) -> Iterator[tuple[Pair, Document, int]]:
        """Yield each train row, with its document and its company's fold. `task` names the pass in the progress bar."""
        total, position = self.dataset.size(self.section, "train"), SECTIONS.index(self.section)
        rows = self.dataset.pairs(self.section, "train")
        for pair in progress(rows, f"{self.section}: {task}", total, line=position):
            yield pair, Document(pair.example), zlib.crc32(pair.company_id.encode()) % FOLDS

    def add_text(self, pair: Pair, document: Document, fold: int) -> None:
        grams = document.grams
        counts = Grams.of([pair.reference], pair.example.fiscal_year).counts()
        ids, used = np.concatenate([grams.words, grams.pairs]), np.flatnonzero(counts)
        overlap, _ = passage_overlap(document, pair.reference)
        self.tallies["presence"].add(fold, ids, counts[ids] > 0)
        self.tallies["repeat"].add(fold, used, 1 - 1 / counts[used])
        self.tallies["topic"].add(fold, ids, overlap[np.concatenate([grams.word_owners, grams.pair_owners])])

    def add_cells(self, pair: Pair, document: Document, fold: int) -> None:
        salient: dict[str, bool] = {}
        for (_, cell), label in zip(document.cells, salient_cells(document, pair.reference).tolist(), strict=True):
            salient[row_label(cell)] = salient.get(row_label(cell), False) or label
            if label:
                self.phrases.update(sorted(phrases_of(cell)))
        self.name_words.update(tokens(" ".join({f"{cell.row_name} {cell.column_name}" for _, cell in document.cells})))
        grams, outcomes = Grams.of(salient), np.array(list(salient.values()), bool)
        ids = np.concatenate([grams.words, grams.pairs, name_ids(list(salient))])
        self.tallies["row"].add(
            fold, ids, np.concatenate([outcomes[grams.word_owners], outcomes[grams.pair_owners], outcomes])
        )

    def lexicons(self, without_fold: int | None) -> Lexicons:
        return Lexicons(**{name: unpack(tally.rates(without_fold)) for name, tally in self.tallies.items()})

    def cell_features(self, name: str, vectors: Path | None) -> CellFeatures:
        phrases = tuple(phrase for phrase, _ in self.phrases.most_common(PHRASES)) if name == "phrases" else ()
        return CellFeatures(
            name, phrases, read_vectors(vectors, self.name_words) if name == "glove" and vectors else None
        )


def fit_section(dataset: Dataset, section: str, settings: Settings) -> Selectors:
    survey, overlaps = Survey(dataset, section), Overlaps(SEGMENT_COUNTS[section])
    for_mmrg = set(
        np.random.default_rng(settings.seed).permutation(dataset.size(section, "train"))[:MMRG_EXAMPLES].tolist()
    )
    for index, (pair, document, fold) in enumerate(survey.pairs("counting (1 of 3)")):
        survey.add_text(pair, document, fold)
        survey.add_cells(pair, document, fold)
        if index in for_mmrg and not dataset.imported:
            overlaps.add(pair.example.segments, pair.reference_segments)
    # The official release's text is already selected, so MMRG cannot be fitted on it. Raw filings get the shipped one.
    rankings = load_selectors(DEFAULT)[section].mmrg if dataset.imported else overlaps.rankings()
    del overlaps
    of_cells = survey.cell_features(settings.features, settings.vectors)
    rows = _gather(survey, of_cells, settings.seed)
    scorers = {}
    for name in progress(SCORERS, f"{section}: fitting (3 of 3)", len(SCORERS), "model", SECTIONS.index(section)):
        if name == "cells":
            scorers[name] = fit_classifier(settings.classifier, rows[name].take(), settings.seed)
        else:
            scorers[name] = fit_trees(rows[name].take(), settings.seed, _TREES[name])
    return Selectors(rankings, {name: tally.rates() for name, tally in survey.tallies.items()}, of_cells, scorers)


def _gather(survey: Survey, of_cells: CellFeatures, seed: int) -> dict[str, Rows]:
    lexicons = [survey.lexicons(without_fold=fold) for fold in range(FOLDS)]
    rows = {name: Rows(seed) for name in SCORERS}
    for pair, document, fold in survey.pairs("features (2 of 3)"):
        rows["cells"].add_undersampled(of_cells(document, lexicons[fold]), salient_cells(document, pair.reference))
        _add_figures(rows, document, figure_features(document, lexicons[fold]), pair.reference)
        rows["length"].add(
            length_features(document), [min(1, word_count(pair.reference) / REFERENCE_WORDS[survey.section])]
        )
        if columns := passage_features(document, lexicons[fold]):
            overlap, numbers = passage_overlap(document, pair.reference)
            # Only the promising passages are ever chosen, so they get most of the sample.
            promise = np.asarray(columns["topic_pairs"]) ** 2 + 1e-9
            rows["passages"].add(
                columns, overlap, np.minimum(1, _PASSAGES_A_FILING * promise / promise.sum()), weigh=False
            )
            rows["passage_numbers"].add(columns, np.nan_to_num(numbers), ~np.isnan(numbers), weigh=False)
    return rows


def _add_figures(rows: dict[str, Rows], document: Document, columns: Columns, reference: str) -> None:
    written, first = stated_figures(document, reference), first_of_line(document)
    # A whole-number rate matches by chance too often to show that its line is discussed.
    telling = np.array([not figure.is_rate or figure.form.decimals > 0 for figure in document.figures], bool)
    discussed = np.isin(first, first[written & telling])
    rows["figures"].add(columns, written, np.where(written, 1, _NEGATIVE_FIGURES))
    rows["lines"].add(columns, discussed, first == np.arange(len(first)), weigh=False)
    rows["figures_of_line"].add(columns, written, discussed, weigh=False)
