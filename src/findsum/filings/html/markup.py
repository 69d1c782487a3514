"""HTML -> a tree, within limits. A parser's time grows with the square of the nesting, so that is checked first."""

import re
from collections import Counter
from itertools import accumulate

from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from findsum.errors import FilingError

MAX_TAGS = 10_000_000
MAX_NESTING = 20_000

_STRIDE = 2**14
_TAG = re.compile(r"<(/?)([a-zA-Z][\w:.-]*+)([^<>]*+)>")
_NEVER_NEST = re.compile("area|base|br|col|dd|dt|embed|hr|img|input|li|link|meta|option|p|page|tbody|td|th|tr|wbr")
_FORMATTING = re.compile("a|b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u")


def parse_markup(document: str) -> LexborHTMLParser:
    starts = range(0, len(document), _STRIDE)
    tags = [document.count("<", at, at + _STRIDE) for at in starts]
    if sum(tags) > MAX_TAGS:
        raise FilingError("too_large", f"the page is over the limit of {MAX_TAGS:,} tags")
    # Counting is far quicker than matching tags, and clears most filings.
    unclosed = (count - 2 * document.count("</", at, at + _STRIDE + 1) for at, count in zip(starts, tags, strict=True))
    if max(accumulate(unclosed), default=0) > MAX_NESTING and _nests_too_deep(document):
        raise FilingError("too_deep", f"elements nest deeper than the limit of {MAX_NESTING:,}")
    try:
        return LexborHTMLParser(document)
    except SelectolaxError:
        raise MemoryError from None  # HTML5 has no syntax error that stops a parser.


def _nests_too_deep(document: str) -> bool:
    """A parser keeps only a few alike of the formatting tags that are left open, so each spelling counts once."""
    stack: list[tuple[str, str]] = []
    names: Counter[str] = Counter()
    spellings: Counter[str] = Counter()
    for tag in _TAG.finditer(document):
        name = tag[2].lower()
        if tag[1]:
            while names[name]:
                closed, spelling = stack.pop()
                names[closed] -= 1
                spellings[spelling] -= 1
                if closed == name:
                    break
        elif not _NEVER_NEST.fullmatch(name) and not (spellings[tag[0]] and _FORMATTING.fullmatch(name)):
            stack.append((name, tag[0]))
            names[name] += 1
            spellings[tag[0]] += 1
            if len(stack) > MAX_NESTING:
                return True
    return False
