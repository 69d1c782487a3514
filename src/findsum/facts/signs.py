"""The sign that turns a row's printed figures into XBRL's: a loss or an outflow negative, and a cost positive."""

import re
from collections.abc import Mapping, Sequence

from findsum.facts.concepts import CONCEPTS, Concept
from findsum.facts.rows import Row
from findsum.facts.values import step_of
from findsum.language.labels import by_sign, tidy
from findsum.language.lexicon import polarity_of

_CREDIT = re.compile(r"benefit|credit(?! loss)|recover|reversal|refund|(?<!credit )(?<!loan )\bloss\b(?!.*income)")


def signs_of(concepts: Mapping[Concept, Row], rows: Sequence[Row]) -> dict[Concept, int]:
    """For the concepts of a statement with these `rows`."""
    signs = {concept: sign_of(concept, row) for concept, row in concepts.items()}
    brackets = any((cell.value or 0) < 0 for row in rows for cell in row.cells.values())
    net_income = concepts.get(CONCEPTS["net_income"])
    for concept, row in concepts.items():
        if _by_tag(concept, row):
            continue
        if concept.statement == "cash_flow" and concept.sign == "result" and brackets:
            signs[concept] = 1  # Its label may be left over from a year when the flow went the other way.
        elif concept.statement == "income" and concept.sign == "cost":
            signs[concept] = _by_arithmetic(row, rows) or signs[concept]
        elif concept.unit == "per_share" and net_income:
            signs[concept] = _like_earnings(row, net_income, signs[CONCEPTS["net_income"]]) or signs[concept]
    return signs


def _like_earnings(per_share: Row, net_income: Row, sign: int) -> int:
    """Amounts per share that are printed without signs take net income's. 0 where that cannot tell."""
    earned = [sign * (cell.value or 0) for cell in net_income.cells.values()]
    if any((cell.value or 0) < 0 for cell in per_share.cells.values()):
        return 0
    return (min(earned) > 0) - (max(earned) < 0)


def sign_of(concept: Concept, row: Row) -> int:
    """From the row alone."""
    printed = [cell.value or 0 for cell in row.cells.values()]
    if concept.id == "other_capital_spending" and min(printed, default=0) < 0:
        return -1  # Brackets mark a payment, even if one year's refund of deposits outweighs them all.
    if concept.sign == "size":
        return -1 if sum(printed) < 0 else 1
    if sign := _by_tag(concept, row):
        return sign
    if concept.sign == "cost":
        return -1 if concept.statement == "cash_flow" else _of_a_cost(row.label, printed)
    return _of_a_result(row.label, printed) if concept.sign == "result" else 1


def _by_tag(concept: Concept, row: Row) -> int:
    """0 without a tag. A result in brackets is negative although its filer forgot to tag it so."""
    cell = next((one for one in (row.first, *row.cells.values()) if one.tag and one.value), None)
    if not (cell and cell.tag and cell.value):
        return 0
    if concept.sign != "cost" and cell.value < 0 and not _is_reversed(row.label):
        return 1
    return 1 if cell.tag.negative == (cell.value < 0) else -1


def _is_reversed(label: str) -> bool:
    """As in "Net (income) loss"."""
    plus, minus = by_sign(tidy(label).lower())
    return minus is not None and polarity_of(plus) < 0 < polarity_of(minus)


def _of_a_result(label: str, printed: list[float]) -> int:
    unsigned_loss = min(printed) >= 0 and polarity_of(label) < 0 and "(" not in tidy(label)
    return -1 if unsigned_loss or _is_reversed(label) else 1


def _of_a_cost(label: str, printed: list[float]) -> int:
    plus, minus = by_sign(tidy(label).lower())
    if minus not in (None, plus):
        return -1 if _CREDIT.search(plus) else 1
    negative = sum(printed) < 0
    return (1 if negative else -1) if _CREDIT.search(plus) else (-1 if max(printed) <= 0 else 1)


def _by_arithmetic(row: Row, rows: Sequence[Row]) -> int:
    """Labels cannot be trusted on the sign of a tax, but the results above and below it can. 0 if none fit."""
    at = rows.index(row)
    above, below = rows[max(0, at - 5) : at][::-1], rows[at + 1 : at + 3]
    for period, cell in row.cells.items():
        slack = 1.01 * step_of(cell)
        for before, after in ((a, b) for a in above for b in below if period in a.cells and period in b.cells):
            taken = _result(before) * before.value(period).amount - _result(after) * after.value(period).amount
            if cell.value and abs(cell.value) > slack and abs(abs(taken) - abs(cell.value)) <= slack:
                return 1 if taken * cell.value > 0 else -1
    return 0


def _result(row: Row) -> int:
    return _of_a_result(row.label, [cell.value or 0 for cell in row.cells.values()])
