"""A generated summary, less what the checker finds wrong in it."""

from collections.abc import Iterator, Sequence

from findsum.checking.checker import Checker
from findsum.checking.fixing import fixed
from findsum.checking.numbers import Number
from findsum.language.sentences import sentences
from findsum.models.summary import numbers_within
from findsum.reading.quoting import opens_leaning


def mended(paragraphs: Sequence[str], checker: Checker) -> list[str]:
    """A wrong number is corrected once, as by `check --fix`. A sentence that is still wrong is dropped."""
    parts, correcting = [sentences(paragraph) for paragraph in paragraphs], True
    while wrong := [one for one in checker.check("\n\n".join(map(" ".join, parts))) if one.wrong]:
        start, kept = 0, []
        for part in parts:
            kept.append(list(_sound(part, start, wrong, correcting)))
            start += len(" ".join(part)) + 2
        parts, correcting = kept, False
    return [" ".join(part) for part in parts]


def _sound(part: Sequence[str], start: int, wrong: Sequence[Number], correcting: bool) -> Iterator[str]:
    """A sentence that leans on a dropped one, as "The increase was due to" does, goes with it."""
    dropped = False
    for sentence in part:
        own = numbers_within(wrong, start, start + len(sentence) + 1)
        start += len(sentence) + 1
        orphaned = dropped and opens_leaning(sentence)
        if not (dropped := orphaned or not all(correcting and one.correction for one in own)):
            yield fixed(sentence, own)
