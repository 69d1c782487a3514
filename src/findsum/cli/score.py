"""Score a file of summaries against a dataset: ROUGE-1, 2 and L, NP, NC and NS, with 95% intervals."""

import argparse
import json
from collections import Counter
from dataclasses import asdict
from pathlib import Path

from findsum.cli.output import add_dataset_argument, warn
from findsum.dataset.splits import SPLITS
from findsum.records import SECTIONS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "predictions", type=Path, help='JSON Lines of {"id", "prediction"}, or the output of summarize --format json'
    )
    add_dataset_argument(parser)
    parser.add_argument("--section", choices=SECTIONS, required=True)
    parser.add_argument("--split", choices=SPLITS, help="score exactly this split (default: the rows predicted)")
    parser.add_argument("--dates", action="store_true", help="count years and the days of dates as numbers")
    parser.add_argument(
        "--format", choices=("text", "markdown", "json"), default="text", help="json adds each row's scores"
    )


def run(options: argparse.Namespace) -> int:
    from findsum.dataset.store import open_dataset
    from findsum.metrics.predictions import read_predictions
    from findsum.metrics.score_table import one_systems_table
    from findsum.metrics.scoring import METRICS, Scorer, estimates, signature

    dataset = open_dataset(options.dataset)
    predictions = read_predictions(options.predictions, dataset, options.section, options.split)
    for note in predictions.notes:
        warn(note)
    scores, companies, splits = {}, [], Counter[str]()
    for split in dataset.splits(options.section):
        for pair in dataset.pairs(options.section, split, only=predictions.texts):
            scores[pair.id] = Scorer(pair, options.dates)(predictions.texts[pair.id])
            companies.append(pair.company_id)
            splits[split] += 1
    results = estimates(list(scores.values()), companies)
    if options.format == "json":
        record = {
            "section": options.section,
            "rows": splits,
            "scores": {name: asdict(estimate) for name, estimate in results.items()},
            "signature": signature(options.dates, dataset),
            "per_example": [{"id": row_id, **dict(zip(METRICS, one, strict=True))} for row_id, one in scores.items()],
        }
        print(json.dumps(record))
        return 0
    print(f"{options.section}, rows scored: {', '.join(f'{count:,} {split}' for split, count in splits.items())}\n")
    table = one_systems_table({METRICS[name]: one for name, one in results.items()}, options.format)
    print(f"{table}\n\n{signature(options.dates, dataset)}")
    return 0
