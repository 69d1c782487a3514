"""Fill a note's words with figures and quotes, and lay it out by topic."""

import heapq
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from findsum.models.grounded import topics
from findsum.models.grounded.alerts import alerts
from findsum.models.grounded.composition import composition
from findsum.models.grounded.figure_choice import Choice, choose_figures
from findsum.models.grounded.links import CAUSE
from findsum.models.grounded.prose_unit import has_bare_amount, prose_unit
from findsum.models.grounded.quotes import Quote, Said, quotes_of
from findsum.models.grounded.wording import Periods, components_sentence, line_sentences
from findsum.models.summary import Block, Text, join
from findsum.selection.document import Document, figure_stated, stated
from findsum.selection.features import Lexicons
from findsum.selection.figures import Figure
from findsum.selection.lines import Line
from findsum.selection.selectors import Outlook
from findsum.selection.vocabulary import Floats
from findsum.text import word_count

# Tuned on the validation split.
FIGURE_SHARE = 0.7
LENGTH_FACTOR = 1.0
LEAST_WORDS = 300

_FIGURE_SHARE_WITH_PROSE = 0.35
_WORDS_WITH_PROSE = 500
_PARAGRAPH_WORDS = 90


def write_note(
    document: Document, outlook: Outlook, lexicons: Lexicons, words: int | None, earlier: str
) -> list[Block]:
    """Alerts and the essential lines come first, then the likeliest figures, then quotes while words remain."""
    has_prose = any(passage.place == document.example.section for passage in document.passages)
    usual = max(LEAST_WORDS, round(LENGTH_FACTOR * outlook.words))
    budget = words or (min(usual, _WORDS_WITH_PROSE) if has_prose else usual)
    note = _Note(
        document,
        [alert for alert in alerts(document.passages, document.example.fiscal_year) if alert.text not in earlier],
    )
    choices, threshold = choose_figures(
        document, _with_prose(document, outlook.figures) if has_prose else outlook.figures, has_prose
    )
    for choice in choices:
        if choice.essential or choice.gain > 0:
            note.try_line(
                choice,
                choices,
                budget * (1 if choice.essential else _FIGURE_SHARE_WITH_PROSE if has_prose else FIGURE_SHARE),
            )
    quotes = quotes_of(document, outlook)
    if not note.lines and not any(quote.numbers or has_prose for quote in quotes):
        return []
    said = Said(lexicons, document, 0 if has_prose else threshold)
    said.add(earlier, counts=False)
    said.add("\n".join(block.content.text for block in note.blocks()))
    _add_quotes(note, quotes, said, budget, explanations_first=has_prose)
    for choice in choices:
        if choice.gain > 0 or words:
            note.try_line(choice, choices, budget)
    return note.blocks()


def _with_prose(document: Document, chances: Floats) -> Floats:
    """No need to guess what management states where its words can be read."""
    pairs = zip(document.passages, document.quantities, strict=True)
    written = {
        stated(one)
        for passage, found in pairs
        if passage.place == document.example.section
        for one in found
        if one.digits > 1
    }
    is_written = np.array([figure_stated(figure) in written for figure in document.figures], bool)
    raised: Floats = np.where(is_written, np.sqrt(chances), chances).astype(np.float32)
    return raised


def _add_quotes(note: "_Note", quotes: list[Quote], said: Said, budget: int, explanations_first: bool) -> None:
    """Greedily. A gain only falls as the note grows, so one is worked out anew only when it reaches the top."""

    def rank(quote: Quote) -> tuple[bool, float, int]:
        return not (explanations_first and note.tells(quote.link.line)), -said.gain(quote), quote.index

    heap = [(rank(quote), quote) for quote in quotes]
    heapq.heapify(heap)
    while heap:
        _, quote = heapq.heappop(heap)
        now = rank(quote)
        if heap and now > heap[0][0]:
            heapq.heappush(heap, (now, quote))
        elif now[1] < 0 and not said.repeats(quote) and note.try_quote(quote, budget):
            said.add(quote.content.text)


class _Note:
    def __init__(self, document: Document, warnings: list[Text]) -> None:
        self._section, self._periods = document.example.section, Periods(document.example)
        self._figures, self._alerts = [one for one in document.figures if one.line.name.activity], warnings
        self.lines: dict[Line, Choice] = {}
        self._quotes: list[Quote] = []
        self._unit = prose_unit(document)
        self._words = {topics.ALERTS: self._count(topics.ALERTS), "": word_count(self._unit)}

    def tells(self, line: Line | None) -> bool:
        return line in self.lines

    def try_line(self, choice: Choice, choices: list[Choice], budget: float) -> None:
        line = choice.line
        if line in self.lines or any(self._is_same(line, other) for other in self.lines):
            return
        added = [choice]
        if self._is_component(line):
            # A component is told as a part of its activity's net cash flow.
            totals = (
                other
                for other in choices
                if other.line.name.plus.startswith(f"net cash provided by {line.name.activity}")
            )
            if not (total := next(totals, None)):
                return
            added += [] if total.line in self.lines else [total]
        self.lines |= {one.line: one for one in added}
        if not self._fits(choice.topic, budget):
            for one in added:
                del self.lines[one.line]

    def try_quote(self, quote: Quote, budget: int) -> bool:
        line = quote.link.line
        rivals = [other for other in self._quotes if line and other.link.line is line]
        if any(
            other.link.states & quote.link.states or (other.link.defines and quote.link.defines) for other in rivals
        ):
            return False
        if quote.link.defines and line not in self.lines:
            return False
        if sum(self._words.values()) + quote.length > budget + (40 if line in self.lines else 0):
            return False
        self._quotes.append(quote)
        if not (fits := self._fits(quote.topic, budget)):
            self._quotes.pop()
        return fits

    def blocks(self) -> list[Block]:
        blocks = [block for topic in topics.order(self._section) for block in self._topic(topic)]
        unclear = self._unit and any(has_bare_amount(quote.content.text) for quote in self._quotes)
        return [Block(Text(self._unit)), *blocks] if unclear else blocks

    def _fits(self, topic: str, budget: float) -> bool:
        words = self._words | {topic: self._count(topic)}
        if sum(words.values()) > budget:
            return False
        self._words = words
        return True

    def _count(self, topic: str) -> int:
        return sum(word_count(block.content.text) for block in self._topic(topic))

    def _is_component(self, line: Line) -> bool:
        return bool(line.name.activity) and self._section == "liquidity"

    def _is_same(self, line: Line, other: Line) -> bool:
        """One figure under two names, as net income and net income attributable to the company often are."""
        sizes = [(abs(one.current.amount), abs(one.prior.amount) if one.prior else None) for one in (line, other)]
        return sizes[0] == sizes[1] and not self._is_component(line) and not self._is_component(other)

    def _topic(self, topic: str) -> list[Block]:
        paragraphs: list[list[Text]] = []
        for group in [self._alerts] if topic == topics.ALERTS else self._groups(topic):
            if paragraphs and sum(word_count(part.text) for part in (*paragraphs[-1], *group)) <= _PARAGRAPH_WORDS:
                paragraphs[-1] += group
            elif group:
                paragraphs.append(list(group))
        blocks = [Block(join(" ", paragraph)) for paragraph in paragraphs]
        return [Block(Text(topic), level=2), *blocks] if blocks else []

    def _groups(self, topic: str) -> Iterator[list[Text]]:
        """Each line with its explanations, then the other quotes in the filing's order."""
        choices = sorted(
            (one for one in self.lines.values() if one.topic == topic),
            key=lambda one: (not one.essential, one.line.order),
        )
        beside: dict[Line | None, list[Quote]] = defaultdict(list)
        for quote in sorted((quote for quote in self._quotes if quote.topic == topic), key=lambda quote: quote.index):
            line = quote.link.line
            beside[line if line in self.lines and line and not self._is_component(line) else None].append(quote)
        first = topic in (topics.REVENUE, topics.ACTIVITIES["operating"])
        for choice in (choice for choice in choices if not self._is_component(choice.line)):
            quotes = sorted(
                beside[choice.line], key=lambda quote: (quote.link.defines, "current" not in quote.link.states)
            )
            given = {kind for quote in quotes for kind in quote.link.states}
            told = {kind: figure for kind, figure in choice.told.items() if kind not in given & {"change", "growth"}}
            restated = "current" in given or told.keys().isdisjoint(("current", "change", "growth"))
            ours = (
                []
                if restated
                else [line_sentences(choice.line, told, self._periods, first or self._periods.always_in_full)]
            )
            explained = any(CAUSE.search(quote.content.text) for quote in quotes if not quote.link.defines)
            if ours and not explained and (parts := composition(choice.line)):
                ours.append(Text(parts))
            yield [*ours, *(quote.content for quote in quotes), *self._components(choice.line, choices)]
            first = False
        yield from ([quote.content] for quote in beside[None])

    def _largest_missing(self, parts: list[Figure], total: float) -> list[Figure]:
        """A list of what went into a net cash flow misleads if it lacks the largest item."""
        like = parts[0]
        peers = [
            one
            for one in self._figures
            if one.kind == like.kind and one.line.name.activity == like.line.name.activity and one.amount * total > 0
        ]
        largest = max((abs(one.amount) for one in peers), default=0)
        forms = [
            one for one in peers if abs(one.amount) == largest and all(one.line is not part.line for part in parts)
        ]
        return sorted(forms, key=lambda one: (one.form != like.form, one.form.decimals != 1, -one.form.step))[:1]

    def _components(self, total: Line, choices: list[Choice]) -> Iterator[Text]:
        mine = [
            one
            for one in choices
            if self._is_component(one.line)
            and total.name.plus.startswith(f"net cash provided by {one.line.name.activity}")
        ]
        for kind, value in (("current", total.current), ("prior", total.prior)):
            parts = [one.told[kind] for one in mine if kind in one.told and one.told[kind].amount]
            if parts and value and value.amount:
                parts += self._largest_missing(parts, value.amount)
                yield components_sentence(total, parts, self._periods)
