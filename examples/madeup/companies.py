"""Made-up companies with accounts that add up. None of them exists."""

import random
from dataclasses import dataclass

YEAR = 2023


@dataclass(frozen=True)
class Company:
    name: str
    cik: str
    product: str
    house: str  # The style of its filing agent: "inline", "legacy" or "small".
    size: int  # Revenue, roughly, in printed units.
    margin: float

    @property
    def power(self):
        return 0 if self.house == "small" else 3

    @property
    def accession(self):
        return f"{self.cik}-24-000001"

    def accounts(self, year):
        """One year's figures in printed units, signed as the statements print them."""
        draw = random.Random(f"{self.cik} {year}")

        def about(share):
            return round(self.size * 1.11 ** (year - YEAR) * share * draw.uniform(0.96, 1.04))

        a = {"north": about(0.62), "south": about(0.38), "cost": about(0.55)}
        a |= {"selling": about(0.36 - self.margin), "research": about(0.08), "interest": -about(0.012)}
        a["revenue"] = a["north"] + a["south"]
        a["gross"] = a["revenue"] - a["cost"]
        a["expenses"] = a["selling"] + a["research"]
        a["operating"] = a["gross"] - a["expenses"]
        a["pretax"] = a["operating"] + a["interest"]
        a["tax"] = max(0, round(a["pretax"] * 0.23))
        a["net"] = a["pretax"] - a["tax"]
        a |= {"depreciation": about(0.04), "receivables": -about(0.015), "equipment": -about(0.06)}
        a |= {"borrowed": about(0.05 + max(0, -self.margin)), "repaid": -about(0.07)}
        a["from_operations"] = a["net"] + a["depreciation"] + a["receivables"]
        a["from_financing"] = a["borrowed"] + a["repaid"]
        a |= {
            "cash": about(0.21),
            "owed_to_us": about(0.13),
            "plant": about(0.5),
            "payable": about(0.09),
            "debt": about(0.24),
        }
        a["current_assets"] = a["cash"] + a["owed_to_us"]
        a["assets"] = a["current_assets"] + a["plant"]
        a["equity"] = a["assets"] - a["payable"] - a["debt"]
        a["shares"] = self.size // 20
        return a

    def money(self, amount):
        whole = abs(amount) * 10**self.power
        return f"${whole / 1e6:,.1f} million" if self.power else f"${whole:,}"


COMPANIES = [
    Company("Made-Up Kettle Works, Inc.", "9990000001", "kettles", "inline", 842_000, 0.14),
    Company("Made-Up Ferry Lines Corp.", "9990000002", "ferry crossings", "legacy", 318_000, 0.09),
    Company("Made-Up Seed Labs, Inc.", "9990000003", "seed tests", "small", 2_450_000, -0.4),
    Company("Made-Up Lantern Company", "9990000004", "lanterns", "inline", 96_000, -0.12),
    Company("Made-Up Rope Mills, Inc.", "9990000005", "ropes", "legacy", 655_000, 0.17),
    Company("Made-Up Map Studio, Inc.", "9990000006", "wall maps", "small", 910_000, 0.11),
    Company("Made-Up Bicycle Bells Corp.", "9990000012", "bicycle bells", "inline", 274_000, 0.2),
    Company("Made-Up Umbrella Makers, Inc.", "9990000010", "umbrellas", "inline", 530_000, 0.12),
    Company("Made-Up Chalk Quarries Corp.", "9990000022", "sticks of chalk", "legacy", 148_000, 0.07),
]
