"""The statements as an Excel workbook: a sheet for each, and one that lists every value's source.

Text goes in through `write_string` alone, which never makes a formula or a link of it.
"""

import io
import math
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import xlsxwriter
from xlsxwriter.utility import xl_rowcol_to_cell

from findsum.errors import FindsumError
from findsum.facts.formatting import Form, as_printed
from findsum.facts.series import Entry
from findsum.report.citations import Citation
from findsum.report.sheet_formulas import Address, Formulas
from findsum.report.shelf import Shelf
from findsum.report.statements import (
    Column,
    StatementTable,
    form_of,
    label_of,
    like_together,
    marks_of,
    remarks_on,
    split_notes,
    statements_of,
)
from findsum.storage.edits import SEAL, is_intact, replaced_by_writing, sealed
from findsum.storage.files import require_ours, write_atomically

_SOURCES = "Sources"
# Each with its width, in characters.
_SOURCE_COLUMNS = {
    "Sheet": 17, "Cell": 7, "Company": 26, "Item": 34, "Period": 28, "Printed as": 19, "Printed value": 18, "Row": 44,
    "Column": 32, "Table": 50, "Page": 7, "Filing": 50, "Remarks": 60,
}  # fmt: skip
_PRINTED_VALUE = list(_SOURCE_COLUMNS).index("Printed value")
_HEADER_ROWS = 4
_LABEL_WIDTH, _FIGURE_WIDTH = 44, 17
_LINE_POINTS = 15
_NOTE_CHARACTERS = 60  # On one line of a cell's note.
_BLUE, _GREY, _SHADE = "#0000FF", "#59636E", "#F0F3F6"
_LEGEND = (
    "Blue: printed in the filing. Black: worked out by its formula.",
    f"Each value's note gives its source, and the sheet {_SOURCES} lists them all.",
)
_ZIP = b"PK\x03\x04"


class _Placed(NamedTuple):
    """A value at its place on a statement's sheet."""

    table: StatementTable
    column: Column
    entry: Entry
    at: tuple[int, int]

    @property
    def address(self) -> Address:
        return Address(self.table.name, xl_rowcol_to_cell(*self.at))


def check_workbook_path(path: Path) -> None:
    """Refuse to replace anything but a workbook that is still as findsum wrote it."""
    if path.suffix.lower() != ".xlsx":
        raise FindsumError(f"{path}: --output writes a workbook, whose name must end in .xlsx")
    require_ours(path, _ZIP)
    if (old := replaced_by_writing(path)) and not is_intact(old):
        raise FindsumError(f"{path}: this file was edited, or findsum did not make it; choose another name")


def write_workbook(path: Path, shelf: Shelf) -> None:
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True}) as book:
        _Writer(book, shelf).write()
    # The seal is the archive's comment, which no spreadsheet keeps when it saves.
    with zipfile.ZipFile(data, "a") as archive:
        archive.comment = SEAL.encode()
    check_workbook_path(path)
    write_atomically(path, sealed(data.getvalue()))


class _Writer:
    def __init__(self, book: Any, shelf: Shelf) -> None:
        self._book, self._shelf = book, shelf
        self._styles: dict[tuple[object, ...], Any] = {}

    def write(self) -> None:
        companies = self._shelf.companies()
        self._book.set_properties({"title": "; ".join(one.company for one in companies)[:255]})
        tables = [replace(one, columns=like_together(one.columns)) for one in statements_of(companies)]
        remarks = [*split_notes(companies), *filter(None, [self._shelf.left_out])]
        sheets = {table.name: self._statement_sheet(table, remarks) for table in tables}
        forms = {table.name: table.form for table in tables}
        placed = [one for table in tables for one in _values_of(table)]
        formulas = Formulas([(one.address, one.entry) for one in placed])
        for one, printed in zip(placed, self._sources_sheet(placed), strict=True):
            name = one.table.name
            self._write_value(sheets[name], one, forms[name], formulas.of(one.entry, name, printed))

    def _style(self, **properties: object) -> Any:
        key = tuple(properties.items())
        if key not in self._styles:
            self._styles[key] = self._book.add_format(properties)
        return self._styles[key]

    def _sheet(self, name: str, header_rows: int, label_columns: int) -> Any:
        sheet = self._book.add_worksheet(name)
        sheet.freeze_panes(header_rows, label_columns)
        sheet.repeat_rows(0, header_rows - 1)
        sheet.set_landscape()
        sheet.set_footer("&L&A&RPage &P of &N")
        return sheet

    def _statement_sheet(self, table: StatementTable, remarks: Sequence[str]) -> Any:
        """Return the sheet, with all but its values."""
        sheet = self._sheet(table.name, _HEADER_ROWS, 1)
        sheet.hide_gridlines(2)
        sheet.repeat_columns(0)
        sheet.set_print_scale(65)
        sheet.set_column(0, 0, _LABEL_WIDTH)
        sheet.set_column(1, len(table.columns), _FIGURE_WIDTH)
        self._write_header(sheet, table)
        for row, item in enumerate(table.items, _HEADER_ROWS):
            sheet.write_string(row, 0, label_of(item), self._style(text_wrap=True, italic=item.item.unit == "percent"))
        marked = [one for one in table.footnotes if not one.startswith("d")]  # A formula shows what is derived.
        notes = (*_LEGEND, *marked, *remarks)
        for row, note in enumerate(notes, _HEADER_ROWS + len(table.items) + 1):
            sheet.write_string(row, 0, note, self._style(font_color=_GREY, font_size=9))
        return sheet

    def _write_header(self, sheet: Any, table: StatementTable) -> None:
        def style(row: int, **own: object) -> Any:
            return self._style(bg_color=_SHADE, bold=row < 2, bottom=int(row == _HEADER_ROWS - 1), **own)

        scale = (f"Shown {table.scale}", "The cells hold whole units") if table.scale else ("", "")
        for row, text in enumerate((table.name, "", *scale)):
            sheet.write_string(row, 0, text, style(row))
        longest = max(len(column.company) for column in table.columns)
        sheet.set_row(0, _LINE_POINTS * min(math.ceil(longest / (_FIGURE_WIDTH - 5)), 4))
        for _, own in groupby(enumerate(table.columns, 1), lambda pair: pair[1].company):
            for index, (at, column) in enumerate(own):
                year = f"FY{column.period.fiscal_year} {column.currency or ''}".strip()
                look = {"align": "right", "text_wrap": True, "left": int(not index)}
                for row, text in enumerate((column.company, year, column.length)):
                    sheet.write_string(row, at, text, style(row, **look))
                last = _HEADER_ROWS - 1
                sheet.write_datetime(last, at, column.period.end, style(last, num_format="yyyy-mm-dd", **look))

    def _write_value(self, sheet: Any, placed: _Placed, form: Form, formula: str | None) -> None:
        entry = placed.entry
        is_rate = entry.item.unit == "percent"
        amount = entry.value.amount / 100 if is_rate else entry.value.amount
        look = {"num_format": _number_format(entry, form), "italic": is_rate}
        if formula:
            sheet.write_formula(*placed.at, formula, self._style(**look), amount)
        else:
            sheet.write_number(*placed.at, amount, self._style(font_color=_BLUE, **look))
        lines = [*remarks_on(entry), *_source_lines(self._shelf.citations_of(entry))]
        height = sum(math.ceil(len(line) / _NOTE_CHARACTERS) for line in lines)
        sheet.write_comment(
            *placed.at, "\n".join(lines), {"author": "findsum", "width": 400, "height": 16 * height + 20}
        )

    def _sources_sheet(self, placed: Sequence[_Placed]) -> list[dict[int, Address]]:
        """List each value's cells. Return, for each value, where their printed values stand, by the cells' identity."""
        sheet, row, found = self._sheet(_SOURCES, 1, 0), 0, []
        for at, (title, width) in enumerate(_SOURCE_COLUMNS.items()):
            sheet.set_column(at, at, width)
            sheet.write_string(0, at, title, self._style(bold=True, bg_color=_SHADE, bottom=1))
        for one in placed:
            printed = {}
            for citation in self._shelf.citations_of(one.entry):
                row += 1
                printed[id(citation.cell)] = Address(_SOURCES, xl_rowcol_to_cell(row, _PRINTED_VALUE))
                for at, content in enumerate(_source_row(one, citation)):
                    if isinstance(content, str):
                        sheet.write_string(row, at, content)
                    elif content is not None:
                        digits = "#,##0" if content == int(content) else "#,##0.0###"
                        sheet.write_number(row, at, content, self._style(num_format=digits))
            found.append(printed)
        sheet.autofilter(0, 0, row, len(_SOURCE_COLUMNS) - 1)
        sheet.fit_to_pages(1, 0)
        return found


def _values_of(table: StatementTable) -> Iterator[_Placed]:
    for at, column in enumerate(table.columns, 1):
        for row, item in enumerate(table.items, _HEADER_ROWS):
            if entry := column.entries.get(item.key):
                yield _Placed(table, column, entry, (row, at))


def _number_format(entry: Entry, form: Form) -> str:
    """Return Excel's format for the value: scaled, a negative one in brackets, and with its marks."""
    own = form_of(entry, form)
    decimals = min(own.decimals, as_printed(entry.value.step, own.power).decimals) if own.power else own.decimals
    digits = f"#,##0.{'0' * decimals}".rstrip(".") + "," * (own.power // 3)
    digits += "%" if entry.item.unit == "percent" else ""
    marks = marks_of(entry, "rn")
    mark = f'"{marks}"' if marks else "_)"
    return f"{digits}_){mark};({digits}){mark}"


def _source_lines(citations: Sequence[Citation]) -> Iterator[str]:
    for table, own in groupby(citations, lambda one: one.table):
        yield from (f"{one.figure}: {one.where}" for one in own)
        yield f"{' › '.join(table.title)}, in the {table.filing}"


def _source_row(placed: _Placed, citation: Citation) -> tuple[str | float | None, ...]:
    column, cell = placed.column, citation.cell
    return (
        *placed.address, column.company, label_of(placed.entry), f"{column.length} {column.period.end}",
        citation.figure, cell.value or 0.0, citation.row, citation.column, " › ".join(citation.table.title), cell.page,
        citation.table.filing, ". ".join(remarks_on(placed.entry)) or None,
    )  # fmt: skip
