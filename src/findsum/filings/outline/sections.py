"""Where MD&A's discussion of results, and of liquidity, starts and ends."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from findsum.filings.outline.headings import Heading, Ranks
from findsum.filings.outline.subjects import Subject, subject_of
from findsum.filings.parts import Paragraph
from findsum.filings.tables.layout import Block

S = Subject


@dataclass(frozen=True, slots=True)
class _Kind:
    openers: dict[Subject, int]  # The subjects that can open the section, by how surely they do.
    within: frozenset[Subject]  # Go on with it, at any rank.
    closers: frozenset[Subject]  # End it, at any rank.
    beside: frozenset[Subject]  # At the opener's rank, part of it only if the section then resumes.
    prose: re.Pattern[str]  # A sentence typical of it.


_FIGURE = r"(?=.*(?:\$ ?\d|\d ?%))"
_KINDS = {
    "roo": _Kind(
        openers={S.RESULTS: 4, S.COMPARISON: 3, S.PERFORMANCE: 2, S.LINE_ITEM: 1},
        within=frozenset({S.RESULTS, S.COMPARISON, S.PERFORMANCE, S.LINE_ITEM}),
        closers=frozenset({S.LIQUIDITY, S.ELSEWHERE}),
        beside=frozenset({S.UNKNOWN, S.OVERVIEW, S.FUNDING}),
        prose=re.compile(
            rf"(?i){_FIGURE}(?=.*\b(?:revenues?|sales|(?<!prepaid )(?<!accrued )expenses"
            rf"|net (?:income|loss)|operating (?:income|profit|loss))\b)"
            r"(?=.*\b(?:increased?|decreased?|compared|grew|declined|respectively)\b)"
        ),
    ),
    "liquidity": _Kind(
        openers={S.LIQUIDITY: 4, S.CASH: 3, S.CONDITION: 1},
        within=frozenset({S.LIQUIDITY, S.CASH, S.FUNDING}),
        closers=frozenset({S.RESULTS, S.ELSEWHERE}),
        beside=frozenset({S.UNKNOWN, S.OVERVIEW, S.COMPARISON, S.LINE_ITEM, S.CONDITION, S.OBLIGATIONS}),
        prose=re.compile(
            rf"(?i){_FIGURE}(?=.*\b(?:cash (?:and|of|used|provided|flows?|balance|on hand)|working capital"
            rf"|credit facility|in cash)\b)"
        ),
    ),
}
_SUMMARY = re.compile(r"(?i)overview|highlights|summary")
_STATEMENT = re.compile(r"(?i)(?:consolidated )?statements? of ")
_MOST_OPENERS = 200
_SHORT_ASIDE = 8


def find_sections(blocks: Sequence[Block], headings: Sequence[Heading], mda: range, titled: bool) -> dict[str, range]:
    """Choices rest on headings and on counts of blocks wherever they can, so that rewording the prose moves nothing.

    Where nothing `titled` the range as MD&A, only a section's usual heading counts.
    """
    outline = _Outline(blocks, [heading for heading in headings if heading.index in mda], mda)
    found: dict[str, range] = {}
    for name in ("liquidity", "roo"):
        if span := outline.section(_KINDS[name], titled, found.get("liquidity", range(0))):
            found[name] = span
    for name, kind in _KINDS.items():
        if titled and name not in found and (span := outline.unheaded(kind, list(found.values()))):
            found[name] = span
    if len(found) == 2:
        first, second = sorted(found, key=lambda name: found[name].start)
        found[first] = range(found[first].start, min(found[first].stop, found[second].start))
    return {name: span for name, span in found.items() if outline.has_prose(span)}


class _Outline:
    def __init__(self, blocks: Sequence[Block], headings: list[Heading], mda: range) -> None:
        self._blocks, self._mda = blocks, mda
        self._alone = {heading.index for heading in headings if not heading.style.run_in}
        headings = [heading for heading in headings if subject_of(heading.text) is not S.MDA]
        self._headings = headings
        self._starts = [heading.index for heading in headings]
        self._subjects = [subject_of(heading.text) for heading in headings]
        self._ranks = Ranks(headings)

    def section(self, kind: _Kind, titled: bool, taken: range) -> range | None:
        openers = [
            at
            for at, subject in enumerate(self._subjects)
            if kind.openers.get(subject, 0) >= (1 if titled and self._starts[at] not in taken else 4)
        ]
        openers.sort(key=lambda at: -kind.openers[self._subjects[at]])
        spans = {at: range(self._starts[at], self._end(at, kind)) for at in sorted(openers[:_MOST_OPENERS])}
        sureness = {at: self._sureness(at, span, kind) for at, span in spans.items()}
        sizes = {at: self._size(span) for at, span in spans.items() if sureness[at] > 0 and self.has_prose(span)}
        if not sizes:
            return None
        surest = max(sureness[at] for at in sizes)
        # A small section under a sure title is a summary of the real one, or a pointer to it.
        largest = max(size for at, size in sizes.items() if sureness[at] >= min(surest, 2))
        best = max((at for at in sizes if sizes[at] >= largest / 4), key=lambda at: (sureness[at], -at))
        for at in sizes:
            if (
                at < best
                and sureness[at] >= 2
                and spans[at].stop > spans[best].start
                and self._leads_into(at, best, kind)
            ):
                return range(spans[at].start, max(spans[at].stop, spans[best].stop))
        return spans[best]

    def unheaded(self, kind: _Kind, taken: list[range]) -> range | None:
        """With no heading to go by: the longest stretch under one heading whose paragraphs read like the section."""
        best = range(0)
        edges = [self._mda.start, *self._starts, self._mda.stop]
        for start, stop in pairwise(edges):
            at = bisect_left(self._starts, start)
            subject = self._subjects[at] if start in self._starts[at : at + 1] else S.UNKNOWN
            if subject not in (S.UNKNOWN, S.OVERVIEW) or any(start in span for span in taken):
                continue
            free = (pair for pair in self._prose(range(start, stop)) if not any(pair[0] in span for span in taken))
            typical = [index for index, text in free if kind.prose.match(text)]
            if len(typical) >= 2 and typical[-1] + 1 - typical[0] > len(best):
                best = range(typical[0], typical[-1] + 1)
        return best or None

    def has_prose(self, span: range) -> bool:
        return any(True for _ in self._prose(span))

    def _prose(self, span: range) -> Iterator[tuple[int, str]]:
        for index in span:
            block = self._blocks[index]
            if isinstance(block, Paragraph) and index not in self._alone and len(block.text) > 30:
                yield index, block.text[:1500]

    def _size(self, span: range) -> int:
        return sum(index not in self._alone for index in span)

    def _parents(self, at: int) -> Iterator[Subject]:
        child = self._headings[at]
        for earlier in range(at - 1, max(at - 200, -1), -1):
            heading = self._headings[earlier]
            if not heading.plain and self._ranks.is_below(child, heading):
                child = heading
                yield self._subjects[earlier]

    def _sureness(self, at: int, span: range, kind: _Kind) -> float:
        sureness: float = kind.openers[self._subjects[at]]
        parent = next(self._parents(at), None)
        foreign = (S.ELSEWHERE, S.ASIDE, S.LIQUIDITY, S.CASH, S.RESULTS, S.COMPARISON, S.PERFORMANCE)
        if sureness < 4 and parent in foreign and parent not in kind.within:
            sureness = 0 if sureness < 3 or S.RESULTS in kind.within else 1
        if sureness <= 2 and not any(re.match(_FIGURE, text) or "revenue" in text for _, text in self._prose(span)):
            return 0
        if _STATEMENT.match(self._headings[at].text) and not self._opens_with_prose(span):
            return 0
        before = next(
            (subject for subject in reversed(self._subjects[:at]) if subject in (S.LIQUIDITY, S.CASH, S.RESULTS)), None
        )
        if sureness < 4 and S.RESULTS in kind.within and before in (S.LIQUIDITY, S.CASH):
            sureness *= 0.75
        if parent is S.OVERVIEW or (parent in kind.closers and self._is_outranked(at)):
            sureness *= 0.7
        heading = self._headings[at]
        return sureness - 0.1 * heading.style.run_in - 0.1 * bool(_SUMMARY.search(heading.text))

    def _opens_with_prose(self, span: range) -> bool:
        """A financial statement that follows MD&A in an exhibit has only a line or two of text."""
        return any(len(text) > 100 for _, text in self._prose(span))

    def _is_outranked(self, at: int) -> bool:
        """Whether a later and higher heading has the same subject."""
        rest = zip(self._headings[at + 1 :], self._subjects[at + 1 :], strict=True)
        return any(
            subject is self._subjects[at] and self._ranks.is_below(self._headings[at], other) for other, subject in rest
        )

    def _leads_into(self, at: int, best: int, kind: _Kind) -> bool:
        """Whether an earlier opener is the real start, as "Segment Results" before the consolidated ones is."""
        if _SUMMARY.search(self._headings[at].text):
            return False
        between = (
            other
            for other in range(at + 1, best)
            if not self._ranks.is_below(self._headings[other], self._headings[at])
        )
        above = self._ranks.is_below(self._headings[at], self._headings[best])
        if self._subjects[at] is S.PERFORMANCE and not re.search(
            r"(?i)result|performance|review|analysis", self._headings[at].text
        ):
            return False
        if above or any(subject in (S.ELSEWHERE, S.OVERVIEW) for subject in self._subjects[at + 1 : best]):
            return False
        return all(self._subjects[other] in kind.within for other in between)

    def _end(self, at: int, kind: _Kind) -> int:
        """`doubt` is where the section ends unless a later heading shows that it was still going on."""
        opener, doubt = self._headings[at], None
        peer, peer_within = opener, True
        aside: Heading | None = None
        for later in range(at + 1, len(self._headings)):
            heading, subject = self._headings[later], self._subjects[later]
            below = self._ranks.is_below(heading, opener)
            if subject in kind.closers and not (below and self._is_passing(later, kind)):
                return doubt or heading.index
            if heading.style != opener.style and self._ranks.is_below(heading, peer) and (peer_within or doubt):
                below = True
            if (heading.plain and not opener.plain and subject is S.UNKNOWN) or self._titles_table(heading, opener):
                continue
            if below:
                if aside and self._ranks.is_below(heading, aside):
                    continue
                open_ended = subject_of(peer.text) in kind.beside - {S.OBLIGATIONS} or self._is_early(opener, doubt)
                if (
                    subject is S.ASIDE
                    and not doubt
                    and not re.search(r"(?i)outlook|trends|affect|covid|backlog", heading.text)
                ):
                    doubt, aside = heading.index, heading
                elif (subject in kind.within and (peer_within or open_ended)) or (aside and subject is S.UNKNOWN):
                    doubt = aside = None
                elif S.RESULTS in kind.within and subject in (S.CASH, S.CONDITION) and not heading.style.run_in:
                    doubt = doubt or heading.index
                continue
            higher = self._ranks.is_below(opener, heading)
            if aside and subject in kind.within:
                doubt = None
            aside = None
            peer, peer_within = heading, subject in kind.within
            if peer_within:
                if doubt and self._digressed(opener.index, doubt, heading.index):
                    return doubt
                doubt = None
            elif (heading.index == opener.index + 1 and subject in kind.beside) or (
                subject in (S.UNKNOWN, S.COMPARISON) and not doubt and self._reads_like(later, kind)
            ):
                peer_within = True
            elif subject in (S.UNKNOWN, S.ASIDE) or (subject in kind.beside and not higher):
                doubt = doubt or heading.index
            else:
                return doubt or heading.index
        return doubt or self._mda.stop

    def _digressed(self, start: int, doubt: int, resumed: int) -> bool:
        """Whether the other subject went on for too long to count as a remark within the section."""
        if self._size(range(start, doubt)) < _SHORT_ASIDE // 2:
            return False
        known = self._subjects[bisect_left(self._starts, doubt)] is not S.UNKNOWN
        return self._size(range(doubt, resumed)) > _SHORT_ASIDE * (1 if known else 3)

    def _is_early(self, opener: Heading, doubt: int | None) -> bool:
        return doubt is not None and self._size(range(opener.index, doubt)) < _SHORT_ASIDE // 2

    def _titles_table(self, heading: Heading, opener: Heading) -> bool:
        if not heading.style.centered or opener.style.centered:
            return False
        under = (
            index for index in range(heading.index, min(heading.index + 7, self._mda.stop)) if index not in self._alone
        )
        first = self._blocks[next(under, heading.index)]
        return not isinstance(first, Paragraph) or first.text.startswith("(")

    def _is_passing(self, at: int, kind: _Kind) -> bool:
        """A brief remark on another subject, under the opener, after which the section's own headings resume."""
        if self._subjects[at] is S.LIQUIDITY:
            return self._is_outranked(at)
        for later in range(at + 1, len(self._headings)):
            if self._starts[later] - self._starts[at] > _SHORT_ASIDE // 2:
                return False
            if not self._ranks.is_below(self._headings[later], self._headings[at]):
                level = self._headings[later].style == self._headings[at].style
                return level and self._subjects[later] in kind.within
        return False

    def _reads_like(self, at: int, kind: _Kind) -> bool:
        """A heading with a name of its own, such as a segment's, is judged by what stands under it."""
        heading = self._headings[at]
        later = (other.index for other in self._headings[at + 1 : at + 200] if not self._ranks.is_below(other, heading))
        texts = [text for _, text in self._prose(range(heading.index, next(later, self._mda.stop)))]
        return 4 * sum(bool(kind.prose.match(text)) for text in texts) >= max(len(texts), 1)
