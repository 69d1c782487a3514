"""Fits the checker's model, and reports how it does on the companies that each fold left out.

python benchmarks/fit_checker.py DATA --dataset findsum [--cache FOLDER]

DATA has the folders `llm-summaries`, `edgar` and `edgar-10q`. `checker_samples.py` says what it learns from.
"""

import argparse
import hashlib
import json
import zlib
from functools import lru_cache
from pathlib import Path

import numpy as np
import xgboost
from checker_samples import jobs, labelled_summaries
from claims import table
from claims_data import WEAK
from scipy.special import expit

import findsum
from findsum.checking.checker import checker_of
from findsum.checking.faults import contradiction
from findsum.checking.features import features_of
from findsum.checking.weights import DEFAULT, FILE, Weights, matrix

FOLDS, TREES, DEPTH = 5, 150, 5
SETTINGS = {"max_depth": DEPTH, "eta": 0.13, "min_child_weight": 3, "lambda": 10, "colsample_bytree": 0.4, "nthread": 1}
# Some true numbers have no evidence, and some mistakes leave no trace. Neither should bend the model.
NOISE = {True: 0.06, False: 0.01}
# The labels are too few to teach everything, so the trees start from these weights.
PRIORS = {
    "+fit": 1.0, "-no word shared": -1.5, "-short number, no word shared": -1.5, "-short number, poor fit": -1.0,
    "-another concept": -1.0, "-another qualifier": -1.5, "-growth per share, unsaid": -1.2, "-standard rival": -0.7,
    "-turned": -3.0, "-direction denied elsewhere": -1.5, "-sign denied elsewhere": -1.5, "match cut off": -1.2,
    "-an earlier year's event": -4.5, "-year, named by both": -1.0, "-length, named by the claim": -2.5,
    "-a later year, in the past tense": -4.0, "-the whole's figure, for a part": -1.0,
    "-another base or quarter": -2.5, "-another thing's level": -2.5,
}  # fmt: skip
ALARMS = 0.046  # The share of a strong model's true numbers that may go unsupported. It sets the bias.
OWN = ("note", "management")


def record_of(sample):
    """A sample as JSON can hold it. `settled` is a score for one that the model does not decide."""
    case, fields = sample.case, {name: getattr(sample, name) for name in ("company", "source", "kind", "made")}
    if not case or not case.findings:
        return fields | {"findings": [], "settled": np.inf if sample.passes else -np.inf}
    return fields | {"findings": features_of(case), "settled": -np.inf if contradiction(case) else None}


def cached(name, job, folder):
    path = folder and folder / f"{hashlib.sha1(name.encode()).hexdigest()}.json"
    if path and path.exists():
        return json.loads(path.read_text("utf-8"))
    records = [record_of(one) for one in job()]
    if path:
        folder.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(records), "utf-8")
    return records


def worth(record):
    """What a sample counts for: a real mistake most, and one that is made by rule least."""
    return 0.7 if record["made"] else 2.0 if record["source"] in OWN else 6.0 if record["kind"] else 4.0


class Samples:
    """The findings of all claims, as rows of one table."""

    def __init__(self, records):
        self.records = [one for one in records if one["findings"]]
        findings = [features for one in self.records for features in one["findings"]]
        self.features = sorted({name for features in findings for name in features})
        self.rows, self.sizes = (
            matrix(findings, self.features),
            np.array([len(one["findings"]) for one in self.records]),
        )

    def fitted(self, wanted):
        """Return the model of the `wanted` claims. Each is as likely to be true as its best finding makes it."""
        records = [one for one, is_wanted in zip(self.records, wanted, strict=True) if is_wanted]
        rows, sizes = self.rows[np.repeat(wanted, self.sizes)], self.sizes[wanted]
        starts, owner = np.cumsum(sizes) - sizes, np.repeat(np.arange(len(sizes)), sizes)
        true, weight = np.array([not one["kind"] for one in records]), np.array(list(map(worth, records)))
        noise, sign = np.where(true, NOISE[True], NOISE[False]), np.where(true, 1, -1)

        def objective(scores, _):
            best = np.maximum.reduceat(scores, starts)
            near = np.exp(2 * (scores - best[owner]))
            share, sure = near / np.add.reduceat(near, starts)[owner], expit(sign * best)
            curve = weight * sure * (1 - sure)
            slope = -sign * curve * (1 - noise) / (noise + (1 - noise) * sure)
            return slope[owner] * share, curve[owner] * share + 1e-6

        linear = np.array([PRIORS.get(name, 0) for name in self.features], np.float32)
        one_way = tuple({"+": 1, "-": -1}.get(name[0], 0) for name in self.features)
        data = xgboost.QuantileDMatrix(rows, max_bin=16, base_margin=rows @ linear, nthread=1)
        booster = xgboost.train(SETTINGS | {"max_bin": 16, "monotone_constraints": one_way}, data, TREES, obj=objective)
        return Weights(self.features, DEPTH, {"linear": linear, "bias": np.zeros(1, np.float32), **arrays_of(booster)})


def arrays_of(booster):
    """A leaf's value is stored as its split condition."""
    roots, children, tested, values = [], [], [], []
    for tree in json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]["model"]["trees"]:
        roots.append(root := len(values))
        pairs = enumerate(zip(tree["left_children"], tree["right_children"], strict=True))
        children += ([root + (node if child < 0 else child) for child in pair] for node, pair in pairs)
        tested += tree["split_indices"]
        values += tree["split_conditions"]
    whole = {"roots": roots, "children": children, "tested": tested}
    return {name: np.array(own, np.int32) for name, own in whole.items()} | {"values": np.array(values, np.float32)}


def fold_of(company):
    return zlib.crc32(company.encode()) % FOLDS


def held_out_score(record, models):
    if record["settled"] is not None:
        return record["settled"]
    return max(models[fold_of(record["company"])].scores(record["findings"]))


def cross_validated(data, models):
    """Yield each labelled summary with its numbers, as the whole checker judges them with its fold's model."""
    checker_at = lru_cache(maxsize=1)(lambda path: checker_of(findsum.read_filing(path)))
    for summary in sorted(labelled_summaries(data), key=lambda one: one.path):
        checker = checker_at(summary.path)
        checker.weights = models[fold_of(summary.company)]
        yield summary, checker.check(summary.text)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--dataset", type=Path, default=Path("findsum"))
    parser.add_argument("--rows", type=int, default=12, help="of each section's train split")
    parser.add_argument("--cache", type=Path, help="keeps the features; empty it after any change to the checker")
    parser.add_argument("--no-report", action="store_true", help="only fit")
    parser.add_argument("--show", action="store_true", help="print each false alarm and each miss")
    options = parser.parse_args()
    named = jobs(options.data, options.dataset, options.rows)
    records = [record for name, job in named for record in cached(name, job, options.cache)]
    samples = Samples(records)
    folds = np.array([fold_of(one["company"]) for one in samples.records])
    models = [samples.fitted(folds != fold) for fold in range(FOLDS)]
    true = (one for one in records if not one["kind"] and one["source"] not in (WEAK, "chat", *OWN))
    bias = -np.quantile([held_out_score(one, models) for one in true], ALARMS, method="lower")
    final = samples.fitted(folds >= 0)
    for model in (*models, final):
        model.arrays["bias"][:] = bias
    FILE.save(DEFAULT, final.arrays, {"features": final.features, "depth": DEPTH, "samples": len(samples.records)})
    if not options.no_report:
        print(table(cross_validated(options.data, models), options.show))


if __name__ == "__main__":
    main()
