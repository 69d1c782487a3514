"""What differs between runs: the rows, their training samples, and how a finished model is scored."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, Generic, TypeVar

from findsum.dataset.rows import Pair
from findsum.dataset.store import Dataset
from findsum.metrics import scoring
from findsum.models.base import summarize_example
from findsum.models.checkpoint import SELECTORS
from findsum.models.neural.methods import Neural, describing
from findsum.models.neural.network import Network, Tokens
from findsum.models.neural.storage import load_neural, network_count
from findsum.models.neural.tuple_pairs import described, description_scores, tuple_pairs
from findsum.models.recipes import Recipe
from findsum.selection.document import Document
from findsum.selection.storage import load_selectors

Row = TypeVar("Row")
Record = dict[str, Any]


class Task(ABC, Generic[Row]):
    networks = 1

    @abstractmethod
    def digest(self) -> str:
        """Of the data, so that a run never resumes on other data."""

    @abstractmethod
    def ids(self, split: str) -> list[str]: ...

    @abstractmethod
    def rows(self, split: str, only: Collection[str]) -> Iterator[Row]: ...

    @abstractmethod
    def begin(self, work: Path, network: Network, generator: Network | None) -> None:
        """Before `samples`."""

    @abstractmethod
    def samples(self, row: Row) -> Iterator[tuple[int, Tokens, Tokens]]:
        """Each with the index of the network that learns it."""

    @abstractmethod
    def load(self, checkpoint: Path) -> None:
        """Before `judge`."""

    @abstractmethod
    def judge(self, row: Row) -> Iterator[Record]: ...

    @abstractmethod
    def scores(self, judged: Sequence[Record]) -> Record:
        """`scores`, by name, each with a `mean`; and their `signature`."""


class SummaryTask(Task[Pair]):
    def __init__(self, dataset: Dataset, recipe: Recipe) -> None:
        self.dataset, self.recipe, self.networks = dataset, recipe, network_count(recipe)

    def digest(self) -> str:
        """A shard is named by its content."""
        self.dataset.splits(self.recipe.section)
        names = [path.name for paths in self.dataset.files[self.recipe.section].values() for path in paths]
        return hashlib.sha256(" ".join(names).encode()).hexdigest()[:16]

    def ids(self, split: str) -> list[str]:
        return self.dataset.column(self.recipe.section, split, "id")

    def rows(self, split: str, only: Collection[str]) -> Iterator[Pair]:
        return self.dataset.pairs(self.recipe.section, split, only)

    def begin(self, work: Path, network: Network, generator: Network | None) -> None:
        self.model = Neural(self.recipe, load_selectors(work / SELECTORS)[self.recipe.section], [network], generator)

    def samples(self, row: Pair) -> Iterator[tuple[int, Tokens, Tokens]]:
        sources = self.model.sources(Document(row.example))
        for index, (source, target) in enumerate(zip(sources, row.reference_segments, strict=True)):
            yield index % self.networks, source, self.model.networks[0].target(target)

    def load(self, checkpoint: Path) -> None:
        self.model = load_neural(checkpoint)

    def judge(self, row: Pair) -> Iterator[Record]:
        text = summarize_example(self.model, row.example).text
        yield {"company": row.company_id, "scores": scoring.Scorer(row, dates=False)(text)}

    def scores(self, judged: Sequence[Record]) -> Record:
        found = scoring.estimates([one["scores"] for one in judged], [one["company"] for one in judged])
        signature = scoring.signature(False, self.dataset)
        return {"scores": {name: asdict(one) for name, one in found.items()}, "signature": signature}


class TupleTask(SummaryTask):
    def samples(self, row: Pair) -> Iterator[tuple[int, Tokens, Tokens]]:
        network = self.model.networks[0]
        return ((0, describing(network, cells), network.target(sentence)) for cells, sentence in tuple_pairs(row))

    def judge(self, row: Pair) -> Iterator[Record]:
        return ({"written": written, "wanted": wanted} for written, wanted in described(self.model, row))

    def scores(self, judged: Sequence[Record]) -> Record:
        found, signature = description_scores([(one["written"], one["wanted"]) for one in judged])
        return {"scores": {name: {"mean": mean} for name, mean in found.items()}, "signature": signature}
