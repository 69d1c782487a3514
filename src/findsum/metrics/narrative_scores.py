"""A narrative against its report's several gold summaries."""

from collections import Counter
from collections.abc import Sequence

import fast_rouge
import numpy as np

from findsum import __version__
from findsum.dataset.fns import Gold
from findsum.language.sentences import tokens, word_count
from findsum.metrics import scoring
from findsum.metrics.score_table import Estimate
from findsum.metrics.scoring import RESAMPLES, SEED

ROUGES = {"rouge1": "R-1", "rouge2": "R-2", "rougeL": "R-L", "rougeSU4": "R-SU4"}
LABELS = {
    **{
        f"{name}{suffix}": f"{label}{word}"
        for name, label in ROUGES.items()
        for suffix, word in (("", ""), ("_precision", " precision"), ("_recall", " recall"))
    },
    "exact_start": "exact start",
    "near_start": "within 50 words",
    "words": "words",
}
SIGNATURE = f"findsum:{__version__}|rouge:mean of golds,nostem,stopwords kept|bootstrap:{RESAMPLES},reports,seed{SEED}"

_SKIP = 4
_NEAR = 50


def score_narrative(text: str, start: int | None, golds: Sequence[Gold]) -> dict[str, float]:
    """Return a text's length in `words`, and its scores times 100, as means over the gold summaries.

    `start` is where the text starts in the report. It is None if the text is not one passage, and is then not scored.
    """
    ours, rows = _skip_grams(text), []
    for gold in golds:
        found = fast_rouge.score(gold.text, text)
        parts = [(found[name].fmeasure, found[name].precision, found[name].recall) for name in list(ROUGES)[:3]]
        theirs = _skip_grams(gold.text)
        sizes = ((ours.total() + theirs.total()) / 2, ours.total(), theirs.total())
        rows.append([*np.ravel(parts), *(np.array((ours & theirs).total()) / np.maximum(1, sizes))])
    scores = dict(zip(LABELS, (100 * np.mean(rows, axis=0)).tolist(), strict=False))
    if start is not None:
        distances = [abs(start - gold.start) for gold in golds if gold.start is not None]
        scores["exact_start"] = 100.0 * (0 in distances)
        scores["near_start"] = 100.0 * any(distance <= _NEAR for distance in distances)
    return scores | {"words": word_count(text)}


def estimates(reports: Sequence[dict[str, float]]) -> dict[str, Estimate]:
    rows = [list(one.values()) for one in reports]
    return scoring.estimates(rows, [str(at) for at in range(len(rows))], reports[0])


def _skip_grams(text: str) -> Counter[tuple[str, ...]]:
    """Single words, and pairs with at most four words between them (Lin, 2004)."""
    words = tokens(text)
    grams: Counter[tuple[str, ...]] = Counter(zip(words))
    for step in range(1, _SKIP + 2):
        grams.update(zip(words, words[step:], strict=False))
    return grams
