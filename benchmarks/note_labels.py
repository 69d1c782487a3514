"""The labels of key points and of sentences, matched to the filings that they are of.

They hold none of a filing's words. Run this to write the points of one split with their phrases, as `checks/points`
reads them: python benchmarks/note_labels.py DATA test > points.jsonl
"""

import argparse
import json
import re
from collections import defaultdict
from functools import cache
from hashlib import sha1
from pathlib import Path

from claims_data import LABELS, read_lines

import findsum
from findsum.dataset.example import make_example
from findsum.reading.reading import Reading
from findsum.records import MDA_PLACES


def letters(text):
    return re.sub(r"[^a-z0-9]", "", text.lower())


def digest(text):
    return sha1(letters(text).encode()).hexdigest()[:10]


def fingerprint(phrase):
    """Return what finds a phrase again: its first two letters, its length and its digest."""
    return f"{letters(phrase)[:2]}:{len(letters(phrase))}:{digest(phrase)}"


def _phrase(mark, text):
    start, length, wanted = mark.split(":")
    found = (text[one.start() : one.start() + int(length)] for one in re.finditer(f"(?={start})", text))
    return next((one for one in found if sha1(one.encode()).hexdigest()[:10] == wanted), None)


def read_filing(path):
    return findsum.read_filing(path)


@cache
def reading_of(path):
    return Reading(make_example(read_filing(path), "roo", None))


def points_of(data, split):
    """Return each labelled filing's points, by its path. A phrase that the parser no longer gives is left out."""
    found = defaultdict(list)
    for row in read_lines(LABELS / f"points-{split}.jsonl"):
        path = data / row["corpus"] / row["file"]
        text = letters(
            " ".join(one.text for one in reading_of(path).example.segments if one.place.startswith(MDA_PLACES))
        )
        for point in row["points"]:
            phrases = [phrase for mark in point["evidence"] if (phrase := _phrase(mark, text))]
            found[path].append({"corpus": row["corpus"], "file": row["file"], **point, "evidence": phrases})
    return found


def labelled_sentences(data, split):
    """Yield each sentence with its label: its kind's initial, what it leans on (0 to 2), and its worth (0 to 3)."""
    for row in read_lines(LABELS / f"sentences-{split}.jsonl"):
        labels = row["labels"]
        for sentence in reading_of(data / row["corpus"] / row["file"]).sentences:
            if label := labels.pop(digest(sentence.text), None):
                yield sentence, label


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds edgar/ and edgar-10q/")
    parser.add_argument("split", choices=("train", "validation", "test"))
    options = parser.parse_args()
    for points in points_of(options.data, options.split).values():
        for point in points:
            print(json.dumps({"point": "", **point}))
