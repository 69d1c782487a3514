"""A grid's boxes -> entries: each amount whole again, with the `$`, `)` and `%` that sat in cells of their own."""

import re
from dataclasses import dataclass
from functools import lru_cache

from selectolax.lexbor import LexborNode

from findsum.filings.parts import Box, Paragraph, clean
from findsum.filings.xbrl_formats import number_of
from findsum.language.quantities import SCALE_WORDS

_CURRENCY = r"(?:(?:US|U\.S\.|C|CA|CDN|Cdn|AU?|NZ|MX|R|HK|NT|S)?\$|[€£¥₪₹₩]|RMB|USD|EUR|CHF|GBP|CAD|NIS|SEK)"
_MARKS = r"(?: ?,? ?(?:\((?:\d{1,2}|[a-zA-Z]{1,2})\)|\[\w{1,2}\]|[*†‡]))*"
_AMOUNT = re.compile(
    rf"(?P<before>(?:(?:{_CURRENCY}|[-−–(+~]) ?){{0,3}})"
    r"(?:(?P<digits>\d{1,3}(?:,\d{3}){1,5}(?:\.\d{1,12})?|\d{1,18}(?:\.\d{0,12})?|\.\d{1,12})"
    r"|[-−–—―‒_]{1,3}|-0-|[Nn]il)"
    r"(?P<after>(?: ?(?:\)|%|¢|x|[mbt]r?illion|thousand|percent|pts?\.?|bps?|ppt?s?|points?)){0,3})" + _MARKS
)
_USUAL = re.compile(r"(\$?)(\(?)(\d{1,3}(?:,\d{3}){0,5}(?:\.\d{1,12})?)\)?")  # Most amounts, and quicker to read.
_FRACTION = re.compile(r"\b(\d{1,4})[ -](\d\d?)/(2|4|8|16|32|64)\b")  # Prices were quoted so until 2001: "8 1/4".
_PREFIX = re.compile(rf"{_CURRENCY} ?\(?|\( ?{_CURRENCY}?")
_SUFFIX = re.compile(rf"(?P<kept>(?:\) ?)?(?:%|¢|x|[mb]illion|pts?\.?|bps?|ppt?s?)? ?\)?){_MARKS}(?: (?P<next>\$))?")
_HAS_CURRENCY = re.compile(_CURRENCY)
CURRENCY_HEADER = re.compile(rf"(?!\$){_CURRENCY}(?: ?['’]?000)?")  # A header that says only "RMB" or "US$'000".
_YEAR = re.compile(rf"(?:19|20)\d\d{_MARKS}")
_LEADER = re.compile(r"(?: ?[.…]){3,}")
_RULE = re.compile(r"[-=_─]{4,}")
_LONE_MARK = re.compile(r"\(\d{1,2}\)")


@dataclass(slots=True)
class Amount:
    digits: str
    negative: bool
    currency: bool
    percent: bool
    plain: bool  # A multiple or a count of basis points, which no scale applies to.
    scale: int | None
    decimals: int


@dataclass(slots=True)
class Entry:
    text: str
    start: int
    end: int
    left: int  # `left` and `right` take in the signs beside the number; `start` and `end` do not.
    right: int
    rows: int
    first: Paragraph
    fact: LexborNode | None
    amount: Amount | None = None
    is_year: bool = False


def _is_year(text: str) -> bool:
    return text.startswith(("19", "20")) and _YEAR.fullmatch(text) is not None


@lru_cache(maxsize=8192)
def read_amount(text: str) -> Amount | None:
    """Return the amount that the text is, or None. Callers share it, and must not change it."""
    if text in ("(000)", "($000)", "$000", "$(000)"):
        return None  # A statement of scale.
    if usual := _USUAL.fullmatch(text):
        currency, bracket, digits = usual.groups()
        decimals = len(digits.partition(".")[2])
        return Amount(digits.replace(",", ""), bracket != "", currency != "", False, False, None, decimals)
    match = _AMOUNT.fullmatch(_FRACTION.sub(_as_decimal, text) if "/" in text else text)
    if not match:
        return None
    before, digits, after = match.group("before", "digits", "after")
    scale = -2 if "¢" in after else next((power for word, power in SCALE_WORDS.items() if word in after), None)
    percent = "%" in after or ("p" in after and "bp" not in after)
    return Amount(
        digits=digits.replace(",", "") if digits else "0",
        negative=bool(digits) and any(sign in before for sign in "(-−–"),
        currency=scale == -2 or _HAS_CURRENCY.search(before) is not None,
        percent=percent,
        plain="x" in after or "bp" in after,
        scale=scale,
        decimals=len((digits or "").partition(".")[2]),
    )


def _as_decimal(fraction: re.Match[str]) -> str:
    whole, top, bottom = map(int, fraction.groups())
    return str(whole + top / bottom) if top < bottom else fraction[0]


def read_entries(boxes: list[Box]) -> list[Entry]:
    """Return a row's entries."""
    entries: list[Entry] = []
    prefix, prefix_start, prefix_end = "", 0, 0
    for box in boxes:
        first, text, fact = _content(box)
        if first is None:
            continue
        is_prefix, suffix = _as_sign(text) if len(text) < 20 and text[0] not in "0123456789" else (False, None)
        if is_prefix:
            prefix, prefix_start = (prefix + text, prefix_start) if text == "(" and prefix else (text, box.start)
            prefix_end = box.end
            continue
        if suffix and entries and _close(entries[-1], text, suffix, box, bool(prefix)):
            if entries[-1].amount:
                prefix, prefix_start = suffix["next"] or "", box.end
            continue
        left = box.start
        if prefix:
            if _is_header(prefix, prefix_end - prefix_start, text):
                entries.append(Entry(prefix, prefix_start, prefix_end, prefix_start, prefix_end, 1, first, None))
            else:
                text, left = prefix + text, prefix_start
            prefix = ""
        if text[-1] == "$" and _is_amount(text[:-1]):
            text, prefix, prefix_start = text[:-1].strip(), "$", box.end
        amount = read_amount(text) if len(text) < 50 else None
        if amount is None and fact is not None:
            amount = _tagged_amount(text, fact)
        is_year = text[0] in "12" and _is_year(text)
        entries.append(Entry(text, box.start, box.end, left, box.end, box.rows, first, fact, amount, is_year))
    return (
        _currency_headers(boxes)
        if prefix and prefix[0] not in "$(" and all(one.start == 0 for one in entries)
        else entries
    )


def _currency_headers(boxes: list[Box]) -> list[Entry]:
    """Return the entries of a row that names its columns' currencies, and so has signs but no amounts."""
    contents = ((box, *_content(box)[:2]) for box in boxes)
    return [
        Entry(text, box.start, box.end, box.start, box.end, 1, first, None) for box, first, text in contents if first
    ]


def _tagged_amount(text: str, fact: LexborNode) -> Amount | None:
    """Return the amount of a cell whose tag must say how to read it, such as "three" or "1 234"."""
    printed, number = clean(fact.text()), number_of(fact)
    return read_amount(text.replace(printed, number, 1)) if printed and number and len(text) < 200 else None


def _content(box: Box) -> tuple[Paragraph | None, str, LexborNode | None]:
    """Return a cell's first paragraph, its text without leader dots, and its XBRL fact. With no text, no paragraph."""
    first = box.content[0] if len(box.content) == 1 else None
    if isinstance(first, Paragraph) and first.text[0] not in "-=_─":
        text, fact = first.unmarked, first.fact
    else:
        first, text, fact = _joined(box)
    if "…" in text or ("." in text and text.count(".") > 2):
        text = _LEADER.sub("", text).strip()
    return first if text else None, text, fact


def _is_amount(text: str) -> bool:
    return len(text) < 29 and read_amount(text.strip()) is not None


def _joined(box: Box) -> tuple[Paragraph | None, str, LexborNode | None]:
    """Return a cell's first paragraph, its whole text less any rule, and its first XBRL fact."""
    paragraphs = [block for block in box.content if isinstance(block, Paragraph)]
    text = " ".join([one.unmarked for one in paragraphs if not _RULE.fullmatch(one.text)]).strip()
    return next(iter(paragraphs), None), text, next((one.fact for one in paragraphs if one.fact is not None), None)


@lru_cache(maxsize=1024)
def _as_sign(text: str) -> tuple[bool, re.Match[str] | None]:
    """Return whether the text opens the next amount, and its parts if it can close the last."""
    opens = len(text) < 8 and _PREFIX.fullmatch(text) is not None
    return opens, None if _LONE_MARK.fullmatch(text) else _SUFFIX.fullmatch(text)


def _close(last: Entry, text: str, suffix: re.Match[str], box: Box, after_prefix: bool) -> bool:
    """Add a `)` or a `%` to the entry before it, and return whether it belongs there."""
    if text == ")" and not last.amount and "(" in last.text:
        last.text += text
        last.is_year = _is_year(last.text)
        return True
    kept = suffix["kept"]
    if not last.amount or after_prefix or (kept and last.is_year):
        return False
    last.text += (" " if kept[:1].isalpha() else "") + kept.strip()
    last.amount = read_amount(last.text) or (last.fact and _tagged_amount(last.text, last.fact)) or last.amount
    last.right = box.end if kept else last.right
    return True


def _is_header(prefix: str, width: int, text: str) -> bool:
    """Return whether a prefix before this text is a header of its own: a `$` over a column of amounts."""
    if prefix != "$" or width <= 0:
        return False
    return text == "%" or (len(text) > 3 and not text[-1].isdigit() and not any(map(str.isdigit, text)))
