"""Which paragraphs are headings, and which heading ranks above which."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from findsum.filings.parts import Paragraph
from findsum.filings.styles import Look
from findsum.filings.tables.layout import Block, Sheet
from findsum.filings.tables.scales import without_scale

_NUMBERING = re.compile(r"(?:\(?(?:\d{1,2}(?:\.\d)?|[A-Za-z]|[IVX]{1,4}|[ivx]{2,4})[.)]|\d\.\d) +")
_RUN_IN = re.compile(r"(?=[^-–—.:]{6,62}+[-–—.:])([A-Z][A-Za-z,&/ ’']{5,60}?)(?:[.:]| ?[-–—]) +[A-Z]")
_SMALL_WORDS = frozenset(
    {"a", "an", "and", "as", "at", "by", "for", "from", "in", "of", "on", "or", "the", "to", "vs", "vs.", "versus"}
    | {"with", "per", "net", "compared", "ended"}
)
_SECTION_TITLE = re.compile(r"(?i)results of operations|liquidity and capital")
_LETTERS = re.compile(r"[A-Za-z]{2}")
_ACRONYM = re.compile(r"\S{1,4}|EBITDA\S*|COVID\S*")
_TABLE_NOTE = re.compile(
    r"(?!NA (?!Not)[A-Z])"  # North America.
    r"(?i:n\.?/?[am]f?\b|(?:please )?(?:see|refer to) |none$|not (?:applicable|meaningful)|continued$|unaudited$)"
)
_TRIM = " .:-–—_"
_LONGEST = 200
_MOST_DEPTH = 12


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


@dataclass(slots=True)
class Heading:
    index: int
    text: str
    style: Style
    plain: bool  # Set like body text: only its shortness marks it.


def body_look(blocks: Sequence[Block]) -> Look:
    """The look of the running text. A paragraph with a run-in heading has its heading's look, and does not count."""
    indented = Counter(block.look for block in blocks if isinstance(block, Paragraph) and block.lead > 250)
    looks: Counter[Look] = Counter()
    for look, count in indented.items():
        looks[look._replace(indent=0.0)] += count
    return looks.most_common(1)[0][0] if looks else Look()


def find_headings(blocks: Sequence[Block]) -> list[Heading]:
    body = body_look(blocks)
    found = (_heading(index, block, body) for index, block in enumerate(blocks) if isinstance(block, Paragraph))
    return [heading for heading in found if heading]


def corner_heading(index: int, sheet: Sheet) -> Heading | None:
    """The words in a table's top left corner, as a heading, if they are set like one."""
    corner = next((row[0] for row in sheet.rows[:3] if row[0].start == 0), None)
    if corner is None or corner.amount or not (any(corner.first.look[:3]) or corner.text.isupper()):
        return None
    text = without_scale(corner.text).strip(_TRIM)
    return Heading(index, text, _style(corner.first.look, text, run_in=False, color=""), plain=False)


def _heading(index: int, paragraph: Paragraph, body: Look) -> Heading | None:
    look = paragraph.look
    marked = _stands_out(look, body)
    text, run_in = _marked_start(paragraph) if marked else _plain_start(paragraph.unmarked)
    if not text or len(text) > _LONGEST or (paragraph.tabular and not (run_in or look.size > body.size)):
        return None
    if not (text := _title_words(text, look, marked)) or _is_small_print(text, look, body):
        return None
    style = _style(look, text, run_in, look.color if look.color != body.color else "")
    return Heading(index, text, style, plain=not (marked or style.capitals))


def _stands_out(look: Look, body: Look) -> bool:
    return (
        (look.bold and not body.bold) or (look.italic and not body.italic) or look.underline
        or look.size >= body.size + 1 or look.color != body.color or look.capitals
    )  # fmt: skip


def _title_words(text: str, look: Look, marked: bool) -> str:
    """The text less its numbering and any statement of scale. Empty for a bullet, a footnote or a sentence."""
    if not (text[0].isalnum() or text[0] in _TRIM or text[0] == "("):
        return ""
    if numbering := _NUMBERING.match(text):
        if text[0] == "(" and not look.bold and not is_title_case(text[numbering.end() :]):
            return ""
        text = text[numbering.end() :]
    is_sentence = text.endswith((".", ";", ",", ":")) and len(text.split()) > (12 if marked else 5)
    if is_sentence and not (is_title_case(text.partition("(")[0]) or (marked and _SECTION_TITLE.match(text))):
        return ""
    text = without_scale(text).strip(_TRIM)
    return text if _reads_as_title(text, marked) else ""


def _marked_start(paragraph: Paragraph) -> tuple[str, bool]:
    """The words that are set apart, and whether they run into a paragraph. Empty for emphasis within a sentence."""
    whole = paragraph.unmarked
    is_short = len(whole) < 120 and not paragraph.tabular and not whole.endswith((".", ":"))
    if paragraph.lead >= len(paragraph.text) - 3 or is_short:
        return whole, False
    text = paragraph.text[: paragraph.lead]
    stands_apart = text.endswith((".", ":", "-", "–", "—")) or re.match(r"\W*[A-Z]", paragraph.text[len(text) :])
    return text if stands_apart else "", True


def _plain_start(text: str) -> tuple[str, bool]:
    match = _RUN_IN.match(text) if len(text) > 130 or text.endswith(".") else None
    return (match[1], True) if match and is_title_case(match[1]) else (text, False)


def _reads_as_title(text: str, marked: bool) -> bool:
    if not text[:1].isalnum() or not _LETTERS.search(text) or _TABLE_NOTE.match(text):
        return False
    return marked or not (text[0].islower() or "$" in text or not (len(text) < 70 or is_title_case(text)))


def _is_small_print(text: str, look: Look, body: Look) -> bool:
    if look.bold:
        return False
    is_tiny = look.size <= body.size - 1.5 and not text.isupper()
    return is_tiny or (look.size < body.size and look.italic and len(text) > 40)


def _style(look: Look, text: str, run_in: bool, color: str) -> Style:
    capitals = look.capitals or (text.isupper() and not _ACRONYM.fullmatch(text))
    return Style(run_in, look.size, look.bold, look.italic, look.underline, capitals, look.centered, color)


def is_title_case(text: str) -> bool:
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


def depths_of(headings: Sequence[Heading]) -> dict[int, int]:
    """Return how many of the headings each one stands under, by its block's index."""
    ranks, depths = Ranks(headings), {}
    above: list[Heading] = []
    for heading in headings:
        if heading.plain and above and not above[-1].plain:
            depths[heading.index] = len(above)
            continue
        while above and not ranks.is_below(heading, above[-1]):
            above.pop()
        depths[heading.index] = len(above)
        above = [*above, heading][:_MOST_DEPTH]
    return depths
