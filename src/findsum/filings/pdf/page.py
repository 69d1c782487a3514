"""What is printed on a page of a PDF. Lengths are in points, from the top left corner as the text is read."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

_SAME_LINE = 0.6  # The most that the baselines of a line's words differ, in type sizes.


class Font(NamedTuple):
    bold: bool = False
    italic: bool = False
    color: str = ""  # Empty for black.


class Word(NamedTuple):
    """`order` counts the page's words as they were drawn."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    font: Font
    order: int


Run = list[Word]  # Drawn one after another, along a line.


class Rule(NamedTuple):
    """A horizontal line."""

    y: float
    left: float
    right: float


class Page(NamedTuple):
    """`words` are in the order in which they were drawn, and `rules` from the top."""

    words: list[Word]
    rules: list[Rule]
    width: float
    height: float


def runs_of(words: Iterable[Word]) -> Iterator[Run]:
    run: Run = []
    for word in words:
        if run:
            last = run[-1]
            rise = abs(word.baseline - last.baseline)
            if word.left < last.left or (rise and _is_another_line(last, word, rise)):
                yield run
                run = []
        run.append(word)
    if run:
        yield run


def _is_another_line(last: Word, word: Word, rise: float) -> bool:
    is_under = word.left < last.right - word.size and rise > 0.5 * word.size
    return is_under or rise >= _SAME_LINE * max(word.size, last.size)


def is_raised(word: Word, beside: Word) -> bool:
    """Return whether a word is a superscript to the other."""
    return word.size < 0.9 * beside.size and beside.baseline - word.baseline > 0.12 * beside.size


def _touches(first: Word, second: Word) -> bool:
    """Return whether two words have no space between them, and so are parts of one.

    Along one baseline PDFium knows better: an italic "f" reaches across a space.
    """
    is_spaced = second.order == first.order + 1 and abs(second.baseline - first.baseline) < 0.1 * first.size
    return not is_spaced and -0.3 * first.size < second.left - first.right < 0.08 * first.size


def body_size(texts: Iterable[tuple[str, float]]) -> float:
    """Return the type size that most of the letters have, given each text with its size."""
    sizes: Counter[float] = Counter()
    for text, size in texts:
        sizes[round(size, 1)] += len(text)
    return max(sizes, key=sizes.__getitem__, default=0.0)


def main_word(words: Sequence[Word]) -> Word:
    """Return the word that gives a line its size and baseline: the longest, unless that is a superscript."""
    longest = max(words, key=lambda word: len(word.text))
    return next((word for word in words if word.size > longest.size and is_raised(longest, word)), longest)


def text_of(words: Sequence[Word]) -> str:
    """Return a line's words, with a space between two unless they touch. A raised digit never lengthens a number."""
    parts = [word.text for word in words[:1]]
    for before, word in pairwise(words):
        glued = _touches(before, word) and not (word.text[0].isdigit() and is_raised(word, before))
        parts.append(word.text if glued else f" {word.text}")
    return "".join(parts)


def is_bullet(text: str) -> bool:
    """Return whether a word can open a list's item. A symbol font's bullet is often coded as an odd letter."""
    return len(text) == 1 and (text in "oüØŸ" or not (text.isalnum() or text in "$€£¥(%&“\"'/"))
