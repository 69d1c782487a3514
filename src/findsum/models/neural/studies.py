"""The paper's studies of trained models: Tables 4, 5, 8 and 12."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import replace

import fast_rouge
import numpy as np

from findsum.dataset.rows import Pair
from findsum.errors import FindsumError
from findsum.metrics.rouge import PLAIN
from findsum.metrics.scoring import METRICS
from findsum.models.loading import load_summarizer
from findsum.models.neural.methods import Neural
from findsum.models.neural.tuple_pairs import description_scores
from findsum.models.systems import System
from findsum.selection.evaluation import Results

_METHODS = {
    "ratios": ("gc",),
    "ablations": ("text", "cg", "gcg", "gc", "tuples"),
    "segments": ("text", "cg", "gcg", "gc"),
    "tuples": ("tuples", "gcg", "gc"),
}


def load_for(study: str, name: str) -> Neural:
    model = load_summarizer(name)
    if not isinstance(model, Neural) or model.recipe.method not in _METHODS[study]:
        raise FindsumError(f"{name}: `benchmark {study}` takes checkpoints of {', '.join(_METHODS[study])}")
    if study == "segments" and model.recipe.tuple_source == "facts":
        raise FindsumError(f"{name}: this checkpoint writes a summary in one pass, so it has no segments")
    return model


def ratios(name: str, model: Neural) -> dict[str, System]:
    return {f"{name}, {ratio}": System.of(with_settings(model, ratio=ratio)) for ratio in ("1:1", "2:1", "3:1")}


def ablations(name: str, model: Neural) -> dict[str, System]:
    """Each takes one thing from the trained model, as it runs."""
    method, constrained = model.recipe.method, model.recipe.constrained
    systems = {name: System.of(model)}
    if method in ("cg", "gcg", "gc"):
        systems |= {
            f"{name}, no tables": System.of(model, tables=()),
            f"{name}, no text": System.of(model, segments=()),
        }
    if model.recipe.chooses:  # It writes no words of its own, so it has no free decoding.
        return systems
    other = "free" if constrained else "constrained"
    return systems | {f"{name}, {other}": System.of(with_settings(model, constrained=not constrained))}


def with_settings(model: Neural, **settings: object) -> Neural:
    """The same weights, decoded in another way. The generator keeps its own lengths and beams."""
    recipe, networks = model.recipe.model_copy(update=settings), [copy(one) for one in model.networks]
    for network in networks:
        network.recipe = recipe
    return replace(model, recipe=recipe, networks=networks)


def segment_scores(pairs: Iterable[Pair], models: Mapping[str, Neural]) -> Results:
    """Each segment against its own reference; then the whole, which for GC has the table summary too."""
    scores = defaultdict(list)
    for pair in pairs:
        for name, model in models.items():
            parts, wanted = model.parts(pair.example), pair.reference_segments
            texts = {
                f"segment {n}": both
                for n, both in enumerate(zip(wanted, [*parts, *[""] * len(wanted)], strict=False), 1)
            }
            for part, (reference, text) in (texts | {"whole": (pair.reference, " ".join(parts))}).items():
                rouge = fast_rouge.score(reference, text)
                scores[f"{name}, {part}"].append([100 * rouge[metric].fmeasure for metric in PLAIN.names])
    labels = [METRICS[metric] for metric in PLAIN.names]
    return {name: dict(zip(labels, np.mean(rows, axis=0).tolist(), strict=True)) for name, rows in scores.items()}


def generator_scores(pairs: Iterable[Pair], models: Mapping[str, Neural]) -> Results:
    written: dict[str, list[tuple[str, str]]] = {name: [] for name in models}
    for pair in pairs:
        for name, model in models.items():
            written[name] += model.described(pair)
    scores = {name: description_scores(found)[0] for name, found in written.items()}
    return {name: {METRICS.get(key, "BLEU"): value for key, value in one.items()} for name, one in scores.items()}
