"""What earlier releases stored must still open. `released/` holds one of each format, of version 1."""

import json

import pytest
from madeup.uk import sections
from support import KETTLES, ROOT, path_of

import findsum
from findsum.dataset.store import open_dataset
from findsum.facts.accounts import Accounts

RELEASED = ROOT / "tests" / "released"


def test_a_dataset_without_tags_gives_its_facts_by_their_labels():
    pairs = {pair.company_id: pair for pair in open_dataset(RELEASED / "dataset").pairs("roo", "train")}
    example, right = pairs[KETTLES.cik].example, KETTLES.accounts(2023)
    assert not any(cell.tag for table in example.tables for cell in table.cells)
    items = Accounts(example).standard
    found = [items[name].current.amount / 1000 for name in ("revenue", "net_income", "total_assets")]
    assert found == [right["revenue"], right["net"], right["assets"]]


def test_released_selectors_rank_about_as_well_as_they_did(run):
    def scores(model):
        arguments = ("--dataset", RELEASED / "dataset", "--split", "train", "--section", "roo", "--format", "json")
        models = json.loads(run("benchmark", *arguments, "--models", model)[1])["sections"]["roo"]["models"]
        return {name: one["mean"] for name, one in models[str(model)]["scores"].items()}

    found = scores(RELEASED / "selectors.safetensors")
    # What the release that stored them scored.
    assert found["rouge1"] > 53.0 - 1 and found["ns"] > 59.9 - 1


def test_a_released_checkpoint_writes():
    pytest.importorskip("torch", reason="needs the train extra")
    summary = findsum.load_summarizer(RELEASED / "checkpoint").summarize(findsum.read_filing(path_of(KETTLES)))
    assert summary.text.strip()


def test_a_released_narrative_ranker_finds_the_narrative(tmp_path):
    parts = sections(7)
    (tmp_path / "report.txt").write_text(" ".join(parts.values()), "utf-8")
    assert (
        parts["chairman"]
        in findsum.load_extractor(RELEASED / "ranker.safetensors").extract(tmp_path / "report.txt").text
    )
