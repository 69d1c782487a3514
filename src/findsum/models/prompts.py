"""What a network or a language model is given to write from: a section's likeliest facts, and sentences to quote."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import TypeVar

from findsum.dataset.example import REFERENCE_WORDS
from findsum.facts.figures import Figure
from findsum.facts.items import LineItem
from findsum.language.sentences import word_count
from findsum.models.grounded.composition import composition
from findsum.models.grounded.figure_choice import Choice, choose_figures
from findsum.models.grounded.period_names import PeriodNames
from findsum.models.grounded.quotes import Coverage, quotes_of
from findsum.reading.prose_unit import has_bare_amount
from findsum.records import SECTION_TITLES
from findsum.selection.document import Document
from findsum.selection.selectors import Selectors

INSTRUCTION = (
    "Write the {title} section of this company's report, as plain prose of about {words} words. "
    "Use only the facts and sentences below. Keep each figure with its own item, period and direction, "
    "and give no reason that they do not give."
)

# For a model that brings no tokenizer.
INPUT_WORDS = 2000
FACT_SHARE = 0.5

_MOST_FACTS = 100
_MOST_QUOTES = 60
# Tokenizers cut these characters into bytes, or do not know them.
_PLAIN_PUNCTUATION = str.maketrans("‘’“”–—‑−", "''\"\"----", "®™")


@dataclass(frozen=True, slots=True, eq=False)
class FactLine:
    """One line item as prose would give it. `figures` are its `values` in words, both by kind."""

    item: LineItem
    topic: str
    name: str
    values: dict[str, Figure]
    figures: dict[str, str]
    likely: frozenset[str]  # The kinds that the selectors expect management to give.
    periods: tuple[str, str]  # As "in 2023" and "in 2022".
    rose: bool | None  # None where the two sizes cannot be compared.
    statement: str  # All of the above, as a model reads it.
    parts: str  # A sentence on the parts that moved it, or nothing.

    @property
    def text(self) -> str:
        return f"{self.statement} {self.parts}".rstrip()


@dataclass(frozen=True, slots=True, eq=False)
class QuoteLine:
    topic: str
    text: str


Line = TypeVar("Line", FactLine, QuoteLine)


@dataclass(frozen=True, slots=True)
class Brief:
    """`facts` and `quotes` come best first."""

    section: str
    title: str
    facts: tuple[FactLine, ...]
    quotes: tuple[QuoteLine, ...]

    def within(self, facts: float, whole: float, size: Callable[[str], float] = word_count) -> "Brief":
        """The best lines that fit, by `size`: the facts in their own budget, and the quotes in what is left."""
        kept = tuple(_fitting(self.facts, facts, size))
        left = whole - size(replace(self, facts=(), quotes=()).text) - sum(size(line.text) for line in kept)
        return replace(self, facts=kept, quotes=tuple(_fitting(self.quotes, left, size)))

    @property
    def text(self) -> str:
        facts, quotes = [line.text for line in self.facts], [line.text for line in self.quotes]
        return "\n".join([self.title, "Facts:", *facts, "Sentences:", *quotes])

    def messages(self, words: int | None = None) -> list[dict[str, str]]:
        return chat_messages(self.section, self.text, words)


def chat_messages(section: str, text: str, words: int | None = None) -> list[dict[str, str]]:
    """Return a chat model's prompt for an input. There is no system message, which some chat templates refuse."""
    return [{"role": "user", "content": f"{instruction(section, words)}\n\n{text}"}]


def instruction(section: str, words: int | None = None) -> str:
    return INSTRUCTION.format(title=SECTION_TITLES[section], words=words or REFERENCE_WORDS[section])


def brief_of(document: Document, selectors: Selectors) -> Brief:
    """All the candidates for the document's section. `Brief.within` cuts them to a model's size."""
    section, periods = document.example.section, PeriodNames(document)
    prediction = selectors.predict(document)
    choices, threshold = choose_figures(document, prediction.figures, in_full=False)
    facts = tuple(islice(_distinct(fact_line(one, periods) for one in choices if one.item.names), _MOST_FACTS))
    coverage = Coverage(selectors.lexicons, document, threshold)
    candidates = [
        quote
        for quote in quotes_of(document, prediction)
        if not (document.power and has_bare_amount(quote.content.text))  # Alone, its amounts would lose their scale.
    ]
    quotes: dict[str, QuoteLine] = {}
    for quote in islice(coverage.best_first(candidates), _MOST_QUOTES):
        coverage.add(quote.content.text)
        text = plain(quote.content.text)
        quotes.setdefault(text, QuoteLine(quote.topic, text))
    return Brief(section, plain(SECTION_TITLES[section] + periods.title()), facts, tuple(quotes.values()))


def fact_line(choice: Choice, periods: PeriodNames) -> FactLine:
    """Return a line with both periods' levels, and the changes and shares that management is likely to give."""
    item = choice.item
    assert item.names
    now, then = map(plain, item.names)
    name = now + f" within {plain(item.name.within)}" * bool(item.name.within)
    name += " (non-GAAP)" * (item.non_gaap and "gaap" not in name.lower())
    values = {kind: one for kind, one in choice.every.items() if kind in ("current", "prior") or kind in choice.told}
    figures = {kind: one.text + " of revenue" * ("share" in kind) for kind, one in values.items()}
    if now != then:
        figures["prior"] = f"{then} of {figures['prior']}"
    rose = abs(item.current.amount) > abs(item.prior.amount) if item.prior and "change" in choice.every else None
    levels = [
        f"{figures[kind]}{f' ({figures[share]})' if share in figures else ''} {periods.short(period)}"
        for kind, share, period in (("current", "share", item.period), ("prior", "prior_share", item.base))
        if period and kind in figures
    ]
    moves = " or ".join(figures[kind] for kind in ("change", "growth") if kind in figures)
    moved = "" if rose is None else f"; {'increased' if rose else 'decreased'} {moves}".rstrip()
    statement, parts = f"{name}: {', '.join(levels)}{moved}.", plain(composition(item, plainly=False)) * bool(moved)
    this_year, last_year = (phrase.strip() for phrase in periods.of(item, named=True))
    likely = frozenset(choice.told)
    return FactLine(item, choice.topic, name, values, figures, likely, (this_year, last_year), rose, statement, parts)


def _distinct(lines: Iterable[FactLine]) -> Iterator[FactLine]:
    """One line for a name, and one for a pair of figures, which two names for one item share."""
    seen: set[object] = set()
    for line in lines:
        item = line.item
        keys = {line.name.lower(), (abs(item.current.amount), item.prior and abs(item.prior.amount))}
        if seen.isdisjoint(keys) and not item.is_nil:
            seen |= keys
            yield line


def _fitting(lines: Iterable[Line], budget: float, size: Callable[[str], float]) -> Iterator[Line]:
    for line in lines:
        if (cost := size(line.text)) <= budget:
            budget -= cost
            yield line


def plain(text: str) -> str:
    """Return the text on one line, with ASCII's quotes and dashes."""
    return re.sub(r"\s+", " ", text.translate(_PLAIN_PUNCTUATION))
