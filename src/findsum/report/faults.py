"""The list of a checked summary's unsupported numbers, as HTML."""

from collections.abc import Sequence
from html import escape

from findsum.checking.numbers import Number, complaint, faults

_AROUND = 70  # Characters on each side of a number, cut back to whole words.


def fault_list(numbers: Sequence[tuple[Number, str]]) -> str:
    """Takes each number of the page in order, with its paragraph's text. The wrong ones come first.

    Each links to its note, `#n1` for the first number. With no unsupported number the result is empty.
    """
    places = {id(number): (index, text) for index, (number, text) in enumerate(numbers, 1)}
    items = [_item(number, *places[id(number)]) for number in faults([number for number, _ in numbers])]
    return f'<section id="faults"><h2>Faults</h2><ol>{"".join(items)}</ol></section>' if items else ""


def _item(number: Number, index: int, text: str) -> str:
    kind, before, after = "wrong" if number.wrong else "unconfirmed", text[: number.start], text[number.end :]
    if len(before) > _AROUND:
        before = "… " + before[-_AROUND:].partition(" ")[2]
    if len(after) > _AROUND:
        after = after[:_AROUND].rpartition(" ")[0] + " …"
    fault = complaint(number).removeprefix("unconfirmed: ")
    return (
        f'<li class="{kind}"><p><strong>{kind.capitalize()}:</strong> {escape(before)}'
        f'<a href="#n{index}"><mark>{escape(number.text)}</mark></a>{escape(after)}</p>'
        f"<p>{escape(fault[:1].upper() + fault[1:])}</p></li>"
    )
