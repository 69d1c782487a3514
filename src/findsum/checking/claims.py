"""What a sentence says of each of its numbers: whose it is, for which year, and which way it moved."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal, NamedTuple

from findsum.language.quantities import Quantity, quantities
from findsum.language.terms import CONCEPTS, DOWN, EITHER_WAY, GENERIC, UP, Terms, polarity_of, terms_of
from findsum.language.time import still_holds
from findsum.periods import Calendar, Mention

Role = Literal["level", "change", "any"]

_MOVE = re.compile(rf"\b(?:(?P<up>{UP})|(?P<down>{DOWN})|{EITHER_WAY})\b")
_HEDGE = re.compile(
    r"\b(?:(?P<over>(?:just )?over|more than|above|at least|in excess of)|(?P<under>(?:just )?under|less than|nearly"
    r"|almost)|(?P<about>approx(?:imately|\.)?|about|around|roughly))\s*$|(?P<tilde>[~≈]\s*)$"
)
_BREAK = re.compile(
    r"[;—]|\b(?:due (?:\w+ly |in part )?to|(?:driven|offset|caused|led|impacted|affected|reduced)(?: \w+ly| in part)?"
    r" by|attribut\w+ (?:\w+ly )?to(?! (?:\w+ ){0,3}(?:\w+holders|inc|corp\w*|company|\w*controlling))|because"
    r"|result(?:ed|ing|s)?(?: \w+ly)? (?:of|from|in)|reflect\w*|includ(?:e[ds]?|ing)|consist\w+(?: \w+ly)? of"
    r"|comprised(?: \w+ly)? of|which|while|whereas|but|as well as|along with|primarily|mainly|largely|principally"
    r"|partially|adjusted for|net of(?= \W|$)|as (?=we|the c)|despite|coupled with|plus)\b"
)
_PAUSE = re.compile(r"[,()]|\b(?:and|or)\b")
_AGAINST = re.compile(r"\b(?:compar\w+ (?:\w+ly )?(?:to|with)|versus|vs\b|against|relative to)")
_FROM = re.compile(r"\b(?:from|over|than)\b(?: (?:an?|the|(?:an?|net|income|loss|cash) (?:\w+ ){0,6}of))?[\s(+−-]*$")
_TO = re.compile(r"\b(?:to|at)(?: (?:an?|reach|(?:\w+ ){1,6}of))?[\s(+−-]*$")
_IS = re.compile(r"(?:\b(?:was|were|is|are|total\w+|amounted to|reached|stood at|had)|:)(?: an?)?[\s(+−-]*$")
_A_SPAN = re.compile(r"[^$%;]{0,40} to \$?\d")
_BY = re.compile(r"\b(?:by|of)[\s(+−-]*$")
_RESTATES = re.compile(r"[\s,()]*(?:\b(?:or|representing|equal to)\b[\s,]*)?(?:an? )?[\s(+−-]*")
_LISTS = re.compile(r"\)?\s*(?:,|,? ?and)\s*\(?")
_MOVE_AFTER = re.compile(
    rf"\)?(?:,? or \S+?,?| \(\S+\))? (?:(?:net|overall|year.over.year|of|in|an?) )?(?={_MOVE.pattern})"
)
_OF_A_WHOLE = re.compile(r"\)? of (?:(?:(?!cost)[\w'’]+ ){0,3}?(?:revenues?|sales)|(?:the )?total)\b")
_A_SHARE = re.compile(r"\bpercent(?:age)? of\b|% of\b|\bmargins?\b|\brat(?:e|io)\b")
_PER_SHARE = re.compile(r"\)? (?:per|a) (?:\w+ ){0,4}?(?:share|unit)\b")
_NO_CLAIM = re.compile(
    r"(?<![\d$,.])(?:000|12[ -]months?|5[23](?:[ -]weeks?|- ))"
    r"|\b(?:notes|items) \d\d?(?:(?:,|,? and) \d\d?\b(?![.,]?\d|%))+"
    r"|(?<=[:;,] )(?:and |or )?\(\d\) (?=[a-z])"
)
_REACH = 400  # Characters on each side of a number that can bear on it.


class Sentence(NamedTuple):
    """What marks one sentence as a retelling of another, and what a retelling must keep."""

    values: tuple[float, ...] = ()
    ages: frozenset[int] = frozenset()
    concepts: Terms = frozenset()


@dataclass(slots=True)
class Claim:
    """`ages` are the years that it may be about, `dated` if the sentence says so; `base` is the year compared with."""

    quantity: Quantity
    name: Terms = frozenset()
    context: Terms = frozenset()
    heading: Terms = frozenset()
    role: Role = "any"
    earlier: bool = False  # The figure that another is compared with.
    direction: int = 0
    polarity: int = 0
    of_a_whole: bool = False
    per_share: bool = False
    hedge: str | None = None
    ages: frozenset[int] = frozenset()
    dated: bool = False
    base: int | None = None
    timeless: bool = False  # It says how things stand, and not what happened.
    in_a_list: bool = False
    contradicts_itself: bool = False  # "Rose from 5 to 4".
    sentence: Sentence = field(default_factory=Sentence)
    link: Literal["new", "same item", "listed", "restated"] = "new"  # To the number before it.


@dataclass(slots=True)
class Reader:
    """Reads sentences in order, since one leans on its headings and on the sentence before it."""

    calendar: Calendar
    headings: list[Terms] = field(default_factory=list)
    subject: Terms = frozenset()
    topic: Terms = frozenset()  # How the paragraph opens, as in "East Region: revenue rose".
    heading_age: int = 0
    age: int = 0

    def heading(self, text: str) -> None:
        terms, mentions = terms_of(text), self.calendar.mentions(text)
        self.headings, self.subject = [*self.headings[-3:], terms], terms
        if mentions:
            self.age = self.heading_age = max(0, mentions[0].age)

    def read(self, sentence: str, opens: bool = False) -> list[Claim]:
        # Not `lower()` alone, which makes a few letters longer.
        text = "".join(letter.lower()[0] for letter in sentence) if not sentence.isascii() else sentence.lower()
        names = [match.span() for match in _NO_CLAIM.finditer(text)]
        claims = [Claim(one) for one in quantities(sentence) if not any(a <= one.start < b for a, b in names)]
        mentions = self.calendar.mentions(text)
        opening = terms_of(_BREAK.split(text[: claims[0].quantity.start if claims else _REACH], 1)[0])
        subject = opening if opening - GENERIC else self.subject
        self.topic = opening if opens else self.topic
        context = terms_of(text).union(self.subject, self.topic, *self.headings)
        values, ages = (
            tuple(one.quantity.value for one in claims),
            frozenset(one.age for one in mentions if not one.relative),
        )
        _describe(claims, _blanked(text, mentions), subject)
        timeless = bool(claims) and still_holds(sentence)
        for claim in claims:
            claim.timeless = timeless
            claim.context, claim.sentence = context, Sentence(values, ages, terms_of(text) & CONCEPTS)
            claim.heading = frozenset().union(*self.headings)
        self._date(claims, mentions, text)
        self.subject = subject if subject & CONCEPTS or not self.subject & CONCEPTS else self.subject
        self.age = next((one.age for one in mentions if not (one.base or one.relative) and one.age >= 0), self.age)
        return claims

    def _date(self, claims: list[Claim], mentions: list[Mention], text: str) -> None:
        _date_lists(claims, mentions)
        for index, claim in enumerate(claims):
            if not claim.dated and (own := _own_mention(claims, index, mentions, text)):
                claim.ages, claim.dated = self._ages(mentions, own.run), True
        lead = [one for one in mentions if claims and one.end <= claims[0].quantity.start and not one.base]
        usual = self._ages(lead, lead[0].run) if lead else frozenset()
        for group in _groups(claims):
            for claim, following in zip(group[-2::-1], group[:0:-1], strict=False):
                if not claim.dated and following.dated and following.link == "restated":
                    claim.ages, claim.dated = following.ages, True
            stated = next((one.ages for one in group if one.dated and not one.earlier), usual)
            usual = usual or stated
            earlier = next((one.ages for one in group if one.dated and one.earlier), frozenset())
            ages = stated or frozenset(age - 1 for age in earlier) or frozenset({self.heading_age, self.age})
            bases = {one.age for one in mentions if one.base and not one.relative} | earlier & claims[0].sentence.ages
            for before, claim in zip([group[0], *group], group, strict=False):
                if not claim.dated and claim.link == "restated":
                    claim.ages, claim.dated = before.ages, before.dated
                elif not claim.dated:
                    claim.ages, claim.dated = frozenset(age + claim.earlier for age in ages), bool(stated)
                if not claim.earlier and (claim.role == "change" or claim.direction) and len(bases) == 1:
                    claim.base = min(bases)

    def _ages(self, mentions: Sequence[Mention], run: int) -> frozenset[int]:
        """ "The prior year" can count from the report's year, or from the one under discussion."""
        return frozenset(
            one.age + shift
            for one in mentions
            if one.run == run
            for shift in ((0, self.heading_age, self.age) if one.relative else (0,))
        )


def _blanked(text: str, mentions: Sequence[Mention]) -> str:
    """Without the comma of "June 30, 2023", and what else in a date could pass for grammar."""
    letters = list(text)
    for mention in mentions:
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
        *cause, before = _BREAK.split(left)
        of_a_whole, per_share = (
            _OF_A_WHOLE.match(gap) if claim.quantity.kind == "percent" else None,
            _PER_SHARE.match(gap),
        )
        after, following = _divide(gap[of_a_whole.end() :] if of_a_whole else gap)
        own = terms_of(f"{before} {'' if per_share else after}")
        named = bool(own - GENERIC or (own and re.search(r"\btotal (?:exp|cost|inc)", before)))
        if previous and not cause and (not named or _AGAINST.search(before) or _FROM.search(before)):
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
    stop = min((found.start() for one in (_BREAK, _AGAINST) if (found := one.search(gap))), default=None)
    head, pauses = gap[:stop], [found.start() for found in _PAUSE.finditer(gap[:stop])]
    if not terms_of(head[: pauses[0]] if pauses else head):
        return "", gap
    if stop is not None:
        return head, gap[stop:]
    if re.search(r"\.\W*$", gap) or not pauses:
        return gap, gap[found.start() :] if (found := re.search(r"\b(?:from|to|by)\W*$", gap)) else gap
    cut = next((at for at in pauses if _MOVE.search(gap, at, at + 24) or gap.startswith(", and", at)), pauses[-1])
    return gap[:cut], gap[cut:]


def _read_role(claim: Claim, linked: Claim | None, before: str, after: str, moving: int) -> int:
    """Returns the direction that still holds for the next number of the clause."""
    moves = list(_MOVE.finditer(before))
    moving = _direction(moves[-1]) if moves else moving
    adjacent = moves and not terms_of(before[moves[-1].end() :]) and not re.search(r"\w{2}", before[moves[-1].end() :])
    against = _AGAINST.search(before)
    claim.earlier = bool(linked and against and "#," not in before[against.end() :])
    if linked and claim.link in ("listed", "restated") and not _MOVE_AFTER.match(after):
        claim.role, claim.earlier, claim.direction = linked.role, linked.earlier, linked.direction
    elif (
        (lead := _MOVE_AFTER.match(after))
        and (move := _MOVE.match(after, lead.end()))
        and not _ends_a_level(before, move)
    ):
        claim.role, claim.direction = "change", _direction(move)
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


def _direction(move: re.Match[str]) -> int:
    return 1 if move["up"] else -1 if move["down"] else 0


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


def _groups(claims: Sequence[Claim]) -> Iterator[list[Claim]]:
    starts = [index for index, claim in enumerate(claims) if claim.link == "new"]
    return (list(claims[start:end]) for start, end in zip(starts, [*starts[1:], None], strict=False))


def _date_lists(claims: Sequence[Claim], mentions: Sequence[Mention]) -> None:
    """In "$5 and $4 in 2023 and 2022", each number has its own year."""
    runs = [run for _, found in groupby(mentions, lambda one: one.run) if len(run := list(found)) > 1]
    lists: list[list[Claim]] = []
    for claim in claims if runs else ():
        if claim.link == "listed" or (
            lists and claim.link == "same item" and claim.role == "any" and not claim.earlier
        ):
            claim.role = lists[-1][0].role
            lists[-1].append(claim)
        elif claim.link != "restated":
            lists.append([claim])
    for listed in lists:
        fitting = [run for run in runs if len(run) == len(listed)]
        nearest = min(fitting, key=lambda run: abs(run[0].start - listed[-1].quantity.end), default=[])
        for claim, mention in zip(listed, nearest, strict=False):
            claim.ages, claim.dated = frozenset({mention.age}), True


def _own_mention(claims: Sequence[Claim], index: int, mentions: Sequence[Mention], text: str) -> Mention | None:
    """The period that follows the number in its clause, or else the one that leads up to it."""
    claim = claims[index]
    start = claims[index - 1].quantity.end if index else 0
    end = claims[index + 1].quantity.start if index + 1 < len(claims) else len(text)
    for mention in mentions:
        if claim.quantity.end <= mention.start < end:
            between = text[claim.quantity.end : mention.start]
            opens_the_next = end < len(text) and re.search(r"(?:, and|\band)\b(?: \w+){0,4} $", between)
            if not (_BREAK.search(between) or _AGAINST.search(between) or opens_the_next or mention.base):
                return mention
            if not (mention.base and text.startswith(" to ", mention.end)):
                break
    for mention in reversed(mentions):
        if start <= mention.start < claim.quantity.start and mention.base == claim.earlier:
            of_the_last = index and not re.search(
                r"[,;]|\b(?:and|while|but|compared|from|versus)\b", text[start : mention.start]
            )
            return None if of_the_last else mention
    return None
