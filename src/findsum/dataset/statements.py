"""`read_facts`: the facts of files and folders of filings."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from findsum.dataset.example import make_example
from findsum.filings.reader import read_filing
from findsum.records import Filing

if TYPE_CHECKING:
    import pandas as pd

    from findsum.facts.concept_model import ConceptModel
    from findsum.facts.series import Report


def read_facts(*filings: Filing | str | os.PathLike[str], everything: bool = False) -> "pd.DataFrame":
    """Return the three statements of filings or folders of them, with one row for each concept and period.

    Several filings of a company make one series. `everything` adds segments, products and the other named rows.
    """
    from findsum.facts.frames import frame_of
    from findsum.facts.series import series_of

    reports = []
    for one in filings:
        for source in [""] if isinstance(one, Filing) else files_in([os.fspath(one)]):
            reports.append(read_report(source, one if isinstance(one, Filing) else read_filing(source), everything))
    return frame_of(series_of(reports))


def read_report(source: str, filing: Filing, everything: bool, model: "ConceptModel | None" = None) -> "Report":
    from findsum.facts.accounts import Accounts
    from findsum.facts.series import report_of

    source = source or f"{filing.form} for {filing.period_end or 'an unknown period'}"
    return report_of(source, filing, Accounts(make_example(filing, "roo", None), model), everything)


def files_in(locations: Iterable[str]) -> list[str]:
    """Return the locations, with each folder replaced by the filings under it."""
    from findsum.dataset.inputs import find_inputs

    found = []
    for location in locations:
        inside = find_inputs([location]) if Path(location).is_dir() else None
        found += [location] if inside is None else [str(Path(location, one.source)) for one in inside]
    return found
