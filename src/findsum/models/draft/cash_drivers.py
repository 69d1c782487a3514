"""Which lines of the cash flow statement moved an activity's net cash flow. This is arithmetic on the cells."""

from collections.abc import Sequence
from itertools import takewhile

from findsum.facts.items import LineItem
from findsum.language import lexicon

_MOST_NAMED = 3
_LEAST_SHARE = 0.25  # Of the largest effect, for a line to be named beside it.

_Effect = tuple[float, str]  # What it added to the net cash flow since last year, and its words, if it has any.


def cash_drivers(total: LineItem, lines: Sequence[LineItem], activity: str) -> str:
    """Return the words that follow "primarily due to". Empty unless the lines that have names prove them."""
    own = [
        one for one in lines if one.name.activity == activity and (one.period, one.base) == (total.period, total.base)
    ]
    if not (total.prior and own and (change := _change(total))):
        return ""
    effects = _operating(own) if activity == "operating" else [(_change(one), _words(one)) for one in own]
    unexplained = abs(change - sum(effect for effect, _ in effects))
    along = sorted(((abs(effect), words) for effect, words in effects if effect * change > 0), reverse=True)
    against = max(((abs(effect), words) for effect, words in effects if effect * change < 0), default=(0, ""))
    least = max(unexplained, _LEAST_SHARE * along[0][0]) if along else 0
    main = [one for one in along[:_MOST_NAMED] if one[0] > least]
    names = [words for _, words in main]
    if not all(names) or 2 * sum(size for size, _ in main) <= sum(size for size, _ in along) + unexplained:
        return ""
    listed = ", ".join(names[:-1]) + " and " * (len(names) > 1) + names[-1]
    is_offset = against[1] and against[0] > max(unexplained, least / 2)
    return f"{listed}, partially offset by {against[1]}" if is_offset else listed


def _operating(lines: Sequence[LineItem]) -> list[_Effect]:
    """Return two effects, since a non-cash charge moves no cash: that of earnings, and that of working capital."""
    earnings = list(takewhile(lambda one: not one.name.plus.startswith("changes in"), lines))
    balances = list(takewhile(lambda one: one.name.plus.startswith("changes in"), reversed(lines)))
    if not (earnings and balances and earnings[0].name.plus.startswith(("net ", "loss"))):
        return []
    now, moved = sum(one.current.amount for one in earnings), sum(map(_change, earnings))
    name = "earnings" if now * earnings[0].current.amount < 0 else "net income" if now > 0 else "net loss"
    move = _move(now, now - moved) if now * (now - moved) > 0 and (now > 0 or name == "net loss") else "the change"
    return [
        (moved, f"{move} in {name} adjusted for non-cash items"),
        (sum(map(_change, balances)), "changes in operating assets and liabilities"),
    ]


def _words(line: LineItem) -> str:
    now, then = line.current.amount, line.current.amount - _change(line)
    name = line.name.plus if now + then > 0 else line.name.minus
    return (
        f"{_move(now, then)} in {name}" if name and now * then >= 0 and not lexicon.RULES.any_move.search(name) else ""
    )


def _move(now: float, then: float) -> str:
    return "an increase" if abs(now) > abs(then) else "a decrease"


def _change(line: LineItem) -> float:
    return line.current.amount - (line.prior.amount if line.prior else 0)
