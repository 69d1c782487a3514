"""Total debt: the borrowings among the liabilities of a balance sheet that adds up, held against what the notes say."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations

from findsum.facts.borrowings import Liabilities, liabilities_in
from findsum.facts.breakdown import Term, breakdown
from findsum.facts.concepts import CONCEPTS, Statement
from findsum.facts.derivations import derived_item
from findsum.facts.items import LineItem
from findsum.facts.primary import PrimaryStatement
from findsum.facts.row_kinds import ROW_KINDS
from findsum.facts.rows import Row
from findsum.facts.stated import Stated, confirms, values_in
from findsum.facts.values import Value, sum_of
from findsum.periods.calendar import Period
from findsum.records import GROUP_SEPARATOR, MDA_PLACES

_TOTAL_DEBT = CONCEPTS["total_debt"]
_MOST_CHOICES = 6  # Rows of which every subset is tried.
_USUAL_DISCOUNT = 0.04  # By which a principal amount exceeds the carrying amount.
_NEGLIGIBLE = 0.005  # Of the debt.
_NET_OF_CURRENT = re.compile(
    r"(?i)(?:net of|less|excluding|exclusive of) (?:the )?(?:current|amounts? due|portion due)"
)
_ADJUSTMENT = re.compile(r"(?i)discount|issu\w+ cost|unamortized|financing (?:cost|fee)|fair value|premium")


def total_debt(
    statements: Mapping[Statement, PrimaryStatement], total_assets: LineItem, stated: Stated
) -> LineItem | None:
    """For each period in which it can be proved."""
    found, flows = {}, statements["cash_flow"].activity_rows("financing") if "cash_flow" in statements else []
    optional = {}
    for period in total_assets.values:
        liabilities = liabilities_in(statements["balance"], total_assets.rows[0], period, flows)
        if liabilities and (value := _debt_in(liabilities, period, stated)):
            found[period] = value
            optional[period] = {term.row: term.value for term in liabilities.terms["optional"] if term.value.amount}
    if not any(value.amount for value in found.values()) or _prose_says_more(found.values(), stated):
        return None
    return derived_item(_TOTAL_DEBT, total_assets, _on_one_basis(found, optional, stated), "the sum of the borrowings")


def _on_one_basis(
    debts: Mapping[Period, Value], optional: Mapping[Period, Mapping[Row, Value]], stated: Stated
) -> dict[Period, Value]:
    """The latest period decides which optional rows count. Another takes them in only if the filing prints that sum."""
    counted = {
        period: {row for row, value in optional[period].items() if value.cells[0] in debt.cells}
        for period, debt in debts.items()
    }
    latest, found = max(debts, key=lambda period: period.end), {}
    for period, debt in debts.items():
        missing = [value for row, value in optional[period].items() if row in counted[latest] - counted[period]]
        extra = counted[period] & (optional[latest].keys() - counted[latest])
        whole = sum_of([debt, *missing])
        if not extra and (not missing or confirms(values_in(stated.rows, period), whole)):
            found[period] = whole
    return found


def _prose_says_more(debts: Collection[Value], stated: Stated) -> bool:
    """Whether the prose gives a larger total debt, and nowhere ours."""
    said, amounts = stated.in_prose(_TOTAL_DEBT), [value.amount for value in debts]
    slack = 1 + _USUAL_DISCOUNT
    agrees = any(amount - one.step <= one.value <= slack * amount + one.step for one in said for amount in amounts)
    return not agrees and any(one.value > amounts[0] for one in said)


def _debt_in(liabilities: Liabilities, period: Period, stated: Stated) -> Value | None:
    """The filing's own total decides which doubtful rows count. Without one, no row may be in doubt."""
    debts, unsure = liabilities.amounts("debt"), liabilities.amounts("unsure")
    hidden = [] if liabilities.shows_current_debt else _current_portions(debts, period, stated)
    hidden = [one for one in hidden if not confirms(liabilities.amounts("optional"), one)]
    owed = [value for value in hidden if value.amount]
    totals, said = values_in(stated.rows_of(_TOTAL_DEBT), period), stated.in_prose(_TOTAL_DEBT)
    for base in ([*debts, one] for one in owed) if owed else [debts]:
        for value in _sums(base, [*unsure, *liabilities.amounts("optional")]):
            if confirms(totals, value) or any(one.digits > 2 and one.states(value.amount) for one in said):
                return value
    terms = liabilities.terms["debt"]
    if unsure or not terms or _is_in_other_rows(liabilities, [*debts, *owed], stated):
        return None
    if owed:
        reconciled = [one for one in owed if any(confirms(stated.beside(one, period), debt) for debt in debts)]
        if len(reconciled) != 1:
            return None
        debts += reconciled
    elif debts and not (hidden or liabilities.shows_current_debt) and any(map(_is_net_of_current, terms)):
        return None
    inside = [one for one in _loans_inside_others(liabilities, period, stated) if not confirms(debts, one.value)]
    if not all(ROW_KINDS["plain_loan"].names(one.row.label) for one in inside):
        return None
    debts += {one.value.amount: one.value for one in inside}.values()
    value = sum_of([*debts, *_other_leases(liabilities, debts)] or [terms[0].value])
    agrees = not totals or any(_allows(total, value, period, stated) for total in totals)
    return value if value.amount >= 0 and agrees else None


def _other_leases(liabilities: Liabilities, debts: list[Value]) -> list[Value]:
    """The rows of finance leases, if a row of debt has some of those leases in it."""
    is_leased = ROW_KINDS["finance_lease"].names
    mixed = any(is_leased(cell.row_name.rpartition(GROUP_SEPARATOR)[2]) for one in debts for _, cell in one.cells)
    return [
        one.value for one in liabilities.terms["optional"] if mixed and one.value.amount and is_leased(one.row.label)
    ]


def _is_in_other_rows(liabilities: Liabilities, debts: list[Value], stated: Stated) -> bool:
    """Whether the prose or a note's table shows borrowings, beyond those found, in a row of other liabilities."""
    least = _NEGLIGIBLE * sum(one.amount for one in debts)
    said = stated.debt_in_other_rows
    if any(one.value > least for one in said) and not any(one.states(debt.amount) for one in said for debt in debts):
        return True
    others = [term.row for term in liabilities.terms["other"] if term.value.amount > least]
    noted = (row for row in stated.rows if ROW_KINDS["debt"].names(row.label))
    return any(row.table is not other.table and _repeats(row, other) for row in noted for other in others)


def _loans_inside_others(liabilities: Liabilities, period: Period, stated: Stated) -> Iterator[Term]:
    """The rows of debt in a note's table that adds up to a row of other liabilities."""
    others = [term.row for term in liabilities.terms["other"]]
    sheet = {row.table.id for row in others}
    for row in (one for one in stated.rows if one.table.id not in sheet and ROW_KINDS["debt"].names(one.label)):
        if not (value := row.value_in(period)) or value.amount <= 0:
            continue
        rows = stated.rows_beside(value)
        for at, total in enumerate(rows):
            is_other = row in rows[:at] and any(_repeats(total, one) for one in others)
            if is_other and breakdown(rows[:at], total, period):
                yield Term(row, value)


def _repeats(row: Row, other: Row) -> bool:
    """Whether two rows print the same amount for some date, with too many digits for chance."""
    values = ((row.value_in(period), other.value(period)) for period in filter(None, other.cells))
    return any(own and own.amount == one.amount and len(f"{one.amount:.0f}".strip("0")) > 3 for own, one in values)


def _is_net_of_current(term: Term) -> bool:
    return _NET_OF_CURRENT.search(term.row.label) is not None


def _sums(debts: list[Value], others: Sequence[Value]) -> Iterator[Value]:
    """The debts with each choice of the other rows, fewest first."""
    yield from (sum_of([*debts, *more]) for more in _subsets(others) if debts or more)


def _subsets(values: Sequence[Value]) -> Iterator[tuple[Value, ...]]:
    for count in range(len(values) + 1):
        yield from combinations(values[:_MOST_CHOICES], count)


def _current_portions(debts: list[Value], period: Period, stated: Stated) -> list[Value]:
    """The amounts that the notes give as debt due within a year."""
    kind, found = ROW_KINDS["current_debt"], {}
    for row in (one for one in stated.rows if one.unit == "money" and (kind.tags(one) or kind.names(one.label))):
        if value := row.value_in(period):
            is_debt = kind.tags(row) or ROW_KINDS["debt"].names(row.label)
            if is_debt or any(confirms(stated.beside(value, period), one) for one in debts):
                found[abs(value.amount)] = -value if value.amount < 0 else value
    return list(found.values())


def _allows(total: Value, value: Value, period: Period, stated: Stated) -> bool:
    """Whether a stated total that differs is the same debt before its discount, or is a note's total of some of it."""
    if total.amount < value.amount and not stated.place_of(total).startswith(MDA_PLACES):
        return True
    gap = abs(total.amount - value.amount)
    same = [one for one in values_in(stated.rows, period) if one.amount == total.amount]
    for printed in same[:_MOST_CHOICES] if gap < 3 * _USUAL_DISCOUNT * total.amount else ():
        rows = stated.rows_beside(printed)
        adjustments = values_in((row for row in rows if _ADJUSTMENT.search(row.label)), period)
        sizes = (abs(sum(one.amount for one in some)) for some in _subsets(adjustments))
        if confirms(values_in(rows, period), value) or any(abs(size - gap) <= 2 * total.step for size in sizes):
            return True
    return False
