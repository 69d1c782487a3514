"""A summarizer by its name."""

import os
from pathlib import Path

from findsum.errors import FindsumError
from findsum.models.base import Summarizer

NAMES = ("grounded", "lead", "lexrank", "textrank")


def load_summarizer(model: str | os.PathLike[str] = "grounded") -> Summarizer:
    """`model` is "grounded", "lead", "lexrank" or "textrank", or a selector file from `findsum fit`."""
    from findsum.models.baselines import Extractive, lead
    from findsum.models.grounded import Grounded
    from findsum.selection.graph import lexrank, textrank
    from findsum.selection.storage import DEFAULT, load_selectors

    name = os.fspath(model)
    if rank := {"lead": lead, "lexrank": lexrank, "textrank": textrank}.get(name):
        return Extractive(rank)
    if name != "grounded" and not Path(name).is_file():
        raise FindsumError(f"{name}: no such summarizer; choose {', '.join(NAMES)}, or a file from `findsum fit`")
    return Grounded(load_selectors(DEFAULT if name == "grounded" else Path(name)))
