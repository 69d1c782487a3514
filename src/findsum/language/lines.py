"""A segment's lines, each as its heading and its prose."""

import re
from collections.abc import Iterator

from findsum.language.sentences import sentences
from findsum.records import TABLE_TOKEN, Segment

_FOOTNOTE = re.compile(r"\(?\d{1,2}\) ?|\[\w\]|[*†]")
_RUN_IN = re.compile(r"([A-Z][^.:$—–]{2,70}?)(?::| ?[—–]| -) ?(?=[A-Z][a-z]* [a-z$\d]|[A-Z]\w* [A-Z]\w* [a-z])")


def looks_like_a_heading(text: str) -> bool:
    """By its words alone, for text that has lost its type styles."""
    if len(text) > 120 or "$" in text or not text[0].isalnum():
        return False
    words = text.split()
    if text.endswith((".", ":")):
        return len(words) <= 7 and not re.search(
            r"\b(?:is|are|was|were|ha[sd]|have|we|We|None|not|will|rose|fell|grew|follows?|by|to)\b|ed\b(?! [a-zA-Z])",
            text,
        )
    return not text.endswith((",", ";", " and")) and not text[0].islower()


def lines_of(segment: Segment) -> Iterator[tuple[str, str]]:
    """Each line as its heading and its prose. Either may be empty."""
    ends, start = dict(segment.headings or ()), 0
    for line in segment.text.split("\n"):
        length = _guessed_heading(line) if segment.headings is None else ends.get(start, start) - start
        yield line[:length].strip(" .:-–—"), line[length:].lstrip(" .:-–—") if length else line
        start += len(line) + 1


def _guessed_heading(line: str) -> int:
    """How many of its characters look like a heading."""
    if not line or TABLE_TOKEN.match(line) or _FOOTNOTE.match(line):
        return 0
    if (run_in := _RUN_IN.match(line)) and looks_like_a_heading(run_in[0].strip()):
        return run_in.end()
    first = sentences(line[:200])[:1]
    return len(first[0]) if first and looks_like_a_heading(first[0]) else 0
