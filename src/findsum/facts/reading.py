"""An example, read: its passages, their quantities, and its accounts. Each part is worked out once."""

from functools import cached_property

from findsum.facts.accounts import Accounts
from findsum.facts.figures import Figure, figures_of
from findsum.language.passages import Passage, passages_of
from findsum.language.quantities import Quantity, quantities
from findsum.periods import Calendar
from findsum.records import Cell, Example, Table

Cells = list[tuple[Table, Cell]]


class Reading:
    def __init__(self, example: Example) -> None:
        self.example = example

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
