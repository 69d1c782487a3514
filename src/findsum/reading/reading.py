"""An example, read: its sentences and its accounts. Each part is worked out on first use, and only once."""

from collections import defaultdict
from functools import cached_property
from typing import TYPE_CHECKING

from findsum.facts.accounts import Accounts
from findsum.facts.figures import Figure, figures_of
from findsum.facts.items import LineItem
from findsum.facts.segments import BusinessSegment, segments_of
from findsum.language.quantities import Quantity, quantities
from findsum.language.time import lengths_in
from findsum.periods.calendar import Calendar
from findsum.reading.links import ItemIndex
from findsum.reading.passages import Passage, passages_of
from findsum.reading.prose_unit import prose_power
from findsum.reading.quoting import RULES as QUOTING
from findsum.reading.scopes import Parts
from findsum.reading.sentence import Sentence
from findsum.reading.splitting import Paragraph, paragraphs_of, sentences_of
from findsum.records import MDA_PLACES, Cell, Example, Segment, Table

if TYPE_CHECKING:
    from findsum.reading.claims.scopes import PartTerms

Cells = list[tuple[Table, Cell]]


class Reading:
    def __init__(self, example: Example) -> None:
        self.example = example
        self._months: dict[str, frozenset[int]] = {}
        self._paragraphs: dict[str, list[Paragraph]] = {}
        self._sentences: dict[str, list[Sentence]] = {}

    def paragraphs_in(self, place: str) -> list[Paragraph]:
        """Return the paragraphs and tables of one place, each with its heading."""
        if place not in self._paragraphs:
            self._paragraphs[place] = list(paragraphs_of(self._places.get(place, [])))
        return self._paragraphs[place]

    def sentences_in(self, *places: str) -> list[Sentence]:
        """Return the sentences of the places whose names start so, in the report's order."""
        for place in self._places:
            if place.startswith(places) and place not in self._sentences:
                self._sentences[place] = list(sentences_of(self.paragraphs_in(place), self))
        return [one for place in self._places if place.startswith(places) for one in self._sentences[place]]

    def sentences_with(self, *words: str) -> list[Sentence]:
        """Return the sentences that hold one of these lower-case words. Places without them are not read."""
        places = [place for place, text in self._lowered.items() if any(word in text for word in words)]
        found = (one for one in self.sentences_in(*places) if one.place in places)
        return [one for one in found if any(word in one.text.lower() for word in words)]

    def sentences_under(self, place: str, words: str) -> list[Sentence]:
        """Return a place's sentences under a heading that holds these lower-case words."""
        own = self.sentences_in(place) if words in self._lowered.get(place, "") else []
        headings = {one.heading for one in own if one.heading}
        fitting = {one for one in headings if any(words in above.text.lower() for above in one.path)}
        return [one for one in own if one.heading in fitting]

    def months_in(self, text: str) -> frozenset[int]:
        """Return the lengths of period that a text names. Many sentences ask this of the same heading."""
        if text not in self._months:
            self._months[text] = frozenset(months for _, months in lengths_in(text, self.calendar))
        return self._months[text]

    def position_of(self, sentence: Sentence) -> tuple[int, int, int]:
        """Return what sorts its sentences into the report's order."""
        return list(self._places).index(sentence.place), sentence.paragraph, sentence.position

    @cached_property
    def sentences(self) -> list[Sentence]:
        return self.sentences_in("")

    @cached_property
    def passages(self) -> list[Passage]:
        return passages_of(self.sentences)

    @cached_property
    def quantities(self) -> list[list[Quantity]]:
        """Each passage's."""
        return [one.first.quantities if len(one.sentences) == 1 else quantities(one.text) for one in self.passages]

    @cached_property
    def power(self) -> int:
        """The scale of the amounts that the prose leaves bare. MD&A shows it, unless a section of that is hidden."""
        sentences = self.sentences if self.example.hidden else self.sentences_in(*MDA_PLACES)
        return prose_power((one for sentence in sentences for one in sentence.quantities), self.cells)

    @cached_property
    def definitions(self) -> dict[str, Sentence]:
        """The first sentence of MD&A that defines each term, such as "Merger"; or else the first anywhere."""
        found: dict[str, Sentence] = {}
        for sentence in (*self.sentences_in(*MDA_PLACES), *self.sentences_in("notes")):
            for match in QUOTING.defined_term.finditer(sentence.text) if "(" in sentence.text else ():
                found.setdefault(match[1] or match[2], sentence)
        return found

    @cached_property
    def year_names(self) -> dict[str, str]:
        """A word for each year near the report's own, which says how far from it that year is."""
        year = self.calendar.fiscal_year
        return {str(year - back): f"year{max(-2, min(back, 3))}" for back in range(-12, 13)} if year else {}

    @cached_property
    def cells(self) -> Cells:
        """Those with a value other than zero."""
        return [(table, cell) for table in self.example.tables for cell in table.cells if cell.value]

    @cached_property
    def accounts(self) -> Accounts:
        return Accounts(self.example)

    @property
    def calendar(self) -> Calendar:
        return self.accounts.calendar

    @cached_property
    def figures(self) -> list[Figure]:
        return figures_of(self.accounts)

    @cached_property
    def business_segments(self) -> list[BusinessSegment]:
        return segments_of(self.accounts)

    @cached_property
    def line_items(self) -> list[LineItem]:
        """What a sentence may be about: the named rows, the segments' measures and the two rates."""
        of_segments = (item for one in self.business_segments for item in (one.revenue, one.profit))
        rates = map(self.accounts.standard.get, ("gross_margin", "tax_rate"))
        return list(dict.fromkeys(one for one in (*self.accounts.items, *of_segments, *rates) if one and one.period))

    @cached_property
    def item_index(self) -> ItemIndex:
        return ItemIndex(self.line_items)

    @cached_property
    def parts(self) -> Parts:
        return Parts(self)

    @cached_property
    def _places(self) -> dict[str, list[Segment]]:
        places = defaultdict(list)
        for segment in self.example.segments:
            places[segment.place].append(segment)
        return places

    @cached_property
    def _lowered(self) -> dict[str, str]:
        return {place: " ".join(one.text for one in own).lower() for place, own in self._places.items()}

    @cached_property
    def part_terms(self) -> "PartTerms":
        from findsum.reading.claims.scopes import PartTerms

        return PartTerms(self)
