"""The passages that a note could quote, and what each would add to it."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, takewhile

import numpy as np

from findsum.language.lexicon import CAUSE, COMPARES
from findsum.language.quantities import quantities
from findsum.language.sentences import sentences
from findsum.language.terms import key_words
from findsum.language.time import still_holds
from findsum.models.grounded import topics
from findsum.models.summary import Text, join, quoted
from findsum.reading.links import Link
from findsum.reading.quoting import opens_leaning
from findsum.reading.sentence import Sentence
from findsum.records import MDA_PLACES
from findsum.selection.document import Document, Stated, stated
from findsum.selection.features import Lexicons
from findsum.selection.selectors import Prediction
from findsum.selection.vocabulary import Grams

# Tuned on held-out companies, none from test.
CANDIDATES = 150
WORD_WEIGHT = 0.3
NUMBER_WEIGHT = 18.0
EXPLAINS_BONUS = 1.2

MOST_LEANING = 0.8
MOST_BACKGROUND = 0.5
LEAST_FUNDING = 0.5

_PLACES = (*MDA_PLACES, "notes", "front", "exhibit13", "part")
_ITEMS = ("item1", "item1A", "item2", "item5", "item6", "item7A", "item8", "itemI-3")
_MOST_TRIED = 600
_REPEATED = 0.55
_SUBJECT_WORDS = 30


@dataclass(frozen=True, slots=True, eq=False)
class Quote:
    index: int
    content: Text
    topic: str
    link: Link
    words: Counter[int]
    pairs: Counter[int]
    numbers: frozenset[Stated]
    promise: float
    number_chance: float

    @property
    def length(self) -> int:
        return len(self.content.text.split())


def quotes_of(document: Document, prediction: Prediction) -> list[Quote]:
    best = np.argsort(-prediction.passages, kind="stable").tolist()
    ranked = [(index, float(prediction.passages[index]), float(prediction.passage_numbers[index])) for index in best]
    found = (_quote(document, *candidate) for candidate in ranked[:_MOST_TRIED])
    return list(islice(filter(None, found), CANDIDATES))


def _quote(document: Document, index: int, promise: float, number_chance: float) -> Quote | None:
    example, passage = document.example, document.passages[index]
    first, section = passage.first, example.section
    topic = topics.topic_of_text(section, " ".join(first.main_clause.split()[:_SUBJECT_WORDS]))
    if not (topic and _can_open(first, section) and _bears_on(first, section)):
        return None
    link = Link() if first.link.at_odds else first.link
    scope = [name for name in first.scope if not key_words(name) - {"segment"} <= key_words(first.text)]
    if not (topic := topics.topic_of_line(section, link.item) if link.item else topic):
        return None
    kept = takewhile(lambda one: _can_follow(one) or one is first, passage.sentences)
    content = join(" ", (quoted(one.quotable, one.segment) for one in kept))
    if scope and quantities(scope[-1]):
        return None  # A heading's number has no source here.
    if scope:
        content = quoted(f"{scope[-1]}: ", first.segment) + content
        topic, link = topics.SEGMENTS if section == "roo" else topic, link if link.states else Link()
    # A 10-Q's note is titled by the quarter, so a sentence that only its page sets in the year to date must say so.
    period, calendar = first.period, document.calendar
    if period.is_year_to_date(calendar) and not (period.names_months or still_holds(first.text)):
        content = "Year to date: " + content
    grams = Grams.of([content.text], example.fiscal_year)
    words, pairs = Counter(grams.words.tolist()), Counter(grams.pairs.tolist())
    numbers = frozenset(stated(quantity) for quantity in quantities(content.text))
    return Quote(index, content, topic, link, words, pairs, numbers, promise, number_chance)


def _can_follow(sentence: Sentence) -> bool:
    """Whether it is whole, and not about a part of the year that would pass for all of it."""
    is_shorter = sentence.reading.calendar.months == 12 and 12 not in sentence.period.months
    return bool(sentence.quotable) and not (is_shorter and "months ended" in sentence.text)


def _can_open(sentence: Sentence, section: str) -> bool:
    is_in_reach = sentence.place.startswith(_PLACES) or sentence.place in _ITEMS
    if not (is_in_reach and _can_follow(sentence)) or sentence.period.implied:
        return False
    # Last year's comparison with the year before would be taken for this year's. Its loan is still this year's debt.
    if sentence.period.named and (section == "roo" or COMPARES.search(sentence.text)):
        return False
    chances = sentence.chances
    if opens_leaning(sentence.text) or max(chances["leans"], chances["unclear"]) > MOST_LEANING:
        return False
    is_of_a_quarter = sentence.reading.calendar.months == 12 and sentence.period.months == {3}
    item = sentence.link.item if sentence.link.at_odds else None
    passes_for_the_whole = item and item.statement == "income" and not sentence.scope
    return not (passes_for_the_whole or (is_of_a_quarter and sentence.amounts and not sentence.period.names_months))


def _bears_on(sentence: Sentence, section: str) -> bool:
    """Whether it says what happened or how that is funded. Most prose outside the section is policy or risk."""
    chances = sentence.chances
    is_news = chances["policy"] + chances["risk"] <= MOST_BACKGROUND
    if section == "liquidity":
        return is_news or chances["on_funding"] + chances["on_payout"] >= LEAST_FUNDING
    return (is_news or sentence.link.defines) and "activities" not in sentence.text


class Coverage:
    """What a note has said so far. Each further use of a word or a pair is worth less."""

    def __init__(self, lexicons: Lexicons, document: Document, threshold: float) -> None:
        self._lexicons, self._example, self._threshold = lexicons, document.example, threshold
        self._used: Counter[int] = Counter()
        self._sentences: list[set[int]] = []
        self._numbers: set[Stated] = set()

    def add(self, text: str) -> None:
        parts = sentences(text)
        grams = Grams.of(parts, self._example.fiscal_year)
        self._used.update(grams.words.tolist() + grams.pairs.tolist())
        self._sentences += [set(grams.pairs[grams.pair_owners == index].tolist()) for index in range(len(parts))]
        self._numbers.update(stated(quantity) for quantity in quantities(text))

    def best_first(self, quotes: Iterable[Quote]) -> Iterator[Quote]:
        """Those that would add something to what has been added by then.

        A gain only falls as the note grows, so one is worked out anew only when it reaches the top.
        """
        heap = [(-self.gain(quote), quote.index, quote) for quote in quotes]
        heapq.heapify(heap)
        while heap:
            quote = heapq.heappop(heap)[-1]
            now = -self.gain(quote), quote.index, quote
            if heap and now > heap[0]:
                heapq.heappush(heap, now)
            elif now[0] < 0 and not self.repeats(quote):
                yield quote

    def repeats(self, quote: Quote) -> bool:
        new = quote.numbers - self._numbers
        if quote.numbers and not new and not (quote.link.item and CAUSE.search(quote.content.text)):
            return True
        if 2 * len(new) > len(quote.numbers):
            return False
        pairs = quote.pairs.keys()
        return any(
            len(pairs & said) > _REPEATED * min(len(pairs), max(len(said), 12))
            for said in self._sentences
            if not quote.link.item or len(said) > 30
        )

    def gain(self, quote: Quote) -> float:
        """The expected matches with the reference that it would add, for each word that it takes."""
        pairs, fresh_pairs = self._matches(quote.pairs)
        _, fresh_words = self._matches(quote.words)
        overlap = quote.promise * quote.pairs.total() * fresh_pairs / (pairs or 1)
        numbers = len(quote.numbers - self._numbers) * (quote.number_chance - self._threshold)
        bonus = EXPLAINS_BONUS if quote.link.item and CAUSE.search(quote.content.text) else 1
        return (bonus * overlap + WORD_WEIGHT * fresh_words + NUMBER_WEIGHT * numbers) / quote.length

    def _matches(self, grams: Counter[int]) -> tuple[float, float]:
        ids = list(grams)
        presence, repeat = self._lexicons.presence[ids], self._lexicons.repeat[ids]
        alone = presence * (1 - repeat ** np.array(list(grams.values()))) / np.maximum(1 - repeat, 1e-3)
        return float(alone.sum()), float((alone * repeat ** np.array([self._used[gram] for gram in ids])).sum())
