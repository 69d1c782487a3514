"""What `score` and `benchmark` share: the metrics' options, and the tables as text, Markdown or JSON."""

import argparse
import json
from collections.abc import Mapping
from dataclasses import asdict
from typing import TYPE_CHECKING

from findsum.cli.output import printable
from findsum.metrics.score_table import Estimate, score_table

if TYPE_CHECKING:
    from findsum.metrics.results import Benchmark, Scores
    from findsum.selection.evaluation import Results


def add_metric_arguments(parser: argparse.ArgumentParser) -> None:
    """Add `--dates`, `--stem` and `--lsum`, each of which is None unless it is given."""
    for flag, text in {
        "--dates": "count years and the days of dates as numbers",
        "--stem": "for ROUGE, stem words with Porter's stemmer",
        "--lsum": "add ROUGE-Lsum, which matches sentence by sentence",
    }.items():
        parser.add_argument(flag, action="store_true", default=None, help=text)


def add_years_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--years", metavar="FIRST-LAST", help="only the reports filed then, as 2019-2023 or 2024-")


def add_track_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--previous", action="store_true", default=None, help="the second track: only the rows with last year's summary"
    )


def scores_record(scores: "Scores") -> dict[str, dict[str, float]]:
    """Return each metric's `mean`, `low` and `high`, for JSON."""
    from findsum.metrics.results import estimates_of

    return {name: asdict(estimate) for name, estimate in estimates_of(scores).items()}


def print_comparison(results: Mapping[str, "Benchmark"], options: argparse.Namespace) -> None:
    """Print each section's benchmark."""
    from findsum.metrics.results import comparison_table, legend
    from findsum.metrics.scoring import too_few

    baseline = " or ".join(dict.fromkeys(one.baseline for one in results.values()))
    firsts = {section: one[one.baseline] for section, one in results.items()}
    settings = next(iter(firsts.values())).signature
    if options.format == "json":
        sections = {
            section: {
                "rows": len(first.rows),
                "models": {
                    name: {"scores": scores_record(one), "p_values": one.p_values}
                    for name, one in results[section].items()
                },
                "companies": first.companies,
                "warnings": too_few(first.companies),
            }
            for section, first in firsts.items()
        }
        print(json.dumps({"split": options.split, "baseline": baseline, "signature": settings, "sections": sections}))
        return
    for section, first in firsts.items():
        _print_table(section, len(first.rows), options, comparison_table(results[section], options.format))
    print(printable(f"{legend(baseline, options.format)}\n\n{settings}"))


def print_means(results: Mapping[str, "Results"], sizes: Mapping[str, int], options: argparse.Namespace) -> None:
    if options.format == "json":
        sections = {name: {"rows": sizes[name], "methods": rows} for name, rows in results.items()}
        print(json.dumps({"split": options.split, "sections": sections}))
        return
    for section, rows in results.items():
        _print_table(section, sizes[section], options, score_table("method", rows, options.format))


def print_narratives(results: Mapping[str, Mapping[str, Estimate]], reports: int, style: str) -> None:
    from findsum.metrics.narrative_scores import LABELS, ROUGES, SIGNATURE
    from findsum.metrics.results import with_warnings
    from findsum.metrics.scoring import too_few

    warnings = too_few(reports, "reports")
    if style == "json":
        models = {model: {name: asdict(one) for name, one in scores.items()} for model, scores in results.items()}
        print(json.dumps({"reports": reports, "signature": SIGNATURE, "models": models, "warnings": warnings}))
        return

    rows = {
        label: {model: own[name] if name in ROUGES else own[name].mean for model, own in results.items() if name in own}
        for name, label in LABELS.items()
    }
    print(printable(with_warnings(score_table(f"{reports:,} reports", rows, style), warnings)))
    print(f"\nF1 is the mean [95% interval].\n\n{SIGNATURE}")


def _print_table(section: str, size: int, options: argparse.Namespace, table: str) -> None:
    print(f"{section}, {options.split} split, rows: {size:,}\n\n{printable(table)}", end="\n\n")
