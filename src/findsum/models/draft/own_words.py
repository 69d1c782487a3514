"""Our own sentences in a draft: on the items whose sentences could not be rolled forward, and on what is new."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import takewhile
from math import log10

from findsum.facts.concepts import terms_of
from findsum.facts.derivations import Fact, level
from findsum.facts.figures import Figure, facts_worth_telling
from findsum.facts.formatting import THOUSANDS, Form, money_forms
from findsum.facts.items import LineItem
from findsum.language.lexicon import CAUSE
from findsum.language.quantities import Quantity
from findsum.language.terms import GENERIC
from findsum.models.draft.cash_drivers import cash_drivers
from findsum.models.draft.ties import Tie
from findsum.models.grounded.composition import composition
from findsum.models.grounded.period_names import PeriodNames
from findsum.models.grounded.wording import article_before, cite, line_sentences, without_preposition
from findsum.models.summary import Text, join, quoted
from findsum.periods.calendar import Period
from findsum.reading.claims.record import Claim
from findsum.reading.quoting import opens_leaning
from findsum.reading.reading import Reading
from findsum.reading.sentence import Sentence
from findsum.records import MDA_PLACES

_LEAST_FIT = 0.5
_BILLION = 1e9
_LEAST_GROWTH = 0.05  # Percent. Less would be written as 0.0%.
_DUE_TO = " was primarily due to "


class OwnWords:
    """It tells no figure twice."""

    def __init__(self, reading: Reading) -> None:
        self._reading, self._periods = reading, PeriodNames(reading)
        self._items = {row: one for one in reversed(reading.line_items) if not one.derivation for row in one.rows}
        self._named = set(reading.line_items)
        self._told: dict[object, set[str]] = defaultdict(set)
        self._listed: set[tuple[str, Period]] = set()
        self._forms = {False: Form(6, 1), True: Form(9, 1)}  # By whether an amount reaches a billion.

    def note(self, ties: Iterable[Tie]) -> None:
        """Count these figures as told."""
        for tie in ties:
            if (item := self.item_of(tie)) and (kind := _kind(tie)):
                self._told[_key(item)].add(kind)

    def follow(self, ties: Iterable[Tie]) -> None:
        """Take up the form in which last year's section wrote these amounts."""
        for tie in ties:
            if tie.new.unit == "money" and tie.new.size >= 1000 and tie.power == tie.claim.quantity.power:
                self._take_form(tie.claim.quantity, tie.is_in_thousands)

    def _take_form(self, quantity: Quantity, is_in_thousands: bool) -> None:
        form = Form(quantity.power, max(0, quantity.power - round(log10(quantity.step))))
        self._forms[quantity.value >= _BILLION] = THOUSANDS if is_in_thousands else form

    def like(self, claim: Claim | None, item: LineItem) -> Text:
        """Return a sentence on the item, with the kinds and the form of figures that last year's `claim` had."""
        if not claim:
            return self.line(item, {"current", "prior"})
        quantity = claim.quantity
        if quantity.kind == "money" and quantity.value >= 1000 and (quantity.power or not self._reading.power):
            self._take_form(quantity, quantity.step == 1000 and not quantity.power)
        earlier = claim.sentence.claims[: claim.sentence.claims.index(claim) + 1]
        first = next((one for one in reversed(earlier) if one.link == "new"), earlier[0])
        return self.line(item, _kinds_stated(first) | {"current"})

    def on(self, ties: Sequence[Tie]) -> list[Text]:
        """Return sentences with this year's figures of the same items and kinds as last year's."""
        wanted: dict[LineItem, set[str]] = defaultdict(set)
        for tie in (one for one in ties if one.fit >= _LEAST_FIT):
            item, kind = self.item_of(tie), _kind(tie)
            # Under a segment's heading, the company's figure would pass for the segment's.
            if item and kind and kind not in self._told[_key(item)] and (item.scope or not tie.claim.sentence.scope):
                self.follow([tie])
                wanted[item].add(kind)
                if not (item.name.activity or tie.claim.subordinate or min(tie.new.years_back)):
                    wanted[item] |= _kinds_stated(tie.claim) - self._told[_key(item)]
        flows = {item: kinds for item, kinds in wanted.items() if item.name.activity and kinds <= {"current", "prior"}}
        lines = (self.line(item, kinds) for item, kinds in wanted.items() if item not in flows and kinds != {"prior"})
        return [*(one for one in lines if one.text), *self._flows(flows)]

    def on_subject(self, sentence: Sentence) -> list[Text]:
        """Return a sentence on the one untold item that bears the name of a result whose figures were not found."""
        if sentence.period.years_back or sentence.kind not in ("result", "cause") or not sentence.claims:
            return []
        first, linked = sentence.claims[0], sentence.link.item
        name = first.name - GENERIC
        items = [one for one in self._reading.line_items if name and terms_of(one.name.plus) - GENERIC == name]
        if len(items) != 1 and linked and sentence.link.states:
            items = [one for one in self._reading.line_items if one.name == linked.name and not one.name.plus.isupper()]
        if len(items) != 1 or first.subordinate or self.has_told(items[0]) or (sentence.scope and not items[0].scope):
            return []
        if first.quantity.kind == "money" and first.quantity.step == 1 and first.quantity.value >= 10_000:
            self._forms[False] = Form(0, 0)
        kinds = _kinds_stated(first) | ({"current", "prior"} if first.measure != "change" else set())
        return [line] if (line := self.line(items[0], kinds)).text else []

    def quoted_reason(self, item: LineItem) -> Text:
        """Return this year's reason for its move, if the rest of MD&A or a note gives one."""
        sentence = self._reasons.get(item)
        return quoted(sentence.quotable, sentence.segment) if sentence else Text()

    def parts_that_moved(self, item: LineItem, dated: bool) -> Text:
        """Return a sentence on the parts that moved a total, which names the total and, if `dated`, the years."""
        accounts, parts = self._reading.accounts, composition(item, plainly=False).partition(_DUE_TO)[2].rstrip(".")
        for activity in ("operating", "investing", "financing"):
            if (total := accounts.standard.get(f"{activity}_cash_flow")) and _key(total) == _key(item):
                item, parts = total, cash_drivers(total, accounts.items, activity)
        if not (parts and item.names and item.prior) or " before " in parts or "parts" in self._told[_key(item)]:
            return Text()
        self._told[_key(item)].add("parts")
        name, (now, then) = item.names[0], self._periods.of(item, named=True)
        years = f"{now} compared to {without_preposition(then)}" * dated
        if name != item.names[1]:
            return Text(f"The change{years}{_DUE_TO}{parts}.")
        move = "increase" if abs(item.current.amount) > abs(item.prior.amount) else "decrease"
        return Text(f"The {move} in {article_before(name)}{name}{years}{_DUE_TO}{parts}.")

    @cached_property
    def _reasons(self) -> dict[LineItem | None, Sentence]:
        causes = [
            one
            for one in self._reading.sentences_in(*MDA_PLACES, "notes")
            if CAUSE.search(one.text) and one.kind == "cause"
        ]
        own = (
            one for one in causes if not (one.period.years_back or one.leans_on or one.link.at_odds) and one.quotable
        )
        return {one.link.item: one for one in own if one.link.states and one.link.item and not opens_leaning(one.text)}

    def has_told(self, item: LineItem) -> bool:
        return bool(self._told[_key(item)])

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
        if "growth" in kinds and abs(facts["growth"].value.amount) < _LEAST_GROWTH:
            kinds = kinds - {"growth"} | {"change"} & facts.keys()
        if kinds & {"change", "growth"} and "prior" not in kinds:
            kinds -= self._told[_key(item)] & {"current"}
        if kinds <= self._told[_key(item)]:
            return Text()
        self._told[_key(item)] |= kinds
        told = {kind: self._figure(facts[kind], kind) for kind in kinds}
        return line_sentences(item, told, self._periods, named=True)[0]

    def _flows(self, wanted: dict[LineItem, set[str]]) -> Iterator[Text]:
        """Yield a list of cash flows for each activity and year."""
        lists: dict[tuple[str, Period], list[Text]] = defaultdict(list)
        activities = dict.fromkeys(item.name.activity for item, kinds in wanted.items() if "current" in kinds)
        largest = (self._largest_flow(one) for one in activities if one != "operating")
        wanted = {one: {"current"} for one in largest if one and not self.has_told(one)} | wanted
        for item, kinds in wanted.items():
            for kind, period in (("current", item.period), ("prior", item.base)):
                amount = item.printed[period].amount if period and kind in kinds else 0
                if period and amount and (name := item.name.plus if amount > 0 else item.name.minus):
                    self._told[_key(item)].add(kind)
                    size = cite(self._figure(level(item, period), kind))
                    flow = f"an {'inflow' if amount > 0 else 'outflow'} of " + size + f" from {name}"
                    is_signless = item.name.plus == item.name.minus and name.startswith("change")
                    lists[item.name.activity, period].append(flow if is_signless else f"{name} of " + size)
        for (activity, period), parts in lists.items():
            listed = join(", ", parts[:-1]) + " and " * (len(parts) > 1) + parts[-1]
            total = self._reading.accounts.standard.get(f"{activity}_cash_flow")
            net = total.values.get(period) if total else None
            way = "from" if not net else "provided by" if net.amount > 0 else "used in"
            verb = "also included" if (activity, period) in self._listed else "included"
            self._listed.add((activity, period))
            yield f"Net cash {way} {activity} activities {self._periods.short(period)} {verb} " + listed + "."

    def _largest_flow(self, activity: str) -> LineItem | None:
        """Return the largest line that went the way of the net cash flow. A list without it would mislead."""
        total = self._reading.accounts.standard.get(f"{activity}_cash_flow")
        lines = (one for one in self._reading.accounts.items if one.name.activity == activity and one.period)
        along = (one for one in lines if total and total.period and one.current.amount * total.current.amount > 0)
        return max(along, key=lambda one: abs(one.current.amount), default=None)

    def _figure(self, fact: Fact, kind: str) -> Figure:
        size, step = abs(fact.value.amount), fact.value.step
        if fact.is_rate or fact.item.unit != "money":
            return Figure(fact, kind, Form(0, 2 if fact.item.unit == "per_share" else int(fact.is_rate)))
        forms = (self._forms[size >= _BILLION], self._forms[False], Form(6, 1), Form(6, 0))
        fitting = (one for one in forms if 0.99 * step <= one.step <= size / 3 and (one.power < 9 or size >= _BILLION))
        return Figure(fact, kind, next(fitting, money_forms(size, step)[-1]))


def _key(item: LineItem) -> object:
    """Return what the items that print the same two figures share, whatever their tables call them."""
    if not (item.period and item.prior and item.current.amount and item.prior.amount):
        return item
    return item.unit, item.scope, abs(item.current.amount), abs(item.prior.amount)


def _kinds_stated(first: Claim) -> set[str]:
    """Return the kinds of figures that a sentence gives of an item, from this claim on."""
    later = first.sentence.claims[first.sentence.claims.index(first) + 1 :]
    own = [first, *takewhile(lambda one: one.link != "new" and not (one.subordinate or one.of_a_whole), later)]
    moves = {"growth" if one.quantity.kind == "percent" else "change" for one in own if one.measure == "change"}
    return moves | {"prior" if one.earlier else "current" for one in own if one.measure != "change"}


def _kind(tie: Tie) -> str | None:
    fact = tie.new.fact
    if not fact or len(tie.new.years_back) != 1:
        return None
    kinds = {("level", 0): "current", ("level", 1): "prior", ("change", 0): "change", ("growth", 0): "growth"}
    return kinds.get((fact.measure, min(tie.new.years_back)))
