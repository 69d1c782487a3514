"""Number Precision, Coverage and Selection, as an `evaluate` module. Its folder works without findsum."""

import warnings
from typing import Any

import datasets
import evaluate

# evaluate finds a module's files by reading its import lines, and needs each on one line.
from .number_sets import doubts, harmonic_mean, mean_scores, score_texts, signature

_DESCRIPTION = "How well a summary chooses its numbers: NP, NC and NS of Liu et al. (2022)."
_INPUTS = """
Args:
    predictions: the summaries.
    references: the reference summaries: FINDSum's `summary` column.
    sources: the whole inputs, with their tables, as text: FINDSum's `document` column.
    dates: count years and the days of dates as numbers. Default False.
    per_example: also return each example's scores. Default False.
Returns:
    np, nc, ns: means over the examples, as fractions.
    ns_of_means: the harmonic mean of np and nc.
    signature: the settings.
    per_example: on request, a list each for np, nc and ns.
"""
_CITATION = """@inproceedings{liu-etal-2022-long,
    title = "Long Text and Multi-Table Summarization: Dataset and Method",
    author = "Liu, Shuaiqi and Cao, Jiannong and Yang, Ruosong and Wen, Zhiyuan",
    booktitle = "Findings of the Association for Computational Linguistics: EMNLP 2022",
    year = "2022",
}"""


class NumberMetrics(evaluate.Metric):  # type: ignore[misc]
    def _info(self) -> evaluate.MetricInfo:
        columns = {name: datasets.Value("large_string") for name in ("predictions", "references", "sources")}
        return evaluate.MetricInfo(
            description=_DESCRIPTION,
            citation=_CITATION,
            inputs_description=_INPUTS,
            features=datasets.Features(columns),
        )

    def _compute(
        self,
        predictions: list[str],
        references: list[str],
        sources: list[str],
        dates: bool = False,
        per_example: bool = False,
    ) -> dict[str, Any]:
        for doubt in doubts(references, sources):
            warnings.warn(doubt, stacklevel=3)
        scores = [score_texts(*texts, dates) for texts in zip(predictions, references, sources, strict=True)]
        means = mean_scores(scores)
        result = {**means._asdict(), "ns_of_means": harmonic_mean(means.np, means.nc), "signature": signature(dates)}
        if per_example:
            result["per_example"] = {name: [getattr(one, name) for one in scores] for name in means._fields}
        return result
