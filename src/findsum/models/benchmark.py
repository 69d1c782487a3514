"""The paper's Table 3: summarizers on one split, with intervals and a paired test against a baseline."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from findsum.dataset.rows import Pair
from findsum.language.sentences import word_count
from findsum.metrics.score_table import Estimate
from findsum.metrics.scoring import METRICS, Scorer, estimates, p_values
from findsum.models.base import Summarizer, summarize_example
from findsum.models.grounded import Grounded
from findsum.models.grounded.note import write_note
from findsum.models.loading import load_summarizer
from findsum.models.summary import Summary
from findsum.selection.document import Document
from findsum.selection.salience import passage_overlap, stated_figures
from findsum.selection.selectors import Prediction, Selectors

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, slots=True)
class System:
    write: Callable[[Pair], Summary]
    only: str | None = None  # The one section that a checkpoint knows.

    @classmethod
    def of(cls, summarizer: Summarizer, **changes: Any) -> "System":
        """`changes` are made to each example, such as `tables=()`."""
        return cls(lambda pair: summarize_example(summarizer, replace(pair.example, **changes)), summarizer._only)


@dataclass(frozen=True, slots=True)
class Result:
    scores: dict[str, Estimate]
    p_values: dict[str, float] | None  # None for the baseline itself.


def make_system(name: str, selectors: Mapping[str, Selectors]) -> System:
    grounded = Grounded(lambda: selectors)
    variants = {
        "grounded": System.of(grounded),
        "grounded-no-tables": System.of(grounded, tables=()),
        "grounded-no-text": System.of(grounded, segments=()),
        "oracle": System(lambda pair: _oracle(pair, selectors[pair.example.section])),
    }
    return variants.get(name) or System.of(load_summarizer(name))


def compare(pairs: Iterable[Pair], systems: Mapping[str, System], baseline: str, dates: bool) -> dict[str, Result]:
    scores: dict[str, list[list[float]]] = {name: [] for name in systems}
    companies = []
    for pair in pairs:
        scorer = Scorer(pair, dates)
        companies.append(pair.company_id)
        for name, system in systems.items():
            scores[name].append(scorer(system.write(pair).text))
    return {
        name: Result(
            estimates(own, companies), None if name == baseline else p_values(own, scores[baseline], companies)
        )
        for name, own in scores.items()
    }


def _oracle(pair: Pair, selectors: Selectors) -> Summary:
    """`grounded`, with its rankers' guesses replaced by the truth. It reads the reference, so it is only a ceiling."""
    document = Document(pair.example)
    overlap, numbers = passage_overlap(document, pair.reference)
    figures = stated_figures(document, pair.reference).astype(np.float32)
    truth = Prediction(figures, overlap, np.nan_to_num(numbers), word_count(pair.reference))
    return Summary(tuple(write_note(document, truth, selectors.lexicons, None)))


def chart(results: Mapping[str, Mapping[str, Result]], metrics: Sequence[str] = ("rouge1", "rouge2", "ns")) -> "Figure":
    from matplotlib.figure import Figure

    height = sum(0.9 + 0.3 * len(systems) for systems in results.values())
    figure = Figure(figsize=(10, height), layout="constrained")
    panels = figure.subplots(len(results), len(metrics), sharey="row", sharex="col", squeeze=False)
    for row, (section, systems) in zip(panels, results.items(), strict=True):
        for axes, metric in zip(row, metrics, strict=True):
            scores = [result.scores[metric] for result in systems.values()]
            errors = [[max(0, one.mean - one.low) for one in scores], [max(0, one.high - one.mean) for one in scores]]
            colors = ["#0072b2" if name == "grounded" else "#b8c2cc" for name in systems]
            bars = axes.barh(
                [name.replace("$", r"\$") for name in systems], [one.mean for one in scores], xerr=errors, color=colors
            )
            axes.bar_label(bars, fmt="%.1f", padding=3, fontsize=8)
            axes.set_title(f"{section}: {METRICS[metric]}", fontsize=10)
            axes.margins(x=0.15)
            axes.spines[["top", "right"]].set_visible(False)
        row[0].invert_yaxis()
    return figure
