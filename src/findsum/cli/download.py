"""Download 10-Ks or 10-Qs from EDGAR. Running it again fetches only what is missing."""

import argparse
import json
from pathlib import Path

from findsum.cli.edgar import FOLDER, add_edgar_arguments, add_form_argument, fetch
from findsum.cli.output import printable
from findsum.errors import FindsumError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("companies", nargs="*", metavar="COMPANY", help="a ticker or a CIK")
    add_form_argument(parser)
    add_edgar_arguments(parser)
    parser.add_argument("--output", type=Path, default=FOLDER, help=f"the filings' folder (default: ./{FOLDER})")
    parser.add_argument("--format", choices=("text", "json"), default="text")


def run(options: argparse.Namespace) -> int:
    if not (options.companies or options.list or options.sample):
        raise FindsumError("name tickers or CIKs, or give --list or --sample")
    done = fetch(options.companies, options.output, options, options.form)
    if options.format == "json":
        print(json.dumps({"files": list(map(str, done.files)), "fetched": done.fetched, "failures": done.failures}))
    else:
        counts = (
            f"{done.fetched:,} fetched, {len(done.files) - done.fetched:,} already there, {len(done.failures):,} failed"
        )
        print(printable(f"Filings in {options.output}: {counts}."))
    return int(bool(done.failures))
