"""A whole summary as sentences. Each cell of a table is made into one."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from findsum.checking.prose import ADDED, Paragraph, Words, joined, paragraphs
from findsum.checking.shorthand import in_full, with_commas
from findsum.facts.concepts import TERMS, terms_of
from findsum.language.currencies import currency_in
from findsum.language.lexicon import CHANGE_HEADER
from findsum.language.quantities import SCALE_WORDS, quantities
from findsum.language.rules import Rules
from findsum.language.sentences import sentences
from findsum.reading.claims.record import Claim
from findsum.reading.reading import Reading
from findsum.reading.sentence import Heading, Sentence

RULES = Rules(__file__)

_LETTERS = {"k": 3, "000": 3, "m": 6, "b": 9}
_LONGEST_LEAD_IN = 60


class Unit(NamedTuple):
    """What a summary has declared for its bare amounts, as in "€ millions"."""

    power: int = 0
    currency: str | None = None


class Located(NamedTuple):
    """`start` and `end` index the summary."""

    start: int
    end: int
    claim: Claim | None  # None for digits that are no well-formed number.
    power: int


class Statement(NamedTuple):
    """A sentence or a table's row, with its numbers. A row has no `text`."""

    text: str
    numbers: list[Located]


def statements_of(summary: str, reading: Reading) -> Iterator[Statement]:
    """Yield the statements of a summary of the filing that `reading` holds."""
    unit, header = Unit(), list[Words]()
    heading: Heading | None = None
    previous: Sentence | None = None
    levels: dict[Heading | None, int] = {None: 0}
    for number, paragraph in enumerate(paragraphs(summary)):
        parts = [in_full(part) for part in paragraph.parts]
        header = parts if paragraph.kind == "header" else header if paragraph.kind == "row" else []
        if paragraph.kind == "row":
            yield _row(parts, header, unit, Sentence("", reading, heading=heading))
            continue
        unit = _declared(" ".join(part.text for part in parts), unit)
        if unit.power and paragraph.kind in ("prose", "item"):
            parts = [parts[0].replaced(RULES.amount_like_a_year, with_commas)]
        is_said = paragraph.kind != "heading" or quantities(parts[0].text)
        for position, words in enumerate(_sentences(parts) if is_said else ()):
            sentence = Sentence(words.text, reading, "", heading, number, position, previous)
            previous = previous if paragraph.kind == "header" else sentence
            yield Statement(words.text, _located(sentence, words, unit))
        if _is_a_heading(paragraph):
            parent = heading
            while parent and levels[parent] >= paragraph.level:
                parent = parent.parent
            heading = Heading(parts[0].text, number, parent, heading)
            levels[heading] = paragraph.level


def _is_a_heading(paragraph: Paragraph) -> bool:
    """A short line that leads into a list is one too."""
    text = paragraph.parts[0].text
    leads_in = paragraph.kind != "header" and text.endswith(":") and len(text) < _LONGEST_LEAD_IN
    return paragraph.kind == "heading" or leads_in


def _located(sentence: Sentence, words: Words, unit: Unit) -> list[Located]:
    # A count in words, such as "five plants", is not judged.
    claims = [
        one
        for one in sentence.claims
        if one.quantity.kind != "number" or one.quantity.power or not one.quantity.text[0].isalpha()
    ]
    spans = {(one.quantity.start, one.quantity.end): one for one in claims}
    covered = {at for start, end in spans for at in range(start, end)}
    malformed = [one.span() for one in RULES.amount.finditer(words.text) if one.end() - 1 not in covered]
    for claim in claims:
        claim.currency = claim.currency or unit.currency
    found = []
    for start, end in sorted([*spans, *malformed]):
        first = start - (")" in words.text[start:end] and words.text[start - 1 : start] == "(")
        if own := [at for at in range(first, end) if words.starts[at] != ADDED]:
            found.append(Located(words.starts[own[0]], words.ends[own[-1]], spans.get((start, end)), unit.power))
    return found


def _declared(text: str, unit: Unit) -> Unit:
    """Return the unit that the text declares, or else the one that held before."""
    if not (found := RULES.scale.search(text)):
        return unit
    word = found[found.lastindex or 0].lower()
    return Unit(
        SCALE_WORDS.get(word) or _LETTERS[word], currency_in(text[max(0, found.start() - 5) : found.end() + 24])
    )


def _sentences(parts: Sequence[Words]) -> Iterator[Words]:
    for words in parts:
        at = 0
        for sentence in (part for one in sentences(words.text) for part in RULES.longest_sentence.findall(one)):
            at = words.text.index(sentence, at)
            yield words[at : (at := at + len(sentence))]


def _row(cells: Sequence[Words], header: Sequence[Words], unit: Unit, like: Sentence) -> Statement:
    """Read each cell as a sentence, with its row's and its column's names."""
    label, columns = RULES.other_sign.sub("", cells[0].text), [one.text for one in header] + [""] * len(cells)
    numbers = _located(Sentence(cells[0].text, like.reading, heading=like.heading), cells[0], unit)
    for index, cell in enumerate(cells[1:], 1):
        names, column = f"{label} {columns[index]}", columns[index]
        own_unit = _declared(names, unit)
        if (header or own_unit.power) and not RULES.a_date.search(names):
            cell = cell.replaced(RULES.amount_like_a_year, with_commas)
        if CHANGE_HEADER.search(column):
            rising = cell.text.lstrip("$€£ ")[:1].isdigit() and not RULES.only_falls.search(column)
            lead = (
                f"{label} {_measure_of(columns, index)} changed {_periods(columns, index)} by {'+' if rising else ''}"
            )
        else:
            lead = f"{label} in {'the prior year' if index == 2 and not header else column} was "
        is_rate = ("%" in names or "percent" in names) and not cell.text.strip("-−+().0123456789")
        is_bracketed = cell.text.rfind("(") == 0 and cell.text.find(")") == len(cell.text) - 1
        figure = [Words.added("-"), cell[1:-1]] if is_bracketed else [cell]
        words = joined([Words.added(lead), *figure, Words.added("%" if is_rate else "")])
        numbers += _located(Sentence(words.text, like.reading, heading=like.heading), words, own_unit)
    for claim in (one.claim for one in numbers if one.claim and not header and len(cells) > 2):
        claim.sure_of_period = False  # Nothing says which column is which.
    return Statement("", numbers)


def _measure_of(columns: Sequence[str], index: int) -> str:
    """Return what a column of changes is about, where the columns name measures and the rows name segments."""
    own = " ".join(re.findall(r"[A-Za-z&]{3,}", CHANGE_HEADER.sub("", columns[index])))
    before = RULES.period_before_a_name.sub("", columns[index - 1])
    is_a_measure = index > 1 and not terms_of(own) & TERMS and not RULES.no_measure.search(before)
    return f"{own if terms_of(own) else ''} {CHANGE_HEADER.sub('', before) if is_a_measure else ''}"


def _periods(columns: Sequence[str], index: int) -> str:
    """Return the periods that a column of changes compares: its own, or else those of the two columns before it."""
    own = sorted(re.findall(r"20\d\d", columns[index]), reverse=True)[:2]
    dated = [one for one in columns[1:index] if re.search(r"\d\d", one)]
    above = [one for one in dated if not CHANGE_HEADER.search(one)][-2:]
    latest = sorted(above, key=lambda one: RULES.last_year.findall(one)[-1], reverse=True)
    return " compared to ".join(
        f"in {one}" for one in own or (latest if len(above) == 2 and len(dated) % 2 == 0 else ())
    )
