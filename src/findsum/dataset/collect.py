"""Parse filings, each once and in parallel, and decide which rows the dataset keeps."""

import hashlib
import json
import zlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from functools import cache
from itertools import permutations
from pathlib import Path

import pyarrow as pa
from tqdm import tqdm

from findsum.dataset.inputs import Input, filing_id, in_order
from findsum.dataset.previous import COLUMN, is_a_year_before
from findsum.dataset.rows import SCHEMA, make_row
from findsum.dataset.splits import company_ids, folder_identity, split_of
from findsum.errors import FilingError
from findsum.filings.reader import read_filing
from findsum.language.sentences import tokens
from findsum.records import SECTIONS
from findsum.runtime.workers import Lost, Runner
from findsum.storage.files import write_atomically

# Failures that may not recur. They are not cached, so the next build tries the file again.
_PASSING = ("missing", "unreadable", "worker_died", "timed_out")


@dataclass(slots=True)
class Parsed:
    """One parsed file's identity, and why it has no row for a section. Its rows are on disk, at `stem`.<section>."""

    id: str = ""
    cik: str | None = None
    company: str | None = None
    accession: str | None = None
    period_end: str | None = None
    amended: bool = False
    error: str | None = None
    fingerprints: dict[str, str] = field(default_factory=dict)
    dropped: dict[str, str] = field(default_factory=dict)
    source: str = ""
    company_id: str = ""
    stem: str = ""
    previous: dict[str, str] = field(default_factory=dict)  # By section, the stem of last year's row.

    def row(self, section: str) -> pa.Table:
        table, last = _stored_row(self.stem, section), self.previous.get(section)
        added = {name: getattr(self, name) for name in ("id", "company_id", "source", "accession")}
        added[COLUMN] = last and _stored_row(last, section)["summary"][0].as_py()
        for name, value in added.items():
            table = table.set_column(SCHEMA.get_field_index(name), name, pa.array([value], pa.string()))
        return table


def _stored_row(stem: str, section: str) -> pa.Table:
    with pa.OSFile(f"{stem}.{section}") as file:
        return pa.ipc.open_file(file).read_all()


def collect(
    inputs: Sequence[Input], store: Path, runner: Runner, on_error: Callable[[str], None] = lambda _: None
) -> list[Parsed]:
    """Return a record of each input. `store` caches the rows, so only new files and damaged entries are parsed."""
    inputs = in_order(inputs)
    stems = [store / _key(one) for one in inputs]
    known = {index: parsed for index, stem in enumerate(stems) if (parsed := _recall(stem, on_error))}
    new = [index for index in range(len(inputs)) if index not in known]
    with tqdm(None, "Parsing", len(inputs), initial=len(known), unit="filing", disable=None) as bar:
        for job, result in runner(parse, [inputs[index] for index in new]) if new else ():
            index = new[job]
            if isinstance(result, Lost):
                result = _failed(inputs[index], result.reason, result.message), {}
            known[index] = _remember(stems[index], *result)
            bar.update()
    filings = [known[index] for index in range(len(inputs))]
    identities = [
        (folder_identity(one.path)[0], parsed.cik, "-".join(tokens(parsed.company or "")) or parsed.id)
        for one, parsed in zip(inputs, filings, strict=True)
    ]
    for filing, one, stem, company_id in zip(filings, inputs, stems, company_ids(identities), strict=True):
        filing.source, filing.stem, filing.company_id = one.source, str(stem), company_id
    for section in SECTIONS:
        _drop_duplicates(filings, section)
        _link_years(filings, section)
    return filings


def members(filings: Sequence[Parsed], section: str, split: str) -> list[Parsed]:
    return [filing for filing in filings if section not in filing.dropped and split_of(filing.company_id) == split]


def parse(source: Input) -> tuple[Parsed, dict[str, bytes]]:
    """Return a file's record, and its row for each section as an Arrow file. This is what the workers run."""
    try:
        with source.on_disk() as path:
            filing = read_filing(path)
            parsed = Parsed(filing_id(path), filing.cik, filing.company, filing.accession, filing.period_end)
        rows = {section: make_row(filing, section) for section in SECTIONS}
    except FilingError as error:
        return _failed(source, error.reason, error.message.removeprefix(f"{path}: ")), {}
    except (OSError, MemoryError) as error:
        return _failed(source, "unreadable", f"cannot be read: {error!r}"), {}
    except Exception as error:  # A fault of ours on one filing must not cost the whole build.
        return _failed(source, "parser_error", f"findsum failed on this file: {error!r}"), {}
    parsed.accession = parsed.accession or folder_identity(source.path)[1]
    parsed.amended, files = filing.form.endswith("/A"), {}
    for section, row in rows.items():
        if isinstance(row, str):
            parsed.dropped[section] = row
            continue
        words = tokens(" ".join(row["reference_segments"]))
        parsed.fingerprints[section] = hashlib.sha256(" ".join(words).encode()).hexdigest()
        sink, options = pa.BufferOutputStream(), pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)
        with pa.ipc.new_file(sink, SCHEMA, options=options) as writer:
            writer.write_table(pa.Table.from_pylist([row], SCHEMA))
        files[section] = sink.getvalue().to_pybytes()
    return parsed, files


def _failed(source: Input, reason: str, message: str) -> Parsed:
    return Parsed(error=f"{source.location}: {message}", dropped=dict.fromkeys(SECTIONS, reason))


def _key(source: Input) -> str:
    return hashlib.sha256(repr((source.location, source.stamp, code_digest())).encode()).hexdigest()[:32]


@cache
def code_digest() -> str:
    """Return a digest of the code that makes rows. It is in the cache's keys, so an upgrade parses again."""
    package = Path(__file__).parent.parent
    folders = (package / name for name in ("storage", "periods", "language", "filings", "dataset"))
    paths = sorted(
        [
            *package.glob("*.py"),
            *(
                path
                for folder in folders
                for path in folder.rglob("*")
                if path.suffix in (".py", ".toml", ".safetensors")
            ),
        ]
    )
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()


def _remember(stem: Path, parsed: Parsed, files: dict[str, bytes]) -> Parsed:
    """Cache a file's rows, and then its record with the checksums, so a record that exists has its rows."""
    for section, data in files.items():
        write_atomically(stem.with_suffix(f".{section}"), data)
    if not set(parsed.dropped.values()).intersection(_PASSING):
        record = {"parsed": asdict(parsed), "rows": {name: zlib.crc32(data) for name, data in files.items()}}
        write_atomically(stem.with_suffix(".json"), json.dumps([record, _record_checksum(record)]).encode())
    return parsed


def _recall(stem: Path, on_error: Callable[[str], None]) -> Parsed | None:
    """Return a file's cached record, or None if that or one of its rows is missing or damaged."""
    path = stem.with_suffix(".json")
    try:
        record, checksum = json.loads(path.read_bytes())
        if checksum != _record_checksum(record):
            raise ValueError
        for section, checksum in record["rows"].items():
            path = stem.with_suffix(f".{section}")
            if checksum != zlib.crc32(path.read_bytes()):
                raise ValueError
        return Parsed(**record["parsed"])
    except FileNotFoundError:
        return None
    except (OSError, ValueError, TypeError):
        on_error(f"{path}: this cached file is damaged, so its filing is parsed again")
        return None


def _record_checksum(record: object) -> int:
    return zlib.crc32(json.dumps(record).encode())


def _link_years(filings: Sequence[Parsed], section: str) -> None:
    """Give each row its company's row of the year before. A company is in one split, so no link leaves it."""
    by_company = defaultdict(list)
    for filing in (one for one in filings if section not in one.dropped):
        by_company[filing.company_id].append(filing)
    for own in by_company.values():
        for earlier, later in permutations(own, 2):
            if is_a_year_before(earlier.period_end, later.period_end):
                later.previous.setdefault(section, earlier.stem)


def _drop_duplicates(filings: list[Parsed], section: str) -> None:
    """Drop a row with an earlier one's accession, company and period, or reference. Amendments come last."""
    seen: set[object] = set()
    for filing in sorted(filings, key=lambda filing: filing.amended):
        if section in filing.dropped:
            continue
        period = filing.period_end and (filing.company_id, filing.period_end)
        keys = {key for key in (filing.accession, period, filing.fingerprints[section]) if key}
        if keys & seen:
            filing.dropped[section] = "duplicate"
        seen |= keys
