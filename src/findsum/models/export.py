"""A dataset's selected inputs as JSON Lines, in a folder that stock `load_dataset` reads."""

import json
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass, replace
from itertools import zip_longest
from pathlib import Path
from typing import Any

import yaml

from findsum import __version__
from findsum.dataset.card_edits import CHECKSUMS_KEY, SEAL_KEY, recorded_checksum, renewed_card
from findsum.dataset.example import REFERENCE_WORDS
from findsum.dataset.previous import COLUMN, TRACK
from findsum.dataset.rows import Pair
from findsum.dataset.splits import SPLITS
from findsum.dataset.store import CARD, Dataset, split_card
from findsum.dataset.tokenised import is_selected, own_segments
from findsum.errors import FindsumError
from findsum.language.sentences import word_count
from findsum.models.draft.writer import write_draft
from findsum.models.neural.inputs import cell_pieces
from findsum.models.neural.targets import supported_target
from findsum.models.prompts import FACT_SHARE, brief_of, chat_messages
from findsum.models.summary import Summary
from findsum.records import Example
from findsum.selection import mmrg
from findsum.selection.document import Document
from findsum.selection.evaluation import rows_with_progress
from findsum.selection.selectors import Selectors
from findsum.storage.edits import SEAL, file_checksum, keep_if_changed
from findsum.storage.files import read_text, replacing, writing

FORMAT = 1

_FORMAT_KEY = "findsum_export"
_LABELS = {COLUMN: "Last year's section", "draft": "A draft, with this year's figures"}
_TUPLE_SHARE = 1 / 3  # Of CG's input, as in the paper's recipes.
_CARD = """
# FINDSum: selected inputs

Written by findsum, with the settings above. A summary is the reference that `findsum score` scores against, but with
`supported` those of the train split are cut. An input is only a selection from the report. So as the `sources` of the
number metrics, pass the `document` column of the dataset that this was exported from.
"""


@dataclass(frozen=True, slots=True)
class Export:
    """What to export. `input` is "text", "cg" or "facts", and `words` is the most that one input may have.

    With `supported`, a train row's summary is not the reference, but the part of it that the facts support.
    """

    section: str
    input: str
    words: int
    segments: bool
    chat: bool
    limit: int | None
    supported: bool = False


def export(dataset: Dataset, splits: Sequence[str], what: Export, selectors: Selectors, folder: Path) -> dict[str, int]:
    """Write a file for each split, in place of any earlier export, and return how many records each has."""
    if dataset.imported and what.input == "facts":
        raise FindsumError("the official release's cells have no sign or unit, so it has no facts; use --input cg")
    if what.supported and what.input != "facts":
        raise FindsumError("--supported goes with --input facts")
    rows = {split: rows_with_progress(dataset, what.section, split, what.limit) for split in splits}
    old_card, counts, checksums = _claim(folder), dict.fromkeys(rows, 0), {}
    previous = TRACK in dataset.filters
    with ExitStack() as written:  # No file takes its place until all are whole.
        card = written.enter_context(replacing(folder / CARD))
        for split, pairs in rows.items():
            partial = written.enter_context(replacing(folder / f"{split}.jsonl"))
            own = what if split == "train" else replace(what, supported=False)  # The others are for scoring.
            with partial.open("w", encoding="utf-8") as file:
                for record in (one for pair in pairs for one in records_of(pair, own, selectors, previous)):
                    file.write(json.dumps(record) + "\n")
                    counts[split] += 1
            checksums[f"{split}.jsonl"] = file_checksum(partial)
        for name in (f"{split}.jsonl" for split in SPLITS):
            keep_if_changed(folder / name, recorded_checksum(old_card, name) or checksums.get(name))
        with writing(folder / CARD):
            card.write_text(renewed_card(str(folder / CARD), old_card, _card(dataset, what, checksums)), "utf-8")
    for split in set(SPLITS) - set(rows):
        (folder / f"{split}.jsonl").unlink(missing_ok=True)
    return counts


def records_of(pair: Pair, what: Export, selectors: Selectors, previous: bool = False) -> Iterator[dict[str, Any]]:
    """Yield one record for a row, or one for each segment of its summary. `previous` adds last year's and the draft."""
    document, last_year = Document(pair.example), _last_year(pair) if previous else {}
    summaries = pair.reference_segments if what.segments else (pair.reference,)
    if what.input == "facts":
        brief = brief_of(document, selectors).within(what.words * FACT_SHARE, what.words)
        inputs = [brief.text] * len(summaries)
        summaries = tuple(supported_target(brief, one) for one in summaries) if what.supported else summaries
    else:
        inputs = _inputs(document, what, selectors)
    for number, (text, summary) in enumerate(zip(inputs, summaries, strict=True), 1):
        if what.segments:
            text = f"Part {number} of {len(summaries)}:\n{text}"
        record: dict[str, Any] = {"document": text, "summary": summary, **last_year}
        if what.chat:
            text += "".join(f"\n\n{_LABELS[name]}:\n{own}" for name, own in last_year.items())
            prompt = chat_messages(what.section, text, REFERENCE_WORDS[what.section] // len(summaries))
            record = {"messages": [*prompt, {"role": "assistant", "content": summary}]}
        yield record | {"id": pair.id, "section": what.section} | ({"segment": number} if what.segments else {})


def _last_year(pair: Pair) -> dict[str, str]:
    last = pair.previous_summary or ""
    return {COLUMN: last, "draft": Summary(tuple(write_draft(pair.example, pair.example.section, last, None))).text}


def _inputs(document: Document, what: Export, selectors: Selectors) -> list[str]:
    """Return the input of the whole summary, or that of each of its segments."""
    parts = range(1, len(selectors.mmrg) + 1)
    groups = [[part] for part in parts] if what.segments else [list(parts)]
    tuples = _tuples(document, selectors, what.words * _TUPLE_SHARE) if what.input == "cg" else ""
    words = what.words - word_count(tuples)
    texts = (_passages(document.example, selectors, group, words) for group in groups)
    return ["\n".join(filter(None, (*passages, tuples))) for passages in texts]


def _passages(example: Example, selectors: Selectors, parts: Sequence[int], words: int) -> list[str]:
    """Return MMRG's text for some segments of the summary, which take turns to choose."""
    if is_selected(example):
        rankings = [[segment.id for segment in own_segments(example, part)] for part in parts]
        rest = []
    else:
        rankings = [selectors.mmrg[part - 1] for part in parts]
        rest = [segment.id for segment in example.segments]  # For a filing that lacks the usual Items.
    in_turn = (one for rank in zip_longest(*rankings) for one in rank if one)
    return mmrg.select(example.segments, list(dict.fromkeys((*in_turn, *rest))), words)


def _tuples(document: Document, selectors: Selectors, words: float) -> str:
    """Return the best tuples that fit, in the order of the tables."""
    kept = []
    for piece in cell_pieces(document, selectors):
        if (words := words - word_count(piece.text)) < 0:
            break
        kept.append(piece)
    return " ".join(piece.text for piece in sorted(kept))


def _claim(folder: Path) -> str:
    """Make the folder, and return its card, if any. One that holds anything must be an earlier export."""
    if folder.is_file():
        raise FindsumError(f"{folder}: this is a file; name a folder with --output")
    folder.mkdir(parents=True, exist_ok=True)
    card = read_text(folder / CARD) if (folder / CARD).is_file() else ""
    if _FORMAT_KEY not in split_card(card)[0] and any(not path.name.startswith(".") for path in folder.iterdir()):
        raise FindsumError(f"{folder}: this folder holds files that `findsum export` did not make; change --output")
    return card


def _card(dataset: Dataset, what: Export, checksums: dict[str, str]) -> str:
    files = [{"split": Path(name).stem, "path": name} for name in checksums]
    header = {
        SEAL_KEY: SEAL,
        _FORMAT_KEY: FORMAT,
        "findsum_version": __version__,
        "settings": asdict(what) | ({"rows": list(dataset.filters)} if dataset.filters else {}),
        CHECKSUMS_KEY: checksums,
        "configs": [{"config_name": "default", "data_files": files}],
    }
    return f"---\n{yaml.safe_dump(header, sort_keys=False)}---\n{_CARD}"
