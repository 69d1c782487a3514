"""A report's pages -> their running text, without the cover, headers, footers, footnotes or the labels of charts."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from findsum.filings.pdf.labels import LARGE, has_amount, has_sentence, is_title, without_labels
from findsum.filings.pdf.lines import lines_of
from findsum.filings.pdf.order import Line, TextBlock, blocks_of, in_reading_order
from findsum.filings.pdf.page import Page, body_size

_MARGIN = 0.12  # Of the page's height.
_SMALL = 0.78  # Times the size of the body text.
_MOST_BLOCKS = 1000
_COVER_WORDS = 60
_CONTINUED = re.compile(r"(?i)\W*\b(?:continued|cont['’]?d)\W*$")
_FINISHED = re.compile(r"[.?!:][”\"’')\d]*$")


class PageText(NamedTuple):
    """`titled` is whether the page opens with a title, and so opens a section."""

    text: str
    titled: bool


def read_pages(pages: Sequence[Page]) -> list[PageText]:
    """Return each page's text in reading order, one printed line a line. The cover and the contents have none."""
    printed = list(map(lines_of, pages))
    body = body_size((line.text, line.size) for lines in printed for line in lines)
    by_page = [_running_text(lines, body) for lines in _without_furniture(printed, body)]
    first = next((index for index, blocks in enumerate(by_page) if not _is_front(blocks, body, index == 0)), 0)
    by_page[:first] = ([] for _ in range(first))
    return [
        PageText("\n".join(block.text for block in blocks), bool(blocks) and is_title(blocks[0], body))
        for blocks in by_page
    ]


def _running_text(lines: Sequence[Line], report_body: float) -> list[TextBlock]:
    body = body_size((line.text, line.size) for line in lines)
    usual = min(body, report_body)
    lines = [line for line in lines if any(map(str.isalnum, line.text))]
    blocks = blocks_of(line for line in lines if line.size >= _SMALL * usual)
    small = blocks_of(line for line in lines if line.size < _SMALL * usual)
    if len(blocks) + len(small) > _MOST_BLOCKS:  # A map or a vast table: comparing them all would take long.
        return blocks
    blocks = without_labels(blocks, small, usual)
    first = min(blocks, key=lambda block: block.top, default=None)
    titles = [first] if first and is_title(first, report_body) else []
    return [*titles, *_asides_deferred(in_reading_order([one for one in blocks if one not in titles]), body)]


def _is_front(blocks: Sequence[TextBlock], body: float, is_first: bool) -> bool:
    """Return whether a page at the front tells nothing yet: it has only names, slogans or the contents."""
    sentences = [block for block in blocks if has_sentence(block)]
    is_brief = sum(len(block.text.split()) for block in blocks) < _COVER_WORDS
    if is_first and is_brief:
        return all(abs(block.size - body) > 0.1 * body for block in sentences)
    is_slogan = is_brief and all(block.size > LARGE * body for block in sentences)
    return (is_slogan or not sentences) and not any(map(has_amount, blocks))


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
        if at_top and line.size > LARGE * body and len(numbers) < max(4, len(pages) / 3):
            return bool({number - 1, number - 2} & numbers or _CONTINUED.search(line.text))
        return len(numbers) >= max(3, len(pages) / 20) or bool(at_top and _CONTINUED.search(line.text))

    for number, lines in enumerate(pages):
        yield [line for line in lines if not (_in_margin(line) and is_furniture(line, number))]


def _in_margin(line: Line) -> bool:
    return not _MARGIN < line.height < 1 - _MARGIN


def _key(line: Line) -> tuple[str, bool]:
    return re.sub(r"[\W\d]+", "", _CONTINUED.sub("", line.text[:300]).lower()), line.height < 0.5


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
