"""Data tables -> cells, each with its signed and scaled value."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from findsum.filings.cell_dates import dates_of
from findsum.filings.layout import Sheet
from findsum.filings.records import GROUP_SEPARATOR, SECTIONS, Cell, Table, Unit
from findsum.filings.scales import Scale, scale_in
from findsum.filings.structure import Spot, Structure, read_structure
from findsum.filings.units import is_unit_price, units_of
from findsum.filings.xbrl import Fact, Xbrl

_FINANCIAL_PLACE = re.compile(r"item[678]|mda|roo|liquidity|statements|notes")
_MOST_SHARES = 5e10  # No filer has more, so a count above this was printed in whole shares.


@dataclass(frozen=True, slots=True)
class PlacedSheet:
    sheet: Sheet
    place: str
    title: str


@dataclass(slots=True)
class _Draft:
    source: PlacedSheet
    spots: list[Spot]
    facts: list[Fact | None]
    units: list[Unit | None]
    scale: Scale | None

    def money(self) -> list[str]:
        """The digits of the amounts of money, as printed."""
        pairs = zip(self.spots, self.units, strict=True)
        return [spot.entry.amount.digits for spot, unit in pairs if unit == "money" and spot.entry.amount]


def read_tables(sheets: Sequence[PlacedSheet], xbrl: Xbrl, fiscal_year: int | None) -> tuple[Table, ...]:
    drafts: list[_Draft] = []
    structure: Structure | None = None
    for source in sheets:
        structure = read_structure(source.sheet, structure if source.sheet.follows_table else None)
        drafts.append(_draft(source, structure, xbrl, drafts[-1] if drafts else None))
    _infer_scales(drafts)
    return tuple(_table(index, draft, fiscal_year) for index, draft in enumerate(drafts))


def _draft(source: PlacedSheet, structure: Structure, xbrl: Xbrl, previous: _Draft | None) -> _Draft:
    spots, sheet = structure.spots, source.sheet
    facts = [xbrl.fact(spot.entry.fact) if spot.entry.fact is not None else None for spot in spots]
    printed = dict.fromkeys(text for spot in spots for text in spot.header.printed)
    general = (text for text in printed if not re.search(r"[A-Za-z]{3}.*\(", text))
    stated = [scale for text in (*structure.remarks, " ".join(structure.remarks), *general) if (scale := scale_in(text))]
    stated += [sheet.stated_scale] if sheet.stated_scale else []
    if sheet.follows_table and previous and previous.scale:
        stated.append(previous.scale)
    money = next((scale.money for scale in stated if scale.money is not None), None)
    shares = next((scale.shares for scale in stated if scale.shares is not None), None)
    if tagged := Counter(fact.scale for fact in facts if fact and fact.unit == "money"):
        money = tagged.most_common(1)[0][0]
    units = units_of(spots, stated_money=money is not None)
    units = [fact.unit if fact and fact.unit else unit for fact, unit in zip(facts, units, strict=True)]
    return _Draft(source, spots, facts, units, None if money is None and shares is None else Scale(money, shares))


def _infer_scales(drafts: list[_Draft]) -> None:
    """A table that states no scale takes that of the tables that print the same figures, or the one in force."""
    scales_of: dict[str, set[int]] = defaultdict(set)
    usual: Counter[int] = Counter()
    largest = 0.0
    for draft in drafts:
        if draft.scale and draft.scale.money is not None:
            printed = draft.money()
            for digits in filter(_is_telling, printed):
                scales_of[digits].add(draft.scale.money)
            usual[draft.scale.money] += len(printed)
            largest = max(largest, max(map(float, printed), default=0) * 10**draft.scale.money)
    for draft in drafts:
        if draft.scale and draft.scale.money is not None:
            continue
        printed = set(draft.money())
        standing = draft.source.sheet.standing_scale
        votes = Counter(scale for digits in sorted(printed) for scale in sorted(scales_of.get(digits, ())))
        money = None
        if votes and votes.most_common(1)[0][1] >= min(2, len(printed) / 4):
            money = votes.most_common(1)[0][0]
        elif _FINANCIAL_PLACE.match(draft.source.place):
            money = standing.money if standing else usual.most_common(1)[0][0] if usual else None
            if money and largest and max(map(float, printed), default=0) * 10**money > 2 * largest:
                money = None
        shares = draft.scale.shares if draft.scale else standing.shares if standing and standing.money == money else None
        draft.scale = Scale(money, shares)


def _is_telling(digits: str) -> bool:
    """Long enough that a second sighting is the same figure, not chance."""
    return len(digits.replace(".", "").strip("0")) >= 4


def _table(index: int, draft: _Draft, fiscal_year: int | None) -> Table:
    place = draft.source.place
    # Inside a target section the caption is the prose that gets hidden, so no date may come from it.
    dates = dates_of(draft.spots, "" if place in SECTIONS else draft.source.sheet.caption, fiscal_year)
    has_money = "money" in draft.units
    cells = []
    for spot, fact, unit, date in zip(draft.spots, draft.facts, draft.units, dates, strict=True):
        amount, value, power = spot.entry.amount, None, 0
        if amount and (fact or not spot.entry.is_year) and spot.column:
            if unit != "percent" and not amount.plain:
                power = fact.scale if fact and (unit or fact.scale > 0) else _power(spot, unit, draft.scale, has_money)
            value = float(f"{'-' * amount.negative}{amount.digits}e{power}") + 0.0  # Via text: multiplying corrupts digits.
        row_name = GROUP_SEPARATOR.join(filter(None, (*spot.groups, spot.label)))
        date = fact.date if fact and fact.date else date
        unit = unit if value is not None else None
        cells.append(Cell(row_name, spot.header.name, spot.entry.text, value, unit, power, date, spot.row, spot.column))
    return Table(index, place, draft.source.title, tuple(cells))


def _power(spot: Spot, unit: Unit | None, table: Scale | None, has_money: bool) -> int:
    amount = spot.entry.amount
    assert amount
    if amount.scale is not None:
        return amount.scale
    if unit == "per_share":
        return 0
    own = _first_scale((spot.label, *reversed(spot.groups)), unit)
    if own is None and unit == "money" and is_unit_price(spot):
        return 0
    if own is None:
        printed = spot.header.printed
        named = (text for text in printed[::-1] if unit or not has_money or re.search(r"[A-Za-z]{3}.*\(", text))
        own = _first_scale((*named, " ".join(printed)) if unit else tuple(named), unit)
    if own is None and table:
        own = table.money if unit == "money" else table.shares if unit == "shares" or not has_money else 0
    if unit == "shares" and own and float(amount.digits) * 10**own > _MOST_SHARES:
        return 0
    return own or 0


def _first_scale(texts: tuple[str, ...], unit: Unit | None) -> int | None:
    for text in texts:
        if scale := scale_in(text):
            power = scale.money if unit == "money" else scale.shares
            if power is not None:
                return power
    return None
