"""The files that `summarize --output` writes, one for each filing."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from findsum import __version__
from findsum.cli.output import printable, warn
from findsum.dataset.inputs import SUMMARY_SUFFIX
from findsum.errors import FindsumError
from findsum.storage.edits import SEAL, is_edited, write_sealed
from findsum.storage.files import require_ours, writing

_SUFFIXES = {"text": SUMMARY_SUFFIX, "markdown": ".summary.md", "json": ".summary.json"}
_MARK = "Written by findsum"


class SummaryFiles:
    """A folder of summaries, laid out as the filings are. Many downloaded filings have the same file name."""

    def __init__(self, folder: Path, locations: Sequence[str], style: str) -> None:
        if folder.is_file():
            raise FindsumError(f"{folder}: this is a file; --output takes a folder")
        self._folder, self._suffix = folder, _SUFFIXES[style]
        places = map(_absolute, locations)
        self._root = os.path.commonpath([place if place.is_dir() else place.parent for place in places])

    def claim(self, path: str) -> Path:
        """Return where a filing's summary goes. It refuses to replace a file that findsum did not write."""
        target = self._folder / f"{_absolute(path).relative_to(self._root)}{self._suffix}"
        if target.exists():
            require_ours(target, _MARK.encode())
        return target

    def write(self, target: Path, path: str, summary: str | dict[str, Any]) -> None:
        """Write a summary that says, near its start, what wrote it. One that was edited since is kept instead."""
        note = f"{_MARK} {__version__}"
        if isinstance(summary, dict):
            text = json.dumps({"note": note, "seal": SEAL, "path": path, **summary})
        else:
            title, _, body = printable(summary).partition("\n\n")
            text = f"{title}\n\n{note} ({SEAL}).\n\n{body}"
        with writing(target):
            target.parent.mkdir(parents=True, exist_ok=True)
            edited = target.is_file() and is_edited(target.read_bytes())
        if edited:
            warn(f"{target} was edited, so it is kept as it is; delete or rename it to get a new one")
        else:
            write_sealed(target, f"{text}\n".encode(errors="replace"))


def _absolute(location: str) -> Path:
    """Links are not followed, so that a linked filing's summary goes where the link is."""
    return Path(os.path.normpath(Path(location).absolute()))
