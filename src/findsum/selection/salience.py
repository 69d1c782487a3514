"""Labels for fitting: which cells, figures and words a reference states."""

from bisect import bisect_left, bisect_right

import numpy as np
from numpy.typing import NDArray

from findsum.filings.records import Cell
from findsum.quantities import Quantity, quantities
from findsum.selection.document import Document, figure_stated, stated
from findsum.selection.labels import key_words
from findsum.selection.vocabulary import Floats, Grams
from findsum.text import sentences

_TELLING_DIGITS = 4
_TOO_COMMON = frozenset("year ended december fiscal million was were as at with increase decrease change".split())  # noqa: SIM905
_KINDS = {"percent": "percent", "money": "money", "per_share": "money"}


class CellIndex:
    def __init__(self, document: Document) -> None:
        self.cells = document.cells
        self._order = sorted(range(len(self.cells)), key=lambda index: abs(self.cells[index][1].value or 0))
        self._sizes = [abs(self.cells[index][1].value or 0) for index in self._order]

    def stated_in(self, sentence: str) -> list[tuple[Quantity, list[int]]]:
        """Each quantity, with the cells whose value it states, in their unit.

        Among thousands of cells a short number always matches something, so the sentence must also have words of
        the cell's row name: one for a number of three digits, two for two digits, and all of them for a single digit.
        """
        words, found = key_words(sentence) - _TOO_COMMON, []
        for quantity in quantities(sentence):
            least, most = quantity.value - quantity.step * 0.5001, quantity.value + quantity.step * 0.5001
            near = self._order[bisect_left(self._sizes, least) : bisect_right(self._sizes, most)]
            found.append((quantity, [index for index in near if _fits(self.cells[index][1], quantity, words)]))
        return found


def _fits(cell: Cell, quantity: Quantity, words: frozenset[str]) -> bool:
    own = key_words(cell.row_name.rpartition(" > ")[2]) - _TOO_COMMON or key_words(cell.row_name)
    named = len(own & words) >= max(1, {0: len(own), 1: len(own), 2: min(2, len(own))}.get(quantity.digits, 1))
    return _KINDS.get(cell.unit or "", "number") == quantity.kind and (named or quantity.digits >= _TELLING_DIGITS)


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
