"""ROUGE and the number metrics for each example, and their means with bootstrap intervals."""

from collections.abc import Sequence

import fast_rouge
import numpy as np
from numpy.typing import NDArray

from findsum import __version__
from findsum.checking.checker import Checker
from findsum.checking.numbers import MAX_CHARACTERS
from findsum.checking.weights import default_weights
from findsum.dataset.rows import Pair
from findsum.dataset.store import Dataset
from findsum.metrics.number_metrics import number_sets
from findsum.metrics.score_table import Estimate
from findsum.records import TABLE_TOKEN

METRICS = {
    "rouge1": "R-1",
    "rouge2": "R-2",
    "rougeL": "R-L",
    "np": "NP",
    "nc": "NC",
    "ns": "NS",
    "supported": "Supported",
}
RESAMPLES = 1000
SEED = 0


class Scorer:
    """Scores any number of summaries against one row."""

    def __init__(self, pair: Pair, dates: bool) -> None:
        self._reference, self._dates = pair.reference, dates
        self._wanted = number_sets.numbers_in(pair.reference, dates)
        self._available = number_sets.numbers_in(pair.example.evidence, dates)
        self._checker = Checker(pair.example)

    def __call__(self, summary: str) -> list[float]:
        """In the order of `METRICS`, times 100."""
        summary = TABLE_TOKEN.sub(" ", summary)
        rouge = fast_rouge.score(self._reference, summary)
        numbers = number_sets.score_sets(number_sets.numbers_in(summary, self._dates), self._wanted, self._available)
        checked = self._checker.check(summary[:MAX_CHARACTERS])
        supported = sum(number.supported for number in checked) / max(1, len(checked))
        overlap = (rouge[name].fmeasure for name in ("rouge1", "rouge2", "rougeL"))
        return [100 * score for score in (*overlap, *numbers, supported)]


def resampled_means(scores: Sequence[Sequence[float]], companies: Sequence[str]) -> NDArray[np.float64]:
    """Draws whole companies: one company's reports are too alike to count as independent."""
    values = np.asarray(scores, dtype=float)
    _, company = np.unique(np.asarray(companies), return_inverse=True)
    sizes = np.bincount(company)
    sums = np.zeros((len(sizes), values.shape[1]))
    np.add.at(sums, company, values)
    draws = np.random.default_rng(SEED).multinomial(len(sizes), np.full(len(sizes), 1 / len(sizes)), RESAMPLES)
    means: NDArray[np.float64] = (draws @ sums) / (draws @ sizes)[:, None]
    return means


def estimates(scores: Sequence[Sequence[float]], companies: Sequence[str]) -> dict[str, Estimate]:
    low, high = np.percentile(resampled_means(scores, companies), [2.5, 97.5], axis=0)
    columns = zip(METRICS, np.mean(scores, axis=0), low, high, strict=True)
    return {name: Estimate(float(mean), float(lower), float(upper)) for name, mean, lower, upper in columns}


def p_values(
    scores: Sequence[Sequence[float]], baseline: Sequence[Sequence[float]], companies: Sequence[str]
) -> dict[str, float]:
    """A two-sided paired bootstrap test of the difference in means."""
    differences = np.subtract(scores, baseline)
    observed = differences.mean(axis=0)
    as_extreme = np.abs(resampled_means(differences.tolist(), companies) - observed) >= np.abs(observed)
    if len(set(companies)) < 2:
        as_extreme[:] = True  # One company has no spread to judge a difference by.
    return dict(zip(METRICS, ((as_extreme.sum(axis=0) + 1) / (RESAMPLES + 1)).tolist(), strict=True))


def signature(dates: bool, dataset: Dataset) -> str:
    """Everything that a score depends on, beside the summaries. Scores compare only if their signatures are equal."""
    settings = f"rouge:f1,nostem|{number_sets.signature(dates)}|bootstrap:{RESAMPLES},companies,seed{SEED}"
    return f"findsum:{__version__}|references:{_references(dataset)}|checker:{default_weights().version}|{settings}"


def _references(dataset: Dataset) -> str:
    """The official release's references, or the version of ours. One build writes all its rows alike."""
    if dataset.imported:
        return "official"
    rows = (pair for name in dataset.files for split in dataset.splits(name) for pair in dataset.pairs(name, split))
    return next((f"v{pair.reference_version}" for pair in rows), "none")
