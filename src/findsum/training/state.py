"""What a killed run resumes from, and the best weights so far. Accelerate's own `save_state` would write pickles."""

import json
import math
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import safetensors
import torch
from accelerate import Accelerator
from safetensors.torch import save_file

from findsum.errors import FindsumError
from findsum.storage.files import replacing

_MOMENTS = ("step", "exp_avg", "exp_avg_sq")


class Snapshots:
    def __init__(self, folder: Path, accelerator: Accelerator, model: Any, optimizer: Any) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._last, self._best = folder / "last.safetensors", folder / "best.safetensors"
        self._accelerator, self._optimizer = accelerator, optimizer
        self._weights = {name: one for name, one in model.named_parameters() if one.requires_grad}

    def save(self, step: int, losses: Mapping[str, float]) -> None:
        scaler = self._accelerator.scaler
        moments = {
            f"{moment}/{name}": self._optimizer.state[weight][moment]
            for name, weight in self._weights.items()
            if weight in self._optimizer.state
            for moment in _MOMENTS
        }
        about = {"step": step, "losses": losses, "scaler": scaler and scaler.state_dict()}
        self._write(self._last, self._weights | moments, about)

    def finish(self, step: int, losses: Mapping[str, float]) -> None:
        """A finished network needs only its best weights, so the last ones and the optimizer's state are let go."""
        self._write(self._last, {}, {"step": step, "losses": losses, "scaler": None, "finished": True})

    def restore(self) -> tuple[int, dict[str, float]]:
        """The steps done, and their validation losses."""
        if not self._last.is_file():
            return 0, {}
        if (about := _about(self._last)).get("finished"):
            return about["step"], about["losses"]
        self._load_weights(self._last)
        with safetensors.safe_open(self._last, "pt") as file:
            stored = set(file.keys())
            for name, weight in self._weights.items():
                if f"step/{name}" in stored:
                    moments = {moment: file.get_tensor(f"{moment}/{name}") for moment in _MOMENTS}
                    self._optimizer.state[weight] = {
                        key: one.to(weight.device, copy=True) for key, one in moments.items()
                    }
        if self._accelerator.scaler and about["scaler"]:
            self._accelerator.scaler.load_state_dict(about["scaler"])
        return about["step"], about["losses"]

    def keep_if_best(self, step: int, loss: float) -> None:
        if self._accelerator.is_main_process and loss < (
            _about(self._best)["loss"] if self._best.exists() else math.inf
        ):
            self._write(self._best, self._weights, {"step": step, "loss": loss})

    def load_best(self) -> int:
        self._accelerator.wait_for_everyone()
        if not self._best.is_file():
            raise FindsumError('no validation loss was a number; lower learning_rate, or set precision to "no"')
        return int(self._load_weights(self._best)["step"])

    def _write(self, path: Path, tensors: Mapping[str, torch.Tensor], about: Mapping[str, Any]) -> None:
        if not self._accelerator.is_main_process:
            return
        try:
            with replacing(path) as partial:
                plain = {name: one.detach() for name, one in tensors.items()}
                sums = {name: _checksum(one) for name, one in plain.items()}
                save_file(plain, partial, {"about": json.dumps({**about, "checksums": sums})})
        except safetensors.SafetensorError as error:
            raise FindsumError(f"{path}: cannot be written ({error}); free some space, and the run resumes") from None

    def _load_weights(self, path: Path) -> dict[str, Any]:
        about = _about(path)
        with safetensors.safe_open(path, "pt") as file, torch.no_grad():
            if any(_checksum(file.get_tensor(name)) != value for name, value in about.get("checksums", {}).items()):
                raise _damaged(path)
            for name, weight in self._weights.items():
                weight.copy_(file.get_tensor(name))
        return about


def _about(path: Path) -> dict[str, Any]:
    try:
        with safetensors.safe_open(path, "pt") as file:
            return dict(json.loads(file.metadata()["about"]))
    except (safetensors.SafetensorError, KeyError, TypeError, ValueError):
        raise _damaged(path) from None


def _damaged(path: Path) -> FindsumError:
    return FindsumError(f"{path}: this file is damaged; delete {path.parent} to train this part anew")


def _checksum(tensor: torch.Tensor) -> int:
    """A CRC, since a snapshot has gigabytes and training waits for it."""
    return zlib.crc32(tensor.cpu().reshape(-1).view(torch.uint8).numpy().data)


def disk_needed(model: Any, networks: int) -> int:
    """The most bytes that a run holds at once. A snapshot is written beside the one that it replaces."""
    trained = sum(one.nbytes for one in model.parameters() if one.requires_grad)
    finished = trained + sum(one.nbytes for one in model.parameters())
    snapshot = 3 * trained  # The weights, and Adam's two moments.
    return int((networks - 1) * finished + max(trained + 2 * snapshot, finished))
