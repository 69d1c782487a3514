"""Summarize a 10-K's or a 10-Q's results of operations and liquidity."""

import argparse
from dataclasses import asdict
from pathlib import Path
from typing import Any

from findsum.checking.numbers import as_record, verdict
from findsum.cli.edgar import add_ticker_arguments, filing_path
from findsum.cli.output import (
    add_context_argument,
    add_report_argument,
    finish_report,
    for_each_file,
    positive,
    printable,
    start_report,
    title_of,
    warn,
)
from findsum.cli.previous import NoPrevious, PreviousFilings, add_previous_argument
from findsum.cli.summary_files import SummaryFiles
from findsum.dataset.statements import files_in
from findsum.display.text_tables import escape_markdown
from findsum.errors import FindsumError
from findsum.filings.reader import read_filing
from findsum.models.base import caveats, require_section
from findsum.models.loading import NAMES, load_summarizer
from findsum.records import SECTIONS, Filing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="a 10-K or 10-Q, a folder of them, or a ticker in capitals"
    )
    parser.add_argument("--section", choices=SECTIONS, help="default: both")
    parser.add_argument(
        "--hide", choices=SECTIONS, help="leave this section's prose out of the input, as the paper does"
    )
    add_previous_argument(parser)
    parser.add_argument(
        "--model",
        default="grounded",
        help=f"{', '.join(NAMES)}, a file from `findsum fit`, a checkpoint's folder or Hub id, or an endpoint's URL "
        "(default: grounded)",
    )
    parser.add_argument("--revision", help="a branch, tag or commit of a checkpoint on the Hub")
    add_context_argument(parser)
    parser.add_argument(
        "--no-repair",
        dest="repair",
        action="store_false",
        default=None,
        help="for an endpoint: keep its first reply, and do not send its wrong numbers back",
    )
    parser.add_argument(
        "--words", type=positive, help="the most words for each section (default: by the filing's size)"
    )
    parser.add_argument(
        "--output", type=Path, metavar="FOLDER", help="write a file for each filing there, and print only their names"
    )
    add_report_argument(parser)
    add_ticker_arguments(parser)
    parser.add_argument(
        "--format", choices=("text", "markdown", "json"), default="text", help="json gives each number's source"
    )


def run(options: argparse.Namespace) -> int:
    paths = files_in(options.files)
    page = start_report(options, paths)
    files = SummaryFiles(options.output, options.files, options.format) if options.output else None
    summarizer = load_summarizer(
        options.model, revision=options.revision, context=options.context, repair=options.repair
    )
    section, hidden = options.section or summarizer._only, options.hide or summarizer._only
    require_section(summarizer, section)
    earlier = PreviousFilings(options, paths) if options.previous else None

    def previous_of(path: str, filing: Filing) -> Filing | None:
        try:
            return earlier.of(path, filing) if earlier else None
        except NoPrevious as error:
            if options.hide:
                raise
            warn(f"{path}: {error}, so the note does not say what is new")
            return None

    def work(path: str) -> str | dict[str, Any]:
        filing = read_filing(filing_path(path, options))
        try:
            previous = previous_of(path, filing)
            summary = summarizer.summarize(
                filing, options.section, hide=options.hide, words=options.words, previous=previous
            )
        except FindsumError as error:
            raise FindsumError(f"{path}: {error}") from None
        for caveat in caveats(filing):
            warn(f"{path}: {caveat}")
        if page:
            page.add_summary(path, title_of(filing, path), filing, summary)
        if not all(number.supported for number in summary.numbers):
            warn(f"{path}: {verdict(summary.numbers)}")
        if summary.gaps and options.format == "text" and not page:
            warn(
                f"{path}: the draft has gaps for management to fill ({len(summary.gaps)}); --format markdown shows them"
            )
        if options.format == "json":
            identity = {name: getattr(filing, name) for name in ("company", "fiscal_year", "period_end")}
            numbers = [as_record(number) for number in summary.numbers]
            return {
                "section": section,
                "hidden": hidden,
                **identity,
                "text": summary.text,
                "numbers": numbers,
            } | ({"gaps": list(map(asdict, summary.gaps))} if previous and hidden else {})
        if options.format == "markdown":
            return f"# {escape_markdown(title_of(filing, path))}\n\n{summary.markdown}"
        alone = options.section and len(paths) == 1 and not files
        return str(summary) if alone else f"{title_of(filing, path)}\n\n{summary}"

    def save(path: str) -> None:
        assert files
        target = files.claim(path)
        files.write(target, path, work(path))
        print(printable(str(target)), flush=True)

    status = for_each_file(paths, "text", save) if files else for_each_file(paths, options.format, work)
    finish_report(options, page)
    return status
