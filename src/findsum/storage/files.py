"""Reading and writing the user's own files."""

import contextlib
import hashlib
import math
import os
import shutil
import sys
import tempfile
import uuid
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import BinaryIO

import charset_normalizer

from findsum.errors import FindsumError

MAX_TEXT_BYTES = 10**9

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_LARGE_BYTES = 8 * 10**6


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


def with_line_feeds(text: str) -> str:
    """Return the text with a line feed for each line end of Windows or of an old Mac."""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, limit: int = MAX_TEXT_BYTES) -> str:
    """Return a file's text, with a line feed for each line end."""
    return with_line_feeds(read_verbatim(path, limit))


def read_verbatim(path: Path, limit: int) -> str:
    """Return a file's text, with its own line ends."""
    try:
        if path.stat().st_size > limit:
            raise FindsumError(f"{path}: the file is over the limit of {limit // 10**6:,} MB")
        text = decode(path.read_bytes())
    except OSError as error:
        raise FindsumError(f"{path}: {error.strerror}") from None
    if text is None or is_binary(text):
        raise FindsumError(f"{path}: this is a binary file, not text")
    return text


def file_digest(path: Path) -> str:
    """Return a file's SHA-256. A process hashes a large file once, and again only if it has changed."""
    status = path.stat()
    if status.st_size < _LARGE_BYTES:  # It could be written twice within one tick of the file system's clock.
        return _digest.__wrapped__(path, ())
    return _digest(path.resolve(), (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))


@cache
def _digest(path: Path, version: tuple[int, ...]) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_atomically(path: Path, data: bytes) -> None:
    with replacing(path) as partial:
        partial.write_bytes(data)


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary file to write. Once it is whole it replaces `path`, or is copied to a device or a pipe."""
    with writing(path), _copied_to(path) if is_stream(path) else _moved_to(Path(os.path.realpath(path))) as partial:
        yield partial


@contextlib.contextmanager
def writing(path: Path) -> Iterator[None]:
    """Name `path` in the error of a failed write. That of a full disk names no file."""
    try:
        yield
    except OSError as error:
        raise FindsumError(f"{path}: cannot be written: {error.strerror or error}") from None


@contextlib.contextmanager
def _moved_to(path: Path) -> Iterator[Path]:
    """A file that is replaced keeps its permissions, and a new one gets the usual ones, whatever wrote it."""
    partial = _partial_beside(path)
    try:
        yield partial
        with partial.open("r+b") as file:
            os.fsync(file.fileno())
        _set_mode(partial, path.stat().st_mode if path.exists() else _usual_mode(path.parent))
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextlib.contextmanager
def _copied_to(path: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="findsum-") as folder:
        yield (partial := Path(folder, "partial"))
        with partial.open("rb") as source, _open_stream(path) as stream:
            shutil.copyfileobj(source, stream)


def is_stream(path: Path) -> bool:
    """Return whether this is a device, a pipe, or the file that our standard output or error goes to."""
    return path.exists() and not path.is_dir() and (not path.is_file() or _standard_descriptor(path) is not None)


def _open_stream(path: Path) -> BinaryIO:
    if (descriptor := _standard_descriptor(path)) is None:
        return path.open("wb")
    # Opened anew, a file would have its own position, and what is printed next would overwrite it.
    sys.stdout.flush()
    return os.fdopen(os.dup(descriptor), "wb")


def _standard_descriptor(path: Path) -> int | None:
    for descriptor in (1, 2):
        with contextlib.suppress(OSError):
            if (status := path.stat()).st_ino and os.path.samestat(status, os.fstat(descriptor)):
                return descriptor
    return None


def set_usual_permissions(path: Path) -> None:
    """Give a file the permissions of any new file in its folder. safetensors writes for the owner alone."""
    _set_mode(path, _usual_mode(path.parent))


def _usual_mode(folder: Path) -> int:
    """Found by making a file, since the umask cannot be read without changing it, and a folder's ACL overrides it."""
    probe = _partial_beside(folder / "mode")
    probe.touch()
    try:
        return probe.stat().st_mode
    finally:
        probe.unlink()


def _set_mode(path: Path, mode: int) -> None:
    with contextlib.suppress(OSError):  # Some mounted drives have no permissions.
        path.chmod(mode & 0o777)


def _partial_beside(path: Path) -> Path:
    return path.with_name(f".{path.name[:50]}.{uuid.uuid4().hex[:8]}.partial")


def require_ours(path: Path, mark: bytes) -> None:
    """Refuse an output that would replace a file, unless that is empty or has findsum's `mark` near its start."""
    if not path.parent.is_dir():
        raise FindsumError(f"{path}: there is no folder {path.parent}")
    if path.is_dir():
        raise FindsumError(f"{path}: this is a folder; name a file")
    is_stored = path.is_block_device() or (path.exists() and not is_stream(path))
    if is_stored and (head := head_of(path)) and mark not in head:
        raise FindsumError(f"{path}: this file exists and findsum did not make it; choose another name")


def head_of(path: Path) -> bytes:
    """Return a file's start, where findsum puts its mark."""
    with path.open("rb") as file:
        return file.read(4096)
