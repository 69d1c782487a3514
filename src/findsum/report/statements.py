"""The statements of one or several companies as a table, with a column for each company and period."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from findsum.facts.concepts import CONCEPTS, STATEMENTS
from findsum.facts.formatting import SCALE_NAMES, Form, as_printed, common_power, in_column
from findsum.facts.series import Entry, Series
from findsum.periods import Period

_TITLES = {**{str(kind): title for kind, title in STATEMENTS.items()}, "other": "Other tables"}


@dataclass(frozen=True, slots=True, eq=False)
class Column:
    company: str
    period: Period
    currency: str | None
    entries: dict[tuple[object, ...], Entry]

    @property
    def length(self) -> str:
        return f"{self.period.length} months ended" if self.period.start else "as of"

    @property
    def title(self) -> str:
        currency = f", {self.currency}" if self.currency else ""
        return f"{self.company}: FY{self.period.fiscal_year}, {self.length} {self.period.end}{currency}"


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
    """What a reader must know about one item's values: which were restated, and how any were derived."""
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


def statements_of(companies: Sequence[Series]) -> Iterator[StatementTable]:
    for statement, title in _TITLES.items():
        if columns := columns_of(companies, statement):
            yield StatementTable(title, columns, rows_in(companies, statement))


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
        yield ", ".join(filter(None, (table.name, table.scale))), headers, rows, _footnotes(table.items, columns, form)


def _cell(entry: Entry | None, form: Form) -> str:
    if entry is None:
        return ""
    marks = " r" * (entry.restated_from is not None) + " d" * bool(entry.derivation)
    return figure_of(entry, entry.value.amount, form) + marks


def figure_of(entry: Entry, amount: float, form: Form) -> str:
    if entry.item.unit == "percent":
        return f"{in_column(amount, as_printed(entry.value.step) if entry.value.step else Form(0, 1))}%"
    return in_column(amount, form if entry.item.unit in ("money", "shares") else as_printed(entry.value.step))


def _footnotes(items: Sequence[Entry], columns: Sequence[Column], form: Form) -> list[str]:
    cells = [(column, one) for item in items for column in columns if (one := column.entries.get(item.key))]
    restated = [
        f"r: {label_of(one)} was first reported as {figure_of(one, one.restated_from, form)} ({column.title})"
        for column, one in cells
        if one.restated_from is not None
    ]
    derived = (
        "a quarter is its year to date less the one before"
        if one.derivation.endswith("months")
        else f"{one.label} is {one.derivation.replace('_', ' ')}"
        for _, one in cells
        if one.derivation
    )
    return [*restated, *(f"d: {one}" for one in dict.fromkeys(derived))]
