"""What a sentence refers to that its reader may never have met, and the filing's own definitions of its acronyms."""

import re
from collections.abc import Iterable

from findsum.language.terms import key_words

_THINGS = (
    r"strikes?|acquisitions?|transactions?|mergers?|agreements?|amendments?|projects?|facilit(?:y|ies)|programs?|plans?"
    r"|settlements?|matters?|sales?|divestitures?|dispositions?|incidents?|offerings?|notes?|loans?|leases?|swaps?"
    r"|contracts?|lawsuits?|litigation|separation|spin-?off|closing|combination|placement|propert(?:y|ies)|lenders?"
    r"|sponsor|warrants|deal|restructuring|outage|fire|initiatives?|actions|measures|disposal|waivers?|errors?|revolver|extension|prepayment|savings|factors|authorization|award|charges?|investment|project|remainder"
)
_DEFINITE = re.compile(
    rf"\b(?:[Tt]he|[Tt]h[eo]se|[Tt]his|[Tt]hat(?= (?:{_THINGS}))|[Ss]uch)(?: (?:two|three|four|five|new|same|related"
    rf"|proposed|remaining|potential|amended and restated(?: \w+){{0,2}}?))?"
    rf" (?P<thing>(?i:{_THINGS}))\b(?! (?:of|with|to|in|on|for|at|and (?:re|inte))\b| [A-Z]|-| (?:price|mix|volume"
    rf"|force|team|growth|increase|decrease|decline|portfolio))"
)
_POINTS_BACK = re.compile(
    r"(?i)\b(?:same (?:factors|reasons|items|drivers)|(?:previously|above)[ -](?:mentioned|discussed|noted"
    r"|described)|(?:discussed|mentioned|noted|described) (?:previously|earlier))\b"
)
_DEFINED_TERM = re.compile(
    r"\bthe (?!Credit|Revolving|Loan|Term )(?:[A-Z]\w+ ){1,3}(?:Settlement|Dispute|Agreement|Matter|Transaction"
    r"|Amendment)s?\b"
    r"|\b(?:this|these) \w+ (?:programs?|agreements?|facilit(?:y|ies))\b"
)
_DEFINED = re.compile(r"\((?:the |or |an? |collectively,? )?[“\"]?(?P<short>[A-Z][A-Z&]{1,6})s?,?[”\"]?\)")
_ACRONYM = re.compile(r"(?<![\w“\"(/-])[A-Z][A-Z&]{1,6}(?=s?\b)(?![”\")/&-]|\.\w)")
_WELL_KNOWN = re.compile("USA?|UK|EU|GAAP|EPS|SEC|IPO|IT|AI|FDA|CEO|CFO|R&D|S?G&A|EBITDA|LLC|REIT|IRS|FDIC|FFO")


def is_dangling(sentence: str, known: str) -> bool:
    """Whether it speaks of "the strike" or "these projects", although the `known` text has not named one."""
    if _POINTS_BACK.search(sentence) or any(
        one[0].partition(" ")[2] not in known for one in _DEFINED_TERM.finditer(sentence)
    ):
        return True
    things = _DEFINITE.finditer(sentence)
    return any(not key_words(one["thing"]) <= key_words(f"{known} {sentence[: one.start()]}") for one in things)


def acronyms_in(texts: Iterable[str]) -> dict[str, str]:
    """Each acronym that the texts define, as in "average selling price (ASP)", with its words."""
    found: dict[str, str] = {}
    for text in texts:
        for match in _DEFINED.finditer(text):
            short = match["short"]
            if (
                short not in found
                and not _WELL_KNOWN.fullmatch(short)
                and (words := _spelling(short, text[max(0, match.start() - 120) : match.start()]))
            ):
                found[short] = words
    return found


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
        plural = sentence[match.end() : match.end() + 1] == "s"
        return f"{match[0]} [{words}]" if words and not plural and words.lower() not in sentence.lower() else match[0]

    return _ACRONYM.sub(spelled, sentence)
