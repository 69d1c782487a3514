"""The paper's methods behind the summarizer interface: text only, CG, GCG, GC, and the tuple-to-text generator."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import TypeVar

from findsum.checking.checker import Checker
from findsum.dataset.example import REFERENCE_WORDS, hiding
from findsum.dataset.rows import Pair
from findsum.dataset.tokenised import as_released, is_selected
from findsum.language.sentences import word_count
from findsum.models.base import Summarizer
from findsum.models.neural.allowed_numbers import AllowedNumbers
from findsum.models.neural.inputs import Piece, cell_pieces, figure_pieces, selected_rows, text_pieces, tuple_text
from findsum.models.neural.joining import whole_sentences, within, without_repeats
from findsum.models.neural.mending import mended
from findsum.models.neural.network import Network, Tokens
from findsum.models.neural.tuple_pairs import tuple_pairs
from findsum.models.prompts import instruction
from findsum.models.recipes import Recipe
from findsum.models.summary import Block, Text, checked
from findsum.records import Cell, Example, Table
from findsum.selection import mmrg
from findsum.selection.document import Document
from findsum.selection.selectors import Selectors

_BEAMS_A_BATCH = 60
_MOST_ROWS_A_BATCH = 24
_WORDS_A_TOKEN = 0.75

Item = TypeVar("Item")


@dataclass(frozen=True)
class Neural(Summarizer):
    """`networks` has one for all segments, or one for each. The method "tuples" has only a `generator`."""

    recipe: Recipe
    selectors: Selectors
    networks: Sequence[Network]
    generator: Network | None

    @property
    def _only(self) -> str:
        return self.recipe.section

    def _write(self, example: Example, sections: Sequence[str], words: int | None) -> Iterator[list[Block]]:
        yield [Block(Text(part)) for part in self.parts(example, words) if part]

    def _sourced(self, blocks: list[Block], example: Example) -> list[Block]:
        return checked(blocks, example)

    def parts(self, example: Example, words: int | None = None) -> list[str]:
        """The summary's segments; then, for GC and "tuples", the table summary."""
        return self.parts_of([example], words)[0]

    def parts_of(self, examples: Sequence[Example], words: int | None = None) -> list[list[str]]:
        """Each example's `parts`. Several are decoded at once, which is faster."""
        hidden = [hiding(example, self.recipe.section) for example in examples]
        drafts = self._drafts([Document(self._as_in_training(example)) for example in hidden], words)
        if not self.recipe.mend:
            return drafts
        return [mended(draft, Checker(example)) for draft, example in zip(drafts, hidden, strict=True)]

    def stock_parts_of(self, examples: Sequence[Example]) -> list[list[str]]:
        """Each example's segments as stock `generate` writes them from the same inputs, with nothing mended or cut."""
        documents = [Document(self._as_in_training(hiding(one, self.recipe.section))) for one in examples]
        return self._by_network(documents, lambda network, sources, _: network.stock_generate(sources))

    def _drafts(self, documents: Sequence[Document], words: int | None) -> list[list[str]]:
        recipe, drafts = self.recipe, []
        total, text_to_tables = words or REFERENCE_WORDS[recipe.section], int(recipe.ratio[0])
        share = {"gc": text_to_tables / (text_to_tables + 1), "tuples": 0}.get(recipe.method, 1)
        rules = [AllowedNumbers(document) if recipe.constrained else None for document in documents]
        for document, allowed, segments in zip(documents, rules, self._segments(documents, rules, share), strict=True):
            parts = without_repeats(whole_sentences(text, allowed) for text in segments)
            if share < 1:
                described = [piece.text for piece in sorted(self._describe(document, total * (1 - share)))]
                parts = without_repeats([*within(parts, total * share), described])
            elif words:
                parts = within(parts, words)
            drafts.append([" ".join(part) for part in parts])
        return drafts

    def samples(self, pair: Pair) -> Iterator[tuple[int, Tokens, Tokens]]:
        """What a row teaches: inputs and targets, each with the index of the segment that it is of."""
        network = self.networks[0]
        if self.recipe.method == "tuples":
            yield from ((0, describing(network, cells), network.target(text)) for cells, text in tuple_pairs(pair))
            return
        sources = self.sources(Document(pair.example))
        for index, (source, target) in enumerate(zip(sources, pair.reference_segments, strict=True)):
            yield index, source, network.target(target)

    def stock_described(self, pair: Pair) -> list[str]:
        """What stock `generate` writes for the inputs of `described`."""
        assert self.generator
        batches = batched(self._generator_sources(self.generator, pair), rows_a_batch(self.generator))
        return [text for batch in batches for text in self.generator.stock_generate(batch)]

    def _generator_sources(self, generator: Network, pair: Pair) -> list[Tokens]:
        return [describing(generator, cells) for cells, _ in tuple_pairs(pair)]

    def described(self, pair: Pair) -> list[tuple[str, str]]:
        """What the generator writes for each of a row's tuple sets, beside the sentence that it should."""
        found = list(tuple_pairs(pair))
        written = self.descriptions(Document(pair.example), [cells for cells, _ in found])
        return list(zip(written, (sentence for _, sentence in found), strict=True))

    def _as_in_training(self, example: Example) -> Example:
        if not self.recipe.tokenised or is_selected(example):
            return example
        return as_released(
            example, [mmrg.select(example.segments, one, mmrg.INPUT_WORDS) for one in self.selectors.mmrg]
        )

    def sources(self, document: Document) -> list[Tokens]:
        """Each segment's input. Training reads the same."""
        recipe, tables = self.recipe, None
        if recipe.method == "cg":
            tables = (figure_pieces if recipe.tuple_source == "figures" else cell_pieces)(document, self.selectors)
        elif recipe.method == "gcg":
            tables = self._describe(document, recipe.tuple_tokens * _WORDS_A_TOKEN)
        room = recipe.input_tokens - recipe.tuple_tokens * (tables is not None)
        texts = text_pieces(document, self.selectors, recipe, room)
        network = self.networks[0]
        task = f"{instruction(recipe.section, REFERENCE_WORDS[recipe.section] // len(texts))}\n\n" * network.chats
        return [network.source(f"{task}Part {number}:", text, tables) for number, text in enumerate(texts, 1)]

    def _segments(
        self, documents: Sequence[Document], rules: Sequence[AllowedNumbers | None], share: float
    ) -> list[list[str]]:
        """Each document's generated segments."""

        def write(network: Network, sources: list[Tokens], rows: list[int]) -> list[str]:
            return network.generate(sources, [rule for row in rows if (rule := rules[row])], share)

        return self._by_network(documents, write) if share else [[] for _ in documents]

    def _by_network(
        self, documents: Sequence[Document], write: Callable[[Network, list[Tokens], list[int]], list[str]]
    ) -> list[list[str]]:
        """Each document's segments. `write` gets a network, a batch of its inputs, and their documents' indexes."""
        sources = [self.sources(one) if one.passages or one.cells else [] for one in documents]
        places = [(row, segment) for row, own in enumerate(sources) for segment in range(len(own))]
        written: dict[tuple[int, int], str] = {}
        for index, network in enumerate(self.networks):
            own = [place for place in places if place[1] % len(self.networks) == index]
            for batch in batched(own, self.recipe.decoding_batch_size):
                texts = write(network, [sources[row][segment] for row, segment in batch], [row for row, _ in batch])
                written |= zip(batch, texts, strict=True)
        return [[written[row, segment] for segment in range(len(own))] for row, own in enumerate(sources)]

    def _describe(self, document: Document, words: float) -> list[Piece]:
        """A description of each selected row, best first, up to `words`."""
        rows, found = selected_rows(document, self.selectors), []
        for place, text in zip(rows, self.descriptions(document, list(rows.values())), strict=True):
            if (words := words - word_count(text)) < 0:
                break
            found += [Piece(place, text)] if text else []
        return found

    def descriptions(self, document: Document, cell_sets: Sequence[Sequence[tuple[Table, Cell]]]) -> Iterator[str]:
        """Each is held to its own rows' numbers: among a whole filing's, almost any short number is allowed."""
        assert self.generator
        for batch in batched(cell_sets, rows_a_batch(self.generator)):
            allowed = [AllowedNumbers(document, cells) for cells in batch] if self.recipe.constrained else []
            texts = self.generator.generate([describing(self.generator, cells) for cells in batch], allowed)
            yield from (" ".join(whole_sentences(text, own)) for text, own in zip_longest(texts, allowed))


def describing(generator: Network, cells: Sequence[tuple[Table, Cell]]) -> Tokens:
    return generator.source("Describe:", [Piece((), tuple_text(cells))])


def rows_a_batch(generator: Network) -> int:
    """A generator's inputs are short, so it takes many at once."""
    return max(1, min(_MOST_ROWS_A_BATCH, _BEAMS_A_BATCH // generator.recipe.beams))


def batched(items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))
