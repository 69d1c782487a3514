"""The paper's methods behind the summarizer interface: text only, CG, GCG, GC, and the tuple-to-text generator."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from findsum.checking.checker import Checker
from findsum.dataset.example import REFERENCE_WORDS, hiding
from findsum.dataset.tokenised import as_released, is_selected
from findsum.language.sentences import word_count
from findsum.models.base import Summarizer
from findsum.models.neural.constraint import AllowedNumbers
from findsum.models.neural.inputs import Piece, cell_pieces, figure_pieces, selected_rows, text_pieces, tuple_text
from findsum.models.neural.joining import whole_sentences, within, without_repeats
from findsum.models.neural.network import Network, Tokens
from findsum.models.recipes import Recipe
from findsum.models.summary import Block, Text
from findsum.records import Cell, Example, Table
from findsum.selection import mmrg
from findsum.selection.document import Document
from findsum.selection.selectors import Selectors

_BEAMS_A_BATCH = 60
_MOST_ROWS_A_BATCH = 24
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
        described = [piece.text for piece in sorted(self._describe(document, left))]
        return [" ".join(part) for part in without_repeats([*parts, described])]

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
        return [self.networks[0].source(f"Part {number}:", text, tables) for number, text in enumerate(texts, 1)]

    def _segments(self, document: Document, allowed: AllowedNumbers | None, share: float) -> list[str]:
        if not (document.passages or document.cells):
            return []
        sources, rules = self.sources(document), [allowed] if allowed else []
        if len(self.networks) == 1:
            return self.networks[0].generate(sources, rules * len(sources), share)
        return [one.generate([source], rules, share)[0] for one, source in zip(self.networks, sources, strict=True)]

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
        size = max(1, min(_MOST_ROWS_A_BATCH, _BEAMS_A_BATCH // self.generator.recipe.beams))
        for start in range(0, len(cell_sets), size):
            batch = cell_sets[start : start + size]
            allowed = [AllowedNumbers(document, cells) for cells in batch] if self.recipe.constrained else []
            texts = self.generator.generate([describing(self.generator, cells) for cells in batch], allowed)
            yield from (" ".join(whole_sentences(text, own)) for text, own in zip_longest(texts, allowed))


def describing(generator: Network, cells: Sequence[tuple[Table, Cell]]) -> Tokens:
    return generator.source("Describe:", [Piece((), tuple_text(cells))])
