"""The passages that a note could quote, and what each would add to it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from findsum.models.grounded import topics
from findsum.models.grounded.links import CAUSE, Link, link
from findsum.models.grounded.readable import is_relevant, readable
from findsum.models.summary import Text, join, quoted
from findsum.quantities import quantities
from findsum.selection.document import Document, Stated, stated
from findsum.selection.features import Lexicons
from findsum.selection.selectors import Outlook
from findsum.selection.vocabulary import Grams
from findsum.text import sentences

# Tuned on the validation split.
CANDIDATES = 160
WORD_WEIGHT = 0.3
NUMBER_WEIGHT = 18.0
EXPLAINS_BONUS = 1.2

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


def quotes_of(document: Document, outlook: Outlook) -> list[Quote]:
    """From the section itself where the note may read it; else from the rest of the report."""
    own = [index for index, passage in enumerate(document.passages) if passage.place == document.example.section]
    if own:
        # Management puts what matters first, and an analyst wants its reasons.
        reasons = [1.5 if CAUSE.search(document.passages[index].text) else 1.0 for index in own]
        ranked = [
            (index, weight / (1 + position / 25), 0.5)
            for position, (index, weight) in enumerate(zip(own, reasons, strict=True))
        ]
        return list(_quotes(document, ranked[: 3 * CANDIDATES]))
    best = np.argsort(-outlook.passages, kind="stable")[: 4 * CANDIDATES].tolist()
    found = _quotes(
        document, [(index, float(outlook.passages[index]), float(outlook.passage_numbers[index])) for index in best]
    )
    return [quote for quote, _ in zip(found, range(CANDIDATES), strict=False)]


def _quotes(document: Document, ranked: list[tuple[int, float, float]]) -> Iterator[Quote]:
    example = document.example
    for index, promise, number_chance in ranked:
        passage = document.passages[index]
        kept = readable(passage, example.fiscal_year)
        if not kept or (tie := link(passage, kept[0], document.accounts.lines)).misleading:
            continue
        own = passage.place == example.section
        if not (own or (tie.line and tie.line.statement == "income") or is_relevant(kept[0], passage.place, example)):
            continue
        topic = topics.topic_of_text(example.section, _opening(kept[0]))
        if tie.line and (topic or own or tie.line.statement == "income"):
            topic = topics.topic_of_line(example.section, tie.line)
        if not topic and own and not tie.line and passage.headings:
            topic = (
                topics.topic_of_text(example.section, passage.headings[-1])
                if CAUSE.search(kept[0]) or quantities(kept[0])
                else None
            )
        if tie.scope and example.section == "roo" and topic:
            topic = topics.SEGMENTS
        if not topic:
            continue
        content = join(" ", map(quoted, kept, passage.segments))
        content = quoted(f"{tie.scope}: ", passage.segments[0]) + content if tie.scope else content
        grams = Grams.of([content.text], example.fiscal_year)
        numbers = frozenset(stated(quantity) for quantity in quantities(content.text))
        yield Quote(
            index,
            content,
            topic,
            tie,
            Counter(grams.words.tolist()),
            Counter(grams.pairs.tolist()),
            numbers,
            promise,
            number_chance,
        )


def _opening(sentence: str) -> str:
    """What a sentence is about comes early, and before its reasons."""
    cause = CAUSE.search(sentence, 30)
    return " ".join(sentence[: cause.start() if cause else None].split()[:_SUBJECT_WORDS])


class Said:
    """What a note has said so far. Each further use of a word or a pair is worth less."""

    def __init__(self, lexicons: Lexicons, document: Document, threshold: float) -> None:
        self._lexicons, self._example, self._threshold = lexicons, document.example, threshold
        self._used: Counter[int] = Counter()
        self._sentences: list[set[int]] = []
        self._numbers: set[Stated] = set()

    def add(self, text: str, counts: bool = True) -> None:
        """Text that does not `count` only bars its own repetition."""
        parts = sentences(text)
        grams = Grams.of(parts, self._example.fiscal_year)
        if counts:
            self._used.update(grams.words.tolist() + grams.pairs.tolist())
        self._sentences += [set(grams.pairs[grams.pair_owners == index].tolist()) for index in range(len(parts))]
        self._numbers.update(stated(quantity) for quantity in quantities(text))

    def repeats(self, quote: Quote) -> bool:
        new = quote.numbers - self._numbers
        if quote.numbers and not new and not (quote.link.line and CAUSE.search(quote.content.text)):
            return True
        if 2 * len(new) > len(quote.numbers):
            return False
        pairs = quote.pairs.keys()
        return any(
            len(pairs & said) > _REPEATED * min(len(pairs), max(len(said), 12))
            for said in self._sentences
            if not quote.link.line or len(said) > 30
        )

    def gain(self, quote: Quote) -> float:
        """The expected matches with the reference that it would add, for each word that it takes."""
        pairs, fresh_pairs = self._matches(quote.pairs)
        _, fresh_words = self._matches(quote.words)
        overlap = quote.promise * quote.pairs.total() * fresh_pairs / (pairs or 1)
        numbers = len(quote.numbers - self._numbers) * (quote.number_chance - self._threshold)
        bonus = EXPLAINS_BONUS if quote.link.line and CAUSE.search(quote.content.text) else 1
        return (bonus * overlap + WORD_WEIGHT * fresh_words + NUMBER_WEIGHT * numbers) / quote.length

    def _matches(self, grams: Counter[int]) -> tuple[float, float]:
        ids = list(grams)
        presence, repeat = self._lexicons.presence[ids], self._lexicons.repeat[ids]
        alone = presence * (1 - repeat ** np.array(list(grams.values()))) / np.maximum(1 - repeat, 1e-3)
        return float(alone.sum()), float((alone * repeat ** np.array([self._used[gram] for gram in ids])).sum())
