"""A fitted model as one safetensors file: its arrays, and a JSON header with the format's version and a checksum."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from findsum import __version__
from findsum.errors import FindsumError
from findsum.storage.files import require_ours, write_atomically

Arrays = Mapping[str, Any]
Header = Mapping[str, Any]
Model = TypeVar("Model")

_CHECKSUM = "checksum"
_LONGEST_INDEX = 100_000_000  # The format's own limit.


@dataclass(frozen=True, slots=True)
class ModelFile:
    """One kind of model file. `key` names its header, and `command` is what makes one.

    In format 1 each kind had its own checksum, of a part of the file. `passes_old_checksum` verifies that one.
    """

    name: str
    key: str
    format: int
    command: str
    passes_old_checksum: Callable[[Arrays, Header], bool] = lambda arrays, header: False

    def check_output(self, path: Path) -> None:
        """Refuse a path that holds some other file. Call it before fitting, so that a bad name costs nothing."""
        require_ours(path, self.key.encode())

    def save(self, path: Path, arrays: Arrays, fields: Header) -> None:
        import numpy as np  # Not at the top: `parse` reads a model without it.
        import safetensors.numpy

        # The checksum is of the header as it will be read back, with lists for tuples and strings for keys.
        header = json.loads(json.dumps({"format": self.format, "findsum_version": __version__, **fields}))
        header[_CHECKSUM] = checksum(arrays, header)
        contiguous = {name: np.asarray(array, order="C") for name, array in arrays.items()}
        self.check_output(path)
        write_atomically(path, safetensors.numpy.save(contiguous, {self.key: json.dumps(header)}))

    def load(self, path: Path, make: Callable[[Arrays, Header], Model]) -> Model:
        """Return what `make` builds from the file's arrays and header, once their checksum has been verified."""
        if not path.is_file():
            raise FindsumError(f"{path}: no such {self.name}")
        try:
            index = _index_of(path)
            header = json.loads(index.pop("__metadata__")[self.key])
            if header["format"] > self.format:
                raise FindsumError(f"{path}: this {self.name} has format {header['format']}; upgrade findsum to use it")
            arrays = _arrays_of(path) if index else {}
            if self._is_intact(arrays, header):
                return make(arrays, header)
        except (AttributeError, KeyError, TypeError, ValueError, RecursionError):
            pass
        raise FindsumError(f"{path}: this is not a {self.name}, or it is damaged; make one with `{self.command}`")

    def _is_intact(self, arrays: Arrays, header: dict[str, Any]) -> bool:
        stored = header.pop(_CHECKSUM, None)
        return self.passes_old_checksum(arrays, header) if stored is None else stored == checksum(arrays, header)


def _index_of(path: Path) -> Any:
    """Return the JSON that opens a safetensors file, after its length. The library would import numpy to read it."""
    with path.open("rb") as file:
        return json.loads(file.read(min(int.from_bytes(file.read(8), "little"), path.stat().st_size, _LONGEST_INDEX)))


def _arrays_of(path: Path) -> Arrays:
    import safetensors.numpy

    try:
        return safetensors.numpy.load_file(path)
    except safetensors.SafetensorError as error:
        raise ValueError(error) from None


def checksum(arrays: Arrays, header: Header) -> str:
    """Return the SHA-256 of a header, and of each array's name, type, shape and bytes."""
    digest = hashlib.sha256(json.dumps(header, sort_keys=True).encode())
    for name in sorted(arrays):
        digest.update(f"{name}{arrays[name].dtype}{arrays[name].shape}".encode())
        digest.update(arrays[name].tobytes())
    return digest.hexdigest()
