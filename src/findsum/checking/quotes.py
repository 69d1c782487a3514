"""The filing's prose as evidence. Only the lines that hold a number in question are read for their claims."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property
from itertools import pairwise
from typing import NamedTuple

from findsum.checking.claims import Claim, Reader
from findsum.checking.evidence import Evidence
from findsum.checking.names import Names, Vocabulary
from findsum.checking.numbers import Source
from findsum.checking.prose import Words, spelled, with_digits
from findsum.checking.shorthand import in_full
from findsum.facts.concepts import TERMS, terms_of
from findsum.language.passages import lines_of
from findsum.language.quantities import Quantity, quantities
from findsum.language.sentences import sentences
from findsum.language.terms import Terms
from findsum.language.time import lengths_in, mentions
from findsum.reading.prose_unit import prose_power, scaled
from findsum.reading.reading import Reading
from findsum.reading.sentence import Sentence
from findsum.records import TABLE_TOKEN, Segment

_SPELLS = re.compile(r"[a-z] (?:per ?cent|[mb]illion|thousand|basis p|cents)")
_A_SEGMENT = re.compile(r" [Ss]egment\b(?!s)")
_AN_ACRONYM = re.compile(r"\((?:the |or )?[“\" ]?([A-Z]{3,6})s?[”\"]?\)")
_A_NAME = re.compile(r"(?<=[a-z,] )(?:[A-Z][\w&.-]*,? (?:and |& )?){1,4}$")


class _Line(NamedTuple):
    segment: Segment
    text: str
    headings: tuple[int, ...]  # The lines above it that are headings, the last one nearest.


class Prose:
    def __init__(self, reading: Reading) -> None:
        self._reading, self._calendar = reading, reading.calendar
        self.lines = list(self._lines())
        self.quantities: list[tuple[Quantity, int]] = [
            (one, index)
            for index, line in enumerate(self.lines)
            for one in quantities(with_digits(line.text) if _SPELLS.search(line.text) else line.text)
        ]
        self.power = prose_power((quantity for quantity, _ in self.quantities), reading.cells)
        self.lower = cache(lambda index: self.lines[index].text.lower())
        self.spelling, self.implied_years_back = cache(self._spelling), cache(self._implied_years_back)
        self._keys = cache(
            lambda index: {
                _key(in_full(Words.added(with_digits(one))).text): one for one in sentences(self.lines[index].text)
            }
        )

    def segment_names(self) -> set[Terms]:
        """What the prose calls segments, as in "our East Region segment"."""
        texts = (line.text for line in self.lines if "egment" in line.text)
        ends = ((text, one.start() + 1) for text in texts for one in _A_SEGMENT.finditer(text))
        return {terms_of(name[0]) for text, end in ends if (name := _A_NAME.search(text, max(0, end - 60), end))}

    def acronyms(self) -> dict[str, Terms]:
        """Those that the prose defines, as in "average selling price (ASP)", each with the terms that it stands for."""
        found = {}
        for text in (line.text for line in self.lines if ")" in line.text):
            for match in _AN_ACRONYM.finditer(text):
                short, long = terms_of(match[1]), terms_of(_spelled_out(match[1], text[: match.start()][-120:]))
                if len(short) == 1 < len(long) and not short & TERMS:
                    found[min(short)] = long
        return found

    def table_headings(self) -> dict[int, list[str]]:
        """The headings above each table, the nearest first."""
        tokens = ((TABLE_TOKEN.match(line.text), line.headings) for line in self.lines)
        return {int(token[1]): [self.lines[at].text for at in reversed(above)] for token, above in tokens if token}

    def copied(self, sentence: str, index: int) -> Source | None:
        """The sentence of that line, if it is the same word for word."""
        words = re.findall(r"[a-z]{6,}", sentence.lower().rpartition(": ")[2])
        is_likely = sum(word not in self.lower(index) for word in words) <= 1 + len(words) // 5
        own = self._keys(index).get(_key(sentence)) if is_likely else None
        return Source(segment=self.lines[index].segment.id, sentence=own) if own else None

    def evidence_of(self, index: int, vocabulary: Vocabulary) -> list[Evidence]:
        reader, line = Reader(self._calendar), self.lines[index]
        for at in line.headings:
            reader.heading(self.lines[at].text)
        if index > (line.headings[-1] + 1 if line.headings else 0):
            above = sentences(self.lines[index - 1].text)
            for sentence in dict.fromkeys((*above[:1], *above[-1:])):
                reader.skim(sentence)
        found = [
            self._of_claim(claim, index, Source(segment=line.segment.id, sentence=sentence), vocabulary)
            for at, sentence in enumerate(sentences(line.text))
            for claim in reader.read(with_digits(sentence, counts=True), opens=not at)
        ]
        return [*found, *(one for pair in pairwise(found) for one in _changes_between(*pair))]

    def _implied_years_back(self, sentence: str) -> set[int]:
        """The earlier years that a sentence tells of without naming them; none if a copy of it is this year's."""
        years_back = {one.period.implied for one in self._places.get(sentence, ())}
        return set() if 0 in years_back else years_back

    def _of_claim(self, claim: Claim, index: int, source: Source, vocabulary: Vocabulary) -> Evidence:
        quantity, scope = scaled(claim.quantity, self.power), vocabulary.parts_in(vocabulary.full_name(claim))
        unit = "per_share" if claim.per_share else None if quantity.kind == "number" else quantity.kind
        evidence = Evidence(
            "quote", index, Names(claim.name, scope, claim.context), quantity.value, quantity.step, unit, claim.role
        )
        evidence.years_back, evidence.dated, evidence.base = claim.years_back, claim.dated, claim.base
        if not claim.dated and (implied := self.implied_years_back(source.sentence or "")):
            evidence.years_back = frozenset(back + claim.earlier for back in implied)
        evidence.months, evidence.quarter, evidence.currency = claim.months, claim.quarter, claim.currency
        evidence.trend, evidence.polarity = claim.direction * (claim.polarity or 1), claim.polarity
        evidence.quote, evidence.source, evidence.sequential = claim, source, claim.sequential
        return evidence

    def _spelling(self, count: float) -> list[int]:
        """The lines that have a small count as a word."""
        word = spelled(count)
        pattern = re.compile(rf"\b{word}\b")
        return [
            at for at in range(len(self.lines)) if word and word in self.lower(at) and pattern.search(self.lower(at))
        ]

    def _lines(self) -> Iterator[_Line]:
        headings: tuple[int, ...] = ()
        dated: list[int] = []
        place, index = "", 0
        for segment in self._reading.example.segments:
            headings, dated = (headings, dated) if segment.place == place else ((), [])
            place = segment.place
            for text, (heading, prose) in zip(segment.text.split("\n"), lines_of(segment), strict=True):
                if not text.strip():
                    continue
                yield _Line(segment, " ".join(text.split()), (*(at for at in dated if at not in headings), *headings))
                if heading and not prose:
                    headings = (*headings[-2:], index)
                    dated = [index] if mentions(text, self._calendar) or lengths_in(text, self._calendar) else dated
                index += 1

    @cached_property
    def _places(self) -> dict[str, list[Sentence]]:
        places = defaultdict(list)
        for sentence in self._reading.sentences:
            places[" ".join(sentence.text.split())].append(sentence)
        return places


def _spelled_out(acronym: str, before: str) -> str:
    """The last words of `before`, if the acronym is their initials."""
    initials = r"[\s-]+(?:(?:and|of|from|&)\s+)?".join(rf"{letter}\w*,?" for letter in acronym)
    found = re.search(rf"(?i)\b{initials}\s*$", before)
    return found[0] if found else ""


def _changes_between(first: Evidence, second: Evidence) -> Iterator[Evidence]:
    """The change and the growth rate that follow from two levels of one item in a sentence."""
    if not (first.quote and second.quote and second.quote.link in ("same item", "listed")):
        return
    now, then = sorted(
        (first, second), key=lambda one: (bool(one.quote and one.quote.earlier), min(one.years_back, default=0))
    )
    is_a_pair = now.years_back != then.years_back and "change" not in (now.role, then.role)
    if is_a_pair and now.unit == then.unit and now.polarity == then.polarity and then.size and now.quote:
        moved = now.size - then.size
        quote = replace(now.quote, direction=(moved > 0) - (moved < 0), role="change")
        change = replace(
            now, origin="derived", role="change", size=abs(moved), quote=quote, base=min(then.years_back, default=None)
        )
        change.trend = quote.direction * (now.polarity or 1)
        yield change
        if now.unit != "percent":
            yield replace(change, size=100 * abs(moved) / then.size, step=0, unit="percent")


def _key(sentence: str) -> str:
    """The same for a sentence as printed, as quoted and as tokenised. A list's own mark does not count."""
    return re.sub(r"^[^“\"$%]{2,80}: [“\"]|^\(?\w[.)] |^\W+(?=[a-z])|[\s\"“”]|[.;,][\"”]?$", "", sentence.lower())
