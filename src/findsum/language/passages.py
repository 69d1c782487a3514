"""Prose in pieces that can be read alone: a sentence, with the sentences and bullets that lean on it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from findsum.language.sentences import sentences
from findsum.records import TABLE_TOKEN, Segment

LEANS_BACK = re.compile(
    r"(?:This|These|That|Those|Such|It|They|Their|Its|Both|However|Also|Further(?:more)?|Moreover"
    r"|Accordingly|Therefore|Thus|Consequently|Conversely"
    r"|Similarly|Comparatively|Finally|Lastly|Otherwise|Instead|As a result,|As such|In addition,|Additionally"
    r"|Specifically|For example|Partially offset(?:ting)?|Offsetting"
    r"|Excluding (?:this|these|the)|Of (?:this|these|that|the (?:total|amount))|Upon such|If so"
    r"|In (?:that|such|this|either) |The (?:remain\w+|latter|former)"
    r"|The (?:\$?[\d.,]+%? ?(?:[mb]illion )?|year.over.year |overall |net |slight |significant |remaining |primary )*"
    r"(?:increases?|decreases?|changes?|declines?|growth|improvements?|reductions?)\b(?! (?:in|of) [a-zA-Z]))(?!\w)"
)
_BULLET = re.compile(r"(?:[•●◦▪■·§Ø○♦➢✓\uf000-\uf8ff]|[-–—*o] |\((?:[a-h]|[ivx]{1,4})\) )\s*")
_FOOTNOTE = re.compile(r"\(?\d{1,2}\) ?|\[\w\]|[*†]")
_RUN_IN = re.compile(r"([A-Z][^.:$—–]{2,70}?)(?::| ?[—–]| -) ?(?=[A-Z][a-z]* [a-z$\d]|[A-Z]\w* [A-Z]\w* [a-z])")
_ENDS = re.compile(r"[.!?][\"”’)]*$")
_MOST_SENTENCES = 4
_MOST_BULLETS = 8


@dataclass(frozen=True, slots=True)
class Passage:
    """`headings` are the nearest above it, the last one nearest. `paragraph` counts through the whole report."""

    sentences: tuple[str, ...]
    segments: tuple[str, ...]  # Each sentence's segment.
    place: str
    headings: tuple[str, ...]
    paragraph: int
    position: int

    @property
    def text(self) -> str:
        return " ".join(self.sentences)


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


def passages_of(segments: Iterable[Segment]) -> list[Passage]:
    found: list[Passage] = []
    headings: tuple[str, ...] = ()
    place, open_ended = "", False
    for paragraph, (segment, heading, text) in enumerate(_paragraphs(segments)):
        if segment.place != place:
            place, headings, open_ended = segment.place, (), False
        if heading:
            headings, open_ended = (*headings[-7:], heading), False
        if TABLE_TOKEN.match(text) or _FOOTNOTE.match(text):
            open_ended = False
            continue
        for position, sentence in enumerate(sentences(text)):
            if open_ended and LEANS_BACK.match(sentence) and len(found[-1].sentences) < _MOST_SENTENCES:
                last = found[-1]
                found[-1] = replace(last, sentences=(*last.sentences, sentence), segments=(*last.segments, segment.id))
            else:
                found.append(Passage((sentence,), (segment.id,), place, headings, paragraph, position))
                open_ended = True
    return found


def _paragraphs(segments: Iterable[Segment]) -> Iterator[tuple[Segment, str, str]]:
    """Each with its heading, if it has one. A short list is folded into the sentence that introduces it."""
    for segment in segments:
        lines = list(lines_of(segment))
        at = 0
        while at < len(lines):
            (heading, text), end = lines[at], at + 1
            while text.endswith(":") and end < len(lines) and _BULLET.match(lines[end][1]):
                end += 1
            items = [_BULLET.sub("", line, count=1) for _, line in lines[at + 1 : end]]
            if 0 < len(items) <= _MOST_BULLETS and all(item and len(sentences(item)) == 1 for item in items):
                yield segment, heading, f"{text} {_as_clauses(items)}"
                at = end
                continue
            if heading or text:
                bullet = _BULLET.match(text)
                yield segment, heading, text[bullet.end() :] if bullet else text
            at += 1


def _as_clauses(items: list[str]) -> str:
    joined = " ".join(item if re.search(r"[,;:]$|\b(?:and|or|by)$", item) else f"{item.rstrip('.')};" for item in items)
    return joined if _ENDS.search(joined) else f"{joined.rstrip(';,')}."
