"""Give each block its place in the report: an Item, a part of MD&A, the statements or their notes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from findsum.filings.forms import MDA_TITLE, Form
from findsum.filings.outline.headings import Heading, find_headings
from findsum.filings.outline.items import ItemStart, cover_end, find_items, items_within
from findsum.filings.outline.mda import Mda
from findsum.filings.outline.sections import Choice, find_sections
from findsum.filings.parts import Paragraph
from findsum.filings.tables.layout import Block
from findsum.records import SECTION_TITLES, SECTIONS

COVER = "cover"

_STATEMENTS = re.compile(
    r"(?i)(?:reports? of )?independent (?:registered|certified|public|auditor|accountant).{0,60}(?:firms?"
    r"|accountants?|report|auditors?)$"
    r"|index to (?:the )?(?:consolidated )?financial statements|report of management$"
    r"|management.s (?:annual )?report on internal"
    r"|management.s responsibility for financial"
)
_STATEMENT_TITLE = re.compile(
    r"(?i)(?:(?:unaudited|interim|condensed|consolidated) )+(?:balance sheets?|(?:income|earnings) statements?"
    r"|statements? of (?:consolidated )?(?:income|operations|earnings|financial (?:position|condition)))"
    r"(?: and comprehensive [\w() ]+)?(?:\W*unaudited\W*)?$"
)
_NOTES = re.compile(
    r"(?i)(?:.{0,60} )?(?:foot)?notes to (?:the )?(?:\(?\w+\)? ){0,5}(?:financial|consolidated) statements"
    r"\W*(?:for|dec|jun|sep|mar|year|as of|unaudited|$)"
)
_FIRST_NOTE = re.compile(
    r"(?i)note (?:1|a|one)\b(?!\.\d)|\(?1\b\W*(?:the |summary |description |nature |basis |organi[sz]"
    r"|business|significant |general|accounting)"
)
_PAGE = re.compile(r"(?<!\d)\d{1,3}$")
_CLOSING = re.compile(r"(?i)signatures?$|exhibit index$|index (?:to|of) exhibits$")
_CROSS_REFERENCE = re.compile(r"(?i)(?:form 10-[kq] )?cross.reference (?:index|table|sheet)")
_ALL_STATEMENTS = re.compile(r"(?i)(?:(?:audited|consolidated) )*financial statements(?: and notes)?$")
_OTHER_MDA_TITLE = re.compile(r"(?i)(?:management.s )?financial (?:review|discussion|section)$|MD&A$")
_STUB_LETTERS = 3000


@dataclass(frozen=True, slots=True)
class Outline:
    places: list[str]
    headings: list[Heading]
    items: list[ItemStart]
    sections: dict[str, range]
    missing: dict[str, str]
    close_choices: dict[str, str | None]
    mda: range | None


def outline_of(blocks: Sequence[Block], exhibit: int, form: Form) -> Outline:
    """`exhibit` is the index of Exhibit 13's first block, or the number of blocks."""
    headings = find_headings(blocks)
    items = find_items(blocks[:exhibit], [heading for heading in headings if heading.index < exhibit], form)
    first_item = items[0].index if items else exhibit
    front = min(cover_end(blocks, first_item), _first_statement(blocks, headings, first_item))
    starts = {0: COVER, front: "front", exhibit: "exhibit13"} | {item.index: form.place(item.key) for item in items}
    starts |= _back_matter(blocks, headings, starts, form)
    places = _fill(starts, len(blocks))
    mda, choices = _find_mda(blocks, headings, starts, places, form.place(form.mda))
    sections = {name: choice.span for name, choice in choices.items()}
    within = items_within(blocks, headings, mda, items, form) if mda else []
    if mda and within:
        mda, sections = _without_items(mda, sections, within[0].index)
    if mda:
        first = min((span.start for span in sections.values()), default=mda.stop)
        last = max((span.stop for span in sections.values()), default=mda.stop)
        for index in mda:
            places[index] = "mda_before" if index < first else "mda_after" if index >= last else "mda_between"
    for item in within:
        later = (*(span.start for span in sections.values()), *starts, len(blocks))
        stop = min(index for index in later if index > item.index)
        places[item.index : stop] = [form.place(item.key)] * (stop - item.index)
    known = {item.key for item in items}
    items = sorted([*items, *(item for item in within if item.key not in known)], key=lambda item: item.index)
    for name, span in sections.items():
        places[span.start : span.stop] = [name] * len(span)
    missing = {name: _why_missing(name, blocks, mda) for name in SECTIONS if name not in sections}
    close_choices = {name: choice.close_choice for name, choice in choices.items()}
    return Outline(places, headings, items, sections, missing, close_choices, mda)


def _without_items(mda: range, sections: dict[str, range], first: int) -> tuple[range, dict[str, range]]:
    """MD&A and its sections, where another Item starts at block `first`. MD&A ends there, unless a section follows."""
    cut = {name: range(span.start, first) if first in span[1:] else span for name, span in sections.items()}
    return mda if any(span.start >= first for span in cut.values()) else range(mda.start, first), cut


def _fill(starts: dict[int, str], count: int) -> list[str]:
    places, place = [], COVER
    for index in range(count):
        place = starts.get(index, place)
        places.append(place)
    return places


def _first_statement(blocks: Sequence[Block], headings: Sequence[Heading], stop: int) -> int:
    """Where a statement comes before any Item, as in a 10-Q that has no heading for Item 1; otherwise `stop`."""
    early = takewhile(lambda heading: heading.index < stop, headings)
    return next((heading.index for heading in early if _titles_statement(blocks, heading)), stop)


def _titles_statement(blocks: Sequence[Block], heading: Heading) -> bool:
    under = blocks[heading.index + 1 : heading.index + 6]
    return bool(_STATEMENT_TITLE.match(heading.text)) and any(not isinstance(block, Paragraph) for block in under)


def _back_matter(
    blocks: Sequence[Block], headings: Sequence[Heading], starts: dict[int, str], form: Form
) -> dict[int, str]:
    """The statements stand under their Item, under Item 15 or after the signatures, and are one place wherever."""
    places = _fill(starts, len(blocks))
    found: dict[int, str] = {}
    current = outer = COVER
    for heading in headings:
        block = blocks[heading.index]
        if places[heading.index] != outer:
            current = outer = places[heading.index]
        if heading.index in starts or outer == COVER or not isinstance(block, Paragraph) or block.link:
            continue
        if heading.style.run_in and current != "statements":
            continue
        place = _place_opened(blocks, heading, block.text, outer, current, form)
        if place and place != current:
            current = found[heading.index] = place
    return found


def _place_opened(
    blocks: Sequence[Block], heading: Heading, line: str, outer: str, current: str, form: Form
) -> str | None:
    """The place that a heading opens, if any. `outer` is its Item's place, and `current` the last one opened."""
    may_hold = outer in form.statement_places or current in ("closing", "statements")
    if _opens_closing(heading, outer):
        return "closing"
    if current == "closing" and _ALL_STATEMENTS.match(heading.text) and not heading.style.run_in:
        return "statements" if not _opens_prose(blocks, heading.index) else None
    if _NOTES.match(heading.text) and (may_hold or current in (form.place(form.mda), "item7A")):
        return "notes" if _opens_prose(blocks, heading.index) and not _PAGE.search(heading.text) else None
    if may_hold and _FIRST_NOTE.match(line):
        return "notes" if _opens_prose(blocks, heading.index) else None
    if current == "notes" or heading.style.run_in:
        return None
    return "statements" if _opens_statements(blocks, heading, outer, may_hold, form) else None


def _opens_closing(heading: Heading, outer: str) -> bool:
    return bool(_CLOSING.match(heading.text) or (outer != "front" and _CROSS_REFERENCE.match(heading.text)))


def _opens_statements(blocks: Sequence[Block], heading: Heading, outer: str, may_hold: bool, form: Form) -> bool:
    """Whether a heading opens the statements. `may_hold` says whether they are expected where it stands."""
    if _STATEMENTS.match(heading.text):
        auditor = "independent" in heading.text.lower() and _opens_prose(blocks, heading.index)
        return may_hold or (auditor and outer[:5] not in ("item9", "item1"))
    if form.has_parts:  # No auditor's report announces a quarter's statements.
        return outer != form.place(form.mda) and _titles_statement(blocks, heading)
    return may_hold and outer[:4] == "item" and _STATEMENT_TITLE.match(heading.text) is not None


def _opens_prose(blocks: Sequence[Block], index: int, letters: int = 250) -> bool:
    return any(isinstance(block, Paragraph) and len(block.text) > letters for block in blocks[index + 1 : index + 10])


def _find_mda(
    blocks: Sequence[Block], headings: Sequence[Heading], starts: dict[int, str], places: list[str], own: str
) -> tuple[range | None, dict[str, Choice]]:
    best: tuple[range | None, dict[str, Choice]] = (None, {})
    for span, titled in _mda_spans(blocks, headings, starts, places, own):
        sections = find_sections(Mda(blocks, headings, span), titled)
        if (best[0] is None and titled) or len(sections) > len(best[1]):
            best = (span, sections)
        if len(best[1]) == len(SECTIONS):
            break
    return best


def _mda_spans(
    blocks: Sequence[Block], headings: Sequence[Heading], starts: dict[int, str], places: list[str], own: str
) -> Iterator[tuple[range, bool]]:
    """Its `own` Item first. Where that only points elsewhere, or is absent, each other place that bears MD&A's title.

    Last come the places that might hold it without a title. The flag says whether a range has one.
    """

    def onward(start: int) -> range:
        return range(start, min((index for index in starts if index > start), default=len(blocks)))

    item = next((onward(index) for index, place in starts.items() if place == own), None)
    if item:
        yield item, True
    if item and _letters(blocks, item) > _STUB_LETTERS:
        return
    titled = [
        heading.index
        for heading in headings
        if places[heading.index] not in (COVER, own)
        and (MDA_TITLE.match(heading.text) or _OTHER_MDA_TITLE.match(heading.text))
        and _opens_prose(blocks, heading.index, letters=100)
    ]
    yield from ((onward(index), True) for index in titled[:10])
    yield from (
        (onward(index), False)
        for index, place in starts.items()
        if place == "exhibit13" or (place == "front" and not item)
    )


def _letters(blocks: Sequence[Block], span: range) -> int:
    return sum(len(block.text) for block in blocks[span.start : span.stop] if isinstance(block, Paragraph))


def _why_missing(name: str, blocks: Sequence[Block], mda: range | None) -> str:
    if not mda:
        return "no_mda"
    if _letters(blocks, mda) <= _STUB_LETTERS:
        text = " ".join(block.text for block in blocks[mda.start : mda.stop] if isinstance(block, Paragraph))
        if re.search(
            r"(?i)incorporated .{0,30}reference|annual report to|exhibit 13"
            r"|(?:appears|appearing|set forth|included|reported|contained|found|presented) (?:on|in|under)",
            text,
        ):
            return "mda_elsewhere"
        if len(text) < 500:
            return "mda_omitted"
    return "not_in_mda"


def explain_missing(name: str, reason: str) -> str:
    return {
        "no_mda": "the filing has no MD&A",
        "mda_elsewhere": "MD&A's Item refers to a document that is not in this file, usually Exhibit 13",
        "mda_omitted": "MD&A's Item is left empty",
        "not_in_mda": f"no part of MD&A discusses {SECTION_TITLES[name].lower()} on its own",
    }[reason]
