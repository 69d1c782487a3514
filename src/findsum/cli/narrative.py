"""Extract the narrative of a UK annual report: one passage, of at most 1,000 words."""

import argparse
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Any

from findsum.cli.output import for_each_file
from findsum.errors import FindsumError
from findsum.models.narrative.loading import DEFAULT_NAME, load_extractor
from findsum.storage.edits import checksum, keep_if_changed
from findsum.storage.files import read_text, write_atomically, writing

_MARK = ".findsum.submission"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a PDF or a text file")
    parser.add_argument(
        "--model",
        default=DEFAULT_NAME,
        help="%(default)s (the default), a file from `findsum fit narrative`, or a checkpoint's folder or Hub id",
    )
    parser.add_argument("--revision", help="a branch, tag or commit of a checkpoint on the Hub")
    parser.add_argument(
        "--submission", type=Path, metavar="FOLDER", help="write the passages there, as FNS submission files"
    )
    parser.add_argument("--format", choices=("text", "json"), default="text")


def run(options: argparse.Namespace) -> int:
    extractor = load_extractor(options.model, revision=options.revision)
    if options.submission:
        _claim(options.submission, options.files)

    def work(path: str) -> str | dict[str, Any]:
        found = extractor.extract(path)
        if options.submission:
            _submit(options.submission / _file_name(path), f"{found.text}\n".encode(errors="replace"))
        if options.format == "json":
            return asdict(found)
        unit, (first, last) = ("page", found.pages) if found.pages else ("line", found.lines)
        place = f"{unit} {first:,}" if first == last else f"{unit}s {first:,} to {last:,}"
        title = f"{path}: {place}, {found.words[1] - found.words[0] + 1:,} words"
        return title if options.submission else f"{title}\n\n{found.text}"

    return for_each_file(options.files, options.format, work)


def _file_name(path: str) -> str:
    """The task's scorer, ROUGE 2.0, reads a name as the report's id, an underscore, and the system."""
    return f"{Path(path).stem.replace('_', '-')}_findsum.txt"


def _submit(path: Path, data: bytes) -> None:
    """Write a passage. It has no room for a seal, so the folder's mark lists the checksums."""
    mark = path.with_name(_MARK)
    recorded = {line.partition(" ")[2]: line.partition(" ")[0] for line in read_text(mark).splitlines()}
    keep_if_changed(path, recorded.get(path.name, checksum([data])))
    write_atomically(path, data)
    with writing(mark), mark.open("a", encoding="utf-8", errors="replace") as file:
        file.write(f"{checksum([data])} {path.name}\n")


def _claim(folder: Path, paths: list[str]) -> None:
    name, count = Counter(_file_name(path).lower() for path in set(paths)).most_common(1)[0]
    if count > 1:
        raise FindsumError(f"two of the reports would both be written to {name}; rename one")
    if folder.exists() and not (folder / _MARK).exists() and (folder.is_file() or any(folder.iterdir())):
        raise FindsumError(f"{folder}: this holds files that findsum did not make; choose another --submission")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _MARK).touch()
