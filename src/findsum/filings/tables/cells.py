"""Data tables -> cells, each with its signed and scaled value."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, takewhile

from findsum.filings.tables.amounts import Amount
from findsum.filings.tables.cell_dates import dates_of
from findsum.filings.tables.currencies import column_currency, currency_of_sign, reporting_currency, stated_currency
from findsum.filings.tables.drafts import MOST_SHARES, Draft, PlacedSheet, infer_scales
from findsum.filings.tables.layout import Sheet
from findsum.filings.tables.scales import Scale, scale_in, states_unknown_scale, without_scale
from findsum.filings.tables.structure import Slot, Structure, read_structure
from findsum.filings.tables.units import is_unit_price, units_of
from findsum.filings.xbrl import Tagged, Xbrl
from findsum.language.currencies import DEFAULT_CURRENCY
from findsum.periods.dates import is_period
from findsum.records import GROUP_SEPARATOR, SECTIONS, Cell, Table, Unit, new_cell

_IN_CURRENCY = ("money", "per_share")
_DURATION = re.compile(r"(?i)\b(?:years\)|in years|term|life|age|days|ratio)\b|years\)")


def read_tables(sheets: Sequence[PlacedSheet], xbrl: Xbrl, fiscal_year: int | None) -> tuple[Table, ...]:
    drafts: list[Draft] = []
    structure: Structure | None = None
    signed = sum(any(e.amount and e.amount.currency for row in source.sheet.rows for e in row) for source in sheets)
    omits_currency = signed < len(sheets) / 3
    for source in sheets:
        structure = read_structure(source.sheet, structure if source.sheet.follows_table else None)
        drafts.append(_draft(source, structure, xbrl, drafts[-1] if drafts else None, omits_currency))
    infer_scales(drafts)
    reporting = reporting_currency(draft.currency for draft in drafts if draft.source.place == "statements")
    return tuple(_table(index, draft, fiscal_year, reporting) for index, draft in enumerate(drafts))


def _draft(
    source: PlacedSheet, structure: Structure, xbrl: Xbrl, previous: Draft | None, omits_currency: bool
) -> Draft:
    slots, sheet = structure.slots, source.sheet
    facts = [xbrl.tagged(slot.entry.fact) if slot.entry.fact is not None else None for slot in slots]
    stated = _stated_scales(structure, sheet)
    if sheet.follows_table and previous and previous.scale:
        stated.append(previous.scale)
    scale = _scale(stated, facts)
    stated_money = scale is not None and scale.money is not None
    tagged = [fact.unit if fact else None for fact in facts]
    units = units_of(slots, tagged, stated_money=stated_money or (omits_currency and source.is_financial))
    currency = _stated_currency(source, structure, facts)
    unknown_scale = not stated_money and source.place == "statements" and _has_unknown_scale(structure, sheet)
    if sheet.follows_table and previous:
        currency, unknown_scale = currency or previous.currency, unknown_scale or previous.unknown_scale
    return Draft(source, slots, facts, units, scale, currency, unknown_scale)


def _has_unknown_scale(structure: Structure, sheet: Sheet) -> bool:
    headers = (text for header in structure.headers for text in header.printed)
    return any(map(states_unknown_scale, (*sheet.above, *structure.remarks, *headers)))


def _stated_scales(structure: Structure, sheet: Sheet) -> list[Scale]:
    """The statements of scale that speak of the whole table, the nearest first."""
    printed = Counter([text for header in {slot.header: None for slot in structure.slots} for text in header.printed])
    most = max(printed.values(), default=0) if len(structure.headers) < 4 else len(structure.headers)
    general = (text for text, count in printed.items() if count > most / 2 and not _names_column(text))
    texts = (*structure.remarks, " ".join(structure.remarks), *general)
    return [scale for scale in (*map(scale_in, texts), sheet.stated_scale) if scale]


def _scale(stated: Sequence[Scale], facts: Sequence[Tagged | None]) -> Scale | None:
    """The table's scale: that of most of its tagged amounts, or else the first that is stated."""
    money = next((scale.money for scale in stated if scale.money is not None), None)
    shares = next((scale.shares for scale in stated if scale.shares is not None), None)
    if tagged := [fact.scale for fact in facts if fact and fact.unit == "money" and fact.scale is not None]:
        money = max(dict.fromkeys(tagged), key=tagged.count)
    return None if money is None and shares is None else Scale(money, shares)


def _stated_currency(source: PlacedSheet, structure: Structure, tagged: Sequence[Tagged | None]) -> str | None:
    """The table's currency, by its tags, its corner, the lines above it, or a header of its first column."""
    if code := next((one.currency for one in tagged if one and one.currency), None):
        return code
    said = (stated_currency(text, source.place == "statements") for text in (*structure.remarks, *source.sheet.above))
    headed = map(column_currency, structure.headers[0].printed if structure.headers else ())
    return next(filter(None, chain(said, headed)), None)


def _column_currencies(draft: Draft, reporting: str) -> dict[int, str]:
    """Each column's currency: by its last header, its first sign, or else the table's."""
    headers = {slot.column: slot.header.printed for slot in draft.slots}
    first = {
        one.column: one.entry.text for one in reversed(draft.slots) if one.entry.amount and one.entry.amount.currency
    }
    signs = {column: currency_of_sign(text, draft.currency or reporting) for column, text in first.items()}
    usual = draft.currency or (signs[min(signs)] if signs else reporting)
    if draft.currency and set(signs.values()) == {DEFAULT_CURRENCY} and min(signs) <= 1:
        signs = {}  # A template's "$" on the first column too does not overrule the caption.
    return {
        column: (printed and column_currency(printed[-1])) or signs.get(column, usual)
        for column, printed in headers.items()
    }


def _table(index: int, draft: Draft, fiscal_year: int | None, reporting: str) -> Table:
    place = draft.source.place
    # Inside a target section the caption is the prose that gets hidden, so no date may come from it.
    caption = "" if place in SECTIONS else draft.source.sheet.caption
    dates = [fact.context.end if fact else None for fact in draft.tagged]
    if None in dates:
        dates = [tagged or own for tagged, own in zip(dates, dates_of(draft.slots, caption, fiscal_year), strict=True)]
    return Table(index, place, draft.source.title, tuple(_cells(draft, dates, reporting)))


def _cells(draft: Draft, dates: Sequence[str | None], reporting: str) -> list[Cell]:
    has_money, in_cents = "money" in draft.units, _columns_in_cents(draft.slots)
    currencies: dict[int, str] = {}  # Worked out on first use, since most tags give their own.
    cells = []
    for slot, fact, unit, date in zip(draft.slots, draft.tagged, draft.units, dates, strict=True):
        entry, value, power, currency, start, tag = slot.entry, None, 0, None, None, None
        if (amount := entry.amount) and (fact or not entry.is_year) and (slot.column or slot.label != entry.text):
            if unit != "percent" and not amount.plain:
                if fact and fact.scale is not None and (unit or fact.scale > 0):
                    power = fact.scale
                else:
                    power = _power(slot, amount, unit, draft.scale, has_money, not fact and slot.column in in_cents)
            value = float(f"{amount.digits}e{power}")  # Via text: multiplying corrupts digits.
            value = 0.0 - value if amount.negative else value
            if unit in _IN_CURRENCY and not (fact and fact.currency):
                currencies = currencies or _column_currencies(draft, reporting)
                currency = currencies[slot.column]
                if amount.currency and not (entry.text[0] == "$" and currency in (DEFAULT_CURRENCY, draft.currency)):
                    currency = currency_of_sign(entry.text, currency)
            if draft.unknown_scale and not (fact or power) and unit not in ("percent", "per_share"):
                value = None
        else:
            unit = None
        if fact:
            start, currency, tag = fact.context.start, fact.currency or currency, fact.tag
        cells.append(
            new_cell(
                _row_name(slot.groups, slot.label), slot.header.name, entry.text, value, unit, power, date,
                slot.row, slot.column, start, currency, tag, entry.first.pdf_page,
            )
        )  # fmt: skip
    return cells


def _columns_in_cents(slots: Sequence[Slot]) -> set[int]:
    """Like "$", the cent sign is printed on a column's first row only."""
    first_row = takewhile(lambda slot: slot.row == 0, slots)
    return {slot.column for slot in first_row if slot.entry.amount and slot.entry.amount.scale == -2}


@lru_cache(maxsize=16)
def _row_name(groups: tuple[str, ...], label: str) -> str:
    return GROUP_SEPARATOR.join(filter(None, (*groups, label)))


def _power(slot: Slot, amount: Amount, unit: Unit | None, table: Scale | None, has_money: bool, in_cents: bool) -> int:
    """The power of ten of a figure that no tag scales."""
    if in_cents and not amount.currency:
        return -2
    if amount.scale is not None:
        return amount.scale
    if unit == "per_share":
        return 0
    power = _row_power(slot.label, slot.groups, unit)
    if power is None and unit == "money" and is_unit_price(slot):
        return 0
    if power is None:
        power = _column_power(slot.header.printed, unit, has_money)
    if power is None and table:
        power = _table_power(slot, amount, unit, table, has_money)
    if unit == "shares" and power and float(amount.digits) * 10**power > MOST_SHARES:
        return 0
    return power or 0


@lru_cache(maxsize=16)
def _row_power(label: str, groups: tuple[str, ...], unit: Unit | None) -> int | None:
    return _first_scale((label, *reversed(groups)), unit)


@lru_cache(maxsize=1024)
def _column_power(printed: tuple[str, ...], unit: Unit | None, has_money: bool) -> int | None:
    named = [text for text in printed[::-1] if unit or not has_money or _names_column(text)]
    return _first_scale([*named, " ".join(printed)] if unit else named, unit)


def _table_power(slot: Slot, amount: Amount, unit: Unit | None, table: Scale, has_money: bool) -> int | None:
    """The table's scale, where it is meant for this figure."""
    if unit is None and any(map(_names_duration, (*slot.groups, slot.label, slot.header.name))):
        return None
    power = table.money if unit == "money" else table.shares if unit == "shares" or not has_money else 0
    if power in (3, 6) and amount.decimals >= 2 and not (power == 6 and unit == "shares"):
        return 0  # Thousands and millions are not printed to the cent: this is a price or a ratio.
    if unit == "shares" and not power and table.money and _is_scaled_share_count(slot, float(amount.digits)):
        return table.money if float(amount.digits) < 2e4 else 3
    return power


@lru_cache(maxsize=4096)
def _names_duration(text: str) -> bool:
    return _DURATION.search(text) is not None


def _is_scaled_share_count(slot: Slot, printed: float) -> bool:
    """A caption like "dollars in millions" is silent on shares, but no such company has so few."""
    return (
        printed < 2e5
        and re.search(r"(?i)average", " ".join((*slot.groups, slot.label))) is not None
        and not re.search(r"(?i)anti", slot.label)
    )


@lru_cache(maxsize=4096)
def _names_column(text: str) -> bool:
    """A header like "Shares (in thousands)" speaks of its own column, and "(in thousands)" of the table."""
    return re.search(r"[A-Za-z]{3}.*\(", text) is not None and not is_period(without_scale(text))


def _first_scale(texts: Sequence[str], unit: Unit | None) -> int | None:
    for text in texts:
        if scale := scale_in(text):
            power = scale.money if unit == "money" else scale.shares
            if power is not None:
                return power
    return None
