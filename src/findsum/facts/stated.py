"""What a filing itself says that a figure is, outside its statements. That confirms or overrules what we work out."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from findsum.facts.concepts import Concept
from findsum.facts.items import LineItem
from findsum.facts.row_kinds import RULES, plain_label
from findsum.facts.rows import Row
from findsum.facts.tables import ReadTable
from findsum.facts.tags import members_of
from findsum.facts.values import Value
from findsum.language.quantities import Quantity, quantities
from findsum.language.sentences import sentences
from findsum.periods.calendar import Period
from findsum.records import Segment

_CARRYING = re.compile(
    r"(?i)$|(?:net )?(?:carrying|book)|balance|outstanding|(?:weighted.average )?shares(?: denominator)?$"
)
_PLACED_IN = re.compile(r"ed (?:with)?in\W+(?:[\w-]+\W+){0,3}?(?:[Oo]ther|[Aa]ccrued|[Aa]ccounts)|ities include")
_IS_A_REIT = re.compile(
    r"(?:elected to be (?:taxed|treated)|(?:our|its) (?:status|qualification)) as a (?:REIT|real est)"
)
_WAS = (
    r"(?: (?:at|as of) [^$.]{8,25})? (?:was|were|of|totall?ed|(?:in|de)creased)\b(?! up to)"
    r"(?P<rest>(?:[^.\n]|\.\d){1,160})"
)


class Stated:
    def __init__(self, tables: Iterable[ReadTable], segments: Sequence[Segment]) -> None:
        self._tables, self._segments = tables, segments
        self._said: dict[Concept, list[Quantity]] = {}

    @cached_property
    def rows(self) -> list[Row]:
        """Those of the whole company."""
        tables = (table for table in self._tables if not table.is_titled("excluded"))
        return [row for table in tables for row in table.rows if _CARRYING.match(row.scope) and not members_of(row)]

    def rows_of(self, concept: Concept) -> list[Row]:
        """The rows that are labelled as the concept."""
        if not concept.stated_as:
            return []
        pattern = re.compile(f"(?:{concept.stated_as})$", re.I)
        return [row for row in self.rows if row.unit == concept.unit and pattern.match(plain_label(row.label))]

    def contradicts(self, item: LineItem) -> bool:
        """Whether the filing's tables give a derived item's name to other figures only, in any period."""
        rows = self.rows_of(item.concept) if item.concept else []
        compared = ((values_in(rows, period), value) for period, value in item.values.items())
        return any(own and not confirms(own, value) for own, value in compared)

    def in_prose(self, concept: Concept) -> list[Quantity]:
        """The amounts in the sentences that say what the concept was, for whatever period."""
        if concept not in self._said:
            pattern = re.compile(rf"\b(?:{concept.stated_as}){_WAS}", re.I)
            texts = (one.text for one in self._segments if "otal " in one.text)
            said = (found["rest"] for text in texts for found in pattern.finditer(text))
            self._said[concept] = [one for text in said for one in quantities(text) if one.kind == "money"]
        return self._said[concept]

    @cached_property
    def debt_in_other_rows(self) -> list[Quantity]:
        """The amounts in the sentences which say that borrowings stand in a row of other liabilities."""
        lines = (line for one in self._segments for line in one.text.split("\n") if _PLACED_IN.search(line))
        said = (one for line in lines for one in sentences(line) if not RULES.not_debt_in_another_row.search(one))
        said = (one for one in said if RULES.debt_in_another_row.search(one))
        return [one for text in said for one in quantities(text) if one.kind == "money"]

    @property
    def says_it_is_a_reit(self) -> bool:
        return any("REIT" in one.text and _IS_A_REIT.search(one.text) for one in self._segments)

    def rows_beside(self, value: Value) -> list[Row]:
        """The rows of the table that prints a value."""
        return [row for row in self.rows if row.table.id == value.cells[0][0]]

    def beside(self, value: Value, period: Period) -> list[Value]:
        return values_in(self.rows_beside(value), period)

    def place_of(self, value: Value) -> str:
        return self.rows_beside(value)[0].table.place


def values_in(rows: Iterable[Row], period: Period) -> list[Value]:
    return [value for row in rows if (value := row.value_in(period))]


def confirms(stated: Iterable[Value], value: Value) -> bool:
    """Whether one of the stated values has its size, up to the rounding of all the cells."""
    rounding = 0.5 * value.step * len(value.cells)
    return any(abs(abs(one.amount) - abs(value.amount)) <= 1.01 * max(rounding, one.step) for one in stated)
