"""Constrained decoding: a number, with its scale or percent sign, must be in the filing or derived from its cells."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import torch
from transformers import LogitsProcessor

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
_TAIL_TOKENS = 64
_UNIT_REACH = 24
_LOOKED_AT = 200  # Of a beam's likeliest tokens. Past them, only one that is needed to end a number is sought.
_LAST_RESORT = -30.0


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


class OnlyAllowedNumbers(LogitsProcessor):
    """Judges the text that a token would make, so it does not matter how a tokenizer cuts numbers."""

    def __init__(self, allowed: Sequence[AllowedNumbers], piece: Callable[[int], str], end: int, beams: int) -> None:
        """`allowed` has one for each input."""
        self._allowed, self._piece, self._end = [one for one in allowed for _ in range(beams)], piece, end
        self._needed = 2 * beams  # Beam search takes no more than this from any one beam.

    def __call__(self, input_ids: Any, scores: Any) -> Any:
        kept = torch.full_like(scores, -torch.inf)
        likeliest = scores.topk(min(_LOOKED_AT, scores.shape[1])).indices.tolist()
        for row, (written, tokens) in enumerate(zip(input_ids[:, -_TAIL_TOKENS:].tolist(), likeliest, strict=True)):
            allowed, tail = self._allowed[row], self._tail(written)
            if chosen := self._valid(allowed, tail, tokens, self._needed):
                kept[row, chosen] = scores[row, chosen]
            if not kept[row, chosen].isfinite().any():
                # Trigram blocking, or the least length, may have barred the only way to end a number.
                chosen = self._valid(allowed, tail, scores[row].argsort(descending=True).tolist(), 1)
                kept[row, chosen] = scores[row, chosen].clamp(min=_LAST_RESORT)
        return kept

    def _tail(self, written: list[int]) -> str:
        """From the start of the last number, with its dollar sign, if what follows can still change it."""
        text = "".join(map(self._piece, written))
        starts = [match.start() for match in _NUMBER.finditer(text) if len(text) - match.end() < _UNIT_REACH]
        return text[starts[-1] - text.endswith("$", 0, starts[-1]) :] if starts else text[-2:]

    def _valid(self, allowed: AllowedNumbers, tail: str, tokens: list[int], count: int) -> list[int]:
        found = []
        for token in tokens:
            piece = self._piece(token)
            # A token with no text would let a beam stall inside a number.
            if allowed.holds(tail + piece, finished=token == self._end or not piece):
                found.append(token)
                if len(found) == count:
                    break
        return found
