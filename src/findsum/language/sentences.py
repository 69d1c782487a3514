"""Sentences and words of a filing's prose."""

import re

from findsum.records import TABLE_TOKEN

# The second kind is in tokenised text, where a year keeps its stop: "in 2019. the increase".
_BOUNDARY = re.compile(r"[.!?][\"”’)]* +(?=[\"“(]?[A-Z$\d])|(?:(?<=[^.] )|(?<= (?:19|20)\d\d))\. (?=[a-z])")
_ABBREVIATION = re.compile(
    r"(?:\b(?:Inc|Corp|Co|Ltd|Nos?|Mr|Mrs|Ms|Dr|St|vs|approx|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov"
    r"|Dec|Jr|Sr|Bros|Fig|sq|ft)"
    r"|(?:^|[\s.(])[A-Za-z]|\bItem \d[AB]?)$"
)
_AFTER_A_NAME = re.compile(r"(?:The|This|These|We|Our|In|As|It|For|During|At|On)\b")
_WORD = re.compile(r"[a-z0-9]+")


def sentences(text: str) -> list[str]:
    """A line break always ends a sentence, so a heading is one. Table placeholders are left out."""
    found = []
    for line in TABLE_TOKEN.sub("\n", text).split("\n"):
        start = 0
        for boundary in _BOUNDARY.finditer(line):
            abbreviated = _ABBREVIATION.search(line, max(0, boundary.start() - 8), boundary.start())
            if not abbreviated or _AFTER_A_NAME.match(line, boundary.end()):
                found.append(line[start : boundary.end()].strip())
                start = boundary.end()
        found.append(line[start:].strip())
    return [sentence for sentence in found if sentence]


def tokens(text: str) -> list[str]:
    """Lower-case runs of letters and digits, as ROUGE counts them."""
    return _WORD.findall(text.lower())


def word_count(text: str) -> int:
    return len(text.split())
