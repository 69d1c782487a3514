"""Show a filing's identity, Items, two MD&A sections and table cells."""

import argparse
from dataclasses import asdict
from itertools import groupby
from typing import Any

from findsum.cli.output import for_each_file, warn
from findsum.cli.spreadsheet import print_cells, table_of
from findsum.display.text_tables import format_table
from findsum.errors import FindsumError
from findsum.filings.outline.places import explain_missing
from findsum.filings.reader import read_filing
from findsum.records import SECTION_TITLES, SECTIONS, Filing, Item, table_record


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help="a 10-K or 10-Q as HTML, PDF, text or a full submission; .gz and .xz too",
    )
    parser.add_argument(
        "--format",
        choices=("text", "json", "csv"),
        default="text",
        help="json gives everything; csv, a row for each cell",
    )
    part = parser.add_mutually_exclusive_group()
    part.add_argument("--section", choices=SECTIONS, help="print this section's text")
    part.add_argument("--table", type=int, metavar="ID", help="print this table's cells")


def run(options: argparse.Namespace) -> int:
    if options.format == "json" and (options.section or options.table is not None):
        raise FindsumError("--section and --table go with text output; JSON holds every section and table")
    if options.format == "csv":
        if options.section:
            raise FindsumError("--section goes with text output; CSV holds the tables' cells")
        return print_cells(options.files, options.table)

    def work(path: str) -> str | dict[str, Any]:
        filing = read_filing(path)
        if options.format == "json":
            return _record(filing)
        if options.section:
            return _section(path, filing, options.section)
        return _overview(path, filing) if options.table is None else _cells(path, filing, options.table)

    return for_each_file(options.files, options.format, work)


def _record(filing: Filing) -> dict[str, Any]:
    return {
        **{
            name: getattr(filing, name) for name in ("form", "company", "cik", "fiscal_year", "period_end", "accession")
        },
        "period_start": filing.period_start,
        "items": [asdict(item) for item in filing.items],
        "sections": {name: section and asdict(section) for name, section in filing.sections.items()},
        "missing": filing.missing,
        "segments": [asdict(segment) for segment in filing.segments],
        "tables": list(map(table_record, filing.tables)),
    }


def _overview(path: str, filing: Filing) -> str:
    facts = {
        "CIK": filing.cik,
        "fiscal year": filing.fiscal_year,
        "ended": filing.period_end,
        "accession": filing.accession,
    }
    words = sum(len(segment.text.split()) for segment in filing.segments)
    lines = [
        f"{filing.company or 'Unnamed company'}, Form {filing.form} ({path})",
        "  " + ", ".join(f"{name} {value}" for name, value in facts.items() if value),
        f"  Items: {_item_list(filing.items) or 'none found'}",
        f"  Text: {words:,} words in {len(filing.segments):,} segments",
        f"  Tables: {len(filing.tables):,} with {sum(len(table.cells) for table in filing.tables):,} cells",
    ]
    for name, section in filing.sections.items():
        if section:
            text = section.text.split()
            lines.append(f"  {SECTION_TITLES[name]}: {len(text):,} words")
            lines += [f"    {' '.join(text[:16])} ...", f"    ... {' '.join(text[-16:])}"]
            lines += [f"    A close choice: {section.close_choice}"] if section.close_choice else []
        else:
            lines.append(f"  {SECTION_TITLES[name]}: none; {explain_missing(name, filing.missing[name])}")
    return "\n".join(lines)


def _item_list(items: tuple[Item, ...]) -> str:
    return "; ".join(
        ", ".join(item.number for item in run) + (f" (Part {part})" if part else "")
        for part, run in groupby(items, lambda item: item.part)
    )


def _section(path: str, filing: Filing, name: str) -> str:
    if section := filing.sections[name]:
        if section.close_choice:
            warn(f"{path}: {name} was a close choice: {section.close_choice}")
        return section.text.replace("\n", "\n\n")
    raise FindsumError(f"{path}: no {name} section: {explain_missing(name, filing.missing[name])}")


def _cells(path: str, filing: Filing, table_id: int) -> str:
    rows = (
        (
            c.row_name,
            c.column_name,
            c.text,
            "" if c.value is None else f"{c.value:,}".removesuffix(".0"),
            c.unit or "",
            c.date or "",
        )
        for c in table_of(filing, path, table_id).cells
    )
    return format_table(rows, ("row", "column", "text", "value", "unit", "date"), "text")
