"""The Accelerate loop. A step depends only on the seed, its number and the saved state, so a run resumes exactly."""

import contextlib
import math
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator
from tqdm import tqdm

from findsum.errors import FindsumError
from findsum.models.neural.network import Network, Tokens, advice_on_memory
from findsum.models.recipes import Recipe
from findsum.runtime.progress import progress
from findsum.training.state import Snapshots

Sample = tuple[Tokens, Tokens]

_GRADIENT_NORM = 1.0
_ADVICE = (
    "run the same command with --set micro_batch_size=1 --set gradient_checkpointing=true, and it resumes; "
    "if that is not enough, lower input_tokens"
)


@dataclass(frozen=True, slots=True)
class Trained:
    samples: int
    steps: int
    best_step: int
    validation_loss: dict[str, float]  # By step.


def train_network(
    accelerator: Accelerator,
    network: Network,
    train: Sequence[Sample],
    validation: Sequence[Sample],
    folder: Path,
    steps_before: int = 0,
) -> Trained:
    """Leaves the network with the weights that had the lowest validation loss.

    `steps_before` are those of the run's earlier networks: wandb drops what is logged at a step that has passed.
    """
    recipe, name = network.recipe, folder.name
    steps = recipe.steps or math.ceil(recipe.epochs * len(train) / recipe.batch_size)
    interval = math.ceil(len(train) / recipe.batch_size) if recipe.validate_every == "epoch" else recipe.validate_every
    with advice_on_memory(_ADVICE):
        model, optimizer = prepare(accelerator, network)
        snapshots = Snapshots(folder, accelerator, network.model, optimizer)
        done, losses = snapshots.restore()

        def validate(step: int) -> None:
            loss = losses[str(step)] = validation_loss(accelerator, network, validation)
            accelerator.log({f"{name}/validation_loss": loss}, steps_before + step)
            if accelerator.is_main_process:
                said = f"{name}: step {step:,} of {steps:,}, validation loss {loss:.4f}"
                tqdm.write(f"{said}\n  it writes {network.sample(validation[0][0])!r}", file=sys.stderr)
            if not math.isfinite(loss) and accelerator.mixed_precision == "fp16":
                raise FindsumError(f"this model overflows in fp16, at step {step}; set precision to bf16 or no")
            if step:
                snapshots.keep_if_best(step, loss)

        if not done:
            validate(0)
        saved = time.monotonic()
        left = range(done + 1, steps + 1)
        for step in progress(left, name, len(left), "step") if accelerator.is_main_process else left:
            rate = learning_rate(recipe, step, steps)
            samples = [train[index] for index in batch_indexes(recipe, step, len(train))]
            torch.manual_seed(_seed(recipe.seed, step, accelerator.process_index))
            loss = train_step(accelerator, network, model, optimizer, samples, rate)
            if not math.isfinite(loss) and accelerator.scaler is None:
                raise FindsumError(f"the loss is {loss} at step {step}; lower learning_rate")
            accelerator.log({f"{name}/loss": loss, f"{name}/learning_rate": rate}, steps_before + step)
            if step % interval == 0 or step == steps:
                validate(step)
            if step == steps:
                snapshots.finish(step, losses)
            elif _is_time_to_save(recipe, step, time.monotonic() - saved):
                snapshots.save(step, losses)
                saved = time.monotonic()
        best_step = snapshots.load_best()
    accelerator.free_memory()
    return Trained(len(train), steps, best_step, losses)


def _is_time_to_save(recipe: Recipe, step: int, seconds: float) -> bool:
    return step % recipe.save_every == 0 if recipe.save_every else seconds >= 60 * recipe.save_minutes


def prepare(accelerator: Accelerator, network: Network) -> tuple[Any, Any]:
    model = network.model.to(accelerator.device)
    if network.recipe.gradient_checkpointing:
        model.activation_checkpointing_enable({"use_reentrant": False})
    trainable = [parameter for parameter in model.parameters() if parameter.requires_grad]
    prepared: tuple[Any, Any] = accelerator.prepare(model, torch.optim.Adam(trainable, fused=True))
    return prepared


def train_step(
    accelerator: Accelerator, network: Network, model: Any, optimizer: Any, samples: Sequence[Sample], rate: float
) -> float:
    """The loss is the mean over the whole batch's tokens, however micro-batches and processes divide them."""
    tokens = sum(len(target) for _, target in samples)
    parts, total = _own_micro_batches(accelerator, network.recipe, samples), torch.zeros((), device=accelerator.device)
    model.train()
    for part in parts:
        with contextlib.nullcontext() if part is parts[-1] else accelerator.no_sync(model):
            loss = _summed_loss(network, model, part) / tokens
            accelerator.backward(loss * accelerator.num_processes)  # Processes average their gradients.
        total += loss.detach()
    for group in optimizer.param_groups:
        group["lr"] = rate
    accelerator.clip_grad_norm_(model.parameters(), _GRADIENT_NORM)
    optimizer.step()
    optimizer.zero_grad()
    return float(accelerator.reduce(total, "sum"))


def validation_loss(accelerator: Accelerator, network: Network, samples: Sequence[Sample]) -> float:
    total = torch.zeros(2, device=accelerator.device)
    network.model.eval()
    with torch.no_grad(), accelerator.autocast():
        for part in _own_micro_batches(accelerator, network.recipe, samples):
            total[0] += _summed_loss(network, network.model, part)
            total[1] += sum(len(target) for _, target in part)
    loss, tokens = accelerator.reduce(total, "sum").tolist()
    return float(loss / tokens)


def learning_rate(recipe: Recipe, step: int, steps: int) -> float:
    """A linear warm-up, then a linear decay."""
    warmup = math.ceil(recipe.warmup_ratio * steps)
    return recipe.learning_rate * (step / warmup if step <= warmup else (steps - step + 1) / (steps - warmup + 1))


def batch_indexes(recipe: Recipe, step: int, size: int) -> list[int]:
    """Batches run on across epochs, so that each is full."""
    places = (divmod(place, size) for place in range((step - 1) * recipe.batch_size, step * recipe.batch_size))
    return [_order(recipe.seed, epoch, size)[place] for epoch, place in places]


@lru_cache(2)
def _order(seed: int, epoch: int, size: int) -> list[int]:
    order: list[int] = np.random.default_rng([seed, epoch]).permutation(size).tolist()
    return order


def _seed(*parts: int) -> int:
    return int(np.random.SeedSequence(parts).generate_state(1)[0])


def _own_micro_batches(accelerator: Accelerator, recipe: Recipe, samples: Sequence[Sample]) -> list[list[Sample]]:
    own = [samples[index] for index in range(accelerator.process_index, len(samples), accelerator.num_processes)]
    own.sort(key=lambda sample: len(sample[0]))  # So that a micro-batch has little padding.
    return [own[start : start + recipe.micro_batch_size] for start in range(0, len(own), recipe.micro_batch_size)]


def _summed_loss(network: Network, model: Any, part: Sequence[Sample]) -> Any:
    sources, targets = zip(*part, strict=True)
    return network.summed_loss(model, sources, targets)
