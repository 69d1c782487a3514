"""What the report at hand says about each cell."""

import re
from collections import Counter
from functools import lru_cache

import numpy as np

from findsum.facts.concepts import label_pattern
from findsum.facts.rows import Row, is_other_length, scope_of
from findsum.facts.tables import KINDS
from findsum.periods.calendar import Calendar, Period
from findsum.reading.reading import Cells
from findsum.records import Cell
from findsum.selection.document import Document, Stated, leading_digits, place_number
from findsum.selection.features import Columns, Lexicons, log_size
from findsum.selection.paper_features import position_features
from findsum.selection.vocabulary import Grams, name_ids

_UNITS = (None, "money", "per_share", "shares", "percent")


def cell_features(document: Document, lexicons: Lexicons, cells: Cells) -> Columns:
    """For some or all of the document's `cells`."""
    if not cells:
        return {}
    return {
        **position_features(document, cells),
        **_table_columns(document, cells),
        **_value_columns(document, cells),
        **_repetition_columns(document, cells),
        **_name_columns(document, lexicons, cells),
    }


def row_label(cell: Cell) -> str:
    return cell.row_name.rpartition(" > ")[2] or cell.row_name


def _table_columns(document: Document, cells: Cells) -> Columns:
    example, accounts = document.example, document.accounts
    inside = [table for table in example.tables if table.place == example.section]
    ranks = {table.id: rank for rank, table in enumerate(inside)}
    rows_before = dict(
        zip(ranks, np.cumsum([0, *(len({cell.row for cell in table.cells}) for table in inside)]), strict=False)
    )
    facts = {
        table.id: (
            ranks.get(table.id, -1),
            rows_before.get(table.id, -1),
            KINDS.index(accounts.tables[table.id].kind),
            table.id in accounts.primary,
            len({cell.row for cell in table.cells}),
            len({cell.column for cell in table.cells}),
        )
        for table in {table.id: table for table, _ in cells}.values()
    }
    names = ("section_table", "section_rows_before", "statement", "primary", "table_rows", "table_columns")
    columns: Columns = dict(zip(names, np.array([facts[table.id] for table, _ in cells]).T, strict=True))
    return {
        **columns,
        "section_tables": len(inside),
        "tables": len(example.tables),
        "passages": sum(passage.place != example.section for passage in document.passages),
        "mda_passages": sum(passage.place.startswith("mda") for passage in document.passages),
    }


def _value_columns(document: Document, cells: Cells) -> Columns:
    accounts, calendar = document.accounts, document.calendar
    rows = (row for one in {table.id for table, _ in cells} for row in accounts.tables[one].rows)
    known = {id(cell): (row, period) for row in rows for period, cell in row.cells.items()}
    places = [known.get(id(cell), (None, None)) for _, cell in cells]
    now, then = np.array([_amounts(row) for row, _ in places]).T
    change = np.where(now * then, now - then, 0)
    values = np.array([cell.value for _, cell in cells], float)
    revenue = document.accounts.revenue
    largest = max((abs(line.current.amount) for line in document.accounts.items if line.unit == "money"), default=1)
    base = abs(revenue.current.amount if revenue else 0) or largest or 1
    return {
        "age": [_years_back(period, cell, calendar) for (_, period), (_, cell) in zip(places, cells, strict=True)],
        "unit": [_UNITS.index(cell.unit) for _, cell in cells],
        "negative": values < 0,
        "scale": [cell.scale for _, cell in cells],
        "size": log_size(values),
        "against_revenue": log_size(values / base),
        "company_size": log_size(largest),
        "change_against_revenue": log_size(change / base),
        "change_rate": log_size(change / np.maximum(np.abs(then), 1e-6)),
        "scoped": [
            2 if is_other_length(cell.column_name, calendar) else bool(scope_of(cell.column_name)) for _, cell in cells
        ],
    }


def _amounts(row: Row | None) -> tuple[float, float]:
    """The row's current amount and its prior one."""
    now, then = (
        row.cells[one].value or 0 if row and one else 0 for one in ((row.period, row.base) if row else (None, None))
    )
    return now, then


def _years_back(period: Period | None, cell: Cell, calendar: Calendar) -> int:
    """-9 for a cell with no date, and -5 for one whose date closes no year of the report."""
    if period and (calendar.quarterly or calendar.is_anniversary(period.end)):
        return calendar.years_back(period.end)
    return -9 if cell.date is None else -5


def _repetition_columns(document: Document, cells: Cells) -> Columns:
    inside = {table.id for table in document.example.tables if table.place == document.example.section}
    tables = [document.tables_with[leading_digits(cell)] for _, cell in cells]
    anywhere, in_mda = document.mentions
    forms = [_ways_to_state(cell.unit == "percent", abs(cell.value or 0)) for _, cell in cells]
    first = min(inside, default=0)
    return {
        "tables_with_value": [len(ids) for ids in tables],
        "value_in_section": [min(ids & inside, default=first - 1) - first for ids in tables],
        "value_in_statements": [not document.accounts.primary.keys().isdisjoint(ids) for ids in tables],
        "mentions": [_count(anywhere, ways) for ways in forms],
        "mda_mentions": [_count(in_mda, ways) for ways in forms],
    }


def _name_columns(document: Document, lexicons: Lexicons, cells: Cells) -> Columns:
    names = {cell.row_name: cell for _, cell in cells}
    numbers = {name: index for index, name in enumerate(names)}
    row_of = np.array([numbers[cell.row_name] for _, cell in cells])
    labels = [row_label(cell) for cell in names.values()]
    own, groups = Grams.of(labels), Grams.of(name.rpartition(" > ")[0] for name in names)
    in_mda = document.grams.counts(
        np.isin(document.places, [place_number(place) for place in ("mda_before", "mda_between", "mda_after")])
    )
    inside = Counter(
        row_label(cell).lower() for table, cell in document.cells if table.place == document.example.section
    )
    by_row = {
        "name_rate": lexicons.row[name_ids(labels)],
        **dict(zip(("name_word_rate", "name_pair_rate"), own.means(lexicons.row), strict=True)),
        "name_best_rate": own.maxima(lexicons.row),
        "group_rate": groups.means(lexicons.row)[0],
        **dict(zip(("name_word_presence", "name_pair_presence"), own.means(lexicons.presence), strict=True)),
        "name_in_mda": own.means(np.log1p(in_mda))[1],
        "name_in_section": np.array([inside[label.lower()] for label in labels]),
        "name_words": own.lengths,
        "depth": np.array([name.count(" > ") for name in names]),
        "total": np.array([bool(re.match(r"(?i)total|net |$", label)) for label in labels]),
        "non_gaap": np.array([bool(label_pattern("non_gaap").search(label)) for label in labels]),
    }
    return {name: values[row_of] for name, values in by_row.items()}


@lru_cache(maxsize=8192)
def _ways_to_state(is_rate: bool, size: float) -> tuple[Stated, ...]:
    steps = [step for step in (1e3, 1e5, 1e6, 1e8) if size >= 10 * step] if not is_rate else []
    return tuple({(is_rate, round(size, 4)), *((False, round(size / step) * step) for step in steps)})


def _count(mentions: Counter[Stated], ways: tuple[Stated, ...]) -> int:
    return sum(mentions.get(way, 0) for way in ways)
