"""A section's prose as a reference summary has it: whole sentences under their headings, and nothing of its tables."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from findsum.filings.tables.scales import without_scale
from findsum.language.sentences import sentences, word_count
from findsum.periods.dates import is_period
from findsum.records import TABLE_TOKEN, Segment

REFERENCE_VERSION = 2
MIN_DISCUSSION_WORDS = 30

_DISPLAY = r"(?:tables?|charts?|graphs?|schedules?|tabulation|reconciliations?|summary|bridge|walk)"
_TABLE_POINTER = re.compile(
    rf"(?i)\b(?:following|below|above|accompanying|preceding|foregoing) (?:[\w-]+ ){{0,2}}?{_DISPLAY}\b"
    rf"|\b{_DISPLAY}(?: (?:[\w-]+ ){{0,3}}?| )(?:below|above|that follows?|which follows?)\b(?! \$?\d)"
    r"|\b(?:the|this|these) (?:tables?|charts?|graphs?)\b(?! games?)|\btable \d|\btabular\b"
)
_LEAD_IN = re.compile(
    r"(?i):\W*$|\b(?:as follows|the following|below|follows?)\W*(?:\([^()]*\)\W*)?$"
    r"|^(?:the following|(?:following|below) (?:is|are))\b"
    r"|\b(?:shown|presented|summarized|set forth|detailed|provided|listed|reflected|illustrated) below\b|\bas follows\b"
)
_FOOTNOTE = re.compile(r"[(\[](?:\d{1,2}|[A-Za-z]|[ivx]{1,4}|\*+)[)\]]|[*†‡⁽¹²³⁴⁵⁶⁷⁸⁹]")
_RULE = re.compile(r"[_—–-]{3,}")
_BARE_FOOTNOTE = re.compile(r"(?:\d{1,2}|[a-z])[.)]? ?(?=[A-Z][a-z]*\b)|[#+^]")
_LEGEND = re.compile(
    r"(?i)\W*(?:n\.?/?[am]\.?f?|bps?|pts?)\b\W*(?:[-–—=:]|not|means|indicates|denotes|calc|perc|basis)"
    r"|\W*(?:notes?|sources?|legend) ?:|\W*not meaningful"
    r"|.{0,160}\b(?:may|might|do|does) not (?:\w+ )?(?:sum|add|foot|total|recalculate|recompute|calculate)\b"
    r"|.{0,120}\b(?:due to|because of|result of) rounding"
)
_BOILERPLATE = re.compile(
    r"(?i)in conjunction with|forward-looking|incorporated (?:herein )?by reference|form 10-[kq]|annual report"
    r"|^(?:please )?(?:see|refer to)\b|^for (?:a |an )?(?:\w+ )?(?:discussion|information|details)"
    r"|not (?:necessarily )?(?:be )?indicative of|not (?:applicable|required)|smaller reporting company"
    r"|^(?:the following|this) (?:discussion|section|analysis)"
)
_SUBSTANCE = re.compile(
    r"(?i)\$ ?[\d.]|\d ?(?:%|percent)|\d,\d{3}|illion|increase|decrease|\bcash\b|revenue|\bloss|capital|financing"
)
_SENTENCE_END = re.compile(r"[.!?][\"”’')\]]*$")
_FRAGMENT = re.compile(r"[a-z]{2}|[.,]\d|[,;%)]")
_MOST_HEADINGS = 4  # In a row.


class Piece(NamedTuple):
    """A sentence, a heading or an item of a list."""

    text: str
    opens_line: bool
    may_end: bool  # Whether a reference or a segment may end with it.


class _Role(Enum):
    HEADING = auto()
    PROSE = auto()
    TABLE = auto()


class _Line(NamedTuple):
    role: _Role
    text: str


def pieces_of(segments: Iterable[Segment]) -> list[Piece]:
    """The section's headings and sentences in order, less each table's title, lead-in, legend and footnotes."""
    pieces: list[Piece] = []
    headings: list[str] = []
    for role, text in _without_lead_ins(_mended(_without_notes(_lines(segments)))):
        if role is _Role.HEADING:
            headings.append(text)
            continue
        kept = [sentence for sentence in sentences(text) if not _TABLE_POINTER.search(sentence)]
        if kept:
            del headings[1 : 1 - _MOST_HEADINGS]  # Those between head only tables.
            pieces += (Piece(heading, True, False) for heading in headings)
            pieces += (Piece(one, at == 0, _is_whole(one)) for at, one in enumerate(kept))
            headings = []
    return pieces


def joined(pieces: Iterable[Piece]) -> str:
    return "".join(("\n" if piece.opens_line else " ") + piece.text for piece in pieces)[1:]


def has_discussion(reference: str) -> bool:
    """Whether a reference says something about the company's figures, beyond pointers and disclaimers."""
    said = [one for one in sentences(reference) if one.endswith((".", ";", ",")) or "$" in one or "%" in one]
    own = " ".join(sentence for sentence in said if not _BOILERPLATE.search(sentence))
    return word_count(own) >= MIN_DISCUSSION_WORDS and _SUBSTANCE.search(own) is not None


def _is_whole(sentence: str) -> bool:
    """Whether the text is a sentence to its end, and neither a list's mark, such as "iii.", nor a lead-in."""
    return len(sentence) > 4 and _SENTENCE_END.search(sentence) is not None and not _LEAD_IN.search(sentence[-20:])


def _lines(segments: Iterable[Segment]) -> Iterator[_Line]:
    """The paragraphs, with each run-in heading on a line of its own."""
    for segment in segments:
        heading_ends, start = dict(segment.headings or ()), 0
        for line in segment.text.split("\n"):
            length, start = heading_ends.get(start, start) - start, start + len(line) + 1
            rest = line[length:].lstrip(" .:-–—")
            if TABLE_TOKEN.fullmatch(line):
                yield _Line(_Role.TABLE, "")
            elif length and not rest:
                yield _Line(_Role.PROSE if _is_announcement(line) else _Role.HEADING, line)
            elif length and not rest[0].islower() and rest[0] not in "(,;":
                yield from (_Line(_Role.HEADING, line[:length]), _Line(_Role.PROSE, rest))
            elif line:
                yield _Line(_Role.PROSE, line)


def _is_announcement(heading: str) -> bool:
    """Whether a line that is set like a heading is a sentence that leads into a table or a list."""
    return bool(_TABLE_POINTER.search(heading) or re.search(r"\b(?:follow(?:s|ing)|w(?:as|ere)|are|is|had)\b", heading))


def _without_notes(lines: Iterable[_Line]) -> Iterator[_Line]:
    """Drop legends and footnotes. Numbered paragraphs that no table precedes are a list, and stay."""
    under_table = mark_alone = False
    for line in lines:
        text = line.text
        if line.role is _Role.TABLE or _RULE.fullmatch(text):
            under_table, mark_alone = True, False
            yield from [line] if line.role is _Role.TABLE else []
            continue
        mark = _FOOTNOTE.match(text) or (_BARE_FOOTNOTE.match(text) if line.role is _Role.PROSE else None)
        is_scale = len(text) < 120 and not re.search(r"\w", without_scale(text))
        is_legend = (under_table or len(text) < 150) and _LEGEND.match(text)
        if not (mark_alone or is_scale or is_legend or (under_table and (mark or _FRAGMENT.match(text)))):
            under_table = False
            yield line
        mark_alone = bool(under_table and mark and mark.end() == len(text))


def _mended(lines: Iterable[_Line]) -> list[_Line]:
    """Join a sentence that the page broke in two, as in "offset by $4" and ".2 million"."""
    mended: list[_Line] = []
    for line in lines:
        last = mended[-1] if mended and mended[-1].role is _Role.PROSE and line.role is _Role.PROSE else None
        if last and _FRAGMENT.match(line.text) and not re.search(r"[:;]$|[;,] (?:and|or)$", last.text[-6:]):
            mended[-1] = _Line(_Role.PROSE, last.text + " " * line.text[0].isalpha() + line.text)
        else:
            mended.append(line)
    return mended


def _without_lead_ins(lines: Sequence[_Line]) -> list[_Line]:
    """Drop the tables, and what introduces each."""
    kept: list[_Line] = []
    settled = 0  # The lines before this one stand above an earlier table.
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        if line.role is _Role.TABLE:
            kept[settled:] = _before_table(kept[settled:])
            settled = len(kept)
        elif line.role is _Role.PROSE and _introduces_picture(line.text, following):
            kept += _less_last_sentence(line)
        else:
            kept.append(line)
    return kept


def _introduces_picture(text: str, following: _Line | None) -> bool:
    """Whether a paragraph ends by announcing something that the text does not hold."""
    if not text.endswith(":") or following is None:
        return text.endswith(":")
    return following.role is _Role.HEADING and sentences(text)[-1].startswith("The following")


def _before_table(lines: list[_Line]) -> list[_Line]:
    """The lines above a table, less its column headers, its title and the sentence that leads into it."""
    end = len(lines)
    while end and (is_period(lines[end - 1].text) or _is_label(lines[end - 1])):
        end -= 1
    lead = end
    while lead and lines[lead - 1].role is _Role.HEADING and end - lead < _MOST_HEADINGS:
        lead -= 1
    last = sentences(lines[lead - 1].text)[-1:] if lead and lines[lead - 1].role is _Role.PROSE else []
    if last and (
        _LEAD_IN.search(last[0]) or (lead == end and not _SENTENCE_END.search(last[0]) and "$" not in last[0])
    ):
        return [*lines[: lead - 1], *_less_last_sentence(lines[lead - 1])]
    return lines[:end]


def _is_label(line: _Line) -> bool:
    return line.role is _Role.PROSE and len(line.text) < 100 and line.text[0] == "(" and line.text.endswith((")", "):"))


def _less_last_sentence(line: _Line) -> list[_Line]:
    rest = " ".join(sentences(line.text)[:-1])
    return [_Line(_Role.PROSE, rest)] if rest else []
