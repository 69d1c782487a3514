"""A summary as HTML, with each number a link to its source."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from html import escape
from itertools import groupby, pairwise
from typing import NamedTuple

from findsum.checking.numbers import Number, placed
from findsum.checking.prose import Words, paragraphs
from findsum.language.sentences import sentences
from findsum.models.summary import GAP_PROMPTS, Block, Gap, Summary, Text, between_gaps

MARKS = {"found": "✓", "derived": "ƒ", "unsupported": "✗"}

# Makes the footnote of a number that stands in a text, and returns its id and its index.
Cite = Callable[[Number, str], tuple[str, str]]

_ATTRIBUTED = re.compile(r"^(?:(?P<label>[^“]+): )?(?P<words>“.*”)$")
_SIGN = re.compile(r"(?:^|[\s(])([-−+])$")
_TAGS = {"title": "h2", "heading": "h3", "prose": "p", "item": "li", "header": "th", "row": "td"}
_WITHIN = {"item": "<ul>{}</ul>", "row": '<div class="wide"><table>{}</table></div>'}


class Part(NamedTuple):
    """A table's row has a text for each cell. A quote has its label and its words.

    A draft's `gap` has its prompt and last year's words. `figures` is a row of a note's own table, under its `columns`.
    """

    kind: str
    texts: Sequence[Text]


def of_summary(summary: Summary) -> list[Part]:
    return [part for block in summary._blocks for part in _of_block(block)]


def _of_block(block: Block) -> Iterator[Part]:
    text = block.content
    if block.rows:
        yield from (Part("figures" if index else "columns", row) for index, row in enumerate(block.rows))
    elif text.gaps:
        for one in between_gaps(text):
            yield (
                Part("gap", [Text(GAP_PROMPTS[one.kind]), Text(one.previous)])
                if isinstance(one, Gap)
                else Part("prose", [one])
            )
    elif not block.level and (quote := _ATTRIBUTED.search(text.text)):
        yield Part("quote", [_slice(text, 0, max(quote.end("label"), 0)), _slice(text, *quote.span("words"))])
    else:
        yield Part(("prose", "title", "heading")[block.level], [text])


def _slice(text: Text, start: int, end: int) -> Text:
    own = (one for one in text.numbers if start <= one.start < end)
    return Text(text.text[start:end], tuple(replace(one, start=one.start - start, end=one.end - start) for one in own))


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


def render(parts: Sequence[Part], cite: Cite) -> str:
    """Numbers are cited in the order in which they stand."""
    html = []
    for kind, run in groupby(parts, _run_of):
        if kind == "figures":
            html.append(_figures(list(run), cite))
        else:
            html.append(_WITHIN.get(kind, "{}").format("\n".join(_part(part, cite) for part in run)))
    return "\n".join(html)


def _run_of(part: Part) -> str:
    """A header belongs to the rows under it."""
    return {"header": "row", "columns": "figures"}.get(part.kind, part.kind)


def _part(part: Part, cite: Cite) -> str:
    texts = [_by_sentence(text, cite) for text in part.texts]
    if part.kind == "quote":
        label = f'<p class="label">{texts[0]}</p>' if texts[0] else ""
        return f'<blockquote class="management">{label}<p>{texts[1]}</p></blockquote>'
    if part.kind == "gap":
        previous = f"<p>Last year: <i>{texts[1]}</i></p>" if texts[1] else ""
        return f'<div class="gap" role="note"><p class="label">{texts[0]}</p>{previous}</div>'
    elements = "".join(f"<{_TAGS[part.kind]}>{text}</{_TAGS[part.kind]}>" for text in texts)
    return f"<tr>{elements}</tr>" if part.kind in ("header", "row") else elements


def _figures(parts: Sequence[Part], cite: Cite) -> str:
    rows = [[_figure(text, cite) for text in part.texts] for part in parts]
    starts = [at for at, part in enumerate(parts) if part.kind == "columns"]
    return "".join(table_of_figures(rows[at], rows[at + 1 : end]) for at, end in pairwise([*starts, len(rows)]))


def _figure(cell: Text, cite: Cite) -> str:
    """A figure's sign or brackets go within its link, so that its footnote's index is printed after them."""
    match cell.numbers:
        case [number] if cell.text.strip("()+-") == number.text:
            return link(cell.text.replace("-", "−"), number.status, *cite(number, cell.text))
    return _linked(cell, cite)


def table_of_figures(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Its cells are HTML, and the first of each row names it."""
    head = "".join(f"<th scope=col>{one}</th>" for one in header)
    body = "\n".join(
        f"<tr><th scope=row>{row[0]}</th>{''.join(f'<td>{one}</td>' for one in row[1:])}</tr>" for row in rows
    )
    return f'<div class="wide"><table class="figures"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>'


def _by_sentence(text: Text, cite: Cite) -> str:
    """Each sentence is an element, so that the script can keep a tapped one in view."""
    cuts, at = [0], 0
    inside = {index for one in text.numbers for index in range(one.start + 1, one.end)}
    for sentence in sentences(text.text)[:-1]:
        at = text.text.index(sentence, at) + len(sentence)
        cuts += [at] * (at not in inside)
    pieces = (_slice(text, start, end) for start, end in pairwise([*cuts, len(text.text)]))
    return "".join(
        f'<span class="sentence">{_linked(one, cite)}</span>' if one.numbers else escape(one.text) for one in pieces
    )


def _linked(text: Text, cite: Cite) -> str:
    pieces, at = [], 0
    for number in text.numbers:
        pieces += [escape(text.text[at : number.start]), link(number.text, number.status, *cite(number, text.text))]
        at = number.end
    return "".join(pieces) + escape(text.text[at:])


def with_sign(number: Number, text: str) -> str:
    """Return the number as `text` has it: with a sign before it, or the brackets around a table's negative figure."""
    if text.strip() == f"({number.text})":
        return text.strip()
    sign = _SIGN.search(text[max(0, number.start - 2) : number.start])
    return (sign[1].replace("-", "−") if sign else "") + number.text


def link(text: str, status: str, footnote: str, index: str) -> str:
    return (
        f'<a class="number {status}" href="#{footnote}">{escape(text)}<sup role="img" aria-label=", {status}">'
        f'{MARKS[status]}</sup><span class="index">[{index}]</span></a>'
    )
