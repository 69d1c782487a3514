"""Where a filing's page is set in columns."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice
from statistics import median

from findsum.filings.pdf.page import Run

_COLUMN_WORDS = 4
_COLUMN_LINES = 3
_MOST_SPLITS = 2
_MOST_GUTTERS = 5


def in_columns(runs: list[Run], splits: int = _MOST_SPLITS) -> Iterator[list[Run]]:
    """Yield the parts of a page as they are read: where text stands in columns, the left one first.

    A table's row is drawn from its label to its last figure, so it crosses any gutter and is never cut.
    """
    if splits and (halves := _halves(runs)):
        yield from (part for half in halves for part in in_columns(half, splits - 1))
        return
    gutter = _gutter(runs) if splits else None
    if gutter is None:
        yield from filter(None, [runs])
        return
    whole: list[Run] = []
    band: list[Run] = []
    for run in (*runs, None):
        if run and not run[0].left < gutter < run[-1].right:
            band.append(run)
            continue
        left, right = [one for one in band if one[0].left < gutter], [one for one in band if one[0].left >= gutter]
        if _are_columns(left, right):
            yield from filter(None, [whole])
            yield from (*in_columns(left, splits - 1), *in_columns(right, splits - 1))
            whole, band = [], []
        whole += [*band, run] if run else band
        band = []
    yield from filter(None, [whole])


def _halves(runs: list[Run]) -> tuple[list[Run], list[Run]] | None:
    """Return the two sides of the first gutter that nothing crosses, as in a spread, if each has text of its own."""
    from_left = sorted(runs, key=lambda run: run[0].left)
    reaches = accumulate((run[-1].right for run in from_left), max)
    gutters = (reach for reach, run in zip(reaches, from_left[1:], strict=False) if run[0].left > reach + run[0].size)
    for gutter in islice(gutters, _MOST_GUTTERS):
        left, right = [run for run in runs if run[0].left <= gutter], [run for run in runs if run[0].left > gutter]
        first, second = sorted(([run[0].order for run in side] for side in (left, right)), key=median)
        is_drawn_apart = median(second) > max(first) or median(first) < min(second)
        if is_drawn_apart and _has_words(left) and _has_words(right):
            return left, right
    return None


def _has_words(runs: Sequence[Run]) -> bool:
    """Return whether lines are a column's, and not mostly bullets or figures."""
    return sum(len(run) > 1 and run[0].text[0].isalpha() for run in runs) >= len(runs) / 3


def _gutter(runs: Sequence[Run]) -> float | None:
    """Return the place just left of where many lines of words begin, well away from the left margin."""
    if len(runs) < 2 * _COLUMN_LINES:
        return None
    left, right = min(run[0].left for run in runs), max(run[-1].right for run in runs)
    starts = Counter(round(run[0].left) for run in runs if _is_wordy(run) and run[0].left > left + (right - left) / 7)
    start, count = max(starts.items(), key=lambda item: item[1], default=(0, 0))
    if count < _COLUMN_LINES:
        return None
    return min(run[0].left for run in runs if run[0].left > start - 2.5 * run[0].size - 1) - 1  # Bullets hang.


def _is_wordy(run: Run) -> bool:
    return len(run) >= _COLUMN_WORDS and sum(word.text[0].isalpha() for word in run[:6]) >= _COLUMN_WORDS - 1


def _are_columns(left: Sequence[Run], right: Sequence[Run]) -> bool:
    """Return whether lines of words on the right have other lines beside them."""
    lines = [run[0] for run in right if _is_wordy(run)]
    heights = {round(word.baseline + step * word.size / 10) for word in lines for step in range(-7, 8)}
    beside = sum(round(run[0].baseline) in heights and run[0].text[0].isalnum() for run in left)
    return len(lines) >= _COLUMN_LINES and beside >= 2
