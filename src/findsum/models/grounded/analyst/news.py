"""What management says that it did not say a year ago, and that the rest of the note has not told."""

from collections.abc import Sequence

import numpy as np

from findsum.language.lexicon import COMPARES
from findsum.language.sentences import word_count
from findsum.models.draft.twins import Twins
from findsum.models.grounded.analyst import topics
from findsum.models.grounded.analyst.choice import Choice
from findsum.models.grounded.analyst.quotes import quote_of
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


def news(reading: Reading, previous: Reading, told: Sequence[Sentence]) -> list[Choice]:
    """Return quotes that have no twin anywhere in last year's filing, the most salient first."""
    salience, earlier = salience_of(reading), Twins(previous.sentences)
    places = {sentence: at for at, sentence in enumerate(salience.sentences)}
    said, found = [places[one] for one in told if one in places], list[Choice]()
    for at in np.argsort(-salience.point, kind="stable")[:_TRIED]:
        sentence = salience.sentences[at]
        is_routine = _is_routine(sentence) or sentence.chances["worth"] < _LEAST_WORTH
        is_told = salience.same_point[at, said].max(initial=0) > _SAME_POINT
        if salience.point[at] < _LEAST_POINT or is_routine or is_told or earlier.of(sentence, _TWIN):
            continue
        quote = quote_of(sentence)
        if not quote or any(places.get(one) in said or _is_routine(one) for one in quote.run):
            continue
        topic = topics.NEW["roo" if topics.topic_of(quote.run) in topics.ORDER["roo"] else "liquidity"]
        if (
            sum(one.topic == topic for one in found) < _MOST
            and sum(word_count(one.text) for one in quote.run) <= _LONGEST
        ):
            found.append(Choice(quote, topic))
            said += (places[one] for one in quote.run if one in places)
    return found


def _is_routine(sentence: Sentence) -> bool:
    """Whether it tells how a line moved. That is new every year."""
    is_a_move = COMPARES.search(sentence.main_clause) or sentence.link.states
    return sentence.kind == "result" or (sentence.kind == "cause" and bool(is_a_move))
