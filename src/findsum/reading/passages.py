"""Prose in pieces that can be read alone: a sentence, with the sentences that lean on it."""

from collections.abc import Iterable
from dataclasses import dataclass

from findsum.reading.quoting import antecedent, opens_leaning
from findsum.reading.sentence import Sentence

_MOST_SENTENCES = 4


@dataclass(frozen=True, slots=True)
class Passage:
    sentences: tuple[Sentence, ...]

    @property
    def first(self) -> Sentence:
        return self.sentences[0]

    @property
    def place(self) -> str:
        return self.first.place

    @property
    def text(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)


def passages_of(sentences: Iterable[Sentence]) -> list[Passage]:
    """Return the passages of all but the footnotes. Stored selectors were fitted on these, so they go by rule alone."""
    runs: list[list[Sentence]] = []
    for sentence in (one for one in sentences if not one.is_footnote):
        if runs and len(runs[-1]) < _MOST_SENTENCES and antecedent(sentence) and opens_leaning(sentence.text):
            runs[-1].append(sentence)
        else:
            runs.append([sentence])
    return [Passage(tuple(run)) for run in runs]
