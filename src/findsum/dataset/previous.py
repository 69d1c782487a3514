"""The second track: the rows whose company's report of the year before is in the dataset too."""

from typing import TYPE_CHECKING

from findsum.errors import FindsumError
from findsum.periods.calendar import parse_day

if TYPE_CHECKING:
    from findsum.dataset.store import Dataset

COLUMN = "previous_summary"
TRACK = "track:previous"

_DAYS_A_YEAR = range(350, 381)  # A year of 52 or 53 weeks ends on another day each time.


def is_a_year_before(earlier: str | None, later: str | None) -> bool:
    """Return whether two periods' ends are a year apart. An end may be a day, or only a month."""
    first, last = (parse_day(one) or parse_day(f"{one}-28") for one in (earlier, later))
    return first is not None and last is not None and (last - first).days in _DAYS_A_YEAR


def on_track(dataset: "Dataset", previous: bool | None) -> "Dataset":
    """Return, with `previous`, the dataset with only the filings whose rows all have last year's summary."""
    if not previous:
        return dataset
    having, lacking = set[str](), set[str]()
    for section, split in [(name, split) for name in dataset.files for split in dataset.splits(name)]:
        for row_id, summary in zip(*(dataset.column(section, split, name) for name in ("id", COLUMN)), strict=True):
            (having if summary else lacking).add(row_id)
    if not having - lacking:
        raise FindsumError(
            f"{dataset.folder}: no row has a {COLUMN}; build the dataset again, with two years in a row of a company"
        )
    return dataset.keeping(having - lacking, TRACK)
