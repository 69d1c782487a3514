"""The filing's line items, each with the terms by which a claim could name it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from findsum.facts.accounts import Accounts
from findsum.facts.concepts import SIGNED_TERMS, TERMS, terms_of
from findsum.facts.items import LineItem
from findsum.facts.rows import is_other_length
from findsum.facts.values import Value
from findsum.language.labels import tidy
from findsum.language.lexicon import CHANGE_HEADER, polarity_of
from findsum.language.terms import GENERIC, Terms
from findsum.records import GROUP_SEPARATOR


@dataclass(slots=True, eq=False)
class Candidate:
    """`name` is the item's own. `scope` narrows it, as a segment does. `around` is all that its table says of it."""

    item: LineItem
    label: str
    name: Terms
    scope: Terms
    around: Terms
    table: int | None = None
    stated: bool = False  # In the primary statements.
    holds_changes: bool = False
    sign_of_a_rise: int = 0  # For those: a cash flow statement prints a rise in an asset as negative.
    printed_changes: Sequence[Value] = ()

    def polarity(self, value: Value) -> int:
        """1 for a profit and -1 for a loss. 0 where a sign can mean either a loss or a deduction."""
        if not self.name & SIGNED_TERMS or not value.amount:
            return 0
        if self.item.concept and self.item.statement != "other" and self.table is None:
            return 1 if self.item.sign * value.amount > 0 else -1
        unsigned = polarity_of(self.item.name.plus) < 0 and all(one.amount >= 0 for one in self.item.printed.values())
        return -1 if value.amount < 0 or unsigned else 1


def candidates_of(accounts: Accounts) -> list[Candidate]:
    by_table = groupby(accounts.rows, lambda item: item.rows[0].table.id)
    rows = [one for _, items in by_table for one in _with_their_whole(list(_of_table(list(items), accounts)))]
    derived = (item for item in accounts.standard.values() if item.unit == "money")
    named = dict.fromkeys((*accounts.items, *derived))
    return [*sorted(rows, key=lambda one: not one.stated), *map(of_item, named)]


def of_item(item: LineItem) -> Candidate:
    """Under the name that our own summaries give it, which is often fuller than its row's."""
    names = item.names if item.period else None
    name, within = terms_of(" ; ".join(names or [item.name.plus])), terms_of(item.name.within)
    label = ", ".join(filter(None, (item.name.within, item.name.plus)))
    scope = within - TERMS - GENERIC
    return Candidate(item, label[:1].upper() + label[1:], name, scope, name | within, stated=item.statement != "other")


def _with_their_whole(table: list[Candidate]) -> list[Candidate]:
    """A table of bare names, such as regions, is about whichever concept it adds up to."""
    bare = [one for one in table if not one.around & TERMS and not one.stated]
    terms = {one.item.concept.term for one in bare if one.item.concept and one.item.concept.term}
    for one in bare:
        one.around |= terms
    return table


def _of_table(items: Sequence[LineItem], accounts: Accounts) -> Iterator[Candidate]:
    table = accounts.tables[items[0].rows[0].table.id]
    title, above = terms_of(table.table.title), ""
    compared = {item.rows[0].first.row for item in items if len(item.printed) > 1 and not item.rows[0].holds_changes}
    for item in items:
        row, cell = item.rows[0], item.rows[0].first
        # "Total" and "Percent of revenue" take their name from the rows above.
        above = (
            row.label
            if terms_of(row.label)
            else (" ".join(row.groups[-1:]) if _is_total(row.label) else above) or table.table.title
        )
        if row.holds_changes and cell.row in compared:
            continue  # The row's own figures show which two periods the change is between.
        columns = terms_of(row.scope) | ({"quarter"} if is_other_length(cell.column_name, accounts.calendar) else set())
        name = terms_of(tidy(above)) or terms_of(above)
        # A row that names only a date, as in a roll-forward, is about what its column or its table names.
        name = name if name - {"balance", "beginning"} else name | (columns or title)
        scope = (terms_of(" ; ".join(row.groups)) | columns) - TERMS - GENERIC - name
        label = ", ".join([*row.groups[-1:], tidy(above)] if scope else [tidy(above)])
        moves = table.kind == "cash_flow" or CHANGE_HEADER.search(f"{cell.row_name} {row.scope} {table.table.title}")
        yield Candidate(
            item,
            f"{label} ({row.scope or cell.column_name})" if columns else label,
            name,
            scope,
            name | terms_of(cell.row_name) | columns | title,
            table.table.id,
            stated=item.statement != "other",
            holds_changes=bool(moves) and not name & SIGNED_TERMS,
            sign_of_a_rise=_sign_of_a_rise(cell.row_name) if table.kind == "cash_flow" else 0,
            printed_changes=[Value.of(table.table.id, one) for one in row.printed_changes],
        )


def _is_total(label: str) -> bool:
    return not label or bool(re.match(r"(?i)(?:sub)?total|consolidated", label))


def _sign_of_a_rise(row_name: str) -> int:
    label = row_name.lower().rpartition(GROUP_SEPARATOR)[2]
    if re.search(r"(?:crease|change)\)? in cash", label):
        return -1 if "decrease" in label and "increase" not in label else 1
    if not re.search("change|crease", row_name.lower()) or "cash used" in label:
        return 0
    return bool(re.search("payable|accrued|liabilit|deferred rev|unearned", label)) - bool(
        re.search("receivable|inventor|prepaid|assets", label)
    )
