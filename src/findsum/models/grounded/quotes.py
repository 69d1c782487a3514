"""The passages that a note could quote, and what each would add to it."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from findsum.language.lexicon import CAUSE
from findsum.language.quantities import quantities
from findsum.language.sentences import sentences
from findsum.language.time import lengths_in, months_of, still_holds
from findsum.models.grounded import topics
from findsum.models.grounded.links import Link, link
from findsum.models.grounded.readable import readable
from findsum.models.grounded.relevance import is_relevant
from findsum.models.summary import Text, join, quoted
from findsum.selection.document import Document, Stated, stated
from findsum.selection.features import Lexicons
from findsum.selection.selectors import Prediction
from findsum.selection.vocabulary import Grams

# Tuned on held-out companies, none from test.
CANDIDATES = 150
WORD_WEIGHT = 0.3
NUMBER_WEIGHT = 18.0
EXPLAINS_BONUS = 1.2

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


def quotes_of(document: Document, prediction: Prediction, power: int) -> list[Quote]:
    best = np.argsort(-prediction.passages, kind="stable").tolist()
    ranked = [(index, float(prediction.passages[index]), float(prediction.passage_numbers[index])) for index in best]
    found = (_quote(document, power, *candidate) for candidate in ranked[:_MOST_TRIED])
    return list(islice(filter(None, found), CANDIDATES))


def _quote(document: Document, power: int, index: int, promise: float, number_chance: float) -> Quote | None:
    example, passage = document.example, document.passages[index]
    topic = topics.topic_of_text(example.section, _opening(passage.sentences[0]))
    kept = readable(document, index) if topic else []
    if not kept:
        return None
    relevant = is_relevant(kept[0], passage.place, example.section, document.calendar)
    if not relevant and example.section != "roo":
        return None
    tie = link(passage, kept[0], document.accounts.items, power)
    if tie.misleading or not (relevant or (tie.item and tie.item.statement == "income")):
        return None
    if tie.item:
        topic = topics.topic_of_line(example.section, tie.item)
    if not topic:
        return None
    content = join(" ", map(quoted, kept, passage.segments))
    if tie.scope:
        content = quoted(f"{tie.scope}: ", passage.segments[0]) + content
        topic = topics.SEGMENTS if example.section == "roo" else topic
    if label := _length_label(document, index, kept[0]):
        content = label + content
    grams = Grams.of([content.text], example.fiscal_year)
    words, pairs = Counter(grams.words.tolist()), Counter(grams.pairs.tolist())
    numbers = frozenset(stated(quantity) for quantity in quantities(content.text))
    return Quote(index, content, topic, tie, words, pairs, numbers, promise, number_chance)


def _length_label(document: Document, index: int, sentence: str) -> str:
    """A 10-Q's note is titled by the quarter, so a sentence that only its page sets in the year to date must say so."""
    calendar = document.calendar
    if len(calendar.lengths) == 1 or still_holds(sentence) or lengths_in(sentence, calendar):
        return ""
    return "Year to date: " * (months_of(document.passages, index, calendar) == {calendar.months})


def _opening(sentence: str) -> str:
    """What a sentence is about comes early, and before its reasons."""
    cause = CAUSE.search(sentence, 30)
    return " ".join(sentence[: cause.start() if cause else None].split()[:_SUBJECT_WORDS])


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
