"""Describe a built dataset: the paper's Tables 1 and 2, and Figure 3 as a picture."""

import argparse
import json
from pathlib import Path

from findsum.cli.output import add_dataset_argument
from findsum.display.charts import check_chart_path, save_chart
from findsum.display.text_tables import format_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_dataset_argument(parser)
    parser.add_argument("--chart", type=Path, metavar="FILE", help="draw Figure 3 to this .png or .svg")
    parser.add_argument("--format", choices=("text", "markdown", "json"), default="text")


def run(options: argparse.Namespace) -> int:
    from findsum.dataset.store import open_dataset
    from findsum.metrics.statistics import TABLE_1, TABLE_2, fragment_figure, means, measure
    from findsum.runtime.progress import progress

    dataset = open_dataset(options.dataset)
    if options.chart:
        check_chart_path(options.chart)
    measures = {}
    for section in dataset.files:
        pairs = (pair for split in dataset.splits(section) for pair in dataset.pairs(section, split))
        total = sum(dataset.size(section, split) for split in dataset.splits(section))
        measures[section] = [measure(pair) for pair in progress(pairs, section, total)]
    results = {section: means(rows) for section, rows in measures.items()}
    if options.chart:
        save_chart(fragment_figure(measures), options.chart)
    if options.format == "json":
        print(json.dumps({section: {"pairs": len(measures[section]), **one} for section, one in results.items()}))
        return 0
    for title, columns in (("Table 1: means over the pairs", TABLE_1), ("Table 2: % of novel n-grams", TABLE_2)):
        rows = (
            [section, f"{len(measures[section]):,}", *(_shown(name, one[name]) for name in columns)]
            for section, one in results.items()
        )
        print(f"{title}\n\n{format_table(rows, ['', 'Pairs', *columns.values()], options.format)}\n")
    return 0


def _shown(name: str, value: float | None) -> str:
    return "n/a" if value is None else f"{value:,.{2 if name == 'coverage' else 1}f}"
