"""What a sentence's wording tells of it, by a linear model on hashed words, word pairs and headings."""

import re
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from findsum.reading.quoting import RULES as QUOTING
from findsum.reading.quoting import antecedent
from findsum.storage.model_files import Arrays, Header, ModelFile

if TYPE_CHECKING:
    from findsum.reading.sentence import Sentence

Kind = Literal["result", "cause", "event", "forecast", "policy", "risk"]
KINDS: tuple[Kind, ...] = get_args(Kind)
TOPICS = ("on_reason", "on_event", "on_measure", "on_outlook", "on_funding", "on_payout")
FILE = ModelFile("wording model", "findsum_wording", 1, "python benchmarks/fit_note.py DATA")
DEFAULT = Path(__file__).parent / "defaults" / "wording.safetensors"

_TOKEN = re.compile(r"[a-z]+|\d+(?:[,.]\d+)*|[$%:;(]")
_MOST_TOKENS = 160
_OPENING = 12


@dataclass(frozen=True, slots=True)
class WordingModel:
    """`weights` has a row for each of the sorted `features`, and a column for each of the `outputs`.

    Each of `groups` is a set of outputs whose chances add up to 1. The other outputs are yes or no.
    """

    outputs: tuple[str, ...]
    groups: tuple[tuple[str, ...], ...]
    features: NDArray[np.uint32]
    weights: NDArray[np.float16]
    biases: NDArray[np.float32]

    def chances(self, features: Sequence[NDArray[np.uint32]]) -> dict[str, NDArray[np.float32]]:
        """Return each output's chance for each of several sentences, given by their features."""
        ids, counts = np.concatenate(features), np.array([len(one) for one in features])
        at = np.minimum(self.features.searchsorted(ids), len(self.features) - 1)
        known = self.weights[at].astype(np.float32) * (self.features[at] == ids)[:, None]
        margins = np.add.reduceat(known, np.cumsum(counts) - counts) / np.sqrt(counts)[:, None] + self.biases
        odds = dict(zip(self.outputs, np.exp(np.clip(margins, -30, 30)).astype(np.float32).T, strict=True))
        totals = {name: sum(odds[one] for one in group) for group in self.groups for name in group}
        return {name: own / totals.get(name, 1 + own) for name, own in odds.items()}

    def save(self, path: Path, about: Header) -> None:
        arrays = {"features": self.features, "weights": self.weights, "biases": self.biases}
        FILE.save(path, arrays, {"outputs": self.outputs, "groups": self.groups, **about})

    @classmethod
    def of(cls, arrays: Arrays, header: Header) -> "WordingModel":
        groups = tuple(map(tuple, header["groups"]))
        return cls(tuple(header["outputs"]), groups, arrays["features"], arrays["weights"], arrays["biases"])


@cache
def default_model() -> WordingModel:
    return FILE.load(DEFAULT, WordingModel.of)


def features_of(sentence: "Sentence") -> NDArray[np.uint32]:
    """Return the sentence's features, hashed. Renaming one would break the stored models."""
    years = sentence.reading.year_names
    words = _words(sentence.text, years)
    before = antecedent(sentence)
    where = "first" if not before else "opens" if not sentence.position else "within"
    names = {
        *words,
        *map(" ".join, pairwise(words)),
        *(f"^{' '.join(words[:count])}" for count in (1, 2, 3)),
        *(f"<{word}" for word in words[:_OPENING]),
        *(f"#{word}" for heading in sentence.headings[-1:] for word in _words(heading, years)),
        *(f"##{word}" for heading in sentence.headings[:-1] for word in _words(heading, years)),
        *(f"@{sentence.place} {copy}" for copy in range(2)),
        # Repeated, since the penalty on weights would otherwise make these count as little as a word.
        *(f"={where} {copy}" for copy in range(3)),
        *(f"=leans {where} {copy}" for copy in range(4) if QUOTING.leans_back.match(sentence.text)),
        *(f"=refers {where} {copy}" for copy in range(3) if QUOTING.refers_back.match(sentence.text)),
        *(f"=undated {where} {copy}" for copy in range(2) if not any(word.startswith("year") for word in words)),
    }
    return np.fromiter((zlib.crc32(name.encode()) for name in sorted(names)), np.uint32, len(names))


def _words(text: str, years: Mapping[str, str]) -> list[str]:
    found = _TOKEN.findall(text.lower())[:_MOST_TOKENS]
    return [years.get(word, "0") if word[0].isdigit() else word for word in found]
