"""Which filings a user asks for: companies and accessions, as arguments or in a list as people save one."""

import csv
import datetime
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from findsum.errors import FindsumError
from findsum.storage.files import read_text

FIRST_YEAR = 1993
# Each report, and the forms that it is filed on.
FORMS = {"10-K": ("10-K", "10-K405", "10-KT"), "10-Q": ("10-Q", "10-QT")}
ACCESSION = re.compile(r"\d{10}-\d\d-\d{6}")

_MOST_BYTES = 50 * 10**6
_CIK = re.compile(r"(?:CIK)?([0-9]{1,10})(?:\.0)?")
_TICKER = re.compile(r"(?:[A-Z]+ ?: ?|\$)?([A-Z][A-Z0-9]{0,5}(?:[./-][A-Z]{1,3})?)")
_QUOTED = re.compile(r'(?<![^,;\t\r\n])"[^"]*"')  # A spreadsheet's cell, which can hold line breaks.
_NO_ENTRY = re.compile(r'[\s,;"]*|\s*(?:#(?![A-Z/0]+[!?]|N/A\b)|"?sep=|```).*')  # "#N/A" is a cell, not a comment.
_NO_VALUE = re.compile(r"(?i)#?n/?a|nan|null|none|-")
_MOST_TITLE_LINES = 10
_COLUMNS = {
    "cik": r"ciks?(?:[ _]\w+)?",
    "ticker": r"(?:ticker[ _]?)?(?:ticker|symbol)s?",
    "accession": r"accession.*",
    "period_end": r"period[ _]?end",
    "row_id": r"row[ _]?id",
}


@dataclass(frozen=True, slots=True)
class Wanted:
    """`companies` are tickers or ten-digit CIKs. `filings` are pairs of a company and an accession.

    In place of an accession may stand the last day of the report's period. `unknown` has the ids of a dataset's rows
    that its list gives too little for.
    """

    companies: tuple[str, ...] = ()
    filings: tuple[tuple[str, str], ...] = ()
    sample: int = 0
    seed: int = 0
    years: tuple[int, int] | None = None  # In which they were filed.
    latest: int = 0  # Only so many of the newest, unless it is 0.
    form: str = "10-K"
    unknown: tuple[str, ...] = ()


def company(text: str) -> str:
    name = text.strip().strip("\"'").upper()
    if cik := _CIK.fullmatch(name):
        return cik[1].zfill(10)
    if ticker := _TICKER.fullmatch(name):
        return re.sub("[./]", "-", ticker[1])  # EDGAR writes BRK.B as BRK-B.
    raise FindsumError(f"{text.strip()[:60]!r} is neither a ticker nor a CIK")


def is_company(text: str) -> bool:
    return bool(_CIK.fullmatch(text) or _TICKER.fullmatch(text))


def names_a_company(argument: str) -> bool:
    return is_written_as_company(argument) and not Path(argument).exists()


def is_written_as_company(text: str) -> bool:
    """Return whether this is a CIK or a ticker. A ticker must be in capitals, or a mistyped file name would be one."""
    return bool(re.fullmatch(r"[A-Z]{1,5}(?:[.-][A-Z]{1,2})?|[0-9]{1,10}", text))


def parse_years(text: str) -> tuple[int, int]:
    """Return the first and last year of "2023", "2019-2023", or "2019-", which has no end."""
    match = re.fullmatch(r"([0-9]{4})( ?(?:[-–:]|\.\.) ?([0-9]{4})?)?", text.strip())
    if match:
        first, last = int(match[1]), int(match[3] or (datetime.MAXYEAR if match[2] else match[1]))
        if FIRST_YEAR <= first <= last:
            return first, last
    raise FindsumError(f"{text!r} is not a year or a range such as 2019-2023 or 2019-, from {FIRST_YEAR} on")


def make_wanted(names: Iterable[str], listing: Path | None, sample: int | None, seed: int, years: str | None) -> Wanted:
    listed = _read_list(listing) if listing else []
    entries = [*((company(one), "") for name in names for one in name.split(",") if one), *listed]
    return Wanted(
        tuple(dict.fromkeys(name for name, accession in entries if not accession)),
        tuple(dict.fromkeys(entry for entry in entries if all(entry))),
        sample or 0,
        seed,
        parse_years(years) if years else None,
        unknown=tuple(row_id for name, row_id in entries if not name),
    )


def _read_list(path: Path) -> list[tuple[str, str]]:
    text = _QUOTED.sub(lambda field: " ".join(field[0].splitlines()), read_text(path, _MOST_BYTES))
    lines = [(number, line) for number, line in enumerate(text.splitlines(), 1) if not _NO_ENTRY.fullmatch(line)]
    start, delimiter, columns = _header([line for _, line in lines[:_MOST_TITLE_LINES]])
    found = []
    for number, line in lines[start:]:
        try:
            found += [_entry(_fields(line, delimiter), columns)] if columns else _entries(line)
        except (FindsumError, csv.Error) as error:
            raise FindsumError(f"{path}, line {number}: {error}") from None
    if not found:
        raise FindsumError(f"{path}: this list names no company")
    return found


def _header(lines: Sequence[str]) -> tuple[int, str, dict[str, int]]:
    """Return how many lines the header and any titles above it take, the delimiter, and the columns by name."""
    for at, line in enumerate(lines):
        delimiter = max(",;\t", key=line.count)
        fields = _fields(line, delimiter)
        # CIK is also a ticker, so only in the first line is a row of tickers taken for a header.
        if (columns := _columns(fields)) and not (at and all(map(is_written_as_company, filter(None, fields)))):
            return at + 1, delimiter, columns
    return 0, ",", {}


def _fields(line: str, delimiter: str) -> list[str]:
    return [
        field.strip()
        for field in next(csv.reader([line[:10_000].replace("\x00", "")], delimiter=delimiter, skipinitialspace=True))
    ]


def _columns(header: Sequence[str]) -> dict[str, int]:
    found = (
        (name, at)
        for name, pattern in _COLUMNS.items()
        for at, one in enumerate(header)
        if re.fullmatch(pattern, one.lower())
    )
    return dict(found)


def _entry(fields: Sequence[str], columns: dict[str, int]) -> tuple[str, str]:
    """Return a line's company and filing; or, for a dataset's row that lacks either, no company and the row's id."""
    values = {name: fields[at] for name, at in columns.items() if at < len(fields)}
    accession = values.get("accession", "")
    if accession and not ACCESSION.fullmatch(accession):
        raise FindsumError(f"{accession[:60]!r} is not an accession such as 0000000000-24-000001")
    cik = "" if _NO_VALUE.fullmatch(values.get("cik", "")) else values.get("cik", "")
    name = cik or values.get("ticker")
    period_end = values.get("period_end", "") if "accession" in columns and not accession else ""
    if not re.fullmatch(r"(?:\d{4}-\d\d-\d\d)?", period_end):
        raise FindsumError(f"{period_end[:60]!r} is not a date such as 2023-12-31")
    if values.get("row_id") and not (name and (accession or period_end)):
        return "", values["row_id"][:60]
    if not name:
        raise FindsumError("it has no ticker or CIK")
    return company(name), accession or period_end


def _entries(line: str) -> list[tuple[str, str]]:
    """Return the companies on a line of a list with no header. A name is refused, or its words would be tickers."""
    words = re.findall(r"[^\s,;]+", re.sub(r" ?: ?", ":", re.sub(r"(?<=.)#.*", "", line.strip())))
    if len(words) > 1 and any(word.istitle() and len(word) > 2 for word in words):
        raise FindsumError('it seems to hold a name; add a first line that calls one column "ticker" or "cik"')
    return [(company(word), "") for word in words]
