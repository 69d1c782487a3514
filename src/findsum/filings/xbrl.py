"""The inline XBRL of a filing: its cover facts, and the scale, unit and period of a tagged cell."""

import re
from dataclasses import dataclass, field

from selectolax.lexbor import LexborHTMLParser, LexborNode

from findsum.filings.parts import clean
from findsum.records import Unit

_SCALES = {str(power): power for power in range(-19, 20)}
_MOST_HEADERS = 20
_MOST_COVER_FACTS = 200
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")


@dataclass(slots=True)
class Fact:
    scale: int
    unit: Unit | None
    date: str | None


@dataclass(slots=True)
class Xbrl:
    cover: dict[str, str] = field(default_factory=dict)
    period_end: str | None = None
    _dates: dict[str, str] = field(default_factory=dict)
    _units: dict[str, Unit | None] = field(default_factory=dict)

    def add(self, tree: LexborHTMLParser) -> None:
        for header in tree.css(r"ix\:header")[:_MOST_HEADERS]:
            self._add_resources(header)
        for node in tree.css('[name^="dei:"]'):
            name = node.attrs.get("name") or ""
            if name[4:] not in self.cover and len(self.cover) < _MOST_COVER_FACTS:
                self.cover[name[4:]] = clean(node.text()[:1000])
                if name == "dei:DocumentType":
                    self.period_end = self._dates.get(node.attrs.get("contextref") or "")

    def fact(self, node: LexborNode) -> Fact:
        attributes = node.attributes
        scale = attributes.get("scale") or "0"
        return Fact(
            scale=_SCALES.get(scale, 0),
            unit=self._units.get(attributes.get("unitref") or ""),
            date=self._dates.get(attributes.get("contextref") or ""),
        )

    def _add_resources(self, header: LexborNode) -> None:
        owner = ""
        for node in header.traverse():
            kind = (node.tag or "").rpartition(":")[2]
            if kind in ("context", "unit"):
                owner = node.attrs.get("id") or ""
                if kind == "unit":
                    self._units[owner] = _unit(node.text(separator=" ").lower().split())
            elif kind in ("enddate", "instant") and (date := _ISO_DATE.search(node.text())):
                self._dates[owner] = date[0]


def _unit(measures: list[str]) -> Unit | None:
    kinds = ["money" if measure.startswith("iso4217:") else measure.rpartition(":")[2] for measure in measures]
    if kinds == ["money", "shares"]:
        return "per_share"
    if kinds == ["shares"]:
        return "shares"
    return "money" if kinds[:1] == ["money"] else None
