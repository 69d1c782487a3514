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
from findsum.models.checkpoint import SELECTORS
from findsum.models.neural.chooser import Chooser
from findsum.models.neural.network import Network, Tokens
from findsum.models.neural.storage import load_neural, make_neural, network_count
from findsum.models.neural.tuple_pairs import description_scores
from findsum.models.recipes import Recipe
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
    def load(self, checkpoint: Path, recipe: Recipe) -> list[Network]:
        """Before `judge`. Returns the networks that it will run."""

    @abstractmethod
    def judge(self, rows: Sequence[Row]) -> Iterator[Record]: ...

    @abstractmethod
    def scores(self, judged: Sequence[Record]) -> Record:
        """`scores`, by name, each with a `mean`; their `signature`; and any `stock_scores`, of stock `generate`."""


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
        self.model = make_neural(
            self.recipe, load_selectors(work / SELECTORS)[self.recipe.section], [network], generator
        )

    def samples(self, row: Pair) -> Iterator[tuple[int, Tokens, Tokens]]:
        return ((segment % self.networks, source, target) for segment, source, target in self.model.samples(row))

    def load(self, checkpoint: Path, recipe: Recipe) -> list[Network]:
        self.model = load_neural(checkpoint, recipe)
        return [*self.model.networks, *filter(None, [self.model.generator])]

    def judge(self, rows: Sequence[Pair]) -> Iterator[Record]:
        examples = [row.example for row in rows]
        for row, *both in zip(rows, self.model.parts_of(examples), self.model.stock_parts_of(examples), strict=True):
            score = scoring.Scorer(row, dates=False)
            ours, stock = (score("\n\n".join(filter(None, parts))) for parts in both)
            yield {"company": row.company_id, "scores": ours, "stock_scores": stock}

    def scores(self, judged: Sequence[Record]) -> Record:
        companies = [one["company"] for one in judged]

        def estimated(key: str) -> Record:
            found = scoring.estimates([one[key] for one in judged], companies)
            return {name: asdict(one) for name, one in found.items()}

        return {
            **{key: estimated(key) for key in judged[0] if key != "company"},
            "signature": scoring.signature(False, self.dataset),
            "warnings": scoring.too_few(len(set(companies))),
        }


class ChoiceTask(SummaryTask):
    """It also scores ratings drawn at random, and the system with no network, to show what the weights add."""

    def judge(self, rows: Sequence[Pair]) -> Iterator[Record]:
        model = self.model
        assert isinstance(model, Chooser)
        keys = "scores", "stock_scores", "random_scores", "no_network_scores"
        for row in rows:
            score = scoring.Scorer(row, dates=False)
            summaries = zip(keys, model.beside_baselines(row, model.stock_ratings), strict=True)
            yield {"company": row.company_id, **{key: score(one.text) for key, one in summaries}}


class TupleTask(SummaryTask):
    def judge(self, rows: Sequence[Pair]) -> Iterator[Record]:
        for row in rows:
            for (written, wanted), stock in zip(
                self.model.described(row), self.model.stock_described(row), strict=True
            ):
                yield {"written": written, "stock": stock, "wanted": wanted}

    def scores(self, judged: Sequence[Record]) -> Record:
        found, signature = description_scores([(one["written"], one["wanted"]) for one in judged])
        stock, _ = description_scores([(one["stock"], one["wanted"]) for one in judged])
        return {
            "scores": {name: {"mean": mean} for name, mean in found.items()},
            "stock_scores": {name: {"mean": mean} for name, mean in stock.items()},
            "signature": signature,
        }
