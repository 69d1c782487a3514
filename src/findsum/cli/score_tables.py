"""The tables of `benchmark`, as text, Markdown or JSON."""

import argparse
import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import TYPE_CHECKING

from findsum.cli.output import printable, show_table

if TYPE_CHECKING:
    from findsum.metrics.scoring import Estimate
    from findsum.models.benchmark import Result
    from findsum.selection.evaluation import Results

_LEVEL = 0.05


def print_comparison(
    results: Mapping[str, Mapping[str, "Result"]],
    sizes: Mapping[str, int],
    baselines: Mapping[str, str],
    settings: str,
    options: argparse.Namespace,
) -> None:
    from findsum.metrics.scoring import METRICS

    baseline = " or ".join(dict.fromkeys(baselines.values()))
    if options.format == "json":
        sections = {
            section: {"rows": sizes[section], "models": {name: asdict(one) for name, one in rows.items()}}
            for section, rows in results.items()
        }
        print(json.dumps({"split": options.split, "baseline": baseline, "signature": settings, "sections": sections}))
        return
    mark = r"\*" if options.format == "markdown" else "*"

    def cell(result: "Result", metric: str) -> str:
        return f"{result.scores[metric]}{mark * bool(result.p_values and result.p_values[metric] < _LEVEL)}"

    for section, rows in results.items():
        table = ([name, *(cell(one, metric) for metric in METRICS)] for name, one in rows.items())
        _print_table(section, sizes[section], options, ["model", *METRICS.values()], table)
    print(printable(f"Mean [95% interval]. {mark} differs from {baseline} (paired bootstrap, p < {_LEVEL})."))
    print(f"\n{settings}")


def print_means(results: Mapping[str, "Results"], sizes: Mapping[str, int], options: argparse.Namespace) -> None:
    if options.format == "json":
        sections = {name: {"rows": sizes[name], "methods": rows} for name, rows in results.items()}
        print(json.dumps({"split": options.split, "sections": sections}))
        return
    for section, rows in results.items():
        table = ([name, *(f"{value:.1f}" for value in row.values())] for name, row in rows.items())
        _print_table(section, sizes[section], options, ["method", *next(iter(rows.values()), ())], table)


def print_narratives(results: Mapping[str, Mapping[str, "Estimate"]], reports: int, style: str) -> None:
    from findsum.metrics.narrative_scores import LABELS, ROUGES, SIGNATURE

    if style == "json":
        models = {model: {name: asdict(one) for name, one in scores.items()} for model, scores in results.items()}
        print(json.dumps({"reports": reports, "signature": SIGNATURE, "models": models}))
        return

    def cell(scores: Mapping[str, "Estimate"], name: str) -> str:
        return "" if name not in scores else str(scores[name]) if name in ROUGES else f"{scores[name].mean:.1f}"

    rows = ([label, *(cell(scores, name) for scores in results.values())] for name, label in LABELS.items())
    print(printable(show_table(rows, [f"{reports:,} reports", *results], style)))
    print(f"\nF1 is the mean [95% interval].\n\n{SIGNATURE}")


def _print_table(
    section: str, size: int, options: argparse.Namespace, headers: list[str], rows: Iterable[list[str]]
) -> None:
    print(f"{section}, {options.split} split, rows: {size:,}\n")
    print(printable(show_table(rows, headers, options.format)), end="\n\n")
