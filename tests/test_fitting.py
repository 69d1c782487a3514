import json
import sys

import numpy as np
import pytest
import xgboost
from sklearn.ensemble import AdaBoostClassifier
from support import KETTLES, income, path_of, read_markup, report

from findsum.dataset.example import make_example
from findsum.errors import FindsumError
from findsum.selection import storage
from findsum.selection.choices import CLASSIFIERS
from findsum.selection.classifiers import Sample, fit_classifier, from_booster
from findsum.selection.document import Document
from findsum.selection.paper_features import read_vectors
from findsum.selection.salience import salient_cells
from findsum.selection.sampling import Rows
from findsum.selection.vocabulary import Tally


@pytest.fixture(scope="module")
def sample():
    table = np.random.default_rng(0).normal(size=(600, 4)).round(1).astype(np.float32)
    return Sample(
        tuple("abcd"), table, (table[:, 0] + table[:, 1] / 2 > 0.5).astype(np.float32), np.ones(600, np.float32)
    )


def test_our_trees_score_as_xgboost_does(sample):
    booster = xgboost.train(
        {"objective": "reg:logistic", "base_score": 0.5, "nthread": 1},
        xgboost.DMatrix(sample.table, sample.targets),
        20,
    )
    assert from_booster(booster, sample.names, 0.0).score(sample.table) == pytest.approx(
        booster.inplace_predict(sample.table), abs=1e-5
    )


def test_our_stumps_score_as_adaboost_does(sample):
    theirs = (
        AdaBoostClassifier(n_estimators=100, random_state=0)
        .fit(sample.table, sample.targets)
        .predict_proba(sample.table)[:, 1]
    )
    assert fit_classifier("adaboost", sample, 0).score(sample.table) == pytest.approx(theirs, abs=1e-5)


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_each_classifier_learns(sample, name):
    assert ((fit_classifier(name, sample, 0).score(sample.table) > 0.5) == sample.targets).mean() > 0.93


def test_negatives_are_undersampled_and_memory_is_bounded(monkeypatch):
    rows = Rows(0)
    rows.add_undersampled({"x": np.arange(500)}, np.arange(500) < 3)
    assert np.bincount(rows.take().targets.astype(int)).tolist() == [30, 3]
    monkeypatch.setattr("findsum.selection.sampling.MAX_VALUES", 3000)
    rows = Rows(0)
    for batch in range(100):
        rows.add({"x": np.full(100, batch)}, np.zeros(100))
    kept = rows.take().table
    assert 400 < len(kept) <= 1000 and 44 < kept.mean() < 55


def test_a_folds_own_labels_do_not_reach_its_features():
    tallies = [Tally(1), Tally(1)]
    for tally, outcome in zip(tallies, (0.0, 1.0), strict=True):
        tally.add(0, np.array([7]), np.array([outcome]))
        tally.add(1, np.array([7]), np.array([0.5]))
    assert tallies[0].rates(without_fold=0)[7] == tallies[1].rates(without_fold=0)[7]
    assert tallies[0].rates()[7] < tallies[1].rates()[7]


def test_a_small_number_is_salient_only_beside_its_name():
    filing = read_markup(
        report(statements=income("Revenue|$45,678|$41,000", "Legal fees|2,004|1,500", "Interest expense|1,996|5"))
    )
    document = Document(make_example(filing, "roo", "roo"))
    labels = salient_cells(document, "We took in $45,678,000. Legal fees were $2.0 million, and 5% of staff left.")
    assert [cell.text for (_, cell), label in zip(document.cells, labels, strict=True) if label] == ["$45,678", "2,004"]


def test_fit_is_seeded_and_its_file_summarizes(dataset, tmp_path, run):
    for name, workers in (("a", 1), ("b", 2)):
        assert run("fit", "--dataset", dataset, "--output", tmp_path / name, "--workers", workers)[0] == 0
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert "Revenue increased" in run("summarize", path_of(KETTLES), "--model", tmp_path / "a")[1]


@pytest.fixture
def vectors(tmp_path):
    (tmp_path / "glove.txt").write_text("revenue 1 0\r\ncash 0 1\n. . . 0.5 0.5\nunused 3 3\n\n")
    return tmp_path / "glove.txt"


def test_the_papers_selector_is_stored_with_its_vectors(dataset, tmp_path, run, vectors):
    run(
        "fit",
        "--dataset",
        dataset,
        "--output",
        tmp_path / "s",
        "--features",
        "glove",
        "--vectors",
        vectors,
        "--classifier",
        "svm",
        "--workers",
        1,
    )
    vectors.unlink()
    selectors = storage.load_selectors(tmp_path / "s")["roo"]
    document = Document(make_example(read_markup(path_of(KETTLES).read_text()), "roo", "roo"))
    assert list(selectors.cell_features.vectors.words) == ["revenue", "cash"]
    assert np.ptp(selectors.cell_scores(document)) > 0.1


def test_a_bad_vector_file_names_its_line(vectors):
    vectors.write_text("revenue 1 0\ncash 0 x\n")
    with pytest.raises(FindsumError, match="line 2"):
        read_vectors(vectors, {"cash"})


def test_table_10(dataset, run, vectors):
    output = run(
        "benchmark", "cells", "--dataset", dataset, "--section", "roo", "--vectors", vectors, "--format", "json"
    )[1]
    methods = json.loads(output)["sections"]["roo"]["methods"]
    assert len(methods) == 16 and methods["xgboost, glove"]["top 100 recall"] == 100


def test_a_damaged_or_too_new_selector_file_gets_one_line(tmp_path, refusal):
    data = storage.DEFAULT.read_bytes()
    assert len(data) < 5_000_000
    flipped = data[:-50] + bytes([data[-50] ^ 1]) + data[-49:]
    for bad, cause in (
        (data[:9000], "damaged"),
        (flipped, "damaged"),
        (b"", "damaged"),
        (data.replace(b'format\\": ', b'format\\":9'), "upgrade"),
    ):
        (tmp_path / "s").write_bytes(bad)
        assert cause in refusal("summarize", path_of(KETTLES), "--model", tmp_path / "s")


def test_xgboost_without_openmp_gets_one_line(dataset, tmp_path, refusal, monkeypatch):
    (tmp_path / "xgboost.py").write_text("raise ValueError('XGBoost Library (libxgboost.dylib) could not be loaded.')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "xgboost", raising=False)
    assert "brew install libomp" in refusal("fit", "--dataset", dataset, "--output", tmp_path / "s", "--workers", 1)


def test_fit_does_not_overwrite_another_file(dataset, tmp_path, refusal):
    (tmp_path / "s").write_text("mine")
    assert "did not make" in refusal("fit", "--dataset", dataset, "--output", tmp_path / "s")


def test_table_3(dataset, tmp_path, run):
    status, output, _ = run("benchmark", "--dataset", dataset, "--format", "json", "--chart", tmp_path / "chart.svg")
    models = json.loads(output)["sections"]["roo"]["models"]
    ns = {name: model["scores"]["ns"]["mean"] for name, model in models.items()}
    assert (
        status == 0 and ns["oracle"] > ns["grounded"] > ns["grounded-no-tables"] and ns["grounded-no-text"] > ns["lead"]
    )
    assert models["lexrank"]["p_values"] is None and 0 < models["grounded"]["p_values"]["ns"] <= 1
    assert "<svg" in (tmp_path / "chart.svg").read_text()
    assert "| lead " in run("benchmark", "--dataset", dataset, "--models", "lead", "--format", "markdown")[1]
