"""Bar charts of the main figures. Each bar is a link to its cell."""

from collections.abc import Callable, Iterator, Sequence
from html import escape
from itertools import pairwise

from findsum.facts.formatting import SCALE_NAMES, Form, as_printed, common_power, in_form
from findsum.facts.series import Entry, Series
from findsum.language.currencies import sign_of
from findsum.language.labels import tidy
from findsum.periods.calendar import Period, in_words, parse_day
from findsum.report.statements import marks_of, splits_in_words

# Makes an entry's footnote, and returns its status, the footnote's id and its index.
CiteEntry = Callable[[Entry], tuple[str, str, str]]

_CHARTED = ("revenue", "net_income", "operating_cash_flow", "cash")
_CHARTED_FOR_BANKS = ("net_interest_income", "net_income", "deposits", "cash")
_COMPARED = ("revenue", "net_interest_income", "net_income", "operating_cash_flow")
_LONGEST_YEAR = 15  # Months. A longer period runs from a company's founding.
_FEW_BARS, _MANY_BARS = 3, 6  # What a narrow chart holds, and what a wide one holds in millions.
_HEIGHT, _LABEL = 64, 16
_BAR_CHARACTERS = 6
_QUARTER_DAYS = 365.25 / 4
_MARKS = {"r": "restated", "n": "not comparable with later periods"}


def company_charts(series: Series, is_bank: bool, quarterly: bool, per_share: bool, cite: CiteEntry) -> str:
    """One for each measure. With 10-Qs, one for each length of period too: a quarter is never set beside a year."""
    charts = []
    for concept in (*(_CHARTED_FOR_BANKS if is_bank else _CHARTED), *(["eps_diluted"] if per_share else [])):
        entries = sorted((one for one in series.entries if one.key == (concept, None)), key=lambda one: one.period.end)
        groups = _alike(_periods_to_chart(entries, quarterly), by_length=quarterly)
        charts += [_columns(own, series, quarterly, cite) for own in groups]
    return _wrapped(charts)


def peer_charts(latest: Sequence[tuple[str, Entry]], cite: CiteEntry) -> str:
    """Each company's entries, on one scale with the others of the same length and currency."""
    names, charts = {id(entry): company for company, entry in latest}, []
    for concept in _COMPARED:
        for own in _alike([one for _, one in latest if one.key == (concept, None)], by_length=True):
            charts += [_rows(own, [names[id(one)] for one in own], cite)] if len(own) > 1 else []
    return _wrapped(charts)


def _wrapped(charts: Sequence[str]) -> str:
    return f'<div class="charts">{"".join(charts)}</div>' if charts else ""


def _periods_to_chart(entries: Sequence[Entry], quarterly: bool) -> list[Entry]:
    entries = [one for one in entries if (one.period.length or 0) <= _LONGEST_YEAR]
    if quarterly:
        # An earlier filing's year to date adds nothing to its quarters.
        latest = {one.period.length for one in entries if one.period.end == entries[-1].period.end}
        return [one for one in entries if one.period.length in (None, 3, 12, *latest)]
    return [one for one in entries if not any(_is_within(one.period, other.period) for other in entries)]


def _is_within(part: Period, whole: Period) -> bool:
    return bool(part.start and whole.start and part != whole and whole.start <= part.start and part.end <= whole.end)


def _alike(entries: Sequence[Entry], by_length: bool) -> Iterator[list[Entry]]:
    groups: dict[tuple[int, str], list[Entry]] = {}
    for one in entries:
        groups.setdefault((by_length * (one.period.length or 0), sign_of(one.item.currency)), []).append(one)
    return (own for _, own in sorted(groups.items()) if any(one.value.amount for one in own))


def _title(entry: Entry, series: Series) -> str:
    """Cash keeps the filing's label, since what it includes differs from one company to the next."""
    printed = tidy(entry.item.rows[0].label)
    if entry.item.is_a("cash") and "cash" in printed.lower() and len(printed) < 60:
        return printed.capitalize()
    shared = any(one.item.is_a("net_income_including_noncontrolling") for one in series.entries)
    continuing = entry.item.is_a("operating_cash_flow") and "continuing" in entry.item.name.plus
    own = " attributable to the company" * (shared and entry.item.is_a("net_income"))
    return entry.label + own + ", continuing operations" * continuing


def _form(entries: Sequence[Entry], crowded: bool) -> Form:
    """Millions as a rule, with the decimals that keep every bar from reading as nothing."""
    if entries[0].item.unit == "per_share":
        return as_printed(min(one.value.step for one in entries))
    sizes = [abs(one.value.amount) for one in entries if one.value.amount]
    power = min(common_power(sizes), 9 if crowded and max(sizes) >= 1e10 else 6)
    finest = min(as_printed(one.value.step, power).decimals for one in entries if one.value.amount)
    fewest = min(finest, 1 if max(sizes) < 1000 * 10**power else 0)
    forms = [Form(power, decimals) for decimals in range(fewest, finest + 1)]
    return next((form for form in forms if min(sizes) >= 10 * form.step), forms[-1])


def _label(entry: Entry, form: Form) -> str:
    return f"{'−' * (entry.value.amount < 0)}{in_form(abs(entry.value.amount), form):,f}"


def _figure(title: str, entries: Sequence[Entry], form: Form, periods: str, kind: str, bars: Sequence[str]) -> str:
    unit = f"{sign_of(entries[0].item.currency).strip()}{f' {SCALE_NAMES[form.power]}s' * bool(form.power)}"
    marks = "".join(map(marks_of, entries))
    legend = "".join(f"; {letter}: {meaning}" for letter, meaning in _MARKS.items() if letter in marks)
    return (
        f'<figure class="{kind}"><figcaption>{escape(title)} <small>{escape(unit)}, {periods}{legend}</small>'
        f'</figcaption><div class="bars">{"".join(bars)}</div></figure>'
    )


def _extents(entries: Sequence[Entry]) -> tuple[float, list[float]]:
    """The share of the scale that lies above zero, and each amount's signed share of it."""
    amounts = [one.value.amount for one in entries]
    span = max(0, *amounts) - min(0, *amounts)
    return max(0, *amounts) / span, [amount / span for amount in amounts]


def _columns(entries: Sequence[Entry], series: Series, quarterly: bool, cite: CiteEntry) -> str:
    form, (above, extents) = _form(entries, crowded=len(entries) > _MANY_BARS), _extents(entries)
    length = (entries[0].period.length or 12) if quarterly else 12
    quarter = ", same quarter of each year" if len(entries) > 2 and _is_yearly(entries) else ", quarter"
    title = _title(entries[-1], series) + (quarter if length == 3 else ", year to date" if length < 12 else "")
    periods, names = _period_names(entries, quarterly)
    zero, bars = _LABEL + _HEIGHT * above, []
    for entry, extent, name, breaks in zip(entries, extents, names, _breaks(entries, series), strict=True):
        top, marks = zero - _HEIGHT * max(extent, 0), marks_of(entry, "rn")
        raised = f'<tspan dy="-3"> {marks}</tspan>' if marks else ""
        shapes = (
            f'<svg height="{_HEIGHT + _LABEL + 2}"><rect x="16%" y="{top:.1f}" width="68%" '
            f'height="{_HEIGHT * abs(extent):.1f}"/><line x2="100%" y1="{zero:.1f}" y2="{zero:.1f}"/>'
            f'<text x="50%" y="{top - 4:.1f}">{_label(entry, form)}{raised}</text></svg>'
        )
        bars += [f'<span class="break">{one}</span>' for one in breaks]
        bars.append(_bar(entry, f"{title}, {name}", _label(entry, form), f"{shapes}<span>{name}</span>", cite))
    # A long figure takes the room of more than one bar.
    room = len(bars) * max(1, *(len(_label(one, form)) / _BAR_CHARACTERS for one in entries))
    sizes = {"long": room > _FEW_BARS, "full": room > _MANY_BARS, "to-date": 3 < length < 12}
    if entries[0].item.unit == "per_share" and series.splits:
        periods += f"; adjusted for {splits_in_words(series)}"
    return _figure(title, entries, form, periods, " ".join(("columns", *filter(sizes.get, sizes))), bars)


def _breaks(entries: Sequence[Entry], series: Series) -> Iterator[list[str]]:
    """Yield, for each entry, what parts it from the one before: periods that no filing gives, or a new basis."""
    is_yearly = _is_yearly(entries)
    yield []
    for before, entry in pairwise(entries):
        quarters = _quarters_between(before, entry)
        # Two bars are a period and its comparative, and no series.
        missing = (quarters // 4 if is_yearly else quarters) - 1 if len(entries) > 2 else 0
        unit = ("year" if is_yearly else "quarter") + ("s" if missing > 1 else "")
        breaks = [f"{missing} {unit} missing"] if missing > 0 else []
        if entry.item.unit == "per_share":
            days = before.period.end, entry.period.end
            breaks += [one.name for one in series.splits if one.after and days[0] <= one.after < days[1]]
        yield [*breaks, "not comparable"] if before.remark and not entry.remark else breaks


def _is_yearly(entries: Sequence[Entry]) -> bool:
    whole_years = all(_quarters_between(*pair) % 4 == 0 for pair in pairwise(entries))
    return whole_years or any((one.period.length or 0) > 3 for one in entries)


def _quarters_between(earlier: Entry, later: Entry) -> int:
    return round((later.period.end - earlier.period.end).days / _QUARTER_DAYS)


def _rows(entries: Sequence[Entry], companies: Sequence[str], cite: CiteEntry) -> str:
    form, (above, extents), bars = _form(entries, crowded=False), _extents(entries), []
    zero, length = 100 * (1 - above), entries[0].period.length
    for entry, extent, company in zip(entries, extents, companies, strict=True):
        name, label = f"{company}, {_short_day(entry)}", _label(entry, form)
        shapes = (
            f'<svg height="10"><rect x="{zero + 100 * min(extent, 0):.1f}%" width="{100 * abs(extent):.1f}%" '
            f'height="10"/><line x1="{zero:.1f}%" x2="{zero:.1f}%" y2="10"/></svg>'
        )
        content = f"<span>{escape(name)}</span><b>{label}</b>{shapes}"
        bars.append(_bar(entry, f"{entry.label}, {name}", label, content, cite))
    return _figure(entries[0].label, entries, form, _ended(length), "rows", bars)


def _bar(entry: Entry, name: str, label: str, content: str, cite: CiteEntry) -> str:
    _, footnote, index = cite(entry)
    marks = marks_of(entry, "rn")
    kinds = {"negative": entry.value.amount < 0, "unlike": entry.remark}
    return (
        f'<a class="{" ".join(("bar", *filter(kinds.get, kinds)))}" href="#{footnote}" '
        f'aria-label="{escape(name)}: {label}" data-figure="{label}{marks}">'
        f'{content}<span class="index">[{index}]</span></a>'
    )


def _period_names(entries: Sequence[Entry], quarterly: bool) -> tuple[str, list[str]]:
    """What the periods have in common, and the name of each."""
    periods = [one.period for one in entries]
    lengths, years = {one.length for one in periods}, [str(one.fiscal_year) for one in periods]
    if len(set(years)) == len(years) and (lengths == {12} or (lengths == {None} and not quarterly)):
        return "fiscal year" + " end" * (lengths == {None}), years
    if len(lengths) == 1:
        return _ended(periods[0].length), list(map(_short_day, entries))
    return "periods of unequal length", [f"{one.period.length} months to {_short_day(one)}" for one in entries]


def _ended(length: int | None) -> str:
    return "as of" if length is None else "year ended" if length == 12 else f"{length} months ended"


def _short_day(entry: Entry) -> str:
    """Without the day where the column gives none, since it is then only estimated."""
    end, (_, cell) = entry.period.end, entry.value.cells[0]
    day = f"\N{NO-BREAK SPACE}{end.day}," if parse_day(cell.date) else ""
    return f"{in_words(end)[:3]}{day} {end.year}"
