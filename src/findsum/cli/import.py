"""Turn the official FINDSum release into a findsum dataset, with its own splits."""

import argparse
from pathlib import Path

from findsum.cli.build import print_report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("release", type=Path, metavar="FOLDER", help="the release, unpacked: it holds text/ and table/")
    parser.add_argument("--output", default="findsum", help="the dataset's folder or URL (default: ./findsum)")
    parser.add_argument("--format", choices=("text", "json"), default="text")


def run(options: argparse.Namespace) -> int:
    from findsum.dataset.release import import_release

    print_report(import_release(options.release, options.output), options)
    return 0
