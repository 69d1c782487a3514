"""The filing's line items, each with the terms by which a claim could name it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby

from findsum.checking.names import Names
from findsum.facts.accounts import Accounts
from findsum.facts.concepts import SIGNED_TERMS, TERMS, terms_of
from findsum.facts.items import LineItem
from findsum.facts.tables import ReadTable
from findsum.facts.tags import members_of
from findsum.facts.values import Value
from findsum.language.labels import tidy
from findsum.language.lexicon import CHANGE_HEADER, polarity_of
from findsum.language.rules import Rules
from findsum.language.terms import GENERIC, Terms
from findsum.records import GROUP_SEPARATOR

RULES = Rules(__file__)

_BALANCES = frozenset({"RECEIVABLES", "PAYABLES", "INVENTORY", "DEFERRED_REVENUE"})
_DATING = terms_of("balance beginning")
_OF_THE_PARENT = terms_of("attributable available applicable common stockholders")
_MINORITY = terms_of("noncontrolling minority")


@dataclass(slots=True, eq=False)
class Candidate:
    """An item under one name. A row as printed has its `table`; an item as our own summaries name it has none."""

    item: LineItem
    label: str
    names: Names
    table: int | None = None
    stated: bool = False  # In the primary statements.
    standard: bool = False  # The whole company's figure for a concept.
    company_wide: bool = False  # It is that, or a row that repeats it.
    worked_out: bool = False  # By the checker, of other rows.
    holds_changes: bool = False
    is_unclear: bool = False  # Every column of its table is headed as a change, so some may be levels.
    sign_of_a_rise: int = 0  # For those: a cash flow statement prints a rise in an asset as negative.
    printed_changes: Sequence[Value] = ()

    @property
    def place(self) -> tuple[int, int]:
        """Its table and row."""
        return self.item.rows[0].table.id, self.item.rows[0].first.row

    @property
    def is_total(self) -> bool:
        return _is_total(self.item.rows[0].label)

    def polarity(self, value: Value) -> int:
        """1 for a profit and -1 for a loss. 0 where a sign can mean either a loss or a deduction."""
        signed = self.names.own & (SIGNED_TERMS | {"EQUITY", "WORKING_CAPITAL"})
        if not (signed and value.amount and self.item.unit) or self.holds_changes:
            return 0
        if self.item.concept and self.item.statement != "other" and self.table is None:
            return 1 if self.item.sign * value.amount > 0 else -1
        unsigned = polarity_of(self.item.name.plus) < 0 and all(one.amount >= 0 for one in self.item.printed.values())
        return -1 if value.amount < 0 or unsigned else 1


def candidates_of(accounts: Accounts) -> list[Candidate]:
    by_table = groupby(accounts.rows, lambda item: item.rows[0].table.id)
    rows = [one for table, items in by_table for one in _of_table(list(items), accounts.tables[table])]
    standard = [of_concept(item) for item in accounts.standard.values()]
    return [*standard, *map(of_item, dict.fromkeys((*accounts.items, *accounts.scoped))), *rows]


def of_item(item: LineItem) -> Candidate:
    """Under the name that our own summaries give it, which is often fuller than its row's."""
    sides = item.names if item.period else None
    scope = terms_of(f"{item.name.within} ; {item.scope or ''}") - TERMS - GENERIC
    own, label = terms_of(" ; ".join(sides or [item.name.plus])), f"{item.name.within}, {item.name.plus}".strip(", ")
    scope = scope if item.scope else scope - own
    names = Names(own, scope, own | scope | terms_of(item.name.within))
    moves = item.statement == "cash_flow" and _holds_changes(item.name.plus, own, in_cash_flows=True)
    return Candidate(item, _capitalised(label), names, None, item.statement != "other", holds_changes=moves)


def of_concept(item: LineItem) -> Candidate:
    """Under the standard name of its concept."""
    assert item.concept
    printed, own = of_item(item), terms_of(item.concept.label)
    own = own - terms_of("diluted") if item.concept.id == "eps_diluted" else own
    names = Names(
        own, frozenset(), own | printed.names.around | terms_of("diluted" * (item.concept.id == "eps_diluted"))
    )
    if item.concept.id == "net_income":
        names = names._replace(around=names.around | _OF_THE_PARENT)
    return replace(printed, label=item.concept.label, names=names, stated=True, standard=True, company_wide=True)


def _capitalised(label: str) -> str:
    return label[:1].upper() + label[1:]


def _of_table(items: Sequence[LineItem], table: ReadTable) -> list[Candidate]:
    about = terms_of(table.table.title) | terms_of(table.caption.text[-250:] if table.table.title else "")
    compared = {item.rows[0].first.row for item in items if len(item.printed) > 1 and not item.rows[0].holds_changes}
    found = [
        _of_row(item, label, table, about)
        for item, label in zip(items, _labels(items, table.table.title), strict=True)
        # A row's own figures show which two periods its printed change is between.
        if not (item.rows[0].holds_changes and item.rows[0].first.row in compared)
    ]
    # A table of bare names, such as regions, is about whichever concept it adds up to.
    bare = [one for one in found if not one.names.own & TERMS and not one.stated]
    wholes = [one for one in found if one.item.concept and (one in bare or _is_total(one.item.rows[0].label))]
    terms = {one.item.concept.term for one in wholes if one.item.concept and one.item.concept.term}
    for one in bare if terms else ():
        one.names = one.names._replace(around=one.names.around | terms)
    return found


def _labels(items: Sequence[LineItem], title: str) -> Iterator[str]:
    """ "Total" and "Percent of revenue" take their name from the rows above."""
    above = ""
    for row in (item.rows[0] for item in items):
        if terms_of(row.label):
            above = row.label
        else:
            above = (" ".join(row.groups[-1:]) if _is_total(row.label) else above) or title
        yield above


def _of_row(item: LineItem, label: str, table: ReadTable, about: Terms) -> Candidate:
    row, cell = item.rows[0], item.rows[0].first
    columns, own = terms_of(row.scope), terms_of(tidy(label)) or terms_of(label)
    # A row that names only a date, as in a roll-forward, is about what its column or its table names.
    own = own if own - _DATING else own | (columns or terms_of(table.table.title))
    own = own - _OF_THE_PARENT if "NET_INCOME" in own and not own & _MINORITY else own
    own = own if own & TERMS or item.statement != "other" else own | columns & TERMS - {"EQUITY"}
    groups = terms_of(" ; ".join(row.groups)) if item.statement == "other" else frozenset()
    scope = (groups | columns | terms_of(item.scope or "")) - TERMS - GENERIC - (own if not members_of(row) else set())
    tagged = terms_of(RULES.word_start.sub(" ", cell.tag.concept.rpartition(":")[2])) if cell.tag else set()
    shown = ", ".join([*row.groups[-1:], tidy(label)] if scope else [tidy(label)])
    in_cash_flows = table.kind == "cash_flow"
    return Candidate(
        item,
        f"{shown} ({row.scope})" if columns else shown,
        Names(own, scope, own | scope | terms_of(cell.row_name) | columns | about | tagged),
        table.table.id,
        stated=item.statement != "other",
        holds_changes=row.holds_changes or _holds_changes(cell.row_name, own, in_cash_flows),
        is_unclear=row.holds_changes and all(one.holds_changes for one in table.rows),
        sign_of_a_rise=_sign_of_a_rise(cell.row_name)
        if in_cash_flows
        else int(_is_signed_change(row.scope, f"{label} {row.label}")),
        printed_changes=[Value.of(table.table.id, one) for one in row.printed_changes],
    )


def _holds_changes(row_name: str, own: Terms, in_cash_flows: bool) -> bool:
    label = row_name.rpartition(GROUP_SEPARATOR)[2]
    if own & SIGNED_TERMS and in_cash_flows:
        return False
    return bool(RULES.a_move.search(label) or (in_cash_flows and (own & _BALANCES or RULES.a_move.search(row_name))))


@lru_cache(maxsize=4096)
def _is_signed_change(scope: str, label: str) -> bool:
    """Whether a positive figure is a rise, and not a favourable change or the size of a fall."""
    words = f"{scope} {label}".lower()
    is_one_sided = RULES.one_sided.search(words)
    return bool(CHANGE_HEADER.search(words)) and not is_one_sided


def sign_of_a_change(printed: Value, label: str) -> int:
    """Which way a printed change goes, where its sign can be trusted."""
    is_signed = _is_signed_change(printed.cells[0][1].column_name, label)
    return ((printed.amount > 0) - (printed.amount < 0)) * is_signed


def _is_total(label: str) -> bool:
    return not label or label.lower().startswith(("total", "subtotal", "consolidated"))


def _sign_of_a_rise(row_name: str) -> int:
    label = row_name.lower().rpartition(GROUP_SEPARATOR)[2]
    if RULES.change_in_cash.search(label):
        return -1 if "decrease" in label and "increase" not in label else 1
    if not RULES.a_move.search(row_name) or "cash used" in label:
        return 0
    return bool(RULES.liability.search(label)) - bool(RULES.asset.search(label))
