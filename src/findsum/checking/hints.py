"""What the filing has instead of a wrong number, in words."""

from findsum.checking.evidence import Evidence
from findsum.facts.accounts import Accounts
from findsum.facts.concepts import STATEMENTS
from findsum.facts.formatting import exact_form, written
from findsum.periods.calendar import Calendar, in_words
from findsum.records import MDA_PLACES

_QUOTED_CHARACTERS = 160
_TITLE_CHARACTERS = 60


def described(evidence: Evidence, accounts: Accounts) -> str:
    """As in "the filing has $92.7 million for Net income, 2022 (income statement)"."""
    if not (evidence.fact and evidence.candidate):
        return f'the filing says "{_excerpt(evidence)}"'
    value, item = evidence.fact.value, evidence.fact.item
    form = exact_form(evidence.size, 0 if evidence.unit == "percent" and value.formula else value.step)
    amount = written(value.amount, form, evidence.unit, item.currency)
    if evidence.measure == "change":
        amount = amount.replace("%", " percentage points") if item.unit == "percent" else amount
        rising = evidence.trend * (evidence.polarity or 1)
        amount = f"{'an increase' if rising > 0 else 'a decrease' if rising < 0 else 'a change'} of {amount}"
    elif evidence.polarity < 0 or (value.amount < 0 and not item.concept):
        amount = f"-{amount}"
    label = ", ".join(filter(None, (evidence.candidate.label, _period(evidence, accounts.calendar))))
    return f"the filing has {amount} for {label} ({_where(value.cells[0][0], accounts)})"


def _where(table_id: int, accounts: Accounts) -> str:
    """A table as a reader would look for it: the filing does not number its tables."""
    read = accounts.tables[table_id]
    if kind := accounts.primary.get(table_id):
        return STATEMENTS[kind].lower()
    place = read.table.place
    part = "MD&A" if place.startswith(MDA_PLACES) else "the notes" if place == "notes" else "the filing"
    return (
        f'"{read.table.title}", in {part}' if 0 < len(read.table.title) <= _TITLE_CHARACTERS else f"a table in {part}"
    )


def _period(evidence: Evidence, calendar: Calendar) -> str:
    if not (evidence.fact and (period := evidence.fact.period)):
        return ""
    if not calendar.quarterly and period.length in (None, 12) and calendar.is_anniversary(period.end):
        return " against ".join(str(one.fiscal_year) for one in (period, evidence.fact.base) if one)
    base = f" against {in_words(evidence.fact.base.end)}" if evidence.fact.base else ""
    return f"{f'{period.length} months to ' if period.length else ''}{in_words(period.end)}{base}"


def _excerpt(evidence: Evidence) -> str:
    sentence = evidence.quote.sentence.text if evidence.quote else ""
    middle = evidence.quote.quantity.start if evidence.quote else 0
    start = max(0, min(middle - _QUOTED_CHARACTERS // 2, len(sentence) - _QUOTED_CHARACTERS))
    end = start + _QUOTED_CHARACTERS
    return f"{'…' * bool(start)}{sentence[start:end]}{'…' * (end < len(sentence))}"
