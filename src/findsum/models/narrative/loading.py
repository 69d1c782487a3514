"""An extractor by its name."""

import os
from pathlib import Path

from findsum.errors import FindsumError
from findsum.models.loading import find_checkpoint
from findsum.models.narrative.base import Extractor

DEFAULT_NAME = "ranker"


def load_extractor(model: str | os.PathLike[str] = DEFAULT_NAME, *, revision: str | None = None) -> Extractor:
    """`model` is "ranker"; a file from `findsum fit narrative`; or a checkpoint, by its folder or its Hub id."""
    from findsum.models.checkpoint import read_manifest
    from findsum.models.narrative.ranker import DEFAULT, load_ranker

    name = os.fspath(model)
    if name == DEFAULT_NAME or Path(name).is_file():
        if revision:
            raise FindsumError(f"{name}: a revision goes with a Hub id, and this is none")
        return load_ranker(DEFAULT if name == DEFAULT_NAME else Path(name))
    folder = find_checkpoint(name, revision, f"{DEFAULT_NAME}, a file from `findsum fit narrative`")
    if read_manifest(folder).recipe.get("method") != "narrative":
        raise FindsumError(f"{name}: this checkpoint summarizes 10-Ks; use it with `findsum summarize`")
    from findsum.models.narrative.long_extract import LongExtract

    return LongExtract.load(folder)
