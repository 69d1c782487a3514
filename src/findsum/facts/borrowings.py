"""Which of a balance sheet's liabilities are borrowings."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from findsum.facts.breakdown import Term, breakdown
from findsum.facts.concepts import CONCEPTS
from findsum.facts.primary import MOST_ROWS, PrimaryStatement
from findsum.facts.row_kinds import ROW_KINDS, RULES, has_telling_tag, plain_label, standard_tag
from findsum.facts.rows import Row
from findsum.facts.values import Value
from findsum.periods.calendar import Period

# An optional row is debt only if the filing's own total has it. An unsure one may be debt, or hold some.
Verdict = Literal["debt", "unsure", "optional", "other"]

_WITH_LEASES = re.compile(r"(?i)term obligations (?:and|&) \w+ lease")
_NO_NAME = re.compile(r"(?i)(?:other|related part\w+|affiliates?|(?:non.?)?(?:current|recourse)|(?:un)?secured|\W)*$")


@dataclass(frozen=True, slots=True)
class Liabilities:
    """`shows_current_debt` is false where the balance sheet has current liabilities, and no row of debt among them."""

    terms: dict[Verdict, list[Term]]
    shows_current_debt: bool

    def amounts(self, verdict: Verdict) -> list[Value]:
        """Those other than zero."""
        return [term.value for term in self.terms[verdict] if term.value.amount]


def liabilities_in(
    statement: PrimaryStatement, total_assets: Row, period: Period, financing: Sequence[Row]
) -> Liabilities | None:
    """All the rows of liabilities. None unless they add up to a printed total."""
    rows = statement.money_rows
    if total_assets not in rows:
        return None
    terms = _proved(statement, rows[rows.index(total_assets) + 1 :], total_assets, period) or _proved(
        statement, _claims_reread(statement, total_assets), total_assets, period
    )
    by_verdict: dict[Verdict, list[Term]] = {"debt": [], "unsure": [], "optional": [], "other": []}
    is_dealer = any(ROW_KINDS["dealer_liability"].names(term.row.label) for term in terms)
    for term in terms:
        if is_dealer and ROW_KINDS["repurchase_agreement"].names(term.row.label):
            by_verdict["unsure"].append(term)
        else:
            by_verdict["debt" if _was_lent(term.row, financing) else verdict_on(term.row)].append(term)
    closing = statement.concepts.get(CONCEPTS["current_liabilities"])
    current = rows[: rows.index(closing)] if closing and closing in rows else rows
    shown = any(term.row in current for term in (*by_verdict["debt"], *by_verdict["unsure"]))
    return Liabilities(by_verdict, shown) if terms else None


def _claims_reread(statement: PrimaryStatement, total_assets: Row) -> list[Row]:
    """With the rows of stock that were taken for counts of shares, and without a subtotal labelled as commitments."""
    rows = [row for table in statement.tables for row in table.rows]
    money = set(statement.money_rows)
    claims = (row for row in rows[rows.index(total_assets) + 1 :] if row in money or row.unit == "shares")
    return [row for row in claims if not row.label.lower().startswith("commitments")][:MOST_ROWS]


def _proved(statement: PrimaryStatement, claims: list[Row], total_assets: Row, period: Period) -> list[Term]:
    """Rows go by the totals that they are in, since a utility prints its equity before its debt."""
    found = {concept.id: row for concept, row in statement.concepts.items()}
    equity = (found.get("equity"), found.get("equity_including_noncontrolling"))
    repeats = (row for row in claims if row.first.value == total_assets.first.value)
    totals = found.get("liabilities_and_equity") or next(repeats, None), found.get("total_liabilities")
    wholes = (breakdown(claims[: claims.index(one)], one, period) for one in totals if one and one in claims)
    whole = next(filter(None, wholes), None) or breakdown(claims, total_assets, period)
    terms = whole.leaves(lambda term: term.row in equity or _is_debt_total(term)) if whole else ()
    return [term for term in terms if term.row not in equity and not _is_equity(term.row)]


def _was_lent(row: Row, financing: Sequence[Row]) -> bool:
    """Whether it is owed to a related party, whose cash in the financing activities is its change, or all of it."""
    is_related = ROW_KINDS["related_party"].names
    if not (is_related(row.label) and (owed := row.current)) or re.search(r"(?i)accrued|accounts|interest", row.label):
        return False
    flows = [one for one in financing if is_related(one.label)]
    lent = sum(value.amount for one in flows if (value := one.current))
    ever = sum(cell.value or 0 for one in flows for cell in one.cells.values())
    change = owed.amount - (row.prior.amount if row.prior else 0)
    return any(cash and abs(cash - amount) <= owed.step for cash, amount in ((lent, change), (ever, owed.amount)))


def _is_debt_total(term: Term) -> bool:
    """Whether a subtotal is labelled as debt, and holds no ordinary liability and no equity."""
    labels = " ".join(one.row.label for one in (term, *term.leaves()))
    named = ROW_KINDS["debt"].names(term.row.label) and verdict_on(term.row) == "debt"
    return named and not re.search(r"(?i)accounts payable|accrued (?!interest)|operating lease|equity", labels)


def _is_equity(row: Row) -> bool:
    """Whether a row that is in no total of equity is a deduction from equity."""
    is_deducted = all((cell.value or 0) <= 0 for cell in row.cells.values())
    return is_deducted and any(map(ROW_KINDS["equity"].names, (row.label, *row.groups[-1:])))


def verdict_on(row: Row) -> Verdict:
    """A label and a tag that contradict each other prove nothing."""
    debt, label = ROW_KINDS["debt"], row.label
    if "subject to compromise" in label.lower():
        return "unsure"
    if debt.names(label):
        contradicted = has_telling_tag(row) and not debt.tags(row) and not re.search(r"(?i)payable|debt|borrow", label)
        return "unsure" if contradicted or ROW_KINDS["partly_debt"].names(label) else "debt"
    if debt.rules_out(label):
        if debt.comes_first_in(label) and debt.tags(row):
            return "debt"
        if debt.comes_first_in(label) or RULES.plainly_debt.search(label):
            return "other" if has_telling_tag(row) and not debt.tags(row) else "unsure"
        return "other"
    if ROW_KINDS["like_debt"].names(label):
        return "debt" if _WITH_LEASES.search(label) and debt.tags(row) else "optional"
    if ROW_KINDS["debt_discount"].names(label) and (row.first.value or 0) < 0:
        return "debt"
    vague = ROW_KINDS["maybe_debt"].names(label)
    if any(map(debt.names, row.groups[-1:])) and (vague or debt.tags(row) or _NO_NAME.match(plain_label(label))):
        return "debt"
    if debt.tags(row):
        return "optional" if re.match(r"(?i)other .*(?:payable|liabilit)", label) else "debt"
    if vague:
        return "optional" if standard_tag(row) else "unsure"
    return "other"
