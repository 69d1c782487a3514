"""Last year's sentences that stay as they are: definitions and policies, and history that dates itself."""

from collections.abc import Mapping
from functools import cached_property

from findsum.checking.evidence import Evidence
from findsum.language import lexicon
from findsum.language.rules import Rules
from findsum.language.sentences import tokens
from findsum.models.draft import filling
from findsum.models.draft.ties import Ties
from findsum.models.draft.years import Years, later_dates
from findsum.models.grounded.alerts import alerts
from findsum.models.summary import Text, gap
from findsum.reading.claims.record import Claim
from findsum.reading.quoting import opens_leaning
from findsum.reading.reading import Reading
from findsum.reading.sentence import Sentence

RULES = Rules(__file__, lexicon.RULES)

# The least chance that next year's report repeats a sentence. Tuned on train and validation companies.
_LASTING = 0.3


class Standing:
    def __init__(self, years: Years, ties: Ties) -> None:
        self._now, self._last, self._ties = years.now.reading, years.last, ties

    def kept(self, sentence: Sentence, follows_a_gap: bool) -> Text | None:
        """Return the sentence if it is about no one year, and nothing in this year's filing puts it in doubt."""
        text, dates = sentence.text, later_dates(sentence, len(sentence.text), self._now.calendar)
        is_lasting = sentence.chances["lasting"] >= _LASTING
        if sentence.kind == "event" and is_lasting:
            return self.history(sentence)
        if dates is None or filling.RULES.weeks.search(text) or not (self._has_its_names(text) and stands_whole(text)):
            return None
        if RULES.cited_note.search(text) and (dates or (follows_a_gap and RULES.no_subject.match(text))):
            return None
        is_bare = not sentence.quantities and (text.endswith(":") or not sentence.claims)
        if RULES.points.search(text) and is_bare and not lexicon.CAUSE.search(text):
            leads_in = text.endswith(":") or (sentence.following is not None and sentence.following.after_table)
            return filling.edited(text, dates) + (gap("table") if leads_in else "")
        if follows_a_gap and (sentence.is_fragment or (opens_leaning(text) and not RULES.adds.match(text))):
            return None
        if follows_a_gap and sentence.position and RULES.the.match(text) and isinstance(sentence.leans_on, Sentence):
            return None
        is_general = sentence.kind in ("policy", "risk", "forecast")
        is_standing = is_general or (sentence.wording.still_holds and not text.endswith(":"))
        if not (is_standing and is_lasting) or dates or RULES.of_one_year.search(text):
            return None
        if RULES.reassures.search(text) and self._is_in_trouble:
            return None
        return _confirmed(sentence, self._ties.standing(sentence))

    def history(self, sentence: Sentence, goes_on: bool = False) -> Text | None:
        """Return a sentence that dates itself, if this year's filing repeats its numbers. It stays true as it is.

        One that `goes_on` from such a sentence needs no date of its own.
        """
        text, named = sentence.text, sentence.wording.mentions
        # A date within its reason does not keep that reason from passing for this year's.
        is_dated = sentence.period.named is not None and any(one.start < len(sentence.main_clause) for one in named)
        stands = goes_on or (is_dated and not (opens_leaning(text) or RULES.refers.search(text)))
        if not (stands and text.endswith(".")) or any(one.relative or one.years_back < 0 for one in named):
            return None
        if RULES.of_its_day.search(text) or not (self._has_its_notes(text) and stands_whole(text)):
            return None
        is_an_event = sentence.kind not in ("result", "cause") or not sentence.claims
        if is_an_event and not all(day in self._text for day in RULES.day.findall(text)):
            return None  # An event that this year's report has dropped, or dates otherwise.
        return _confirmed(sentence, self._ties.comparatives(sentence))

    def _has_its_names(self, text: str) -> bool:
        """Whether this year's filing still has the companies, places and notes that the text names."""
        names = RULES.name.findall(text)
        is_renamed = any(one in text for one in self._former_names)
        return self._has_its_notes(text) and not is_renamed and all(one.lower() in self._words for one in names)

    def _has_its_notes(self, text: str) -> bool:
        """Whether each note to the statements that it cites has kept its number. Pages move every year."""
        return not RULES.cited_page.search(text) and self._same_notes.issuperset(RULES.cited_note.findall(text))

    @cached_property
    def _same_notes(self) -> set[str]:
        return {number for number, _ in _notes(self._now) & _notes(self._last.reading)} if self._last else set()

    @cached_property
    def _text(self) -> str:
        return self._now.example.text

    @cached_property
    def _former_names(self) -> list[str]:
        return [one[1] or one[2] for one in RULES.renamed.finditer(self._text)]

    @cached_property
    def _words(self) -> set[str]:
        labels = {cell.row_name for table in self._now.example.tables for cell in table.cells}
        return set(tokens(" ".join((self._text, *labels))))

    @cached_property
    def _is_in_trouble(self) -> bool:
        return any(alerts(self._now))


def stands_whole(text: str) -> bool:
    """Whether it is neither a piece of a quotation or of a bracket, nor a note on a table's row."""
    is_closed = text.count("(") == text.count(")") and text.count("“") == text.count("”") and not text.count('"') % 2
    return is_closed and not RULES.row_note.match(text)


def _notes(reading: Reading) -> set[tuple[str, str]]:
    """Return each note's number and the first word of its title."""
    segments = (one for one in reading.example.segments if one.place == "notes")
    titles = (RULES.note_title.match(one.text, start) for one in segments for start, _ in one.headings or ())
    return {(one[1], one[2].lower()) for one in titles if one}


def _confirmed(sentence: Sentence, found: Mapping[Claim, Evidence]) -> Text | None:
    """Return the sentence with a source for each of its numbers, or None if one has none."""
    claims = [one for one in sentence.claims if not one.duration and (one in found or one.quantity.text != "one")]
    if not all(one in found for one in claims):
        return None
    cited = [(one.quantity.start, one.quantity.end, filling.cited(one.quantity.text, found[one])) for one in claims]
    return filling.edited(sentence.text, cited)
