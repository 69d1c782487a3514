"""Whether one filing is the annual report before another."""

from findsum.dataset.example import make_example
from findsum.dataset.previous import is_a_year_before
from findsum.errors import FindsumError
from findsum.facts.accounts import Accounts
from findsum.facts.derivations import value_in
from findsum.language.sentences import tokens
from findsum.records import Filing, is_quarterly

_TELLING = ("revenue", "net_income", "cash", "total_assets", "equity")
_LEAST_SHARED = 2


def require_previous(filing: Filing, previous: Filing) -> None:
    if is_quarterly(filing.form) or is_quarterly(previous.form):
        raise FindsumError("the filing and the previous one must both be annual reports")
    if not is_same_company(filing, previous):
        raise FindsumError(f"the previous filing is {_whose(previous)}, and this one is {_whose(filing)}")
    if not is_its_year(filing, previous):
        raise FindsumError(
            f"the previous filing is {_of_when(previous)}, and this one is {_of_when(filing)}; give the year before's"
        )


def is_its_year(filing: Filing, previous: Filing) -> bool:
    if filing.period_end and previous.period_end:
        return is_a_year_before(previous.period_end, filing.period_end)
    return filing.fiscal_year is not None and previous.fiscal_year == filing.fiscal_year - 1


def is_same_company(filing: Filing, previous: Filing) -> bool:
    """By their CIKs; or else by their names; or, after a change of name, by the figures that both print."""
    if filing.cik and previous.cik:
        return int(filing.cik) == int(previous.cik)
    if filing.company and tokens(filing.company) == tokens(previous.company or ""):
        return True
    if not (filing.tables and previous.tables):
        return False
    now, last = (Accounts(make_example(one, "roo", None)).standard for one in (filing, previous))
    both = [(now[name], last[name]) for name in _TELLING if name in now and name in last and last[name].period]
    repeated = ((value_in(new, old.period), old.current) for new, old in both)
    return sum(bool(new and new.amount and new.agrees_with(old)) for new, old in repeated) >= _LEAST_SHARED


def _whose(filing: Filing) -> str:
    return f"by {filing.company or 'an unnamed company'}" + (f" (CIK {int(filing.cik)})" if filing.cik else "")


def _of_when(filing: Filing) -> str:
    if filing.period_end:
        return f"for the year ended {filing.period_end}"
    return f"for {filing.fiscal_year}" if filing.fiscal_year else "of no stated year"
