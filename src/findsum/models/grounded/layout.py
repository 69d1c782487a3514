"""A note as it grows: its lines and quotes, laid out by topic within a number of words."""

from collections import defaultdict
from collections.abc import Iterator

from findsum.facts.figures import Figure
from findsum.facts.formatting import Form
from findsum.facts.items import LineItem
from findsum.language.lexicon import CAUSE
from findsum.language.sentences import word_count
from findsum.models.grounded import topics
from findsum.models.grounded.composition import composition
from findsum.models.grounded.figure_choice import Choice
from findsum.models.grounded.period_names import PeriodNames
from findsum.models.grounded.quotes import Quote
from findsum.models.grounded.wording import components_sentence, line_sentences
from findsum.models.summary import Block, Text, join
from findsum.reading.prose_unit import caveat, has_bare_amount
from findsum.records import SECTION_TITLES
from findsum.selection.document import Document, figure_stated

_NAMED_EVERY = 2  # Sentences between these leave the years to the title.
_PARAGRAPH_WORDS = 90
_LONGEST_LINE = 40  # A quote that states a line's figure takes the place of up to this many words of ours.


class Note:
    def __init__(self, document: Document, alerts: list[Text]) -> None:
        self._section, self._periods = document.example.section, PeriodNames(document)
        self._cash_flows = [figure for figure in document.figures if figure.item.name.activity]
        self._alerts, self._unit = alerts, caveat(document.power)
        self._title = SECTION_TITLES[self._section] + self._periods.title()
        self._quotes: list[Quote] = []
        self._words = {"": word_count(f"{self._title} {self._unit}")}
        self.lines: dict[LineItem, Choice] = {}
        self._words[topics.ALERTS] = self._count(topics.ALERTS)

    def try_line(self, choice: Choice, choices: list[Choice], budget: float) -> None:
        line = choice.item
        if line in self.lines or any(self._is_same(line, other) for other in self.lines):
            return
        added = [choice]
        if self._is_component(line):
            if not (total := next((other for other in choices if _is_part_of(line, other.item)), None)):
                return
            added += [] if total.item in self.lines else [total]
        self.lines |= {one.item: one for one in added}
        if not self._fits(choice.topic, budget):
            for one in added:
                del self.lines[one.item]

    def try_quote(self, quote: Quote, budget: int) -> bool:
        link = quote.link
        rivals = [other.link for other in self._quotes if link.item and other.link.item is link.item]
        if any(other.states & link.states or (other.defines and link.defines) for other in rivals):
            return False
        if link.defines and link.item not in self.lines:
            return False
        if sum(self._words.values()) + quote.length > budget + _LONGEST_LINE * (link.item in self.lines):
            return False
        self._quotes.append(quote)
        if not (fits := self._fits(quote.topic, budget)):
            self._quotes.pop()
        return fits

    def blocks(self) -> list[Block]:
        unclear = self._unit and any(has_bare_amount(quote.content.text) for quote in self._quotes)
        body = [block for topic in topics.order(self._section) for block in self._topic(topic)]
        return [Block(Text(self._title), level=1), *([Block(Text(self._unit))] if unclear else []), *body]

    def _fits(self, topic: str, budget: float) -> bool:
        words = self._words | {topic: self._count(topic)}
        if sum(words.values()) > budget:
            return False
        self._words = words
        return True

    def _count(self, topic: str) -> int:
        return sum(word_count(block.content.text) for block in self._topic(topic))

    def _is_component(self, line: LineItem) -> bool:
        """Such a line is told as a part of its activity's net cash flow."""
        return bool(line.name.activity) and self._section == "liquidity"

    def _is_same(self, line: LineItem, other: LineItem) -> bool:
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
        choices = [choice for choice in self.lines.values() if choice.topic == topic]
        choices.sort(key=lambda choice: (not choice.essential, choice.item.order))
        told = [choice for choice in choices if not self._is_component(choice.item)]
        beside: dict[LineItem | None, list[Quote]] = defaultdict(list)
        for quote in sorted((quote for quote in self._quotes if quote.topic == topic), key=lambda quote: quote.index):
            beside[next((choice.item for choice in told if choice.item is quote.link.item), None)].append(quote)
        for position, choice in enumerate(told):
            quotes = beside[choice.item]
            quotes.sort(key=lambda quote: (quote.link.defines, "current" not in quote.link.states))
            explained = any(CAUSE.search(quote.content.text) for quote in quotes if not quote.link.defines)
            parts = [] if explained else list(self._components(choice.item, choices))
            ours = self._own_sentences(choice, quotes, position, needed=bool(parts), explained=explained)
            yield [*ours, *parts, *(quote.content for quote in quotes)]
        yield from ([quote.content] for quote in beside[None])

    def _own_sentences(
        self, choice: Choice, quotes: list[Quote], position: int, needed: bool, explained: bool
    ) -> list[Text]:
        """Nothing that a quote beside it says is said twice, unless a list of components `needed` it to lean on."""
        given = set() if needed else {kind for quote in quotes for kind in quote.link.states}
        told = {kind: figure for kind, figure in choice.told.items() if kind not in given & {"change", "growth"}}
        level = told.get("current")
        if level and not (needed or choice.essential) and len(level.number.as_tuple().digits) > 2:
            given |= {
                "current"
                for quote in self._quotes
                if figure_stated(level) in quote.numbers and quote.topic == choice.topic
            }
        if "current" in given or told.keys().isdisjoint(("current", "change", "growth")):
            return []
        sentence = line_sentences(choice.item, told, self._periods, named=position % _NAMED_EVERY == 0)
        plainly = choice.topic not in (topics.REVENUE, topics.EXPENSES)
        parts = "" if explained else composition(choice.item, plainly)
        return [*sentence[:1], *([Text(parts)] if parts else []), *sentence[1:]]

    def _components(self, total: LineItem, choices: list[Choice]) -> Iterator[Text]:
        mine = [choice for choice in choices if _is_part_of(choice.item, total)]
        for kind, value in (("current", total.current), ("prior", total.prior)):
            parts = [choice.told[kind] for choice in mine if kind in choice.told and choice.told[kind].amount]
            if not (mine and value and value.amount) or (kind == "prior" and not parts):
                continue
            along = [one for one in self._cash_flows if one.kind == kind and _is_part_of(one.item, total)]
            along = [one for one in along if one.amount * value.amount > 0]
            if not (parts := parts + _largest_missing(parts, along, next(iter(mine[0].told.values())).form)):
                continue
            sizes = {one.item: abs(one.amount) for one in along}
            listed = sum(sizes.get(part.item, 0) for part in parts)
            yield components_sentence(total, parts, mainly=2 * listed > max(sum(sizes.values()), abs(value.amount)))


def _is_part_of(line: LineItem, total: LineItem) -> bool:
    return bool(line.name.activity) and total.name.plus.startswith(f"net cash provided by {line.name.activity}")


def _largest_missing(parts: list[Figure], along: list[Figure], form: Form) -> list[Figure]:
    """A list of what went into a net cash flow misleads if it lacks the largest item."""
    largest = max((abs(one.amount) for one in along), default=0)
    forms = [one for one in along if abs(one.amount) == largest and all(one.item is not part.item for part in parts)]
    return sorted(forms, key=lambda one: (one.form != form, one.form.decimals != 1, -one.form.step))[:1]
