"""The `datasets` builder of FINDSum, with the configs `roo` and `liquidity`."""

import hashlib
import os
import tempfile
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import datasets

from findsum.dataset.collect import Parsed, code_digest, collect, members
from findsum.dataset.inputs import find_inputs, inputs_under, is_url
from findsum.dataset.rows import SCHEMA
from findsum.dataset.splits import SPLITS
from findsum.dataset.store import FORMAT
from findsum.edgar.download import download
from findsum.edgar.wanted import make_wanted
from findsum.errors import FindsumError
from findsum.records import SECTION_TITLES
from findsum.runtime.workers import Processes


class Findsum(datasets.GeneratorBasedBuilder):  # type: ignore[misc]
    """`Findsum(config_name="roo", data_dir=FILINGS)`, then `download_and_prepare()` and `as_dataset()`."""

    VERSION = datasets.Version(f"{FORMAT}.0.0")
    BUILDER_CONFIGS = [  # noqa: RUF012
        datasets.BuilderConfig(name=name, version=f"{FORMAT}.0.0", description=title)
        for name, title in SECTION_TITLES.items()
    ]
    DEFAULT_WRITER_BATCH_SIZE = 25

    def __init__(
        self,
        *,
        data_dir: str | Path | None = None,
        companies: Sequence[str] = (),
        sample: int | None = None,
        seed: int = 0,
        years: str | None = None,
        identity: str | None = None,
        **options: Any,
    ) -> None:
        """With `companies` or `sample`, it first downloads their 10-Ks into `data_dir`, as `findsum download` does."""
        if data_dir is None:
            raise FindsumError("the builder needs data_dir, a folder of 10-K filings")
        if companies or sample:
            wanted = make_wanted([companies] if isinstance(companies, str) else companies, None, sample, seed, years)
            done = download(wanted, Path(data_dir), identity or os.environ.get("EDGAR_IDENTITY", ""), warnings.warn)
            self._inputs = inputs_under(Path(data_dir), done.files)
        else:
            self._inputs = find_inputs([str(data_dir)])
        # datasets keys its cache on the folder's name alone, and would miss a filing that was added or changed.
        options.setdefault("hash", hashlib.sha256(repr((code_digest(), self._inputs)).encode()).hexdigest()[:16])
        super().__init__(data_dir=str(data_dir if is_url(str(data_dir)) else Path(data_dir).resolve()), **options)

    def download_and_prepare(self, *arguments: Any, **options: Any) -> None:
        # Only parsing is parallel. On Windows, a pool of datasets' own would run the user's script again.
        self._workers = options.pop("num_proc", None) or 1
        with tempfile.TemporaryDirectory(prefix="findsum-") as store:
            self._store = Path(store)
            super().download_and_prepare(*arguments, **options)

    def _info(self) -> datasets.DatasetInfo:
        return datasets.DatasetInfo(
            description="10-K filings, with a section of management's discussion as the summary of the rest.",
            features=datasets.Features.from_arrow_schema(SCHEMA),
        )

    def _split_generators(self, dl_manager: datasets.DownloadManager) -> list[datasets.SplitGenerator]:
        filings = collect(self._inputs, self._store, Processes(self._workers))
        splits = {split: rows for split in SPLITS if (rows := members(filings, self.config.name, split))}
        if not splits:
            raise FindsumError(f"{self.config.data_dir}: no file gave a {self.config.name} row")
        return [datasets.SplitGenerator(name=split, gen_kwargs={"filings": rows}) for split, rows in splits.items()]

    def _generate_examples(self, filings: list[Parsed]) -> Iterator[tuple[str, dict[str, Any]]]:
        for filing in filings:
            yield filing.id, filing.row(self.config.name).to_pylist()[0]
