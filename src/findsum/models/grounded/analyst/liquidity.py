"""Whether the company can pay its way: cash and credit, cash flows, maturities, payouts and plans."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from findsum.facts.derivations import level
from findsum.facts.flows import months_of_cash
from findsum.language.passages import LEANS_BACK
from findsum.language.quantities import quantities
from findsum.language.references import is_dangling
from findsum.language.time import implied_years_back, mentions, named_years_back
from findsum.models.grounded.analyst.cash_flows import largest_flows
from findsum.models.grounded.analyst.explanations import explanations
from findsum.models.grounded.analyst.sources import Point, Sentence, Sources, stated
from findsum.models.grounded.readable import standing_alone
from findsum.models.grounded.wording import sourced
from findsum.models.summary import Text, join
from findsum.periods import in_words

POSITION = "Cash and credit"
FLOWS = "Cash flows"
DEBT = "Debt"
CAPITAL = "Regulatory capital"
PLANS = "Payouts and plans"
TOPICS = (POSITION, CAPITAL, FLOWS, DEBT, PLANS)


@dataclass(frozen=True, slots=True)
class _Subject:
    """What a note wants management's own sentence on. It must match all of `words`."""

    topic: str
    words: tuple[str, ...]
    unless: str = r"\b(?:may|could|would|if|additional|also)\b"
    needs_amount: bool = True
    needs_date: Literal["", "any", "closing"] = "closing"
    most: int = 1


_CREDIT = r"credit (?:facilit|agreement|line)|revolv|lines? of credit|\babl\b|home loan bank|fhlb"
_SUBJECTS = {
    "credit": _Subject(
        POSITION,
        (
            _CREDIT,
            r"availab|(?:undrawn|unused)(?!.{0,20}letters)|(?<!letters of credit )borrowing capacity"
            r"|no (?:\w+ ){0,2}(?:borrowings|outstanding)",
        ),
        most=2,
    ),
    "runway": _Subject(
        POSITION,
        (
            r"\b(?:believe|expect|anticipate|estimate)s?\b",
            r"\bcash\b",
            r"sufficient|\bfund (?:our|its)|adequate",
            r"months|\b(?:into|through|until)\b.{0,40}\d{4}",
        ),
        unless=r"\bif\b",
        needs_amount=False,
        needs_date="",
    ),
    "capital": _Subject(
        CAPITAL,
        (r"well[ -]capitalized|common equity tier|\bcet1\b|leverage ratio", r"\b(?:was|were|exceeded|met|remained)\b"),
        r"\b(?:must|required? to|may|if)\b",
        False,
    ),
    "spending": _Subject(
        PLANS,
        (
            r"capital (?:expenditure|spending|investment)|capex",
            r"\b(?:expect|plan(?:ned|s)?\b(?<!our plan)|anticipate|projected|estimated? (?:that|to|at)|budget)",
        ),
        r"\bif\b|sufficient|\bfund",
        needs_date="any",
    ),
    "buyback": _Subject(PLANS, (r"repurchase|buyback", r"remain\w*|available")),
}
_REFINANCED = r"\b(?:refinanced|entered into an? (?:new |amended )?\S* ?credit agreement)"
_NEW_BUYBACK = r"(?:new|approved|authorized)\b.*(?:repurchase|buyback)|repurchase.*\b(?:new|approved)"
_LONGEST_RUNWAY = 48  # Months.
_QUALIFIES = re.compile(
    r"(?:However|But|Nevertheless)\b|(?!.*\bmay (?:limit|suspend|terminate|discontinue)).*\b(?:no access|unable to"
    r"|not (?:be )?able to|subject to|limit(?:s|ed)?"
    r"|restrict(?:s|ed))\b"
)


def liquidity(sources: Sources) -> Iterator[Point]:
    burning = sources.amount("operating_cash_flow") < 0 and sources.amount("net_income") < 0
    sentences, taken = list(sources.sentences("liquidity")), set[str]()
    if cash := sources.item("cash"):
        yield Point(POSITION, 0, sources.statement(cash, named=True))
    if cash and (held := sources.item("short_term_investments")) and held.current.amount > 0.2 * cash.current.amount:
        yield Point(POSITION, 0.5, sources.statement(held))
    if burning and (working := sources.item("working_capital")) and working.current.amount < 0:
        yield Point(POSITION, 0.5, sources.statement(working))
    yield from _cash_flows(sources)
    if burning and not any(_fitting(_SUBJECTS["runway"], one, sources) for one in sentences):
        yield Point(POSITION, 1, _runway(sources))
    if not _happened_since(_REFINANCED, sentences, sources):
        yield Point(DEBT, 3, _maturities(sources))
    renewed = _happened_since(_NEW_BUYBACK, sentences, sources)
    redefined = any(
        re.search(r"(?i)capital expenditures.*non-gaap|non-gaap.*capital expenditures", one.text)
        and "free cash" not in one.text.lower()
        for one in sentences
    )
    wanted = {
        "runway": burning,
        "capital": sources.industry == "bank",
        "spending": not redefined,
        "buyback": not renewed,
    }
    for name, subject in _SUBJECTS.items():
        for run in _quotes(subject, sentences, taken, sources) if wanted.get(name, True) else ():
            yield Point(subject.topic, 1 if subject.topic == POSITION else 4, theirs=run)


def _happened_since(event: str, sentences: list[Sentence], sources: Sources) -> bool:
    """Whether a sentence dates it after the period's end, which outdates the figures of that day."""
    return any(
        re.search(event, one.text, re.IGNORECASE)
        and any(named.years_back < 0 for named in mentions(one.text, sources.calendar))
        for one in sentences
    )


def _cash_flows(sources: Sources) -> Iterator[Point]:
    """A bank's flows are its lending and deposits, which its balances show better."""
    operating = sources.item("operating_cash_flow")
    if sources.industry == "bank":
        balances = [item for item in map(sources.item, ("loans", "deposits")) if item]
        reasons = explanations(sources, balances, "liquidity", "mda")
        yield from (
            Point(POSITION, 2, Text() if one.complete else sources.statement(one.item), one.sentences)
            for one in reasons.values()
        )
        return
    if operating:
        reason = explanations(sources, [operating], "liquidity").get(operating)
        ours = Text() if reason and reason.complete else sources.statement(operating, named=True)
        # A 10-Q's cash flows are of the year to date, which "the current period" does not say.
        unsaid = not ours.text and sources.calendar.quarterly and reason and "month" not in reason.sentences[0].text
        label = "cash flow" + sources.periods.of(operating, named=True)[0] if unsaid else ""
        yield Point(FLOWS, 1, ours, reason.sentences if reason else (), label)
    for activity in ("investing", "financing"):
        if (total := sources.item(f"{activity}_cash_flow")) and total.current.amount and total.names:
            lead = (
                f"{total.names[0].capitalize()} was "
                + stated(level(total, total.period))
                + sources.periods.of(total, False)[0]
            )
            yield Point(
                FLOWS, 2, join(" ", filter(lambda one: one.text, (lead + ".", largest_flows(activity, sources))))
            )


def _runway(sources: Sources) -> Text:
    """How long its cash would last. Empty if it holds investments too, owes much of it, or has years of it."""
    months = months_of_cash(sources.accounts.standard)
    invested = any(
        item.statement == "balance"
        and item.current.amount
        and re.search(r"investment|securities|deposit|trust", item.name.plus)
        for item in sources.accounts.items
    )
    owes_more = sources.amount("working_capital") < 0.5 * sources.amount("cash")
    if invested or owes_more or not months or not 0 < months.amount <= _LONGEST_RUNWAY:
        return Text()
    length = (
        "about " + sourced(f"{months.amount:.0f}", months) + " months"
        if months.amount >= 1.5
        else Text("a month or less")
    )
    return "At the period's rate of operating outflow, that cash would last " + length + "."


def _maturities(sources: Sources) -> Text:
    """The next five years' repayments, if their schedule covers the debt. A 10-Q's starts with the rest of its year."""
    items, year = [sources.item(f"debt_due_in_year_{year}") for year in range(1, 6)], sources.calendar.fiscal_year
    amounts = [item.current.amount for item in (*items, sources.item("debt_due_later")) if item]
    debt = sources.amount("total_debt")
    if (
        sources.calendar.months != 12
        or not (year and items[0] and debt)
        or min(amounts) < 0
        or not 0.85 < sum(amounts) / debt < 1.2
    ):
        return Text()
    parts = [
        (stated(level(item, item.period)) if item.current.amount else Text("nothing"))
        + f" in {sources.periods.year(year + ahead)}"
        for ahead, item in enumerate(items, 1)
        if item
    ]
    return "Scheduled repayments of debt are " + join(", ", parts[:-1]) + " and " * (len(parts) > 1) + parts[-1] + "."


def _quotes(
    subject: _Subject, sentences: list[Sentence], taken: set[str], sources: Sources
) -> Iterator[list[Sentence]]:
    """Each with the next sentence, where that takes something back. Without its qualifier, a quote is left out."""
    count = 0
    for sentence, following in zip(sentences, [*sentences[1:], None], strict=False):
        text = _fitting(subject, sentence, sources)
        amounts = {one.text for one in quantities(text) if one.kind == "money"}
        if count == subject.most or not text or text in taken or amounts & taken:
            continue
        run = [replace(sentence, text=text)]
        if following and following.passage.paragraph == sentence.passage.paragraph and _QUALIFIES.match(following.text):
            qualifier = standing_alone(following.text)
            if not qualifier and LEANS_BACK.match(following.text):
                continue
            run += [replace(following, text=qualifier)] if qualifier and not is_dangling(qualifier, text) else []
        count += 1
        taken |= {text, *amounts}
        yield run


def _fitting(subject: _Subject, sentence: Sentence, sources: Sources) -> str:
    """The sentence as it can be quoted on the subject, or nothing."""
    lowered = sentence.text.replace("May ", "").lower()
    if not all(re.search(words, lowered) for words in subject.words) or re.search(subject.unless, lowered):
        return ""
    text = standing_alone(sentence.text) or ""
    if (
        not text
        or LEANS_BACK.match(text)
        or is_dangling(text, "")
        or (subject.needs_amount and not any(one.kind == "money" for one in quantities(text)))
    ):
        return ""
    calendar = sources.calendar
    named = mentions(text, calendar)
    if named_years_back(text, calendar) or implied_years_back(
        sources.reading.passages, sentence.index, sentence.at, calendar
    ):
        return ""
    if subject.needs_date == "closing":
        closing = calendar.end and in_words(calendar.end).split()[0]
        return (
            text
            if re.search(rf"{closing}|year.end|end of (?:the|fiscal)", text)
            and any(not one.years_back for one in named)
            else ""
        )
    return text if named or not subject.needs_date else ""
