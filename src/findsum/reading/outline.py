"""Which lines of a report are headings, and which heading stands under which."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from findsum.language.lines import lines_of
from findsum.language.rules import Rules
from findsum.reading.sentence import Heading
from findsum.records import MDA_PLACES, TABLE_TOKEN, Segment

RULES = Rules(__file__)

_MOST_LEVELS = 8
_NUMBERINGS = ("note_word", "note_stop", "note_brackets", "note_bare", "note_letter")
_FEWEST_NOTES = 3  # Of those that do not say "Note".


class Line(NamedTuple):
    """Either `heading` or `text` may be empty. `level` is the heading's depth by its style, where that is known."""

    segment: str
    heading: str
    level: int | None
    text: str
    printed: str
    is_note: bool = False  # Its heading opens one of the numbered notes to the statements.


def lines_in(segments: Sequence[Segment]) -> list[Line]:
    """Return the lines of one part of the report. A table's footnote or a running head is no heading, however set."""
    lines = [line for segment in segments for line in _lines(segment)]
    notes = _notes(lines) if segments and not segments[0].place.startswith(MDA_PLACES) else set()
    found: list[Line] = []
    after_table = False  # A table has come since the last heading.
    for at, line in enumerate(lines):
        if at in notes:
            line = line._replace(is_note=True)
        elif after_table and RULES.footnote_set_apart.match(line.heading) and not _continues_a_list(line, found):
            line = line._replace(heading="", level=None, text=line.printed)
        elif RULES.continued.search(line.heading) or (notes and at > min(notes) and RULES.notes.match(line.heading)):
            line = line._replace(heading="", level=None)
        if line.heading or line.text:
            after_table = (after_table and not line.heading) or bool(TABLE_TOKEN.match(line.text))
            found.append(line)
    return found


class Outline:
    """The headings so far. One that comes straight after another stands under it, whatever their levels say.

    Likewise every heading stands under the numbered note before it, until the notes end.
    """

    def __init__(self, lines: Sequence[Line]) -> None:
        self.last: Heading | None = None
        self._notes_to_come = sum(line.is_note for line in lines)
        self._stacked = False  # No prose or table has come since the last heading.
        self._open: list[tuple[Heading, Line]] = []

    def add(self, line: Line, paragraph: int) -> None:
        if line.heading:
            self._close_for(line)
            self.last = Heading(line.heading, paragraph, self._open[-1][0] if self._open else None, self.last)
            self._open.append((self.last, line))
            self._notes_to_come -= line.is_note
        self._stacked = not line.text

    def _close_for(self, line: Line) -> None:
        if line.is_note:
            self._open.clear()
            return
        ends_notes = not self._notes_to_come and RULES.after_notes.search(line.heading)
        kept = 1 if self._open and self._open[0][1].is_note and not ends_notes else 0
        while len(self._open) > kept and (self._closes(line, self._open[-1][1]) or len(self._open) >= _MOST_LEVELS):
            self._open.pop()

    def _closes(self, line: Line, other: Line) -> bool:
        if line.level is None or other.level is None:
            return not self._stacked
        return other.level > line.level if self._stacked else other.level >= line.level


def _lines(segment: Segment) -> Iterator[Line]:
    levels = iter(segment.levels)
    for (heading, text), printed in zip(lines_of(segment), segment.text.split("\n"), strict=True):
        yield Line(segment.id, heading, next(levels, None) if heading else None, text, printed)


def _continues_a_list(line: Line, earlier: Sequence[Line]) -> bool:
    """Whether the heading before it at its level is numbered too, as "(1) Sales" is before "(2) Costs"."""
    peers = (one for one in reversed(earlier) if one.heading and (one.level or 0) <= (line.level or 0))
    peer = next(peers, None)
    return bool(peer and not peer.is_note and RULES.footnote_set_apart.match(peer.heading))


def _notes(lines: Sequence[Line]) -> set[int]:
    """Return the indexes of the notes' headings: of the series that are numbered in one way, the first to begin."""
    numbered: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for at, line in enumerate(lines):
        for name in _NUMBERINGS if line.heading and not RULES.continued.search(line.heading) else ():
            if match := RULES[name].match(line.heading):
                numbered[name].append((at, int(match[1]) if match[1].isdigit() else ord(match[1].upper())))
                break
    named = tuple(at for at, _ in numbered.pop("note_word", []))
    series = [_rising(own, lines) for own in numbered.values() if lines[0].segment.startswith("notes")]
    return set(min(filter(None, (named, *(one for one in series if len(one) >= _FEWEST_NOTES))), default=()))


def _rising(numbered: Sequence[tuple[int, int]], lines: Sequence[Line]) -> tuple[int, ...]:
    """Return the most lines whose numbers rise. Of two with one number, the higher heading is the note's."""
    best: dict[int, tuple[float, tuple[int, ...]]] = {}  # By the number that a series ends with.
    for at, number in numbered:
        score, series = max((one for last, one in best.items() if last < number), default=(0.0, ()))
        score += 1 - 0.01 * (lines[at].level or 0) - 0.1 * bool(lines[at].text)
        rival, (*_, rival_at) = best.get(number, (0.0, (at,)))
        if score > rival or (score == rival and _may_be_a_footnote(rival_at, lines)):
            best[number] = score, (*series, at)
    return max(best.values())[1]


def _may_be_a_footnote(at: int, lines: Sequence[Line]) -> bool:
    before = lines[at - 1].printed
    return bool(RULES.footnote.match(lines[at].heading) and (TABLE_TOKEN.match(before) or RULES.footnote.match(before)))
