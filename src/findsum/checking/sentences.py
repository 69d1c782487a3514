"""The claims of a whole summary, and those of a filing's prose."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

from findsum.checking.claims import Claim, Reader
from findsum.checking.numbers import Source
from findsum.checking.prose import ADDED, Paragraph, Words, joined, paragraphs, with_digits
from findsum.facts.reading import Reading
from findsum.language.lexicon import CHANGE_HEADER
from findsum.language.passages import lines_of
from findsum.language.quantities import SCALE_WORDS, Quantity, quantities
from findsum.language.sentences import sentences
from findsum.language.time import implied_years_back, mentions
from findsum.periods import Calendar

_SCALE = re.compile(
    r"(?i)(?:\bin|[$€£(]) ?(thousand|million|billion)s\b|\((?:US)?[$€£] ?(?:in )?([kmb])[mn]?\)|\(\$?(000)"
)
_LETTERS = {"k": 3, "000": 3, "m": 6, "b": 9}
_MALFORMED = re.compile(r"[$€£] ?\d[\d,.]*\d|\d[\d,.]*\d(?= ?(?:%|percent|thousand|[mbr]+illion))")
_SPELLS = re.compile(r"[a-z] (?:per ?cent|[mb]illion|thousand|basis p|cents)")
_PARAGRAPHS_BACK = 1


@dataclass(frozen=True, slots=True)
class Located:
    """`start` and `end` index the summary. `power` is the scale that it has declared for bare amounts."""

    start: int
    end: int
    sentence: str
    claim: Claim | None  # None for digits that are no well-formed number.
    power: int


def located_claims(summary: str, calendar: Calendar) -> Iterator[Located]:
    reader, power = Reader(calendar), 0
    header: list[Words] = []
    for paragraph in paragraphs(summary):
        header = paragraph.parts if paragraph.kind == "header" else header
        power = _declared(" ".join(part.text for part in paragraph.parts), paragraph.kind != "row") or power
        if paragraph.kind == "heading" and not quantities(paragraph.parts[0].text):
            reader.heading(paragraph.parts[0].text)
            continue
        parts = _of_row(paragraph, header) if paragraph.kind == "row" else _of_prose(paragraph)
        for index, (sentence, own_power) in enumerate(parts):
            claims = reader.read(sentence.text, opens=not index and paragraph.kind != "item")
            spans = {(one.quantity.start, one.quantity.end): one for one in claims}
            covered = {at for start, end in spans for at in range(start, end)}
            malformed = [one.span() for one in _MALFORMED.finditer(sentence.text) if one.end() - 1 not in covered]
            for start, end in sorted([*spans, *malformed]):
                first = start - (")" in sentence.text[start:end] and sentence.text[start - 1 : start] == "(")
                if own := [at for at in range(first, end) if sentence.starts[at] != ADDED]:
                    place = sentence.starts[own[0]], sentence.ends[own[-1]]
                    yield Located(*place, sentence.text, spans.get((start, end)), own_power or power)
        if paragraph.kind == "heading":
            reader.heading(paragraph.parts[0].text)


def _declared(text: str, applies: bool = True) -> int:
    found = _SCALE.search(text.lower()) if applies else None
    return (SCALE_WORDS.get(found[1]) or _LETTERS[found[2] or found[3]]) if found else 0


def _of_prose(paragraph: Paragraph) -> Iterator[tuple[Words, int]]:
    for words in paragraph.parts:
        at = 0
        for sentence in sentences(words.text):
            at = words.text.index(sentence, at)
            yield words[at : (at := at + len(sentence))], 0


def _of_row(row: Paragraph, header: Sequence[Words]) -> Iterator[tuple[Words, int]]:
    """Each cell as a sentence, with its row's and its column's names."""
    label = row.parts[0] if row.parts else Words.added("")
    yield label, 0
    for index, cell in enumerate(row.parts[1:], 1):
        column = header[index].text if index < len(header) else ""
        names = f"{label.text} {column}"
        is_rate = re.search(r"%|percent", names) and re.fullmatch(r"[-−+(]?[\d.]+\)?", cell.text)
        if CHANGE_HEADER.search(column):
            rising = re.match(r"[$€£]? ?\d", cell.text) and not re.search(r"(?i)^decr|decline", column)
            lead = f"{label.text} changed {_periods(column)} by {'+' if rising else ''}"
        else:
            lead = f"{label.text} in {column} was "
        # Brackets in a table are a minus sign, whatever they hold.
        cell = joined([Words.added("-"), cell[1:-1]]) if re.fullmatch(r"\([^()]*\)", cell.text) else cell
        yield joined([Words.added(lead), cell, Words.added("%" if is_rate else "")]), _declared(names)


def _periods(column: str) -> str:
    return " compared to ".join(f"in {year}" for year in sorted(re.findall(r"20\d\d", column), reverse=True)[:2])


@dataclass(frozen=True, slots=True)
class Quoted:
    source: Source
    claim: Claim


class Prose:
    """The filing's sentences. Only those that hold a number in question are read for their claims."""

    def __init__(self, reading: Reading) -> None:
        self._reading, segments = reading, reading.example.segments
        self._lines = [
            (one, " ".join(line.split())) for one in segments for line in one.text.split("\n") if line.strip()
        ]
        self._calendar, self.claims_of = reading.calendar, cache(self._claims_of)
        self.implied_years_back = cache(self._implied_years_back)
        self.quantities: list[tuple[Quantity, int]] = []
        self._headings: list[tuple[int, ...]] = []
        self._by_text: dict[str, list[Source]] = defaultdict(list)
        titles = {(one.id, heading) for one in segments for heading, prose in lines_of(one) if not prose}
        headings: tuple[int, ...] = ()
        for index, (segment, line) in enumerate(self._lines):
            headings = headings if index and self._lines[index - 1][0].place == segment.place else ()
            self._headings.append(headings)
            if (segment.id, line.strip(" .:-–—")) in titles:
                dated = [at for at in headings[:-3] if mentions(self._lines[at][1], self._calendar)]
                headings = (*dated[-1:], *headings[-3:], index)
            if found := quantities(with_digits(line) if _SPELLS.search(line) else line):
                self.quantities += ((one, index) for one in found)
                for sentence in sentences(line):
                    self._by_text[_key(with_digits(sentence) if _SPELLS.search(sentence) else sentence)].append(
                        Source(segment=segment.id, sentence=sentence)
                    )

    def verbatim(self, sentence: str) -> Source | None:
        return next(iter(self._by_text.get(_key(sentence), ())), None)

    def _implied_years_back(self, sentence: str) -> set[int]:
        """The earlier years that a sentence tells of without naming them; none if a copy of it is this year's."""
        passages = self._reading.passages
        years_back = {implied_years_back(passages, *place, self._calendar) for place in self._places.get(sentence, ())}
        return set() if 0 in years_back else years_back

    @cached_property
    def _places(self) -> dict[str, list[tuple[int, int]]]:
        places = defaultdict(list)
        for index, passage in enumerate(self._reading.passages):
            for at, sentence in enumerate(passage.sentences):
                places[" ".join(sentence.split())].append((index, at))
        return places

    def _claims_of(self, index: int) -> list[Quoted]:
        reader, (segment, line) = Reader(self._calendar), self._lines[index]
        for at in self._headings[index]:
            reader.heading(self._lines[at][1])
        first = max(index - _PARAGRAPHS_BACK, self._headings[index][-1] + 1 if self._headings[index] else 0)
        for sentence in (one for _, above in self._lines[first:index] for one in sentences(above)):
            reader.read(sentence)
        return [
            Quoted(Source(segment=segment.id, sentence=sentence), claim)
            for at, sentence in enumerate(sentences(line))
            for claim in reader.read(with_digits(sentence), opens=not at)
        ]


def _key(sentence: str) -> str:
    """The same for a sentence as printed and as tokenised. A list's own mark does not count."""
    return re.sub(r"^\(?\w[.)] |^\W+(?=[a-z])|\s|[.;,]$", "", sentence.lower())


def rescaled(quantity: Quantity, power: int) -> Quantity:
    return replace(quantity, power=quantity.power + power, step=quantity.step * 10.0**power)
