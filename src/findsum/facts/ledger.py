"""The named line items of a filing as they are collected: one for each name, however many rows print it."""

import re
from collections import defaultdict

from findsum.facts.items import LineItem
from findsum.facts.rows import Row
from findsum.facts.values import Value
from findsum.language.terms import key_words


class Ledger:
    def __init__(self) -> None:
        self.items: list[LineItem] = []
        self.by_row: dict[Row, LineItem] = {}
        self._by_size: dict[str, list[LineItem]] = defaultdict(list)
        self._by_name: dict[tuple[object, ...], LineItem] = {}

    def add(self, item: LineItem) -> bool:
        """Refuses an item that no sentence can state, and a second of one name, which would contradict the first."""
        if not item.period or item.is_nil or not item.names:
            return False
        if self._by_name.setdefault(_identity(item), item) is not item:
            return False
        self.items.append(item)
        self._by_size[_size(item.current)].append(item)
        if len(item.current.cells) == 1:
            self.by_row.setdefault(item.rows[0], item)
        return True

    def find(self, row: Row) -> LineItem | None:
        """The item whose figures the row repeats."""
        current, prior = row.current, row.prior
        for item in self._by_size.get(_size(current), ()) if current else ():
            comparable = prior and item.prior
            if current and item.unit == row.unit and item.current.agrees_with(current):
                if prior and item.prior and not item.prior.agrees_with(prior):
                    continue
                telling = comparable and abs(current.amount) >= 100 * current.step
                if telling or key_words(row.first.row_name) & key_words(item.name.plus):
                    return item
        return None

    def join(self, row: Row) -> LineItem | None:
        if item := self.find(row):
            item.rows.append(row)
            self.by_row[row] = item
        return item


def _size(value: Value) -> str:
    return f"{abs(value.amount):.0e}"


def _identity(item: LineItem) -> tuple[object, ...]:
    """Equal for two items that a reader would take for the same."""
    name, words = item.name, key_words(item.name.plus)
    marks = re.findall("other" if item.statement == "other" else "total|other", name.plus.lower())
    words = words - {"segment"} - ({"expense"} if len(words) > 2 else set())
    return words, *marks, key_words(name.within), name.activity, name.part, item.unit, name.plus.startswith("net ")
