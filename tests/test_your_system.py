"""The way from a researcher's own system to a row in our table."""

import json
import shutil
from dataclasses import replace
from unittest.mock import ANY

import pytest
from support import FERRIES, FILINGS, KETTLES, ROOT, path_of

import findsum
from findsum.dataset.document import document_of
from findsum.dataset.rows import make_row
from findsum.dataset.store import open_dataset
from findsum.metrics import scoring
from findsum.metrics.number_metrics.number_sets import numbers_in
from findsum.records import Cell, Example, Segment, Table
from findsum.runtime import progress

pytestmark = pytest.mark.filterwarnings("ignore:too few companies", "ignore:.*have no ids")

OLD = ROOT / "tests" / "released" / "dataset"


@pytest.fixture(scope="module")
def rows(dataset):
    return list(open_dataset(dataset).rows("roo", "test"))


def first_segment(row):
    return row["reference_segments"][0] + " It cost $12,345.6 million."


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def test_a_document_has_its_tables_in_their_places():
    def cell(name, column_name, text, value, row, column):
        return Cell(name, column_name, text, value, "money", 3, None, row, column)

    cells = (
        cell("Sales", "2023", "2,391", 2_391_000, 1, 1),
        cell("Sales", "2022", "(90)", -90_000, 1, 2),
        cell("Tax", "2022", "1,200,000", 1.2e9, 2, 2),
        cell("Debt", "Due", "7", 7000, 4, 1),
    )
    tables = (Table(0, "roo", "", cells), Table(1, "notes", "Leases", cells[3:]))
    text = Segment("item1.0", "Before.\nreplace_table_token_0_th\nreplace_table_token_9_th\nAfter.")
    assert document_of(Example("roo", "roo", None, None, None, (text,), tables)).split("\n") == [
        "Before.",
        "|  | 2023 | 2022 |",
        "| Sales | 2,391 [2.4 million] | (90) |",
        "| Tax |  | 1,200,000 [1.2 billion] |",
        "|  | Due |",
        "| Debt | 7 |",
        "After.",
        "Leases",
        "|  | Due |",
        "| Debt | 7 |",
    ]


def test_a_document_has_every_cell_and_none_of_the_summary(rows):
    for row in rows:
        printed = " ; ".join(cell["text"] for table in row["tables"] for cell in table["cells"])
        assert numbers_in(printed) <= numbers_in(row["document"]) and "replace_table" not in row["document"]
        assert max(row["summary"].split("\n"), key=len) not in row["document"]


@pytest.mark.parametrize("old", [False, True], ids=["format 3", "format 1"])
def test_the_summary_column_scores_100(dataset, old):
    scores = findsum.score(lambda row: row["summary"], OLD if old else dataset, section="liquidity")
    assert [scores.means[name] for name in ("rouge1", "rouge2", "rougeL", "np", "nc", "ns")] == [100] * 6


def test_every_way_of_scoring_gives_one_score(dataset, rows, tmp_path, run):
    import evaluate

    texts, ids = list(map(first_segment, rows)), [row["id"] for row in rows]
    path = write_lines(tmp_path / "p.jsonl", ({"id": row["id"], "prediction": first_segment(row)} for row in rows))
    options = ("--dataset", dataset, "--section", "roo", "--format", "json")
    printed = json.loads(run("score", path, *options)[1])
    means = {name: one["mean"] for name, one in printed["scores"].items()}
    assert 0 < means["ns"] < 100
    for system in (first_segment, texts, iter(texts), dict(zip(ids[::-1], texts[::-1], strict=True)), path, str(path)):
        scores = findsum.score(system, dataset, section="roo")
        assert (scores.means, scores.signature) == (means, printed["signature"])
    table = json.loads(run("benchmark", "--predictions", path, "--models", "lead", *options)[1])
    assert table["sections"]["roo"]["models"][str(path)]["scores"] == printed["scores"]
    metric, references = evaluate.load(findsum.NUMBER_METRICS), [row["summary"] for row in rows]
    stock = metric.compute(predictions=texts, references=references, sources=[row["document"] for row in rows])
    assert all(100 * stock[name] == pytest.approx(means[name]) for name in ("np", "nc", "ns"))
    with pytest.warns(UserWarning, match="2 of 2 sources .* cannot be the documents"):
        metric.compute(predictions=texts, references=references, sources=[row["source"] for row in rows])


def test_segments_are_joined_by_their_numbers_or_their_order(dataset, rows):
    parts = [
        {"id": row["id"], "segment": number, "prediction": text}
        for row in rows
        for number, text in enumerate(row["reference_segments"], 1)
    ]
    for system in (parts[::-1], [part["prediction"] for part in parts]):
        scored = findsum.score(system, dataset, section="roo").rows
        assert [row["prediction"] for row in scored] == [row["summary"] for row in rows]


def test_an_empty_line_is_an_empty_summary(dataset, tmp_path):
    (tmp_path / "p.txt").write_text("\n[Revenue] rose.\x0cIt did.\n")
    scored = findsum.score(tmp_path / "p.txt", dataset, section="roo").rows
    assert [row["prediction"] for row in scored] == ["", "[Revenue] rose.\x0cIt did."]


def test_a_sample_needs_only_its_own_predictions(dataset):
    (row,) = findsum.score(first_segment, dataset, section="roo", split="train", limit=1).rows
    for system in ([row["prediction"]], {row["id"]: row["prediction"]}):
        assert findsum.score(system, dataset, section="roo", split="train", limit=1).rows == [row]


def test_benchmark_in_python_tests_each_system_against_the_baseline(dataset):
    systems = {"copy": lambda row: row["summary"], "lead": "lead", "a|b": findsum.load_summarizer("lead")}
    with pytest.warns(UserWarning, match=r"too few companies \(6\)"):
        table = findsum.benchmark(systems, dataset, section="roo", split="train")
    assert list(table) == ["lexrank", *systems] and table["lexrank"].p_values is None
    assert table["copy"].p_values["rouge2"] < 0.05 and table["lead"].rows == table["a|b"].rows
    assert "100.0 [100.0, 100.0]*" in str(table) and "Warning: too few companies" in str(table)
    assert r"| a\|b " in table.markdown and table["copy"].signature in table.markdown


@pytest.mark.parametrize("command", ["score", "benchmark"])
def test_only_too_few_companies_get_a_warning(dataset, tmp_path, run, monkeypatch, command):
    (tmp_path / "p.txt").write_text("One.\nTwo.\n")
    arguments = (command, *["--models"] * (command == "benchmark"), tmp_path / "p.txt", "--dataset", dataset)
    for style in ("text", "markdown", "json"):
        assert "too few companies (2)" in run(*arguments, "--section", "roo", "--format", style)[1]
    monkeypatch.setattr(scoring, "FEWEST_COMPANIES", 2)
    status, output, _ = run(*arguments, "--section", "roo")
    assert status == 0 and "too few" not in output


@pytest.mark.parametrize(
    ("system", "options", "cause"),
    [
        (lambda row: None, {}, "is a NoneType, not a text"),
        (["only one"], {}, "1 predictions without"),
        ({"x": "Sales rose."}, {}, "no roo row with the id 'x'"),
        (7, {}, "not a int"),
        ("lead", {"section": "risks"}, "no section 'risks'"),
        ("lead", {"split": "dev"}, "its dev split"),
        ("lead", {"limit": 0}, "above 0"),
        ("lead", {"dataset": []}, "must be the folder"),
    ],
)
def test_score_names_what_is_wrong(dataset, system, options, cause):
    with pytest.raises(findsum.FindsumError, match=cause):
        findsum.score(system, **{"dataset": dataset, "section": "roo"} | options)


def test_saved_rows_give_the_same_table_again(dataset, rows, tmp_path, run, refusal):
    mine = write_lines(tmp_path / "my model.out", map(first_segment, rows))
    saved, options = tmp_path / "rows", ("--dataset", dataset, "--section", "roo", "--format", "json")

    def models(*arguments):
        return list(json.loads(run("benchmark", *options, *arguments)[1])["sections"]["roo"]["models"].values())

    first = models("--models", "lead", "--predictions", mine, "--save", saved)
    (other,) = set(saved.iterdir()) - {saved / "roo-lead.jsonl"}
    assert models("--models", saved / "roo-lead.jsonl", other, "--save", saved) == first
    lines = list(map(json.loads, other.read_text().splitlines()))
    assert [(one["system"], one["prediction"]) for one in lines] == [(str(mine), first_segment(row)) for row in rows]
    assert sum(one["ns"] for one in lines) / 2 == pytest.approx(first[1]["scores"]["ns"]["mean"])
    (saved / "roo-lead.jsonl").write_text("mine")
    assert "did not make" in refusal("benchmark", *options, "--models", "lead", "--save", saved)
    assert "--section" in refusal("benchmark", "--dataset", dataset, "--predictions", mine)


@pytest.mark.parametrize("section", ["roo", "liquidity"])
@pytest.mark.parametrize("form", ["10-K", "10-KT"])
def test_a_row_is_summarized_and_checked_as_its_filing_is(section, form):
    filing, model = findsum.read_filing(path_of(KETTLES)), findsum.load_summarizer()
    if form == "10-KT":
        filing = replace(filing, form=form, period_start=f"{filing.fiscal_year}-07-01")
    row, summary = make_row(filing, section), model.summarize(filing, section, hide=section)
    assert model.summarize(row) == summary
    assert (model.summarize(row | {"form": "10-K", "period_start": None}) == summary) == (form == "10-K")
    claims = filing.sections[section].text
    assert findsum.check(claims, row) == findsum.check(claims, filing, hide=section) != findsum.check(claims, filing)


def test_a_row_of_format_1_knows_its_section():
    model = findsum.load_summarizer()
    row = next(open_dataset(OLD).rows("liquidity", "test"))
    assert model.summarize(row).text == findsum.score("grounded", OLD, section="liquidity").rows[0]["prediction"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda row: {name: [value] for name, value in row.items()}, "not a single row"),
        (lambda row: {name: row[name] for name in ("section", "document", "summary")}, "it has no 'segments'"),
        (lambda row: "10-K.html", "`read_filing`"),
        (lambda row: row, "this row hides roo"),
    ],
)
def test_what_is_no_row_is_named(rows, change, cause):
    with pytest.raises(findsum.FindsumError, match=cause):
        findsum.check("Sales rose 4%.", change(rows[0]), hide="liquidity")


def test_summarize_writes_a_file_for_each_filing_of_a_folder(tmp_path, run):
    folder = tmp_path / "filings"
    for name, company in (("a", KETTLES), ("b", FERRIES)):
        (folder / name).mkdir(parents=True)
        shutil.copy(path_of(company), folder / name / "10-K.txt")
    (folder / "empty.html").touch()
    wanted = [folder / "out" / name / "10-K.txt.summary.txt" for name in "ab"]
    for _ in range(2):  # The second run replaces the summaries, and does not take them for filings.
        status, output, error = run("summarize", folder, "--output", folder / "out", "--section", "roo")
        assert (status, output.splitlines(), error.count("\n")) == (1, list(map(str, wanted)), 1)
    title, _, text = wanted[1].read_text("utf-8").split("\n\n", 2)
    assert FERRIES.name.lower() in title.lower() and text == run("summarize", path_of(FERRIES), "--section", "roo")[1]
    wanted[0].write_text("mine")
    assert "did not make" in run("summarize", folder, "--output", folder / "out")[2]
    assert wanted[0].read_text() == "mine"


def test_a_saved_json_summary_is_what_summarize_prints(tmp_path, run):
    folder = FILINGS / KETTLES.cik
    printed = json.loads(run("summarize", folder, "--format", "json")[1])
    run("summarize", folder, "--format", "json", "--output", tmp_path)
    (saved,) = tmp_path.rglob("*.summary.json")
    assert json.loads(saved.read_text()) == {
        "note": f"Written by findsum {findsum.__version__}",
        "seal": ANY,
        **printed,
    }


def test_a_long_job_logs_its_progress_and_a_short_one_does_not(dataset, run, monkeypatch):
    arguments = ("benchmark", "--dataset", dataset, "--section", "roo", "--models", "lead")
    monkeypatch.setattr(progress, "LOG_SECONDS", 10**6)
    assert run(*arguments)[2] == ""
    monkeypatch.setattr(progress, "LOG_SECONDS", 0)
    lines = run(*arguments)[2].splitlines()
    assert len(lines) == 2 and lines[0].startswith("roo:  50% 1/2")
