"""Lines that the statements lack, from untagged notes. Each is taken only where it ties to the statements."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from findsum.facts.concepts import CONCEPTS, Concept, Statement
from findsum.facts.items import LineItem
from findsum.facts.primary import PrimaryStatement
from findsum.facts.row_kinds import plain_label
from findsum.facts.rows import Row
from findsum.facts.stated import Stated, confirms
from findsum.facts.sums import sums_in
from findsum.facts.tags import tag_of
from findsum.facts.values import Value, sum_of

_DILUTED = re.compile(
    r"(?i)(?<!anti)(?<!anti-)dilut(?:ed|ion)|adjusted weighted|shares, as adjusted|(?:share|stock) equivalents"
    r"|equivalent shares"
)
_A_COUNT = re.compile(r"(?i)shares|\bunits\b|denominator|weighted")
_ANOTHER_COUNT = re.compile(r"(?i)pro.?forma|non-gaap|\bffo\b|funds from|class [a-z]\b(?! and)")
_EARNINGS = ("net_income_to_common", "net_income", "net_income_including_noncontrolling")
_OTHER_CLAIMS = 0.06  # The share of earnings that may go to other holders than the common shares.


def diluted_shares(found: Mapping[str, LineItem], stated: Stated) -> Row | None:
    """The row of diluted shares, in the scale in which earnings over them give the earnings per share."""
    own, per_share = found.get("shares_diluted"), found.get("eps_diluted")
    earnings = [item.current for name in _EARNINGS if (item := found.get(name)) and item.period]
    if not (per_share and per_share.period and per_share.current.amount):
        return None
    if own and tag_of(own.rows[0]):
        tag = tag_of(own.rows[0])
        rows = [row for row in stated.rows if (other := tag_of(row)) and tag and other.concept == tag.concept]
    else:
        named = (row for row in stated.rows if row.unit != "percent" and not tag_of(row) and _counts_diluted(row))
        rows = [one for row in (*(own.rows[:1] if own else ()), *named) if (one := _scaled(row, earnings, per_share))]
    rows = [row for row in rows if row.is_current and row.value_in(per_share.period)]
    if own and own.period and rows:
        first = rows[0].value(rows[0].period) if not tag_of(own.rows[0]) else own.current
        same = [row for row in rows if row.value(row.period).agrees_with(first) and len(row.cells) >= len(own.printed)]
        return min(same, key=lambda row: row.value(row.period).step, default=None)
    return max(rows, key=_likelihood, default=None)


def _counts_diluted(row: Row) -> bool:
    name = row.first.row_name
    basic = re.search(r"(?i)basic(?!.*dilut)", row.label)
    return bool(_DILUTED.search(name) and _A_COUNT.search(name)) and not (basic or _ANOTHER_COUNT.search(name))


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
            cells = {
                period: replace(cell, value=round((cell.value or 0) * 10.0 ** (power - cell.scale)), scale=power)
                for period, cell in row.cells.items()
            }
            return replace(row, cells=cells, unit="shares")
    return None


def tied_rows(
    statements: Mapping[Statement, PrimaryStatement], found: Mapping[str, LineItem], stated: Stated
) -> Iterator[tuple[Concept, Row]]:
    """Each missing concept that has a `noted_as`, with its row in the notes."""
    for concept in (one for one in CONCEPTS.values() if one.noted_as and one.id not in found):
        pattern, statement = re.compile(f"(?:{concept.noted_as})$", re.I), statements.get(concept.statement)
        rows = [row for row in stated.rows if row.unit == "money" and row.is_current and pattern.match(_name(row))]
        ties = _is_in_a_balance if concept.is_balance else _is_depreciation
        tied = (row for row in rows if statement and not tag_of(row) and row.base and ties(row, statement, stated))
        if row := next(tied, None):
            yield concept, row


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


def _is_depreciation(row: Row, statement: PrimaryStatement, stated: Stated) -> bool:
    """Whether it is the cash flow statement's depreciation plus the amortization that is printed next to it."""
    rows = [one for one in statement.rows if re.search(r"(?i)depreciation|amortization|depletion", one.label)]
    parts = [value for one in rows[:3] if row.period and (value := one.value_in(row.period))]
    return any(confirms([row.value(row.period)], sum_of(parts[:count])) for count in range(1, len(parts) + 1))
