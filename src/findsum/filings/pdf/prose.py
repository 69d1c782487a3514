"""A report's pages -> their running text, without headers, footers, footnotes or the labels of charts."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from findsum.filings.pdf.order import Line, TextBlock, blocks_of, in_reading_order

_MARGIN = 0.12  # Of the page's height.
_SMALL, _LARGE = 0.78, 1.25  # Times the size of the body text.
_MOST_BLOCKS = 1000
_LONGEST_TITLE = 12
_CONTINUED = re.compile(r"(?i)\W*\b(?:continued|cont['’]?d)\W*$")
_SENTENCE = re.compile(r"[\w)%][.?!][”\"’']?(?:\s|$)")
_FINISHED = re.compile(r"[.?!:][”\"’')\d]*$")
_AMOUNT = re.compile(r"[£$€] ?\d|\d ?%|\dp\b")
_OFFICE = re.compile(r"(?i)\b(?:chair\w*|chief|director|secretary|president|CEO|CFO)\b")
_WORD = re.compile(r"[^\W\d]{2,}")


class Page(NamedTuple):
    """`titled` is whether the page opens with a title, and so opens a section."""

    text: str
    titled: bool


def read_pages(pages: Sequence[Sequence[Line]]) -> list[Page]:
    """Return each page's text in reading order, one printed line a line."""
    body = _body_size(line for lines in pages for line in lines)
    return [_page(lines, body) for lines in _without_furniture(pages, body)]


def _page(lines: Sequence[Line], report_body: float) -> Page:
    body = _body_size(lines)
    legible = (line for line in lines if line.size >= _SMALL * min(body, report_body))
    blocks = blocks_of(line for line in legible if any(map(str.isalnum, line.text)))
    if len(blocks) <= _MOST_BLOCKS:  # More make a map or a vast table, and comparing them all would take long.
        blocks = _without_labels(blocks, min(body, report_body))
        first = min(blocks, key=lambda block: block.top, default=None)
        titles = [first] if first and _is_title(first, report_body) else []
        blocks = [*titles, *_asides_deferred(in_reading_order([one for one in blocks if one not in titles]), body)]
    return Page("\n".join(block.text for block in blocks), bool(blocks) and _is_title(blocks[0], report_body))


def _body_size(lines: Iterable[Line]) -> float:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[round(line.size, 1)] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=0.0)


def _without_furniture(pages: Sequence[Sequence[Line]], body: float) -> Iterator[list[Line]]:
    """Yield each page less what repeats in the margins. A section's title stays on the first page that bears it."""
    seen: dict[tuple[str, bool], set[int]] = defaultdict(set)
    for number, lines in enumerate(pages):
        for line in filter(_in_margin, lines):
            seen[_key(line)].add(number)

    def is_furniture(line: Line, number: int) -> bool:
        (letters, at_top), numbers = _key(line), seen[_key(line)]
        if not letters:
            return bool(re.fullmatch(r"\W*\d{1,3}\W*", line.text) or _CONTINUED.match(line.text))
        if at_top and line.size > _LARGE * body and len(numbers) < max(4, len(pages) / 3):
            return bool({number - 1, number - 2} & numbers or _CONTINUED.search(line.text))
        return len(numbers) >= max(3, len(pages) / 20) or bool(at_top and _CONTINUED.search(line.text))

    for number, lines in enumerate(pages):
        yield [line for line in lines if not (_in_margin(line) and is_furniture(line, number))]


def _in_margin(line: Line) -> bool:
    return not _MARGIN < line.height < 1 - _MARGIN


def _key(line: Line) -> tuple[str, bool]:
    return re.sub(r"[\W\d]+", "", _CONTINUED.sub("", line.text[:300]).lower()), line.height < 0.5


def _is_title(block: TextBlock, body: float) -> bool:
    return (
        block.size > _LARGE * body
        and block.lines[0].height < 0.25
        and 0 < len(_WORD.findall(block.text)) <= _LONGEST_TITLE
        and not block.text.startswith(("“", '"', "‘"))
    )


def _without_labels(blocks: Sequence[TextBlock], body: float) -> list[TextBlock]:
    """Return the prose, with the headings, lists and signatures set against it. What floats free labels a picture."""
    kept = [block for block in blocks if _is_prose(block, body)]
    loose = [block for block in blocks if block not in kept and _WORD.search(block.text)]
    prose = list(kept)
    for block in kept:  # It grows, so that a list is followed from item to item.
        beside = [one for one in loose if _is_aligned(one, block) or (block in prose and _signs(one, block))]
        loose = [one for one in loose if one not in beside]
        kept += beside
    return kept + [block for block in loose if _is_title(block, body)]


def _is_prose(block: TextBlock, body: float) -> bool:
    text = block.text
    words = len(_WORD.findall(text))
    if _AMOUNT.search(text):  # A highlight need not be a sentence.
        return words > 0 or block.size > _LARGE * body
    return (words >= 5 and bool(_SENTENCE.search(text))) or words >= max(12, 4 * len(block.lines))


def _is_aligned(block: TextBlock, other: TextBlock) -> bool:
    size = max(block.size, other.size)
    return (
        abs(block.left - other.left) < 2 * size and max(block.top - other.bottom, other.top - block.bottom) < 4 * size
    )


def _signs(block: TextBlock, prose: TextBlock) -> bool:
    """Return whether the block stands under the prose as a name and an office do, with room for a signature between."""
    within = prose.left - prose.size < block.left and block.right < prose.right + 2 * prose.size
    return within and 0 < block.top - prose.bottom < 9 * prose.size and bool(_OFFICE.search(block.text))


def _asides_deferred(blocks: Sequence[TextBlock], body: float) -> Iterator[TextBlock]:
    """Yield the blocks, holding back a quotation or a caption in other type until the sentence around it has ended."""
    held: list[TextBlock] = []
    unfinished = False
    for block in blocks:
        is_body = abs(block.size - body) < 0.1 * body
        if unfinished and not is_body:
            held.append(block)
            continue
        if held and not block.text[0].islower():
            yield from held
            held = []
        yield block
        unfinished = is_body and len(block.lines) > 1 and not _FINISHED.search(block.text[-12:])
        if not unfinished:
            yield from held
            held = []
    yield from held
