"""Tables as plain text or Markdown."""

import re
from collections.abc import Iterable, Sequence

_MARKUP = re.compile(r"[\\`*_\[\]<>|~$#&]|(?<=\w):(?=//)|(?<=www)\.|(?<=\w)@")
_LIST_MARK = re.compile(r"^(\d*)([-+=]|(?<=\d)[.)](?= ))")


def format_table(rows: Iterable[Sequence[object]], headers: Sequence[str], style: str, figures: bool = False) -> str:
    """`style` is "text" or "markdown". With `figures`, every column but the first is set to the right."""
    from tabulate import tabulate

    cells = [[f"{one:,}" if type(one) is int else one for one in row] for row in rows]
    if style == "markdown":
        headers = [header.replace("\n", " ") for header in headers]
    alignment = ("left", *["right"] * (len(headers) - 1)) if figures and cells else None
    layout = ("pipe" if figures else "github") if style == "markdown" else "simple"
    return tabulate(cells, headers, tablefmt=layout, disable_numparse=True, colalign=alignment)


def escape_markdown(text: str) -> str:
    return _LIST_MARK.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", text))
