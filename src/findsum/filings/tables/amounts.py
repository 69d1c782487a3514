"""A grid's boxes -> entries: each amount whole again, with the `$`, `)` and `%` that sat in cells of their own."""

import re
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from findsum.filings.parts import Box, Paragraph
from findsum.language.quantities import SCALE_WORDS

_CURRENCY = r"(?:(?:US|U\.S\.|C|CA|A|R|HK|NT|S)?\$|[€£¥]|RMB|USD|EUR|CHF)"
_MARKS = r"(?: ?,? ?(?:\((?:\d{1,2}|[a-zA-Z]{1,2})\)|\[\w{1,2}\]|[*†‡]))*"
_AMOUNT = re.compile(
    rf"(?P<before>(?:(?:{_CURRENCY}|[-−–(+~]) ?){{0,3}})"
    r"(?:(?P<digits>\d{1,3}(?:,\d{3}){1,5}(?:\.\d{1,12})?|\d{1,18}(?:\.\d{0,12})?|\.\d{1,12})"
    r"|[-−–—―‒_]{1,3}|-0-|[Nn]il)"
    r"(?P<after>(?: ?(?:\)|%|¢|x|[mbt]r?illion|thousand|percent|pts?\.?|bps?|ppt?s?|points?)){0,3})" + _MARKS
)
_USUAL = re.compile(r"(\$?)(\(?)(\d{1,3}(?:,\d{3}){0,5}(?:\.\d{1,12})?)\)?")  # Most amounts, and quicker to read.
_PREFIX = re.compile(rf"{_CURRENCY} ?\(?|\( ?{_CURRENCY}?")
_SUFFIX = re.compile(rf"(?P<kept>(?:\) ?)?(?:%|¢|x|[mb]illion|pts?\.?|bps?|ppt?s?)? ?\)?){_MARKS}(?: (?P<next>\$))?")
_HAS_CURRENCY = re.compile(_CURRENCY)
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

    @property
    def is_year(self) -> bool:
        return self.text[:2] in ("19", "20") and _YEAR.fullmatch(self.text) is not None


def read_amount(text: str) -> Amount | None:
    if usual := _USUAL.fullmatch(text):
        currency, bracket, digits = usual.groups()
        return Amount(digits.replace(",", ""), bool(bracket), bool(currency), False, False, None)
    match = _AMOUNT.fullmatch(text)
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
    )


def read_entries(boxes: list[Box]) -> list[Entry]:
    entries: list[Entry] = []
    prefix, prefix_start, prefix_end = "", 0, 0
    for box in boxes:
        first = box.content[0] if len(box.content) == 1 else None
        if isinstance(first, Paragraph) and first.text[0] not in "-=_─":
            text, fact = first.unmarked, first.fact
        elif paragraphs := [block for block in box.content if isinstance(block, Paragraph)]:
            first, text = paragraphs[0], " ".join(p.unmarked for p in paragraphs if not _RULE.fullmatch(p.text)).strip()
            fact = next((p.fact for p in paragraphs if p.fact is not None), None)
        else:
            continue
        if "…" in text or text.count(".") > 2:
            text = _LEADER.sub("", text).strip()
        if not text:
            continue
        if len(text) < 8 and text[-1] not in "0123456789" and _PREFIX.fullmatch(text):
            prefix, prefix_start = (prefix + text, prefix_start) if text == "(" and prefix else (text, box.start)
            prefix_end = box.end
            continue
        last = entries[-1] if entries else None
        if last and text == ")" and not last.amount and "(" in last.text:
            last.text += text
            continue
        suffix = _SUFFIX.fullmatch(text) if last and last.amount and not prefix and len(text) < 20 else None
        if last and suffix and not _LONE_MARK.fullmatch(text) and not (suffix["kept"] and last.is_year):
            last.text += (" " if suffix["kept"][:1].isalpha() else "") + suffix["kept"].strip()
            last.amount = read_amount(last.text) or last.amount
            last.right = box.end if suffix["kept"] else last.right
            prefix, prefix_start = suffix["next"] or "", box.end
            continue
        if (
            prefix_end > prefix_start
            and prefix == "$"
            and (text == "%" or (len(text) > 3 and not any(map(str.isdigit, text))))
        ):
            # A "$" before words is a header of its own, over a column of amounts.
            entries.append(Entry(prefix, prefix_start, prefix_end, prefix_start, prefix_end, 1, first, None))
            prefix = ""
        left = prefix_start if prefix else box.start
        text, prefix = prefix + text, ""
        if text.endswith("$") and len(text) < 30 and read_amount(text[:-1].strip()):
            text, prefix, prefix_start = text[:-1].strip(), "$", box.end
        amount = read_amount(text) if len(text) < 50 else None
        entries.append(Entry(text, box.start, box.end, left, box.end, box.rows, first, fact, amount))
    return entries
