"""What a first run on full-size models would meet, shown on tiny ones."""

import json
import shutil
import threading
from functools import partial

import pytest
import tiny
import torch
import transformers
from accelerate import Accelerator
from safetensors.torch import load_file

import findsum
from findsum import train
from findsum.models.neural.backbones import load_pretrained
from findsum.models.neural.methods import Neural
from findsum.models.neural.network import Network
from findsum.models.neural.storage import network_from_backbone
from findsum.models.recipes import load_recipe, make_recipe
from findsum.training import run as stages
from findsum.training.launch import describe_launch, make_accelerator
from findsum.training.state import Snapshots, disk_needed

pytestmark = pytest.mark.usefixtures("shared_readings")


@pytest.fixture
def command(command):
    """Half as long an output, since most of a tiny run's time goes to decoding."""
    return partial(command, target_tokens=8)


def manifest(folder):
    return json.loads((folder / "findsum.json").read_text())


def recipe_of(backbone, **settings):
    return make_recipe(tiny.RECIPE | {"method": "text", "backbone": str(backbone)} | settings, "test")


def fail(*_):
    raise findsum.FindsumError("stopped by the test")


@pytest.mark.parametrize("beams", [1, 3])
def test_a_model_that_wants_only_start_tokens_writes_words(backbones, beams):
    network = network_from_backbone(recipe_of(backbones / "bart", beams=beams, no_repeat_ngram=0, min_tokens=6))
    network.model.final_logits_bias[0, network.tokenizer.bos_token_id] = 50
    source = network.source("Revenue rose.")
    assert len(network.tokens(network.generate([source])[0])) >= 4
    assert "<s><s>" not in network.tokenizer.decode(network.model.generate(**network.batch([source]))[0])


def test_each_validation_shows_a_sample_and_the_run_states_its_needs(run, command):
    said = run(*command(steps=2, validate_every=1))[2]
    assert said.count("it writes '<s>") + said.count('it writes "<s>') == 3
    assert "GB of disk" in said
    assert said.startswith("Running in ")
    assert "too few companies" in said


def test_a_bin_backbone_starts_no_second_download(backbones, hub, monkeypatch, tmp_path):
    monkeypatch.delenv("DISABLE_SAFETENSORS_CONVERSION", raising=False)
    folder, started = shutil.copytree(backbones / "bart", tmp_path / "bart"), []
    (folder / "model.safetensors").unlink()
    torch.save(
        tiny.make_model("bart", len(load_pretrained(backbones / "bart")[1])).state_dict(), folder / "pytorch_model.bin"
    )
    files = {one.name: one for one in folder.iterdir()}
    findsum.storage.hub.push(files, "me/old", findsum.models.checkpoint.KIND, False)
    start = threading.Thread.start
    monkeypatch.setattr(threading.Thread, "start", lambda one: started.append(one.name) or start(one))
    assert isinstance(load_pretrained("me/old")[0], transformers.BartForConditionalGeneration)
    assert not any("conversion" in name for name in started)


def test_the_generator_takes_a_trials_size_and_its_own_settings(run, refusal, command, backbones, tmp_path):
    inner = tiny.write_recipe(tmp_path / "inner.toml", method="tuples", backbone="missing/", steps=10**6)
    settings = ["--set", "steps=1", "--set", "beams=1", "--set", f"generator.backbone={backbones / 't5'}"]
    assert run(*command("gc", generator=inner), *settings)[0] == 0
    stored = manifest(tmp_path / "run")["generator_recipe"]
    assert (stored["steps"], stored["beams"], stored["backbone"]) == (1, 2, str(backbones / "t5"))
    assert "differs in generator settings" in run(*command("gc", generator=inner), *settings[:4])[2]
    assert "trains its own generator" in refusal(*command(output="other"), "--set", "generator.steps=1")


def test_scoring_is_batched_resumes_and_can_be_changed_by_a_rerun(run, command, monkeypatch, tmp_path):
    batches, parts_of = [], Neural.parts_of

    def counted(model, examples):
        batches.append(len(examples))
        return fail() if batches == [2, 1] else parts_of(model, examples)

    monkeypatch.setattr(Neural, "parts_of", counted)
    monkeypatch.setattr(stages.SummaryTask, "ids", lambda task, _: task.dataset.column("roo", "train", "id"))
    monkeypatch.setattr(stages.SummaryTask, "rows", lambda task, _, only: task.dataset.pairs("roo", "train", only))
    arguments = command(test_rows=3, decoding_batch_size=2)
    assert (run(*arguments)[0], run(*arguments)[0], batches) == (1, 0, [2, 1, 1])
    first = manifest(tmp_path / "run")
    monkeypatch.setattr(train, "train_step", fail)
    assert run(*arguments, "--set", "test_rows=1", "--set", "beams=1")[0] == 0
    second = manifest(tmp_path / "run")
    assert (second["recipe"]["beams"], second["training"]["rows"]["test"]) == (1, 1)
    assert second["test"] != first["test"]
    assert second["checksums"]["model.safetensors"] == first["checksums"]["model.safetensors"]


def test_a_batch_of_filings_gives_what_each_gives_alone(backbones, dataset):
    from findsum.dataset.store import open_dataset
    from findsum.selection.storage import DEFAULT, load_selectors

    recipe = recipe_of(backbones / "bart", min_tokens=10, decoding_batch_size=3)
    network = Network(tiny.make_model("bart", init_std=1.0), load_pretrained(recipe.backbone)[1], recipe)
    model = Neural(recipe, load_selectors(DEFAULT)["roo"], [network], None)
    examples = [pair.example for pair in open_dataset(dataset).pairs("roo", "train")][:3]
    together = model.parts_of(examples)
    assert together == [model.parts(example) for example in examples]
    assert len({tuple(parts) for parts in together}) > 1


def test_fp16_does_not_come_in_from_accelerates_config(monkeypatch):
    monkeypatch.setenv("ACCELERATE_MIXED_PRECISION", "fp16")
    recipe = load_recipe("text-pegasus-roo")
    accelerator = make_accelerator(recipe)
    assert accelerator.mixed_precision != "fp16"
    assert "--set precision=fp16" in describe_launch(accelerator, recipe)


@pytest.mark.parametrize(("minutes", "saved"), [(10, []), (0, [1, 2])])
def test_snapshots_come_by_time_and_a_finished_network_keeps_only_its_weights(
    backbones, monkeypatch, tmp_path, minutes, saved
):
    recipe, steps, most, save = recipe_of(backbones / "bart", steps=3, save_minutes=minutes), [], [0], Snapshots.save

    def measured(snapshots, step, losses):
        save(snapshots, step, losses)
        steps.append(step)
        most.append(2 * (tmp_path / "last.safetensors").stat().st_size)

    monkeypatch.setattr(Snapshots, "save", measured)
    network = network_from_backbone(recipe)
    samples = [(network.source("Revenue"), network.target("It rose."))]
    trained = train.train_network(make_accelerator(recipe), network, samples, samples, tmp_path)
    assert steps == saved
    assert not load_file(tmp_path / "last.safetensors")
    assert max(most) + (tmp_path / "best.safetensors").stat().st_size < 1.1 * disk_needed(network.model, 1)
    assert train.train_network(make_accelerator(recipe), network, samples, samples, tmp_path) == trained


def test_a_damaged_snapshot_is_named_and_a_damaged_chunk_is_made_again(run, command, monkeypatch, tmp_path):
    assert run(*command(output="whole"))[0] == 0
    with monkeypatch.context() as patch:
        patch.setattr(stages.Run, "_publish", fail)
        assert run(*command())[0] == 1
    chunk, best = tmp_path / "run/.work/train/0.arrow", tmp_path / "run/.work/cg/best.safetensors"
    for path in (chunk, best):
        content = bytearray(path.read_bytes())
        content[len(content) // 2] ^= 1
        path.write_bytes(content)
    assert "best.safetensors: this file is damaged" in run(*command())[2]
    shutil.rmtree(best.parent)
    assert run(*command())[0] == 0
    assert manifest(tmp_path / "run")["training"]["networks"] == manifest(tmp_path / "whole")["training"]["networks"]


def test_a_trackers_step_runs_on_across_networks(run, command, backbones, monkeypatch, tmp_path):
    logged = []
    monkeypatch.setattr(Accelerator, "log", lambda _, values, step: logged.append(step))
    inner = tiny.write_recipe(tmp_path / "inner.toml", method="tuples", backbone=backbones / "t5")
    assert run(*command("gc", generator=inner, models="per-segment"))[0] == 0
    assert logged == sorted(logged)
    assert logged[-1] == 6


def test_pegasus_keeps_its_fixed_positions(run, command, backbones, tmp_path):
    assert run(*command("text", "pegasus"))[0] == 0
    before, after = (load_pretrained(one)[0].state_dict() for one in (backbones / "pegasus", tmp_path / "run"))
    changed = {name for name in before if not torch.equal(before[name], after[name])}
    assert changed
    assert not any("embed_positions" in name for name in changed)
