"""The paper's Tables 9 and 10: how much of the reference each selector keeps."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from findsum.dataset.rows import Pair
from findsum.dataset.splits import sampled
from findsum.dataset.store import Dataset
from findsum.errors import FindsumError
from findsum.runtime.progress import progress
from findsum.selection import mmrg
from findsum.selection.choices import CLASSIFIERS
from findsum.selection.classifiers import fit_classifier
from findsum.selection.document import Document
from findsum.selection.fitting import Survey
from findsum.selection.graph import best_within, lexrank, prose_sentences, textrank
from findsum.selection.mmrg import INPUT_WORDS
from findsum.selection.salience import salient_cells
from findsum.selection.sampling import Rows
from findsum.selection.scorers import Scorer
from findsum.selection.selectors import CellFeatures, Selectors, top_cells
from findsum.selection.vocabulary import FOLDS

TOP_COUNTS = (100, 200)

Results = dict[str, dict[str, float]]  # By method, then by measure.


def rows_with_progress(dataset: Dataset, section: str, split: str, limit: int | None = None) -> Iterator[Pair]:
    """Return a split's rows, or a fixed sample of `limit` of them, and show progress as they are used."""
    ids = sampled(dataset.column(section, split, "id"), limit)
    return progress(dataset.pairs(section, split, set(ids)), section, len(ids))


def text_recalls(dataset: Dataset, section: str, split: str, selectors: Selectors) -> Results:
    """Return each text selector's recall of each summary segment: of unigrams, and over 1-, 2-, 3- and 5-grams."""
    if dataset.imported:
        raise FindsumError(f"{dataset.folder}: the official release's text is already selected")
    measured: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for pair in rows_with_progress(dataset, section, split):
        document = Document(pair.example)
        sentences = [sentence for sentence, _ in prose_sentences(pair.example.segments)]
        passages = [passage.text for passage in document.passages]
        ranked = {
            "LexRank": (sentences, lexrank(sentences) if sentences else ()),
            "TextRank": (sentences, textrank(sentences) if sentences else ()),
            "passage ranker": (passages, selectors.passage_scores(document)),
        }
        chosen = {
            name: [texts[index] for index in best_within(texts, scores, INPUT_WORDS)]
            for name, (texts, scores) in ranked.items()
        }
        for number, (target, ranking) in enumerate(zip(pair.reference_segments, selectors.mmrg, strict=True), 1):
            for name, parts in {"MMRG": mmrg.select(pair.example.segments, ranking, INPUT_WORDS), **chosen}.items():
                recalls = mmrg.recalls(parts, target)
                measured[name][f"segment {number} unigrams"].append(recalls[0])
                measured[name][f"segment {number} mean"].append(sum(recalls) / len(recalls))
    return _means(measured)


def cell_recalls(dataset: Dataset, section: str, split: str, vectors: Path | None, seed: int) -> Results:
    """Fits each classifier on each feature set, on the same train rows, and scores its top cells."""
    survey = Survey(dataset, section)
    for pair, document, fold in survey.pairs("counting"):
        survey.add_text(pair, document, fold)
        survey.add_cells(pair, document, fold)
    sets = [
        survey.cell_features(name, vectors)
        for name in ("position", "phrases", *(["glove"] if vectors else []), "report")
    ]
    scorers, lexicons = _fit_all(survey, sets, seed), survey.lexicons(without_fold=None)
    measured: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for pair in rows_with_progress(dataset, section, split):
        document = Document(pair.example)
        sizes = np.array([abs(cell.value or 0) for _, cell in document.cells])
        wanted = set(sizes[salient_cells(document, pair.reference)].tolist())
        for features in sets if wanted else ():
            columns = features(document, lexicons)
            for classifier in CLASSIFIERS:
                scores = scorers[classifier, features.name](columns, len(sizes))
                for count in TOP_COUNTS:
                    top, row = (
                        set(sizes[top_cells(document, scores, count)].tolist()),
                        measured[f"{classifier}, {features.name}"],
                    )
                    row[f"top {count} accuracy"].append(1 - len(top ^ wanted) / len(set(sizes.tolist())))
                    row[f"top {count} recall"].append(len(top & wanted) / len(wanted))
    return _means(measured)


def _fit_all(survey: Survey, sets: list[CellFeatures], seed: int) -> dict[tuple[str, str], Scorer]:
    lexicons = [survey.lexicons(without_fold=fold) for fold in range(FOLDS)]
    rows = {features.name: Rows(seed) for features in sets}
    for pair, document, fold in survey.pairs("features"):
        labels = salient_cells(document, pair.reference)
        for features in sets:
            rows[features.name].add_undersampled(features(document, lexicons[fold]), labels)
    fitting = progress(rows.items(), f"{survey.section}: fitting", len(rows), "feature set")
    samples = ((name, gathered.take()) for name, gathered in fitting)
    return {
        (classifier, name): fit_classifier(classifier, sample, seed)
        for name, sample in samples
        for classifier in CLASSIFIERS
    }


def _means(measured: dict[str, dict[str, list[float]]]) -> Results:
    return {
        method: {name: 100 * float(np.mean(values)) for name, values in row.items()} for method, row in measured.items()
    }
