"""Statements of scale, such as "(in thousands, except per share data)"."""

import re
from dataclasses import dataclass
from functools import lru_cache

from findsum.language.currencies import names_money
from findsum.language.quantities import SCALE_WORDS

_POWERS = {**SCALE_WORDS, "hundred": 2, "lakh": 5, "crore": 7}
_WORD = r"(?:thousand|million|billion)"
_SHORT_POWERS = {"k": 3, "t": 3, "m": 6, "b": 9}  # By first letter: "K", "thous.", "mn", "Mio.", "bn".
_SHORT = r"k|thous?|ths|mm?|mn|mi[lo]|mill|mln|bn?|bil|bln"
_CLOSE = r"(?:'?s)?\.?(?= ?(?:[),;]|$|except|omitted|of ))"
# Any currency's sign or code. A statement is read with "$" in its place, which keeps the patterns below short.
_SIGN = re.compile(
    r"(?:\bU\.?S\.? ?|\b(?![KMT]\W)[A-Z]{1,3})?[$€£¥₪₹₩]|(?:USD|EUR|GBP|RMB|CNY|JPY|CHF|CAD|AUD|HKD|NIS|SEK|INR)\b"
)
_STATEMENT = re.compile(
    rf"(?:\bin |\()(?P<times>ten|hundred)(?:s of)?[ -](?P<of>{_WORD})s?\b"
    rf"|\bin (?:(?:the|\$) ?)?(?P<a>{_WORD}|trillion|lakh|crore|hundred(?=s[),]))(?:s|\b)"
    r"|(?:(?:\bin (?:units of )?|(?<![\w)])(?<!\d )[x×] ?|\((?=[^()]{1,14}s\))|^\((?=\$))"
    r"(?:\$ ?)?(?P<power>10{0,2}(?:,?000){1,3})"
    r"|(?<![\d,.])(?P<more_zeros>000(?:[,']?000){1,2})"
    rf"|(?:\$ ?(?:in )?|\bin )(?P<short>{_SHORT})|(?:\bin |\()(?P<prefix>[kmt]) ?\$){_CLOSE}"
    rf"|\b(?P<b>{_WORD})s(?: ?of (?:[\w.]+ )?(?:dollars|\$|shares|euros|yen)| omitted| ?[,;]? except| ?\)|$)"
    rf"|[($] ?(?P<c>{_WORD}|lakh|crore)s?\b"
    r"|(?P<zeros>(?<![\d,.])(?<!\d, )000)(?:'?s\b|'?\)| omitted|(?<=[$']000)$|(?=[,;]? except))"
    r"|(?P<mm>\$ ?MM?\b|\bin MM\b)|(?P<whole>\bin (?:whole |actual |U\.?S\.? )?dollars\b"
    r"|\b(?:whole|actual) (?:dollars|amounts))",
    re.I,
)
# A statement has one of these, and "$5 million" or "1,000" has none. It is far quicker to search for.
_HINT = re.compile(r"thousand|illion(?:s|(?<!\d [mb]illion))|000(?<![\d,.]000)|mm\b|\$ ?m\b|dollars|whole|actual")
# The rarer spellings are looked for only in a short line, or in the brackets that end a long one.
_RARE_HINT = re.compile(
    r"000(?:'?s|\)|, e)|lakh|crore|hundreds|[$€£¥₪₹₩] ?[kmb]|in [kmbt]\w{0,4}\W*(?:[),$€£]|$)"
    r"|\((?:\w{3} ?[kmb]|[kmt] ?(?:[$€£]|\w{3}[),]))"
)
_RARE_REACH = 80
# A caption that has the form of a statement of scale, and the units in one that are no scale. Few filings need these.
_SOME_SCALE = (
    r"(?i)\((?:unaudited\W+)?(?:(?:all|dollars?|amounts?|figures|are|expressed|stated|\$) )*in "
    r"(?P<unit>[^(),;]{1,40}?)(?:[,;]? except\b[^()]*|\W+unaudited)?\)"
)
_NO_SCALE = (
    r"(?i)\$|dollar|whole|actual|full|\bones\b|\bunits?\b|share|cent|%|\byears\b|parenthes|bracket|italic|liquidation"
    r"|possession|development|organi[sz]ation|receivership|bankruptcy|accordance|currenc"
)
_EXCEPT = re.compile(r"(?i)\b(?:except|other than|excluding)\b")
_SHARES = re.compile(r"(?i)(?<!per )(?<!per-)(?<!per common )\b(?:shares?|units?|options)\b(?! price| repurchase)")
_MONEY = re.compile(r"(?i)\$|dollars?\b|\bUSD\b|\bvalues?\b")


@dataclass(frozen=True, slots=True)
class Scale:
    """Powers of ten. None where the statement is silent."""

    money: int | None
    shares: int | None


@lru_cache(maxsize=4096)
def scale_in(text: str) -> Scale | None:
    lower = text.lower().replace("’", "'")
    may_be_rare = len(lower) < _RARE_REACH / 2 or lower.endswith((")", "):"))
    if not (_HINT.search(lower) or (may_be_rare and _RARE_HINT.search(lower[-_RARE_REACH:]))):
        return None
    text = _SIGN.sub("$", text).replace("’", "'")
    money = shares = None
    general, start, excepted = False, 0, False
    for match in _STATEMENT.finditer(text):
        subject = _subject(text, start, match)
        excepted, start = excepted or bool(_EXCEPT.search(subject[:-6])), match.end()
        if not _states_scale(text, subject, match):
            continue
        of_shares = _SHARES.search(subject) is not None
        of_money = _MONEY.search(subject) is not None
        if of_shares and shares is None and not match["whole"]:
            shares = _power(match)
        if money is None and not excepted and (of_money or not of_shares or "amounts" in subject.lower()):
            money, general = _power(match), not of_money
    if money is None and shares is None:
        return None
    if shares is None:
        shares = 0 if _excepts_shares(text) else money if general else None
    return Scale(money, shares)


def _power(match: re.Match[str]) -> int:
    if word := match["a"] or match["b"] or match["c"] or match["of"]:
        return _POWERS[word.lower()] + {"ten": 1, "hundred": 2, "": 0}[(match["times"] or "").lower()]
    if short := match["short"] or match["prefix"] or (match["mm"] and "m"):
        return _SHORT_POWERS[short[0].lower()]
    return (match["power"] or match["more_zeros"] or match["zeros"] or "").count("0")


def states_unknown_scale(text: str) -> bool:
    """Whether a line is a statement of scale that we cannot read, such as "(In thuosands, except per share data)"."""
    said = re.fullmatch(_SOME_SCALE, _SIGN.sub("$", text)) if text.startswith("(") and not scale_in(text) else None
    return bool(said and not (re.search(_NO_SCALE, said["unit"]) or names_money(said["unit"])))


def _subject(text: str, start: int, match: re.Match[str]) -> str:
    """A statement with the words that say what it is about. `start` is where the one before it ended."""
    before = re.split(r"[(.]", text[max(start, match.start() - 70) : match.start()])[-1]
    if not before.strip() and match.start() < 40:
        before = text[start : match.start()]
    after = text[match.end() : match.end() + 12].split(",")[0] if text.startswith(" of", match.end()) else ""
    return before + match[0] + after


def _states_scale(text: str, subject: str, match: re.Match[str]) -> bool:
    """False for "not in thousands", and for an "in dollars" that is prose or speaks of amounts per share."""
    after = text[match.end() : match.end() + 70]
    if match["whole"] and (re.search(r"(?i)per.share", subject) or not re.match(r"[^(]{0,60}\)|,? except", after)):
        return False
    return not re.search(r"(?i)\bnot $", text[max(0, match.start() - 5) : match.start()])


def _excepts_shares(text: str) -> bool:
    return any(_SHARES.search(exceptions[:80]) for exceptions in _EXCEPT.split(text, maxsplit=1)[1:])


def without_scale(text: str) -> str:
    """A header with its statement of scale taken out."""
    if not scale_in(text):
        return text
    text = re.sub(r"\([^()]*\)", lambda match: "" if scale_in(match[0]) else match[0], text)
    if scale_in(text):
        text = re.sub(rf"(?i)[,(]? ?(?:(?:all |dollar )?(?:dollars|amounts|\$) )?(?:in )?\$? ?{_WORD}s\b.*", "", text)
    return " ".join(text.split())
