"""An example as one plain text, with its tables in their places: a row's `document`."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from findsum.records import TABLE_TOKEN, Cell, Example, Table


def document_of(example: Example) -> str:
    """Return the input's text and tables. A table that has no placeholder in the text follows it."""
    waiting = {table.id: table for table in example.tables}

    def table_text(placeholder: re.Match[str]) -> str:
        table = waiting.pop(int(placeholder[1]), None)
        return "\n".join(_lines(table)) if table else ""

    text = TABLE_TOKEN.sub(table_text, example.text)
    rest = (line for table in waiting.values() for line in (table.title, *_lines(table)))
    return "\n".join(filter(None, (*text.split("\n"), *rest)))


def _lines(table: Table) -> Iterator[str]:
    """A line of column names, and a line for each row under them. A table can change its names halfway."""
    names: dict[int, str] = {}
    rows: list[list[Cell]] = []
    for _, group in groupby(table.cells, lambda cell: (cell.row, cell.row_name)):
        cells = list(group)
        if any(names.get(cell.column, cell.column_name) != cell.column_name for cell in cells):
            yield from _under_names(names, rows)
            names, rows = {}, []
        names |= {cell.column: cell.column_name for cell in cells}
        rows.append(cells)
    yield from _under_names(names, rows)


def _under_names(names: dict[int, str], rows: Sequence[Sequence[Cell]]) -> Iterator[str]:
    columns = sorted(names)
    if any(names.values()):
        yield _line("", *(names[column] for column in columns))
    for cells in rows:
        texts: dict[int, list[str]] = {column: [] for column in columns}
        for cell in cells:  # In the official release, two tuples can have one position.
            texts[cell.column].append(_cell_text(cell))
        yield _line(cells[0].row_name, *map(" ; ".join, texts.values()))


def _line(*fields: str) -> str:
    return f"| {' | '.join(fields)} |"


def _cell_text(cell: Cell) -> str:
    if not (rounded := cell.rounded):
        return cell.text
    return f"{cell.text} [{rounded} {'billion' if abs(cell.value or 0) >= 1e9 else 'million'}]"
