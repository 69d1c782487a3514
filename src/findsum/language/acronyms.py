"""The filing's own definitions of its acronyms."""

import re
from collections import defaultdict
from collections.abc import Iterable

_DEFINED = re.compile(r"\((?:the |or |an? |collectively,? )?[“\"]?(?P<short>[A-Z][A-Z&]{1,6})s?,?[”\"]?\)")
_ACRONYM = re.compile(r"(?<![\w“\"(/-])[A-Z][A-Z&]{1,6}(?=s?\b)(?![”\")/&-]|\.\w)")
_WELL_KNOWN = re.compile("USA?|UK|EU|GAAP|EPS|SEC|IPO|IT|AI|FDA|CEO|CFO|R&D|S?G&A|EBITDA|LLC|REIT|IRS|FDIC|FFO")


def acronyms_in(texts: Iterable[str]) -> dict[str, str]:
    """Each acronym that the texts define, as in "average selling price (ASP)", with its words."""
    spellings = defaultdict(list)
    for text in texts:
        for match in _DEFINED.finditer(text):
            spellings[match["short"]].append(
                _spelling(match["short"], text[max(0, match.start() - 120) : match.start()])
            )
    # A filing may use one acronym for two things.
    sure = {
        short: found[0] for short, found in spellings.items() if len({one.lower().rstrip("s") for one in found}) == 1
    }
    return {short: words for short, words in sure.items() if words and not _WELL_KNOWN.fullmatch(short)}


def _spelling(short: str, before: str) -> str:
    """The last words of `before` whose initials spell the acronym, or nothing."""
    letters = list(short.replace("&", "").lower())
    for word in reversed(list(re.finditer(r"[A-Za-z][A-Za-z’']*|[^\sA-Za-z&,-]", before))):
        if word[0][0].lower() == letters[-1] and (word[0] != "and" or "&" not in short):
            letters.pop()
        elif word[0].lower() not in ("and", "of", "the", "for", "on", "in", "to", "per"):
            return ""
        if not letters:
            return before[word.start() :].strip(" ,")
    return ""


def explained(sentence: str, acronyms: dict[str, str]) -> str:
    """With each acronym spelled out in square brackets. Those are then taken out of `acronyms`: once is enough."""

    def spelled(match: re.Match[str]) -> str:
        words = acronyms.pop(match[0], "")
        plural = sentence[match.end() : match.end() + 1] in ("s", "'", "’")
        return f"{match[0]} [{words}]" if words and not plural and words.lower() not in sentence.lower() else match[0]

    return _ACRONYM.sub(spelled, sentence)
