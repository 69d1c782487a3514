"""The facts of the report's own period, in each form in which prose might write them."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from findsum.facts.accounts import Accounts
from findsum.facts.derivations import Fact, comparisons, level, share
from findsum.facts.formatting import WHOLE, Form, as_printed, in_form, money_forms, written
from findsum.facts.items import LineItem
from findsum.facts.values import Value

# Selector files store positions in this list.
KINDS = ("current", "prior", "change", "growth", "share", "prior_share")

_MOST_GROWTH = 1000  # Percent. Past this the base is too small for a rate to mean much.
_RATE_FORMS = (Form(0, 1), WHOLE)


@dataclass(frozen=True, slots=True, eq=False)
class Figure:
    """A fact in one form. `kind` is its measure, and for a level or a share which of the two periods it is of."""

    fact: Fact
    kind: str
    form: Form

    @property
    def item(self) -> LineItem:
        return self.fact.item

    @property
    def value(self) -> Value:
        return self.fact.value

    @property
    def amount(self) -> float:
        """Exact, and signed."""
        return self.fact.value.amount

    @property
    def is_rate(self) -> bool:
        return self.fact.is_rate

    @property
    def number(self) -> Decimal:
        """Its size as printed: 1.2 for "$1.2 billion"."""
        return in_form(abs(self.amount), self.form)

    @property
    def text(self) -> str:
        """Its size in words. The sentence around it carries the sign."""
        if self.item.unit == "percent" and self.kind == "change":
            digits = f"{self.number:,f}"
            return f"{digits} percentage point{'s' * (digits != '1')}"
        return written(self.amount, self.form, "percent" if self.is_rate else self.item.unit, self.item.currency)

    @property
    def band(self) -> int:
        """A band keeps one form in a summary: rates; money under a million; under a billion; and above."""
        if self.item.unit != "money":
            return -1
        return 0 if self.is_rate else 1 + (abs(self.amount) >= 1e6) + (abs(self.amount) >= 1e9)


def figures_of(accounts: Accounts) -> list[Figure]:
    return [
        Figure(fact, kind, form)
        for item in accounts.items
        for kind, fact in facts_worth_telling(item, accounts.revenue).items()
        for form in _forms(fact)
    ]


def facts_worth_telling(item: LineItem, revenue: LineItem | None) -> dict[str, Fact]:
    """By kind."""
    periods = {kind: period for kind, period in (("current", item.period), ("prior", item.base)) if period}
    facts = {kind: level(item, period) for kind, period in periods.items()}
    facts |= _changes(item)
    one_sided = item.names is not None and item.names[0] == item.names[1]
    if revenue and item is not revenue and item.statement == "income" and item.unit == "money" and one_sided:
        shares = zip(
            ("share", "prior_share"), (share(item, period, revenue) for period in periods.values()), strict=False
        )
        facts |= {kind: fact for kind, fact in shares if fact}
    return facts


def _changes(item: LineItem) -> dict[str, Fact]:
    """Across zero neither a difference in size nor a rate of change means anything."""
    current, prior = item.current, item.prior
    if (
        not (item.period and item.base and prior)
        or current.amount * prior.amount <= 0
        or current.amount == prior.amount
    ):
        return {}
    telling = abs(prior.amount) >= 20 * prior.step and abs(current.amount) < (1 + _MOST_GROWTH / 100) * abs(
        prior.amount
    )
    return {one.measure: one for one in comparisons(item, item.period, item.base) if telling or one.measure == "change"}


def _forms(fact: Fact) -> Iterator[Form]:
    """None is more precise than the cells, or rounds a rate to nothing or a fall to all."""
    amount, step = fact.value.amount, fact.value.step
    if fact.measure in ("growth", "share"):
        yield from (form for form in _RATE_FORMS if abs(amount) >= form.step and amount > form.step / 2 - 100)
    elif fact.item.unit != "money" or (step < 1 and abs(amount) < 1000):
        yield as_printed(step)
    else:
        yield from money_forms(abs(amount), step)
