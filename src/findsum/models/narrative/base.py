"""The interface of everything that finds a report's narrative, and what it gives."""

import os
import re
from abc import ABC, abstractmethod
from bisect import bisect_right
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from findsum.filings.uk_reports import Report, read_report

MOST_WORDS = 1000  # The shared task's limit.
WORD = re.compile(r"\S+")

_NARRATIVE_TITLE = re.compile(r"(?i)chair|chief executive|\bCEO|review|letter")
_TITLE_WORDS = 6
_NEAR_TITLE = 100
_LONGEST_NARRATIVE = 3000


@dataclass(frozen=True, slots=True)
class Narrative:
    """`text` is the report's own, white space and all. `words`, `lines` and `pages` are its first and last, from 1.

    Only a PDF has pages.
    """

    text: str
    words: tuple[int, int]
    lines: tuple[int, int]
    pages: tuple[int, int] | None


class Extractor(ABC):
    def extract(self, path: str | os.PathLike[str]) -> Narrative:
        """From a PDF or a text file."""
        report = read_report(Path(path))
        return passage(report, _from_title(report, self._span(report)))

    @abstractmethod
    def _span(self, report: Report) -> range:
        """Of the report's words."""


def _from_title(report: Report, span: range) -> range:
    """Return the span moved back to a PDF's title, if it starts just under one, or within a statement or a review."""
    start = max((title for title in report.sections if title <= span.start), default=None)
    if start is None:
        return span
    words = [word[0] for word in islice(WORD.finditer(report.text), start, start + MOST_WORDS)]
    is_narrative = _NARRATIVE_TITLE.search(" ".join(words[:_TITLE_WORDS]))
    if span.start - start > (_LONGEST_NARRATIVE if is_narrative else _NEAR_TITLE):
        return span
    if span.stop - start <= MOST_WORDS:
        return range(start, span.stop)
    stops = (count for count, word in enumerate(words, 1) if count > MOST_WORDS // 2 and ends_sentence(word))
    return range(start, start + max(stops, default=len(words)))


def ends_sentence(word: str) -> bool:
    return word.rstrip("”\"’')").endswith((".", "?", "!"))


def passage(report: Report, span: range) -> Narrative:
    text = report.text
    words = list(islice(WORD.finditer(text), span.start, span.stop))
    start, end = words[0].start(), words[-1].end()
    return Narrative(
        text[start:end],
        (span.start + 1, span.start + len(words)),
        (text.count("\n", 0, start) + 1, text.count("\n", 0, end) + 1),
        (bisect_right(report.pages, start), bisect_right(report.pages, end - 1)) if report.pages else None,
    )
