"""Whether a number is a level or a change, which way it moved, and whether it is the figure compared with."""

import re
from collections.abc import Sequence

from findsum.facts.concepts import SIGNED_TERMS, terms_of
from findsum.language import lexicon
from findsum.language.quantities import Quantity
from findsum.language.rules import Rules
from findsum.reading.claims.record import Claim

RULES = Rules(__file__, lexicon.RULES)

# What rises when it improves.
_DESIRED = SIGNED_TERMS | terms_of("revenue ; profit ; margin ; yield ; occupancy ; return ; gross profit ; nii")


def read(claim: Claim, before: str, after: str, linked: Claim | None, moving: int) -> int:
    """Read a claim's measure from the words on each side. `linked` is the number before it, if of the same item.

    `moving` is the direction that holds for that item. Return the one that holds for the next number.
    """
    last = next(reversed(list(lexicon.RULES.any_move.finditer(before))), None)
    moving, against = _direction(last, claim) if last else moving, RULES.against.search(before)
    claim.moves = bool(lexicon.RULES.any_move.search(claim.words) or (linked and linked.moves))
    is_compared = against and not RULES.only_a_date.search(before, against.end())
    claim.earlier = bool(linked and (is_compared or RULES.dated_aside.search(before)))
    is_from = RULES.start.search(before) and (last or linked or RULES.then_to.match(after))
    if move := _move_after(before, after):
        claim.measure, claim.direction = "change", _direction(move, claim)
        claim.earlier = linked.earlier if linked and claim.link == "restated" else claim.earlier
    elif linked and claim.link in ("listed", "restated"):
        claim.measure, claim.earlier, claim.direction = linked.measure, linked.earlier, linked.direction
    elif (is_from and not RULES.a_range.search(before)) or RULES.then_an_arrow.match(after):
        claim.measure, claim.earlier = "level", True
        if linked and last and linked.measure != "change":
            linked.measure, linked.direction = "level", moving
    else:
        _read_verb(claim, before, linked, moving, last)
    if claim.of_a_whole and after.startswith((" of ", ") of ")) and claim.link == "restated":
        claim.measure, claim.direction = "unknown", 0
    if claim.polarity < 0 and before.endswith((" to a ", " to an ")):
        claim.direction = 0  # A result that "slips to a loss" says nothing of the loss's size.
    return moving


def finish(claims: Sequence[Claim], text: str) -> None:
    """Read the signs, and mark the pairs of levels that move against their verb."""
    for previous, claim in zip([None, *claims], claims, strict=False):
        if sign := _sign(claim.quantity, text):
            _take_sign(claim, sign)
        if previous and claim.link == "same item" and claim.earlier != previous.earlier:
            then, now = (claim, previous) if claim.earlier else (previous, claim)
            now.contradicts_itself = then.contradicts_itself = _contradicts(now, then)


def _read_verb(claim: Claim, before: str, linked: Claim | None, moving: int, move: re.Match[str] | None) -> None:
    adjacent = move and RULES.after_a_move.match(before[move.end() :])
    is_adjective = move and move[0].endswith(("er", "ed", "ing")) and terms_of(before[move.end() :])
    if (move or linked) and RULES.end.search(before) and not claim.earlier:
        # In "rose 5% to $6 million" the direction is the rate's, so that a wrong one is one fault and not two.
        is_its_own = (
            not (is_adjective and move[0] in ("higher", "lower")) if move else linked and linked.measure != "change"
        )
        claim.measure, claim.direction = "level", moving if is_its_own else 0
    elif move and (adjacent or RULES.by.search(before[move.end() :])):
        # "Higher sales of $3 million" can give either the rise or the sales.
        is_vague = not adjacent and is_adjective and before.rstrip().endswith(" of")
        claim.measure, claim.direction = "unknown" if is_vague else "change", moving
    elif claim.earlier and linked:
        claim.measure = "level" if linked.measure == "level" else "unknown"
    elif RULES.stands_at.search(before):
        claim.measure, claim.direction = ("unknown", moving) if move else ("level", 0)


def _direction(move: re.Match[str], claim: Claim) -> int:
    for_the_better = move[0].startswith("improv") - move[0].startswith(("worsen", "deterior"))
    is_desired = bool(claim.name & _DESIRED) and "expense" not in claim.name and "loss" not in move.string
    direction = lexicon.direction_of(move) or (for_the_better if is_desired and claim.polarity >= 0 else 0)
    return -direction if RULES.negation.search(move.string, max(0, move.start() - 24), move.start()) else direction


def _move_after(before: str, after: str) -> re.Match[str] | None:
    """Return the word that makes a change of the number before it. In "sales of $5 million increased" there is none."""
    lead = RULES.before_a_move.match(after)
    if not (lead and (move := lexicon.RULES.any_move.match(after, lead.end()))):
        return None
    is_verb = RULES.verb.search(move[0]) and not lead[0].endswith(("of ", "in "))
    ends_a_move = RULES.end.search(before) and not before.endswith((" a ", " an "))
    return None if is_verb or ends_a_move else move


def _sign(quantity: Quantity, text: str) -> int:
    """Return 1 or -1 for a plus, a minus or an accountant's brackets; else 0."""
    before, printed, is_closed = (
        text[max(0, quantity.start - 8) : quantity.start],
        quantity.text,
        text.startswith(")", quantity.end),
    )
    bracketed = before.endswith("(") and (")" in printed or (is_closed and printed[-1].isdigit()))
    bracketed |= is_closed and bool(RULES.opens_a_value.search(before))
    return -1 if bracketed or RULES.minus.search(f"{before[-2:]}@{printed[:5]}") else int(before.endswith("+"))


def _take_sign(claim: Claim, sign: int) -> None:
    """A sign gives a change its direction, and a level its polarity."""
    is_rate, follows = claim.quantity.kind == "percent" and not claim.of_a_whole, claim.link != "new"
    is_growth = is_rate and (follows or sign > 0 or claim.measure == "unknown")
    if claim.measure == "change" or is_growth or (follows and sign > 0):
        is_negative_growth = claim.direction > 0 > sign and not claim.quantity.text.startswith("(")
        claim.signed = not claim.direction or is_negative_growth
        claim.measure, claim.earlier, claim.direction = "change", False, sign if claim.signed else claim.direction
    else:
        claim.polarity, claim.signed = sign, True


def _contradicts(now: Claim, then: Claim) -> bool:
    units = {(one.quantity.kind, one.per_share, one.polarity, one.measure) for one in (now, then)}
    is_comparable = len(units) == 1 and now.measure == "level" and not (now.polarity < 0 and now.signed)
    is_comparable &= bool(now.quantity.power) == bool(then.quantity.power)
    return is_comparable and now.direction * (now.quantity.value - then.quantity.value) < 0
