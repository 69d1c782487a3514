"""How `findsum check` judges the labelled numbers of real summaries, and chat-style summaries with planted mistakes.

python benchmarks/claims.py DATA [--on test] [--show]

DATA has the folders `llm-summaries`, `edgar` and `edgar-10q`. The model was fitted on all but `test`, which is
chat-style: `fit_checker.py` cross-validates the others.
"""

import argparse
from functools import lru_cache, partial
from pathlib import Path

from claims_data import HEADERS, Tally, chat_summaries, groups_of, outcomes, real_summaries
from tabulate import tabulate

import findsum
from findsum.checking.checker import checker_of
from findsum.checking.numbers import complaint

SETS = {
    "real": real_summaries,
    "chat": partial(chat_summaries, split="dev"),
    "test": partial(chat_summaries, split="test"),
}


def checked(summaries):
    checker = lru_cache(maxsize=1)(lambda path: checker_of(findsum.read_filing(path)))
    for summary in sorted(summaries, key=lambda one: one.path):
        yield summary, checker(summary.path).check(summary.text)


def table(results, show=False):
    tally = Tally()
    for summary, numbers in results:
        for (start, end), kind, own in outcomes(summary, numbers):
            for group in groups_of(summary.source, kind):
                tally.add(group, own)
            if show and bool(kind) == all(one.supported for one in own):
                text = summary.text
                around = f"{text[max(0, start - 110) : start]}[[{text[start:end]}]]{text[end : end + 50]}"
                print(f"{summary.source}|{kind or 'alarm'}| {around!r}", *map(complaint, own))
    return tabulate(tally.rows(), HEADERS, tablefmt="github", disable_numparse=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--on", choices=SETS, default="test")
    parser.add_argument("--show", action="store_true", help="print each false alarm and each miss")
    options = parser.parse_args()
    print(table(checked(SETS[options.on](options.data)), options.show))


if __name__ == "__main__":
    main()
