"""Keeping what a user changed in an output. Checksums show whether a file is still as findsum wrote it."""

import hashlib
import re
import warnings
from collections.abc import Iterable
from pathlib import Path

from findsum.errors import FindsumWarning
from findsum.storage.files import is_stream, replacing, write_atomically, writing

SEAL = "sha256:" + "0" * 16  # Put this in a text, and `sealed` makes it the checksum of that text.

_SEAL = re.compile(rb"sha256:[0-9a-f]{16}")


def checksum(lines: Iterable[bytes]) -> str:
    """Return the checksum of a text's lines, with Unix line ends, so that a checkout on Windows is no edit."""
    digest = hashlib.sha256()
    for line in lines:
        digest.update(line.replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]


def file_checksum(path: Path) -> str:
    with path.open("rb") as file:
        return checksum(file)


def sealed(data: bytes) -> bytes:
    return data.replace(SEAL.encode(), f"sha256:{checksum([data])}".encode())


def is_intact(data: bytes) -> bool:
    """Return whether a text has a seal, and is as it was sealed."""
    seal = _SEAL.search(data)
    return seal is not None and sealed(data.replace(seal[0], SEAL.encode())) == data


def is_edited(data: bytes) -> bool:
    """Return whether a text has a broken seal. One with no seal, as findsum once wrote them, may or may not be."""
    return _SEAL.search(data) is not None and not is_intact(data)


def write_sealed(path: Path, data: bytes) -> None:
    """Write a text that holds `SEAL`. What it replaces is kept beside it, unless that is intact."""
    if (old := replaced_by_writing(path)) and not is_intact(old):
        keep_copy(path)
    write_atomically(path, sealed(data))


def replaced_by_writing(path: Path) -> bytes:
    """Return what a write to `path` would replace: nothing, if there is no such file or it is a stream."""
    with writing(path):
        return path.read_bytes() if path.is_file() and not is_stream(path) else b""


def keep_if_changed(path: Path, recorded: object) -> None:
    """Keep a copy of a file that is about to be replaced or removed, unless it has the checksum on record."""
    if path.is_file() and file_checksum(path) != recorded:
        keep_copy(path)


def keep_copy(path: Path) -> None:
    copy = path.with_name(copy_name(path.name, file_checksum(path)))
    with replacing(copy) as partial, partial.open("wb") as target, path.open("rb") as source:
        target.writelines(source)
    say_copied(str(path), copy.name)


def copy_name(name: str, digest: str) -> str:
    """Return the name of a kept copy. It depends on the content, so that one copy never replaces another."""
    return f"{name}.{digest[:8]}.old"


def say_copied(location: str, copy: str) -> None:
    warnings.warn(f"{location} may have been edited, so its earlier text is kept as {copy}", FindsumWarning, 2)
