"""The FNS shared task's folders: `annual_reports/<id>.txt`, and `gold_summaries/<id>_<k>.txt`."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from findsum.errors import FindsumError
from findsum.filings.uk_reports import MAX_TEXT_BYTES, Report, read_report
from findsum.storage.files import decode, read_text

_OPENING_WORDS = 25


@dataclass(frozen=True, slots=True)
class Gold:
    """`start` counts the report's words before it. A continuous one is in the report as one run of words.

    Where the report ends before the summary does, `continuous` speaks of the part that is there, and `whole` is false.
    """

    number: int
    words: list[str]
    start: int | None
    continuous: bool
    whole: bool

    @property
    def text(self) -> str:
        return " ".join(self.words)


@dataclass(frozen=True, slots=True)
class Summarized:
    id: str
    report: Report
    golds: tuple[Gold, ...]


@dataclass(frozen=True, slots=True)
class Fns:
    folder: Path
    golds: dict[str, list[Path]]  # By the report's id.

    def read(self, name: str) -> Summarized:
        report = read_report(self.folder / "annual_reports" / f"{name}.txt")
        flat = f" {' '.join(report.text.split())} "
        texts = ((int(path.stem.rpartition("_")[2]), read_text(path, MAX_TEXT_BYTES)) for path in self.golds[name])
        return Summarized(name, report, tuple(_located(number, text.split(), flat) for number, text in texts))

    def digest(self) -> str:
        paths = sorted(self.folder.glob("annual_reports/*.txt")) + [one for own in self.golds.values() for one in own]
        digest = hashlib.sha256()
        for path in paths:
            digest.update(path.name.encode(errors="replace") + path.read_bytes())
        return digest.hexdigest()[:16]


def open_fns(folder: Path, split: str) -> Fns:
    """`folder` is one split's, or holds `split` ("training" or "validation") as the shared task's does."""
    folder = folder / split if (folder / split).is_dir() else folder
    golds: dict[str, list[Path]] = defaultdict(list)
    for path in sorted(folder.glob("gold_summaries/*.txt")):
        if (name := re.fullmatch(r"([^.].*)_[0-9]{1,3}", path.stem)) and _has_text(path):
            golds[name[1]].append(path)
    reports = filter(_has_text, sorted(folder.glob("annual_reports/*.txt")))
    if not (found := {path.stem: golds[path.stem] for path in reports if path.stem in golds}):
        raise FindsumError(f"{folder}: no FNS {split} data here; it needs annual_reports/ and gold_summaries/")
    return Fns(folder, found)


def _has_text(path: Path) -> bool:
    """A few of the shared task's files hold only white space, or what a PDF's broken font gave."""
    text = decode(path.read_bytes()) if path.stat().st_size <= MAX_TEXT_BYTES else "too large to read"
    return bool(text and text.strip())


def overlap_score(gold: Gold, golds: Sequence[Gold]) -> float:
    """The paper's: the words that it shares with each of the others, as a share of its own."""
    own = set(gold.words)
    return sum(len(own.intersection(other.words)) for other in golds if other is not gold) / max(1, len(own))


def _located(number: int, words: list[str], flat: str) -> Gold:
    text, opening = f" {' '.join(words)} ", f" {' '.join(words[:_OPENING_WORDS])} "
    if words and (at := flat.find(text)) >= 0:
        return Gold(number, words, flat.count(" ", 0, at), True, True)
    # A running header can open several summaries, so the opening alone does not settle the place.
    places = [found.start() for found in re.finditer(re.escape(opening), flat)] if words else []
    at = next((one for one in places if len(flat) - one < len(text) and text.startswith(flat[one:-2])), -1)
    start = flat.count(" ", 0, at if at >= 0 else places[0]) if places else None
    return Gold(number, words, start, at >= 0, False)
