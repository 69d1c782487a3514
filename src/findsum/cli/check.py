"""Check each number of a summary against its 10-K or 10-Q. The exit status is 0 only if all are supported."""

import argparse
import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from findsum.checking.numbers import MAX_CHARACTERS, Number, as_record, complaint, faults, verdict
from findsum.cli.output import add_report_argument, printable, title_of, warn
from findsum.display.text_tables import format_table
from findsum.errors import FindsumError
from findsum.filings.reader import read_filing
from findsum.records import SECTIONS, Filing
from findsum.storage.files import decode, read_verbatim

if TYPE_CHECKING:
    from findsum.checking.batch import Entry
    from findsum.checking.checker import Checker
    from findsum.checking.unjudged import Unjudged

_MOST_BYTES = 4 * MAX_CHARACTERS
_AROUND = 50
_BINARY = re.compile(r"%PDF-|PK\x03\x04|\{\\rtf|.PNG\r\n|GIF8[79]a")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")


class _Result(NamedTuple):
    """`text` is the summary as it was read, which for HTML is not as it was given."""

    text: str
    is_html: bool
    path: str
    title: str
    other_company: str | None
    numbers: Sequence[Number]
    unjudged: "Sequence[Unjudged]"

    def fails(self, on: str) -> bool:
        return any(one.wrong if on == "wrong" else not one.supported for one in self.numbers)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("summary", metavar="SUMMARY", nargs="?", help="text, Markdown or HTML; - reads standard input")
    parser.add_argument("file", metavar="FILE", nargs="?", help="the 10-K or 10-Q")
    parser.add_argument(
        "--batch", type=Path, metavar="JSONL", help="check many: each line has summary, file and system"
    )
    parser.add_argument("--hide", choices=SECTIONS, help="leave this section's prose out of the evidence")
    parser.add_argument("--all", action="store_true", help="list the supported numbers too")
    parser.add_argument("--fix", action="store_true", help="print the summary with its wrong numbers replaced")
    parser.add_argument(
        "--fail-on", choices=("unsupported", "wrong"), default="unsupported", help="which numbers give exit status 1"
    )
    add_report_argument(parser)
    parser.add_argument("--format", choices=("text", "json"), default="text", help="json gives every number's sources")
    parser.set_defaults(refuse=parser.error)


def run(options: argparse.Namespace) -> int:
    if not options.batch:
        if options.file is None:
            options.refuse(f"the following arguments are required: {'FILE' if options.summary else 'SUMMARY, FILE'}")
        return _run_one(options)
    if options.summary or options.report or options.all or (options.fix and options.format != "json"):
        options.refuse("--batch takes no SUMMARY, FILE, --report or --all, and --fix only with --format json")
    return _run_batch(options)


def _run_one(options: argparse.Namespace) -> int:
    from findsum.checking.checker import checker_of
    from findsum.report.layout import of_text
    from findsum.report.page import check_report_path, write_report

    try:
        if options.report:
            check_report_path(options.report)
        text, filing = _read(options.summary), read_filing(options.file)
        result = _checked(text, options.file, filing, checker_of(filing, options.hide))
        if options.report:
            write_report(options.report, result.title, of_text(result.text, result.numbers), filing)
    except FindsumError as error:
        if options.format == "json":
            print(json.dumps({"path": options.file, "error": str(error)}))
        raise
    if options.format == "json":
        print(json.dumps(_record(result, options.fix)))
    elif options.fix:
        _print_fixed(result)
    else:
        print(printable("\n\n".join(_paragraphs(result, options.all))))
    return int(result.fails(options.fail_on))


def _run_batch(options: argparse.Namespace) -> int:
    from findsum.checking.batch import COUNTS, Totals, read_entries

    totals, failed = Totals(), False
    for entry, result in sorted(_results(read_entries(options.batch), options.hide), key=lambda pair: pair[0].line):
        head = {"line": entry.line, "id": entry.id, "system": entry.system}
        failed |= isinstance(result, str) or result.fails(options.fail_on)
        if isinstance(result, str):
            totals.add_failure(entry.system)
            warn(f"{entry.where}: {result}")
            record = {"path": str(entry.file), "error": result}
        else:
            totals.add(entry.system, result.numbers, len(result.unjudged))
            record = _record(result, options.fix)
        if options.format == "json":
            print(json.dumps(head | record))
        elif not isinstance(result, str) and (result.fails("unsupported") or result.other_company):
            print(printable(f"Summary {entry.line}: " + "\n".join(_paragraphs(result, False))), end="\n\n")
    if options.format == "json":
        print(json.dumps({"totals": totals.by_system()}))
    else:
        rows = [(system or "-", *map(str, counts.values())) for system, counts in totals.by_system().items()]
        print(printable(format_table(rows, ("system", *COUNTS), "text")))
    return int(failed)


def _results(entries: "Sequence[Entry]", hide: str | None) -> "Iterator[tuple[Entry, _Result | str]]":
    """Each entry's result, or why it has none. Each filing is parsed once."""
    from findsum.checking.checker import checker_of

    by_file = defaultdict(list)
    for entry in entries:
        by_file[entry.file].append(entry)
    for path, own in by_file.items():
        try:
            filing = read_filing(path)
            checker = checker_of(filing, hide)
        except FindsumError as error:
            yield from ((entry, str(error)) for entry in own)
            continue
        for entry in own:
            try:
                yield entry, _checked(entry.summary, str(path), filing, checker)
            except FindsumError as error:
                yield entry, str(error)


def _checked(given: str, path: str, filing: Filing, checker: "Checker") -> _Result:
    from findsum.checking.checker import require_summary
    from findsum.checking.company import other_company
    from findsum.checking.pages import as_text
    from findsum.checking.unjudged import unjudged

    text = as_text(given)
    require_summary(text)
    numbers, title = checker.check(text), title_of(filing, path)
    return _Result(text, text != given, path, title, other_company(text, filing), numbers, unjudged(text, numbers))


def _read(name: str) -> str:
    if name != "-":
        text: str | None = read_verbatim(Path(name), _MOST_BYTES)
    elif len(data := sys.stdin.buffer.read(_MOST_BYTES + 1)) > _MOST_BYTES:
        raise FindsumError(f"standard input is over the limit of {_MOST_BYTES // 10**6} MB")
    else:
        text = decode(data)
    if text is None or _BINARY.match(text) or len(_CONTROL.findall(text)) > 2 + len(text) / 50:
        what = "standard input" if name == "-" else f"{name}: this"
        raise FindsumError(f"{what} is a binary file, not text; save the summary as text, Markdown or HTML")
    return text


def _record(result: _Result, fix: bool) -> dict[str, Any]:
    from findsum.checking.fixing import fixed

    return {
        "path": result.path,
        "verdict": verdict(result.numbers),
        "numbers": list(map(as_record, result.numbers)),
        "unjudged": [one._asdict() for one in result.unjudged],
        "filing": result.title,
        "other_company": result.other_company,
        **({"text": result.text} if result.is_html else {}),
        **({"fixed": fixed(result.text, result.numbers)} if fix else {}),
    }


def _opening(result: _Result) -> str:
    named = f"The summary names another company, {result.other_company}.\n" if result.other_company else ""
    return f"{named}Checked against {result.title}."


def _paragraphs(result: _Result, show_all: bool) -> Iterator[str]:
    yield _opening(result)
    rows = [(one.text, one.status, one.formula or "", _places(one)) for one in result.numbers if one.supported]
    if show_all and rows:
        yield format_table(rows, ("number", "status", "formula", "sources"), "text")
    text = re.sub("\r(?!\n)", "\n", result.text)  # Of the same length, so the numbers keep their places.
    yield from (f"{_in_place(one, text)}\n  {complaint(one)}" for one in faults(result.numbers))
    if result.unjudged:
        yield "Not judged: " + "; ".join(f"{one.text} (line {_line(one.start, text)})" for one in result.unjudged)
    yield verdict(result.numbers)


def _print_fixed(result: _Result) -> None:
    """The summary goes to standard output, and what was done to standard error."""
    from findsum.checking.fixing import MARK, fixed

    text, lines = re.sub("\r(?!\n)", "\n", result.text), [_opening(result)]
    for number in faults(result.numbers):
        done = f"changed to {number.correction}" if number.correction else f"marked{MARK}" if number.wrong else "left"
        lines.append(f"{_in_place(number, text)}\n  {done}: {complaint(number)}")
    new = fixed(result.text, result.numbers)
    sys.stdout.write("\n".join(map(printable, new.splitlines())) + "\n" if sys.stdout.isatty() else new)
    print(printable("\n".join([*lines, verdict(result.numbers)])), file=sys.stderr)


def _line(place: int, text: str) -> int:
    return text.count("\n", 0, place) + 1


def _in_place(number: Number, text: str) -> str:
    before = text[max(0, number.start - _AROUND) : number.start].rpartition("\n")[2]
    after = text[number.end : number.end + _AROUND].partition("\n")[0]
    return f"line {_line(number.start, text)}: {' '.join(f'{before}[{number.text}]{after}'.split())}"


def _places(number: Number) -> str:
    return "; ".join(one.segment or f"table {one.table}, row {one.row}, column {one.column}" for one in number.sources)
