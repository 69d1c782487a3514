"""Mend the text of a printer that sets a space wherever the markup changed, as in "$0.4 9 per share , in 201 7"."""

import re
from collections import Counter
from collections.abc import Sequence

from findsum.filings.pdf.page import Page, Word

_CLOSING = re.compile(r"[,.;:)]+(?:[”’]|\))?|’s")
_OPENING = re.compile(r"[$(“]+")
_NUMBER = re.compile(r"\(?\$?\(?(?:\d{1,3}(?:,\d{3})+|\d{1,4})(?:\.\d+)?[,.;:)%]*")
_PUNCTUATION = ",.;:()“”"
_WIDEST_SPACE = 0.36  # In type sizes.
_TELLING_SHARE = 1 / 2500  # Of the words, the commas and stops that stand alone.
_TELLING_COUNT = 10


def without_stray_spaces(pages: Sequence[Page]) -> Sequence[Page]:
    """Return the pages with their broken numbers and words joined, if the document shows that fault."""
    counts = Counter([word.text for page in pages for word in page.words])
    if counts[","] < _TELLING_COUNT / 2 or counts[","] + counts["."] < max(
        _TELLING_COUNT, _TELLING_SHARE * counts.total()
    ):
        return pages
    spellings: Counter[str] = Counter()
    for text, count in counts.items():
        spellings[text.strip(_PUNCTUATION).lower()] += count
    return [page._replace(words=_joined(page.words, spellings)) for page in pages]


def _joined(words: Sequence[Word], spellings: Counter[str]) -> list[Word]:
    joined: list[Word] = []
    for word in words:
        last = joined[-1] if joined else word
        widest = _WIDEST_SPACE * word.size * (2 if word.text in ",." else 1)
        is_next = abs(word.baseline - last.baseline) < 0.5 and -0.5 < word.left - last.right < widest
        is_wrapped = last.text[0] == "$" and word.left < last.left and len(joined) > 1 and _is_in_prose(*joined[-2:])
        if joined and (is_next or is_wrapped) and len(last.text) < 40 and _are_one(last.text, word.text, spellings):
            joined[-1] = last._replace(text=last.text + word.text, right=max(last.right, word.right))
        else:
            joined.append(word if word.order == len(joined) else word._replace(order=len(joined)))
    return joined


def _is_in_prose(before: Word, word: Word) -> bool:
    return before.text.islower() and 0 <= word.left - before.right < _WIDEST_SPACE * word.size


def _are_one(first: str, second: str, spellings: Counter[str]) -> bool:
    """Return whether two parts make a number, or a word that the document uses more often than one of the parts."""
    if first[-1].isalpha() and second[0].isalpha():
        whole = spellings[(first + second).strip(_PUNCTUATION).lower()]
        if whole < 2 or not (second[0].islower() or second.isupper()):
            return False
        return whole > min(spellings[part.strip(_PUNCTUATION).lower()] for part in (first, second))
    if first.endswith(",") and first[:-1].isdigit():  # As in "December 31, 201 7".
        return False
    return bool(_CLOSING.fullmatch(second) or _OPENING.fullmatch(first) or _NUMBER.fullmatch(first + second))
