"""What a figure measures, judged from its signs, its names and the rest of its column."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

from findsum.filings.tables.amounts import Amount
from findsum.filings.tables.scales import without_scale
from findsum.filings.tables.structure import Slot
from findsum.periods.dates import is_period
from findsum.records import Unit

_RATE_IN_LABEL = re.compile(r"(?i)\$ ?[\d.]+[^;)]{0,30}per (?:\w+ ){0,2}(?:share|unit)|\d ?%|par value per share")
# These are searched for in lower-case text, which is several times as fast as ignoring case.
_PER_SHARE = re.compile(
    r"\bper[- ](?:[\w-]+ ){0,4}(?:share|unit|ads)\b|\beps\b|(?:exercise|stock|share|market|closing"
    r"|strike|conversion) price"
    r"|price paid|grant[- ]date fair value|average (?:\w+ ){0,3}(?:fair value|price)$"
    r"|fair value of (?:\w+ )?(?:options|awards) granted|grant price"
    r"|(?:^|\b(?:period|ended|bid|ask|prices?|\d{4}) )(?:high|low)(?: (?:close|bid|ask|\$))?$"
)
_SHARE_COUNT = re.compile(
    r"^(?:total |basic |diluted |basic and diluted |adjusted |non-gaap )*(?:weighted[- ]+average"
    r"|average|number of)\b.*\b(?:shares?|units|stock)\b"
    r"|^(?:(?:common|ordinary|basic|diluted|total|class \w|potential|incremental) )*shares(?:$|[,:]"
    r"| ?[-–—(]| of | issuable| available| issued(?: and outstanding)?$)"
    r"|shares (?:used|outstanding)|^denominator|share equivalents?|(?:options|units|warrants|[rp]sus"
    r"|shares) (?:granted|exercised|vested|forfeited|subscribed|issuable)$|incremental shares"
    r"|dilut\w+ securities|(?:shares|stock) reserved"
    r"|\b(?:anti-?)?dilutive\b|\(in shares\)|\(shares\)|stock outstanding"
)
_AVERAGE_SHARES = re.compile(r"(?i)weighted[- ]+average (?:number of )?(?:\w+ ){0,3}shares")
_SHARE_COLUMN = re.compile(
    r"\b(?:shares|options|warrants|[rp]sus?|(?:stock|share|of) units"
    r"|number (?:outstanding|exercisable|of \w* ?(?:awards|rights))|stock outstanding)\b"
)
_AWARD_ROW = re.compile(
    r"(?i)(?:(?:options|shares|units|awards|warrants|[RP]SUs) )?(?:granted|vested|forfeited|exercised"
    r"|cancell?ed|expired)"
)
_AWARD_PRICE = re.compile(r"(?i)(?<!aggregate )(?<!total )fair value|price|average (?:exercise|grant)")
_ACCOUNT = re.compile(
    r"(?i)\b(?:assets?|liabilit\w+|expenses?|costs?|revenues?|income|loss|tax(?:es)?|payables?"
    r"|receivables?|payments|cash|allowance)\b"
)
_MONEY_COLUMN = re.compile(
    r"\$|\b(?:amounts?|value|dollars?|cost|capital|expense|proceeds|salary|bonus|fees|compensation"
    r"|deficit|earnings)\b"
)
_PERCENT_COLUMN = re.compile(
    r"(?<![\d $])%|(?:^|\D |\d{4} )%| %$|\bpercent(?:age)?\b|\b(?:yield|(?:interest|average|tax) rate)s?$"
)
_PERCENT_ROW = re.compile(r"%|\bpercent(?:age)?\b(?![- ](?:of[- ]completion|rent|depletion|notes|senior|deb))")
_RATE_ROW = re.compile(r"\b(?:rate|margin|yield|volatility|ratio|growth)$|^return on")
_NOT_MONEY = re.compile(
    r"\bnumber of\b|\b(?:headcount|count|ratio|square f[eo]+t(?:age)?|sq\.? ?ft|acres|tons|tonnes"
    r"|barrels|gallons|ounces"
    r"|m*(?:bbls?|boe|cfe?|btu)|[kmg]wh?|asms?|rpms?|(?:seat|passenger) miles)\b"
    r"|\bin (?:years|days|months|miles|hours)\)?$|\((?:years|days|months|miles|hours|#)\)"
    r"|\b(?:li[fv]es?|term|period) \(?(?:in )?years|average (?:\w+ ){0,3}(?:life|term)\b|^days "
    r"|^(?:total )?(?:employees|stores|units|age)$"
)
# Each pattern for rows needs one of these, and most labels have none. Without (?i) it is ten times as fast.
_MAY_HAVE_A_KIND = re.compile(
    r"share|unit|stock|denominator|option|warrant|sus|dilut|per|eps|price|fair value|high|low\b|%|\bnumber|count\b"
    r"|ratio\b|sq|acres|ton|barrels|gallons|ounces|bbl|boe|cf|btu|wh?\b|asm|rpm|miles|years|days|months|hours|#"
    r"|average|employees|stores|age\b|rate\b|margin|yield|volatility|growth|return on"
)
_UNIT_PRICE = re.compile(
    r"(?i)\bper (?!\w+ (?:tax|books|financial|statement))[a-z]|\$ ?/|\baverage (?:\w+ ){0,3}(?:price|fare)|\bARPU\b"
)

_Kinds = tuple[str | None, str | None, str | None]  # What a figure's row, group and column are named for.


@dataclass(slots=True)
class _Column:
    """What the signs in a column, and beside it, show."""

    currency: bool = False
    beside_currency: bool = False
    money_decimals: int | None = None
    percent: bool | None = None  # Many tables print the sign on the first row and the total only.
    under_percent: tuple[int, tuple[str, ...]] | None = None


def units_of(slots: list[Slot], tagged: list[Unit | None], stated_money: bool) -> list[Unit | None]:
    """Return each figure's unit: the one that it is `tagged` with, or else what it seems to be."""
    if all(tagged):
        return tagged
    columns = _columns(slots)
    any_currency = any(column.currency for column in columns.values())
    awards = _lists_awards(slots)
    units: list[Unit | None] = []
    for slot, unit in zip(slots, tagged, strict=True):
        amount = slot.entry.amount
        if amount is None or amount.plain:
            units.append(unit)
            continue
        column = columns[slot.band, slot.column]
        if unit is None:
            kinds = _row_kind(slot.label), _group_kind(slot.groups), _column_kind(slot.header.name)
            unit = _other_than_money(slot, amount, column, kinds, awards)
            if not unit and (amount.currency or _is_money(slot, amount, column, kinds, any_currency, stated_money)):
                unit = "money"
        units.append(unit)
        if amount.currency or amount.percent:
            distinct = amount.percent and 0 < amount.decimals != column.money_decimals
            column.under_percent = (amount.decimals, slot.groups) if distinct else None
    return units


def _lists_awards(slots: list[Slot]) -> bool:
    """Whether the rows follow options or stock awards as they are granted, vest and lapse."""
    labels = {slot.label for slot in slots}
    return len({match[0].lower() for match in map(_AWARD_ROW.match, labels) if match}) >= 2


def _columns(slots: list[Slot]) -> dict[tuple[int, int], _Column]:
    columns: dict[tuple[int, int], _Column] = defaultdict(_Column)
    signed = {slot.row: amount.decimals for slot in slots if (amount := slot.entry.amount) and amount.currency}
    for slot in slots:
        if amount := slot.entry.amount:
            column = columns[slot.band, slot.column]
            if column.percent is None and (amount.digits != "0" or amount.percent):
                column.percent = amount.percent
            if amount.currency and not column.currency:
                column.currency, column.money_decimals = True, amount.decimals
            column.beside_currency |= not amount.percent and signed.get(slot.row) == amount.decimals
    return columns


def is_unit_price(slot: Slot) -> bool:
    """Dollars a barrel or a seat: money, but the table's scale is not meant for it."""
    amount = slot.entry.amount
    if _names_price(slot.label) or _names_price(slot.header.name):
        return True
    return bool(amount and amount.decimals >= 2 and any(map(_names_price, slot.groups)))


@lru_cache(maxsize=16384)
def _names_price(text: str) -> bool:
    if not re.search(r"per |/|average|arpu", text.lower()):
        return False
    return _UNIT_PRICE.search(_bare(text)) is not None and not re.search(r"(?i)\bshares?\b|\bannum\b", text)


def _other_than_money(slot: Slot, amount: Amount, column: _Column, kinds: _Kinds, awards: bool) -> Unit | None:
    if amount.percent:
        return "percent"
    header = kinds[2]
    small = "," not in slot.entry.text
    priced = amount.decimals >= 2 or amount.digits == "0" or amount.scale == -2
    if (header == "per_share" and (small or priced)) or (awards and small and _is_award_price(slot, column, header)):
        return "per_share"
    if not amount.currency:
        if small and _is_percent(slot, amount, column, kinds):
            return "percent"
        if (awards or "shares" in kinds) and _is_share_count(slot, column, kinds, awards, priced):
            return "shares"
    elif kinds[0] == "shares" and not amount.decimals and _AVERAGE_SHARES.match(slot.label):
        return "shares"  # Some filers put a "$" on every row.
    return "per_share" if _is_price_row(slot.label, amount, column, kinds, small, priced) else None


def _is_award_price(slot: Slot, column: _Column, header: str | None) -> bool:
    return column.currency and header != "period" and _AWARD_PRICE.search(slot.header.name) is not None


def _is_percent(slot: Slot, amount: Amount, column: _Column, kinds: _Kinds) -> bool:
    """Whether a figure with no sign of its own is a percentage."""
    row, group, header = kinds
    by_column = not column.currency and (header == "percent" or column.percent)
    return by_column or (row or group) == "percent" or column.under_percent == (amount.decimals, slot.groups)


def _is_share_count(slot: Slot, column: _Column, kinds: _Kinds, awards: bool, priced: bool) -> bool:
    row, group, header = kinds
    counted = header == "shares" or (awards and header not in ("count", "money") and not priced)
    if counted and not column.currency and not (priced and "per_share" in (row, group)):
        return True
    by_row = row == "shares" or (group == "shares" and row is None and not _names_money(slot.label))
    return by_row and (header == "period" or (header is None and (not column.currency or _is_shares_outstanding(slot))))


def _is_shares_outstanding(slot: Slot) -> bool:
    """Whether its names make a figure a count of shares, even in a column of money."""
    names = " ".join((*slot.groups[-1:], slot.label)).lower()
    return (
        "average" in names
        or re.match(r"(?:common )?shares (?:issued and )?outstanding", slot.label.lower()) is not None
    )


def _is_price_row(label: str, amount: Amount, column: _Column, kinds: _Kinds, small: bool, priced: bool) -> bool:
    """Whether its row makes a figure an amount per share. One that has no cents needs a plainer label."""
    row, group, _ = kinds
    if (row or group) == "per_share" and priced:
        return True
    if not small:
        return False
    if amount.currency and row == "per_share" and not re.search(r"(?i)numerator|\bfor\b|used|\(", label):
        return True
    is_average = not column.money_decimals and "average" in label.lower()
    return is_average and re.search(r"(?i)grant.date fair value", label) is not None


def _is_money(
    slot: Slot, amount: Amount, column: _Column, kinds: _Kinds, any_currency: bool, stated_money: bool
) -> bool:
    row, group, header = kinds
    if "count" in (row or group, header) or (row == "rate" and amount.decimals >= 2):
        return False
    if column.currency or header == "money" or (any_currency and header in ("change", "period")):
        return True
    return column.beside_currency if any_currency else stated_money or _ACCOUNT.search(slot.label) is not None


@lru_cache(maxsize=16384)
def _group_kind(groups: tuple[str, ...]) -> str | None:
    return next(filter(None, map(_row_kind, reversed(groups))), None)


def _names_money(label: str) -> bool:
    return (
        re.match(
            r"(?i)net |\(?(?:income|loss|earnings)|comprehensive|other comprehensive|(?:cash )?dividends"
            r"|total (?:assets|debt|liabilities|.*equity)|accumulated|retained|non-?controlling",
            label,
        )
        is not None
    )


@lru_cache(maxsize=16384)
def _bare(text: str) -> str:
    return _RATE_IN_LABEL.sub("", without_scale(text))


@lru_cache(maxsize=16384)
def _row_kind(label: str) -> str | None:
    if not _MAY_HAVE_A_KIND.search(label.lower()):
        return None
    text = _bare(label).lower()
    if _SHARE_COUNT.search(text) and not re.search(r"price|fair value|par value|authorized|\bcost\b", text):
        return "shares"
    if _PER_SHARE.search(text):
        return "per_share"
    if _PERCENT_ROW.search(text):
        return "percent"
    if _NOT_MONEY.search(text):
        return "count"
    return "rate" if _RATE_ROW.search(text) else None


@lru_cache(maxsize=16384)
def _column_kind(name: str) -> str | None:
    name = name.lower()
    if _PERCENT_COLUMN.search(name):
        return "percent"
    if is_period(name):
        return "period"
    if _PER_SHARE.search(name):
        return "per_share"
    if re.search(r"beneficial(?:ly)? own", name):
        return "shares"
    money = [match.end() for match in _MONEY_COLUMN.finditer(name)]
    shares = [match.end() for match in _SHARE_COLUMN.finditer(name)]
    if re.search(r"\b(?:life|term|years\))(?: \(.*\))?$", name) and not re.search(r"long|short", name):
        return "count"
    if shares and (not money or (shares[-1] > money[-1] and not re.search(r"(?:value|cost|amount) of", name))):
        return "shares"
    if _NOT_MONEY.search(name):
        return "count"
    if money:
        return "money"
    return "change" if re.search(r"change|increase|decrease|variance", name) else None
