"""A benchmark as bar charts."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from findsum.metrics.results import Benchmark, estimates_of
from findsum.metrics.scoring import METRICS

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def chart(results: Mapping[str, Benchmark], metrics: Sequence[str] = ("rouge1", "rouge2", "ns")) -> "Figure":
    """Return a row of panels for each section, and a panel for each metric."""
    from matplotlib.figure import Figure

    height = sum(0.9 + 0.3 * len(systems) for systems in results.values())
    figure = Figure(figsize=(10, height), layout="constrained")
    panels = figure.subplots(len(results), len(metrics), sharey="row", sharex="col", squeeze=False)
    for row, (section, systems) in zip(panels, results.items(), strict=True):
        for axes, metric in zip(row, metrics, strict=True):
            scores = [estimates_of(result)[metric] for result in systems.values()]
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
