"""On files made to the official release's layout, from the made-up filings."""

import csv
import json
import shutil

import pytest
import tiny
from support import KETTLES, path_of

import findsum
from findsum.cli import main
from findsum.dataset.example import SEGMENT_COUNTS, make_example
from findsum.dataset.store import open_dataset
from findsum.dataset.tokenised import SEPARATOR, tokenise
from findsum.selection.document import Document

TUPLE = ["current assets", "", "2.4 & 2,390,944", "2020", 2, 1]


def tuples_of(table):
    return [
        [row.lower().replace(" > ", " & "), column.lower(), text.translate({ord(c): "" for c in "$()"}), date[:4], *at]
        for row, column, text, date, _, *at in table.tuples()
    ]


@pytest.fixture(scope="module")
def release(dataset, tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    for section, title, topic in (("roo", "ROO", "result"), ("liquidity", "Liquidity", "liquidity")):
        texts, tables = folder / f"text/FINDSum-{title}/{section}_input_2000", folder / f"table/FINDSum-{title}"
        texts.mkdir(parents=True)
        tables.mkdir(parents=True)
        for split, word in (("train", "train"), ("validation", "val"), ("test", "test")):
            pairs, count = list(open_dataset(dataset).pairs(section, split)), SEGMENT_COUNTS[section]
            for part in range(count):
                with (texts / f"{word}_{section}_segment_{part}_input_2_1000.csv").open("w", newline="") as file:
                    writer = csv.writer(file)
                    writer.writerow(["document", "summary"])
                    for pair in pairs:
                        passages = [
                            f"Only part{part} has this.",
                            *(one.text for one in pair.example.segments[part::count]),
                        ]
                        summary = f"{pair.reference_segments[part]} replace_table_token_3_th"
                        writer.writerow([f" {SEPARATOR} ".join(map(tokenise, passages)), tokenise(summary)])
            records = [
                {
                    "stock_name": f"{word}{index}".upper(),
                    "report_id": f"999000000{index}-24-000001",
                    "before_mda_tables": [[TUPLE]],
                    f"mda_before_{topic}_tables": [],
                    f"mda_{topic}_tables": [tuples_of(one) for one in pair.example.tables if one.place == section],
                    f"mda_after_{topic}_tables": [],
                    "after_mda_tables": [tuples_of(one) for one in pair.example.tables if one.place != section],
                }
                for index, pair in enumerate(pairs)
            ]
            lines = "".join(f"{json.dumps(record)}\n" for record in records)
            (tables / f"{word}_{section}_all_tuples_diff_sec.txt").write_text(lines)
    return folder


@pytest.fixture(scope="module")
def imported(release, tmp_path_factory):
    folder = tmp_path_factory.mktemp("imported") / "findsum"
    assert main(["import", str(release), "--output", str(folder)]) == 0
    return folder


def test_rows_keep_their_split_their_segments_and_their_bare_tuples(imported):
    dataset = open_dataset(imported)
    assert dataset.column("liquidity", "test", "company_id") == ["TEST0", "TEST1"]
    pair = next(dataset.pairs("liquidity", "train"))
    assert len(pair.reference_segments) == 3 and "replace_table" not in pair.reference and "$ " in pair.reference
    assert [(one.id, one.text) for one in pair.example.segments if "only part" in one.text] == [
        (f"part{part + 1}.0", f"only part{part} has this .") for part in range(3)
    ]
    cell = pair.example.tables[0].cells[0]
    assert (cell.value, cell.unit, cell.scale, cell.date) == (2390944, None, 0, "2020")
    assert pair.example.tables[0].tuples()[0][2] == TUPLE[2]


def test_fit_benchmark_stats_and_score_work_on_it(imported, run, tmp_path):
    selectors = tmp_path / "selectors.safetensors"
    assert run("fit", "--dataset", imported, "--output", selectors)[0] == 0
    assert run("stats", "--dataset", imported)[0] == 0
    status, out, error = run("benchmark", "--dataset", imported, "--selectors", selectors)
    assert status == 0 and "grounded" in out, error
    lines = (
        json.dumps({"id": pair.id, "text": pair.reference}) for pair in open_dataset(imported).pairs("roo", "test")
    )
    (tmp_path / "predictions.jsonl").write_text("\n".join(lines))
    status, out, _ = run(
        "score", tmp_path / "predictions.jsonl", "--dataset", imported, "--section", "roo", "--format", "json"
    )
    assert status == 0 and json.loads(out)["scores"]["rouge2"]["mean"] == 100


@pytest.mark.parametrize("method", ["cg", "tuples"])
def test_a_checkpoint_records_that_its_text_was_tokenised(imported, backbones, run, tmp_path, method):
    recipe = tiny.write_recipe(tmp_path / "recipe.toml", method=method, backbone=backbones / "led")
    status, _, error = run("train", "--recipe", recipe, "--dataset", imported, "--output", tmp_path / "run")
    assert status == 0, error
    model, filing = findsum.load_summarizer(tmp_path / "run"), findsum.read_filing(path_of(KETTLES))
    assert model.recipe.tokenised
    assert run("summarize", path_of(KETTLES), "--model", tmp_path / "run")[0] == 0
    if method == "cg":

        def inputs(example):
            return [model.networks[0].tokenizer.decode(one[1:-1]) for one in model.sources(Document(example))]

        first, second = inputs(next(open_dataset(imported).pairs("roo", "test")).example)
        assert "only part0" in first and "only part1" in second and "only part0" not in second
        raw = model._as_in_training(make_example(filing, "roo", "roo"))
        assert all(text.partition(":")[2].islower() and " ." in text for text in inputs(raw))


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        (
            "train_roo_segment_1*",
            lambda text: "\n".join(text.splitlines()[:-1]),
            "segment_1_input_2_1000.csv: it has no row 6",
        ),
        ("val_roo_all*", lambda text: text * 2, "no row 2, but val_roo_all_tuples"),
        ("test_roo_all*", lambda text: text[:-50], "tuples_diff_sec.txt, row 2: not in the release's layout"),
        ("test_roo_segment_0*", lambda text: text.replace("summary", "other", 1), "row 1: not in the release's layout"),
    ],
)
def test_misaligned_or_damaged_files_are_refused_with_file_and_row(release, tmp_path, refusal, name, change, cause):
    (path,) = shutil.copytree(release, tmp_path / "in").rglob(name)
    path.write_text(change(path.read_text()))
    assert cause in refusal("import", tmp_path / "in", "--output", tmp_path / "out")
    path.unlink()
    assert f"{path.name} is missing" in refusal("import", tmp_path / "in", "--output", tmp_path / "out")
    assert not (tmp_path / "out").exists()
