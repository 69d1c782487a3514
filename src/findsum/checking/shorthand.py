"""A summary's shorthand, put into the words that a filing would use."""

import re
from collections.abc import Callable

from findsum.checking.prose import Words
from findsum.dates import MONTH, date_in

_SCALES = {"k": "thousand", "m": "million", "b": "billion", "t": "trillion"}
_FRACTIONS = {"half": "0.5", "quarter": "0.25", "three": "0.75", "a": "1"}
_COUNTED = (
    r"(?:full-time |part-time )?(?:employees|people|staff|workers|stores|locations|customers|patents|shares|acres)\b"
)

_UNIT = r" ?(?:%|(?i:per ?cent|pct|pp|pts?|bps|[kmb]|bn|mn|mi[ol]\w*|mrd|bil\w*|thousand|tsd|eur|usd)\b|[€$£]|\)?$)"


def _year_before(words: str) -> str:
    return f"ended {int(words[-4:]) - 1}"


_RULES: tuple[tuple[str, Callable[[str], str]], ...] = (
    (r"\b\d\d?/\d\d?/(?:\d\d){1,2}\b", lambda day: date_in(day) or day),
    (rf"(?i)\b\d\d?-{MONTH}-\d\d\b", lambda day: date_in(day) or day),
    (rf"(?i)\b{MONTH}(?:-| ?['’])\d\d\b", lambda month: f"{month[:3]} {date_in(f'FY{month[-2:]}')}"),
    (r"(?<![\w'’])(?<![QH][1-4] )(?<!FY )(?<!iscal )['’‘]\d\d\b(?!['’%]|[.,]\d)", lambda year: f"FY{year[1:]}"),
    (r"\bFY ?\d\d[AEF]\b", lambda year: year[:-1]),
    (r"(?i)\b(?:entered|began|started|opened|(?:came|went) into) (?:fiscal |FY ?)?20\d\d(?= with| at)", _year_before),
    (r"(?i)^(?:previous|prior)$", lambda _: "the prior period"),
    (
        rf"(?<![\w.,])(?:\d{{1,3}}(?:[. ]\d{{3}})*,\d\d?|0,\d+|\d{{1,3}}(?:\.\d{{3}}){{2,}})(?={_UNIT})",
        lambda digits: digits.translate(str.maketrans(". ,", ",,.")),
    ),
    (
        rf"(?<![\w.,])\d{{1,3}}(?:['’]\d{{3}})+\b|(?:(?<=[$€£])|^)\d{{1,3}}(?: \d{{3}})+(?=\.\d|{_UNIT})",
        lambda digits: digits.translate(str.maketrans("'’ ", ",,,")),
    ),
    (r"(?i)(?<=\d) ?(?:mio|mill|mln)\b(?:\.(?= [a-z€$]))?", lambda _: " million"),
    (r"(?i)(?<=\d) ?(?:mrd|bil|thousand million)\b(?:\.(?= [a-z€$]))?", lambda _: " billion"),
    # "3M" is a company, "9M" a period, and "10K" a form.
    (
        r"(?<=\d)(?<![^\d.]\d)(?<!^\d)(?<!\b10)(?<!\b401)(?:[KMBk]|MM)\b(?![-&])",
        lambda mark: f" {_SCALES[mark[0].lower()]}",
    ),
    (r"(?<=\b10)[MB]\b|(?<=\d)[KMB](?= (?:shares|units|users|in)\b)", lambda mark: f" {_SCALES[mark.lower()]}"),
    (
        r"(?<=\d)(?<!%) ?(?:%-?)?(?:pts?|points?|p\.p\.)(?!\w)|(?<=\d\)) (?:pts?|points?)\b",
        lambda _: " percentage points",
    ),
    (
        r"(?i)\b(?:half|(?:a )?quarter(?: of)?|three[ -]quarters of"
        r"|(?<!of )(?<!half )(?=a \w+ dollars)) ?a(?= [mb]illion)",
        lambda words: _FRACTIONS[next(word for word in _FRACTIONS if word in words.lower())],
    ),
    (rf"(?<![\w$.,])(?<![Ii]n )(?<!fiscal )(?<!, )(?:19|20)\d\d(?= {_COUNTED})", lambda digits: f"{int(digits):,}"),
    (r"[↑▲⬆↗]\ufe0f? ?", lambda _: " up "),
    (r"[↓▼⬇↘]\ufe0f? ?", lambda _: " down "),
    (r" ?(?:-{1,2}>|=>|[⟶➔➜⇒→]) ?", lambda _: " → "),
    (r"(?<![\d%KMB])(?<![\d%KMBn] )[–‒](?=[$€£]?\d)", lambda _: "-"),
    (r"\b(?:pp?|pg)\. ?(?=\d)", lambda _: "page "),
    (r"(?<=\d USD) (?=\()", lambda _: ",  "),
    (r" ?/ ?(?:sh|shr|share)\b", lambda _: " per share"),
    (r"(?i)\b(?:the year before|a year (?:before|prior)|(?-i:PY|LY))\b", lambda _: "the prior year"),
    (r"(?i)\b(?:year[ -](?:over|on)[ -]year|y/y)\b", lambda _: "yoy"),
    (r"(?i)\b(?:quarter[ -](?:over|on)[ -]quarter|q/q)\b", lambda _: "qoq"),
    (r"(?<=\b[1-4]Q)['’]?(?=\d\d\b)|(?<=\b[QH][1-4]) ?['’](?=\d\d\b)|(?<=iscal) ['’]?(?=\d\d\b)", lambda _: " FY"),
)
_COMPILED = [(re.compile(pattern), by) for pattern, by in _RULES]


def in_full(words: Words) -> Words:
    for pattern, by in _COMPILED:
        words = words.replaced(pattern, by)
    return words
