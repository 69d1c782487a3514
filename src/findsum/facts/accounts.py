"""`Accounts`: all the facts of one filing. The writer, the checker, the selectors and the charts read these."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from findsum.facts.concept_model import ConceptModel, default_model
from findsum.facts.concepts import CONCEPTS, Concept, Statement
from findsum.facts.items import LineItem, Name, Part, item_of
from findsum.facts.ledger import Ledger
from findsum.facts.note_names import SEGMENT_MEASURES, concept_named, is_about_a_part, name_of_part, note_name
from findsum.facts.notes import Notes
from findsum.facts.primary import PrimaryStatement
from findsum.facts.proved import with_proved
from findsum.facts.rows import Row
from findsum.facts.share_classes import rows_by_class
from findsum.facts.signs import sign_of
from findsum.facts.stated import Stated
from findsum.facts.statement_names import concept_name, statement_names
from findsum.facts.statements import find_statements
from findsum.facts.sums import Addends, sums_in
from findsum.facts.tables import ReadTable, read_tables
from findsum.facts.tags import SEGMENT_AXIS, concepts_of, is_a_part, members_of, scope_name
from findsum.facts.top_line import has_no_revenue, summed_revenue
from findsum.language.labels import tidy
from findsum.periods.calendar import Calendar
from findsum.records import SECTIONS, Example

_NET_OF_COSTS = re.compile(r"income|loss|profit|earnings|margin|other")
_NAMES_ITEMS = re.compile(r"roo|liquidity|mda|notes|item8")
_NOT_AS_FILED = re.compile(r"(?i)pro forma|discontinued|parent|guarantor|held for sale")


class Accounts:
    """Each part is worked out once, when it is first asked for."""

    def __init__(self, example: Example, model: ConceptModel | None = None) -> None:
        self.calendar = Calendar.of(example)
        self.tables = {table.table.id: table for table in read_tables(example, self.calendar)}
        self.statements = find_statements(list(self.tables.values()), model or default_model())
        # The statement that each of their tables belongs to, by the table's id.
        self.primary = {table.table.id: kind for kind, one in self.statements.items() for table in one.tables}
        self._ledger = Ledger()
        self._reported: dict[str, LineItem] = {}
        self._stated = Stated(self.tables.values(), example.segments)
        self._is_bank = _is_a_bank(self.statements)
        for statement in self.statements.values():
            statement.concepts = {one: row for one, row in statement.concepts.items() if self._may_have(one)}
            self._enter_statement(statement)
        income = self.statements.get("income") if "revenue" not in self._reported and not self._is_bank else None
        if income and (revenue := summed_revenue(income, self.calendar)):
            self._reported["revenue"] = revenue
            self._ledger.add(revenue)

    @cached_property
    def standard(self) -> dict[str, LineItem]:
        """The whole company's item for each concept that is printed or can be proved, in the concepts' order."""
        noted = Notes(self.statements, list(self.tables.values()), self._stated, self.calendar, self._reported).items()
        printed = {name: item for name, item in (self._reported | noted).items() if self._may_have(CONCEPTS[name])}
        found = with_proved(printed, self.statements, self._stated)
        return {name: found[name] for name in CONCEPTS if name in found}

    @property
    def has_no_revenue(self) -> bool:
        """Whether the income statement proves that there was none in the report's own period."""
        statement = self.statements.get("income")
        return statement is not None and not self._is_bank and has_no_revenue(statement)

    @property
    def revenue(self) -> LineItem | None:
        item = self._reported.get("revenue")
        return item if item and item.period else None

    @cached_property
    def items(self) -> list[LineItem]:
        """Those that have a figure for the report's own period, and a name that is safe away from their table."""
        if working_capital := self.standard.get("working_capital"):
            self._ledger.add(working_capital)
        others = [table for table in self.tables.values() if table.table.id not in self.primary]
        others.sort(key=lambda table: table.table.place not in SECTIONS)
        for row in [row for table in others for row in self._enter_table(table)]:
            self._ledger.join(row)
        return self._ledger.items

    @cached_property
    def scoped(self) -> list[LineItem]:
        """The concepts of each segment, product, region or subsidiary: as tagged, or else as labelled."""
        found: dict[tuple[Concept, object], LineItem] = {}
        rows = [(row, table) for table in self.tables.values() for row in table.rows if is_a_part(members_of(row))]
        for row, table in sorted(rows, key=lambda pair: not (pair[0].period and pair[0].base)):
            for concept in concepts_of(row) if not row.ambiguous else ():
                if (concept, members_of(row)) not in found:
                    found[concept, members_of(row)] = self._tagged_part(row, table, concept)
        named = [item for item in self.items if item.concept and item.scope] if not found else []
        return [item for item in (*found.values(), *named, *self._of_share_classes()) if item.values]

    @property
    def unclassified(self) -> list[LineItem]:
        """The named items that are no concept, and the statements' remaining rows under their printed names."""
        known = {row for item in (*self.items, *self.standard.values(), *self.scoped) for row in item.rows}
        tagged = {item.rows[0] for item in self.scoped}
        named = [item for item in self.items if not item.concept and tagged.isdisjoint(item.rows)]
        rest = [
            replace(
                item_of(row, Name(tidy(row.label), None, tidy(" ".join(row.groups[-1:]))), kind, self.calendar),
                scope=scope_name(row) or None,
            )
            for kind, statement in self.statements.items()
            for row in statement.rows
            if row not in known and row.label
        ]
        return sorted((*named, *rest), key=lambda item: item.order)

    @cached_property
    def rows(self) -> list[LineItem]:
        """Every row as an item under its printed names, with the concept of the named item that it repeats."""
        named = {row: item for item in (*self.items, *self.standard.values()) for row in item.rows if _is_printed(item)}
        return [
            LineItem(
                named[row].concept if row in named else None,
                Name(tidy(row.label), None, within=tidy(row.groups[-1]) if row.groups else ""),
                scope_name(row, table.table.title)
                if members_of(row)
                else row.scope or (row in named and named[row].scope) or None,
                row.unit,
                row.first.currency,
                self.primary.get(table.table.id, "other"),
                {period: row.value(period) for period in row.cells},
                row.period,
                row.base,
                rows=[row],
            )
            for table in self.tables.values()
            for row in table.rows
        ]

    def _may_have(self, concept: Concept) -> bool:
        return self._is_bank or not concept.banks_only

    def _of_share_classes(self) -> Iterator[LineItem]:
        statement = self.statements.get("income")
        for concept, rows in rows_by_class(statement).items() if statement else ():
            for owner, row in rows.items() if len(rows) > 1 else ():
                name = concept_name(concept)
                name = Name(f"{owner} {name.plus}", name.minus and f"{owner} {name.minus}", owner=owner)
                yield item_of(row, name, "income", self.calendar, concept, sign_of(concept, row))

    def _enter_statement(self, statement: PrimaryStatement) -> None:
        concepts: dict[Row, list[Concept]] = {row: [] for row in statement.rows}
        for concept in sorted(statement.concepts, key=lambda concept: not (concept.names or concept.essential)):
            concepts[statement.concepts[concept]].append(concept)
        names = statement_names(statement)
        # What every note needs comes first, so that a row with a like label cannot take its name.
        for row in sorted(statement.rows, key=lambda row: not any(one.essential for one in concepts[row])):
            items = [
                item_of(
                    row,
                    names[row] or concept_name(concept),
                    statement.kind,
                    self.calendar,
                    concept,
                    statement.signs[concept],
                )
                for concept in concepts[row]
            ]
            self._reported |= {item.concept.id: item for item in items if item.concept and item.printed}
            if name := names[row]:
                self._ledger.add(items[0] if items else self._other_row(row, name, statement.kind))
        self._add_other_lengths(statement)
        self._ledger.items.sort(key=lambda item: (list(self.statements).index(item.statement), item.order))  # type: ignore[arg-type]
        for index, addends in statement.sums.items() if statement.kind == "income" else ():
            if total := self._ledger.by_row.get(statement.rows[index]):
                total.parts = self._parts(statement.rows, addends, 1)

    def _add_other_lengths(self, statement: PrimaryStatement) -> None:
        for concept, row in statement.twin.concepts.items() if statement.twin else ():
            if (item := self._reported.get(concept.id)) and item.rows[0].label == row.label:
                item.printed = item_of(row, item.name, statement.kind, self.calendar, concept).printed | item.printed
                item.period, item.base = self.calendar.compared(item.printed)

    def _other_row(self, row: Row, name: Name, statement: str) -> LineItem:
        concept = concept_named(name) if name.owner else None
        return item_of(row, name, statement, self.calendar, concept, sign_of(concept, row) if concept else 1)

    def _tagged_part(self, row: Row, table: ReadTable, concept: Concept) -> LineItem:
        owner, in_segments = scope_name(row, table.table.title), members_of(row)[0][0] == SEGMENT_AXIS
        measure = self.revenue.name.plus if self.revenue and concept.id == "revenue" else concept.label
        name = name_of_part(owner, measure, in_segments) or replace(concept_name(concept), owner=owner)
        return replace(item_of(row, name, "other", self.calendar, concept, sign_of(concept, row)), scope=owner)

    def _enter_table(self, table: ReadTable) -> list[Row]:
        """Returns the rows that got no item."""
        rows = [row for row in table.rows if row.is_current]
        usable = _NAMES_ITEMS.match(table.table.place) and not _NOT_AS_FILED.search(table.table.title)
        totals = self._totals(rows) if usable else {}
        wholes = {at: item.name.plus for item, addends in totals.values() for _, at in addends}
        consolidated = bool(usable) and not is_about_a_part(rows, self._ledger)
        unnamed = []
        for index, row in enumerate(rows):
            if not self._ledger.join(row):
                item = self._note_item(row, table, wholes.get(index), consolidated) if usable and row.base else None
                unnamed += [] if item and self._ledger.add(item) else [row]
        for index, (item, addends) in totals.items():
            same_sign = (rows[index].first.value or 0) * item.current.amount > 0
            item.parts = item.parts or self._parts(rows, addends, 1 if same_sign else -1)
        return unnamed

    def _totals(self, rows: Sequence[Row]) -> dict[int, tuple[LineItem, Addends]]:
        """The rows that add others up to a line of revenue or of costs in the income statement."""
        found = ((index, self._ledger.find(rows[index]), addends) for index, addends in sums_in(rows, False).items())
        return {
            index: (item, addends)
            for index, item, addends in found
            if item and item.statement == "income" and not _NET_OF_COSTS.search(item.name.plus)
        }

    def _note_item(self, row: Row, table: ReadTable, whole: str | None, consolidated: bool) -> LineItem | None:
        members = members_of(row)
        measure = next((one for one in concepts_of(row) if one.id in SEGMENT_MEASURES), None)
        if measure and len(members) == 1 and members[0][0] == SEGMENT_AXIS:
            return self._tagged_part(row, table, measure)
        name = note_name(row, whole, consolidated and not members)
        return self._other_row(row, name, "other") if name and not (name.owner and len(members) > 1) else None

    def _parts(self, rows: Sequence[Row], addends: Addends, sign: int) -> list[Part]:
        def change(row: Row) -> float:
            return (row.first.value or 0) - (prior.amount if (prior := row.prior) else 0)

        return [Part(sign * own, change(rows[at]), self._ledger.by_row.get(rows[at])) for own, at in addends]


def _is_a_bank(statements: Mapping[Statement, PrimaryStatement]) -> bool:
    """By its income statement, or else by its deposits."""
    size = {name: amount for one in statements.values() for name, (amount, _) in one.amounts().items()}
    return "net_interest_income" in size or (
        "loans" in size and size.get("deposits", 0) > 0.2 * size.get("total_assets", 0)
    )


def _is_printed(item: LineItem) -> bool:
    return all(len(value.cells) == 1 for value in item.printed.values())
