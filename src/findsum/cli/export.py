"""Write a dataset's selected inputs and their summaries, for any trainer or prompt."""

import argparse
from pathlib import Path

from findsum.cli.output import add_dataset_argument, positive, printable
from findsum.cli.score_tables import add_track_argument, add_years_argument
from findsum.dataset.splits import SPLITS
from findsum.records import SECTIONS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_dataset_argument(parser)
    parser.add_argument("--section", choices=SECTIONS, required=True)
    parser.add_argument(
        "--input",
        choices=("facts", "cg", "text"),
        default="facts",
        help="facts and sentences (ours, the default); the paper's text and table tuples (CG); or its text alone",
    )
    parser.add_argument("--words", type=positive, default=2000, help="the size of an input (default: %(default)s)")
    parser.add_argument("--segments", action="store_true", help="write a record for each segment of a summary")
    parser.add_argument("--chat", action="store_true", help="write `messages`, in place of `document` and `summary`")
    parser.add_argument(
        "--supported", action="store_true", help="cut each train summary to what its input supports, as our recipes do"
    )
    parser.add_argument("--split", nargs="+", choices=SPLITS, help="default: all")
    add_years_argument(parser)
    add_track_argument(parser)
    parser.add_argument("--limit", type=positive, metavar="ROWS", help="export a fixed sample of each split")
    parser.add_argument(
        "--selectors", type=Path, metavar="FILE", help="a file from `findsum fit` (default: the shipped selectors)"
    )
    parser.add_argument("--output", type=Path, default=Path("inputs"), metavar="FOLDER", help="default: ./inputs")


def run(options: argparse.Namespace) -> int:
    from findsum.dataset.years import open_filtered
    from findsum.models.export import Export, export
    from findsum.selection.storage import DEFAULT, load_selectors

    dataset, section = (open_filtered(options.dataset, options.years, options.previous), options.section)
    splits = options.split or dataset.splits(section)
    selectors = load_selectors(options.selectors or DEFAULT, [section])[section]
    what = Export(
        section, options.input, options.words, options.segments, options.chat, options.limit, options.supported
    )
    counts = export(dataset, splits, what, selectors, options.output)
    written = ", ".join(f"{count:,} {split}" for split, count in counts.items())
    print(printable(f'Wrote {written} records. Read them with: datasets.load_dataset("{options.output}")'))
    return 0
