"""The name of a line item as a set of terms, so that "net sales" meets "Revenues" and "cost of sales" does not."""

import re
from collections.abc import Mapping
from functools import cached_property, lru_cache

from findsum.language import lexicon
from findsum.language.rules import Rules
from findsum.periods.dates import MONTH

RULES = Rules(__file__, lexicon.RULES, month=MONTH)

Terms = frozenset[str]

GENERIC = frozenset({
    "income", "expense", "cash", "gain", "benefit", "charge", "activity", "margin", "rate", "balance", "payment",
    "segment", "business", "value",
})  # fmt: skip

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
    "net and comprehensive": "net income and comprehensive",
}  # fmt: skip
_ALONE = {"cash": "CASH", "asset": "ASSETS", "liability": "LIABILITIES", "equity": "EQUITY"}
_SHORT_FORM = re.compile(rf"\b(?:{'|'.join(_SPELLED_OUT)})\b")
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
        plain = RULES.income.sub(
            "income", RULES.of_a_whole.sub("", plain) if "%" in plain or "percent" in plain else plain
        )
        words = self._pattern.sub(lambda found: f" {found['kept'] or ''} {found.lastgroup} ", plain).split()
        terms = tuple(filter(None, (word if word.isupper() else _term(word) for word in words)))
        is_bare = len(terms) == 1 and not lexicon.polarity_of(text) and "flow" not in plain
        return (_ALONE.get(terms[0], terms[0]),) if is_bare else terms


@lru_cache(maxsize=16384)
def key_words(text: str) -> Terms:
    """The words that carry a name's meaning, with synonyms made one. Unlike terms, they keep verbs and periods."""
    stems = (_stem(word) for word in re.findall(r"[a-z]{2,}", text.lower()) if word not in _SMALL)
    return frozenset(_LOOSE_SYNONYMS.get(stem) or _SAME_WORDS.get(stem, stem) for stem in stems)


@lru_cache(maxsize=32768)
def _term(word: str) -> str:
    if len(word) < 2 or RULES.skipped.fullmatch(word):
        return ""
    word = _SYNONYMS.get(_stem(word), _stem(word))
    return word if word in GENERIC or word == "adjusted" else RULES.ending.sub("", word)


def _stem(word: str) -> str:
    word = f"{word[:-3]}y" if len(word) > 4 and word.endswith("ies") else word
    return word if word.endswith("ss") else word.removesuffix("s")


def specific(terms: Terms) -> Terms:
    return terms - GENERIC or terms
