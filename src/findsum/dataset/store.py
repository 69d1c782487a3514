"""Reading a built dataset. Its card lists its Parquet shards, and each shard's name holds its checksum."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
import yaml

from findsum.dataset.rows import Pair, read_row
from findsum.dataset.splits import SPLITS
from findsum.errors import FindsumError
from findsum.storage.files import file_digest, read_text
from findsum.storage.hub import Kind

FORMAT = 4
FORMAT_KEY = "findsum_format"
CARD = "README.md"
REPORT = "build_report.json"
ACCESSIONS = "accessions.csv"
IMPORTED_KEY = "findsum_imported"
SHARD_NAME = re.compile(rf"(?:{'|'.join(SPLITS)})-\d{{5}}-[0-9a-f]{{16}}\.parquet")
KIND = Kind("dataset", "dataset", REPORT, rf"\w+/{SHARD_NAME.pattern}")

_HEADER = re.compile(r"\s*---[ \t]*\r?\n(.*?\n)---[ \t]*\r?\n", re.S)


def shard_checksum(path: Path) -> str:
    """Return the digits that end the name of an undamaged shard."""
    return file_digest(path)[:16]


def card_parts(text: str) -> tuple[str, str]:
    """Return the lines of a card's header, empty if there is none, and its body."""
    match = _HEADER.match(text)
    return (match[1], text[match.end() :]) if match else ("", text)


def split_card(text: str) -> tuple[dict[str, Any], str]:
    """Return a card's YAML header, empty if there is none, and its body."""
    lines, body = card_parts(text)
    try:
        header = yaml.safe_load(lines)
    except yaml.YAMLError:
        header = None
    return (header, body) if isinstance(header, dict) else ({}, text)


@dataclass(frozen=True, slots=True)
class Dataset:
    folder: Path
    files: dict[str, dict[str, list[Path]]]  # By section, then by split.
    imported: bool  # From the official release, whose text is selected and tokenised.
    kept: frozenset[str] | None = None  # The ids of the only rows that are read, or None for all.
    filters: tuple[str, ...] = ()  # What chose them, as a score's signature names it.

    def keeping(self, ids: Collection[str], name: str) -> "Dataset":
        """Return the dataset with only those of its rows that have these ids."""
        kept = frozenset(ids) if self.kept is None else self.kept.intersection(ids)
        return replace(self, kept=kept, filters=(*self.filters, name))

    def whole(self) -> "Dataset":
        return replace(self, kept=None, filters=())

    def splits(self, section: str) -> list[str]:
        """Return the section's splits that have rows."""
        if section not in self.files:
            raise FindsumError(f"{self.folder}: this dataset has no {section} rows")
        stored = [split for split in SPLITS if split in self.files[section]]
        if self.kept is None:
            return stored
        return [split for split in stored if not self.kept.isdisjoint(self.whole().column(section, split, "id"))]

    def size(self, section: str, split: str) -> int:
        return len(self.column(section, split, "id"))

    def column(self, section: str, split: str, name: str) -> list[Any]:
        return [
            row.get(name)  # An older format may lack it.
            for batch in self._batches(section, split, list({"id", name}))
            for row in batch.to_pylist()
            if self.keeps(row["id"])
        ]

    def pairs(self, section: str, split: str, only: Collection[str] | None = None) -> Iterator[Pair]:
        """One row at a time, or `only` those with these ids."""
        return (read_row(row, section) for row in self.rows(section, split, only))

    def rows(self, section: str, split: str, only: Collection[str] | None = None) -> Iterator[dict[str, Any]]:
        """The same rows as they are stored."""
        for batch in self._batches(section, split, None):
            for index, row_id in enumerate(batch["id"].to_pylist()):
                if (only is None or row_id in only) and self.keeps(row_id):
                    yield batch.slice(index, 1).to_pylist()[0]

    def published_files(self) -> dict[str, Path]:
        """Return the files to push, by name. A damaged shard, or a card that points outside the folder, is refused."""
        shards = [path for splits in self.files.values() for paths in splits.values() for path in paths]
        if not all(path.parent.parent == self.folder and SHARD_NAME.fullmatch(path.name) for path in shards):
            raise FindsumError(f"{self.folder / CARD}: its list of configs is damaged; build the dataset again")
        for section, splits in self.files.items():
            for split in splits:
                self.size(section, split)
        paths = (*shards, self.folder / CARD, self.folder / REPORT, *self.folder.glob(ACCESSIONS))
        return {path.relative_to(self.folder).as_posix(): path for path in paths}

    def keeps(self, row_id: str) -> bool:
        return self.kept is None or row_id in self.kept

    def _batches(self, section: str, split: str, columns: list[str] | None) -> Iterator[pa.RecordBatch]:
        if split not in self.splits(section):
            which = f" with {', '.join(self.filters)}" if self.filters else ""
            raise FindsumError(f"{self.folder}: this dataset has no {section} rows{which} in its {split} split")
        for path in self.files[section][split]:
            yield from _read_shard(path, columns)


def _read_shard(path: Path, columns: list[str] | None) -> Iterator[pa.RecordBatch]:
    """A shard that has been renamed has no checksum, and is read as it is."""
    damaged = FindsumError(f"{path}: this part of the dataset is missing or damaged; build or download it again")
    try:
        if SHARD_NAME.fullmatch(path.name) and not path.stem.endswith(shard_checksum(path)):
            raise damaged
        with pq.ParquetFile(path) as file:
            for group in range(file.num_row_groups):
                yield from file.read_row_group(group, columns, use_threads=False).to_batches()
    except (OSError, ValueError, pa.ArrowException):
        raise damaged from None


def open_dataset(folder: Path) -> Dataset:
    card = folder / CARD
    header = split_card(read_text(card))[0] if card.is_file() else {}
    if not isinstance(header.get(FORMAT_KEY), int):
        if (folder / REPORT).is_file():
            raise FindsumError(f"{card}: its YAML header is damaged or gone; mend it, or build the dataset again")
        raise FindsumError(f"{folder}: no dataset here; make one with `findsum build`")
    if header[FORMAT_KEY] > FORMAT:
        raise FindsumError(f"{folder}: this dataset has format {header[FORMAT_KEY]}; upgrade findsum to read it")
    try:
        files = {
            config["config_name"]: {
                part["split"]: [folder / name for name in part["path"]] for part in config["data_files"]
            }
            for config in header["configs"]
        }
    except (KeyError, TypeError):
        raise FindsumError(f"{card}: its list of configs is damaged; build the dataset again") from None
    return Dataset(folder, files, bool(header.get(IMPORTED_KEY)))
