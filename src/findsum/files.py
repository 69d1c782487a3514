"""Reading and writing the user's own files."""

import contextlib
import math
import os
import uuid
from collections.abc import Iterator
from pathlib import Path

import charset_normalizer

from findsum.errors import FindsumError

MAX_TEXT_BYTES = 10**9

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def cache_folder() -> Path:
    import platformdirs

    return platformdirs.user_cache_path("findsum", ensure_exists=True)


def decode(data: bytes) -> str | None:
    """Return the text of UTF-8, UTF-16 or Windows-1252 bytes, or None for other bytes."""
    # A sample of one character leaves the choice to what decodes. On longer ones it takes some UTF-8 for Windows-1252.
    match = charset_normalizer.from_bytes(
        data, steps=1, chunk_size=1, threshold=math.inf, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    return None if match is None else str(match)


def is_binary(text: str) -> bool:
    """Return whether the text opens with many NULs. Text from a PDF can have a few, where its bullets were."""
    return text.count("\x00", 0, 4096) > min(len(text), 4096) / 3


def read_text(path: Path, limit: int = MAX_TEXT_BYTES) -> str:
    try:
        if path.stat().st_size > limit:
            raise FindsumError(f"{path}: the file is over the limit of {limit // 10**6:,} MB")
        text = decode(path.read_bytes())
    except OSError as error:
        raise FindsumError(f"{path}: {error.strerror}") from None
    if text is None or is_binary(text):
        raise FindsumError(f"{path}: this is a binary file, not text")
    return text


def write_atomically(path: Path, data: bytes) -> None:
    with replacing(path) as partial:
        partial.write_bytes(data)


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which takes the place of `path` once it is whole."""
    partial = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.partial")
    try:
        yield partial
        with partial.open("r+b") as file:
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise FindsumError(f"{path}: cannot be written: {error.strerror}") from None
    finally:
        partial.unlink(missing_ok=True)


def require_ours(path: Path, mark: bytes) -> None:
    """An output may replace a file only if that is empty or carries findsum's `mark` near its start."""
    if not path.parent.is_dir():
        raise FindsumError(f"{path}: there is no folder {path.parent}")
    if path.is_dir():
        raise FindsumError(f"{path}: this is a folder; name a file")
    if path.exists():
        with path.open("rb") as file:
            head = file.read(4096)
        if head and mark not in head:
            raise FindsumError(f"{path}: this file exists and findsum did not make it; choose another name")
