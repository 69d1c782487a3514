"""A dataset's folder while it is written. Until the new card is in place, the earlier dataset stays whole."""

import contextlib
import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock, Timeout

from findsum.dataset.card_edits import recorded_checksum, renewed_card
from findsum.dataset.inputs import file_system, is_url, plain_errors
from findsum.dataset.rows import SCHEMA
from findsum.dataset.store import ACCESSIONS, CARD, FORMAT, FORMAT_KEY, REPORT, SHARD_NAME, shard_checksum, split_card
from findsum.errors import FindsumError
from findsum.records import SECTIONS
from findsum.storage.edits import checksum, copy_name, say_copied
from findsum.storage.files import cache_folder, decode, with_line_feeds, write_atomically, writing

_LOCK = ".findsum.lock"
_STAGING = ".findsum.staging"
_PARSED = ".findsum.parsed"
_GROUP_ROWS = 25
_SHARD_GROUPS = 80


@dataclass(slots=True)
class Output:
    """A dataset being written to `location`. `work` is that same folder, or for a URL one in the user's cache."""

    location: str
    work: Path
    shards: dict[str, dict[str, list[str]]] = field(default_factory=dict)

    @property
    def parsed(self) -> Path:
        (self.work / _PARSED).mkdir(exist_ok=True)
        return self.work / _PARSED

    def add(self, section: str, split: str, rows: Iterable[pa.Table]) -> None:
        """Stage a split's shards. Each is named by its checksum, so it replaces no file with other content."""
        staging, remaining = self.work / _STAGING, iter(rows)
        groups = iter(lambda: list(islice(remaining, _GROUP_ROWS)), [])
        for number, first in zip(count(), groups):
            with writing(self.work / section / f"{split}-{number:05d}.parquet"), (staging / "shard").open("wb") as file:
                with pq.ParquetWriter(file, SCHEMA, compression="zstd") as writer:
                    for group in chain([first], islice(groups, _SHARD_GROUPS - 1)):
                        writer.write_table(pa.concat_tables(group))
                file.flush()
                os.fsync(file.fileno())
            name = f"{section}/{split}-{number:05d}-{shard_checksum(staging / 'shard')}.parquet"
            (staging / section).mkdir(exist_ok=True)
            (staging / "shard").replace(staging / name)
            self.shards.setdefault(section, {}).setdefault(split, []).append(name)

    def publish(self, card: str, report: Mapping[str, Any], accessions: str) -> None:
        """Move the staged shards and the card into place. All is staged first, so a full disk changes nothing."""
        old_card, old_list = _text(self.location, CARD), _stored(self.location, ACCESSIONS)
        texts = {
            CARD: renewed_card(f"{self.location}/{CARD}", old_card, card).encode(),
            REPORT: json.dumps(report, indent=1).encode(),
            ACCESSIONS: accessions.encode(),
        }
        if old_list not in (b"", texts[ACCESSIONS]) and checksum([old_list]) != recorded_checksum(old_card, ACCESSIONS):
            copy = copy_name(ACCESSIONS, checksum([old_list]))
            texts = {copy: old_list, **texts}
            say_copied(f"{self.location}/{ACCESSIONS}", copy)
        for name, text in texts.items():
            write_atomically(self.work / _STAGING / name, text)
        shards = [name for splits in self.shards.values() for names in splits.values() for name in names]
        system, root = _system(self.location)
        with plain_errors(self.location):
            for name in (*shards, *texts):
                system.makedirs(f"{root}/{name}".rpartition("/")[0], exist_ok=True)
                if is_url(self.location):
                    system.put_file(str(self.work / _STAGING / name), f"{root}/{name}")
                else:
                    (self.work / _STAGING / name).replace(self.work / name)
            for name in _files_in(self.location):
                if _is_a_shard(name) and name not in shards:
                    system.rm_file(f"{root}/{name}")


@contextlib.contextmanager
def claimed(location: str) -> Iterator[Output]:
    """Yield the output, locked against other builds. What is staged and not published is then removed."""
    require_ours(location)
    work = cache_folder() / hashlib.sha256(location.encode()).hexdigest()[:16] if is_url(location) else Path(location)
    created = not work.exists()
    work.mkdir(parents=True, exist_ok=True)
    staging, lock = work / _STAGING, FileLock(work / _LOCK)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise FindsumError(f"{location}: another build is writing here") from None
    try:
        shutil.rmtree(staging, ignore_errors=True)
        staging.mkdir()
        yield Output(location, work)
    finally:
        shutil.rmtree(staging, ignore_errors=True)
        if created and not (work / CARD).exists() and not any(any(work.glob(f"{_PARSED}/*.{one}")) for one in SECTIONS):
            shutil.rmtree(work, ignore_errors=True)
        lock.release()


def require_ours(location: str) -> None:
    system, root = _system(location)
    with plain_errors(location):
        if system.exists(root) and not system.isdir(root):
            raise FindsumError(f"{location}: this is a file; name a folder with --output")
        version = split_card(_text(location, CARD))[0].get(FORMAT_KEY)
        if isinstance(version, int) and version > FORMAT:
            raise FindsumError(f"{location}: this dataset has format {version}; upgrade findsum, or change --output")
        # Its user may have replaced or deleted the card.
        is_ours = version is not None or f'"{FORMAT_KEY}"' in _text(location, REPORT)
        if not is_ours and not all(map(_is_a_shard, _files_in(location))):
            raise FindsumError(f"{location}: this folder holds files that findsum did not make; change --output")


def _stored(location: str, name: str) -> bytes:
    """Return the content of one of the folder's files, or nothing if it has none of that name."""
    system, root = _system(location)
    with plain_errors(location):
        return bytes(system.cat_file(f"{root}/{name}")) if system.isfile(f"{root}/{name}") else b""


def _text(location: str, name: str) -> str:
    if (text := decode(_stored(location, name))) is None:
        raise FindsumError(f"{location}/{name}: this file is not text that findsum can read; save it as UTF-8")
    return with_line_feeds(text)


def _system(location: str) -> tuple[Any, str]:
    return file_system(location if is_url(location) else f"file://{Path(location).absolute()}")


def _files_in(location: str) -> Iterator[str]:
    """Yield the names in the folder and in its subfolders, leaving out the folder's hidden entries."""
    system, root = _system(location)
    for entry in system.ls(root, detail=True) if system.exists(root) else ():
        name = entry["name"].rstrip("/").rpartition("/")[2]
        if not name.startswith("."):
            inner = system.ls(entry["name"], detail=False) if entry["type"] == "directory" else None
            yield from [name] if inner is None else (f"{name}/{one.rpartition('/')[2]}" for one in inner)


def _is_a_shard(name: str) -> bool:
    section, _, file = name.partition("/")
    return section in SECTIONS and SHARD_NAME.fullmatch(file) is not None
