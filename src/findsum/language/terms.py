"""The name of a line item as a set of terms, so that "net sales" meets "Revenues" and "cost of sales" does not."""

import re
from collections.abc import Mapping
from functools import cached_property, lru_cache

from findsum.dates import MONTH
from findsum.language.lexicon import RULES as LEXICON
from findsum.language.lexicon import polarity_of

Terms = frozenset[str]

GENERIC = frozenset({
    "income", "expense", "cash", "gain", "benefit", "charge", "activity", "margin", "rate", "balance", "payment",
    "segment", "business", "value",
})  # fmt: skip

_OF_A_WHOLE = re.compile(
    r"(?:\bas an? )?(?:%|\bpercent(?:age)?\b) ?of (?:(?!cost)\w+ ){0,3}?(?:revenues?|sales)\b"
    r"|(?:%|percent(?:age)?) of total"
)
_INCOME = re.compile(
    r"\b(?:loss(?:es)?|earnings|profits?|income)\b(?: (?:or |and )?(?:loss|earnings|profit|income)\b)*"
)
_SPELLED_OUT = {
    "sg and a": "selling g and a", "non gaap": "adjusted", "adj": "adjusted", "pp and e": "property plant equipment",
    "non interest": "noninterest", "non performing": "nonperforming", "non accrual": "nonaccrual", "u s": "us",
    "non controlling": "noncontrolling", "united states": "us", "roe": "return equity", "roa": "return assets",
    "roae": "return average equity", "roaa": "return average assets", "aum": "assets under management",
    "ffo": "funds operations", "affo": "adjusted funds operations", "noi": "net operating income", "earned": "income",
    "lost": "income", "comps": "same store sales", "comparable store": "same store", "eps": "net income per share",
    "cet": "common equity tier", "npas": "nonperforming assets", "npls": "nonperforming loans", "rev": "revenue",
    "line of credit": "credit facility", "lines of credit": "credit facility", "credit lines": "credit facility",
    "credit line": "credit facility", "ar": "receivables", "op": "operating", "lt": "long term",
}  # fmt: skip
_ALONE = {"cash": "CASH", "asset": "ASSETS", "liability": "LIABILITIES", "equity": "EQUITY"}
_SHORT_FORM = re.compile(rf"\b(?:{'|'.join(_SPELLED_OUT)})\b")
_ENDING = re.compile(r"(?<=\w{4})(?:ing|ed|e|e?ment|ion(?:al)?|ly)$")
_SKIPPED = re.compile(
    "|".join(map(LEXICON.source, ("up", "down", "loosely_up", "loosely_down", "either_way"))) + rf"|(?i:{MONTH})"
    r"|a|an|and|or|of|in|on|for|from|to|by|the|net|total(?:l?ed|l?ing|s)?|our|we|its?"
    r"|their|this|these|that|those|such|as|at|with|w(?:as|ere)|is|are|be(?:en)?|ha[sdv]e?|having|company|companys|s"
    r"|not|no"
    r"|years?|fiscal|fy|end(?:ed|ing)?|periods?|months?|weeks?|twelve|during|prior|previous|last|same|comparable"
    r"|corresponding|compar(?:ed|ison)|versus|vs|approximately|about|nearly|roughly|around|over|under|than|respectively"
    r"|primarily|mainly|largely|partially|partly|also|only|both|which|amount(?:s|ed)?|aggregate|overall|consolidated"
    r"|recorded|recognized|reported|incurred|generat(?:ed|ing)|provid(?:ed|ing)|used|us(?:e|ing)|(?:in|out)?flows?"
    r"|represent(?:s|ed|ing)?|result(?:s|ed|ing)?|reach(?:ed|ing)|stood|came|posted|related|relating|associated|due"
    r"|thousands?|millions?|billions?|dollars?|percent(?:age)?|basis|points?|per|each|there|within|slightly"
    r"|significantly"
    r"|unchanged|flat|remained|consistent|relatively|addition(?:al|ally)?|measure|note|see|yoy|ago|earlier|full"
    r"|while|but"
    r"|however|above|below|following|follows|table|includ(?:e[ds]?|ing)|negative|positive|deficit|surplus|none|all"
    r"|will|more|less"
    r"|together|combined|went|still|just|now|yet|so|though|although|after|before|since|when|where|into|out|up|they"
    r"|them|some"
    r"|most|mostly|much|very|well|another|can|could|would|may|should|do|does|did|being|made|makes?|making|took"
    r"|takes?|got|saw"
    r"|brought|bringing|brings?|left|leaving|hit|held|holds?|stands?|sits?|comes?|ran|runs|deliver(?:ed|ing)"
    r"|contribut(?:ed|ing)"
    r"|account(?:ed|ing)|produc(?:ed|ing)|show(?:s|ed|ing|n)?|finished|closed|achieved|experienced|booked|logged"
    r"|added|adding"
    r"|strong|solid|modest(?:ly)?|sharp(?:ly)?|slight|significant|substantial(?:ly)?|steady|stable|record|almost"
    r"|approx|key"
    r"|edged|ticked|crept|inched|turned|moved|improving|against|qoq|ytd|sequential(?:ly)?|quarters?|quarterly|half"
    r"|first|second"
    r"|third|fourth|remains?|highlights?|summary|overview|report|md|points|here|firm|corporation|inc|corp|llc|ltd"
    r"|wide|alone"
    r"|whole|firmwide|companywide|driven|expect(?:s|ed)?|anticipat(?:es?|ed)|believes?|plans|intends?"
    r"|next|gaap"
)
_SAME_WORDS = {"cost": "expense", "provision": "expense", "taxe": "tax"}
_SYNONYMS = _SAME_WORDS | {
    "spending": "expense", "paid": "payment", "pay": "payment",
    "repaid": "repayment", "repay": "repayment", "borrowed": "borrowing", "issued": "issuance", "received": "proceed",
    "acquire": "acquisition", "acquired": "acquisition", "purchased": "purchase", "wage": "salary", "payroll": "salary",
    "personnel": "salary", "compensation": "salary", "borrowing": "debt", "indebtedness": "debt",
    "revolver": "revolving", "forex": "currency", "fx": "currency", "exchange": "currency", "stock": "share",
    "cumulative": "accumulated", "holder": "stockholder", "spent": "expense", "spend": "expense",
    "expenditure": "expense", "staff": "employee", "headcount": "employee",
    "people": "employee", "workforce": "employee", "worker": "employee", "employed": "employee", "employ": "employee",
    "bought": "purchase", "sold": "sale", "raised": "proceed", "unused": "available", "undrawn": "available",
    "availability": "available", "writedown": "impairment", "owed": "payable", "owe": "payable", "client": "customer",
    "shareholder": "stockholder", "operation": "operating", "overseas": "international", "maturity": "mature",
}  # fmt: skip
_SMALL = frozenset(
    {"a", "an", "and", "or", "of", "in", "on", "for", "from", "to", "by", "the", "net", "total", "other", "our"}
)
# Words that only a phrase can tell apart, as "sales" from "sales of securities". Without phrases they are one.
_LOOSE_SYNONYMS = {
    "sale": "revenue",
    "earning": "income",
    "loss": "income",
    "profit": "income",
    "operation": "operating",
}


class TermReader:
    """Reads names with `phrases`: each a term in capitals, and the pattern of the words that stand for it."""

    def __init__(self, phrases: Mapping[str, str]) -> None:
        self._phrases = phrases
        self.in_order = lru_cache(maxsize=32768)(self._in_order)

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(
            r"\b(?=\w)(?:" + "|".join(rf"(?P<{name}>{pattern})\b" for name, pattern in self._phrases.items()) + ")"
        )

    def terms_of(self, text: str) -> Terms:
        return frozenset(self.in_order(text))

    def _in_order(self, text: str) -> tuple[str, ...]:
        plain = " ".join(re.findall(r"[a-z]+|%", text.lower().replace("&", " and ")))
        plain = _SHORT_FORM.sub(lambda found: _SPELLED_OUT[found[0]], plain)
        plain = _INCOME.sub("income", _OF_A_WHOLE.sub("", plain) if "%" in plain or "percent" in plain else plain)
        words = self._pattern.sub(lambda found: f" {found['kept'] or ''} {found.lastgroup} ", plain).split()
        terms = tuple(filter(None, (word if word.isupper() else _term(word) for word in words)))
        is_bare = len(terms) == 1 and not polarity_of(text) and "flow" not in plain
        return (_ALONE.get(terms[0], terms[0]),) if is_bare else terms


@lru_cache(maxsize=16384)
def key_words(text: str) -> Terms:
    """The words that carry a name's meaning, with synonyms made one. Unlike terms, they keep verbs and periods."""
    stems = (_stem(word) for word in re.findall(r"[a-z]{2,}", text.lower()) if word not in _SMALL)
    return frozenset(_LOOSE_SYNONYMS.get(stem) or _SAME_WORDS.get(stem, stem) for stem in stems)


@lru_cache(maxsize=32768)
def _term(word: str) -> str:
    if len(word) < 2 or _SKIPPED.fullmatch(word):
        return ""
    word = _SYNONYMS.get(_stem(word), _stem(word))
    return word if word in GENERIC or word == "adjusted" else _ENDING.sub("", word)


def _stem(word: str) -> str:
    word = f"{word[:-3]}y" if len(word) > 4 and word.endswith("ies") else word
    return word if word.endswith("ss") else word.removesuffix("s")


def specific(terms: Terms) -> Terms:
    return terms - GENERIC or terms
