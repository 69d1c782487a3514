"""Saving a chart, in the format that its file name asks for."""

import io
from pathlib import Path
from typing import TYPE_CHECKING

from findsum.errors import FindsumError
from findsum.storage.edits import SEAL, write_sealed
from findsum.storage.files import require_ours, write_atomically

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MARK = "Drawn by findsum"
_MARK_FIELD = {".png": "Software", ".svg": "Description"}


def check_chart_path(path: Path) -> None:
    """Call before the work, so that a bad name costs nothing."""
    if path.suffix.lower() not in _MARK_FIELD:
        raise FindsumError(f"{path}: a chart's name must end in .png or .svg")
    require_ours(path, _MARK.encode())


def save_chart(figure: "Figure", path: Path) -> None:
    check_chart_path(path)
    image, suffix = io.BytesIO(), path.suffix.lower()
    # An image editor drops a PNG's mark, so an edited one is refused as another's file.
    mark, write = (f"{_MARK} ({SEAL})", write_sealed) if suffix == ".svg" else (_MARK, write_atomically)
    figure.savefig(image, format=suffix[1:], dpi=130, metadata={_MARK_FIELD[suffix]: mark})
    write(path, image.getvalue())
