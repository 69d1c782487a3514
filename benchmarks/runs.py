"""The `cpu-` recipes' summaries of the same test filings, and their table.

python benchmarks/runs.py [SYSTEM...]

Run it where `findsum build` and `findsum train` wrote findsum/ and runs/. Each system's summaries go to
runs/summaries/ as they are written, so it resumes. Its scores for each filing go to runs.json, beside this file,
so that systems trained at different times can be compared in pairs. With no system, it prints the table.
"""

import argparse
import json
import time
from dataclasses import replace
from pathlib import Path

from findsum.dataset.store import open_dataset
from findsum.files import write_atomically
from findsum.metrics.scoring import METRICS, Scorer, estimates, p_values
from findsum.models.base import summarize_example
from findsum.models.loading import load_summarizer
from findsum.models.recipes import load_recipe
from findsum.selection.evaluation import rows_with_progress
from findsum.selection.storage import DEFAULT, load_selectors
from findsum.text_tables import format_table

ROWS = 20
RUNS, SCORES = Path("runs"), Path(__file__).with_suffix(".json")
PAIRS = (
    ("cg", "untrained"),
    ("cg", "text"),
    ("gcg", "text"),
    ("gc", "text"),
    ("cg", "cg-free"),
    ("grounded", "cg"),
)


def trained(method, /, **settings):
    from findsum.models.neural.studies import with_settings

    return with_settings(load_summarizer(RUNS / f"cpu-{method}-led-roo"), **settings)


def untrained():
    from findsum.models.neural.methods import Neural
    from findsum.models.neural.network import Network

    recipe = load_recipe("cpu-cg-led-roo")
    return Neural(recipe, load_selectors(DEFAULT)["roo"], [Network.from_backbone(recipe)], None)


def gc():
    """GC's network learns exactly what the text-only one does, so it is not trained again."""
    return replace(trained("text", method="gc"), generator=load_summarizer(RUNS / "cpu-tuples-t5-roo").generator)


SYSTEMS = {
    "untrained": untrained,
    "text": lambda: trained("text"),
    "gc": gc,
    "gcg": lambda: trained("gcg"),
    "cg": lambda: trained("cg"),
    "cg-free": lambda: trained("cg", constrained=False),
    "grounded": load_summarizer,
}


def score(name):
    model, scores = SYSTEMS[name](), {}
    for pair in rows_with_progress(open_dataset(Path("findsum")), "roo", "test", ROWS):
        path = RUNS / "summaries" / name / f"{pair.id}.json"
        if not path.exists():
            start, text = time.process_time(), summarize_example(model, pair.example).text
            path.parent.mkdir(parents=True, exist_ok=True)
            record = {"id": pair.id, "prediction": text, "seconds": time.process_time() - start}
            write_atomically(path, json.dumps(record).encode())
        record = json.loads(path.read_text())
        values = (
            *Scorer(pair, dates=False)(record["prediction"]),
            len(record["prediction"].split()),
            record["seconds"],
        )
        scores[pair.id] = [pair.company_id, *(round(value, 2) for value in values)]
    return scores


def show(stored):
    ids = list(next(iter(stored.values())))
    if any(list(rows) != ids for rows in stored.values()):
        raise SystemExit(f"{SCORES}: the systems were scored on different filings; delete it and score them again")
    companies = [next(iter(stored.values()))[row][0] for row in ids]
    scores = {name: [row[1:-2] for row in stored[name].values()] for name in SYSTEMS if name in stored}
    table = [
        [
            name,
            *map(str, estimates(own, companies).values()),
            *(f"{sum(row[column] for row in stored[name].values()) / len(ids):.0f}" for column in (-2, -1)),
        ]
        for name, own in scores.items()
    ]
    print(format_table(table, ["system", *METRICS.values(), "words", "CPU seconds"], "markdown"), end="\n\n")
    for first, second in (pair for pair in PAIRS if scores.keys() >= set(pair)):
        ours, theirs = (estimates(scores[name], companies) for name in (first, second))
        gains = (
            f"{METRICS[metric]} {ours[metric].mean - theirs[metric].mean:+.1f} (p {p:.3f})"
            for metric, p in p_values(scores[first], scores[second], companies).items()
        )
        print(f"{first} over {second}: {', '.join(gains)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("systems", nargs="*", help=f"of {', '.join(SYSTEMS)}")
    names = parser.parse_args().systems
    if unknown := set(names) - SYSTEMS.keys():
        parser.error(f"no system {unknown.pop()}")
    for name in names:
        scores = score(name)
        stored = (json.loads(SCORES.read_text()) if SCORES.exists() else {}) | {name: scores}
        write_atomically(SCORES, (json.dumps(stored).replace("], ", "],\n").replace("}, ", "},\n") + "\n").encode())
    show(json.loads(SCORES.read_text()))


if __name__ == "__main__":
    main()
