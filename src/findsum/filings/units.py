"""What a figure measures, judged from its signs, its names and the rest of its column."""

import re
from collections import defaultdict
from functools import lru_cache

from findsum.filings.amounts import Amount
from findsum.filings.dates import is_period
from findsum.filings.records import Unit
from findsum.filings.scales import without_scale
from findsum.filings.structure import Spot

_RATE_IN_LABEL = re.compile(r"(?i)\$ ?[\d.]+[^;)]{0,30}per (?:\w+ ){0,2}(?:share|unit)|\d ?%|par value per share")
_PER_SHARE = re.compile(
    r"(?i)\bper[- ](?:[\w-]+ ){0,4}(?:share|unit|ads)\b|\bEPS\b|(?:exercise|stock|share|market|closing|strike|conversion) price"
    r"|price paid|grant[- ]date fair value|average (?:\w+ ){0,3}(?:fair value|price)$|^(?:high|low)$"
)
_SHARE_COUNT = re.compile(
    r"(?i)^(?:total |basic |diluted |basic and diluted |adjusted |non-gaap )*(?:weighted[- ]+average|average|number of)\b.*\b(?:shares?|units|stock)\b"
    r"|^(?:\w+ ){0,3}shares\b(?! (?:re)?purchased| withheld| issued (?:for|under|in|to))|shares (?:used|outstanding)|^denominator"
    r"|\b(?:anti-?)?dilutive\b|\(in shares\)|\(shares\)|stock outstanding"
)
_SHARE_COLUMN = re.compile(r"(?i)\b(?:shares|options|warrants|[RP]SUs?|(?:stock|share|of) units|number (?:outstanding|exercisable))\b")
_MONEY_COLUMN = re.compile(r"(?i)\$|\b(?:amounts?|value|dollars?|cost|capital|expense|proceeds)\b")
_PERCENT_COLUMN = re.compile(r"(?i)(?<![\d ])%|(?:^|\D )%|\bpercent(?:age)?\b|\b(?:yield|(?:interest|average|tax) rate)s?$")
_PERCENT_ROW = re.compile(r"(?i)%|\bpercent(?:age)?\b(?![- ](?:of[- ]completion|rent|depletion|notes|senior|deb))")
_RATE_ROW = re.compile(r"(?i)\b(?:rate|margin|yield|volatility|ratio|growth)$|^return on")
_NOT_MONEY = re.compile(
    r"(?i)\bnumber of\b|\b(?:headcount|count|ratio|square f[eo]+t(?:age)?|sq\.? ?ft|acres|tons|tonnes|barrels|gallons|ounces"
    r"|m*(?:bbls?|boe|cfe?|btu)|[kmg]wh?|asms?|rpms?)\b|\(in (?:years|days|months)\)|\((?:years|days|months|#)\)"
    r"|\b(?:li[fv]es?|term|period) \(?(?:in )?years|average (?:\w+ ){0,3}(?:life|term)\b|^days |^(?:total )?(?:employees|stores|units|age)$"
)
_UNIT_PRICE = re.compile(r"(?i)\bper (?!\w+ (?:tax|books|financial|statement))[a-z]|\$ ?/|\baverage (?:\w+ ){0,3}(?:price|fare)|\bARPU\b")


def units_of(spots: list[Spot], stated_money: bool) -> list[Unit | None]:
    columns: dict[tuple[int, int], list[Amount]] = defaultdict(list)
    for spot in spots:
        if spot.entry.amount:
            columns[spot.band, spot.column].append(spot.entry.amount)
    any_currency = any(amount.currency for amounts in columns.values() for amount in amounts)
    with_currency = {key for key, amounts in columns.items() if any(amount.currency for amount in amounts)}
    in_percent = {key for key, amounts in columns.items() if key not in with_currency and _is_percent_column(amounts)}
    last_signed: dict[tuple[int, int], tuple[Amount, tuple[str, ...]]] = {}
    units: list[Unit | None] = []
    for spot in spots:
        amount, key = spot.entry.amount, (spot.band, spot.column)
        if amount is None or amount.plain:
            units.append(None)
            continue
        signed, groups = last_signed.get(key, (amount, ()))
        under_percent = signed.percent and _decimals(signed) == _decimals(amount) > 0 and groups == spot.groups
        is_money = key in with_currency or (stated_money and not any_currency)
        units.append(_unit(spot, amount, key in in_percent or under_percent, is_money, any_currency))
        if amount.currency or amount.percent:
            last_signed[key] = amount, spot.groups
    return units


def is_unit_price(spot: Spot) -> bool:
    """Dollars a barrel or a seat: money, but the table's scale is not meant for it."""
    amount = spot.entry.amount
    if _names_price(spot.label) or _names_price(spot.header.name):
        return True
    return bool(amount and _decimals(amount) >= 2 and any(map(_names_price, spot.groups)))


@lru_cache(maxsize=4096)
def _names_price(text: str) -> bool:
    return _UNIT_PRICE.search(_bare(text)) is not None and not re.search(r"(?i)\bshares?\b|\bannum\b", text)


def _unit(spot: Spot, amount: Amount, among_percents: bool, among_money: bool, any_currency: bool) -> Unit | None:
    if amount.percent:
        return "percent"
    row, column = _row_kind(spot.label), _column_kind(spot.header.name)
    group = next(filter(None, map(_row_kind, reversed(spot.groups))), None)
    small = "," not in spot.entry.text
    priced = _decimals(amount) >= 2 or amount.digits == "0" or amount.scale == -2
    if column == "per_share" and (small or priced):
        return "per_share"
    if not amount.currency:
        if small and (column == "percent" or among_percents or (row or group) == "percent"):
            return "percent"
        if column == "shares" and not (priced and "per_share" in (row, group)):
            return "shares"
        if column in (None, "period") and (row == "shares" or (group == "shares" and row is None and not _names_money(spot.label))):
            return "shares"
    if "per_share" in (row, group) and priced:
        return "per_share"
    if amount.currency:
        return "money"
    if "count" in (row, column) or (group == "count" and row is None) or (row == "rate" and small and _decimals(amount) >= 2):
        return None
    return "money" if among_money or column == "money" or (any_currency and column == "change") else None


def _names_money(label: str) -> bool:
    return re.match(r"(?i)net |\(?(?:income|loss|earnings)|comprehensive|other comprehensive|(?:cash )?dividends|total (?:assets|debt)", label) is not None


@lru_cache(maxsize=4096)
def _bare(text: str) -> str:
    return _RATE_IN_LABEL.sub("", without_scale(text))


@lru_cache(maxsize=4096)
def _row_kind(label: str) -> str | None:
    text = _bare(label)
    if _SHARE_COUNT.search(text) and not re.search(r"(?i)price|fair value|par value|authorized|\bcost\b", text):
        return "shares"
    if _PER_SHARE.search(text):
        return "per_share"
    if _PERCENT_ROW.search(text):
        return "percent"
    if _NOT_MONEY.search(text):
        return "count"
    return "rate" if _RATE_ROW.search(text) else None


@lru_cache(maxsize=4096)
def _column_kind(name: str) -> str | None:
    if is_period(name):
        return "period"
    if _PERCENT_COLUMN.search(name):
        return "percent"
    if _PER_SHARE.search(name):
        return "per_share"
    money = [match.end() for match in _MONEY_COLUMN.finditer(name)]
    shares = [match.end() for match in _SHARE_COLUMN.finditer(name)]
    if re.search(r"(?i)\b(?:life|term|years\))(?: \(.*\))?$", name) and not re.search(r"(?i)long|short", name):
        return "count"
    if shares and (not money or (shares[-1] > money[-1] and not re.search(r"(?i)(?:value|cost|amount) of", name))):
        return "shares"
    if _NOT_MONEY.search(name):
        return "count"
    if money:
        return "money"
    return "change" if re.search(r"(?i)change|increase|decrease|variance", name) else None


def _is_percent_column(amounts: list[Amount]) -> bool:
    """Many tables print the sign on the first row and the total only."""
    first = next((amount for amount in amounts if amount.digits != "0" or amount.percent), None)
    return first is not None and first.percent


def _decimals(amount: Amount) -> int:
    return len(amount.digits.partition(".")[2])
