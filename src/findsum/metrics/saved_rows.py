"""Every row's prediction and scores, saved as one file of JSON Lines for each system."""

import hashlib
import json
import re
from collections.abc import Iterable
from pathlib import Path

from findsum.errors import FindsumError
from findsum.metrics.results import Benchmark
from findsum.storage.edits import SEAL, write_sealed
from findsum.storage.files import require_ours

FORMAT = 1

_FORMAT_KEY = "findsum_rows"
_LONGEST_NAME = 80


def check_folder(folder: Path, section: str, systems: Iterable[str]) -> None:
    """Make the folder, and refuse it if saving would replace a file that findsum did not make. Call before the work."""
    if folder.is_file():
        raise FindsumError(f"{folder}: this is a file; name a folder")
    folder.mkdir(parents=True, exist_ok=True)
    for system in systems:
        require_ours(_path(folder, section, system), f'{{"{_FORMAT_KEY}": '.encode())


def save_rows(folder: Path, section: str, results: Benchmark) -> None:
    """Write the files, each of which `score` and `benchmark` take as predictions."""
    for system, scores in results.items():
        about = {_FORMAT_KEY: FORMAT, "seal": SEAL, "system": system, "section": section}
        lines = (json.dumps({**about, **row, "signature": scores.signature}) + "\n" for row in scores.rows)
        write_sealed(_path(folder, section, system), "".join(lines).encode())


def _path(folder: Path, section: str, system: str) -> Path:
    """A system's name can be a path or a URL. If it has to be changed, a hash keeps two such names apart."""
    name = "-".join(re.findall(r"[a-z0-9]+", system.lower()))[-_LONGEST_NAME:]
    digest = "" if name == system else f"-{hashlib.sha256(system.encode(errors='replace')).hexdigest()[:8]}"
    return folder / f"{section}-{name}{digest}.jsonl"
