"""Lines -> blocks of text, and the order in which a person reads those."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

_MOST_LEADING = 1.8  # Between the baselines of one block, in type sizes.
_MOST_CUTS = 50


class Line(NamedTuple):
    """In points, with `baseline` growing down the page. `height` is how far down the page it is, from 0 to 1."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    height: float


@dataclass(slots=True, eq=False)
class TextBlock:
    """Lines of one size that stand one under another."""

    lines: list[Line]
    left: float
    right: float

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)

    @property
    def size(self) -> float:
        return self.lines[0].size

    @property
    def top(self) -> float:
        return self.lines[0].baseline - 0.7 * self.size

    @property
    def bottom(self) -> float:
        return self.lines[-1].baseline


def blocks_of(lines: Iterable[Line]) -> list[TextBlock]:
    """Return the blocks that a page's lines form."""
    blocks: list[TextBlock] = []
    near: list[TextBlock] = []
    for line in sorted(lines, key=lambda line: (line.baseline, line.left)):
        near = [block for block in near if line.baseline - block.bottom <= _MOST_LEADING * block.size]
        if block := next((block for block in near if _continues(block.lines[-1], line)), None):
            block.lines.append(line)
            block.left, block.right = min(block.left, line.left), max(block.right, line.right)
        else:
            blocks.append(TextBlock([line], line.left, line.right))
            near.append(blocks[-1])
    return blocks


def _continues(above: Line, line: Line) -> bool:
    return (
        abs(above.size - line.size) < 0.12 * line.size
        and line.baseline - above.baseline > 0.5 * line.size
        and min(above.right, line.right) > max(above.left, line.left)
    )


def in_reading_order(blocks: Sequence[TextBlock], cuts: int = 0) -> list[TextBlock]:
    """Return the blocks by recursive XY cuts: columns from the left, or else bands from the top."""
    parts = _columns(blocks)
    if len(parts) < 2:
        parts = _bands(blocks)
    if len(parts) < 2 or cuts > _MOST_CUTS:
        # No clean cut: the blocks overlap, so those whose left edges are close count as a column.
        parts = _split(blocks, lambda block: (block.left, block.left + 4 * block.size))
        return [block for part in parts for block in sorted(part, key=lambda block: block.top)]
    return [block for part in parts for block in in_reading_order(part, cuts + 1)]


def _columns(blocks: Sequence[TextBlock]) -> list[list[TextBlock]]:
    return _split(blocks, lambda block: (block.left, block.right))


def _bands(blocks: Sequence[TextBlock]) -> list[list[TextBlock]]:
    """Return the bands that white space parts. Where columns run on across a gap, that gap parts nothing."""
    bands: list[list[TextBlock]] = []
    for band in _split(blocks, lambda block: (block.top, block.bottom)):
        if bands and len(_columns(bands[-1] + band)) > 1:
            bands[-1] += band
        else:
            bands.append(band)
    return bands


def _split(blocks: Sequence[TextBlock], extent: Callable[[TextBlock], tuple[float, float]]) -> list[list[TextBlock]]:
    """Return the groups of blocks whose extents along one axis overlap."""
    parts: list[list[TextBlock]] = []
    reach = float("-inf")
    for block in sorted(blocks, key=extent):
        start, end = extent(block)
        if start > reach or not parts:
            parts.append([])
        parts[-1].append(block)
        reach = max(reach, end)
    return parts
