"""Lines that the statements lack, from untagged notes. Each is taken only where it ties to the statements."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from findsum.facts.concepts import CONCEPTS, Concept, Statement
from findsum.facts.items import LineItem
from findsum.facts.primary import PrimaryStatement
from findsum.facts.row_kinds import ROW_KINDS, plain_label
from findsum.facts.rows import Row
from findsum.facts.stated import Stated, confirms, values_in
from findsum.facts.sums import sums_in
from findsum.facts.tags import concepts_of, members_of, tag_of
from findsum.facts.values import Value, sum_of
from findsum.language.labels import tidy
from findsum.records import GROUP_SEPARATOR

_DILUTED = re.compile(
    r"(?i)(?<!anti)(?<!anti-)dilut(?:ed|ion|ive$)|adjusted weighted|shares, as adjusted|(?:share|stock) equivalents"
    r"|equivalent shares"
)
_A_COUNT = re.compile(r"(?i)shares|\bunits\b|denominator|weighted")
_ANOTHER_COUNT = re.compile(r"(?i)pro.?forma|non-gaap|\bffo\b|funds from|class [a-z]\b(?! and)")
_ALLOWANCE = re.compile(r"(?i)allowance|reserve|doubtful|credit loss|provision")
_EARNINGS = ("net_income_to_common", "net_income", "net_income_including_noncontrolling")
_OFTEN_OTHER = ("receivables", "depreciation_and_amortization")
MOST_OF = 0.75  # Of a broader line, such as debt with finance leases, of which another row gives the concept itself.
_CLOSE = 0.1
_OTHER_CLAIMS = 0.06  # The share of earnings that may go to other holders than the common shares.


def diluted_shares(income: PrimaryStatement | None, found: Mapping[str, LineItem], stated: Stated) -> Row | None:
    """The row of diluted shares, in the scale in which earnings over them give the earnings per share."""
    own, per_share = found.get("shares_diluted"), found.get("eps_diluted") or found.get("eps_basic")
    earnings = [item.current for name in _EARNINGS if (item := found.get(name)) and item.period]
    if not (per_share and per_share.period and per_share.current.amount and earnings):
        rows = [row for row in income.rows if row.unit == "shares" and _counts_diluted(row)] if income else []
        return rows[0] if len(rows) == 1 and not (own or members_of(rows[0])) else None
    if own and tag_of(own.rows[0]):
        return None
    named = (row for row in stated.rows if not tag_of(row) and _counts_diluted(row))
    whole = (_whole_row(row, stated) for row in (*(own.rows[:1] if own else ()), *named))
    rows = [one for row in whole if (one := _scaled(row, earnings, per_share)) and one.is_current]
    return rows[0] if own and rows else max(rows, key=_likelihood, default=None)


def with_all_digits(shares: LineItem, stated: Stated) -> LineItem:
    """The diluted shares, each period's from the row that rounds it least."""
    rows = [
        row
        for row in stated.rows
        if row.unit == "shares" and (shares.concept in concepts_of(row) or _counts_diluted(row))
    ]
    rows += [_in_scale(row, 3) for row in rows if not (row.first.scale or tag_of(row))]
    printed = dict(shares.printed)
    for period, own in shares.values.items():
        same = (value for value in values_in(rows, period) if value.amount > 0 and value.agrees_with(own))
        printed[period] = min((printed[period], *same), key=lambda value: value.step)
    return replace(shares, printed=printed)


def _whole_row(row: Row, stated: Stated) -> Row:
    """The row with all its cells, of which a stray dollar sign may have made some money."""
    twins = (one for one in stated.rows if one.table is row.table and one.first.row == row.first.row)
    return replace(row, cells={at: cell for one in twins for at, cell in one.cells.items()} | row.cells)


def _counts_diluted(row: Row) -> bool:
    name = row.first.row_name if row.unit not in ("percent", "per_share") else ""
    basic = re.search(r"(?i)basic(?!.*dilut)", row.label)
    is_a_count = _A_COUNT.search(name) or not re.search(r"(?i)income|earnings|loss|numerator", row.label)
    return bool(_DILUTED.search(name) and is_a_count) and not (basic or _ANOTHER_COUNT.search(name))


def _likelihood(row: Row) -> tuple[bool, int, float]:
    """Under a heading of "diluted", the basic count comes first and the total last."""
    return row.table.place.startswith(("notes", "statements", "item8")), len(row.cells), row.first.value or 0


def _scaled(row: Row, earnings: Sequence[Value], per_share: LineItem) -> Row | None:
    if not (row.period and per_share.period and (value := row.value_in(per_share.period)) and value.amount > 0):
        return None
    each, scale = per_share.current, value.cells[0][1].scale
    for power in dict.fromkeys((scale, 0, 3, 6)):
        count = value.amount * 10.0 ** (power - scale)
        slack = each.step * 0.51 + _OTHER_CLAIMS * abs(each.amount)
        if any(abs(abs(one.amount) / count - abs(each.amount)) <= slack for one in earnings):
            return _in_scale(row, power)
    return None


def _in_scale(row: Row, power: int) -> Row:
    cells = {
        period: replace(cell, value=round((cell.value or 0) * 10.0 ** (power - cell.scale)), scale=power)
        for period, cell in row.cells.items()
    }
    return replace(row, cells=cells, unit="shares")


def tied_rows(
    statements: Mapping[Statement, PrimaryStatement], found: Mapping[str, LineItem], stated: Stated
) -> Iterator[tuple[Concept, Row]]:
    """Each missing concept that has a `noted_as`, with its row in the notes."""
    for concept in (one for one in CONCEPTS.values() if one.noted_as and _is_wanting(one, found)):
        pattern, statement = re.compile(f"(?:{concept.noted_as})$", re.I), statements.get(concept.statement)
        rows = [row for row in stated.rows if row.unit == "money" and row.is_current and pattern.match(_name(row))]
        rows = [row for row in rows if not tag_of(row) and (concept.is_balance or not _is_of_tax(row))]
        if concept.is_balance and concept.id in found:
            rows = [row for row in rows if _is_net(row, found[concept.id].rows[0])]
        tied = [row for row in rows if statement and _ties(row, rows, statement, stated)]
        charged = [row for row in rows if "income" in statements and row in statements["income"].rows]
        if own := found.get(concept.id):
            charged = [
                row for row in charged if abs(row.first.value or 0) > MOST_OF * abs(own.rows[0].first.value or 0)
            ]
        is_partial = not (own and "amortization" in own.rows[0].label.lower())
        near = [row for row in rows if statement and is_partial and _is_about_depreciation(row, statement)]
        if row := next(iter(tied or charged or near), None):
            yield concept, row


def _is_net(row: Row, whole: Row) -> bool:
    """Whether it says so, or is one of the kinds that the whole's label lists and no allowance comes off it."""
    labels = (cell.row_name.rpartition(GROUP_SEPARATOR)[2] for cell in row.table.cells)
    return "net" in row.label.lower().split() or (" and " in whole.label and not any(map(_ALLOWANCE.search, labels)))


def _is_wanting(concept: Concept, found: Mapping[str, LineItem]) -> bool:
    """Whether it is missing, or is an untagged row whose label is not the concept's own, as "Depreciation" is not."""
    own = found[concept.id].rows[0] if concept.id in found else None
    if own is None or tag_of(own) or concept.id not in _OFTEN_OTHER:
        return own is None
    return not re.match(concept.printed_as or "", tidy(own.label), re.I)


def _ties(row: Row, namesakes: list[Row], statement: PrimaryStatement, stated: Stated) -> bool:
    """An expense that the income statement has within another line cannot tie, so all its namesakes must agree."""
    if statement.kind == "balance":
        return row.base is not None and _is_in_a_balance(row, statement, stated)
    if statement.kind == "cash_flow":
        return _is_depreciation(row, statement)
    same = all(one.value(one.period).agrees_with(row.value(row.period)) for one in namesakes)
    return same and row.base is not None and row.table.place.startswith("notes")


def _is_of_tax(row: Row) -> bool:
    """Whether its table is of deferred taxes or of the tax rate, whose rows are named after expenses."""
    return any(re.search(r"(?i)deferred tax|statutory|valuation allowance", cell.row_name) for cell in row.table.cells)


def _name(row: Row) -> str:
    """A total goes by its heading."""
    label = plain_label(row.label)
    return plain_label(row.groups[-1]) if row.groups and label.lower() in ("", "total", "consolidated") else label


def _is_in_a_balance(row: Row, statement: PrimaryStatement, stated: Stated) -> bool:
    """Whether its table adds it up to one of the balance sheet's rows, in both periods."""
    rows = [one for one in stated.rows_beside(row.value(row.period)) if one.is_current]
    at, totals = rows.index(row), {at: total for total, parts in sums_in(rows, False).items() for _, at in parts}
    while at in totals and row not in statement.rows:
        at = totals[at]
        amounts = rows[at].first.value, rows[at].prior and rows[at].value(rows[at].base).amount
        lines = (one for index, one in enumerate(statement.rows) if one.base and index not in statement.sums)
        if any((one.first.value, one.value(one.base).amount) == amounts for one in lines):
            return True
    return False


def depreciation_rows(statement: PrimaryStatement) -> list[Row]:
    return [row for row in statement.rows if ROW_KINDS["depreciation"].names(row.label)]


def _is_depreciation(row: Row, statement: PrimaryStatement) -> bool:
    """Whether it is the cash flow statement's depreciation plus the amortization that is printed next to it."""
    rows = depreciation_rows(statement)
    parts = [value for one in rows[:3] if row.period and (value := one.value_in(row.period))]
    counts = range(min(2, len(parts)), len(parts) + 1) if parts else ()
    return any(confirms([row.value(row.period)], sum_of(parts[:count])) for count in counts)


def _is_about_depreciation(row: Row, statement: PrimaryStatement) -> bool:
    """Whether a note's row is close to all the cash flow statement's rows of depreciation and amortization."""
    parts = values_in(depreciation_rows(statement), row.period) if statement.kind == "cash_flow" and row.period else []
    whole = sum(one.amount for one in parts)
    return row.table.place.startswith("notes") and abs(abs(row.first.value or 0) - whole) < _CLOSE * whole
