"""Briefs, supported targets, decoding held to the item, mending, and chat models."""

import json
import random
from dataclasses import replace

import pytest
import tiny
import torch
import transformers
from stock import assert_snippet_is_what_was_scored
from support import KETTLES, income, path_of, read_markup, report

import findsum
from findsum import train
from findsum.checking.checker import Checker
from findsum.dataset.example import make_example
from findsum.dataset.store import open_dataset
from findsum.language.quantities import quantities
from findsum.models.neural.grammar import Grammar, Point, points_of, wordings_of, wordings_with
from findsum.models.neural.mending import mended
from findsum.models.neural.storage import make_neural, network_from_backbone
from findsum.models.neural.targets import supported_target
from findsum.models.prompts import brief_of
from findsum.models.recipes import make_recipe
from findsum.selection.document import Document
from findsum.selection.storage import DEFAULT, load_selectors
from findsum.training.launch import make_accelerator

pytestmark = pytest.mark.usefixtures("shared_readings")

FILING = path_of(KETTLES)
FACTS = {"tuple_source": "facts", "input_tokens": 700, "tuple_tokens": 300, "target_tokens": 160, "beams": 1}


@pytest.fixture(scope="module")
def example():
    statements = income(
        "Revenue|$ 123,456|$ 110,000",
        "Cost of revenue|70,100|80,250",
        "Net income (loss)|$ 4,321|$ (4,000)",
    )
    return make_example(read_markup(report("<p>The made-up company opened 37 shops.</p>", statements)), "roo", "roo")


@pytest.fixture(scope="module")
def brief(example):
    return brief_of(Document(example), load_selectors(DEFAULT)["roo"])


def fact(brief, name):
    return next(one for one in brief.facts if one.name == name)


def model_of(backbone, section="roo", **settings):
    recipe = make_recipe(
        tiny.RECIPE | FACTS | {"method": "cg", "backbone": str(backbone), "section": section} | settings, ""
    )
    return make_neural(recipe, load_selectors(DEFAULT)[section], [network_from_backbone(recipe)], None)


def test_a_brief_gives_each_fact_with_its_periods_and_direction(brief):
    assert "2023" in brief.title
    assert fact(brief, "cost of revenue").statement.startswith("cost of revenue: $70 million")
    assert "$80 million in 2022; decreased" in fact(brief, "cost of revenue").statement
    assert fact(brief, "net income").statement == "net income: $4.3 million in 2023, net loss of $4.0 million in 2022."


@pytest.mark.parametrize(
    ("sentence", "allowed"),
    [
        ("Cost of revenue decreased to $70 million in 2023 from $80 million in 2022.", True),
        ("Cost of revenue increased to $70 million in 2023 from $80 million in 2022.", False),
        ("Cost of revenue decreased to $80 million in 2023 from $70 million in 2022.", False),
        ("Cost of revenue was $70 million in 2022.", False),
        ("Cost of revenue was $70 billion in 2023.", False),
        ("Cost of revenue was $4.3 million in 2023.", False),
        ("Net income was $4.3 million in 2023, compared to net loss of $4.0 million in 2022.", True),
        ("Net income was $4.3 million in 2023, compared to $4.0 million in 2022.", False),
    ],
)
def test_an_item_allows_only_its_own_figures_periods_and_direction(brief, sentence, allowed):
    assert bool(Grammar(points_of(brief)).said_in(sentence)) == allowed


def test_the_checker_finds_no_wording_wrong(brief, example):
    checker, wordings = Checker(example), [one for line in brief.facts for one in wordings_of(line)]
    for wording in random.Random(0).sample(wordings, 40):
        assert not any(number.wrong for number in checker.check(wording)), wording


def test_a_point_is_made_once_and_its_parts_come_right_after_it():
    first, other = Point("", ("Up 1.5.", "Rose.")), Point("", ("Flat.",))
    grammar = Grammar([first, other, Point("", ("Why.",), after=first)])
    assert [text for _, text in grammar.said_in("Up 1.5. Why. Flat. Rose.")] == ["Up 1.5.", "Why.", "Flat."]
    assert [text for _, text in grammar.said_in("Rose. Flat. Why.")] == ["Rose.", "Flat."]
    assert [grammar.is_complete(text) for text in ("Up 1.", "Up 1.5.", "Up 1.5. F")] == [False, True, False]
    assert [grammar.words_at(text) for text in ("", "Up 1", "Rose. ", "Flat. W")] == [
        {"Up", "Rose.", "Flat."},
        {"1.5."},
        {"Why.", "Flat."},
        set(),
    ]


def test_a_shortlist_keeps_to_the_best_facts_and_their_likely_figures(brief):
    facts = tuple(replace(one, likely=frozenset({"current"})) for one in brief.facts)
    grammar = Grammar(points_of(replace(brief, facts=facts), shortlist=2))
    first, second, third = (wordings_with(one, {"current"})[0] for one in facts[:3])
    assert len(grammar.said_in(f"{second} {first} {third}")) == 3
    assert len(grammar.said_in(f"{second} {third}")) == 1
    assert not grammar.said_in(wordings_with(facts[0], {"current", "prior"})[0])


def test_a_target_keeps_what_the_input_holds_and_loses_the_rest(brief):
    reference = (
        "Overview\nOur cost of revenue decreased to $70,100 in 2023, compared to $80,250 in 2022, "
        "after we closed 12 ovens. Cheese sales were $55.5 million. Revenue was $987.6 million in 2021."
    )
    assert supported_target(brief, reference) == (
        "Our cost of revenue decreased to $70 million in 2023, compared to $80 million in 2022."
    )


@pytest.mark.parametrize("section", ["roo", "liquidity"])
def test_every_number_of_a_target_is_in_its_input(backbones, dataset, section):
    model, count = model_of(backbones / "led", section, target_tokens=1000), 0
    for pair in open_dataset(dataset).pairs(section, "train"):
        for _, *sample in model.samples(pair):
            source, target = (
                {one.text for one in quantities(model.networks[0].tokenizer.decode(part))} for part in sample
            )
            assert target <= source
            assert len(sample[0]) <= 700
            count += len(target)
    assert count > 10


@pytest.mark.parametrize(("kind", "beams"), [("led", 1), ("led", 3), ("t5", 1), ("chat", 1), ("chat", 3)])
def test_even_random_weights_write_only_what_the_brief_allows(backbones, kind, beams):
    model, filing = model_of(backbones / kind, beams=beams, min_tokens=100), findsum.read_filing(FILING)
    summary = model.summarize(filing)
    brief = model.brief(Document(make_example(filing, "roo", "roo")))
    said = [
        text for paragraph in summary.text.split("\n\n") for _, text in Grammar(points_of(brief)).said_in(paragraph)
    ]
    assert said
    assert " ".join(said).split() == summary.text.split()
    assert all(number.supported for number in summary.numbers)
    assert len(model.parts(make_example(filing, "roo", "roo"), words=5)) == 0


def test_mending_corrects_or_drops_what_is_wrong(example):
    paragraphs = [
        "Cost of revenue was $71.1 million in 2023. Net income was $4.3 million.",
        "Revenue fell 12.2% in 2023. The decrease was due to rain. The company opened shops.",
    ]
    first, second = mended(paragraphs, Checker(example))
    assert first == "Cost of revenue was $70.1 million in 2023. Net income was $4.3 million."
    assert second == "The company opened shops."


@pytest.mark.parametrize(
    ("method", "kind", "source"),
    [
        ("cg", "led", "facts"),
        ("gcg", "led", "facts"),
        ("tuples", "t5", "facts"),
        ("cg", "chat", "facts"),
        ("cg", "chat", "cells"),
    ],
)
def test_train_save_push_download_and_generate(run, command, backbones, hub, tmp_path, method, kind, source):
    settings = (
        FACTS | {"min_tokens": 100, "mend": True} if source == "facts" else {"min_tokens": 10, "input_tokens": 400}
    )
    if method == "gcg":
        settings["generator"] = tiny.write_recipe(
            tmp_path / "g.toml", method="tuples", backbone=backbones / "t5", **FACTS
        )
    assert run(*command(method, kind, **settings), "--push-to-hub", "me/model")[0] == 0
    assert all(
        name.endswith((".json", ".safetensors", ".md", ".jinja", ".gitattributes"))
        for name in hub.repos["model", "me/model"].files
    )
    status, out, _ = run("summarize", FILING, "--model", "me/model", "--format", "json")
    assert status == 0
    model = findsum.load_summarizer(tmp_path / "run")
    assert json.loads(out)["text"] == model.summarize(findsum.read_filing(FILING)).text
    assert_snippet_is_what_was_scored(tmp_path / "run", (*model.networks, model.generator)[0])
    stock = transformers.AutoModelForCausalLM if kind == "chat" else transformers.AutoModelForSeq2SeqLM
    _, loading = stock.from_pretrained(tmp_path / "run", output_loading_info=True)
    assert not loading["missing_keys"]
    assert not loading["unexpected_keys"]


def test_lora_learns_and_the_merged_weights_write_the_same(backbones, tmp_path):
    settings = {"steps": 150, "learning_rate": 1e-2, "no_repeat_ngram": 0, "gradient_checkpointing": True}
    network = model_of(backbones / "chat", **settings).networks[0]
    assert {"lora" in name for name, one in network.model.named_parameters() if one.requires_grad} == {True}
    texts, sources = ["Sales rose well.", "Costs fell."], [network.source(one) for one in ("Revenue " * 9, "Taxes")]
    samples = [(source, network.target(text)) for source, text in zip(sources, texts, strict=True)]
    train.train_network(make_accelerator(network.recipe), network, samples, samples, tmp_path / "work")
    assert network.generate(sources) == texts
    network.save(tmp_path / "saved")
    assert model_of(tmp_path / "saved").networks[0].generate(sources) == texts


def test_a_chat_models_input_and_loss_are_those_of_its_template(backbones, brief):
    model = model_of(backbones / "chat")
    network, tokenizer = model.networks[0], model.networks[0].tokenizer
    source, target = model.source(brief), network.target("Revenue rose.")
    assert tokenizer.decode(source) == tokenizer.apply_chat_template(
        brief.messages(), tokenize=False, add_generation_prompt=True
    )
    assert network.source("A </s> in a filing").count(tokenizer.eos_token_id) == 1
    labels = torch.tensor([[-100] * len(source) + target])
    stock = network.model.eval()(input_ids=torch.tensor([source + target]), labels=labels).loss * len(target)
    other = network.source("Short"), network.target("A much longer answer than the other one.")
    both = network.summed_loss(network.model, [source, other[0]], [target, other[1]])
    torch.testing.assert_close(both, stock + network.summed_loss(network.model, [other[0]], [other[1]]))


def test_a_causal_model_needs_a_chat_template_and_room(refusal, command, backbones, tmp_path):
    tiny.make_model("chat").save_pretrained(tmp_path / "plain")
    transformers.AutoTokenizer.from_pretrained(backbones / "bart").save_pretrained(tmp_path / "plain")
    assert "with a chat template" in refusal(*command(), "--set", f"backbone={tmp_path / 'plain'}")
    assert "plus target_tokens" in refusal(*command(kind="chat", input_tokens=2040))
