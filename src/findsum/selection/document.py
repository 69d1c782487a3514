"""An example with everything that the rankers read from it, each part worked out once."""

from collections import Counter, defaultdict
from copy import copy
from dataclasses import replace
from functools import cached_property

import numpy as np

from findsum.facts.figures import Figure
from findsum.language.quantities import Quantity
from findsum.reading.reading import Reading
from findsum.records import MDA_PLACES, Cell
from findsum.selection.vocabulary import Grams

PLACES = (
    "roo", "liquidity", "mda_before", "mda_between", "mda_after", "statements", "notes",
    "item1", "item1A", "item5", "item6", "item7A", "item8", "front",
)  # fmt: skip

Stated = tuple[bool, float]


def place_number(place: str) -> int:
    return PLACES.index(place) if place in PLACES else len(PLACES)


def stated(quantity: Quantity) -> Stated:
    """Equal for two ways of writing one figure: whether it is a rate, and its size."""
    return quantity.kind == "percent", round(quantity.value, 4)


def figure_stated(figure: Figure) -> Stated:
    return figure.is_rate, round(float(figure.number) * 10.0**figure.form.power, 4)


def leading_digits(cell: Cell) -> tuple[str | None, str]:
    """What a figure keeps when another table rounds it."""
    size = abs(cell.value or 0)
    return cell.unit, f"{size:.2e}" if size < 1e3 * 10.0**cell.scale else f"{size:.3e}"


class Document(Reading):
    def for_section(self, section: str) -> "Document":
        """The same input for another section's summary. Only `mentions` depends on the section."""
        other = copy(self)
        other.example = replace(self.example, section=section)
        vars(other).pop("mentions", None)
        return other

    @cached_property
    def grams(self) -> Grams:
        return Grams.of((passage.text for passage in self.passages), self.example.fiscal_year)

    @cached_property
    def places(self) -> np.typing.NDArray[np.int64]:
        return np.array([place_number(passage.place) for passage in self.passages], np.int64)

    @cached_property
    def mentions(self) -> tuple[Counter[Stated], Counter[Stated]]:
        """How often prose states each figure: anywhere, and in the parts of MD&A that are not the section itself."""
        anywhere: Counter[Stated] = Counter()
        in_mda: Counter[Stated] = Counter()
        for passage, found in zip(self.passages, self.quantities, strict=True):
            if found and passage.place != self.example.section:
                keys = [stated(quantity) for quantity in found]
                anywhere.update(keys)
                in_mda.update(keys if passage.place.startswith(MDA_PLACES) else ())
        return anywhere, in_mda

    @cached_property
    def tables_with(self) -> dict[tuple[str | None, str], set[int]]:
        """The tables that print each figure, by its `leading_digits`."""
        found = defaultdict(set)
        for table, cell in self.cells:
            found[leading_digits(cell)].add(table.id)
        return found
