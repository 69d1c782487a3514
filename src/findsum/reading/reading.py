"""An example, read: its passages, their quantities, and its accounts. Each part is worked out once."""

from collections import defaultdict
from functools import cached_property

from findsum.facts.accounts import Accounts
from findsum.facts.figures import Figure, figures_of
from findsum.language.passages import Passage, passages_of
from findsum.language.quantities import Quantity, quantities
from findsum.periods import Calendar
from findsum.reading.sentence import Sentence
from findsum.reading.splitting import sentences_of
from findsum.records import Cell, Example, Segment, Table

Cells = list[tuple[Table, Cell]]


class Reading:
    def __init__(self, example: Example) -> None:
        self.example = example
        self._sentences: dict[str, list[Sentence]] = {}

    def sentences_in(self, *places: str) -> list[Sentence]:
        """Return the sentences of the places whose names start so, in the report's order."""
        for place, segments in self._places.items():
            if place.startswith(places) and place not in self._sentences:
                self._sentences[place] = list(sentences_of(segments, self))
        return [one for place in self._places if place.startswith(places) for one in self._sentences[place]]

    @cached_property
    def sentences(self) -> list[Sentence]:
        return self.sentences_in("")

    @cached_property
    def _places(self) -> dict[str, list[Segment]]:
        places = defaultdict(list)
        for segment in self.example.segments:
            places[segment.place].append(segment)
        return places

    @cached_property
    def passages(self) -> list[Passage]:
        return passages_of(self.example.segments)

    @cached_property
    def quantities(self) -> list[list[Quantity]]:
        return [self.quantities_of(index) for index in range(len(self.passages))]

    def quantities_of(self, index: int) -> list[Quantity]:
        return quantities(self.passages[index].text)

    @cached_property
    def cells(self) -> Cells:
        """Those with a value other than zero."""
        return [(table, cell) for table in self.example.tables for cell in table.cells if cell.value]

    @cached_property
    def accounts(self) -> Accounts:
        return Accounts(self.example)

    @property
    def calendar(self) -> Calendar:
        return self.accounts.calendar

    @cached_property
    def figures(self) -> list[Figure]:
        return figures_of(self.accounts)
