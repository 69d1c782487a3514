"""The default: linear models find the sections, and trees rank the spans. It is stored as one safetensors file."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from findsum import __version__
from findsum.errors import FindsumError
from findsum.files import require_ours, write_atomically
from findsum.filings.uk_reports import Report
from findsum.models.narrative.base import Extractor
from findsum.models.narrative.cues import Cues
from findsum.models.narrative.spans import candidates_of, evidence_of
from findsum.selection.scorers import Scorer
from findsum.selection.vocabulary import Floats

FORMAT = 1
DEFAULT = Path(__file__).parent / "defaults" / "ranker.safetensors"

_KEY = "findsum_narrative"
_TREE_ARRAYS = ("weights", "features", "thresholds", "leaves")


@dataclass(frozen=True)
class Ranker(Extractor):
    edge_weights: Floats
    chunk_weights: Floats
    scorer: Scorer

    def _span(self, report: Report) -> range:
        cues = Cues(report)
        found = candidates_of(cues, evidence_of(cues, self.edge_weights, self.chunk_weights))
        best = self.scorer(found.columns, len(found.starts)).argmax()
        return range(found.starts[best], found.ends[best])


def check_output(path: Path) -> None:
    require_ours(path, _KEY.encode())


def save_ranker(ranker: Ranker, about: Mapping[str, Any], path: Path) -> None:
    arrays = {"edges": ranker.edge_weights.astype(np.float16), "chunks": ranker.chunk_weights.astype(np.float16)}
    arrays |= {name: getattr(ranker.scorer, name) for name in _TREE_ARRAYS}
    scorer = {"names": ranker.scorer.names, "bias": ranker.scorer.bias}
    header = {"format": FORMAT, "findsum_version": __version__, "about": about, "scorer": scorer}
    header["sha256"] = _digest(arrays, scorer)
    check_output(path)
    write_atomically(path, safetensors.numpy.save(arrays, {_KEY: json.dumps(header)}))


def load_ranker(path: Path) -> Ranker:
    try:
        with safetensors.safe_open(path, "np") as file:
            header = json.loads((file.metadata() or {})[_KEY])
            if header["format"] > FORMAT:
                raise FindsumError(f"{path}: this ranker has format {header['format']}; upgrade findsum to use it")
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        if header["sha256"] != _digest(arrays, stored := header["scorer"]):
            raise ValueError
        scorer = Scorer(tuple(stored["names"]), True, stored["bias"], *(arrays[name] for name in _TREE_ARRAYS))
        return Ranker(arrays["edges"].astype(np.float32), arrays["chunks"].astype(np.float32), scorer)
    except (safetensors.SafetensorError, KeyError, TypeError, ValueError):
        raise FindsumError(
            f"{path}: this is no narrative ranker, or it is damaged; see `findsum fit narrative`"
        ) from None


def _digest(arrays: Mapping[str, Any], scorer: Mapping[str, Any]) -> str:
    return hashlib.sha256(safetensors.numpy.save(dict(arrays)) + json.dumps(scorer).encode()).hexdigest()
