"""A summary in plain text or Markdown as paragraphs of plain words, each character with its place in the original."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from findsum.checking.grids import RULE, grid_at
from findsum.language.passages import looks_like_a_heading

ADDED = -1  # The place of a character that the original does not have.

_LINE = re.compile(r"[^\r\n\u2028\u2029\f]*(?:\r\n|[\r\n\u2028\u2029\f]|$)")
_OPENING = re.compile(
    r"[\s>\ufeff]*(?P<heading>#{1,6}\s+)?(?P<item>[-*+•●◦▪·]\s+|•)?(?P<listed>(?:\*\*)?(?:\(?\d{1,2}[.)]"
    r"|(?(heading)\d{1,2}(?:\.\d{1,2})+\.?|(?!)))\s+)?"
)
_MARKUP = re.compile(
    r"<sup>[^<]{0,12}</sup>|\\(?=[^\w\s])|(?<!\\)(?:[*`]+|(?<![^\W_])_+|_+(?![^\W_])|~~|\[\^?\d{1,3}\]:?"
    r"|!?\[(?=[^\[\]]*\]\()|\]\([^()\s]*\))"
    r"|https?://\S+|</?(?:b|i|em|strong|sup)>|[\u200b\u00ad\ufeff]|replace_table_token_\d+_th"
    # Citation marks, and the digits of footnotes.
    r"|【[^】\n]{0,80}】|\ue200[^\ue201\n]{0,200}\ue201|:?contentReference\[[^\]\n]{0,40}\](?:\{[^}\n]{0,40}\})?"
    r"|\[(?i:cite|source|ref|doc|oaicite|web|file)[^\]\n]{0,60}\]|\[\d{1,3}(?: ?[,–-] ?\d{1,3})+\]|[⁰¹²³⁴-⁹⁽⁾†‡]+"
    r"|(?<=illion)\d\d?\b(?![.,]\d)|(?<=[a-z]{3}\.)\d\d?(?=\s+[A-Z]|\s*$)|(?<=%\.)\d\d?(?=\s+[A-Z]|\s*$)|\^\d\d?\^?"
)
_SPACES = re.compile(r"\s{2,}|[^\S ]|<br ?/?>|&nbsp;")
_ONES = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_TEENS = ("thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen")
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_WORDS = {word: worth for worth, word in enumerate(_ONES + _TEENS, 1)}
_WORDS |= {word: 10 * at for at, word in enumerate(_TENS, 2)}
_WORD = "|".join(sorted(_WORDS, key=len, reverse=True))
_SPELLED = re.compile(
    rf"(?i)\b(?:{_WORD})(?: hundred(?: and)?)?(?:[ -](?:{_WORD})){{0,2}}"
    r"(?= (?:thousand|million|billion|trillion|per ?cent|percentage points?|basis points|cents)\b)"
)
SPELLED_COUNT = re.compile(
    rf"(?i)\b(?!one (?!year))(?:{_WORD})(?:-(?:{'|'.join(_ONES)}))?\b(?=[ -][a-z(])(?! and (?:six|nine))"
)
_WRAPPED_AT = 50


@dataclass(frozen=True, slots=True)
class Words:
    """`starts` and `ends` give each character's span in the original."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]

    @classmethod
    def added(cls, text: str) -> "Words":
        return cls(text, [ADDED] * len(text), [ADDED] * len(text))

    def __getitem__(self, part: slice) -> "Words":
        return Words(self.text[part], self.starts[part], self.ends[part])

    def replaced(self, pattern: re.Pattern[str], by: Callable[[str], str]) -> "Words":
        parts, at = [], 0
        for match in pattern.finditer(self.text):
            new, (start, at_end) = by(match[0]), match.span()
            first, last = (self.starts[start], self.ends[at_end - 1]) if match[0] else (ADDED, ADDED)
            parts += [self[at:start], Words(new, [first] * len(new), [last] * len(new))]
            at = at_end
        return joined([*parts, self[at:]]) if parts else self

    def plain(self) -> "Words":
        words = self.replaced(_MARKUP, lambda _: "").replaced(_SPACES, lambda _: " ").replaced(_SPELLED, _in_digits)
        return words[len(words.text) - len(words.text.lstrip()) : len(words.text.rstrip())]


@dataclass(frozen=True, slots=True)
class Paragraph:
    """A table's row has a part for each cell, and its first row is the header. Other kinds have one part."""

    kind: Literal["heading", "prose", "item", "header", "row"]
    parts: list[Words]
    marker: str = ""  # A list item's own number.


def joined(parts: Sequence[Words]) -> Words:
    starts, ends = [at for one in parts for at in one.starts], [at for one in parts for at in one.ends]
    return Words("".join(one.text for one in parts), starts, ends)


def paragraphs(text: str) -> Iterator[Paragraph]:
    whole = Words(text, range(len(text)), range(1, len(text) + 1))
    lines = [whole[match.start() : match.end()] for match in _LINE.finditer(text)]
    texts, at = [line.text for line in lines], 0
    while at < len(lines):
        if grid := grid_at(texts, at):
            for index, (row, spans) in enumerate(grid.rows.items()):
                cells = [lines[row][start:end].plain() for start, end in spans]
                yield Paragraph("header" if grid.has_header and not index else "row", cells)
            at = grid.end
        elif texts[at].strip() and not RULE.fullmatch(texts[at]):
            paragraph, at = _paragraph_at(lines, texts, at)
            yield from [paragraph] if paragraph.parts[0].text else []
        else:
            at += 1


def _paragraph_at(lines: Sequence[Words], texts: Sequence[str], at: int) -> tuple[Paragraph, int]:
    """The paragraph that starts at a line, and the line after it."""
    opening, end = _OPENING.match(texts[at]), at + 1
    assert opening
    while not opening["heading"] and end < len(lines) and _runs_on(*texts[end - 1 : end + 1]):
        if grid_at(texts, end):
            break
        end += 1
    words = joined([lines[at][opening.end() :], *lines[at + 1 : end]]).plain()
    listed = opening["item"] or opening["listed"]
    heading = opening["heading"] or (words.text and not listed and is_title(words.text))
    marker = (opening["listed"] or "").strip("* \t")
    return Paragraph("heading" if heading else "item" if listed else "prose", [words], marker), end


def is_title(text: str) -> bool:
    words = re.sub(
        r"^[^\w(\"“$€£]+|\([^()]*\bin \w+ions[^()]*\)|\([^()]*thousands[^()]*\)|\(\$[MBK]\)", "", text
    ).strip()
    return bool(words) and looks_like_a_heading(words) and not re.search(r"\d ?(?:%|percent|[mb]illion)", text)


def _runs_on(line: str, following: str) -> bool:
    """Whether a line break is only where the text was wrapped."""
    line, opening = line.strip(), _OPENING.match(following)
    assert opening
    if not following.strip() or opening.lastgroup or "|" in following or RULE.fullmatch(following):
        return False
    if not following.lstrip(" \t*_")[:1].isupper():
        return True
    words = [word for word in line.split() if len(word) > 3 and word[0].isalpha()]
    titled = sum(word[0].isupper() for word in words) > 0.6 * len(words)
    return len(line) >= _WRAPPED_AT and not titled and not line.endswith((".", ":", "*", '"', "”"))


def with_digits(text: str, counts: bool = False) -> str:
    """The text with its spelled amounts in digits; with `counts`, also those such as "five plants"."""
    text = _SPELLED.sub(lambda match: _in_digits(match[0]), text)
    return SPELLED_COUNT.sub(lambda match: _in_digits(match[0]), text) if counts else text


def spelled(count: float) -> str | None:
    """The word for a count that has one."""
    words = {worth: word for word, worth in _WORDS.items()}
    tens, ones = words.get(int(count) // 10 * 10), words.get(int(count) % 10)
    return words.get(int(count)) or (f"{tens}-{ones}" if tens and ones else None) if count.is_integer() else None


def _in_digits(spelled: str) -> str:
    number = 0
    for word in re.findall(r"\w+", spelled.lower()):
        number = number * 100 if word == "hundred" else number + _WORDS.get(word, 0)
    return str(number)
