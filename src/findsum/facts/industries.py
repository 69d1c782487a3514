"""Whether a company is a bank, an insurer or a REIT, by what its statements hold."""

from typing import Literal

from findsum.facts.accounts import Accounts

Industry = Literal["bank", "insurer", "reit", "other"]


def industry_of(accounts: Accounts) -> Industry:
    size = {name: abs(item.current.amount) for name, item in accounts.standard.items() if item.period}
    if "net_interest_income" in size and size.get("deposits", 0) > 0.2 * size.get("total_assets", 0):
        return "bank"
    if size.get("premiums_earned", 0) > 0.4 * size.get("revenue", 0):
        return "insurer"
    return "reit" if "ffo" in size else "other"
