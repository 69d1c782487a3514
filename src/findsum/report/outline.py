"""Where each paragraph and table of a filing stands, in the filing's own headings."""

import re
from collections import defaultdict
from dataclasses import dataclass

from findsum.facts.accounts import Accounts
from findsum.facts.concepts import STATEMENTS, title_pattern
from findsum.language.passages import lines_of
from findsum.language.sentences import tokens
from findsum.records import SECTION_TITLES, TABLE_TOKEN, Filing

_PLACES = {**SECTION_TITLES, "statements": "Financial statements", "notes": "Notes to the financial statements"}
_NOTE_HEADING = re.compile(r"(?i)note\s*(?:\d+|[a-z]\b)|\(?\d{1,2}[.)]\s")
_POINTER = re.compile(r"(?i)\W*(?:see|the|refer|notes? to|index)\b")
_MOST_HEADINGS = 2


@dataclass(frozen=True, slots=True)
class Paragraph:
    """`lead_in` is the line that introduces it, if it is an item of a list."""

    text: str
    headings: tuple[str, ...]
    lead_in: str = ""


class Outline:
    """Headings have no levels, so only those that surely stand over a line are given: its note's, and the nearest."""

    def __init__(self, filing: Filing, accounts: Accounts) -> None:
        self.paragraphs: dict[str, list[Paragraph]] = defaultdict(list)
        self._accounts = accounts
        self._tables: dict[int, tuple[str, ...]] = {}
        self._read(filing)

    def _read(self, filing: Filing) -> None:
        place, note, lead_in, stacked = "", "", "", False
        nearest: tuple[str, ...] = ()
        for segment in filing.segments:
            if segment.place != place:
                place, note, nearest, stacked = segment.place, "", (), False
            for heading, prose in lines_of(segment):
                if place in ("notes", "statements") and _NOTE_HEADING.match(heading):
                    note, nearest, stacked = heading, (), False
                elif heading:
                    nearest, stacked = (*(nearest if stacked else ()), heading)[-_MOST_HEADINGS:], True
                if not prose:
                    continue
                path, stacked = _distinct(*_place_names(place), note, *nearest), False
                lead_in = "" if heading or prose[0].isalnum() else lead_in
                if token := TABLE_TOKEN.match(prose):
                    self._tables[int(token[1])] = path
                else:
                    self.paragraphs[segment.id].append(Paragraph(prose, path, lead_in))
                    lead_in = prose if prose.endswith(":") else lead_in

    def title(self, table_id: int) -> tuple[str, ...]:
        """A statement's own title, or the headings over any other table."""
        read = self._accounts.tables[table_id]
        for kind, statement in self._accounts.statements.items():
            if read in statement.tables:
                printed = (self._statement_title(one.table.id, kind) for one in (read, *statement.tables))
                return (next(filter(None, printed), STATEMENTS[kind]),)
        if read.table.place == "statements" and (title := self._statement_title(table_id, "any")):
            return (title,)
        return self._tables.get(table_id) or _distinct(*_place_names(read.table.place), read.table.title)

    def _statement_title(self, table_id: int, kind: str) -> str:
        read = self._accounts.tables[table_id]
        lines = [*reversed(read.caption.titles), *[read.table.title] * (not read.caption.lead_in)]
        return next((one for one in lines if title_pattern(kind).search(one) and not _POINTER.match(one)), "")


def _place_names(place: str) -> tuple[str, ...]:
    if place in SECTION_TITLES or place.startswith("mda"):
        return "MD&A", _PLACES.get(place, "")
    return (_PLACES.get(place) or place.replace("item", "item ").replace("_", " ").strip().title(),)


def _distinct(*headings: str) -> tuple[str, ...]:
    return tuple({tuple(tokens(one)): one for one in headings if one}.values())
