"""Score a file of summaries against a dataset: ROUGE-1, 2 and L, NP, NC and NS, with 95% intervals."""

import argparse
import json
from collections import Counter
from itertools import chain
from pathlib import Path

from findsum.cli.output import add_dataset_argument, warn
from findsum.cli.score_tables import add_metric_arguments, add_track_argument, add_years_argument, scores_record
from findsum.dataset.splits import SPLITS
from findsum.records import SECTIONS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "predictions",
        type=Path,
        help='JSON Lines of {"id", "prediction"}, the output of summarize --format json, or one summary a line',
    )
    add_dataset_argument(parser)
    parser.add_argument("--section", choices=SECTIONS, required=True)
    parser.add_argument("--split", choices=SPLITS, help="score exactly this split (default: the rows predicted)")
    add_years_argument(parser)
    add_track_argument(parser)
    add_metric_arguments(parser)
    parser.add_argument(
        "--format", choices=("text", "markdown", "json"), default="text", help="json adds each row's scores"
    )


def run(options: argparse.Namespace) -> int:
    from findsum.dataset.years import open_filtered
    from findsum.metrics.predictions import read_predictions
    from findsum.metrics.results import scores_text
    from findsum.metrics.rouge import Rouge
    from findsum.metrics.scoring import too_few
    from findsum.models.benchmark import Task
    from findsum.models.systems import System

    dataset, section = (open_filtered(options.dataset, options.years, options.previous), options.section)
    predictions = read_predictions(options.predictions, dataset, section, options.split)
    for note in predictions.notes:
        warn(note)
    texts = predictions.texts
    splits = Counter(
        split for split in dataset.splits(section) for row_id in dataset.column(section, split, "id") if row_id in texts
    )
    rows = chain.from_iterable(dataset.rows(section, split, texts) for split in splits)
    rouge = Rouge(bool(options.stem), bool(options.lsum))
    task = Task(dataset, section, options.split or "test", None, bool(options.dates), rouge)
    scores = task.compare_on(rows, len(texts), {"": System.of_texts(texts, section)}, "")[""]
    if options.format == "json":
        record = {
            "section": section,
            "rows": splits,
            "scores": scores_record(scores),
            "signature": scores.signature,
            "per_example": [{name: row[name] for name in ("id", *scores.means)} for row in scores.rows],
            "companies": scores.companies,
            "warnings": too_few(scores.companies),
        }
        print(json.dumps(record))
        return 0
    print(f"{section}, rows scored: {', '.join(f'{count:,} {split}' for split, count in splits.items())}\n")
    print(scores_text(scores, options.format))
    return 0
