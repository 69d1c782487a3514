"""Checkpoints that rate candidate sentences, on both tracks. Every company and figure is made up."""

import json
import re
import subprocess
import sys

import pytest
import tiny
import torch
from provenance import assert_grounded
from stock import assert_snippet_is_what_was_scored
from support import FILINGS, KETTLES, ROOT, path_of, read_markup
from test_draft import POLICY, REVENUE, markup

import findsum
from findsum import train
from findsum.cli import main
from findsum.dataset.example import make_example
from findsum.dataset.store import open_dataset
from findsum.models.base import summarize_example
from findsum.models.candidates import Candidate
from findsum.models.candidates.draft import ALSO, DraftSlate
from findsum.models.candidates.note import NoteSlate
from findsum.models.checkpoint import read_manifest
from findsum.models.neural.backbones import led_from_bart
from findsum.models.neural.chooser import ANSWERS
from findsum.models.neural.storage import make_neural, network_from_backbone
from findsum.models.recipes import load_recipe, shipped_names
from findsum.models.summary import Summary
from findsum.selection.document import Document
from findsum.selection.storage import DEFAULT, load_selectors
from findsum.training.launch import make_accelerator
from findsum.training.stock_use import example_input

pytestmark = pytest.mark.usefixtures("shared_readings")

OURS = [name for name in shipped_names() if name.startswith(("best-", "draft-"))]
TINY = {"steps": 1, "batch_size": 4, "input_tokens": 48, "train_rows": 1, "validation_rows": 1, "test_rows": 1}
OF_EACH_SPLIT = ("9990000001", "9990000012", "9990000010")


@pytest.fixture(scope="module")
def selectors():
    return load_selectors(DEFAULT)


@pytest.fixture(scope="module")
def two_years(tmp_path_factory):
    """A folder with a company of each split, each with a copy of its filing that is dated a year before."""
    folder = tmp_path_factory.mktemp("years")
    for cik in OF_EACH_SPLIT:
        (path,) = (FILINGS / cik).glob("*/*/*")
        text = path.read_text()
        earlier = re.sub(r"\b202(\d)(?=\b|\d{4}\b)", lambda year: f"202{int(year[1]) - 1}", text).replace(
            "-24-", "-23-"
        )
        for year, own in (("24", text), ("23", earlier)):
            copy = folder / "filings" / cik / "10-K" / path.parent.name.replace("-24-", f"-{year}-") / path.name
            copy.parent.mkdir(parents=True)
            copy.write_text(own)
    assert main(["build", str(folder / "filings"), "--output", str(folder / "findsum"), "--workers", "1"]) == 0
    return folder


@pytest.fixture(scope="module")
def generator(train_once):
    return train_once("tuples", "t5", tuple_source="facts", beams=1)


def arguments(name, folder, backbone, output, **settings):
    changes = (f"--set={key}={value}" for key, value in (TINY | {"backbone": backbone} | settings).items())
    return ["--recipe", name, "--dataset", folder / "findsum", "--selectors", DEFAULT, "--output", output, *changes]


def chooser(backbone, selectors, **settings):
    recipe = load_recipe("best-roo", {"backbone": str(backbone)} | settings)
    return make_neural(recipe, selectors["roo"], [network_from_backbone(recipe)], None)


def draft_slate(selectors, *results, notes=()):
    filing, previous = read_markup(markup(2023, notes=notes)), read_markup(markup(2022, *results))
    document = Document(make_example(filing, "roo", "roo"))
    return filing, DraftSlate(document, selectors["roo"], make_example(previous, "roo", None))


def written(slate, rate):
    return Summary(tuple(slate.blocks([float(rate(one)) for one in slate.candidates], None)))


def test_our_recipes_cover_both_tracks_methods_backbones_and_sections():
    recipes = [load_recipe(name) for name in OURS]
    assert len({(one.previous, one.method, one.backbone, one.section) for one in recipes}) == len(OURS) == 16
    for name, recipe in zip(OURS, recipes, strict=True):
        assert recipe.chooses and recipe.previous == name.startswith("draft") and name.endswith(recipe.section)
        assert not recipe.generator or load_recipe(recipe.generator).tuple_source == "facts"


@pytest.mark.parametrize("name", OURS)
def test_each_recipe_trains_and_is_pushed(run, two_years, backbones, generator, hub, tmp_path, name):
    backbone = backbones / ("bigbird" if "bigbird" in name else "led")
    settings = {"generator": generator} if "gcg" in name else {}
    given = arguments(name, two_years, backbone, tmp_path / "run", **settings)
    assert run("train", *given, "--push-to-hub", "me/model")[0] == 0
    model = findsum.load_summarizer("me/model")
    last, this = map(findsum.read_filing, sorted((two_years / "filings" / OF_EACH_SPLIT[0]).glob("*/*/*")))
    summary = model.summarize(this, previous=last if model.recipe.previous else None)
    assert summary.numbers and all(number.supported for number in summary.numbers)
    assert_snippet_is_what_was_scored(tmp_path / "run", model.networks[0])
    assert ("track:previous" in read_manifest(tmp_path / "run").test["signature"]) == model.recipe.previous


def test_a_draft_checkpoint_from_accelerate_launch(run, refusal, two_years, backbones, tmp_path):
    folder, dataset = tmp_path / "run", two_years / "findsum"
    launch = [sys.executable, "-m", "accelerate.commands.accelerate_cli", "launch", "--cpu", "--num_processes=1"]
    given = arguments("draft-roo", two_years, backbones / "led", folder)
    done = subprocess.run([*launch, ROOT / "train.py", *given], capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    card = (folder / "README.md").read_text("utf-8")
    for words in ("writes no sentence", "writes no summary", "random ratings", "no network", "--previous last-year"):
        assert words in card

    last, this = sorted((two_years / "filings" / OF_EACH_SPLIT[0]).glob("*/*/*"))
    status, out, _ = run("summarize", this, "--model", folder, "--previous", last, "--format", "json")
    assert status == 0 and json.loads(out)["gaps"]
    assert "needs --previous" in refusal("summarize", this, "--model", folder)
    assert "needs --previous" in refusal("benchmark", "--dataset", dataset, "--section", "roo", "--models", folder)

    with pytest.warns(UserWarning, match="too few"):
        results = findsum.benchmark([folder], dataset, section="roo", baseline="draft", previous=True)
    stored = read_manifest(folder).test
    for key, name in (("scores", str(folder)), ("no_network_scores", "draft")):
        assert stored[key]["rouge2"]["mean"] == pytest.approx(results[name].means["rouge2"])


def test_the_papers_task_never_reads_last_year(two_years, backbones, selectors):
    model = chooser(backbones / "led", selectors)
    pair = next(one for one in open_dataset(two_years / "findsum").pairs("roo", "train") if one.previous_summary)
    assert not any("Last year" in one.question() for one in model.slate_of(pair).candidates)
    with pytest.raises(findsum.FindsumError, match="can use the previous filing"):
        model.summarize(findsum.read_filing(path_of(KETTLES)), previous=pair.previous_summary)


def test_ratings_that_repeat_the_guesses_give_the_default_summary_and_others_change_it(selectors):
    example = make_example(findsum.read_filing(path_of(KETTLES)), "roo", "roo")
    slate, default = (
        NoteSlate(Document(example), selectors["roo"]),
        summarize_example(findsum.load_summarizer(), example),
    )
    assert written(slate, lambda one: (one.tenths + 0.5) / 10).text == default.text
    assert len(written(slate, lambda _: 0).numbers) < len(written(slate, lambda _: 1).numbers)


def test_a_refused_sentence_becomes_a_gap_and_takes_with_it_what_leans_on_it(selectors):
    leaning = "These costs are recorded when the goods that they relate to are sold."
    _, slate = draft_slate(selectors, f"{REVENUE}.", f"{POLICY} {leaning}")
    assert f"{POLICY} {leaning}" in written(slate, lambda _: 1).text
    summary = written(slate, lambda one: one.sentence != POLICY)
    assert "Revenue decreased" in summary.text and "consists" not in summary.text and leaning not in summary.text
    assert any(POLICY in one.previous for one in summary.gaps)


def test_no_rating_brings_back_last_years_reason_or_figure(selectors):
    told = "Our bakers in Lisbon won a prize, and we put $70.4 million into their work."
    filing, slate = draft_slate(selectors, f"{REVENUE}, primarily due to our launch in Lisbon.", told)
    summary = written(slate, lambda _: 1)
    assert_grounded(summary, filing)
    assert "Lisbon" not in summary.text and "$100.4" not in summary.text and "secret" not in summary.text
    assert ALSO in summary.text and "Cost of revenue was $72.9 million" in summary.text.partition(ALSO)[0]


def test_a_draft_has_a_figure_even_if_all_of_them_are_refused(selectors):
    counted = "We report our results in three segments."
    _, slate = draft_slate(selectors, counted, notes=[counted])
    summary = written(slate, lambda one: (one.sentence == counted) + 0.1 * ("net loss" in one.sentence.lower()))
    assert counted in summary.text
    assert summary.text.count(" million in 2023") == 1 and "Net loss was $1.9 million" in summary.text


def test_a_candidates_share_counts_a_facts_numbers_and_a_quotes_words_too():
    reference = "Sales rose to $12.5 million. We opened nine shops."
    assert Candidate("fact", "Revenue was $12.5 million, compared to $9.1 million.", 0).share_in(reference) == 0.5
    assert Candidate("quote", "Turnover reached $12.5 in all.", 0).share_in(reference) == pytest.approx(0.6)
    assert Candidate("kept", "We opened nine shops.", 0).share_in(reference) == 1


@pytest.mark.parametrize("kind", ["bigbird", "t5", "chat"])
def test_a_network_learns_ratings_and_stock_generate_agrees(backbones, selectors, tmp_path, kind):
    settings = {"steps": 40, "learning_rate": 1e-2, "batch_size": 3, "dropout": 0, "lora_rank": 0}
    model = chooser(backbones / kind, selectors, **settings)
    network = model.networks[0]
    wanted = {"Rain fell all day. " * 3: "none", "Revenue": "all", "$5 in 2023": "half"}
    questions = model.questions([Candidate("quote", text, 0.5) for text in wanted])
    samples = list(zip(questions, map(network.target, wanted.values()), strict=True))
    train.train_network(make_accelerator(network.recipe), network, samples * 4, samples, tmp_path)
    shares = [ANSWERS[one] for one in wanted.values()]
    assert model.ratings(questions) == pytest.approx(shares, abs=0.15)
    network.save(tmp_path / "saved")
    assert chooser(tmp_path / "saved", selectors, lora_rank=0).stock_ratings(questions) == shares


def test_the_cards_example_has_the_format_of_a_real_input(selectors):
    _, slate = draft_slate(selectors, "Our bakers won a prize, and we put $70.4 million into their work.")
    real = next(one.question() for one in slate.candidates if one.last_year)
    for text in (real, example_input(load_recipe("draft-roo").model_dump(), chats=False)):
        assert re.fullmatch(r"repeated fact \d: [\w ]+: \$.+ in 2023, \$.+ in 2022; .+\. Last year: Our .+", text)


def test_an_led_can_keep_only_the_first_layers_of_bart():
    bart = tiny.make_model("bart", encoder_layers=3, decoder_layers=3)
    led = led_from_bart(bart, 16, layers=2)
    assert (len(led.get_encoder().layers), len(led.get_decoder().layers)) == (2, 2)
    assert torch.equal(led.get_decoder().layers[1].fc1.weight, bart.get_decoder().layers[1].fc1.weight)
