"""Where each paragraph and table of a filing stands, in the filing's own headings."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from findsum.facts.concepts import STATEMENTS, title_pattern
from findsum.language.terms import key_words
from findsum.reading import splitting
from findsum.reading.outline import RULES as OUTLINE
from findsum.reading.reading import Reading
from findsum.reading.scopes import part_headings
from findsum.reading.sentence import Heading
from findsum.records import GROUP_SEPARATOR, SECTION_TITLES, TABLE_TOKEN, Table

_PLACES = {**SECTION_TITLES, "statements": "Financial statements", "notes": "Notes to the financial statements"}
_REACH = 1  # The paragraphs after it that a segment's or a run-in heading of a note surely covers.
_MDA_TITLE = re.compile(r"(?i)management.s discussion")
_POINTER = re.compile(r"(?i)\W*(?:see|the|refer|notes? to|index)\b")


@dataclass(frozen=True, slots=True)
class Paragraph:
    """`lead_in` is the line that introduces it, if it is an item of a list."""

    text: str
    headings: tuple[str, ...]
    lead_in: str = ""


class Outline:
    """`paragraphs` gives a segment's, and `title` a table's place."""

    def __init__(self, reading: Reading) -> None:
        self._reading, self._accounts = reading, reading.accounts
        self.paragraphs = cache(self._paragraphs)

    def _paragraphs(self, segment: str) -> list[Paragraph]:
        """Return those of a segment, as printed."""
        place, lead_in, found = segment.rpartition(".")[0], "", []
        for paragraph in (one for one in self._reading.paragraphs_in(place) if one.segment == segment):
            path = self._path(place, self._heading_of(paragraph, place))
            for text in (one for one in paragraph.lines if not TABLE_TOKEN.match(one)):
                lead_in = "" if text[0].isalnum() else lead_in
                found.append(Paragraph(text, path, lead_in))
                lead_in = text if text.endswith(":") else lead_in
        return found

    def title(self, table_id: int) -> tuple[str, ...]:
        """A statement's own title, or the headings over any other table."""
        read = self._accounts.tables[table_id]
        for kind, statement in self._accounts.statements.items():
            if read in statement.tables:
                printed = (self._statement_title(one.table.id, kind) for one in (read, *statement.tables))
                return (next(filter(None, printed), STATEMENTS[kind]),)
        if read.table.place == "statements" and (title := self._statement_title(table_id, "any")):
            return (title,)
        return self._headings_over(read.table)

    def _headings_over(self, table: Table) -> tuple[str, ...]:
        """Where a heading has several tables, the last part says which of them it is."""
        marks = ((TABLE_TOKEN.match(one.text), one) for one in self._reading.paragraphs_in(table.place))
        placed = {int(token[1]): paragraph for token, paragraph in marks if token}
        heading = self._heading_of(placed[table.id], table.place) if table.id in placed else None
        own = self._segments_of(table)
        # A table of other segments than its heading names only happens to follow that segment's text.
        for above in reversed(heading.path) if heading else ():
            if (segment := self._segment_in(above.text)) and any(segment not in one for one in own):
                heading = above.parent
        path = self._path(table.place, heading, with_part=not own)
        if len(own) == 1 and own.isdisjoint(map(self._segment_in, path)):
            return (*path, *own)
        under = [other for other, one in placed.items() if not heading or (one.heading and heading in one.heading.path)]
        return (*path, f"table {under.index(table.id) + 1} of {len(under)}") if table.id in under[1:] else path

    def _segments_of(self, table: Table) -> set[str]:
        """Return those that its title, headers or groups name, or that it lists. One row may just mention one."""
        title = [one for one in self._accounts.tables[table.id].caption.titles[-1:] if not one.endswith(".")]
        headers = {*title, *(cell.column_name for cell in table.cells)}
        rows = [name.split(GROUP_SEPARATOR) for name in {cell.row_name for cell in table.cells}]
        heading = {self._segment_in(one) for one in headers.union(*(row[:-1] for row in rows))} - {""}
        listed = {self._segment_in(row[-1]) for row in rows} - {""}
        return heading | listed if len(listed) > 1 else heading

    def _heading_of(self, paragraph: splitting.Paragraph, place: str) -> Heading | None:
        """A note describes each segment in a paragraph or two, and then goes on to them all under no new heading."""
        heading = paragraph.heading
        if not heading or place != "notes" or paragraph.number - heading.paragraph <= _REACH:
            return heading
        is_brief = self._reading.parts.is_segment(heading.text) or _runs_in(heading, self._reading.paragraphs_in(place))
        return heading.parent if heading.parent and is_brief else heading

    def _path(self, place: str, heading: Heading | None, with_part: bool = True) -> tuple[str, ...]:
        """Styles may set a segment beside its own lines, or under the segment before it."""
        texts = [one.text for one in heading.path if not OUTLINE.notes.match(one.text)] if heading else []
        if with_part:
            texts[-1:-1] = [one for one in part_headings(place, heading, self._reading.parts) if one not in texts]
        named = [(at, name) for at, one in enumerate(texts) if (name := self._segment_in(one))]
        if named and named[0][1] not in named[-1][1]:
            del texts[named[0][0] : named[-1][0]]
        part, section = _place_names(place)
        texts = [one for one in texts if not _MDA_TITLE.search(one)]
        is_titled = texts and key_words(texts[0]) & key_words(section) and place in SECTION_TITLES
        return tuple(filter(None, (part, "" if is_titled else section, *dict.fromkeys(texts))))

    def _segment_in(self, text: str) -> str:
        """Return the reportable segment that a heading names, if any."""
        name = self._reading.parts.named_in(text)
        return name if any(one.name == name for one in self._reading.business_segments) else ""

    def _statement_title(self, table_id: int, kind: str) -> str:
        read = self._accounts.tables[table_id]
        lines = [*reversed(read.caption.titles), *[read.table.title] * (not read.caption.lead_in)]
        return next((one for one in lines if title_pattern(kind).search(one) and not _POINTER.match(one)), "")


def _place_names(place: str) -> tuple[str, str]:
    """Return our names for a part of the report, and for its section, if it is one."""
    if place in SECTION_TITLES or place.startswith("mda"):
        return "MD&A", _PLACES.get(place, "")
    return (_PLACES.get(place) or place.replace("item", "item ").replace("_", " ").strip().title(), "")


def _runs_in(heading: Heading, paragraphs: Sequence[splitting.Paragraph]) -> bool:
    """Whether it opens a paragraph, and has no line of its own."""
    return any(one.number == heading.paragraph for one in paragraphs)
