"""What the filing has instead of a wrong number: in words, and in the summary's own format."""

import re
from collections.abc import Sequence

from findsum.checking.evidence import Evidence
from findsum.checking.search import Case, Finding
from findsum.facts.accounts import Accounts
from findsum.facts.concepts import STATEMENTS
from findsum.facts.formatting import Form, exact_form, in_form, written
from findsum.language.terms import specific
from findsum.periods import Calendar, in_words
from findsum.records import MDA_PLACES

_QUOTED_CHARACTERS = 160
_TITLE_CHARACTERS = 60
_SURE_FIT, _SURE_NAME = 0.85, 0.9
_MOST_TIMES = 5  # Between a wrong number and its correction.
_AS_GOOD = 0.1
_DIGITS = re.compile(r"\d[\d,]*(?:\.\d+)?|\.\d+")
_SCALES = (
    ("thousand", "million", "billion", "trillion"), ("K", "M", "B", "T"), ("k", "m", "bn", "tn"), ("k", "mn", "b", "t"),
    ("K", "MM", "BN", "TN"), ("k", "mm", "bln", "tn"), ("Thousand", "Million", "Billion", "Trillion"),
)  # fmt: skip


def described(evidence: Evidence, accounts: Accounts) -> str:
    """As in "the filing has $92.7 million for Net income, 2022 (income statement)"."""
    if not (evidence.fact and evidence.candidate):
        return f'the filing says "{_excerpt(evidence)}"'
    value, item = evidence.fact.value, evidence.fact.item
    form = exact_form(evidence.size, 0 if evidence.unit == "percent" and value.formula else value.step)
    amount = written(value.amount, form, evidence.unit, item.currency)
    if evidence.role == "change":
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
    sentence = (evidence.source and evidence.source.sentence) or ""
    middle = evidence.quote.quantity.start if evidence.quote else 0
    start = max(0, min(middle - _QUOTED_CHARACTERS // 2, len(sentence) - _QUOTED_CHARACTERS))
    end = start + _QUOTED_CHARACTERS
    return f"{'…' * bool(start)}{sentence[start:end]}{'…' * (end < len(sentence))}"


def only_fact(case: Case, mistaken: Evidence | None) -> Evidence | None:
    """The evidence for the item and period claimed, if all that fits the claim about as well has one value.

    `mistaken` has the claim's own number for the right item, but for another period or measure.
    """
    claim = case.claim
    sure = [one for one in case.rivals if one.fit.score >= _SURE_FIT and one.fit.said >= _SURE_NAME]
    if not sure or claim.in_a_list or claim.forecast or claim.hedge in ("over", "under"):
        return None
    best = max(sure, key=lambda one: (_is_standard(one), one.fit.score, one.evidence.origin == "cell"))
    peers = [one for one in case.rivals if one.fit.score >= best.fit.score - _AS_GOOD]
    peers = [one for one in peers if _is_standard(one) or one.company] if _is_standard(best) else peers
    return best.evidence if _can_replace(case, best, mistaken) and _agree(best, peers) else None


def _can_replace(case: Case, rival: Finding, mistaken: Evidence | None) -> bool:
    """Whether the sentence would be true with the rival's value, and is unlikely to have meant another item."""
    evidence = rival.evidence
    fits_the_words = min(rival.verdicts) >= 0 and (evidence.polarity >= 0 or case.claim.polarity < 0)
    if not (fits_the_words and (evidence.dated or rival.company)):
        return False
    if mistaken:
        return mistaken.place == evidence.place or specific(mistaken.names.own) <= evidence.names.around
    return 1 / _MOST_TIMES < evidence.size / (case.quantity.value or 1) < _MOST_TIMES


def _is_standard(finding: Finding) -> bool:
    return finding.evidence.candidate is not None and finding.evidence.candidate.standard


def _agree(best: Finding, peers: Sequence[Finding]) -> bool:
    size, step = best.evidence.size, best.evidence.step
    return all(abs(one.evidence.size - size) <= 0.501 * max(step, one.evidence.step, 1e-6) for one in peers)


def in_own_format(text: str, case: Case, evidence: Evidence) -> str | None:
    """The number's `text` with the evidence's value. It keeps its decimals, and its scale where that still suits."""
    digits, quantity = _DIGITS.search(text), case.quantity
    if not digits:
        return None
    power, rest = quantity.power, text[digits.end() :]
    decimals = len(digits[0].partition(".")[2])
    word = re.search(r"[A-Za-z]+", rest)
    scales = next((one for one in _SCALES if word and word[0] in one), None)
    if word and scales and not 0.9995 <= evidence.size / 10**power < max(1000, 10 * quantity.number):
        power = max((one for one in (3, 6, 9, 12) if evidence.size >= 10**one), default=0)
        rest = rest.replace(word[0], scales[power // 3 - 1] if power else "").rstrip()
        decimals = max(0, quantity.digits - len(f"{evidence.size / 10**power:.0f}")) if power else 0
    while decimals and 10.0 ** (power - decimals) < 0.99 * evidence.step:
        decimals -= 1  # No finer than the filing.
    number = in_form(evidence.size, Form(power, decimals))
    shown = f"{number:,f}" if "," in digits[0] or quantity.number < 1000 else f"{number:f}"
    new = f"{text[: digits.start()]}{shown}{rest}"
    return new if number and new != text else None
