"""Adds the figures that no cell prints to those that one does, as far as each can be proved."""

from collections.abc import Mapping

from findsum.facts.concepts import CONCEPTS, Statement
from findsum.facts.debt import total_debt
from findsum.facts.derivations import derived_items
from findsum.facts.items import LineItem
from findsum.facts.primary import PrimaryStatement
from findsum.facts.ratios import with_proved_ratios
from findsum.facts.spending import spending_items
from findsum.facts.stated import Stated
from findsum.facts.top_line import gross_profit, only_overhead


def with_proved(
    printed: dict[str, LineItem], statements: Mapping[Statement, PrimaryStatement], stated: Stated
) -> dict[str, LineItem]:
    """Only a statement's own rows are terms: a note may give a line's tag to the total of the segments."""
    kinds = {table.table.id: kind for kind, statement in statements.items() for table in statement.tables}
    own = {name: one for name, one in printed.items() if kinds.get(one.rows[0].table.id) == CONCEPTS[name].statement}
    is_reit = "ffo" in printed or stated.says_it_is_a_reit
    proved = spending_items(statements["cash_flow"], own, is_reit) if "cash_flow" in statements else {}
    if "income" in statements and "gross_profit" not in printed:
        profit = gross_profit(statements["income"], own, stated)
        proved |= {"gross_profit": profit} if profit else {}
    if "income" in statements and (overhead := only_overhead(statements["income"], own)):
        proved["selling_general_and_administrative"] = overhead
    proved = _uncontradicted(proved, stated)
    derived = derived_items(own | proved)
    if "income" in statements:
        derived = with_proved_ratios(derived, own | proved, statements["income"])
    proved |= _uncontradicted(derived, stated)
    if "total_assets" in own and (debt := total_debt(statements, own["total_assets"], stated)):
        proved["total_debt"] = debt
    return proved | printed


def _uncontradicted(items: dict[str, LineItem], stated: Stated) -> dict[str, LineItem]:
    return {name: item for name, item in items.items() if not stated.contradicts(item)}
