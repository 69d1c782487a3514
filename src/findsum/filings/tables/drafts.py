"""Tables that are read but not yet scaled, and the scale of those that state none."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

from findsum.filings.tables.layout import Sheet
from findsum.filings.tables.scales import Scale
from findsum.filings.tables.structure import Slot
from findsum.filings.xbrl import Tagged
from findsum.records import Unit

# No filer has more of either, so a figure that scaling would take past these was printed whole.
MOST_SHARES = 5e10
_MOST_MONEY = 1e13


@dataclass(frozen=True, slots=True)
class PlacedSheet:
    sheet: Sheet
    place: str
    title: str

    @property
    def is_financial(self) -> bool:
        return re.match(r"item[678]|mda|roo|liquidity|statements|notes|closing|exhibit", self.place) is not None


@dataclass(slots=True)
class Draft:
    source: PlacedSheet
    slots: list[Slot]
    tagged: list[Tagged | None]
    units: list[Unit | None]
    scale: Scale | None
    currency: str | None  # As tagged or stated.
    unknown_scale: bool = False  # It states one that we cannot read, and no other table shows which.

    def digits(self, wanted: Unit) -> set[str]:
        pairs = zip(self.slots, self.units, strict=True)
        return {slot.entry.amount.digits for slot, unit in pairs if unit == wanted and slot.entry.amount}

    def power(self, unit: Unit) -> int | None:
        return None if not self.scale else self.scale.money if unit == "money" else self.scale.shares


def infer_scales(drafts: list[Draft]) -> None:
    """A table that states no scale takes that of the tables that print the same figures, or else the one in force."""
    money, shares = _Stated(drafts, "money", _MOST_MONEY), _Stated(drafts, "shares", MOST_SHARES)
    in_force = standing = None
    for draft in drafts:
        if draft.source.sheet.standing_scale != standing:
            in_force = standing = draft.source.sheet.standing_scale
        if draft.source.place == "statements" and draft.power("money") is not None:
            in_force = draft.scale
        fallback = in_force or Scale(money.usual, None)
        if not draft.source.is_financial:
            fallback = Scale(None, None)
        is_whole = money.whole_statements and draft.source.place == "statements"
        if draft.power("money") is None and (is_whole or money.is_whole(draft)):
            fallback = Scale(0, None)
            in_force = fallback if draft.source.place == "statements" else in_force
        if draft.unknown_scale:
            fallback = Scale(None, None)
        draft.scale = Scale(
            money.power(draft, fallback.money), shares.power(draft, None if draft.scale else fallback.shares)
        )
        draft.unknown_scale &= draft.scale.money is None


class _Stated:
    """What the tables that do state their scale show about one unit."""

    def __init__(self, drafts: list[Draft], unit: Unit, ceiling: float) -> None:
        self._unit: Unit = unit
        self._powers: dict[str, set[int]] = defaultdict(set)
        counts: Counter[int | None] = Counter()
        largest = largest_selected = self._largest_stated = 0.0
        for draft in drafts:
            printed, power = draft.digits(unit), draft.power(unit)
            counts[power] += len(printed)
            if power is not None:
                for digits in filter(_is_telling, printed):
                    self._powers[digits].add(power)
                self._largest_stated = max(self._largest_stated, _largest(printed, power))
                if draft.source.place == "item6":
                    largest_selected = max(largest_selected, _largest(printed, power))
                if draft.source.place == "statements":
                    largest = max(largest, _largest(printed, power))
        unstated = counts.pop(None, 0)
        self.usual = counts.most_common(1)[0][0] if counts.total() > unstated / 4 else None
        statements = [draft for draft in drafts if draft.source.place == "statements"]
        self.whole_statements = unit == "money" and self._are_whole(statements)
        if self.whole_statements:
            largest = max(_largest(draft.digits(unit), 0) for draft in statements)
        largest = largest or (largest_selected if unit == "money" else 0.0)
        self._ceiling = min(largest * (10 if unit == "money" else 0.5), ceiling) or ceiling

    def is_whole(self, draft: Draft) -> bool:
        """Whether the tables in thousands print this one's figures, rounded."""
        large = {digits for digits in draft.digits(self._unit) if float(digits) >= 1e6}
        return self._count_rounded(large) >= max(3, len(large) / 3)

    def _are_whole(self, statements: list[Draft]) -> bool:
        """Whether statements that all state no scale are in whole units, though other tables are not.

        Those then print their figures rounded and not digit for digit, or have none nearly as large as theirs would be.
        """
        if not self._largest_stated or any(draft.power(self._unit) is not None for draft in statements):
            return False
        printed = {digits for draft in statements for digits in draft.digits(self._unit)}
        alike = sum(any(self._powers.get(digits, ())) for digits in printed)
        if max(alike, rounded := self._count_rounded(printed)) >= 3:
            return rounded > alike
        return _largest(printed, 3) > 100 * self._largest_stated

    def _count_rounded(self, printed: set[str]) -> int:
        return sum(3 in self._powers.get(str(round(float(digits) / 1000)), ()) for digits in printed)

    def power(self, draft: Draft, fallback: int | None) -> int | None:
        if (stated := draft.power(self._unit)) is not None:
            return stated
        printed = draft.digits(self._unit)
        votes = Counter(power for digits in sorted(printed) for power in sorted(self._powers.get(digits, ())))
        # A large table shares a few figures with any other by chance.
        needed = max(sum(map(_is_telling, printed)) / 6, min(2, len(printed) / 4))
        if votes and votes.most_common(1)[0][1] >= needed:
            return votes.most_common(1)[0][0]
        return fallback if fallback and _largest(printed, fallback) <= self._ceiling else None


def _largest(printed: set[str], power: int) -> float:
    return max(map(float, printed), default=0.0) * 10.0**power


def _is_telling(digits: str) -> bool:
    """Long enough that a second sighting is the same figure, not chance."""
    return len(digits.replace(".", "").strip("0")) >= 4
