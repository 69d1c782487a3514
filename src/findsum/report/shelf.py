"""The filings of one page or workbook: each one's facts, and the citation of every cell behind them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from findsum.dataset.example import make_example
from findsum.errors import FindsumError
from findsum.facts.accounts import Accounts
from findsum.facts.concept_model import ConceptModel
from findsum.facts.series import Entry, Report, Series, report_of, series_of
from findsum.language.sentences import tokens
from findsum.reading.reading import Reading
from findsum.records import Filing
from findsum.report.citations import Citation, Citations
from findsum.report.outline import Outline

MAX_FILINGS = 200


class Shelved(NamedTuple):
    """A filing as it was just read. `title` is no other filing's."""

    title: str
    accounts: Accounts
    outline: Outline
    citations: Citations
    report: Report


class Shelf:
    """Takes filings one at a time, and keeps only the tables that their facts cite."""

    def __init__(self, expected: Sequence[str], holder: str) -> None:
        if len(expected) > MAX_FILINGS:
            raise FindsumError(f"a {holder} holds at most {MAX_FILINGS} filings, and {len(expected):,} were given")
        self.reports: dict[str, Report] = {}  # By title.
        self._unread = dict.fromkeys(expected)
        self._seen: set[object] = set()
        # By the cell's identity: a derived quarter has cells of two filings, and does not say which are whose.
        self._citations: dict[int, Citation] = {}

    def add(
        self, source: str, title: str, filing: Filing, everything: bool = False, model: ConceptModel | None = None
    ) -> Shelved | None:
        """Return None for a filing that is here already, under this or another file's name."""
        self._unread.pop(source, None)
        reading = Reading(make_example(filing, "roo", None))
        accounts = reading.accounts = Accounts(reading.example, model)
        identities = _identities(filing, accounts)
        if identities & self._seen:
            return None
        self._seen |= identities
        if title in self.reports:
            title = f"{title}, {filing.form} in file {len(self.reports) + 1}, {Path(source).name}"
        outline, report = Outline(reading), report_of(source, filing, accounts, everything)
        citations = Citations(title if filing.form in title else f"{filing.form} of {title}", accounts, outline)
        for table, cell in (one for entry in report.entries for one in entry.value.cells):
            self._citations[id(cell)] = replace(citations.of(table, cell.row, cell.column), cell=cell)
        self.reports[title] = report
        return Shelved(title, accounts, outline, citations, report)

    def companies(self) -> list[Series]:
        return series_of(list(self.reports.values()))

    def citations_of(self, entry: Entry) -> list[Citation]:
        return [self._citations[id(cell)] for _, cell in entry.value.cells]

    @property
    def left_out(self) -> str:
        """A line that names the files that were expected and never added. Empty if there are none."""
        names = ", ".join(Path(one).name for one in self._unread)
        return f"Left out, because they could not be read: {names}" if names else ""


def _identities(filing: Filing, accounts: Accounts) -> set[object]:
    """Return what two copies of a filing may share: its content, its accession number, or its cover and figures."""
    cells = tuple(cell.text for table in filing.tables for cell in table.cells)
    cover = filing.form, filing.period_end, *tokens(filing.company or "")
    found: set[object] = {(cover, hash(tuple(one.text for one in filing.segments)), hash(cells))}
    if filing.accession:
        found.add(filing.accession)
    # A PDF's text is not quite its HTML's. But a company may amend one report several times.
    items = [accounts.standard.get(name) for name in ("net_income", "total_assets", "operating_cash_flow")]
    figures = tuple(item.current.amount for item in items if item and item.period)
    if len(figures) == len(items) and not filing.form.endswith("/A"):
        found.add((cover, figures))
    return found
