"""The official FINDSum release as our dataset, one row at a time."""

import contextlib
import csv
import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any, cast

import pyarrow as pa
from tqdm import tqdm

from findsum import __version__
from findsum.dataset.card import Listed, accession_list, listing_report, render_card
from findsum.dataset.example import SEGMENT_COUNTS
from findsum.dataset.output import claimed
from findsum.dataset.rows import SCHEMA, completed
from findsum.dataset.splits import SPLITS
from findsum.dataset.store import FORMAT, FORMAT_KEY
from findsum.dataset.tokenised import SEPARATOR, part_segments, sentence_lines, unsigned, with_changes_apart
from findsum.errors import FindsumError
from findsum.records import SECTIONS, TABLE_TOKEN, Cell, Table, table_record

_SPLITS = dict(zip(SPLITS, ("train", "val", "test"), strict=True))
_TOPICS = {"roo": "result", "liquidity": "liquidity"}
_MOST_CHARACTERS = 50 * 10**6  # Of one row.


def import_release(folder: Path, location: str) -> dict[str, Any]:
    """Write the release as a dataset, and return the build report. A section or split with no files is left out."""
    files = _find(folder)
    counts: dict[str, dict[str, int]] = {section: dict.fromkeys(SPLITS, 0) for section in SECTIONS}
    companies: dict[str, set[str]] = {section: set() for section in SECTIONS}
    accessions: dict[tuple[str, str], Listed] = {}

    def counted(section: str, split: str) -> Iterator[pa.Table]:
        for row in tqdm(_rows(section, files[section, split]), f"{section} {split}", unit="row", disable=None):
            counts[section][split] += 1
            companies[section].add(row["company_id"])
            line = Listed.of(row["company_id"].upper(), row["accession"], None, row["id"])
            accessions.setdefault((row["company_id"], line.accession or line.row_id), line)
            yield pa.Table.from_pylist([completed(row, section)], SCHEMA)

    with claimed(location) as output:
        for section, split in files:
            output.add(section, split, counted(section, split))
        if not output.shards:
            raise FindsumError(f"{folder}: the release's files have no rows")
        report = {
            FORMAT_KEY: FORMAT,
            "findsum_version": __version__,
            "files": sum(map(len, files.values())),
            "sections": {
                one: {"rows": counts[one], "companies": len(companies[one]), "dropped": {}} for one in SECTIONS
            },
            "dropped": [],
            "accessions": listing_report(accessions.values()),
        }
        listed = accession_list(accessions.values())
        output.publish(render_card(report, output.shards, listed, imported=True), report, listed)
    return report


def _find(folder: Path) -> dict[tuple[str, str], list[Path]]:
    """Return, for each section and split, its segments' files and then its tuples' file."""
    by_name = {path.name: path for path in sorted(folder.rglob("*_*.*")) if "__MACOSX" not in path.parts}
    found = {}
    for section in SECTIONS:
        for split, word in _SPLITS.items():
            texts = [f"{word}_{section}_segment_{index}_input_2_1000.csv" for index in range(SEGMENT_COUNTS[section])]
            names = [*texts, f"{word}_{section}_all_tuples_diff_sec.txt"]
            lacking = [name for name in names if name not in by_name]
            if not lacking:
                found[section, split] = [by_name[name] for name in names]
            elif len(lacking) < len(names):
                raise FindsumError(f"{folder}: the release's {lacking[0]} is missing")
    if not found:
        raise FindsumError(f"{folder}: no FINDSum release here; unpack its text and table folders into one folder")
    return found


def _rows(section: str, paths: Sequence[Path]) -> Iterator[dict[str, Any]]:
    """Yield a row for each report, which has the same row number in every file."""
    csv.field_size_limit(_MOST_CHARACTERS)
    readers = [*map(_texts, paths[:-1]), _tuples(paths[-1], section)]
    for number, parts in enumerate(zip_longest(*readers), 1):
        if None in parts:
            short, long = paths[parts.index(None)], next(path for path, one in zip(paths, parts, strict=True) if one)
            raise FindsumError(f"{short}: it has no row {number:,}, but {long.name} has; the files are misaligned")
        texts, record = cast(Sequence[tuple[str, str]], parts[:-1]), cast(dict[str, Any], parts[-1])
        summaries = [" ".join(summary.replace(SEPARATOR, " ").split()) for _, summary in texts]
        yield {
            **record,
            "id": hashlib.sha256(f"{paths[-1].name} {number}".encode()).hexdigest()[:16],
            "form": "10-K",
            "source": f"{paths[-1].name}:{number}",
            "segments": [{"id": one.id, "text": one.text} for one in part_segments([text for text, _ in texts])],
            "target": sentence_lines(" ".join(filter(None, summaries))),  # A segment may end in mid-sentence.
            "reference_segments": [" ".join(TABLE_TOKEN.sub(" ", summary).split()) for summary in summaries],
        }


@contextlib.contextmanager
def _opened(path: Path, place: list[int]) -> Iterator[Iterator[str]]:
    """Yield a file's lines. An error in reading them is reported with the row number that `place` holds."""
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            yield iter(lambda: file.readline(_MOST_CHARACTERS), "")
    except (csv.Error, ValueError, KeyError, TypeError, RecursionError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else str(error).partition("\n")[0]
        raise FindsumError(f"{path}, row {place[0]:,}: not in the release's layout: {cause}") from None


def _texts(path: Path) -> Iterator[tuple[str, str]]:
    place = [1]
    with _opened(path, place) as lines:
        for row in csv.DictReader(lines, strict=True):
            if None in row or None in row.values():
                raise ValueError("it has another number of columns than the header")
            yield row["document"], row["summary"]
            place[0] += 1


def _tuples(path: Path, section: str) -> Iterator[dict[str, Any]]:
    topic, place = _TOPICS[section], [1]
    places = {
        "before_mda_tables": "front",
        f"mda_before_{topic}_tables": "mda_before",
        f"mda_{topic}_tables": section,
        f"mda_after_{topic}_tables": "mda_after",
        "after_mda_tables": "item8",
    }
    with _opened(path, place) as lines:
        for record in map(json.loads, filter(str.strip, lines)):
            found = [(where, table) for key, where in places.items() for table in record[key]]
            yield {
                "company_id": str(record["stock_name"]),
                "company": str(record["stock_name"]),
                "accession": str(record["report_id"]),
                "tables": [
                    table_record(Table(index, where, "", tuple(with_changes_apart([_cell(*one) for one in table]))))
                    for index, (where, table) in enumerate(found)
                ],
            }
            place[0] += 1


def _cell(row_name: str, column_name: str, text: object, date: object, row: int, column: int) -> Cell:
    if not (0 <= int(row) < 2**30 and 0 <= int(column) < 2**30):
        raise ValueError("a tuple's position is out of range")
    year = str(date) if re.fullmatch(r"[0-9]{4}", str(date)) else None
    return Cell(str(row_name), str(column_name), str(text), unsigned(str(text)), None, 0, year, int(row), int(column))
