"""Fit XGBoost, logistic regression, an SVM or AdaBoost, and turn each into a `Scorer`."""

import json
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.ensemble import AdaBoostClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from findsum.errors import FindsumError
from findsum.selection.scorers import Scorer
from findsum.selection.vocabulary import Floats

_TREES = 300
_DEPTH = 6
_STUMPS = 100


@dataclass(frozen=True, slots=True)
class Sample:
    names: tuple[str, ...]
    table: Floats
    targets: Floats
    weights: Floats


def fit_classifier(name: str, sample: Sample, seed: int) -> Scorer:
    if name == "xgboost" or len(np.unique(sample.targets)) < 2:
        return fit_trees(sample, seed)
    return _fit_stumps(sample, seed) if name == "adaboost" else _fit_linear(name, sample, seed)


def fit_trees(sample: Sample, seed: int, trees: int = _TREES, depth: int = _DEPTH) -> Scorer:
    """Targets are labels or shares, from 0 to 1. One thread, so that the result does not depend on the machine."""
    if not len(sample.targets):
        return _linear(sample, np.zeros(len(sample.names)), -10.0)
    rate = float(np.clip(np.average(sample.targets, weights=sample.weights), 1e-4, 1 - 1e-4))
    settings = {
        "objective": "reg:logistic", "base_score": rate, "max_depth": depth, "eta": 15 / trees, "min_child_weight": 5,
        "subsample": 0.7, "colsample_bytree": 0.5, "lambda": 10, "max_bin": 64, "seed": seed, "nthread": 1,
    }  # fmt: skip
    xgboost = _xgboost()
    data = xgboost.QuantileDMatrix(sample.table, sample.targets, weight=sample.weights, max_bin=64, nthread=1)
    return from_booster(xgboost.train(settings, data, trees), sample.names, float(np.log(rate / (1 - rate))), depth)


def _xgboost() -> Any:
    try:
        import xgboost
    except ValueError:  # Its own error class, which cannot be imported without it.
        raise FindsumError("XGBoost cannot load its library; on macOS it needs OpenMP: brew install libomp") from None
    return xgboost


def from_booster(booster: Any, names: tuple[str, ...], bias: float, depth: int = _DEPTH) -> Scorer:
    trees = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]["model"]["trees"]
    inner = 2**depth - 1
    features, thresholds = np.zeros((len(trees), inner), np.int16), np.zeros((len(trees), inner), np.float32)
    leaves = np.zeros((len(trees), inner + 1), np.float32)

    def copy(number: int, tree: dict[str, Any], source: int, node: int) -> None:
        """A leaf above the last level fills every leaf under it. Its value is stored as its split condition."""
        if node >= inner:
            leaves[number, node - inner] = tree["split_conditions"][source]
            return
        children = (source, source)
        if tree["left_children"][source] >= 0:
            features[number, node], thresholds[number, node] = (
                tree["split_indices"][source],
                tree["split_conditions"][source],
            )
            children = (tree["left_children"][source], tree["right_children"][source])
        for side, child in enumerate(children, 1):
            copy(number, tree, child, 2 * node + side)

    for number, tree in enumerate(trees):
        copy(number, tree, 0, 0)
    return Scorer(names, True, bias, np.zeros(len(names), np.float32), features, thresholds, leaves)


def _fit_linear(name: str, sample: Sample, seed: int) -> Scorer:
    scaler = StandardScaler().fit(sample.table)
    model = LogisticRegression(max_iter=500) if name == "logistic" else LinearSVC(dual=False, random_state=seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(scaler.transform(sample.table), sample.targets)
    weights = model.coef_[0] / scaler.scale_
    return _linear(sample, weights, float(model.intercept_[0] - weights @ scaler.mean_))


def _linear(sample: Sample, weights: Any, bias: float) -> Scorer:
    none = np.zeros((0, 1), np.float32)
    return Scorer(
        sample.names, True, bias, weights.astype(np.float32), none.astype(np.int16), none, np.zeros((0, 2), np.float32)
    )


def _fit_stumps(sample: Sample, seed: int) -> Scorer:
    model = AdaBoostClassifier(n_estimators=_STUMPS, random_state=seed).fit(sample.table, sample.targets)
    features, thresholds, leaves = [], [], []
    for stump, weight in zip(
        model.estimators_, model.estimator_weights_ / model.estimator_weights_.sum(), strict=False
    ):
        tree = stump.tree_
        votes = 2 * tree.value[:, 0].argmax(axis=1) - 1
        features.append([max(tree.feature[0], 0)])
        # scikit-learn goes right above the threshold, and a `Scorer` at it.
        thresholds.append([np.nextafter(np.float32(tree.threshold[0]), np.float32(np.inf))])
        leaves.append(2 * weight * (votes[1:] if tree.node_count > 1 else votes.repeat(2)))
    arrays = np.array(features, np.int16), np.array(thresholds, np.float32), np.array(leaves, np.float32)
    return Scorer(sample.names, True, 0.0, np.zeros(len(sample.names), np.float32), *arrays)
