"""What differs between Form 10-K and Form 10-Q: their Items, and where MD&A and the statements stand."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from findsum.records import is_quarterly

MDA_TITLE = re.compile(r"(?i)(?:combined )?management\W{0,3}s?\W{0,2} (?:discussions? (?:and|&|of)|narrative analysis)")

_MDA = MDA_TITLE.pattern.removeprefix("(?i)") + ".*"
_RISK_FACTORS = r"risk factors"
_LEGAL = r"legal proceedings"
_MINE_SAFETY = r"mine safety disclosures?|submission of matters to a vote.*"
_MARKET_RISK = r"(?:quantitative and qualitative|qualitative and quantitative) disclosures? \w+ market risks?"
_CONTROLS = r"(?:disclosure )?controls and procedures"


@dataclass(frozen=True, slots=True)
class Form:
    """A form's layout. An Item's key is its number; where the numbers restart in each Part, as in "II-1A", both."""

    titles: Mapping[str, re.Pattern[str]]
    mda: str  # The key of MD&A.
    statements: str  # The key of the financial statements.
    statement_places: frozenset[str]  # Where filers put the statements.
    places: Mapping[str, str]  # The keys whose place is not "item" and the key.
    fewest_items: int  # With fewer numbered headings than this, the Items are looked for by their titles.
    lettered: frozenset[str]  # The Items with a letter. After any other number, a letter names a part of the Item.
    has_parts: bool = False

    def place(self, key: str) -> str:
        return self.places.get(key, f"item{key}")

    def is_title(self, number: str, text: str) -> bool:
        """Whether the text opens with the usual title of an Item of this number, in either Part."""
        keys = (f"I-{number}", f"II-{number}") if self.has_parts else (number,)
        return any(key in self.titles and self.titles[key].match(text) for key in keys)


def _compiled(titles: dict[str, str]) -> dict[str, re.Pattern[str]]:
    return {key: re.compile(pattern, re.I) for key, pattern in titles.items()}


ANNUAL = Form(
    titles=_compiled(
        {
            "1": r"(?:description of |our )?business(?: summary)?|about [\w ]{3,20}",
            "1A": _RISK_FACTORS,
            "1B": r"unresolved staff comments",
            "1C": r"cybersecurity",
            "2": r"(?:description of )?properties",
            "3": _LEGAL,
            "4": _MINE_SAFETY,
            "5": r"market for (?:the )?(?:registrant|company|our).*",
            "6": r"selected (?:consolidated )?financial data",
            "7": _MDA,
            "7A": _MARKET_RISK,
            "8": r"(?:consolidated )?financial statements and supplement.*",
            "9": r"changes in and disagreements.*",
            "9A": _CONTROLS,
            "9B": r"other information",
            "9C": r"disclosures? regarding foreign jurisdictions.*",
            "10": r"directors,? (?:and )?executive officers.*",
            "11": r"executive compensation",
            "12": r"security ownership of certain.*",
            "13": r"certain relationships and related.*",
            "14": r"principal account\w+ fees.*",
            "15": r"exhibits(?:,| and) financial statement.*",
        }
    ),
    mda="7",
    statements="8",
    statement_places=frozenset({"item8", "item14", "item15", "item16", "exhibit13", "front"}),
    places={},
    fewest_items=5,
    lettered=frozenset({"1A", "1B", "1C", "4A", "7A", "8A", "8B", "9A", "9B", "9C"}),
)
QUARTERLY = Form(
    titles=_compiled(
        {
            "I-1": r"(?:(?:unaudited|interim|condensed|consolidated) )*financial statements(?: \(unaudited\)| and .*)?",
            "I-2": _MDA,
            "I-3": _MARKET_RISK,
            "I-4": _CONTROLS,
            "II-1": _LEGAL,
            "II-1A": _RISK_FACTORS,
            "II-2": r"(?:unregistered sales|changes in securities|(?:issuer )?(?:re)?purchases of equity).*",
            "II-3": r"defaults? (?:up)?on senior securities",
            "II-4": _MINE_SAFETY,
            "II-5": r"other information",
            "II-6": r"exhibits(?: and reports.*)?",
        }
    ),
    mda="I-2",
    statements="I-1",
    statement_places=frozenset({"statements", "front"}),
    places={"I-1": "statements", "II-1A": "item1A"},
    fewest_items=3,
    lettered=frozenset({"1A"}),
    has_parts=True,
)


def form_named(name: str | None) -> Form:
    """The layout of the form with this name. A report that does not name its form is read as a 10-K."""
    return QUARTERLY if name and is_quarterly(name) else ANNUAL
