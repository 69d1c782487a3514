"""HTML -> the paragraphs and table grids that a reader sees, in order."""

import re
from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

from findsum.errors import FilingError
from findsum.filings.parts import Box, Grid, Paragraph, clean
from findsum.filings.plain import read_plain
from findsum.filings.styles import Look, effect_of

MAX_TABLE_NESTING = 100
MAX_SPAN = 1000

_FOOTNOTE_MARK = re.compile(r"(?:\(\w{1,2}\)|\d{1,2}|[a-z]|[*†‡]+)(?:,? ?(?:\(\w{1,2}\)|\d{1,2}))*")
_WORD = re.compile(r"\w")
_NBSP_POINTS = 2.5


@dataclass(slots=True)
class BlockReader:
    """Walks a document with an explicit stack: unclosed <font> tags nest thousands deep."""

    page: int = 0
    _anchors: list[str] = field(default_factory=list)
    _runs: list[tuple[str, Look]] = field(default_factory=list)
    _link: str | None = None
    _fact: LexborNode | None = None
    _after_line_break: bool = False

    def read(self, root: LexborNode, look: Look, depth: int = 0) -> list[Paragraph | Grid]:
        blocks: list[Paragraph | Grid] = []
        stack: list[tuple[LexborNode | None, Look, bool, bool]] = []
        node = root.first_child
        while node is not None or stack:
            if node is None:
                node, look, was_block, break_after = stack.pop()
                if was_block:
                    self._flush(blocks)
                if break_after and not depth:
                    self.page += 1
                continue
            tag = node.tag or "-"
            if tag == "-text":
                self._runs.append((node.text_content or "", look))
            elif tag == "br":
                self._flush(blocks, line_break=True)
            elif tag[0] != "-":
                attributes = node.attributes
                font = (attributes.get("size") or "", attributes.get("color") or "") if tag == "font" else None
                effect = effect_of(look, tag, attributes.get("style"), attributes.get("align"), font)
                if not effect.hidden:
                    if effect.block:
                        self._flush(blocks)
                    elif effect.gap:
                        self._runs.append((" ", look))
                    if effect.break_before and not depth:
                        self.page += 1
                    self._note(node, tag, attributes)
                    child = None
                    if tag == "table":
                        self._flush(blocks)
                        blocks.append(self._grid(node, effect.look, depth + 1))
                    elif tag == "pre":
                        self._preformatted(node.text(), blocks)
                    else:
                        child = node.first_child
                    stack.append((node.next, look, effect.block, effect.break_after))
                    node, look = child, effect.look
                    continue
            node = node.next
        self._flush(blocks)
        return blocks

    def _note(self, node: LexborNode, tag: str, attributes: dict[str, str | None]) -> None:
        if tag == "a":
            if (href := attributes.get("href")) and "#" in href:
                self._link = href.rpartition("#")[2]
            if name := attributes.get("name"):
                self._anchors.append(name)
        if tag == "ix:nonfraction":
            self._fact = self._fact or node
        elif anchor := attributes.get("id"):
            self._anchors.append(anchor)

    def _preformatted(self, text: str, blocks: list[Paragraph | Grid]) -> None:
        blocks += (found := read_plain(text, self.page))
        self.page = found[-1].page if found else self.page

    def _flush(self, blocks: list[Paragraph | Grid], line_break: bool = False) -> None:
        runs, text = self._runs, ""
        if runs:
            self._runs = []
            text = clean(runs[0][0] if len(runs) == 1 else _join(runs))
        if text:
            look, lead = (runs[0][1], len(text)) if len(runs) == 1 else _opening(runs, text)
            unmarked = text
            if len(runs) > 1 and any(style.raised for _, style in runs):
                unmarked = clean("".join(run for run, style in runs if not _is_mark(run, style)))
            elif look.raised and _is_mark(text, look) and not text.isdigit():
                unmarked = ""
            if runs[0][0][:1] in " \xa0\n":
                raw = "".join(run for run, _ in runs[:4])
                padding = raw.count("\xa0", 0, len(raw) - len(raw.lstrip()))
                look = look._replace(indent=look.indent + _NBSP_POINTS * padding)
            blocks.append(
                Paragraph(
                    text, look, lead, self.page, unmarked, tuple(self._anchors), self._link, self._fact,
                    self._after_line_break,
                )
            )  # fmt: skip
            self._anchors.clear()
        self._link = self._fact = None
        self._after_line_break = line_break and bool(text)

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
                effect = effect_of(look, "tr", attributes.get("style"), attributes.get("align"), None)
                if not effect.hidden:
                    self._note(row, "tr", attributes)
                    rows.append(self._row(row, effect.look, depth, len(rows), taken))
        return Grid(rows, self.page)

    def _row(self, row: LexborNode, look: Look, depth: int, index: int, taken: dict[int, tuple[int, int]]) -> list[Box]:
        boxes, column = [], 0
        for cell in row.iter():
            if cell.tag not in ("td", "th"):
                continue
            attributes = cell.attributes
            style = attributes.get("style")
            effect = effect_of(look, cell.tag, style, attributes.get("align"), None)
            if effect.hidden:
                continue
            while taken and column in taken and taken[column][1] > index:
                column = taken[column][0]
            end = column + (_span(attributes["colspan"]) if "colspan" in attributes else 1)
            height = _span(attributes["rowspan"]) if "rowspan" in attributes else 1
            if height > 1:
                taken[column] = (end, index + height)
            if anchor := attributes.get("id"):
                self._anchors.append(anchor)
            if cell.first_child is not None and (content := self.read(cell, effect.look, depth)):
                boxes.append(Box(column, end, height, content))
            column = end
        return boxes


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
