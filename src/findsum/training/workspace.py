"""A run's output folder: who may write there, and whether what is there belongs to this run."""

import contextlib
import json
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from findsum.errors import FindsumError
from findsum.models.checkpoint import MANIFEST, read_manifest
from findsum.models.recipes import Recipe
from findsum.storage.files import read_text, write_atomically

WORK = ".work"
MAY_CHANGE = ("micro_batch_size", "gradient_checkpointing", "save_every", "save_minutes", "decoding_batch_size")

_IDENTITY = "run.json"


@contextlib.contextmanager
def claimed(folder: Path, identity: Mapping[str, Any]) -> Iterator[None]:
    """`identity` is all that decides the weights: the recipe, and a digest of each input."""
    work = folder / WORK
    ours = work.is_dir() or (folder / MANIFEST).is_file()
    if folder.exists() and not ours and (folder.is_file() or any(folder.iterdir())):
        raise FindsumError(f"{folder}: this holds files that findsum did not make; choose another --output")
    folder.mkdir(parents=True, exist_ok=True)
    work.mkdir(exist_ok=True)
    lock = FileLock(folder / ".findsum.lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise FindsumError(f"{folder}: another run is writing here") from None
    try:
        if (earlier := _earlier(folder)) and (keys := _differences(earlier, identity)):
            raise FindsumError(
                f"{folder}: this holds a run that differs in {', '.join(keys)}; choose another --output, or delete it"
            )
        if not earlier:
            shutil.rmtree(work)
            work.mkdir()
            write_atomically(work / _IDENTITY, json.dumps(identity).encode())
        for partial in work.rglob(".*.partial"):
            partial.unlink()
        yield
    finally:
        with contextlib.suppress(OSError):
            work.rmdir()
        lock.release()


def _differences(earlier: Mapping[str, Any], identity: Mapping[str, Any]) -> list[str]:
    """A key that an older release did not have had its default."""
    defaults = {name: field.default for name, field in Recipe.model_fields.items()}
    return [key for key in identity if earlier.get(key, defaults.get(key)) != identity[key]]


def _earlier(folder: Path) -> dict[str, Any] | None:
    """A run that failed before it had saved anything, as on a misspelt backbone, binds nobody."""
    if (folder / MANIFEST).is_file():
        return dict(read_manifest(folder).training.get("identity", {"recipe": None}))
    if not any(path.suffix in (".safetensors", ".arrow") for path in (folder / WORK).rglob("*")):
        return None
    return dict(json.loads(read_text(folder / WORK / _IDENTITY)))
