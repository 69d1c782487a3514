"""How a number is written: its scale word, its digits and its currency."""

from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import NamedTuple

from findsum.language.currencies import sign_of
from findsum.language.quantities import SCALE_WORDS

SCALE_NAMES = {0: "", **{power: word for word, power in SCALE_WORDS.items()}}

_ANY_LENGTH = Context(prec=100, rounding=ROUND_HALF_UP)


class Form(NamedTuple):
    """A power of ten, and the decimals after it: (6, 1) gives "1.2 million"."""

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


def in_form(size: float, form: Form) -> Decimal:
    """The digits that are printed: 1.2 for "$1.2 billion"."""
    scaled = Decimal(repr(round(size, 6))).scaleb(-form.power)
    return scaled.quantize(Decimal(1).scaleb(-form.decimals), context=_ANY_LENGTH)


def written(size: float, form: Form, unit: str | None, currency: str | None = None) -> str:
    """A size as prose gives it: "$1.2 billion", "12.5%" or "3,400"."""
    digits = f"{in_form(abs(size), form):,f}"
    if unit == "percent":
        return f"{digits}%"
    return f"{sign_of(currency) if unit in ('money', 'per_share') else ''}{digits} {SCALE_NAMES[form.power]}".rstrip()


def as_printed(step: float, power: int = 0) -> Form:
    """The form that keeps every printed digit."""
    return Form(power, max(0, power - Decimal(repr(step)).adjusted()))


def money_forms(size: float, step: float) -> list[Form]:
    """The forms that prose might use, none more precise than the cells."""
    forms = [form for form, (least, most) in MONEY_FORMS.items() if least <= size < most and form.step >= step * 0.99]
    if step >= 1e6 and 1e6 <= size < 1e7:
        forms.append(Form(6, 0))
    return forms or [Form(9, 1) if step >= 1e8 and size else WHOLE]


def exact_form(size: float, step: float) -> Form:
    """About four digits, for telling a reader what the filing has. A rate has a `step` of 0."""
    power = 9 if size >= 1e9 else 6 if size >= 1e6 else 0
    if not step or not power:
        return as_printed(step) if step else Form(0, 1)
    return Form(power, min(as_printed(step, power).decimals, 3 if power == 9 else 2 if size < 1e7 else 1))


def common_power(sizes: Iterable[float], digits: int = 1) -> int:
    """The scale in which the largest of several figures has at least so many whole digits."""
    largest = max(map(abs, sizes), default=0)
    return next((power for power in (9, 6, 3) if largest >= 10 ** (power + digits - 1)), 0)


def in_column(amount: float, form: Form) -> str:
    """A signed figure for a table, with a negative one in brackets."""
    digits = f"{in_form(abs(amount), form):,f}"
    return f"({digits})" if amount < 0 else digits
