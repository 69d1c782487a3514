"""The name of a line item as a set of terms, so that "net sales" meets "Revenues" and "cost of sales" does not."""

import re
from collections.abc import Mapping
from functools import cached_property, lru_cache

from findsum.dates import MONTH
from findsum.language.lexicon import DOWN, EITHER_WAY, UP, polarity_of

Terms = frozenset[str]

GENERIC = frozenset({
    "income", "expense", "cash", "gain", "benefit", "charge", "activity", "margin", "rate", "balance", "payment",
    "segment",
})  # fmt: skip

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
_SAME_WORDS = {"cost": "expense", "provision": "expense", "taxe": "tax"}
_SYNONYMS = _SAME_WORDS | {
    "spending": "expense", "paid": "payment", "pay": "payment",
    "repaid": "repayment", "repay": "repayment", "borrowed": "borrowing", "issued": "issuance", "received": "proceed",
    "acquire": "acquisition", "acquired": "acquisition", "purchased": "purchase", "wage": "salary", "payroll": "salary",
    "personnel": "salary", "compensation": "salary", "borrowing": "debt", "indebtedness": "debt",
    "revolver": "revolving", "forex": "currency", "fx": "currency", "exchange": "currency", "stock": "share",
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
        self.terms_of = lru_cache(maxsize=32768)(self._terms_of)

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(
            r"\b(?:" + "|".join(rf"(?P<{name}>{pattern})\b" for name, pattern in self._phrases.items()) + ")"
        )

    def _terms_of(self, text: str) -> Terms:
        plain = " ".join(re.findall(r"[a-z]+|%", text.lower().replace("&", " and ")))
        for short, long in _SPELLED_OUT.items():
            plain = plain.replace(short, long)
        plain = _INCOME.sub("income", _OF_A_WHOLE.sub("", plain) if "%" in plain or "percent" in plain else plain)
        words = self._pattern.sub(lambda found: f" {found['kept'] or ''} {found.lastgroup} ", plain).split()
        terms = frozenset(word if word.isupper() else _term(word) for word in words) - {""}
        return frozenset({"CASH"}) if terms == {"cash"} and not polarity_of(text) else terms


@lru_cache(maxsize=16384)
def key_words(text: str) -> Terms:
    """The words that carry a name's meaning, with synonyms made one. Unlike terms, they keep verbs and periods."""
    stems = (_stem(word) for word in re.findall(r"[a-z]{2,}", text.lower()) if word not in _SMALL)
    return frozenset(_LOOSE_SYNONYMS.get(stem) or _SAME_WORDS.get(stem, stem) for stem in stems)


@lru_cache(maxsize=32768)
def _term(word: str) -> str:
    if len(word) < 2 or _SKIPPED.fullmatch(word):
        return ""
    return _SYNONYMS.get(_stem(word), _stem(word))


def _stem(word: str) -> str:
    word = f"{word[:-3]}y" if len(word) > 4 and word.endswith("ies") else word
    return word if word.endswith("ss") else word.removesuffix("s")


def specific(terms: Terms) -> Terms:
    return terms - GENERIC or terms
