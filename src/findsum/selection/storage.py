"""Selectors on disk: one safetensors file, with its format version and the rest as JSON in the header."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from findsum import __version__
from findsum.errors import FindsumError
from findsum.files import require_ours, write_atomically
from findsum.selection.features import Lexicons
from findsum.selection.paper_features import Vectors
from findsum.selection.scorers import Scorer
from findsum.selection.selectors import SCORERS, CellFeatures, Selectors

FORMAT = 1
DEFAULT = Path(__file__).parent / "defaults" / "selectors.safetensors"

_KEY = "findsum_selectors"
_ARRAYS = ("weights", "features", "thresholds", "leaves")


def check_output(path: Path) -> None:
    require_ours(path, _KEY.encode())


def save_selectors(selectors: Mapping[str, Selectors], about: Mapping[str, Any], path: Path) -> None:
    arrays: dict[str, Any] = {}
    sections = {}
    for section, one in selectors.items():
        arrays |= {f"{section}.rates.{name}": rates for name, rates in one.rates.items()}
        arrays |= {
            f"{section}.{name}.{part}": getattr(scorer, part)
            for name, scorer in one.scorers.items()
            for part in _ARRAYS
        }
        vectors = one.cell_features.vectors
        if vectors:
            arrays[f"{section}.vectors"] = vectors.table
        sections[section] = {
            "mmrg": one.mmrg,
            "cell_features": one.cell_features.name,
            "phrases": one.cell_features.phrases,
            "vector_words": list(vectors.words) if vectors else None,
            "scorers": {
                name: {"names": s.names, "logistic": s.logistic, "bias": s.bias} for name, s in one.scorers.items()
            },
        }
    header = {"format": FORMAT, "findsum_version": __version__, "about": about, "sections": sections}
    header["sha256"] = _digest(arrays, sections)
    check_output(path)
    write_atomically(path, safetensors.numpy.save(arrays, {_KEY: json.dumps(header)}))


def load_selectors(path: Path) -> dict[str, Selectors]:
    if not path.is_file():
        raise FindsumError(f"{path}: no such selector file")
    damaged = FindsumError(f"{path}: this is not a selector file, or it is damaged; make one with `findsum fit`")
    try:
        with safetensors.safe_open(path, "np") as file:
            header = json.loads((file.metadata() or {})[_KEY])
            if header["format"] > FORMAT:
                raise FindsumError(
                    f"{path}: these selectors have format {header['format']}; upgrade findsum to use them"
                )
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        if header["sha256"] != _digest(arrays, header["sections"]):
            raise damaged
        return {section: _section(section, stored, arrays) for section, stored in header["sections"].items()}
    except (safetensors.SafetensorError, KeyError, TypeError, ValueError):
        raise damaged from None


def read_about(path: Path) -> dict[str, Any]:
    """How a file that loads was fitted."""
    with safetensors.safe_open(path, "np") as file:
        return dict(json.loads(file.metadata()[_KEY])["about"])


def _section(section: str, stored: dict[str, Any], arrays: dict[str, Any]) -> Selectors:
    words = stored["vector_words"]
    vectors = (
        Vectors({word: index for index, word in enumerate(words)}, arrays[f"{section}.vectors"]) if words else None
    )
    scorers = {
        name: Scorer(
            tuple(one["names"]), one["logistic"], one["bias"], *(arrays[f"{section}.{name}.{part}"] for part in _ARRAYS)
        )
        for name, one in ((name, stored["scorers"][name]) for name in SCORERS)
    }
    rates = {field.name: arrays[f"{section}.rates.{field.name}"] for field in fields(Lexicons)}
    return Selectors(
        stored["mmrg"], rates, CellFeatures(stored["cell_features"], tuple(stored["phrases"]), vectors), scorers
    )


def _digest(arrays: Mapping[str, Any], sections: Mapping[str, Any]) -> str:
    digest = hashlib.sha256(json.dumps(sections, sort_keys=True).encode())
    for name in sorted(arrays):
        digest.update(f"{name}{arrays[name].dtype}{arrays[name].shape}".encode())
        digest.update(np.ascontiguousarray(arrays[name]).tobytes())
    return digest.hexdigest()
