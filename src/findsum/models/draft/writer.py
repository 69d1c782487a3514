"""A draft as blocks: its lines under last year's headings and in its paragraphs, and then what is new."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from findsum.errors import FindsumError
from findsum.language.quantities import quantities
from findsum.language.sentences import word_count
from findsum.models.draft.additions import additions
from findsum.models.draft.filling import edited
from findsum.models.draft.lines import Line, Roller
from findsum.models.draft.years import Years, later_dates
from findsum.models.summary import Block, Text, gap
from findsum.periods.calendar import Calendar
from findsum.reading.prose_unit import caveat
from findsum.reading.reading import Reading
from findsum.reading.sentence import Heading, Sentence
from findsum.records import Example

NEW = "New this year"

_Piece = tuple[object, int, Text]  # Its paragraph, its level as a block, and its words.


def write_draft(example: Example, section: str, previous: Example | str, words: int | None) -> list[Block]:
    """Return the draft of a hidden section, from last year's filing or from the text of its section alone."""
    reading = Reading(example)
    roller = Roller(Years.of(reading, section, previous))
    lines = roller.lines()
    new = [one + gap("reason") for one in additions(reading, section, roller.own_words)]
    return draft_blocks(lines, reading.calendar, NEW, new, words)


def draft_blocks(
    lines: Sequence[Line], calendar: Calendar, heading: str, ending: Sequence[Text], words: int | None
) -> list[Block]:
    """Return the lines in last year's layout, and then any `ending` under its `heading`."""
    pieces = [*_unit(lines), *_with_gaps_joined(_pieces(lines, calendar))]
    if ending:
        pieces += [(heading, 2, Text(heading)), *((one, 0, one) for one in ending)]
    kept = _within(pieces, words) if words else pieces
    return [Block(_spaced(one[2] for one in run), level) for (_, level), run in groupby(kept, lambda one: one[:2])]


def _unit(lines: Sequence[Line]) -> Iterator[_Piece]:
    """Yield a caveat if last year's sentences left the scale of their amounts unsaid."""
    ties = (tie for line in lines if line.outcome == "rolled" for tie in line.ties)
    if power := next((tie.power for tie in ties if tie.power > tie.claim.quantity.power == 0), 0):
        yield None, 0, Text(caveat(power))


def _pieces(lines: Sequence[Line], calendar: Calendar) -> Iterator[_Piece]:
    shown: set[Heading] = set()
    for line in lines:
        for heading in _headings_before(line.previous, shown):
            dates = later_dates(Sentence(heading.text, line.previous.reading), len(heading.text), calendar)
            if dates is None or quantities(heading.text):
                yield heading, 0, gap("statement", heading.text)
            else:
                yield heading, 2, edited(heading.text, dates)
        yield line.previous.paragraph, 0, line.text


def _with_gaps_joined(pieces: Iterable[_Piece]) -> list[_Piece]:
    """Return the pieces with a paragraph's gaps of one kind in a row made one. A table's footnotes join its gap."""
    joined: list[_Piece] = []
    for paragraph, level, text in pieces:
        above, _, before = joined[-1] if joined else (None, 0, Text())
        last = before.gaps[-1] if before.gaps and before.gaps[-1].start == len(before.text) else None
        own = text.gaps[0] if text.gaps and not text.text else None
        if last and own and last.kind == own.kind and (above == paragraph or own.kind == "table"):
            both = replace(last, previous=f"{last.previous} {own.previous}".strip("_ "))
            joined[-1] = above, 0, replace(before, gaps=(*before.gaps[:-1], both))
        else:
            joined.append((paragraph, level, text))
    return joined


def _headings_before(sentence: Sentence, shown: set[Heading]) -> list[Heading]:
    found, heading = [], sentence.heading
    while heading and heading not in shown:
        shown.add(heading)
        found.append(heading)
        heading = heading.previous
    return found[::-1]


def _within(pieces: Sequence[_Piece], words: int) -> list[_Piece]:
    """Return the first pieces that fit, less any heading at their end."""
    kept, total = [], 0
    for piece in pieces:
        if (total := total + word_count(piece[2].text)) > words:
            break
        kept.append(piece)
    while kept and kept[-1][1]:
        kept.pop()
    if pieces and not kept:
        raise FindsumError(f"{words} words are too few for a title and one sentence")
    return kept


def _spaced(texts: Iterable[Text]) -> Text:
    whole = Text()
    for text in texts:
        whole += " " + text if whole.text and text.text else text
    return whole
