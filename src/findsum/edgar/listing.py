"""EDGAR's lists: of tickers, and of one company's filings."""

import contextlib
import datetime
import json
import re
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any, NamedTuple
from unittest.mock import patch

from sec_edgar_downloader import _orchestrator as library

from findsum.edgar.gateway import Gateway, Incomplete
from findsum.edgar.wanted import ACCESSION, FIRST_YEAR, FORMS, Wanted
from findsum.errors import FindsumError

# What small companies until 2009, and foreign ones, file in a report's place. EDGAR spells 10-KSB in several ways.
_IN_ITS_PLACE = {
    "10-K": {"10-KSB": r"10-?KSB(?:405?)?", "20-F": "20-F", "40-F": "40-F"},
    "10-Q": {"10-QSB": r"10-?QSB"},
}


class NoReport(FindsumError):
    """A company that filed none of the wanted reports."""


class _Entry(NamedTuple):
    filed: str
    form: str
    accession: str
    period_end: str


def ciks_by_ticker(gateway: Gateway) -> dict[str, str]:
    def call(url: str, *_: object) -> SimpleNamespace:
        return SimpleNamespace(json=lambda: _page(gateway, url))

    # The library has no hook for its requests.
    with patch("sec_edgar_downloader._sec_gateway._call_sec", call), _known_layout():
        return dict(library.get_ticker_to_cik_mapping(""))


def reports(gateway: Gateway, cik: str, wanted: Wanted) -> list[str]:
    """Return the accessions of a company's wanted reports, newest first, or raise `NoReport`."""
    return [entry.accession for entry in _entries(gateway, cik, wanted)]


def report_for(gateway: Gateway, cik: str, form: str, period_end: str) -> str:
    """Return the accession of a company's report for the period that ends on that day."""
    wanted = Wanted(years=(int(period_end[:4]), datetime.MAXYEAR), form=form)
    with contextlib.suppress(NoReport):
        for entry in reversed(_entries(gateway, cik, wanted)):
            if entry.period_end == period_end:
                return entry.accession
    raise NoReport(f"EDGAR lists no {form} of it for the period that ended on {period_end}")


def _entries(gateway: Gateway, cik: str, wanted: Wanted) -> list[_Entry]:
    found: list[_Entry] = []
    forms: set[str] = set()
    with _known_layout():
        for entries in _pages(gateway, cik, wanted.years or (FIRST_YEAR, datetime.MAXYEAR)):
            forms.update(entry.form for entry in entries)
            # An accession becomes a folder's name.
            found += (one for one in entries if one.form in FORMS[wanted.form] and ACCESSION.fullmatch(one.accession))
            if 0 < wanted.latest <= len(found):
                break
    if not found:
        raise NoReport(_why_none(wanted, forms))
    found.sort(key=lambda entry: entry.filed, reverse=True)
    return found[: wanted.latest] if wanted.latest else found


def _pages(gateway: Gateway, cik: str, years: tuple[int, int]) -> Iterator[list[_Entry]]:
    """Yield each page's filings of those years, newest page first. An older page of other years is not fetched."""
    first, last = f"{years[0]}-01-01", f"{years[1]}-12-31"

    def fetched(name: str) -> Any:
        return _page(gateway, library.URL_SUBMISSIONS.format(submission=name))

    def entries(page: Any) -> list[_Entry]:
        ends = page.get("reportDate") or [""] * len(page["form"])
        columns = zip(page["filingDate"], page["form"], page["accessionNumber"], ends, strict=True)
        return [entry for entry in map(_Entry._make, columns) if first <= entry.filed <= last]

    listing = fetched(library.SUBMISSION_FILE_FORMAT.format(cik=cik))["filings"]
    yield entries(listing["recent"])
    for older in listing["files"]:
        if (older.get("filingFrom") or first) <= last and (older.get("filingTo") or last) >= first:
            yield entries(fetched(older["name"]))


def _why_none(wanted: Wanted, forms: set[str]) -> str:
    cause = f"it filed no {wanted.form}{' in those years' if wanted.years else ''}"
    for name, spellings in _IN_ITS_PLACE[wanted.form].items():
        if any(re.fullmatch(spellings, form) for form in forms):
            return f"{cause}, only Form {name}, which findsum does not download"
    return cause


def _page(gateway: Gateway, url: str) -> Any:
    pages = []

    def keep(chunks: Iterator[bytes]) -> None:
        try:
            pages.append(json.loads(b"".join(chunks)))
        except ValueError:
            raise Incomplete("EDGAR's list was cut off") from None

    gateway.fetch(url, keep)
    return pages[0]


@contextlib.contextmanager
def _known_layout() -> Iterator[None]:
    try:
        yield
    except (AttributeError, LookupError, TypeError, ValueError):
        raise FindsumError("EDGAR's list is not in the form that findsum knows") from None
