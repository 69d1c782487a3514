"""What `score` and `benchmark` return, and how it is printed."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from findsum.display.text_tables import escape_markdown
from findsum.metrics.score_table import Estimate, one_systems_table, score_table
from findsum.metrics.scoring import HEADINGS, too_few

LEVEL = 0.05


@dataclass(frozen=True, slots=True)
class Scores:
    """One system's scores, times 100, by the metric's name, such as "rouge2" or "ns". `print` shows them as a table."""

    means: dict[str, float]
    intervals: dict[str, tuple[float, float]]  # 95%, by a bootstrap over companies.
    p_values: dict[str, float] | None  # Against a benchmark's baseline. None for the baseline, and from `score`.
    rows: list[dict[str, Any]] = field(repr=False)  # Each row's `id`, `company_id`, `prediction` and scores.
    companies: int
    signature: str

    def __str__(self) -> str:
        return scores_text(self, "text")


@dataclass(frozen=True, slots=True)
class Benchmark(Mapping[str, Scores]):
    """The `Scores` of several systems on the same rows, by the system's name. `print` shows them as a table."""

    _systems: dict[str, Scores]
    baseline: str

    def __getitem__(self, name: str) -> Scores:
        return self._systems[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._systems)

    def __len__(self) -> int:
        return len(self._systems)

    def __str__(self) -> str:
        return self._text("text")

    @property
    def markdown(self) -> str:
        return self._text("markdown")

    def _text(self, style: str) -> str:
        signature = self[self.baseline].signature
        return f"{comparison_table(self, style)}\n\n{legend(self.baseline, style)}\n\n{signature}"


def estimates_of(scores: Scores) -> dict[str, Estimate]:
    return {name: Estimate(mean, *scores.intervals[name]) for name, mean in scores.means.items()}


def scores_text(scores: Scores, style: str) -> str:
    """Return one system's table, with its signature. `style` is "text" or "markdown"."""
    table = one_systems_table(_by_heading(scores), style)
    return f"{with_warnings(table, too_few(scores.companies))}\n\n{scores.signature}"


def comparison_table(results: Benchmark, style: str) -> str:
    """Return a row for each system, with a star on each score that differs from the baseline's."""
    shown = {name: escape_markdown(name) if style == "markdown" else name for name in results}
    rows = {shown[name]: _by_heading(scores) for name, scores in results.items()}
    marked = {
        (shown[name], HEADINGS[metric])
        for name, scores in results.items()
        for metric, p_value in (scores.p_values or {}).items()
        if p_value < LEVEL
    }
    return with_warnings(score_table("model", rows, style, marked), too_few(results[results.baseline].companies))


def legend(baseline: str, style: str) -> str:
    star, name = (r"\*", escape_markdown(baseline)) if style == "markdown" else ("*", baseline)
    return f"Mean [95% interval]. {star} differs from {name} (paired bootstrap, p < {LEVEL})."


def with_warnings(table: str, warnings: list[str]) -> str:
    """Return the table with the warnings under it, so that they are copied with it."""
    return "\n\n".join((table, *(f"Warning: {warning}." for warning in warnings)))


def _by_heading(scores: Scores) -> dict[str, Estimate]:
    return {HEADINGS[name]: estimate for name, estimate in estimates_of(scores).items()}
