"""A file of predictions, matched to the rows of a dataset."""

import json
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from findsum.dataset.inputs import filing_id
from findsum.dataset.store import Dataset
from findsum.errors import FindsumError
from findsum.files import read_text

_TEXT_FIELDS = ("prediction", "text", "summary")
_BY_BYTES = "a row is found by its file's bytes, so summarize the very files it was built from, compressed if they were"


@dataclass(slots=True)
class Predictions:
    texts: dict[str, str] = field(default_factory=dict)  # By row id.
    notes: list[str] = field(default_factory=list)


def read_predictions(path: Path, dataset: Dataset, section: str, split: str | None) -> Predictions:
    """With a `split`, each of its rows needs a prediction, and the others are left out."""
    records = _records(path)
    if not any("id" in record or "path" in record for _, record in records):
        return _in_order(path, records, dataset.column(section, split or "test", "id"), split or "test")
    known = {row_id for name in dataset.splits(section) for row_id in dataset.column(section, name, "id")}
    found, rowless, unhidden = Predictions(), 0, 0
    for where, record in records:
        _require_section(where, record, section)
        row_id = _row_id(where, record, path.parent)
        if row_id not in known and "id" in record:
            raise FindsumError(f"{where}: the dataset has no {section} row with the id {row_id!r}")
        text = "" if "error" in record else _text(where, record)
        if row_id in found.texts and ("id" in record or text != found.texts[row_id]):
            raise FindsumError(f"{where}: a second prediction for the row {row_id}")
        if row_id in known:
            found.texts[row_id] = text
            unhidden += record.get("hidden", section) != section
        else:
            rowless += 1
    if split:
        found.texts = _of_split(path, found.texts, dataset.column(section, split, "id"), split)
    if not found.texts:
        raise FindsumError(f"{path}: none of these files has a {section} row in {dataset.folder}; {_BY_BYTES}")
    if rowless:
        found.notes.append(f"left out {rowless} of {len(records)} files, which have no {section} row in the dataset")
    if unhidden:
        found.notes.append(f"{unhidden} summaries could read the reference; for the paper's task use --hide {section}")
    return found


def _records(path: Path) -> list[tuple[str, dict[str, Any]]]:
    """JSON Lines; one JSON array, or indented objects one after another, read the same."""
    text, decoder = read_text(path).replace("\r\n", "\n").replace("\r", "\n"), json.JSONDecoder()
    records, position, line = [], 0, 1
    while True:
        start = position
        while start < len(text) and text[start].isspace():
            start += 1
        if start == len(text):
            break
        line += text.count("\n", position, start)
        try:
            value, position = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            cause = error.msg if isinstance(error, json.JSONDecodeError) else "too deep or too long"
            raise FindsumError(f"{path}, line {line}: not valid JSON ({cause})") from None
        for number, item in enumerate(value if isinstance(value, list) else [value], 1):
            where = f"{path}, item {number}" if isinstance(value, list) else f"{path}, line {line}"
            if not isinstance(item, dict | str):
                raise FindsumError(f'{where}: expected an object such as {{"id": ..., "prediction": ...}}')
            records.append((where, item if isinstance(item, dict) else {"prediction": item}))
        line += text.count("\n", start, position)
    if not records:
        raise FindsumError(f"{path}: the file holds no predictions")
    return records


def _require_section(where: str, record: dict[str, Any], section: str) -> None:
    if record.get("section", section) != section:
        raise FindsumError(f"{where}: this is not a {section} summary; run summarize with --section {section}")


def _of_split(path: Path, texts: dict[str, str], wanted: list[str], split: str) -> dict[str, str]:
    if lacking := [row_id for row_id in wanted if row_id not in texts]:
        raise FindsumError(
            f"{path}: no prediction for {len(lacking)} of the {len(wanted)} {split} rows, such as {lacking[0]}"
        )
    return {row_id: texts[row_id] for row_id in wanted}


def _in_order(path: Path, records: list[tuple[str, dict[str, Any]]], ids: list[str], split: str) -> Predictions:
    if len(records) != len(ids):
        raise FindsumError(
            f'{path}: {len(records)} predictions without an "id", but the {split} split has {len(ids)} rows'
        )
    texts = {row_id: _text(where, record) for row_id, (where, record) in zip(ids, records, strict=True)}
    return Predictions(texts, [f"the predictions have no ids, so they were taken in the order of the {split} split"])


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
    text = next((record[name] for name in _TEXT_FIELDS if name in record), None)
    if not isinstance(text, str):
        raise FindsumError(f'{where}: needs the summary as a string under "prediction"')
    return unicodedata.normalize("NFC", text.encode(errors="replace").decode())
