"""The note of a hidden section: the figures and quotes that management's own is likeliest to have."""

from findsum.errors import FindsumError
from findsum.models.grounded.alerts import alerts
from findsum.models.grounded.figure_choice import choose_figures
from findsum.models.grounded.layout import Note
from findsum.models.grounded.quotes import Coverage, quotes_of
from findsum.models.summary import Block, join, quoted
from findsum.selection.document import Document
from findsum.selection.features import Lexicons
from findsum.selection.selectors import Prediction

# Tuned on held-out companies, none from test.
FIGURE_SHARE = 0.7
LENGTH_FACTOR = 1.05
LEAST_WORDS = 300


def write_note(document: Document, prediction: Prediction, lexicons: Lexicons, words: int | None) -> list[Block]:
    """Alerts and the essential lines come first, then the likeliest figures, then quotes while words remain."""
    budget = words or max(LEAST_WORDS, round(LENGTH_FACTOR * prediction.words))
    grave = [join(" ", (quoted(one.quotable or one.text, one.segment) for one in run)) for run in alerts(document)]
    choices, threshold = choose_figures(document, prediction.figures, in_full=False)
    quotes = quotes_of(document, prediction)
    if not (grave or choices or any(quote.numbers for quote in quotes)):
        return []
    note = Note(document, grave)
    for choice in choices:
        if choice.essential or choice.gain > 0:
            note.try_line(choice, choices, budget if choice.essential else budget * FIGURE_SHARE)
    coverage = Coverage(lexicons, document, threshold)
    coverage.add("\n".join(block.content.text for block in note.blocks()))
    for quote in coverage.best_first(quotes):
        if note.try_quote(quote, budget):
            coverage.add(quote.content.text)
    for choice in choices:
        if choice.gain > 0 or words or not note.lines:
            note.try_line(choice, choices, budget)
    blocks = note.blocks()
    if len(blocks) == 1 and words:
        raise FindsumError(f"{words} words are too few for a title and one sentence")
    return blocks if len(blocks) > 1 else []
