"""Many summaries at once, from a JSON Lines file."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from findsum.checking.numbers import Number
from findsum.errors import FindsumError
from findsum.storage.files import read_text
from findsum.storage.json_files import JsonRecord, json_records

COUNTS = ("summaries", "failed", "numbers", "found", "derived", "unsupported", "wrong", "unjudged")

_MOST_BYTES = 500 * 10**6


class Entry(NamedTuple):
    line: int
    where: str
    id: object
    system: str
    summary: str
    file: Path


def read_entries(path: Path) -> list[Entry]:
    """Each line has `summary` and `file`, and may have `system` and `id`. `file` starts at the list's folder."""
    entries = [_entry(one, path.parent) for one in json_records(path, read_text(path, _MOST_BYTES))]
    if not entries:
        raise FindsumError(f"{path}: the file has no summaries")
    return entries


def _entry(found: JsonRecord, folder: Path) -> Entry:
    line, where, record = found
    if not isinstance(record, dict):
        raise FindsumError(f'{where}: expected an object such as {{"summary": ..., "file": ...}}')
    for name in ("summary", "file"):
        if not isinstance(record.get(name), str) or (name == "file" and "\0" in record[name]):
            raise FindsumError(f'{where}: it needs "{name}", as a string')
    system = "" if record.get("system") is None else str(record["system"])
    return Entry(line, where, record.get("id"), system, record["summary"], folder / record["file"])


class Totals:
    def __init__(self) -> None:
        self._counts: dict[str, Counter[str]] = defaultdict(Counter)

    def add(self, system: str, numbers: Sequence[Number], unjudged: int) -> None:
        self._counts[system].update(number.status for number in numbers)
        wrong = sum(bool(number.wrong) for number in numbers)
        self._counts[system].update(summaries=1, numbers=len(numbers), wrong=wrong, unjudged=unjudged)

    def add_failure(self, system: str) -> None:
        self._counts[system].update(summaries=1, failed=1)

    def by_system(self) -> dict[str, dict[str, int]]:
        return {system: {name: counts[name] for name in COUNTS} for system, counts in sorted(self._counts.items())}
