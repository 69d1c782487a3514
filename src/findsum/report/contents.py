"""What a page says: its charts, its comparison, and each filing's text with its sources."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from html import escape
from typing import NamedTuple

from findsum.checking.numbers import Number, complaint, verdict
from findsum.facts.concept_model import ConceptModel
from findsum.facts.industries import industry_of
from findsum.facts.series import Entry, Report, Series
from findsum.models.summary import Summary
from findsum.records import Filing, is_quarterly
from findsum.report.bars import company_charts, peer_charts
from findsum.report.comparison import compared, statement_html
from findsum.report.evidence import Exhibits, Footnotes
from findsum.report.faults import fault_list
from findsum.report.layout import MARKS, Part, of_summary, render, with_sign
from findsum.report.quotes import find_quote
from findsum.report.shelf import Shelf
from findsum.report.statements import in_full, remarks_on, split_notes, statements_of

_MEANINGS = {"found": "in the filing", "derived": "worked out from its cells", "unsupported": "not supported by it"}


@dataclass(frozen=True, slots=True)
class _Kept:
    """What the page keeps of a filing. `text` and `sources` are HTML."""

    title: str
    report: Report
    is_bank: bool
    quarterly: bool
    numbers: Sequence[Number]
    text: str
    sources: str


class Page(NamedTuple):
    """`body` and `exhibits`, the tables and paragraphs that it cites, are HTML. `filings` has their titles by id."""

    title: str
    body: str
    exhibits: str
    filings: dict[str, str]


class Contents:
    """Takes filings one at a time, and keeps only the tables and paragraphs that it may cite."""

    def __init__(self, expected: Sequence[str]) -> None:
        self._shelf, self._exhibits = Shelf(expected, "report"), Exhibits()
        self._has_several = len(expected) > 1
        self._of_text, self._of_facts = (Footnotes(prefix, self._exhibits, self._has_several) for prefix in "nf")
        self._filings: list[_Kept] = []
        self._cited: dict[tuple[object, ...], tuple[str, str, str]] = {}
        self._faults: str | None = None  # HTML above a checked text, in which `#n3` links to its third number.
        self._with_statements = False
        self._gaps = 0

    def add_summary(self, source: str, title: str, filing: Filing, summary: Summary) -> None:
        self._add(source, title, filing, of_summary(summary))

    def add_checked(self, title: str, filing: Filing, parts: Sequence[Part]) -> None:
        self._faults = fault_list([(one, text.text) for part in parts for text in part.texts for one in text.numbers])
        self._add(title, title, filing, parts)

    def add_statements(
        self, source: str, title: str, filing: Filing, everything: bool, model: ConceptModel | None
    ) -> None:
        self._with_statements = True
        self._add(source, title, filing, (), everything, model)

    @property
    def is_empty(self) -> bool:
        return not self._filings

    def _add(
        self,
        source: str,
        title: str,
        filing: Filing,
        parts: Sequence[Part],
        everything: bool = False,
        model: ConceptModel | None = None,
    ) -> None:
        shelved = self._shelf.add(source, title, filing, everything, model)
        if not shelved:
            return
        title, accounts, outline, citations, report = shelved

        def cite(number: Number, text: str) -> tuple[str, str]:
            places = [(one.table, one.row or 0, one.column or 0) for one in number.sources if one.table is not None]
            prose = [(outline.paragraphs(one.segment), one) for one in number.sources if one.segment]
            cells = [citations.of(*one) for one in places]
            quotes = list(filter(None, (find_quote(number, text, *one) for one in prose)))
            figure, remark = with_sign(number, text), complaint(number)
            return self._of_text.add(figure, number.status, cells, number.formula, quotes, remark, citations.name)

        numbers = [number for part in parts for text in part.texts for number in text.numbers]
        kind = industry_of(accounts) == "bank", is_quarterly(filing.form)
        text = render(parts, cite)
        self._gaps += sum(part.kind == "gap" for part in parts)
        sources = self._of_text.flush(f"Sources: {title}" if self._has_several else "Sources")
        self._filings.append(_Kept(title, report, *kind, numbers, text, sources))

    def _cite_entry(self, entry: Entry) -> tuple[str, str, str]:
        """A value has one footnote, in however many charts and tables it stands."""
        key = entry.value.pattern, *(id(cell) for _, cell in entry.value.cells), entry.key, entry.period
        if key not in self._cited:
            self._cited[key] = self._footnote_of(entry)
        return self._cited[key]

    def _footnote_of(self, entry: Entry) -> tuple[str, str, str]:
        value, status = entry.value, "derived" if entry.derivation else "found"
        # A formula is put into words with its cells, below.
        remark = ". ".join(remarks_on(replace(entry, derivation=None) if value.formula else entry))
        figure, cells = in_full(entry, value.amount), self._shelf.citations_of(entry)
        return status, *self._of_facts.add(figure, status, cells, value.formula, (), remark)

    def html(self) -> Page:
        """Call it once."""
        companies = self._shelf.companies()
        alone = len(self._filings) == 1
        title = self._filings[0].title if alone else _title_of_several(companies, len(self._filings))
        body = self._one(companies[0]) if alone else self._several(companies)
        filings = {f"filing{index}": one.title for index, one in enumerate(self._filings, 1) if not alone}
        return Page(title, f"{self._head()}\n{body}", self._exhibits.html(), filings)

    def _head(self) -> str:
        numbers = [number for one in self._filings for number in one.numbers]
        statuses = {"found", "derived", *(one.status for one in numbers)}
        legend = " ".join(
            f'<span class="status {name}">{MARKS[name]} {meaning}</span>'
            for name, meaning in _MEANINGS.items()
            if name in statuses
        )
        gaps = f" Gaps for management to fill: {self._gaps:,}." if self._gaps else ""
        failed = escape(self._shelf.left_out)
        return (
            f'<p class="verdict">{verdict(numbers)}{gaps}</p>' * (not self._with_statements)
            + f'<p class="legend">{legend}</p>'
            + f'<p class="left-out">{failed}</p>' * bool(failed)
        )

    def _one(self, series: Series) -> str:
        kept, charts = self._filings[0], self._charts(series)
        article = f"<article>{kept.text}</article>" + self._statements([series])
        # A check is opened for its faults, and a note for the company's figures.
        body = charts + article if self._faults is None else self._faults + article + charts
        heading = "Sources" if self._with_statements else "Sources of the charts"
        return body + kept.sources + self._of_facts.flush(heading)

    def _several(self, companies: Sequence[Series]) -> str:
        peers, table = len(companies) > 1, compared(companies)
        flows = [(one.company, entry) for one in table.columns for entry in one.entries.values() if entry.period.start]
        html = [
            self._list_of_filings(),
            peer_charts(flows, self._cite_entry) if peers else self._charts(companies[0]),
            statement_html(table, peers, self._cite_entry, with_growth=peers),
            *(f"<p><small>{escape(one)}</small></p>" for one in split_notes(companies)),
        ]
        for series in companies if peers else ():
            charts = self._charts(series)
            html += [f'<section class="peer"><h3>{escape(series.company)}</h3>{charts}</section>'] if charts else []
        html += [self._statements(companies), self._of_facts.flush("Sources of the comparison")]
        for index, kept in enumerate(self._filings, 1):
            inside = f"<h1>{escape(kept.title)}</h1>{kept.text}{kept.sources}"
            html += [f'<article class="filing" id="filing{index}">{inside}</article>'] if kept.text else []
        return "\n".join(html)

    def _list_of_filings(self) -> str:
        items = (
            f'<li><a href="#filing{index}">{escape(one.title)}</a></li>'
            if one.text
            else f"<li>{escape(one.title)}</li>"
            for index, one in enumerate(self._filings, 1)
        )
        return f'<nav aria-label="Filings"><ul>{"".join(items)}</ul></nav>'

    def _charts(self, series: Series) -> str:
        sources = {entry.source for entry in series.entries}
        own = [one for one in self._filings if one.report.source in sources]
        is_bank, quarterly = any(one.is_bank for one in own), any(one.quarterly for one in own)
        return company_charts(series, is_bank, quarterly, len(own) > 1, self._cite_entry)

    def _statements(self, companies: Sequence[Series]) -> str:
        tables = statements_of(companies) if self._with_statements else ()
        return "\n".join(statement_html(one, len(companies) > 1, self._cite_entry) for one in tables)


def _title_of_several(companies: Sequence[Series], filings: int) -> str:
    if len(companies) == 1:
        return f"{companies[0].company}: {filings} filings"
    return f"{len(companies)} companies side by side"
