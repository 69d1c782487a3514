"""Sentences that tell of an earlier year without naming it. Away from their page, they would pass for this year's."""

import re
from collections.abc import Iterator, Sequence

from findsum.language.passages import Passage
from findsum.language.quantities import quantities
from findsum.periods import Calendar

# A year that comes after these belongs to a reason or a comparison, and not to the sentence's subject.
_AN_ASIDE = re.compile(
    r"\b(?:due (?:\w+ly )?to|driven|attributable (?:\w+ly )?to|because|result of|reflecting|offset|consistent with"
    r"|versus|than|from \$?\d(?!\d{3}\b))|(?<=.{20})\bcompared\b"
)
_TENSE = re.compile(
    r"(?P<past>\b(?:was|were|had|did|made|paid|repaid|sold|spent|rose|fell|grew|ha(?:s|ve) (?:been )?\w+ed)\b"
    r"|\b(?:[Ww]e|[Cc]ompany) (?:\w+ly |also )?\w+ed\b|\wed (?:approximately |by |to )?\$?\d)"
    r"|\b(?:is|are|has|have|do|does|will|shall|may|might|can|could|must|bears?|matures?|expires?|expects?|believes?"
    r"|intends?|anticipates?|provides?|requires?|contains?|includes?|allows?|permits?|remains?|continues?|consists?)\b"
)
_NAMES_NO_PERIOD = re.compile(r"(?i)notes|plan|facility|loan|act\b")
_LONGEST_HEADING = 110
_OPENING = 25
_PARAGRAPHS_BACK = 3
_PASSAGES_BACK = 40


def recalled_age(passages: Sequence[Passage], index: int, at: int, calendar: Calendar) -> int:
    """How many years back sentence `at` of a passage is set. It is 0 if it names its year, or says what still holds."""
    passage = passages[index]
    if still_holds(passage.sentences[at]) or _age(passage.sentences[at], calendar) is not None:
        return 0
    for earlier in _leaned_on(passages, index, at):
        if (age := _age(earlier, calendar)) is not None:
            return age
    # Only the results run on for many headings under one pair of years.
    headings = passage.headings if passage.place == "roo" else passage.headings[-1:]
    return heading_age(headings, calendar) or 0


def still_holds(sentence: str) -> bool:
    """Whether it is plainly in the present or the future, as a loan's terms are."""
    verb = _TENSE.search(sentence)
    return verb is not None and not verb["past"]


def heading_age(headings: Sequence[str], calendar: Calendar) -> int | None:
    """That of the latest year in the nearest heading that names one."""
    for heading in reversed(headings):
        ages = [one.age for one in calendar.mentions(heading) if not one.relative]
        if ages and len(heading) < _LONGEST_HEADING and not _NAMES_NO_PERIOD.search(heading):
            return max(0, min(ages))
    return None


def _leaned_on(passages: Sequence[Passage], index: int, at: int) -> Iterator[str]:
    """Nearest first: its own paragraph and, for a figure, the openings of the few above it under the same heading."""
    passage = passages[index]
    reach = _PARAGRAPHS_BACK if quantities(passage.sentences[at]) else 0
    yield from reversed(passage.sentences[:at])
    for above in reversed(passages[max(0, index - _PASSAGES_BACK) : index]):
        apart = passage.paragraph - above.paragraph
        if apart > reach or (above.place, above.headings) != (passage.place, passage.headings):
            return
        if not apart:
            yield from reversed(above.sentences)
        elif not above.position:
            yield above.sentences[0]


def _age(sentence: str, calendar: Calendar) -> int | None:
    aside = _AN_ASIDE.search(sentence)
    # A later date is a deadline and "the prior year" a comparison, unless the sentence opens with it.
    mentions = [one for one in calendar.mentions(sentence) if one.start < _OPENING or not (one.age < 0 or one.relative)]
    own = [one for one in mentions if not one.base and (not aside or one.start < aside.start())]
    if own:
        return max(0, min(one.age for one in own if one.run == own[0].run))
    # What is compared with last year is this year's.
    return 0 if any(one.age == 0 or (one.base and one.age == 1) for one in mentions) else None
