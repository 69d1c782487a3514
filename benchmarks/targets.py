"""How many of a training target's numbers its own input holds, for each of some recipes.

python benchmarks/targets.py [RECIPE...] [--rows 40]

Run it where `findsum build` wrote findsum/. It reads the validation split. Numbers are compared as NS compares them.
"""

import argparse
from pathlib import Path

from findsum.dataset.store import open_dataset
from findsum.metrics.number_metrics.number_sets import numbers_in
from findsum.models.neural.storage import make_neural, network_from_backbone
from findsum.models.recipes import load_recipe
from findsum.selection.evaluation import rows_with_progress
from findsum.selection.storage import DEFAULT, load_selectors


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recipes", nargs="*", default=["cpu-paper-cg-led-roo", "cpu-cg-led-roo"])
    parser.add_argument("--rows", type=int, default=40)
    options, dataset = parser.parse_args(), open_dataset(Path("findsum"))
    for name in options.recipes:
        recipe = load_recipe(name)
        network, section = network_from_backbone(recipe), recipe.section
        model = make_neural(recipe, load_selectors(DEFAULT)[section], [network], None)
        held = wanted = filings = 0
        for pair in rows_with_progress(dataset, section, "validation", options.rows):
            filings += 1
            for _, *sample in model.samples(pair):
                source, target = (numbers_in(network.tokenizer.decode(one, skip_special_tokens=True)) for one in sample)
                held, wanted = held + len(source & target), wanted + len(target)
        print(f"{name}: {wanted / filings:.1f} numbers in a filing's targets, {held / wanted:.1%} of them in the input")


if __name__ == "__main__":
    main()
