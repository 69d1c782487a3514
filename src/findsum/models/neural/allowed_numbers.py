"""The numbers that a filing allows: each, with its scale or percent sign, is in it or is derived from its cells."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from findsum.facts.figures import Figure
from findsum.facts.formatting import SCALE_NAMES, in_form, money_forms
from findsum.facts.values import step_of
from findsum.language.quantities import SCALE_WORDS, unit_after
from findsum.records import TABLE_TOKEN, Cell, Table
from findsum.selection.document import Document

_NUMBER = re.compile(r"(?:(?<![^\s$(])\.)?\d+(?:[.,]\d+)*")
_SPELLINGS = {"%": ("%", " %", " percent"), **{word: (f" {word}",) for word in (*SCALE_WORDS, "basis points")}}
_LABEL = "label"  # In place of a unit, for a bare number in a row's name or dates.
_NEVER_DOLLARS = {"%", "basis points", _LABEL}
_TAIL = 200
_UNIT_REACH = 24


class AllowedNumbers:
    """The whole filing's; or only those of the table rows that hold `cells`."""

    def __init__(self, document: Document, cells: Iterable[tuple[Table, Cell]] | None = None) -> None:
        self._units: dict[str, set[str]] = defaultdict(set)
        for digits, unit in _of_filing(document) if cells is None else _of_rows(document, cells):
            self._units[digits].add(unit)
        self._sorted = sorted(self._units)

    def holds(self, text: str, finished: bool = True) -> bool:
        """Whether every number of the text is allowed; or, unless it is `finished`, can still become so."""
        for match in _NUMBER.finditer(text):
            barred = _NEVER_DOLLARS if text.endswith("$", 0, match.start()) else set()
            units = self._units.get(match[0], set()) - barred
            rest = text[match.end() : match.end() + _UNIT_REACH]
            unit = unit_after(text, match.end())
            if unit in SCALE_WORDS and rest.lower().startswith(f" {unit}") and not rest.startswith(f" {unit}"):
                return False  # Or a beam gets round n-gram blocking with "thousanD".
            if unit in units or (not unit and _LABEL in units):
                continue
            growing = rest in ("", ".", ",") and self._starts_one(match[0] + rest, barred)
            spelling = any(word.startswith(rest) for unit in units for word in _SPELLINGS.get(unit, ()))
            if finished or not (growing or spelling):
                return False
        return True

    def after(self, written: str) -> Callable[[str, bool], bool]:
        """A test of whether a piece may come next; or, with `ends`, whether the text may stop there."""
        text = written[-_TAIL:]
        starts = [match.start() for match in _NUMBER.finditer(text) if len(text) - match.end() < _UNIT_REACH]
        # Only the last number, with its dollar sign, can still change.
        tail = text[starts[-1] - text.endswith("$", 0, starts[-1]) :] if starts else text[-2:]
        return lambda piece, ends: self.holds(tail + piece, finished=ends)

    def _starts_one(self, digits: str, barred: set[str]) -> bool:
        first, last = (bisect_left(self._sorted, one) for one in (digits, digits + "~"))
        return any(self._units[self._sorted[at]] - barred for at in range(first, last))


def _of_filing(document: Document) -> Iterator[tuple[str, str]]:
    example = document.example
    cells = [cell for table in example.tables for cell in table.cells]
    yield from _in_texts([TABLE_TOKEN.sub(" ", example.text), *_names(cells), *(cell.text for cell in cells)])
    yield from _in_values((cell for _, cell in document.cells), document.figures)


def _of_rows(document: Document, given: Iterable[tuple[Table, Cell]]) -> Iterator[tuple[str, str]]:
    rows = {(table.id, cell.row): table for table, cell in given}
    cells = [cell for (_, row), table in rows.items() for cell in table.cells if cell.row == row]
    dates = [part.lstrip("0") for cell in cells if cell.date for part in cell.date.split("-")[::2]]  # Year and day.
    yield from ((digits, unit or _LABEL) for digits, unit in _in_texts([*_names(cells), *dates]))
    figures = (one for one in document.figures if any((row.table.id, row.first.row) in rows for row in one.item.rows))
    yield from _in_values(cells, figures)


def _names(cells: Iterable[Cell]) -> set[str]:
    return {name for cell in cells for name in (cell.row_name, cell.column_name)}


def _in_texts(texts: Iterable[str]) -> Iterator[tuple[str, str]]:
    text = "\n;".join(texts)
    return ((match[0], unit_after(text, match.end())) for match in _NUMBER.finditer(text))


def _in_values(cells: Iterable[Cell], figures: Iterable[Figure]) -> Iterator[tuple[str, str]]:
    for cell in cells:
        for digits in _NUMBER.findall(cell.text)[:1]:
            yield digits, "%" if cell.unit == "percent" else SCALE_NAMES.get(cell.scale, "")
        size = abs(cell.value or 0)
        for form in money_forms(size, step_of(cell)) if cell.unit in ("money", "shares") else ():
            yield f"{in_form(size, form):,f}", SCALE_NAMES[form.power]
    for figure in figures:
        yield f"{figure.number:,f}", "%" if figure.is_rate else SCALE_NAMES[figure.form.power]
