"""HTML -> the paragraphs and table grids that a reader sees, in order."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from selectolax.lexbor import LexborNode

from findsum.errors import FilingError
from findsum.filings.parts import Box, Grid, Paragraph, clean
from findsum.filings.styles import Effect, Look, effect_of
from findsum.filings.text.paragraphs import read_plain

MAX_TABLE_NESTING = 100
MAX_SPAN = 1000
MAX_COLUMNS = 5000

_FOOTNOTE_MARK = re.compile(r"(?:\(\w{1,2}\)|\d{1,2}|[a-z]|[*†‡]+)(?:,? ?(?:\(\w{1,2}\)|\d{1,2}))*")
_WORD = re.compile(r"\w")
_WORTH_READING = re.compile(r" id=| name=|<table")
_NBSP_POINTS = 2.5
_NOTED = frozenset({"a", "ix:nonfraction"})
_READ_WHOLE = frozenset({"table", "pre"})
_MOST_EFFECTS = 50_000


@dataclass(slots=True)
class BlockReader:
    """Walks a document with an explicit stack: unclosed <font> tags nest thousands deep."""

    page: int = 0
    _anchors: list[str] = field(default_factory=list)
    _runs: list[tuple[str, Look]] = field(default_factory=list)
    _link: str | None = None
    _fact: LexborNode | None = None
    _after_line_break: bool = False
    _pending: bool = False  # Whether a link, a fact or a line break waits for its paragraph.
    _effects: dict[tuple[int, str, str | None, str | None], Effect] = field(default_factory=dict)
    _looks: dict[Look, Look] = field(default_factory=dict)
    _kept: list[Look] = field(default_factory=list)  # So that no id in `_effects` is used again.

    def read(self, root: LexborNode, look: Look, depth: int = 0) -> list[Paragraph | Grid]:
        blocks: list[Paragraph | Grid] = []
        stack: list[tuple[LexborNode, Look, Effect]] = []
        node, runs = root.first_child, self._runs
        while True:
            if node is None:
                if not stack:
                    break
                node, look, effect = stack.pop()
                if effect.block and (runs or self._pending):
                    self._flush(blocks)
                if effect.break_after and not depth:
                    self.page += 1
            elif (tag := node.tag or "-") == "-text":
                runs.append((node.text_content or "", look))
            elif tag == "br":
                self._flush(blocks, line_break=True)
            elif tag[0] != "-":
                attributes = node.attributes
                known = self._effects.get((id(look), tag, attributes.get("style"), attributes.get("align")))
                effect = known or self._effect(look, tag, attributes)
                if not effect.hidden:
                    if effect.block:
                        if runs or self._pending:
                            self._flush(blocks)
                    elif effect.gap:
                        runs.append((" ", look))
                    if effect.break_before and not depth:
                        self.page += 1
                    if tag in _NOTED or "id" in attributes:
                        self._note(node, tag, attributes)
                    stack.append((node, look, effect))
                    look = effect.look
                    if tag in _READ_WHOLE:
                        self._whole(node, look, depth, blocks)
                    node = None if tag in _READ_WHOLE else node.first_child
                    continue
            node = node.next
        if runs or self._pending:
            self._flush(blocks)
        return blocks

    def _effect(self, look: Look, tag: str, attributes: dict[str, str | None]) -> Effect:
        """Hashing a `Look` for each element is slow, so one object stands for each, and its id is the key."""
        style, align = attributes.get("style"), attributes.get("align")
        font = (attributes.get("size") or "", attributes.get("color") or "") if tag == "font" else None
        effect = effect_of(look, tag, style, align, font)
        if font is None and len(self._effects) < _MOST_EFFECTS:
            effect = effect._replace(look=self._looks.setdefault(effect.look, effect.look))
            self._effects[id(look), tag, style, align] = effect
            self._kept.append(look)
        return effect

    def _whole(self, node: LexborNode, look: Look, depth: int, blocks: list[Paragraph | Grid]) -> None:
        if node.tag == "table":
            self._flush(blocks)
            blocks.append(self._grid(node, look, depth + 1))
        else:
            blocks += (found := read_plain(node.text(), self.page))
            self.page = found[-1].page if found else self.page

    def _note(self, node: LexborNode, tag: str, attributes: dict[str, str | None]) -> None:
        if tag == "a":
            if (href := attributes.get("href")) and "#" in href:
                self._link, self._pending = href.rpartition("#")[2], True
            if name := attributes.get("name"):
                self._anchors.append(name)
        if tag == "ix:nonfraction":
            self._fact, self._pending = self._fact or node, True
        elif anchor := attributes.get("id"):
            self._anchors.append(anchor)

    def _flush(self, blocks: list[Paragraph | Grid], line_break: bool = False) -> None:
        runs, text = self._runs, ""
        if len(runs) == 1:
            raw, look = runs[0]
            text = unmarked = "" if raw.isspace() else clean(raw)
            lead = len(text)
        elif runs:
            raw = "".join([run for run, _ in runs])
            raised = any([style.raised for _, style in runs])  # noqa: C419 (twice as fast on a few runs)
            text = unmarked = clean(_join(runs) if raised else raw)
            look, lead = _opening(runs, text)
            if raised:
                unmarked = clean("".join(run for run, style in runs if not _is_mark(run, style)))
        if text:
            if look.raised and len(runs) == 1 and _is_mark(text, look) and not text.isdigit():
                unmarked = ""
            if raw[0] in " \xa0\n" and (padding := raw.count("\xa0", 0, len(raw) - len(raw.lstrip()))):
                look = look._replace(indent=look.indent + _NBSP_POINTS * padding)
            blocks.append(
                Paragraph(
                    text, look, lead, self.page, unmarked, tuple(self._anchors), self._link, self._fact,
                    self._after_line_break,
                )
            )  # fmt: skip
            self._anchors.clear()
        runs.clear()
        self._link = self._fact = None
        self._pending = self._after_line_break = line_break and bool(text)

    def _grid(self, table: LexborNode, look: Look, depth: int) -> Grid:
        if depth > MAX_TABLE_NESTING:
            raise FilingError("too_deep", f"tables nest deeper than the limit of {MAX_TABLE_NESTING}")
        rows: list[list[Box]] = []
        taken: dict[int, tuple[int, int]] = {}  # A rowspan's first column -> the column and the row after it.
        for part in table.iter():
            if part.tag == "caption":
                rows.append([Box(0, 1, 1, self.read(part, look, depth))])
                continue
            for row in part.iter():
                if row.tag != "tr":
                    continue
                attributes = row.attributes
                effect = self._effects.get((id(look), "tr", attributes.get("style"), attributes.get("align")))
                effect = effect or self._effect(look, "tr", attributes)
                if not effect.hidden:
                    self._note(row, "tr", attributes)
                    rows.append(self._row(row, effect.look, depth, len(rows), taken))
        return Grid(rows, self.page)

    def _row(self, row: LexborNode, look: Look, depth: int, index: int, taken: dict[int, tuple[int, int]]) -> list[Box]:
        boxes, column, effects, key = [], 0, self._effects, id(look)
        for cell in row.iter():
            if (tag := cell.tag) not in ("td", "th"):
                continue
            attributes = cell.attributes
            effect = effects.get((key, tag, attributes.get("style"), attributes.get("align")))
            effect = effect or self._effect(look, tag, attributes)
            if effect.hidden:
                continue
            while taken and column in taken and taken[column][1] > index:
                column = taken[column][0]
            end = column + (_span(attributes["colspan"]) if "colspan" in attributes else 1)
            if end > MAX_COLUMNS:
                raise FilingError("too_large", f"a table is wider than the limit of {MAX_COLUMNS:,} columns")
            height = _span(attributes["rowspan"]) if "rowspan" in attributes else 1
            if height > 1:
                taken[column] = (end, index + height)
            if anchor := attributes.get("id"):
                self._anchors.append(anchor)
            if (
                cell.first_child is not None
                and not _is_blank(cell)
                and (content := self.read(cell, effect.look, depth))
            ):
                boxes.append(Box(column, end, height, content))
            column = end
        return boxes


def _is_blank(cell: LexborNode) -> bool:
    """Most cells only make space, and this is quicker than walking them. One with an anchor or a table must be read."""
    return cell.text().isspace() and not _WORTH_READING.search(cell.html or "")


@lru_cache(maxsize=256)
def _span(value: str | None) -> int:
    value = (value or "").strip()
    return min(max(int(value[:9]), 1), MAX_SPAN) if value.isdecimal() else 1


def _is_mark(text: str, look: Look) -> bool:
    return look.raised and _FOOTNOTE_MARK.fullmatch(text.strip()) is not None


def _join(runs: list[tuple[str, Look]]) -> str:
    # A raised digit must not lengthen the number before it.
    return "".join(f" {text}" if look.raised and text[:1].isdigit() else text for text, look in runs)


def _opening(runs: list[tuple[str, Look]], text: str) -> tuple[Look, int]:
    """The look of the first words, and how far it lasts. Size is left out: small capitals are made by mixing sizes."""
    first: Look | None = None
    for index, (run, look) in enumerate(runs):
        if look.raised or not _WORD.search(run):
            continue
        if first is None:
            first = look
        elif (look.bold, look.italic, look.underline, look.color) != (
            first.bold, first.italic, first.underline, first.color,
        ):  # fmt: skip
            return first, len(clean(_join(runs[:index])))
    return first or runs[0][1], len(text)
