"""Chosen quotes as a note's paragraphs: those of one passage together, in the filing's order, each with its label."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from findsum.language.acronyms import acronyms_in, explained
from findsum.models.grounded.analyst import topics
from findsum.models.grounded.analyst.choice import Choice
from findsum.models.grounded.analyst.quotes import label_of
from findsum.models.summary import Text, join, quoted
from findsum.reading.reading import Reading
from findsum.reading.sentence import Sentence

_FORECAST = 0.6
_GAP = " […] "


@dataclass(eq=False)
class Paragraph:
    topic: str
    sentences: list[Sentence]
    definitions: list[Sentence] = field(default_factory=list)


def paragraphs_of(choices: Sequence[Choice], reading: Reading) -> list[Paragraph]:
    """Return them in the filing's order. Quotes that share a sentence take the topic of the more salient."""
    found: list[Paragraph] = []
    for choice in choices:
        own = Paragraph(choice.topic, list(choice.quote.run), list(choice.quote.definitions))
        joined = [*(one for one in found if _belong_together(one, own)), own]
        sentences = sorted({sentence for one in joined for sentence in one.sentences}, key=reading.position_of)
        whole = Paragraph(joined[0].topic, sentences, [sentence for one in joined for sentence in one.definitions])
        at = found.index(joined[0]) if len(joined) > 1 else len(found)
        found = [*found[:at], whole, *(one for one in found[at:] if one not in joined)]
    return sorted(found, key=lambda one: reading.position_of(one.sentences[0]))


def _belong_together(one: Paragraph, other: Paragraph) -> bool:
    if not set(one.sentences).isdisjoint(other.sentences):
        return True
    a, b = one.sentences[0], other.sentences[0]
    is_near = (a.place, a.paragraph, a.scope) == (b.place, b.paragraph, b.scope)
    return is_near and one.topic == other.topic and a.period.months == b.period.months


class QuoteWriter:
    """Writes paragraphs in the note's order, so that an acronym or a term is explained once."""

    def __init__(self, acronyms: dict[str, str]) -> None:
        self._acronyms, self._written = dict(acronyms), set[Sentence]()

    def written(self, paragraph: Paragraph) -> Iterator[Text]:
        for definition in dict.fromkeys(paragraph.definitions):
            if definition not in self._written and definition not in paragraph.sentences:
                yield self._marked([definition])
        if not self._written.issuperset(paragraph.sentences):
            label = label_of(paragraph.sentences) if paragraph.topic != topics.ALERTS else ""
            if paragraph.topic == topics.YEAR_TO_DATE:
                label = label.removesuffix(", year to date").removesuffix("Year to date")
            if paragraph.topic != topics.GUIDANCE and paragraph.sentences[0].chances["forecast"] > _FORECAST:
                label = f"{label}, forecast" if label else "Forecast"
            yield (f"{label}: " if label else "") + self._marked(paragraph.sentences)

    def _marked(self, sentences: Sequence[Sentence]) -> Text:
        self._written.update(sentences)
        whole = self._text(sentences[0])
        for before, sentence in pairwise(sentences):
            whole = join(" " if sentence.previous is before else _GAP, (whole, self._text(sentence)))
        return "“" + whole + "”"

    def _text(self, sentence: Sentence) -> Text:
        return quoted(explained(sentence.quotable or sentence.text, self._acronyms), sentence.segment)


def acronyms_of(reading: Reading) -> dict[str, str]:
    return acronyms_in(segment.text for segment in reading.example.segments)
