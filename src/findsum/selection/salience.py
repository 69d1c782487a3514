"""Labels for fitting: which cells, figures and words a reference states."""

from bisect import bisect_left, bisect_right

import numpy as np
from numpy.typing import NDArray

from findsum.dataset.tokenised import is_selected, unsigned
from findsum.language.quantities import Quantity, quantities
from findsum.language.sentences import sentences
from findsum.language.terms import key_words
from findsum.records import PAIRED, Cell
from findsum.selection.document import Document, figure_stated, stated
from findsum.selection.vocabulary import Floats, Grams

_TELLING_DIGITS = 4
_TOO_COMMON = frozenset("year ended december fiscal million was were as at with increase decrease change".split())  # noqa: SIM905
_KINDS = {"percent": "percent", "money": "money", "per_share": "money"}


class CellIndex:
    def __init__(self, document: Document) -> None:
        self.cells = document.cells
        self._unitless = is_selected(document.example)
        sizes = sorted((size, index) for index, (_, cell) in enumerate(self.cells) for size in self._sizes_of(cell))
        self._sizes, self._order = [size for size, _ in sizes], [index for _, index in sizes]

    def _sizes_of(self, cell: Cell) -> set[float]:
        """The official release gives no scale, so its digits are matched, rounded or original, and not its values."""
        rounded = unsigned(cell.text.partition(PAIRED)[0]) if self._unitless else None
        return {abs(cell.value or 0), *filter(None, [rounded])}

    def stated_in(self, sentence: str) -> list[tuple[Quantity, list[int]]]:
        """Each quantity, with the cells whose value it states, in their unit.

        Among thousands of cells a short number always matches something, so the sentence must also have words of
        the cell's row name: one for a number of three digits, two for two digits, and all of them for a single digit.
        """
        words, found = key_words(sentence) - _TOO_COMMON, []
        for quantity in quantities(sentence):
            size, reach = (quantity.number, 0.0) if self._unitless else (quantity.value, quantity.step * 0.5001)
            least, most = size - reach, size + reach
            near = self._order[bisect_left(self._sizes, least) : bisect_right(self._sizes, most)]
            alike = (
                at
                for at in near
                if self._unitless or _KINDS.get(self.cells[at][1].unit or "", "number") == quantity.kind
            )
            found.append((quantity, [at for at in alike if _fits(self.cells[at][1], quantity, words)]))
        return found


def _fits(cell: Cell, quantity: Quantity, words: frozenset[str]) -> bool:
    own = key_words(cell.row_name.rpartition(" > ")[2]) - _TOO_COMMON or key_words(cell.row_name)
    named = len(own & words) >= max(1, {0: len(own), 1: len(own), 2: min(2, len(own))}.get(quantity.digits, 1))
    return named or quantity.digits >= _TELLING_DIGITS


def salient_cells(document: Document, reference: str) -> NDArray[np.bool_]:
    index, salient = CellIndex(document), np.zeros(len(document.cells), bool)
    for sentence in sentences(reference):
        for _, cells in index.stated_in(sentence):
            salient[cells] = True
    return salient


def stated_figures(document: Document, reference: str) -> NDArray[np.bool_]:
    """Whether the reference writes each figure in just that form."""
    written = {(stated(quantity), quantity.power) for quantity in quantities(reference)}
    return np.array([(figure_stated(figure), figure.form.power) in written for figure in document.figures], bool)


def passage_overlap(document: Document, reference: str) -> tuple[Floats, Floats]:
    """For each passage, the share of its word pairs that the reference has, and the share of its numbers (or NaN)."""
    present = (Grams.of([reference], document.example.fiscal_year).counts() > 0).astype(np.float32)
    written = {stated(quantity) for quantity in quantities(reference)}
    numbers = [
        sum(stated(one) in written for one in found) / len(found) if found else np.nan for found in document.quantities
    ]
    return document.grams.means(present)[1], np.array(numbers, np.float32)
