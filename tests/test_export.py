import json
import runpy
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
from support import ROOT, snapshot

import findsum
from findsum.dataset.store import open_dataset
from findsum.metrics.number_metrics.number_sets import numbers_in
from findsum.models.export import Export, records_of
from findsum.models.prompts import brief_of
from findsum.records import Segment
from findsum.selection.document import Document
from findsum.selection.storage import DEFAULT, load_selectors

pytestmark = pytest.mark.filterwarnings("ignore:too few companies", "ignore:.*have no ids")


@pytest.fixture(scope="module")
def selectors():
    return load_selectors(DEFAULT)["roo"]


@pytest.fixture(scope="module")
def pair(dataset):
    return next(open_dataset(dataset).pairs("roo", "test"))


@pytest.fixture
def export(dataset, tmp_path, run):
    def records(*flags, section="roo", split="test"):
        arguments = ("--dataset", dataset, "--section", section, "--split", split, "--output", tmp_path / "inputs")
        assert run("export", *arguments, *flags)[0] == 0
        return list(map(json.loads, (tmp_path / "inputs" / f"{split}.jsonl").read_text().splitlines()))

    return records


@pytest.mark.parametrize("kind", ["facts", "cg", "text"])
@pytest.mark.parametrize("segments", [False, True], ids=["whole", "segments"])
def test_exported_summaries_score_100(export, dataset, kind, segments):
    records = export("--input", kind, "--words", 300, *["--segments"] * segments, section="liquidity")
    assert len(records) == 2 * (3 if segments else 1) and list(records[0])[:2] == ["document", "summary"]
    assert all(100 < len(record["document"].split()) <= 310 for record in records)
    predictions = [record | {"prediction": record["summary"]} for record in records]
    assert findsum.score(predictions, dataset, section="liquidity").means["rougeL"] == 100


@pytest.mark.parametrize("kind", ["facts", "cg", "text"])
def test_an_input_does_not_depend_on_the_reference(pair, selectors, kind):
    other = replace(pair, target="Nothing.", reference_segments=("Nothing.", "At all."))
    what = Export("roo", kind, 500, True, False, None)
    ours, theirs = ([record["document"] for record in records_of(one, what, selectors)] for one in (pair, other))
    assert ours == theirs and [text.partition("\n")[0] for text in ours] == ["Part 1 of 2:", "Part 2 of 2:"]


def test_supported_summaries_have_only_their_inputs_numbers(export, refusal, dataset):
    def lacking(records):
        return [numbers_in(one["summary"]) - numbers_in(one["document"]) for one in records]

    assert any(lacking(export("--words", 200)))
    for split in ("validation", "test"):
        assert export("--words", 200, "--supported", split=split) == export("--words", 200, split=split)
    records = export("--words", 200, "--supported", "--limit", 2, split="train")
    assert all(numbers_in(record["summary"]) for record in records)
    assert not any(lacking(records))
    assert "goes with --input facts" in refusal(
        "export", "--dataset", dataset, "--section", "roo", "--input", "cg", "--supported"
    )


def test_each_segment_gets_its_own_text_and_a_whole_summary_gets_both(pair, selectors):
    segments = tuple(Segment(f"item1.{index}", f"{word} {word}") for index, word in enumerate("abcde"))
    pair = replace(pair, example=replace(pair.example, segments=segments))
    selectors = replace(selectors, mmrg=[["item1.4", "notes.0", "item1.2"], ["item1.3", "item1.4"]])

    def inputs(by_segment, words):
        records = records_of(pair, Export("roo", "text", words, by_segment, False, None), selectors)
        return [record["document"].split("\n")[by_segment:] for record in records]

    assert inputs(True, 5) == [["a", "c c", "e e"], ["a", "d d", "e e"]]
    assert inputs(False, 4) == [["d d", "e e"]]


def test_cg_ends_with_the_papers_tuples(export, pair):
    *text, tuples = export("--input", "cg", "--words", 600)[0]["document"].split("\n")
    every = {" | ".join(one[:4]).rstrip("| ") for table in pair.example.tables for one in table.tuples()}
    assert set(tuples.removesuffix(" ;").split(" ; ")) <= every and 150 < len(tuples.split()) <= 200
    assert text and " | " not in "".join(text)


def test_chat_messages_are_the_prompt_that_our_models_get(export, pair, selectors):
    messages = export("--chat")[0]["messages"]
    assert messages[:-1] == brief_of(Document(pair.example), selectors).within(1000, 2000).messages()
    assert messages[-1] == {"role": "assistant", "content": pair.reference}


def test_export_needs_only_the_core_install_and_stock_datasets_reads_it(dataset, tmp_path):
    script = """
import sys
from findsum.cli import main
for kind in "facts", "cg":
    assert main(["export", "--dataset", sys.argv[1], "--section", "roo", "--input", kind, "--limit", "2"]) == 0
assert not sys.modules.keys() & {"torch", "transformers", "accelerate", "pydantic", "sacrebleu"}
from datasets import load_dataset
print(load_dataset("inputs").num_rows)
"""
    done = subprocess.run([sys.executable, "-c", script, dataset], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.endswith("{'train': 2, 'validation': 1, 'test': 2}\n"), done.stderr


def test_an_export_replaces_only_an_export_and_only_when_it_is_whole(export, dataset, tmp_path, run, refusal):
    folder, arguments = tmp_path / "inputs", ("export", "--dataset", dataset, "--section", "roo", "--input", "text")
    assert run(*arguments, "--output", folder)[0] == 0
    export("--input", "text")
    before = snapshot(folder)
    assert sorted(map(str, before)) == ["README.md", "test.jsonl"]
    broken = tmp_path / "broken"
    shutil.copytree(dataset, broken)
    next(broken.glob("roo/test-*")).write_bytes(b"")
    assert "damaged" in refusal(*arguments, "--dataset", broken, "--output", folder)
    assert snapshot(folder) == before
    assert "did not make" in refusal(*arguments, "--output", broken)


def test_the_stock_trainer_example_trains_and_scores(dataset, backbones, tmp_path, run, monkeypatch, capsys):
    (tmp_path / "findsum").symlink_to(dataset)
    monkeypatch.chdir(tmp_path)
    assert run("export", "--section", "roo", "--words", 60, "--limit", 2)[0] == 0
    monkeypatch.setattr(sys, "argv", ["stock_trainer.py", str(backbones / "bart")])
    names = runpy.run_path(str(ROOT / "examples" / "stock_trainer.py"))
    assert names["trainer"].state.global_step == 3 and "'ns': " in capsys.readouterr().out
    status, table, _ = run("benchmark", "--section", "roo", "--predictions", "predictions.txt", "--models", "lead")
    assert status == 0 and "\npredictions.txt " in table
