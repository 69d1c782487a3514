"""Summarize SEC 10-K filings with no invented number, and build and score the FINDSum dataset."""

from pathlib import Path

from findsum.checking.checker import check
from findsum.checking.numbers import Number, Source
from findsum.errors import FindsumError
from findsum.filings.reader import read_filing
from findsum.models.base import Summarizer
from findsum.models.loading import load_summarizer
from findsum.models.narrative.base import Extractor, Narrative
from findsum.models.narrative.loading import load_extractor
from findsum.models.summary import Summary
from findsum.records import Cell, Filing, Table

__version__ = "0.1.0"
__all__ = [
    "NUMBER_METRICS",
    "Cell",
    "Extractor",
    "Filing",
    "FindsumError",
    "Narrative",
    "Number",
    "Source",
    "Summarizer",
    "Summary",
    "Table",
    "check",
    "load_extractor",
    "load_summarizer",
    "read_filing",
]

NUMBER_METRICS = str(Path(__file__).parent / "metrics" / "number_metrics")
"""The folder of the NP, NC and NS module, for `evaluate.load`."""
