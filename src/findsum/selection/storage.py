"""Saving and loading the selectors of both sections, as one model file."""

from collections.abc import Iterable, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

from findsum.errors import FindsumError
from findsum.selection.features import Lexicons
from findsum.selection.paper_features import Vectors
from findsum.selection.scorers import Scorer
from findsum.selection.selectors import SCORERS, CellFeatures, Selectors
from findsum.storage.model_files import Arrays, Header, ModelFile, checksum

FORMAT = 2
DEFAULT = Path(__file__).parent / "defaults" / "selectors.safetensors"


def _passes_old_checksum(arrays: Arrays, header: Header) -> bool:
    return "sha256" not in header or header["sha256"] == checksum(arrays, header["sections"])


_FILE = ModelFile("selector file", "findsum_selectors", FORMAT, "findsum fit", _passes_old_checksum)
check_output = _FILE.check_output


def save_selectors(selectors: Mapping[str, Selectors], about: Mapping[str, Any], path: Path) -> None:
    arrays: dict[str, Any] = {}
    sections = {}
    for section, one in selectors.items():
        arrays |= {f"{section}.rates.{name}": rates for name, rates in one.rates.items()}
        vectors = one.cell_features.vectors
        if vectors:
            arrays[f"{section}.vectors"] = vectors.table
        sections[section] = {
            "mmrg": one.mmrg,
            "cell_features": one.cell_features.name,
            "phrases": one.cell_features.phrases,
            "vector_words": list(vectors.words) if vectors else None,
            "scorers": {name: scorer.stored(arrays, f"{section}.{name}") for name, scorer in one.scorers.items()},
        }
    _FILE.save(path, arrays, {"about": about, "sections": sections})


def load_selectors(path: Path, needed: Iterable[str] = ()) -> dict[str, Selectors]:
    """Return a file's selectors by section. It must have the `needed` ones."""
    selectors = _FILE.load(path, _sections)
    for section in needed:
        if section not in selectors:
            raise FindsumError(f"{path}: these selectors were fitted on a dataset with no {section} rows")
    return selectors


def read_about(path: Path) -> dict[str, Any]:
    """Return the settings and the numbers of rows with which a selector file was fitted."""
    return _FILE.load(path, lambda _, header: dict(header["about"]))


def _sections(arrays: Arrays, header: Header) -> dict[str, Selectors]:
    return {section: _section(section, stored, arrays) for section, stored in header["sections"].items()}


def _section(section: str, stored: dict[str, Any], arrays: Arrays) -> Selectors:
    words = stored["vector_words"]
    vectors = (
        Vectors({word: index for index, word in enumerate(words)}, arrays[f"{section}.vectors"]) if words else None
    )
    scorers = {name: Scorer.of(arrays, f"{section}.{name}", stored["scorers"][name]) for name in SCORERS}
    rates = {field.name: arrays[f"{section}.rates.{field.name}"] for field in fields(Lexicons)}
    return Selectors(
        stored["mmrg"], rates, CellFeatures(stored["cell_features"], tuple(stored["phrases"]), vectors), scorers
    )
