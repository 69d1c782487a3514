"""The quantities that prose states, such as "$1.2 billion" or "12%", and whether one states a given value."""

import re
from dataclasses import dataclass
from typing import Literal

from findsum.filings.amounts import SCALE_WORDS
from findsum.filings.dates import MONTH

Kind = Literal["money", "percent", "number"]

_DIGITS = re.compile(r"\d[\d,]*(?:\.\d+)?")
_WELL_GROUPED = re.compile(r"(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?")
_AFTER = re.compile(
    r"\)?(?:[ -]?(?P<scale>thousand|million|billion|trillion)\b| ?(?P<percent>%|percent\b(?!age))"
    r"|(?P<word>\w|-[A-Z]|[./]\d))?"
)
_BEFORE = re.compile(
    rf"(?i)(?P<currency>[$€£] ?\(?\.?)$|(?P<name>[\w./]|[a-z]-|\b(?:{MONTH}\.?|notes?|items?|no\.|rule"
    rf"|section|topic|asc|asu|level|tier|phase) )$"
)
_YEAR = re.compile(r"(?:19|20)\d\d")


@dataclass(frozen=True, slots=True)
class Quantity:
    text: str
    start: int
    end: int
    kind: Kind
    number: float  # As printed: 1.2 for "$1.2 billion".
    power: int
    step: float  # The worth of its last digit.
    digits: int  # How many are significant.

    @property
    def value(self) -> float:
        return self.number * 10.0**self.power

    def states(self, value: float) -> bool:
        """Whether it is the size of `value`, rounded."""
        return abs(abs(value) - self.value) <= self.step * 0.5001


def quantities(text: str) -> list[Quantity]:
    """Dates, and numbers that are names (10-K, Note 5), are left out."""
    found = []
    for match in _DIGITS.finditer(text):
        start, printed = match.start(), match[0].rstrip(",")
        if len(printed) > 30:
            continue
        after = _AFTER.match(text, start + len(printed))
        assert after
        before = _BEFORE.search(text, max(0, start - 11), start)
        currency = before["currency"] if before else None
        marked = bool(currency or after["scale"] or after["percent"])
        if (
            after["word"]
            or (not marked and (before or _YEAR.fullmatch(printed)))
            or not _WELL_GROUPED.fullmatch(printed)
        ):
            continue
        if before and before[0].endswith(".") and "." not in printed and not text[max(0, start - 2)].isalpha():
            printed = f".{printed}"
        whole, _, decimals = printed.replace(",", "").partition(".")
        power = SCALE_WORDS.get(after["scale"], 0)
        rounded = not power and not decimals and len(whole) > 3 and whole.endswith("000")
        start = before.start() if before and currency else start - printed.startswith(".")
        end = after.end() if after["scale"] or after["percent"] else match.start() + len(match[0].rstrip(","))
        found.append(
            Quantity(
                text=text[start:end],
                start=start,
                end=end,
                kind="percent" if after["percent"] else "money" if currency else "number",
                number=float(f"{whole}.{decimals}0"),
                power=power,
                step=10.0 ** (3 if rounded else power - len(decimals)),
                digits=len((whole.rstrip("0") if rounded else whole + decimals).lstrip("0")),
            )
        )
    return found
