"""`--previous`: last year's filing, named or found."""

import argparse
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path

from findsum.cli.edgar import recent_reports
from findsum.dataset.statements import files_in
from findsum.edgar.wanted import names_a_company
from findsum.errors import FindsumError
from findsum.filings.reader import read_filing
from findsum.records import Filing, is_quarterly

AUTO = "auto"


class NoPrevious(FindsumError):
    """None of the filings that were searched is last year's."""


def add_previous_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--previous",
        metavar="FILE",
        help="last year's 10-K, a folder that has it, or auto for a ticker or among the files given; "
        "with --hide, that section is drafted from it",
    )


class PreviousFilings:
    def __init__(self, options: argparse.Namespace, paths: Sequence[str]) -> None:
        self._options, self._read = options, lru_cache(maxsize=1)(read_filing)
        self._is_named = options.previous != AUTO and not Path(options.previous).is_dir()
        self._searched = paths if options.previous == AUTO else files_in([options.previous])
        if self._is_named:
            self._read(options.previous)  # A bad file is refused once, and not for each filing.
        elif options.previous == AUTO and len(paths) == 1 and not names_a_company(paths[0]):
            raise FindsumError("--previous auto needs a ticker or several filings; name last year's file or its folder")

    def of(self, argument: str, filing: Filing) -> Filing:
        from findsum.models.draft.pairing import is_its_year, is_same_company

        if self._is_named:
            return self._read(self._options.previous)
        is_fetched = self._options.previous == AUTO and names_a_company(argument)
        covers = _covers(recent_reports(argument, self._options, 2)) if is_fetched else self._covers
        for path, cover in covers.items():
            if is_its_year(filing, cover) and is_same_company(filing, cover):
                return self._read(path)
        raise NoPrevious("the company's annual report of the year before was not found")

    @cached_property
    def _covers(self) -> dict[str, Filing]:
        return _covers([path for path in self._searched if not names_a_company(path)])


def _covers(paths: Sequence[str]) -> dict[str, Filing]:
    """Return the identity of each annual report that can be read. Amendments come last."""
    found = {}
    for path in paths:
        with suppress(FindsumError):
            if not is_quarterly((filing := read_filing(path)).form):
                found[path] = replace(filing, items=(), segments=(), sections={}, tables=())
    return dict(sorted(found.items(), key=lambda pair: pair[1].form.endswith("/A")))
