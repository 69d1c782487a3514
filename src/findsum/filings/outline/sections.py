"""Where MD&A's discussion of results, and of liquidity, starts and ends."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from itertools import repeat
from pathlib import Path
from typing import TypeVar

from findsum.filings.outline.boundaries import openers, opening, steps
from findsum.filings.outline.mda import TITLES, Mda
from findsum.filings.outline.subjects import Subject
from findsum.storage.model_files import ModelFile

DEFAULT = Path(__file__).with_name("defaults") / "sections.safetensors"
# The weights are in its header, since reading an array would import numpy, which nothing else in a parse needs.
FILE = ModelFile("section model", "findsum_sections", 1, "python benchmarks/sections.py FOLDER... --write")

Weights = Mapping[str, Mapping[str, float]]  # By section, then by feature.

_Key = TypeVar("_Key")
_NEGLIGIBLE = 0.02  # The ends of a start with less probability are not scored.
_SAME_SHARE = 0.9  # Two spans that share this much of their paragraphs are one choice.
_CLOSE = 0.25  # A choice is close if the other choices together have this probability.


@dataclass(frozen=True, slots=True)
class Choice:
    """A section's blocks. Where other blocks were nearly as likely, `close_choice` says which."""

    span: range
    close_choice: str | None = None


@cache
def shipped_weights() -> Weights:
    weights: Weights = FILE.load(DEFAULT, lambda _, header: header["weights"])
    return weights


def find_sections(mda: Mda, titled: bool, weights: Weights | None = None) -> dict[str, Choice]:
    """The best-scoring span of each section. The two never overlap.

    Where nothing `titled` the stretch as MD&A, only a section's usual heading can open it.
    """
    weights = weights or shipped_weights()
    found: dict[str, Choice] = {}
    for name in ("liquidity", "roo"):
        taken = found["liquidity"].span if found else range(0)
        if choice := _choose(mda, _probabilities(mda, name, titled, taken, weights[name])):
            found[name] = choice
    for name in TITLES:
        if titled and name not in found and (span := _unheaded(mda, name, [one.span for one in found.values()])):
            found[name] = Choice(span, "it has no heading, and was found by its wording")
    if len(found) == 2:
        first, second = sorted(found, key=lambda name: found[name].span.start)
        span = found[first].span
        found[first] = replace(found[first], span=range(span.start, min(span.stop, found[second].span.start)))
    return {name: replace(one, span=mda.trimmed(one.span)) for name, one in found.items() if mda.has_sentence(one.span)}


def _probabilities(mda: Mda, name: str, titled: bool, taken: range, weights: Mapping[str, float]) -> dict[range, float]:
    """How likely each span is to be the section. The empty span stands for there being none."""
    free = (
        at
        for at in openers(mda, name, titled)
        if mda.topics[at].blocks.start not in taken or mda.topics[at].subject is TITLES[name]
    )
    scores: dict[int | None, float] = {at: _score(opening(mda, name, at), weights) for at in free}
    if not any(at is not None and mda.topics[at].subject is TITLES[name] for at in scores):
        scores[None] = 0.0  # Only a section without its title can be absent.
    starts = _softmax(scores)
    found = {range(0): starts.get(None, 0.0)}
    for at, chance in starts.items():
        if at is not None and chance >= _NEGLIGIBLE:
            ends = _softmax(dict(_ends(mda, name, at, taken, weights)))
            found |= {span: chance * share for span, share in ends.items()}
    return found


def _ends(mda: Mda, name: str, at: int, taken: range, weights: Mapping[str, float]) -> Iterator[tuple[range, float]]:
    total = 0.0
    for step in steps(mda, name, at):
        total += _score(step.added, weights)
        if mda.paragraphs(span := range(mda.topics[at].blocks.start, step.stop)):
            yield span, total + _score(step.ending, weights)
        if taken and step.stop == taken.start:
            return


def _score(features: list[str], weights: Mapping[str, float]) -> float:
    return sum(map(weights.get, features, repeat(0.0)))


def _softmax(scores: dict[_Key, float]) -> dict[_Key, float]:
    top = max(scores.values(), default=0.0)
    total = sum(math.exp(score - top) for score in scores.values())
    return {key: math.exp(score - top) / total for key, score in scores.items()}


def _choose(mda: Mda, chances: dict[range, float]) -> Choice | None:
    """The likeliest end of the likeliest start, unless it is likelier that there is no section."""
    starts: dict[int | None, float] = defaultdict(float)
    for span, chance in chances.items():
        starts[span.start if span else None] += chance
    absent = starts.pop(None)
    if absent >= sum(starts.values()):
        return None
    start = max(starts, key=starts.__getitem__)
    best = max((span for span in chances if span and span.start == start), key=chances.__getitem__)
    rivals = {span: chance for span, chance in chances.items() if not span or _shared(mda, span, best) < _SAME_SHARE}
    if sum(rivals.values()) < _CLOSE * sum(chances.values()):
        return Choice(best)
    rival = max(rivals, key=rivals.__getitem__)
    if not rival:
        return Choice(best, "the filing may have no such section")
    titles = {topic.blocks.start: f'"{topic.heading.text}"' for topic in mda.topics}
    if rival.start != best.start:
        return Choice(best, f"it may instead start at {titles[rival.start]}")
    end = f"before {titles[rival.stop]}" if rival.stop in titles else "with MD&A"
    return Choice(best, f"it may instead end {end}")


def _shared(mda: Mda, one: range, other: range) -> float:
    """The paragraphs in both spans, as a share of those in either."""
    both = range(max(one.start, other.start), min(one.stop, other.stop))
    shared = mda.paragraphs(both) if both else 0
    return shared / (mda.paragraphs(one) + mda.paragraphs(other) - shared)


def _unheaded(mda: Mda, name: str, taken: list[range]) -> range:
    """The longest stretch under one vague heading, or under none, whose paragraphs read like the section."""
    lead = range(mda.span.start, mda.topics[0].blocks.start if mda.topics else mda.span.stop)
    vague = (topic.blocks for topic in mda.topics if topic.subject in (Subject.UNKNOWN, Subject.OVERVIEW))
    best = range(0)
    for span in (lead, *vague):
        free = (index for index in span if mda.is_prose(index) and not any(index in other for other in taken))
        typical = [index for index in free if mda.kind_of(index) == name]
        if len(typical) >= 2 and typical[-1] + 1 - typical[0] > len(best):
            best = range(typical[0], typical[-1] + 1)
    return best
