"""A summarizer by its name."""

import os
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from findsum.errors import FindsumError
from findsum.models.base import Summarizer
from findsum.runtime.extras import require_extra

if TYPE_CHECKING:
    from findsum.selection.selectors import Selectors

NAMES = ("grounded", "lead", "lexrank", "textrank")


def load_summarizer(
    model: str | os.PathLike[str] = "grounded",
    *,
    revision: str | None = None,
    context: int | None = None,
    repair: bool | None = None,
) -> Summarizer:
    """`model` is "grounded", "lead", "lexrank" or "textrank"; a selector file from `findsum fit`; a checkpoint,
    by its folder or its Hub id; or the URL of an OpenAI-compatible endpoint, as "http://localhost:8000/v1#MODEL".
    `revision` is a branch, tag or commit on the Hub.

    For an endpoint, `context` is its size in tokens, and `repair` says whether wrong numbers are sent back to be
    mended. By default they are for a filing, and not for a dataset's row.
    """
    name = os.fspath(model)
    if is_endpoint(name):
        from findsum.models.endpoint import Endpoint

        if revision:
            raise FindsumError("a revision goes with a Hub id, and this is an endpoint")
        return Endpoint(name, context, repair)
    if context is not None or repair is not None:
        raise FindsumError(f"{name}: a context and repair go with an endpoint's URL, and this is none")
    if name not in NAMES and not Path(name).is_file():
        folder = find_checkpoint(name, revision, f"{', '.join(NAMES)}, a file from `findsum fit`, an endpoint's URL")
        from findsum.models.neural.storage import load_neural

        return load_neural(folder)
    if revision:
        raise FindsumError(f"{name}: a revision goes with a Hub id, and this is none")
    if name in NAMES[1:]:
        from findsum.models.baselines import Extractive, lead
        from findsum.selection.graph import lexrank, textrank

        return Extractive({"lead": lead, "lexrank": lexrank, "textrank": textrank}[name])
    from findsum.models.grounded import Grounded

    selectors = cache(partial(_selectors, name))
    if name != "grounded":
        selectors()  # A bad file is refused at once. The shipped one waits until a section is hidden.
    return Grounded(selectors)


def is_endpoint(name: str) -> bool:
    return name.lower().startswith(("http://", "https://"))


def _selectors(name: str) -> dict[str, "Selectors"]:
    from findsum.selection.storage import DEFAULT, load_selectors

    return load_selectors(DEFAULT if name == "grounded" else Path(name))


def find_checkpoint(name: str, revision: str | None, other_choices: str) -> Path:
    from findsum.models.checkpoint import locate
    from findsum.storage.hub import is_repo_id

    if not (Path(name).is_dir() or is_repo_id(name)) or name.endswith(".safetensors"):
        raise FindsumError(f"{name}: no such summarizer; choose {other_choices}, or a checkpoint's folder or Hub id")
    require_extra("train", "a checkpoint")
    return locate(name, revision)
