"""Each paper recipe's time and GPU memory, with full-size models of random weights, at its full lengths.

python benchmarks/recipes.py [RECIPE...]

The exit status is 1 if a recipe does not fit the paper's 48 GB card.
"""

import argparse
import sys

import torch
from shapes import alone, make_network, peak_gigabytes, random_tokens, timed

from findsum.dataset.example import SEGMENT_COUNTS
from findsum.models.recipes import load_recipe, shipped_names
from findsum.train import prepare, train_step
from findsum.training.launch import make_accelerator

CARD_GIGABYTES = 48
SIZES = ("input_tokens", "target_tokens", "batch_size", "micro_batch_size", "beams")
COSTS = ("backbone", "precision", "gradient_checkpointing", *SIZES)


def measure(recipe):
    recipe = recipe.model_copy(update={"min_tokens": recipe.target_tokens})  # Random weights may end at once.
    network, accelerator = make_network(recipe), make_accelerator(recipe)
    model, optimizer = prepare(accelerator, network)
    samples = [(random_tokens(recipe.input_tokens), random_tokens(recipe.target_tokens))] * recipe.batch_size
    seconds = [timed(lambda: train_step(accelerator, network, model, optimizer, samples, 1e-5)) for _ in range(2)]
    sources = [samples[0][0]] * max(SEGMENT_COUNTS.values())
    return seconds[-1], timed(lambda: network.generate(sources)), peak_gigabytes()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recipes", nargs="*", help="default: every shipped recipe that is meant for a GPU")
    parser.add_argument("--cpu", action="store_true", help="run without a GPU, and give the process's memory")
    options = parser.parse_args()
    if not (torch.cuda.is_available() or options.cpu):
        sys.exit("no GPU here; --cpu runs without one")
    print(torch.cuda.get_device_name() if torch.cuda.is_available() else "CPU", "\n")
    print("| recipe | seconds a step | seconds to write 3 outputs | peak GB |\n|---|---|---|---|")
    measured = {}
    for name in options.recipes or [name for name in shipped_names() if not name.startswith("cpu-")]:
        recipe = load_recipe(name)
        costs = tuple(getattr(recipe, key) for key in COSTS)  # Recipes that agree in these cost the same.
        measured[costs] = measured.get(costs) or alone(measure, recipe)
        print(f"| {name} | {' | '.join(f'{value:.1f}' for value in measured[costs])} |", flush=True)
    if any(gigabytes > CARD_GIGABYTES for *_, gigabytes in measured.values()):
        sys.exit(f"a recipe needs more than {CARD_GIGABYTES} GB")


if __name__ == "__main__":
    main()
