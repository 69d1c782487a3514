"""MD&A as a list of topics: each heading with its subject, its parent and the kind of text under it."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from findsum.filings.outline.headings import Heading, Ranks, corner_heading, depths_of
from findsum.filings.outline.subjects import Subject, subject_of
from findsum.filings.parts import Paragraph
from findsum.filings.tables.layout import Block

TITLES = {"roo": Subject.RESULTS, "liquidity": Subject.LIQUIDITY}

_FIGURE = re.compile(r"\$ ?\d|\d ?%")
_RESULT_WORDS = ("revenue", "sales", "expenses", "net income", "net loss", "operating income", "operating profit")
_CHANGE_WORDS = ("increase", "decrease", "compared", "grew", "declined", "respectively")
_CASH_WORDS = (
    "cash and", "cash of", "cash used", "cash provided", "cash flow", "cash balance", "cash on hand", "in cash",
    "working capital", "credit facility",
)  # fmt: skip
_UNFINISHED = re.compile(r"(?i)(?:\band|\bof|&|,|condition|financial)$")
_STATEMENT = re.compile(r"(?i)\bstatements?\b|balance sheets?")
_CORNER_WORDS = re.compile(r"(?i)results|liquidity|capital resources")
_BARE = ("empty", "table")
_SAMPLED_PARAGRAPHS = 3
_SAMPLED_LETTERS = 700


@dataclass(slots=True)
class Topic:
    """A heading and the blocks up to the next one."""

    heading: Heading
    subject: Subject
    blocks: range
    text_kind: str  # "roo" or "liquidity" where it reads like one; else "figures", "words", "table" or "empty".
    titles_table: bool
    parent: "Topic | None" = None
    lead_kind: str = ""  # The `text_kind` of the first prose under the heading, which may be under a subheading.
    after: int = 0  # The position of the first topic after its subheadings.

    def ancestors(self) -> Iterator["Topic"]:
        topic = self
        while topic.parent:
            yield (topic := topic.parent)


class Mda:
    """One stretch of the report that may be MD&A."""

    def __init__(self, blocks: Sequence[Block], headings: Sequence[Heading], span: range) -> None:
        self.blocks, self.span = blocks, span
        first, last = (bisect_left(headings, at, key=lambda one: one.index) for at in (span.start, span.stop))
        self._alone = {heading.index for heading in headings[first:last] if not heading.style.run_in}
        self._prose_before = list(accumulate(map(self.is_prose, span), initial=0))
        kept = self._with_corners(_without_title(headings[first:last]))
        self.ranks = Ranks(kept)
        stops = [*(heading.index for heading in kept[1:]), span.stop]
        self.topics = [self._topic(heading, stop) for heading, stop in zip(kept, stops, strict=False)]
        self._link_parents()
        for after, topic in reversed([*enumerate(self.topics, 1)]):
            topic.after = max(topic.after, after)
            topic.lead_kind = topic.text_kind if topic.text_kind not in _BARE else topic.lead_kind or topic.text_kind
            if topic.parent:
                topic.parent.lead_kind = topic.lead_kind
                topic.parent.after = max(topic.parent.after, topic.after)

    def beyond(self, at: int) -> Iterator[Topic]:
        """The topics that follow one, each without its subheadings."""
        while (at := self.topics[at].after) < len(self.topics):
            yield self.topics[at]

    def is_prose(self, index: int) -> bool:
        block = self.blocks[index]
        if not isinstance(block, Paragraph) or index in self._alone:
            return False
        return len(block.text) > 30 or (block.text[-1] == "." and block.text.count(" ") > 2)

    def trimmed(self, span: range) -> range:
        """The span less any titles at its end, such as a list of the statements that follow MD&A."""
        stop = span.stop
        while stop > span.start and isinstance(last := self.blocks[stop - 1], Paragraph):
            is_title = stop - 1 in self._alone or (len(last.text) < 150 and _STATEMENT.search(last.text))
            if not is_title or last.text.endswith(".") or _FIGURE.search(last.text):
                break
            stop -= 1
        return range(span.start, stop)

    def paragraphs(self, span: range) -> int:
        """How many paragraphs of prose the span holds."""
        return self._prose_before[span.stop - self.span.start] - self._prose_before[span.start - self.span.start]

    def has_sentence(self, span: range) -> bool:
        """Whether the span holds more than a list of titles."""
        blocks = (self.blocks[index] for index in span if self.is_prose(index))
        return any(isinstance(block, Paragraph) and ("." in block.text or ":" in block.text) for block in blocks)

    def kind_of(self, index: int) -> str:
        """The section whose typical sentence a paragraph has; else "figures" or "words"."""
        block = self.blocks[index]
        text = block.text[:_SAMPLED_LETTERS].lower() if isinstance(block, Paragraph) else ""
        if not (("$" in text or "%" in text) and _FIGURE.search(text)):
            return "words"
        if any(map(text.__contains__, _CASH_WORDS)):
            return "liquidity"
        is_result = any(map(text.__contains__, _RESULT_WORDS)) and any(map(text.__contains__, _CHANGE_WORDS))
        return "roo" if is_result else "figures"

    def _topic(self, heading: Heading, stop: int) -> Topic:
        span = range(heading.index, stop)
        kinds = [self.kind_of(index) for index in [*filter(self.is_prose, span)][:_SAMPLED_PARAGRAPHS]]
        bare = "empty" if all(isinstance(self.blocks[index], Paragraph) for index in span) else "table"
        kind = next((kind for kind in ("roo", "liquidity", "figures", "words") if kind in kinds), bare)
        return Topic(
            heading, subject_of(heading.text), span, kind, heading.style.centered and self._over_table(heading)
        )

    def _over_table(self, heading: Heading) -> bool:
        under = (at for at in range(heading.index, min(heading.index + 7, self.span.stop)) if at not in self._alone)
        first = self.blocks[next(under, heading.index)]
        return not isinstance(first, Paragraph) or first.text.startswith("(")

    def _link_parents(self) -> None:
        depths = depths_of([topic.heading for topic in self.topics])
        last: dict[int, Topic] = {}  # At each depth.
        for topic in self.topics:
            depth = depths[topic.heading.index]
            topic.parent, last[depth] = last.get(depth - 1), topic

    def _with_corners(self, headings: list[Heading]) -> list[Heading]:
        """Add a section's title from a table's corner, where no heading has it."""
        lacking = set(TITLES.values()) - {subject_of(heading.text) for heading in headings}
        if Subject.CASH not in {subject_of(heading.text) for heading in headings} and Subject.LIQUIDITY in lacking:
            lacking.add(Subject.CASH)
        sheets = ((at, block) for at in self.span if lacking and not isinstance(block := self.blocks[at], Paragraph))
        corners = [
            corner
            for at, sheet in sheets
            if (corner := corner_heading(at, sheet))
            and _CORNER_WORDS.search(corner.text)
            and subject_of(corner.text) in lacking
        ]
        return sorted([*headings, *corners], key=lambda heading: heading.index)


def _without_title(headings: Sequence[Heading]) -> list[Heading]:
    """The headings, less MD&A's own title and the second line of it."""
    second_lines = {
        lower.index
        for upper, lower in pairwise(headings)
        if lower.index == upper.index + 1
        and subject_of(upper.text) is Subject.MDA
        and lower.style == upper.style
        and _UNFINISHED.search(upper.text)
        and re.match(r"(?i)(?:and |of )?(?:results of )?operations$|(?:of )?financial condition and$", lower.text)
    }
    return [one for one in headings if subject_of(one.text) is not Subject.MDA and one.index not in second_lines]
