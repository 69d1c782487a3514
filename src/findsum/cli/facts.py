"""Show the three statements in standard form, with years and companies side by side."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from findsum.cli.edgar import add_ticker_arguments, filing_path
from findsum.cli.output import add_report_argument, finish_report, for_each_file, printable, start_report, title_of
from findsum.cli.spreadsheet import csv_writer
from findsum.dataset.statements import files_in, read_report
from findsum.display.text_tables import escape_markdown, format_table
from findsum.errors import FindsumError
from findsum.filings.reader import read_filing
from findsum.records import Cell, Filing

if TYPE_CHECKING:
    from findsum.facts.series import Report, Series
    from findsum.report.shelf import Shelf


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="a 10-K or 10-Q (HTML, text or PDF), a folder of them, or a ticker"
    )
    parser.add_argument("--all", action="store_true", help="add segments, products and the other named rows")
    parser.add_argument("--model", type=Path, metavar="FILE", help="a file from `findsum fit concepts`")
    parser.add_argument("--output", type=Path, metavar="FILE.xlsx", help="write a workbook, with each value's source")
    add_report_argument(parser)
    add_ticker_arguments(parser)
    parser.add_argument(
        "--format",
        choices=("text", "markdown", "csv", "json"),
        help="json gives all the facts of each filing, with their sources (default: text, or nothing with --output)",
    )


def run(options: argparse.Namespace) -> int:
    from findsum.facts.concept_model import load_model
    from findsum.facts.series import series_of

    model, paths = load_model(options.model) if options.model else None, files_in(options.files)
    reports: list[Report] = []
    page, workbook = start_report(options, paths), _start_workbook(options.output, paths)
    style = options.format or (None if workbook else "text")

    def work(path: str) -> dict[str, Any] | None:
        filing = read_filing(filing_path(path, options))
        report = read_report(path, filing, options.all or style == "json", model)
        if not any(entry.item.concept and not entry.item.scope for entry in report.entries):
            raise FindsumError(f"{path}: {_why_no_facts(filing)}")
        if page:
            page.add_statements(path, title_of(filing, path), filing, options.all, model)
        if workbook:
            workbook.add(path, title_of(filing, path), filing, options.all, model)
        if style != "json":
            reports.append(report)
            return None
        identity = {name: getattr(filing, name) for name in ("form", "company", "cik", "fiscal_year", "period_end")}
        return {**identity, "facts": _records(report)}

    status = for_each_file(paths, style or "text", work)
    finish_report(options, page)
    if workbook and workbook.reports:
        from findsum.report.workbook import write_workbook

        write_workbook(options.output, workbook)
    if reports and style == "csv":
        _print_csv(series_of(reports))
    elif reports and style:
        _print_tables(series_of(reports), style)
    return status


def _why_no_facts(filing: Filing) -> str:
    if any(cell.unit == "money" and cell.value is None for table in filing.tables for cell in table.cells):
        return "the statements' scale is stated in a way that findsum cannot read"
    return "the company's financial statements are not in this file"


def _start_workbook(path: Path | None, filings: Sequence[str]) -> "Shelf | None":
    """Return the empty shelf for `--output`, or None. A bad name or too many filings are refused before any work."""
    if not path:
        return None
    from findsum.report.shelf import Shelf
    from findsum.report.workbook import check_workbook_path

    check_workbook_path(path)
    return Shelf(filings, "workbook")


def _records(report: "Report") -> list[dict[str, Any]]:
    from findsum.facts.frames import entry_record

    return [
        entry_record(entry)
        | {
            "formula": entry.value.formula,
            "sources": [_source_record(table, cell) for table, cell in entry.value.cells],
        }
        for entry in report.entries
    ]


def _source_record(table: int, cell: Cell) -> dict[str, int]:
    return {"table": table, "row": cell.row, "column": cell.column} | ({"page": cell.page} if cell.page else {})


def _print_tables(companies: Sequence["Series"], style: str) -> None:
    from findsum.report.statements import tables_of

    text = escape_markdown if style == "markdown" else str
    parts = ["# " * (style == "markdown") + text("; ".join(series.company for series in companies))]
    for title, headers, rows, notes in tables_of(companies):
        table = format_table([list(map(text, row)) for row in rows], list(map(text, headers)), style, figures=True)
        listed = "\n".join("- " * (style == "markdown") + text(note) for note in notes)
        parts += ["## " * (style == "markdown") + title, table, *filter(None, [listed])]
    print(printable("\n\n".join(parts)))


def _print_csv(companies: Sequence["Series"]) -> None:
    from findsum.report.statements import columns_of, label_of, notes_on, rows_in, statement_of

    columns, write = columns_of(companies), csv_writer()
    write(("statement", "concept", "label", "scope", "unit", *(column.title for column in columns), "notes"))
    for entry in rows_in(companies):
        item, found = entry.item, (column.entries.get(entry.key) for column in columns)
        about = statement_of(entry), item.concept and item.concept.id, label_of(entry), item.scope, item.unit
        write((*about, *(one and round(one.value.amount, 6) for one in found), "; ".join(notes_on(entry.key, columns))))
