"""Which row of a statement is which concept, learnt from the filings whose rows are tagged.

For each concept, a linear model ranks a statement's rows against each other and against "none of them".
"""

import math
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from findsum.facts.concepts import CONCEPTS, STATEMENTS, Concept, Statement, label_pattern
from findsum.facts.rows import Row
from findsum.facts.sums import Addends
from findsum.language.labels import tidy
from findsum.storage.model_files import Arrays, Header, ModelFile

FORMAT = 2
DEFAULT = Path(__file__).parent / "defaults" / "concepts.safetensors"

_MOST_WORDS = 16
_NAMED = ("revenue", "cost_of_revenue", "gross_profit", "operating_income")
_ASIDE = re.compile(r"\([^()]*\d[^()]*\)")


@dataclass(frozen=True, slots=True)
class Ranker:
    """One statement's model. `weights` has a row for each of the sorted `features`, and a column for each concept."""

    concepts: tuple[str, ...]
    features: NDArray[np.uint32]
    weights: NDArray[np.float16]

    def chances(self, rows: Sequence[Row], sums: Mapping[int, Addends]) -> dict[Concept, NDArray[np.float64]]:
        """Return, for each concept, each row's probability of being it. The remainder is that of "no row"."""
        if not (rows and len(self.features)):
            return {}
        hashed = row_features(rows, sums)
        ids = np.concatenate(hashed)
        at = np.minimum(self.features.searchsorted(ids), len(self.features) - 1)
        known = self.weights[at].astype(np.float64) * (self.features[at] == ids)[:, None]
        odds = np.exp(np.clip(np.add.reduceat(known, np.cumsum([0, *map(len, hashed[:-1])])), -50, 50))
        chances = odds / (1 + odds.sum(axis=0))
        return {CONCEPTS[name]: chances[:, index] for index, name in enumerate(self.concepts) if name in CONCEPTS}


ConceptModel = Mapping[Statement, Ranker]


def row_features(rows: Sequence[Row], sums: Mapping[int, Addends]) -> list[NDArray[np.uint32]]:
    """Return each row's features, hashed. Renaming a feature would break the stored models."""
    labels = [_words(row.label) for row in rows]
    sizes = [abs(row.first.value or 0) if row.unit == "money" else 0 for row in rows]
    largest, found = max(sizes, default=0), []
    totals = {at: total for total, addends in sums.items() for _, at in addends}
    landmarks = [_mentions(words) for words in labels]
    before = list(accumulate(landmarks, set.union, initial=set[str]()))
    after = list(accumulate(reversed(landmarks), set.union, initial=set[str]()))[::-1]
    for index, row in enumerate(rows):
        shape = [
            "row",
            f"unit {row.unit}",
            f"place {8 * index // len(rows)}",
            f"from the start {min(index, 4)}",
            f"from the end {min(len(rows) - index, 4)}",
            f"size {min(8, round(-2 * math.log10(sizes[index] / largest))) if sizes[index] else 'none'}",
            f"largest {sizes[index] == largest}",
            f"negative {(row.first.value or 0) < 0}",
            f"addends {min(len(sums.get(index, ())), 4)}",
            f"seen {labels[index] in labels[:index]} again {labels[index] in labels[index + 1 :]}",
            *(f"named {name}" for name in _NAMED if label_pattern(name).match(tidy(row.label))),
            f"repeats {sizes[index] in sizes[:index]} repeated {sizes[index] in sizes[index + 1 :]}",
            *(f"{topic} before" for topic in before[index]),
            *(f"{topic} after" for topic in after[index + 1]),
            *(f"{topic} with {word}" for topic in after[0] & {"minority", "interest"} for word in labels[index]),
        ]
        neighbours = {"above": index - 1, "below": index + 1, "total": totals.get(index, -1)}
        found.append(
            _distinct(
                np.concatenate(
                    [
                        _hashed(shape),
                        _of_words("label", labels[index], True),
                        _of_words("group", _words(" ".join(row.groups[-2:])), not labels[index][1:]),
                        *(_of_words(side, labels[at], False) for side, at in neighbours.items() if 0 <= at < len(rows)),
                    ]
                )
            )
        )
    return found


_LANDMARKS = {
    "noncontrolling": "minority", "controlling": "minority", "minority": "minority", "tax": "tax", "taxes": "tax",
    "diluted": "diluted", "dilution": "diluted", "basic": "basic", "discontinued": "discontinued", "gross": "gross",
    "noninterest": "interest", "deposits": "interest", "comprehensive": "comprehensive", "before": "before",
    "investing": "investing", "financing": "financing", "liabilities": "liabilities", "equity": "equity",
    "attributable": "attributable", "preferred": "preferred", "revenues": "revenue", "revenue": "revenue",
    "sales": "revenue", "total": "total", "cost": "cost",
}  # fmt: skip


def _mentions(words: Iterable[str]) -> set[str]:
    return {_LANDMARKS[word] for word in _LANDMARKS.keys() & set(words)}


@lru_cache(maxsize=8192)
def _words(label: str) -> tuple[str, ...]:
    text = (
        _ASIDE.sub(" ", label.lower())
        .replace("non-", "non")
        .replace("&", " and ")
        .replace("shareholder", "stockholder")
    )
    return tuple(re.findall(r"[a-z]{2,}", text)[:_MOST_WORDS])


@lru_cache(maxsize=8192)
def _of_words(role: str, words: tuple[str, ...], in_full: bool) -> NDArray[np.uint32]:
    def grams() -> Iterator[str]:
        yield from words or ["none"]
        if in_full:
            yield from map(" ".join, pairwise(("^", *words, "$")))
            yield from (f"is {' '.join(words)}", f"words {min(len(words), 9)}")

    return _hashed(f"{role}{'+' * in_full} {gram}" for gram in grams())


def _hashed(features: Iterable[str]) -> NDArray[np.uint32]:
    return np.array([zlib.crc32(feature.encode()) for feature in features], np.uint32)


def _passes_old_checksum(arrays: Arrays, header: Header) -> bool:
    found = zlib.crc32(b"".join(arrays[name].tobytes() for name in sorted(arrays)))
    return bool(header.get("crc32", found) == found)


_FILE = ModelFile("concept model", "findsum_concepts", FORMAT, "findsum fit concepts", _passes_old_checksum)
check_output = _FILE.check_output


def save_model(model: ConceptModel, about: Mapping[str, Any], path: Path) -> None:
    arrays = {f"{kind}.{part}": getattr(one, part) for kind, one in model.items() for part in ("features", "weights")}
    _FILE.save(path, arrays, {"about": about, "concepts": {kind: one.concepts for kind, one in model.items()}})


def load_model(path: Path) -> ConceptModel:
    return _FILE.load(path, _model)


@cache
def default_model() -> ConceptModel:
    return load_model(DEFAULT)


def _model(arrays: Arrays, header: Header) -> ConceptModel:
    return {
        kind: Ranker(tuple(header["concepts"][kind]), arrays[f"{kind}.features"], arrays[f"{kind}.weights"])
        for kind in STATEMENTS
    }


def _distinct(ids: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """Return what `np.unique` does. That imports `numpy.ma`, which is a fortieth of a cold start."""
    return np.array(sorted(set(ids.tolist())), np.uint32)
