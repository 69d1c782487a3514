"""A checkpoint's folder. `findsum.json` is written last, and lists the other files with their checksums."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from findsum import __version__
from findsum.errors import FindsumError
from findsum.storage import model_files
from findsum.storage.files import file_digest, read_text, set_usual_permissions, write_atomically
from findsum.storage.hub import Kind, download, download_again, is_repo_id

FORMAT = 3  # Earlier formats have fewer keys in their recipes, and format 1 has no checksums.
MANIFEST = "findsum.json"
CARD = "README.md"
SELECTORS = "selectors.safetensors"
GENERATOR = "generator"
KIND = Kind("checkpoint", "model", MANIFEST, rf"(?:segment-\d|{GENERATOR})/[^/]+|{SELECTORS}")

_SNIFFED_BYTES = 8000  # Git takes a file for text, and may change its line ends, if these hold no NUL.


@dataclass(frozen=True, slots=True)
class Manifest:
    recipe: dict[str, Any]
    files: dict[str, int]  # Each one's size.
    generator_recipe: dict[str, Any] | None = None
    training: dict[str, Any] = field(default_factory=dict)
    test: dict[str, Any] | None = None  # None until the checkpoint has been scored.
    checksums: dict[str, str] = field(default_factory=dict)  # `write_manifest` fills them in.


class _Damaged(FindsumError):
    def __init__(self, folder: Path, name: str, problem: str) -> None:
        super().__init__(f"{folder / name}: this file of the checkpoint is {problem}")
        self.name = name


def network_folder(folder: Path, index: int) -> Path:
    """Return where a segment's network is. The first is at the root, where stock transformers looks."""
    return folder / f"segment-{index + 1}" if index else folder


def locate(name: str, revision: str | None = None) -> Path:
    """Return the verified folder of a checkpoint, which `name` gives as a folder or a Hub id."""
    if not Path(name).is_dir() and is_repo_id(name):
        return _verified_download(name, revision)
    if revision:
        raise FindsumError(f"{name}: a revision goes with a Hub id, and this is none")
    verify(Path(name))
    return Path(name)


def _verified_download(repo: str, revision: str | None) -> Path:
    """A file that is damaged in the cache is downloaded once more."""
    folder, retried = download(repo, revision, KIND), set()
    while True:
        try:
            verify(folder)
            return folder
        except _Damaged as damage:
            if damage.name in retried or not download_again(repo, folder, damage.name, KIND):
                raise
            retried.add(damage.name)


def write_manifest(folder: Path, manifest: Manifest) -> None:
    """Write `findsum.json`. A file that has no checksum yet is hashed, and given the usual permissions."""
    checksums = {}
    for name in manifest.files:
        if name not in manifest.checksums:
            set_usual_permissions(folder / name)
        checksums[name] = manifest.checksums.get(name) or _checksum(folder / name)
    record = {"format": FORMAT, "findsum_version": __version__, **asdict(manifest), "checksums": checksums}
    checksums[MANIFEST] = model_files.checksum({}, json.loads(json.dumps(record)))
    write_atomically(folder / MANIFEST, json.dumps(record, indent=1).encode())


def read_manifest(folder: Path) -> Manifest:
    """Return a checkpoint's manifest, having seen that its files are there. It hashes none of them; `verify` does."""
    if not (folder / MANIFEST).is_file():
        raise FindsumError(f"{folder}: no finished checkpoint here; it has no {MANIFEST}")
    manifest = _parse_manifest(folder)
    for name, size in manifest.files.items():
        # A checkout on Windows changes the line ends, and so the size, of a text file.
        if not (folder / name).is_file() or (name.endswith(".safetensors") and (folder / name).stat().st_size != size):
            raise _Damaged(folder, name, "missing or cut short")
    return manifest


def verify(folder: Path) -> Manifest:
    """Return a checkpoint's manifest, or name the first file that does not match its checksum."""
    manifest = read_manifest(folder)
    for name in manifest.files:
        if name in manifest.checksums and manifest.checksums[name] != _checksum(folder / name):
            raise _changed(folder, name)
    return manifest


def checkpoint_files(folder: Path) -> dict[str, Path]:
    """Return the files to push, by name, once they have been verified."""
    names = (*verify(folder).files, MANIFEST, *([CARD] if (folder / CARD).is_file() else []))
    return {name: folder / name for name in names}


def _parse_manifest(folder: Path) -> Manifest:
    try:
        record = json.loads(read_text(folder / MANIFEST))
        if record["format"] > FORMAT:
            raise FindsumError(f"{folder}: this checkpoint has format {record['format']}; upgrade findsum to use it")
        checksums = record.get("checksums", {})
        if MANIFEST in checksums and checksums.pop(MANIFEST) != model_files.checksum({}, record):
            raise _changed(folder, MANIFEST)
        recipe, files = dict(record["recipe"]), dict(record["files"])
        if any(PurePosixPath(name).is_absolute() or ".." in name for name in files):
            raise ValueError
        return Manifest(recipe, files, record["generator_recipe"], record["training"], record["test"], dict(checksums))
    except (AttributeError, KeyError, TypeError, ValueError, RecursionError):
        raise _Damaged(folder, MANIFEST, "damaged") from None


def _changed(folder: Path, name: str) -> _Damaged:
    return _Damaged(folder, name, f'damaged; if it was edited on purpose, delete "checksums" from {MANIFEST}')


def _checksum(path: Path) -> str:
    """Return a file's SHA-256. A text file is hashed with Unix line ends, so that it survives a Windows checkout."""
    with path.open("rb") as file:
        if b"\0" not in (head := file.read(_SNIFFED_BYTES)):
            return hashlib.sha256((head + file.read()).replace(b"\r\n", b"\n")).hexdigest()
    return file_digest(path)
