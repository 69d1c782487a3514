"""Summaries whose numbers are labelled true or false: real ones, and chat-style ones with planted mistakes."""

import json
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

LABELS = Path(__file__).with_name("labels")
WEAK = "command"  # Cohere's model, most of whose numbers are wrong.


class Labelled(NamedTuple):
    """`labels` has None for a true number, and else the kind of mistake. With `rest_true`, other numbers are true."""

    source: str
    path: Path
    company: str
    text: str
    labels: dict[tuple[int, int], str | None]
    rest_true: bool = False


def read_lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def real_summaries(data):
    labels = defaultdict(dict)
    for one in read_lines(LABELS / "claims-dev.jsonl"):
        labels[one["id"], one["model"]][one["start"], one["end"]] = None if one["true"] else "false"
    for row in read_lines(data / "llm-summaries/summaries.jsonl"):
        if own := labels.get((row["id"], row["model"])):
            page = next(data.glob(f"llm-summaries/pages/{row['id']}.html*"))
            yield Labelled(row["model"], page, row["id"].split("_")[0].lstrip("0"), row["summary"], own)


def chat_summaries(data, split):
    for row in read_lines(LABELS / f"chat-{split}.jsonl"):
        labels = {(one["start"], one["end"]): one["kind"] for one in row["mistakes"]}
        company = row["file"].split("/")[1].lstrip("0")
        yield Labelled("chat", data / row["corpus"] / row["file"], company, row["summary"], labels, rest_true=True)


def outcomes(summary, numbers):
    """For each labelled number: its span, its kind of mistake or None, and what `check` made of it."""
    unlabelled = list(numbers)
    for (start, end), kind in summary.labels.items():
        own = [one for one in numbers if one.start < end and one.end > start]
        unlabelled = [one for one in unlabelled if one not in own]
        yield (start, end), kind, own
    for one in unlabelled if summary.rest_true else ():
        yield (one.start, one.end), None, [one]


class Tally:
    """How many numbers of each group there are, and how many of them are unsupported, called wrong and corrected."""

    def __init__(self):
        self.counts = defaultdict(Counter)

    def add(self, group, numbers):
        self.counts[group].update(
            numbers=1,
            unsupported=any(not one.supported for one in numbers),
            wrong=any(one.wrong for one in numbers),
            corrected=any(one.correction for one in numbers),
        )

    def rows(self):
        for group, counts in sorted(self.counts.items()):
            shares = (f"{counts[name] / counts['numbers']:.1%}" for name in ("unsupported", "wrong", "corrected"))
            yield [group, counts["numbers"], *shares]


HEADERS = ["", "numbers", "unsupported", "called wrong", "corrected"]


def groups_of(source, kind):
    """The rows of the table that a number counts in."""
    if source == "chat":
        return ["chat: true"] if kind is None else ["chat: false", f"chat: false, {kind}"]
    strength = "Command" if source == WEAK else "GPT-4 and Claude"
    return [f"real: true, {strength}"] if kind is None else ["real: false", f"real: false, {strength}"]
