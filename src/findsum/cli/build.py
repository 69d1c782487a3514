"""Build the dataset from 10-K filings, or from EDGAR. Running it again parses only what is new."""

import argparse
import json
from pathlib import Path
from typing import Any

from findsum.cli.edgar import FOLDER, add_edgar_arguments, fetch
from findsum.cli.output import positive, printable, warn
from findsum.edgar.wanted import names_a_company
from findsum.errors import FindsumError
from findsum.runtime.extras import require_extra


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs",
        nargs="*",
        metavar="INPUT",
        help="a folder, a file or an fsspec URL; or a ticker in capitals, or a CIK",
    )
    parser.add_argument("--output", default="findsum", help="the dataset's folder or URL (default: ./findsum)")
    add_edgar_arguments(parser)
    parser.add_argument("--filings", type=Path, default=FOLDER, help=f"where downloads go (default: ./{FOLDER})")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--workers", type=positive, help="processes (default: one a core)")
    where.add_argument(
        "--ray", nargs="?", const="", metavar="ADDRESS", help="parse on this Ray cluster, or a local one"
    )
    parser.add_argument("--format", choices=("text", "json"), default="text", help="json prints the build report")


def run(options: argparse.Namespace) -> int:
    from findsum.dataset.build import build
    from findsum.dataset.inputs import find_inputs, inputs_under
    from findsum.dataset.output import require_ours
    from findsum.runtime.workers import Processes

    companies = [one for one in options.inputs if names_a_company(one)]
    from_edgar = companies or options.list or options.sample
    if not (options.inputs or from_edgar):
        raise FindsumError("name a folder of filings, or tickers, or give --list or --sample")
    if options.years and not from_edgar:
        raise FindsumError("--years goes with tickers, --list or --sample")
    if options.ray is not None:
        require_extra("ray", "--ray")
    require_ours(options.output)
    inputs, failures = find_inputs([one for one in options.inputs if one not in companies]), []
    if from_edgar:
        done = fetch(companies, options.filings, options)
        inputs, failures = inputs + inputs_under(options.filings, done.files), done.failures
    if options.ray is None:
        report = build(inputs, options.output, Processes(options.workers), warn)
    else:
        from findsum.dataset.cluster import Cluster

        report = build(inputs, options.output, Cluster(options.ray), warn)
    print_report(report, options)
    if failures:
        warn("the dataset lacks what is named above; run this again to retry any download that failed")
    return int(bool(failures))


def print_report(report: dict[str, Any], options: argparse.Namespace) -> None:
    from findsum.dataset.card import counts_table, listing_note
    from findsum.dataset.store import REPORT

    if options.format == "json":
        print(json.dumps(report))
    else:
        dropped = f" Its {REPORT} names each dropped file." * bool(report["dropped"])
        print(printable(f"{counts_table(report, 'text')}\n\nWrote {options.output}.{dropped}"))
        if note := listing_note(report):
            print(note)
