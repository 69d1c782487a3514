"""A summary in plain text or Markdown as paragraphs of plain words, each character with its place in the original."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Literal

from findsum.checking import grids
from findsum.checking.grids import grid_at
from findsum.language.lines import looks_like_a_heading
from findsum.language.rules import Rules

RULES = Rules(__file__)

ADDED = -1  # The place of a character that the original does not have.

_OPENING = re.compile(
    r"(?:[\s>\ufeff]|\x1b\[[\d;?]*[A-Za-z])*+(?P<heading>#{1,6}\s+)?(?P<item>[-*+•●◦▪·]\s+|•)?"
    r"(?P<listed>(?:\*\*)?(?:\(?\d{1,2}[.)]|(?(heading)\d{1,2}(?:\.\d{1,2})+\.?|(?!)))\s+)?"
)
_WRAPPED_AT = 50


@dataclass(frozen=True, slots=True)
class Words:
    """`starts` and `ends` give each character's span in the original."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]

    @classmethod
    def added(cls, text: str) -> "Words":
        return cls(text, [ADDED] * len(text), [ADDED] * len(text))

    def __getitem__(self, part: slice) -> "Words":
        return Words(self.text[part], self.starts[part], self.ends[part])

    def replaced(self, pattern: re.Pattern[str], by: str | Callable[[str], str]) -> "Words":
        parts, at = [], 0
        for match in pattern.finditer(self.text):
            new, (start, at_end) = by if isinstance(by, str) else by(match[0]), match.span()
            first, last = (self.starts[start], self.ends[at_end - 1]) if match[0] else (ADDED, ADDED)
            parts += [self[at:start], Words(new, [first] * len(new), [last] * len(new))]
            at = at_end
        return joined([*parts, self[at:]]) if parts else self

    def plain(self) -> "Words":
        words = self.replaced(RULES.markup, "").replaced(RULES.spaces, " ")
        return words[len(words.text) - len(words.text.lstrip()) : len(words.text.rstrip())]


@dataclass(frozen=True, slots=True)
class Paragraph:
    """A table's row has a part for each cell, and its first row is the header. Other kinds have one part."""

    kind: Literal["heading", "prose", "item", "header", "row"]
    parts: list[Words]
    marker: str = ""  # A list item's own number.
    level: int = 7  # A heading's. One without Markdown's marks stands under those with them.


def joined(parts: Sequence[Words]) -> Words:
    starts, ends = [at for one in parts for at in one.starts], [at for one in parts for at in one.ends]
    return Words("".join(one.text for one in parts), starts, ends)


def paragraphs(text: str) -> Iterator[Paragraph]:
    whole = Words(text, range(len(text)), range(1, len(text) + 1))
    texts, at = text.splitlines(keepends=True), 0
    lines = [whole[start:end] for start, end in pairwise(accumulate(map(len, texts), initial=0))]
    while at < len(lines):
        if grid := grid_at(texts, at):
            for index, (row, spans) in enumerate(grid.rows.items()):
                cells = [lines[row][start:end].plain() for start, end in spans]
                yield Paragraph("header" if grid.has_header and not index else "row", cells)
            at = grid.end
        elif texts[at].strip() and not grids.RULES.divider.fullmatch(texts[at]):
            paragraph, at = _paragraph_at(lines, texts, at)
            yield from [paragraph] if paragraph.parts[0].text else []
        else:
            at += 1


def _paragraph_at(lines: Sequence[Words], texts: Sequence[str], at: int) -> tuple[Paragraph, int]:
    """The paragraph that starts at a line, and the line after it."""
    opening, end = _OPENING.match(texts[at]), at + 1
    assert opening
    while not opening["heading"] and end < len(lines) and _runs_on(*texts[end - 1 : end + 1]):
        if grid_at(texts, end):
            break
        end += 1
    words = joined([lines[at][opening.end() :], *lines[at + 1 : end]]).plain()
    listed = opening["item"] or opening["listed"]
    heading = opening["heading"] or (words.text and not listed and is_title(words.text))
    level = (opening["heading"] or "").count("#") or 7
    marker = (opening["listed"] or "").strip("* \t")
    return Paragraph("heading" if heading else "item" if listed else "prose", [words], marker, level), end


def is_title(text: str) -> bool:
    words = RULES.around_a_title.sub("", text).strip()
    return bool(words) and looks_like_a_heading(words) and not RULES.an_amount.search(text)


def _runs_on(line: str, following: str) -> bool:
    """Whether a line break is only where the text was wrapped."""
    line, opening = line.strip(), _OPENING.match(following)
    assert opening
    if not following.strip() or opening.lastgroup or "|" in following or grids.RULES.divider.fullmatch(following):
        return False
    if not following.lstrip(" \t*_")[:1].isupper():
        return True
    words = [word for word in line.split() if len(word) > 3 and word[0].isalpha()]
    titled = sum(word[0].isupper() for word in words) > 0.6 * len(words)
    return len(line) >= _WRAPPED_AT and not titled and not line.endswith((".", ":", "*", '"', "”"))
