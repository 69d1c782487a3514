"""What training adds to a checkpoint that rates candidates: its scores beside three baselines, with paired tests.

python benchmarks/runs.py CHECKPOINT [--split test] [--rows N]

Run it where `findsum build` wrote findsum/. The untrained backbone and the random ratings get the same candidates.
Each row's summaries and scores go to runs/summaries/ as they are written, so it resumes.
"""

import argparse
import json
from pathlib import Path
from statistics import fmean

from findsum.dataset.previous import on_track
from findsum.dataset.store import open_dataset
from findsum.display.text_tables import format_table
from findsum.metrics.scoring import METRICS, Scorer, estimates, p_values
from findsum.models.neural.storage import load_neural, make_neural, network_from_backbone
from findsum.selection.evaluation import rows_with_progress
from findsum.storage.files import write_atomically


def judged(pair, trained, untrained):
    """Each system's summary of the row, with its scores."""
    scorer, names = Scorer(pair, dates=False), ("trained", "untrained", "random", "no network")
    summaries = zip(names, trained.beside_baselines(pair, untrained.ratings), strict=True)
    return {name: {"text": one.text, "scores": scorer(one.text)} for name, one in summaries}


def show(rows, companies):
    scores = {name: [row[name]["scores"] for row in rows] for name in rows[0]}
    table = [
        [
            name,
            *map(str, estimates(own, companies).values()),
            f"{fmean(len(row[name]['text'].split()) for row in rows):.0f}",
        ]
        for name, own in scores.items()
    ]
    print(f"{len(rows)} rows of {len(set(companies))} companies\n")
    print(format_table(table, ["ratings", *METRICS.values(), "words"], "markdown"), end="\n\n")
    ours = estimates(trained := scores.pop("trained"), companies)
    for name, own in scores.items():
        theirs, found = estimates(own, companies), p_values(trained, own, companies)
        gains = (f"{METRICS[one]} {ours[one].mean - theirs[one].mean:+.1f} (p {found[one]:.3f})" for one in METRICS)
        print(f"trained over {name}: {', '.join(gains)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("--split", default="test")
    parser.add_argument("--rows", type=int)
    options = parser.parse_args()
    trained = load_neural(options.checkpoint)
    recipe = trained.recipe
    untrained = make_neural(recipe, trained.selectors, [network_from_backbone(recipe)], trained.generator)
    folder = Path("runs", "summaries", options.checkpoint.name)
    folder.mkdir(parents=True, exist_ok=True)
    rows, companies = [], []
    dataset = on_track(open_dataset(Path("findsum")), recipe.previous)
    for pair in rows_with_progress(dataset, recipe.section, options.split, options.rows):
        if not (path := folder / f"{pair.id}.json").exists():
            write_atomically(path, json.dumps(judged(pair, trained, untrained)).encode())
        rows.append(json.loads(path.read_text()))
        companies.append(pair.company_id)
    show(rows, companies)


if __name__ == "__main__":
    main()
