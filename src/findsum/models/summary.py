"""A summary, and where each of its numbers comes from."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

from findsum.checking.numbers import Number, Source
from findsum.language.quantities import quantities
from findsum.text_tables import escape_markdown as escape_markdown


@dataclass(frozen=True, slots=True)
class Text:
    """Words with their numbers. Adding two, or a string and one, keeps the numbers' positions right."""

    text: str = ""
    numbers: tuple[Number, ...] = ()

    def __add__(self, other: "Text | str") -> "Text":
        if isinstance(other, str):
            return Text(self.text + other, self.numbers)
        shift = len(self.text)
        moved = (replace(number, start=number.start + shift, end=number.end + shift) for number in other.numbers)
        return Text(self.text + other.text, (*self.numbers, *moved))

    def __radd__(self, other: str) -> "Text":
        return Text(other) + self


def join(separator: str, parts: Iterable[Text]) -> Text:
    whole = Text()
    for part in parts:
        whole = whole + separator * bool(whole.text) + part
    return whole


def quoted(sentence: str, segment: str) -> Text:
    """A sentence of the filing, whose numbers are found where it stands."""
    source = (Source(segment=segment),)
    return Text(sentence, tuple(Number(one.text, one.start, one.end, "found", source) for one in quantities(sentence)))


@dataclass(frozen=True, slots=True)
class Block:
    """`level` is 1 for a section's title, 2 for a topic's heading and 0 for a paragraph."""

    content: Text
    level: int = 0


@dataclass(frozen=True, slots=True)
class Summary:
    _blocks: tuple[Block, ...]

    @property
    def text(self) -> str:
        return self._whole().text

    @property
    def numbers(self) -> tuple[Number, ...]:
        return self._whole().numbers

    @property
    def markdown(self) -> str:
        """The filing's words are escaped, so that they never render as markup."""
        marks = ("", "## ", "### ")
        return "\n\n".join(marks[block.level] + escape_markdown(_marked(block.content)) for block in self._blocks)

    def __str__(self) -> str:
        """The text, with a mark after each unsupported number, as in `markdown`."""
        return _marked(self._whole())

    def _whole(self) -> Text:
        whole, after_heading = Text(), False
        for block in self._blocks:
            whole = whole + ("\n" if after_heading else "\n\n" * bool(whole.text)) + block.content
            after_heading = block.level == 2
        return whole


def _marked(text: Text) -> str:
    cuts = [0, *(number.end for number in text.numbers if not number.supported), len(text.text)]
    return " [unsupported]".join(text.text[start:end] for start, end in pairwise(cuts))
