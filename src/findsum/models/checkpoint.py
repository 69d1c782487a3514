"""A checkpoint's folder. `findsum.json` is written last, and lists the other files."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from findsum import __version__
from findsum.errors import FindsumError
from findsum.files import read_text, write_atomically
from findsum.hub import Kind, download, is_repo_id

FORMAT = 1
MANIFEST = "findsum.json"
CARD = "README.md"
SELECTORS = "selectors.safetensors"
GENERATOR = "generator"
KIND = Kind("checkpoint", "model", MANIFEST, rf"(?:segment-\d|{GENERATOR})/[^/]+|{SELECTORS}")


@dataclass(frozen=True, slots=True)
class Manifest:
    recipe: dict[str, Any]
    files: dict[str, int]  # Each one's size.
    generator_recipe: dict[str, Any] | None = None
    training: dict[str, Any] = field(default_factory=dict)
    test: dict[str, Any] | None = None  # None until the checkpoint has been scored.


def network_folder(folder: Path, index: int) -> Path:
    """The first network is at the root, where stock transformers looks."""
    return folder / f"segment-{index + 1}" if index else folder


def locate(name: str, revision: str | None = None) -> Path:
    if Path(name).is_dir() or not is_repo_id(name):
        if revision:
            raise FindsumError(f"{name}: a revision goes with a Hub id, and this is none")
        return Path(name)
    return download(name, revision, KIND)


def write_manifest(folder: Path, manifest: Manifest) -> None:
    record = {"format": FORMAT, "findsum_version": __version__, **asdict(manifest)}
    write_atomically(folder / MANIFEST, json.dumps(record, indent=1).encode())


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        raise FindsumError(f"{folder}: no finished checkpoint here; it has no {MANIFEST}")
    try:
        record = json.loads(read_text(path))
        if record["format"] > FORMAT:
            raise FindsumError(f"{folder}: this checkpoint has format {record['format']}; upgrade findsum to use it")
        manifest = Manifest(
            dict(record["recipe"]),
            dict(record["files"]),
            record["generator_recipe"],
            record["training"],
            record["test"],
        )
        if any(PurePosixPath(name).is_absolute() or ".." in name for name in manifest.files):
            raise ValueError
    except (KeyError, TypeError, ValueError, RecursionError):
        raise FindsumError(f"{path}: this file is damaged") from None
    for name, size in manifest.files.items():
        # A checkout on Windows changes the line ends, and so the size, of a text file.
        if not (folder / name).is_file() or (name.endswith(".safetensors") and (folder / name).stat().st_size != size):
            raise FindsumError(f"{folder}: this checkpoint's {name} is missing or cut short")
    return manifest


def checkpoint_files(folder: Path) -> dict[str, Path]:
    names = (*read_manifest(folder).files, MANIFEST, *([CARD] if (folder / CARD).is_file() else []))
    return {name: folder / name for name in names}
