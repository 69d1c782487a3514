"""The sentences of an MD&A that tell what an analyst would pass on, by a ranker fitted on labelled key points."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from findsum.reading.reading import Reading
from findsum.reading.sentence import Sentence
from findsum.reading.wording_model import default_model
from findsum.records import MDA_PLACES
from findsum.selection.point_features import Candidates
from findsum.selection.scorers import Scorer
from findsum.selection.vocabulary import Floats
from findsum.storage.model_files import Arrays, Header, ModelFile

FILE = ModelFile("ranker of points", "findsum_points", 1, "python benchmarks/fit_note.py DATA")
DEFAULT = Path(__file__).parent / "defaults" / "points.safetensors"


@dataclass(frozen=True, slots=True)
class Salience:
    """For each of the `sentences`, the chance that it tells a point, a main one, and the period's story.

    `same_point` has, for each two that tell one, the chance that it is the same.
    """

    sentences: list[Sentence]
    point: Floats
    main: Floats
    story: Floats
    same_point: Floats


@dataclass(frozen=True, slots=True)
class PointRanker:
    scorers: Mapping[str, Scorer]  # For `point`, `main`, `story` and `same_point`.
    rarity: Floats  # By hashed word.

    def salience(self, candidates: Candidates) -> Salience:
        columns, count = candidates.columns(), len(candidates.sentences)
        pairs = {name: values.ravel() for name, values in candidates.pair_columns().items()}
        same = self.scorers["same_point"](dict(pairs), count * count).reshape(count, count)
        np.fill_diagonal(same, 1)
        point, main, story = (self.scorers[name](columns, count) for name in ("point", "main", "story"))
        return Salience(candidates.sentences, point, main, story, same)

    def save(self, path: Path, about: Header) -> None:
        arrays: dict[str, Any] = {"rarity": self.rarity.astype(np.float16)}
        scorers = {name: scorer.stored(arrays, name) for name, scorer in self.scorers.items()}
        FILE.save(path, arrays, {"scorers": scorers, **about})

    @classmethod
    def of(cls, arrays: Arrays, header: Header) -> "PointRanker":
        scorers = {name: Scorer.of(arrays, name, own) for name, own in header["scorers"].items()}
        return cls(scorers, arrays["rarity"].astype(np.float32))


@cache
def default_ranker() -> PointRanker:
    return FILE.load(DEFAULT, PointRanker.of)


def discussion(reading: Reading) -> list[Sentence]:
    return [one for one in reading.sentences_in(*MDA_PLACES) if not one.is_footnote]


def salience_of(reading: Reading) -> Salience:
    if not (sentences := discussion(reading)):
        none = np.zeros(0, np.float32)
        return Salience([], none, none, none, none.reshape(0, 0))
    chances, ranker = default_model().chances([one.features for one in sentences]), default_ranker()
    return ranker.salience(Candidates(reading, sentences, chances, ranker.rarity))


def ranked_sentences(reading: Reading) -> list[Sentence]:
    """Return all of MD&A's sentences, the most salient first."""
    salience = salience_of(reading)
    best = [salience.sentences[at] for at in np.argsort(-salience.point, kind="stable")]
    return list(dict.fromkeys((*best, *discussion(reading))))
