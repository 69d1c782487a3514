"""The currency of a table's amounts: from its tags, its caption and its signs, or else that of the statements."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from findsum.filings.tables.amounts import CURRENCY_HEADER
from findsum.filings.tables.scales import scale_in, without_scale
from findsum.language.currencies import DEFAULT_CURRENCY, UNKNOWN_CURRENCY, currency_in, names_money, sign_of

_SCALE = r"(?:thousand|million|billion|lakh|crore)s?"
_OPENING = re.compile(
    r"(?i)\(?(?:unaudited\W+)?(?:(?:all|amounts?|figures|are|expressed|stated|presented|reported|currency:?|in) )+|\("
)
_EXPRESSED = re.compile(r"(?i)\((?:(?:all )?amounts (?:are )?)?(?:expressed |stated |presented )?in ")
_DOLLARS = re.compile(r"(?i)(?<![a-z])\$|\bdollars?\b")
_OTHER_DOLLARS = (
    r"(?i)\b(?!(?:in|of|all|whole|actual|constant|nominal|current|and|except)\b)[a-z]+(?:an|ese|ados|uda|ji) dollars"
)
# In a statement's caption, what is counted in thousands is its money, whatever the name.
_COUNTED = re.compile(
    rf"(?i:{_SCALE} of) ([^\W\d]+)|\(([A-Z]{{3}}) (?i:in )?(?i:{_SCALE})|(?i:in) ([A-Z]{{3}}) (?i:{_SCALE})"
)
_NO_MONEY = re.compile(r"(?i)shares?|units?|the|whole|common|ALL|ARE|AND")
_LONGEST_CAPTION = 200


@lru_cache(maxsize=4096)
def stated_currency(text: str, of_statement: bool = False) -> str | None:
    """The currency that a caption or a header gives its amounts, as "(RMB in thousands)" does.

    A bare "dollars" gives none, and neither does prose that only mentions a currency.
    """
    if "(" not in text and (
        len(text) >= _LONGEST_CAPTION or not (_OPENING.match(text) or " " not in text or scale_in(text))
    ):
        return None
    remarks = [one for one in re.findall(r"\((?:[^()]|\([^()]*\))*\)", text[-300:]) if _is_remark(one)]
    said = re.split(r"(?i)\bexcept\b", remarks[-1] if remarks else text)[0]
    if not remarks and not (len(text) < _LONGEST_CAPTION and _is_caption(said)):
        return None
    dollars = _DOLLARS.search(said)
    if code := currency_in(said[: dollars.end()] if dollars else said):
        return code
    if dollars:
        return UNKNOWN_CURRENCY if re.search(_OTHER_DOLLARS, said) else None
    counted = _COUNTED.search(said) if of_statement else None
    is_counted = counted and not _NO_MONEY.fullmatch(counted[counted.lastindex or 0])
    return UNKNOWN_CURRENCY if is_counted or names_money(said) else None


@lru_cache(maxsize=4096)
def column_currency(header: str) -> str | None:
    """The currency that a header gives its column: "US$", "€ millions" or "Amount (RMB)".

    One that is named for a currency, such as "Euro (EUR)", is about it, and its amounts are mostly in dollars.
    """
    last = re.fullmatch(r"(.*)\((?:in )?([\w$€£¥.]{1,4})\)", header)
    if last and not scale_in(header):
        return None if names_money(last[1]) else currency_in(last[2])
    is_said = CURRENCY_HEADER.fullmatch(header) or scale_in(header) or _EXPRESSED.match(header)
    return stated_currency(header) if is_said else None


def _is_remark(bracket: str) -> bool:
    return scale_in(bracket) is not None or _EXPRESSED.match(bracket) is not None


def _is_caption(text: str) -> bool:
    """Whether a line says little more than in what its table's amounts are."""
    rest = without_scale(text) if scale_in(text) else text
    opening = _OPENING.match(rest)
    words = re.sub(r"\([^()]*\)?$", "", rest[opening.end() if opening else 0 :]).split()
    announced = opening is not None or scale_in(text) is not None
    return len(words) <= (5 if announced else 1)


def reporting_currency(stated: Iterable[str | None]) -> str:
    """The currency that most of the statements state."""
    counts = Counter(filter(None, stated))
    return counts.most_common(1)[0][0] if counts else DEFAULT_CURRENCY


def currency_of_sign(text: str, usual: str) -> str:
    """The currency of an amount that prints a sign, where `usual` is in force. Several share "$", and two "¥"."""
    code = None if text.startswith(("$", "($")) else currency_in(text)
    if code is None:
        return usual if "$" in sign_of(usual) or usual == UNKNOWN_CURRENCY else DEFAULT_CURRENCY
    return usual if (code, usual) == ("JPY", "CNY") else code
