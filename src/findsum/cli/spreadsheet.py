"""CSV that a spreadsheet reads as text and numbers, never as formulas."""

import csv
import io
import re
import sys
from collections.abc import Callable, Iterable, Sequence

from findsum.cli.output import printable, warn
from findsum.errors import FindsumError
from findsum.filings.reader import read_filing
from findsum.records import CELL_FIELDS, Filing, Table, cell_row

_HEADER = ("path", "company", "fiscal_year", "table", "place", "title", *CELL_FIELDS)
_A_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
# Some locales split CSV at semicolons, where the text after one starts a new cell.
_AFTER_A_SEMICOLON = re.compile(r"""(?<=;)(?=[\s"]*[=+@-])""")


def csv_writer() -> Callable[[Iterable[object]], object]:
    """Prints a row."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="")
    writer = csv.writer(sys.stdout)
    return lambda row: writer.writerow(map(_inert, row))


def print_cells(paths: Sequence[str], only: int | None) -> int:
    write, failed = csv_writer(), False
    write(_HEADER)
    for path in paths:
        try:
            filing = read_filing(path)
            for table in filing.tables if only is None else [table_of(filing, path, only)]:
                about = (path, filing.company, filing.fiscal_year, table.id, table.place, table.title)
                for cell in table.cells:
                    write((*about, *cell_row(cell)))
        except FindsumError as error:
            failed = True
            warn(str(error))
    return int(failed)


def table_of(filing: Filing, path: str, table_id: int) -> Table:
    if not 0 <= table_id < len(filing.tables):
        raise FindsumError(f"{path}: no table {table_id}; it has {len(filing.tables)}, numbered from 0")
    return filing.tables[table_id]


def _inert(value: object) -> object:
    if not isinstance(value, str):
        return int(value) if isinstance(value, float) and value.is_integer() else value
    return "'" * bool(_A_FORMULA.match(value)) + _AFTER_A_SEMICOLON.sub("'", printable(value))
