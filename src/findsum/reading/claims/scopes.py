"""Whose figure a number is: the whole company's, or one part's."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from findsum.facts.concepts import TERMS, terms_of
from findsum.language.rules import Rules
from findsum.language.terms import GENERIC, Terms
from findsum.reading.claims.clauses import ANY_HEADING
from findsum.reading.claims.record import Claim

if TYPE_CHECKING:
    from findsum.reading.reading import Reading
    from findsum.reading.sentence import Sentence

RULES = Rules(__file__)

_NO_PART = terms_of("other reportable operating")


class PartTerms:
    """The terms of the parts that a filing's tables give figures for, or that its prose calls segments."""

    def __init__(self, reading: "Reading") -> None:
        self.company = terms_of(reading.example.company or "")
        names = {*reading.parts.names.values(), *(item.scope or "" for item in reading.accounts.scoped)}
        names.update(name for one in reading.example.segments for name in _called_parts(one.text, " segment"))
        parts = (terms_of(name) - TERMS - GENERIC for name in names)
        self._parts = {part for part in parts if not part <= self.company | _NO_PART}
        self.among = cache(self._among)

    def _among(self, terms: Terms) -> Terms:
        return frozenset().union(*(part for part in self._parts if part <= terms))


def assign(claims: Sequence[Claim], sentence: "Sentence", label: Terms) -> None:
    """Set each claim's scope, by its own words or else by its paragraph's `label` or its heading."""
    parts, heading = sentence.reading.part_terms, sentence.heading.text if sentence.heading else ""
    says_whole = not terms_of(heading) - ANY_HEADING and bool(RULES.the_company.search(heading))
    # A filing's figures show whose they are. A summary's are what is in question.
    above = sentence.scope or [heading] if sentence.place else [heading]
    named = _parts_named(sentence) - parts.company
    in_heading = terms_of(heading) if RULES.region.fullmatch(heading.strip(" :")) else frozenset[str]()
    for before, claim in zip([None, *claims], claims, strict=False):
        linked = before if claim.link != "new" else None
        claim.company_wide = bool(RULES.the_company.search(claim.words) or (linked and linked.company_wide))
        claim.total = claim.company_wide or bool(RULES.a_total.search(claim.words) or (linked and linked.total))
        claim.total |= says_whole and not label
        claim.scope = parts.among(claim.name) or named & claim.name
        if not claim.scope and (label or not claim.total):
            claim.label = label if claim.name & TERMS and not (label & TERMS or claim.total) else frozenset()
            claim.scope = (
                parts.among(label) or claim.label & named or parts.among(terms_of(" ; ".join(above))) or in_heading
            )


def _parts_named(sentence: "Sentence") -> Terms:
    """Return the terms of the regions and segments that a text names, whether or not the filing has them."""
    text, reading = sentence.text, sentence.reading
    names = [*RULES.region.findall(text), *RULES.place.findall(text), *RULES.plain_part.findall(text)]
    owners = [] if sentence.place else RULES.owner.findall(text)
    names += (name for name in map("".join, owners) if terms_of(name) and not reading.sentences_with(name.lower()))
    names += (name for noun in (" segment", " division", " region", " unit") for name in _called_parts(text, noun))
    return terms_of(" ; ".join(names)) - TERMS - GENERIC - _NO_PART


def _called_parts(text: str, noun: str) -> Iterator[str]:
    """Yield the capitalised words before a noun, as in "our East Region segment"."""
    *pieces, _ = text.replace(noun.title(), noun).replace(f"{noun}s", "").split(noun)
    return (name[0] for piece in pieces if (name := RULES.proper_name.search(f"{piece[-60:]} ")))
