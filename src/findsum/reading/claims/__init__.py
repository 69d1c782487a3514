"""What a sentence says of each of its numbers: its item, scope, period, measure and direction."""

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from findsum.facts.concepts import TERMS, terms_of
from findsum.language.terms import GENERIC, Terms
from findsum.reading.claims import clauses, periods, scopes
from findsum.reading.claims.record import Claim

if TYPE_CHECKING:
    from findsum.reading.sentence import Sentence

_SENTENCES_BACK = 12


def claims_of(sentence: "Sentence") -> list[Claim]:
    """Return a claim for each number of the sentence, in order. Dates and references are no numbers."""
    claims = [Claim(one, sentence) for one in sentence.wording.quantities]
    if not claims:
        return []
    above = list(islice(_leaned_on(sentence), _SENTENCES_BACK))
    first = next((one for one in (sentence, *above) if not one.position), sentence)
    subject = _subject(sentence, above)
    clauses.describe(claims, sentence.wording, subject)
    periods.date(claims, sentence, above)
    scopes.assign(claims, sentence, clauses.label_of(first.wording.text))
    context = sentence.wording.terms.union(subject, first.wording.opening, *map(terms_of, _headings(sentence)))
    for claim in claims:
        claim.context = context
    return claims


def _leaned_on(sentence: "Sentence") -> Iterator["Sentence"]:
    """Yield the sentences before it, nearest first, as far back as a paragraph that opens with its own subject."""
    while sentence.previous and sentence.previous.heading is sentence.heading:
        opening = sentence.wording.text[:24]
        if not sentence.position and terms_of(opening) and not opening.startswith(("the ", "this ", "these ")):
            return
        yield (sentence := sentence.previous)


def _subject(sentence: "Sentence", above: list["Sentence"]) -> Terms:
    """Return what its numbers are about, where their own clauses do not say."""
    if sentence.wording.opening - GENERIC:
        return sentence.wording.opening
    named = [one.wording.opening for one in above if one.wording.opening - GENERIC]
    heading = terms_of(sentence.heading.text if sentence.heading else "")
    return next((terms for terms in named if terms & TERMS), named[0] if named else heading)


def _headings(sentence: "Sentence") -> Iterator[str]:
    """Yield those that it stands under, and the two before its own: a page does not always show their levels."""
    yield from sentence.headings[-3:]
    heading = sentence.heading
    for _ in range(2):
        if heading := heading and heading.previous:
            yield heading.text
