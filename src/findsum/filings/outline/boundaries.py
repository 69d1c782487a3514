"""The candidate spans of a section, and the features that score them.

The start is chosen by the weights of its heading's features. Given the start, an end scores the weights of each heading
that the span passes, and of the one that ends it. `benchmarks/sections.py` fits the weights.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from findsum.filings.outline.mda import TITLES, Mda, Topic
from findsum.filings.outline.subjects import Subject
from findsum.periods.dates import is_period

S = Subject


@dataclass(frozen=True, slots=True)
class _Kind:
    openers: tuple[Subject, ...]  # The subjects that can open the section, the surest first.
    within: frozenset[Subject]  # The subjects that belong to it.
    foreign: frozenset[Subject]  # The subjects that end it, unless they rank below its title.


_KINDS = {
    "roo": _Kind(
        (S.RESULTS, S.COMPARISON, S.PERFORMANCE, S.LINE_ITEM),
        frozenset({S.RESULTS, S.COMPARISON, S.PERFORMANCE, S.LINE_ITEM}),
        frozenset({S.LIQUIDITY, S.ELSEWHERE}),
    ),
    "liquidity": _Kind(
        (S.LIQUIDITY, S.CASH, S.CONDITION),
        frozenset({S.LIQUIDITY, S.CASH, S.FUNDING}),
        frozenset({S.RESULTS, S.ELSEWHERE}),
    ),
}
_MAJOR = frozenset({S.RESULTS, S.LIQUIDITY, S.ELSEWHERE})
# Subjects that a `Subject` lumps together, but that filers place differently.
_NARROWER = re.compile(
    r"(?i)(?P<off_balance>^off\b(?!.*contractual))|(?P<guarantor>guarantor|^summarized)|(?P<non_gaap>non.?gaap|^reconciliation)"
    r"|(?P<adjusted>adjusted|ebitda)|(?P<quarterly>quarterly)|(?P<outlook>outlook)|(?P<risk>\brisk)"
    r"|(?P<segment>segment)|(?P<legal>legal|contingenc|litigation|environmental)"
)
_SUMMARY = re.compile(r"(?i)overview|highlights|summary|selected|key ")
_WORD = re.compile(r"[a-z]{4,}")
_USUAL_TITLE = re.compile(r"(?i)(?:consolidated )?results of operations|liquidity and capital resources")
_MOST_OPENERS = 10
_MOST_HEADINGS = 600  # In one section.


class Step(NamedTuple):
    """One more topic in a span: the features that it adds, and those of ending the span after it, at block `stop`."""

    added: list[str]
    ending: list[str]
    stop: int


def openers(mda: Mda, name: str, titled: bool) -> list[int]:
    """The topics that may open the section. Where nothing `titled` the stretch as MD&A, only its usual heading may."""
    kind = _KINDS[name]
    subjects = kind.openers if titled else kind.openers[:1]
    found = [
        at
        for at, topic in enumerate(mda.topics)
        if topic.subject in subjects and (topic.subject is TITLES[name] or not _continues(mda, at, kind))
    ]
    found = sorted(sorted(found, key=lambda at: subjects.index(mda.topics[at].subject))[:_MOST_OPENERS])
    discussed = [mda.topics[at] for at in found if mda.topics[at].lead_kind == name]
    return [at for at in found if not any(_is_sequel(mda.topics[at], first) for first in discussed)]


def _is_sequel(topic: Topic, first: Topic) -> bool:
    """Whether a heading repeats an earlier one under another name, as a subsidiary's results do the parent's."""
    if topic.blocks.start <= first.blocks.start or topic.heading.style != first.heading.style:
        return False
    words, first_words = topic.heading.text.split(), first.heading.text.split()
    named = words != first_words and min(len(words), len(first_words)) > 3
    return named and topic.subject is first.subject is not S.COMPARISON and words[-3:] == first_words[-3:]


def _continues(mda: Mda, at: int, kind: _Kind) -> bool:
    """Whether a heading only carries on what the one before it began, as the second line item does."""
    topic, before = mda.topics[at], mda.topics[at - 1]
    if at == 0 or before.subject not in kind.within:
        return False
    return topic.subject is S.LINE_ITEM or (topic.parent is not None and topic.parent.subject is kind.openers[0])


def steps(mda: Mda, name: str, at: int) -> Iterator[Step]:
    """The spans that open at a topic, each one topic longer than the last."""
    kind, opener = _KINDS[name], mda.topics[at]
    walk, ahead = _Walk(mda, name, opener), _what_follows(mda, name, at)
    added: list[str] = []
    for following in range(at + 1, min(at + _MOST_HEADINGS, len(mda.topics))):
        before, topic = mda.topics[following - 1], mda.topics[following]
        rank = walk.rank_of(topic)
        described = walk.describe(topic, before, rank, ahead[topic.blocks.start])
        ending = [*walk.extent(topic.blocks.start), *(f"end {feature}" for feature in described)]
        yield Step(added, [*ending, *walk.ending(topic, before, rank)], topic.blocks.start)
        is_final = rank in ("same", "above") or (topic.subject is S.ELSEWHERE and not _is_remark(mda, following, kind))
        if topic.subject in kind.foreign and is_final and mda.paragraphs(walk.up_to(topic)):
            return
        added = [f"pass {feature}" for feature in described]
        walk.advance(topic, rank)
    stop = mda.topics[min(at + _MOST_HEADINGS, len(mda.topics)) - 1].blocks.stop
    yield Step(added, [*walk.extent(stop), "last"], stop)


def _is_remark(mda: Mda, at: int, kind: _Kind) -> bool:
    """Whether a foreign subject is only touched on: it has no subheadings, and the section's own subjects resume."""
    topic = mda.topics[at]
    resumed = (one for one in mda.topics[at + 1 : at + 2] if one.subject in kind.within and one.parent is not topic)
    return topic.heading.plain or any(resumed)


def _what_follows(mda: Mda, name: str, at: int) -> dict[int, str]:
    """For each topic after one, by its first block: how many from there to a foreign subject are the section's own."""
    kind, own, count, shares = _KINDS[name], 0, 0, {}
    for topic in reversed(mda.topics[at + 1 : at + _MOST_HEADINGS]):
        if topic.subject in kind.foreign:
            own = count = 0
        else:
            own, count = own + (topic.subject in kind.within or topic.text_kind == name), count + 1
        shares[topic.blocks.start] = "none" if not own else "few" if 3 * own < count else "many"
    return shares


class _Walk:
    """What a span has met so far. `peer` is its last heading that does not rank below the opener."""

    def __init__(self, mda: Mda, name: str, opener: Topic) -> None:
        self._mda, self._name, self._kind, self._opener = mda, name, _KINDS[name], opener
        self._peer = opener
        self._on_subject = opener.blocks.stop  # Where the last text on the section's own subjects ends.
        self._styles = {opener.heading.style}
        self._texts: set[str] = set()
        self._title = "titled" if opener.subject is TITLES[name] else "untitled"
        self._major = {one.heading.style for one in mda.topics if one.subject in _MAJOR and one is not opener}
        self._flat = "ranked"  # Until one of the section's own subheadings is set like its title.

    def up_to(self, topic: Topic) -> range:
        return range(self._opener.blocks.start, topic.blocks.start)

    def rank_of(self, topic: Topic) -> str:
        """How a heading ranks against the opener. "nested" is under a later peer."""
        heading, opener, ranks = topic.heading, self._opener.heading, self._mda.ranks
        if heading.style == opener.style:
            return "same"
        if heading.plain and not opener.plain:
            return "plain"
        heads_column = heading.style.centered and heading.style.size < opener.style.size
        if (topic.titles_table or heads_column) and not opener.style.centered and topic.subject not in _MAJOR:
            return "caption"
        if self._peer is self._opener:
            return "below" if ranks.is_below(heading, opener) else "above"
        return "nested" if ranks.is_below(heading, self._peer.heading) or ranks.is_below(heading, opener) else "above"

    def describe(self, topic: Topic, before: Topic, rank: str, ahead: str) -> list[str]:
        """The features of a heading that count both for passing it and for ending at it."""
        subject, group = _label(topic), self._group(topic)
        level = "peer" if rank in ("same", "above") else "sub"
        found = [rank, f"{level} {subject}", f"{rank} {subject}", f"{level} {group} text:{topic.lead_kind}"]
        major = "major" if topic.heading.style in self._major else "minor"
        if group != "own":
            found += [f"{level} {group} ahead:{ahead}", f"{level} {major} ahead:{ahead}"]
        if narrower := _narrower(topic.heading.text):
            found += [f"{level} {narrower}", f"{level} {narrower} ahead:{ahead}"]
        if rank == "nested":
            found.append(f"nested {group} under:{self._group(self._peer)}")
        if level == "peer":
            found += [f"{rank} {group} {self._title} {major}", f"peer {group} {self._flat}"]
            found += [f"peer {subject} {self._flat}", f"peer {subject} {major}"]
            found += [f"peer {group} {major} text:{topic.lead_kind}"]
            found += [f"peer {group} after:{self._group(self._peer)}"]
            found += [f"peer word:{word}" for word in _words(topic.heading.text)]
        if topic.heading.text in self._texts:
            found.append(f"{level} repeated")
        if before.text_kind == "empty":
            found.append(f"{level} after a bare heading")
        return found

    def ending(self, topic: Topic, before: Topic, rank: str) -> list[str]:
        """The features that count only for ending at a heading."""
        heading, ranks = topic.heading, self._mda.ranks
        step = "level" if heading.style == before.heading.style else "up"
        step = "down" if ranks.is_below(heading, before.heading) else step
        found = [f"end step:{step}", f"end from:{before.subject.name}", f"end from text:{before.text_kind}"]
        found += [f"end word:{word}" for word in _words(heading.text)]
        if heading.style not in self._styles:
            found.append(f"end {rank} in a new style")
        if heading.style in self._major:
            found.append(f"end {rank} in a major style")
        if heading.style.run_in:
            found.append("end run-in")
        return found

    def extent(self, stop: int) -> list[str]:
        """The span's size, its share of MD&A, and the size of its tail on other subjects, as steps that add up."""
        size = self._mda.paragraphs(range(self._opener.blocks.start, stop))
        whole = self._mda.paragraphs(self._mda.span)
        found = [f"size>={least}" for least in (1, 2, 4, 8, 16) if size >= least]
        found += [f"share>={percent}%" for percent in (3, 6, 12, 25) if 100 * size >= percent * whole]
        tail = self._mda.paragraphs(range(self._on_subject, stop))
        return found + [f"tail>={least}" for least in (1, 4, 12) if tail >= least]

    def advance(self, topic: Topic, rank: str) -> None:
        if rank in ("same", "above"):
            self._peer = topic
            unnamed = topic.subject is S.UNKNOWN and topic.lead_kind == self._name
            if unnamed or topic.subject in (S.LINE_ITEM, S.FUNDING):
                self._flat = "flat"
        if not self._in_digression() or topic.text_kind == self._name:
            self._on_subject = topic.blocks.stop
        self._styles.add(topic.heading.style)
        self._texts.add(topic.heading.text)

    def _in_digression(self) -> bool:
        return self._peer is not self._opener and self._group(self._peer) != "own"

    def _group(self, topic: Topic) -> str:
        if topic.subject in self._kind.within or (topic.subject is S.UNKNOWN and is_period(topic.heading.text)):
            return "own"
        return {"UNKNOWN": "unknown", "OBLIGATIONS": "obligations"}.get(_label(topic), "other")


def _label(topic: Topic) -> str:
    """The subject's name; or a narrower one, for what filers list with the obligations but is another subject."""
    narrower = _narrower(topic.heading.text) if topic.subject is S.OBLIGATIONS else None
    return narrower or topic.subject.name


def opening(mda: Mda, name: str, at: int) -> list[str]:
    """The features of a heading as the section's first."""
    title = "titled" if mda.topics[at].subject is TITLES[name] else "untitled"
    placed = chain(_neighbours(mda, at), _other_titles(mda, name, at), _traits(mda, name, at))
    topic = mda.topics[at]
    features = chain(
        ("any", topic.subject.name),
        (f"word:{word}" for word in _words(topic.heading.text)),
        (f"{title} {feature}" for feature in placed),
        _reach(mda, name, at),
        _rivalry(mda, name, at),
    )
    return [f"open {feature}" for feature in features]


def _reach(mda: Mda, name: str, at: int) -> Iterator[str]:
    """How much text stands under the heading, and how much before the next foreign subject or title."""
    topic, later = mda.topics[at], mda.topics[at + 1 :]
    stops = {
        "under": (one for one in later if not (one.heading.plain or mda.ranks.is_below(one.heading, topic.heading))),
        "up to a foreign subject": (one for one in later if one.subject in _KINDS[name].foreign),
        "up to a title": (one for one in later if one.subject in _MAJOR),
    }
    whole = mda.paragraphs(mda.span)
    for label, stop in stops.items():
        size = mda.paragraphs(range(topic.blocks.start, next((one.blocks.start for one in stop), mda.span.stop)))
        yield from (f"{label} size>={least}" for least in (1, 3, 8) if size >= least)
        yield from (f"{label} share>={percent}%" for percent in (5, 15, 30) if 100 * size >= percent * whole)


def _rivalry(mda: Mda, name: str, at: int) -> Iterator[str]:
    """How the heading's text compares in size with that of the other likely starts."""
    others = (other for other, one in enumerate(mda.topics) if other != at and one.subject in _KINDS[name].openers[:2])
    own = _size_to_foreign(mda, name, at)
    largest = max((_size_to_foreign(mda, name, other) for other in islice(others, _MOST_OPENERS)), default=0)
    yield from (f"another start has {times} times the text" for times in (2, 4) if largest >= times * own)
    if own >= largest:
        yield "the most text"


def _size_to_foreign(mda: Mda, name: str, at: int) -> int:
    """The paragraphs from a heading up to the other section's subject, or to one that belongs to neither.

    A summary counts only those under it.
    """
    foreign = _KINDS[name].foreign | ({S.CASH} if name == "roo" else set())
    stop = next((one.blocks.start for one in mda.topics[at + 1 :] if one.subject in foreign), mda.span.stop)
    if _SUMMARY.search(mda.topics[at].heading.text):
        stop = min(stop, mda.topics[mda.topics[at].after - 1].blocks.stop)
    return mda.paragraphs(range(mda.topics[at].blocks.start, stop))


def _neighbours(mda: Mda, at: int) -> Iterator[str]:
    """The kind of text under the heading, and the subjects around it."""
    topic = mda.topics[at]
    yield from (f"text:{topic.text_kind}", f"parent:{_subject(topic.parent)}")
    yield f"after:{_subject(mda.topics[at - 1] if at else None)}"
    yield f"before:{_subject(mda.topics[at + 1] if at + 1 < len(mda.topics) else None)}"
    major = (one for one in reversed(mda.topics[:at]) if one.subject in _MAJOR or one.subject is S.CASH)
    yield f"in:{_subject(next(major, None))}"
    yield f"up to:{_subject(next(mda.beyond(at), None))}"


def _other_titles(mda: Mda, name: str, at: int) -> Iterator[str]:
    """How the heading stands to the others that bear a title of the section."""
    heading = mda.topics[at].heading
    titles = [(other, one) for other, one in enumerate(mda.topics) if one.subject is TITLES[name] and other != at]
    for other, one in titles[:1] + titles[1:][-1:]:
        rank = "below" if mda.ranks.is_below(heading, one.heading) else "not below"
        yield f"{rank} a title {'before' if other < at else 'after'} it"
    if any(_USUAL_TITLE.fullmatch(one.heading.text) for _, one in titles):
        yield "usual title elsewhere"
    peers = (one for one in mda.topics[at + 1 :] if one.heading.style == heading.style)
    if _SUMMARY.search(heading.text) and any(one.subject in _KINDS[name].openers[:3] for one in peers):
        yield "summary before a peer on its subject"


def _traits(mda: Mda, name: str, at: int) -> Iterator[str]:
    """The yes-or-no features that hold for the heading."""
    topic, earlier = mda.topics[at], mda.topics[:at]
    above = {one.subject for one in topic.ancestors()}
    major = {one.heading.style for one in mda.topics if one.subject in _MAJOR and one.subject is not TITLES[name]}
    traits = {
        "summary": _SUMMARY.search(topic.heading.text),
        "usual title": _USUAL_TITLE.fullmatch(topic.heading.text),
        "under a title": TITLES[name] in above,
        "under an overview": above & {S.OVERVIEW, S.ASIDE, S.ELSEWHERE},
        "run-in": topic.heading.style.run_in,
        "plain": topic.heading.plain,
        "caption": topic.titles_table,
        "first of its subject": not any(one.subject is topic.subject for one in earlier),
        "after its own kind": earlier and earlier[-1].subject in _KINDS[name].within,
        "after its own text": sum(one.text_kind == name for one in earlier[-3:]) >= 2,
        "in a major style": topic.heading.style in major,
        "over its own text": any(one.text_kind == name for one in mda.topics[at : at + 4]),
    }
    return (trait for trait, holds in traits.items() if holds)


def _subject(topic: Topic | None) -> str:
    return topic.subject.name if topic else "none"


@lru_cache(maxsize=2048)
def _narrower(heading: str) -> str | None:
    match = _NARROWER.search(heading)
    return match.lastgroup if match else None


@lru_cache(maxsize=2048)
def _words(heading: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(word.removesuffix("s") for word in _WORD.findall(heading.lower())))[:6]
