"""What the parts of a note share: the filing as read, and our own sentences about its items."""

import re
from collections.abc import Sequence
from dataclasses import replace

from findsum.facts.concepts import label_pattern
from findsum.facts.derivations import Fact, level
from findsum.facts.figures import Figure, facts_worth_telling
from findsum.facts.formatting import Form, as_printed, in_form
from findsum.facts.industries import industry_of
from findsum.facts.items import LineItem, Name
from findsum.facts.statement_names import concept_name
from findsum.models.grounded.period_names import PeriodNames
from findsum.models.grounded.wording import cite, line_sentences
from findsum.models.summary import Text
from findsum.reading.reading import Reading

_OUR_NAMES = {
    "operating_income": Name("operating income", "operating loss"),
    "pretax_income": Name("income before income taxes", "loss before income taxes"),
    "net_income": Name("net income", "net loss"),
    "net_income_including_noncontrolling": Name(
        "net income with noncontrolling interests", "net loss with noncontrolling interests"
    ),
    "discontinued_operations": Name("income from discontinued operations", "loss from discontinued operations"),
    "income_from_continuing_operations": Name("income from continuing operations", "loss from continuing operations"),
    "provision_for_credit_losses": Name("provision for credit losses", "reversal of credit losses"),
    "noninterest_income": Name("noninterest income", None),
    "noninterest_expense": Name("noninterest expense", None),
    "net_interest_income": Name("net interest income", "net interest expense"),
    "total_debt": Name("total debt", None),
}


class Sources:
    def __init__(self, reading: Reading) -> None:
        self.reading, self.accounts, self.calendar = reading, reading.accounts, reading.calendar
        self.periods = PeriodNames(reading)
        self.industry = industry_of(self.accounts)
        self.segments = reading.business_segments

    def item(self, concept: str) -> LineItem | None:
        """The company's, if it has a figure for the report's own period."""
        item = self.accounts.standard.get(concept)
        if not (item and item.period and item.concept):
            return None
        # A note may give a 10-Q's earnings for the year to date alone.
        other_length = (
            item.concept.statement == "income"
            and item.statement != "income"
            and item.period.length != self.calendar.lengths[0]
        )
        return None if other_length else item

    def amount(self, concept: str) -> float:
        item = self.item(concept)
        return item.sign * item.current.amount if item else 0.0

    def statement(self, item: LineItem, named: bool = False) -> Text:
        """Our sentence on the item's two periods. Empty where its signs cannot be put into words."""
        item = self.named(item)
        if not item.names or item.is_nil:
            return Text()
        facts = facts_worth_telling(item, None)
        form = _form([facts[kind] for kind in ("current", "prior") if kind in facts])
        told: dict[str, Figure] = {
            kind: Figure(facts[kind], kind, own_form(facts[kind], form))
            for kind in ("current", "prior")
            if kind in facts
        }
        if (
            "growth" in facts
            and item.unit == "money"
            and 0.05 <= abs(facts["growth"].value.amount) < 99.9 + 200 * (facts["growth"].value.amount > 0)
        ):
            told["growth"] = Figure(facts["growth"], "growth", Form(0, 1))
        return line_sentences(item, told, self.periods, named)[0]

    def included(self, item: LineItem) -> Text:
        """Our sentence on an item that distorts the comparison."""
        item = self.named(item)
        if not (item.names and item.base and item.prior):
            return self.statement(item)
        (now, then), last = item.names, self.periods.of(item, named=False)[1]
        current, prior = (stated(level(item, period)) for period in (item.period, item.base))
        if not item.current.amount:
            return f"Results{last} included {then} of " + prior + ", which did not recur."
        against = f"{then} of " * (then != now) + prior if item.prior.amount else Text("none")
        return f"Results include {now} of " + current + ", against " + against + f"{last}."

    def named(self, item: LineItem) -> LineItem:
        """Under our own name for its concept, which is plainer than many a label."""
        concept = item.concept if item.scope is None else None
        name = _OUR_NAMES.get(concept.id) if concept else None
        if concept and concept.id == "revenue" and not re.fullmatch(r"[a-z ]*(?:revenues?|sales)", item.name.plus):
            name = concept_name(concept)
        if concept and concept.id == "net_income" and self.is_parents_share(item):
            name = Name("net income attributable to the company", "net loss attributable to the company")
        if not concept and label_pattern("revenue").match(item.name.plus) and item.statement == "income":
            name = Name(f"the “{item.name.plus}” line of revenue", None)
        if not name:
            return item
        return replace(item, name=name if item.sign > 0 else Name(name.minus or name.plus, name.plus))

    @property
    def has_large_minority(self) -> bool:
        """Whether the parent's share of net income is far from the whole of it."""
        whole, own = self.amount("net_income_including_noncontrolling"), self.item("net_income")
        return bool(whole and own and self.is_parents_share(own)) and abs(
            whole - self.amount("net_income")
        ) > 0.2 * abs(whole)

    def is_stated(self, item: LineItem) -> bool:
        """Whether a primary statement prints it. A note may give its tag to the total of the segments."""
        return item.rows[0].table.id in self.accounts.primary

    def is_a_total(self, item: LineItem) -> bool:
        """Whether the income statement itself prints its parts."""
        return item.name.plus.startswith("total ") or any(
            part.item and part.item.statement == "income" for part in item.parts
        )

    def is_parents_share(self, net_income: LineItem) -> bool:
        """Whether the statement prints another net income above it, with the noncontrolling interests'."""
        statement, whole = self.accounts.statements.get("income"), self.item("net_income_including_noncontrolling")
        rows = statement.rows if statement else []
        both = whole is not None and whole.rows[0] in rows and net_income.rows[0] in rows
        return whole is not None and both and rows.index(whole.rows[0]) < rows.index(net_income.rows[0])


def stated(fact: Fact) -> Text:
    """One amount by itself."""
    return cite(Figure(fact, "current", own_form(fact, _form([fact]))))


def own_form(fact: Fact, shared: Form) -> Form:
    """The form of the figure beside it, unless it is too small for that."""
    size = abs(fact.value.amount)
    return shared if size >= 10**shared.power or (shared.power == 6 and size >= 10 * shared.step) else _form([fact])


def _form(facts: Sequence[Fact]) -> Form:
    """One form for figures that stand side by side, with the digits that show how they differ."""
    sizes, step = [abs(one.value.amount) for one in facts], max(one.value.step for one in facts)
    if facts[0].item.unit != "money" or max(sizes) < 1e6:
        return as_printed(step) if step else Form(0, 1)
    power = 9 if max(sizes) >= 1e9 else 6
    finest = min(as_printed(step, power).decimals, 3)
    forms = [
        Form(power, decimals) for decimals in range(min(finest, 1 + (power == 9 and max(sizes) < 1e10)), finest + 1)
    ]
    telling = (
        form
        for form in forms
        if len(sizes) < 2 or abs(in_form(sizes[0], form) - in_form(sizes[1], form)).scaleb(form.decimals) >= 4
    )
    return next(telling, forms[-1])
