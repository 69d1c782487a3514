"""Numbers' sources as HTML: a footnote for each number, and each cited table and paragraph once."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby
from string import ascii_lowercase

from findsum.language.sentences import sentences
from findsum.report.citations import Citation, CitedTable
from findsum.report.formulas import formula_in_words
from findsum.report.layout import MARKS
from findsum.report.outline import Paragraph
from findsum.report.quotes import Quote


class Exhibits:
    """The tables and paragraphs that a page's footnotes point into. The script shows them beside the text."""

    def __init__(self) -> None:
        self._ids: dict[CitedTable | Paragraph, str] = {}

    def id_of(self, exhibit: CitedTable | Paragraph) -> str:
        return self._ids.setdefault(exhibit, f"e{len(self._ids)}")

    def html(self) -> str:
        return "\n".join(
            f'<template id="{name}">{_table(one) if isinstance(one, CitedTable) else _paragraph(one)}</template>'
            for one, name in self._ids.items()
        )


class Footnotes:
    """One run of footnotes, counted from 1. With `name_filings`, each says which filing it cites."""

    def __init__(self, prefix: str, exhibits: Exhibits, name_filings: bool = False) -> None:
        self._prefix, self._exhibits, self._name_filings = prefix, exhibits, name_filings
        self._count = 0
        self._pending: list[str] = []
        self._first_quoted: dict[tuple[Paragraph, int], str] = {}

    def add(
        self,
        text: str,
        status: str,
        cells: Sequence[Citation] = (),
        formula: str | None = None,
        quotes: Sequence[Quote] = (),
        remark: str = "",
        filing: str = "",
    ) -> tuple[str, str]:
        """Return the footnote's id, and the index that is printed beside its number. `filing` names the quotes'."""
        self._count += 1
        name = f"{self._prefix}{self._count}"
        index = name.removeprefix("n")
        lines = [f'<p class="remark">{escape(remark[0].upper() + remark[1:])}</p>'] if remark else []
        lines += [f'<p class="formula">{escape(formula_in_words(formula, _names(cells)))}</p>'] if formula else []
        lines += [*self._cells(cells, lettered=bool(formula)), *(self._quote(one, index, filing) for one in quotes)]
        self._pending.append(
            f'<li id="{name}"><p class="subject"><span class="index">[{index}]</span> <strong>{escape(text)}</strong> '
            f'<span class="status {status}">{MARKS[status]} {status}</span></p>{"".join(lines)}</li>'
        )
        return name, index

    def flush(self, heading: str = "Sources") -> str:
        """The footnotes since the last call, for paper and for a browser that runs no script."""
        listed, self._pending = "\n".join(self._pending), []
        return f'<section class="sources"><h3>{escape(heading)}</h3><ul>{listed}</ul></section>' if listed else ""

    def _cells(self, cells: Sequence[Citation], lettered: bool) -> Iterator[str]:
        for table, own in groupby(zip(ascii_lowercase, cells, strict=False), lambda pair: pair[1].table):
            for letter, one in own:
                yield (
                    f'<p data-table="{self._exhibits.id_of(table)}" data-cell="{one.cell.row}-{one.cell.column}">'
                    f"{f'<i>({letter})</i> ' * lettered}<b>{escape(one.figure)}</b> {escape(one.where)}</p>"
                )
            yield self._place(table.filing, table.title)

    def _place(self, filing: str, headings: Sequence[str], page: int | None = None) -> str:
        whose = f"<b>{escape(filing)}</b> › " if self._name_filings else ""
        return f"<cite>{whose}{_path(headings)}{f', page {page}' if page else ''}</cite>"

    def _quote(self, quote: Quote, index: str, filing: str) -> str:
        """On paper, a sentence with several numbers is printed once."""
        first = self._first_quoted.setdefault((quote.paragraph, quote.at), index)
        again = f'<p class="again">The same sentence as [{first}].</p>' * (first != index)
        (start, end), text = quote.span, quote.sentence
        lit = f"<mark>{escape(text[start:end])}</mark>" * (start < end)
        return (
            f'{again}{self._place(filing, quote.paragraph.headings, quote.page)}<blockquote data-at="{quote.at}" '
            f'data-paragraph="{self._exhibits.id_of(quote.paragraph)}">'
            f"{escape(text[:start])}{lit}{escape(text[end:])}</blockquote>"
        )


def _names(cells: Sequence[Citation]) -> dict[str, str]:
    """Each operand by what tells it from the others: its row, or else its period, or else its figure."""
    labels, periods = [one.label for one in cells], [one.period for one in cells]
    if len(set(labels)) > 1 and all(labels):
        names = [f"“{label}”" for label in labels]
    elif len(set(periods)) > 1 and all(periods):
        names = [one.removeprefix("as of ") if one.startswith(("as of", "fiscal")) else f"the {one}" for one in periods]
    else:
        names = [one.figure for one in cells]
    return {letter: f"{name} ({letter})" for letter, name in zip(ascii_lowercase, names, strict=False)}


def _path(headings: Sequence[str]) -> str:
    return escape(" › ".join(headings))


def _paragraph(paragraph: Paragraph) -> str:
    lead_in = f"<p>{escape(paragraph.lead_in)}</p>" if paragraph.lead_in else ""
    return f"{lead_in}<p>{' '.join(f'<span>{escape(one)}</span>' for one in sentences(paragraph.text))}</p>"


def _table(cited: CitedTable) -> str:
    title, scale = escape(cited.title[-1]), f" <small>({cited.scale})</small>" if cited.scale else ""
    return (
        f'<div class="exhibit"><p><b>{title}</b>{scale} <button type="button">Show the whole table</button></p>'
        f'<div class="wide" tabindex="0" role="group" aria-label="{title}">'
        f"<table>{''.join(_rows(cited))}</table></div></div>"
    )


def _rows(cited: CitedTable) -> Iterator[str]:
    table = cited.table
    columns = sorted({cell.column for cell in table.cells})
    names = {cell.column: cell.column_name for cell in reversed(table.cells)}
    groups: tuple[str, ...] = ()
    for index, (row, found) in enumerate(groupby(table.cells, lambda cell: cell.row)):
        cells = {cell.column: cell for cell in found}
        own = {column: cell.column_name for column, cell in cells.items()}
        if not index or not own.items() <= names.items():
            names |= own
            headers = "".join(f"<th scope=col>{escape(names.get(one, ''))}</th>" for one in columns)
            yield f"<tr class=head><td></td>{headers}</tr>"
        above, label = cited.rows[row]
        if above and above != groups:
            yield f"<tr class=group><th colspan={len(columns) + 1}><span>{_path(above)}</span></th></tr>"
        groups = above
        values = (
            f"<td data-cell={row}-{one}>{escape(cells[one].text)}</td>" if one in cells else "<td></td>"
            for one in columns
        )
        yield f"<tr{' class=grouped' * bool(above)}><th scope=row>{escape(label)}</th>{''.join(values)}</tr>"
