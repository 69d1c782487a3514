"""A number's sources as HTML: its cells or its sentence, its formula, and the tables themselves."""

from collections.abc import Iterator
from html import escape
from itertools import groupby
from string import ascii_lowercase

from findsum.checking.numbers import Number, Source, complaint
from findsum.facts.formatting import SCALE_NAMES
from findsum.language.sentences import sentences, tokens
from findsum.records import GROUP_SEPARATOR, SECTION_TITLES, Cell, Filing, Table
from findsum.report.layout import MARKS

_PLACES = {**SECTION_TITLES, "statements": "Financial statements", "notes": "Notes to the financial statements"}
_NEARBY = 150


class Evidence:
    def __init__(self, filing: Filing) -> None:
        self._tables = {table.id: table for table in filing.tables}
        self._cells = {(table.id, cell.row, cell.column): cell for table in filing.tables for cell in table.cells}
        self._segments = {segment.id: segment for segment in filing.segments}
        self._used: set[int] = set()

    def note(self, index: int, number: Number, text: str) -> str:
        """`text` is the paragraph that the number stands in."""
        cells = [source for source in number.sources if source.table is not None]
        self._used.update(source.table for source in cells if source.table is not None)
        fault = complaint(number)
        lines = [f"<p>{escape(fault[0].upper() + fault[1:])}</p>"] if fault else []
        lines += [f"<p><code>{escape(number.formula)}</code></p>"] if number.formula else []
        lines += [
            self._cell(f"{letter} = " * bool(number.formula), one)
            for letter, one in zip(ascii_lowercase, cells, strict=False)
        ]
        around = text[max(0, number.start - _NEARBY) : number.end + _NEARBY]
        lines += [self._sentence(source, number, around) for source in number.sources if source.segment]
        places = " ".join(f"{one.table}-{one.row}-{one.column}" for one in cells)
        return (
            f'<li id="n{index}" data-cells="{places}"><p><strong>{escape(number.text)}</strong> '
            f'<span class="status {number.status}">{MARKS[number.status]} {number.status}</span></p>'
            f"{''.join(lines)}</li>"
        )

    def _cell(self, letter: str, source: Source) -> str:
        cell = self._cells[source.table or 0, source.row or 0, source.column or 0]
        names = ", ".join(filter(None, (cell.row_name.split(GROUP_SEPARATOR)[-1], cell.column_name)))
        where = f"{escape(names)} <small>(table {source.table})</small>"
        return f"<p>{letter}<b>{escape(cell.text)}</b>{_scale(cell)}: {where}</p>"

    def _sentence(self, source: Source, number: Number, around: str) -> str:
        segment, words = self._segments[source.segment or ""], set(tokens(around))
        sentence = source.sentence or max(
            sentences(segment.text), key=lambda one: (number.text in one, len(words.intersection(tokens(one))))
        )
        lit = f"<mark>{escape(number.text)}</mark>".join(map(escape, sentence.split(number.text)))
        return f"<blockquote>{lit} <small>({escape(_place(segment.place))})</small></blockquote>"

    def tables(self) -> str:
        """Each one that a note has named, once."""
        return "\n".join(
            f'<template id="t{one}"><div class="wide"><table>'
            f"{''.join(_rows(self._tables[one]))}</table></div></template>"
            for one in sorted(self._used)
        )


def _scale(cell: Cell) -> str:
    return "" if any(map(str.isalpha, cell.text)) else f" {SCALE_NAMES.get(cell.scale, '')}".rstrip()


def _place(place: str) -> str:
    return _PLACES.get(place) or ("MD&A" if place.startswith("mda") else place.replace("item", "Item "))


def _rows(table: Table) -> Iterator[str]:
    yield f"<caption>Table {table.id}: {escape(table.title or _place(table.place))}</caption>"
    columns = sorted({cell.column for cell in table.cells})
    names = {cell.column: cell.column_name for cell in reversed(table.cells)}
    groups: list[str] = []
    for index, (row, found) in enumerate(groupby(table.cells, lambda cell: cell.row)):
        cells = {cell.column: cell for cell in found}
        own = {column: cell.column_name for column, cell in cells.items()}
        if not index or not own.items() <= names.items():
            names |= own
            headers = "".join(f"<th scope=col>{escape(names.get(one, ''))}</th>" for one in (0, *columns))
            yield f"<tr>{headers}</tr>"
        *above, label = next(iter(cells.values())).row_name.split(GROUP_SEPARATOR)
        if above and above != groups:
            yield f'<tr><th class="group" colspan="{len(columns) + 1}">{escape(": ".join(above))}</th></tr>'
        groups = above
        values = (
            f'<td data-cell="{table.id}-{row}-{one}">{escape(cells[one].text)}</td>' if one in cells else "<td></td>"
            for one in columns
        )
        yield f"<tr><th scope=row>{escape(label)}</th>{''.join(values)}</tr>"
