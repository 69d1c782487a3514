import gzip
import json
import re
import shutil
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from madeup import COMPANIES
from support import WITHOUT_TORCH, path_of

import findsum
from findsum.dataset.store import open_dataset
from findsum.metrics.number_metrics.number_sets import doubts, numbers_in, score_sets
from findsum.metrics.predictions import read_predictions
from findsum.metrics.rouge import Rouge
from findsum.metrics.scoring import METRICS, Scorer, estimates, p_values
from findsum.metrics.statistics import longest_matches


@pytest.mark.parametrize(
    ("text", "strict", "dates"),
    [
        ("$1,200.0 is 1200", {1200}, set()),
        ("COVID-19, 10-K, Q4 and replace_table_token_3_th", set(), set()),
        ("On December 31, 2023 it was (3.5)%.", {3.5}, {31, 2023}),
        ("at 30 June 2022 and 6/30/21", set(), {30, 2022, 6, 21}),
        ("$2019 or $ 2018 million or 2,017", {2019, 2018, 2017}, set()),
        ("in May 5% more, at $.25", {5, 0.25}, set()),
    ],
)
def test_numbers(text, strict, dates):
    assert numbers_in(text) == strict
    assert numbers_in(text, dates=True) == strict | dates


@given(
    st.lists(
        st.sampled_from(
            [
                "$7.9 million",
                "(3.2%)",
                "December 31, 2019,",
                "$1,200",
                "$2020",
                "in 2018.",
                "rose",
                "COVID-19",
                "$(4.5)",
            ]
        )
    )
)
def test_raw_and_tokenised_text_have_the_same_numbers(parts):
    raw = " ".join(parts)
    tokenised = re.sub(r"([$()%]|[,.](?!\d))", r" \1 ", raw.lower())
    assert numbers_in(tokenised) == numbers_in(raw)


@pytest.mark.parametrize(
    ("prediction", "reference", "source", "scores"),
    [
        ({1, 2, 8, 9}, {1, 2, 3, 4}, {1, 2, 3}, (1 / 2, 2 / 3, 4 / 7)),
        ({1, 2}, {1, 2}, {1}, (1, 1, 1)),
        (set(), {1}, {1}, (0, 0, 0)),
        ({1}, set(), {1}, (0, 0, 0)),
        ({1, 2}, {1}, set(), (1 / 2, 1, 2 / 3)),
    ],
)
def test_equations_with_the_cap_and_the_empty_cases(prediction, reference, source, scores):
    assert score_sets(prediction, reference, source) == pytest.approx(scores)


def test_the_evaluate_module_works_alone(tmp_path):
    shutil.copytree(findsum.NUMBER_METRICS, tmp_path / "number_metrics")
    script = """
import json, sys
sys.modules["findsum"] = None
import evaluate
texts = dict(predictions=["5 and 6 in 2020", "none"], references=["5, 7 in 2020", "1"], sources=["5 7 2020", "1"])
metric = evaluate.load("./number_metrics")
print(json.dumps([metric.compute(**texts, per_example=True), metric.compute(**texts, dates=True)]))
"""
    done = subprocess.run(
        [sys.executable, "-c", WITHOUT_TORCH + script], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    strict, dated = json.loads(done.stdout)
    assert (strict["np"], strict["nc"], strict["ns"], strict["per_example"]["ns"]) == (0.25, 0.25, 0.25, [0.5, 0])
    assert dated["np"] == pytest.approx(1 / 3) and dated["signature"] != strict["signature"]


def test_rouge_equals_rouge_score(dataset):
    from rouge_score.rouge_scorer import RougeScorer

    first, second = open_dataset(dataset).pairs("roo", "test")
    theirs = RougeScorer(["rouge1", "rouge2", "rougeL"]).score(first.reference, second.reference)
    assert Scorer(first, False)(second.reference)[:3] == pytest.approx(
        [100 * score.fmeasure for score in theirs.values()]
    )


def test_intervals_resample_companies_and_the_test_is_paired():
    scores = [[float(value)] * len(METRICS) for value in range(40)]
    apart, together = (estimates(scores, [str(index // size) for index in range(40)])["ns"] for size in (1, 10))
    assert together.low < apart.low < apart.mean == 19.5 < apart.high < together.high
    companies = list(map(str, range(40)))
    assert p_values([[row[0] + 1] * len(METRICS) for row in scores], scores, companies)["ns"] < 0.01
    assert p_values(scores[::-1], scores, companies)["ns"] == 1


@pytest.mark.parametrize(("count", "least"), [(1, 1), (2, 0.5), (5, 0.0625), (6, 0.03125)])
def test_a_few_companies_cannot_give_a_small_p_value(count, least):
    companies = [str(index % count) for index in range(30)]
    assert p_values([[9.0]] * 30, [[1.0]] * 30, companies, ["ns"]) == {"ns": least}


@pytest.mark.parametrize("stem", [False, True])
def test_stemming_and_lsum_equal_rouge_score(stem):
    from rouge_score.rouge_scorer import RougeScorer

    reference = ["Revenues increased by 4%.", "The companies were selling kettles.", "Costs fell."]
    summary = ["Cost falls.", "The company sells a kettle, and its revenue increases by 4%."]
    rouge = Rouge(stem, lsum=True)
    theirs = RougeScorer(list(rouge.names), use_stemmer=stem).score("\n".join(reference), "\n".join(summary))
    assert rouge(" ".join(reference), " ".join(summary)) == pytest.approx([one.fmeasure for one in theirs.values()])
    assert theirs["rougeLsum"].fmeasure > theirs["rougeL"].fmeasure


def test_the_signature_names_stemming_and_lsum(dataset, tmp_path, run):
    (tmp_path / "p.txt").write_text("Revenues increasing\n" * 2)
    arguments = ("score", tmp_path / "p.txt", "--dataset", dataset, "--section", "roo", "--format", "json")
    plain, stemmed = (json.loads(run(*arguments, *flags)[1]) for flags in ((), ("--stem", "--lsum")))
    assert "|rouge:f1,nostem|" in plain["signature"] and "|rouge:f1,porter,lsum|" in stemmed["signature"]
    assert stemmed["scores"].keys() - plain["scores"].keys() == {"rougeLsum"}
    assert stemmed["scores"]["rouge1"]["mean"] > plain["scores"]["rouge1"]["mean"]


@pytest.mark.parametrize(
    ("references", "sources", "sign"),
    [
        ("summary", "document", None),
        ("summary", "source", "shorter than their references"),
        ("summary", "target", "hold the text of their references"),
        ("summary", "summary", "hold the text of their references"),
        ("target", "document", "table placeholders"),
    ],
)
def test_the_wrong_column_gets_a_warning(dataset, references, sources, sign):
    found = doubts(*(open_dataset(dataset).column("roo", "train", name) for name in (references, sources)))
    assert [sign in one for one in found] == [True] * bool(sign)


@given(st.lists(st.sampled_from("abc"), max_size=12), st.lists(st.sampled_from("abd"), max_size=25))
def test_longest_matches_equal_a_direct_search(summary, document):
    direct = [
        max(size for size in range(len(summary) - at + 1) if "".join(summary[at : at + size]) in "".join(document))
        for at in range(len(summary))
    ]
    assert longest_matches(summary, document) == direct


def test_stats_gives_both_tables_and_the_figure(dataset, tmp_path, run, refusal):
    status, output, _ = run("stats", "--dataset", dataset, "--chart", tmp_path / "figure.png", "--format", "json")
    roo = json.loads(output)["roo"]
    assert status == 0 and roo["pairs"] == 9 and 0 < roo["novel_1"] < roo["novel_4"] < 100
    assert (tmp_path / "figure.png").read_bytes().startswith(b"\x89PNG")
    assert "Table 2" in run("stats", "--dataset", dataset, "--chart", tmp_path / "figure.png")[1]
    (tmp_path / "mine.png").write_text("mine")
    assert "did not make" in refusal("stats", "--dataset", dataset, "--chart", tmp_path / "mine.png")


@pytest.fixture
def perfect(dataset):
    return [{"id": pair.id, "prediction": pair.reference} for pair in open_dataset(dataset).pairs("roo", "test")]


def test_an_accent_reads_the_same_however_it_is_composed(dataset, perfect, tmp_path):
    (tmp_path / "p.jsonl").write_text(json.dumps({"id": perfect[0]["id"], "prediction": "Cafe\u0301s"}))
    assert [*read_predictions(tmp_path / "p.jsonl", open_dataset(dataset), "roo", None).texts.values()] == ["Caf\xe9s"]


WAYS = {
    "lines": lambda records: "".join(json.dumps(record) + "\n" for record in records).encode(),
    "windows": lambda records: "\r\n\r\n".join(map(json.dumps, records)).encode("utf-16"),
    "array": lambda records: json.dumps(records, indent=2).encode("utf-8-sig"),
    "one a line": lambda records: "".join(f"{' '.join(one['prediction'].split())}\r\n" for one in records).encode(),
    "empty lines after": lambda records: WAYS["one a line"](records) + b"\n\n\n",
    "no ids": lambda records: "\n".join(json.dumps(record["prediction"]) for record in records).encode(),
}


@pytest.mark.parametrize("way", WAYS)
def test_score_gives_the_reference_100(dataset, perfect, tmp_path, run, way):
    (tmp_path / "p").write_bytes(WAYS[way](perfect))
    result = json.loads(run("score", tmp_path / "p", "--dataset", dataset, "--section", "roo", "--format", "json")[1])
    assert result["rows"] == {"test": 2} and "dates:no" in result["signature"]
    assert all(score == pytest.approx({"mean": 100, "low": 100, "high": 100}) for score in result["scores"].values())


@pytest.mark.parametrize("hide", [True, False])
def test_score_reads_what_summarize_writes_and_warns_if_nothing_was_hidden(dataset, tmp_path, run, hide):
    flags = ["--section", "roo", "--format", "json", *["--hide", "roo"] * hide]
    (tmp_path / "p.jsonl").write_text(run("summarize", *map(path_of, COMPANIES), *flags)[1])
    status, output, error = run(
        "score", tmp_path / "p.jsonl", "--dataset", dataset, "--section", "roo", "--split", "test"
    )
    assert status == 0 and "rows scored: 2 test" in output
    assert ("could read the reference" in error) != hide


def test_score_says_why_a_packed_copy_of_a_filing_has_no_row(dataset, tmp_path, refusal):
    (tmp_path / "copy.html.gz").write_bytes(gzip.compress(path_of(COMPANIES[0]).read_bytes()))
    (tmp_path / "p.jsonl").write_text(json.dumps({"path": "copy.html.gz", "text": "Sales rose."}))
    assert "by its file's bytes" in refusal("score", tmp_path / "p.jsonl", "--dataset", dataset, "--section", "roo")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda lines: [], "no predictions"),
        (lambda lines: [lines[0], lines[1][:-9]], "line 2: not valid JSON"),
        (lambda lines: [*lines, lines[0]], "line 3: a second prediction"),
        (lambda lines: lines[:1], "no prediction for 1 of the 2"),
        (lambda lines: ['{"id": "x", "prediction": ""}'], "no roo row with the id 'x'"),
        (lambda lines: [lines[0].replace("prediction", "answer")], 'under "prediction"'),
        (lambda lines: ["[" * 100_000], "not valid JSON"),
        (lambda lines: ["Sales rose.", "Sales fell."], "not valid JSON"),
        (lambda lines: ['"Sales rose."'] * 3, "3 predictions without"),
        (lambda lines: [line.replace("{", '{"segment": 1, ', 1) for line in lines], "each of its 2 segments"),
        (lambda lines: [lines[0].replace("{", '{"segment": 0, ', 1)], "from 1 to 2"),
        (lambda lines: [lines[0].replace('"prediction"', '"document": "", "summary"')], "is the reference"),
    ],
)
def test_bad_predictions_get_one_line(dataset, perfect, tmp_path, refusal, change, cause):
    (tmp_path / "p.jsonl").write_text("\n".join(change(list(map(json.dumps, perfect)))))
    assert cause in refusal("score", tmp_path / "p.jsonl", "--dataset", dataset, "--section", "roo", "--split", "test")
