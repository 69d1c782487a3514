"""The numbers in a text, and NP, NC and NS over them. This file needs nothing but the standard library."""

import re
from collections.abc import Sequence
from typing import NamedTuple

VERSION = 1

_SHORT_TEXT = 100  # In characters. A document can hold so short a reference by chance.

_MONTH = (
    r"(?:january|february|march|april|may|june|july|august|september|october|november|december"
    r"|(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)(?: ?\.)?)"
)
_NOT_A_QUANTITY = r"(?![.,]\d| ?(?:%|percent|[mb]illion|thousand))"
_DATE = re.compile(
    rf"\b(?=[adfjmnos\d])(?:{_MONTH} ?\d\d?(?:,(?:19|20)\d\d)?\b{_NOT_A_QUANTITY}"
    rf"|(?<![\d.,$])\b\d\d?(?= {_MONTH},? (?:19|20)\d\d\b)"
    r"|\b\d\d?/\d\d?/(?:\d{4}|\d\d)\b|\b(?:19|20)\d\d-\d\d-\d\d\b"
    rf"|(?<![$\d.])(?<!\$ )(?<!\d,)\b(?:19|20)\d\d\b{_NOT_A_QUANTITY})",
    re.IGNORECASE,
)
_NUMBER = re.compile(
    r"(?=[\d.])(?<![\w.])(?<![A-Za-z][-‑])(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+|(?<![^\s$(])(?=\.\d))(?:\.\d+)?"
    r"(?![\w]|\.\d|,\d{3}(?!\d)|[-‑][A-Za-z])"
)


class NumberScores(NamedTuple):
    np: float
    nc: float
    ns: float


def numbers_in(text: str, dates: bool = False) -> set[float]:
    """Return the text's numbers, unsigned. Years and days count only with `dates`, and digits inside a word never."""
    text = " ".join(text.split())
    return {
        float(digits.replace(",", "")) for digits in _NUMBER.findall(text if dates else _DATE.sub(" ", text)) if digits
    }


def score_sets(prediction: set[float], reference: set[float], source: set[float]) -> NumberScores:
    """Return NP, NC and NS by the paper's equations 1 to 3. An empty denominator counts as 1, and NC is capped at 1."""
    hits = len(prediction & reference)
    precision = hits / (len(prediction) or 1)
    coverage = min(1.0, hits / (len(reference & source) or 1))
    return NumberScores(precision, coverage, harmonic_mean(precision, coverage))


def score_texts(prediction: str, reference: str, source: str, dates: bool = False) -> NumberScores:
    return score_sets(numbers_in(prediction, dates), numbers_in(reference, dates), numbers_in(source, dates))


def doubts(references: Sequence[str], sources: Sequence[str]) -> list[str]:
    """Return a warning for each sign that the wrong column was passed. A few odd examples are no such sign."""
    pairs = list(zip(references, sources, strict=True))
    signs = {
        "sources are shorter than their references, so they cannot be the documents, and NC and NS are too high. "
        "Pass the `document` column as sources": sum(len(source) < len(reference) for reference, source in pairs),
        "sources hold the text of their references, so they cannot be the documents, and NC and NS are too low. "
        "Pass the `document` column as sources": sum(_holds(source, reference) for reference, source in pairs),
        "references have table placeholders, as the `target` column has. "
        "findsum scores against the `summary` column": sum("replace_table_token_" in one for one in references),
    }
    return [f"{count} of {len(pairs)} {sign}." for sign, count in signs.items() if 2 * count > len(pairs)]


def _holds(source: str, reference: str) -> bool:
    """Whether the source has nine tenths of the reference, line for line."""
    copied = sum(len(line) for line in reference.splitlines() if line in source)
    return len(reference) > _SHORT_TEXT and copied >= 0.9 * len(reference)


def harmonic_mean(first: float, second: float) -> float:
    return 2 * first * second / (first + second) if first + second else 0.0


def mean_scores(scores: Sequence[NumberScores]) -> NumberScores:
    if not scores:
        raise ValueError("there are no predictions to score")
    return NumberScores(*(sum(column) / len(scores) for column in zip(*scores, strict=True)))


def signature(dates: bool) -> str:
    return f"numbers:v{VERSION}|dates:{'yes' if dates else 'no'}|nc:capped|mean:examples"
