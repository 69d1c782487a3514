"""The concepts that the statements lack, from the filing's other tables."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from findsum.facts.concepts import CONCEPTS, Concept, Statement
from findsum.facts.items import LineItem, item_of
from findsum.facts.primary import PrimaryStatement
from findsum.facts.row_kinds import standard_tag
from findsum.facts.rows import Row
from findsum.facts.signs import sign_of
from findsum.facts.stated import Stated
from findsum.facts.statement_names import concept_name
from findsum.facts.tables import ReadTable
from findsum.facts.tags import best_tagged, concepts_of, members_of, tag_of
from findsum.facts.untagged_notes import MOST_OF, diluted_shares, tied_rows, with_all_digits
from findsum.language.labels import tidy
from findsum.periods.calendar import Calendar
from findsum.records import GROUP_SEPARATOR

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
        found |= self._from_untagged_notes(self.reported | found)
        if shares := (self.reported | found).get("shares_diluted"):
            found["shares_diluted"] = with_all_digits(shares, self.stated)
        flows = (item for name, item in (self.reported | found).items() if CONCEPTS[name].statement == "cash_flow")
        return found | {one.concept.id: self._with_quarter(one, one.concept) for one in flows if one.concept}

    def _with_quarter(self, item: LineItem, concept: Concept) -> LineItem:
        """A 10-Q's cash flows are of the year to date. A row that repeats one may give its quarter too."""
        pattern = re.compile(concept.printed_as or "$^", re.I)
        for row in self.stated.rows if self.calendar.quarterly and item.period else ():
            named = concept in concepts_of(row) or pattern.match(tidy(row.label))
            same = named and item.period and (value := row.value_in(item.period)) and value.agrees_with(item.current)
            if same and (other := self._item(concept, row)).period not in (None, item.period):
                printed = dict(item.printed)
                for period, one in other.values.items():
                    printed.setdefault(period, one if item.sign > 0 else -one)
                return replace(item, printed=printed)
        return item

    def _tagged_elsewhere(self) -> dict[str, LineItem]:
        """The concepts that the statements lack, or give under a lesser tag, from the other tables' tags."""
        parts = {row for one in self.statements.values() for rows in one.summed.values() for row in rows}
        rows = [row for table in self.tables for row in table.rows if row.is_current and row not in parts]
        found = {}
        for concept, row in best_tagged(rows).items():
            if concept.id == "capex" or (concept.id in self.reported and self.reported[concept.id].derivation):
                continue  # A note's additions to property are not cash paid, and its revenue may be a part.
            item = self._item(concept, row)
            if item.period and self._improves(item, concept, concepts_of(row)[concept]):
                found[concept.id] = self._with_other_periods(item, concept)
        return found

    def _with_other_periods(self, item: LineItem, concept: Concept) -> LineItem:
        """A note may give each period a table of its own."""
        own = item.rows[0]
        if item.base and not self.calendar.quarterly:
            return item
        rows = (row for table in self.tables for row in table.rows if _is_twin(row, own))
        for row in (one for one in rows if sign_of(concept, one) == item.sign):
            item.printed = item_of(row, item.name, item.statement, self.calendar, concept).printed | item.printed
        item.period, item.base = self.calendar.compared(item.printed)
        return item

    def _from_untagged_notes(self, found: dict[str, LineItem]) -> dict[str, LineItem]:
        rows = dict(tied_rows(self.statements, found, self.stated))
        if shares := diluted_shares(self.statements.get("income"), found, self.stated):
            rows[CONCEPTS["shares_diluted"]] = shares
        items = {one: self._item(one, row) for one, row in rows.items()}
        return {one.id: self._with_other_periods(item, one) for one, item in items.items() if item.period}

    def _item(self, concept: Concept, row: Row) -> LineItem:
        return item_of(row, concept_name(concept), concept.statement, self.calendar, concept, sign_of(concept, row))

    def _improves(self, item: LineItem, concept: Concept, rank: int) -> bool:
        """A note often gives a line's tag to a part of it, so a far smaller figure never displaces the statement's."""
        whole, minority = (self.reported.get(name or "") for name in (concept.alone, concept.unless))
        is_divided = minority and minority.period and minority.current.amount
        if is_divided and whole and whole.period and whole.current.agrees_with(item.current):
            return False  # It has the noncontrolling interests in it, whatever its tag says.
        implied = (self.reported.get(one.id) for one in CONCEPTS.values() if one.alone == concept.id)
        own = self.reported.get(concept.id) or next(implied, None)
        if not (own and own.period):
            return rank == 0 or (rank < _SURE_TAGS and not concept.is_balance and item.base is not None)
        if own.current.agrees_with(item.current):
            is_tagged = tag_of(own.rows[0]) is not None
            return not is_tagged and item.current.step < own.current.step and item.base is not None
        if concept.largest or item.rows[0].table is own.rows[0].table:
            return False
        is_a_part = concept.sign == "size" and abs(item.current.amount) < MOST_OF * abs(own.current.amount)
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


def _is_twin(row: Row, own: Row) -> bool:
    """Whether it has the other's tag. Without one, it has its label, in a like table that comes next."""
    if row.ambiguous or members_of(row) or standard_tag(row) != standard_tag(own):
        return False
    if standard_tag(own):
        return row.unit == own.unit and row.label == own.label
    if (row.label, row.scope) != (own.label, own.scope):
        return False
    names = [{cell.row_name.rpartition(GROUP_SEPARATOR)[2] for cell in one.table.cells} for one in (row, own)]
    alike = 2 * len(names[0] & names[1]) > len(names[0] | names[1]) and row.first.scale == own.first.scale
    return alike and abs(row.table.id - own.table.id) <= 2
