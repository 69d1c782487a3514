"""Our own sentences in a draft: on the items whose sentences could not be rolled forward, and on what is new."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from math import log10

from findsum.facts.concepts import terms_of
from findsum.facts.derivations import Fact, level
from findsum.facts.figures import Figure, facts_worth_telling
from findsum.facts.formatting import THOUSANDS, Form, money_forms
from findsum.facts.items import LineItem
from findsum.language.lexicon import CAUSE
from findsum.language.terms import GENERIC
from findsum.models.draft.ties import Tie
from findsum.models.grounded.composition import composition
from findsum.models.grounded.period_names import PeriodNames
from findsum.models.grounded.wording import cite, line_sentences
from findsum.models.summary import Text, join, quoted
from findsum.periods import Period
from findsum.reading.quoting import opens_leaning
from findsum.reading.reading import Reading
from findsum.reading.sentence import Sentence
from findsum.records import MDA_PLACES

_LEAST_FIT = 0.5
_BILLION = 1e9


class OwnWords:
    """It tells no figure twice."""

    def __init__(self, reading: Reading) -> None:
        self._reading, self._periods = reading, PeriodNames(reading)
        self._items = {row: one for one in reversed(reading.line_items) if not one.derivation for row in one.rows}
        self._named = set(reading.line_items)
        self._told: dict[LineItem, set[str]] = defaultdict(set)
        self._forms = {False: Form(6, 1), True: Form(9, 1)}  # By whether an amount reaches a billion.

    def note(self, ties: Iterable[Tie]) -> None:
        """Count these figures as told."""
        for tie in ties:
            self._follow(tie)
            if (item := self.item_of(tie)) and (kind := _kind(tie)):
                self._told[item].add(kind)

    def on(self, ties: Sequence[Tie]) -> list[Text]:
        """Return sentences with this year's figures of the same items and kinds as last year's."""
        wanted: dict[LineItem, set[str]] = defaultdict(set)
        for tie in (one for one in ties if one.fit >= _LEAST_FIT):
            item, kind = self.item_of(tie), _kind(tie)
            # Under a segment's heading, the company's figure would pass for the segment's.
            if item and kind and kind not in self._told[item] and (item.scope or not tie.claim.sentence.scope):
                self._follow(tie)
                wanted[item].add(kind)
        flows = {item: kinds for item, kinds in wanted.items() if item.name.activity and kinds <= {"current", "prior"}}
        lines = (self.line(item, kinds) for item, kinds in wanted.items() if item not in flows and kinds != {"prior"})
        return [*(one for one in lines if one.text), *self._flows(flows)]

    def on_subject(self, sentence: Sentence) -> list[Text]:
        """Return a sentence on the one untold item that bears the name of a result whose figures were not found."""
        if sentence.period.years_back or sentence.kind not in ("result", "cause") or not sentence.claims:
            return []
        first = sentence.claims[0]
        name, is_a_level = first.name - GENERIC, first.measure != "change"
        items = [one for one in self._reading.line_items if name and terms_of(one.name.plus) - GENERIC == name]
        if len(items) != 1 or first.subordinate or self.has_told(items[0]) or (sentence.scope and not items[0].scope):
            return []
        kinds = (
            {"current", "prior"}
            if is_a_level
            else {"growth" if first.quantity.kind == "percent" else "change", "current"}
        )
        return [line] if (line := self.line(items[0], kinds)).text else []

    def reason(self, item: LineItem) -> Text:
        """Return this year's reason for its move, if the rest of MD&A gives one; else the parts that moved it."""
        if "reason" in self._told[item]:
            return Text()
        self._told[item].add("reason")
        if sentence := self._reasons.get(item):
            return quoted(sentence.quotable, sentence.segment)
        return Text(composition(item, plainly=False))

    @cached_property
    def _reasons(self) -> dict[LineItem | None, Sentence]:
        causes = [
            one for one in self._reading.sentences_in(*MDA_PLACES) if CAUSE.search(one.text) and one.kind == "cause"
        ]
        own = (
            one for one in causes if not (one.period.years_back or one.leans_on or one.link.at_odds) and one.quotable
        )
        return {one.link.item: one for one in own if one.link.states and one.link.item and not opens_leaning(one.text)}

    def has_told(self, item: LineItem) -> bool:
        return bool(self._told[item])

    def item_of(self, tie: Tie) -> LineItem | None:
        """Return its item, if that has a name that is safe away from its table."""
        if not (candidate := tie.new.candidate) or candidate.worked_out:
            return None
        item = candidate.item if candidate.item in self._named else self._items.get(candidate.item.rows[0])
        return item if item and item.unit == candidate.item.unit and item.names else None

    def line(self, item: LineItem, kinds: set[str]) -> Text:
        facts = facts_worth_telling(item, None)
        if not item.names or item.is_nil:
            return Text()
        if not (kinds <= facts.keys() and kinds & {"change", "growth"}) or item.names[0] != item.names[1]:
            kinds = {"current", "prior"} & facts.keys()
        if "prior" in kinds:
            kinds |= {"current"}
        if kinds <= self._told[item]:
            return Text()
        self._told[item] |= kinds
        told = {kind: self._figure(facts[kind], kind) for kind in kinds}
        return line_sentences(item, told, self._periods, named=True)[0]

    def _flows(self, wanted: dict[LineItem, set[str]]) -> Iterator[Text]:
        """Yield a list of cash flows for each activity and year."""
        lists: dict[tuple[str, Period], list[Text]] = defaultdict(list)
        for item, kinds in wanted.items():
            for kind, period in (("current", item.period), ("prior", item.base)):
                amount = item.printed[period].amount if period and kind in kinds else 0
                if period and amount and (name := item.name.plus if amount > 0 else item.name.minus):
                    self._told[item].add(kind)
                    size = cite(self._figure(level(item, period), kind))
                    flow = f"an {'inflow' if amount > 0 else 'outflow'} of " + size + f" from {name}"
                    is_signless = item.name.plus == item.name.minus and name.startswith("change")
                    lists[item.name.activity, period].append(flow if is_signless else f"{name} of " + size)
        for (activity, period), parts in lists.items():
            listed = join(", ", parts[:-1]) + " and " * (len(parts) > 1) + parts[-1]
            total = self._reading.accounts.standard.get(f"{activity}_cash_flow")
            net = total.values.get(period) if total else None
            way = "from" if not net else "provided by" if net.amount > 0 else "used in"
            yield f"Net cash {way} {activity} activities {self._periods.short(period)} included " + listed + "."

    def _follow(self, tie: Tie) -> None:
        """Take up the form in which last year's section wrote its amounts."""
        quantity = tie.claim.quantity
        if tie.new.unit == "money" and tie.new.size >= 1000 and tie.power == quantity.power:
            is_in_thousands = quantity.step == 1000 and not quantity.power
            form = THOUSANDS if is_in_thousands else Form(quantity.power, quantity.power - round(log10(quantity.step)))
            self._forms[quantity.value >= _BILLION] = form

    def _figure(self, fact: Fact, kind: str) -> Figure:
        size, step = abs(fact.value.amount), fact.value.step
        if fact.is_rate or fact.item.unit != "money":
            return Figure(fact, kind, Form(0, 2 if fact.item.unit == "per_share" else int(fact.is_rate)))
        forms = (self._forms[size >= _BILLION], self._forms[False], Form(6, 1), Form(6, 0))
        fitting = (one for one in forms if 0.99 * step <= one.step <= size / 3 and (one.power < 9 or size >= _BILLION))
        return Figure(fact, kind, next(fitting, money_forms(size, step)[-1]))


def _kind(tie: Tie) -> str | None:
    fact = tie.new.fact
    if not fact or len(tie.new.years_back) != 1:
        return None
    kinds = {("level", 0): "current", ("level", 1): "prior", ("change", 0): "change", ("growth", 0): "growth"}
    return kinds.get((fact.measure, min(tie.new.years_back)))
