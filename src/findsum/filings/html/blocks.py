"""HTML -> the paragraphs and table grids that a reader sees, in order."""

import re
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser, LexborNode

from findsum.errors import FilingError
from findsum.filings.parts import Box, Grid, Paragraph, clean, is_footnote_mark
from findsum.filings.styles import Look, effect_of
from findsum.filings.text.paragraphs import read_plain
from findsum.filings.xbrl_formats import is_in_number, respell_comma

MAX_TABLE_NESTING = 100
MAX_SPAN = 1000
MAX_COLUMNS = 5000

_WORD = re.compile(r"\w")
_NBSP_POINTS = 2.5
_NOTED = frozenset({"a", "ix:nonfraction"})
_READ_WHOLE = frozenset({"table", "pre"})
_MOST_ELEMENTS = 10_000
# Numbers are quicker to get from a node than names are, and the library does not export them.
_TAG_IDS = {node.tag: node.tag_id for node in LexborHTMLParser("<table><td>.<th>").css("table")[0].traverse(True)}
_TEXT, _TR, _TD, _TH = (_TAG_IDS[tag] for tag in ("-text", "tr", "td", "th"))
_CELLS = frozenset({_TD, _TH})
_BLANK = " \t\n\xa0\u200b"

_Attributes = dict[str, str | None]


@dataclass(slots=True, eq=False)
class _Style:
    """A look, and what each element met within it has done. Looking those up is quicker than hashing the look."""

    look: Look
    elements: dict[Hashable, "_Element"]


@dataclass(slots=True, eq=False)
class _Element:
    """What a tag with its style does to the text within it."""

    tag: str
    style: _Style
    block: bool
    skipped: bool
    special: bool  # Whether its start does more than end a paragraph.
    noted: bool
    whole: bool
    gap: bool
    break_before: bool
    break_after: bool


@dataclass(slots=True)
class BlockReader:
    """Walks a document with an explicit stack: unclosed <font> tags nest thousands deep."""

    page: int = 0
    _anchors: list[str] = field(default_factory=list)
    _runs: list[tuple[str, Look]] = field(default_factory=list)
    _link: str | None = None
    _fact: LexborNode | None = None
    _after_line_break: bool = False
    _pending: bool = False  # Whether text, a link, a fact or a line break waits for its paragraph.
    _grids: int = 0  # How many have been begun.
    _styles: dict[Look, "_Style"] = field(default_factory=dict)

    def read(self, root: LexborNode, look: Look) -> list[Paragraph | Grid]:
        """Return the blocks within `root`, whose text has the given look."""
        try:
            return self._read(root.first_child, self._style(look), 0)
        finally:
            for style in self._styles.values():
                style.elements.clear()  # They form cycles, and the collector is off.

    def _read(self, node: LexborNode | None, style: "_Style", depth: int) -> list[Paragraph | Grid]:
        """Return the blocks of a node and its later siblings. Most of a filing's time goes here, so it is one loop."""
        blocks: list[Paragraph | Grid] = []
        stack: list[tuple[LexborNode, _Style, _Element]] = []
        runs, outermost = self._runs, not depth
        while True:
            if node is None:
                if not stack:
                    break
                node, style, element = stack.pop()
                if element.block and self._pending:
                    self._flush(blocks)
                self.page += element.break_after & outermost
            elif (tag := node.tag_id) == _TEXT:
                text = node.text_content or ""
                if runs or text != "\n":  # The source's own line breaks, between blocks.
                    runs.append((text, style.look))
                    self._pending = True
            else:
                attributes = node.attributes
                key = (tag, attributes.get("style"), attributes.get("align"))
                element = style.elements.get(key) or self._element(style, key, node, attributes)
                if element.special:
                    element = self._special(node, style, element, attributes, depth, blocks)
                elif element.block and self._pending:
                    self._flush(blocks)
                if not element.skipped:
                    if element.noted or "id" in attributes:
                        self._note(node, element.tag, attributes)
                    stack.append((node, style, element))
                    style = element.style
                    if element.whole:
                        self._whole(node, style, depth, blocks)
                        node = None
                    else:
                        node = node.first_child
                    continue
            node = node.next
        if self._pending:
            self._flush(blocks)
        return blocks

    def _special(
        self,
        node: LexborNode,
        style: "_Style",
        element: "_Element",
        attributes: _Attributes,
        depth: int,
        blocks: list[Paragraph | Grid],
    ) -> "_Element":
        """Do what the start of a <br>, a <font>, a gap or a page break does, and return the element as it stands."""
        if element.tag == "br":
            self._flush(blocks, line_break=True)
        if element.tag == "font" and ("size" in attributes or "color" in attributes):
            key = (element, attributes.get("size"), attributes.get("color"))
            element = style.elements.get(key) or self._element(style, key, node, attributes, with_font=True)
        if element.tag == "ix:exclude" and is_in_number(node):
            return replace(element, skipped=True)
        if element.skipped:
            return element
        if element.block:
            self._flush(blocks)
        elif element.gap:
            self._runs.append((" ", style.look))
            self._pending = True
        self.page += element.break_before and not depth
        return element

    def _style(self, look: Look) -> "_Style":
        return self._styles.get(look) or self._styles.setdefault(look, _Style(look, {}))

    def _element(
        self, parent: "_Style", key: Hashable, node: LexborNode, attributes: _Attributes, with_font: bool = False
    ) -> "_Element":
        tag = node.tag or "-"
        font = (attributes.get("size") or "", attributes.get("color") or "") if with_font else None
        effect = effect_of(parent.look, tag, attributes.get("style"), attributes.get("align"), font)
        element = _Element(
            tag=tag,
            style=self._style(effect.look),
            block=effect.block and not effect.hidden,
            skipped=effect.hidden or tag == "br" or tag[0] == "-",
            special=tag in ("br", "font", "ix:exclude") or (effect.gap and not effect.block) or effect.break_before,
            noted=tag in _NOTED,
            whole=tag in _READ_WHOLE,
            gap=effect.gap,
            break_before=effect.break_before,
            break_after=effect.break_after,
        )
        if len(parent.elements) < _MOST_ELEMENTS:
            parent.elements[key] = element
        return element

    def _whole(self, node: LexborNode, style: _Style, depth: int, blocks: list[Paragraph | Grid]) -> None:
        if node.tag == "table":
            self._flush(blocks)
            blocks.append(self._grid(node, style, depth + 1))
        else:
            blocks += (found := read_plain(node.text(), self.page))
            self.page = found[-1].page if found else self.page

    def _note(self, node: LexborNode, tag: str, attributes: _Attributes) -> None:
        if tag == "a":
            if (href := attributes.get("href")) and "#" in href:
                self._link, self._pending = href.rpartition("#")[2], True
            if name := attributes.get("name"):
                self._anchors.append(name)
        if tag == "ix:nonfraction":
            if "comma" in (attributes.get("format") or ""):
                respell_comma(node)
            self._fact, self._pending = self._fact or node, True
        elif anchor := attributes.get("id"):
            self._anchors.append(anchor)

    def _flush(self, blocks: list[Paragraph | Grid], line_break: bool = False) -> None:
        runs, text = self._runs, ""
        if len(runs) == 1:
            raw, look = runs[0]
            text = unmarked = clean(raw)
            lead = len(text)
            if look.raised and _is_mark(text, look) and not text.isdigit():
                unmarked = ""
        elif runs:
            pieces, raised = [], False
            for run, look in runs:
                pieces.append(run)
                raised |= look.raised
            raw = "".join(pieces)
            if text := clean(_join(runs) if raised else raw):
                look, lead = _opening(runs, text)
                unmarked = _unmarked(runs) if raised else text
        if text:
            anchors = tuple(self._anchors)
            if raw[0] in " \xa0\n" and "\xa0" in raw:
                look = _padded(look, raw)
            blocks.append(
                Paragraph(
                    text, look, lead, self.page, unmarked, anchors, self._link, self._fact, self._after_line_break
                )
            )
            if anchors:
                self._anchors.clear()
        runs.clear()
        self._link = self._fact = None
        self._pending = self._after_line_break = line_break and bool(text)

    def _grid(self, table: LexborNode, style: _Style, depth: int) -> Grid:
        if depth > MAX_TABLE_NESTING:
            raise FilingError("too_deep", f"tables nest deeper than the limit of {MAX_TABLE_NESTING}")
        self._grids = count = self._grids + 1
        rows: list[list[Box]] = []
        taken: dict[int, tuple[int, int]] = {}  # A rowspan's first column -> the column and the row after it.
        for part in table.iter():
            if part.tag == "caption":
                rows.append([Box(0, 1, 1, self._read(part.first_child, style, depth))])
                continue
            for row in part.iter():
                if row.tag_id != _TR:
                    continue
                attributes = row.attributes
                key = (_TR, attributes.get("style"), attributes.get("align"))
                element = style.elements.get(key) or self._element(style, key, row, attributes)
                if not element.skipped:
                    if anchor := attributes.get("id"):
                        self._anchors.append(anchor)
                    rows.append(self._row(row, element.style, depth, len(rows), taken))
        return Grid(rows, self.page, nested=self._grids > count)

    def _row(
        self, row: LexborNode, style: _Style, depth: int, index: int, taken: dict[int, tuple[int, int]]
    ) -> list[Box]:
        boxes, column, elements = [], 0, style.elements
        for cell in row.iter():
            if (tag := cell.tag_id) not in _CELLS:
                continue
            attributes, first = cell.attributes, cell.first_child
            css = attributes.get("style")
            # Most cells only make space. Of those it matters only whether they are hidden.
            blank = first is None or _is_blank(cell, first)
            if not blank or (css and ("isplay" in css or "ISPLAY" in css)):
                key = (tag, css, attributes.get("align"))
                element = elements.get(key) or self._element(style, key, cell, attributes)
                if element.skipped:
                    continue
            while column in taken and taken[column][1] > index:
                column = taken[column][0]
            end, height = column + (_span(attributes["colspan"]) if "colspan" in attributes else 1), 1
            if "rowspan" in attributes and (height := _span(attributes["rowspan"])) > 1:
                taken[column] = (end, index + height)
            if "id" in attributes:
                self._note(cell, "td", attributes)
            if not blank and (content := self._read(first, element.style, depth)):
                boxes.append(Box(column, end, height, content))
            if (column := end) > MAX_COLUMNS:
                raise FilingError("too_large", f"a table is wider than the limit of {MAX_COLUMNS:,} columns")
        return boxes


def _is_blank(cell: LexborNode, first: LexborNode) -> bool:
    """Return whether a cell has only white space, and no anchor or table. This is quicker than walking it."""
    if first.tag_id == _TEXT and first.next is None:
        return (first.text_content or "").isspace()
    if cell.text_lexbor().strip(_BLANK):
        return False
    markup = cell.inner_html or ""
    return " id=" not in markup and " name=" not in markup and "<table" not in markup


@lru_cache(maxsize=256)
def _span(value: str | None) -> int:
    value = (value or "").strip()
    return min(max(int(value[:9]), 1), MAX_SPAN) if value.isdecimal() else 1


def _is_mark(text: str, look: Look) -> bool:
    return look.raised and is_footnote_mark(text.strip())


def _unmarked(runs: list[tuple[str, Look]]) -> str:
    return clean("".join(run for run, look in runs if not _is_mark(run, look)))


def _padded(look: Look, text: str) -> Look:
    """The look, indented by the no-break spaces that open the text."""
    padding = text.count("\xa0", 0, len(text) - len(text.lstrip()))
    return _indented(look, padding) if padding else look


@lru_cache(maxsize=256)
def _indented(look: Look, spaces: int) -> Look:
    return look._replace(indent=look.indent + _NBSP_POINTS * spaces)


def _join(runs: list[tuple[str, Look]]) -> str:
    # A raised digit must not lengthen the number before it.
    return "".join(f" {text}" if look.raised and text[:1].isdigit() else text for text, look in runs)


def _opening(runs: list[tuple[str, Look]], text: str) -> tuple[Look, int]:
    """The look of the first words, and how far it lasts. Size is left out: small capitals are made by mixing sizes."""
    first: Look | None = None
    for index, (run, look) in enumerate(runs):
        if look is first or look.raised or not _WORD.search(run):
            continue
        if first is None:
            first = look
        elif (look.bold, look.italic, look.underline, look.color) != (
            first.bold, first.italic, first.underline, first.color,
        ):  # fmt: skip
            return first, len(clean(_join(runs[:index])))
    return first or runs[0][1], len(text)
