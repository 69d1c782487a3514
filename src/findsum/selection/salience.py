"""Labels for fitting: which cells, figures and words a reference states."""

from bisect import bisect_left, bisect_right

import numpy as np
from numpy.typing import NDArray

from findsum.quantities import quantities
from findsum.selection.document import Document, figure_stated, stated
from findsum.selection.labels import key_words
from findsum.selection.vocabulary import Floats, Grams
from findsum.text import sentences

_TELLING_DIGITS = 4
_TOO_COMMON = frozenset(
    {
        "year",
        "ended",
        "december",
        "fiscal",
        "million",
        "was",
        "were",
        "as",
        "at",
        "with",
        "increase",
        "decrease",
        "change",
    }
)


def salient_cells(document: Document, reference: str) -> NDArray[np.bool_]:
    """A cell is salient where a reference sentence states its value, in its unit.

    Among thousands of cells a short number always matches something, so the sentence must also have words of
    the cell's row name: one for a number of three digits, two for two digits, and all of them for a single digit.
    """
    cells = [cell for _, cell in document.cells]
    order = sorted(range(len(cells)), key=lambda index: abs(cells[index].value or 0))
    sizes = [abs(cells[index].value or 0) for index in order]
    salient = np.zeros(len(cells), bool)
    for sentence in sentences(reference):
        words = key_words(sentence) - _TOO_COMMON
        for quantity in quantities(sentence):
            reach = quantity.step * 0.5001
            for index in order[
                bisect_left(sizes, quantity.value - reach) : bisect_right(sizes, quantity.value + reach)
            ]:
                cell = cells[index]
                kind = (
                    "percent"
                    if cell.unit == "percent"
                    else "money"
                    if cell.unit in ("money", "per_share")
                    else "number"
                )
                own = key_words(cell.row_name.rpartition(" > ")[2]) - _TOO_COMMON or key_words(cell.row_name)
                named = len(own & words) >= max(
                    1, {0: len(own), 1: len(own), 2: min(2, len(own))}.get(quantity.digits, 1)
                )
                salient[index] |= kind == quantity.kind and (named or quantity.digits >= _TELLING_DIGITS)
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
