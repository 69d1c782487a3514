"""The words by which prose gives a direction, a comparison, a cause or a sign."""

import re

from findsum.language.rules import Rules

RULES = Rules(__file__)

MOVE, CAUSE, CHANGE_HEADER, COMPARES = RULES.move, RULES.cause, RULES.change_header, RULES.compares


def lowered(text: str) -> str:
    """Return the text in lower case, at its own length: `str.lower` makes a few letters longer."""
    return text.lower() if text.isascii() else "".join(letter.lower()[0] for letter in text)


def direction_of(move: re.Match[str]) -> int:
    """Return 1 for a match of `move` or `any_move` that means up, -1 for down, and 0 for either."""
    return 1 if move["up"] else -1 if move["down"] else 0


def directions_in(text: str) -> set[int]:
    return {direction_of(move) for move in RULES.move.finditer(text)} - {0}


def polarity_of(text: str) -> int:
    """Return -1 for a loss or an outflow, 1 for a profit or an inflow, and 0 where the words say both or neither."""
    return bool(RULES.positive.search(text)) - bool(RULES.negative.search(text))
