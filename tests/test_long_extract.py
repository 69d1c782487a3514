import json

import pytest
import tiny
from madeup.uk import write_fns
from stock import assert_snippet_is_what_was_scored
from support import KETTLES, path_of

import findsum
from findsum.dataset.fns import Gold, Summarized
from findsum.filings.uk_reports import Report
from findsum.models.narrative.long_extract import chosen_gold
from findsum.models.recipes import load_recipe


@pytest.fixture(scope="module")
def fns(tmp_path_factory):
    return write_fns(tmp_path_factory.mktemp("fns"), 6, 2)


def test_the_recipe_has_table_2():
    recipe = load_recipe("t5-long-extract")
    assert (recipe.backbone, recipe.input_tokens, recipe.target_tokens) == ("google-t5/t5-small", 4096, 64)
    assert (recipe.batch_size, recipe.warmup_ratio, recipe.learning_rate, recipe.epochs) == (1, 0.1, 5e-5, 12)


def test_the_gold_summary_to_learn_from():
    words = [f"w{at}" for at in range(900)]

    def chosen(*spans, broken=None, limit=500):
        golds = tuple(Gold(at, words[a:b], a, at != broken, True) for at, (a, b) in enumerate(spans))
        found = chosen_gold(Summarized("", Report(" ".join(words)), golds), lambda text: text.split() * 2, limit)
        return found and found.number

    assert chosen((0, 400), (200, 350), (300, 340)) == 1
    assert chosen((0, 400), (200, 350), broken=1) == chosen((0, 400), (200, 350), limit=400) == 0
    assert chosen((0, 99)) is None


@pytest.mark.parametrize("kind", ["t5", "led", "bigbird"])
def test_train_push_download_and_extract(fns, backbones, hub, run, refusal, tmp_path, kind):
    settings = {"method": "narrative", "section": "narrative", "input_tokens": 1024, "validate_every": "epoch"}
    settings |= {"backbone": backbones / kind, "train_rows": 6, "batch_size": 1, "steps": "all", "epochs": 2}
    recipe = tiny.write_recipe(tmp_path / "recipe.toml", **settings)
    arguments = ("--dataset", fns, "--output", tmp_path / "run", "--push-to-hub", "me/model", "--format", "json")
    status, out, error = run("train", "--recipe", recipe, *arguments)
    assert status == 0, error
    (network,) = json.loads(out)["networks"]
    losses, samples = network["validation_loss"], network["samples"]
    assert list(losses) == ["0", str(samples), str(2 * samples)] and losses[str(2 * samples)] < losses["0"]
    assert b"R-SU4" in hub.repos["model", "me/model"].files["README.md"]
    report = next(fns.glob("validation/annual_reports/*"))
    text = json.loads(run("narrative", report, "--model", "me/model", "--format", "json")[1])["text"]
    model = findsum.load_extractor(tmp_path / "run")
    assert text in report.read_text("utf-8") and text == model.extract(report).text
    assert_snippet_is_what_was_scored(tmp_path / "run", model.network)
    assert "findsum narrative" in refusal("summarize", path_of(KETTLES), "--model", tmp_path / "run")
