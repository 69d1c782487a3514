"""What the commands share: messages, and running over several files."""

import argparse
import contextlib
import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from findsum.errors import FindsumError
from findsum.records import Filing, is_quarterly

if TYPE_CHECKING:
    from findsum.report.contents import Contents

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Return the text with its control characters replaced, so that a file cannot send commands to the terminal."""
    return _CONTROL.sub("\ufffd", text)


def warn(message: str) -> None:
    with contextlib.suppress(OSError):  # The work goes on if nobody reads its messages.
        print("findsum:", printable(" ".join(message.splitlines())), file=sys.stderr)


@contextlib.contextmanager
def standard_streams() -> Iterator[None]:
    """Put the null device in place of a closed standard stream, and at the end of one that cannot be written."""
    # In this order each takes its own descriptor, which would otherwise go to the next file that we write.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            descriptor = os.open(os.devnull, os.O_RDWR)
            os.set_inheritable(descriptor, True)
            setattr(sys, name, os.fdopen(descriptor, mode, encoding="utf-8", errors="replace"))
    try:
        yield
    finally:
        for stream in (sys.stdout, sys.stderr):
            try:
                stream.flush()
            except OSError:  # Python would try again on exit, and print the exception.
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def natural(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**31:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 0 to {2**31 - 1}")
    return int(text)


def add_dataset_argument(parser: argparse.ArgumentParser, or_fns: bool = False) -> None:
    folder = "the dataset's folder" + ", or FNS's" * or_fns
    parser.add_argument("--dataset", type=Path, default=Path("findsum"), help=f"{folder} (default: ./findsum)")


def add_context_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--context", type=positive, metavar="TOKENS", help="for an endpoint: its context (default: found by asking)"
    )


def add_report_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--report", type=Path, metavar="FILE", help="write an HTML page with each number's source")


def start_report(options: argparse.Namespace, paths: Sequence[str]) -> "Contents | None":
    """Return the empty page for `--report`, or None. A bad name or too many filings are refused before any work."""
    if not options.report:
        return None
    from findsum.report.contents import Contents
    from findsum.report.page import check_report_path

    check_report_path(options.report)
    return Contents(paths)


def finish_report(options: argparse.Namespace, contents: "Contents | None") -> None:
    """Write the page, unless none was asked for or no filing could be read."""
    if contents and not contents.is_empty:
        from findsum.report.page import write_page

        write_page(options.report, contents)


def title_of(filing: Filing, path: str) -> str:
    if is_quarterly(filing.form) and filing.period_end:
        return f"{filing.company or path}, quarter ended {filing.period_end}"
    period = f", fiscal year {filing.fiscal_year}" if filing.fiscal_year else ""
    return f"{filing.company or path}{period}{f' (ended {filing.period_end})' if filing.period_end else ''}"


def for_each_file(paths: Sequence[str], style: str, work: Callable[[str], str | dict[str, Any] | None]) -> int:
    """Print each file's result in order. One that fails does not stop the others."""
    failed = False
    for number, path in enumerate(_with_progress(paths)):
        try:
            result = work(path)
        except FindsumError as error:
            failed = True
            warn(str(error))
            if style == "json":
                print(json.dumps({"path": path, "error": str(error)}))
            continue
        if isinstance(result, dict):
            print(json.dumps({"path": path, **result}))
        elif result is not None:
            print("\n" * bool(number) + printable(result))
    return int(failed)


def _with_progress(paths: Sequence[str]) -> Iterable[str]:
    if len(paths) < 2 or sys.stdout.isatty() or not sys.stderr.isatty():
        return paths
    from tqdm import tqdm

    return tqdm(paths, unit="filing")
