"""Each sentence of last year's section, and what takes its place this year."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from findsum.language.lexicon import CAUSE, COMPARES
from findsum.models.draft import filling
from findsum.models.draft.own_words import OwnWords
from findsum.models.draft.standing import Standing
from findsum.models.draft.ties import Tie, Ties
from findsum.models.draft.twins import Twins
from findsum.models.draft.years import Years
from findsum.models.summary import GapKind, Text, gap, join, quoted
from findsum.reading.quoting import opens_leaning
from findsum.reading.sentence import Sentence

# Tuned on train and validation companies.
_TWIN = 0.45
_SAME_WORDS = 0.9

Outcome = Literal["rolled", "quoted", "kept", "rewritten", "gap"]


@dataclass(frozen=True, slots=True)
class Line:
    """`text` is this year's, with a gap for whatever of `previous` it leaves out. By its `outcome`, it is:

    rolled: last year's words with this year's figures; quoted: this year's own, from elsewhere in the filing;
    kept: last year's, as it was; rewritten: other sentences on last year's items; gap: nothing.
    """

    previous: Sentence
    outcome: Outcome
    text: Text
    ties: tuple[Tie, ...] = ()

    @property
    def is_whole(self) -> bool:
        return self.outcome in ("kept", "quoted")


class Roller:
    def __init__(self, years: Years) -> None:
        self._sentences, self._now = years.sentences, years.now.reading
        self._twins = Twins(one for one in self._now.sentences if not one.is_footnote)
        self._earlier, self._ties = Twins(years.sentences), Ties(years, self._twins)
        self._standing, self._used = Standing(years, self._ties), set[str]()
        self._carried: dict[Sentence | None, Sentence] = {}  # What `_history` put in a sentence's place.
        self.own_words = OwnWords(self._now)

    def lines(self) -> list[Line]:
        """Return a line for each of last year's sentences, in order."""
        found: dict[Sentence | None, Line] = {}
        for sentence in self._sentences:
            lead, before = found.get(sentence.lead_in), found.get(sentence.previous)
            if sentence.is_footnote or not any(map(str.isalpha, sentence.text)):
                line = Line(sentence, "gap", gap("table", sentence.text))
            elif lead and not lead.is_whole and CAUSE.search(lead.previous.text):
                line = self._in_part(sentence, list(self._ties.of(sentence).values()), None, "reason")
            else:
                line = self._line(sentence, before)
            found[sentence] = self._explained(line, before)
        return list(found.values())

    def _line(self, sentence: Sentence, before: Line | None) -> Line:
        ties = self._ties.of(sentence) if sentence.claims else {}
        rolled = filling.filled(sentence, ties, self._now.calendar) if ties and not sentence.is_fragment else None
        if not rolled or rolled.rest:
            if history := self._history(sentence):
                return Line(sentence, "kept", history)
            twin = self._twin(sentence, before)
            if twin and (not rolled or all(one.text in twin.text for one in rolled.text.numbers)):
                self._used.add(twin.text)
                self.own_words.note(ties.values())
                return Line(sentence, "quoted", quoted(twin.text, twin.segment), tuple(ties.values()))
        if not rolled and (kept := self._standing.kept(sentence, before is not None and not before.is_whole)):
            return Line(sentence, "kept", kept)
        rest = rolled.rest if rolled else sentence.text
        is_a_reason = CAUSE.search(rest) or sentence.kind == "cause"
        kind: GapKind = "reason" if is_a_reason else "figure" if len(ties) < len(sentence.claims) else "statement"
        return self._in_part(sentence, list(ties.values()), rolled, kind)

    def _in_part(self, sentence: Sentence, ties: Sequence[Tie], rolled: filling.Filled | None, kind: GapKind) -> Line:
        """Return what was rolled forward of the sentence, then our words on its other facts, and a gap for the rest."""
        done = rolled.ties if rolled else ()
        self.own_words.note(done)
        told = {one.new.place for one in done if one.new.measure == "level"}
        ours = self.own_words.on([one for one in ties if one not in done and one.new.place not in told])
        if not (rolled or ours or ties):
            ours = self.own_words.on_subject(sentence)
        words = join(" ", [rolled.text, *ours] if rolled else ours)
        if rest := rolled.rest if rolled else sentence.text:
            words += gap(kind, f"… {rest}" if rolled else rest)
        return Line(sentence, "rolled" if rolled else "rewritten" if ours else "gap", words, tuple(ties))

    def _explained(self, line: Line, before: Line | None) -> Line:
        """Return the line with what this year's filing shows of why its item moved, before the gap for the reason."""
        gaps, is_next = line.text.gaps, before and before.previous.paragraph == line.previous.paragraph
        told = line if line.text.text else before if is_next else None
        if not (
            gaps and gaps[0].kind == "reason" and told and told.outcome == "rolled" and COMPARES.search(told.text.text)
        ):
            return line
        items = {self.own_words.item_of(one) for one in told.ties}
        item = items.pop() if len(items) == 1 and told.ties[0].new.years_back == {0} else None
        if not (item and (reason := self.own_words.reason(item)).text) or reason.text in self._used:
            return line
        self._used.add(reason.text)
        if {one.text for one in reason.numbers} & {one.text for one in told.text.numbers}:
            return replace(line, outcome="quoted", text=reason) if line is told else line
        words = join(" ", (replace(line.text, gaps=()), reason)) + gap("reason", gaps[0].previous)
        return replace(line, outcome=line.outcome if line is told else "rewritten", text=words)

    def _twin(self, sentence: Sentence, before: Line | None) -> Sentence | None:
        """Return this year's own version of the sentence, if the rest of its filing has one that can stand here."""
        for likeness, twin in self._twins.of(sentence, _TWIN):
            is_whole = twin.text.endswith(".") and twin.text[0].isupper()
            is_misdated = twin.period.named is None and (twin.period.implied or sentence.period.years_back)
            follows = before is not None and twin.previous is not None and before.text.text == twin.previous.text
            if twin.text in self._used or not is_whole or is_misdated or (opens_leaning(twin.text) and not follows):
                continue
            is_particular = twin.claims or sentence.claims or twin.kind in ("result", "cause")
            leans = likeness < _SAME_WORDS and twin.leans_on and not follows
            if not (is_particular and (leans or set(twin.scope) != set(sentence.scope))):
                return twin
        return None

    def _history(self, sentence: Sentence) -> Text | None:
        """Where the section goes on to an earlier year, return what it said of the year after, which is now as old."""
        lead = self._carried.get(sentence.previous) if sentence.position else None
        if lead and lead.following and lead.following.position:
            twin: Sentence | None = lead.following
        else:
            years_back, lead = sentence.period.named, None
            alike = (one for _, one in self._earlier.of(sentence, _TWIN) if one.scope == sentence.scope)
            twin = next((one for one in alike if one.period.named == years_back - 1), None) if years_back else None
        text = self._standing.history(twin, goes_on=lead is not None) if twin and twin.text not in self._used else None
        if twin and text:
            self._used.add(twin.text)
            self._carried[sentence] = twin
        return text
