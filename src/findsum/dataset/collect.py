"""Parse a folder of filings, each once and in parallel, and decide which rows the dataset keeps."""

import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa
from tqdm import tqdm

from findsum.dataset.rows import SCHEMA, make_row
from findsum.dataset.splits import company_ids, folder_identity, split_of
from findsum.errors import FilingError, FindsumError
from findsum.filings.reader import read_filing
from findsum.filings.records import SECTIONS
from findsum.text import tokens
from findsum.workers import in_parallel

_FILING_NAME = re.compile(r"(?i)[^.].*\.(?:html?l?|xhtml|txt|sgml|nc)(?:\.gz|\.xz)?")


@dataclass(slots=True)
class Parsed:
    """What is kept in memory of one file. Its rows wait on disk."""

    path: Path
    source: str
    id: str = ""
    cik: str | None = None
    company: str | None = None
    accession: str | None = None
    period_end: str | None = None
    amended: bool = False
    company_id: str = ""
    error: str | None = None
    fingerprints: dict[str, str] = field(default_factory=dict)
    dropped: dict[str, str] = field(default_factory=dict)
    stored: dict[str, Path] = field(default_factory=dict)

    def row(self, section: str) -> pa.Table:
        with pa.OSFile(str(self.stored[section])) as file:
            table = pa.ipc.open_file(file).read_all()
        for name in ("id", "company_id", "source", "accession"):
            table = table.set_column(SCHEMA.get_field_index(name), name, pa.array([getattr(self, name)], pa.string()))
        return table


def filing_id(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def find_filings(inputs: Sequence[Path]) -> list[tuple[Path, str]]:
    """Each file, with its name relative to the folder given."""
    found: dict[Path, tuple[Path, str]] = {}
    for root in inputs:
        if not root.exists():
            raise FindsumError(f"{root}: no such file or folder")
        for path in _files_under(root) if root.is_dir() else [root]:
            name = (path.relative_to(root) if root.is_dir() else Path(path.name)).as_posix()
            found.setdefault(path.resolve(), (path, name.encode(errors="replace").decode()))
    if not found:
        raise FindsumError(f"{inputs[0]}: no filings here (.html, .htm or .txt, plain, .gz or .xz)")
    return sorted(found.values(), key=lambda pair: (pair[1], pair[0]))


def collect(files: Sequence[tuple[Path, str]], store: Path, workers: int | None = None) -> list[Parsed]:
    jobs = [(Parsed(path, source), store / str(index)) for index, (path, source) in enumerate(files)]
    results = in_parallel(_parse, jobs, workers)
    filings = list(tqdm(results, total=len(jobs), desc="Parsing", unit="filing", disable=None))
    identities = [
        (folder_identity(one.path)[0], one.cik, "-".join(tokens(one.company or "")) or one.id) for one in filings
    ]
    for filing, company_id in zip(filings, company_ids(identities), strict=True):
        filing.company_id = company_id
    for section in SECTIONS:
        _drop_duplicates(filings, section)
    return filings


def members(filings: Sequence[Parsed], section: str, split: str) -> list[Parsed]:
    return [filing for filing in filings if section not in filing.dropped and split_of(filing.company_id) == split]


def _files_under(root: Path) -> Iterator[Path]:
    seen = set()
    for folder, subfolders, names in os.walk(root, followlinks=True):
        real = Path(folder).resolve()
        subfolders[:] = (
            [] if real in seen else sorted(name for name in subfolders if not name.startswith((".", "__MACOSX")))
        )
        seen.add(real)
        yield from (Path(folder, name) for name in sorted(names) if _FILING_NAME.fullmatch(name))


def _parse(job: tuple[Parsed, Path]) -> Parsed:
    parsed, stem = job
    try:
        filing = read_filing(parsed.path)
    except Exception as error:  # A fault of ours on one filing must not cost the whole build.
        known = isinstance(error, FilingError)
        parsed.error = str(error) if known else f"{parsed.path}: findsum failed on this file: {error!r}"
        parsed.dropped = dict.fromkeys(SECTIONS, error.reason if isinstance(error, FilingError) else "parser_error")
        return parsed
    parsed.id, parsed.cik, parsed.company = filing_id(parsed.path), filing.cik, filing.company
    parsed.accession = filing.accession or folder_identity(parsed.path)[1]
    parsed.period_end, parsed.amended = filing.period_end, filing.form.endswith("/A")
    for section in SECTIONS:
        row = make_row(filing, section)
        if isinstance(row, str):
            parsed.dropped[section] = row
            continue
        words = tokens(" ".join(row["reference_segments"]))
        parsed.fingerprints[section] = hashlib.sha256(" ".join(words).encode()).hexdigest()
        parsed.stored[section] = stem.with_suffix(f".{section}")
        options = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)
        with pa.ipc.new_file(str(parsed.stored[section]), SCHEMA, options=options) as writer:
            writer.write_table(pa.Table.from_pylist([row], SCHEMA))
    return parsed


def _drop_duplicates(filings: list[Parsed], section: str) -> None:
    """The same accession, the same company and period, or the same reference. An original wins over its amendment."""
    seen: set[object] = set()
    for filing in sorted(filings, key=lambda filing: filing.amended):
        if section in filing.dropped:
            continue
        period = filing.period_end and (filing.company_id, filing.period_end)
        keys = {key for key in (filing.accession, period, filing.fingerprints[section]) if key}
        if keys & seen:
            filing.dropped[section] = "duplicate"
        seen |= keys
