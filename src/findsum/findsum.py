"""The `datasets` builder of FINDSum, with the configs `roo` and `liquidity`."""

import hashlib
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import datasets

from findsum import __version__
from findsum.dataset.collect import Parsed, collect, find_filings, members
from findsum.dataset.rows import SCHEMA
from findsum.dataset.splits import SPLITS
from findsum.dataset.store import FORMAT
from findsum.errors import FindsumError
from findsum.filings.records import SECTION_TITLES


class Findsum(datasets.GeneratorBasedBuilder):  # type: ignore[misc]
    """`Findsum(config_name="roo", data_dir=FILINGS)`, then `download_and_prepare()` and `as_dataset()`."""

    VERSION = datasets.Version(f"{FORMAT}.0.0")
    BUILDER_CONFIGS = [  # noqa: RUF012
        datasets.BuilderConfig(name=name, version=f"{FORMAT}.0.0", description=title)
        for name, title in SECTION_TITLES.items()
    ]
    DEFAULT_WRITER_BATCH_SIZE = 25

    def __init__(self, *, data_dir: str | Path | None = None, **options: Any) -> None:
        if data_dir is None:
            raise FindsumError("the builder needs data_dir, a folder of 10-K filings")
        self._files = find_filings([Path(data_dir)])
        # datasets keys its cache on the folder's name alone, and would miss a filing that was added or changed.
        state = [__version__, *((name, path.stat().st_size, path.stat().st_mtime_ns) for path, name in self._files)]
        options.setdefault("hash", hashlib.sha256(repr(state).encode()).hexdigest()[:16])
        super().__init__(data_dir=str(Path(data_dir).resolve()), **options)

    def download_and_prepare(self, *arguments: Any, **options: Any) -> None:
        self._workers = options.get("num_proc") or 1
        with tempfile.TemporaryDirectory(prefix="findsum-") as store:
            self._store = Path(store)
            super().download_and_prepare(*arguments, **options)

    def _info(self) -> datasets.DatasetInfo:
        return datasets.DatasetInfo(
            description="10-K filings, with a section of management's discussion as the summary of the rest.",
            features=datasets.Features.from_arrow_schema(SCHEMA),
        )

    def _split_generators(self, dl_manager: datasets.DownloadManager) -> list[datasets.SplitGenerator]:
        filings = collect(self._files, self._store, self._workers)
        splits = {split: rows for split in SPLITS if (rows := members(filings, self.config.name, split))}
        if not splits:
            raise FindsumError(f"{self.config.data_dir}: no file gave a {self.config.name} row")
        return [datasets.SplitGenerator(name=split, gen_kwargs={"filings": rows}) for split, rows in splits.items()]

    def _generate_examples(self, filings: list[Parsed]) -> Iterator[tuple[str, dict[str, Any]]]:
        for filing in filings:
            yield filing.id, filing.row(self.config.name).to_pylist()[0]
