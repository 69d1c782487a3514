import json
import re
import shutil
import subprocess
import sys
from collections import Counter

import pyarrow.parquet as pq
import pytest
from filelock import FileLock
from hypothesis import given
from hypothesis import strategies as st
from madeup import COMPANIES, relative_path
from support import FERRIES, FILINGS, KETTLES, SEEDS, path_of, read_markup, snapshot

import findsum
from findsum.dataset.example import reference_segments
from findsum.dataset.rows import make_row
from findsum.dataset.splits import company_ids, split_of
from findsum.dataset.store import FORMAT, open_dataset


def test_stock_load_dataset_works_without_our_code_and_streams(dataset):
    script = """
import sys
sys.modules["findsum"] = None
from datasets import load_dataset
for config in "roo", "liquidity":
    print({name: len(rows) for name, rows in load_dataset("findsum", config).items()})
print(next(iter(load_dataset("findsum", "roo", streaming=True)["train"]))["tables"][0]["cells"][0]["row_name"])
"""
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=dataset.parent, capture_output=True, text=True, check=True
    )
    assert done.stdout.splitlines() == ["{'train': 6, 'validation': 1, 'test': 2}"] * 2 + ["Northland"]


def test_the_package_imports_beside_a_built_dataset(dataset):
    subprocess.run([sys.executable, "-c", "import findsum; findsum.read_filing"], cwd=dataset.parent, check=True)


@pytest.mark.parametrize(("section", "processes"), [("roo", None), ("liquidity", 2)])
def test_the_builder_gives_the_rows_of_the_command(dataset, tmp_path, section, processes):
    from findsum.findsum import Findsum

    builder = Findsum(config_name=section, data_dir=FILINGS, cache_dir=str(tmp_path))
    builder.download_and_prepare(num_proc=processes)
    for split, rows in builder.as_dataset().items():
        assert rows.to_list() == pq.read_table(open_dataset(dataset).files[section][split][0]).to_pylist()


def test_the_builder_sees_an_added_filing(tmp_path):
    from findsum.findsum import Findsum

    (tmp_path / "in").mkdir()
    for count, company in enumerate((KETTLES, FERRIES), 1):
        shutil.copy(path_of(company), tmp_path / "in")
        builder = Findsum(config_name="roo", data_dir=tmp_path / "in", cache_dir=str(tmp_path / "cache"))
        builder.download_and_prepare()
        assert len(builder.as_dataset("train")) == count


def reworded(markup, filing, section):
    """The section's sentences, but for its table's caption, in other words and numbers and at another length."""
    for line in filing.sections[section].text.split("\n"):
        for sentence in re.findall(r"[A-Z][^.]{25,}?(?:\.\d[^.]*?)*[.](?= |$)", line):
            markup = markup.replace(
                sentence, "Quite another thing cost $77.7 million, up 41.2%, and nobody was at all surprised by it."
            )
    return markup


@pytest.mark.parametrize("section", ["roo", "liquidity"])
@pytest.mark.parametrize("company", COMPANIES[:3], ids=lambda company: company.house)
def test_replacing_the_target_changes_neither_the_input_nor_a_hidden_summary(company, section):
    before = findsum.read_filing(path_of(company))
    after = read_markup(reworded(path_of(company).read_text(), before, section))
    first, second = make_row(before, section), make_row(after, section)
    assert second["target"].count("$77.7 million") >= 3
    assert json.dumps([first["segments"], first["tables"]]) == json.dumps([second["segments"], second["tables"]])
    summarizer = findsum.load_summarizer()
    assert summarizer.summarize(before, section, hide=section) == summarizer.summarize(after, section, hide=section)


def test_the_targets_tables_stay_in_the_input(dataset):
    pair = next(open_dataset(dataset).pairs("roo", "train"))
    assert "replace_table_token_0_th" in pair.target and "replace_table_token_0_th" in pair.example.text
    assert "coastal towns" in pair.reference and "coastal towns" not in pair.example.text
    assert "Liquidity and Capital Resources" in pair.example.text


@given(
    st.lists(st.integers(1, 120), min_size=3, max_size=40), st.sampled_from([("roo", 2, 700), ("liquidity", 3, 1050)])
)
def test_the_reference_is_a_prefix_cut_at_sentence_ends(lengths, setting):
    section, count, cap = setting
    target = " ".join("Some" + " words" * (length - 1) + "." for length in lengths)
    segments = reference_segments(target, section)
    assert len(segments) == count and all(segment.endswith(".") for segment in segments)
    assert (
        target.startswith(" ".join(segments)) and min(cap - 120, sum(lengths)) <= len(" ".join(segments).split()) <= cap
    )


def test_splits_are_pinned_and_in_proportion():
    assert [split_of(company.cik) for company in COMPANIES[5:8]] == ["train", "validation", "test"]
    counts = Counter(split_of(f"{number:010d}") for number in range(10_000))
    assert 7850 < counts["train"] < 8150 and 900 < counts["test"] < 1100


def test_filings_under_one_company_folder_share_an_id():
    filings = [
        ("ACME", None, "a"),
        ("ACME", "0000000007", "b"),
        ("12", "0000000099", "c"),
        ("OTHER", None, "d"),
        (None, None, "e"),
    ]
    assert company_ids(filings) == ["0000000007", "0000000007", "0000000012", "OTHER", "e"]


def test_a_long_input_is_cut_from_its_longest_place(monkeypatch):
    monkeypatch.setattr("findsum.dataset.rows.MAX_INPUT_WORDS", 900)
    ids = [segment["id"] for segment in make_row(findsum.read_filing(path_of(KETTLES)), "roo")["segments"]]
    assert "notes.0" in ids and "item1A.0" in ids and "item1A.2" not in ids


def test_each_dropped_file_has_a_counted_reason(tmp_path, run):
    shutil.copytree(FILINGS, tmp_path / "in")
    shutil.copy(path_of(KETTLES), tmp_path / "in" / "copy.html")
    (tmp_path / "in" / "empty.html").touch()
    (tmp_path / "in" / "short.html").write_text(re.sub(r"We are exposed.*?too small", "", path_of(SEEDS).read_text()))
    status, output, error = run("build", tmp_path / "in", "--output", tmp_path / "out", "--format", "json")
    report = json.loads(output)
    assert status == 0 and "empty.html: the file is empty" in error
    assert report == json.loads((tmp_path / "out" / "build_report.json").read_text())
    assert {one["source"]: one["reasons"]["roo"] for one in report["dropped"]} == {
        "copy.html": "duplicate",
        "empty.html": "empty",
        "short.html": "short_input",
    }
    assert re.search(r"dropped: duplicate *\| *1 \| *1", (tmp_path / "out" / "README.md").read_text())


def test_workers_change_nothing(dataset, tmp_path, run):
    run("build", FILINGS, "--output", tmp_path / "out", "--workers", "2")
    assert snapshot(tmp_path / "out") == snapshot(dataset)


def test_a_rebuild_replaces_the_rows_and_keeps_the_users_files(dataset, tmp_path, run):
    folder = shutil.copytree(dataset, tmp_path / "out")
    (folder / "roo" / "mine.parquet").write_text("mine")
    run("build", FILINGS / relative_path(KETTLES).parts[0], "--output", folder)
    assert open_dataset(folder).column("roo", "train", "company") == [KETTLES.name]
    assert len(list((folder / "roo").iterdir())) == 2 and (folder / "roo" / "mine.parquet").read_text() == "mine"


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(28, "No space left on device")])
@pytest.mark.parametrize(
    "step", ["build.members", "build.render_card", "output.write_atomically", "collect.write_atomically"]
)
def test_a_failed_build_leaves_the_earlier_dataset_whole(dataset, tmp_path, refusal, monkeypatch, step, failure):
    def fail(*_):
        raise failure

    folder = shutil.copytree(dataset, tmp_path / "out", ignore=shutil.ignore_patterns(".*"))
    monkeypatch.setattr(f"findsum.dataset.{step}", fail)
    refusal("build", path_of(KETTLES), "--output", folder)
    assert snapshot(dataset).items() <= snapshot(folder).items()


def test_build_refuses_a_foreign_folder_a_busy_one_and_nothing_to_build(dataset, tmp_path, refusal):
    (tmp_path / "README.md").write_text("mine")
    assert "did not make" in refusal("build", FILINGS, "--output", tmp_path)
    assert "no filings here" in refusal("build", tmp_path, "--output", tmp_path / "out")
    with FileLock(dataset / ".findsum.lock"):
        assert "another build" in refusal("build", FILINGS, "--output", dataset)
    assert [path.name for path in tmp_path.iterdir()] == ["README.md"]


def test_a_newer_or_damaged_dataset_gets_one_line(dataset, tmp_path, refusal):
    folder = shutil.copytree(dataset, tmp_path / "out")
    next((folder / "roo").glob("test*")).write_text("broken")
    assert "missing or damaged" in refusal("stats", "--dataset", folder)
    card = folder / "README.md"
    card.write_text(card.read_text().replace(f"findsum_format: {FORMAT}", "findsum_format: 99"))
    assert "upgrade findsum" in refusal("stats", "--dataset", folder)
    assert "no dataset here" in refusal("stats", "--dataset", tmp_path)
