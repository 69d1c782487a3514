"""Compare summarizers (the paper's Table 3), their parts (4, 5, 8, 12), selectors (9, 10) or narrative extractors."""

import argparse
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from findsum.charts import check_chart_path, save_chart
from findsum.cli.output import add_dataset_argument, natural, positive
from findsum.cli.score_tables import print_comparison, print_means, print_narratives
from findsum.dataset.splits import SPLITS, sampled
from findsum.errors import FindsumError
from findsum.extras import require_extra
from findsum.records import SECTIONS

if TYPE_CHECKING:
    from findsum.dataset.rows import Pair
    from findsum.dataset.store import Dataset
    from findsum.models.benchmark import System
    from findsum.selection.selectors import Selectors

SYSTEMS = ("lead", "lexrank", "textrank", "grounded-no-tables", "grounded-no-text", "grounded", "oracle")

_COMPARISONS = ("summaries", "ratios", "ablations")
_OF_MODELS = (*_COMPARISONS, "segments", "tuples")
_OF_FILINGS = (*_OF_MODELS, "text", "cells")
_APPLIES_TO = {
    "models": (*_OF_MODELS, "narrative"),
    "limit": (*_OF_MODELS, "narrative"),
    "section": _OF_FILINGS,
    "split": _OF_FILINGS,
    "baseline": _COMPARISONS,
    "dates": _COMPARISONS,
    "chart": _COMPARISONS,
    "selectors": ("summaries", "text"),
    "vectors": ("cells",),
    "seed": ("cells",),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "what", nargs="?", choices=(*_OF_FILINGS, "narrative"), default="summaries", help="default: summaries"
    )
    add_dataset_argument(parser, or_fns=True)
    parser.add_argument("--section", choices=SECTIONS, help="default: both, or the checkpoints' own")
    parser.add_argument("--split", choices=SPLITS, help="default: test")
    parser.add_argument("--limit", type=positive, metavar="ROWS", help="score a fixed sample of the split")
    parser.add_argument(
        "--models",
        nargs="+",
        metavar="MODEL",
        help=f"default: {' '.join(SYSTEMS)}; also checkpoints, and files from `findsum fit`",
    )
    parser.add_argument(
        "--baseline", metavar="MODEL", help="what the others are tested against (default: lexrank, or else the first)"
    )
    parser.add_argument(
        "--selectors", type=Path, metavar="FILE", help="a file from `findsum fit` (default: the shipped selectors)"
    )
    parser.add_argument(
        "--dates", action="store_true", default=None, help="count years and the days of dates as numbers"
    )
    parser.add_argument("--chart", type=Path, metavar="FILE", help="draw the summaries' scores to this .png or .svg")
    parser.add_argument("--vectors", type=Path, metavar="FILE", help="for cells: GloVe's text file, to add those rows")
    parser.add_argument("--seed", type=natural, help="for cells, whose classifiers are fitted anew (default: 0)")
    parser.add_argument("--format", choices=("text", "markdown", "json"), default="text")


def run(options: argparse.Namespace) -> int:
    from findsum.dataset.store import open_dataset

    for name, tables in _APPLIES_TO.items():
        if getattr(options, name) is not None and options.what not in tables:
            raise FindsumError(f"--{name} does not apply to `benchmark {options.what}`")
    if options.what == "narrative":
        return _narrative(options)
    options.split = options.split or "test"
    if options.what in _OF_MODELS[1:]:
        if not options.models:
            raise FindsumError(f"`benchmark {options.what}` needs checkpoints; name them with --models")
        require_extra("train", f"`benchmark {options.what}`")
    if options.chart:
        check_chart_path(options.chart)
    if options.vectors and not options.vectors.is_file():
        raise FindsumError(f"{options.vectors}: no such file")
    job = _compare if options.what in _COMPARISONS else _parts if options.what in _OF_MODELS else _selection
    job(options, open_dataset(options.dataset))
    return 0


def _narrative(options: argparse.Namespace) -> int:
    from findsum.dataset.fns import open_fns
    from findsum.models.narrative import benchmark

    data = open_fns(options.dataset, "validation")
    names = sampled(list(data.golds), options.limit)
    print_narratives(benchmark.compare(data, names, options.models or benchmark.SYSTEMS), len(names), options.format)
    return 0


def _compare(options: argparse.Namespace, dataset: "Dataset") -> None:
    from findsum.metrics.scoring import signature
    from findsum.models.benchmark import chart, compare

    systems, results, baselines = _systems(options, dataset), {}, {}
    sizes = _sizes(options, dataset, {name: system.only for name, system in systems.items()})
    for section in sizes:
        own = {name: system for name, system in systems.items() if system.only in (None, section)}
        baselines[section] = next(name for name in (options.baseline, "lexrank", *own) if name in own)
        results[section] = compare(_rows(options, dataset, section), own, baselines[section], bool(options.dates))
    print_comparison(results, sizes, baselines, signature(bool(options.dates), dataset), options)
    if options.chart:
        save_chart(chart(results), options.chart)


def _systems(options: argparse.Namespace, dataset: "Dataset") -> dict[str, "System"]:
    from findsum.models.benchmark import make_system

    selectors, names = _selectors(options, dataset), options.models or SYSTEMS
    if options.what == "summaries":
        systems = {name: make_system(name, selectors) for name in names}
    else:
        from findsum.models.neural.studies import ablations, load_for, ratios

        vary = ratios if options.what == "ratios" else ablations
        systems = {label: one for name in names for label, one in vary(name, load_for(options.what, name)).items()}
    if options.baseline and options.baseline not in systems:
        systems[options.baseline] = make_system(options.baseline, selectors)
    return systems


def _parts(options: argparse.Namespace, dataset: "Dataset") -> None:
    from findsum.models.neural.studies import generator_scores, load_for, segment_scores

    models = {name: load_for(options.what, name) for name in options.models}
    sizes = _sizes(options, dataset, {name: model.recipe.section for name, model in models.items()})
    score = segment_scores if options.what == "segments" else generator_scores
    results = {
        section: score(
            _rows(options, dataset, section), {name: one for name, one in models.items() if one._only == section}
        )
        for section in sizes
    }
    print_means(results, sizes, options)


def _selection(options: argparse.Namespace, dataset: "Dataset") -> None:
    from findsum.selection.evaluation import cell_recalls, text_recalls

    selectors, sizes = _selectors(options, dataset), _sizes(options, dataset, {})
    results = {
        section: text_recalls(dataset, section, options.split, selectors[section])
        if options.what == "text"
        else cell_recalls(dataset, section, options.split, options.vectors, options.seed or 0)
        for section in sizes
    }
    print_means(results, sizes, options)


def _selectors(options: argparse.Namespace, dataset: "Dataset") -> dict[str, "Selectors"]:
    from findsum.selection.storage import DEFAULT, load_selectors

    selectors = load_selectors(options.selectors or DEFAULT)
    if lacking := _sizes(options, dataset, {}).keys() - selectors.keys():
        raise FindsumError(
            f"{options.selectors}: these selectors were fitted on a dataset with no {lacking.pop()} rows"
        )
    return selectors


def _sizes(options: argparse.Namespace, dataset: "Dataset", own_sections: Mapping[str, str | None]) -> dict[str, int]:
    """The sections to run, each with its number of rows."""
    for name, section in own_sections.items():
        if options.section and section not in (None, options.section):
            raise FindsumError(f"{name}: this model was trained to summarize {section}, not {options.section}")
    wanted = [options.section] if options.section else [one for one in SECTIONS if one in own_sections.values()]
    sizes = {section: dataset.size(section, options.split) for section in wanted or dataset.files}
    return {section: min(size, options.limit or size) for section, size in sizes.items()}


def _rows(options: argparse.Namespace, dataset: "Dataset", section: str) -> Iterator["Pair"]:
    from findsum.selection.evaluation import rows_with_progress

    return rows_with_progress(dataset, section, options.split, options.limit)
