"""T5-LONG-EXTRACT (Orzhenovskii, 2021): a network writes the narrative's first tokens, and the rest is copied."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from findsum.dataset.fns import Gold, Summarized, overlap_score
from findsum.filings.uk_reports import Report
from findsum.models.checkpoint import read_manifest
from findsum.models.narrative.base import Extractor
from findsum.models.narrative.copying import closest_match, sixty_sentences
from findsum.models.neural.inputs import Piece
from findsum.models.neural.network import Network, Tokens
from findsum.models.neural.storage import load_network
from findsum.models.recipes import Recipe, make_recipe

LEAST_WORDS = 100

_PREFIX = "summarize:"


@dataclass(frozen=True)
class LongExtract(Extractor):
    network: Network

    @classmethod
    def load(cls, folder: Path, recipe: Recipe | None = None) -> "LongExtract":
        return cls(load_network(folder, recipe or make_recipe(read_manifest(folder).recipe, str(folder))))

    def source(self, words: Sequence[str]) -> Tokens:
        return self.network.source(_PREFIX, [Piece((), " ".join(words[: self.network.recipe.input_tokens]))])

    def _span(self, report: Report) -> range:
        words = report.text.split()
        (opening,) = self.network.generate([self.source(words)])
        return sixty_sentences(words, closest_match(words, opening))


def chosen_gold(item: Summarized, tokens: Callable[[str], Tokens], input_tokens: int) -> Gold | None:
    """The one to learn from: continuous, long enough, starting within the input, and most like the others."""
    words = item.report.text.split()
    for gold in sorted(item.golds, key=lambda one: -overlap_score(one, item.golds)):
        if gold.continuous and len(gold.words) >= LEAST_WORDS and (gold.start or 0) < input_tokens:
            before = " ".join([_PREFIX, *words[: gold.start]])
            if len(tokens(before)) < input_tokens:
                return gold
    return None
