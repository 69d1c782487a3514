"""How often `findsum check` passes true numbers and catches changed ones, on the filings of a dataset's split.

python benchmarks/checking.py FILINGS --dataset findsum [--split test] [--show KIND]

A mutation is caught if a number of its sentence that was supported no longer is.
For a digit or a scale it must be that number.
"""

import argparse
import random
import time
from collections import Counter
from pathlib import Path

from mutations import MUTATIONS
from tabulate import tabulate

import findsum
from findsum.checking.checker import Checker
from findsum.checking.numbers import complaint
from findsum.dataset.example import make_example
from findsum.dataset.inputs import filing_id, find_inputs
from findsum.dataset.store import open_dataset
from findsum.language.sentences import sentences
from findsum.records import SECTIONS, TABLE_TOKEN

EACH = 3  # Mutations of each kind, in each text.


def texts(filing, section, summarizer):
    """Each with the section that is hidden from the checker."""
    own = TABLE_TOKEN.sub("", filing.sections[section].text)
    yield "grounded", summarizer.summarize(filing, section).text, None
    yield "grounded, hidden", summarizer.summarize(filing, section, hide=section).text, section
    yield "management, hidden", own, section
    yield "management", own, None


def sentence_spans(text):
    at = 0
    for sentence in sentences(text):
        at = text.index(sentence, at)
        yield at, (at := at + len(sentence))


def mutate(checker, text, numbers, mutation, generator):
    """For each mutation, whether it was caught, and its sentence."""
    spans, supported = list(sentence_spans(text)), [one for one in numbers if one.supported]
    edits = {}
    for number in generator.sample(supported, len(supported)):
        start, end = next(((a, b) for a, b in spans if a <= number.start < b), (number.start, number.end))
        if len(edits) < EACH and (edit := mutation(text, number, start, end, generator)):
            edits.setdefault(edit[:2], (edit[2], number, start, end))
    for (first, last), (new, number, start, end) in edits.items():
        changed, shift = text[:first] + new + text[last:], len(new) - (last - first)
        if number.start <= first < number.end:
            start, end = number.start, number.end
        before = sum(start <= one.start < end and not one.supported for one in numbers)
        found = checker.check(changed[: changed.find("\n", end + shift) % (len(changed) + 1)])
        after = sum(start <= one.start < end + shift and not one.supported for one in found)
        yield (
            after > before,
            f"{text[max(0, first - 130) : first]}[[{text[first:last]} -> {new}]]{text[last : last + 130]}",
        )


def split_paths(filings, folder, split, limit, seed):
    dataset = open_dataset(folder)
    wanted = {one for section in SECTIONS for one in dataset.column(section, split, "id")}
    paths = [path for one in find_inputs([str(filings)]) if filing_id(path := Path(one.location)) in wanted]
    return random.Random(seed).sample(paths, min(len(paths), limit or len(paths)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("filings", type=Path)
    parser.add_argument("--dataset", type=Path, default=Path("findsum"))
    parser.add_argument("--split", default="test")
    parser.add_argument("--limit", type=int, help="filings")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", action="store_true", help="print each false alarm and each miss")
    options = parser.parse_args()
    summarizer = findsum.load_summarizer()
    paths = split_paths(options.filings, options.dataset, options.split, options.limit, options.seed)
    tried, right, seconds = Counter(), Counter(), []
    for index, path in enumerate(paths):
        filing, generator = findsum.read_filing(path), random.Random(f"{options.seed} {index}")
        for section in (one for one in SECTIONS if filing.sections[one]):
            checkers = {hide: Checker(make_example(filing, section, hide)) for hide in (None, section)}
            for name, text, hide in texts(filing, section, summarizer):
                numbers = checkers[hide].check(text)
                tried[name, "supported"] += len(numbers)
                right[name, "supported"] += sum(one.supported for one in numbers)
                for one in (one for one in numbers if options.show and not one.supported):
                    around = f"{text[max(0, one.start - 130) : one.start]}[[{one.text}]]{text[one.end : one.end + 70]}"
                    print(f"{name}|alarm|{index}| {around!r} {complaint(one)}")
                for kind, mutation in MUTATIONS.items():
                    for caught, sentence in mutate(checkers[hide], text, numbers, mutation, generator):
                        tried[name, kind] += 1
                        right[name, kind] += caught
                        if options.show and not caught:
                            print(f"{name}|{kind}|{index}| {sentence!r}")
            if len(words := filing.sections[section].text.split(" ")) >= 1000:
                start = time.perf_counter()
                Checker(make_example(filing, section, section)).check(" ".join(words[:1000]))
                seconds.append(time.perf_counter() - start)
    names = dict.fromkeys(name for name, _ in tried)
    rows = [
        [kind, *(f"{right[name, kind] / max(1, tried[name, kind]):.1%} of {tried[name, kind]:,}" for name in names)]
        for kind in ("supported", *MUTATIONS)
    ]
    print(tabulate(rows, [f"{len(paths)} filings", *names], tablefmt="github"))
    print(f"\n1,000 words, after parsing: mean {sum(seconds) / len(seconds):.2f} s, slowest {max(seconds):.2f} s")


if __name__ == "__main__":
    main()
