"""Check each number of a summary against its 10-K. The exit status is 0 only if all are supported."""

import argparse
import json
import re
import sys
from pathlib import Path

from findsum.checking.numbers import MAX_CHARACTERS, Number, as_record, complaint, verdict
from findsum.cli.output import add_report_argument, printable, show_table, title_of
from findsum.errors import FindsumError
from findsum.files import decode, read_text
from findsum.filings.reader import read_filing
from findsum.records import SECTIONS
from findsum.report.layout import of_text
from findsum.report.page import check_report_path, write_report

_MOST_BYTES = 4 * MAX_CHARACTERS
_AROUND = 50


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("summary", metavar="SUMMARY", help="plain text or Markdown; - reads standard input")
    parser.add_argument("file", metavar="FILE", help="the 10-K")
    parser.add_argument("--hide", choices=SECTIONS, help="leave this section's prose out of the evidence")
    parser.add_argument("--all", action="store_true", help="list the supported numbers too")
    add_report_argument(parser)
    parser.add_argument("--format", choices=("text", "json"), default="text", help="json gives every number's sources")


def run(options: argparse.Namespace) -> int:
    from findsum.checking.checker import check

    try:
        if options.report:
            check_report_path(options.report)
        text, filing = _read(options.summary), read_filing(options.file)
        numbers = check(text, filing, hide=options.hide)
        if options.report:
            write_report(options.report, title_of(filing, options.file), of_text(text, numbers), filing)
    except FindsumError as error:
        if options.format == "json":
            print(json.dumps({"path": options.file, "error": str(error)}))
        raise
    if options.format == "json":
        print(json.dumps({"path": options.file, "verdict": verdict(numbers), "numbers": list(map(as_record, numbers))}))
    else:
        rows = [(one.text, one.status, one.formula or "", _places(one)) for one in numbers if one.supported]
        listed = [show_table(rows, ("number", "status", "formula", "sources"), "text")] if options.all and rows else []
        text = re.sub("\r(?!\n)", "\n", text)  # Of the same length, so the numbers keep their places.
        faults = [_fault(one, text) for one in numbers if not one.supported]
        print(printable("\n\n".join([*listed, *faults, verdict(numbers)])))
    return int(not all(one.supported for one in numbers))


def _read(name: str) -> str:
    if name != "-":
        return read_text(Path(name), _MOST_BYTES)
    data = sys.stdin.buffer.read(_MOST_BYTES + 1)
    if len(data) > _MOST_BYTES:
        raise FindsumError(f"standard input is over the limit of {_MOST_BYTES // 10**6} MB")
    if (text := decode(data)) is None:
        raise FindsumError("standard input is binary, not text")
    return text


def _fault(number: Number, text: str) -> str:
    before = text[max(0, number.start - _AROUND) : number.start].rpartition("\n")[2]
    after = text[number.end : number.end + _AROUND].partition("\n")[0]
    line, words = text.count("\n", 0, number.start) + 1, " ".join(f"{before}[{number.text}]{after}".split())
    return f"line {line}: {words}\n  {complaint(number)}"


def _places(number: Number) -> str:
    return "; ".join(one.segment or f"table {one.table}, row {one.row}, column {one.column}" for one in number.sources)
