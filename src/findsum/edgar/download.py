"""Download 10-Ks or 10-Qs. sec-edgar-downloader gives the tickers and the addresses; the requests are ours."""

import gzip
import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

from sec_edgar_downloader import _orchestrator as library
from tqdm import tqdm

from findsum.edgar.gateway import Gateway, Incomplete, Refused
from findsum.edgar.listing import NoReport, ciks_by_ticker, report_for, reports
from findsum.edgar.wanted import ACCESSION, Wanted
from findsum.errors import FindsumError
from findsum.filings.containers import MAX_BYTES
from findsum.filings.source import is_whole_submission
from findsum.storage.files import replacing

_NAME = "full-submission.txt"
_EDGE = 5000  # Bytes at each end of a submission that show whether it is whole.
_MOST_FAILURES_IN_A_ROW = 10


@dataclass(slots=True)
class Downloaded:
    files: list[Path] = field(default_factory=list)
    fetched: int = 0
    failures: list[str] = field(default_factory=list)


def download(wanted: Wanted, folder: Path, identity: str, on_error: Callable[[str], None]) -> Downloaded:
    """Download the wanted filings that `folder` lacks, and return all their paths and the failures."""
    done, in_a_row = Downloaded(), 0

    def fail(message: str) -> None:
        nonlocal in_a_row
        done.failures.append(message)
        on_error(message)
        if (in_a_row := in_a_row + message.endswith("tries")) >= _MOST_FAILURES_IN_A_ROW:
            raise Refused(f"EDGAR cannot be reached; {len(done.files):,} filings are here, and a rerun goes on")

    with Gateway(identity) as gateway:
        for cik, accession in tqdm(_Index(gateway, wanted).filings(fail), "Downloading", unit="filing", disable=None):
            path = folder / cik / wanted.form / accession / _NAME
            try:
                if not _is_whole(path) and not (path := path.with_name(f"{_NAME}.gz")).exists():
                    gateway.fetch(library.get_to_download(cik, accession, "").raw_filing_uri, partial(_save, path))
                    done.fetched, in_a_row = done.fetched + 1, 0
                done.files.append(path)
            except Refused:
                raise
            except FindsumError as error:
                fail(f"{cik} {accession}: {error}")
    return done


class _Index:
    def __init__(self, gateway: Gateway, wanted: Wanted) -> None:
        self._gateway, self._wanted = gateway, wanted
        self._tickers = cache(partial(ciks_by_ticker, gateway))

    def filings(self, fail: Callable[[str], None]) -> Iterator[tuple[str, str]]:
        wanted, seen = self._wanted, set()
        for row_id in wanted.unknown:
            fail(f"the row {row_id}: the list gives no CIK for it, or neither an accession nor a period")
        if wanted.sample or not all(name.isdigit() for name in (*wanted.companies, *dict(wanted.filings))):
            self._tickers()
        for name, given in (*((name, None) for name in wanted.companies), *wanted.filings):
            try:
                cik = self._cik(name)
                accessions = self._accessions(cik, given)
            except Refused:
                raise
            except FindsumError as error:
                fail(f"{name}: {error}")
                continue
            yield from ((cik, one) for one in accessions if one not in seen)
            seen.update(accessions)
        yield from (pair for pair in self._sampled(fail) if pair[1] not in seen)

    def _accessions(self, cik: str, given: str | None) -> list[str]:
        if given is None:
            return reports(self._gateway, cik, self._wanted)
        return [given if ACCESSION.fullmatch(given) else report_for(self._gateway, cik, self._wanted.form, given)]

    def _sampled(self, fail: Callable[[str], None]) -> Iterable[tuple[str, str]]:
        """Yield the filings of a random sample of the companies that have a ticker and a report in those years.

        Each company's rank depends only on the seed and its CIK, so the sample changes little as EDGAR's list grows.
        """
        left, seed = self._wanted.sample, self._wanted.seed
        ciks = set(self._tickers().values()) if left else ()
        for cik in sorted(ciks, key=lambda cik: random.Random(f"{seed} {cik}").random()):
            try:
                accessions = reports(self._gateway, cik, self._wanted)
            except NoReport:
                continue
            except Refused:
                raise
            except FindsumError as error:
                fail(f"{cik}: {error}")
                accessions = []  # It keeps its place, or the sample would depend on the network.
            yield from ((cik, one) for one in accessions)
            if not (left := left - 1):
                return
        if left:
            fail(f"the sample is {left:,} companies short: EDGAR lists no more with a {self._wanted.form}")

    def _cik(self, name: str) -> str:
        if cik := name if name.isdigit() else self._tickers().get(name):
            return str(cik)
        raise FindsumError("EDGAR lists no such ticker; a company that is no longer listed goes by its CIK")


def _is_whole(path: Path) -> bool:
    """Return whether a file that sec-edgar-downloader left is complete. It writes in place, so one may be cut off."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        head = file.read(_EDGE)
        file.seek(max(0, path.stat().st_size - _EDGE))
        return _ends_match(head, file.read())


def _ends_match(head: bytes, tail: bytes) -> bool:
    return is_whole_submission(head.decode("latin-1"), tail.decode("latin-1"))


def _save(path: Path, chunks: Iterator[bytes]) -> None:
    """Save a complete submission as gzip. The header has no time, so a filing always gets the same id in a dataset."""
    path.parent.mkdir(parents=True, exist_ok=True)
    head, tail, size = b"", b"", 0
    with replacing(path) as part, part.open("wb") as raw, gzip.GzipFile("", "wb", 6, raw, mtime=0) as file:
        for chunk in _apart(chunks):
            head, tail, size = (head + chunk)[:_EDGE], (tail + chunk)[-_EDGE:], size + file.write(chunk)
            if size > MAX_BYTES:
                raise FindsumError(f"it is over the limit of {MAX_BYTES // 10**6} MB")
        if not _ends_match(head, tail):
            raise Incomplete("the filing was cut off")


def _apart(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Yield the chunks, raising a network error as `Incomplete`. As an `OSError` it would be blamed on the disk."""
    try:
        yield from chunks
    except OSError:
        raise Incomplete("the connection failed or stalled") from None
