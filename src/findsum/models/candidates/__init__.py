"""Sentences that a summary could have. Each is true to the filing, and a network rates it."""

import random
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from findsum.metrics.number_metrics.number_sets import numbers_in
from findsum.models.prompts import FactLine, plain
from findsum.models.summary import Block
from findsum.selection.mmrg import word_pairs


@dataclass(frozen=True, slots=True, eq=False)
class Candidate:
    """`expected` is a smaller model's guess at its `share_in` the reference, or at its chance to last a year.

    `last_year` is the sentence that it would stand for, and `fact` the line item that it tells, if it is ours.
    """

    kind: str
    sentence: str
    expected: float
    fact: FactLine | None = None
    last_year: str = ""

    @property
    def tenths(self) -> int:
        """`expected`, as the network reads it."""
        return min(9, max(0, int(10 * self.expected)))

    def question(self, description: str = "") -> str:
        """Return the network's input. Checkpoints were trained on this wording, so it must stay."""
        text = description or (self.fact.statement if self.fact else plain(self.sentence))
        before = f" Last year: {plain(self.last_year)}" if self.last_year else ""
        return f"{self.kind} {self.tenths}: {text}{before}"

    def share_in(self, reference: str) -> float:
        """Return how much of it the reference has: the mean for its numbers and, unless they are ours, its words."""
        shares = []
        if numbers := numbers_in(self.sentence):
            shares.append(len(numbers & numbers_in(reference)) / len(numbers))
        if not (numbers and self.kind.endswith("fact")):
            pairs, wanted = word_pairs(self.sentence), word_pairs(reference)
            shares.append(sum(pairs[one] for one in pairs if one in wanted) / max(1, pairs.total()))
        return sum(shares) / len(shares)


class Slate(ABC):
    """The candidates for one section, and the way from their ratings to a summary."""

    candidates: list[Candidate]

    @abstractmethod
    def blocks(self, ratings: Sequence[float], words: int | None) -> list[Block]:
        """Return the summary. A rating is the share of its candidate that management's section is expected to have."""


def random_ratings(slate: Slate, seed: str) -> list[float]:
    """Return the ratings of the baseline that chooses at random."""
    draw = random.Random(seed)
    return [draw.random() for _ in slate.candidates]
