"""A dataset's rows by the year in which their reports were filed."""

import datetime
import warnings
from pathlib import Path

from findsum.dataset.previous import on_track
from findsum.dataset.store import Dataset, open_dataset
from findsum.edgar.wanted import ACCESSION, FIRST_YEAR, parse_years
from findsum.errors import FindsumError, FindsumWarning

_DAYS_TO_FILE = (14, 90)  # After a fiscal year's end: sooner than any company files, and the last deadline.


def open_filtered(folder: Path, years: str | None, previous: bool | None) -> Dataset:
    """Return a folder's dataset with the rows that `--years` and `--previous` keep."""
    return on_track(filed_in(open_dataset(folder), years), previous)


def filed_in(dataset: Dataset, years: str | None) -> Dataset:
    """Return the dataset with only the rows that were surely filed in `years`, such as "2024-", if that is given."""
    if years is None:
        return dataset
    first, last = parse_years(str(years))
    kept, unsure = set(), set()
    parts = [(section, split) for section in dataset.files for split in dataset.splits(section)]
    for section, split in parts:
        columns = (dataset.column(section, split, name) for name in ("id", "accession", "period_end"))
        for row_id, accession, period_end in zip(*columns, strict=True):
            earliest, latest = _years_filed(accession, period_end)
            if first <= earliest and latest <= last:
                kept.add(row_id)
            elif first <= latest and earliest <= last:
                unsure.add(row_id)
    left_out = f"; {len(unsure):,} with no accession may be, and are left out" if unsure else ""
    if not kept:
        raise FindsumError(f"{dataset.folder}: no row is known to be filed in {years}{left_out}")
    if unsure:
        warnings.warn(f"{len(kept):,} rows are known to be filed in {years}{left_out}", FindsumWarning, 2)
    return dataset.keeping(kept, f"years:{first}-{'' if last == datetime.MAXYEAR else last}")


def _years_filed(accession: str | None, period_end: str | None) -> tuple[int, int]:
    """Return the first and last year in which a report may have been filed. An accession's middle is the year."""
    if accession and ACCESSION.fullmatch(accession):
        year = FIRST_YEAR + (int(accession.split("-")[1]) - FIRST_YEAR) % 100
        return year, year
    try:
        end = datetime.date.fromisoformat(period_end or "")
        earliest, latest = ((end + datetime.timedelta(days)).year for days in _DAYS_TO_FILE)
    except (ValueError, OverflowError):
        return FIRST_YEAR, datetime.MAXYEAR
    return earliest, latest
