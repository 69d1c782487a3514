"""A summary as HTML, with each number a link to its source."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import count, groupby
from typing import NamedTuple

from findsum.checking.numbers import Number, placed
from findsum.checking.prose import Words, paragraphs
from findsum.models.summary import Summary, Text

MARKS = {"found": "✓", "derived": "ƒ", "unsupported": "✗"}

_TAGS = {"title": "h2", "heading": "h3", "prose": "p", "item": "li", "header": "th", "row": "td"}
_WITHIN = {"item": "<ul>{}</ul>", "row": '<div class="wide"><table>{}</table></div>'}


class Part(NamedTuple):
    """A table's row has a text for each cell."""

    kind: str
    texts: Sequence[Text]


def of_summary(summary: Summary) -> list[Part]:
    return [Part(("prose", "title", "heading")[block.level], [block.content]) for block in summary._blocks]


def of_text(text: str, numbers: Sequence[Number]) -> list[Part]:
    owners = {at: number for number in numbers for at in range(number.start, number.end)}

    def with_numbers(words: Words) -> Text:
        pieces, found, at = [], [], 0
        for number, run in groupby(range(len(words.text)), lambda index: owners.get(words.starts[index])):
            piece = "".join(words.text[index] for index in run)
            piece = number.text if number and not any(map(str.isdigit, number.text)) else piece
            found += [placed(number, piece, at)] if number else []
            pieces.append(piece)
            at += len(piece)
        return Text("".join(pieces), tuple(found))

    return [
        Part(one.kind, [f"{one.marker} " * bool(one.marker) + with_numbers(words) for words in one.parts])
        for one in paragraphs(text)
    ]


def render(parts: Sequence[Part]) -> str:
    """Numbers are counted from 1, in order."""
    counter, html = count(1), []
    for kind, run in groupby(parts, lambda part: "row" if part.kind == "header" else part.kind):
        lines = ("".join(_element(_TAGS[part.kind], text, counter) for text in part.texts) for part in run)
        html.append(
            _WITHIN.get(kind, "{}").format("\n".join(f"<tr>{one}</tr>" if kind == "row" else one for one in lines))
        )
    return "\n".join(html)


def _element(tag: str, text: Text, counter: Iterator[int]) -> str:
    pieces, at = [], 0
    for number in text.numbers:
        index = next(counter)
        pieces.append(
            f'{escape(text.text[at : number.start])}<a class="number {number.status}" href="#n{index}">'
            f'{escape(number.text)}<sup role="img" aria-label=", {number.status}">{MARKS[number.status]}'
            f'<span class="index">{index}</span></sup></a>'
        )
        at = number.end
    return f"<{tag}>{''.join(pieces)}{escape(text.text[at:])}</{tag}>"
