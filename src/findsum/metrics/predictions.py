"""Predictions, from a file or a list, matched to the rows of a dataset."""

import contextlib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any

from findsum.dataset.example import SEGMENT_COUNTS
from findsum.dataset.inputs import filing_id
from findsum.dataset.splits import sampled
from findsum.dataset.store import Dataset
from findsum.errors import FindsumError
from findsum.storage.files import read_text
from findsum.storage.json_files import json_records

SUFFIXES = (".jsonl", ".json", ".txt")

_TEXT_FIELDS = ("prediction", "text", "summary")
_BY_BYTES = "a row is found by its file's bytes, so summarize the very files it was built from, compressed if they were"

Record = tuple[str, dict[str, Any]]  # Where it stands, for messages, and its fields.


@dataclass(slots=True)
class Predictions:
    texts: dict[str, str] = field(default_factory=dict)  # By row id.
    notes: list[str] = field(default_factory=list)  # What the user should know about the matching.


def read_predictions(
    path: Path, dataset: Dataset, section: str, split: str | None, limit: int | None = None
) -> Predictions:
    """Return a file's predictions. With a `split`, each of its rows needs one, and the others are left out.

    With a `limit` too, only the rows of that fixed sample of the split need one.
    """
    if path.suffix.lower() in (".csv", ".tsv", ".xlsx", ".parquet"):
        raise FindsumError(f'{path}: give JSON Lines of {{"id": ..., "prediction": ...}}, or one summary a line')
    if not (records := _records(path, read_text(path))):
        raise FindsumError(f"{path}: the file holds no predictions")
    return _Matcher(str(path), path.parent, dataset, section, split, limit).match(records)


def take_predictions(
    name: str, given: Iterable[object], dataset: Dataset, section: str, split: str, limit: int | None
) -> Predictions:
    """Return the same from Python: texts by row id, texts in the split's order, or records as a file has them."""
    items = ({"id": key, "prediction": text} for key, text in given.items()) if isinstance(given, Mapping) else given
    records = [_record(f"{name}, item {number}", item) for number, item in enumerate(items, 1)]
    return _Matcher(name, Path(), dataset, section, split, limit).match(records)


def normalized(text: str) -> str:
    """Return a prediction as it is scored: valid Unicode, with its accents composed."""
    return unicodedata.normalize("NFC", text.encode(errors="replace").decode())


@dataclass(frozen=True, slots=True)
class _Matcher:
    origin: str
    folder: Path  # Where a record's relative `path` may start.
    dataset: Dataset
    section: str
    split: str | None
    limit: int | None

    def match(self, records: Sequence[Record]) -> Predictions:
        for where, record in records:
            if record.get("section", self.section) != self.section:
                raise FindsumError(
                    f"{where}: this is not a {self.section} summary; make it with --section {self.section}"
                )
        if not any("id" in record or "path" in record for _, record in records):
            return self._in_order(records)
        found = self._by_id(records)
        if self.split:
            found.texts = self._of_split(found.texts, self.split)
        if not found.texts:
            raise FindsumError(
                f"{self.origin}: none of these files has a {self.section} row in {self.dataset.folder}; {_BY_BYTES}"
            )
        return found

    def _ids(self, split: str) -> list[str]:
        return self.dataset.column(self.section, split, "id")

    def _by_id(self, records: Sequence[Record]) -> Predictions:
        whole = self.dataset.whole()
        known = {row_id for split in whole.splits(self.section) for row_id in whole.column(self.section, split, "id")}
        parts: dict[str, dict[int | None, str]] = defaultdict(dict)
        rowless = unhidden = 0
        for where, record in records:
            row_id, part = _row_id(where, record, self.folder), self._segment(where, record)
            if row_id not in known and "id" in record:
                raise FindsumError(f"{where}: the dataset has no {self.section} row with the id {row_id!r}")
            text = "" if "error" in record else _text(where, record)
            if row_id not in known:
                rowless += 1
                continue
            if part in parts[row_id] and ("id" in record or text != parts[row_id][part]):
                raise FindsumError(f"{where}: a second prediction for the row {row_id}")
            parts[row_id][part] = text
            unhidden += record.get("hidden", self.section) != self.section
        notes = {
            f"left out {rowless} of {len(records)} files, which have no {self.section} row in the dataset": rowless,
            f"{unhidden} summaries could read the reference; for the paper's task use --hide {self.section}": unhidden,
        }
        texts = {row_id: self._whole(row_id, own) for row_id, own in parts.items() if self.dataset.keeps(row_id)}
        return Predictions(texts, [note for note, count in notes.items() if count])

    def _segment(self, where: str, record: dict[str, Any]) -> int | None:
        """Return which segment of its summary a record has, counted from 1, or None if it has the whole."""
        segment: int | None = record.get("segment")
        if segment is not None and segment not in range(1, SEGMENT_COUNTS[self.section] + 1):
            raise FindsumError(f'{where}: "segment" must be a number from 1 to {SEGMENT_COUNTS[self.section]}')
        return segment

    def _whole(self, row_id: str, parts: Mapping[int | None, str]) -> str:
        numbers = range(1, SEGMENT_COUNTS[self.section] + 1)
        if set(parts) not in ({None}, set(numbers)):
            raise FindsumError(
                f"{self.origin}: the row {row_id} needs one whole summary, or each of its {len(numbers)} segments"
            )
        return parts[None] if None in parts else "\n".join(parts[number] for number in numbers)

    def _of_split(self, texts: dict[str, str], split: str) -> dict[str, str]:
        wanted = sampled(self._ids(split), self.limit)
        if lacking := [row_id for row_id in wanted if row_id not in texts]:
            raise FindsumError(
                f"{self.origin}: no prediction for {len(lacking)} of the {len(wanted)} {split} rows, "
                f"such as {lacking[0]}"
            )
        return {row_id: texts[row_id] for row_id in wanted}

    def _in_order(self, records: Sequence[Record]) -> Predictions:
        """Match one prediction to each row, or one to each of its segments, of the split or of its sample."""
        split, texts = self.split or "test", [_text(*record) for record in records]
        every = self._ids(split)
        written = max((number for number, text in enumerate(texts, 1) if text.strip()), default=0)
        unfiltered = self.dataset.whole().column(self.section, split, "id")
        layouts = product((every, sampled(every, self.limit), unfiltered), (1, SEGMENT_COUNTS[self.section]))
        # Empty lines at a file's end may be summaries, or nothing.
        fitting = [(ids, size) for ids, size in layouts if written <= len(ids) * size <= len(texts)]
        ids, size = fitting[0] if fitting else ([], 0)
        if any(len(other) * parts == len(ids) * size and parts != size for other, parts in fitting):
            raise FindsumError(f'{self.origin}: these could be whole summaries or segments; give each its row\'s "id"')
        if not ids:
            raise FindsumError(
                f'{self.origin}: {len(texts)} predictions without an "id", but the {split} split has {len(every)} '
                "rows; give one for each row, which in a text file is one line"
            )
        found = {row_id: "\n".join(texts[at * size : (at + 1) * size]) for at, row_id in enumerate(ids)}
        joined = f", {size} segments for each row" * (size > 1)
        note = f"the predictions have no ids, so they were taken in the order of the {split} split{joined}"
        return Predictions(self._of_split(found, split), [note])


def _records(path: Path, text: str) -> list[Record]:
    """Return the records of JSON, or else one for each line. A file that looks like JSON and is not is an error."""
    is_json = path.suffix.lower() in (".json", ".jsonl") or re.match(r'\s*(?:\{|\[\s*[{"\[])', text)
    if is_json or not text:
        return _json_records(path, text)
    with contextlib.suppress(FindsumError):  # It may still be JSON: a quoted string on each line.
        if records := _json_records(path, text):
            return records
    # An empty line is an empty summary, and only "\n" ends one: `splitlines` would also split at a form feed.
    lines = text.removesuffix("\n").split("\n")
    return [(f"{path}, line {number}", {"prediction": line}) for number, line in enumerate(lines, 1)]


def _json_records(path: Path, text: str) -> list[Record]:
    return [_record(one.where, one.value) for one in json_records(path, text)]


def _record(where: str, item: object) -> Record:
    if not isinstance(item, dict | str):
        raise FindsumError(f'{where}: expected a text, or an object such as {{"id": ..., "prediction": ...}}')
    return where, item if isinstance(item, dict) else {"prediction": item}


def _row_id(where: str, record: dict[str, Any], base: Path) -> str:
    if "id" in record:
        return str(record["id"]).strip()
    if not isinstance(record.get("path"), str):
        raise FindsumError(f'{where}: needs the row\'s "id", or the filing\'s "path"')
    filing = next((path for path in (Path(record["path"]), base / record["path"]) if path.is_file()), None)
    if filing is None and "error" not in record:
        raise FindsumError(f"{where}: no file {record['path']}, so its row cannot be found")
    return filing_id(filing) if filing else ""


def _text(where: str, record: dict[str, Any]) -> str:
    name = next((name for name in _TEXT_FIELDS if name in record), "")
    if name == "summary" and "document" in record:
        raise FindsumError(f'{where}: "summary" beside "document" is the reference; add yours under "prediction"')
    if not isinstance(text := record.get(name), str):
        raise FindsumError(f'{where}: needs the summary as a string under "prediction"')
    return normalized(text)
