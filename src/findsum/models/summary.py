"""A summary, and where each of its numbers comes from."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from findsum.quantities import quantities

_MARKUP = re.compile(r"[\\`*_\[\]<>|~$#&]|(?<=\w):(?=//)|(?<=www)\.|(?<=\w)@")
_LIST_MARK = re.compile(r"^(\d*)([-+=]|(?<=\d)[.)](?= ))")


@dataclass(frozen=True, slots=True)
class Source:
    """A cell, by its table's id, row and column; or a segment of text, by its id."""

    table: int | None = None
    row: int | None = None
    column: int | None = None
    segment: str | None = None


@dataclass(frozen=True, slots=True)
class Number:
    """`start` and `end` index the summary's text. In a `formula`, a, b, c and d are the sources' values, in order."""

    text: str
    start: int
    end: int
    status: Literal["found", "derived"]
    sources: tuple[Source, ...]
    formula: str | None = None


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
        return "\n\n".join(marks[block.level] + escape_markdown(block.content.text) for block in self._blocks)

    def __str__(self) -> str:
        return self.text

    def _whole(self) -> Text:
        whole, after_heading = Text(), False
        for block in self._blocks:
            whole = whole + ("\n" if after_heading else "\n\n" * bool(whole.text)) + block.content
            after_heading = block.level == 2
        return whole


def escape_markdown(text: str) -> str:
    return _LIST_MARK.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", text))
