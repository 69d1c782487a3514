"""What earlier releases stored must still open. `released/` holds one of each earlier format."""

import json

import pytest
from madeup.uk import sections
from support import KETTLES, ROOT, path_of

import findsum
from findsum.dataset.example import read_example
from findsum.dataset.rows import completed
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


@pytest.mark.parametrize("section", ["roo", "liquidity"])
def test_a_dataset_of_format_2_gets_the_plain_text_columns_as_it_is_read(section):
    rows = list(open_dataset(RELEASED / "dataset-2").rows(section, "test"))
    assert len(rows) == 2 and not {"section", "document", "summary"} & rows[0].keys()
    for stored, row in ((row, completed(row, section)) for row in rows):
        assert row.items() >= stored.items() and row["summary"] == "\n".join(stored["reference_segments"])
        assert read_example(stored).section == section and "| Total assets | " in row["document"]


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
