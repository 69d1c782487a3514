"""Which quotes a note makes: the period's story, and then those that add most new points for their words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from findsum.facts.concepts import label_pattern
from findsum.facts.items import LineItem
from findsum.language.lexicon import directions_in
from findsum.language.sentences import tokens, word_count
from findsum.language.terms import key_words
from findsum.models.grounded.analyst import topics
from findsum.models.grounded.analyst.quotes import Quote, quote_of
from findsum.reading.dating import is_after_the_period
from findsum.reading.links import states_its_size
from findsum.reading.reading import Reading
from findsum.reading.sentence import Sentence
from findsum.selection.document import stated
from findsum.selection.points import salience_of

# Tuned on the validation labels.
MAIN_WEIGHT = 1.0
LEAST_GAIN = 0.0022  # Expected points for a word.
LEAST_POINT = 0.12
LEAST_WORTH = 0.3
MOST_WORDS = 760
OVERHEAD = 8  # Words that a quote is charged besides its own: its label, and its reader's change of subject.
REPEATS = 0.75  # The share of a sentence's words that another has.
_SAME_FIGURES_REPEAT = 0.4

_NOT_GENERAL = key_words("tax discontinued gain charge")
_OURS = {"we", "our", "us", "company", "board"}
_BACKGROUND = 0.5
_TRIED = 80
_STORY_SENTENCES = 3
_DISTORTION_SENTENCES = 2
_STORY_WORDS = 110
_SECOND_STORY = 0.55  # Of the first's chance.
_MOST_LATER = 2
_LATER_WORTH = 0.55


@dataclass(frozen=True, slots=True)
class Choice:
    quote: Quote
    topic: str


class _Chooser:
    def __init__(self, reading: Reading, told: Sequence[Sentence], distorted: bool) -> None:
        self._salience = salience = salience_of(reading)
        self._at = {sentence: at for at, sentence in enumerate(salience.sentences)}
        self._value = salience.point + MAIN_WEIGHT * salience.main
        self._untold = np.ones(len(self._at))  # The chance that each one's point is still new.
        self._told: set[Sentence] = set()
        self._story: set[Sentence] = set()
        self._words = 0
        best = [salience.sentences[at] for at in np.argsort(-self._value, kind="stable")[:_TRIED]]
        least = min(LEAST_POINT, 0.5 * salience.point.max(initial=0))
        likely = (one for one in best if salience.point[self._at[one]] >= least)
        likely = (one for one in likely if one.chances["worth"] >= LEAST_WORTH and _is_news(one))
        # Beside a large one-time item, a general reason for net income would pass for the main one.
        likely = (one for one in likely if not (distorted and _is_a_general_reason(one)))
        self._quotes = [quote for one in likely if (quote := quote_of(one)) and not _repeats_the_table(quote)]
        self._said = set[Quote]()  # Those that would only repeat what has been told.
        self._tell(told)

    def story(self) -> Iterator[Choice]:
        def chance(quote: Quote) -> float:
            at = self._at[quote.core]
            weight = np.sqrt(self._untold[at])
            return float(self._salience.story[at] * weight / (1 + self._cost(quote) / 300))

        quotes = list(filter(_can_open, self._quotes))
        least = _SECOND_STORY * max(map(chance, quotes), default=0)
        while fitting := [one for one in quotes if self._fits_story(one) and chance(one) >= least]:
            best = max(fitting, key=chance)
            self._story.update(self._new(best))
            yield self._take(best, topics.STORY)
            quotes = [one for one in quotes if not one.run[0].scope and one.run[-1].kind != "result"]

    def distortion(self, item: LineItem) -> Iterator[Choice]:
        """Yield management's account of the one-time item that moved earnings most, for the story."""
        quotes = [
            one for one in self._quotes if states_its_size(one.core, item) and len(one.run) <= _DISTORTION_SENTENCES
        ]
        if quotes and not any(states_its_size(one, item) for one in self._story):
            yield self._take(max(quotes, key=self._gain), topics.STORY)

    def rest(self) -> Iterator[Choice]:
        while quotes := [one for one in self._quotes if self._fits(one)]:
            best = max(quotes, key=self._gain)
            if self._gain(best) < LEAST_GAIN:
                return
            yield self._take(best, topics.topic_of(best.run))

    def later(self, reading: Reading) -> Iterator[Choice]:
        """Yield the weightiest events after the period that the notes to the statements tell, and MD&A did not."""
        notes = reading.sentences_under("notes", "subsequent event")
        events = (one for one in notes if one.kind == "event" and one.amounts and is_after_the_period(one))
        for sentence in sorted(events, key=lambda one: -one.chances["worth"])[:_MOST_LATER]:
            quote = quote_of(sentence) if sentence.chances["worth"] >= _LATER_WORTH else None
            if (
                quote
                and self._cost(quote) <= _STORY_WORDS
                and not any(_retells(sentence, one) or _retells(one, sentence) for one in self._told)
            ):
                yield self._take(quote, topics.LATER)

    def _new(self, quote: Quote) -> list[Sentence]:
        return [one for one in (*quote.definitions, *quote.run) if one not in self._told]

    def _cost(self, quote: Quote) -> int:
        return sum(word_count(one.quotable) for one in self._new(quote))

    def _gain(self, quote: Quote) -> float:
        own = [self._at[one] for one in self._new(quote) if one in self._at]
        untold, gain = self._untold[own], 0.0
        for position, at in enumerate(own):
            gain += self._value[at] * untold[position]
            untold = untold * (1 - self._salience.same_point[at, own] * min(1, 2 * self._salience.point[at]))
        return gain / (self._cost(quote) + OVERHEAD)

    def _fits(self, quote: Quote) -> bool:
        if quote in self._said or self._words + self._cost(quote) > MOST_WORDS:
            return False
        return self._story.isdisjoint(quote.run) or len(self._story) + len(self._new(quote)) <= _STORY_SENTENCES

    def _fits_story(self, quote: Quote) -> bool:
        words = sum(word_count(one.quotable) for one in self._story) + self._cost(quote)
        is_short = len(self._story) + len(self._new(quote)) <= _STORY_SENTENCES
        return is_short and (words <= _STORY_WORDS or not self._story) and quote not in self._said

    def _take(self, quote: Quote, topic: str) -> Choice:
        if not self._story.isdisjoint(quote.run):
            self._story.update(quote.run)
        self._tell(self._new(quote))
        return Choice(quote, topic)

    def _tell(self, sentences: Sequence[Sentence]) -> None:
        self._told.update(sentences)
        self._said.update(one for one in self._quotes if any(_retells(one.core, old) for old in sentences))
        self._words += sum(word_count(one.quotable) for one in sentences)
        for at in (self._at[one] for one in sentences if one in self._at):
            self._untold *= 1 - self._salience.same_point[at] * min(1, 2 * self._salience.point[at])


_STORY_TOPICS = (topics.REASONS, topics.SEGMENTS, topics.EVENTS, topics.MEASURES)


def choose(reading: Reading, told: Sequence[Sentence], distortions: Sequence[LineItem]) -> list[Choice]:
    """Return the quotes, the most salient first. `told` are the sentences that the note has already."""
    chooser = _Chooser(reading, told, bool(distortions))
    story = [*chooser.story(), *(choice for item in distortions[:1] for choice in chooser.distortion(item))]
    return [*story, *chooser.rest(), *chooser.later(reading)]


def _is_news(sentence: Sentence) -> bool:
    """Whether it is no background, and if an event, one of the company's own."""
    if sentence.kind != "event":
        return sentence.chances["policy"] + sentence.chances["risk"] < _BACKGROUND
    own = _OURS | set(tokens(sentence.reading.example.company or "")[:1])
    return bool(sentence.amounts) or not own.isdisjoint(tokens(sentence.text))


def _can_open(quote: Quote) -> bool:
    first = quote.run[0]
    return (
        topics.topic_of(quote.run) in _STORY_TOPICS
        and first.kind not in ("policy", "risk")
        and not _goes_against(quote)
    )


def _goes_against(quote: Quote) -> bool:
    """Whether it moves revenue the other way than both revenue and earnings went, and so is a lesser reason."""
    first = quote.run[0]
    items = (first.reading.accounts.standard.get(name) for name in ("revenue", "net_income"))
    changes = (one.sign * (one.current.amount - one.prior.amount) for one in items if one and one.period and one.prior)
    moves = {1 if change > 0 else -1 for change in changes}
    directions = directions_in(first.main_clause)
    return "revenue" in key_words(first.main_clause) and len(moves) == len(directions) == 1 and moves != directions


def _repeats_the_table(quote: Quote) -> bool:
    """Whether it gives an item of the income statement or a segment's, and nothing on why that moved."""
    links = [one.link for one in quote.run if one.kind == "result"]
    in_table = (one.item and one.states and (one.item.statement == "income" or one.item.scope) for one in links)
    return len(links) == len(quote.run) and all(in_table)


def _is_a_general_reason(sentence: Sentence) -> bool:
    is_of_net_income = sentence.link.item is not None and sentence.link.item.is_a("net_income")
    is_general = not (label_pattern("one_time").search(sentence.text) or _NOT_GENERAL & key_words(sentence.text))
    return is_of_net_income and sentence.kind == "cause" and is_general


def _retells(new: Sentence, old: Sentence) -> bool:
    """Whether nearly all that a sentence says, by its words and its figures, is in another."""
    words = key_words(new.text)
    shared = len(words & key_words(old.text)) / (len(words) or 1)
    if shared < _SAME_FIGURES_REPEAT:
        return False
    if not (figures := {stated(one) for one in new.amounts}):
        return shared >= REPEATS and new.scope == old.scope
    return 2 * len(figures & {stated(one) for one in old.amounts}) > len(figures)
