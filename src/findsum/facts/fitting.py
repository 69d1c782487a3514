"""Fit the concept model on the statements of tagged filings."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse

from findsum.errors import FindsumError
from findsum.facts.concept_model import ConceptModel, Ranker, row_features
from findsum.facts.concepts import CONCEPTS, STATEMENTS, Statement
from findsum.facts.statements import find_statements
from findsum.facts.tables import read_tables
from findsum.facts.tags import tag_of
from findsum.language.labels import tidy
from findsum.records import Example

_PENALTY = 0.15  # Tuned on validation companies.
_LEAST_COMPANIES = 2  # That must print a feature, so that no company's own words are learnt.
_USUAL_SHARE = 0.75
_LEAST_WEIGHT = 0.02


@dataclass(frozen=True, slots=True)
class _Labelled:
    company: str
    features: list[NDArray[np.uint32]]
    labels: list[str]
    rows: dict[str, int]  # By concept.


def fit_concepts(examples: Iterable[tuple[str, Example]]) -> tuple[ConceptModel, dict[str, int]]:
    """The model, from examples with their companies' ids; and how many statements of each kind it learnt from."""
    samples: dict[Statement, list[_Labelled]] = {kind: [] for kind in STATEMENTS}
    for company, example in examples:
        for kind, statement in find_statements(read_tables(example), None).items():
            if 2 * sum(tag_of(row) is not None for row in statement.rows) > len(statement.rows):
                rows = {concept.id: statement.rows.index(row) for concept, row in statement.concepts.items()}
                labels = [tidy(row.label).lower() for row in statement.rows]
                samples[kind].append(_Labelled(company, row_features(statement.rows, statement.sums), labels, rows))
    if not all(samples.values()):
        raise FindsumError("the train split has no statements with XBRL tags; build a new dataset of recent filings")
    return {kind: _fit(kind, found) for kind, found in samples.items()}, {
        kind: len(one) for kind, one in samples.items()
    }


def _fit(kind: Statement, samples: Sequence[_Labelled]) -> Ranker:
    seen = {(one.company, feature) for one in samples for feature in np.unique(np.concatenate(one.features)).tolist()}
    companies = Counter(feature for _, feature in seen)
    features = np.array(sorted(one for one, count in companies.items() if count >= _LEAST_COMPANIES), np.uint32)
    columns = [features.searchsorted(row[np.isin(row, features)]) for one in samples for row in one.features]
    offsets = np.cumsum([0, *map(len, columns)])
    table = sparse.csr_array((np.ones(offsets[-1]), np.concatenate(columns), offsets), (len(columns), len(features)))
    sizes = np.array([len(one.features) for one in samples])
    starts = np.cumsum(sizes) - sizes
    concepts = tuple(name for name, concept in CONCEPTS.items() if concept.statement == kind and concept.tags)
    weights = np.zeros((len(features), len(concepts)))
    for index, name in enumerate(concepts):
        rows = zip(starts, _right_rows(name, samples), strict=True)
        right = [start + row for start, row in rows if row is not None]
        weights[:, index] = _fit_concept(table, starts, sizes, right)
    weights[np.abs(weights) < _LEAST_WEIGHT] = 0
    kept = weights.any(axis=1)
    return Ranker(concepts, features[kept], weights[kept].astype(np.float16))


def _right_rows(concept: str, samples: Sequence[_Labelled]) -> list[int | None]:
    """Each statement's row of the concept. Where none has its tag, a label that nearly always does stands in.

    Filers give plain rows odd tags, and the model should not learn to doubt "Cash and cash equivalents".
    """
    printed = Counter(label for one in samples for label in set(one.labels))
    tagged = Counter(one.labels[one.rows[concept]] for one in samples if concept in one.rows)
    usual = {label for label, count in tagged.items() if label and count >= max(3, _USUAL_SHARE * printed[label])}
    return [
        one.rows.get(concept, next((at for at, label in enumerate(one.labels) if label in usual), None))
        for one in samples
    ]


def _fit_concept(
    table: sparse.csr_array, starts: NDArray[np.int64], sizes: NDArray[np.int64], right: list[int]
) -> NDArray[np.float64]:
    """A conditional logit: each statement has one right row, or none."""
    wanted = np.zeros(table.shape[0])
    wanted[right] = 1

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        scores = np.minimum(table @ weights, 50)
        odds = np.exp(scores)
        sums = 1 + np.add.reduceat(odds, starts)
        value = np.log(sums).sum() - scores[right].sum() + _PENALTY * (weights**2).sum() / 2
        return value, table.T @ (odds / sums.repeat(sizes) - wanted) + _PENALTY * weights

    found = optimize.minimize(loss, np.zeros(table.shape[1]), jac=True, method="L-BFGS-B", options={"maxiter": 100})
    return np.asarray(found.x)
