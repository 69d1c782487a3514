"""A summary in HTML, as Markdown with the same words."""

import re

from selectolax.lexbor import LexborHTMLParser

from findsum.errors import FindsumError
from findsum.language.rules import Rules

RULES = Rules(__file__)

_BEFORE_AND_AFTER = {
    **{f"h{level}": (f"\n\n{'#' * level} ", "\n\n") for level in range(1, 7)},
    **dict.fromkeys(
        ("p", "div", "table", "ul", "ol", "section", "blockquote", "caption", "dt", "dd"), ("\n\n", "\n\n")
    ),
    "li": ("\n- ", ""),
    "br": ("\n", ""),
    "tr": ("\n|", ""),
    "td": (" ", " |"),
    "th": (" ", " |"),
}
_MOST_TAGS = 50_000
_IN_LINE = "li p, li div, td p, td div, td br, th p, th div, th br"


def as_text(summary: str) -> str:
    """The summary itself, unless it is HTML."""
    if not (RULES.opening_tag.match(summary) and RULES.block_tag.search(summary)):
        return summary
    if summary.count("<") > _MOST_TAGS:
        raise FindsumError(f"the summary is over the limit of {_MOST_TAGS:,} HTML tags")
    tree = LexborHTMLParser(" ".join(summary.split()))
    tree.strip_tags(["head", "script", "style", "template", "sup"])
    in_line = {node.mem_id for node in tree.css(_IN_LINE)}
    for node in tree.css(", ".join(_BEFORE_AND_AFTER)):
        before, after = (" ", " ") if node.mem_id in in_line else _BEFORE_AND_AFTER[node.tag or ""]
        node.insert_before(before)
        node.insert_after(after)
    lines = (" ".join(line.split()) for line in (tree.body.text() if tree.body else "").split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip() + "\n"
