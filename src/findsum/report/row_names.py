"""Each row of a table by its label and the groups that are its own.

The parser ends a group by its indents, so in a table set flush left a group can run on over later rows.
"""

from collections import Counter
from itertools import takewhile
from typing import NamedTuple

from findsum.facts.accounts import Accounts
from findsum.facts.concepts import title_pattern
from findsum.language.rules import Rules
from findsum.language.terms import key_words
from findsum.reading.outline import RULES as OUTLINE
from findsum.records import GROUP_SEPARATOR

RULES = Rules(__file__)

# The lines that a statement adds up to, which are no part of the group above them.
_BOTTOM_LINES = frozenset({
    "gross_profit", "operating_income", "pretax_income", "income_from_continuing_operations", "net_income",
    "net_income_including_noncontrolling", "operating_cash_flow", "investing_cash_flow", "financing_cash_flow",
    "exchange_rate_effect", "change_in_cash",
})  # fmt: skip


class RowName(NamedTuple):
    groups: tuple[str, ...]
    label: str


def row_names(table_id: int, accounts: Accounts) -> dict[int, RowName]:
    """Return each row's name, by the row's index."""
    printed = {cell.row: _parsed(cell.row_name) for cell in accounts.tables[table_id].table.cells}
    labels, bottom_lines = Counter(name.label for name in printed.values()), _bottom_lines(table_id, accounts)
    names: dict[int, RowName] = {}
    ended: tuple[str, ...] = ()  # The parser's groups at the last such line. Only the first `kept` go on after it.
    kept = 0
    sizes: Counter[tuple[str, ...]] = Counter()
    for row, (groups, label) in printed.items():
        if row in bottom_lines and labels[label] == 1 and key_words(label):
            ended, kept = groups, 0
        ended = tuple(one for one, _ in takewhile(lambda pair: pair[0] == pair[1], zip(ended, groups, strict=False)))
        own = (*ended[:kept], *groups[len(ended) :])
        names[row] = RowName(tuple(one for one in own if not _is_no_group(one)), label)
        if own and label.lower() == own[-1].lower() and sizes[groups] > 1:  # A total under its group's own name.
            ended, kept = groups, len(own) - 1
        sizes[groups] += 1
    return names


def _parsed(row_name: str) -> RowName:
    *groups, label = (one.strip(" :") for one in row_name.split(GROUP_SEPARATOR))
    return RowName(tuple(groups), label)


def _bottom_lines(table_id: int, accounts: Accounts) -> set[int]:
    statement = next((one for kind, one in accounts.statements.items() if kind == accounts.primary.get(table_id)), None)
    rows = (row for concept, row in statement.concepts.items() if concept.id in _BOTTOM_LINES) if statement else ()
    return {cell.row for row in rows if row.table.id == table_id for cell in row.cells.values()}


def _is_no_group(group: str) -> bool:
    is_title = OUTLINE.continued.search(group) and title_pattern("any").search(group)
    return bool(is_title or RULES.contingencies.match(group))
