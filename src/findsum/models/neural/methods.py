"""The paper's methods behind the summarizer interface: text only, CG, GCG, GC, and the tuple-to-text generator."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from findsum.checking.checker import Checker
from findsum.dataset.example import REFERENCE_WORDS, Example, hiding
from findsum.dataset.tokenised import as_released, is_selected
from findsum.models.base import Summarizer
from findsum.models.neural.constraint import AllowedNumbers
from findsum.models.neural.inputs import Piece, cell_pieces, figure_pieces, row_pieces, text_pieces
from findsum.models.neural.joining import whole_sentences, within, without_repeats
from findsum.models.neural.network import Network, Tokens
from findsum.models.recipes import Recipe
from findsum.models.summary import Block, Text
from findsum.selection import mmrg
from findsum.selection.document import Document
from findsum.selection.selectors import Selectors
from findsum.text import word_count

_ROWS_A_BATCH = 12
_WORDS_A_TOKEN = 0.75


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
        checker = Checker(example)
        return [Block(Text(block.content.text, checker.check(block.content.text))) for block in blocks]

    def parts(self, example: Example, words: int | None = None) -> list[str]:
        """The summary's segments; then, for GC and "tuples", the table summary."""
        recipe, document = self.recipe, Document(self._as_in_training(hiding(example, self.recipe.section)))
        allowed = AllowedNumbers(document) if recipe.constrained else None
        total = words or REFERENCE_WORDS[recipe.section]
        text_to_tables = int(recipe.ratio[0])
        share = {"gc": text_to_tables / (text_to_tables + 1), "tuples": 0}.get(recipe.method, 1)
        segments = self._segments(document, allowed, share) if share else []
        parts = without_repeats(whole_sentences(text, allowed) for text in segments)
        if share == 1:
            return [" ".join(part) for part in (within(parts, words) if words else parts)]
        parts, left = within(parts, total * share), total * (1 - share)
        described = [piece.text for piece in sorted(self._describe(document, allowed, left))]
        return [" ".join(part) for part in without_repeats([*parts, described])]

    def _as_in_training(self, example: Example) -> Example:
        if not self.recipe.tokenised or is_selected(example):
            return example
        return as_released(
            example, [mmrg.select(example.segments, one, mmrg.INPUT_WORDS) for one in self.selectors.mmrg]
        )

    def sources(self, document: Document, allowed: AllowedNumbers | None = None) -> list[Tokens]:
        """Each segment's input. Training reads the same."""
        recipe, tables = self.recipe, None
        if recipe.method == "cg":
            tables = (figure_pieces if recipe.tuple_source == "figures" else cell_pieces)(document, self.selectors)
        elif recipe.method == "gcg":
            allowed = allowed or (AllowedNumbers(document) if recipe.constrained else None)
            tables = self._describe(document, allowed, recipe.tuple_tokens * _WORDS_A_TOKEN)
        room = recipe.input_tokens - recipe.tuple_tokens * (tables is not None)
        texts = text_pieces(document, self.selectors, recipe, room)
        return [self.networks[0].source(f"Part {number}:", text, tables) for number, text in enumerate(texts, 1)]

    def _segments(self, document: Document, allowed: AllowedNumbers | None, share: float) -> list[str]:
        if not (document.passages or document.cells):
            return []
        sources = self.sources(document, allowed)
        if len(self.networks) == 1:
            return self.networks[0].generate(sources, allowed, share)
        return [one.generate([source], allowed, share)[0] for one, source in zip(self.networks, sources, strict=True)]

    def _describe(self, document: Document, allowed: AllowedNumbers | None, words: float) -> list[Piece]:
        """A description of each selected row, best first, up to `words`."""
        rows, found = row_pieces(document, self.selectors), []
        for row, text in zip(rows, self.descriptions([row.text for row in rows], allowed), strict=True):
            if (words := words - word_count(text)) < 0:
                break
            found += [Piece(row.place, text)] if text else []
        return found

    def descriptions(self, tuple_sets: Sequence[str], allowed: AllowedNumbers | None) -> Iterator[str]:
        assert self.generator
        for start in range(0, len(tuple_sets), _ROWS_A_BATCH):
            sources = [describing(self.generator, tuples) for tuples in tuple_sets[start : start + _ROWS_A_BATCH]]
            yield from (" ".join(whole_sentences(text, allowed)) for text in self.generator.generate(sources, allowed))


def describing(generator: Network, tuples: str) -> Tokens:
    return generator.source("Describe:", [Piece((), tuples)])
