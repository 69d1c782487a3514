"""The statements of one or several companies as a table, with a column for each company and period."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from findsum.facts.concepts import CONCEPTS, STATEMENTS
from findsum.facts.formatting import SCALE_NAMES, Form, as_printed, common_power, exact_form, in_column, written
from findsum.facts.series import Entry, Series
from findsum.periods.calendar import Period, in_words

_TITLES = {**{str(kind): title for kind, title in STATEMENTS.items()}, "other": "Other tables"}
_LENGTH_ORDER = {12: 0, 3: 1, None: 3}


@dataclass(frozen=True, slots=True, eq=False)
class Column:
    company: str
    period: Period
    currency: str | None
    entries: dict[tuple[object, ...], Entry]

    @property
    def length(self) -> str:
        """The words before its last day."""
        return ended(self.period)

    @property
    def title(self) -> str:
        currency = f", {self.currency}" if self.currency else ""
        return f"{self.company}: FY{self.period.fiscal_year}, {self.length} {self.period.end}{currency}"


def ended(period: Period) -> str:
    """Return the words before a period's last day: "as of", "3 months ended", "16 weeks ended" or "2023-08-15 to"."""
    if not period.start:
        return "as of"
    if not period.is_whole:
        return f"{period.start} to"
    return f"{period.weeks} weeks ended" if period.weeks else f"{period.length} months ended"


def columns_of(companies: Sequence[Series], statement: str | None = None) -> list[Column]:
    """Newest first. With no `statement`, a balance stands in the column of each period that ends with it."""
    columns = []
    for series in companies:
        entries = [one for one in series.entries if statement in (None, statement_of(one))]
        periods = {one.period for one in entries}
        closed = {period.end for period in periods if period.start}
        for period in sorted(periods, key=lambda one: (date.max - one.end, one.length or 0)):
            own = [one for one in entries if one.period in (period, period.balance)]
            for currency in dict.fromkeys(one.item.currency for one in own if one.item.currency) or [None]:
                if period.start or period.end not in closed:
                    alike = {one.key: one for one in own if one.item.currency in (currency, None)}
                    columns.append(Column(series.company, period, currency, alike))
    return columns


def like_together(columns: Sequence[Column]) -> list[Column]:
    """Return each company's columns with its years first, then its quarters, other periods, and bare balances."""
    companies = list(dict.fromkeys(one.company for one in columns))
    return sorted(columns, key=lambda one: (companies.index(one.company), _LENGTH_ORDER.get(one.period.length, 2)))


def statement_of(entry: Entry) -> str:
    return entry.item.concept.statement if entry.item.concept else entry.item.statement


def rows_in(companies: Sequence[Series], statement: str | None = None) -> list[Entry]:
    """One entry for each item: the company's concepts in their order, then its parts', then the other rows."""
    order = {name: index for index, name in enumerate(CONCEPTS)}
    entries = {one.key: one for series in companies for one in series.entries if statement in (None, statement_of(one))}
    kinds = list(_TITLES)

    def place(entry: Entry) -> tuple[int, bool, bool, int]:
        concept = entry.item.concept
        return (
            kinds.index(statement_of(entry)),
            not concept,
            bool(entry.item.scope),
            order[concept.id] if concept else 0,
        )

    return sorted(entries.values(), key=place)


def label_of(entry: Entry) -> str:
    label = entry.label[:1].upper() + entry.label[1:]
    scope = entry.item.scope
    return f"{label}: {scope}" if scope and scope.lower() not in label.lower() else label


def notes_on(key: tuple[object, ...], columns: Sequence[Column]) -> list[str]:
    """What a reader must know about one item's values: which were restated, derived or are not comparable."""
    entries = [(column, column.entries[key]) for column in columns if key in column.entries]
    notes = [
        f"{column.title}: restated from {one.restated_from:,}".removesuffix(".0")
        for column, one in entries
        if one.restated_from is not None
    ]
    for column, one in entries:
        if one.derivation:
            where = f"{column.title}: " * (not all(other.derivation == one.derivation for _, other in entries))
            notes.append(f"{where}derived as {one.derivation}")
    notes += [f"{column.title}: {one.remark}" for column, one in entries if one.remark]
    return list(dict.fromkeys(notes))


@dataclass(frozen=True, slots=True)
class StatementTable:
    """One table: a row for each of `items`, with its amounts in one `form`."""

    name: str
    columns: Sequence[Column]
    items: Sequence[Entry]

    @property
    def form(self) -> Form:
        entries = (column.entries.get(item.key) for column in self.columns for item in self.items)
        amounts = [one for one in entries if one and one.item.unit == "money"]
        power = min(common_power((one.value.amount for one in amounts), digits=2), 6)
        return Form(power, int(power > 0 and any(one.value.step < 10**power for one in amounts)))

    @property
    def scale(self) -> str:
        """As in "in millions except per share". Empty for whole units."""
        power, per_share = self.form.power, any(item.item.unit == "per_share" for item in self.items)
        return f"in {SCALE_NAMES[power]}s{' except per share' * per_share}" if power else ""

    @property
    def footnotes(self) -> list[str]:
        """What each mark stands for. Each line opens with its letter."""
        form = self.form
        cells = [
            (column, one) for item in self.items for column in self.columns if (one := column.entries.get(item.key))
        ]
        restated = [
            f"r: {label_of(one)} was first reported as {figure_of(one, one.restated_from, form)} ({column.title})"
            for column, one in cells
            if one.restated_from is not None
        ]
        derived = [f"d: {_derivation(one, one.derivation)}" for _, one in cells if one.derivation]
        remarks = [f"n: {one.remark}" for _, one in cells if one.remark]
        return list(dict.fromkeys((*restated, *derived, *remarks)))


def statements_of(companies: Sequence[Series]) -> Iterator[StatementTable]:
    for statement, title in _TITLES.items():
        if columns := columns_of(companies, statement):
            yield StatementTable(title, columns, rows_in(companies, statement))


def split_notes(companies: Sequence[Series]) -> list[str]:
    """Return a sentence for each company whose shares were split between its filings."""
    return [
        f"{series.company}: shares and amounts per share are adjusted for {splits_in_words(series)}."
        for series in companies
        if series.splits
    ]


def splits_in_words(series: Series) -> str:
    return " and ".join(f"a {one.name}{f' after {in_words(one.after)}' if one.after else ''}" for one in series.splits)


def header_of(column: Column, with_company: bool) -> str:
    """On several lines."""
    period = f"FY{column.period.fiscal_year} {column.currency or ''}\n{column.length}\n{column.period.end}"
    return f"{column.company}\n" * with_company + period


def tables_of(companies: Sequence[Series]) -> Iterator[tuple[str, list[str], list[list[str]], list[str]]]:
    """For each statement: its title, headers, rows, and the notes under it."""
    for table in statements_of(companies):
        form, columns = table.form, table.columns
        headers = ["", *(header_of(one, len(companies) > 1) for one in columns)]
        rows = [[label_of(item), *(_cell(one.entries.get(item.key), form) for one in columns)] for item in table.items]
        yield ", ".join(filter(None, (table.name, table.scale))), headers, rows, table.footnotes


def _cell(entry: Entry | None, form: Form) -> str:
    return " ".join((figure_of(entry, entry.value.amount, form), *marks_of(entry))) if entry else ""


def marks_of(entry: Entry, letters: str = "rdn") -> str:
    """Return those of the letters that it has: r if it is restated, d if derived, and n if not comparable."""
    marks = {"r": entry.restated_from is not None, "d": entry.derivation, "n": entry.remark}
    return "".join(letter for letter in letters if marks[letter])


def remarks_on(entry: Entry) -> list[str]:
    """Return what its marks stand for, as sentences with no stop."""
    first, derivation, remark = entry.restated_from, entry.derivation, entry.remark
    remarks = (
        first is not None and f"Restated; first reported as {in_full(entry, first)}",
        derivation and f"Derived as {derivation.replace('_', ' ')}",
        remark and remark[0].upper() + remark[1:],
    )
    return [one for one in remarks if one]


def form_of(entry: Entry, form: Form) -> Form:
    """Return the form of an entry in a table of that `form`. A small amount gets the digits not to read as nothing."""
    unit, size, step = entry.item.unit, abs(entry.value.amount), entry.value.step
    if unit not in ("money", "shares"):
        return as_printed(step) if step else Form(0, 1)
    finer = (Form(form.power, decimals) for decimals in range(form.decimals, form.power + 1))
    return next((one for one in finer if size >= one.step), form)


def figure_of(entry: Entry, amount: float, form: Form) -> str:
    figure = in_column(amount, form_of(entry, form))
    return f"{figure}%" if entry.item.unit == "percent" else figure


def in_full(entry: Entry, amount: float) -> str:
    """Return an amount of the entry's item, with its sign, currency and scale."""
    item, step = entry.item, entry.value.step
    form = exact_form(abs(amount), step) if item.unit == "money" else as_printed(step) if step else Form(0, 1)
    return f"{'−' if amount < 0 else ''}{written(amount, form, item.unit, item.currency)}"


def _derivation(entry: Entry, derivation: str) -> str:
    if derivation.endswith("months"):
        return "a quarter is its year to date less the one before"
    return f"{entry.label} is {derivation.replace('_', ' ')}"
