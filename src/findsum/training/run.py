"""One run, from a recipe to a scored checkpoint. Each stage leaves files, and is skipped when they are there."""

import contextlib
import json
import os
import shutil
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa
from accelerate import Accelerator
from safetensors import SafetensorError

from findsum.dataset.inputs import filing_id
from findsum.dataset.splits import SPLITS, sampled
from findsum.dataset.store import open_dataset
from findsum.errors import FindsumError
from findsum.files import write_atomically
from findsum.models import checkpoint
from findsum.models.checkpoint import GENERATOR, MANIFEST, SELECTORS, Manifest, read_manifest, write_manifest
from findsum.models.neural.network import Network
from findsum.models.recipes import Recipe, is_recipe, load_recipe, make_recipe
from findsum.train import Trained, train_network
from findsum.training import selection
from findsum.training.card import render_card
from findsum.training.chunks import SAMPLE_SCHEMA, Samples, in_chunks
from findsum.training.narrative_task import NarrativeTask
from findsum.training.tasks import SummaryTask, Task, TupleTask
from findsum.training.workspace import MAY_CHANGE, WORK, claimed

_STAGED = "staged"
_JSON_SCHEMA = pa.schema({"json": pa.string()})


@dataclass(frozen=True, slots=True)
class Inputs:
    dataset: Path
    selectors: Path | None = None
    vectors: Path | None = None


class Run:
    def __init__(self, recipe: Recipe, inputs: Inputs, folder: Path, say: Callable[[str], None]) -> None:
        """Checks what can be checked before any work."""
        self.inputs, self.folder, self.work, self.say = inputs, folder, folder / WORK, say
        recipe, self.task = _task_of(recipe, inputs, say)
        self.recipe = recipe
        self.ids = {split: sampled(self.task.ids(split), getattr(recipe, f"{split}_rows")) for split in SPLITS}
        files = {"selectors": inputs.selectors, "vectors": inputs.vectors}
        self.identity = {
            **recipe.model_dump(exclude=set(MAY_CHANGE)),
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
        manifest = read_manifest(self.folder)
        if manifest.test is None:
            manifest = replace(manifest, test=self._score(accelerator))
        accelerator.wait_for_everyone()
        if accelerator.is_main_process:
            if read_manifest(self.folder).test is None:
                self._describe(manifest)
            shutil.rmtree(self.work, ignore_errors=True)
        return manifest

    def _train(self, accelerator: Accelerator) -> None:
        # A backbone or a generator that cannot be had should stop the run before the slow stages.
        network: Network | None = Network.from_backbone(self.recipe)
        source = self._generator_source()
        if accelerator.is_main_process and isinstance(self.task, SummaryTask) and not (self.work / SELECTORS).exists():
            self.say("Taking the selectors" if self.inputs.selectors else "Fitting the selectors")
            selection.provide(
                self.work / SELECTORS, self.task.dataset, self.recipe, self.inputs.selectors, self.inputs.vectors
            )
        accelerator.wait_for_everyone()
        generator = self._generator(accelerator, source) if source else None
        assert network
        self.task.begin(self.work, network, generator)
        self.say("Preparing the samples")
        train, validation = (self._samples(accelerator, split) for split in ("train", "validation"))
        staged, trained = self.work / _STAGED, []
        if accelerator.is_main_process:
            shutil.rmtree(staged, ignore_errors=True)
        for index in range(self.task.networks):
            network = network or Network.from_backbone(self.recipe)
            name = f"segment-{index + 1}" if self.task.networks > 1 else self.recipe.method
            trained.append(
                train_network(accelerator, network, Samples(train, index), Samples(validation, index), self.work / name)
            )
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
        source = load_recipe(name) if is_recipe(name) else checkpoint.locate(name)
        recipe = source if isinstance(source, Recipe) else make_recipe(read_manifest(source).recipe, name)
        if recipe.method != "tuples":
            raise FindsumError(f'{name}: a generator has method = "tuples", and this has "{recipe.method}"')
        return source

    def _generator(self, accelerator: Accelerator, source: Recipe | Path) -> Network:
        if isinstance(source, Recipe):
            self.say("Training the generator")
            recipe = source.model_copy(update={"section": self.recipe.section, "precision": self.recipe.precision})
            inner = Run(
                recipe, Inputs(self.inputs.dataset, self.work / SELECTORS), self.work / GENERATOR, lambda _: None
            )
            with inner.claiming(accelerator):
                inner.finish(accelerator)
            accelerator.wait_for_everyone()
            source = inner.folder
        return Network.load(source, make_recipe(read_manifest(source).recipe, str(source)))

    def _samples(self, accelerator: Accelerator, split: str) -> pa.Table:
        def records(row: Any) -> list[dict[str, Any]]:
            return [dict(zip(SAMPLE_SCHEMA.names, sample, strict=True)) for sample in self.task.samples(row)]

        read = partial(self.task.rows, split)
        table = in_chunks(accelerator, self.work / split, self.ids[split], read, records, SAMPLE_SCHEMA)
        if not len(table):
            raise FindsumError(f"{self.inputs.dataset}: the {split} rows give no sample to learn from")
        return table

    def _publish(self, staged: Path, generator: Network | None, trained: list[Trained]) -> None:
        if generator:
            _save(generator, staged / GENERATOR)
        if (self.work / SELECTORS).exists():
            shutil.copyfile(self.work / SELECTORS, staged / SELECTORS)
        sizes = {}
        for path in sorted(one for one in staged.rglob("*") if one.is_file()):
            name = path.relative_to(staged).as_posix()
            sizes[name] = path.stat().st_size
            with path.open("r+b") as file:
                os.fsync(file.fileno())
            (self.folder / name).parent.mkdir(exist_ok=True)
            path.replace(self.folder / name)
        training = {
            "identity": self.identity,
            "rows": {split: len(ids) for split, ids in self.ids.items()},
            "networks": [asdict(one) for one in trained],
        }
        of_generator = generator.recipe.model_dump() if generator else None
        self._describe(Manifest(self.recipe.model_dump(), sizes, of_generator, training))

    def _describe(self, manifest: Manifest) -> None:
        write_atomically(self.folder / checkpoint.CARD, render_card(manifest).encode())
        write_manifest(self.folder, manifest)

    def _score(self, accelerator: Accelerator) -> dict[str, Any]:
        """With the checkpoint as a user would load it."""

        def records(row: Any) -> list[dict[str, Any]]:
            return [{"json": json.dumps(record)} for record in self.task.judge(row)]

        self.say(f"Scoring {len(self.ids['test']):,} test rows")
        self.task.load(self.folder)
        read = partial(self.task.rows, "test")
        table = in_chunks(accelerator, self.work / "test", self.ids["test"], read, records, _JSON_SCHEMA)
        return self.task.scores([json.loads(text) for text in table["json"].to_pylist()])


def _task_of(recipe: Recipe, inputs: Inputs, say: Callable[[str], None]) -> tuple[Recipe, Task[Any]]:
    """With the recipe as the inputs settle it."""
    if recipe.method == "narrative":
        if inputs.selectors or inputs.vectors:
            raise FindsumError('the method "narrative" takes no --selectors or --vectors')
        return recipe, NarrativeTask(inputs.dataset, recipe)
    dataset = open_dataset(inputs.dataset)
    if dataset.imported and recipe.tuple_source == "figures":
        raise FindsumError('the official release has no units to derive figures from; --set tuple_source="cells"')
    recipe = recipe.model_copy(update={"tokenised": dataset.imported})
    recipe = selection.settled(recipe, inputs.selectors, inputs.vectors, say)
    return recipe, (TupleTask if recipe.method == "tuples" else SummaryTask)(dataset, recipe)


def _save(network: Network, folder: Path) -> None:
    try:
        network.save(folder)
    except SafetensorError as error:
        raise FindsumError(f"{folder}: cannot be written ({error}); free some space, and the run resumes") from None
