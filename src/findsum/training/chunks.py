"""Slow work on each row of a split, shared among the processes and kept in chunks, so that it resumes."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar, overload

import numpy as np
import pyarrow as pa
from accelerate import Accelerator

from findsum.runtime.progress import progress
from findsum.storage.files import file_digest, replacing, write_atomically
from findsum.train import Sample

Row = TypeVar("Row")

SAMPLE_SCHEMA = pa.schema({"network": pa.int8(), "source": pa.list_(pa.int32()), "target": pa.list_(pa.int32())})

_ROWS_A_CHUNK = 10
_CHECKSUM = ".sha256"


def in_chunks(
    accelerator: Accelerator,
    folder: Path,
    ids: Sequence[str],
    read: Callable[[Collection[str]], Iterator[Row]],
    work: Callable[[list[Row]], Iterable[dict[str, Any]]],
    schema: pa.Schema,
    size: int = _ROWS_A_CHUNK,
) -> pa.Table:
    """All that `work` gives, mapped from disk. `read` gives the rows with some of the `ids`, in their order."""
    folder.mkdir(parents=True, exist_ok=True)
    chunks = {folder / f"{at}.arrow": ids[at : at + size] for at in range(0, len(ids), size)}
    own = [path for path in list(chunks)[accelerator.process_index :: accelerator.num_processes] if not _is_whole(path)]
    wanted = {one for path in own for one in chunks[path]}
    rows = read(wanted)
    for path in progress(own, folder.name, len(own), "chunk") if accelerator.is_main_process else own:
        records = list(work(list(islice(rows, len(chunks[path])))))
        with replacing(path) as partial, pa.ipc.new_file(partial, schema) as file:
            file.write(pa.Table.from_pylist(records, schema))
        write_atomically(path.with_suffix(_CHECKSUM), file_digest(path).encode())
    accelerator.wait_for_everyone()
    return pa.concat_tables(pa.ipc.open_file(pa.memory_map(str(path))).read_all() for path in chunks)


def _is_whole(chunk: Path) -> bool:
    """A chunk that does not match its checksum is made again."""
    stored = chunk.with_suffix(_CHECKSUM)
    return chunk.exists() and (not stored.exists() or stored.read_bytes() == file_digest(chunk).encode())


class Samples(Sequence[Sample]):
    """One network's part of a table of `SAMPLE_SCHEMA`."""

    def __init__(self, table: pa.Table, network: int) -> None:
        self._table, self._rows = table, np.flatnonzero(table["network"].to_numpy() == network).tolist()

    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, index: int) -> Sample: ...
    @overload
    def __getitem__(self, index: slice) -> list[Sample]: ...
    def __getitem__(self, index: int | slice) -> Sample | list[Sample]:
        if isinstance(index, slice):
            return [self[one] for one in range(len(self))[index]]
        return self._table["source"][self._rows[index]].as_py(), self._table["target"][self._rows[index]].as_py()
