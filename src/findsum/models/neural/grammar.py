"""The summaries that a brief allows: each fact in one of management's usual wordings, and each quote word for word."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import product, takewhile

from findsum.models.grounded.wording import article_before, capitalized, form_of_be, without_preposition
from findsum.models.prompts import Brief, FactLine

# Each rule lists its alternatives. <name> stands for a rule, or for one of the fact's own phrases.
# Each sentence starts with its item. A search would choose an opening that all the facts share every time.
RULES = {
    "sentence": [
        "<subject> <be> <level>.",
        "<subject> <be> <level>, compared to <earlier>.",
        "<subject> <be> <level>, compared to <earlier>, <a_move> of <move>.",
        "<subject> <be> <level>, <a_move> of <move> from <earlier>.",
        "<subject> <be> <current> and <prior> <both_periods>, respectively.",
        "<subject> <moved> <by><move> <period> compared to <bare_prior_period>.",
        "<subject> <moved> <by><move> to <level>.",
        "<subject> <moved> <by><move> to <level><than><earlier>.",
        "<subject> <moved> to <level><than><earlier>.",
        "<subject> <moved> <by><move> from <earlier> to <level>.",
    ],
    "subject": ["<Name>", "Our <name>"],
    "level": ["<current> <period>", "<current>, or <share>, <period>"],
    "earlier": ["<prior> <prior_period>"],
    "move": ["<change>", "<growth>", "<change>, or <growth>,"],
    "by": ["", "by "],
    "than": [" from ", ", compared to "],
}

_DIRECTIONS = {
    True: {"moved": "increased", "a_move": "an increase"},
    False: {"moved": "decreased", "a_move": "a decrease"},
}
_NAME = re.compile(r"<(\w+)>")
_MAY_END = re.compile(r"\.[\"')]?(?= )")


@dataclass(frozen=True, slots=True, eq=False)
class Point:
    """One thing that a summary may say once, in any of its `wordings`.

    With `after`, it may come only right after that point. All that it `needs` must have come before it.
    """

    topic: str
    wordings: tuple[str, ...]
    after: "Point | None" = None
    needs: "frozenset[Point]" = frozenset()


Said = list[tuple[Point, str]]


def wordings_of(fact: FactLine) -> tuple[str, ...]:
    """Every sentence of the rules for which the fact has the phrases. Each is true, if the fact is."""
    phrases = _phrases(fact)

    def expanded(name: str) -> list[str]:
        if name not in RULES:
            return [phrases[name]] if name in phrases else []
        alternatives = (enumerate(_NAME.split(alternative)) for alternative in RULES[name])
        choices = ([expanded(part) if at % 2 else [part] for at, part in parts] for parts in alternatives)
        return ["".join(chosen) for own in choices for chosen in product(*own)]

    return tuple(re.sub(r",\.$", ".", sentence) for sentence in expanded("sentence"))


def _phrases(fact: FactLine) -> dict[str, str]:
    name, (now, then) = fact.name, fact.periods
    phrases = {"name": name, "Name": capitalized(article_before(name) + name), "be": form_of_be(name), "period": now}
    phrases |= fact.figures
    if "prior" in fact.figures:
        phrases |= {"prior_period": then, "bare_prior_period": without_preposition(then)}
    if fact.rose is not None:
        opening, _, year = then.rpartition(" ")
        is_alike = opening == now.rpartition(" ")[0]
        both = f"{now.replace('year ended', 'years ended')} and {year}" if is_alike else f"{now} and {then}"
        phrases |= {"both_periods": both, **_DIRECTIONS[fact.rose]}
    return phrases


def wordings_with(fact: FactLine, kinds: Collection[str]) -> tuple[str, ...]:
    """Those that come nearest to giving just these figures. To lack one is worse than to add one."""

    def nearness(wording: str) -> int:
        return sum(2 if kind in kinds else -1 for kind, text in fact.figures.items() if text in wording)

    wordings = wordings_of(fact)
    best = max(map(nearness, wordings))
    return tuple(one for one in wordings if nearness(one) == best)


def points_of(brief: Brief, shortlist: int = 0) -> Iterator[Point]:
    """With a `shortlist`, a fact has just its likely figures, and a point is at most so far down what is left."""
    facts = [(one.topic, wordings_with(one, one.likely) if shortlist else wordings_of(one)) for one in brief.facts]
    for fact, main in zip(brief.facts, _ranked(facts, shortlist), strict=True):
        yield main
        if fact.parts:
            yield Point(fact.topic, (fact.parts,), after=main)
    yield from _ranked([(quote.topic, (quote.text,)) for quote in brief.quotes], shortlist)


def _ranked(lines: Iterable[tuple[str, tuple[str, ...]]], shortlist: int) -> list[Point]:
    points: list[Point] = []
    for topic, wordings in lines:
        needs = points[: max(0, len(points) + 1 - shortlist)] if shortlist else []
        points.append(Point(topic, wordings, needs=frozenset(needs)))
    return points


class Grammar:
    """Reads a text as a series of points, with a space between one and the next."""

    def __init__(self, points: Iterable[Point]) -> None:
        self._points: dict[str, list[Point]] = defaultdict(list)
        for point in points:
            for wording in point.wordings:
                self._points[wording].append(point)
        self._sorted = sorted(self._points)

    def said_in(self, text: str) -> Said:
        """The text's points with their words, as far as they are allowed and complete."""
        return self._read(f"{text.strip()} ")[0]

    def words_at(self, text: str) -> set[str]:
        """The words that a text may end in the middle of; or, after a space, those that it may go on with."""
        said, begun = self._read(text.removeprefix(" "))
        start, words = begun.rfind(" ") + 1, set()
        for wording in takewhile(lambda one: one.startswith(begun), self._sorted[bisect_left(self._sorted, begun) :]):
            word = wording[start:].partition(" ")[0]
            if word not in words and self._free_point(wording, said):
                words.add(word)
        return words

    def is_complete(self, text: str) -> bool:
        return not text.strip() or not self._read(f"{text.removeprefix(' ')} ")[1]

    def _read(self, text: str) -> tuple[Said, str]:
        """The text's complete points, and the rest of it."""
        said: Said = []
        start = 0
        for end in _MAY_END.finditer(text):
            if point := self._free_point(text[start : end.end()], said):
                said.append((point, text[start : end.end()]))
                start = end.end() + 1
        return said, text[start:]

    def _free_point(self, wording: str, said: Said) -> Point | None:
        last, made = said[-1][0] if said else None, {point for point, _ in said}
        points = self._points.get(wording, ())
        return next(
            (one for one in points if one.after in (None, last) and one not in made and one.needs <= made), None
        )
