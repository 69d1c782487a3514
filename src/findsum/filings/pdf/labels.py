"""Which of a page's blocks are its running text, and which only label a chart or list the contents."""

import re
from collections.abc import Sequence

from findsum.filings.pdf.order import TextBlock
from findsum.filings.pdf.page import is_bullet

LARGE = 1.25  # Times the size of the body text.

_LONGEST_TITLE = 12
_CHART_FIGURES = 3
_CHART_HEIGHT = 30  # In type sizes.
_SENTENCE = re.compile(r"[\w)%][.?!][”\"’']?(?:\s|$)")
_FINISHED = re.compile(r"[.?!:;][”\"’')]*$")
_AMOUNT = re.compile(r"[£$€] ?\d|\d ?%|\dp\b")
_OFFICE = re.compile(r"(?i)\b(?:chair\w*|chief|director|secretary|president|CEO|CFO)\b")
_CAPTION = re.compile(r"(?i)sources?:|(?:fig(?:ure|\.)?|chart|graph) \d+\W+(?-i:[A-Z])")
_LISTED = re.compile(r"(?:\d{1,3}|IFC|IBC) +[A-Z]\D+|\D+ (?:\d{1,3}|IFC|IBC)")
_WORD = re.compile(r"(?<!\d)[^\W\d]{2,}(?!\d)")
_FIGURE = re.compile(r"\d[\d.,/]*")


def is_title(block: TextBlock, body: float) -> bool:
    return (
        block.size > LARGE * body
        and block.lines[0].height < 0.25
        and 0 < _count_words(block) <= _LONGEST_TITLE
        and not block.text.startswith(("“", '"', "‘"))
    )


def has_sentence(block: TextBlock) -> bool:
    return _count_words(block) >= 5 and _SENTENCE.search(block.text) is not None


def has_amount(block: TextBlock) -> bool:
    return _AMOUNT.search(block.text) is not None


def without_labels(blocks: Sequence[TextBlock], labels: Sequence[TextBlock], body: float) -> list[TextBlock]:
    """Return the prose, with the headings, lists and signatures set against it. What floats free labels a picture.

    `labels` are in type too small to be running text, as a chart's figures often are.
    """
    bare = [block for block in (*blocks, *labels) if _count_words(block) < 2 and block.size <= LARGE * body]
    blocks = [block for block in blocks if not (_CAPTION.match(block.text) or _lists_contents(block))]
    blocks = [block for block in blocks if is_title(block, body) or not _titles_chart(block, blocks, bare)]
    kept = [block for block in blocks if _is_prose(block, body)]
    loose = [block for block in blocks if block not in kept and _count_words(block)]
    for block in kept:  # It grows, so that a list is followed from item to item.
        beside = [one for one in loose if _heads(one, block, body) or _follows(one, block) or _signs(one, block)]
        loose = [one for one in loose if one not in beside]
        kept += beside
    return kept + [block for block in loose if is_title(block, body)]


def _count_words(block: TextBlock) -> int:
    return len(_WORD.findall(block.text))


def _lists_contents(block: TextBlock) -> bool:
    """Return whether most lines are a title beside a page's number."""
    listed = sum(_LISTED.fullmatch(line.text[:200]) is not None for line in block.lines)
    return listed >= 2 and listed >= 0.6 * len(block.lines) and not has_amount(block)


def _titles_chart(block: TextBlock, blocks: Sequence[TextBlock], bare: Sequence[TextBlock]) -> bool:
    """Return whether a line or two that are no sentence have a chart's figures under them, and no text before those."""
    if len(block.lines) > 2 or _FINISHED.search(block.text[-4:]) or is_bullet(block.text.split()[0]):
        return False
    under = (one for one in blocks if one.top > block.bottom and _overlaps(one, block) and one not in bare)
    floor = min((one.top for one in under if _count_words(one) >= 5), default=block.bottom + _CHART_HEIGHT * block.size)
    reach = max(block.right, block.left + 20 * block.size)
    chart = (
        one
        for one in bare
        if block.bottom < one.top < floor and block.left - 4 * block.size < one.right and one.left < reach
    )
    return sum(len(_FIGURE.findall(one.text)) for one in chart) >= _CHART_FIGURES


def _overlaps(block: TextBlock, other: TextBlock) -> bool:
    return block.left < other.right and other.left < block.right


def _is_prose(block: TextBlock, body: float) -> bool:
    words = _count_words(block)
    if has_amount(block):  # A highlight need not be a sentence, but the label of a pie's slice is short and small.
        return words >= 3 or (words > 0 and block.size > 0.95 * body) or block.size > LARGE * body
    least = 5 if is_bullet(block.text.split()[0]) else 12
    return has_sentence(block) or words >= max(least, 4 * len(block.lines))


def _is_just_above(upper: TextBlock, lower: TextBlock) -> bool:
    size = max(upper.size, lower.size)
    return abs(upper.left - lower.left) < 2 * size and upper.top < lower.top < upper.bottom + 4 * size


def _heads(block: TextBlock, text: TextBlock, body: float) -> bool:
    return _is_just_above(block, text) and block.size > 0.85 * min(body, text.size)


def _follows(block: TextBlock, text: TextBlock) -> bool:
    """Return whether a block goes on from the text above it: as a list's item, a sentence or a signature."""
    opening = block.text.split()[0]
    is_text = is_bullet(opening) or opening.islower() or _FINISHED.search(block.text[-4:]) or _OFFICE.search(block.text)
    return bool(is_text or not _SENTENCE.search(text.text[-4:])) and _is_just_above(text, block)


def _signs(block: TextBlock, prose: TextBlock) -> bool:
    """Return whether the block stands under the prose as a name and an office do, with room for a signature between."""
    within = prose.left - prose.size < block.left and block.right < prose.right + 2 * prose.size
    is_under = within and 0 < block.top - prose.bottom < 9 * prose.size
    return is_under and _OFFICE.search(block.text) is not None and has_sentence(prose)
