"""Generated pieces to a summary: whole sentences, no repeats, and a limit of words."""

import re
from collections.abc import Iterable

from findsum.language.sentences import sentences, tokens, word_count
from findsum.models.neural.allowed_numbers import AllowedNumbers
from findsum.selection.mmrg import Gram, ngrams

_REPEATED = 0.8
_ENDS = re.compile(r"[.!?:][\"”’)]*$")


def whole_sentences(text: str, allowed: AllowedNumbers | None) -> list[str]:
    """The length limit can cut a sentence, and a number in it. Nothing that breaks the constraint gets past here."""
    found = sentences(" ".join(text.split()))
    if len(found) > 1 and not _ENDS.search(found[-1]):
        found.pop()
    return [sentence for sentence in found if not allowed or allowed.holds(sentence)]


def without_repeats(parts: Iterable[Iterable[str]]) -> list[list[str]]:
    """A sentence repeats an earlier one if it has most of its words in the same order, and no other number."""
    said: list[tuple[set[Gram], set[str]]] = []
    kept: list[list[str]] = []
    for part in parts:
        kept.append([])
        for sentence in part:
            words = tokens(sentence)
            grams, numbers = set(ngrams(words, 3)) or {tuple(words)}, set(re.findall(r"\d[\d.,]*\d|\d", sentence))
            if not any(len(grams & other) >= _REPEATED * len(grams) and numbers <= known for other, known in said):
                said.append((grams, numbers))
                kept[-1].append(sentence)
    return kept


def within(parts: list[list[str]], words: float) -> list[list[str]]:
    """Sentences leave the end of the longest part until the whole fits."""
    parts = [list(part) for part in parts]
    lengths = [sum(map(word_count, part)) for part in parts]
    while sum(lengths) > words:
        longest = max(reversed(range(len(parts))), key=lengths.__getitem__)
        lengths[longest] -= word_count(parts[longest].pop())
    return parts
