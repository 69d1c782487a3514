import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from dataclasses import replace
from functools import partial

import pytest
import tiny
import torch
import transformers
from safetensors.torch import load_file
from stock import assert_snippet_is_what_was_scored
from support import KETTLES, ROOT, path_of

import findsum
from findsum import train
from findsum.dataset.store import open_dataset
from findsum.dataset.tokenised import part_segments
from findsum.models.neural.allowed_numbers import AllowedNumbers
from findsum.models.neural.backbones import load_pretrained
from findsum.models.neural.methods import Neural, describing
from findsum.models.neural.storage import network_from_backbone
from findsum.models.neural.tuple_pairs import tuple_pairs
from findsum.models.recipes import load_recipe, make_recipe, shipped_names
from findsum.selection.document import Document
from findsum.selection.storage import DEFAULT, load_selectors
from findsum.training.launch import make_accelerator

pytestmark = pytest.mark.usefixtures("shared_readings")

FILING = path_of(KETTLES)
# For runs whose weights are compared. One of them may be on a GPU, so the precision is given.
EXACT = {"dropout": 0, "steps": 3, "batch_size": 5, "learning_rate": 1e-3, "target_tokens": 200, "beams": 1}
EXACT["precision"] = "no"
IMPORTED = re.compile(r"import time:.*\| +(\S+).*\n")


@pytest.fixture
def command(command):
    """Half as long an output, since most of a tiny run's time goes to decoding."""
    return partial(command, target_tokens=8)


@pytest.fixture(scope="module")
def generator(train_once):
    return train_once("tuples", "t5", target_tokens=8)


def weights(folder):
    return load_file(folder / "model.safetensors")


@pytest.mark.parametrize("kind", ["led", "bigbird"])
@pytest.mark.parametrize("method", ["text", "cg", "gcg", "gc", "tuples"])
def test_train_save_push_download_and_generate(run, command, hub, generator, tmp_path, method, kind):
    settings = {"generator": generator} if method in ("gc", "gcg") else {}
    # Random weights may end their one sentence inside a number, and the constraint would then leave nothing.
    status, out, _ = run(
        *command(method, kind, min_tokens=6, constrained=False, **settings),
        "--push-to-hub",
        "me/model",
        "--format",
        "json",
    )
    assert status == 0
    files = hub.repos["model", "me/model"].files
    assert {"model.safetensors", "tokenizer.json", "findsum.json", "selectors.safetensors", "README.md"} <= set(files)
    assert ("generator/model.safetensors" in files) == bool(settings)
    assert all(name.endswith((".json", ".safetensors", ".md", ".gitattributes")) for name in files)
    assert f"{json.loads(out)['scores']['rouge1']['mean']:.1f}" in files["README.md"].decode()
    assert hub.parts, "the weights went up in parts"
    status, out, _ = run("summarize", FILING, "--model", "me/model", "--format", "json")
    summary = json.loads(out)
    assert (status, summary["section"], summary["hidden"]) == (0, "roo", "roo")
    model = findsum.load_summarizer(tmp_path / "run")
    assert summary["text"] == model.summarize(findsum.read_filing(FILING)).text
    assert_snippet_is_what_was_scored(tmp_path / "run", (*model.networks, model.generator)[0])
    _, report = transformers.AutoModelForSeq2SeqLM.from_pretrained(tmp_path / "run", output_loading_info=True)
    assert not report["missing_keys"]
    assert not report["unexpected_keys"]


@pytest.mark.parametrize("kind", ["led", "bigbird"])
@pytest.mark.parametrize("method", ["text", "cg", "gcg", "gc", "tuples"])
def test_each_method_learns_a_small_set_by_heart(dataset, backbones, generator, tmp_path, method, kind):
    settings = {"method": method, "backbone": str(backbones / kind), "dropout": 0, "steps": 100, "learning_rate": 8e-3}
    settings |= {"batch_size": 4, "micro_batch_size": 4, "target_tokens": 48, "no_repeat_ngram": 0}
    recipe = make_recipe(tiny.RECIPE | settings | ({"generator": "x"} if method in ("gc", "gcg") else {}), "test")
    network, pairs = network_from_backbone(recipe), list(open_dataset(dataset).pairs("roo", "train"))[:2]
    # The made-up filings differ in a few digits only, which is too little for so small a model.
    for at, inputs in enumerate((["Revenue. " * 30, "Expenses. " * 30], ["Cash. " * 30, "Taxes. " * 30])):
        pairs[at] = replace(pairs[at], example=replace(pairs[at].example, segments=tuple(part_segments(inputs))))
    model = Neural(recipe, load_selectors(DEFAULT)["roo"], [network], findsum.load_summarizer(generator).generator)
    if method == "tuples":
        sources = [
            describing(network, cells)
            for pair in open_dataset(dataset).pairs("roo", "train")
            for cells, _ in tuple_pairs(pair)
        ][::2][:4]
    else:
        sources = [source for pair in pairs for source in model.sources(Document(pair.example))]
    texts = ["Sales rose well.", "Costs fell a little.", "The ferries ran late.", "Interest was unchanged."]
    samples = [(source, network.target(text)) for source, text in zip(sources, texts, strict=True)]
    train.train_network(make_accelerator(recipe), network, samples, samples, tmp_path)
    assert network.generate(sources, [AllowedNumbers(Document(pairs[0].example))] * 4) == texts
    if method != "tuples":
        assert model.parts(pairs[1].example)[:2] == texts[2:]


def test_a_networks_unsupported_figures_are_marked_in_every_format(run, generator, monkeypatch):
    monkeypatch.setattr(Neural, "parts", lambda *_: ["Revenue was $819.3 million. Net income was $92.7 million."])
    outputs = {
        style: run("summarize", FILING, "--model", generator, "--format", style)
        for style in ("text", "markdown", "json")
    }
    assert "$819.3 million. Net income was $92.7 million [unsupported]." in outputs["text"][1]
    assert r"92.7 million \[unsupported\]." in outputs["markdown"][1]
    assert [one["status"] for one in json.loads(outputs["json"][1])["numbers"]] == ["found", "unsupported"]
    assert "1 unsupported" in outputs["json"][2]


@pytest.mark.parametrize("kind", ["bart", "pegasus", "t5"])
def test_other_backbones_train_one_model_for_each_segment(run, command, tmp_path, kind):
    arguments = command("text", kind, section="liquidity", models="per-segment", gradient_checkpointing=True)
    assert run(*arguments, "--tracker", "tensorboard")[0] == 0
    first, third = weights(tmp_path / "run"), weights(tmp_path / "run" / "segment-3")
    assert any(not torch.equal(first[name], third[name]) for name in first)
    assert len(findsum.load_summarizer(tmp_path / "run").networks) == 3
    assert any((tmp_path / "run" / "logs").rglob("events.*"))


def test_a_run_fits_selectors_trains_its_generator_and_makes_led_from_bart(run, command, backbones, tmp_path):
    inner = tiny.write_recipe(tmp_path / "inner.toml", method="tuples", backbone=backbones / "bart")
    arguments = command("gcg", "bart", led_window=16, generator=inner, cell_features="glove", precision="bf16")
    status, _, said = run(*(one for one in arguments if one not in ("--selectors", DEFAULT)))
    assert status == 0
    assert "no --vectors: cell_features is phrases" in said
    model = findsum.load_summarizer(tmp_path / "run")
    assert (model.networks[0].model.config.model_type, model.generator.model.config.model_type) == ("led", "bart")
    assert model.recipe.cell_features == model.selectors.cell_features.name == "phrases"


def test_a_killed_run_resumes_to_the_same_weights(run, command, tmp_path):
    settings = {"steps": 24, "save_every": 3, "validate_every": 8, "micro_batch_size": 1}
    arguments = [str(one) for one in command(output="killed", **settings)]
    with subprocess.Popen([sys.executable, ROOT / "train.py", *arguments[1:]], stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not (tmp_path / "killed/.work/cg/last.safetensors").exists():
            time.sleep(0.01)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    status, resumed, said = run(*arguments, "--format", "json")
    assert status == 0
    assert "step 0 " not in said
    unbroken = run(*command(output="whole", **settings), "--format", "json")[1]
    assert json.loads(resumed)["networks"] == json.loads(unbroken)["networks"]
    torch.testing.assert_close(weights(tmp_path / "killed"), weights(tmp_path / "whole"), atol=0, rtol=0)
    assert not (tmp_path / "killed" / ".work").exists()


@pytest.fixture(scope="module")
def launched(dataset, backbones, tmp_path_factory):
    """A run in two processes that list their imports: its folder, its output, and those imports."""
    folder = tmp_path_factory.mktemp("launched")
    recipe = tiny.write_recipe(
        folder / "two.toml", method="cg", backbone=backbones / "led", micro_batch_size=2, **EXACT
    )
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launch = [
        "launch",
        "--multi_gpu",
        "--num_processes=2",
        "--main_process_ip=127.0.0.1",
        f"--main_process_port={port}",
    ]
    arguments = ["--recipe", recipe, "--dataset", dataset, "--selectors", DEFAULT, "--output", folder / "two"]
    environment = {
        "GLOO_SOCKET_IFNAME": "lo" if sys.platform == "linux" else "lo0",
        "CUDA_VISIBLE_DEVICES": "",
        "PYTHONPROFILEIMPORTTIME": "1",
    }
    launcher = [sys.executable, "-m", "accelerate.commands.accelerate_cli", *launch]
    done = subprocess.run(
        [*launcher, ROOT / "train.py", *arguments, "--format", "json"],
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, IMPORTED.sub("", done.stderr)
    return folder / "two", done.stdout, set(IMPORTED.findall(done.stderr))


def test_a_run_that_fits_nothing_does_not_load_xgboost(launched):
    *_, imports = launched
    assert "findsum.training.run" in imports
    assert not any(name.startswith("xgboost") for name in imports)


def test_two_processes_and_micro_batches_give_the_weights_of_one(run, command, launched, tmp_path):
    folder, out, _ = launched
    assert run(*command(output="one", micro_batch_size=5, **EXACT))[0] == 0
    assert len(out.splitlines()) == 1
    one, two = weights(tmp_path / "one"), weights(folder)
    # A key's bias has no true gradient, and Adam scales its rounding errors up to full steps.
    names = [name for name in one if not name.endswith(("key.bias", "key_global.bias", "k_proj.bias"))]
    torch.testing.assert_close([two[name] for name in names], [one[name] for name in names], atol=1e-4, rtol=0)


def test_the_best_weights_are_kept_not_the_last(run, command, monkeypatch, tmp_path):
    losses, seen = iter([9.0, 2.0, 1.0, 3.0]), []

    def scripted(_, network, __):
        seen.append(network.model.lm_head.weight.detach().clone())
        return next(losses)

    monkeypatch.setattr(train, "validation_loss", scripted)
    out = run(*command(steps=3, validate_every=1), "--format", "json")[1]
    assert json.loads(out)["networks"][0]["best_step"] == 2
    assert torch.equal(findsum.load_summarizer(tmp_path / "run").networks[0].model.lm_head.weight, seen[2])


def test_running_out_of_memory_gets_advice_that_works(run, command, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(train, "train_step", lambda *_: torch.empty(2**60, dtype=torch.uint8))
        status, _, said = run(*command())
    assert status == 1
    assert "out of memory; run the same command with --set micro_batch_size=1" in said.splitlines()[-1]
    assert run(*command(), "--set", "micro_batch_size=1", "--set", "gradient_checkpointing=true")[0] == 0


def test_a_run_never_writes_over_other_work(run, refusal, command, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "README.md").write_text("mine")
    assert "did not make" in refusal(*command(output="mine"))
    assert "cannot be loaded" in refusal(*command(kind="misspelt"))
    assert run(*command())[0] == 0
    written = (tmp_path / "run" / "model.safetensors").stat().st_mtime_ns
    assert "differs in seed" in refusal(*command(seed=1))
    assert run(*command())[0] == 0
    assert (tmp_path / "run" / "model.safetensors").stat().st_mtime_ns == written


def test_no_kernel_is_fetched_from_the_hub(backbones, tmp_path):
    folder = shutil.copytree(backbones / "bart", tmp_path / "bart")
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"attn_implementation": "made-up/kernel"}))
    model, _ = load_pretrained(folder)
    assert (model.use_kernels, model.config._attn_implementation) == (False, "sdpa")
    (folder / "config.json").write_text(json.dumps(config | {"quantization_config": {"quant_method": "fp8"}}))
    with pytest.raises(findsum.FindsumError, match="is quantized"):
        load_pretrained(folder)


def test_credentials_are_checked_before_training(refusal, command, hub, monkeypatch, tmp_path):
    assert "rights to create" in refusal(*command(), "--push-to-hub", "other/model")
    monkeypatch.delenv("HF_TOKEN")
    assert "no Hub token" in refusal(*command(), "--push-to-hub", "me/model")
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("learnig_rate=1", "unknown key 'learnig_rate'; did you mean learning_rate?"),
        ("batch_size=0", "batch_size"),
        ("method=gcg", "need a generator"),
        ("input_tokens=5000", "takes at most 1024"),
        ("led_window=16", "from a BART backbone"),
    ],
)
def test_bad_settings_get_one_line(refusal, command, setting, message):
    assert message in refusal(*command(), "--set", setting)


def test_the_papers_recipes_have_its_settings():
    recipes = {name: load_recipe(name) for name in shipped_names()}
    for name, recipe in recipes.items():
        if name.startswith(("text-", "cg-", "gc-", "gcg-")):
            assert not recipe.repeat_figures
            assert (recipe.batch_size, recipe.beams, recipe.no_repeat_ngram, recipe.learning_rate) == (16, 5, 3, 5e-5)
            assert (recipe.text_selector, recipe.constrained, "large" in recipe.backbone) == ("mmrg", False, True)
            assert name.endswith(recipe.section)
        is_ours = (
            name.startswith(("best", "draft", "facts", "cpu")) and "paper" not in name and recipe.method != "narrative"
        )
        assert recipe.constrained == is_ours or name.startswith("tuples-")
        assert not recipe.generator or recipes[recipe.generator].section == recipe.section


def test_the_schedule_warms_up_and_each_epoch_sees_each_sample_once():
    recipe = load_recipe("cg-led-roo", {"batch_size": 4})
    rates = [train.learning_rate(recipe, step, 100) for step in (1, 10, 11, 100)]
    assert rates == pytest.approx([5e-6, 5e-5, 5e-5 * 90 / 91, 5e-5 / 91])
    seen = [index for step in range(1, 6) for index in train.batch_indexes(recipe, step, 10)]
    assert sorted(seen[:10]) == sorted(seen[10:]) == list(range(10))
    assert seen[:10] != seen[10:]


def test_tuples_keep_their_budget_and_the_hidden_prose_is_never_read(dataset, backbones):
    settings = {"method": "cg", "input_tokens": 400, "tuple_tokens": 200, "constrained": False}
    recipe = make_recipe(tiny.RECIPE | settings | {"backbone": str(backbones / "led")}, "test")
    network = network_from_backbone(recipe)
    model = Neural(recipe, load_selectors(DEFAULT)["roo"], [network], None)
    example = next(open_dataset(dataset).pairs("roo", "train")).example
    for source in model.sources(Document(example)):
        _, tuples, rest = network.tokenizer.decode(source).split("</s>")
        assert (len(source), rest) == (400, "")
        assert tuples.endswith(";")
        assert 150 < len(network.tokens(tuples)) <= 200
    filing = findsum.read_filing(FILING)
    other = [replace(one, text="Words of 77 kinds.") if one.place == "roo" else one for one in filing.segments]
    assert model.summarize(filing).text == model.summarize(replace(filing, segments=tuple(other))).text
    with pytest.raises(findsum.FindsumError, match="trained to summarize roo"):
        model.summarize(filing, "liquidity")


def test_benchmark_gives_the_papers_studies(run, refusal, command, generator, dataset, tmp_path):
    assert run(*command("gc", generator=generator))[0] == 0
    model = str(tmp_path / "run")

    def rows(study, *others):
        out = run(
            "benchmark", study, "--dataset", dataset, "--limit", 1, "--format", "json", "--models", model, *others
        )[1]
        (section,) = json.loads(out)["sections"].values()
        assert section["rows"] == 1
        return {name.removeprefix(model): row for name, row in (section.get("models") or section["methods"]).items()}

    assert list(rows("summaries", "grounded")) == ["", "grounded"]
    assert list(rows("ratios")) == [", 1:1", ", 2:1", ", 3:1"]
    assert list(rows("ablations")) == ["", ", no tables", ", no text", ", free"]
    assert list(rows("segments")) == [", segment 1", ", segment 2", ", whole"]
    assert list(rows("tuples")[""]) == ["R-1", "R-2", "R-L", "BLEU"]
    assert "takes checkpoints of gc" in refusal("benchmark", "ratios", "--dataset", dataset, "--models", generator)


def test_a_damaged_or_too_new_checkpoint_gets_one_line(refusal, trained, tmp_path):
    folder = shutil.copytree(trained, tmp_path / "run")
    manifest = json.loads((folder / "findsum.json").read_text())
    for change, message in [({"format": 99}, "upgrade findsum"), ({"files": {"../run.toml": 1}}, "damaged")]:
        (folder / "findsum.json").write_text(json.dumps(manifest | change))
        assert message in refusal("summarize", FILING, "--model", folder)
    (folder / "findsum.json").write_text(json.dumps(manifest))
    (folder / "model.safetensors").write_bytes(b"cut")
    assert "cut short" in refusal("summarize", FILING, "--model", folder)
