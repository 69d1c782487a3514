"""The concepts that the statements lack, from the filing's other tables."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from findsum.facts.concepts import CONCEPTS, Concept, Statement
from findsum.facts.items import LineItem, item_of
from findsum.facts.primary import PrimaryStatement
from findsum.facts.row_kinds import standard_tag
from findsum.facts.signs import sign_of
from findsum.facts.stated import Stated
from findsum.facts.statement_names import concept_name
from findsum.facts.tables import ReadTable
from findsum.facts.tags import best_tagged, concepts_of, members_of, tag_of
from findsum.facts.untagged_notes import diluted_shares, tied_rows
from findsum.language.labels import tidy
from findsum.periods import Calendar

_SURE_TAGS = 2  # A concept's later tags stand for it only in its own statement.


@dataclass(frozen=True, slots=True)
class Notes:
    """`reported` has the statements' own items, by concept."""

    statements: Mapping[Statement, PrimaryStatement]
    tables: Sequence[ReadTable]
    stated: Stated
    calendar: Calendar
    reported: dict[str, LineItem]

    def items(self) -> dict[str, LineItem]:
        found = self._tagged_elsewhere() | self._measures()
        return found | self._from_untagged_notes(self.reported | found)

    def _tagged_elsewhere(self) -> dict[str, LineItem]:
        """The concepts that the statements lack, or give under a lesser tag, from the other tables' tags."""
        parts = {row for one in self.statements.values() for rows in one.summed.values() for row in rows}
        rows = [row for table in self.tables for row in table.rows if row.is_current and row not in parts]
        found = {}
        for concept, row in best_tagged(rows).items():
            if concept.id == "capex" or (concept.id in self.reported and self.reported[concept.id].derivation):
                continue  # A note's additions to property are not cash paid, and its revenue may be a part.
            item = item_of(row, concept_name(concept), concept.statement, self.calendar, concept, sign_of(concept, row))
            if item.period and self._improves(item, concept, concepts_of(row)[concept]):
                found[concept.id] = item if item.base else self._with_other_periods(item, concept)
        return found

    def _with_other_periods(self, item: LineItem, concept: Concept) -> LineItem:
        """A note may give each period a table of its own."""
        own = item.rows[0]
        rows = (row for row in self.stated.rows if row.label == own.label and not row.ambiguous)
        for row in (
            one for one in rows if standard_tag(one) == standard_tag(own) and sign_of(concept, one) == item.sign
        ):
            item.printed = item_of(row, item.name, item.statement, self.calendar, concept).printed | item.printed
        item.period, item.base = self.calendar.compared(item.printed)
        return item

    def _from_untagged_notes(self, found: dict[str, LineItem]) -> dict[str, LineItem]:
        rows = dict(tied_rows(self.statements, found, self.stated))
        rows |= {CONCEPTS["shares_diluted"]: row} if (row := diluted_shares(found, self.stated)) else {}
        items = {
            one.id: item_of(row, concept_name(one), one.statement, self.calendar, one) for one, row in rows.items()
        }
        return {name: item for name, item in items.items() if item.period}

    def _improves(self, item: LineItem, concept: Concept, rank: int) -> bool:
        """A note often gives a line's tag to a part of it, so a smaller figure never displaces the statement's."""
        implied = (self.reported.get(one.id) for one in CONCEPTS.values() if one.alone == concept.id)
        own = self.reported.get(concept.id) or next(implied, None)
        if not (own and own.period):
            return rank == 0 or (rank < _SURE_TAGS and not concept.is_balance and item.base is not None)
        if own.current.agrees_with(item.current):
            is_tagged = tag_of(own.rows[0]) is not None
            return not is_tagged and item.current.step < own.current.step and item.base is not None
        whole = self.reported.get(concept.alone or "")
        if concept.largest or (whole and whole.period and whole.current.agrees_with(item.current)):
            return False
        is_a_part = concept.sign == "size" and abs(item.current.amount) < abs(own.current.amount)
        return not is_a_part and rank < min(concepts_of(own.rows[0]).get(concept, _SURE_TAGS), _SURE_TAGS)

    def _measures(self) -> dict[str, LineItem]:
        """An industry's own measures. A table of segments prints several values under one label, and so gives none."""
        rows = [row for table in self.tables for row in table.rows if row.is_current and row.base and not row.scope]
        found = {}
        for concept in (one for one in CONCEPTS.values() if one.printed_as and not one.tags):
            pattern = re.compile(concept.printed_as or "", re.I)
            own = [
                row
                for row in rows
                if row.unit == concept.unit and pattern.match(tidy(row.label)) and not members_of(row)
            ]
            values = [row.value(row.period) for row in own]
            if own and all(values[0].agrees_with(other) for other in values):
                found[concept.id] = item_of(own[0], concept_name(concept), "other", self.calendar, concept)
        return found
