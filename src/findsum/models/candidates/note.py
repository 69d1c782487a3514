"""The candidates of the paper's task: the likeliest facts and quotes of `grounded`, which then writes."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from findsum.models.candidates import Candidate, Slate
from findsum.models.grounded.figure_choice import choose_figures, expected_share
from findsum.models.grounded.note import write_note
from findsum.models.grounded.period_names import PeriodNames
from findsum.models.grounded.quotes import Coverage, Quote, quotes_of
from findsum.models.prompts import fact_line
from findsum.models.summary import Block
from findsum.selection.document import Document
from findsum.selection.selectors import Selectors

_OF_EACH_KIND = 24


class NoteSlate(Slate):
    def __init__(self, document: Document, selectors: Selectors) -> None:
        self._document, self._lexicons = document, selectors.lexicons
        self._prediction = prediction = selectors.predict(document)
        choices, threshold = choose_figures(document, prediction.figures, in_full=False)
        periods, chances = PeriodNames(document), dict(zip(document.figures, prediction.figures.tolist(), strict=True))
        self._choices = [one for one in choices if one.item.names][:_OF_EACH_KIND]
        self.candidates = [
            Candidate(
                "fact",
                " ".join(figure.text for figure in one.told.values()),
                expected_share(one, chances),
                fact_line(one, periods),
            )
            for one in self._choices
        ]
        coverage, self._quotes = Coverage(self._lexicons, document, threshold), list[Quote]()
        for quote in islice(coverage.best_first(quotes_of(document, prediction)), _OF_EACH_KIND):
            coverage.add(quote.content.text)
            self._quotes.append(quote)
            expected = (quote.promise + quote.number_chance) / 2 if quote.numbers else quote.promise
            self.candidates.append(Candidate("quote", quote.content.text, expected))

    def blocks(self, ratings: Sequence[float], words: int | None) -> list[Block]:
        """Each candidate's chances are scaled by how far its rating is from the guess that the network was shown."""
        scales = [10 * rating / (one.tenths + 0.5) for one, rating in zip(self.candidates, ratings, strict=True)]
        of_items = {choice.item: scale for choice, scale in zip(self._choices, scales, strict=False)}
        of_figures = np.array([of_items.get(one.item, 1) for one in self._document.figures], np.float32)
        of_passages = np.ones_like(self._prediction.passages)
        of_passages[[quote.index for quote in self._quotes]] = scales[len(self._choices) :]
        prediction = replace(
            self._prediction,
            figures=np.minimum(1, self._prediction.figures * of_figures),
            passages=np.minimum(1, self._prediction.passages * of_passages),
            passage_numbers=np.minimum(1, self._prediction.passage_numbers * of_passages),
        )
        return write_note(self._document, prediction, self._lexicons, words)
