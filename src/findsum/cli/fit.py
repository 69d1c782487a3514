"""Fit the text and cell selectors on a dataset's train split."""

import argparse
from functools import partial
from pathlib import Path

from findsum.cli.output import add_dataset_argument, natural, positive, printable
from findsum.errors import FindsumError
from findsum.selection.choices import CLASSIFIERS, FEATURE_SETS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_dataset_argument(parser)
    parser.add_argument("--output", type=Path, default=Path("selectors.safetensors"), help="default: %(default)s")
    parser.add_argument("--classifier", choices=CLASSIFIERS, default="xgboost", help="for cells (default: %(default)s)")
    parser.add_argument(
        "--features",
        choices=FEATURE_SETS,
        default="report",
        help="for cells: ours (the default), or one of the paper's sets",
    )
    parser.add_argument("--vectors", type=Path, metavar="FILE", help="GloVe's text file, for --features glove")
    parser.add_argument("--seed", type=natural, default=0)
    parser.add_argument("--workers", type=positive, default=2, help="sections fitted at a time (default: %(default)s)")


def run(options: argparse.Namespace) -> int:
    from findsum.dataset.store import open_dataset
    from findsum.selection.fitting import Settings, fit_section
    from findsum.selection.storage import check_output, save_selectors
    from findsum.workers import in_parallel

    if (options.features == "glove") != bool(options.vectors):
        raise FindsumError("--features glove and --vectors FILE go together")
    if options.vectors and not options.vectors.is_file():
        raise FindsumError(f"{options.vectors}: no such file")
    dataset = open_dataset(options.dataset)
    check_output(options.output)
    rows = {section: dataset.size(section, "train") for section in dataset.files}
    settings = Settings(options.classifier, options.features, options.vectors, options.seed)
    fitted = in_parallel(partial(fit_section, dataset, settings=settings), list(rows), options.workers)
    save_selectors(dict(zip(rows, fitted, strict=True)), settings.about(rows), options.output)
    counts = " and ".join(f"{count:,} {section}" for section, count in rows.items())
    print(printable(f"Fitted on {counts} rows. Use them with: findsum summarize FILE --model {options.output}"))
    return 0
