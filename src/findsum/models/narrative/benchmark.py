"""Extractors and baselines, side by side on one folder of reports."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

import numpy as np

from findsum.dataset.fns import Fns, Summarized
from findsum.language.sentences import sentences, word_count
from findsum.metrics.narrative_scores import estimates, score_narrative
from findsum.metrics.score_table import Estimate
from findsum.metrics.span_overlap import span_rouge2
from findsum.models.narrative.base import MOST_WORDS, Extractor, passage
from findsum.models.narrative.loading import DEFAULT_NAME, load_extractor
from findsum.runtime.progress import progress
from findsum.selection.graph import best_within, lexrank, textrank

SYSTEMS = ("lead", "lexrank", "textrank", DEFAULT_NAME, "oracle")

_STRIDE = 10
_SHORTEST_SENTENCE = 5

System = Callable[[Summarized], dict[str, float]]


def compare(data: Fns, names: Sequence[str], models: Sequence[str]) -> dict[str, dict[str, Estimate]]:
    baselines: dict[str, System] = {
        "lead": lambda item: _of_span(item, range(MOST_WORDS)),
        "lexrank": partial(_of_sentences, lexrank),
        "textrank": partial(_of_sentences, textrank),
        "oracle": lambda item: _of_span(item, oracle_span(item)),
    }
    systems = {name: baselines.get(name) or partial(judge, load_extractor(name)) for name in models}
    items = map(data.read, progress(names, "Scoring", len(names), "report"))
    scored = [{name: system(item) for name, system in systems.items()} for item in items]
    return {name: estimates([one[name] for one in scored]) for name in systems}


def judge(extractor: Extractor, item: Summarized) -> dict[str, float]:
    return _of_span(item, extractor._span(item.report))


def oracle_span(item: Summarized) -> range:
    """The best by ROUGE-2, with both ends on every tenth word or on a gold summary's edge, and near one of those."""
    words = item.report.text.split()
    places = [(gold.start, gold.start + len(gold.words)) for gold in item.golds if gold.start is not None]
    spans = (
        range(max(0, start - MOST_WORDS) // _STRIDE * _STRIDE, end + MOST_WORDS, _STRIDE)
        for start, end in places or [(0, 0)]
    )
    edges = np.unique(np.minimum(len(words), [at for span in (*spans, *places) for at in span]))
    reach = np.searchsorted(edges, edges + MOST_WORDS, "right")
    starts = edges.repeat(reach - np.arange(len(edges)) - 1)
    ends = np.concatenate([edges[at + 1 : stop] for at, stop in enumerate(reach)])
    best = span_rouge2(words[: edges[-1]], [gold.text for gold in item.golds], starts, ends).argmax()
    return range(starts[best], ends[best])


def _of_span(item: Summarized, span: range) -> dict[str, float]:
    return score_narrative(passage(item.report, span).text, span.start, item.golds)


def _of_sentences(rank: Callable[[Sequence[str]], Iterable[float]], item: Summarized) -> dict[str, float]:
    found = [one for one in sentences(" ".join(item.report.text.split())) if word_count(one) >= _SHORTEST_SENTENCE]
    chosen = best_within(found, rank(found), MOST_WORDS) if found else []
    return score_narrative(" ".join(found[at] for at in chosen), None, item.golds)
