"""The claims of a whole summary, sentence by sentence. Each cell of a table is read as a sentence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from findsum.checking.claims import Claim, Reader
from findsum.checking.prose import ADDED, Paragraph, Words, joined, paragraphs
from findsum.checking.shorthand import in_full
from findsum.facts.concepts import TERMS, terms_of
from findsum.language.lexicon import CHANGE_HEADER
from findsum.language.quantities import SCALE_WORDS, quantities
from findsum.language.sentences import sentences
from findsum.periods import Calendar

_SCALE = re.compile(
    r"(?i)(?:\bin|[$€£(]|\busd) ?(thousand|million|billion)s\b|[$€£] ?(thousand|million|billion)\b"
    r"|(?:\((?:US)?[$€£]? ?(?:in )?|(?<!\S)[$€£] ?)([kmb])[mn]?(?![\w&])|\(\$?(000)"
)
_LETTERS = {"k": 3, "000": 3, "m": 6, "b": 9}
# A longer one is read in parts, since the work grows faster than its length.
_LONGEST_SENTENCE = re.compile(r"\S.{0,2999}$|\S.{0,2998}[;,](?= )|\S.{0,2999}(?= )|\S{1,3000}")
_MALFORMED = re.compile(r"[$€£] ?\d[\d,.]*\d|(?<![\d,.])\d[\d,.]*\d(?= ?(?:%|percent|thousand|[mbr]+illion))")


@dataclass(frozen=True, slots=True)
class Located:
    """`start` and `end` index the summary. `power` is the scale that it has declared for bare amounts."""

    start: int
    end: int
    claim: Claim | None  # None for digits that are no well-formed number.
    power: int


@dataclass(frozen=True, slots=True)
class Statement:
    """A sentence or a table's row, with its numbers. A row has no `text`."""

    text: str
    numbers: list[Located]


def statements_of(summary: str, calendar: Calendar) -> Iterator[Statement]:
    reader, power = Reader(calendar), 0
    header: list[Words] = []
    for paragraph in paragraphs(summary):
        parts = [in_full(part) for part in paragraph.parts]
        header = parts if paragraph.kind == "header" else header if paragraph.kind == "row" else []
        if paragraph.kind == "row":
            cells = (_located(reader, cell, True, own or power) for cell, own in _of_row(parts, header))
            row = [number for numbers in cells for number in numbers]
            for claim in (one.claim for one in row if one.claim and not header and len(parts) > 2):
                claim.sure_of_period = False  # Nothing says which column is which.
            yield Statement("", row)
            continue
        power = _declared(" ".join(part.text for part in parts)) or power
        if paragraph.kind != "heading" or quantities(parts[0].text):
            for index, sentence in enumerate(_sentences(parts)):
                yield Statement(sentence.text, _located(reader, sentence, not index, power))
        if _is_a_heading(paragraph):
            reader.heading(parts[0].text)


def _is_a_heading(paragraph: Paragraph) -> bool:
    """A short line that leads into a list is one too."""
    text = paragraph.parts[0].text
    return paragraph.kind == "heading" or (paragraph.kind != "header" and text.endswith(":") and len(text) < 60)


def _located(reader: Reader, sentence: Words, opens: bool, power: int) -> list[Located]:
    spans = {(one.quantity.start, one.quantity.end): one for one in reader.read(sentence.text, opens)}
    covered = {at for start, end in spans for at in range(start, end)}
    malformed = [one.span() for one in _MALFORMED.finditer(sentence.text) if one.end() - 1 not in covered]
    found = []
    for start, end in sorted([*spans, *malformed]):
        first = start - (")" in sentence.text[start:end] and sentence.text[start - 1 : start] == "(")
        if own := [at for at in range(first, end) if sentence.starts[at] != ADDED]:
            found.append(Located(sentence.starts[own[0]], sentence.ends[own[-1]], spans.get((start, end)), power))
    return found


def _declared(text: str) -> int:
    found = _SCALE.search(text.lower())
    return (SCALE_WORDS.get(found[1] or found[2]) or _LETTERS[found[3] or found[4]]) if found else 0


def _sentences(parts: Sequence[Words]) -> Iterator[Words]:
    for words in parts:
        at = 0
        for sentence in (part for one in sentences(words.text) for part in _LONGEST_SENTENCE.findall(one)):
            at = words.text.index(sentence, at)
            yield words[at : (at := at + len(sentence))]


def _of_row(cells: Sequence[Words], header: Sequence[Words]) -> Iterator[tuple[Words, int]]:
    """Each cell as a sentence, with its row's and its column's names; and the scale that those names declare."""
    yield cells[0], 0
    label = re.sub(r"(?i) ?\((?:loss|used in|deficit|expense|benefit)\)", "", cells[0].text)
    columns = [one.text for one in header] + [""] * len(cells)
    for index, cell in enumerate(cells[1:], 1):
        names = f"{label} {columns[index]}"
        is_rate = re.search(r"%|percent", names) and re.fullmatch(r"[-−+(]?[\d.]+\)?", cell.text)
        if CHANGE_HEADER.search(columns[index]):
            rising = re.match(r"[$€£]? ?\d", cell.text) and not re.search(r"(?i)^decr|decline", columns[index])
            item = f"{label} {_measure_of(columns, index)}"
            lead = f"{item} changed {_periods(columns, index)} by {'+' if rising else ''}"
        else:
            lead = f"{label} in {columns[index] or 'the prior year' * (index == 2 and not header)} was "
        yield joined([Words.added(lead), _signed(cell), Words.added("%" if is_rate else "")]), _declared(names)


def _signed(cell: Words) -> Words:
    """Brackets in a table are a minus sign, whatever they hold."""
    return joined([Words.added("-"), cell[1:-1]]) if re.fullmatch(r"\([^()]*\)", cell.text) else cell


def _measure_of(columns: Sequence[str], index: int) -> str:
    """What a column of changes is about, where the columns name measures and the rows name segments."""
    own = " ".join(re.findall(r"[A-Za-z&]{3,}", CHANGE_HEADER.sub("", columns[index])))
    before = re.sub(r"\b(?:Q[1-4]|FY ?\d+) (?=\w)", "", columns[index - 1])
    is_a_measure = index > 1 and not terms_of(own) & TERMS and not re.search(r"\d|(?i:prior|year|change)", before)
    return f"{own * bool(terms_of(own))} {CHANGE_HEADER.sub('', before) * is_a_measure}"


def _periods(columns: Sequence[str], index: int) -> str:
    """The periods that a column of changes compares: its own, or else those of the two columns before it."""
    own = sorted(re.findall(r"20\d\d", columns[index]), reverse=True)[:2]
    above = [one for one in columns[1:index] if re.search(r"\d\d", one) and not CHANGE_HEADER.search(one)][-2:]
    latest = sorted(above, key=lambda one: re.findall(r"\d\d+", one)[-1][-2:], reverse=True)
    is_pair = len(above) == 2 and sum(bool(re.search(r"\d\d", one)) for one in columns[1:index]) % 2 == 0
    return " compared to ".join(f"in {period}" for period in own or (latest if is_pair else ()))
