"""The inline XBRL of a filing: its cover facts, and what a tag says of a cell."""

import re
from dataclasses import dataclass, field
from datetime import timedelta
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser, LexborNode

from findsum.filings.parts import clean
from findsum.periods.calendar import parse_day
from findsum.records import Tag, Unit

_COVER_FACTS = ("DocumentType", "DocumentFiscalYearFocus", "EntityRegistrantName", "EntityCentralIndexKey")
_MOST_HEADERS = 20
_MOST_CONTINUATIONS = 10
_MOST_DIMENSIONS = 20
_MOST_NESTED = 4
_LONGEST_NAME = 500
_MARKS = (b"dei:", b"ix:header", b"IX:HEADER")
_ISO_DATE = re.compile(r"(\d{4}-\d\d-\d\d)(?:T(00|24):00:00(?!\.0*[1-9]))?")
_CURRENCY = re.compile(r"iso4217:([a-z]{3})\b")


@dataclass(slots=True)
class Context:
    start: str | None = None
    end: str | None = None
    dimensions: tuple[str, ...] = ()


_tag = lru_cache(maxsize=256)(Tag)  # The cells of a row mostly share one.


@dataclass(slots=True)
class Tagged:
    scale: int | None  # None if the tag's is no small whole number.
    unit: Unit | None
    currency: str | None
    context: Context
    tag: Tag


@dataclass(slots=True)
class Xbrl:
    """`period` is the report's own: a 10-K's year, or a 10-Q's year to date."""

    cover: dict[str, str] = field(default_factory=dict)
    period: Context = field(default_factory=Context)
    _contexts: dict[str, Context] = field(default_factory=dict)
    _units: dict[str, tuple[Unit | None, str | None]] = field(default_factory=dict)

    def add(self, tree: LexborHTMLParser) -> None:
        if not any(mark in tree.raw_html for mark in _MARKS):  # Quicker than searching the tree.
            return
        nodes = tree.css(r'ix\:header, [name^="dei:"]')
        for header in [node for node in nodes if node.tag == "ix:header"][:_MOST_HEADERS]:
            self._add_resources(header)
        facts = [(name, node) for node in nodes if (name := (node.attrs.get("name") or "")[4:]) in _COVER_FACTS]
        # A subsidiary that files with its parent has its facts under a dimension.
        for name, node in sorted(facts, key=lambda fact: bool(self._context_of(fact[1]).dimensions)):
            if name not in self.cover:
                self.cover[name] = clean(_whole_text(node, tree)[:1000])
                if name == "DocumentType":
                    self.period = self._context_of(node)

    def _context_of(self, node: LexborNode) -> Context:
        return self._contexts.get(node.attrs.get("contextref") or "") or Context()

    def tagged(self, node: LexborNode) -> Tagged:
        attributes = node.attributes
        reference = attributes.get("contextref") or ""
        context = self._contexts.get(reference) or Context()
        unit, currency = self._units.get(attributes.get("unitref") or "", (None, None))
        concept = (attributes.get("name") or "")[:_LONGEST_NAME]
        tag = _tag(concept, context.dimensions, attributes.get("sign") == "-", _nested_concepts(node, reference))
        return Tagged(_scale(attributes.get("scale")), unit, currency, context, tag)

    def _add_resources(self, header: LexborNode) -> None:
        context = Context()
        kinds: dict[int, str] = {}  # A tag's number is quicker to get than its name.
        for node in header.traverse():
            kind = kinds.get(node.tag_id) or kinds.setdefault(node.tag_id, (node.tag or "").rpartition(":")[2])
            if kind == "context":
                context = self._contexts[node.attrs.get("id") or ""] = Context()
            elif kind == "unit":
                self._units[node.attrs.get("id") or ""] = _unit(node.text(separator=" ").lower())
            elif kind in ("startdate", "enddate", "instant") and (date := _ISO_DATE.search(node.text_lexbor())):
                setattr(context, "start" if kind == "startdate" else "end", _day(date, kind == "startdate"))
            elif kind in ("explicitmember", "typedmember") and len(context.dimensions) < _MOST_DIMENSIONS:
                context.dimensions += (f"{node.attrs.get('dimension')}={clean(node.text_lexbor())}"[:_LONGEST_NAME],)


@lru_cache(maxsize=64)
def _scale(text: str | None) -> int | None:
    text = (text or "").strip() or "0"
    return int(text) if re.fullmatch(r"[+-]?0{0,5}1?[0-9]", text) else None


def _day(date: re.Match[str], is_start: bool) -> str:
    """A period's first or last day. One that ends at 00:00 ended the day before, and one from 24:00 starts the next."""
    shift = {("00", False): -1, ("24", True): 1}.get((date[2], is_start)) if date[2] else None
    return (day + timedelta(shift)).isoformat() if shift and (day := parse_day(date[1])) else date[1]


def _nested_concepts(node: LexborNode, context: str) -> tuple[str, ...]:
    concepts: tuple[str, ...] = ()
    for _ in range(_MOST_NESTED):
        inner = node.first_child
        if inner is None or inner.is_text_node or inner.tag != "ix:nonfraction":
            break
        node = inner
        if node.attrs.get("contextref") == context:
            concepts += ((node.attrs.get("name") or "")[:_LONGEST_NAME],)
    return concepts


def _unit(measures: str) -> tuple[Unit | None, str | None]:
    """The kind of unit, and its currency."""
    kinds = ["money" if measure.startswith("iso4217:") else measure.rpartition(":")[2] for measure in measures.split()]
    code = _CURRENCY.match(measures.strip())
    if code:
        return "per_share" if kinds == ["money", "shares"] else "money", code[1].upper()
    return "shares" if kinds == ["shares"] else None, None


def _whole_text(fact: LexborNode, tree: LexborHTMLParser) -> str:
    """A fact's text with that of its continuations, and without what it excludes."""
    parts = [fact]
    while len(parts) <= _MOST_CONTINUATIONS and re.fullmatch(
        r"[\w.-]+", at := parts[-1].attrs.get("continuedat") or ""
    ):
        if (rest := tree.css_first(f'[id="{at}"]')) is None or rest.mem_id in {part.mem_id for part in parts}:
            break
        parts.append(rest)
    return "".join(map(_included_text, parts))


def _included_text(node: LexborNode) -> str:
    texts, waiting = [], [node]
    while waiting:
        if (node := waiting.pop()).is_text_node:
            texts.append(node.text_content or "")
        elif node.tag != "ix:exclude":
            waiting += reversed(list(node.iter(include_text=True)))
    return "".join(texts)
