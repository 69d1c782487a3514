"""The note for a reader: the period's story, its key figures, and management's most salient sentences by topic."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from findsum.errors import FindsumError
from findsum.language.sentences import word_count
from findsum.models.grounded.alerts import alerts
from findsum.models.grounded.analyst import topics
from findsum.models.grounded.analyst.choice import Choice, choose
from findsum.models.grounded.analyst.key_figures import key_figures
from findsum.models.grounded.analyst.paragraphs import Paragraph, QuoteWriter, acronyms_of, paragraphs_of
from findsum.models.grounded.analyst.quotes import Quote
from findsum.models.grounded.analyst.remarks import Remark, remarks
from findsum.models.grounded.analyst.sources import Sources
from findsum.models.summary import Block, Text
from findsum.reading.prose_unit import caveat, has_bare_amount
from findsum.reading.reading import Reading
from findsum.records import SECTION_TITLES

_TABLE_SHARE = 0.4  # Of a limited number of words. Beyond it, sentences give the headline figures.


@dataclass(frozen=True, slots=True)
class _Section:
    name: str
    sources: Sources
    tables: list[Block]
    acronyms: dict[str, str]

    def blocks(self, parts: Sequence[Choice | Remark]) -> list[Block]:
        reading, writer = self.sources.reading, QuoteWriter(self.acronyms)
        paragraphs = paragraphs_of([one for one in parts if isinstance(one, Choice)], reading)
        ours = [one for one in parts if isinstance(one, Remark)]
        if reading.power and any(has_bare_amount(one.text) for quote in paragraphs for one in quote.sentences):
            ours.append(Remark(topics.UNITS, Text(caveat(reading.power))))
        blocks = [Block(Text(SECTION_TITLES[self.name] + self.sources.periods.title()), 1)]
        for topic in topics.ORDER[self.name]:
            own = self.tables if topic == topics.FIGURES[self.name] else _under(topic, ours, paragraphs, writer)
            blocks += [Block(Text(topic), 2), *own] if topic and own else own
        return blocks

    def within(self, parts: Sequence[Choice | Remark], words: int) -> list[Block]:
        """Return the section with as many of the parts as fit, taken in order."""
        kept: list[Choice | Remark] = []
        for part in parts:
            if _words(self.blocks([*kept, part])) <= words:
                kept.append(part)
        if not (kept or self.tables):
            raise FindsumError(f"{words} words are too few for a title and one sentence")
        return self.blocks(kept)


def write_notes(
    reading: Reading, sections: Sequence[str], words: int | None, tables: bool, previous: Reading | None = None
) -> Iterator[list[Block]]:
    """Yield each section's note. The first has the alerts. `previous` is last year's filing."""
    sources, acronyms = Sources(reading), acronyms_of(reading)
    grave = [Choice(Quote(run[0], tuple(run), ()), topics.ALERTS) for run in alerts(reading)]
    choices = choose(sources, [sentence for one in grave for sentence in one.quote.run])
    if previous:
        from findsum.models.grounded.analyst.news import with_news

        choices = with_news(reading, previous, choices)
    for name in sections:
        figures = key_figures(sources, name, in_full=not words) if tables else []
        section = _Section(name, sources, figures, acronyms)
        if words and _words(section.blocks([])) > _TABLE_SHARE * words:
            section = replace(section, tables=[])
        own = [one for one in choices if one.topic in topics.ORDER[name]]
        quoted = [sentence for one in own for sentence in one.quote.run]
        ours = remarks(sources, name, quoted, has_table=bool(section.tables))
        parts: list[Choice | Remark] = [*grave, *(one for one in ours if one.leads), *own[:1]]
        parts += [*(one for one in ours if not one.leads), *own[1:]]
        grave = []
        if not (parts or section.tables):
            yield []
        else:
            yield section.within(parts, words) if words else section.blocks(parts)


def _under(topic: str, ours: Sequence[Remark], paragraphs: Sequence[Paragraph], writer: QuoteWriter) -> list[Block]:
    quotes = (text for paragraph in paragraphs if paragraph.topic == topic for text in writer.written(paragraph))
    before, after = ([one.text for one in ours if one.topic == topic and one.leads == leads] for leads in (True, False))
    return [Block(text) for text in (*before, *quotes, *after)]


def _words(blocks: Sequence[Block]) -> int:
    return sum(word_count(block.content.text) for block in blocks)
