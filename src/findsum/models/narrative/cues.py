"""The opening of a report as hashed features: of each gap between words, and of each chunk of words.

Stored rankers depend on every hash here, so a change needs a new format.
"""

import re
import zlib
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from findsum.filings.uk_reports import Report
from findsum.models.narrative.base import ends_sentence

REACH = 6400  # Words. The training reports are cut about here.
CHUNK = 32
SLOTS = 2**16
UNUSED = 0  # A slot whose weight stays 0.

Ints = NDArray[np.int64]

_WORD_AFTER_SPACE = re.compile(r"(\s*)(\S+)")
_LETTERS = re.compile(r"[^a-z]")
_SHAPES = ((re.compile(r"[A-Z]{2,}"), "U"), (re.compile(r"[a-z]+"), "a"), (re.compile(r"[B-TV-Z]"), "A"))
_PAD = 3 * CHUNK


class Cues:
    """Only words and line breaks count, so that the way in which a file was saved does not."""

    def __init__(self, report: Report) -> None:
        found = list(islice(_WORD_AFTER_SPACE.finditer(report.text.rstrip()), REACH))
        self.words = [one[2] for one in found]
        self.size = len(found)
        self.chunks = -(-self.size // CHUNK)
        pages = set(report.pages)  # The FNS reports that the models learn from have only a space between pages.
        self.opens_line = np.array(["\n" in one[1] and one.start(2) not in pages for one in found])
        known = {word: _hashes(word) for word in set(self.words)}
        self.stems, self.shapes = np.array([known[word] for word in self.words], np.int64).T
        self.ends_sentence = np.array([ends_sentence(word) for word in self.words])
        self.has_digit = np.array([word[0].isdigit() or word[-1].isdigit() or "£" in word for word in self.words])

    def pairs(self) -> Ints:
        """For each word, the number of the pair that it forms with the next."""
        return np.unique(_mixed(self.stems, _Shifted(self.stems)(1)), return_inverse=True)[1].astype(np.int64)

    def of_gaps(self) -> Ints:
        """For the gap before each word."""
        stem, shape, line = (_Shifted(one) for one in (self.stems, self.shapes, self.opens_line.astype(np.int64)))
        at = np.arange(self.size)
        into_line = np.minimum(at - np.maximum.accumulate(np.where(self.opens_line, at, 0)), 12)
        next_line = np.minimum.accumulate(np.where(line(1) > 0, at + 1, self.size)[::-1])[::-1]
        left_of_line = np.minimum(next_line - at, 12)
        # Running headers and footers repeat, and stand at the edges of pages.
        seen = _Shifted(_counts(_mixed(stem(0), stem(1), stem(2))))
        templates = [
            *((stem(step),) for step in range(-4, 5)),
            *((stem(step), stem(step + 1)) for step in range(-3, 3)),
            *((shape(step), line(step), line(step + 1)) for step in range(-3, 3)),
            (shape(-1), shape(0), line(0), line(1)),
            (shape(-2), shape(-1), shape(0), shape(1), line(0)),
            (stem(-1), shape(0), line(0)),
            (shape(-1), stem(0), line(0)),
            (into_line, left_of_line),
            (into_line, shape(-1), shape(0)),
            (left_of_line, shape(-1), shape(0)),
            (seen(-3), seen(-2), seen(-1), seen(0)),
            (seen(-3), seen(0), line(0), shape(-1)),
            (seen(-1), seen(0), line(0), shape(0)),
        ]
        return np.stack([_mixed(index, *parts) % SLOTS for index, parts in enumerate(templates)], axis=1)

    def of_chunks(self) -> Ints:
        """Each chunk's own words, pairs and shapes; the words of its neighbours; and its place."""
        stem, shape, line = (_Shifted(one) for one in (self.stems, self.shapes, self.opens_line.astype(np.int64)))
        bags = (stem(0), _mixed(stem(0), stem(1)), _mixed(shape(0), line(0)), stem(-CHUNK), stem(CHUNK))
        padded = (np.pad(_mixed(index, bag), (0, self.chunks * CHUNK - self.size)) for index, bag in enumerate(bags))
        place = _mixed(9, np.sqrt(np.arange(self.chunks)).astype(np.int64))[:, None]
        slots: Ints = np.sort(np.hstack([*(one.reshape(self.chunks, CHUNK) for one in padded), place]) % SLOTS)
        slots[:, 1:][slots[:, 1:] == slots[:, :-1]] = UNUSED  # Each counts once.
        return slots


class _Shifted:
    def __init__(self, values: Ints) -> None:
        self._size, self._padded = len(values), np.pad(values, _PAD)

    def __call__(self, step: int) -> Ints:
        return self._padded[_PAD + step : _PAD + step + self._size]


def _hashes(word: str) -> tuple[int, int]:
    shape = re.sub(r"\d", "0", word.encode("ascii", "replace").decode())
    for pattern, letter in _SHAPES:
        shape = pattern.sub(letter, shape)
    stem = _LETTERS.sub("", word.lower().replace("ﬁ", "fi").replace("ﬂ", "fl")) or shape
    return zlib.crc32(stem.encode()), zlib.crc32(shape[:6].encode())


def _mixed(*parts: Ints | int) -> Ints:
    mixed = np.zeros(1, np.int64)
    for part in parts:
        mixed = (mixed * 1_000_003 + part + 7) * 1021 % 2_147_483_647
    return mixed


def _counts(keys: Ints) -> Ints:
    _, which, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return np.digitize(counts[which], (2, 3, 6)).astype(np.int64)
