"""HTML -> a tree, within limits.

The parser cannot be interrupted, and its time grows with the square of the nesting and of a tag's attributes. So both
are checked first. Matching every tag is slow, and is done only where a sample of the page gives cause.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, SelectolaxError

from findsum.errors import FilingError
from findsum.filings.xbrl_formats import with_usual_prefixes

MAX_TAGS = 10_000_000
MAX_NESTING = 20_000
MAX_ATTRIBUTES = 1000
MAX_SEARCH = 500_000_000  # The sum of the depths of all tags: the parser searches the open elements for each.

_STRIDE = 2**14
_SAMPLE = 2**8
_LOPSIDED = 24
_TAG = re.compile(r"<(/?)([a-zA-Z][\w:.-]*+)[^<>]*+>")
_ATTRIBUTE = r"""[\s/]*+[^\s/>][^\s/>=]*+(?:\s*+=\s*+(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+))?+"""
_TAG_AND_EXCESS = re.compile(
    r"(?is)<!--.*?(?:-->|$)|<(script|style)\s*+(?:[^<>]{0,500}+)>.*?(?:</\1|$)"
    rf"|</?[a-z][^\s/>]*+(?:{_ATTRIBUTE}){{0,{MAX_ATTRIBUTES}}}+[\s/]*+(?P<excess>[^>])?"
)
_NEVER_NEST = re.compile("area|base|br|col|dd|dt|embed|hr|img|input|li|link|meta|option|p|page|tbody|td|th|tr|wbr")
_FORMATTING = re.compile("a|b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u")


def parse_markup(document: str) -> LexborHTMLParser:
    """Return the page's tree, or raise `FilingError` if it is past a limit."""
    if len(document) > MAX_TAGS and document.count("<") > MAX_TAGS:
        raise FilingError("too_large", f"the page is over the limit of {MAX_TAGS:,} tags")
    document = with_usual_prefixes(document)
    if any(document.find("</", at, at + _STRIDE) < 0 for at in range(0, len(document) - _STRIDE, _STRIDE)):
        _require_few_attributes(document)
    if _may_nest_deep(document):
        _require_shallow(document)
    try:
        return LexborHTMLParser(document, options=LexborDocumentOptions.WO_EVENTS)
    except SelectolaxError:
        raise MemoryError from None  # HTML5 has no syntax error that stops a parser.


def _may_nest_deep(document: str) -> bool:
    """Return whether short samples show a run of start or end tags, or more open elements than chance leaves."""
    samples = [document[at : at + _SAMPLE] for at in range(0, len(document), _STRIDE)]
    if any(abs(sample.count("<") - 2 * sample.count("</")) > _LOPSIDED for sample in samples):
        return True
    by_chance = 100 + 8 * len(samples) ** 0.5
    return any(depth > by_chance for depth, _ in _depths("<".join(samples)))


def _require_few_attributes(document: str) -> None:
    if any(tag["excess"] for tag in _TAG_AND_EXCESS.finditer(document)):
        raise FilingError("too_large", f"a tag is over the limit of {MAX_ATTRIBUTES:,} attributes")


def _require_shallow(document: str) -> None:
    search = 0
    for depth, searched in _depths(document):
        search += searched
        if depth > MAX_NESTING:
            raise FilingError("too_deep", f"elements nest deeper than the limit of {MAX_NESTING:,}")
        if search > MAX_SEARCH:
            raise FilingError("too_deep", f"too many tags stand {searched:,} deep, in elements that are never closed")


def _depths(document: str) -> Iterator[tuple[int, int]]:
    """Yield, for each tag, how deep it stands and how many open elements the parser may search for it."""
    elements = _OpenElements()
    for tag in _TAG.finditer(document):
        name = tag[2].lower()
        if tag[1]:
            elements.close(name)
        else:
            elements.open(name, tag[0])
        searches = tag[1] or not (name == "br" or _FORMATTING.fullmatch(name))
        yield len(elements.stack), len(elements.stack) - elements.table + elements.repeats if searches else 0


@dataclass(slots=True)
class _OpenElements:
    """A rough model of the parser's stack.

    Old filings leave thousands of alike formatting tags open. The parser reopens only a few after a paragraph, so each
    spelling adds once to the depth. The `repeats` are still searched, until their paragraph or cell ends.
    """

    stack: list[tuple[str, str, int, int]] = field(default_factory=list)
    table: int = 0  # The depth of the innermost table, at which a search stops.
    repeats: int = 0
    _before_paragraph: int | None = None
    _repeated: set[str] = field(default_factory=set)
    _names: Counter[str] = field(default_factory=Counter)
    _spellings: Counter[str] = field(default_factory=Counter)

    def open(self, name: str, spelling: str) -> None:
        if name == "p":
            self.close(name)
            self._before_paragraph = self.repeats
        elif name in ("td", "th") and self.table:
            self.repeats = 0
        elif self._spellings[spelling] and _FORMATTING.fullmatch(name):
            self.repeats += 1
            self._repeated.add(name)
        elif not _NEVER_NEST.fullmatch(name):
            self.stack.append((name, spelling, self.table, self.repeats))
            self._names[name] += 1
            self._spellings[spelling] += 1
            self.table = len(self.stack) if name == "table" else self.table

    def close(self, name: str) -> None:
        if name == "p" and self._before_paragraph is not None:
            self.repeats, self._before_paragraph = min(self.repeats, self._before_paragraph), None
        while self._names[name]:
            closed, spelling, self.table, repeats = self.stack.pop()
            self._names[closed] -= 1
            self._spellings[spelling] -= 1
            if closed == name:
                self.repeats = max(repeats, self.repeats - 1) if _FORMATTING.fullmatch(name) else repeats
                return
        if self.repeats and name in self._repeated:
            self.repeats -= 1
