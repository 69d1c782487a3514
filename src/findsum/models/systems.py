"""A system in a table of scores: anything that gives a summary for a dataset's row."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from findsum.dataset.example import Row
from findsum.dataset.previous import COLUMN
from findsum.dataset.rows import Pair, completed
from findsum.errors import FindsumError
from findsum.language.sentences import word_count
from findsum.metrics.predictions import normalized
from findsum.models.base import Summarizer, summarize_example
from findsum.models.grounded import Grounded
from findsum.models.grounded.note import write_note
from findsum.models.loading import load_summarizer
from findsum.models.summary import Summary
from findsum.selection.document import Document
from findsum.selection.salience import passage_overlap, stated_figures
from findsum.selection.selectors import Prediction, Selectors


@dataclass(frozen=True, slots=True)
class System:
    write: Callable[[Pair, Row], str]  # It gets one row in both forms: read, and as it is stored.
    only: str | None = None  # The one section that it has summaries of.

    @classmethod
    def of(cls, summarizer: Summarizer, **changes: Any) -> "System":
        """Return a summarizer's system. `changes` are made to each example, such as `tables=()`."""

        def write(pair: Pair, row: Row) -> str:
            previous = _previous("this checkpoint", row) if summarizer._needs_previous else None
            return summarize_example(summarizer, replace(pair.example, **changes), previous).text

        return cls(write, summarizer._only)

    @classmethod
    def of_texts(cls, texts: Mapping[str, str], section: str) -> "System":
        """Return the system of summaries that are already written, by their row's id."""
        return cls(lambda pair, _: texts[pair.id], section)

    @classmethod
    def of_function(cls, name: str, function: Callable[[dict[str, Any]], object]) -> "System":
        """Return the system of a user's function, which gets each row as `load_dataset` gives it."""

        def write(pair: Pair, row: Row) -> str:
            written = function(completed(row, pair.example.section))
            if not isinstance(written, str | Summary):
                raise FindsumError(
                    f"{name}: the summary of the row {pair.id} is a {type(written).__name__}, not a text"
                )
            return normalized(written) if isinstance(written, str) else written.text

        return cls(write)


def make_system(name: str, selectors: Callable[[], Mapping[str, Selectors]]) -> System:
    """Return the system of anything that `load_summarizer` takes, of a variant of `grounded` or of last year."""
    grounded = Grounded(selectors)
    variants = {
        "grounded": System.of(grounded),
        "grounded-no-tables": System.of(grounded, tables=()),
        "grounded-no-text": System.of(grounded, segments=()),
        "last-year": System(lambda _, row: _previous(name, row)),
        "draft": System(lambda _, row: grounded.summarize(row, previous=_previous(name, row)).text),
        "oracle": System(lambda pair, _: _oracle(pair, selectors()[pair.example.section]).text),
    }
    return variants.get(name) or System.of(load_summarizer(name))


def _previous(name: str, row: Row) -> str:
    if not row.get(COLUMN):
        raise FindsumError(f"{name} reads last year's summary, so it needs --previous (in Python, previous=True)")
    return str(row[COLUMN])


def _oracle(pair: Pair, selectors: Selectors) -> Summary:
    """Return `grounded`'s summary, with the selectors' guesses replaced by what the reference really has."""
    document = Document(pair.example)
    overlap, numbers = passage_overlap(document, pair.reference)
    figures = stated_figures(document, pair.reference).astype(np.float32)
    truth = Prediction(figures, overlap, np.nan_to_num(numbers), word_count(pair.reference))
    return Summary(tuple(write_note(document, truth, selectors.lexicons, None)))
