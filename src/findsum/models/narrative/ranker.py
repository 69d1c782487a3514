"""The default extractor and its file: linear models propose spans of a report, and boosted trees pick one."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from findsum.filings.uk_reports import Report
from findsum.models.narrative.base import Extractor
from findsum.models.narrative.cues import Cues
from findsum.models.narrative.spans import candidates_of, evidence_of
from findsum.selection.scorers import ARRAYS, Scorer
from findsum.selection.vocabulary import Floats
from findsum.storage.model_files import Arrays, Header, ModelFile

FORMAT = 2
DEFAULT = Path(__file__).parent / "defaults" / "ranker.safetensors"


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


def _passes_old_checksum(arrays: Arrays, header: Header) -> bool:
    found = hashlib.sha256(safetensors.numpy.save(dict(arrays)) + json.dumps(header["scorer"]).encode()).hexdigest()
    return bool(header.get("sha256", found) == found)


_FILE = ModelFile("narrative ranker", "findsum_narrative", FORMAT, "findsum fit narrative", _passes_old_checksum)
check_output = _FILE.check_output


def save_ranker(ranker: Ranker, about: Mapping[str, Any], path: Path) -> None:
    arrays = {"edges": ranker.edge_weights.astype(np.float16), "chunks": ranker.chunk_weights.astype(np.float16)}
    arrays |= {name: getattr(ranker.scorer, name) for name in ARRAYS}
    _FILE.save(path, arrays, {"about": about, "scorer": {"names": ranker.scorer.names, "bias": ranker.scorer.bias}})


def load_ranker(path: Path) -> Ranker:
    return _FILE.load(path, _ranker)


def _ranker(arrays: Arrays, header: Header) -> Ranker:
    stored = header["scorer"]
    scorer = Scorer(tuple(stored["names"]), True, stored["bias"], *(arrays[name] for name in ARRAYS))
    return Ranker(arrays["edges"].astype(np.float32), arrays["chunks"].astype(np.float32), scorer)
