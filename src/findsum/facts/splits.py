"""Stock splits between a company's filings: the factor that puts each one's shares on the latest one's basis."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from fractions import Fraction
from typing import NamedTuple

from findsum.facts.items import LineItem
from findsum.facts.values import Value
from findsum.periods.calendar import Period
from findsum.periods.dates import NUMBER_WORDS

_COUNT = rf"\d{{1,4}}(?:\.\d\d?)?|(?:{'|'.join(NUMBER_WORDS)})(?:[- ](?:{'|'.join(list(NUMBER_WORDS)[:9])}))?"
_STATED = rf"\b({_COUNT})(?:[-‑– ]+(?:for|to)[-‑– ]+|:)({_COUNT})\b"
_DENOMINATORS = (1, 2, 3, 4, 5, 10, 20, 100)  # The last ones are for stock dividends, such as 21 for 20.
_RECOUNT = 1.002  # Diluted shares are worked out anew after a split.
_SAME_PERIOD = 1.02  # Counts of one period that are this close are on one basis.
_OTHER_PERIOD = 1.4  # So are those of two periods: the least of the usual splits is 3 for 2.
_AS_STATED = 1.15
_REACH = 100

_Figures = dict[tuple[str, str | None, Period], Value]  # By concept, scope and period.


class Split(NamedTuple):
    """`ratio` is the new shares for each old one. The last filing on the old basis is for a period ended `after`."""

    ratio: Fraction
    after: date | None

    @property
    def name(self) -> str:
        return f"{self.ratio.numerator}-for-{self.ratio.denominator} {'split' if self.ratio > 1 else 'reverse split'}"


class _Bounds(NamedTuple):
    """What a ratio of two rounded figures may be."""

    low: float
    high: float

    def holds(self, ratio: float | Fraction, slack: float) -> bool:
        return self.low / slack <= ratio <= self.high * slack


@dataclass(frozen=True, slots=True)
class ShareBasis:
    """What shows a filing's basis: its share counts, its earnings and those per share, and the splits it tells of."""

    counts: _Figures
    per_share: _Figures
    earnings: dict[Period, Value]
    stated: frozenset[Fraction]

    @classmethod
    def of(cls, items: Sequence[LineItem], texts: Iterable[str]) -> "ShareBasis":
        def figures(unit: str) -> _Figures:
            return {
                (item.concept.id, item.scope, period): value
                for item in items
                if item.concept and item.unit == unit
                for period, value in item.values.items()
                if value.amount
            }

        earnings = next((item.values for item in items if item.is_a("net_income")), {})
        return cls(figures("shares"), figures("per_share"), earnings, frozenset(_stated_splits(texts)))

    def share_counts(self) -> dict[Period, float]:
        """Each period's share count: as printed, or else as its earnings imply."""
        implied = {
            period: self.earnings[period].amount / value.amount
            for (_, scope, period), value in self.per_share.items()
            if not scope and period in self.earnings and abs(value.amount) >= 10 * value.step
        }
        printed = {period: value.amount for (_, scope, period), value in self.counts.items() if not scope}
        # Some filers tag a count without its scale.
        printed = {
            period: count for period, count in printed.items() if 0.01 < count / (implied.get(period) or count) < 100
        }
        return {period: count for period, count in (implied | printed).items() if count > 0}


def factors_of(bases: Sequence[ShareBasis]) -> list[Fraction | None]:
    """For each filing, oldest first: how many of the latest one's shares each of its own became.

    None where the basis seems to have changed, but nothing proves by how much.
    """
    factors: list[Fraction | None] = [Fraction(1)] * len(bases)
    for at in reversed(range(len(bases) - 1)):
        shared = ((later, _shared_bounds(bases[at], bases[later])) for later in range(at + 1, len(bases)))
        later, bounds = next(((later, bounds) for later, bounds in shared if bounds), (at + 1, None))
        step = _proved(bounds) if bounds else _across_periods(bases[at], bases[later])
        onward = factors[later]
        factors[at] = step * onward if step and onward else None
    return factors


def _shared_bounds(earlier: ShareBasis, later: ShareBasis) -> _Bounds | None:
    """New shares for each old one, by the periods that both filings print. None if there are none."""
    counts = [_ratio(later.counts[key], value) for key, value in earlier.counts.items() if key in later.counts]
    per_share = [
        _ratio(value, later.per_share[key])
        for key, value in earlier.per_share.items()
        if key in later.per_share and _same_earnings(earlier, later, key[2])
    ]
    if not counts and not per_share:
        return None
    both = _common([*counts, *per_share])
    # Where the amounts per share stand, a count that moved was printed in another scale.
    return _Bounds(1, 1) if per_share and both.low > both.high and _common(per_share).holds(1, 1) else both


def _same_earnings(earlier: ShareBasis, later: ShareBasis, period: Period) -> bool:
    then, now = earlier.earnings.get(period), later.earnings.get(period)
    return then is not None and now is not None and then.agrees_with(now)


def _ratio(top: Value, bottom: Value) -> _Bounds:
    above, below = abs(top.amount), abs(bottom.amount)
    return _Bounds(
        (above - top.step / 2) / (below + bottom.step / 2), (above + top.step / 2) / (below - bottom.step / 2)
    )


def _common(bounds: Sequence[_Bounds]) -> _Bounds:
    return _Bounds(max(one.low for one in bounds), min(one.high for one in bounds))


def _proved(bounds: _Bounds) -> Fraction | None:
    """The simplest ratio within the bounds, if they are too narrow to hold it by chance."""
    if bounds.holds(1, _SAME_PERIOD):
        return Fraction(1)
    reverse = bounds.high < 1
    low, high = (1 / bounds.high, 1 / bounds.low) if reverse else bounds
    low, high = low / _RECOUNT, high * _RECOUNT
    for denominator in _DENOMINATORS:
        ratio = Fraction(math.ceil(low * denominator), denominator)
        if ratio <= high and (high - low) * denominator < (1 if denominator == 1 else 0.5):
            return 1 / ratio if reverse else ratio
    return None


def _across_periods(earlier: ShareBasis, later: ShareBasis) -> Fraction | None:
    """Where two filings share no period, a jump in the count is a split only if the later one tells of it."""
    then, now = earlier.share_counts(), later.share_counts()
    if not (then and now):
        return None if later.stated - earlier.stated else Fraction(1)
    first, second = min(((a, b) for a in then for b in now), key=lambda pair: abs(pair[0].end - pair[1].end))
    jump = now[second] / then[first]
    ratio = min((Fraction(1), *sorted(later.stated)), key=lambda one: abs(math.log(jump / one)))
    if _Bounds(jump, jump).holds(ratio, _AS_STATED):
        return ratio
    return Fraction(1) if _Bounds(jump, jump).holds(1, _OTHER_PERIOD) else None


def _stated_splits(texts: Iterable[str]) -> Iterator[Fraction]:
    """The ratio of each split that the prose names, as in "a four-for-one stock split"."""
    for text in (text.lower() for text in texts if "plit" in text):
        for word in re.finditer(r"\bsplit", text):
            near = text[max(0, word.start() - _REACH) : word.end() + _REACH]
            for new, old in re.findall(_STATED, near):
                if _count(new) and _count(old):
                    ratio = _count(new) / _count(old)
                    yield min(ratio, 1 / ratio) if "reverse" in near else ratio


def _count(text: str) -> Fraction:
    return Fraction(text) if text[0].isdigit() else Fraction(sum(map(NUMBER_WORDS.__getitem__, re.split("[- ]", text))))
