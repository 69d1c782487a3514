"""Our own sentences: what the statements show that neither the tables nor the quotes say."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from findsum.facts.derivations import level
from findsum.facts.flows import months_of_cash
from findsum.facts.items import LineItem
from findsum.language.rules import Rules
from findsum.models.grounded.analyst import topics
from findsum.models.grounded.analyst.drivers import bottom_line, distortions
from findsum.models.grounded.analyst.sources import Sources, stated
from findsum.models.grounded.wording import capitalized, sourced
from findsum.models.summary import Text, join
from findsum.reading.links import states_its_size
from findsum.reading.sentence import Sentence

RULES = Rules(__file__)

_LONGEST_RUNWAY = 48  # Months.
_FLAT = 0.005


class Remark(NamedTuple):
    topic: str
    text: Text
    leads: bool = False  # It stands before the quotes of its topic, and is kept however short the note.


def remarks(sources: Sources, section: str, quoted: Sequence[Sentence], has_table: bool) -> list[Remark]:
    found = _on_results(sources, quoted, has_table) if section == "roo" else _on_liquidity(sources, quoted, has_table)
    return [remark for remark in found if remark.text.text]


def _on_results(sources: Sources, quoted: Sequence[Sentence], has_table: bool) -> Iterator[Remark]:
    top = sources.item("net_interest_income" if sources.industry == "bank" else "revenue")
    headlines = [one for one in (top, sources.item(bottom_line(sources))) if one and not one.is_nil]
    opening = [Text("The company had no revenue.")] if sources.accounts.has_no_revenue else []
    if has_table:
        opening.append(_directions(headlines, sources, must_surprise=bool(quoted)))
    else:
        opening += [sources.statement(item, named=not at) for at, item in enumerate(headlines)]
    yield from (Remark(topics.STORY, one, leads=True) for one in opening)
    for item in distortions(sources)[:1]:
        if not any(states_its_size(one, item) for one in quoted):
            yield Remark(topics.STORY, sources.included(item))
    if not any(RULES.extra_week.search(one.text) for one in quoted):
        yield Remark(topics.REASONS, _weeks(top, sources))
    if top and top.period and not sources.calendar.quarterly and (top.period.length or 12) < 11:
        yield Remark(topics.STORY, Text("This period is shorter than a year."), leads=True)


def _directions(items: Sequence[LineItem], sources: Sources, must_surprise: bool) -> Text:
    """Return which way the headlines went. Their figures are the table's to give.

    With `must_surprise`, it is empty unless they went different ways, or earnings changed sign.
    """
    moves = [move for item in items if (move := _direction(sources.named(item)))]
    verbs = {verb for _, verb in moves}
    if must_surprise and len(verbs) < 2 and not any(verb.startswith("turned") for verb in verbs):
        return Text()
    if len(moves) > len(verbs):
        moves = [(f"{moves[0][0]} and {moves[1][0]}", f"both {moves[0][1]}")]
    is_a_quarter = len(sources.calendar.lengths) > 1 and all(one.period and one.period.length == 3 for one in items)
    sentence = f"{'in the quarter, ' if is_a_quarter else ''}{', while '.join(map(' '.join, moves))}."
    return Text(capitalized(sentence)) if moves else Text()


def _direction(item: LineItem) -> tuple[str, str] | None:
    """Return a subject and its verb."""
    if not (item.names and item.prior and item.prior.amount and item.current.amount):
        return None
    now, then = (name.removeprefix("total ").removesuffix(" attributable to the company") for name in item.names)
    growth = abs(item.current.amount / item.prior.amount) - 1
    if now != then:
        return f"last year's {then}", f"turned to {'a ' if 'loss' in now else ''}{now}"
    if abs(growth) < _FLAT:
        return now, "barely changed"
    if "loss" in now:
        return f"the {now}", "widened" if growth > 0 else "narrowed"
    return now, "rose" if growth > 0 else "fell"


def _weeks(top: LineItem | None, sources: Sources) -> Text:
    """Return a sentence where one of the two periods had a week more."""
    periods = [one for one in (top.period, top.base) if one and one.days and one.days % 7 == 0] if top else []
    if len(periods) < 2 or periods[0].days == periods[1].days:
        return Text()
    now, then = ((one.days or 0) // 7 for one in periods)
    if sources.calendar.quarterly:
        return Text(f"The quarter had {now} weeks, and the same quarter a year earlier had {then} weeks.")
    this, last = (sources.periods.year(one.fiscal_year) for one in periods)
    return Text(f"{this.capitalize()} had {now} weeks, and {last} had {then} weeks.")


def _on_liquidity(sources: Sources, quoted: Sequence[Sentence], has_table: bool) -> Iterator[Remark]:
    for item in () if has_table else filter(None, map(sources.item, ("cash", "operating_cash_flow"))):
        yield Remark(topics.FUNDING, sources.statement(item, named=True), leads=True)
    is_burning = sources.amount("operating_cash_flow") < 0 and sources.amount("net_income") < 0
    if is_burning and not any(RULES.runway.search(one.text) for one in sources.reading.sentences_in("liquidity")):
        yield Remark(topics.FUNDING, _runway(sources))
    if (due := sources.item("debt_due_in_year_1")) and not any(states_its_size(one, due) for one in quoted):
        yield Remark(topics.FUNDING, _maturities(sources))


def _runway(sources: Sources) -> Text:
    """Return how long its cash would last. Empty if it holds investments too, owes much of it, or has years of it."""
    months = months_of_cash(sources.accounts)
    balances = (item for item in sources.accounts.items if item.statement == "balance" and item.current.amount)
    invested = any(RULES.invested.search(item.name.plus) for item in balances)
    owes_more = sources.amount("working_capital") < 0.5 * sources.amount("cash")
    if invested or owes_more or not months or not 0 < months.amount <= _LONGEST_RUNWAY:
        return Text()
    about = "about " + sourced(f"{months.amount:.0f}", months) + " months"
    length = about if months.amount >= 1.5 else Text("a month or less")
    return "At the period's rate of operating outflow, its cash would last " + length + "."


def _maturities(sources: Sources) -> Text:
    """Return the next two years' repayments, if their schedule covers the debt. A 10-Q's starts with its own year."""
    items, year = [sources.item(f"debt_due_in_year_{year}") for year in range(1, 6)], sources.calendar.fiscal_year
    amounts = [item.current.amount for item in (*items, sources.item("debt_due_later")) if item]
    debt = sources.amount("total_debt")
    if sources.calendar.months != 12 or not (year and items[0] and items[1] and debt):
        return Text()
    if min(amounts) < 0 or not 0.85 < sum(amounts) / debt < 1.2:
        return Text()
    parts = [
        (stated(level(item, item.period)) if item.current.amount else Text("nothing"))
        + f" in {sources.periods.year(year + ahead)}"
        for ahead, item in ((1, items[0]), (2, items[1]))
    ]
    return "Scheduled repayments of debt at year end were " + join(" and ", parts) + "."
