"""Fit the wording model and the ranker of points on the train labels, and score them on the validation labels."""

import argparse
import csv
import re
import zlib
from collections import Counter, defaultdict
from itertools import combinations
from pathlib import Path

import numpy as np
from claims_data import read_lines
from note_labels import labelled_sentences, letters, points_of, reading_of
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, roc_auc_score

from findsum.dataset.splits import split_of
from findsum.reading import wording_model
from findsum.reading.wording_model import KINDS, TOPICS, WordingModel
from findsum.selection import points as ranking
from findsum.selection.classifiers import Sample, fit_classifier, fit_trees
from findsum.selection.features import matrix
from findsum.selection.point_features import Candidates
from findsum.selection.vocabulary import WORD_BUCKETS, Grams

FOLDS = 5
PAIRS_OF_YEARS = 80
LEAST_COMPANIES = 4  # A feature that fewer have is left out, so that the model holds no company's own words.
INVERSE_PENALTY = {"kind": 20, "topic": 10, "leans": 10, "unclear": 5, "worth": 4, "point": 3, "lasting": 3}
TREES = 250
TOPIC_OF = {"one-off": "reason", "segment": "reason"}


def company_of(path):
    return path.parts[-4]


def all_points(data):
    """Return our train labels, and those of `points.jsonl` that are of the train split."""
    found = points_of(data, "train")
    for point in read_lines(data / "points.jsonl"):
        path = data / point["corpus"] / point["file"]
        if split_of(company_of(path)) == "train":
            found[path].append(point | {"evidence": [letters(one) for one in point["evidence"]]})
    return found


def points_told(sentence, points):
    text = letters(sentence.text)
    return [point for point in points if any(phrase in text for phrase in point["evidence"])]


def topic_of(point):
    topic = TOPIC_OF.get(point["kind"], point["kind"])
    is_of_cash = point["section"] == "liquidity" and topic in ("reason", "measure")
    return f"on_{'funding' if is_of_cash else topic}"


def lasting_examples(data):
    """Yield MD&A's sentences with whether next year's report repeats them, whatever their figures: a free label."""
    years = defaultdict(dict)
    with (data / "edgar/manifest.csv").open(newline="") as manifest:
        for row in csv.DictReader(manifest):
            if row["file"].startswith("filings/") and row["fiscal_year"] and split_of(row["company_id"]) == "train":
                years[row["company_id"]][int(row["fiscal_year"])] = data / "edgar" / row["file"]
    pairs = [[(own[year], own[year + 1]) for year in sorted(own) if year + 1 in own] for own in years.values()]
    latest = sorted((own[-1] for own in pairs if own), key=lambda pair: company_of(pair[0])[::-1])
    for earlier, later in latest[:PAIRS_OF_YEARS]:
        repeated = {re.sub(r"\d", "", letters(one.text)) for one in reading_of(later).sentences}
        for sentence in ranking.discussion(reading_of(earlier)):
            yield sentence, re.sub(r"\d", "", letters(sentence.text)) in repeated


def sentence_targets(data, split):
    kinds, targets = {kind[0]: kind for kind in KINDS} | {"r": "result", "k": "risk"}, defaultdict(list)
    for sentence, (kind, leaning, worth) in labelled_sentences(data, split):
        targets["kind"].append((sentence, kinds[kind]))
        targets["leans"].append((sentence, leaning == "1"))
        targets["unclear"].append((sentence, leaning == "2"))
        targets["worth"].append((sentence, worth >= "2"))
    return targets


def point_targets(labels):
    targets = defaultdict(list)
    for path, points in labels.items():
        for sentence in ranking.discussion(reading_of(path)):
            told = points_told(sentence, points)
            targets["point"].append((sentence, bool(told)))
            targets["topic"] += [(sentence, topic_of(point)) for point in told]
    return targets


class WordingFit:
    def __init__(self, targets):
        self._targets, by_filing = targets, defaultdict(set)
        for examples in targets.values():
            for sentence, _ in examples:
                by_filing[sentence.reading.example.company].update(sentence.features.tolist())
        counts = Counter(feature for features in by_filing.values() for feature in features)
        self._features = np.array(sorted(one for one, count in counts.items() if count >= LEAST_COMPANIES), np.uint32)
        self._tables = {name: self._table([one for one, _ in examples]) for name, examples in targets.items()}
        self._whole = {name: self._fit(name, set()) for name in targets}

    def model(self, without=frozenset()):
        """Return the model. What tells a sentence's worth is fitted `without` the labels of those readings."""
        parts = self._whole | {name: self._fit(name, without) for name in ("point", "worth") if without}
        outputs = tuple(name for names, _, _ in parts.values() for name in names)
        weights = np.concatenate([one for _, one, _ in parts.values()]).T.astype(np.float16)
        biases = np.concatenate([one for _, _, one in parts.values()]).astype(np.float32)
        return WordingModel(outputs, (KINDS, TOPICS), self._features, weights, biases)

    def _table(self, sentences):
        ids, counts = np.concatenate([one.features for one in sentences]), [len(one.features) for one in sentences]
        at = np.minimum(self._features.searchsorted(ids), len(self._features) - 1)
        values = (self._features[at] == ids) / np.sqrt(np.repeat(counts, counts))
        return csr_matrix((values, at, np.cumsum([0, *counts])), (len(sentences), len(self._features)))

    def _fit(self, name, without):
        kept = [at for at, (sentence, _) in enumerate(self._targets[name]) if sentence.reading not in without]
        labels = [self._targets[name][at][1] for at in kept]
        is_binary = isinstance(labels[0], bool)
        fitted = LogisticRegression(C=INVERSE_PENALTY[name], solver="liblinear" if is_binary else "lbfgs", max_iter=300)
        fitted.set_params(random_state=0).fit(self._tables[name][kept], labels)
        return [name] if is_binary else fitted.classes_.tolist(), fitted.coef_, fitted.intercept_


def rarity_of(readings):
    counts = np.zeros(WORD_BUCKETS)
    for reading in readings:
        counts[np.unique(Grams.of(one.text for one in ranking.discussion(reading)).words)] += 1
    rarity = np.log((len(readings) + 2) / (counts + 1)) / np.log(len(readings) + 2)
    return rarity.astype(np.float16).astype(np.float32)


def candidates_of(path, model, rarity):
    sentences = ranking.discussion(reading_of(path))
    return Candidates(reading_of(path), sentences, model.chances([one.features for one in sentences]), rarity)


def grades(told):
    """Return a sentence's targets. A main point counts a little as the story; more where the labels mark none."""
    story = (one.get("story") or one["main"] * (0.25 if "story" in one else 0.5) for one in told)
    return {"point": bool(told), "main": any(one["main"] for one in told), "story": max(story, default=0)}


def fit_ranker(labels, wording):
    paths = [path for path in labels if ranking.discussion(reading_of(path))]
    rarity = rarity_of([reading_of(path) for path in paths])
    tables, targets, pair_tables, same = [], [], [], []
    for fold in range(FOLDS):
        own = [path for path in paths if zlib.crc32(company_of(path).encode()) % FOLDS == fold]
        model = wording.model(without={reading_of(path) for path in own})
        for path in own:
            candidates = candidates_of(path, model, rarity)
            columns, pairs = candidates.columns(), candidates.pair_columns()
            told = [points_told(one, labels[path]) for one in candidates.sentences]
            tables.append(matrix(columns, list(columns), len(told)))
            targets += map(grades, told)
            for a, b in combinations([at for at, own in enumerate(told) if own], 2):
                pair_tables.append([values[a, b] for values in pairs.values()])
                same.append(any(point in told[b] for point in told[a]))

    def sample(names, table, values):
        return Sample(tuple(names), np.asarray(table, np.float32), np.array(values, np.float32), np.ones(len(values)))

    scorers = {
        name: fit_trees(sample(columns, np.concatenate(tables), [one[name] for one in targets]), 0, TREES, 4)
        for name in targets[0]
    }
    scorers["same_point"] = fit_classifier("logistic", sample(pairs, pair_tables, same), 0)
    return ranking.PointRanker(scorers, rarity)


def report(data, model, ranker):
    labels = points_of(data, "validation")
    for name, examples in (sentence_targets(data, "validation") | point_targets(labels)).items():
        chances, truth = model.chances([one.features for one, _ in examples]), [label for _, label in examples]
        if name in chances:
            print(f"{name}: area under ROC {roc_auc_score(truth, chances[name]):.3f} of {len(truth)}")
        else:
            group = KINDS if name == "kind" else TOPICS
            right = np.array(group)[np.argmax([chances[one] for one in group], axis=0)] == truth
            print(f"{name}: {right.mean():.1%} right of {len(truth)}")
    truth, scores = defaultdict(list), defaultdict(list)
    for path, points in labels.items():
        salience = ranker.salience(candidates_of(path, model, ranker.rarity))
        for at, sentence in enumerate(salience.sentences):
            for name, grade in grades(points_told(sentence, points)).items():
                truth[name].append(grade == 1)
                scores[name].append(getattr(salience, name)[at])
    for name in truth:
        print(f"ranker, {name}: average precision {average_precision_score(truth[name], scores[name]):.3f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds edgar/, edgar-10q/ and points.jsonl")
    data = parser.parse_args().data
    labels = all_points(data)
    wording = WordingFit(
        {**sentence_targets(data, "train"), **point_targets(labels), "lasting": list(lasting_examples(data))}
    )
    model, ranker = wording.model(), fit_ranker(labels, wording)
    model.save(wording_model.DEFAULT, {"filings": len(labels)})
    ranker.save(ranking.DEFAULT, {"filings": len(labels)})
    report(data, model, ranker)


if __name__ == "__main__":
    main()
