"""The FNS data's counts beside the paper's, and the time that the default ranker takes.

python benchmarks/narrative.py FNS
"""

import argparse
import time
from collections import Counter
from functools import partial
from pathlib import Path

import findsum
from findsum.dataset.fns import open_fns
from findsum.models.narrative.long_extract import chosen_gold
from findsum.models.neural.backbones import load_tokenizer
from findsum.models.neural.network import tokens_of
from findsum.models.recipes import load_recipe


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fns", type=Path, help="holds training/ and validation/")
    folder, recipe = parser.parse_args().fns, load_recipe("t5-long-extract")
    tokens = partial(tokens_of, load_tokenizer(recipe.backbone))
    for split in ("training", "validation"):
        data, counts = open_fns(folder, split), Counter()
        for item in map(data.read, data.golds):
            counts["reports"] += 1
            counts["gold summaries"] += len(item.golds)
            counts["whose opening is in the report"] += sum(gold.start is not None for gold in item.golds)
            counts["continuous"] += sum(gold.continuous for gold in item.golds)
            counts["continuous and whole"] += sum(gold.whole for gold in item.golds)
            counts["samples"] += chosen_gold(item, tokens, recipe.input_tokens) is not None
        print(split, dict(counts), flush=True)
    ranker, seconds = findsum.load_extractor(), []
    for item in map(data.read, data.golds):
        start = time.perf_counter()
        ranker._span(item.report)
        seconds.append(time.perf_counter() - start)
    print(f"ranker, after reading: mean {sum(seconds) / len(seconds):.2f} s, slowest {max(seconds):.2f} s")


if __name__ == "__main__":
    main()
