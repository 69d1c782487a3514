"""Which part of the company a sentence is about: a segment, a region, a product or a subsidiary."""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import TYPE_CHECKING

from findsum.facts.concepts import CONCEPTS, label_pattern
from findsum.filings.outline.subjects import Subject, subject_of
from findsum.language.rules import Rules
from findsum.language.terms import key_words
from findsum.periods.dates import is_period
from findsum.reading.links import subject_words
from findsum.records import MDA_PLACES

if TYPE_CHECKING:
    from findsum.reading.reading import Reading
    from findsum.reading.sentence import Heading, Sentence

RULES = Rules(__file__)

_OPENING_WORDS = 14
_REACH = 6  # Paragraphs and tables.
_LONGEST_NAME = 9
_NO_NAME = key_words(
    "result review analysis discussion summary overview highlight key financial performance business reportable"
    " information comparison versus vs with ytd fy date continuing gaap non measure item general continued cont table"
    " data statement end unaudited million thousand dollar amount except per share percent percentage management md"
    " executive condition significant selected annual full twelve basis versu analysi summarie report reporting"
    " operational detail additional inc corporation corp ltd llc plc co holding group subsidiary"
)


class Parts:
    """The parts of one company, by their names."""

    def __init__(self, reading: "Reading") -> None:
        self._reading = reading
        self._no_name = _NO_NAME | key_words(reading.example.company or "")
        self.is_part, self.named_in = cache(self._is_part), cache(self._named_in)

    @cached_property
    def names(self) -> dict[frozenset[str], str]:
        """Those that its tables give figures for, by their key words."""
        owners = [one.name for one in self._reading.business_segments]
        owners += [
            item.scope for item in self._reading.line_items if item.scope and item.concept is CONCEPTS["revenue"]
        ]
        return {words: name for name in reversed(owners) if (words := key_words(name) - {"segment"}) - self._no_name}

    def own_words(self, heading: str) -> frozenset[str]:
        """Return the words by which a heading says more than "results" or a period."""
        is_caption = is_period(heading) or RULES.no_title.search(heading)
        return frozenset() if is_caption else subject_words(heading) - self._no_name

    def _named_in(self, text: str) -> str:
        """Return the longest name of a part that the text holds, or nothing."""
        words = key_words(text)
        return max((name for own, name in self.names.items() if own <= words), key=len, default="")

    def is_segment(self, name: str) -> bool:
        """Whether a part is one that the company reports on, and not just the subject of a heading."""
        return bool(RULES.a_part.search(name) or self.named_in(name))

    def _is_part(self, heading: str) -> bool:
        """Whether a heading in the discussion of results names a part."""
        if RULES.of_an_entity.match(heading):
            return bool(self.own_words(heading))
        if self.is_segment(heading):
            return len(heading.split()) <= 2 * _LONGEST_NAME
        is_unknown = subject_of(heading) is Subject.UNKNOWN and len(heading.split()) <= _LONGEST_NAME
        return is_unknown and self.is_a_name(heading)

    def is_a_name(self, heading: str) -> bool:
        """Whether a table's row or the running prose has it too, as a product has and "Business Trends" has not."""
        words = self.own_words(heading)
        in_prose = re.search(rf"[a-z,] {re.escape(heading.title() if heading.isupper() else heading)}", self._prose)
        return bool(words) and (in_prose is not None or any(words <= label for label in self._labels))

    @cached_property
    def _prose(self) -> str:
        return "\n".join(one.text for one in self._reading.sentences_in(*MDA_PLACES))

    @cached_property
    def _labels(self) -> set[frozenset[str]]:
        tables = (one for one in self._reading.example.tables if one.place.startswith(MDA_PLACES))
        return set(map(key_words, {cell.row_name for table in tables for cell in table.cells}))


def scope_of(sentence: "Sentence") -> tuple[str, ...]:
    """Return the names of the sentence's part, the outermost first: by its headings, or else by its paragraph."""
    parts = sentence.reading.parts
    # A charge may be all one segment's, and so equal the company's.
    item, is_in_a_segment = sentence.link.item, any(map(parts.is_segment, sentence.headings[-2:]))
    if (
        sentence.link.is_company_wide
        and item
        and not (is_in_a_segment and label_pattern("one_time").search(item.name.plus))
    ):
        return ()
    # Where a segment's heading was not seen, its sentences stand under the last one's.
    own = parts.named_in(" ".join(sentence.main_clause.split()[:_OPENING_WORDS]))
    above = {parts.named_in(one) for one in sentence.headings} - {""}
    reported = {one.name for one in sentence.reading.business_segments}
    if own in reported - above and above & reported:
        return (own,)
    headings = part_headings(sentence.place, sentence.heading, parts)
    if names := tuple(name for name in headings if _reaches(name, sentence)):
        return () if _follows_the_companys_own(sentence) else names
    speaker: Sentence | None = sentence
    while speaker and speaker.paragraph == sentence.paragraph and not speaker.link.is_company_wide:
        opening = " ".join(speaker.main_clause.split()[:_OPENING_WORDS])
        if name := parts.named_in(opening):
            # Within a paragraph, only a sentence that is at odds with the company's figures is surely the part's.
            return (name,) if speaker is sentence or sentence.link.at_odds else ()
        speaker = speaker.previous
    return ()


def _reaches(name: str, sentence: "Sentence") -> bool:
    """Whether a part's heading still holds. A product's is often set so that all that follows seems its own."""
    parts, path = sentence.reading.parts, sentence.heading.path if sentence.heading else ()
    is_reported = any(one.name == parts.named_in(name) for one in sentence.reading.business_segments)
    if is_reported or RULES.a_part.search(name) or RULES.of_an_entity.match(name):
        return True
    innermost = next((one for one in reversed(path) if parts.is_part(one.text)), None)
    return not innermost or (innermost.text == name and sentence.paragraph - innermost.paragraph <= _REACH)


def _follows_the_companys_own(sentence: "Sentence") -> bool:
    """Whether its heading opens with the whole company's figures, and so stands under no part, however it is set."""
    first = sentence.first_under_heading
    names_a_part = sentence.heading and sentence.reading.parts.is_part(sentence.heading.text)
    return first.link.is_company_wide and len(first.link.states) > 1 and not names_a_part


def part_headings(place: str, heading: "Heading | None", parts: Parts) -> Iterator[str]:
    """Yield the headings that name the part which a heading's text or table is about, the outermost first."""
    path = heading.path if heading else ()
    if place != "roo":
        yield from (one.text for one in path if parts.is_segment(one.text))
        return
    start = max((at for at, one in enumerate(path) if RULES.unallocated.search(one.text)), default=0)
    found = [one.text for one in path[start:] if parts.is_part(one.text)]
    yield from found or ([] if start or not path else _segment_before(path[-1], parts))


def _segment_before(heading: "Heading", parts: Parts) -> list[str]:
    """Return the segment whose heading is set like those of its own lines, and so is not their parent."""
    first = heading
    while (earlier := first.previous) and subject_of(first.text) in (Subject.LINE_ITEM, Subject.COMPARISON):
        if earlier is heading.parent or RULES.unallocated.search(first.text) or "total" in first.text.lower():
            break
        if _is_a_bare_segment(earlier.text, parts):
            # A segment's own lines begin as a statement's do.
            has_lines = subject_of(first.text) is Subject.COMPARISON or "revenue" in key_words(first.text)
            return [earlier.text] if has_lines and (earlier.parent is heading.parent or first is heading) else []
        first = earlier
    return []


def _is_a_bare_segment(heading: str, parts: Parts) -> bool:
    """Whether it names a segment, and none of its lines."""
    return parts.is_segment(heading) and subject_of(heading.lower().replace("segment", "")) is Subject.UNKNOWN
