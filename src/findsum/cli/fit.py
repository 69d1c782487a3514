"""Fit the selectors or the concept model on a dataset's train split, or the narrative ranker on FNS's reports."""

import argparse
from functools import partial
from pathlib import Path

from findsum.cli.output import add_dataset_argument, natural, positive, printable
from findsum.errors import FindsumError
from findsum.selection.choices import CLASSIFIERS, FEATURE_SETS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "what",
        nargs="?",
        choices=("selectors", "concepts", "narrative"),
        default="selectors",
        help="default: selectors",
    )
    add_dataset_argument(parser, or_fns=True)
    parser.add_argument("--output", type=Path, help="default: what is fitted, with .safetensors")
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
    options.output = options.output or Path(f"{options.what}.safetensors")
    if options.what == "selectors":
        return _selectors(options)
    if (options.classifier, options.features, options.vectors, options.workers) != ("xgboost", "report", None, 2):
        raise FindsumError(f"--classifier, --features, --vectors and --workers do not apply to `fit {options.what}`")
    return _narrative(options) if options.what == "narrative" else _concepts(options)


def _concepts(options: argparse.Namespace) -> int:
    from findsum.dataset.store import open_dataset
    from findsum.facts.concept_model import check_output, save_model
    from findsum.facts.fitting import fit_concepts
    from findsum.runtime.progress import progress

    dataset = open_dataset(options.dataset)
    check_output(options.output)
    section = next(iter(dataset.files))
    pairs = progress(dataset.pairs(section, "train"), "Reading", dataset.size(section, "train"))
    model, counts = fit_concepts((pair.company_id, pair.example) for pair in pairs)
    save_model(model, {"statements": counts}, options.output)
    fitted = f"Fitted on {sum(counts.values()):,} tagged statements."
    print(printable(f"{fitted} Use it with: findsum facts FILE --model {options.output}"))
    return 0


def _narrative(options: argparse.Namespace) -> int:
    from findsum.dataset.fns import open_fns
    from findsum.models.narrative.fitting import fit_ranker
    from findsum.models.narrative.ranker import check_output, save_ranker

    data = open_fns(options.dataset, "training")
    check_output(options.output)
    names = list(data.golds)
    save_ranker(fit_ranker(data, names, options.seed), {"reports": len(names), "seed": options.seed}, options.output)
    print(printable(f"Fitted on {len(names):,} reports. Use it with: findsum narrative FILE --model {options.output}"))
    return 0


def _selectors(options: argparse.Namespace) -> int:
    from findsum.dataset.store import open_dataset
    from findsum.runtime.workers import in_parallel
    from findsum.selection.fitting import Settings, fit_section
    from findsum.selection.storage import check_output, save_selectors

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
