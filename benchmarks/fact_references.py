"""Two ways to keep a figure on its item, on validation filings: decoding held to the facts, or references to them.

python benchmarks/fact_references.py [--rows 20]

Run it where `findsum train --recipe cpu-cg-led-roo` wrote runs/. It trains that recipe again, but the network writes
"[3 current]" for a figure or a direction of the third fact, and "[S2]" for the second sentence, which are filled in.
"""

import argparse
import re
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from accelerate import Accelerator

from findsum.dataset.store import open_dataset
from findsum.display.text_tables import format_table
from findsum.language.quantities import quantities
from findsum.language.sentences import sentences
from findsum.metrics.scoring import METRICS, Scorer
from findsum.models.loading import load_summarizer
from findsum.models.neural.fact_methods import FactNeural
from findsum.models.neural.joining import whole_sentences, without_repeats
from findsum.models.neural.storage import network_from_backbone
from findsum.models.neural.studies import with_settings
from findsum.models.neural.targets import facts_told, supported_target
from findsum.selection.document import Document
from findsum.selection.evaluation import rows_with_progress
from findsum.train import train_network

RUNS = Path("runs")
REFERENCE = re.compile(r"\[[^\[\]]*\]")


def fillings(number, fact):
    moved = {} if fact.rose is None else {"moved": "increased" if fact.rose else "decreased"}
    parts = {"parts": fact.parts} if fact.parts else {}
    return {f"[{number} {kind}]": text for kind, text in (parts | fact.figures | moved).items()}


def quoted(brief):
    return {f"[S{number}]": quote.text for number, quote in enumerate(brief.quotes, 1)}


def with_references(text, references):
    for reference, words in sorted(references.items(), key=lambda pair: -len(pair[1])):
        text = text.replace(words, reference, 1)
    return text


class Referring(FactNeural):
    def source(self, brief):
        facts = (replace(one, statement=f"[{at}] {one.statement}") for at, one in enumerate(brief.facts, 1))
        quotes = (replace(one, text=f"[S{at}] {one.text}") for at, one in enumerate(brief.quotes, 1))
        return super().source(replace(brief, facts=tuple(facts), quotes=tuple(quotes)))

    def samples(self, pair):
        brief = self.brief(Document(pair.example))
        target = with_references(supported_target(brief, pair.reference), quoted(brief))
        for told in facts_told(brief, sentences(pair.reference)):
            said = f"{told.text} {told.fact.parts * told.explained}".strip()
            own = fillings(brief.facts.index(told.fact) + 1, told.fact)
            target = target.replace(said, with_references(said, own), 1)
        if target:
            yield self.source(brief), self.networks[0].target(target)

    def _written(self, briefs, words):
        texts = self.networks[0].generate([self.source(brief) for brief in briefs])
        return [[filled(text, brief)] for text, brief in zip(texts, briefs, strict=True)]


def filled(text, brief):
    """A sentence is dropped if it repeats another, or refers to something that is not there."""
    known = quoted(brief)
    for number, fact in enumerate(brief.facts, 1):
        known |= fillings(number, fact)
    text = REFERENCE.sub(lambda found: known.get(found[0], found[0]), text)
    return " ".join(one for one in without_repeats([whole_sentences(text, None)])[0] if "[" not in one)


def trained(held, dataset):
    # The references' marks need room in the input, and they make the output shorter.
    sizes = {"input_tokens": 1750, "target_tokens": 400, "min_tokens": 300}
    recipe = held.recipe.model_copy(update=sizes | {"no_repeat_ngram": 0})
    network = network_from_backbone(recipe)
    model = Referring(recipe, held.selectors, [network], None)

    def samples(split, rows):
        pairs = rows_with_progress(dataset, "roo", split, rows)
        return [sample for pair in pairs for sample in model.samples(pair)]

    data = samples("train", recipe.train_rows), samples("validation", recipe.validation_rows)
    (folder := RUNS / "fact-references").mkdir(exist_ok=True)
    train_network(Accelerator(mixed_precision="no"), network, *data, folder)
    return model


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=20)
    options, dataset = parser.parse_args(), open_dataset(Path("findsum"))
    held = with_settings(load_summarizer(RUNS / "cpu-cg-led-roo"), mend=False, shortlist=0, decoding_batch_size=20)
    pairs = list(rows_with_progress(dataset, "roo", "validation", options.rows))
    table = []
    for name, model in (("held", held), ("references", trained(held, dataset))):
        texts = ["\n\n".join(parts) for parts in model.parts_of([pair.example for pair in pairs])]
        print(f"{name} writes: {texts[0]}\n")
        scores = (Scorer(pair, dates=False)(text) for pair, text in zip(pairs, texts, strict=True))
        rows = [[*own, len(text.split()), len(quantities(text))] for own, text in zip(scores, texts, strict=True)]
        table.append([name, *(f"{fmean(column):.1f}" for column in zip(*rows, strict=True))])
    print(format_table(table, ["", *METRICS.values(), "words", "numbers"], "markdown"))


if __name__ == "__main__":
    main()
