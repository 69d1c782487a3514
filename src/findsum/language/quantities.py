"""The quantities that prose states, such as "$1.2 billion" or "12%", and whether one states a given value."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from findsum.language.rules import Rules
from findsum.periods.dates import MONTH

RULES = Rules(__file__, month=MONTH)

Kind = Literal["money", "percent", "number"]

SCALE_WORDS = {"thousand": 3, "million": 6, "billion": 9, "trillion": 12}

_MOST_DIGITS = 30
_SHORT_SCALES = {"k": 3, "m": 6, "mm": 6, "mn": 6, "mil": 6, "mln": 6, "b": 9, "bn": 9, "bln": 9, "t": 12, "tn": 12}


@dataclass(frozen=True, slots=True)
class Quantity:
    text: str
    start: int
    end: int
    kind: Kind
    number: float  # As printed: 1.2 for "$1.2 billion".
    power: int  # -2 for cents and basis points.
    step: float  # The worth of its last digit.
    digits: int  # How many are significant.
    in_points: bool = False  # A difference of two rates.

    @property
    def value(self) -> float:
        return self.number * 10.0**self.power

    def states(self, value: float) -> bool:
        """Whether it is the size of `value`, rounded."""
        return abs(abs(value) - self.value) <= self.step * 0.5001


def quantities(text: str) -> list[Quantity]:
    """Dates, and numbers that are names (10-K, Note 5), are left out."""
    found: list[Quantity] = []
    for match in RULES.digits.finditer(text):
        if quantity := _read(text, match.start(), match[0].rstrip(",")):
            if found and RULES.range.fullmatch(text, found[-1].end, quantity.start):
                found[-1], quantity = _as_range(found[-1], quantity)
            found.append(quantity)
    return found


def unit_after(text: str, position: int) -> str:
    """What scales the digits that end at `position`: "%", "basis points", a scale's word, or nothing."""
    after = RULES.after.match(text, position)
    suffix = after.lastgroup if after else None
    if after and suffix in ("scale", "short"):
        word = after[suffix].strip().lower()
        return next(name for name, power in SCALE_WORDS.items() if name == word or power == _SHORT_SCALES.get(word))
    return {"percent": "%", "points": "%", "basis": "basis points"}.get(suffix or "", "")


def _read(text: str, start: int, printed: str) -> Quantity | None:
    if len(printed) > _MOST_DIGITS or not RULES.well_grouped.fullmatch(printed):
        return None
    after, before = RULES.after.match(text, start + len(printed)), RULES.before.search(text, max(0, start - 11), start)
    currency, suffix = before["currency"] if before else None, after.lastgroup if after else None
    # Without a currency, "3M" and "7B" are names and "5 mm" is a length.
    if after and suffix == "short" and not (currency or "." in printed or after["short"].lower().endswith("n")):
        if not after["short"][0].isspace():
            return None
        suffix = None
    is_name = before or RULES.year.fullmatch(printed) or RULES.numeric_date.search(text, max(0, start - 8), start)
    if (after and suffix == "word" and not (currency and after["word"][0] not in "./")) or (
        is_name and not currency and suffix in (None, "times")
    ):
        return None
    return _quantity(text, start, printed, before, after if suffix not in (None, "word") else None)


def _quantity(
    text: str, start: int, printed: str, before: re.Match[str] | None, unit: re.Match[str] | None
) -> Quantity:
    end, currency = start + len(printed), before["currency"] if before else None
    if before and before[0].endswith(".") and "." not in printed and not text[max(0, start - 2)].isalpha():
        printed = f".{printed}"
    whole, _, decimals = printed.replace(",", "").partition(".")
    suffix = unit.lastgroup if unit else None
    word = unit[suffix].strip().lower() if unit and suffix else ""
    power = -2 if suffix in ("basis", "cents") else SCALE_WORDS.get(word) or _SHORT_SCALES.get(word, 0)
    rounded = not power and not decimals and len(whole) > 3 and whole.endswith("000")
    start = before.start() if before and currency else start - printed.startswith(".")
    end = unit.end() if unit else end
    is_rate, is_money = suffix in ("percent", "points", "basis"), currency or suffix in ("cents", "code")
    return Quantity(
        text=text[start:end],
        start=start,
        end=end,
        kind="percent" if is_rate else "money" if is_money else "number",
        number=float(f"{whole}.{decimals}0"),
        power=power,
        step=10.0 ** (3 if rounded else power - len(decimals)),
        digits=len((whole.rstrip("0") if rounded else whole + decimals).lstrip("0")),
        in_points=suffix in ("points", "basis"),
    )


def _as_range(first: Quantity, second: Quantity) -> tuple[Quantity, Quantity]:
    """In "$5 to $7 million", "$5-7 million" and "10 to 12%", the two ends share what only one of them says."""
    if first.kind == "money" and second.kind == "number" and second.power and first.text[-1].isdigit():
        second = replace(second, kind="money")
    alike = first.kind == second.kind or (first.kind, second.kind) == ("number", "percent")
    if alike and first.text[-1].isdigit() and second.number / 10 <= first.number <= min(999, second.number * 10):
        step = first.step * 10.0**second.power
        first = replace(first, kind=second.kind, power=second.power, step=step, in_points=second.in_points)
    return first, second
