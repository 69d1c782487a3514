"""Compare summarizers on a split (the paper's Table 3), or text and cell selectors (Tables 9 and 10)."""

import argparse
import json
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from findsum.charts import check_chart_path, save_chart
from findsum.cli.output import add_dataset_argument, natural, printable, show_table
from findsum.dataset.splits import SPLITS
from findsum.errors import FindsumError
from findsum.filings.records import SECTIONS

if TYPE_CHECKING:
    from findsum.dataset.store import Dataset
    from findsum.selection.selectors import Selectors

SYSTEMS = ("lead", "lexrank", "textrank", "grounded-no-tables", "grounded-no-text", "grounded", "oracle")

_LEVEL = 0.05
_APPLIES_TO = {
    "models": ("summaries",),
    "baseline": ("summaries",),
    "dates": ("summaries",),
    "chart": ("summaries",),
    "selectors": ("summaries", "text"),
    "vectors": ("cells",),
    "seed": ("cells",),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "what", nargs="?", choices=("summaries", "text", "cells"), default="summaries", help="default: summaries"
    )
    add_dataset_argument(parser)
    parser.add_argument("--section", choices=SECTIONS, help="default: both")
    parser.add_argument("--split", choices=SPLITS, default="test", help="default: test")
    parser.add_argument(
        "--models", nargs="+", metavar="MODEL", help=f"default: {' '.join(SYSTEMS)}; also files from `findsum fit`"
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
    from findsum.selection.storage import DEFAULT, load_selectors

    for name, tables in _APPLIES_TO.items():
        if getattr(options, name) is not None and options.what not in tables:
            raise FindsumError(f"--{name} does not apply to `benchmark {options.what}`")
    if options.chart:
        check_chart_path(options.chart)
    if options.vectors and not options.vectors.is_file():
        raise FindsumError(f"{options.vectors}: no such file")
    dataset, selectors = open_dataset(options.dataset), load_selectors(options.selectors or DEFAULT)
    sizes = {
        section: dataset.size(section, options.split)
        for section in ([options.section] if options.section else dataset.files)
    }
    if lacking := sizes.keys() - selectors.keys():
        raise FindsumError(
            f"{options.selectors}: these selectors were fitted on a dataset with no {lacking.pop()} rows"
        )
    (_summaries if options.what == "summaries" else _selection)(options, dataset, selectors, sizes)
    return 0


def _summaries(
    options: argparse.Namespace, dataset: "Dataset", selectors: dict[str, "Selectors"], sizes: dict[str, int]
) -> None:
    from findsum.metrics.scoring import METRICS, signature
    from findsum.models.benchmark import chart, compare, make_system

    names = options.models or SYSTEMS
    baseline, dates = options.baseline or ("lexrank" if "lexrank" in names else names[0]), bool(options.dates)
    systems = {name: make_system(name, selectors) for name in (*names, baseline)}
    results = {section: compare(dataset, section, options.split, systems, baseline, dates) for section in sizes}
    if options.format == "json":
        sections = {
            section: {"rows": sizes[section], "models": {name: asdict(one) for name, one in rows.items()}}
            for section, rows in results.items()
        }
        print(
            json.dumps(
                {"split": options.split, "baseline": baseline, "signature": signature(dates), "sections": sections}
            )
        )
    else:
        mark = r"\*" if options.format == "markdown" else "*"
        for section, rows in results.items():
            table = (
                [
                    name,
                    *(
                        f"{one.scores[metric]}{mark * bool(one.p_values and one.p_values[metric] < _LEVEL)}"
                        for metric in METRICS
                    ),
                ]
                for name, one in rows.items()
            )
            _print_table(section, sizes[section], options, ["model", *METRICS.values()], table)
        print(printable(f"Mean [95% interval]. {mark} differs from {baseline} (paired bootstrap, p < {_LEVEL})."))
        print(f"\n{signature(dates)}")
    if options.chart:
        save_chart(chart(results), options.chart)


def _selection(
    options: argparse.Namespace, dataset: "Dataset", selectors: dict[str, "Selectors"], sizes: dict[str, int]
) -> None:
    from findsum.selection.evaluation import cell_recalls, text_recalls

    results = {
        section: text_recalls(dataset, section, options.split, selectors[section])
        if options.what == "text"
        else cell_recalls(dataset, section, options.split, options.vectors, options.seed or 0)
        for section in sizes
    }
    if options.format == "json":
        print(
            json.dumps(
                {
                    "split": options.split,
                    "sections": {name: {"rows": sizes[name], "methods": rows} for name, rows in results.items()},
                }
            )
        )
        return
    for section, rows in results.items():
        table = ([name, *(f"{value:.1f}" for value in row.values())] for name, row in rows.items())
        _print_table(section, sizes[section], options, ["method", *next(iter(rows.values()), ())], table)


def _print_table(
    section: str, size: int, options: argparse.Namespace, headers: list[str], rows: Iterable[list[str]]
) -> None:
    print(f"{section}, {options.split} split, rows: {size:,}\n")
    print(printable(show_table(rows, headers, options.format)), end="\n\n")
