"""Extractive baselines: the first sentences, LexRank and TextRank."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from findsum.dataset.example import REFERENCE_WORDS
from findsum.models.base import Summarizer
from findsum.models.summary import Block, join, quoted
from findsum.records import Example
from findsum.selection.graph import best_within, prose_sentences


class Extractive(Summarizer):
    def __init__(self, rank: Callable[[Sequence[str]], Iterable[float]]) -> None:
        self._rank = rank

    def _write(self, example: Example, sections: Sequence[str], words: int | None) -> Iterator[list[Block]]:
        found = prose_sentences(example.segments)
        texts = [sentence for sentence, _ in found]
        scores = list(self._rank(texts)) if texts else []
        for section in sections:
            chosen = best_within(texts, scores, words or REFERENCE_WORDS[section])
            yield [Block(join(" ", (quoted(*found[index]) for index in chosen)))] if chosen else []


def lead(sentences: Sequence[str]) -> Iterable[float]:
    return range(len(sentences), 0, -1)
