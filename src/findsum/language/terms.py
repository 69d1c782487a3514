"""The name of a line item as a set of terms, so that "net sales" meets "Revenues" and "cost of sales" does not."""

import re
from functools import lru_cache

from findsum.language.dates import MONTH

Terms = frozenset[str]

_FLOW = r"(?:(?:provided|used|generated|flows?|inflows?|outflows?|by|in|from|for|our|continuing|to|fund) )+"
# Tried in this order. "Loss", "earnings" and "profit" have all become "income" by then.
_CONCEPTS = {
    "FREE_CASH": r"free cash flows?|fcf",
    "OPERATING_CASH": rf"operating activit\w+|cash {_FLOW}operations?|operating cash(?: \w*flows?)?|used in operations",
    "INVESTING_CASH": rf"(?:investing|investment) activit\w+|cash {_FLOW}investing|investing cash",
    "FINANCING_CASH": rf"financing activit\w+|cash {_FLOW}financing|financing cash",
    "CASH": r"cash (?:and )?(?:cash )?equivalents?|cash (?:balances?|on hand|position)",
    "WORKING_CAPITAL": r"working capital",
    "CAPEX": r"capital (?:expenditures?|spending|additions)|capex|(?:purchases?|acquisitions?|additions?|payments?"
    r"|investments?|expenditures) (?:of |to |for |in )?(?:property|equipment|fixed assets|plant)(?: plant)?"
    r"(?: and equipment)?",
    "COST_OF_SALES": r"cogs|costs? of (?=(?:\w+ ){0,3}(?:revenues?|sales|goods|products?|services?)\b)"
    r"(?P<kept>(?:\w+ ){0,3}?)(?:revenues?|sales|goods|(?=products?|services?))(?: sold)?",
    "GROSS_PROFIT": r"gross (?:income|margins?)",
    "EBITDA": r"ebitda",
    "PRETAX": r"income (?:from continuing operations )?before (?:\w+ ){0,5}?tax(?:es)?|pre ?tax income",
    "OPERATING_INCOME": r"operating (?:income|margins?)|income from operations?|segment income|ebit",
    "NET_INTEREST": r"net interest (?:income|margin)",
    "COMPREHENSIVE": r"comprehensive income",
    "NET_INCOME": r"net (?:income|margin)|eps|income(?= per (?:\w+ ){0,3}share)|bottom line",
    "OPERATING_COSTS": r"operating (?:costs and )?(?:expenses?|costs?)|costs and (?:operating )?expenses|opex",
    "TAX": r"(?:provision|benefit|expense) (?:for|from) (?:income )?tax(?:es)?|income tax(?:es)?|effective (?:income )?"
    r"tax|tax(?= expense| provision| benefit| rate)",
    "RESEARCH": r"research (?:and )?development|r and d",
    "SELLING": r"selling(?! price)|sales and marketing|marketing and sales|s and m",
    "ADMINISTRATIVE": r"general (?:and )?administrat\w+|g and a|administrative",
    "INTEREST_EXPENSE": r"interest (?:expenses?|costs?|charges)",
    "INTEREST_INCOME": r"interest income",
    "OTHER_INCOME": r"(?:other(?: operating)?|non ?operating) (?:income|expenses?)",
    "DEFERRED_REVENUE": r"(?:deferred|unearned) revenues?|contract liabilit\w+",
    "REVENUE": r"revenues?|(?<!from )(?<!from the )sales(?! tax| commission| and maturit)|turnover|top line",
    "RECEIVABLES": r"(?:accounts? )?receivables?",
    "PAYABLES": r"accounts? payables?|payables",
    "INVENTORY": r"inventor(?:y|ies)",
    "CURRENT_ASSETS": r"current assets",
    "CURRENT_LIABILITIES": r"current liabilities",
    "ASSETS": r"total assets",
    "LIABILITIES": r"total liabilities",
    "EQUITY": r"(?:stockholders?|shareholders?|total) (?:equity|deficit)",
    "DEPRECIATION": r"depreciation|d and a",
    "STOCK_PAY": r"(?:stock|share|equity)(?: based)? compensation|sbc",
    "BUYBACKS": r"(?:share|stock) (?:repurchases?|buybacks?)|buybacks?|treasury (?:stock|shares)"
    r"|repurchased?s? (?:of )?(?:shares of )?(?:our )?(?:common )?(?:stock|shares)",
    "DIVIDENDS": r"dividends?",
}
CONCEPTS = frozenset(_CONCEPTS)
# Results that can be on either side of zero.
SIGNED = frozenset(name for name in _CONCEPTS if name.endswith("_CASH")) | {
    "WORKING_CAPITAL", "GROSS_PROFIT", "EBITDA", "PRETAX", "OPERATING_INCOME", "NET_INCOME", "COMPREHENSIVE",
}  # fmt: skip
GENERIC = frozenset({
    "income", "expense", "cash", "gain", "benefit", "charge", "activity", "margin", "rate", "balance", "payment",
    "segment",
})  # fmt: skip

UP = (
    r"increas(?:e[ds]?|ing)|r[io]se[ns]?|rising|gr[eo]w(?:n|th|s|ing)?|up(?! to (?!\S+ from))"
    r"|higher|climb(?:ed|s)?|jump(?:ed)?"
    r"|surged?|soared|widen(?:ed|ing)|expanded"
)
DOWN = (
    r"decreas(?:e[ds]?|ing)|declin(?:e[ds]?|ing)|fell|fall(?:en|s|ing)?|down(?! payment)|lower"
    r"|drop(?:ped|s)?|reduc(?:ed|tions?)"
    r"|narrow(?:ed|ing)|shr[au]nk|slipped|plunged|dipped|contracted(?= \d| by| to)"
)
EITHER_WAY = r"chang(?:e[ds]?|ing)|improve(?:d|ments?)|worsened|deteriorated|variance|fluctuations?|swung|swing"

_CONCEPT = re.compile("|".join(rf"\b(?P<{name}>{pattern})\b" for name, pattern in _CONCEPTS.items()))
_OF_A_WHOLE = re.compile(
    r"(?:\bas an? )?(?:%|\bpercent(?:age)?\b) ?of (?:(?!cost)\w+ ){0,3}?(?:revenues?|sales)\b"
    r"|(?:%|percent(?:age)?) of total"
)
_INCOME = re.compile(
    r"\b(?:loss(?:es)?|earnings|profits?|income)\b(?: (?:or |and )?(?:loss|earnings|profit|income)\b)*"
)
_SPELLED_OUT = {"sg and a": "selling g and a", "non gaap": "adjusted", "pp and e": "property plant equipment"}
_SKIPPED = re.compile(
    rf"{UP}|{DOWN}|{EITHER_WAY}|(?i:{MONTH})|a|an|and|or|of|in|on|for|from|to|by|the|net|total(?:l?ed|l?ing|s)?|our|we|its?"
    r"|their|this|these|that|those|such|as|at|with|w(?:as|ere)|is|are|be(?:en)?|ha[sdv]e?|having|company|companys|s|not|no"
    r"|years?|fiscal|fy|end(?:ed|ing)?|periods?|months?|weeks?|twelve|during|prior|previous|last|same|comparable"
    r"|corresponding|compar(?:ed|ison)|versus|vs|approximately|about|nearly|roughly|around|over|under|than|respectively"
    r"|primarily|mainly|largely|partially|partly|also|only|both|which|amount(?:s|ed)?|aggregate|overall|consolidated"
    r"|recorded|recognized|reported|incurred|generat(?:ed|ing)|provid(?:ed|ing)|used|us(?:e|ing)|(?:in|out)?flows?"
    r"|represent(?:s|ed|ing)?|result(?:s|ed|ing)?|reach(?:ed|ing)|stood|came|posted|related|relating|associated|due"
    r"|thousands?|millions?|billions?|dollars?|percent(?:age)?|basis|points?|per|each|there|within|slightly|significantly"
    r"|unchanged|flat|remained|consistent|relatively|addition(?:al|ally)?|measure|note|see|yoy|ago|earlier|full|while|but"
    r"|however|above|below|following|follows|table|includ(?:e[ds]?|ing)|negative|positive|deficit|surplus|none|all|will|more|less"
    r"|together|combined|went"
)
_SYNONYMS = {
    "cost": "expense", "provision": "expense", "spending": "expense", "paid": "payment", "pay": "payment",
    "repaid": "repayment", "repay": "repayment", "borrowed": "borrowing", "issued": "issuance", "received": "proceed",
    "acquire": "acquisition", "acquired": "acquisition", "purchased": "purchase", "wage": "salary", "payroll": "salary",
    "personnel": "salary", "compensation": "salary", "borrowing": "debt", "indebtedness": "debt", "taxe": "tax",
    "revolver": "revolving", "forex": "currency", "fx": "currency", "exchange": "currency", "stock": "share",
}  # fmt: skip
_NEGATIVE = re.compile(r"(?i)\b(?:loss(?:es)?|deficit|deficiency|used|use of|outflows?|negative|burn(?:ed)?)\b")
_POSITIVE = re.compile(r"(?i)\b(?:income(?! tax)|profits?|earnings|provided|generated|inflows?|positive|surplus)\b")


@lru_cache(maxsize=32768)
def terms_of(text: str) -> Terms:
    """Capitals are concepts: names that statements share, and that exclude each other."""
    plain = " ".join(re.findall(r"[a-z]+|%", text.lower().replace("&", " and ")))
    for short, long in _SPELLED_OUT.items():
        plain = plain.replace(short, long)
    plain = _INCOME.sub("income", _OF_A_WHOLE.sub("", plain) if "%" in plain or "percent" in plain else plain)
    words = _CONCEPT.sub(lambda found: f" {found['kept'] or ''} {_concept_of(found)} ", plain).split()
    terms = frozenset(filter(None, map(_term, words)))
    return frozenset({"CASH"}) if terms == {"cash"} and not polarity_of(text) else terms


def _concept_of(found: re.Match[str]) -> str:
    return "COST_OF_SALES" if found["COST_OF_SALES"] else found.lastgroup or ""


@lru_cache(maxsize=32768)
def _term(word: str) -> str:
    if word in CONCEPTS:
        return word
    if len(word) < 2 or _SKIPPED.fullmatch(word):
        return ""
    word = re.sub(r"ies$", "y", word) if len(word) > 4 else word
    word = word if word.endswith("ss") else word.removesuffix("s")
    return _SYNONYMS.get(word, word)


def specific(terms: Terms) -> Terms:
    return terms - GENERIC or terms


def polarity_of(text: str) -> int:
    """-1 for a loss or an outflow, 1 for a profit or an inflow, and 0 where the words say both or neither."""
    return bool(_POSITIVE.search(text)) - bool(_NEGATIVE.search(text))
