"""CG and GCG a sentence at a time: the network rates each candidate, and the best rated make the summary."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from findsum.dataset.example import hiding
from findsum.dataset.rows import Pair
from findsum.errors import FindsumError
from findsum.models.base import summarize_example
from findsum.models.candidates import Candidate, Slate, random_ratings
from findsum.models.candidates.draft import DraftSlate
from findsum.models.candidates.note import NoteSlate
from findsum.models.grounded import Grounded
from findsum.models.neural.fact_methods import FactNeural
from findsum.models.neural.methods import batched
from findsum.models.neural.network import Tokens
from findsum.models.summary import Block, Summary
from findsum.records import Example
from findsum.selection.document import Document

# How much of a candidate management's own section has. Checkpoints were trained on these words.
ANSWERS = {"none": 0.0, "little": 0.25, "half": 0.5, "most": 0.75, "all": 1.0}
CHAT_TASK = f"How much of this will the company's report say? Answer with one of: {', '.join(ANSWERS)}.\n\n"


class Compared(NamedTuple):
    own: Summary
    rival: Summary
    random: Summary
    no_network: Summary


class Chooser(FactNeural):
    @property
    def _needs_previous(self) -> bool:
        return self.recipe.previous

    def _write(self, example: Example, sections: Sequence[str], words: int | None) -> Iterator[list[Block]]:
        return self._write_after(example, None, sections, words)

    def _write_after(
        self, example: Example, previous: Example | str | None, sections: Sequence[str], words: int | None
    ) -> Iterator[list[Block]]:
        slate = self.slate(example, previous)
        yield slate.blocks(self.ratings(self.questions(slate.candidates)), words)

    def _sourced(self, blocks: list[Block], example: Example) -> list[Block]:
        return blocks  # The candidates bring their sources.

    def slate(self, example: Example, previous: Example | str | None) -> Slate:
        document = Document(hiding(example, self.recipe.section))
        if not self.recipe.previous:
            if previous is not None:
                raise FindsumError("only the grounded model and draft- checkpoints can use the previous filing")
            return NoteSlate(document, self.selectors)
        if previous is None:
            raise FindsumError("this model drafts from last year's filing, so it needs --previous")
        return DraftSlate(document, self.selectors, previous)

    def slate_of(self, pair: Pair) -> Slate:
        return self.slate(pair.example, self._previous_of(pair))

    def _previous_of(self, pair: Pair) -> str | None:
        return pair.previous_summary if self.recipe.previous else None

    def beside_baselines(self, pair: Pair, rival: Callable[[Sequence[Tokens]], list[float]]) -> Compared:
        """Return the row's summary, and those that it is held against. `rival` rates the same questions."""
        slate = self.slate_of(pair)
        questions = self.questions(slate.candidates)
        ratings = self.ratings(questions), rival(questions), random_ratings(slate, pair.id)
        own, rivals, at_random = (Summary(tuple(slate.blocks(one, None))) for one in ratings)
        grounded = Grounded(lambda: {self.recipe.section: self.selectors})
        return Compared(own, rivals, at_random, summarize_example(grounded, pair.example, self._previous_of(pair)))

    def questions(self, candidates: Sequence[Candidate]) -> list[Tokens]:
        """Return each one's input. In GCG, the generator's description of a fact takes its place."""
        network, facts = self.networks[0], [one.fact for one in candidates if one.fact]
        described = dict(zip(facts, self._fact_descriptions(facts), strict=True)) if self.recipe.method == "gcg" else {}
        task = CHAT_TASK if network.chats else ""
        return [
            network.source(task + one.question(described.get(one.fact, "") if one.fact else "")) for one in candidates
        ]

    def ratings(self, questions: Sequence[Tokens]) -> list[float]:
        """Return the mean of each one's answers, weighted by the chances that the network gives them."""
        found: dict[int, float] = {}
        by_length = sorted(range(len(questions)), key=lambda at: len(questions[at]))
        for batch in batched(by_length, self.recipe.decoding_batch_size):
            chances = self.networks[0].chances([questions[at] for at in batch], list(ANSWERS))
            found |= zip(batch, (chances @ chances.new_tensor(list(ANSWERS.values()))).tolist(), strict=True)
        return [found[at] for at in range(len(questions))]

    def stock_ratings(self, questions: Sequence[Tokens]) -> list[float]:
        """Return the answers that stock `generate` writes. Anything that is no answer counts as "none"."""
        batches = batched(questions, self.recipe.decoding_batch_size)
        return [ANSWERS.get(text, 0.0) for batch in batches for text in self.networks[0].stock_generate(batch)]

    def samples(self, pair: Pair) -> Iterator[tuple[int, Tokens, Tokens]]:
        candidates = self.slate_of(pair).candidates
        for candidate, question in zip(candidates, self.questions(candidates), strict=True):
            share = candidate.share_in(pair.reference)
            yield 0, question, self.networks[0].target(min(ANSWERS, key=lambda one: abs(ANSWERS[one] - share)))
