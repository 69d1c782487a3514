"""The filing's prose as evidence. Only the paragraphs that hold a number in question are read for their claims."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import groupby, pairwise

from findsum.checking.evidence import Evidence
from findsum.checking.names import Names
from findsum.checking.prose import Words
from findsum.checking.shorthand import in_full
from findsum.facts.concepts import TERMS, terms_of
from findsum.language.quantities import Quantity, quantities
from findsum.language.rules import Rules
from findsum.language.spelled import with_digits, word_for
from findsum.language.terms import Terms
from findsum.reading.claims.record import Claim
from findsum.reading.prose_unit import scaled
from findsum.reading.reading import Reading
from findsum.reading.sentence import Sentence

RULES = Rules(__file__)


class Prose:
    """Its `paragraphs` are known by their indexes. A heading with a number is one too."""

    def __init__(self, reading: Reading) -> None:
        self.paragraphs = [list(own) for _, own in groupby(reading.sentences, lambda one: (one.place, one.paragraph))]
        self.paragraphs += ([one] for one in _headings_with_numbers(reading))
        self.quantities: list[tuple[Quantity, int]] = [
            (quantity, index)
            for index, paragraph in enumerate(self.paragraphs)
            for one in paragraph
            for quantity in (quantities(with_digits(one.text)[0]) if RULES.spells.search(one.text) else one.quantities)
        ]
        self.power = reading.power
        self.lower = cache(lambda index: " ".join(one.text for one in self.paragraphs[index]).lower())
        self.spelling, self.evidence_of, self._keys = (
            cache(self._spelling),
            cache(self._evidence_of),
            cache(self._keyed),
        )

    def acronyms(self) -> dict[str, Terms]:
        """Return those that it defines, as in "average selling price (ASP)", each with the terms that it stands for."""
        found = {}
        for text in (one.text for paragraph in self.paragraphs for one in paragraph if ")" in one.text):
            for match in RULES.acronym.finditer(text):
                short, long = terms_of(match[1]), terms_of(_spelled_out(match[1], text[: match.start()][-120:]))
                if len(short) == 1 < len(long) and not short & TERMS:
                    found[min(short)] = long
        return found

    def copied(self, text: str, index: int) -> Sentence | None:
        """Return the sentence of that paragraph, or the list with the item, that is the same word for word."""
        words = [word for word in text.lower().rpartition(": ")[2].split() if len(word) > 5 and word.isalpha()]
        is_likely = sum(word not in self.lower(index) for word in words) <= 1 + len(words) // 5
        return self._keys(index).get(_key(text)) if is_likely else None

    def _keyed(self, index: int) -> dict[str, Sentence]:
        found: dict[str, Sentence] = {}
        for sentence in self.paragraphs[index]:
            items = RULES.between_items.split(sentence.text) if ": " in sentence.text else []
            found |= {_key(in_full(Words.added(text)).text): sentence for text in (sentence.text, *items)}
        return found

    def _evidence_of(self, index: int) -> list[Evidence]:
        found = [self._of_claim(claim, index) for sentence in self.paragraphs[index] for claim in sentence.claims]
        return [*found, *(one for pair in pairwise(found) for one in _changes_between(*pair))]

    def _of_claim(self, claim: Claim, index: int) -> Evidence:
        quantity, implied = scaled(claim.quantity, self.power), claim.sentence.period.implied
        unit = "per_share" if claim.per_share else None if quantity.kind == "number" else quantity.kind
        years_back = frozenset({implied + claim.earlier}) if implied and not claim.dated else claim.years_back
        names = Names(claim.name, claim.scope, claim.context | claim.scope)
        return Evidence(
            "quote", index, names, quantity.value, quantity.step, unit,
            claim.measure, years_back, claim.dated, claim.base, claim.months, claim.quarter, claim.sequential,
            trend=claim.direction * (claim.polarity or 1), polarity=claim.polarity, currency=claim.currency,
            quote=claim,
        )  # fmt: skip

    def _spelling(self, count: float) -> list[int]:
        """Return the paragraphs that have a small count as a word."""
        word = word_for(count)
        return [
            at
            for at in range(len(self.paragraphs))
            if word and any(f" {word}{end}" in f" {self.lower(at)}" for end in " -")
        ]


def _headings_with_numbers(reading: Reading) -> Iterator[Sentence]:
    seen = set()
    for sentence in reading.sentences:
        heading = sentence.heading
        while heading and heading not in seen:
            seen.add(heading)
            if quantities(heading.text):
                yield Sentence(heading.text, reading, sentence.segment, heading.parent)
            heading = heading.previous


def _spelled_out(acronym: str, before: str) -> str:
    """Return the last words of `before`, if the acronym is their initials."""
    initials = r"[\s-]+(?:(?:and|of|from|&)\s+)?".join(rf"{letter}\w*,?" for letter in acronym)
    found = re.search(rf"(?i)\b{initials}\s*$", before)
    return found[0] if found else ""


def _changes_between(first: Evidence, second: Evidence) -> Iterator[Evidence]:
    """Yield the change and the growth rate that follow from two figures of one item in a sentence."""
    if not (first.quote and second.quote and second.quote.link in ("same item", "listed")):
        return
    change, level = (first, second) if first.measure == "change" else (second, first)
    if change.quote and level.quote and (change.measure, level.measure) == ("change", "level"):
        before = level.size if level.quote.earlier else level.size - change.quote.direction * change.size
        if change.quote.direction and before > 0 and change.unit == level.unit != "percent":
            yield replace(change, origin="derived", size=100 * change.size / before, step=0, unit="percent")
    now, then = sorted(
        (first, second), key=lambda one: (bool(one.quote and one.quote.earlier), min(one.years_back, default=0))
    )
    is_a_pair = now.years_back != then.years_back and "change" not in (now.measure, then.measure)
    if is_a_pair and now.unit == then.unit and now.polarity == then.polarity and then.size and now.quote:
        moved, base = now.size - then.size, min(then.years_back, default=None)
        quote = replace(now.quote, direction=(moved > 0) - (moved < 0), measure="change")
        change = replace(now, origin="derived", measure="change", size=abs(moved), quote=quote, base=base)
        change.trend = quote.direction * (now.polarity or 1)
        yield change
        if now.unit != "percent":
            yield replace(change, size=100 * abs(moved) / then.size, step=0, unit="percent")


def _key(sentence: str) -> str:
    """Return what is the same for a sentence as printed, as quoted and as tokenised."""
    return RULES.no_part_of_a_copy.sub("", sentence.lower())
