"""Which line a passage speaks of, so that an explanation stands beside its figure and beside no other."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from findsum.facts.derivations import comparisons, level
from findsum.facts.items import LineItem
from findsum.filings.outline.subjects import Subject, subject_of
from findsum.language.lexicon import CAUSE, directions_in
from findsum.language.passages import Passage
from findsum.language.quantities import Quantity, quantities
from findsum.language.terms import key_words
from findsum.reading.prose_unit import scaled

_VERB = re.compile(r"\b(?:was|were|increased|decreased|grew|rose|fell|declined|totaled|amounted|remained|improved)\b")
_DEFINES = re.compile(
    r"\b(?:(?:primarily|mainly|principally) )?(?:consists?|consisted|includes?"
    r"|(?:is|are) (?:\w+ )?(?:comprised|composed|derived)|represents?)\b"
)
_BY_SEGMENT = re.compile(r"revenue|sales|cost|gross|operati|administrative|research|depreciation")
_NOT_A_NAME = re.compile(r"(?i)\b(?:dollars|thousands|millions|unaudited)\b|000")
_NAME_REACH = 24  # A line that is named later in a sentence is not what it is about.
_AROUND_A_NAME = key_words(
    "increase decrease decline growth change year ended fiscal during compared prior company consolidated overall"
    " expense we had january february march april may june july august september october november december"
    " as at same three six nine month quarter first second third fourth half week period reported recorded generated"
    " incurred this current segment"
)


@dataclass(frozen=True, slots=True)
class Link:
    """`states` are the kinds of the line's figures that it gives. `scope` names a part of the company."""

    item: LineItem | None = None
    states: frozenset[str] = frozenset()
    scope: str = ""
    misleading: bool = False
    defines: bool = False  # It says what the line is made of.


def link(passage: Passage, sentence: str, lines: Sequence[LineItem], power: int) -> Link:
    """`sentence` is the passage's first. It is tied to a line by a figure that it states, or else by its subject.

    `power` is the scale of the amounts that the filing's prose leaves bare.
    """
    cause = CAUSE.search(sentence)
    claim = sentence[: cause.start()] if cause else sentence
    found = [scaled(quantity, power) for quantity in quantities(claim)]
    up, down = (direction in directions_in(claim) for direction in (1, -1))
    scope, distance = _scope(passage, sentence, lines)
    if best := _by_figures(passage, claim, found, lines, moves=up or down):
        owner = best[0].name.owner.partition(" ")[0].lower()
        if owner and owner not in sentence.lower():
            return Link(*best, scope, misleading=owner not in scope.lower())
        return Link(*best)
    verb = _VERB.search(claim) or _DEFINES.search(claim)
    line = _line_called(claim[: verb.start()], lines) if verb else None
    if not line:
        return Link(scope=scope if not distance and (up or down or found) else "")
    if not (found or up or down):
        return Link(line, defines=True) if verb and verb.re is _DEFINES else Link()
    return _by_name(line, up - down, bool(found), scope, distance)


def _by_figures(
    passage: Passage, claim: str, found: Sequence[Quantity], lines: Sequence[LineItem], moves: bool
) -> tuple[LineItem, frozenset[str]] | None:
    """The named line of which the claim states most figures, and their kinds."""
    words = key_words(" ".join((*claim.split()[:_NAME_REACH], *passage.headings[-1:])))
    named = (
        line
        for line in lines
        if found and _is_named(line, words) and not ("activity" in words and line.statement == "income")
    )
    matches = [
        (line, kinds) for line in named if (kinds := stated_kinds(line, found)) and (moves or "current" in kinds)
    ]
    return max(matches, key=lambda match: (not match[0].name.activity, len(match[1])), default=None)


def _by_name(line: LineItem, direction: int, has_figures: bool, scope: str, distance: int) -> Link:
    """For a sentence that names the line, but gives none of its figures."""
    if line.name.owner or not _BY_SEGMENT.search(line.name.plus):
        scope = ""
    grew = line.prior is not None and abs(line.current.amount) > abs(line.prior.amount)
    agrees = "tax" in line.name.plus or (line.prior is not None and direction == (1 if grew else -1))
    if agrees and not has_figures and (not scope or distance > 2):
        return Link(line)
    # The statements' own line, with other figures: it is a segment's, or another period's.
    return Link(scope=scope, misleading=not scope or distance > (4 if has_figures else 1))


def subject_words(text: str) -> frozenset[str]:
    """The key words of a name, less those of the periods and changes around it."""
    return key_words(text) - _AROUND_A_NAME


def _line_called(subject: str, lines: Sequence[LineItem]) -> LineItem | None:
    words = subject_words(subject)
    if "activity" in words and "cash" in words:
        totals = (line for line in lines if line.name.plus.startswith("net cash provided"))
        return next((line for line in totals if key_words(line.name.plus) - {"provided"} <= words), None)
    whole = (line for line in lines if words and not line.name.activity and not line.name.within)
    return next((line for line in whole if subject_words(line.name.plus) == words), None)


def _is_named(line: LineItem, words: frozenset[str]) -> bool:
    name = key_words(line.name.plus) - {"segment"}
    return bool(name) and len(name & words) >= len(name) * (0.75 if line.name.activity else 0.5)


def stated_kinds(line: LineItem, found: Sequence[Quantity]) -> frozenset[str]:
    own = [one for one in found if (one.kind == "percent") == (line.unit == "percent") and one.kind != "number"]
    rates = [one for one in found if one.kind == "percent"]
    amounts = [one for one in own if one.digits > 1 or one.power]
    facts = {"current": level(line, line.period)}
    if line.period and line.base and line.printed[line.base].amount:
        facts |= {"prior": level(line, line.base)} | {
            one.measure: one for one in comparisons(line, line.period, line.base)
        }
    kinds = {
        kind
        for kind, fact in facts.items()
        if any(one.states(fact.value.amount) for one in (rates if kind == "growth" else amounts))
    }
    # A lone rate, or last year's figure alone, matches too easily; so does a rate where other amounts are given.
    if kinds == {"prior"} or (kinds == {"growth"} and own):
        return frozenset()
    return frozenset(kinds)


def _scope(passage: Passage, sentence: str, lines: Sequence[LineItem]) -> tuple[str, int]:
    """The segment under whose heading the passage stands, unless it names it itself; and how many headings back."""
    parts = [key_words(line.name.plus) for line in lines if line.name.owner]
    for distance, heading in enumerate(reversed(passage.headings if passage.place != "liquidity" else ())):
        if _NOT_A_NAME.search(heading):
            continue
        subject, words = subject_of(heading), key_words(heading) - {"segment"}
        known = subject is Subject.UNKNOWN and (
            any(words < part for part in parts) or (not distance and passage.place == "roo")
        )
        if words and len(heading.split()) <= 6 and (known or heading.lower().endswith(" segment")):
            return "" if words <= key_words(sentence) else heading, distance
        if subject not in (Subject.LINE_ITEM, Subject.COMPARISON) or "consolidated" in heading.lower():
            break
    return "", 0
