"""Constrained decoding: a number, with its scale or percent sign, must be in the filing or derived from its cells."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

import torch
from transformers import LogitsProcessor

from findsum.filings.amounts import SCALE_WORDS
from findsum.filings.records import TABLE_TOKEN
from findsum.quantities import unit_after
from findsum.selection.document import Document
from findsum.selection.figures import in_form, money_forms
from findsum.selection.sums import step_of

_NUMBER = re.compile(r"(?:(?<![^\s$(])\.)?\d+(?:[.,]\d+)*")
_UNITS = {0: "", **{power: word for word, power in SCALE_WORDS.items()}}
_SPELLINGS = {"%": ("%", " %", " percent"), **{word: (f" {word}",) for word in (*SCALE_WORDS, "basis points")}}
_TAIL_TOKENS = 64
_UNIT_REACH = 24
_LOOKED_AT = 200  # Of a beam's likeliest tokens. Past them, only one that is needed to end a number is sought.
_LAST_RESORT = -30.0


class AllowedNumbers:
    def __init__(self, document: Document) -> None:
        self._units: dict[str, set[str]] = defaultdict(set)
        for digits, unit in _numbers_of(document):
            self._units[digits].add(unit)
        self._sorted = sorted(self._units)

    def holds(self, text: str, finished: bool = True) -> bool:
        """Whether every number of the text is allowed; or, unless it is `finished`, can still become so."""
        for match in _NUMBER.finditer(text):
            units, rest = self._units.get(match[0], ()), text[match.end() : match.end() + _UNIT_REACH].lower()
            if unit_after(text, match.end()) in units:
                continue
            growing = rest in ("", ".", ",") and self._starts_one(match[0] + rest)
            spelling = any(word.startswith(rest) for unit in units for word in _SPELLINGS.get(unit, ()))
            if finished or not (growing or spelling):
                return False
        return True

    def _starts_one(self, digits: str) -> bool:
        at = bisect_left(self._sorted, digits)
        return at < len(self._sorted) and self._sorted[at].startswith(digits)


def _numbers_of(document: Document) -> Iterator[tuple[str, str]]:
    example = document.example
    names = {name for table in example.tables for cell in table.cells for name in (cell.row_name, cell.column_name)}
    printed = (cell.text for table in example.tables for cell in table.cells)
    text = "\n;".join((TABLE_TOKEN.sub(" ", example.text), *names, *printed))
    yield from ((match[0], unit_after(text, match.end())) for match in _NUMBER.finditer(text))
    for _, cell in document.cells:
        for digits in _NUMBER.findall(cell.text)[:1]:
            yield digits, "%" if cell.unit == "percent" else _UNITS.get(cell.scale, "")
        size = abs(cell.value or 0)
        for form in money_forms(size, step_of(cell)) if cell.unit in ("money", "shares") else ():
            yield f"{in_form(size, form):,f}", _UNITS[form.power]
    for figure in document.figures:
        yield f"{figure.number:,f}", "%" if figure.is_rate else _UNITS[figure.form.power]


class OnlyAllowedNumbers(LogitsProcessor):
    """Judges the text that a token would make, so it does not matter how a tokenizer cuts numbers."""

    def __init__(self, allowed: AllowedNumbers, piece: Callable[[int], str], end: int, beams: int) -> None:
        self._allowed, self._piece, self._end = allowed, piece, end
        self._needed = 2 * beams  # Beam search takes no more than this from any one beam.

    def __call__(self, input_ids: Any, scores: Any) -> Any:
        kept = torch.full_like(scores, -torch.inf)
        likeliest = scores.topk(min(_LOOKED_AT, scores.shape[1])).indices.tolist()
        for row, (written, tokens) in enumerate(zip(input_ids[:, -_TAIL_TOKENS:].tolist(), likeliest, strict=True)):
            tail = self._tail(written)
            if chosen := self._valid(tail, tokens, self._needed):
                kept[row, chosen] = scores[row, chosen]
            if not kept[row, chosen].isfinite().any():
                # Trigram blocking, or the least length, may have barred the only way to end a number.
                chosen = self._valid(tail, scores[row].argsort(descending=True).tolist(), 1)
                kept[row, chosen] = scores[row, chosen].clamp(min=_LAST_RESORT)
        return kept

    def _tail(self, written: list[int]) -> str:
        """From the start of the last number, if what follows can still change it."""
        text = "".join(map(self._piece, written))
        starts = [match.start() for match in _NUMBER.finditer(text) if len(text) - match.end() < _UNIT_REACH]
        return text[starts[-1] :] if starts else text[-2:]

    def _valid(self, tail: str, tokens: list[int], count: int) -> list[int]:
        found = []
        for token in tokens:
            piece = self._piece(token)
            # A token with no text would let a beam stall inside a number.
            if self._allowed.holds(tail + piece, finished=token == self._end or not piece):
                found.append(token)
                if len(found) == count:
                    break
        return found
