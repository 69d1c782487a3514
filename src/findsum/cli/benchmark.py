"""Compare summarizers (the paper's Table 3), their parts (4, 5, 8, 12), selectors (9, 10) or narrative extractors."""

import argparse
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from findsum.cli.output import add_context_argument, add_dataset_argument, natural, positive, warn
from findsum.cli.score_tables import (
    add_metric_arguments,
    add_track_argument,
    add_years_argument,
    print_comparison,
    print_means,
    print_narratives,
)
from findsum.dataset.splits import SPLITS, sampled
from findsum.display.charts import check_chart_path, save_chart
from findsum.errors import FindsumError
from findsum.records import SECTIONS
from findsum.runtime.extras import require_extra

if TYPE_CHECKING:
    from findsum.dataset.rows import Pair
    from findsum.dataset.store import Dataset
    from findsum.models.benchmark import Task
    from findsum.models.systems import System
    from findsum.selection.selectors import Selectors

SYSTEMS = ("lead", "lexrank", "textrank", "grounded-no-tables", "grounded-no-text", "grounded", "oracle")
WITH_PREVIOUS = ("grounded", "last-year", "draft")

_COMPARISONS = ("summaries", "ratios", "ablations")
_OF_MODELS = (*_COMPARISONS, "segments", "tuples")
_OF_FILINGS = (*_OF_MODELS, "text", "cells")
_APPLIES_TO = {
    "models": (*_OF_MODELS, "narrative"),
    "limit": (*_OF_MODELS, "narrative"),
    "section": _OF_FILINGS,
    "split": _OF_FILINGS,
    "years": _OF_MODELS,
    **dict.fromkeys(("predictions", "baseline", "dates", "stem", "lsum", "chart", "save"), _COMPARISONS),
    "selectors": ("summaries", "text"),
    **dict.fromkeys(("context", "repair", "previous"), ("summaries",)),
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
    add_years_argument(parser)
    add_track_argument(parser)
    parser.add_argument(
        "--models",
        nargs="+",
        metavar="MODEL",
        help=f"default: {' '.join(SYSTEMS)}; also checkpoints, endpoints' URLs, and files from `findsum fit`",
    )
    parser.add_argument(
        "--predictions",
        nargs="+",
        metavar="FILE",
        help="add a row for each file of your own system's summaries, as `score` takes them; needs --section",
    )
    parser.add_argument(
        "--baseline",
        metavar="MODEL",
        help="the model or file that the others are tested against (default: last-year or lexrank, or else the first)",
    )
    parser.add_argument(
        "--selectors", type=Path, metavar="FILE", help="a file from `findsum fit` (default: the shipped selectors)"
    )
    add_context_argument(parser)
    parser.add_argument(
        "--repair", action="store_true", default=None, help="for an endpoint: score it after it mends its wrong numbers"
    )
    add_metric_arguments(parser)
    parser.add_argument(
        "--save", type=Path, metavar="FOLDER", help="write each system's summaries and their scores, row by row"
    )
    parser.add_argument("--chart", type=Path, metavar="FILE", help="draw the summaries' scores to this .png or .svg")
    parser.add_argument("--vectors", type=Path, metavar="FILE", help="for cells: GloVe's text file, to add those rows")
    parser.add_argument("--seed", type=natural, help="for cells, whose classifiers are fitted anew (default: 0)")
    parser.add_argument("--format", choices=("text", "markdown", "json"), default="text")


def run(options: argparse.Namespace) -> int:
    from findsum.dataset.years import open_filtered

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
    job(options, open_filtered(options.dataset, options.years, options.previous))
    return 0


def _narrative(options: argparse.Namespace) -> int:
    from findsum.dataset.fns import open_fns
    from findsum.models.narrative import benchmark

    data = open_fns(options.dataset, "validation")
    names = sampled(list(data.golds), options.limit)
    print_narratives(benchmark.compare(data, names, options.models or benchmark.SYSTEMS), len(names), options.format)
    return 0


def _compare(options: argparse.Namespace, dataset: "Dataset") -> None:
    from findsum.metrics.comparison_chart import chart
    from findsum.metrics.saved_rows import check_folder, save_rows
    from findsum.models.benchmark import BASELINE

    systems, results = _systems(options, dataset), {}
    sections = {
        section: {name: system for name, system in systems.items() if system.only in (None, section)}
        for section in _sizes(options, dataset, {name: system.only for name, system in systems.items()})
    }
    for section, own in sections.items() if options.save else ():
        check_folder(options.save, section, own)
    for section, own in sections.items():
        baseline = next(name for name in (options.baseline, "last-year", BASELINE, *own) if name in own)
        results[section] = _task(options, dataset, section).compare(own, baseline)
        if options.save:
            save_rows(options.save, section, results[section])
    print_comparison(results, options)
    if options.chart:
        save_chart(chart(results), options.chart)


def _task(options: argparse.Namespace, dataset: "Dataset", section: str) -> "Task":
    from findsum.metrics.rouge import Rouge
    from findsum.models.benchmark import Task

    rouge = Rouge(bool(options.stem), bool(options.lsum))
    return Task(dataset, section, options.split, options.limit, bool(options.dates), rouge)


def _systems(options: argparse.Namespace, dataset: "Dataset") -> dict[str, "System"]:
    """Return the table's rows by name: the models, the files of predictions, and the baseline if it is neither."""
    from findsum.models.benchmark import names_predictions
    from findsum.models.loading import is_endpoint, load_summarizer
    from findsum.models.systems import System, make_system

    names = options.models or (WITH_PREVIOUS if options.previous else SYSTEMS)
    selectors, files = _selectors(options, dataset), options.predictions or ()

    if (options.context or options.repair) and not any(map(is_endpoint, (*names, options.baseline or ""))):
        raise FindsumError("--context and --repair go with an endpoint's URL in --models")

    def system(name: str, repair: bool = False) -> "System":
        if is_endpoint(name):
            return System.of(load_summarizer(name, context=options.context, repair=repair))
        if name not in files and not names_predictions(name):
            return make_system(name, lambda: selectors)
        if not options.section:
            raise FindsumError(f"{name}: say with --section whether these summaries are of {' or '.join(SECTIONS)}")
        return _task(options, dataset, options.section).system_of_file(Path(name), warn)

    of_files = {name: system(name) for name in files}  # First, since a model can take long to load.
    if options.what == "summaries":
        repaired = {name: bool(options.repair) and is_endpoint(name) for name in names if name not in files}
        systems = {f"{name}, repaired" if yes else name: system(name, yes) for name, yes in repaired.items()} | of_files
    else:
        from findsum.models.neural.studies import ablations, load_for, ratios

        vary = ratios if options.what == "ratios" else ablations
        systems = {label: one for name in names for label, one in vary(name, load_for(options.what, name)).items()}
        systems |= of_files
    if options.baseline and options.baseline not in systems:
        systems[options.baseline] = system(options.baseline)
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

    return load_selectors(options.selectors or DEFAULT, _sizes(options, dataset, {}))


def _sizes(options: argparse.Namespace, dataset: "Dataset", own_sections: Mapping[str, str | None]) -> dict[str, int]:
    """Return the sections to run, each with its number of rows. `own_sections` has each model's only section."""
    from findsum.models.base import require_own_sections

    if options.section:
        require_own_sections(own_sections, options.section)
    wanted = [options.section] if options.section else [one for one in SECTIONS if one in own_sections.values()]
    sizes = {section: dataset.size(section, options.split) for section in wanted or dataset.files}
    return {section: min(size, options.limit or size) for section, size in sizes.items()}


def _rows(options: argparse.Namespace, dataset: "Dataset", section: str) -> Iterator["Pair"]:
    from findsum.selection.evaluation import rows_with_progress

    return rows_with_progress(dataset, section, options.split, options.limit)
