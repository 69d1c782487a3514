"""Which line a passage speaks of, so that an explanation stands beside its figure and beside no other."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from findsum.filings.subjects import Subject, subject_of
from findsum.quantities import Quantity, quantities
from findsum.selection.labels import key_words
from findsum.selection.lines import Line
from findsum.selection.passages import Passage

CAUSE = re.compile(r"(?i)\b(?:due (?:\w+ )?to|attributable (?:\w+ )?to(?! (?:common|non|the company))|driven|(?:as a|the) result of|result(?:ed|ing) (?:\w+ )?from|because|reflect\w+|related to|offset)\b")
_UP = re.compile(r"(?i)\b(?:increased?|grew|rose|higher|up|growth)\b")
_DOWN = re.compile(r"(?i)\b(?:decreased?|declined?|fell|lower|down|reduction)\b")
_VERB = re.compile(r"\b(?:was|were|increased|decreased|grew|rose|fell|declined|totaled|amounted|remained|improved)\b")
_AROUND_A_NAME = key_words(
    "increase decrease decline growth change year ended fiscal during compared prior company consolidated overall expense we had as at same period"
    " january february march april may june july august september october november december reported recorded generated incurred this current"
)


@dataclass(frozen=True, slots=True)
class Link:
    """`states` are the kinds of the line's figures that the passage already gives. `scope` names a part of the company."""

    line: Line | None = None
    states: frozenset[str] = frozenset()
    scope: str = ""
    misleading: bool = False


def link(passage: Passage, sentence: str, lines: Sequence[Line]) -> Link:
    """`sentence` is the passage's first."""
    cause = CAUSE.search(sentence)
    claim = sentence[: cause.start()] if cause else sentence
    found = quantities(claim)
    words = key_words(claim) | (key_words(passage.headings[-1]) if passage.headings else frozenset())
    matches = [(len(kinds), line, kinds) for line in lines if found and _is_named(line, words) and (kinds := _stated(line, found))]
    if matches:
        _, line, kinds = max(matches, key=lambda match: (not match[1].name.activity, match[0]))
        owner = line.name.plus.split()[0].lower() if line.name.segment else ""
        scope = _scope(passage, lines) if owner and owner not in sentence.lower() else ""
        return Link(line, kinds, scope, misleading=bool(owner) and owner not in f"{scope} {sentence}".lower())
    up, down = _UP.search(claim), _DOWN.search(claim)
    verb = _VERB.search(claim)
    subject = key_words(claim[: verb.start()]) - _AROUND_A_NAME if verb else frozenset()
    same = next((line for line in lines if subject and not line.name.activity and not line.name.within and key_words(line.name.plus) - _AROUND_A_NAME == subject), None)
    scope = _scope(passage, lines)
    if not same:
        unnamed = scope and (up or down or found) and not key_words(scope) - {"segment"} <= key_words(sentence)
        return Link(scope=scope if unnamed and scope == passage.headings[-1] else "")
    if not (found or up or down):
        return Link()
    grew = same.prior is not None and abs(same.current.amount) > abs(same.prior.amount)
    agrees = bool(up) != bool(down) and bool(up) == grew and same.prior is not None
    if agrees and not found and not scope:
        return Link(same)
    # The statements' own line, with other figures: it is a segment's, or another period's.
    return Link(scope=scope, misleading=not scope)


def _is_named(line: Line, words: frozenset[str]) -> bool:
    name = key_words(line.name.plus) - {"segment"}
    return 2 * len(name & words) >= len(name) > 0


def _stated(line: Line, found: Sequence[Quantity]) -> frozenset[str]:
    now, then = line.current.amount, line.prior.amount if line.prior else None
    amounts = {"current": now} | ({"prior": then, "change": now - then} if then else {})
    own = [one for one in found if (one.kind == "percent") == (line.unit == "percent") and one.kind != "number"]
    kinds = {kind for kind, amount in amounts.items() if any(one.states(amount) and (one.digits > 1 or one.power) for one in own)}
    if then and line.unit != "percent" and any(one.kind == "percent" and one.states(100 * (now - then) / then) for one in found):
        kinds.add("growth")
    # A lone rate, or last year's figure alone, matches too easily; so does a rate where other amounts are given.
    if kinds == {"prior"} or (kinds == {"growth"} and own):
        return frozenset()
    return frozenset(kinds)


def _scope(passage: Passage, lines: Sequence[Line]) -> str:
    """The segment or business under whose heading the passage stands, if any."""
    if passage.place == "liquidity":
        return ""
    parts = [key_words(line.name.plus) for line in lines if line.name.segment]
    for distance, heading in enumerate(reversed(passage.headings)):
        subject, words = subject_of(heading), key_words(heading) - {"segment"}
        named = bool(words) and len(heading.split()) <= 6 and subject in (Subject.UNKNOWN, Subject.LINE_ITEM)
        known = subject is Subject.UNKNOWN and any(words < part for part in parts)
        if named and (known or heading.lower().endswith(" segment") or (subject is Subject.UNKNOWN and not distance and passage.place == "roo")):
            return heading
        if subject not in (Subject.LINE_ITEM, Subject.COMPARISON) or "consolidated" in heading.lower():
            break
    return ""
