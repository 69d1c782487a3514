"""Capital spending, from all its rows in the cash flow statement, and the free cash flow that it leaves."""

import re
from collections.abc import Mapping
from dataclasses import replace

from findsum.facts import values
from findsum.facts.breakdown import breakdown
from findsum.facts.concepts import CONCEPTS, Concept
from findsum.facts.derivations import derived_item
from findsum.facts.items import LineItem, Name
from findsum.facts.primary import PrimaryStatement
from findsum.facts.row_kinds import ROW_KINDS, plain_label, standard_tag
from findsum.facts.rows import Row
from findsum.facts.stated import values_in
from findsum.facts.values import sum_of

_CAPEX, _OTHER = CONCEPTS["capex"], CONCEPTS["other_capital_spending"]
_OTHER_ASSETS = re.compile(r"Leases|Intangible|Business|Investments|Securities|Loan|Receivable|Software")
_NAMES_ITS_KIND = re.compile(r"(?i)(?<!return on )invest|acqui|other,? net|purchases? of|(?:in|de)crease|change")
_DISCONTINUED = re.compile(r"(?i)(?:operating|investing).*discontinued|discontinued.*(?:operating|investing)")


def settle_spending(statement: PrimaryStatement) -> None:
    """Gives each kind of spending its row, or its several rows, of which none then passes for the whole."""
    is_financial = ROW_KINDS["financial_asset"].names
    rows = [row for row in statement.activity_rows("investing") if not is_financial(row.label)]
    own = statement.concepts.pop(_CAPEX, None)
    own = None if own and is_financial(own.label) else own
    partly = ROW_KINDS["partly_capital_spending"]
    mixed = [row for row in rows if (partly.names(row.label) or partly.tags(row)) and _is_paid(row)]
    if mixed and not (own and plain_label(own.label).lower() == "capital expenditures"):
        return
    capital = [row for row in rows if row not in mixed and _is_capital_spending(row)]
    if own and own not in capital and not (capital and ROW_KINDS["capital_spending"].rules_out(own.label)):
        capital = [row for row in rows if row in capital or row is own] if own in rows else [own]
    software = ROW_KINDS["software_spending"]
    other = [row for row in rows if row not in capital and _is_paid(row) and software.holds(row)]
    if own and own in capital and _is_called_capex(own, capital):
        capital, other = [own], [row for row in rows if row is not own and row in (*capital, *other)]
    deposits = [row for row in capital if ROW_KINDS["deposit_paid"].names(row.label)]
    if len(deposits) < len(capital):
        capital, other = [row for row in capital if row not in deposits], [*other, *deposits]
    inside = [part for row in capital for part in _parts_of(row, statement)]
    other = [row for row in other if row not in inside]
    for concept, parts in ((_CAPEX, capital), (_OTHER, other)):
        if len(parts) == 1 and parts[0] in statement.rows:
            statement.concepts[concept] = parts[0]
        elif parts:
            statement.summed[concept] = parts


def _parts_of(total: Row, statement: PrimaryStatement) -> list[Row]:
    """The rows that add up to a printed total, and those that add up to them."""
    addends = statement.sums.get(statement.rows.index(total), ()) if total in statement.rows else ()
    return [row for _, at in addends for row in (statement.rows[at], *_parts_of(statement.rows[at], statement))]


def _is_called_capex(row: Row, capital: list[Row]) -> bool:
    """Whether the filing gives that name, or that of its property and equipment at large, to this row alone."""
    return [one for one in capital if ROW_KINDS["all_property"].names(one.label)] == [row]


def spending_items(statement: PrimaryStatement, found: Mapping[str, LineItem], is_reit: bool) -> dict[str, LineItem]:
    """The spending that takes several rows, its total and free cash flow, as far as they can be proved."""
    single = [row for concept, row in statement.concepts.items() if concept in (_CAPEX, _OTHER)]
    counted = [*single, *(row for concept in (_CAPEX, _OTHER) for row in statement.summed.get(concept, ()))]
    if is_reit and not all(ROW_KINDS["improvement"].names(row.label) for row in counted):
        return {}  # Its rows of property may as well be purchases of buildings in operation.
    unclassed = [row for row in statement.activity_rows("investing") if row not in counted and is_unclassed(row)]
    found = {name: _without_periods_of(unclassed, item) for name, item in found.items()}
    investing, items = found.get("investing_cash_flow"), {}
    for concept in statement.summed:
        if investing and (item := _spent_on(concept, statement, investing)):
            items[concept.id] = item
    operating, capex, other = ({**found, **items}.get(one) for one in ("operating_cash_flow", "capex", _OTHER.id))
    if not capex or (_OTHER in statement.summed and not other):
        return items
    if other and capex.values:
        items["total_capital_spending"] = _total(capex, other)
    spending = items.get("total_capital_spending", capex)
    free = _free_cash_flow(statement, operating, spending) if operating else None
    return items | {"free_cash_flow": free} if free else items


def is_unclassed(row: Row) -> bool:
    """Whether neither the label nor the tag of an investing row shows it to be anything but capital spending."""
    heading = row.groups[-1] if row.groups and "activities" not in row.groups[-1].lower() else ""
    other = ROW_KINDS["other_investing"]
    named = other.names(row.label) or other.names(heading) or ROW_KINDS["capital_spending"].rules_out(row.label)
    return bool(row.label) and not (named or other.tags(row))


def _without_periods_of(rows: list[Row], item: LineItem) -> LineItem:
    """The item in the periods in which none of the rows has a payment."""
    paid = {period for period in item.values if any(one.amount < 0 for one in values_in(rows, period))}
    return replace(item, printed={period: value for period, value in item.printed.items() if period not in paid})


def _total(capex: LineItem, other: LineItem) -> LineItem:
    """A period in which the other rows are blank has capex alone."""
    spent = {}
    for period, value in capex.values.items():
        if more := other.values.get(period):
            spent[period] = values.total(value, more) if more.amount else value
        elif not any(row.value_in(period) for row in other.rows):
            spent[period] = value
    item = derived_item(CONCEPTS["total_capital_spending"], capex, spent, "capex + other_capital_spending")
    return replace(item, rows=[*capex.rows, *other.rows])


def _is_paid(row: Row) -> bool:
    return any((cell.value or 0) < 0 for cell in row.cells.values())


def _is_capital_spending(row: Row) -> bool:
    kind = ROW_KINDS["capital_spending"]
    if not _is_paid(row) or ROW_KINDS["software_spending"].names(row.label):
        return False
    heading = row.groups[-1] if row.groups and "activities" not in row.groups[-1].lower() else ""
    longest = 8 if ROW_KINDS["all_property"].names(heading) else 3
    unnamed = len(plain_label(row.label).split()) <= longest and not _NAMES_ITS_KIND.search(row.label)
    return kind.holds(row, heading if unnamed else "") or (
        kind.names(row.label) and not _OTHER_ASSETS.search(standard_tag(row))
    )


def _spent_on(concept: Concept, statement: PrimaryStatement, investing: LineItem) -> LineItem | None:
    """The sum of its rows, in each period in which the investing rows add up."""
    spent, parts = {}, statement.summed[concept]
    for period in investing.values:
        whole = breakdown(statement.activity_rows("investing"), investing.rows[0], period)
        terms = whole.leaves(lambda term: term.row in parts) if whole else ()
        paid = [term.value for term in terms if term.row in parts]
        if paid and (total := sum_of([one for one in paid if one.amount] or paid[:1])).amount <= 0:
            spent[period] = total
    item, name = derived_item(concept, investing, spent, "the sum of its rows"), concept.label.lower()
    return replace(item, name=Name(name, name), sign=-1, rows=parts) if spent else None


def _free_cash_flow(statement: PrimaryStatement, operating: LineItem, spending: LineItem) -> LineItem | None:
    """None for a period whose operating cash flow has discontinued operations in it, as their spending is not given."""
    mixed = [row for row in statement.money_rows if _DISCONTINUED.search(row.first.row_name)]
    mixed = [] if re.search(r"(?i)(?<!dis)continuing", operating.rows[0].label) else mixed
    free = {}
    for period, value in operating.values.items():
        if period in spending.values and not any(one.amount for row in mixed if (one := row.value_in(period))):
            free[period] = values.difference(value, spending.values[period])
    formula = f"operating_cash_flow - {spending.concept}"
    return derived_item(CONCEPTS["free_cash_flow"], operating, free, formula) if free else None
