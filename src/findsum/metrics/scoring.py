"""ROUGE and the number metrics for each example, and their means with bootstrap intervals."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from findsum import __version__
from findsum.checking.checker import Checker
from findsum.checking.numbers import MAX_CHARACTERS
from findsum.checking.weights import default_weights
from findsum.dataset.rows import Pair
from findsum.dataset.store import Dataset
from findsum.metrics.number_metrics import number_sets
from findsum.metrics.rouge import PLAIN, Rouge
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
HEADINGS = METRICS | {"rougeLsum": "R-Lsum"}  # With the metrics that are given only on request.
RESAMPLES = 1000
SEED = 0
FEWEST_COMPANIES = 20  # With fewer, a 95% bootstrap interval holds the true mean clearly less often than it claims.


def metric_names(rouge: Rouge) -> list[str]:
    """Return the metrics that a `Scorer` gives, in its order."""
    return [*rouge.names, *(name for name in METRICS if name not in rouge.names)]


class Scorer:
    """Scores any number of summaries against one row."""

    def __init__(self, pair: Pair, dates: bool, rouge: Rouge = PLAIN) -> None:
        self._reference, self._dates, self._rouge = pair.reference, dates, rouge
        self._wanted = number_sets.numbers_in(pair.reference, dates)
        self._available = number_sets.numbers_in(pair.document, dates)
        self._checker = Checker(pair.example)

    def __call__(self, summary: str) -> list[float]:
        """Return the scores, times 100, in the order of `metric_names`."""
        summary = TABLE_TOKEN.sub(" ", summary)
        numbers = number_sets.score_sets(number_sets.numbers_in(summary, self._dates), self._wanted, self._available)
        checked = self._checker.check(summary[:MAX_CHARACTERS])
        supported = sum(number.supported for number in checked) / max(1, len(checked))
        return [100 * score for score in (*self._rouge(self._reference, summary), *numbers, supported)]


def resampled_means(scores: Sequence[Sequence[float]], companies: Sequence[str]) -> NDArray[np.float64]:
    """Return the means of each bootstrap sample.

    Draws whole companies: one company's reports are too alike to count as independent.
    """
    values = np.asarray(scores, dtype=float)
    _, company = np.unique(np.asarray(companies), return_inverse=True)
    sizes = np.bincount(company)
    sums = np.zeros((len(sizes), values.shape[1]))
    np.add.at(sums, company, values)
    draws = np.random.default_rng(SEED).multinomial(len(sizes), np.full(len(sizes), 1 / len(sizes)), RESAMPLES)
    means: NDArray[np.float64] = (draws @ sums) / (draws @ sizes)[:, None]
    return means


def estimates(
    scores: Sequence[Sequence[float]], companies: Sequence[str], names: Iterable[str] = METRICS
) -> dict[str, Estimate]:
    low, high = np.percentile(resampled_means(scores, companies), [2.5, 97.5], axis=0)
    columns = zip(names, np.mean(scores, axis=0), low, high, strict=True)
    return {name: Estimate(float(mean), float(lower), float(upper)) for name, mean, lower, upper in columns}


def p_values(
    scores: Sequence[Sequence[float]],
    baseline: Sequence[Sequence[float]],
    companies: Sequence[str],
    names: Iterable[str] = METRICS,
) -> dict[str, float]:
    """Return each metric's p-value in a two-sided paired bootstrap test of the difference in means."""
    differences = np.subtract(scores, baseline)
    observed = differences.mean(axis=0)
    as_extreme = np.abs(resampled_means(differences.tolist(), companies) - observed) >= np.abs(observed)
    # By chance alone, all of n companies favour one of the two systems this often. The bootstrap would claim less.
    least = 2.0 ** (1 - len(set(companies)))
    found = np.maximum(least, (as_extreme.sum(axis=0) + 1) / (RESAMPLES + 1))
    return dict(zip(names, found.tolist(), strict=True))


def too_few(count: int, unit: str = "companies") -> list[str]:
    """Return the warning that intervals and tests over so few companies need, or none."""
    warning = f"too few {unit} ({count}) to trust an interval or a test; they need at least {FEWEST_COMPANIES}"
    return [warning] if count < FEWEST_COMPANIES else []


def signature(dates: bool, dataset: Dataset, rouge: Rouge = PLAIN) -> str:
    """Return all that a score depends on, beside the summaries. Scores compare only if their signatures are equal."""
    numbers = f"{number_sets.signature(dates)}|source:document"
    settings = f"{rouge.signature}|{numbers}|bootstrap:{RESAMPLES},companies,seed{SEED}"
    rows = "|".join((f"references:{_references(dataset.whole())}", *dataset.filters))
    return f"findsum:{__version__}|{rows}|checker:{default_weights().version}|{settings}"


def _references(dataset: Dataset) -> str:
    """Return "official" for the authors' release, or else the version of our references, which all rows share."""
    if dataset.imported:
        return "official"
    rows = (pair for name in dataset.files for split in dataset.splits(name) for pair in dataset.pairs(name, split))
    return next((f"v{pair.reference_version}" for pair in rows), "none")
