"""Which parts moved a total. This is arithmetic on the cells, and is given only where the filing's reason is not."""

import re
from collections.abc import Iterator
from itertools import accumulate

from findsum.facts.items import LineItem

_SUBTOTAL = re.compile(
    r"\b(?:before|after)\b|from (?:continuing )?operations|operating (?:income|loss|profit)"
    r"|^(?:consolidated )?net (?:income|loss|earnings)"
)
_MOST_NAMED = 3


def composition(line: LineItem, plainly: bool) -> str:
    """Empty where the total crossed zero, or its main parts have no names. `plainly` is the shorter wording."""
    if not line.prior or line.current.amount * line.prior.amount <= 0 or line.current.amount == line.prior.amount:
        return ""
    if re.search(r"\b(?:before|after)\b", line.name.plus):
        return ""  # It would repeat what is said of the line next to it.
    change = line.current.amount - line.prior.amount
    moves = sorted(_moves(line, 1), key=lambda move: -move[0] / change)
    main = _main_parts([(abs(effect), part) for effect, part in moves if effect / change > 0])
    phrases = [_phrase(part, plainly) for part in main]
    if len(moves) < 2 or not main or not all(phrases):
        return ""
    if any(part and _bare(part) == _bare(line) for part in main):
        return ""  # Revenue did not rise because of revenues.
    against = _phrase(moves[-1][1], plainly) if moves[-1][0] / change < -0.1 else ""
    listed = ", ".join(phrases[:-1]) + " and " * (len(phrases) > 1) + phrases[-1]
    direction = "increase" if abs(line.current.amount) > abs(line.prior.amount) else "decrease"
    direction = "change" if "loss" in (line.names or ("",))[0] else direction
    opening = f"This {direction} was driven by" if plainly else f"The {direction} was primarily due to"
    return f"{opening} {listed}{f', partially offset by {against}' if against else ''}."


def _main_parts(along: list[tuple[float, LineItem | None]]) -> list[LineItem | None]:
    """The few largest of the parts that moved with the total. None at all if they are under half of that move."""
    whole, sums = sum(size for size, _ in along), list(accumulate(size for size, _ in along[:_MOST_NAMED]))
    count = next((at + 1 for at, size in enumerate(sums) if size > 0.7 * whole), len(sums))
    return [part for _, part in along[:count]] if sums and sums[count - 1] > 0.5 * whole else []


def _bare(line: LineItem) -> str:
    return line.name.plus.removeprefix("total ").removesuffix("s")


def _moves(line: LineItem, sign: int) -> Iterator[tuple[float, LineItem | None]]:
    """Each part's effect on the total. A profit subtotal is opened up: naming it would explain nothing."""
    for part in line.parts:
        if part.item and part.item.parts and _SUBTOTAL.search(part.item.name.plus):
            yield from _moves(part.item, sign * part.sign)
        else:
            yield sign * part.sign * part.change, part.item


def _phrase(part: LineItem | None, plainly: bool) -> str:
    if not part or not part.prior or not part.names or part.names[0] != part.names[1]:
        return ""
    grew = abs(part.current.amount) > abs(part.prior.amount)
    if plainly:
        return f"{'higher' if grew else 'lower'} {part.names[0].removeprefix('total ')}"
    return f"{'an increase' if grew else 'a decrease'} in {part.names[0]}"
