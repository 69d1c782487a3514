"""Management's reasons, each tied to the item that it explains. A reason whose item cannot be told is left out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from findsum.facts.concepts import TERMS, label_pattern, terms_of
from findsum.facts.items import LineItem
from findsum.facts.prose_unit import scaled
from findsum.filings.outline.subjects import Subject, subject_of
from findsum.language.lexicon import CAUSE, MOVE, directions_in
from findsum.language.passages import LEANS_BACK
from findsum.language.quantities import Quantity, quantities
from findsum.language.references import is_dangling
from findsum.language.sentences import word_count
from findsum.language.terms import GENERIC, key_words
from findsum.language.time import implied_years_back, months_of, named_years_back
from findsum.models.grounded.analyst.sources import Sentence, Sources
from findsum.models.grounded.links import stated_kinds, subject_words
from findsum.models.grounded.readable import standing_alone

_COMPANY, _UNKNOWN = "", "?"
_VERB = re.compile(
    r"\b(?:was|were|is|are|increased|decreased|grew|rose|fell|declined|totaled|amounted|remained|improved|resulted"
    r"|reflect(?:s|ed)|expanded|changed|benefited|contracted)\b"
)
_OPENING = re.compile(r"^(?:(?:For|During|In|As of|Compared)\b[^,]*(?:, \d{4}[^,]*)*, )+")
_A_CHANGE = re.compile(
    r"(?i)^(?:the|this) (?:\S+ ){0,7}?(?:increase|decrease|decline|growth|change|improvement|reduction)s? in "
)
_REASON = re.compile(
    rf"{CAUSE.pattern}|\b(?:(?<=ly )due|drove|led by|benefit(?:ed|ted) from|impacted by|contributed|on (?:higher|lower)"
    rf"|caused by|relate[sd]? (?:\w+ )?to)\b"
)
_THE_CHANGE = re.compile(
    r"(?:The|This) (?:\S+ ){0,3}?(?:increase|decrease|decline|growth|change|improvement|reduction)s? (?:\w+ly )?"
    r"(?:was|were|is|reflect|result|relate|of \$|in (?:fiscal )?\d)"
)
_POINTS_BACK = re.compile(
    r"\b(?:[Tt]h[eo]se|such(?! as)|also|this(?! (?:year|quarter|period|fiscal|segment)))\b|^As a result of th"
)
_FORECAST = re.compile(r"\b(?:expects?|anticipates?|will|believes?|intends?)\b")
_MOST_WORDS = 95
_MOST_SENTENCES = 4
_NAME_REACH = 20


@dataclass(frozen=True, slots=True)
class Explanation:
    """With `complete`, its first sentence gives the item's figures. With `named`, it says whose they are."""

    item: LineItem
    sentences: tuple[Sentence, ...]
    complete: bool
    named: bool


def explanations(sources: Sources, items: Sequence[LineItem], *places: str) -> dict[LineItem, Explanation]:
    """The first that each item has. The `places` are tried in order."""
    found: dict[LineItem, Explanation] = {}
    for place in places:
        sentences = list(sources.sentences(place))
        ties = list(_ties(sources, items, sentences))
        for at, (item, verified) in enumerate(ties):
            if item and item not in found and (run := _reasons(sentences, ties, at, sources)):
                opens = (run[0].index, run[0].at) == (sentences[at].index, sentences[at].at)
                complete = verified and opens and not LEANS_BACK.match(run[0].text)
                found[item] = Explanation(item, tuple(run), complete, _names(run[0].text, item))
    return found


def _ties(
    sources: Sources, items: Sequence[LineItem], sentences: Sequence[Sentence]
) -> Iterator[tuple[LineItem | None, bool]]:
    """For each sentence, its item, and whether its figures prove that."""
    scope = _COMPANY if sentences and sentences[0].passage.place in ("roo", "liquidity") else _UNKNOWN
    headings: tuple[str, ...] = ()
    for sentence in sentences:
        for heading in _new_headings(headings, sentence.passage.headings):
            scope = _scope_under(heading, scope, sources, items)
        headings = sentence.passage.headings
        if not _is_current(sentence, sources):
            yield None, False
        elif item := _by_figures(sentence, items, sources):
            scope = _COMPANY if item.scope is None and scope == _UNKNOWN else scope
            yield item, True
        elif _is_of_a_part(sentence, items, sources):
            scope = _UNKNOWN if scope == _COMPANY else scope
            yield None, False
        else:
            yield _by_subject(sentence, items, scope, sources), False


def _is_of_a_part(sentence: Sentence, items: Sequence[LineItem], sources: Sources) -> bool:
    """Whether it moves revenue or profit by figures that are not the company's, so that what follows is not either."""
    claim = _OPENING.sub("", _claim(sentence.text))
    verb = _VERB.search(claim)
    terms = (
        terms_of(claim[: verb.start()]) if verb and MOVE.search(claim) and not LEANS_BACK.match(claim) else frozenset()
    )
    measures = {
        item.concept.term for item in items if item.concept and item.is_a("revenue", "gross_profit", "operating_income")
    }
    return (
        sentence.passage.position == 0
        and bool(terms & measures)
        and any(one.kind != "number" for one in quantities(claim))
    )


def _new_headings(before: Sequence[str], now: Sequence[str]) -> Sequence[str]:
    kept = next((count for count in range(min(len(before), len(now)), 0, -1) if before[-count:] == now[:count]), 0)
    return now[kept:]


def _scope_under(heading: str, scope: str, sources: Sources, items: Sequence[LineItem]) -> str:
    words, subject = key_words(heading), subject_of(heading)
    if named := [one.name for one in sources.segments if key_words(one.name) and key_words(one.name) <= words]:
        return max(named, key=len)
    if "segment" in words:
        return _UNKNOWN
    if "consolidated" in words or subject in (Subject.LIQUIDITY, Subject.CASH):
        return _COMPANY
    is_a_line = any(key_words(item.name.plus) & words for item in items if item.scope is None)
    return _UNKNOWN if subject is Subject.UNKNOWN and not is_a_line else scope


def _is_current(sentence: Sentence, sources: Sources) -> bool:
    named = named_years_back(sentence.text, sources.calendar)
    return not (
        named
        or _FORECAST.search(_claim(sentence.text))
        or implied_years_back(sources.reading.passages, sentence.index, sentence.at, sources.calendar)
    )


def _claim(text: str) -> str:
    """A sentence up to its reasons."""
    cause = _REASON.search(text, 12)
    return text[: cause.start()] if cause else text


def _by_figures(sentence: Sentence, items: Sequence[LineItem], sources: Sources) -> LineItem | None:
    claim = _claim(sentence.text)
    found = [scaled(one, sources.power) for one in quantities(claim)]
    if not found or (LEANS_BACK.match(claim) and sentence.at) or "following:" in claim[: found[0].start]:
        return None
    opening = " ".join(_OPENING.sub("", claim).split()[:_NAME_REACH])
    around = f"{opening} ; {' '.join(sentence.passage.headings[-1:])}"
    first = [one for one in found if one.kind != "number"][:3]
    matches = [
        (len(kinds), _names(opening, item), item.concept is not None, -order, item)
        for order, item in enumerate(items)
        if (kinds := stated_kinds(item, first))
        and _is_named(around, item)
        and (len(kinds) > 1 or _is_about(opening, first, item))
    ]
    return max(matches, key=lambda match: match[:-1])[-1] if matches else None


def _is_about(opening: str, found: Sequence[Quantity], item: LineItem) -> bool:
    """For a sentence with only one of the item's figures, which may be there by chance."""
    subject = _subject(opening)
    if not _is_named(subject, item):
        return False
    others = (
        terms_of(subject)
        - terms_of(f"{item.name.plus} ; {item.scope or ''}")
        - {item.concept and item.concept.term}
        - GENERIC
    )
    telling = stated_kinds(item, [one for one in found[:2] if one.digits >= 3])
    return not others & TERMS and (len(others) <= 1 or bool(telling))


def _subject(claim: str) -> str:
    verb = _VERB.search(claim)
    return _A_CHANGE.sub("", claim[: verb.start()] if verb else claim)


def _measure_words(item: LineItem) -> frozenset[str]:
    return subject_words(item.name.plus) - key_words(item.scope or "")


def _is_named(text: str, item: LineItem) -> bool:
    own, term = _measure_words(item), item.concept and item.concept.term
    if label_pattern("non_gaap").search(text) and not item.non_gaap:
        return False
    return bool(term and term in terms_of(text)) or (bool(own) and 2 * len(own & key_words(text)) >= len(own))


def _names(text: str, item: LineItem) -> bool:
    whose = key_words(f"{item.scope or ''} {item.name.within}")
    return not LEANS_BACK.match(text) and _is_named(text, item) and whose <= key_words(text)


def _by_subject(sentence: Sentence, items: Sequence[LineItem], scope: str, sources: Sources) -> LineItem | None:
    """For a sentence without figures: the item that it names, or that its heading does, if that moved its way."""
    claim = _OPENING.sub("", _claim(sentence.text))
    directions = directions_in(claim)
    if any(one.kind != "number" for one in quantities(claim)) or len(directions) != 1:
        return None
    subject = _subject(claim)
    if LEANS_BACK.match(claim):
        opens = sentence.at == 0 and sentence.passage.position == 0 and sentence.passage.headings
        subject = sentence.passage.headings[-1] if opens else ""
    words, terms = subject_words(subject), terms_of(subject) - {"segment"}
    for item in items:
        owner = key_words(item.scope or "")
        in_scope = (item.scope or _COMPANY) == scope or (owner and owner <= words)
        is_its_term = (
            item.concept is not None
            and terms - terms_of(item.scope or "") == {item.concept.term}
            and item.concept.term in TERMS
        )
        named = (words - owner and words - owner == _measure_words(item)) or (
            is_its_term and item.concept and item.concept.essential
        )
        if in_scope and named and _moved(item) in directions and _is_of_its_length(sentence, item, sources):
            return item
    return None


def _moved(item: LineItem) -> int:
    """Which way its size went. 0 across zero."""
    if not item.prior or item.current.amount * item.prior.amount < 0:
        return 0
    change = abs(item.current.amount) - abs(item.prior.amount)
    return (change > 0) - (change < 0)


def _is_of_its_length(sentence: Sentence, item: LineItem, sources: Sources) -> bool:
    months = months_of(sources.reading.passages, sentence.index, sources.calendar)
    length = item.period and item.period.length
    return length in months or (not months and (len(sources.calendar.lengths) == 1 or item.statement == "cash_flow"))


def _reasons(
    sentences: Sequence[Sentence], ties: Sequence[tuple[LineItem | None, bool]], start: int, sources: Sources
) -> list[Sentence]:
    """The run of sentences from `start` that gives its item's reasons, with no gap in it.

    Where the first cannot stand, our own sentence can take its place before one that opens with "The increase".
    """
    item, first = ties[start][0], sentences[start]
    run: list[Sentence] = []
    for at in range(start, min(start + _MOST_SENTENCES, len(sentences))):
        sentence, known = sentences[at], " ".join(one.text for one in run)
        if at > start and not _follows_on(sentence, first, ties[at][0], item, sources):
            break
        # Past the reason, a sentence on another subject is a detail, unless it breaks down revenue.
        if (
            _REASON.search(known)
            and sentence.index != first.index
            and ties[at][0] is not item
            and not (item and item.concept and item.concept.id == "revenue")
        ):
            break
        text = standing_alone(sentence.text)
        stands = (
            text
            and not is_dangling(text, known)
            and (run or _opens_a_quote(text, at > start and ties[at][0] is not item))
        )
        if not (text and stands) and at == start and not _REASON.search(sentence.text):
            continue
        if not (text and stands) or (len(run) > 1 and word_count(f"{known} {text}") > _MOST_WORDS):
            break
        run.append(replace(sentence, text=text))
    while run and not (_REASON.search(run[-1].text) or (len(run) > 1 and LEANS_BACK.match(run[-1].text))):
        run.pop()
    return run if any(_REASON.search(one.text.replace("offset", "")) for one in run) else []


def _opens_a_quote(text: str, must_lean: bool) -> bool:
    if _THE_CHANGE.match(text):
        return True
    return not (must_lean or LEANS_BACK.match(text) or _POINTS_BACK.search(" ".join(text.split()[:12])))


def _follows_on(
    sentence: Sentence, first: Sentence, own: LineItem | None, item: LineItem | None, sources: Sources
) -> bool:
    """Whether it goes on about the first sentence's item and period."""
    leans = sentence.index == first.index
    if not (leans or own is item or sentence.passage.paragraph == first.passage.paragraph):
        return False
    if own and item and own is not item and own.scope == item.scope:
        return False
    if not leans and not (
        _is_current(sentence, sources)
        and item
        and (not sources.calendar.quarterly or _is_of_its_length(sentence, item, sources))
    ):
        return False
    return bool(directions_in(sentence.text) or (leans and _REASON.search(sentence.text)))
