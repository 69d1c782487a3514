"""Several filings' figures as HTML tables: a company's years, or peers side by side."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from html import escape

from findsum.facts.derivations import comparisons
from findsum.facts.formatting import Form, as_printed
from findsum.facts.series import Entry, Series
from findsum.periods.calendar import Period
from findsum.report.bars import CiteEntry
from findsum.report.layout import link, table_of_figures
from findsum.report.statements import (
    Column,
    StatementTable,
    columns_of,
    figure_of,
    header_of,
    label_of,
    like_together,
    marks_of,
)

_COMPARED = (
    "revenue", "premiums_earned", "net_interest_income", "net_interest_margin", "provision_for_credit_losses",
    "noninterest_income", "operating_income", "operating_margin", "discontinued_operations", "net_income",
    "net_margin", "eps_diluted", "ffo", "operating_cash_flow", "capex", "total_capital_spending", "cash", "loans",
    "deposits", "total_assets", "total_debt", "equity",
)  # fmt: skip
_GROWING = ("revenue", "net_interest_income")
_RESTATED = "r: as restated by a later filing. Its source gives the first figure."
_MOST_COLUMNS = 8  # More would not fit on paper.


def compared(companies: Sequence[Series]) -> StatementTable:
    """The key figures: of every period for one company, and of each one's latest for peers."""
    key_figures = [
        replace(one, entries=[entry for entry in one.entries if entry.key[0] in _COMPARED and not entry.item.scope])
        for one in companies
    ]
    columns = []
    for series in key_figures:
        own = columns_of([series])
        latest = [one for one in own if one.period.end == own[0].period.end]
        columns += latest if len(companies) > 1 else like_together(own)
    items = {entry.key[0]: entry for column in columns for entry in column.entries.values()}
    return StatementTable("Key figures", columns, [items[name] for name in _COMPARED if name in items])


def statement_html(table: StatementTable, peers: bool, cite: CiteEntry, with_growth: bool = False) -> str:
    if not table.items:
        return ""
    form, count = table.form, len(table.columns)
    size, html = math.ceil(count / math.ceil(count / _MOST_COLUMNS)), []
    for columns in (table.columns[at : at + size] for at in range(0, count, size)):
        headers = [_header(one, peers) for one in columns]
        rows = [
            [escape(label), *(_cell(entry, form, cite) if entry else "" for entry in entries)]
            for label, entries in _rows(table.items, columns, with_growth)
            if any(entries)
        ]
        html.append(table_of_figures([table.scale.capitalize(), *headers], rows))
    notes = dict.fromkeys(_RESTATED if one[0] == "r" else one for one in table.footnotes if one[0] != "d")
    html += [f"<p><small>{escape(one)}</small></p>" for one in notes]
    return f"<h3>{table.name}</h3>{''.join(html)}"


def _header(column: Column, with_company: bool) -> str:
    *lines, day = map(escape, header_of(column, with_company).split("\n"))
    return f"{'<br>'.join(lines)}<br><time>{day}</time>"


def _rows(
    items: Sequence[Entry], columns: Sequence[Column], with_growth: bool
) -> Iterator[tuple[str, list[Entry | None]]]:
    for item in items:
        entries = [column.entries.get(item.key) for column in columns]
        yield label_of(item), entries
        if with_growth and item.key[0] in _GROWING:
            yield f"{label_of(item)} growth", [one and _growth(one) for one in entries]


def _growth(entry: Entry) -> Entry | None:
    """Since the same period a year before, as the same filing prints it."""
    item, period = entry.item, entry.period
    bases = [one for one in item.values if one.length == period.length and _is_a_year_before(one, period)]
    if not bases or period not in item.values or min(item.values[one].amount for one in (period, bases[0])) <= 0:
        return None
    rate = next(one.value for one in comparisons(item, period, bases[0]) if one.measure == "growth")
    return Entry(replace(item, unit="percent", concept=None), period, rate, entry.source, derivation="growth")


def _is_a_year_before(base: Period, period: Period) -> bool:
    """By their days: after a change of the year end, the fiscal year before may have ended 18 months ago."""
    return 350 < (period.end - base.end).days < 380


def _cell(entry: Entry, form: Form, cite: CiteEntry) -> str:
    marks = marks_of(entry, "rn")  # The link shows what is derived.
    no_finer = form._replace(decimals=min(form.decimals, as_printed(entry.value.step, form.power).decimals))
    return link(figure_of(entry, entry.value.amount, no_finer), *cite(entry)) + (f"<sup>{marks}</sup>" if marks else "")
