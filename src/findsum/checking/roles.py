"""Whether a number is a level or a change, which way it moved, and whether it is the figure compared with."""

import re
from typing import NamedTuple

from findsum.facts.concepts import terms_of
from findsum.language.lexicon import ANY_MOVE, COMPARISON, direction_of
from findsum.language.quantities import Quantity
from findsum.language.timeline import DatedNumber

_LEAD = r"[\s(+−-]*$"
_FROM = re.compile(
    rf"\b(?:from|over|than)\b(?: (?:an?|the|just|only|(?:an?|net|income|loss|cash) (?:\w+ ){{0,6}}of))?{_LEAD}"
)
_TO = re.compile(rf"(?:\b(?:to|at|reach(?:ed|ing))|→)(?: (?:an?|reach|just|only|a record|(?:\w+ ){{1,6}}of))?{_LEAD}")
_IS = re.compile(
    rf"(?:\b(?:was|were|is|are|total\w+|(?:amounted|came) to|reached|(?:stood|stands?|ended|in|#) at|had|hit)"
    rf"|:)(?: an?(?: \w+)?| just| only)?{_LEAD}"
)
_BY = re.compile(rf"\b(?:by|of){_LEAD}")
_A_SPAN = re.compile(r"[^$%;]{0,40} to \$?\d")
_AN_ARROW = re.compile(r"[^$%;,]{0,16}→")
_AGAINST = re.compile(r"\b(?:after|following|below|above|ahead of)\b")
_BEFORE_A_MOVE = re.compile(
    r"\)?(?:,? or \S+?(?: percent)?,?| \(\S+\))? (?:(?:net|overall|yoy|year.over.year|of|in|an?|revenue|sales) )?"
)
_AFTER_A_MOVE = re.compile(r"(?: (?:\w+ly|yoy|qoq|an?|another|just|only|further|was|were|#+))*\W*")
_OPENS_A_VALUE = re.compile(r"\b(?:to|from|of|was|were) \($")
_NEGATION = re.compile(r"(?:\bnot|n['’]t|\bnever|\bfailed to|\bno)(?: \w+ly)? $")


class Context(NamedTuple):
    """The words on each side of a number, the earlier number of the same item, and the direction that still holds."""

    before: str
    after: str
    linked: DatedNumber | None
    moving: int


def read_role(number: DatedNumber, context: Context, improves: bool) -> int:
    """Returns the direction that holds for the next number. With `improves`, an improvement is a rise."""
    before, after, linked, moving = context
    last = next(reversed(list(ANY_MOVE.finditer(before))), None)
    moving = _direction(last, improves) if last else moving
    against = COMPARISON.search(before) or _AGAINST.search(before)
    number.earlier = bool(linked and against and not re.search(r"#,|# to $", before[against.end() :]))
    number.earlier |= bool(linked and re.search(r"\(#+: $|#['’]s $", before))
    if move := _move_after(before, after):
        number.role, number.direction = "change", _direction(move, improves)
        number.earlier = linked.earlier if linked and number.link == "restated" else number.earlier
    elif linked and number.link in ("listed", "restated"):
        number.role, number.earlier, number.direction = linked.role, linked.earlier, linked.direction
    elif _is_a_start(context, last):
        number.role, number.earlier = "level", True
        if linked and last and linked.role != "change":
            linked.role, linked.direction = "level", moving
    else:
        _read_verb(number, context._replace(moving=moving), last)
    return moving


def _is_a_start(context: Context, move: re.Match[str] | None) -> bool:
    """Whether the number is where a move began: "from $5 million", or "$5 million → $6 million"."""
    is_from = _FROM.search(context.before) and (move or context.linked or _A_SPAN.match(context.after))
    return bool(is_from or _AN_ARROW.match(context.after))


def _read_verb(number: DatedNumber, context: Context, move: re.Match[str] | None) -> None:
    before, _, linked, moving = context
    adjacent = move and _AFTER_A_MOVE.fullmatch(before, move.end())
    if (move or linked) and _TO.search(before) and not number.earlier:
        number.role, number.direction = "level", moving if _moves_the_level(move, linked) else 0
    elif move and (adjacent or _BY.search(before)):
        # "Higher sales of $3 million" can give either the rise or the sales.
        is_vague = not adjacent and before.rstrip().endswith(" of") and _is_an_adjective(move)
        number.role, number.direction = "any" if is_vague else "change", moving
    elif number.earlier and linked:
        number.role = "level" if linked.role == "level" else "any"
    elif _IS.search(before):
        number.role, number.direction = ("any", moving) if move else ("level", 0)


def _moves_the_level(move: re.Match[str] | None, linked: DatedNumber | None) -> bool:
    """In "rose 5% to $6 million" the direction is the rate's, so that a wrong one is one fault and not two."""
    if move:
        return not (move[0] in ("higher", "lower") and _is_an_adjective(move))
    return not (linked and linked.role == "change")


def _is_an_adjective(move: re.Match[str]) -> bool:
    return bool(re.search(r"er$|ed$|ing$", move[0]) and terms_of(move.string[move.end() :]))


def _direction(move: re.Match[str], improves: bool) -> int:
    for_the_better = move[0].startswith("improv") - move[0].startswith(("worsen", "deterior"))
    direction = direction_of(move) or for_the_better * (improves and "loss" not in move.string)
    return -direction if _NEGATION.search(move.string, max(0, move.start() - 24), move.start()) else direction


def _move_after(before: str, after: str) -> re.Match[str] | None:
    """The word that makes a change of the number before it. In "sales of $5 million increased" there is none."""
    lead = _BEFORE_A_MOVE.match(after)
    move = lead and ANY_MOVE.match(after, lead.end())
    if not move:
        return None
    is_verb = re.search(r"ed$|^(?:rose|fell|grew|up|down|slid)$", move[0]) and not re.search(
        r"(?:of|in) $", after[: move.start()]
    )
    ends_a_move = _TO.search(before) and not re.search(r"\ban? $", before)
    return None if is_verb or ends_a_move else move


def read_sign(quantity: Quantity, text: str) -> int:
    """1 or -1 for a plus, a minus or an accountant's brackets; else 0."""
    start, end, printed = quantity.start, quantity.end, quantity.text
    before = text[max(0, start - 2) : start]
    bracketed = before.endswith("(") and (")" in printed or (text[end : end + 1] == ")" and printed[-1].isdigit()))
    # Brackets that stand where the sentence needs a number are no aside.
    bracketed |= text[end : end + 1] == ")" and bool(_OPENS_A_VALUE.search(text, max(0, start - 8), start))
    inside = re.search(r"[-−(]\D*\d", printed[:5]) and not printed[0].isdigit()
    return -1 if inside or bracketed or re.fullmatch(r"[ (:]?[-−]", before) else int(before.endswith("+"))
