"""The `Accelerator` of a run."""

import os
from datetime import timedelta
from pathlib import Path

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs, InitProcessGroupKwargs
from accelerate.tracking import get_available_trackers

from findsum.errors import FindsumError
from findsum.models.neural.backbones import has_fast_bf16
from findsum.models.recipes import Recipe

_LONGEST_WAIT = timedelta(days=1)  # The other processes wait while the first fits the selectors.


def make_accelerator(recipe: Recipe, trackers: list[str] | None = None, logs: Path | None = None) -> Accelerator:
    available = sorted(str(tracker) for tracker in get_available_trackers())
    if lacking := [name for name in trackers or () if name not in available]:
        raise FindsumError(f"the tracker {lacking[0]} is not installed (installed: {', '.join(available) or 'none'})")
    if recipe.precision == "fp16" and not torch.accelerator.is_available():
        raise FindsumError('precision = "fp16" needs a GPU')
    return Accelerator(
        # Without this, the processes of a launch on a machine with no GPU would each train alone.
        cpu=not torch.accelerator.is_available(),
        mixed_precision=_precision(recipe),
        log_with=[*trackers] if trackers else None,
        project_dir=logs,
        kwargs_handlers=[
            DistributedDataParallelKwargs(broadcast_buffers=False),
            InitProcessGroupKwargs(backend=None, timeout=_LONGEST_WAIT),
        ],
    )


def _precision(recipe: Recipe) -> str:
    """T5 and Pegasus overflow in fp16, so only the recipe can ask for it."""
    if recipe.precision != "auto":
        return recipe.precision
    if (launched := _launched()) not in ("no", "fp16"):
        return launched
    return "bf16" if has_fast_bf16() else "no"


def _launched() -> str:
    return os.environ.get("ACCELERATE_MIXED_PRECISION", "no")


def describe_launch(accelerator: Accelerator, recipe: Recipe) -> str:
    precision = "fp32" if accelerator.mixed_precision == "no" else accelerator.mixed_precision
    said = f"Running in {precision}, on {accelerator.num_processes} {accelerator.device.type} process"
    said += "es" if accelerator.num_processes > 1 else ""
    if recipe.precision == "auto" and _launched() == "fp16":
        return f"{said}. Accelerate is set to fp16, in which T5 and Pegasus overflow; --set precision=fp16 takes it"
    return said
