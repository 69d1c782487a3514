"""A summary with its wrong numbers replaced."""

from collections.abc import Sequence

from findsum.checking.numbers import Number

MARK = " [wrong]"


def fixed(summary: str, numbers: Sequence[Number]) -> str:
    """A wrong number that has no correction is marked. One that is only unconfirmed stays as it is."""
    pieces, at = [], 0
    for number in (one for one in numbers if one.wrong):
        pieces += [summary[at : number.start], number.correction or number.text + MARK]
        at = number.end
    return "".join([*pieces, summary[at:]])
