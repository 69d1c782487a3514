"""The `cpu-` recipes' summaries of the same test filings, and their table.

python benchmarks/runs.py [SYSTEM...] [--bf16]

Run it where `findsum build` and `findsum train` wrote findsum/ and runs/. Each system's summaries, before any mending,
go to runs/summaries/ as they are written, so it resumes. Their scores for each filing, as written and, for a network,
as mended, go to runs.json, beside this file, so that systems can be compared in pairs. With no system, it prints
the table.
"""

import argparse
import json
from pathlib import Path
from statistics import fmean

from findsum.checking.checker import Checker
from findsum.dataset.store import open_dataset
from findsum.display.text_tables import format_table
from findsum.language.quantities import quantities
from findsum.metrics.scoring import METRICS, Scorer, estimates, p_values
from findsum.models.base import summarize_example
from findsum.models.loading import load_summarizer
from findsum.models.neural.mending import mended
from findsum.models.neural.methods import Neural, batched
from findsum.models.neural.storage import load_neural, make_neural, network_from_backbone
from findsum.models.neural.studies import with_settings
from findsum.models.recipes import load_recipe
from findsum.selection.evaluation import rows_with_progress
from findsum.selection.storage import DEFAULT, load_selectors
from findsum.storage.files import write_atomically

ROWS, BATCH = 30, 10
RUNS, SCORES = Path("runs"), Path(__file__).with_suffix(".json")
PAIRS = (
    ("cg", "paper-cg"),
    ("cg-long", "cg"),
    ("cg-long", "cg-long-free"),
    ("cg-long", "cg-long-untuned"),
    ("cg", "gcg"),
    ("cg", "smollm"),
    ("smollm", "smollm-untuned"),
    ("grounded", "cg-long"),
)
LONG = {"min_tokens": 950, "target_tokens": 1000}  # About a reference's length.


def trained(name, **settings):
    return load_neural(RUNS / name, load_recipe(name, settings))


def untuned(name, **settings):
    recipe = load_recipe(name, settings | {"lora_rank": 0})
    return make_neural(recipe, load_selectors(DEFAULT)["roo"], [network_from_backbone(recipe)], None)


SYSTEMS = {
    "paper-cg": lambda: trained("cpu-paper-cg-led-roo"),
    "cg": lambda: trained("cpu-cg-led-roo"),
    "cg-long": lambda: trained("cpu-cg-led-roo", **LONG),
    "cg-long-free": lambda: trained("cpu-cg-led-roo", **LONG, constrained=False),
    "cg-long-untuned": lambda: untuned("cpu-cg-led-roo", **LONG),
    "gcg": lambda: trained("cpu-gcg-led-roo"),
    "smollm-untuned": lambda: untuned("cpu-cg-smollm-roo"),
    "smollm": lambda: trained("cpu-cg-smollm-roo"),
    "grounded": load_summarizer,
}


def write(name, pairs, bf16):
    """Each filing's paragraphs."""
    paths = {pair.id: RUNS / "summaries" / name / f"{pair.id}.json" for pair in pairs}
    if lacking := [pair for pair in pairs if not paths[pair.id].exists()]:
        model = SYSTEMS[name]()
        for network in model.networks if bf16 and isinstance(model, Neural) else ():
            network.to_bf16()
        for batch in batched(lacking, BATCH):
            for pair, parts in zip(batch, drafts(model, [pair.example for pair in batch]), strict=True):
                paths[pair.id].parent.mkdir(parents=True, exist_ok=True)
                write_atomically(paths[pair.id], json.dumps(parts).encode())
    return [json.loads(path.read_text()) for path in paths.values()]


def drafts(model, examples):
    if not isinstance(model, Neural):
        return [summarize_example(model, example).text.split("\n\n") for example in examples]
    return with_settings(model, mend=False, decoding_batch_size=BATCH).parts_of(examples)


def score(name, pairs, bf16):
    scores = {}
    for pair, parts in zip(pairs, write(name, pairs, bf16), strict=True):
        scorer = Scorer(pair, dates=False)
        # The product mends only what a network writes: mending would run `grounded`'s headings into its sentences.
        stages = [parts] if name == "grounded" else [parts, mended(parts, Checker(pair.example))]
        texts = ("\n\n".join(own) for own in stages)
        rows = ([round(one, 2) for one in scorer(text)] + [len(text.split()), len(quantities(text))] for text in texts)
        scores[pair.id] = [pair.company_id, *rows]
    return scores


def show(stored):
    first = next(iter(stored.values()))
    if any(list(rows) != list(first) for rows in stored.values()):
        raise SystemExit(f"{SCORES}: the systems were scored on different filings; delete it and score them again")
    companies = [row[0] for row in first.values()]
    for column, stage in enumerate(("as written", "mended"), 1):
        names = [name for name in SYSTEMS if name in stored and all(column < len(row) for row in stored[name].values())]
        rows = {name: [row[column] for row in stored[name].values()] for name in names}
        scores = {name: [row[:-2] for row in own] for name, own in rows.items()}
        table = [
            [name, *map(str, estimates(scores[name], companies).values())]
            + [f"{fmean(row[at] for row in own):.0f}" for at in (-2, -1)]
            for name, own in rows.items()
        ]
        print(format_table(table, [stage, *METRICS.values(), "words", "numbers"], "markdown"), end="\n\n")
        for pair in (pair for pair in PAIRS if scores.keys() >= set(pair)):
            ours, theirs = (estimates(scores[name], companies) for name in pair)
            gains = (
                f"{METRICS[metric]} {ours[metric].mean - theirs[metric].mean:+.1f} (p {p:.3f})"
                for metric, p in p_values(*(scores[name] for name in pair), companies).items()
            )
            print(f"{' over '.join(pair)}: {', '.join(gains)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("systems", nargs="*", help=f"of {', '.join(SYSTEMS)}")
    parser.add_argument("--bf16", action="store_true", help="faster on a CPU that has instructions for it")
    options = parser.parse_args()
    names = options.systems
    if unknown := set(names) - SYSTEMS.keys():
        parser.error(f"no system {unknown.pop()}")
    if names:
        pairs = list(rows_with_progress(open_dataset(Path("findsum")), "roo", "test", ROWS))
    for name in names:
        scores = score(name, pairs, options.bf16)
        stored = (json.loads(SCORES.read_text()) if SCORES.exists() else {}) | {name: scores}
        write_atomically(SCORES, (json.dumps(stored).replace("]], ", "]],\n").replace("}, ", "},\n") + "\n").encode())
    show(json.loads(SCORES.read_text()))


if __name__ == "__main__":
    main()
