"""What management says that it did not say a year ago."""

from collections.abc import Sequence

import numpy as np

from findsum.language.lexicon import COMPARES
from findsum.language.sentences import word_count
from findsum.models.draft.twins import Twins
from findsum.models.grounded.analyst import topics
from findsum.models.grounded.analyst.choice import Choice
from findsum.models.grounded.analyst.quotes import Quote, quote_of
from findsum.reading.reading import Reading
from findsum.reading.sentence import Sentence
from findsum.selection.points import salience_of

_TWIN = 0.4
_TRIED = 120
_LEAST_POINT = 0.03
_LEAST_WORTH = 0.3
_SAME_POINT = 0.5
_MOST = 3  # For each section.
_LONGEST = 80  # Words.


def with_news(reading: Reading, previous: Reading, choices: Sequence[Choice]) -> list[Choice]:
    """Return the note's quotes, with the most salient of those that last year's filing lacks under their own topic.

    Where too few of them are new, others are added.
    """
    earlier, found = Twins(previous.sentences), list(choices)

    def as_news(quote: Quote) -> Choice | None:
        topic = topics.NEW["roo" if topics.topic_of(quote.run) in topics.ORDER["roo"] else "liquidity"]
        has_room = sum(one.topic == topic for one in found) < _MOST
        is_new = has_room and not any(map(_is_routine, quote.run)) and not earlier.of(quote.core, _TWIN)
        return Choice(quote, topic) if is_new else None

    for at, choice in enumerate(choices):
        found[at] = choice if choice.topic in (topics.STORY, topics.LATER) else as_news(choice.quote) or choice
    salience = salience_of(reading)
    places = {sentence: at for at, sentence in enumerate(salience.sentences)}
    for at in np.argsort(-salience.point, kind="stable")[:_TRIED]:
        sentence, told = (
            salience.sentences[at],
            [places[one] for own in found for one in own.quote.run if one in places],
        )
        is_salient = salience.point[at] >= _LEAST_POINT and sentence.chances["worth"] >= _LEAST_WORTH
        quote = (
            quote_of(sentence) if is_salient and salience.same_point[at, told].max(initial=0) < _SAME_POINT else None
        )
        if quote and all(places.get(one) not in told for one in quote.run) and _length(quote) <= _LONGEST:
            found += filter(None, [as_news(quote)])
    return found


def _length(quote: Quote) -> int:
    return sum(word_count(one.text) for one in quote.run)


def _is_routine(sentence: Sentence) -> bool:
    """Whether it tells how a line moved. That is new every year."""
    is_a_move = COMPARES.search(sentence.main_clause) or sentence.link.states
    return sentence.kind == "result" or (sentence.kind == "cause" and bool(is_a_move))
