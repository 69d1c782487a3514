"""What looks like a figure in a summary, but is not judged."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from findsum.checking.claims import NO_CLAIM
from findsum.checking.numbers import Number
from findsum.checking.prose import SPELLED_COUNT, paragraphs
from findsum.dates import MONTH

_IN_WORDS = re.compile(
    r"(?i)\b(?:(?:doubl|tripl|quadrupl|halv)(?:ed|es|ing)|(?:double|triple|single)[ -]digits?|(?:twice|half) as \w+"
    r"|(?:by|nearly|about|than|over|roughly|almost) half|half of(?! (?:the year|fiscal"
    r"|\d{4}))(?<!first half of)(?<!second half of)"
    r"|\w+-?fold(?<!unfold)(?<!scaffold)|(?:an?|one|two|three|four)[ -](?:third|fifth|tenth"
    r"|quarter(?=s? of))s?(?![ -](?:party|quarter))"
    r"|(?:(?:tens|hundreds) of )?(?:dozens|hundreds|thousands|millions|billions)(?= of (?!dollars\)))"
    r"|(?:a|several|a few) (?:dozen|hundred|thousand|million|billion))\b"
)
_WITH_DIGITS = re.compile(r"(?<![\w.,/'’-])[$€£]?\d[\w.,/:%]*(?<![.,:])")
_A_DATE_OR_A_NAME = re.compile(
    rf"(?i)\b{MONTH}\.? \d\d?(?:st|nd|rd|th)?\b(?:, ?\d{{4}})?|\b\d\d? {MONTH}\b|\b\d\d?/\d\d?/\d\d(?:\d\d)?\b"
    r"|(?<![$€£])\b(?:19|20)\d\d(?:[-/]\d\d(?:\d\d|-\d\d)?|s|e)?\b(?![,.]\d{1,3}\b)|\b\d{1,4}-[a-z]\b|\b\d{1,4}(?:st|nd|rd"
    r"|th)\b"
    r"|\b[1-4][qh](?:\d\d)?\b|\b[2-6][dg]\b|\b(?:\d\d?|three|six|nine|twelve)[ -](?:months?|weeks?|quarters)\b"
    r"|\b(?:notes?|items?|no\.|rule|section|topic|asc|asu|level|tier|phase|chapter|form|fy|fiscal) \d[\w.-]*"
)


class Unjudged(NamedTuple):
    """`start` and `end` index the summary's text."""

    text: str
    start: int
    end: int


def unjudged(summary: str, numbers: Sequence[Number]) -> list[Unjudged]:
    """The figures that `numbers` leave out, in order. Dates, and names such as 10-K, are no figures."""
    taken, found = {at for number in numbers for at in range(number.start, number.end)}, []
    for words in (part for paragraph in paragraphs(summary) for part in paragraph.parts):
        for first, last in _figures(words.text):
            start, end = words.starts[first], words.ends[last - 1]
            if taken.isdisjoint(range(start, end)):
                taken.update(range(start, end))
                found.append(Unjudged(summary[start:end], start, end))
    return sorted(found, key=lambda one: one.start)


def _figures(text: str) -> Iterator[tuple[int, int]]:
    lower = "".join(letter.lower()[0] for letter in text)
    names = {
        at for pattern in (_A_DATE_OR_A_NAME, NO_CLAIM) for one in pattern.finditer(lower) for at in range(*one.span())
    }
    for pattern in (_IN_WORDS, _WITH_DIGITS, SPELLED_COUNT):
        yield from (one.span() for one in pattern.finditer(text) if one.start() not in names)
