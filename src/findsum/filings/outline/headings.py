"""Which paragraphs are headings, and which heading ranks above which."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from findsum.filings.parts import Paragraph
from findsum.filings.styles import Look
from findsum.filings.tables.layout import Block
from findsum.filings.tables.scales import without_scale

_NUMBERING = re.compile(r"(?:\(?(?:\d{1,2}(?:\.\d)?|[A-Za-z]|[IVX]{1,4}|[ivx]{2,4})[.)]|\d\.\d) +")
_RUN_IN = re.compile(r"([A-Z][A-Za-z,&/ ]{5,60}?)(?:[.:]| ?[-–—]) +[A-Z]")
_SMALL_WORDS = frozenset(
    [
        "a",
        "an",
        "and",
        "as",
        "at",
        "by",
        "for",
        "from",
        "in",
        "of",
        "on",
        "or",
        "the",
        "to",
        "vs",
        "vs.",
        "versus",
        "with",
        "per",
        "net",
        "compared",
        "ended",
    ]
)
_ACRONYM = re.compile(r"\S{1,4}|EBITDA\S*|COVID\S*")
_TABLE_NOTE = re.compile(
    r"(?i)n\.?/?[am]\b|(?:see|refer to) |none$|not (?:applicable|meaningful)|continued$|unaudited$"
)
_LONGEST = 200


class Style(NamedTuple):
    run_in: bool
    size: float
    bold: bool
    italic: bool
    underline: bool
    capitals: bool
    centered: bool
    color: str

    @property
    def prominence(self) -> float:
        slant = (-1 if self.bold else 1.5) * self.italic
        marks = 4 * self.bold + slant + self.underline + 3.5 * self.capitals + 3 * self.centered + bool(self.color)
        return 2.5 * self.size + marks - 6 * self.run_in


@dataclass(frozen=True, slots=True)
class Heading:
    index: int
    text: str
    style: Style
    plain: bool  # Set like body text: only its shortness marks it.


def body_look(blocks: Sequence[Block]) -> Look:
    looks = Counter(
        block.look._replace(indent=0.0) for block in blocks if isinstance(block, Paragraph) and len(block.text) > 250
    )
    return looks.most_common(1)[0][0] if looks else Look()


def find_headings(blocks: Sequence[Block]) -> list[Heading]:
    body = body_look(blocks)
    found = (_heading(index, block, body) for index, block in enumerate(blocks) if isinstance(block, Paragraph))
    return [heading for heading in found if heading]


def _heading(index: int, paragraph: Paragraph, body: Look) -> Heading | None:
    look, whole = paragraph.look, paragraph.unmarked
    marked = (
        (look.bold and not body.bold) or (look.italic and not body.italic) or look.underline
        or look.size >= body.size + 1 or look.color != body.color or look.capitals
    )  # fmt: skip
    run_in = marked and paragraph.lead < len(paragraph.text) - 3
    text = paragraph.text[: paragraph.lead] if run_in else whole
    if run_in and len(whole) < 120 and not paragraph.tabular and not whole.endswith((".", ":")):
        run_in, text = False, whole
    if run_in and not (text.endswith((".", ":", "-", "–", "—")) or re.match(r"\W*[A-Z]", paragraph.text[len(text) :])):
        return None  # Emphasis on a sentence's first words.
    if (
        not marked
        and (len(text) > 130 or text.endswith("."))
        and (match := _RUN_IN.match(text))
        and _is_title_case(match[1])
    ):
        run_in, text = True, match[1]
    if len(text) > _LONGEST or (paragraph.tabular and not (run_in or look.size > body.size)):
        return None
    if numbering := _NUMBERING.match(text):
        if text[0] == "(" and not look.bold and not _is_title_case(text[numbering.end() :]):
            return None  # A footnote.
        text = text[numbering.end() :]
    is_sentence = (
        text.endswith((".", ";", ",", ":")) and len(text.split()) > (12 if marked else 5) and not text.isupper()
    )
    text = without_scale(text).strip(" .:-–—_")
    if look.size <= body.size - 1.5 and not (look.bold or text.isupper()):
        return None
    if not text[:1].isalnum() or not re.search(r"[A-Za-z]{2}", text) or (is_sentence and not _is_title_case(text)):
        return None
    if _TABLE_NOTE.match(text) or (look.size < body.size and look.italic and not look.bold and len(text) > 40):
        return None
    if not marked and (text[0].islower() or "$" in text or not (len(text) < 70 or _is_title_case(text))):
        return None
    capitals = look.capitals or (text.isupper() and not _ACRONYM.fullmatch(text))
    color = look.color if look.color != body.color else ""
    style = Style(run_in, look.size, look.bold, look.italic, look.underline, capitals, look.centered, color)
    return Heading(index, text, style, plain=not (marked or capitals))


def _is_title_case(text: str) -> bool:
    return all(not word[0].islower() or word in _SMALL_WORDS for word in text.split())


class Ranks:
    """A style is below another if it keeps coming straight under it, or else if it is less prominent."""

    def __init__(self, headings: Sequence[Heading]) -> None:
        self._stacked = Counter(
            (upper.style, lower.style)
            for upper, lower in pairwise(headings)
            if lower.index == upper.index + 1 and not upper.style.run_in
        )

    def is_below(self, heading: Heading, other: Heading) -> bool:
        if heading.style == other.style:
            return False
        lead = self._stacked[other.style, heading.style] - self._stacked[heading.style, other.style]
        gap = other.style.prominence - heading.style.prominence
        return lead > 0 if abs(lead) > 1 or (lead and abs(gap) < 2) else gap > 0
