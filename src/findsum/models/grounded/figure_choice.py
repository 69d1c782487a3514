"""Which lines a note gives, and which of each line's figures."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from findsum.facts.figures import Figure
from findsum.facts.formatting import Form
from findsum.facts.items import LineItem
from findsum.models.grounded.topics import topic_of_line
from findsum.selection.document import Document
from findsum.selection.vocabulary import Floats

# About how many numbers a reference shares with the input, beyond the figures.
# Tuned on held-out companies, none from test.
OTHER_NUMBERS = {"roo": 15.0, "liquidity": 0.0}

_LEADING_LINES = 12
_EACH_FURTHER = 0.7
_LEAST_WORTH = 0.2


@dataclass(frozen=True, slots=True)
class Choice:
    item: LineItem
    topic: str
    told: dict[str, Figure]
    gain: float
    essential: bool
    every: dict[str, Figure]  # All that could be told.


def choose_figures(document: Document, chances: Floats, in_full: bool) -> tuple[list[Choice], float]:
    """Every line that has a place in the note, best first, and the chance above which a number is worth giving.

    Lines with a gain above 0 are worth their words. `in_full` gives the leading lines with both years and their change.
    """
    section, essential = document.example.section, _essential(document)
    options = {
        line: kinds for line, kinds in _in_one_form(document.figures, chances).items() if topic_of_line(section, line)
    }
    threshold = _threshold(
        [chance for kinds in options.values() for _, chance in kinds.values()], OTHER_NUMBERS[section]
    )
    leading = _leading(options, section) if in_full else []
    choices = []
    for line, own in options.items():
        likely = {kind for kind, (_, chance) in own.items() if chance > threshold}
        if line.name.activity and section == "liquidity":
            kinds = {kind for kind in likely & {"current", "prior"} if own[kind][0].amount} or {"current"}
        else:
            kinds = _tellable(
                line,
                own,
                ({"current", "prior", "growth"} | likely) & own.keys() if in_full else likely,
                line in essential,
            )
        gain = sum(own[kind][1] - (0 if line in leading else threshold) for kind in sorted(kinds))
        told = _told_apart({kind: own[kind][0] for kind in kinds}, document.figures)
        every = _told_apart({kind: figure for kind, (figure, _) in own.items()}, document.figures)
        choices.append(Choice(line, topic_of_line(section, line) or "", told, gain, line in essential, every))
    return sorted(
        choices, key=lambda choice: (not choice.essential, (*leading, choice.item).index(choice.item), -choice.gain)
    ), threshold


def expected_share(choice: Choice, chances: Mapping[Figure, float]) -> float:
    """Return the share of its told figures that the reference is expected to have."""
    return fmean([chances[figure] for figure in choice.told.values()] or [0])


def _leading(options: dict[LineItem, dict[str, tuple[Figure, float]]], section: str) -> list[LineItem]:
    """The likeliest lines, and not too many of one topic."""
    by_topic: dict[str | None, list[LineItem]] = defaultdict(list)
    worth = {}
    for line in sorted(options, key=lambda line: -sum(chance for _, chance in options[line].values())):
        peers = by_topic[topic_of_line(section, line)]
        worth[line] = sum(chance for _, chance in options[line].values()) * _EACH_FURTHER ** len(peers)
        peers.append(line)
    return [
        line for line in sorted(worth, key=lambda line: -worth[line])[:_LEADING_LINES] if worth[line] > _LEAST_WORTH
    ]


def _threshold(chances: list[float], others: float) -> float:
    """NS is 2 * hits / (numbers given + numbers wanted). A number raises it if its chance is above half of NS."""
    expected = np.cumsum(sorted(chances, reverse=True) or [0.0])
    return max(0.05, float((expected / (np.arange(1, len(expected) + 1) + expected[-1] + others)).max()))


def _tellable(line: LineItem, own: dict[str, tuple[Figure, float]], kinds: set[str], essential: bool) -> set[str]:
    """The likely figures, with what they need to make a sentence."""
    names = line.names or ("", "")
    if names[0] != names[1] or not line.current.amount:
        return {"current", "prior"}
    if not line.prior or not line.prior.amount or abs(line.prior.amount) == abs(line.current.amount):
        return {"current"}
    if re.match(r"net (?:in|de)crease", names[0]):
        return {"current", "prior"}  # "The net decrease increased 5%" hides more than it says.
    shares = {own[kind][0].number for kind in kinds & {"share", "prior_share"}}
    if "share" not in kinds or len(shares) < len(kinds & {"share", "prior_share"}):
        kinds = kinds - {"share", "prior_share"}  # "14%, compared to 14%" says nothing.
    comparisons = [kind for kind in ("prior", "change", "growth") if kind in own]
    if essential and line.statement == "income" and kinds.isdisjoint(comparisons):
        kinds = kinds | {max(comparisons, key=lambda kind: own[kind][1])}
    if essential or "prior" in kinds or kinds.isdisjoint(("change", "growth")):
        kinds = kinds | {"current"}
    return kinds


def _essential(document: Document) -> list[LineItem]:
    accounts = document.accounts
    found = [item for item in accounts.items if item.concept and item.concept.essential == document.example.section]
    return [item for item in found if item.statement != "other" and not item.scope]


def _in_one_form(figures: list[Figure], chances: Floats) -> dict[LineItem, dict[str, tuple[Figure, float]]]:
    """A note writes like sizes alike, in the form that the company itself is likeliest to use."""
    support: dict[tuple[int, Form], float] = defaultdict(float)
    for figure, chance in zip(figures, chances.tolist(), strict=True):
        support[figure.band, figure.form] += chance**2
    best: dict[LineItem, dict[str, tuple[Figure, float]]] = defaultdict(dict)
    for figure, chance in zip(figures, chances.tolist(), strict=True):
        rival = best[figure.item].get(figure.kind)
        if not rival or support[figure.band, figure.form] > support[figure.band, rival[0].form]:
            best[figure.item][figure.kind] = figure, chance
    return best


def _told_apart(told: dict[str, Figure], figures: list[Figure]) -> dict[str, Figure]:
    """Where rounding makes the two years look the same, both get more digits."""
    if (
        "prior" not in told
        or "current" not in told
        or (told["current"].number, told["current"].form) != (told["prior"].number, told["prior"].form)
    ):
        return told
    forms = {(figure.kind, figure.form): figure for figure in figures if figure.item is told["current"].item}
    for form in sorted({form for _, form in forms}, key=lambda form: -form.step):
        now, then = forms.get(("current", form)), forms.get(("prior", form))
        if now and then and now.number != then.number and form.step < told["current"].form.step:
            return told | {"current": now, "prior": then}
    return told
