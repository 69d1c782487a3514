"""The `findsum` command. Each subcommand imports what it needs when it runs, so that starting is quick."""

import argparse
import contextlib
import gc
import io
import sys
import warnings
from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import Any, NoReturn

from findsum import __version__
from findsum.cli.output import standard_streams, warn
from findsum.errors import FindsumError, FindsumWarning

COMMANDS = (
    "summarize",
    "check",
    "facts",
    "mcp",
    "narrative",
    "parse",
    "download",
    "build",
    "import",
    "export",
    "stats",
    "fit",
    "train",
    "score",
    "benchmark",
    "push",
)

# A filing makes a great many small objects and next to no cycles, so the collector should seldom look.
_YOUNG_OBJECTS = 200_000


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        warn(f"{message} (see {self.prog} --help)")
        self.exit(2)


def _cause(error: OSError) -> str:
    """Return the error with its file. A failed print names none, so standard output is tried once more."""
    if error.filename:
        return f"{error.filename}: {error.strerror}"
    try:
        print(flush=True)
    except OSError:
        return f"standard output: cannot be written: {error.strerror or error}"
    return str(error)


@contextlib.contextmanager
def _warnings_as_lines() -> Iterator[None]:
    usual = warnings.showwarning

    def show(message: Warning | str, category: type[Warning], *place: Any, **more: Any) -> None:
        if category is FindsumWarning:
            warn(str(message))
        else:
            usual(message, category, *place, **more)

    with warnings.catch_warnings(action="always", category=FindsumWarning):
        warnings.showwarning = show
        yield


@standard_streams()
def main(arguments: Sequence[str] | None = None) -> int:
    parser = _Parser(
        prog="findsum", description="Summarize financial reports, and build and score the FINDSum dataset."
    )
    parser.add_argument("--version", action="version", version=f"findsum {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in COMMANDS:
        module = import_module(f"findsum.cli.{name}")
        line = (module.__doc__ or "").replace("%", "%%")  # argparse formats a help line, but not a description.
        command = commands.add_parser(name, help=line, description=module.__doc__, allow_abbrev=False)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    options = parser.parse_args(arguments)
    gc.set_threshold(_YOUNG_OBJECTS)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        with _warnings_as_lines():
            status: int = options.run(options)
        sys.stdout.flush()
        return status
    except FindsumError as error:
        warn(str(error))
    except BrokenPipeError:
        pass  # The reader has had enough, as `head` does.
    except OSError as error:
        warn(_cause(error))
    except KeyboardInterrupt:
        warn("interrupted")
        return 130
    return 1
