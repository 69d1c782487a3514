"""The tables of `benchmark`, as text, Markdown or JSON."""

import argparse
import json
from collections.abc import Mapping
from dataclasses import asdict
from typing import TYPE_CHECKING

from findsum.cli.output import printable
from findsum.metrics.score_table import Estimate, score_table

if TYPE_CHECKING:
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

    for section, rows in results.items():
        table = {name: {METRICS[key]: one.scores[key] for key in METRICS} for name, one in rows.items()}
        marked = {
            (name, METRICS[key]) for name, one in rows.items() for key, p in (one.p_values or {}).items() if p < _LEVEL
        }
        _print_table(section, sizes[section], options, score_table("model", table, options.format, marked))
    print(printable(f"Mean [95% interval]. {mark} differs from {baseline} (paired bootstrap, p < {_LEVEL})."))
    print(f"\n{settings}")


def print_means(results: Mapping[str, "Results"], sizes: Mapping[str, int], options: argparse.Namespace) -> None:
    if options.format == "json":
        sections = {name: {"rows": sizes[name], "methods": rows} for name, rows in results.items()}
        print(json.dumps({"split": options.split, "sections": sections}))
        return
    for section, rows in results.items():
        _print_table(section, sizes[section], options, score_table("method", rows, options.format))


def print_narratives(results: Mapping[str, Mapping[str, Estimate]], reports: int, style: str) -> None:
    from findsum.metrics.narrative_scores import LABELS, ROUGES, SIGNATURE

    if style == "json":
        models = {model: {name: asdict(one) for name, one in scores.items()} for model, scores in results.items()}
        print(json.dumps({"reports": reports, "signature": SIGNATURE, "models": models}))
        return

    rows = {
        label: {model: own[name] if name in ROUGES else own[name].mean for model, own in results.items() if name in own}
        for name, label in LABELS.items()
    }
    print(printable(score_table(f"{reports:,} reports", rows, style)))
    print(f"\nF1 is the mean [95% interval].\n\n{SIGNATURE}")


def _print_table(section: str, size: int, options: argparse.Namespace, table: str) -> None:
    print(f"{section}, {options.split} split, rows: {size:,}\n\n{printable(table)}", end="\n\n")
