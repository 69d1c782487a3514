"""What an element's tag and inline CSS do to the look of its text."""

import re
from functools import lru_cache
from typing import NamedTuple


class Look(NamedTuple):
    """The inherited properties that tell a heading from body text."""

    bold: bool = False
    italic: bool = False
    underline: bool = False
    size: float = 12.0
    color: str = ""
    centered: bool = False
    capitals: bool = False
    raised: bool = False
    indent: float = 0.0


class Effect(NamedTuple):
    look: Look
    block: bool
    hidden: bool
    gap: bool
    break_before: bool
    break_after: bool


_BLOCK_TAG = re.compile(
    "p|div|h[1-6]|li|ul|ol|dl|dt|dd|center|blockquote|pre|table|tr|td|th|caption|hr|address|section|article"
    "|header|footer|main|nav|aside|figure|figcaption|form|fieldset"
)
_UNSEEN_TAGS = frozenset({"script", "style", "title", "head", "template", "noscript", "ix:header"})
_HEADING_POINTS = {"h1": 24.0, "h2": 18.0, "h3": 14.0, "h4": 12.0, "h5": 10.0, "h6": 8.0}
_FONT_POINTS = (7.5, 10.0, 12.0, 13.5, 18.0, 24.0, 36.0)
_KEYWORD_POINTS = {"xx-small": 7.5, "x-small": 10.0, "small": 12.0, "medium": 13.5, "large": 18.0, "x-large": 24.0}
_UNIT_POINTS = {"pt": 1.0, "px": 0.75, "in": 72.0, "cm": 28.35, "mm": 2.835, "pc": 12.0}
_LENGTH = re.compile(r"(-?\d{0,6}\.?\d{1,6})(pt|px|in|cm|mm|pc|em|%)")
_BOLD = re.compile(r"bold|\b[6-9]00\b")
_BLACK = frozenset({"#000000", "#000", "black", "windowtext", "rgb(0,0,0)", "inherit", "auto"})


@lru_cache(maxsize=8192)
def effect_of(parent: Look, tag: str, style: str | None, align: str | None, font: tuple[str, str] | None) -> Effect:
    """`font` is a <font> tag's size and color."""
    pairs = (rule.partition(":") for rule in (style or "").lower().split(";"))
    css = {name.strip(): value.strip() for name, _, value in pairs}
    display = css.get("display", "")
    block = display in ("block", "flex") or (display != "inline" and _BLOCK_TAG.fullmatch(tag) is not None)
    look = _with_css(_with_tag(parent, tag, font), css)
    if block and (alignment := css.get("text-align") or align):
        look = look._replace(centered=alignment.lower() == "center")
    offset = _left_offset(css, look.size)
    return Effect(
        look=look._replace(indent=look.indent + offset),
        block=block,
        hidden=tag in _UNSEEN_TAGS or display == "none",
        gap=offset >= 2 or display in ("inline-block", "inline-flex", "table-cell") or "float" in css,
        break_before=tag == "hr" or _breaks_page(css, "before"),
        break_after=_breaks_page(css, "after"),
    )


def _with_tag(look: Look, tag: str, font: tuple[str, str] | None) -> Look:
    if tag in ("b", "strong", "th"):
        return look._replace(bold=True)
    if tag in ("i", "em"):
        return look._replace(italic=True)
    if tag == "u":
        return look._replace(underline=True)
    if tag == "sup":
        return look._replace(raised=True)
    if tag in ("center", "table"):
        return look._replace(centered=tag == "center", indent=0.0)
    if tag in _HEADING_POINTS:
        return look._replace(bold=True, size=_HEADING_POINTS[tag])
    if font:
        size, color = font
        if re.fullmatch(r"[+-]?[0-9]", size):
            step = int(size) + (3 if size[0] in "+-" else 0)
            look = look._replace(size=_FONT_POINTS[min(max(step, 1), 7) - 1])
        if color:
            look = look._replace(color=_color(color))
    return look


def _with_css(look: Look, css: dict[str, str]) -> Look:
    shorthand = css.get("font", "")
    if weight := css.get("font-weight") or shorthand:
        look = look._replace(bold=look.bold if weight == "inherit" else _BOLD.search(weight) is not None)
    if slant := css.get("font-style") or shorthand:
        look = look._replace(italic=look.italic if slant == "inherit" else "italic" in slant)
    if size := css.get("font-size") or shorthand:
        points = _KEYWORD_POINTS.get(size) or _points(size, look.size) or look.size
        look = look._replace(size=round(min(points, 200) * 2) / 2)
    if "underline" in css.get("text-decoration", ""):
        look = look._replace(underline=True)
    if "color" in css:
        look = look._replace(color=_color(css["color"]))
    if css.get("text-transform") == "uppercase" or css.get("font-variant") == "small-caps":
        look = look._replace(capitals=True)
    lifted = css.get("position") == "relative" and (
        css.get("top", "").startswith("-") or _points(css.get("bottom")) > 0
    )
    if lifted or css.get("vertical-align") == "super":
        look = look._replace(raised=True)
    return look


def _left_offset(css: dict[str, str], size: float) -> float:
    offset = _points(css.get("text-indent"), size)
    for box in ("margin", "padding"):
        sides = css.get(box, "").split() or [""]
        left = sides[3] if len(sides) > 3 else sides[min(1, len(sides) - 1)]
        offset += _points(css.get(f"{box}-left", left), size)
    return offset


def _points(length: str | None, em: float = 12.0) -> float:
    match = _LENGTH.search(length or "")
    if not match:
        return 0.0
    return float(match[1]) * {**_UNIT_POINTS, "em": em, "%": em / 100}[match[2]]


def _color(value: str) -> str:
    value = value.lower().replace(" ", "")
    return "" if value in _BLACK else value


def _breaks_page(css: dict[str, str], side: str) -> bool:
    return css.get(f"page-break-{side}") == "always" or css.get(f"break-{side}") == "page"
