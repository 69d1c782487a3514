"""What a note must never leave out: going-concern doubt, a covenant breach or default, a restatement.

An alert is the filing's own sentence, so it claims no more than that does.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from findsum.language.rules import Rules
from findsum.language.time import is_recent
from findsum.reading.quoting import antecedent, opens_leaning
from findsum.reading.reading import Reading
from findsum.reading.sentence import Sentence

RULES = Rules(__file__)


@dataclass(frozen=True, slots=True)
class _Matter:
    """Its rules are `name`, `name_unless_before` and `name_unless`."""

    name: str
    words: tuple[str, ...]  # A sentence must have one of these. Looking for them is quick.
    stays_true: bool = False  # Even where the sentence names only earlier years.
    in_risk_factors: bool = True
    waivable: bool = False
    lifted_by: str = ""  # The rule for a sentence anywhere that ends the matter.


_MATTERS = (
    _Matter("going_concern", ("going concern",), lifted_by="doubt_lifted"),
    _Matter("breach", ("covenant", "in compliance"), waivable=True),
    _Matter("default", ("in default",), stays_true=True, waivable=True),
    _Matter("restatement", ("restate",), in_risk_factors=False),
)
_PLACE_ORDER = ("liquidity", "roo", "mda", "notes", "item1A")
_LONGEST = 1200
_WAIVER_REACH = 3


def alerts(reading: Reading) -> Iterator[list[Sentence]]:
    """Yield each matter's plainest statement, with the sentence that it leans on and that of a waiver."""
    seen: set[Sentence] = set()
    for matter in _MATTERS:
        relevant = reading.sentences_with(*matter.words)
        found = [one for one in relevant if _asserts(one, matter)]
        if not found or (matter.lifted_by and any(RULES[matter.lifted_by].search(one.text) for one in relevant)):
            continue
        best = min(found, key=_awkwardness)
        before = antecedent(best) if _leans(best) else None
        run = [*([before] if before else []), best, *(_waiver(best) if matter.waivable else [])]
        if best not in seen:
            yield [one for one in run if one not in seen]
            seen.update(run)


def _asserts(sentence: Sentence, matter: _Matter) -> bool:
    text = sentence.text
    match = RULES[matter.name].search(text) if len(text) < _LONGEST else None
    if not match or RULES[f"{matter.name}_unless"].search(text):
        return False
    if sentence.place in ("item1A", "front") and not matter.in_risk_factors:
        return False
    recent = matter.stays_true or is_recent(text, sentence.reading.calendar)
    return recent and not RULES[f"{matter.name}_unless_before"].search(text[: match.start()].replace("May ", ""))


def _waiver(breach: Sentence) -> list[Sentence]:
    if "waive" in breach.text:
        return []
    sentences = breach.reading.sentences_in(breach.place)
    following = sentences[sentences.index(breach) + 1 :][:_WAIVER_REACH]
    return [one for one in following if one.heading is breach.heading and RULES.waiver.search(one.text)][:1]


def _leans(sentence: Sentence) -> bool:
    return opens_leaning(sentence.text) or RULES.sums_up.match(sentence.text) is not None


def _awkwardness(sentence: Sentence) -> tuple[bool, bool, bool, int]:
    rough = not 9 < len(sentence.quotable.split()) < 70
    rank = next((at for at, name in enumerate(_PLACE_ORDER) if sentence.place.startswith(name)), len(_PLACE_ORDER))
    return rough, _leans(sentence), bool(RULES.hypothetical.search(sentence.text)), rank
