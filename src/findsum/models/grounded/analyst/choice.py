"""Which quotes a note makes: the period's story, and then those that add most new points for their words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from findsum.facts.concepts import label_pattern, terms_of
from findsum.facts.items import LineItem
from findsum.language.lexicon import directions_in
from findsum.language.sentences import tokens, word_count
from findsum.language.terms import key_words
from findsum.models.grounded.analyst import topics
from findsum.models.grounded.analyst.drivers import change_of, distortions, drivers
from findsum.models.grounded.analyst.quotes import Quote, quote_of
from findsum.models.grounded.analyst.sources import Sources
from findsum.reading.dating import is_after_the_period
from findsum.reading.links import states_its_size
from findsum.reading.reading import Reading
from findsum.reading.sentence import Sentence
from findsum.selection.document import stated
from findsum.selection.points import salience_of

# Tuned on the validation labels.
MAIN_WEIGHT = 1.0
LEAST_GAIN = 0.0024  # Expected points for a word.
LEAST_POINT = 0.12
LEAST_WORTH = 0.3
MOST_WORDS = 730
OVERHEAD = 8  # Words that a quote is charged besides its own: its label, and its reader's change of subject.
REPEATS = 0.75  # The share of a sentence's words that another has.
_SAME_FIGURES_REPEAT = 0.4

_NOT_GENERAL = key_words("tax discontinued gain charge")
_OURS = {"we", "our", "us", "company", "board"}
_BACKGROUND = 0.5
_TRIED = 70
_STORY_SENTENCES = 3
_SUBJECT_WORDS = 12
_STORY_WORDS = 110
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
        # Beside a large one-time item, a general reason for net income would pass for the main one.
        best = [one for one in best if _is_news(one) and not (distorted and _is_a_general_reason(one))]
        self._usable = [quote for one in best if (quote := quote_of(one)) and not _repeats_the_table(quote)]
        least = min(LEAST_POINT, 0.5 * salience.point.max(initial=0))
        likely = (one for one in self._usable if salience.point[self._at[one.core]] >= least)
        self._quotes = [one for one in likely if one.core.chances["worth"] >= LEAST_WORTH]
        self._said = set[Quote]()  # Those that would only repeat what has been told.
        self._tell(told)

    def story(self) -> Iterator[Choice]:
        """Yield the quote that is likeliest to tell the period's story."""
        if quotes := [one for one in self._quotes if _can_open(one) and one not in self._said]:
            short = [one for one in quotes if len(self._new(one)) <= _STORY_SENTENCES] or quotes
            best = max(short, key=lambda one: self._salience.story[self._at[one.core]] / (1 + self._cost(one) / 300))
            self._story.update(self._new(best))
            yield self._take(best, topics.STORY)

    def reason(self, items: Sequence[LineItem], in_story: bool) -> Iterator[Choice]:
        """Yield management's best account of the first of the items that it explains, unless one has been taken."""
        for item in items:
            quotes = [one for one in self._usable if _explains(one, item) or _sizes_up(one, item)]
            if any(one.core in self._told for one in quotes):
                return
            if quotes := [one for one in quotes if self._fits(one) and self._cost(one) <= _STORY_WORDS]:
                best = max(quotes, key=self._gain)
                opens = in_story and len(self._story) + len(self._new(best)) <= _STORY_SENTENCES
                self._story.update(best.run if opens else ())
                yield self._take(best, topics.STORY if opens else topics.topic_of(best.run))
                return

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

    def _take(self, quote: Quote, topic: str) -> Choice:
        if not self._story.isdisjoint(quote.run):
            self._story.update(quote.run)
        self._tell(self._new(quote))
        return Choice(quote, topic)

    def _tell(self, sentences: Sequence[Sentence]) -> None:
        self._told.update(sentences)
        self._said.update(one for one in self._usable if any(_retells(one.core, old) for old in sentences))
        self._words += sum(word_count(one.quotable) for one in sentences)
        for at in (self._at[one] for one in sentences if one in self._at):
            self._untold *= 1 - self._salience.same_point[at] * min(1, 2 * self._salience.point[at])


_STORY_TOPICS = (topics.REASONS, topics.SEGMENTS, topics.EVENTS, topics.MEASURES)


def choose(sources: Sources, told: Sequence[Sentence]) -> list[Choice]:
    """Return the quotes, the most salient first. `told` are the sentences that the note has already.

    Whatever else it tells, a note says why earnings and revenue moved, and what moved most.
    """

    def items(*concepts: str) -> list[LineItem]:
        return list(filter(None, map(sources.item, concepts)))

    unusual = distortions(sources)
    chooser = _Chooser(sources.reading, told, bool(unusual))
    costs = sorted((one for one in drivers(sources) if "revenue" not in key_words(one.name.plus)), key=change_of)
    profits = sorted((one.profit for one in sources.segments if one.profit), key=change_of)
    return [
        *chooser.story(),
        *chooser.reason(unusual[:1], in_story=True),
        *chooser.reason(items("net_income", "operating_income", "pretax_income", "gross_margin"), in_story=True),
        *chooser.reason(items("revenue", "net_interest_income"), in_story=True),
        *chooser.reason(costs[-1:], in_story=False),
        *chooser.reason(profits[-1:], in_story=False),
        *chooser.rest(),
        *chooser.later(sources.reading),
    ]


def _sizes_up(quote: Quote, item: LineItem) -> bool:
    """Whether it gives the amount of a one-time item, which is its own reason."""
    return label_pattern("one_time").search(item.name.plus) is not None and states_its_size(quote.core, item)


def _is_news(sentence: Sentence) -> bool:
    """Whether it is no background, and if an event, one of the company's own."""
    if sentence.kind != "event":
        return sentence.chances["policy"] + sentence.chances["risk"] < _BACKGROUND
    own = _OURS | set(tokens(sentence.reading.example.company or "")[:1])
    return bool(sentence.scope) or sentence.place == "liquidity" or not own.isdisjoint(tokens(sentence.text))


def _can_open(quote: Quote) -> bool:
    first = quote.run[0]
    if first.link.item and first.link.item.statement in ("balance", "cash_flow") and first.kind != "event":
        return False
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
    """Whether it gives a figure that the tables have, and nothing on why that moved."""
    item = quote.run[0].link.item if quote.run[0].link.states else None
    in_table = item and (item.statement == "income" or item.scope or item.is_a("operating_cash_flow", "total_debt"))
    in_table = in_table or (item and item.is_a("cash") and len(quote.run[0].amounts) == 1)
    return bool(in_table) and all(one.kind == "result" for one in quote.run)


def _explains(quote: Quote, item: LineItem) -> bool:
    """Whether it says why an item moved."""
    first = quote.run[0]
    term = item.concept.term if item.concept and not (item.scope or first.scope or first.link.item) else None
    is_named = first.link.item is item or (
        term and term in terms_of(" ".join(first.main_clause.split()[:_SUBJECT_WORDS]))
    )
    is_current = topics.topic_of(quote.run) not in (topics.YEAR_TO_DATE, topics.GUIDANCE)
    return bool(is_named) and is_current and not first.link.at_odds and any(one.kind == "cause" for one in quote.run)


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
