"""What the text above a table says about it."""

import re

from findsum.filings.parts import Paragraph
from findsum.filings.tables.layout import Block, Sheet
from findsum.filings.tables.scales import Scale, scale_in

_SWEEPING = re.compile(
    r"(?i)\bunless\b|\btabular\b|\ball (?:\w+ ){0,3}(?:amounts|dollars|figures|tables)|\btables\b|\bthroughout\b"
    r"|except (?:as|where) (?:otherwise )?(?:noted|indicated|specified|stated)"
    r"|\b(?:are|is) (?:\w+ )?(?:presented|stated|expressed|reported|shown) in"
)
_SWEEPING_WORDS = (
    "unless", "tabular", "all ", "tables", "throughout", "except ", "presented in", "stated in", "expressed in",
    "reported in", "shown in",
)  # fmt: skip
_NOTES_TITLE = re.compile(r"(?i)notes to|management.s discussion|^item \d")
_SHORT = 200
_REACH = 6


def attach_captions(blocks: list[Block]) -> None:
    """Give each table its caption, the scale stated there, and the scale last stated for all tables."""
    above: list[Paragraph] = []
    standing: Scale | None = None
    for block in blocks:
        if isinstance(block, Sheet):
            prose = [paragraph.text for paragraph in above if not paragraph.furniture]
            block.caption = _caption(prose[-3:])
            block.above = _nearest(prose[-_REACH:])
            block.stated_scale = _stated(block.above)
            block.standing_scale = standing
            block.follows_table = not prose
            above = []
            continue
        if scale := _for_all_tables(block, above):
            standing = scale
        above.append(block)


def _for_all_tables(paragraph: Paragraph, before: list[Paragraph]) -> Scale | None:
    text = paragraph.text
    if not ("ousands" in text or "illions" in text or "LIONS" in text or "SANDS" in text or "000" in text):
        return None
    if len(text) >= _SHORT and not _may_be_sweeping(text):
        return None
    for sentence in text.split(". "):
        if (scale := scale_in(sentence)) and (
            (len(text) < _SHORT and (paragraph.furniture or any(map(_is_notes_title, (*before[-3:], paragraph)))))
            or (_SWEEPING.search(sentence) and not re.search(r"(?i)following|follows|below", sentence))
        ):
            return scale if scale.money is not None else None
    return None


def _may_be_sweeping(text: str) -> bool:
    """Whether a paragraph has a word that `_SWEEPING` needs. Most have none, and this is far quicker to tell."""
    return any(map(text.lower().__contains__, _SWEEPING_WORDS))


def _is_notes_title(paragraph: Paragraph) -> bool:
    return len(paragraph.text) < _SHORT and _NOTES_TITLE.search(paragraph.text) is not None


def _nearest(prose: list[str]) -> tuple[str, ...]:
    """The short lines above a table from the last one up, and the paragraph before them."""
    first = max((at for at, text in enumerate(prose) if len(text) > _SHORT), default=0)
    return tuple(reversed(prose[first:]))


def _stated(above: tuple[str, ...]) -> Scale | None:
    for text in above:
        if scale := scale_in(text[-300:]):
            return scale
        if len(text) > _SHORT:
            return next(
                (scale for part in reversed(text.split(". ")) if "(" in part and (scale := scale_in(part))), None
            )
    return None


def _caption(prose: list[str]) -> str:
    for text in reversed(prose):
        if re.search(r"(?:19|20)\d\d", text[-300:]) or len(text) > _SHORT or text.endswith((":", ".")):
            return re.split(r"(?<=[a-z0-9)]{2})\. (?=[A-Z])", text[-400:])[-1]
    return ""
