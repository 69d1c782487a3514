"""What a checkpoint's card says. The tests that train a checkpoint also run its card's snippet."""

import json
import re
import shutil
from dataclasses import replace

import pytest
import tiny
import yaml
from fake_hub import Repo
from stock import run_snippet
from support import ROOT

import findsum
from findsum.dataset.store import open_dataset
from findsum.errors import FindsumWarning
from findsum.metrics.scoring import Scorer
from findsum.models.checkpoint import read_manifest
from findsum.models.neural.backbones import licence_of
from findsum.models.neural.inputs import Piece
from findsum.models.neural.storage import load_neural, make_neural, network_from_backbone
from findsum.models.neural.studies import with_settings
from findsum.models.neural.tuple_pairs import description_scores
from findsum.models.recipes import load_recipe, make_recipe
from findsum.selection.document import Document
from findsum.selection.storage import DEFAULT, load_selectors
from findsum.training.card import render_card, rescored_card
from findsum.training.stock_use import example_input, saved_settings
from findsum.training.tasks import SummaryTask

RELEASED = ROOT / "tests" / "released" / "checkpoint"


@pytest.fixture(scope="module")
def pair(dataset):
    return next(open_dataset(dataset).pairs("roo", "train"))


def card_of(trained, name, licence=None, **settings):
    manifest, recipe = read_manifest(trained), load_recipe(name, settings)
    training = manifest.training | {"licences": {recipe.backbone: licence}}
    card = render_card(replace(manifest, recipe=recipe.model_dump(), training=training))
    return yaml.safe_load(card.split("---\n")[1]), card


def test_a_held_recipes_card_credits_the_decoding_and_not_the_training(trained):
    one_pass = {"tuple_source": "facts", "models": "shared", "repeat_figures": True}
    header, card = card_of(trained, "cg-led-roo", "apache-2.0", **one_pass, constrained=True)
    assert (header["pipeline_tag"], header["license"]) == ("summarization", "apache-2.0")
    for claim in ("because of findsum's decoding", "add next to nothing", "can write false figures"):
        assert claim in card
    for _, free in (card_of(trained, "cg-led-roo", **one_pass), card_of(trained, "cg-led-roo")):
        assert "can invent numbers" in free and "next to nothing" not in free and "figures are true" not in free
    assert "can force a wrong figure" in card_of(trained, "cg-led-roo")[1]


def test_a_choosers_card_says_where_training_did_not_help(trained):
    assert "not shown to beat" in card_of(trained, "best-roo")[1]
    assert "do not compare with the paper's" in card_of(trained, "draft-roo")[1]


def test_a_licence_is_the_one_that_the_backbones_card_states(trained, hub, backbones, tmp_path):
    hub.repos.setdefault(("model", "me/base"), Repo()).commit({"README.md": b"---\nlicense: mit\n---\n# Base"})
    assert (licence_of("me/base"), licence_of("me/none"), licence_of(str(backbones / "t5"))) == ("mit", None, None)
    for header, licence in [("license: other\r\nlicense_name: own", "own"), ("license: [", None), ("a: 1", None)]:
        (tmp_path / "README.md").write_bytes(f"---\r\n{header}\r\n---\r\n".encode())
        assert licence_of(str(tmp_path)) == licence
    header, card = card_of(trained, "best-roo", "<b>own</b>")
    assert "license" not in header and "own" in card and "<b>" not in card
    assert "is not known" in card_of(trained, "best-roo")[1]
    assert "\nlicense: mit\n" in (trained / "README.md").read_text("utf-8")


def test_the_second_column_scores_stock_generate(trained, dataset, pair):
    model = load_neural(trained)
    found = run_snippet(trained)
    texts = []
    for source in model.sources(Document(pair.example)):
        (output,) = found["model"].generate(**model.networks[0].batch([source]))
        texts.append(found["tokenizer"].decode(output, skip_special_tokens=True).strip())
    # A rerun's decoding keys are not in the saved config, so they change nothing here.
    task = SummaryTask(open_dataset(dataset), model.recipe)
    task.model = with_settings(model, beams=1, min_tokens=12)
    assert task.model.stock_parts_of([pair.example]) == [texts] != [task.model.parts(pair.example)]
    (judged,) = task.judge([pair])
    assert json.dumps(judged["stock_scores"]) == json.dumps(Scorer(pair, dates=False)("\n\n".join(texts)))
    test, card = read_manifest(trained).test, (trained / "README.md").read_text("utf-8")
    means = [f"{test[key]['rouge1']['mean']:.1f}" for key in ("scores", "stock_scores")]
    assert re.search(rf"\| R-1 +\| {means[0]} [^|]+\| {means[1]} ", card)


@pytest.mark.parametrize(
    ("source", "pattern"),
    [
        ("cells", r"Part 1: .+</s>( [^|;]+ \| [^|;]*\| [^|;]+ \| [\d-]+ ;)+"),
        ("figures", r"Part 1: .+</s> [^|;]+ \| \$[^|;]+ million, from \$[^|;]+ \| \d{4} ;.*"),
        ("facts", r"Results of operations for the year ended \w+ \d+, \d{4}\nFacts:\n[^:]+: \$.+\nSentences:\n.+"),
    ],
)
def test_the_cards_example_has_the_format_of_a_real_input(backbones, pair, source, pattern):
    settings = {"method": "cg", "tuple_source": source, "input_tokens": 700, "tuple_tokens": 200}
    recipe = make_recipe(tiny.RECIPE | settings | {"backbone": str(backbones / "bart")}, "test")
    network = network_from_backbone(recipe)
    real = make_neural(recipe, load_selectors(DEFAULT)["roo"], [network], None).sources(Document(pair.example))[0]
    example = example_input(recipe.model_dump(), chats=False)
    for text in (example, network.tokenizer.decode(real[1:-1])):
        assert re.fullmatch(pattern, text, re.S), text
    text, _, tables = example.partition("</s> ")
    assert network.tokenizer(example)["input_ids"] == network.source(text, (), [Piece((), tables)] if tables else None)


def test_a_released_checkpoint_keeps_its_files_and_its_card_gains_the_warning(tmp_path):
    before = read_manifest(RELEASED)
    training = before.training | {"saved": saved_settings(RELEASED)}
    after = replace(before, training=training, test=before.test | {"stock_scores": before.test["scores"]})
    with pytest.warns(FindsumWarning):
        card = rescored_card(shutil.copy(RELEASED / "README.md", tmp_path / "README.md"), before, after)
    assert card.count("## With stock transformers") == card.count("| stock generate") == 1
    assert "pass `no_repeat_ngram_size=0`" in card and card.count("library_name") == 1
    assert findsum.load_summarizer(RELEASED).recipe.no_repeat_ngram == 3


@pytest.mark.filterwarnings("ignore:\\s*The hypothesis contains 0 counts")
@pytest.mark.parametrize("written", ["sales rose to 5 million in the year", "to rose sales in 5 million year"])
def test_bleu_is_nltks_on_the_same_tokens(written):
    from nltk.translate.bleu_score import corpus_bleu

    pairs = [(written, "sales rose to 5 million in the last year"), ("costs fell by 2 million", "costs fell 2 million")]
    theirs = corpus_bleu([[wanted.split()] for _, wanted in pairs], [text.split() for text, _ in pairs])
    assert description_scores(pairs)[0]["bleu"] == pytest.approx(100 * theirs, abs=1e-6)
