"""What the commands that reach EDGAR share."""

import argparse
import os
import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from findsum.cli.output import natural, positive, warn
from findsum.edgar.wanted import FORMS, Wanted, company, make_wanted, names_a_company
from findsum.errors import FindsumError
from findsum.storage.files import cache_folder

if TYPE_CHECKING:
    from findsum.edgar.download import Downloaded

FOLDER = Path("sec-edgar-filings")


def add_ticker_arguments(parser: argparse.ArgumentParser) -> None:
    """Add what `filing_path` reads for a ticker: `--form` and `--identity`."""
    add_form_argument(parser)
    add_identity_argument(parser)


def add_form_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--form", type=_form, choices=FORMS, default="10-K", help="the report to fetch for a company (default: 10-K)"
    )


def _form(text: str) -> str:
    return re.sub(r"^10\W?", "10-", text.strip().upper())


def add_identity_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--identity",
        metavar='"NAME ADDRESS"',
        help="your name and e-mail address, for EDGAR (default: $EDGAR_IDENTITY)",
    )


def add_edgar_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--list", type=Path, metavar="FILE", help="tickers or CIKs, or a dataset's accessions.csv")
    parser.add_argument("--sample", type=positive, metavar="N", help="add N companies at random")
    parser.add_argument("--seed", type=natural, default=0, help="for --sample (default: 0)")
    parser.add_argument("--years", metavar="FIRST-LAST", help="in which the reports were filed (default: all)")
    add_identity_argument(parser)


def fetch(names: Sequence[str], folder: Path, options: argparse.Namespace, form: str = "10-K") -> "Downloaded":
    from findsum.edgar.download import download

    wanted = make_wanted(names, options.list, options.sample, options.seed, options.years)
    return download(replace(wanted, form=form), folder, _identity(options), warn)


def filing_path(argument: str, options: argparse.Namespace) -> str:
    """Return a file's name as it is, and for a ticker or a CIK that of its latest `--form`, kept in the cache."""
    if not names_a_company(argument):
        return argument
    return str(latest_report(argument, options.form, _identity(options)))


def latest_report(name: str, form: str, identity: str) -> Path:
    return _latest(name, form, identity, 1)[0]


def recent_reports(name: str, options: argparse.Namespace, count: int) -> list[str]:
    """Return the files of a company's newest few 10-Ks."""
    return list(map(str, _latest(name, "10-K", _identity(options), count)))


def _latest(name: str, form: str, identity: str, count: int) -> Sequence[Path]:
    from findsum.edgar.download import download

    done = download(
        Wanted((company(name),), latest=count, form=form), cache_folder() / FOLDER, identity, lambda _: None
    )
    if done.failures:
        raise FindsumError(done.failures[0])
    return done.files


def _identity(options: argparse.Namespace) -> str:
    options.identity = options.identity or os.environ.get("EDGAR_IDENTITY")
    if not options.identity and sys.stdin and sys.stdin.isatty():
        print("EDGAR asks who you are. Your name and e-mail address: ", end="", file=sys.stderr, flush=True)
        options.identity = sys.stdin.readline().strip()
    if not options.identity:
        raise FindsumError('EDGAR asks who you are: give --identity "NAME E-MAIL", or set EDGAR_IDENTITY')
    return str(options.identity)
