"""A row's label as words for a sentence: cleaned, and read for the sign that its figure has."""

import re
from functools import lru_cache

_ASIDE = re.compile(
    r"(?i) ?\((?:[^()]*\d[^()]*|see [^()]*|[a-z]|[“\"][^()]*|(?:exclu|inclu|net of|in |un|gaap|non-gaap"
    r"|as reported|related)[^()]*)\)"
    r"|[,;:]? \(?(?:net of (?:\w+ ){0,3}(?:allowances?|accumulated|reserves?|discount|unamortized|debt"
    r"|tax|deferred)|less (?:allowance|accumulated)|including|exclusive of|excluding (?:dep|amort)"
    r"|at fair value|at cost|\$)(?:.*)$"
    r"| \d\)|[*†‡¹²³⁽⁾]+|,? (?:at )?(?:the )?end of (?:the )?(?:fiscal )?(?:year|period)$| ?[-–—] ending$"
)
_LEAD = re.compile(r"(?i)^(?:(?:less|add|plus|deduct|gaap)\b[: -]*)+")
_SIDES = (
    (r"income|earnings|profit", r"loss(?:es)?|expenses?|deficit"),
    (r"gains?", r"loss(?:es)?"),
    (
        r"benefit(?: from| for)?|credit|recovery(?: of)?|reversal(?: of)?|recapture(?: of)?",
        r"provision(?: for)?|expense",
    ),
    (r"(?:provided|generated)(?: by| from)?|from", r"used(?: in| for| by)?"),
    (r"increase", r"decrease"),
    (r"equity|earnings|surplus", r"(?:accumulated )?defici(?:t|ency)"),
    (r"proceeds(?: from)?|borrowings(?: of| under| on)?|issuances?(?: of)?", r"(?:re)?payments?(?: of| on| for)?"),
)
_ALTERNATIVES = [
    re.compile(pattern, re.I)
    for good, bad in _SIDES
    for first, second in ((good, bad), (bad, good))
    for pattern in (
        rf"\b(?P<plus>{first}) ?/? ?(?:and |or )?\((?P<minus>{second})\)",
        rf"\((?P<minus>{second})\) ?/? ?(?:and |or )?(?P<plus>{first})\b",
    )
]
_OUTFLOW = re.compile(
    r"(?i)\b(?:loss(?:es)?|expenses?|costs?|used|deficit|charges?|provision|decrease|depreciation"
    r"|amortization|impairments?|taxes)\b"
)
_NET_FIGURE = re.compile(
    r"(?i)(?<!non-)(?<!non)(?<!other )\b(?:net|operating|gross|segment|pre-?tax) (?:income|earnings"
    r"|profit)|^(?:income|earnings|profit) (?:before|from \w* ?operations)"
    r"|activities|net increase|equity$|working capital"
)
_OPPOSITES = (
    (r"\b(?:provided|generated)(?: by| from)?|(?:flows? )?\bfrom(?= \w+ activities)", "used in"),
    (r"\b(?:income|earnings|profit)\b(?! tax)", "loss"),
    (r"\bincrease\b", "decrease"),
    (r"\bequity$", "deficit"),
    (r"^working capital$", "working capital deficit"),
)


@lru_cache(maxsize=8192)
def tidy(label: str) -> str:
    return " ".join(_LEAD.sub("", _ASIDE.sub("", label)).split()).strip(" ,.:;-–—")


def in_sentence(text: str) -> str:
    """Lower case, but for acronyms and names with a capital inside."""
    shouting = text.isupper() and len(text) > 7
    words = text.split()
    titled = shouting or all(not word[0].islower() or len(word) < 5 for word in words)

    def lowered(index: int, word: str) -> str:
        if re.fullmatch(r"EBITDAR?|GAAP|U\.S\.|[A-Z]{1,2}&[A-Z]|EPS|IPO", word) or (
            not shouting and re.search(r"[a-zA-Z][A-Z]|^[A-Z]$", word)
        ):
            return word
        return word.lower() if (titled and not word.startswith("(")) or index == 0 else word

    return " ".join(lowered(index, word) for index, word in enumerate(words))


@lru_cache(maxsize=8192)
def by_sign(name: str) -> tuple[str, str | None]:
    """What to call the size of a positive figure, and of a negative one: "net income" and "net loss".

    They are the same where a minus sign only marks a deduction. The second is None where the label does not say.
    """
    plus = minus = name
    for pattern in _ALTERNATIVES if "(" in name else ():
        plus, minus = pattern.sub(r"\g<plus>", plus), pattern.sub(r"\g<minus>", minus)
    if plus != minus:
        return _with_preposition(plus), _with_preposition(minus)
    name = re.sub(r"(?i)\((loss|expenses?|used in|deficit|decrease)\)", r"\1", name)
    head = re.split(r"(?i) (?:before|from|attributable|per|on|of)\b", name)[0]
    if _OUTFLOW.search(head) and not re.search(r"(?i)\b(?:income|gains?)\b(?! tax)", head):
        return name, name
    if not _NET_FIGURE.search(name):
        # Many statements print income in brackets, as a deduction from expenses.
        one_sided = re.search(r"(?i)\b(?:income|gains?)\b", head) and not _OUTFLOW.search(name)
        return name, name if one_sided else None
    for word, opposite in _OPPOSITES:
        changed = re.sub(word, opposite, name, count=1, flags=re.I)
        if changed != name and not re.search(r"(?i)expense|loss", name):
            return name, changed
    return name, None


def _with_preposition(name: str) -> str:
    """In "provided (used) by", one preposition serves two verbs."""
    name = re.sub(r"(?i)\bused(?: in| for)? (?:by|from) ", "used in ", name)
    name = re.sub(r"(?i)\b(provision|benefit|expense|credit) (?=income taxes|taxes)", r"\1 for ", name)
    name = re.sub(r"(?i)\bprovided(?: by)? (?:in|for) ", "provided by ", name)
    return re.sub(r"(?i)\bprovision from\b", "provision for", re.sub(r"(?i)\bbenefit for\b", "benefit from", name))
