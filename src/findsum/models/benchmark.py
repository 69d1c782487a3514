"""`score` and `benchmark`: systems on the same rows, with intervals and a paired test against a baseline."""

import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from findsum.dataset.example import Row, require_sections
from findsum.dataset.inputs import is_url
from findsum.dataset.previous import COLUMN, TRACK
from findsum.dataset.rows import read_row
from findsum.dataset.splits import sampled
from findsum.dataset.store import Dataset
from findsum.dataset.years import open_filtered
from findsum.errors import FindsumError
from findsum.metrics.predictions import SUFFIXES, read_predictions, take_predictions
from findsum.metrics.results import Benchmark, Scores
from findsum.metrics.rouge import Rouge
from findsum.metrics.scoring import Scorer, estimates, metric_names, p_values, signature, too_few
from findsum.models.base import Summarizer, require_own_sections
from findsum.models.summary import Summary
from findsum.models.systems import System, make_system
from findsum.runtime.progress import progress
from findsum.selection.selectors import Selectors
from findsum.selection.storage import DEFAULT, load_selectors

BASELINE = "lexrank"

Location = str | os.PathLike[str]
AnySystem = Callable[[dict[str, Any]], str | Summary] | Summarizer | Location | Iterable[Any]


def score(
    system: AnySystem,
    dataset: Location = "findsum",
    *,
    section: str,
    split: str = "test",
    limit: int | None = None,
    dates: bool = False,
    stem: bool = False,
    lsum: bool = False,
    years: str | None = None,
    previous: bool = False,
) -> Scores:
    """Return one system's scores on a split of the dataset in the folder `dataset`.

    `system` is a function from a row to its summary; a list of summaries in the split's order, or a dict of them by
    row id; a file of predictions (.jsonl, .json or .txt); a `Summarizer`; or a model's name.
    `limit` scores a fixed sample of that many rows. `dates` counts years and days as numbers. `stem` has ROUGE
    use Porter's stemmer, and `lsum` adds ROUGE-Lsum. `years`, such as "2024-", keeps to the reports filed then.
    `previous` is the second track: the rows that have last year's summary, which only then a system may read.
    """
    task = _task(dataset, section, split, limit, dates, Rouge(stem, lsum), years, previous)
    return _run(task, {"the system": system}, "the system")["the system"]


def benchmark(
    systems: Mapping[str, AnySystem] | Iterable[Location],
    dataset: Location = "findsum",
    *,
    section: str,
    split: str = "test",
    baseline: str = BASELINE,
    limit: int | None = None,
    dates: bool = False,
    stem: bool = False,
    lsum: bool = False,
    years: str | None = None,
    previous: bool = False,
) -> Benchmark:
    """Return the scores of several systems on the same rows, each with a paired test against `baseline`.

    `systems` has anything that `score` takes, by the name that the table shows; or it lists models and files.
    `baseline` is one of those names, or else a model or a file, which is then added. The rest is as for `score`.
    """
    if not isinstance(systems, Mapping):
        listed = list(systems) if isinstance(systems, Iterable) and not isinstance(systems, str) else [systems]
        if not all(isinstance(one, str | os.PathLike) for one in listed):
            raise FindsumError('give each system a name, as in benchmark({"mine": function}, section="roo")')
        systems = {str(one): one for one in listed}
    task = _task(dataset, section, split, limit, dates, Rouge(stem, lsum), years, previous)
    return _run(task, {baseline: baseline, **systems}, baseline)


@dataclass(frozen=True, slots=True)
class Task:
    """The rows that systems are scored on, and the settings of the metrics."""

    dataset: Dataset
    section: str
    split: str
    limit: int | None
    dates: bool
    rouge: Rouge

    def compare(self, systems: Mapping[str, System], baseline: str) -> Benchmark:
        """Return the scores of the systems on the split, or on its fixed sample."""
        ids = sampled(self.dataset.column(self.section, self.split, "id"), self.limit)
        return self.compare_on(self.dataset.rows(self.section, self.split, set(ids)), len(ids), systems, baseline)

    def compare_on(self, rows: Iterable[Row], count: int, systems: Mapping[str, System], baseline: str) -> Benchmark:
        """Return their scores on `count` rows of the section, which are read once for all the systems."""
        metrics = metric_names(self.rouge)
        scored: dict[str, list[dict[str, Any]]] = {name: [] for name in systems}
        for stored in progress(rows, self.section, count):
            is_withheld = (
                COLUMN in stored and TRACK not in self.dataset.filters
            )  # The paper's task has no earlier filing.
            row = {**stored, COLUMN: None} if is_withheld else stored
            pair = read_row(row, self.section)
            scorer = Scorer(pair, self.dates, self.rouge)
            for name, system in systems.items():
                text = system.write(pair, row)
                values = dict(zip(metrics, scorer(text), strict=True))
                scored[name].append({"id": pair.id, "company_id": pair.company_id, "prediction": text, **values})
        companies = [row["company_id"] for row in scored[baseline]]
        table = {name: [[row[metric] for metric in metrics] for row in own] for name, own in scored.items()}
        settings, results = signature(self.dates, self.dataset, self.rouge), {}
        for name, own in table.items():
            found = estimates(own, companies, metrics)
            results[name] = Scores(
                means={metric: one.mean for metric, one in found.items()},
                intervals={metric: (one.low, one.high) for metric, one in found.items()},
                p_values=None if name == baseline else p_values(own, table[baseline], companies, metrics),
                rows=scored[name],
                companies=len(set(companies)),
                signature=settings,
            )
        return Benchmark(results, baseline)

    def system_of_file(self, path: Path, warn: Callable[[str], None]) -> System:
        found = read_predictions(path, self.dataset, self.section, self.split, self.limit)
        for note in found.notes:
            warn(f"{path}: {note}")
        return System.of_texts(found.texts, self.section)


def names_predictions(name: str) -> bool:
    """Return whether a system's name is that of a file of predictions, and not that of a model."""
    return name.lower().endswith(SUFFIXES) and not is_url(name) and not Path(name).is_dir()


def _task(
    dataset: Location,
    section: str,
    split: str,
    limit: int | None,
    dates: bool,
    rouge: Rouge,
    years: str | None,
    previous: bool,
) -> Task:
    require_sections(section)
    if not isinstance(dataset, str | os.PathLike):
        raise FindsumError(f"dataset must be the folder that `findsum build` wrote, not a {type(dataset).__name__}")
    if limit is not None and limit < 1:
        raise FindsumError("limit must be above 0")
    return Task(open_filtered(Path(dataset), years, previous), section, split, limit, dates, rouge)


def _run(task: Task, given: Mapping[str, AnySystem], baseline: str) -> Benchmark:
    notes: list[str] = []
    selectors = cache(partial(load_selectors, DEFAULT))
    systems = {name: _system(task, name, one, selectors, notes.append) for name, one in given.items()}
    require_own_sections({name: system.only for name, system in systems.items()}, task.section)
    results = task.compare(systems, baseline)
    for note in (*notes, *too_few(results[baseline].companies)):
        warnings.warn(note, stacklevel=3)
    return results


def _system(
    task: Task,
    name: str,
    given: AnySystem,
    selectors: Callable[[], Mapping[str, Selectors]],
    warn: Callable[[str], None],
) -> System:
    if isinstance(given, Summarizer):
        return System.of(given)
    if isinstance(given, str | os.PathLike):
        if names_predictions(location := os.fspath(given)):
            return task.system_of_file(Path(location), warn)
        return make_system(location, selectors)
    if callable(given):
        return System.of_function(name, given)
    if not isinstance(given, Iterable):
        raise FindsumError(f"{name}: expected a function, summaries, a file or a model, not a {type(given).__name__}")
    found = take_predictions(name, given, task.dataset, task.section, task.split, task.limit)
    return System.of_texts(found.texts, task.section)
