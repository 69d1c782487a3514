"""The figures that a line gives, read or derived, in each form in which prose might write them."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

from findsum.facts import values as derivations
from findsum.facts.items import Accounts, Line
from findsum.facts.values import Value

KINDS = ("current", "prior", "change", "growth", "share", "prior_share")
_MOST_GROWTH = 1000  # Percent. Past this the base is too small for a rate to mean much.


class Form(NamedTuple):
    power: int
    decimals: int

    @property
    def step(self) -> float:
        return 10.0 ** (self.power - self.decimals)


WHOLE, THOUSANDS = Form(0, 0), Form(0, -3)
# Each form of money, and the sizes that it suits.
MONEY_FORMS = {
    WHOLE: (0, 1e9),
    THOUSANDS: (1e4, 1e7),
    Form(6, 2): (1e6, 1e8),
    Form(6, 1): (1e5, 1e11),
    Form(6, 0): (1e7, 1e12),
    Form(9, 2): (1e9, 1e11),
    Form(9, 1): (1e9, float("inf")),
}
_RATE_FORMS = (Form(0, 1), WHOLE)


@dataclass(frozen=True, slots=True, eq=False)
class Figure:
    """`value` is exact and signed."""

    line: Line
    kind: str
    value: Value
    form: Form

    @property
    def amount(self) -> float:
        return self.value.amount

    @property
    def is_rate(self) -> bool:
        return self.kind in ("growth", "share", "prior_share") or self.line.unit == "percent"

    @property
    def number(self) -> Decimal:
        """Its size as printed: 1.2 for "$1.2 billion"."""
        return in_form(abs(self.amount), self.form)

    @property
    def band(self) -> int:
        """A band keeps one form in a summary: rates; money under a million; under a billion; and above."""
        if self.line.unit != "money":
            return -1
        return 0 if self.is_rate else 1 + (abs(self.amount) >= 1e6) + (abs(self.amount) >= 1e9)


def in_form(size: float, form: Form) -> Decimal:
    return Decimal(repr(round(size, 6))).scaleb(-form.power).quantize(Decimal(1).scaleb(-form.decimals), ROUND_HALF_UP)


def figures_of(accounts: Accounts) -> list[Figure]:
    return [figure for line in accounts.lines for figure in _figures(line, accounts.revenue)]


def _figures(line: Line, revenue: Line | None) -> Iterator[Figure]:
    current, prior = line.current, line.prior
    values = {"current": current}
    if prior:
        values["prior"] = prior
    # Across zero neither a difference in size nor a rate of change means anything.
    if prior and current.amount * prior.amount > 0 and current.amount != prior.amount:
        values["change"], growth = derivations.change(current, prior), derivations.growth(current, prior)
        if line.unit != "percent" and abs(growth.amount) < _MOST_GROWTH and abs(prior.amount) >= 20 * prior.step:
            yield from _rates(line, "growth", growth)
    for kind, value in values.items():
        for form in _forms(line, abs(value.amount), value.step):
            yield Figure(line, kind, value, form)
    if revenue and line is not revenue and line.statement == "income" and line.unit == "money" and line.names:
        for kind, part, whole in (("share", current, revenue.current), ("prior_share", prior, revenue.prior)):
            if part and whole and 0 < abs(part.amount) < whole.amount and line.names[0] == line.names[1]:
                yield from _rates(line, kind, derivations.share(part, whole))


def _rates(line: Line, kind: str, rate: Value) -> Iterator[Figure]:
    """Not in a form that rounds it to nothing, or a fall to all."""
    fitting = (form for form in _RATE_FORMS if abs(rate.amount) >= form.step and rate.amount > form.step / 2 - 100)
    return (Figure(line, kind, rate, form) for form in fitting)


def _forms(line: Line, size: float, step: float) -> list[Form]:
    """Never more precise than the cells."""
    printed = Form(0, max(0, -Decimal(repr(step)).adjusted()))
    if line.unit != "money" or (step < 1 and size < 1000):
        return [printed]
    return money_forms(size, step)


def money_forms(size: float, step: float) -> list[Form]:
    forms = [form for form, (least, most) in MONEY_FORMS.items() if least <= size < most and form.step >= step * 0.99]
    if step >= 1e6 and 1e6 <= size < 1e7:
        forms.append(Form(6, 0))
    return forms or [Form(9, 1) if step >= 1e8 and size else WHOLE]
