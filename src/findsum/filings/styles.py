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


class _Css(NamedTuple):
    """What a style attribute says, whatever it stands in. None leaves a property as inherited."""

    display: str
    bold: bool | None
    italic: bool | None
    underline: bool
    size: str
    color: str | None
    alignment: str | None
    capitals: bool
    raised: bool
    offsets: tuple[str, ...]  # The lengths that move its text to the right.
    apart: bool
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
    css = _css(style or "")
    block = _is_block(tag, css.display)
    bold, italic, underline, size, color, centered, capitals, raised, indent = _with_tag(parent, tag, font)
    if css.size:
        size = round(min(_KEYWORD_POINTS.get(css.size) or _points(css.size, size) or size, 200) * 2) / 2
    if block and (alignment := css.alignment or align):
        centered = alignment.lower() == "center"
    offset = sum([_points(length, size) for length in css.offsets], 0.0)
    look = Look(
        bold if css.bold is None else css.bold,
        italic if css.italic is None else css.italic,
        underline or css.underline,
        size,
        color if css.color is None else css.color,
        centered,
        capitals or css.capitals,
        raised or css.raised,
        indent + offset,
    )
    hidden = tag in _UNSEEN_TAGS or css.display == "none"
    return Effect(look, block, hidden, offset >= 2 or css.apart, tag == "hr" or css.break_before, css.break_after)


@lru_cache(maxsize=256)
def _is_block(tag: str, display: str) -> bool:
    return display in ("block", "flex") or (display != "inline" and _BLOCK_TAG.fullmatch(tag) is not None)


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


@lru_cache(maxsize=8192)
def _css(style: str) -> _Css:
    css = {}
    for rule in style.lower().split(";"):
        name, _, value = rule.partition(":")
        css[name.strip()] = value.strip()
    display, shorthand = css.get("display", ""), css.get("font", "")
    weight, slant = css.get("font-weight") or shorthand, css.get("font-style") or shorthand
    lifted = css.get("position") == "relative" and (
        css.get("top", "").startswith("-") or _points(css.get("bottom")) > 0
    )
    return _Css(
        display=display,
        bold=None if weight in ("", "inherit") else _BOLD.search(weight) is not None,
        italic=None if slant in ("", "inherit") else "italic" in slant,
        underline="underline" in css.get("text-decoration", ""),
        size=css.get("font-size") or shorthand,
        color=_color(css["color"]) if "color" in css else None,
        alignment=css.get("text-align"),
        capitals=css.get("text-transform") == "uppercase" or css.get("font-variant") == "small-caps",
        raised=lifted or css.get("vertical-align") == "super",
        offsets=tuple(filter(None, (css.get("text-indent"), _left(css, "margin"), _left(css, "padding")))),
        apart=display in ("inline-block", "inline-flex", "table-cell") or "float" in css,
        break_before=css.get("page-break-before") == "always" or css.get("break-before") == "page",
        break_after=css.get("page-break-after") == "always" or css.get("break-after") == "page",
    )


def _left(css: dict[str, str], box: str) -> str:
    sides = css.get(box, "").split() or [""]
    return css.get(f"{box}-left", sides[3] if len(sides) > 3 else sides[min(1, len(sides) - 1)])


@lru_cache(maxsize=1024)
def _points(length: str | None, em: float = 12.0) -> float:
    match = _LENGTH.search(length or "")
    if not match:
        return 0.0
    return float(match[1]) * {**_UNIT_POINTS, "em": em, "%": em / 100}[match[2]]


def _color(value: str) -> str:
    value = value.lower().replace(" ", "")
    return "" if value in _BLACK else value
