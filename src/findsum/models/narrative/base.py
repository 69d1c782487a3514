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
        return passage(report, self._span(report))

    @abstractmethod
    def _span(self, report: Report) -> range:
        """Of the report's words."""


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
