"""Each sentence of last year's section, and what takes its place this year."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from findsum.language.lexicon import CAUSE, COMPARES
from findsum.language.terms import GENERIC
from findsum.models.draft import filling
from findsum.models.draft.own_words import OwnWords
from findsum.models.draft.standing import RULES, Standing, stands_whole
from findsum.models.draft.ties import Tie, Ties
from findsum.models.draft.twins import Twins, name_other_things
from findsum.models.draft.years import Years
from findsum.models.summary import GapKind, Text, gap, join, quoted
from findsum.reading.quoting import opens_leaning
from findsum.reading.sentence import Sentence

# Tuned on train and validation companies.
_TWIN = 0.45
_NEAR_TWIN = 0.7  # To displace a sentence that could stand as it is.
_SAME_WORDS = 0.9
_AS_ALIKE = 0.02

_DIGITS = re.compile(r"\d+")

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
        self._tied = {one: self._ties.of(one) if one.claims and not one.is_footnote else {} for one in years.sentences}
        self._rolled = {
            one: filling.filled(one, ties, self._now.calendar)
            for one, ties in self._tied.items()
            if ties and not (one.is_fragment or (one.lead_in and CAUSE.search(one.lead_in.text)))
        }
        self.own_words = OwnWords(self._now)

    def lines(self) -> list[Line]:
        """Return a line for each of last year's sentences, in order."""
        found: dict[Sentence | None, Line] = {}
        for one in filter(None, self._rolled.values()):
            self.own_words.note(one.ties)  # First, so that no sentence of ours tells what a later one does.
        for sentence in self._sentences:
            lead, before = found.get(sentence.lead_in), found.get(sentence.previous)
            if sentence.is_footnote or not any(map(str.isalpha, sentence.text)):
                line = Line(sentence, "gap", gap("table", sentence.text))
            elif lead and not lead.is_whole and CAUSE.search(lead.previous.text):
                line = self._in_part(sentence, list(self._tied[sentence].values()), None, "reason")
            else:
                line = self._line(sentence, before)
            found[sentence] = self._explained(line, before)
        return list(found.values())

    def _line(self, sentence: Sentence, before: Line | None) -> Line:
        ties, rolled = self._tied[sentence], self._rolled.get(sentence)
        kept = None if rolled else self._standing.kept(sentence, before is not None and not before.is_whole)
        if not rolled or rolled.rest:
            if history := self._history(sentence):
                return Line(sentence, "kept", history)
            twin = self._twin(sentence, before, _NEAR_TWIN if kept and not sentence.claims else _TWIN)
            if twin and (not rolled or all(one.text in twin.text for one in rolled.text.numbers)):
                self._used.add(twin.text)
                self.own_words.note(ties.values())
                self.own_words.follow(ties.values())
                return Line(sentence, "quoted", quoted(twin.text, twin.segment), tuple(ties.values()))
        if kept and (kept.gaps or not (kept.text in self._used or self._has_changed(sentence))):
            self._used.add(kept.text)
            return Line(sentence, "kept", kept)
        rest = rolled.rest if rolled else sentence.text
        is_a_reason = CAUSE.search(rest) or sentence.kind == "cause"
        kind: GapKind = "reason" if is_a_reason else "figure" if len(ties) < len(sentence.claims) else "statement"
        return self._in_part(sentence, list(ties.values()), rolled, kind)

    def _in_part(self, sentence: Sentence, ties: Sequence[Tie], rolled: filling.Filled | None, kind: GapKind) -> Line:
        """Return what was rolled forward of the sentence, then our words on its other facts, and a gap for the rest."""
        done = rolled.ties if rolled else ()
        self.own_words.follow(done)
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
        gaps, is_next = line.text.gaps, before and before.previous.heading is line.previous.heading
        told = line if line.text.text else before if is_next else None
        if not (gaps and gaps[0].kind == "reason" and told and told.ties and told.outcome != "kept"):
            return line
        item, year = self.own_words.item_of(told.ties[0]), min(told.ties[0].new.years_back)
        others = {self.own_words.item_of(one) for one in told.ties if not one.claim.subordinate} - {item, None}
        if not item or year or others or CAUSE.search(told.text.text) or not self.own_words.has_told(item):
            return line
        reason = self.own_words.quoted_reason(item)
        if reason.text in self._used:
            return line
        if reason.text:
            self._used.add(reason.text)
        else:
            is_dated = line is not told and any(not one.relative for one in line.previous.wording.mentions)
            is_dated |= not COMPARES.search(told.text.text)
            reason = self.own_words.parts_that_moved(item, is_dated)
        if not reason.text:
            return line
        if {one.text for one in reason.numbers} & {one.text for one in told.text.numbers}:
            return replace(line, outcome="quoted", text=reason) if line is told else line
        words = join(" ", (replace(line.text, gaps=()), reason)) + gap("reason", gaps[0].previous)
        return replace(line, outcome=line.outcome if line is told else "rewritten", text=words)

    def _twin(self, sentence: Sentence, before: Line | None, least: float) -> Sentence | None:
        """Return this year's own version of the sentence, if the rest of its filing has one that can stand here."""
        found = self._twins.of(sentence, least)
        for likeness, twin in sorted(found, key=lambda pair: _rank(pair[1], sentence, before)):
            is_whole = twin.text.endswith(".") and twin.text[0].isupper() and stands_whole(twin.text)
            is_misdated = twin.period.named is None and (twin.period.implied or sentence.period.years_back)
            follows = _follows(twin, before)
            if not follows and (_points_elsewhere(twin, sentence) or _has_rivals(twin, likeness, found)):
                continue
            if twin.text in self._used or not is_whole or is_misdated or (opens_leaning(twin.text) and not follows):
                continue
            is_particular = twin.claims or sentence.claims or twin.kind in ("result", "cause")
            leans = likeness < _SAME_WORDS and twin.leans_on and not follows
            if not (is_particular and (leans or set(twin.scope) != set(sentence.scope))):
                return twin
        return None

    def _has_changed(self, sentence: Sentence) -> bool:
        """Whether this year's filing has its words only with other numbers."""
        numbers = [_DIGITS.findall(one.text) for _, one in self._twins.of(sentence, _NEAR_TWIN)]
        return bool(sentence.quantities and numbers) and _DIGITS.findall(sentence.text) not in numbers

    def _history(self, sentence: Sentence) -> Text | None:
        """Where the section goes on to an earlier year, return what it said of the year after, which is now as old."""
        lead = self._carried.get(sentence.previous) if sentence.position else None
        if lead and lead.following and lead.following.position:
            twin: Sentence | None = lead.following
        else:
            years_back, lead = sentence.period.named, None
            alike = (one for _, one in self._earlier.of(sentence, _TWIN) if one.scope == sentence.scope)
            twin = next((one for one in alike if one.period.named == years_back - 1), None) if years_back else None
        if not twin or twin.text in self._used:
            return None
        self._carried[sentence] = twin
        if text := self._standing.history(twin, goes_on=lead is not None and lead.text in self._used):
            self._used.add(twin.text)
        return text


def _follows(twin: Sentence, before: Line | None) -> bool:
    """Whether the draft has just given the sentence that stands before it in the filing."""
    return before is not None and twin.previous is not None and before.text.text == twin.previous.text


def _rank(twin: Sentence, sentence: Sentence, before: Line | None) -> tuple[bool, bool, bool]:
    """Return a key that puts first a result of the right year, then what runs on, then the very same words."""
    is_of_another_year = sentence.kind in ("result", "cause") and twin.period.named != sentence.period.named
    return is_of_another_year, not _follows(twin, before), twin.text != sentence.text


def _points_elsewhere(twin: Sentence, sentence: Sentence) -> bool:
    """Whether it is a cross-reference on another subject, or on none. All of them have nearly the same words."""
    subjects = [one.wording.terms - GENERIC for one in (twin, sentence)]
    return bool(
        RULES.cross_reference.search(twin.text) and (subjects[0] != subjects[1] or RULES.no_subject.match(twin.text))
    )


def _has_rivals(twin: Sentence, likeness: float, found: Sequence[tuple[float, Sentence]]) -> bool:
    """Whether the filing says the same with other numbers, as it does of each of several loans."""
    alike = (one for own, one in found if abs(own - likeness) < _AS_ALIKE and one.period.named == twin.period.named)
    return any(
        _DIGITS.findall(one.text) != _DIGITS.findall(twin.text)
        and not name_other_things(one, twin)
        and one.scope == twin.scope
        for one in alike
    )
