"""CG, GCG and the generator on facts: the network reads a brief, and writes the whole summary in one pass."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, zip_longest

from findsum.dataset.example import REFERENCE_WORDS
from findsum.dataset.rows import Pair
from findsum.language.sentences import sentences, word_count
from findsum.models.grounded import topics
from findsum.models.neural.grammar import Grammar, Point, points_of, wordings_of
from findsum.models.neural.joining import whole_sentences, within, without_repeats
from findsum.models.neural.methods import Neural, batched, rows_a_batch
from findsum.models.neural.network import Network, Tokens
from findsum.models.neural.targets import Told, facts_told, supported_target
from findsum.models.prompts import Brief, FactLine, brief_of, instruction
from findsum.selection.document import Document

_DESCRIBED_WORDS = 30  # About how long a description is.


class FactNeural(Neural):
    def brief(self, document: Document) -> Brief:
        """As much as the network's input holds. GCG's has the generator's descriptions in place of the facts."""
        network, budget = self.networks[0], self.recipe.tuple_tokens
        room = network.room - len(network.tokens(self._task))
        brief = brief_of(document, self.selectors)
        if self.recipe.method == "gcg":
            facts = brief.within(budget, room, network.size).facts
            described = zip(facts, self._fact_descriptions(facts), strict=True)
            brief = replace(
                brief, facts=tuple(replace(one, statement=text or one.statement) for one, text in described)
            )
        return brief.within(min(budget, room), room, network.size)

    @property
    def _task(self) -> str:
        return f"{instruction(self.recipe.section)}\n\n" * self.networks[0].chats

    def source(self, brief: Brief) -> Tokens:
        return self.networks[0].source(self._task + brief.text)

    def sources(self, document: Document) -> list[Tokens]:
        return [self.source(self.brief(document))]

    def samples(self, pair: Pair) -> Iterator[tuple[int, Tokens, Tokens]]:
        network = self.networks[0]
        if self.recipe.method == "tuples":
            yield from ((0, _describing(network, one.fact), network.target(one.text)) for one in self._told(pair))
            return
        brief = self.brief(Document(pair.example))
        if target := supported_target(brief, pair.reference):
            yield 0, self.source(brief), network.target(target)

    def described(self, pair: Pair) -> list[tuple[str, str]]:
        told = self._told(pair)
        return list(zip(self._fact_descriptions([one.fact for one in told]), (one.text for one in told), strict=True))

    def _generator_sources(self, generator: Network, pair: Pair) -> list[Tokens]:
        return [_describing(generator, one.fact) for one in self._told(pair)]

    def _told(self, pair: Pair) -> list[Told]:
        return list(facts_told(brief_of(Document(pair.example), self.selectors), sentences(pair.reference)))

    def _drafts(self, documents: Sequence[Document], words: int | None) -> list[list[str]]:
        if self.recipe.method == "tuples":
            return [self._all_described(one, words or REFERENCE_WORDS[self.recipe.section]) for one in documents]
        briefs = [self.brief(document) for document in documents]
        batches = batched(briefs, self.recipe.decoding_batch_size)
        return [draft for batch in batches for draft in self._written(batch, words)]

    def _written(self, briefs: Sequence[Brief], words: int | None) -> list[list[str]]:
        held = self.recipe.constrained
        grammars = [Grammar(points_of(brief, self.recipe.shortlist)) for brief in briefs] if held else []
        texts = self.networks[0].generate([self.source(one) for one in briefs], grammars=grammars)
        if held:
            return [self._by_topic(one.said_in(text), words) for one, text in zip(grammars, texts, strict=True)]
        drafts = (without_repeats([whole_sentences(text, None)]) for text in texts)
        return [[" ".join(part) for part in (within(parts, words) if words else parts)] for parts in drafts]

    def _by_topic(self, said: Sequence[tuple[Point, str]], words: int | None) -> list[str]:
        """A paragraph for each topic, in the order of a report. What was said last is the first to be left out."""
        paragraphs = defaultdict(list)
        for (point, text), length in zip(said, accumulate(word_count(text) for _, text in said), strict=True):
            if not words or length <= words:
                paragraphs[point.topic].append(text)
        return [" ".join(paragraphs[topic]) for topic in topics.order(self.recipe.section) if topic in paragraphs]

    def _all_described(self, document: Document, words: int) -> list[str]:
        facts = brief_of(document, self.selectors).facts[: 1 + words // _DESCRIBED_WORDS]
        described = zip(facts, self._fact_descriptions(facts), strict=True)
        return self._by_topic([(Point(fact.topic, ()), text) for fact, text in described if text], words)

    def _fact_descriptions(self, facts: Sequence[FactLine]) -> Iterator[str]:
        """One sentence for each fact. It is empty where the generator did not finish one."""
        assert self.generator
        held = self.recipe.constrained
        for batch in batched(facts, rows_a_batch(self.generator)):
            grammars = [Grammar([Point(fact.topic, wordings_of(fact))]) for fact in batch] if held else []
            sources = [_describing(self.generator, fact) for fact in batch]
            texts = self.generator.generate(sources, grammars=grammars)
            for text, grammar in zip_longest(texts, grammars):
                yield " ".join([one for _, one in grammar.said_in(text)] if held else whole_sentences(text, None))


def _describing(generator: Network, fact: FactLine) -> Tokens:
    return generator.source(f"Describe: {fact.statement} This period: {fact.periods[0]}.")
