"""What a sentence needs in order to be read away from its page."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from findsum.language.rules import Rules
from findsum.language.sentences import word_count
from findsum.language.terms import key_words

if TYPE_CHECKING:
    from findsum.reading.sentence import Heading, Sentence

RULES = Rules(__file__)

_LEAST_WORDS = 4
_MOST_WORDS = 100
_MOST_LIST_WORDS = 150
_PARAGRAPHS_BACK = 2
_STANDS_ALONE = 0.2
_LEANS = 0.35  # The model's chance above which a sentence is given the one before it.


def quotable(sentence: "Sentence") -> str:
    """Return its text less the asides that point elsewhere. Empty for a fragment, or one that rests on a pointer."""
    text = sentence.text
    if sentence.is_footnote:
        return ""
    if RULES.may_point.search(text):
        if RULES.rests_on_pointer.search(text):
            return ""
        text = RULES.aside.sub("", text).strip().replace(",,", ",").replace(",.", ".")
        text = text[:1].upper() + text[1:] if sentence.text[0].isupper() else text
    # Imported rows are in lower case.
    capitalized = text[:1].upper() + text[1:] if sentence.place.startswith("part") else text
    fits = _LEAST_WORDS <= word_count(text) <= (_MOST_LIST_WORDS if ": " in text else _MOST_WORDS)
    is_sound = is_whole(capitalized) and fits and text.count("(") == text.count(")") and not text.isupper()
    return text if is_sound and not RULES.pointer.search(text.lower()) else ""


def is_whole(text: str) -> bool:
    return RULES.whole.match(text) is not None


def opens_leaning(text: str) -> bool:
    """Whether its first words refer to the sentence before."""
    return RULES.leans_back.match(text) is not None


def antecedent(sentence: "Sentence") -> "Sentence | None":
    """Return the sentence just before, unless a heading or a table parts the two."""
    before = sentence.previous
    is_near = before and before.heading is sentence.heading and not sentence.after_table and not before.is_footnote
    return before if is_near else None


def leans_on(sentence: "Sentence") -> "Sentence | Heading | None":
    """Return what it cannot be quoted without: the sentence before it, or else its heading."""
    text, before = sentence.quotable or sentence.text, antecedent(sentence)
    doubt = sentence.chances["leans"]
    goes_on = sentence.position and RULES.of_a_change.match(text) and not sentence.link.is_company_wide
    if opens_leaning(text) or RULES.refers_back.match(text) or goes_on or doubt > _LEANS:
        return before or sentence.heading
    if not (before and sentence.position) or sentence.link.states or before.kind in ("policy", "risk"):
        return None
    # Within a paragraph, a result or a reason may be of the part or the item that an earlier sentence named.
    if sentence.place == "roo" and sentence.kind in ("result", "cause"):
        names_its_own = sentence.link.item or sentence.reading.parts.named_in(sentence.main_clause)
        return None if names_its_own and not sentence.link.at_odds else before
    return None if doubt + sentence.chances["unclear"] < _STANDS_ALONE else before


def definitions_of(sentence: "Sentence") -> "Iterator[Sentence | None]":
    """Yield the sentence that introduces each thing that this one takes as known, or None where none does.

    Such a thing is a bare term, as "the Merger" is, or a noun such as "the strike".
    """
    text = sentence.text
    for term in dict.fromkeys(one[1] for one in RULES.bare_term.finditer(text)):
        if not any(term in one for one in RULES.defined_term.findall(text)):
            yield sentence.reading.definitions.get(term)
    for thing in RULES.known_thing.finditer(text):
        noun, is_in_the_last = key_words(thing[1] or thing[2]), not thing.start() and opens_leaning(text)
        if not (is_in_the_last or noun <= key_words(text[: thing.start()])):
            yield _introduction(noun, sentence)


def _introduction(noun: frozenset[str], sentence: "Sentence") -> "Sentence | None":
    """Return the nearest sentence above that has the noun, and does not take it as known."""
    earlier = sentence.previous
    while earlier and sentence.paragraph - earlier.paragraph <= _PARAGRAPHS_BACK:
        takes_as_known = any(key_words(one[1] or one[2]) == noun for one in RULES.known_thing.finditer(earlier.text))
        if noun <= key_words(earlier.text) and not takes_as_known:
            return earlier
        earlier = earlier.previous
    return None


def is_completed_by(sentence: "Sentence", following: "Sentence") -> bool:
    """Whether the next sentence gives the reason that this one lacks, or takes back some of what it says."""
    if antecedent(following) is not sentence:
        return False
    explains = sentence.kind == "result" and following.kind == "cause" and following.leans_on is sentence
    goes_on = RULES.in_part.search(sentence.text) or (following.position and RULES.the_change.match(following.text))
    explains |= following.kind == "cause" and bool(goes_on)
    return explains or RULES.qualifies.match(following.text) is not None
