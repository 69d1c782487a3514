"""The paper's Tables 1 and 2 and Figure 3, for a built dataset."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from findsum.dataset.example import prose_words
from findsum.dataset.rows import Pair
from findsum.language.sentences import sentences, tokens, word_count
from findsum.metrics.number_metrics.number_sets import numbers_in
from findsum.records import TABLE_TOKEN

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TABLE_1 = {
    "input_words": "Words (Doc)",
    "input_sentences": "Sents (Doc)",
    "summary_words": "Words (Sum)",
    "summary_sentences": "Sents (Sum)",
    "summary_numbers": "Num (Sum)",
    "covered_numbers": "% Covered Num",
    "coverage": "Cov.",
    "density": "Dens.",
}
TABLE_2 = {"novel_1": "unigrams", "novel_2": "bigrams", "novel_3": "trigrams", "novel_4": "4-grams"}


def measure(pair: Pair) -> dict[str, float]:
    """Return a row's statistics. A share is left out where its denominator is 0."""
    text = pair.example.text
    numbers = numbers_in(pair.reference)
    matches = longest_matches(tokens(pair.reference), tokens(TABLE_TOKEN.sub(" ", text)))
    fragments = _fragments(matches)
    measures = {
        "input_words": prose_words(text),
        "input_sentences": len(sentences(text)),
        "summary_words": word_count(pair.reference),
        "summary_sentences": len(sentences(pair.reference)),
        "summary_numbers": len(numbers),
        "coverage": sum(fragments) / (len(matches) or 1),
        "density": sum(length**2 for length in fragments) / (len(matches) or 1),
    }
    if numbers:
        measures["covered_numbers"] = 100 * len(numbers & numbers_in(text)) / len(numbers)
    for size in range(1, min(4, len(matches)) + 1):
        starts = matches[: len(matches) - size + 1]
        measures[f"novel_{size}"] = 100 * sum(length < size for length in starts) / len(starts)
    return measures


def means(measures: Sequence[Mapping[str, float]]) -> dict[str, float | None]:
    columns = {name: [one[name] for one in measures if name in one] for name in (*TABLE_1, *TABLE_2)}
    return {name: sum(values) / len(values) if values else None for name, values in columns.items()}


def longest_matches(summary: list[str], document: list[str]) -> list[int]:
    """For each word of the summary, the length of the longest run from there that the document also has."""
    ids = {word: index for index, word in enumerate(dict.fromkeys(summary))}
    source = np.array([*(ids.get(word, -1) for word in document), -1], dtype=np.int32)
    positions = {index: np.flatnonzero(source == index) for index in ids.values()}
    lengths = [0] * len(summary)
    runs = np.zeros(len(source) + 1, dtype=np.int32)  # How far the match from each place goes, for the next word.
    previous = np.empty(0, dtype=np.intp)
    for at in reversed(range(len(summary))):
        here = positions[ids[summary[at]]]
        extended = runs[here + 1] + 1
        runs[previous] = 0
        runs[here], previous = extended, here
        lengths[at] = int(extended.max(initial=0))
    return lengths


def _fragments(matches: list[int]) -> list[int]:
    """The greedy extractive fragments of Grusky et al. (2018)."""
    lengths, at = [], 0
    while at < len(matches):
        lengths += [matches[at]] if matches[at] else []
        at += matches[at] or 1
    return lengths


def fragment_figure(measures: Mapping[str, Iterable[Mapping[str, float]]]) -> "Figure":
    from matplotlib.figure import Figure
    from scipy.stats import gaussian_kde

    figure = Figure(figsize=(4.5 * len(measures), 4), layout="constrained")
    panels = figure.subplots(1, len(measures), sharex=True, sharey=True, squeeze=False)[0]
    points = {name: np.array([(one["coverage"], one["density"]) for one in rows]).T for name, rows in measures.items()}
    every = np.hstack(list(points.values()))
    left, top = np.percentile(every[0], 1) - 0.05, 1.1 * np.percentile(every[1], 95) + 1
    x, y = np.meshgrid(np.linspace(left, 1, 100), np.linspace(0, top, 100))
    for axes, (name, sample) in zip(panels, points.items(), strict=True):
        shown = sample[:, sample[1] <= top]
        if shown.shape[1] >= 10 and np.linalg.matrix_rank(np.cov(shown)) == 2:
            density = gaussian_kde(shown)(np.vstack([x.ravel(), y.ravel()])).reshape(x.shape)
            axes.contourf(x, y, density, levels=np.linspace(0.05, 1, 10) * density.max(), cmap="Blues")
        axes.plot(*sample, ".", color="black", markersize=2 if sample.shape[1] > 50 else 6, alpha=0.35)
        axes.set(
            title=f"{name} (n = {sample.shape[1]:,})",
            xlabel="Extractive fragment coverage",
            xlim=(left, 1),
            ylim=(0, top),
        )
    panels[0].set_ylabel("Extractive fragment density")
    return figure
