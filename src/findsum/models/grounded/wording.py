"""Figures as sentences, with the right direction, sign, unit and period."""

import re
from collections.abc import Mapping, Sequence

from findsum.checking.numbers import Number, sources_of
from findsum.facts.figures import Figure
from findsum.facts.items import LineItem
from findsum.facts.values import Value
from findsum.models.grounded.period_names import PeriodNames
from findsum.models.summary import Text, join

Told = Mapping[str, Figure]  # The figures of one line that a note gives, by kind.

_PRIOR = "prior year's "
_SHORTFALL = re.compile(
    r"(?:\w+ )*?(?:net|operating|gross) loss(?: attributable.*| before.*| per share)?$"
    r"|loss (?:from operations|before)|working capital deficit"
)
_TAKES_THE = re.compile(
    r"effective|(?:provision|benefit) (?:for|from)|net (?:in|de)crease|changes? in"
    r"|working capital deficit|accumulated deficit|current portion"
)


def cite(figure: Figure) -> Text:
    """The figure's size in words, with its cells and formula. The sentence around it carries the sign."""
    return sourced(figure.text, figure.value)


def sourced(text: str, value: Value) -> Text:
    number = Number(text, 0, len(text), "derived" if value.formula else "found", sources_of(value), value.formula)
    return Text(text, (number,))


def line_sentences(line: LineItem, told: Told, periods: PeriodNames, named: bool) -> list[Text]:
    """The line's sentence, and one for its share of revenue if that is told. `named` spells out both years."""
    this_year, last_year = periods.of(line, named)
    sentence = _main_clause(line, told, this_year, last_year, periods.before_prior) + "."
    return [sentence, _share_sentence(line, told)] if "share" in told else [sentence]


def _moves(told: Told) -> Text:
    moves = [cite(told[kind]) for kind in ("change", "growth") if kind in told]
    return " " + join(", or ", moves) + "," * (len(moves) > 1) if moves else Text()


def _main_clause(line: LineItem, told: Told, this_year: str, last_year: str, before_prior: str) -> Text:
    now, then = line.names or ("", "")
    subject, be = _subject(line, now), form_of_be(now)
    moves = _moves(told)
    moved = f"{subject} {_verb(line, now)}" + moves
    against = " compared " + ("to " if this_year else "with ") + without_preposition(last_year)
    if "current" not in told:
        return moved + this_year + against
    level, prior = cite(told["current"]) + this_year, cite(told["prior"]) + last_year if "prior" in told else None
    was = f"{subject} {be} " + level
    if not line.current.amount and prior:
        opening = f"Within {line.name.within}, there" if line.name.within else "There"
        return f"{opening} {be} no {now.removeprefix('total ')}{this_year}, compared to " + prior
    if not line.prior:
        return was
    if not line.prior.amount:
        return was + f", compared to none{last_year}"
    if abs(line.current.amount) == abs(line.prior.amount) and now == then:
        return f"{subject} {be} unchanged at " + level
    if prior and (now != then or not moves.text):
        return was + ", compared to " + f"{then} of " * (now != then) + prior
    return moved + " to " + level + (before_prior + prior if prior else against if moves.text and this_year else "")


def components_sentence(total: LineItem, parts: Sequence[Figure], mainly: bool) -> Text:
    """What went into one year's net cash flow of an activity. `mainly` says that the `parts` are most of it."""
    back = parts[0].kind == "prior"
    value = total.prior if back and total.prior else total.current
    along = [part for part in parts if (part.amount > 0) == (value.amount > 0)]
    against = [part for part in parts if part not in along]
    opening = f"The {_PRIOR * back}{'inflow' if value.amount > 0 else 'outflow'}"
    if not along:
        return f"{opening} was reduced by " + _listed(against) + "."
    offset = ", partially offset by " + _listed(against) if against else ""
    return f"{opening} {'was primarily due to' if mainly else 'included'} " + _listed(along) + offset + "."


def _listed(parts: Sequence[Figure]) -> Text:
    ordered = sorted(parts, key=lambda part: -abs(part.amount))
    items = [f"{part.item.name.plus if part.amount > 0 else part.item.name.minus} of " + cite(part) for part in ordered]
    return join(", ", items[:-1]) + " and " * (len(items) > 1) + items[-1]


def _share_sentence(line: LineItem, told: Told) -> Text:
    name = (line.names or ("",))[0]
    sentence = f"As a percentage of revenue, {name} {form_of_be(name)} " + cite(told["share"])
    return (
        sentence
        + (", compared to " + cite(told["prior_share"]) + " in the prior year" if "prior_share" in told else "")
        + "."
    )


def _subject(line: LineItem, name: str) -> str:
    note = ", a non-GAAP measure," if line.non_gaap and "gaap" not in name.lower() else ""
    within = f"within {line.name.within}, " if line.name.within else ""
    return capitalized(f"{within}{article_before(name)}{name}{note}")


def article_before(name: str) -> str:
    return "the " * bool(_TAKES_THE.match(name))


def without_preposition(period: str) -> str:
    return re.sub(r"^ ?(?:in|for|as of|at) ", "", period)


def _verb(line: LineItem, name: str) -> str:
    grew = abs(line.current.amount) > abs(line.prior.amount if line.prior else 0)
    if _SHORTFALL.match(name):
        return "widened" if grew else "narrowed"
    return "increased" if grew else "decreased"


def form_of_be(name: str) -> str:
    head = re.split(r",? (?:of|for|provided|used|from|on|in|before|attributable|per|to|under|with|net$)\b|, net", name)[
        0
    ]
    return "were" if re.search(r"[^su]s$", head) and not name.endswith("per share") else "was"


def capitalized(text: str) -> str:
    return text if re.match(r"[a-z]+[A-Z]", text) else text[:1].upper() + text[1:]
