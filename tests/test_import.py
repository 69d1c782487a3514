"""On files made to the official release's layout, from the made-up filings."""

import csv
import json
import shutil

import pytest
import tiny
from hypothesis import given
from hypothesis import strategies as st
from support import KETTLES, path_of, read_markup, report, table

import findsum
from findsum.cli import main
from findsum.dataset.example import SEGMENT_COUNTS, make_example
from findsum.dataset.store import open_dataset
from findsum.dataset.tokenised import SEPARATOR, as_released, sentence_lines, tokenise
from findsum.language.sentences import sentences
from findsum.selection.document import Document

TUPLE = ["current assets", "", "2.4 & 2,390,944", "2020", 2, 1]


def tuples_of(table):
    """Between two neighbours in a row stands their difference, with the first's date and the second's position."""
    found, last = [], None
    for cell in table.cells:
        if not cell.value:
            continue
        text = cell.text.strip("$() -")
        size = float(text.replace(",", "").strip("%)"))
        power = (len(str(int(size))) - 1) // 3
        rounded, name = round(size / 1000**power, 1) if power else size, cell.row_name.lower().replace(" > ", " & ")
        if last and last[0].row == cell.row:
            found.append([name, "", f"{round(abs(rounded - last[1]), 1):g}", found[-1][3], cell.row, cell.column])
        found.append(
            [name, "", f"{rounded:g} & {text}" if power else text, (cell.date or "")[:4], cell.row, cell.column]
        )
        last = cell, rounded
    return found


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


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Sales rose in 2019. The increase was 5%.", "sales rose in 2019. the increase was 5 % ."),
        ("We bought Made-Up, Inc. and Ferry Corp. in 2019.", "we bought made-up , inc. and ferry corp. in 2019 ."),
        ("The Company’s U.S. sales: $1,250.5 million.", "the company 's u.s. sales : $ 1,250.5 million ."),
        ("It was $1.50. Zinc. See Item 1A (“Risks”).", "it was $ 1.50 . zinc . see item 1a ( “ risks ” ) ."),
        ("Kettles, Inc., and/or a 10-K", "kettles , inc. , and/or a 10-k"),
    ],
)
def test_text_gets_the_releases_tokens(text, tokens):
    assert tokenise(text) == tokens


@given(st.lists(st.sampled_from([*"aZ1 .,$%'(-/:\n", "Inc", "2019", "U.S", "’s"])).map("".join))
def test_tokenising_moves_only_spaces(text):
    assert "".join(tokenise(text).split()) == "".join(text.lower().replace("’", "'").split())


def test_a_sentence_may_end_in_a_stop_that_is_no_token():
    lines = ["it rose in 2019.", "kettles inc. and ferry corp. paid $ 1.5 to seeds inc.", "the rest fell .", "so"]
    assert sentence_lines(" ".join(lines)).splitlines() == lines


def test_a_tokenised_sentence_may_end_in_a_year():
    assert sentences("it fell in 2019. we repaid it . so") == ["it fell in 2019.", "we repaid it .", "so"]


ROWS = [
    ["cash", "", "56.4 & 56,427", "2023", 1, 1],
    ["cash", "", "9.2", "2023", 1, 2],
    ["cash", "", "47.2 & 47,151", "2022", 1, 2],
    ["stockholders equity net", "", "2 & 2,012,729", "2023", 2, 1],
    ["stockholders equity net", "", "870", "2023", 2, 2],
    ["stockholders equity net", "", "872", "2022", 2, 2],
]


def imported_row(folder, summaries, tuples):
    folder.mkdir()
    for part, summary in enumerate(summaries):
        (folder / f"test_roo_segment_{part}_input_2_1000.csv").write_text(f"document,summary\nsome text .,{summary}\n")
    record = {"stock_name": "KETL", "report_id": "9990000001-24-000001", "mda_result_tables": [tuples]}
    empty = dict.fromkeys(("before_mda_tables", "mda_before_result_tables", "mda_after_result_tables"), ())
    (folder / "test_roo_all_tuples_diff_sec.txt").write_text(json.dumps(record | empty | {"after_mda_tables": []}))
    assert main(["import", str(folder), "--output", str(folder.with_name("findsum"))]) == 0
    return next(open_dataset(folder.with_name("findsum")).pairs("roo", "test"))


def test_differences_get_a_column_of_their_own_unless_they_mix_scales(tmp_path):
    cells = imported_row(tmp_path / "in", ["a .", "b ."], ROWS).example.tables[0].cells
    assert [(one.text, one.column_name, one.row, one.column) for one in cells] == [
        ("56.4 & 56,427", "", 1, 1),
        ("47.2 & 47,151", "", 1, 2),
        ("9.2", "change", 1, 5),
        ("2 & 2,012,729", "", 2, 1),
        ("872", "", 2, 2),
    ]


def test_a_raw_filing_gets_the_cells_that_an_import_gives(tmp_path):
    rows = table("|2023|2022", "Cash|$56,427|$47,151", "Stockholders’ equity, net|2,012,729|(872)")
    example = make_example(read_markup(report(statements=f"<p>(In thousands)</p>{rows}")), "roo", None)
    raw = as_released(example, [[], []]).tables[0].cells
    cells = imported_row(tmp_path / "in", ["a .", "b ."], ROWS).example.tables[0].cells
    assert [(one.row_name, one.text, one.value, one.date) for one in raw] == [
        (one.row_name, one.text, one.value, one.date) for one in cells
    ]


def test_a_sentence_that_two_segments_share_is_whole_in_the_target(tmp_path):
    pair = imported_row(tmp_path / "in", ["it fell in 2019. we repaid", "the loan ."], ROWS)
    assert pair.target == "it fell in 2019.\nwe repaid the loan ."
    assert pair.reference_segments == ("it fell in 2019. we repaid", "the loan .")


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


def test_an_imported_row_has_plain_text_columns_and_exports_its_own_selection(imported, tmp_path, run, refusal):
    row = next(open_dataset(imported).rows("roo", "test"))
    assert row["summary"] == " ".join(row["reference_segments"]) and "replace_table" not in row["summary"]
    assert all(text in row["document"] for text in ("only part0", "only part1", "| current assets | 2.4 & 2,390,944 |"))
    arguments = ("export", "--dataset", imported, "--section", "roo", "--output", tmp_path / "inputs")
    assert run(*arguments, "--input", "cg", "--segments", "--split", "test")[0] == 0
    first, second, *_ = (tmp_path / "inputs" / "test.jsonl").read_text().splitlines()
    assert "part0" in first and "part1" not in first and "part1" in second and "part0" not in second
    assert "--input cg" in refusal(*arguments)
