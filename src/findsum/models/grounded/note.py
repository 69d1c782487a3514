"""Fill a note's words with figures and quotes."""

import heapq
from collections import Counter

import numpy as np

from findsum.errors import FindsumError
from findsum.facts.prose_unit import prose_power
from findsum.models.grounded.alerts import alerts
from findsum.models.grounded.figure_choice import choose_figures
from findsum.models.grounded.layout import Note
from findsum.models.grounded.quotes import Coverage, Quote, quotes_of
from findsum.models.summary import Block
from findsum.selection.document import Document, figure_stated, stated
from findsum.selection.features import Lexicons
from findsum.selection.selectors import Prediction
from findsum.selection.vocabulary import Floats

# Tuned on held-out companies, none from test.
FIGURE_SHARE = 0.7
LENGTH_FACTOR = 1.05
LEAST_WORDS = 300

_FIGURE_SHARE_WITH_PROSE = 0.4
_WORDS_WITH_PROSE = 500
_EACH_FURTHER = 0.7  # What each quote on a topic leaves of the next one's worth.


def write_note(
    document: Document, prediction: Prediction, lexicons: Lexicons, words: int | None, earlier: str
) -> list[Block]:
    """Alerts and the essential lines come first, then the likeliest figures, then quotes while words remain."""
    example = document.example
    has_prose = document.has_section
    usual = max(LEAST_WORDS, round(LENGTH_FACTOR * prediction.words))
    budget = words or (min(usual, _WORDS_WITH_PROSE) if has_prose else usual)
    grave = [alert for alert in alerts(document.passages, document.calendar) if alert.text not in earlier]
    chances = _with_prose(document, prediction.figures) if has_prose else prediction.figures
    choices, threshold = choose_figures(document, chances, in_full=example.hidden != example.section)
    power = prose_power(document)
    quotes = quotes_of(document, prediction, power)
    if not (grave or choices or any(quote.numbers or has_prose for quote in quotes)):
        return []
    note = Note(document, grave, power)
    for_figures = budget * (_FIGURE_SHARE_WITH_PROSE if has_prose else FIGURE_SHARE)
    for choice in choices:
        if choice.essential or choice.gain > 0:
            note.try_line(choice, choices, budget if choice.essential else for_figures)
    said = Coverage(lexicons, document, 0 if has_prose else threshold)
    said.add(earlier, counts=False)
    said.add("\n".join(block.content.text for block in note.blocks()))
    _add_quotes(note, quotes, said, budget, has_prose)
    for choice in choices:
        if choice.gain > 0 or words or not note.lines:
            note.try_line(choice, choices, budget)
    blocks = note.blocks()
    if len(blocks) == 1 and words:
        raise FindsumError(f"{words} words are too few for a title and one sentence")
    return blocks if len(blocks) > 1 else []


def _with_prose(document: Document, chances: Floats) -> Floats:
    """No need to guess what management states where its words can be read."""
    pairs = zip(document.passages, document.quantities, strict=True)
    written = {
        stated(one)
        for passage, found in pairs
        if passage.place == document.example.section
        for one in found
        if one.digits > 1
    }
    is_written = np.array([figure_stated(figure) in written for figure in document.figures], bool)
    raised: Floats = np.where(is_written, np.sqrt(chances), chances).astype(np.float32)
    return raised


def _add_quotes(note: Note, quotes: list[Quote], said: Coverage, budget: int, has_prose: bool) -> None:
    """Greedily. A gain only falls as the note grows, so one is worked out anew only when it reaches the top."""

    by_topic: Counter[str] = Counter()

    def rank(quote: Quote) -> tuple[bool, float, int]:
        crowding = _EACH_FURTHER ** by_topic[quote.topic] if has_prose else 1
        return not (has_prose and quote.link.item in note.lines), -said.gain(quote) * crowding, quote.index

    heap = [(rank(quote), quote) for quote in quotes]
    heapq.heapify(heap)
    while heap:
        _, quote = heapq.heappop(heap)
        now = rank(quote)
        if heap and now > heap[0][0]:
            heapq.heappush(heap, (now, quote))
        elif now[1] < 0 and not said.repeats(quote) and note.try_quote(quote, budget):
            said.add(quote.content.text)
            by_topic[quote.topic] += 1
