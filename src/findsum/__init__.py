"""Summarize SEC 10-K and 10-Q filings with no invented number, and build and score the FINDSum dataset."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from findsum.errors import FindsumError
from findsum.records import Cell, Filing, Table

if TYPE_CHECKING:
    from findsum.checking.checker import check
    from findsum.checking.numbers import Number, Source
    from findsum.dataset.statements import read_facts
    from findsum.filings.reader import read_filing
    from findsum.metrics.results import Benchmark, Scores
    from findsum.models.base import Summarizer
    from findsum.models.benchmark import benchmark, score
    from findsum.models.loading import load_summarizer
    from findsum.models.narrative.base import Extractor, Narrative
    from findsum.models.narrative.loading import load_extractor
    from findsum.models.summary import Summary

__version__ = "0.1.0"
__all__ = [
    "NUMBER_METRICS",
    "Benchmark",
    "Cell",
    "Extractor",
    "Filing",
    "FindsumError",
    "Narrative",
    "Number",
    "Scores",
    "Source",
    "Summarizer",
    "Summary",
    "Table",
    "benchmark",
    "check",
    "load_extractor",
    "load_summarizer",
    "read_facts",
    "read_filing",
    "score",
]

NUMBER_METRICS = str(Path(__file__).parent / "metrics" / "number_metrics")
"""The folder of the NP, NC and NS module, for `evaluate.load`."""

# Each name is imported when it is first used, so that a command loads only what it needs.
_MODULES = {
    "Benchmark": "metrics.results",
    "Extractor": "models.narrative.base",
    "Narrative": "models.narrative.base",
    "Number": "checking.numbers",
    "Scores": "metrics.results",
    "Source": "checking.numbers",
    "Summarizer": "models.base",
    "Summary": "models.summary",
    "benchmark": "models.benchmark",
    "check": "checking.checker",
    "load_extractor": "models.narrative.loading",
    "load_summarizer": "models.loading",
    "read_facts": "dataset.statements",
    "read_filing": "filings.reader",
    "score": "models.benchmark",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'findsum' has no attribute {name!r}")
        return getattr(import_module(f"findsum.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
