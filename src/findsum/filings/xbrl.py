"""The inline XBRL of a filing: its cover facts, and what a tag says of a cell."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser, LexborNode

from findsum.filings.parts import clean
from findsum.records import Tag, Unit

_SCALES = {str(power): power for power in range(-19, 20)}
_MOST_HEADERS = 20
_MOST_COVER_FACTS = 200
_MOST_DIMENSIONS = 20
_MOST_NESTED = 4
_LONGEST_NAME = 500
_HEADER = re.compile(rb":(?:header|HEADER)")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_CURRENCY = re.compile(r"iso4217:([a-z]{3})\b")


@dataclass(slots=True)
class Context:
    start: str | None = None
    end: str | None = None
    dimensions: tuple[str, ...] = ()


_tag = lru_cache(maxsize=256)(Tag)  # The cells of a row mostly share one.


@dataclass(slots=True)
class Tagged:
    scale: int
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
        if b"dei:" not in tree.raw_html and not _HEADER.search(tree.raw_html):  # Quicker than searching the tree.
            return
        nodes = tree.css(r'ix\:header, [name^="dei:"]')
        for header in [node for node in nodes if node.tag == "ix:header"][:_MOST_HEADERS]:
            self._add_resources(header)
        for node in (node for node in nodes if node.tag != "ix:header"):
            name = node.attrs.get("name") or ""
            if name[4:] not in self.cover and len(self.cover) < _MOST_COVER_FACTS:
                self.cover[name[4:]] = clean(node.text()[:1000])
                if name == "dei:DocumentType":
                    self.period = self._contexts.get(node.attrs.get("contextref") or "", self.period)

    def tagged(self, node: LexborNode) -> Tagged:
        attributes = node.attributes
        reference = attributes.get("contextref") or ""
        context = self._contexts.get(reference) or Context()
        unit, currency = self._units.get(attributes.get("unitref") or "", (None, None))
        concept = (attributes.get("name") or "")[:_LONGEST_NAME]
        tag = _tag(concept, context.dimensions, attributes.get("sign") == "-", _nested_concepts(node, reference))
        return Tagged(_SCALES.get(attributes.get("scale") or "0", 0), unit, currency, context, tag)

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
                setattr(context, "start" if kind == "startdate" else "end", date[0])
            elif kind in ("explicitmember", "typedmember") and len(context.dimensions) < _MOST_DIMENSIONS:
                context.dimensions += (f"{node.attrs.get('dimension')}={clean(node.text_lexbor())}"[:_LONGEST_NAME],)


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
