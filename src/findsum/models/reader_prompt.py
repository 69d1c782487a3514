"""What a language model is given when it may read the section: MD&A and the key facts. And what it is told to mend."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from findsum.checking.numbers import Number, complaint
from findsum.dataset.document import document_of
from findsum.language.sentences import sentences, word_count
from findsum.models.completions import Messages, most_tokens
from findsum.models.prompts import Brief
from findsum.reading.reading import Reading
from findsum.reading.sentence import Sentence
from findsum.records import MDA_PLACES, SECTION_TITLES, SECTIONS
from findsum.selection.points import ranked_sentences

_FACT_TOKENS = 1500
_FACT_SHARE = 0.3  # Of a small context.
_MOST_FAULTS = 20
_TOPICS = {
    "roo": "how revenue and earnings changed, management's main reasons, and any one-time item that distorts them",
    "liquidity": "cash, cash flows, debt and credit, what moved them, and any doubt about funding",
}
_INSTRUCTION = (
    "Summarize the {title} above for an analyst, as plain prose of at most {words} words, with no headings or lists. "
    "Tell {topics}. Use only the text above. Keep each figure with its own item, period and direction, "
    "and give no reason that the text does not give."
)
_REPAIR = (
    "These numbers in your summary do not agree with the filing:\n{faults}\n\n"
    "Write the whole summary again. Put the filing's figure in place of each of them, or leave the statement out if "
    "the filing has none. Change nothing else, and reply with the summary only."
)


class Prompt(NamedTuple):
    messages: Messages
    shortened: str = ""  # What was sent, if not all fitted.


def reader_prompt(reading: Reading, brief: Brief, words: int, tokens: float) -> Prompt:
    """Return a prompt of at most `tokens`: with all of MD&A, or else its prose, or else its most salient sentences."""
    example, section = reading.example, brief.section
    # Without the parts that moved a total, which a model would give as management's reason.
    bare = replace(brief, facts=tuple(replace(line, parts="") for line in brief.facts))
    facts = bare.within(min(_FACT_TOKENS, _FACT_SHARE * tokens), 0, most_tokens).facts
    head = [*filter(None, (example.company, brief.title)), "", "Key facts:", *(line.text for line in facts)]
    # The instruction is last, since a server that cuts a prompt keeps its end.
    asked = _INSTRUCTION.format(title=SECTION_TITLES[section].lower(), words=words, topics=_TOPICS[section])

    def content(discussion: str) -> str:
        return "\n".join((*head, "", "Management's discussion and analysis:", discussion, "", asked))

    def prompt(discussion: str, shortened: str = "") -> Prompt:
        return Prompt([{"role": "user", "content": content(discussion)}], shortened)

    room = tokens - most_tokens(content(""))
    segments = tuple(segment for segment in example.segments if segment.place.startswith(MDA_PLACES))
    tables = tuple(table for table in example.tables if table.place.startswith(MDA_PLACES))
    if most_tokens(whole := document_of(replace(example, segments=segments, tables=tables))) <= room:
        return prompt(whole)
    if most_tokens(prose := document_of(replace(example, segments=segments, tables=()))) <= room:
        return prompt(prose, "MD&A without its tables")
    every, chosen = reading.sentences_in(*MDA_PLACES), set(_salient(reading, section, room))
    text = "\n".join(_lines([one for one in every if one in chosen]))
    return prompt(text, f"the {len(chosen):,} most salient of MD&A's {len(every):,} sentences")


def _salient(reading: Reading, section: str, room: float) -> Iterator[Sentence]:
    """Yield the most salient sentences that fit, with their headings. Those of the other section come last."""
    others = set(SECTIONS) - {section}
    headings: set[tuple[str, ...]] = set()
    for sentence in sorted(ranked_sentences(reading), key=lambda one: one.place in others):
        heading = "" if sentence.headings in headings else _heading(sentence.headings)
        if (cost := most_tokens(f"{heading}\n{sentence.text}")) <= room:
            room -= cost
            headings.add(sentence.headings)
            yield sentence


def _lines(chosen: Sequence[Sentence]) -> Iterator[str]:
    for headings, group in groupby(chosen, lambda sentence: sentence.headings):
        yield from filter(None, [_heading(headings)])
        yield from (sentence.text for sentence in group)


def _heading(path: Sequence[str]) -> str:
    """The nearest headings, which say what part of the company and what year a sentence is about."""
    return " > ".join(path[-2:])


def repair_messages(section: str, summary: str, wrong: Sequence[Number]) -> Messages:
    """Return the request to mend a summary. It leaves out MD&A, so that it fits wherever the summary did."""
    asked = f"Summarize a company's {SECTION_TITLES[section].lower()} in about {word_count(summary)} words."
    faults = (_fault(summary, number) for number in wrong[:_MOST_FAULTS])
    return [
        {"role": "user", "content": asked},
        {"role": "assistant", "content": summary},
        {"role": "user", "content": _REPAIR.format(faults="\n".join(faults))},
    ]


def _fault(summary: str, number: Number) -> str:
    advice = f". Write {number.correction} instead." if number.correction else ""
    return f'- {number.text}, in "{_sentence_at(summary, number)}": {complaint(number)}{advice}'


def _sentence_at(text: str, number: Number) -> str:
    end = 0
    for sentence in sentences(text):
        if (end := text.index(sentence, end) + len(sentence)) >= number.end:
            return sentence
    return number.text
