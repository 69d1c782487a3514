"""What a sentence says of each of its numbers: whose it is, for which year, and which way it moved."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from findsum.facts.concepts import TERMS, terms_of
from findsum.language.lexicon import CLAUSE_BREAK, COMPARISON, DOWN, EITHER_WAY, MOVE, UP, direction_of, polarity_of
from findsum.language.quantities import quantities
from findsum.language.terms import GENERIC, Terms
from findsum.language.time import Mention, mentions, still_holds
from findsum.language.timeline import DatedNumber, Timeline
from findsum.periods import LENGTH, Calendar

_HEDGE = re.compile(
    r"\b(?:(?P<over>(?:just )?over|more than|above|at least|in excess of)|(?P<under>(?:just )?under|less than|nearly"
    r"|almost)|(?P<about>approx(?:imately|\.)?|about|around|roughly))\s*$|(?P<tilde>[~≈]\s*)$"
)
_PAUSE = re.compile(r"[,()]|\b(?:and|or)\b")
_FROM = re.compile(r"\b(?:from|over|than)\b(?: (?:an?|the|(?:an?|net|income|loss|cash) (?:\w+ ){0,6}of))?[\s(+−-]*$")
_TO = re.compile(r"\b(?:to|at)(?: (?:an?|reach|(?:\w+ ){1,6}of))?[\s(+−-]*$")
_IS = re.compile(r"(?:\b(?:was|were|is|are|total\w+|amounted to|reached|stood at|had)|:)(?: an?)?[\s(+−-]*$")
_A_SPAN = re.compile(r"[^$%;]{0,40} to \$?\d")
_BY = re.compile(r"\b(?:by|of)[\s(+−-]*$")
_RESTATES = re.compile(r"[\s,()]*(?:\b(?:or|representing|equal to)\b[\s,]*)?(?:an? )?[\s(+−-]*")
_LISTS = re.compile(r"\)?\s*(?:,|,? ?and)\s*\(?")
_MOVE_AFTER = re.compile(
    rf"\)?(?:,? or \S+?,?| \(\S+\))? (?:(?:net|overall|year.over.year|of|in|an?) )?(?=(?:{UP}|{DOWN}|{EITHER_WAY})\b)"
)
_OF_A_WHOLE = re.compile(r"\)? of (?:(?:(?!cost)[\w'’]+ ){0,3}?(?:revenues?|sales)|(?:the )?total)\b")
_A_SHARE = re.compile(r"\bpercent(?:age)? of\b|% of\b|\bmargins?\b|\brat(?:e|io)\b")
_PER_SHARE = re.compile(r"\)? (?:per|a) (?:\w+ ){0,4}?(?:share|unit)\b")
_NO_CLAIM = re.compile(
    r"(?<![\d$,.])(?:000|12[ -]months?|5[23](?:[ -]weeks?|- ))"
    r"|\b(?:notes|items) \d\d?(?:(?:,|,? and) \d\d?\b(?![.,]?\d|%))+"
    r"|(?<=[:;,] )(?:and |or )?\(\d\) (?=[a-z])"
)
_A_LENGTH = re.compile(rf"(?i)(?:\b(?:first|second|third|three and)[ -](?:fiscal )?)?(?:{LENGTH.pattern[4:]})")
_REACH = 400  # Characters on each side of a number that can bear on it.


class Sentence(NamedTuple):
    """What marks one sentence as a retelling of another, and what a retelling must keep."""

    values: tuple[float, ...] = ()
    years_back: frozenset[int] = frozenset()
    concepts: Terms = frozenset()


@dataclass(slots=True)
class Claim(DatedNumber):
    name: Terms = frozenset()
    context: Terms = frozenset()
    heading: Terms = frozenset()
    polarity: int = 0
    of_a_whole: bool = False
    per_share: bool = False
    hedge: str | None = None
    timeless: bool = False  # It says how things stand, and not what happened.
    in_a_list: bool = False
    contradicts_itself: bool = False  # "Rose from 5 to 4".
    sentence: Sentence = field(default_factory=Sentence)


class Reader:
    """Reads sentences in order, since one leans on its headings and on the sentence before it."""

    def __init__(self, calendar: Calendar) -> None:
        self._calendar, self._timeline = calendar, Timeline(calendar)
        self._headings: list[Terms] = []
        self._subject: Terms = frozenset()
        self._topic: Terms = frozenset()  # How the paragraph opens, as in "East Region: revenue rose".

    def heading(self, text: str) -> None:
        terms = terms_of(self._without_lengths(text))
        self._headings, self._subject = [*self._headings[-3:], terms], terms
        self._timeline.heading(text)

    def read(self, sentence: str, opens: bool = False) -> list[Claim]:
        # Not `lower()` alone, which makes a few letters longer.
        dated = "".join(letter.lower()[0] for letter in sentence) if not sentence.isascii() else sentence.lower()
        names = [match.span() for match in _NO_CLAIM.finditer(dated)]
        text = self._without_lengths(dated)
        claims = [
            Claim(one)
            for one in quantities(sentence)
            if text[one.start] != "#" and not any(a <= one.start < b for a, b in names)
        ]
        named = mentions(dated, self._calendar)
        opening = terms_of(CLAUSE_BREAK.split(text[: claims[0].quantity.start if claims else _REACH], 1)[0])
        subject = opening if opening - GENERIC else self._subject
        self._topic = opening if opens else self._topic
        context = terms_of(text).union(self._subject, self._topic, *self._headings)
        whole = Sentence(
            tuple(one.quantity.value for one in claims),
            frozenset(one.years_back for one in named if not one.relative),
            terms_of(text) & TERMS,
        )
        _describe(claims, _blanked(text, named), subject)
        timeless = bool(claims) and still_holds(sentence)
        for claim in claims:
            claim.timeless, claim.context, claim.sentence = timeless, context, whole
            claim.heading = frozenset().union(*self._headings)
        self._timeline.date(claims, named, dated)
        self._subject = subject if subject & TERMS or not self._subject & TERMS else self._subject
        return claims

    def _without_lengths(self, text: str) -> str:
        """In a 10-Q, "the third quarter" is a period and no part of an item's name."""
        return _A_LENGTH.sub(lambda match: "#" * len(match[0]), text) if self._calendar.quarterly else text


def _blanked(text: str, named: Sequence[Mention]) -> str:
    """Without the comma of "June 30, 2023", and what else in a date could pass for grammar."""
    letters = list(text)
    for mention in named:
        letters[mention.start : mention.end] = "#" * (mention.end - mention.start)
    return "".join(letters)


def _describe(claims: list[Claim], text: str, subject: Terms) -> None:
    edges = [0, *(at for one in claims for at in (one.quantity.start, one.quantity.end)), len(text)]
    gaps = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    left, moving = gaps[0][-_REACH:], 0
    for index, claim in enumerate(claims):
        previous, gap = claims[index - 1] if index else None, gaps[index + 1][:_REACH]
        if hedge := _HEDGE.search(left, max(0, len(left) - 20)):
            claim.hedge, left = "about" if hedge["tilde"] else hedge.lastgroup, left[: hedge.start()]
        *cause, before = CLAUSE_BREAK.split(left)
        of_a_whole, per_share = (
            _OF_A_WHOLE.match(gap) if claim.quantity.kind == "percent" else None,
            _PER_SHARE.match(gap),
        )
        after, following = _divide(gap[of_a_whole.end() :] if of_a_whole else gap)
        own = terms_of(f"{before} {'' if per_share else after}")
        named = bool(own - GENERIC or (own and re.search(r"\btotal (?:exp|cost|inc)", before)))
        if previous and not cause and (not named or COMPARISON.search(before) or _FROM.search(before)):
            claim.link = "same item"
            peer = claims[index - 2] if previous.link == "restated" else previous
            if _LISTS.fullmatch(_OF_A_WHOLE.sub("", gaps[index])) and peer.quantity.kind == claim.quantity.kind:
                claim.link, claim.in_a_list, peer.in_a_list, previous = "listed", True, True, peer
            elif _RESTATES.fullmatch(left) and (previous.quantity.kind != claim.quantity.kind or per_share):
                claim.link = "restated"
        linked = previous if claim.link != "new" else None
        claim.name = own if named else own | (previous.name if previous and (linked or not own) else subject)
        claim.polarity = polarity_of(f"{before} {after}") or (linked.polarity if linked and not named else 0)
        claim.per_share = bool(per_share)
        claim.name |= terms_of(per_share[0] if per_share else "")
        claim.of_a_whole = claim.quantity.kind == "percent" and bool(
            of_a_whole
            or _A_SHARE.search(f"{left} {after}")
            or (linked and linked.of_a_whole)
            or after.startswith(" of")
        )
        moving = _read_role(claim, linked, before, text[claim.quantity.end :][:80], moving if linked else 0)
        if of_a_whole and claim.link == "restated":
            claim.role, claim.direction = "any", 0
        if (
            linked
            and linked.earlier
            and claim.role == "level"
            and claim.direction
            and claim.polarity == linked.polarity
        ):
            claim.contradicts_itself = claim.direction * (claim.quantity.value - linked.quantity.value) < 0
        left = following[-_REACH:]
    for claim in claims:
        _read_sign(claim, text)


def _divide(gap: str) -> tuple[str, str]:
    """The words between two numbers: those that name the first, and those that lead to the second."""
    stop = min((found.start() for one in (CLAUSE_BREAK, COMPARISON) if (found := one.search(gap))), default=None)
    head, pauses = gap[:stop], [found.start() for found in _PAUSE.finditer(gap[:stop])]
    if not terms_of(head[: pauses[0]] if pauses else head):
        return "", gap
    if stop is not None:
        return head, gap[stop:]
    if re.search(r"\.\W*$", gap) or not pauses:
        return gap, gap[found.start() :] if (found := re.search(r"\b(?:from|to|by)\W*$", gap)) else gap
    cut = next((at for at in pauses if MOVE.search(gap, at, at + 24) or gap.startswith(", and", at)), pauses[-1])
    return gap[:cut], gap[cut:]


def _read_role(claim: Claim, linked: Claim | None, before: str, after: str, moving: int) -> int:
    """Returns the direction that still holds for the next number of the clause."""
    moves = list(MOVE.finditer(before))
    moving = direction_of(moves[-1]) if moves else moving
    adjacent = moves and not terms_of(before[moves[-1].end() :]) and not re.search(r"\w{2}", before[moves[-1].end() :])
    against = COMPARISON.search(before)
    claim.earlier = bool(linked and against and "#," not in before[against.end() :])
    if linked and claim.link in ("listed", "restated") and not _MOVE_AFTER.match(after):
        claim.role, claim.earlier, claim.direction = linked.role, linked.earlier, linked.direction
    elif (
        (lead := _MOVE_AFTER.match(after))
        and (move := MOVE.match(after, lead.end()))
        and not _ends_a_level(before, move)
    ):
        claim.role, claim.direction = "change", direction_of(move)
        claim.earlier = linked.earlier if linked and claim.link == "restated" else claim.earlier
    elif _FROM.search(before) and (moves or linked or _A_SPAN.match(after)):
        claim.role, claim.earlier = "level", True
        if linked and moves and linked.role != "change":
            linked.direction = moving
    elif (moves or linked) and _TO.search(before) and not claim.earlier:
        claim.role, claim.direction = "level", moving
    elif (
        adjacent or (moves and _BY.search(before) and not claim.earlier) or (moves and before.rstrip().endswith(" of"))
    ):
        # "Higher sales of $3 million" can give either the rise or the sales.
        claim.role, claim.direction = (
            "any" if moves[-1][0] in ("higher", "lower") and not adjacent else "change",
            moving,
        )
    elif claim.earlier and linked:
        claim.role = "level" if linked.role == "level" else "any"
    elif _IS.search(before):
        claim.role, claim.direction = ("any", moving) if moves else ("level", 0)
    return moving


def _ends_a_level(before: str, move: re.Match[str]) -> bool:
    """In "sales of $5 million increased", the amount is not the increase."""
    is_verb = re.search(r"ed$|^(?:rose|fell|grew|up|down)$", move[0])
    return bool(is_verb and not re.search(r"(?:of|in) $", move.string[: move.start()])) or bool(
        _TO.search(before) and "an" not in before[-4:] and "a " not in before[-3:]
    )


def _read_sign(claim: Claim, text: str) -> None:
    start, end, printed = claim.quantity.start, claim.quantity.end, claim.quantity.text
    before = text[max(0, start - 2) : start]
    bracketed = before.endswith("(") and (")" in printed or (text[end : end + 1] == ")" and printed[-1].isdigit()))
    if (
        (re.search(r"[-−(]\D*\d", printed[:5]) and not printed[0].isdigit())
        or bracketed
        or re.fullmatch(r"[ (]?[-−]", before)
    ):
        sign = -1
    elif before.endswith("+"):
        sign = 1
    else:
        return
    if claim.role == "change" or (
        claim.link == "restated" and claim.quantity.kind == "percent" and not claim.of_a_whole
    ):
        claim.role, claim.direction = "change", claim.direction if claim.direction and sign < 0 else sign
    else:
        claim.polarity = sign
