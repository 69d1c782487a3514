"""One company's facts over several filings. The later filing wins, and a value that it changed is marked."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from fractions import Fraction
from functools import cache
from itertools import pairwise, permutations

from findsum.facts import values
from findsum.facts.accounts import Accounts
from findsum.facts.concepts import CONCEPTS
from findsum.facts.derivations import derived_items
from findsum.facts.items import LineItem
from findsum.facts.splits import ShareBasis, Split, factors_of
from findsum.facts.values import Value
from findsum.language.sentences import tokens
from findsum.periods.calendar import Period
from findsum.records import Filing

_SAME_DAY = timedelta(8)
_MATERIAL = 0.05
_DISCONTINUED = re.compile(r"(?i)^(?!.*\b(?:before|excluding)\b).*discontinued")
# The concepts that take in discontinued operations, and so stay as they were when a business becomes one.
_WITH_DISCONTINUED = (
    "net_income", "net_income_including_noncontrolling", "net_income_to_common", "dividends_paid", "share_repurchases",
)  # fmt: skip
_NOT_RECAST = "not comparable with later periods, which a later filing recast"
_OTHER_SHARES = "as printed, and may be on another share basis than later periods, as before a split"


@dataclass(frozen=True, slots=True)
class Entry:
    """One value of a series. `derivation` is its formula in words, if no cell prints it.

    `remark` says why it cannot be compared with the item's later values.
    """

    item: LineItem
    period: Period
    value: Value
    source: str
    restated_from: float | None = None
    derivation: str | None = None
    remark: str | None = None

    @property
    def key(self) -> tuple[object, ...]:
        """The same for one item in any filing."""
        item = self.item
        return (
            (item.concept.id, item.scope) if item.concept else (None, item.scope, item.statement, item.unit, self.label)
        )

    @property
    def label(self) -> str:
        item = self.item
        return item.concept.label if item.concept else ", ".join(filter(None, (item.name.within, item.name.plus)))


@dataclass(frozen=True, slots=True)
class Report:
    """What a series keeps of one filing."""

    source: str
    company: str | None
    cik: str | None
    end: date | None
    amended: bool
    entries: list[Entry]
    shares: ShareBasis
    discontinued: dict[Period, Value]


@dataclass(frozen=True, slots=True)
class Series:
    """One company's entries, with its share counts and amounts per share adjusted for `splits`."""

    company: str
    cik: str | None
    entries: list[Entry]
    splits: tuple[Split, ...] = ()


def report_of(source: str, filing: Filing, accounts: Accounts, everything: bool) -> Report:
    """With the standard concepts. `everything` adds those of the company's parts, and the other named rows."""
    items = [*accounts.standard.values(), *((*accounts.scoped, *accounts.unclassified) if everything else ())]
    return Report(
        source=source,
        company=filing.company,
        cik=filing.cik,
        end=accounts.calendar.end,
        amended=filing.form.endswith("/A"),
        entries=[entry for item in items for entry in _entries(item, source)],
        shares=ShareBasis.of(items, (segment.text for segment in filing.segments)),
        discontinued=_discontinued(accounts),
    )


def _entries(item: LineItem, source: str) -> Iterator[Entry]:
    formula = item.derivation or (item.concept and item.concept.formula) or "the sum of its rows"
    for period, value in item.values.items():
        yield Entry(item, period, value, source, derivation=formula if len(value.cells) > 1 else None)


def _discontinued(accounts: Accounts) -> dict[Period, Value]:
    """For each period, the largest amount that the income statement gives for discontinued operations."""
    income = accounts.statements.get("income")
    rows = (row for one in (income, income and income.twin) if one for row in one.rows if row.unit == "money")
    named = [row for row in rows if _DISCONTINUED.search(" ".join((*row.groups[-1:], row.label)))]
    found = [(own and accounts.calendar.as_flow(own), row.value(own)) for row in named for own in row.cells]
    if item := accounts.standard.get("discontinued_operations"):
        found += item.values.items()
    return {period: value for period, value in sorted(found, key=lambda pair: abs(pair[1].amount)) if period}


def series_of(reports: Sequence[Report]) -> list[Series]:
    """One for each company, in the order in which they first come. Two of one name are told apart by CIK or file."""
    found = [_merged(sorted(own, key=lambda one: (one.end or date.min, one.amended))) for own in _by_company(reports)]
    names = Counter(series.company for series in found)
    return [
        replace(one, company=f"{one.company} ({one.cik or one.entries[0].source})")
        if names[one.company] > 1 and one.entries
        else one
        for one in found
    ]


def _by_company(reports: Sequence[Report]) -> list[list[Report]]:
    """A filing with no CIK goes by its company's name, unless its figures show it to be another company's."""
    companies: dict[object, list[int]] = {}
    by_name: dict[str, list[list[int]]] = defaultdict(list)
    for at, report in sorted(enumerate(reports), key=lambda pair: not pair[1].cik):
        name = " ".join(tokens(report.company or ""))
        namesakes = [] if report.cik or not name else by_name[name]
        fitting = [own for own in namesakes if not any(_are_strangers(report, reports[other]) for other in own)]
        own = fitting[0] if len(fitting) == 1 else companies.setdefault(report.cik or at, [])
        own.append(at)
        if own not in by_name[name]:
            by_name[name].append(own)
    return [[reports[at] for at in sorted(own)] for own in sorted(companies.values(), key=min)]


def _are_strangers(one: Report, other: Report) -> bool:
    """Whether the two print several of the chief figures for the same periods, and not one of them is nearly alike."""
    pairs = list(_in_both(one, other, ("revenue", "net_income", "cash", "total_assets", "equity")))
    return len(pairs) > 1 and not (one.amended or other.amended) and all(_differ_much(*pair) for pair in pairs)


def _in_both(one: Report, other: Report, concepts: Collection[str]) -> Iterator[tuple[Entry, Entry]]:
    """The two filings' entries for each period that both print of these concepts."""
    first, second = ([entry for entry in report.entries if entry.item.is_a(*concepts)] for report in (one, other))
    return ((a, b) for a in first for b in second if a.key == b.key and _is_same(a.period, b.period))


def _is_same(one: Period, other: Period) -> bool:
    """An untagged filing may give a period's end a few days off."""
    return one.length == other.length and abs(one.end - other.end) <= _SAME_DAY


def _differ_much(one: Entry, other: Entry) -> bool:
    a, b = one.value, other.value
    return abs(a.amount - b.amount) > _MATERIAL * max(abs(a.amount), abs(b.amount)) + max(a.step, b.step)


def _merged(reports: Sequence[Report]) -> Series:
    periods: list[Period] = []
    found = _latest_entries(reports, periods)
    factors = factors_of([report.shares for report in reports])
    by_source = {report.source: factor for report, factor in zip(reports, factors, strict=True)}
    quarters = _Quarters(reports, periods)
    for by_period in found.values() if len(reports) > 1 else ():
        by_period |= {entry.period: entry for entry in quarters.missing_from(by_period)}
    entries = [_on_basis(one, by_source[one.source]) for by_period in found.values() for one in by_period.values()]
    entries += _ratios_of_quarters(entries)
    order = {name: index for index, name in enumerate(CONCEPTS)}
    entries.sort(key=lambda one: order[one.item.concept.id] if one.item.concept else len(order))
    known = [(report, factor) for report, factor in zip(reports, factors, strict=True) if factor]
    splits = tuple(Split(old / new, report.end) for (report, old), (_, new) in pairwise(known) if old != new)
    latest = reports[-1]
    return Series(latest.company or latest.source, next((one.cik for one in reports if one.cik), None), entries, splits)


def _latest_entries(reports: Sequence[Report], periods: list[Period]) -> dict[tuple[object, ...], dict[Period, Entry]]:
    """Each item's entry for each period, from the last filing that has it."""
    found: dict[tuple[object, ...], dict[Period, Entry]] = defaultdict(dict)
    for report in reports:
        own: dict[tuple[object, ...], dict[Period, Entry]] = defaultdict(dict)
        for entry in report.entries:
            period = _known(entry.period, periods)
            own[entry.key].setdefault(period, replace(entry, period=period))
        for key, later in own.items():
            earlier = found[key]
            if any(_is_recast(earlier[period], entry) for period, entry in later.items() if period in earlier):
                earlier = {period: replace(entry, remark=_NOT_RECAST) for period, entry in earlier.items()}
            found[key] = earlier | {period: _after(earlier.get(period), entry) for period, entry in later.items()}
    return found


def _known(period: Period, periods: list[Period]) -> Period:
    """The series' own form of a period."""
    if known := next((one for one in periods if _is_same(one, period)), None):
        return known
    periods.append(period)
    return period


def _is_recast(earlier: Entry, later: Entry) -> bool:
    """Whether a printed amount changed so much that the periods before it cannot be compared with those after."""
    printed = not (earlier.derivation or later.derivation) and earlier.item.currency == later.item.currency
    return printed and later.item.unit == "money" and _differ_much(earlier, later)


def _after(earlier: Entry | None, later: Entry) -> Entry:
    """Mere rounding is no restatement, and neither is the change of a figure that we derived."""
    if not earlier or later.derivation or earlier.derivation or earlier.item.currency != later.item.currency:
        return later
    same = earlier.value.agrees_with(later.value) and earlier.value.amount * later.value.amount >= 0
    first = earlier.restated_from if same or earlier.restated_from is not None else earlier.value.amount
    return replace(later, restated_from=first)


def _on_basis(entry: Entry, factor: Fraction | None) -> Entry:
    """The entry in the latest filing's shares. A row that is no concept, such as a par value, may not follow them."""
    unit, value = entry.item.unit, entry.value
    if factor == 1 or unit not in ("shares", "per_share"):
        return entry
    if factor is None or not entry.item.concept:
        return replace(entry, remark=_OTHER_SHARES)
    times = factor if unit == "shares" else 1 / factor
    operation = f"* {float(times):g}" if times > 1 else f"/ {float(1 / times):g}"
    adjusted = replace(value, amount=round(float(value.amount) * times, 6), pattern=f"{value.pattern} {operation}")
    derivation = f"the printed figure {operation}, for a later {Split(factor, None).name}"
    first = None if entry.restated_from is None else round(float(entry.restated_from) * times, 6)
    return replace(entry, value=adjusted, derivation=derivation, restated_from=first)


class _Quarters:
    """Derives a quarter as its year to date less the one before, where the two are shown to be on one basis."""

    def __init__(self, reports: Sequence[Report], periods: list[Period]) -> None:
        self._reports, self._periods = {report.source: report for report in reports}, periods
        self._agree = cache(self._balances_agree)

    def missing_from(self, entries: dict[Period, Entry]) -> list[Entry]:
        """Amounts per share and rates do not add up so."""
        flows = [one for one in entries.values() if one.period.start and one.item.unit == "money"]
        found = []
        for whole, part in permutations(flows, 2):
            quarter = _quarter_between(whole.period, part.period)
            if quarter and self._are_alike(whole, part) and (quarter := _known(quarter, self._periods)) not in entries:
                value = values.difference(whole.value, part.value)
                derivation = f"{whole.period.length} months - {part.period.length} months"
                found.append(Entry(whole.item, quarter, value, whole.source, None, derivation, whole.remark))
        return found

    def _are_alike(self, whole: Entry, part: Entry) -> bool:
        # After a restatement of only one of the two, their difference would hold all of it.
        if (whole.restated_from is None) != (part.restated_from is None) or whole.remark != part.remark:
            return False
        if whole.item.currency != part.item.currency or _shrinks(whole, part):
            return False
        if whole.source == part.source:
            return True
        keeps_its_scope = whole.item.is_a(*_WITH_DISCONTINUED) or self._same_discontinued(whole, part)
        return keeps_its_scope and self._agree(whole.source, part.source)

    def _same_discontinued(self, whole: Entry, part: Entry) -> bool:
        """If their amount moved, a business may have been discontinued since, and be within the earlier figure only."""
        found = [
            next((value for period, value in amounts.items() if _is_same(period, entry.period) and value.amount), None)
            for entry in (whole, part)
            for amounts in [self._reports[entry.source].discontinued]
        ]
        return found[0].agrees_with(found[1]) if found[0] and found[1] else found[0] is found[1]

    def _balances_agree(self, source: str, other: str) -> bool:
        """Two filings that differ on a past day's equity follow a restatement, or a merger with other accounts."""
        pairs = _in_both(self._reports[source], self._reports[other], ("equity",))
        return all(a.value.agrees_with(b.value) for a, b in pairs)


def _quarter_between(whole: Period, part: Period) -> Period | None:
    if not (whole.start and part.start) or abs(whole.start - part.start) > _SAME_DAY or whole.end <= part.end:
        return None
    quarter = Period(part.end + timedelta(1), whole.end, whole.fiscal_year)
    return quarter if quarter.length == 3 else None


def _shrinks(whole: Entry, part: Entry) -> bool:
    """Whether revenue or a payment is less for the longer period, which only a change of what it counts can cause."""
    concept = whole.item.concept
    only_grows = concept and (concept.id == "revenue" or (concept.sign == "size" and concept.statement == "cash_flow"))
    return bool(only_grows) and whole.value.amount < part.value.amount - max(whole.value.step, part.value.step)


def _ratios_of_quarters(entries: Sequence[Entry]) -> list[Entry]:
    """The concepts with a formula, for the periods that no one filing has whole."""
    own = [one for one in entries if one.item.concept and one.item.scope is None]
    items: dict[str, LineItem] = {}
    for entry in (one for one in own if one.derivation and one.derivation.endswith("months")):
        name = str(entry.key[0])
        item = items.setdefault(name, replace(entry.item, printed={}, period=None, base=None, sign=1))
        item.printed[entry.period] = entry.value
    known = {(one.key[0], one.period) for one in own}
    sources = {one.period: one.source for one in own}
    derived = (entry for item in derived_items(items).values() for entry in _entries(item, ""))
    return [replace(one, source=sources[one.period]) for one in derived if (one.key[0], one.period) not in known]
