"""One run, from a recipe to a scored checkpoint. Each stage leaves files, and is skipped when they are there."""

import contextlib
import hashlib
import json
import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa
from accelerate import Accelerator
from safetensors import SafetensorError

from findsum.dataset.inputs import filing_id
from findsum.dataset.previous import on_track
from findsum.dataset.splits import SPLITS, sampled
from findsum.dataset.store import open_dataset
from findsum.errors import FindsumError
from findsum.models import checkpoint
from findsum.models.checkpoint import GENERATOR, MANIFEST, SELECTORS, Manifest, read_manifest, write_manifest
from findsum.models.neural.backbones import licence_of
from findsum.models.neural.network import Network
from findsum.models.neural.storage import load_network, network_from_backbone
from findsum.models.recipes import Recipe, is_recipe, load_recipe, make_recipe
from findsum.storage.edits import checksum, keep_if_changed
from findsum.storage.files import write_atomically, writing
from findsum.train import Trained, train_network
from findsum.training import selection
from findsum.training.card import render_card, rescored_card
from findsum.training.chunks import SAMPLE_SCHEMA, Samples, in_chunks
from findsum.training.launch import describe_launch
from findsum.training.narrative_task import NarrativeTask
from findsum.training.state import disk_needed
from findsum.training.stock_use import saved_settings
from findsum.training.tasks import ChoiceTask, SummaryTask, Task, TupleTask
from findsum.training.workspace import MAY_CHANGE, WORK, claimed

_STAGED = "staged"
_SCORES_VERSION = 2  # Of a row's record. A run that was killed in an earlier release scores its rows again.
_JSON_SCHEMA = pa.schema({"json": pa.string()})


@dataclass(frozen=True, slots=True)
class Inputs:
    dataset: Path
    selectors: Path | None = None
    vectors: Path | None = None


class Run:
    def __init__(
        self,
        recipe: Recipe,
        inputs: Inputs,
        folder: Path,
        say: Callable[[str], None],
        generator_settings: Mapping[str, Any] | None = None,
    ) -> None:
        """Checks what can be checked before any work. `generator_settings` change the generator's recipe."""
        self.generator_settings = dict(generator_settings or {}) if recipe.trains_generator else {}
        self.steps_done = 0
        self.inputs, self.folder, self.work, self.say = inputs, folder, folder / WORK, say
        recipe, self.task = _task_of(recipe, inputs, say)
        self.recipe = recipe
        self.ids = {split: sampled(self.task.ids(split), getattr(recipe, f"{split}_rows")) for split in SPLITS}
        files = {"selectors": inputs.selectors, "vectors": inputs.vectors}
        self.identity = {
            **recipe.model_dump(exclude={*MAY_CHANGE, *recipe.scoring_keys}),
            "generator settings": {
                key: value for key, value in self.generator_settings.items() if key not in (*MAY_CHANGE, "test_rows")
            }
            or None,
            "dataset": self.task.digest(),
            **{name: path and filing_id(path) for name, path in files.items()},
        }

    @contextlib.contextmanager
    def claiming(self, accelerator: Accelerator) -> Iterator[None]:
        with claimed(self.folder, self.identity) if accelerator.is_main_process else contextlib.nullcontext():
            accelerator.wait_for_everyone()
            yield

    def finish(self, accelerator: Accelerator) -> Manifest:
        if accelerator.num_processes > self.recipe.batch_size:
            raise FindsumError(f"batch_size must be at least the number of processes, {accelerator.num_processes}")
        if not (self.folder / MANIFEST).is_file():
            self._train(accelerator)
        stored = manifest = checkpoint.verify(self.folder)
        scoring = self.recipe.model_dump(include=set(self.recipe.scoring_keys))
        if (
            stored.test is None
            or make_recipe(stored.recipe, str(self.folder)).model_dump(include=set(scoring)) != scoring
        ):
            training = stored.training | {"rows": self._row_counts(), "saved": saved_settings(self.folder)}
            test = self._score(accelerator, scoring)
            manifest = replace(stored, recipe=stored.recipe | scoring, training=training, test=test)
        accelerator.wait_for_everyone()
        if accelerator.is_main_process:
            if manifest is not stored:
                self._describe(manifest, stored)
            shutil.rmtree(self.work, ignore_errors=True)
        return manifest

    def _row_counts(self) -> dict[str, int]:
        return {split: len(ids) for split, ids in self.ids.items()}

    def _train(self, accelerator: Accelerator) -> None:
        # A backbone or a generator that cannot be had should stop the run before the slow stages.
        new_network = partial(network_from_backbone, self.recipe, accelerator.mixed_precision == "bf16")
        network: Network | None = new_network()
        assert network
        source = self._generator_source()
        self.say(describe_launch(accelerator, self.recipe))
        needed, free = disk_needed(network.model, self.task.networks), shutil.disk_usage(self.work).free
        self.say(
            f"Its weights and snapshots need up to {needed / 1e9:.1f} GB of disk, and {free / 1e9:.1f} GB are free"
        )
        if accelerator.is_main_process and isinstance(self.task, SummaryTask) and not (self.work / SELECTORS).exists():
            self.say("Taking the selectors" if self.inputs.selectors else "Fitting the selectors")
            dataset = self.task.dataset.whole()
            selection.provide(self.work / SELECTORS, dataset, self.recipe, self.inputs.selectors, self.inputs.vectors)
        accelerator.wait_for_everyone()
        generator = self._generator(accelerator, source) if source else None
        self.task.begin(self.work, network, generator)
        self.say("Preparing the samples")
        train, validation = (self._samples(accelerator, split) for split in ("train", "validation"))
        staged, trained = self.work / _STAGED, []
        if accelerator.is_main_process:
            shutil.rmtree(staged, ignore_errors=True)
        for index in range(self.task.networks):
            network = network or new_network()
            name = f"segment-{index + 1}" if self.task.networks > 1 else self.recipe.method
            samples = Samples(train, index), Samples(validation, index)
            trained.append(train_network(accelerator, network, *samples, self.work / name, self.steps_done))
            self.steps_done += trained[-1].steps
            if accelerator.is_main_process:
                _save(network, checkpoint.network_folder(staged, index))
            network.model.cpu()
            network = None
        if accelerator.is_main_process:
            self._publish(staged, generator, trained)
        accelerator.wait_for_everyone()

    def _generator_source(self) -> Recipe | Path | None:
        name = self.recipe.generator
        if name is None:
            return None
        source = load_recipe(name, self.generator_settings) if is_recipe(name) else checkpoint.locate(name)
        recipe = source if isinstance(source, Recipe) else make_recipe(read_manifest(source).recipe, name)
        if recipe.method != "tuples":
            raise FindsumError(f'{name}: a generator has method = "tuples", and this has "{recipe.method}"')
        if (recipe.tuple_source == "facts") != (self.recipe.tuple_source == "facts"):
            raise FindsumError(f"{name}: this generator describes {recipe.tuple_source}; set tuple_source to match")
        return source

    def _generator(self, accelerator: Accelerator, source: Recipe | Path) -> Network:
        if isinstance(source, Recipe):
            self.say("Training the generator")
            recipe = source.model_copy(update={"section": self.recipe.section, "precision": self.recipe.precision})
            inner = Run(
                recipe, Inputs(self.inputs.dataset, self.work / SELECTORS), self.work / GENERATOR, self._of_generator
            )
            with inner.claiming(accelerator):
                self.steps_done += sum(one["steps"] for one in inner.finish(accelerator).training["networks"])
            accelerator.wait_for_everyone()
            source = inner.folder
        return load_network(source, make_recipe(read_manifest(source).recipe, str(source)))

    def _of_generator(self, message: str) -> None:
        self.say(f"generator: {message}")

    def _samples(self, accelerator: Accelerator, split: str) -> pa.Table:
        def records(rows: list[Any]) -> Iterator[dict[str, Any]]:
            return (dict(zip(SAMPLE_SCHEMA.names, one, strict=True)) for row in rows for one in self.task.samples(row))

        read = partial(self.task.rows, split)
        table = in_chunks(accelerator, self.work / split, self.ids[split], read, records, SAMPLE_SCHEMA)
        if not len(table):
            raise FindsumError(f"{self.inputs.dataset}: the {split} rows give no sample to learn from")
        return table

    def _publish(self, staged: Path, generator: Network | None, trained: list[Trained]) -> None:
        if generator:
            _save(generator, staged / GENERATOR)
        if (self.work / SELECTORS).exists():
            with writing(staged / SELECTORS):
                shutil.copyfile(self.work / SELECTORS, staged / SELECTORS)
        sizes = {}
        for path in sorted(one for one in staged.rglob("*") if one.is_file()):
            name = path.relative_to(staged).as_posix()
            sizes[name] = path.stat().st_size
            with writing(path), path.open("r+b") as file:
                os.fsync(file.fileno())
            (self.folder / name).parent.mkdir(exist_ok=True)
            path.replace(self.folder / name)
        backbones = [self.recipe.backbone, *([generator.recipe.backbone] if generator else [])]
        training = {
            "identity": self.identity,
            "rows": self._row_counts(),
            "networks": [asdict(one) for one in trained],
            "saved": saved_settings(self.folder),
            "licences": {name: licence_of(name) for name in backbones},
        }
        of_generator = generator.recipe.model_dump() if generator else None
        self._describe(Manifest(self.recipe.model_dump(), sizes, of_generator, training))

    def _describe(self, manifest: Manifest, before: Manifest | None = None) -> None:
        path = self.folder / checkpoint.CARD
        if before and path.is_file():
            card = rescored_card(path, before, manifest)
        else:
            card = render_card(manifest)
            keep_if_changed(path, checksum([card.encode()]))
        write_atomically(path, card.encode())
        write_manifest(self.folder, manifest)

    def _score(self, accelerator: Accelerator, settings: Mapping[str, Any]) -> dict[str, Any]:
        """With the checkpoint as a user would load it, but in bf16 if the run is. Rows that were scored are kept."""

        def records(rows: list[Any]) -> Iterator[dict[str, Any]]:
            return ({"json": json.dumps(record)} for record in self.task.judge(rows))

        self.say(f"Scoring {len(self.ids['test']):,} test rows")
        for network in self.task.load(self.folder, self.recipe):
            if accelerator.mixed_precision == "bf16":
                network.to_bf16()
        size = self.recipe.decoding_batch_size
        key = json.dumps([settings, size, _SCORES_VERSION])
        folder = self.work / hashlib.sha256(key.encode()).hexdigest()[:8] / "test"
        table = in_chunks(
            accelerator, folder, self.ids["test"], partial(self.task.rows, "test"), records, _JSON_SCHEMA, size
        )
        return self.task.scores([json.loads(text) for text in table["json"].to_pylist()])


def _task_of(recipe: Recipe, inputs: Inputs, say: Callable[[str], None]) -> tuple[Recipe, Task[Any]]:
    """With the recipe as the inputs settle it."""
    if recipe.method == "narrative":
        if inputs.selectors or inputs.vectors:
            raise FindsumError('the method "narrative" takes no --selectors or --vectors')
        return recipe, NarrativeTask(inputs.dataset, recipe)
    dataset = open_dataset(inputs.dataset)
    if dataset.imported and recipe.tuple_source != "cells":
        raise FindsumError(
            "the official release has no units to derive figures from; use a recipe on cells, such as cg-led-roo"
        )
    recipe = recipe.model_copy(update={"tokenised": dataset.imported})
    recipe = selection.settled(recipe, inputs.selectors, inputs.vectors, say)
    kind = ChoiceTask if recipe.chooses else TupleTask if recipe.method == "tuples" else SummaryTask
    return recipe, kind(on_track(dataset, recipe.previous), recipe)


def _save(network: Network, folder: Path) -> None:
    try:
        with writing(folder):
            network.save(folder)
    except SafetensorError as error:
        raise FindsumError(f"{folder}: cannot be written ({error}); free some space, and the run resumes") from None
