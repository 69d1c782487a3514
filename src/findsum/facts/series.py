"""One company's facts over several filings. The later filing wins, and a value that it changed is marked."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from findsum.facts import values
from findsum.facts.accounts import Accounts
from findsum.facts.concepts import CONCEPTS
from findsum.facts.derivations import derived_items
from findsum.facts.items import LineItem
from findsum.facts.values import Value
from findsum.language.sentences import tokens
from findsum.periods import Period
from findsum.records import Filing

_SAME_DAY = timedelta(8)


@dataclass(frozen=True, slots=True)
class Entry:
    """One value of a series. `derivation` is its formula in words, if no cell prints it."""

    item: LineItem
    period: Period
    value: Value
    source: str
    restated_from: float | None = None
    derivation: str | None = None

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


@dataclass(frozen=True, slots=True)
class Series:
    company: str
    cik: str | None
    entries: list[Entry]


def report_of(source: str, filing: Filing, accounts: Accounts, everything: bool) -> Report:
    """With the standard concepts. `everything` adds those of the company's parts, and the other named rows."""
    items: Iterable[LineItem] = accounts.standard.values()
    if everything:
        items = (*items, *accounts.scoped, *accounts.unclassified)
    entries = [entry for item in items for entry in _entries(item, source)]
    return Report(source, filing.company, filing.cik, accounts.calendar.end, filing.form.endswith("/A"), entries)


def _entries(item: LineItem, source: str) -> Iterator[Entry]:
    for period, value in item.values.items():
        formula = (item.concept and item.concept.formula) or "the sum of the balance sheet's debts"
        yield Entry(item, period, value, source, derivation=formula if len(value.cells) > 1 else None)


def series_of(reports: Sequence[Report]) -> list[Series]:
    """One for each company, in the order in which they first come. A filing with no CIK goes by its company's name."""
    ciks = {_name(report): report.cik for report in reports if report.cik and report.company}
    by_company: dict[str, list[Report]] = {}
    for report in reports:
        by_company.setdefault(report.cik or ciks.get(_name(report)) or _name(report), []).append(report)
    return [_merged(sorted(own, key=lambda one: (one.end or date.min, one.amended))) for own in by_company.values()]


def _name(report: Report) -> str:
    return " ".join(tokens(report.company or "")) or report.source


def _merged(reports: Sequence[Report]) -> Series:
    found: dict[tuple[object, ...], dict[Period, Entry]] = {}
    periods: list[Period] = []
    for report in reports:
        own: set[object] = set()
        for entry in report.entries:
            entry = replace(entry, period=_known(entry.period, periods))
            if (entry.key, entry.period) not in own:
                own.add((entry.key, entry.period))
                by_period = found.setdefault(entry.key, {})
                by_period[entry.period] = _after(by_period.get(entry.period), entry)
    for by_period in found.values() if len(reports) > 1 else ():
        by_period |= {entry.period: entry for entry in _missing_quarters(by_period, periods)}
    entries = [entry for by_period in found.values() for entry in by_period.values()]
    entries += _ratios_of_quarters(entries)
    order = {name: index for index, name in enumerate(CONCEPTS)}
    entries.sort(key=lambda one: order[one.item.concept.id] if one.item.concept else len(order))
    latest = reports[-1]
    return Series(latest.company or latest.source, next((one.cik for one in reports if one.cik), None), entries)


def _known(period: Period, periods: list[Period]) -> Period:
    """The series' own form of a period, whose end an untagged filing may give a few days off."""
    for known in periods:
        if known.length == period.length and abs(known.end - period.end) <= _SAME_DAY:
            return known
    periods.append(period)
    return period


def _after(earlier: Entry | None, later: Entry) -> Entry:
    """Mere rounding is no restatement, and neither is the change of a figure that we derived."""
    if not earlier or later.derivation or earlier.derivation or earlier.item.currency != later.item.currency:
        return later
    same = earlier.value.agrees_with(later.value) and earlier.value.amount * later.value.amount >= 0
    first = earlier.restated_from if same or earlier.restated_from is not None else earlier.value.amount
    return replace(later, restated_from=first)


def _missing_quarters(entries: dict[Period, Entry], periods: list[Period]) -> Iterator[Entry]:
    """A quarter is its year to date less the one before. Amounts per share and rates do not add up so."""
    flows = [one for one in entries.values() if one.period.start and one.item.unit == "money"]
    for whole, part in ((a, b) for a in flows for b in flows if a.period.months == (b.period.months or 0) + 3):
        alike = whole.item.currency == part.item.currency and whole.period.start and part.period.start
        if not alike or abs((whole.period.start or date.min) - (part.period.start or date.min)) > _SAME_DAY:
            continue
        # After a restatement of only one of the two, their difference would hold all of it.
        if (whole.restated_from is None) != (part.restated_from is None) or not part.period.months:
            continue
        quarter = _known(Period(part.period.end + timedelta(1), whole.period.end, whole.period.fiscal_year), periods)
        if quarter not in entries:
            derivation = f"{whole.period.months} months - {part.period.months} months"
            yield Entry(whole.item, quarter, values.difference(whole.value, part.value), whole.source, None, derivation)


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
