"""Items that no row prints: shares, margins, sums and ratios of the rows that a claim names."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from itertools import combinations, groupby, permutations

from findsum.checking.candidates import Candidate, of_concept, of_item
from findsum.checking.names import Names
from findsum.facts import values
from findsum.facts.accounts import Accounts
from findsum.facts.concepts import TERMS, terms_in_order, terms_of
from findsum.facts.derivations import Operation, combined
from findsum.facts.flows import months_of_cash, netted_flows
from findsum.facts.items import LineItem
from findsum.facts.values import Value
from findsum.language.rules import Rules
from findsum.language.terms import specific
from findsum.reading.claims.record import Claim
from findsum.records import Unit

RULES = Rules(__file__)

_MOST_ROWS = 8
_MOST_ADDENDS = 3
# Measures that summaries work out, though statements do not print them: each with its concepts, operation and unit.
_MEASURES: dict[str, tuple[str, str, Operation, Unit | None]] = {
    "EBITDA": ("operating_income", "depreciation_and_amortization", values.total, "money"),
    "Current ratio": ("current_assets", "current_liabilities", lambda a, b: _ratio(a, b), None),
}


def measures(accounts: Accounts) -> Iterator[Candidate]:
    standard = accounts.standard
    for label, (first, second, operation, unit) in _MEASURES.items():
        if first in standard and second in standard and (label != "EBITDA" or _has_all_depreciation(accounts)):
            a, b = (
                of_concept(replace(standard[one], printed=dict(standard[one].values.items())))
                for one in (first, second)
            )
            names = Names(terms_of(label), frozenset(), terms_of(label))
            yield replace(_combined(a, b, operation, unit), label=label, names=names, stated=False, standard=False)


def _has_all_depreciation(accounts: Accounts) -> bool:
    """Whether the cash flow statement has no depreciation or amortization of assets outside the concept's rows."""
    own, statement = accounts.standard["depreciation_and_amortization"], accounts.statements.get("cash_flow")
    others = (row for row in (statement.rows if statement else ()) if row not in own.rows and row.first.value)
    return not any(RULES.written_off.match(row.label) for row in others)


def net_flows(accounts: Accounts) -> Iterator[Candidate]:
    flows = (item for activity in ("investing", "financing") for item in netted_flows(activity, accounts))
    return (replace(of_item(item), holds_changes=False) for item in flows)


def runway(accounts: Accounts) -> Iterator[Candidate]:
    if months := months_of_cash(accounts):
        cash = accounts.standard["cash"]
        item = replace(cash, concept=None, unit=None, printed={cash.period: months}, base=None)
        own = terms_of("operating outflow ; rate ; cash ; runway")
        yield Candidate(
            item, "Months of cash at the rate of operating outflow", Names(own, frozenset(), own | {"CASH"})
        )


def shares(
    claim: Claim,
    parts: Sequence[Candidate],
    tables: Mapping[int | None, list[Candidate]],
    standard: Mapping[str, LineItem],
) -> Iterator[Candidate]:
    """Of revenue, or for a tax of income before tax; and of the totals and revenues of the part's own table."""
    for part in _amounts(parts) if claim.of_a_whole else ():
        statement = standard.get("pretax_income" if "TAX" in part.names.own and "rate" in claim.name else "revenue")
        own = [one for one in (tables[part.table] if part.table is not None else ()) if _is_a_whole(one, part, claim)]
        names_another = claim.name & TERMS - part.names.around - {"REVENUE", "PRETAX"}
        for whole in [of_concept(statement), *own] if statement and not names_another else own:
            share = _combined(part, whole, _share, "percent")
            called = {"rate"} if "REVENUE" in part.names.own else {"margin", "rate"}
            names = part.names._replace(around=part.names.around | whole.names.own | called)
            yield replace(share, label=f"{part.label} as a share of {whole.label}", names=names)


def ratios(claim: Claim, named: Sequence[Candidate]) -> Iterator[Candidate]:
    """Of two lines of the statements: the one that the claim names first, over the other."""
    if claim.quantity.kind == "money" or claim.quantity.power > 0:
        return
    for first, second in permutations(_amounts([one for one in named if one.stated]), 2):
        if _each_named(claim, (first, second)) and _comes_first(claim, first, second):
            is_rate = claim.quantity.kind == "percent"
            both = _combined(first, second, _share, "percent") if is_rate else _combined(first, second, _ratio, None)
            yield _named(both, first, second, "over")


def sums(claim: Claim, named: Sequence[Candidate], tables: Mapping[int | None, list[Candidate]]) -> Iterator[Candidate]:
    """Of rows of one table, where they are all that the claim names there."""

    def add(whole: Candidate, addend: Candidate) -> Candidate:
        return _named(_combined(whole, addend, values.total, whole.item.unit), whole, addend, "plus")

    if claim.quantity.kind == "percent" and claim.measure != "change":
        return
    for table, rows in groupby(sorted(named, key=lambda one: one.table or 0), lambda one: one.table):
        amounts = _amounts([one for one in rows if one.table is not None])
        for addends in (found for count in range(2, _MOST_ADDENDS + 1) for found in combinations(amounts, count)):
            is_alike = len({(one.item.unit, one.item.rows[0].scope) for one in addends}) == 1
            if is_alike and _each_named(claim, addends) and _are_all(claim, addends, tables[table]):
                yield reduce(add, addends)


def _are_all(claim: Claim, addends: Sequence[Candidate], table: Sequence[Candidate]) -> bool:
    """Whether no other row is named too, or has an addend's name, as the current and the long-term part of one do."""
    covered = frozenset().union(*(one.names.own for one in addends))
    peers = (one for one in table if one not in addends and one.item.rows[0].scope == addends[0].item.rows[0].scope)
    named = [one.names.own for one in peers if one.names.own and specific(one.names.own) <= claim.name]
    is_left_out = any(specific(own) - covered or any(own == one.names.own for one in addends) for own in named)
    return not is_left_out and not (claim.name & TERMS - covered - addends[0].names.around)


def _comes_first(claim: Claim, first: Candidate, second: Candidate) -> bool:
    own, other = first.names.own - second.names.own, second.names.own - first.names.own
    return next((term in own for term in terms_in_order(claim.words) if term in own | other), False)


def _is_a_whole(whole: Candidate, part: Candidate, claim: Claim) -> bool:
    printed, name = whole.item.rows[0].first.row_name, specific(whole.names.own)
    is_total = RULES.a_total.search(printed) and (name <= claim.context or printed.lower() == "total")
    alike = whole.item.unit == part.item.unit and whole.item.rows[0].scope == part.item.rows[0].scope
    return alike and (name == {"REVENUE"} or bool(is_total))


def _amounts(rows: Sequence[Candidate]) -> list[Candidate]:
    return [one for one in rows if one.item.unit in ("money", "shares", None) and not one.holds_changes][:_MOST_ROWS]


def _each_named(claim: Claim, rows: Sequence[Candidate]) -> bool:
    """Each row must have a word of the claim that the others lack."""
    names = [specific(one.names.own) & claim.name for one in rows]
    return all(name.difference(*names[:at], *names[at + 1 :]) for at, name in enumerate(names))


def _named(both: Candidate, first: Candidate, second: Candidate, word: str) -> Candidate:
    names = Names(first.names.own | second.names.own, first.names.scope, first.names.around | second.names.around)
    return replace(both, label=f"{first.label} {word} {second.label}", names=names)


def _combined(first: Candidate, second: Candidate, operation: Operation, unit: Unit | None) -> Candidate:
    item = replace(combined(first.item, second.item, operation), unit=unit)
    is_company_wide = first.company_wide and second.company_wide
    return replace(first, item=item, printed_changes=(), standard=False, company_wide=is_company_wide, worked_out=True)


def _share(part: Value, whole: Value) -> Value | None:
    if whole.amount == 0 or part.cells == whole.cells:
        return None
    value = values.share(part, whole)
    return replace(value, amount=abs(value.amount) if part.amount >= 0 else -abs(value.amount))


def _ratio(first: Value, second: Value) -> Value | None:
    return values.ratio(first, second) if second.amount else None
