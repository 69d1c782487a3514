"""Reading and writing the user's own files."""

import contextlib
import os
import uuid
from collections.abc import Iterator
from pathlib import Path

import charset_normalizer

from findsum.errors import FindsumError

MAX_TEXT_BYTES = 10**9


def cache_folder() -> Path:
    import platformdirs

    return platformdirs.user_cache_path("findsum", ensure_exists=True)


def decode(data: bytes) -> str | None:
    """None for what is not text."""
    match = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    text = None if match is None else str(match)
    return None if text is None or "\x00" in text[:4096] else text


def read_text(path: Path, limit: int = MAX_TEXT_BYTES) -> str:
    try:
        if path.stat().st_size > limit:
            raise FindsumError(f"{path}: the file is over the limit of {limit // 10**6:,} MB")
        text = decode(path.read_bytes())
    except OSError as error:
        raise FindsumError(f"{path}: {error.strerror}") from None
    if text is None:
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
