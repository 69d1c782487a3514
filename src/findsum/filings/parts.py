"""The paragraphs and table grids that a reader sees, in HTML, plain text or a PDF."""

import re
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from findsum.filings.styles import Look

_FOOTNOTE_MARK = re.compile(r"(?:\(\w{1,2}\)|\d{1,2}|[a-z]|[*†‡]+)(?:,? ?(?:\(\w{1,2}\)|\d{1,2}))*")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")


@dataclass(slots=True)
class Paragraph:
    text: str
    look: Look
    lead: int  # How many characters share `look`: fewer than all where a heading runs into its paragraph.
    page: int
    unmarked: str  # The text without raised footnote marks.
    anchors: tuple[str, ...] = ()
    link: str | None = None
    fact: LexborNode | None = None
    after_line_break: bool = False
    furniture: bool = False
    tabular: bool = False  # A row of a table of words, and so no heading however it is set.
    pdf_pages: tuple[tuple[int, int], ...] = ()  # As a segment's `pages`.

    @property
    def pdf_page(self) -> int | None:
        return self.pdf_pages[0][1] if self.pdf_pages else None


@dataclass(slots=True)
class Box:
    """One table cell that holds something. It covers the grid columns from `start` up to `end`."""

    start: int
    end: int
    rows: int
    content: list["Paragraph | Grid"]


@dataclass(slots=True)
class Grid:
    rows: list[list[Box]]
    page: int
    nested: bool = False  # Whether a cell holds another grid.


def is_footnote_mark(text: str) -> bool:
    """Return whether the text, if it is raised, refers to a footnote."""
    return _FOOTNOTE_MARK.fullmatch(text) is not None


def clean(text: str) -> str:
    """Return the text with single spaces, and no invisible characters."""
    text = text.replace("\xa0", " ").replace("\n", " ").strip()
    if "  " not in text and text.isprintable():
        return text
    text = " ".join(text.split())
    return text if text.isprintable() else " ".join(_INVISIBLE.sub("", text).split())
