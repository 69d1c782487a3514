"""A row's label as words for a sentence: cleaned, and read for the sign that its figure has."""

import re
from functools import lru_cache

from findsum.language.rules import Rules
from findsum.language.sentences import tokens

RULES = Rules(__file__)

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
_OPPOSITES = (
    (r"\b(?:provided|generated)(?: by| from)?|(?:flows? )?\bfrom(?= \w+ activities)", "used in"),
    (r"\b(?:income|earnings|profit)\b(?! tax)", "loss"),
    (r"\bincrease\b", "decrease"),
    (r"\bequity$", "deficit"),
    (r"^working capital$", "working capital deficit"),
)


@lru_cache(maxsize=8192)
def tidy(label: str) -> str:
    return " ".join(RULES.lead.sub("", RULES.aside.sub("", label)).split()).strip(" ,.:;-–—")


def in_sentence(text: str) -> str:
    """Lower case, but for acronyms and names with a capital inside."""
    shouting = text.isupper() and len(text) > 7
    words = text.split()
    titled = shouting or all(not word[0].islower() or len(word) < 5 for word in words)

    def lowered(index: int, word: str) -> str:
        if RULES.acronym.match(word) or (not shouting and RULES.inner_capital.search(word)):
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
    name = RULES.bracketed_side.sub(r"\1", name)
    head = RULES.after_the_head.split(name)[0]
    if RULES.outflow.search(head) and not RULES.gains.search(head):
        return name, name
    if not RULES.net_figure.search(name):
        # Many statements print income in brackets, as a deduction from expenses.
        one_sided = any(word in ("income", "gain", "gains") for word in tokens(head)) and not RULES.outflow.search(name)
        return name, name if one_sided else None
    for word, opposite in _OPPOSITES:
        changed = re.sub(word, opposite, name, count=1, flags=re.I)
        if changed != name and not any(word in name.lower() for word in ("expense", "loss")):
            return name, changed
    return name, None


def _with_preposition(name: str) -> str:
    for rule, entry in RULES.entries.items():
        name = RULES[rule].sub(entry["becomes"], name) if "becomes" in entry else name
    return name
