"""Where each paragraph and table of a filing stands, in the filing's own headings."""

import re
from dataclasses import dataclass

from findsum.facts.concepts import STATEMENTS, title_pattern
from findsum.language.terms import key_words
from findsum.reading.outline import RULES as OUTLINE
from findsum.reading.reading import Reading
from findsum.reading.scopes import part_headings
from findsum.reading.sentence import Heading
from findsum.records import GROUP_SEPARATOR, SECTION_TITLES, TABLE_TOKEN, Table

_PLACES = {**SECTION_TITLES, "statements": "Financial statements", "notes": "Notes to the financial statements"}
_MDA_TITLE = re.compile(r"(?i)management.s discussion")
_POINTER = re.compile(r"(?i)\W*(?:see|the|refer|notes? to|index)\b")


@dataclass(frozen=True, slots=True)
class Paragraph:
    """`lead_in` is the line that introduces it, if it is an item of a list."""

    text: str
    headings: tuple[str, ...]
    lead_in: str = ""


class Outline:
    def __init__(self, reading: Reading) -> None:
        self._reading, self._accounts = reading, reading.accounts

    def paragraphs(self, segment: str) -> list[Paragraph]:
        """Return those of a segment, as printed."""
        place, lead_in, found = segment.rpartition(".")[0], "", []
        for paragraph in (one for one in self._reading.paragraphs_in(place) if one.segment == segment):
            path = self._path(place, paragraph.heading)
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
        marks = ((TABLE_TOKEN.match(one.text), one.heading) for one in self._reading.paragraphs_in(table.place))
        headings = {int(token[1]): heading for token, heading in marks if token}
        path = self._path(table.place, headings.get(table.id))
        # A segment's name may head its table from within, or from a line that is not set like a heading.
        names = {one for cell in table.cells for one in (cell.column_name, *cell.row_name.split(GROUP_SEPARATOR)[:-1])}
        own = {self._segment_in(one) for one in (*self._accounts.tables[table.id].caption.titles[-1:], *names)} - {""}
        others = [at for at, one in enumerate(path) if self._segment_in(one) not in ("", *own)]
        if len(own) == 1 and others and own.isdisjoint(map(self._segment_in, path)):
            return (*path[: others[0]], *own)
        beside = [other for other, heading in headings.items() if heading is headings.get(table.id)]
        return (*path, f"table {beside.index(table.id) + 1} of {len(beside)}") if table.id in beside[1:] else path

    def _path(self, place: str, heading: Heading | None) -> tuple[str, ...]:
        """Styles may set a segment beside its own lines, or under the segment before it."""
        texts = [one.text for one in heading.path if not OUTLINE.notes.match(one.text)] if heading else []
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
