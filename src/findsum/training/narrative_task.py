"""T5-LONG-EXTRACT's task. It holds training reports out to choose the epoch, and is scored on the validation ones."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict
from itertools import islice
from pathlib import Path

from findsum.dataset.fns import Summarized, open_fns
from findsum.dataset.splits import shuffled
from findsum.errors import FindsumError
from findsum.metrics.narrative_scores import SIGNATURE, estimates
from findsum.models.narrative.benchmark import judge
from findsum.models.narrative.long_extract import LongExtract, chosen_gold
from findsum.models.neural.backbones import load_tokenizer
from findsum.models.neural.network import Network, Tokens, tokens_of
from findsum.models.recipes import Recipe
from findsum.training.tasks import Record, Task

HELD_OUT = 200


class NarrativeTask(Task[Summarized]):
    def __init__(self, folder: Path, recipe: Recipe) -> None:
        if not all((folder / split).is_dir() for split in ("training", "validation")):
            raise FindsumError(f"{folder}: give --dataset a folder that holds FNS's training/ and validation/")
        self._training, self._test = open_fns(folder, "training"), open_fns(folder, "validation")
        self._tokenizer, self._limit = load_tokenizer(recipe.backbone), recipe.input_tokens
        names = list(self._training.golds)
        usable = (name for name in shuffled(names) if self._target(self._training.read(name)))
        self._held = set(islice(usable, min(HELD_OUT, max(1, len(names) // 5))))
        if not self._held:
            raise FindsumError(f"{folder}: no gold summary is a passage that starts within input_tokens")

    def digest(self) -> str:
        return self._training.digest() + self._test.digest()

    def ids(self, split: str) -> list[str]:
        if split == "test":
            return list(self._test.golds)
        return [name for name in self._training.golds if (name in self._held) == (split == "validation")]

    def rows(self, split: str, only: Collection[str]) -> Iterator[Summarized]:
        data = self._test if split == "test" else self._training
        return (data.read(name) for name in data.golds if name in only)

    def begin(self, work: Path, network: Network, generator: Network | None) -> None:
        self.model = LongExtract(network)

    def samples(self, row: Summarized) -> Iterator[tuple[int, Tokens, Tokens]]:
        if target := self._target(row):
            yield 0, self.model.source(row.report.text.split()), self.model.network.target(target)

    def load(self, checkpoint: Path, recipe: Recipe) -> list[Network]:
        self.model = LongExtract.load(checkpoint, recipe)
        return [self.model.network]

    def judge(self, rows: Sequence[Summarized]) -> Iterator[Record]:
        return (judge(self.model, row) for row in rows)

    def scores(self, judged: Sequence[Record]) -> Record:
        return {"scores": {name: asdict(one) for name, one in estimates(judged).items()}, "signature": SIGNATURE}

    def _target(self, row: Summarized) -> str | None:
        gold = chosen_gold(row, lambda text: tokens_of(self._tokenizer, text), self._limit)
        return gold.text if gold else None
