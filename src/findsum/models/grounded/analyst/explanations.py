"""Management's reasons, each tied to the item that it explains. A reason whose item cannot be told is left out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from findsum.facts.concepts import TERMS, label_pattern, terms_of
from findsum.facts.items import LineItem
from findsum.filings.outline.subjects import Subject, subject_of
from findsum.language.lexicon import CAUSE, MOVE, directions_in
from findsum.language.passages import LEANS_BACK, Passage
from findsum.language.quantities import Quantity, quantities
from findsum.language.references import is_dangling
from findsum.language.sentences import word_count
from findsum.language.terms import GENERIC, key_words
from findsum.language.time import implied_years_back, months_of, named_years_back
from findsum.models.grounded.analyst.sources import Sentence, Sources
from findsum.models.grounded.links import stated_kinds, subject_words
from findsum.models.grounded.readable import standing_alone
from findsum.reading.prose_unit import scaled
from findsum.records import SECTIONS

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
_A_RATE = re.compile(
    r"^[^%]*?(?:[Ii]ncrease|[Dd]ecrease)d?(?: by| of)? \$[\d,.]+(?: \w+)?,? or (\d+(?:\.\d+)?) ?(?:%|percent)(?! of)"
)
_A_REMAINDER = re.compile(r"(?i)\b(?:other|corporate|unallocated)\b")
_A_FIGURE = re.compile(r"[$€£%]|percent")
_MAINLY = re.compile(r"\b(?:primarily|mainly|principally|largely|predominantly)\b")
_HEADING_WORDS = key_words(
    "margin provision benefit effective rate tax percent percentage cash flow activities gross operating net"
    " interest result"
)
_LARGE_COMPANY = 1e9  # Its prose has no use for single dollars.
_MOST_WORDS = 130
_MOST_SENTENCES = 6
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
    scopes = _Scopes(sources, items, _COMPANY if sentences and sentences[0].passage.place in SECTIONS else _UNKNOWN)
    for sentence in sentences:
        scopes.enter(sentence.passage)
        if not (_A_FIGURE.search(sentence.text) or MOVE.search(sentence.text)) or not _is_current(sentence, sources):
            yield None, False
        elif item := _by_figures(sentence, items, scopes, sources):
            scopes.proven[item] = sentence.passage.paragraph
            yield (None, False) if _misstates_growth(sentence, item) else (item, True)
        elif _is_of_a_part(sentence, items, sources):
            scopes.doubt()
            yield None, False
        else:
            yield _by_subject(sentence, items, scopes, sources), False


class _Scopes:
    """Which part of the company a section is speaking of, as its headings go by."""

    def __init__(self, sources: Sources, items: Sequence[LineItem], scope: str) -> None:
        self._segments, self._scope, self._narrowed = [one.name for one in sources.segments], scope, False
        self._words = _HEADING_WORDS.union(*(key_words(item.name.plus) for item in items if item.scope is None))
        self._headings: tuple[str, ...] = ()
        self._paragraph = 0
        self.proven: dict[LineItem, int] = {}  # The last paragraph that gave each item's figures.

    def enter(self, passage: Passage) -> None:
        for heading in _new_headings(self._headings, passage.headings):
            self._heading(heading)
        self._headings, self._paragraph = passage.headings, passage.paragraph

    def doubt(self) -> None:
        self._scope, self.proven = _UNKNOWN if self._scope == _COMPANY else self._scope, {}

    def covers(self, item: LineItem) -> bool:
        """Whether a sentence here that names the item, with no figure and no owner, is about it."""
        if self._paragraph - self.proven.get(item, -9) <= 1:
            return True
        is_unallocated = item.is_a("interest_expense", "income_tax", "tax_rate") and self._scope != _COMPANY
        return not self._narrowed and (is_unallocated or self._scope == (item.scope or _COMPANY))

    def _heading(self, heading: str) -> None:
        words, subject = key_words(heading), subject_of(heading)
        strange = bool(subject_words(heading) - self._words)
        named = [name for name in self._segments if key_words(name) and key_words(name) <= words]
        self._narrowed, self.proven = strange and not named and subject is Subject.LINE_ITEM, {}
        if named:
            self._scope = max(named, key=len)
        elif "segment" in words or (strange and subject is Subject.UNKNOWN):
            self._scope = _UNKNOWN
        elif "consolidated" in words:
            self._scope = _COMPANY


def _misstates_growth(sentence: Sentence, item: LineItem) -> bool:
    """Whether its "$5 million, or 12%" is at odds with the statements, as a filing's own slip is."""
    rate = _A_RATE.search(_claim(sentence.text))
    if not (rate and item.prior and item.unit == "money" and item.prior.amount * item.current.amount > 0):
        return False
    growth = abs(100 * (item.current.amount / item.prior.amount - 1))
    return abs(float(rate[1]) - growth) > 1 + 0.05 * growth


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


def _by_figures(sentence: Sentence, items: Sequence[LineItem], scopes: _Scopes, sources: Sources) -> LineItem | None:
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
        if _is_named(around, item)
        and (kinds := stated_kinds(item, first))
        and (len(kinds) > 1 or _is_about(opening, first, item, scopes))
    ]
    return max(matches, key=lambda match: match[:-1])[-1] if matches else None


def _is_about(opening: str, found: Sequence[Quantity], item: LineItem, scopes: _Scopes) -> bool:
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
    is_a_bare_rate = all(one.kind == "percent" for one in found)
    return not others & TERMS and (bool(telling) or not (others or (is_a_bare_rate and not scopes.covers(item))))


def _subject(claim: str) -> str:
    verb = _VERB.search(claim)
    return _A_CHANGE.sub("", claim[: verb.start()] if verb else claim)


def _measure_words(item: LineItem) -> frozenset[str]:
    return subject_words(item.name.plus) - key_words(item.scope or "")


def _is_named(text: str, item: LineItem) -> bool:
    own, term = _measure_words(item), item.concept and item.concept.term
    if ("COST_OF_SALES" in terms_of(text)) != ("COST_OF_SALES" in terms_of(item.name.plus)) and "revenue" in own:
        return False
    named = (term and term in terms_of(text)) or (own and 2 * len(own & key_words(text)) >= len(own))
    return bool(named) and (item.non_gaap or not label_pattern("non_gaap").search(text))


def _names(text: str, item: LineItem) -> bool:
    whose = key_words(f"{item.scope or ''} {item.name.within}")
    return (
        not LEANS_BACK.match(text)
        and _is_named(text, item)
        and whose <= key_words(" ".join(text.split()[:_NAME_REACH]))
    )


def _by_subject(sentence: Sentence, items: Sequence[LineItem], scopes: _Scopes, sources: Sources) -> LineItem | None:
    """For a sentence without figures: the item that it names, or that its heading does, if that moved its way."""
    claim = _OPENING.sub("", _claim(sentence.text))
    directions = directions_in(claim)
    if any(one.kind != "number" for one in quantities(claim)) or len(directions) != 1:
        return None
    subject = _subject(claim)
    if LEANS_BACK.match(claim):
        opens = sentence.at == 0 and sentence.passage.position == 0 and sentence.passage.headings
        subject = sentence.passage.headings[-1] if opens else ""
    for item in items:
        owner = key_words(item.scope or "")
        in_scope = scopes.covers(item) or (owner and owner <= subject_words(subject))
        if (
            in_scope
            and _is_the_subject(subject, item)
            and _moved(item) in directions
            and _is_of_its_length(sentence, item, sources)
        ):
            return item
    return None


def _is_the_subject(subject: str, item: LineItem) -> bool:
    if _A_REMAINDER.search(subject) and not _A_REMAINDER.search(item.name.plus):
        return False
    words = subject_words(subject) - key_words(item.scope or "")
    terms = terms_of(subject) - {"segment"} - terms_of(item.scope or "")
    is_its_term = item.concept and item.concept.essential and terms == {item.concept.term} and terms <= TERMS
    return bool((words and words == _measure_words(item)) or is_its_term) and _is_named(subject, item)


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
    about = [start]
    while about[-1] + 1 < len(sentences) and _follows_on(
        sentences[about[-1] + 1], first, ties[about[-1] + 1][0], item, sources
    ):
        about.append(about[-1] + 1)
    run = _readable([(sentences[at], ties[at][0] is item) for at in about[:_MOST_SENTENCES]], sources)
    following = sentences[about[-1] + 1 : about[-1] + 2]
    about += [
        about[-1] + 1
        for one in following
        if one.passage.paragraph == first.passage.paragraph and not ties[about[-1] + 1][0]
    ]
    left_out = (
        sentences[at] for at in about if run and (sentences[at].index, sentences[at].at) > (run[-1].index, run[-1].at)
    )
    if any(_REASON.search(one.text) or "$" in one.text for one in left_out):
        run = _main_reasons(run)
    while run and not (_REASON.search(run[-1].text) or (len(run) > 1 and LEANS_BACK.match(run[-1].text))):
        run.pop()
    return run if any(_REASON.search(one.text.replace("offset", "")) for one in run) else []


def _main_reasons(run: list[Sentence]) -> list[Sentence]:
    """For a run that is cut short. The rest may hold the main reason, unless these say that they do."""
    main = next((count for count, one in enumerate(run, 1) if _MAINLY.search(one.text)), 0)
    return [one for count, one in enumerate(run, 1) if main and (count <= main or one.index == run[main - 1].index)]


def _readable(sentences: Sequence[tuple[Sentence, bool]], sources: Sources) -> list[Sentence]:
    """Up to the first that cannot stand. Each comes with whether it names the item itself."""
    run: list[Sentence] = []
    for at, (sentence, names_it) in enumerate(sentences):
        text, known = standing_alone(sentence.text), " ".join(one.text for one in run)
        stands = (
            text
            and not is_dangling(text, known)
            and not _is_unclear(text, sources)
            and (run or _opens_a_quote(text, not names_it))
        )
        if text and stands and (len(run) < 2 or word_count(f"{known} {text}") <= _MOST_WORDS):
            run.append(replace(sentence, text=text))
        elif at or _REASON.search(sentence.text):
            break
    return run


def _is_unclear(text: str, sources: Sources) -> bool:
    """Whether it announces a list that it does not hold, or has an amount whose unit the filing leaves unsaid."""
    if "following" in text and ": " in text and ";" not in text:
        return True
    bare = (
        one
        for one in quantities(text)
        if one.kind == "money" and not one.power and not re.match(r"\)? (?:per|a) ", text[one.end :])
    )
    large = sources.amount("total_assets") > _LARGE_COMPANY
    return not sources.power and any(one.step == 0.1 or (large and one.value >= 1000 and one.step == 1) for one in bare)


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
    if named_years_back(_claim(sentence.text), sources.calendar):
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
