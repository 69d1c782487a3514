"""What the report at hand says about each figure: its line, its kind, and how this company writes numbers."""

import zlib
from collections import Counter
from collections.abc import Sequence
from itertools import compress, count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from findsum.facts.figures import KINDS, Figure
from findsum.facts.formatting import THOUSANDS, WHOLE, Form
from findsum.facts.items import LineItem
from findsum.facts.values import step_of
from findsum.language.quantities import Quantity
from findsum.records import MDA_PLACES
from findsum.selection.cell_features import cell_features
from findsum.selection.document import Document, figure_stated
from findsum.selection.features import Columns, Lexicons, log_size
from findsum.selection.vocabulary import name_ids

# Of the rows that print a line, the best value of these counts. The rest are those of the row that named it.
_BEST = ("name_rate", "name_word_rate", "name_in_section", "name_in_mda", "mentions", "mda_mentions")
_ACTIVITIES = ("", "operating", "investing", "financing")
_HABITS = {
    "habit_rates": ", or ",
    "habit_compared": "compared to",
    "habit_from": "million from",
    "habit_share": "as a percent",
}


def figure_features(document: Document, lexicons: Lexicons) -> Columns:
    lines, figures = document.accounts.items, document.figures
    if not figures:
        return {}
    numbers = {line: index for index, line in enumerate(lines)}
    line_of = np.array([numbers[figure.item] for figure in figures])
    by_line = _line_columns(document, lexicons)
    return {
        **{name: np.asarray(values)[line_of] if np.ndim(values) else values for name, values in by_line.items()},
        **_figure_columns(document),
        **_habit_columns(document),
    }


def _line_columns(document: Document, lexicons: Lexicons) -> Columns:
    lines, section = document.accounts.items, document.example.section
    printed = [
        (row.table, row.first if row.first.value or not row.base else row.cells[row.base])
        for line in lines
        for row in line.rows
    ]
    of_cells, numbers = cell_features(document, lexicons, printed), count()
    cells = [[next(numbers) for _ in line.rows] for line in lines]
    inside = [
        [at for at, row in zip(ats, line.rows, strict=True) if row.table.place == section]
        for line, ats in zip(lines, cells, strict=True)
    ]
    first = np.array([ats[0] for ats in cells])
    arrays = {name: np.asarray(values) for name, values in of_cells.items()}
    columns: Columns = {name: values[first] if values.ndim else values for name, values in arrays.items()}
    columns |= {f"best_{name}": [arrays[name][ats].max() for ats in cells] for name in _BEST}
    columns |= _inside_columns(arrays, inside)
    positions = [[1000 * printed[at][0].id + printed[at][1].row for at in ats] for ats in inside]
    return {**columns, **_item_columns(document, lexicons), **_size_columns(lines), **_order_columns(positions, cells)}


def _inside_columns(arrays: dict[str, NDArray[Any]], inside: list[list[int]]) -> Columns:
    """Of each line's first and last row in the section."""
    return {
        f"{prefix}_{name}": [arrays[name][ats[end]] if ats else -1 for ats in inside]
        for name in ("section_table", "section_rows_before", "row", "table_rows")
        for prefix, end in (("inside", 0), ("last", -1))
    }


def _order_columns(positions: list[list[int]], cells: list[list[int]]) -> Columns:
    """`positions` are those of each line's rows in the section, and `cells` number all its rows."""
    return {
        "lines_before": _order([min(own, default=10**6 + ats[0]) for own, ats in zip(positions, cells, strict=True)]),
        "last_before": _order([max(own, default=10**6 + ats[0]) for own, ats in zip(positions, cells, strict=True)]),
        "rows": [len(ats) for ats in cells],
        "rows_in_section": [len(own) for own in positions],
    }


def _item_columns(document: Document, lexicons: Lexicons) -> Columns:
    lines = document.accounts.items
    parts = {part.item for line in lines for part in line.parts}
    return {
        "line_rate": lexicons.row[name_ids([line.name.plus for line in lines])],
        "parts": [len(line.parts) for line in lines],
        "is_part": [line in parts for line in lines],
        "concept": [_concept_number(line) for line in lines],
        "is_revenue": [line is document.accounts.revenue for line in lines],
        "segment": [bool(line.name.owner) for line in lines],
        "within": [bool(line.name.within) or line.name.part for line in lines],
        "activity": [_ACTIVITIES.index(line.name.activity) for line in lines],
        "derived": [len(line.current.cells) > 1 for line in lines],
        "segment_lines": sum(bool(line.name.owner) for line in lines),
        "income_lines": sum(line.statement == "income" for line in lines),
    }


def _size_columns(lines: Sequence[LineItem]) -> Columns:
    peers = [(line.statement, line.name.activity, line.name.within, bool(line.name.owner)) for line in lines]
    moves = [abs(line.current.amount - (line.prior.amount if line.prior else 0)) for line in lines]
    return {"size_rank": _ranks(peers, [abs(line.current.amount) for line in lines]), "move_rank": _ranks(peers, moves)}


def _concept_number(item: LineItem) -> int:
    """By its name, so that a new concept does not move the others."""
    return zlib.crc32(item.concept.id.encode()) % 4096 if item.concept else -1


def _order(positions: list[int]) -> list[int]:
    return _ranks([()] * len(positions), [-float(position) for position in positions])


def _ranks(groups: Sequence[tuple[object, ...]], sizes: list[float]) -> list[int]:
    seen: Counter[tuple[object, ...]] = Counter()
    ranks = [0] * len(sizes)
    for index in sorted(range(len(sizes)), key=lambda index: -sizes[index]):
        ranks[index] = seen[groups[index]]
        seen[groups[index]] += 1
    return ranks


def _kind_columns(figures: Sequence[Figure], is_said: list[bool], is_tabled: list[bool]) -> Columns:
    """How often the filing's prose, and the section's tables, give figures of each one's kind and line."""
    pairs = [(figure.item, figure.kind) for figure in figures]
    mentioned, tabled = set(compress(pairs, is_said)), set(compress(pairs, is_tabled))
    said = Counter(kind for _, kind in mentioned)
    return {
        "kind_habit": [said[figure.kind] / max(said["current"], 1) if said["current"] else -1 for figure in figures],
        "kind_said": [said[figure.kind] for figure in figures],
        "line_said": [sum((figure.item, kind) in mentioned for kind in KINDS) for figure in figures],
        "line_in_section": [sum((figure.item, kind) in tabled for kind in KINDS) for figure in figures],
        "kind_in_section": [pair in tabled for pair in pairs],
    }


def _figure_columns(document: Document) -> Columns:
    figures, section = document.figures, document.example.section
    anywhere, in_mda = document.mentions
    keys = [figure_stated(figure) for figure in figures]
    inside = [cell for table, cell in document.cells if table.place == section]
    printed = {(cell.unit == "percent", round(abs(cell.value or 0), 4)) for cell in inside}
    is_said = [key in in_mda and abs(one.amount) >= 30 * one.form.step for one, key in zip(figures, keys, strict=True)]
    is_tabled = [key in printed for key in keys]
    return {
        **_form_columns(figures),
        "figure_mentions": [anywhere.get(key, 0) for key in keys],
        "figure_mda_mentions": [in_mda.get(key, 0) for key in keys],
        "figure_in_section": is_tabled,
        "exact_in_section": [(figure.is_rate, round(abs(figure.amount), 4)) in printed for figure in figures],
        **_kind_columns(figures, is_said, is_tabled),
        "mda_figures": sum(in_mda.values())
        / max(sum(p.place.startswith(MDA_PLACES) and p.place != section for p in document.passages), 1),
        "section_rates": sum(cell.unit == "percent" for cell in inside) / max(len(inside), 1),
    }


def _form_columns(figures: Sequence[Figure]) -> Columns:
    return {
        "kind": [KINDS.index(figure.kind) for figure in figures],
        "band": [figure.band for figure in figures],
        "form_power": [figure.form.power for figure in figures],
        "form_decimals": [figure.form.decimals for figure in figures],
        "form_as_printed": [0.5 < figure.form.step / step_of(figure.value.cells[0][1]) < 2 for figure in figures],
        "number": log_size([float(figure.number) for figure in figures]),
    }


def _habit_columns(document: Document) -> Columns:
    """The share of this company's own figures, in the same band, that take the same form."""
    example = document.example
    everywhere: Counter[tuple[int, Form]] = Counter()
    in_mda: Counter[tuple[int, Form]] = Counter()
    mda_text = []
    for passage, found in zip(document.passages, document.quantities, strict=True):
        if passage.place != example.section and found:
            forms = [
                _form(quantity)
                for quantity in found
                if quantity.kind == "percent" or (quantity.kind == "money" and quantity.value >= 1000)
            ]
            everywhere.update(forms)
            if passage.place.startswith(MDA_PLACES):
                in_mda.update(forms)
                mda_text.append(passage.text.lower())
    in_tables = Counter(
        (0, Form(0, int("." in cell.text)))
        for table, cell in document.cells
        if table.place == example.section and cell.unit == "percent"
    )
    columns: Columns = {}
    for name, counts in (("habit", everywhere), ("mda_habit", in_mda), ("table_habit", in_tables)):
        totals = Counter(
            {band: sum(times for (other, _), times in counts.items() if other == band) for band in range(4)}
        )
        columns[name] = [
            counts[one.band, one.form] / totals[one.band] if totals[one.band] else -1 for one in document.figures
        ]
    joined = " ".join(mda_text)
    return columns | {name: joined.count(phrase) / max(len(mda_text), 1) for name, phrase in _HABITS.items()}


def _form(quantity: Quantity) -> tuple[int, Form]:
    if quantity.kind == "percent":
        return 0, Form(0, int(quantity.step < 1))
    band = 1 + (quantity.value >= 1e6) + (quantity.value >= 1e9)
    if not quantity.power:
        return band, THOUSANDS if quantity.step > 1 else WHOLE
    return band, Form(quantity.power, quantity.power - round(np.log10(quantity.step)))
