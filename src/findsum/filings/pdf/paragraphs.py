"""Printed rows outside the tables -> paragraphs, each with its look."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from findsum.filings.parts import Paragraph, clean
from findsum.filings.pdf.page import Word, body_size, is_bullet, text_of
from findsum.filings.pdf.pieces import WIDE_GAP
from findsum.filings.pdf.rows import Row
from findsum.filings.styles import Look

_BODY_POINTS = 10.0  # A printer may shrink or enlarge the page, so sizes are given as if the body had this one.
_USUAL_LEADING = 1.2
_MOST_CELL_WORDS = 300
_NUMBERING = re.compile(r"\(?\w{1,3}[.)]|\*+|[†‡]|(?i:(?:items?|note|part) \w{1,4}[.:]?(?: [-–—])?)|\d{1,2}")
_NUMBERED = re.compile(r"(?:\(\w{1,2}\)|\d{1,2}\.\d{0,2}) [A-Z]")
_FINISHED = re.compile(r"[.:;?!][\"”’)]*$")
_LETTER = re.compile(r"\w")
_BROKEN = re.compile(r"(\w+)-$")


@dataclass(frozen=True, slots=True)
class Typesetting:
    """How a document's running text is set. `leading` is the distance between its lines, in type sizes."""

    size: float
    leading: float
    vocabulary: frozenset[str]

    def look(self, word: Word, size: float, indent: float, centered: bool, underline: bool = False) -> Look:
        scale, (bold, italic, color) = _BODY_POINTS / self.size, word.font
        points = round(size * scale * 2) / 2
        return Look(bold, italic, underline, points, color, centered, indent=float(round(indent * scale)))

    def unwrapped(self, lines: Sequence[str]) -> str:
        """Return the lines as one. A hyphen that ends a line goes if the document spells the word without it."""
        parts = [lines[0]]
        for above, line in pairwise(lines):
            if broken := above.endswith("-") and _BROKEN.search(above[-40:]):
                rest = line.partition(" ")[0].rstrip(".,;:)")
                if broken[1] + rest in self.vocabulary and f"{broken[0]}{rest}" not in self.vocabulary:
                    parts[-1] = parts[-1][:-1]
                parts.append(f" {line}" if rest in ("and", "or", "to") and parts[-1][-1] == "-" else line)
            else:
                parts.append(line if above[-1:] == "—" and above[-2:] != " —" else f" {line}")
        return clean("".join(parts))


def typesetting_of(rows: Sequence[Row]) -> Typesetting:
    lines = [row for row in rows if len(row.pieces) == 1 and len(row.pieces[0].words) > 5] or rows
    size = body_size((row.pieces[0].text, row.size) for row in lines)
    steps = Counter(
        round(step, 1)
        for above, row in pairwise(lines)
        if row.pieces[0].text[0].islower() and (step := row.below(above)) and 0.9 < step < 2.6
    )
    vocabulary = frozenset(word.text for row in lines for word in row.pieces[0].words)
    return Typesetting(size or _BODY_POINTS, max(steps, key=steps.__getitem__, default=_USUAL_LEADING), vocabulary)


def paragraphs_of(rows: Sequence[Row], setting: Typesetting) -> Iterator[Paragraph]:
    start, after_break = 0, False
    while start < len(rows):
        stop = _cells_end(rows, start)
        in_cells = stop > start + 1
        while stop < len(rows) and _is_close(rows[stop - 1], rows[stop], setting):
            if not _wraps(rows[stop - 1], rows[stop], opens=stop - start == 1):
                break
            stop += 1
        if paragraph := _paragraph(_as_drawn(rows[start:stop]) if in_cells else rows[start:stop], setting, after_break):
            paragraph.tabular |= in_cells and not _NUMBERING.match(paragraph.text)
            yield paragraph
        if stop < len(rows):
            after_break = _is_close(rows[stop - 1], rows[stop], setting) or rows[stop].below(rows[stop - 1]) is None
        start = stop


def _cells_end(rows: Sequence[Row], start: int) -> int:
    """Return the index after the lines of a row in a table of words. Each was drawn before the row's last cell."""
    top, stop = rows[start], start + 1
    first, last = top.pieces[0].words[0].order, top.pieces[-1].words[0].order
    between = range(first + 1, last) if last - first < _MOST_CELL_WORDS else range(0)
    while stop < len(rows) and rows[stop].region is top.region and rows[stop].pieces[0].words[0].order in between:
        stop += 1
    return stop


def _as_drawn(rows: Sequence[Row]) -> list[Row]:
    """Return a line for each piece of the rows, cell by cell."""
    lines = [replace(row, pieces=[piece]) for row in rows for piece in row.pieces]
    return sorted(lines, key=lambda line: line.pieces[0].words[0].order)


def _is_close(above: Row, row: Row, setting: Typesetting) -> bool:
    """Return whether two rows are set as the lines of one paragraph are."""
    step = row.below(above)
    if step is None or above.marginal or row.marginal or abs(above.size - row.size) > 0.15 * row.size:
        return False
    return step < max(setting.leading, _USUAL_LEADING) + (0.5 if row.pieces[0].text[0].islower() else 0.17)


def _wraps(above: Row, row: Row, opens: bool) -> bool:
    """Return whether a row goes on from the one just above, which `opens` its paragraph or not."""
    first, last = row.pieces[0].words[0], above.pieces[-1].words[-1]
    if _opens_item(row) or _is_tabular(row):
        return False
    is_finished = _FINISHED.search(last.text) is not None
    if first.text[0].islower() and not is_finished:
        return True
    if is_finished and not opens and abs(row.left - above.left) > 0.8 * row.size:
        return False
    if is_finished and _NUMBERED.match(row.text):
        return False
    if first.font[:2] != last.font[:2] and all(word.font == last.font for word in above.pieces[0].words) and opens:
        return False
    room = max(above.region.right, row.right) - above.right
    room += above.left - above.region.left if above.is_centered else 0
    is_nearly_full = room < (above.right - above.left) / 6 and not is_finished and first.font == last.font
    return is_nearly_full or room < first.right - first.left + 1.5 * row.size


def _opens_item(row: Row) -> bool:
    words = row.pieces[0].words
    if len(row.pieces) > 1 and _NUMBERING.fullmatch(row.pieces[0].text):
        return True
    return (is_bullet(words[0].text) and words[0].text not in "-–—§®+=") or words[0].size < 0.8 * row.size


def _is_tabular(row: Row) -> bool:
    """Return whether a row is one of a table of words, and no numbered heading or item of a list."""
    pieces = row.pieces[1:] if _NUMBERING.fullmatch(row.pieces[0].text) else row.pieces
    return any(piece.reach - before.right > WIDE_GAP * row.size for before, piece in pairwise(pieces))


def _paragraph(rows: Sequence[Row], setting: Typesetting, after_break: bool) -> Paragraph | None:
    top, region = rows[0], rows[0].region
    text = setting.unwrapped([row.text for row in rows])
    if not text:
        return None
    has_marks = any(piece.unmarked != piece.text for row in rows for piece in row.pieces)
    unmarked = [" ".join(piece.unmarked for piece in row.pieces) for row in rows] if has_marks else [text]
    first, lead, underline = _opening(rows, setting)
    centered = all(row.is_centered for row in rows[-2:]) and len(top.pieces) < 3 and not _opens_item(top)
    return Paragraph(
        text=text,
        look=setting.look(first, top.size, 0 if centered else top.left - region.left, centered, underline),
        lead=min(lead, len(text)) if lead else len(text),
        page=region.number,
        unmarked=setting.unwrapped(unmarked) if has_marks else text,
        after_line_break=after_break,
        tabular=_is_tabular(top),
        pdf_pages=((0, region.number),),
    )


def _opening(rows: Sequence[Row], setting: Typesetting) -> tuple[Word, int | None, bool]:
    """Return the first word, the length of the text that is set like it unless all is, and whether it is underlined."""
    words = rows[0].words
    first = next((word for word in words if _has_letters(word, rows[0])), words[0])
    if (end := _underline_end(rows[0], first)) is not None and end < rows[0].right - rows[0].size:
        return first, len(text_of([word for word in words if word.left < end])), True
    for index, row in enumerate(rows):
        words = row.words
        other = next((at for at, word in enumerate(words) if word.font != first.font and _has_letters(word, row)), None)
        if other is not None:
            lines = [*(one.text for one in rows[:index]), text_of(words[:other])]
            return first, len(setting.unwrapped(lines)), end is not None
    return first, None, end is not None


def _has_letters(word: Word, row: Row) -> bool:
    return word.size >= 0.8 * row.size and _LETTER.search(word.text) is not None


def _underline_end(row: Row, first: Word) -> float | None:
    """Return where the line under a row's first words ends. A border is longer than the words over it."""
    near, end = 0.8 * row.size, None  # An underline may leave gaps for the letters that cross it.
    for rule in row.region.rules_between(row.baseline - 0.5, row.baseline + 0.3 * row.size):
        if abs(rule.left - (end or first.left)) < near:
            end = rule.right
    return end if end and first.right - near < end < row.right + near else None
