"""Plain text, fixed-width or copied from a browser -> the paragraphs and table grids that its HTML would have given."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from findsum.filings.parts import Grid, Paragraph, clean
from findsum.filings.styles import Look
from findsum.filings.text.tabbed import is_tabbed, read_tabbed, tabbed_tables
from findsum.filings.text.tables import has_figures, is_prose, is_rule, is_wrapped_label, read_grid, shares_columns
from findsum.storage.files import with_line_feeds

_PAGE = re.compile(r"(?im)^[ \t]*<PAGE>[ \t]*\d*|\f")
_TAG = re.compile(r"(?i)</?(?:TABLE|CAPTION|S|C|FN|F\d+|R|TEXT|DOCUMENT)>")
_ESCAPED_DASH = re.compile(r"(?m)^- (?=-)")
_ITEM = re.compile(r"(?i)items?\s+\d")
_LIST_ITEM = re.compile(r"\s*(?:[-*.o•]\s{2,}|[-*o•]\s(?=[A-Z])|\(\w{1,3}\)\s{2,})")
_LAST_TWO_FIGURES = re.compile(r"\d,\d{3}\)?([\s$]+)\(?\d{1,3}(?:,\d{3})+\)?$")
_SMALL_WORDS = frozenset(
    {"a", "an", "and", "as", "at", "by", "for", "from", "in", "of", "on", "or", "the", "to", "vs."}
)
_MOST_APART = 9  # Lines between two rows of figures of one table.
_MOST_HEADER_LINES = 10
_HEADING_LINES = 3
_LEAST_SPACED_ROWS = 8
_WIDTH = 78
_WIDEST = 200


def has_lost_columns(text: str) -> bool:
    """Return whether the tables' cells are only a space apart, as in text that was taken from a PDF."""
    gaps = [row[1] for line in text.splitlines() if (row := _LAST_TWO_FIGURES.search(line.rstrip()[-60:]))]
    spaced = sum(gap in (" ", " $ ", " $") for gap in gaps)
    return spaced >= _LEAST_SPACED_ROWS and spaced > 0.9 * len(gaps)


def read_plain(text: str, first_page: int = 0) -> list[Paragraph | Grid]:
    blocks: list[Paragraph | Grid] = []
    text = _ESCAPED_DASH.sub("", with_line_feeds(text).replace("\xa0", " "))
    every_line = text.split("\n")
    tabbed = "\t" in text and is_tabbed(every_line)
    # Where most of the text is in lines that no page could hold, each line is a paragraph.
    unwrapped = 2 * sum(len(line) for line in every_line if len(line) > _WIDEST) > len(text)
    find_tables, read_table = (tabbed_tables, read_tabbed) if tabbed else (_tables, read_grid)
    for page, content in enumerate(_PAGE.split(text), first_page):
        lines = _TAG.sub(lambda tag: " " * len(tag[0]), content).split("\n")
        plain = [line.expandtabs().rstrip() for line in lines]
        lines, at = lines if tabbed else plain, 0
        for start, end in find_tables(lines):
            blocks += [*_paragraphs(plain[at:start], page, unwrapped), read_table(lines[start:end], page)]
            at = end
        blocks += _paragraphs(plain[at:], page, unwrapped)
    return blocks


def _tables(lines: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Runs of rows with figures, with the headers above them. The <TABLE> tags are often missing or misplaced."""
    runs: list[list[int]] = []
    for index in (index for index, line in enumerate(lines) if has_figures(line)):
        between = lines[runs[-1][-1] + 1 : index] if runs and index - runs[-1][-1] <= _MOST_APART else None
        if between is None or _parts_tables(lines[runs[-1][-1]], between, lines[index]):
            runs.append([])
        runs[-1].append(index)
    floor = 0
    for run in runs:
        start = _top(lines, run[0], floor)
        if len(run) > 1 or any(is_rule(line) for line in lines[start : run[0]]):
            yield start, (floor := run[-1] + 1)


def _parts_tables(above: str, between: Sequence[str], below: str) -> bool:
    """Return whether the lines between two rows are prose. A long label is not, if the columns go on under it."""
    return any(map(is_prose, between)) and not (is_wrapped_label(between) and shares_columns(above, below))


def _top(lines: Sequence[str], first: int, floor: int) -> int:
    """Headers stand over the figures, to the right. Below them may be labels of groups."""
    figures = re.search(r"\S(?:\s{2,}|\.{3,} ?)(?=[$(\d-])", lines[first])
    margin, top = figures.end() - 12 if figures else 0, first
    for index in range(first - 1, max(floor, first - 2 * _MOST_HEADER_LINES) - 1, -1):
        line, indent = lines[index], len(lines[index]) - len(lines[index].lstrip())
        if not line or is_rule(line):
            continue
        if top == first and is_prose(line) and all(lines[index:first]) and is_wrapped_label(lines[index:first]):
            continue
        over_figures = len(line) > margin and (indent >= margin or re.search(r"\S\s{3,}\S", line) is not None)
        if _is_above_table(line):
            break
        if over_figures:
            top = index
        elif top < first or first - index > _MOST_HEADER_LINES:
            break
    return top


def _is_above_table(line: str) -> bool:
    """Return whether a line is prose or a statement's title, and so no header."""
    is_title = (line.isupper() and "STATEMENT" in line) or "BALANCE SHEET" in line
    ends_sentence = line.endswith(".") and not line.lower().endswith(" vs.") and "    " not in line.strip()
    return is_title or ends_sentence or is_prose(line)


def _paragraphs(lines: Sequence[str], page: int, unwrapped: bool) -> Iterator[Paragraph]:
    for found in (list(found) for filled, found in groupby(lines, bool) if filled):
        for chunk in ([line] for line in found) if unwrapped else _divided(found):
            underlined = len(chunk) > 1 and is_rule(chunk[-1])
            words = [line for line in chunk if not is_rule(line)]
            if text := clean(" ".join(words) if len(words) < 2 else _unwrapped(words)):
                indent = len(words[0]) - len(words[0].lstrip())
                titled = len(words) <= _HEADING_LINES and (
                    _is_title(text) or bool(_ITEM.match(text) and len(text) < 200)
                )
                centered = titled and indent > 8 and abs(2 * indent + len(words[0].strip()) - _WIDTH) < 14
                look = Look(
                    bold=titled, underline=titled and underlined, centered=centered, indent=6.0 * indent * titled
                )
                yield Paragraph(text, look, len(text), page, text)


def _divided(lines: list[str]) -> Iterator[list[str]]:
    """Lines with no blank one between them can still be a heading and a paragraph, or several paragraphs."""
    start = 0
    for index in range(1, len(lines)):
        above, line = lines[index - 1], lines[index]
        step = len(line) - len(line.lstrip()) - (len(above) - len(above.lstrip()))
        after_heading = (
            index - start <= 2
            and len(above.strip()) < 60
            and _is_title(above)
            and not above.endswith((",", " and", " AND", " OF"))
            and not line.lstrip().startswith(("AND ", "OF "))
        )
        after_heading &= line.lstrip()[:1].isupper() and (
            not _is_title(line) or above.isupper() != line.isupper() or not _ITEM.match(lines[start].lstrip())
        )
        opens = above.endswith((".", ":")) and step >= 2 and index - start > 1
        if not is_rule(line) and (
            is_rule(above)
            or after_heading
            or opens
            or _LIST_ITEM.match(line)
            or (_ITEM.match(line.lstrip()) and len(above) < 60)
        ):
            yield lines[start:index]
            start = index
    yield lines[start:]


def _unwrapped(lines: Sequence[str]) -> str:
    return "".join(line.strip() + ("" if re.search(r"\w-$", line[-2:]) else " ") for line in lines)


def _is_title(text: str) -> bool:
    words = [word for word in text.split() if word[0].isalpha()]
    capitalised = all(
        word[0].isupper() or word in _SMALL_WORDS or word in ("with", "versus", "vs", "compared") for word in words
    )
    return bool(words) and words[0][0].isupper() and capitalised and len(text) < 170 and "$" not in text
