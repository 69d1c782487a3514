"""Build the dataset from a folder of 10-K filings."""

import argparse
import json
from pathlib import Path

from findsum.cli.output import positive, printable, warn


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", type=Path, metavar="PATH", help="folders, searched to any depth, or files")
    parser.add_argument(
        "--output", type=Path, default=Path("findsum"), help="the dataset's folder (default: ./findsum)"
    )
    parser.add_argument("--workers", type=positive, help="processes (default: one a core)")
    parser.add_argument("--format", choices=("text", "json"), default="text", help="json prints the build report")


def run(options: argparse.Namespace) -> int:
    from findsum.dataset.build import build
    from findsum.dataset.card import counts_table
    from findsum.dataset.store import REPORT

    report = build(options.inputs, options.output, options.workers, warn)
    if options.format == "json":
        print(json.dumps(report))
    else:
        print(counts_table(report, "simple"))
        print(printable(f"\nWrote {options.output}. {options.output / REPORT} names each dropped file."))
    return 0
