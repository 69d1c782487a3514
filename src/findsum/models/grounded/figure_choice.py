"""Which lines a note gives, and which of each line's figures."""

import re
from collections import defaultdict
from dataclasses import dataclass

from findsum.models.grounded.topics import topic_of_line
from findsum.selection.document import Document
from findsum.selection.figures import Figure, Form
from findsum.selection.lines import Line
from findsum.selection.vocabulary import Floats

# A figure is given when the chance that management would give it is above this. Tuned on the validation split.
THRESHOLDS = {"roo": 0.2, "liquidity": 0.2}
_ALWAYS = {
    "roo": (r"net (?:income|loss|earnings)",),
    "liquidity": (r"cash\b(?! paid)", r"net cash provided by operating"),
}


@dataclass(frozen=True, slots=True)
class Choice:
    line: Line
    topic: str
    told: dict[str, Figure]
    gain: float
    essential: bool


def choose_figures(document: Document, chances: Floats) -> list[Choice]:
    """Every line that has a place in the note, best first. Those with a gain above 0 are worth their words."""
    section = document.example.section
    threshold = THRESHOLDS[section]
    essential = _essential(document)
    choices = []
    for line, options in _in_one_form(document.figures, chances).items():
        if not (topic := topic_of_line(section, line)):
            continue
        kinds = {kind for kind, (_, chance) in options.items() if chance > threshold}
        names = line.names or ("", "")
        if line.name.activity and section == "liquidity":
            kinds = {kind for kind in kinds & {"current", "prior"} if options[kind][0].amount} or {"current"}
        else:
            kinds |= {"current"} | ({"prior"} if names[0] != names[1] or not line.current.amount else set())
            kinds -= set() if "share" in kinds else {"prior_share"}
            kinds -= set() if line.prior and line.prior.amount and abs(line.prior.amount) != abs(line.current.amount) else {"prior"}
        told = _told_apart({kind: options[kind][0] for kind in kinds}, document.figures)
        gain = sum(options[kind][1] - threshold for kind in sorted(kinds))
        choices.append(Choice(line, topic, told, gain, line in essential))
    return sorted(choices, key=lambda choice: (not choice.essential, -choice.gain))


def _essential(document: Document) -> list[Line | None]:
    lines, section = document.accounts.lines, document.example.section
    stated = [line for line in lines if line.statement != "other" and not line.name.activity and line.unit == "money"]
    found = [next((line for line in stated if re.match(pattern, line.name.plus)), None) for pattern in _ALWAYS[section]]
    return [*found, document.accounts.revenue if section == "roo" else None]


def _in_one_form(figures: list[Figure], chances: Floats) -> dict[Line, dict[str, tuple[Figure, float]]]:
    """A note writes like sizes alike, in the form that the company itself is likeliest to use."""
    support: dict[tuple[int, Form], float] = defaultdict(float)
    for figure, chance in zip(figures, chances.tolist(), strict=True):
        support[figure.band, figure.form] += chance**2
    best: dict[Line, dict[str, tuple[Figure, float]]] = defaultdict(dict)
    for figure, chance in zip(figures, chances.tolist(), strict=True):
        rival = best[figure.line].get(figure.kind)
        if not rival or support[figure.band, figure.form] > support[figure.band, rival[0].form]:
            best[figure.line][figure.kind] = figure, chance
    return best


def _told_apart(told: dict[str, Figure], figures: list[Figure]) -> dict[str, Figure]:
    """Where rounding makes the two years look the same, both get more digits."""
    if "prior" not in told or "current" not in told or (told["current"].number, told["current"].form) != (told["prior"].number, told["prior"].form):
        return told
    forms = {(figure.kind, figure.form): figure for figure in figures if figure.line is told["current"].line}
    for form in sorted({form for _, form in forms}, key=lambda form: -form.step):
        now, then = forms.get(("current", form)), forms.get(("prior", form))
        if now and then and now.number != then.number and form.step < told["current"].form.step:
            return told | {"current": now, "prior": then}
    return told
