"""Inline XBRL's other spellings, put into the usual ones: its prefixes, and the formats of its numbers."""

import re

from selectolax.lexbor import LexborNode

from findsum.filings.parts import clean
from findsum.language.quantities import SCALE_WORDS
from findsum.periods.dates import NUMBER_WORDS

_USUAL_PREFIXES = {
    "ix": r"xbrl\.org/\d{4}/inlineXBRL",
    "iso4217": r"xbrl\.org/2003/iso4217",
    "us-gaap": r"(?:fasb\.org|xbrl\.us)/us-gaap/[\d-]+",
    "srt": r"fasb\.org/srt/[\d-]+",
    "dei": r"(?:xbrl\.sec\.gov|xbrl\.us)/dei/[\dq-]+",
}
_BINDING = re.compile(r"""xmlns(?::([\w.-]{1,40}))?\s*=\s*["']https?://(?:www\.)?([^"']{1,100})["']""")
_UNPREFIXED = re.compile(r"(?i)(</?)(?=(?:header|nonFraction|nonNumeric|exclude|continuation)[\s>])")
_HEAD = 50_000
_MOST_BINDINGS = 200
_COMMA_DECIMAL = re.compile(r"num-?comma-?decimal(?:-apos)?|num(?:dot|space)?comma")
_DOT_DECIMAL = re.compile(r"num-?dot-?decimal(?:-?in|-apos)?|num(?:comma|space)dot")
_UNIT_DECIMAL = re.compile(r"num-?unit-?decimal(?:-?in|-apos)?")
_ZERO = frozenset({"fixed-zero", "zerodash", "numdash"})
_NOTHING = frozenset({"no", "none", "nil", "zero"})
_LONGEST_NUMBER = 200
_MOST_NESTED = 4


def with_usual_prefixes(document: str) -> str:
    """Return the page with the usual prefix for each XBRL namespace. XML allows any, and an HTML parser knows none."""
    head = document[:_HEAD]
    bindings = dict.fromkeys(_BINDING.findall(head if "xmlns:ix=" in head or "xmlns" not in document else document))
    renamed = {
        prefix: usual
        for prefix, namespace in list(bindings)[:_MOST_BINDINGS]
        for usual, pattern in _USUAL_PREFIXES.items()
        if prefix != usual and re.fullmatch(pattern, namespace)
    }
    if renamed.pop("", None) == "ix":
        document = _UNPREFIXED.sub(r"\1ix:", document)
    if not renamed:
        return document
    prefixes = "|".join(map(re.escape, renamed))
    return re.sub(rf"""([<>/"']\s*+)({prefixes})(?=:\w)""", lambda match: match[1] + renamed[match[2]], document)


def respell_comma(fact: LexborNode) -> None:
    """Write a fact's decimal comma as a point, in the tree.

    "1.234" cannot be read without its format, and all that reads the page later sees only the text.
    """
    if is_in_number(fact) or not _COMMA_DECIMAL.fullmatch(_format_of(fact)):
        return
    for excluded in reversed(fact.css(r"ix\:exclude")):
        excluded.decompose()
    if number := number_of(fact):
        first, *rest = (one for one in fact.traverse(include_text=True) if one.is_text_node)
        first.replace_with(number)
        for text in rest:
            text.decompose()


def is_in_number(node: LexborNode) -> bool:
    """Return whether an element stands within a tagged number."""
    for _ in range(_MOST_NESTED):
        if (parent := node.parent) is None or parent.tag == "ix:nonfraction":
            return parent is not None
        node = parent
    return False


def number_of(fact: LexborNode) -> str | None:
    """Return a fact's number as "1,234.5", read as its format says. None if its text or its format is not known."""
    name, text = _format_of(fact), clean(fact.text())
    if name in _ZERO:
        return "0"
    if len(text) > _LONGEST_NUMBER:
        return None
    if name == "numwordsen":
        return None if (count := _in_words(text)) is None else f"{count:,}"
    if _UNIT_DECIMAL.fullmatch(name):
        parts = re.fullmatch(r"([\d ,.'’]*\d)[^\d,.]+(\d\d?)\D*", text)
        return _grouped(parts[1], parts[2].zfill(2)) if parts else None
    point = "," if _COMMA_DECIMAL.fullmatch(name) else "." if _DOT_DECIMAL.fullmatch(name) else None
    if not point or not re.fullmatch(r"[\d ,.'’]*\d[ ,.]?", text) or text.count(point) > 1:
        return None
    whole, _, fraction = text.partition(point)
    return _grouped(whole, fraction.replace(" ", ""))


def _format_of(fact: LexborNode) -> str:
    return (fact.attrs.get("format") or "").strip().rpartition(":")[2]


def _grouped(whole: str, fraction: str) -> str:
    number = format(int(re.sub(r"\D", "", whole) or 0), ",")
    return f"{number}.{fraction}" if fraction else number


def _in_words(text: str) -> int | None:
    """The number that English words spell, such as "twenty-one"."""
    total = part = 0
    words = re.findall(r"[^\W_]+", text.lower())
    for word in words:
        if word in NUMBER_WORDS:
            part += NUMBER_WORDS[word]
        elif word == "hundred":
            part *= 100
        elif word in SCALE_WORDS:
            total, part = total + part * 10 ** SCALE_WORDS[word], 0
        elif word != "and" and word not in _NOTHING:
            return None
    return total + part if words else None
