"""Write a dataset folder that stock `datasets.load_dataset` reads."""

import contextlib
import json
import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock, Timeout

from findsum.dataset.card import build_report, render_card
from findsum.dataset.collect import Parsed, collect, filing_id, find_filings, members
from findsum.dataset.rows import SCHEMA
from findsum.dataset.splits import SPLITS
from findsum.dataset.store import CARD, FORMAT, FORMAT_KEY, REPORT, SHARD_NAME, split_card
from findsum.errors import FindsumError
from findsum.files import read_text, write_atomically
from findsum.filings.records import SECTIONS

_LOCK = ".findsum.lock"
_STAGING = ".findsum.staging"
_SHARD_ROWS = 2000
_GROUP_ROWS = 25


def build(inputs: Sequence[Path], folder: Path, workers: int | None, on_error: Callable[[str], None]) -> dict[str, Any]:
    """Returns the build report. Until the new card is in place, the earlier dataset stays whole."""
    files = find_filings(inputs)
    with _claimed(folder) as staging:
        filings = collect(files, staging, workers)
        for error in filter(None, (filing.error for filing in filings)):
            on_error(error)
        report = build_report(filings)
        shards = {section: written for section in SECTIONS if (written := _write(filings, section, staging))}
        if not shards:
            reasons = ", ".join(f"{count} {reason}" for reason, count in report["sections"]["roo"]["dropped"].items())
            raise FindsumError(f"no file gave a row ({reasons}); nothing was written")
        names = {name for splits in shards.values() for split in splits.values() for name in split}
        for name in names:
            (folder / name).parent.mkdir(exist_ok=True)
            (staging / name).replace(folder / name)
        write_atomically(folder / CARD, render_card(report, shards).encode())
        write_atomically(folder / REPORT, json.dumps(report, indent=1).encode())
        for old in _shards_in(folder):
            if old.relative_to(folder).as_posix() not in names:
                old.unlink()
    return report


@contextlib.contextmanager
def _claimed(folder: Path) -> Iterator[Path]:
    _require_ours(folder)
    created = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    staging, lock = folder / _STAGING, FileLock(folder / _LOCK)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise FindsumError(f"{folder}: another build is writing here") from None
    try:
        shutil.rmtree(staging, ignore_errors=True)
        staging.mkdir()
        yield staging
    finally:
        shutil.rmtree(staging, ignore_errors=True)
        if created and not (folder / CARD).exists():
            shutil.rmtree(folder, ignore_errors=True)
        lock.release()


def _require_ours(folder: Path) -> None:
    if not folder.exists():
        return
    if not folder.is_dir():
        raise FindsumError(f"{folder}: this is a file; name a folder with --output")
    version = split_card(read_text(folder / CARD))[0].get(FORMAT_KEY) if (folder / CARD).is_file() else None
    if isinstance(version, int) and version > FORMAT:
        raise FindsumError(f"{folder}: this dataset has format {version}; upgrade findsum, or choose another --output")
    leftovers = set(_shards_in(folder))
    visible = (path for path in folder.iterdir() if not path.name.startswith("."))
    if version is None and any(not path.is_dir() or not set(path.iterdir()) <= leftovers for path in visible):
        raise FindsumError(f"{folder}: this folder holds files that findsum did not make; choose another with --output")


def _shards_in(folder: Path) -> list[Path]:
    return [path for section in SECTIONS for path in (folder / section).glob("*") if SHARD_NAME.fullmatch(path.name)]


def _write(filings: Sequence[Parsed], section: str, staging: Path) -> dict[str, list[str]]:
    """A shard is named by its content, so a new build never writes over a file that the old card lists."""
    (staging / section).mkdir()
    names: dict[str, list[str]] = {}
    for split in SPLITS:
        rows = members(filings, section, split)
        for number, start in enumerate(range(0, len(rows), _SHARD_ROWS)):
            shard, path = rows[start : start + _SHARD_ROWS], staging / "shard"
            with path.open("wb") as file:
                with pq.ParquetWriter(file, SCHEMA, compression="zstd") as writer:
                    for first in range(0, len(shard), _GROUP_ROWS):
                        writer.write_table(
                            pa.concat_tables(row.row(section) for row in shard[first : first + _GROUP_ROWS])
                        )
                file.flush()
                os.fsync(file.fileno())
            name = f"{section}/{split}-{number:05d}-{filing_id(path)}.parquet"
            path.replace(staging / name)
            names.setdefault(split, []).append(name)
    return names
