"""What the report at hand says about each cell."""

import re
from collections import Counter, defaultdict
from functools import lru_cache

import numpy as np

from findsum.filings.records import Cell
from findsum.selection.document import Document, Stated, place_number
from findsum.selection.features import Columns, Lexicons, log_size
from findsum.selection.labels import NON_GAAP
from findsum.selection.paper_features import position_features
from findsum.selection.statements import KINDS, scope_of, years_back
from findsum.selection.vocabulary import Grams, name_ids

_UNITS = (None, "money", "per_share", "shares", "percent")


def cell_features(document: Document, lexicons: Lexicons) -> Columns:
    if not document.cells:
        return {}
    return {
        **position_features(document),
        **_table_columns(document),
        **_value_columns(document),
        **_name_columns(document, lexicons),
    }


def row_label(cell: Cell) -> str:
    return cell.row_name.rpartition(" > ")[2] or cell.row_name


def _table_columns(document: Document) -> Columns:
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
            KINDS.index(accounts.kinds[table.id]),
            table.id in accounts.primary,
            len({cell.row for cell in table.cells}),
            len({cell.column for cell in table.cells}),
        )
        for table in example.tables
    }
    names = ("section_table", "section_rows_before", "statement", "primary", "table_rows", "table_columns")
    columns: Columns = dict(zip(names, np.array([facts[table.id] for table, _ in document.cells]).T, strict=True))
    return {
        **columns,
        "section_tables": len(inside),
        "tables": len(example.tables),
        "passages": sum(passage.place != example.section for passage in document.passages),
        "mda_passages": sum(passage.place.startswith("mda") for passage in document.passages),
    }


def _value_columns(document: Document) -> Columns:
    example, cells = document.example, document.cells
    back = {table.id: years_back(table, example) for table in example.tables}
    ages = [back[table.id].get(cell.date, -9 if cell.date is None else -5) for table, cell in cells]
    sizes = [abs(cell.value or 0) for _, cell in cells]
    # Three digits are what a figure keeps when another table rounds it.
    keys = [
        (cell.unit, f"{size:.2e}" if size < 1e3 * 10.0**cell.scale else f"{size:.3e}")
        for (_, cell), size in zip(cells, sizes, strict=True)
    ]
    tables_with: dict[object, set[int]] = defaultdict(set)
    in_section: dict[object, int] = {}
    by_year: dict[tuple[int, int, str | None, str | None], dict[int, float]] = defaultdict(dict)
    for (table, cell), key, age in zip(cells, keys, ages, strict=True):
        tables_with[key].add(table.id)
        if table.place == example.section:
            in_section.setdefault(key, table.id)
        by_year[table.id, cell.row, cell.unit, scope_of(cell.column_name)].setdefault(age, cell.value or 0)
    first = min(in_section.values(), default=0)
    years = [by_year[table.id, cell.row, cell.unit, scope_of(cell.column_name)] for table, cell in cells]
    changes = np.array([(one[0], one[1]) if 0 in one and 1 in one else (0, 0) for one in years])
    revenue = document.accounts.revenue
    largest = max((abs(line.current.amount) for line in document.accounts.lines if line.unit == "money"), default=1)
    base = abs(revenue.current.amount) if revenue and revenue.current.amount else largest
    anywhere, in_mda = document.mentions
    forms = [_ways_to_state(cell.unit == "percent", size) for (_, cell), size in zip(cells, sizes, strict=True)]
    return {
        "age": ages,
        "unit": [_UNITS.index(cell.unit) for _, cell in cells],
        "negative": [(cell.value or 0) < 0 for _, cell in cells],
        "scale": [cell.scale for _, cell in cells],
        "size": log_size(sizes),
        "against_revenue": log_size(np.array(sizes) / (base or 1)),
        "company_size": log_size(largest),
        "change_against_revenue": log_size((changes[:, 0] - changes[:, 1]) / (base or 1)),
        "change_rate": log_size((changes[:, 0] - changes[:, 1]) / np.maximum(np.abs(changes[:, 1]), 1e-6)),
        "tables_with_value": [len(tables_with[key]) for key in keys],
        "value_in_section": [in_section[key] - first if key in in_section else -1 for key in keys],
        "value_in_statements": [not document.accounts.primary.isdisjoint(tables_with[key]) for key in keys],
        "mentions": [_count(anywhere, ways) for ways in forms],
        "mda_mentions": [_count(in_mda, ways) for ways in forms],
        "scoped": [{None: 2, "": 0}.get(scope_of(cell.column_name), 1) for _, cell in cells],
    }


def _name_columns(document: Document, lexicons: Lexicons) -> Columns:
    names = {cell.row_name: cell for _, cell in document.cells}
    numbers = {name: index for index, name in enumerate(names)}
    row_of = np.array([numbers[cell.row_name] for _, cell in document.cells])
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
        "non_gaap": np.array([bool(NON_GAAP.search(label)) for label in labels]),
    }
    return {name: values[row_of] for name, values in by_row.items()}


@lru_cache(maxsize=8192)
def _ways_to_state(is_rate: bool, size: float) -> tuple[Stated, ...]:
    steps = [step for step in (1e3, 1e5, 1e6, 1e8) if size >= 10 * step] if not is_rate else []
    return tuple({(is_rate, round(size, 4)), *((False, round(size / step) * step) for step in steps)})


def _count(mentions: Counter[Stated], ways: tuple[Stated, ...]) -> int:
    return sum(mentions.get(way, 0) for way in ways)
