"""A sentence as a note quotes it: with the sentences that it leans on, and a label for what its page left unsaid."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from findsum.facts.concepts import TERMS, label_pattern, terms_of
from findsum.filings.outline.subjects import Subject, subject_of
from findsum.language.labels import tidy
from findsum.language.terms import key_words
from findsum.language.time import lengths_in, still_holds
from findsum.reading.links import has_slip
from findsum.reading.prose_unit import lacks_its_scale
from findsum.reading.quoting import RULES as QUOTING
from findsum.reading.quoting import antecedent, definitions_of, is_completed_by, opens_leaning
from findsum.reading.sentence import Heading, Sentence

_MOST_SENTENCES = 4
_UNCLEAR = 0.5
_LONGEST_NAME = 4
_LONGEST_HEADING = 9
_SURE_REACH = 2
_HEADING_REACH = 3  # Paragraphs. Outside the results, prose often moves on without a new heading.
_SMALL = frozenset({"and", "of", "net", "the", "for", "tax", "on", "per", "in", "to", "by"})
_ONE_TIME = key_words("charge gain benefit")
_HEADLINES = ("revenue", "gross_profit", "operating_income", "net_income", "operating_cash_flow")


@dataclass(frozen=True, slots=True, eq=False)
class Quote:
    """`run` is in the filing's order, and holds `core`. `definitions` must be told somewhere before it."""

    core: Sentence
    run: tuple[Sentence, ...]
    definitions: tuple[Sentence, ...]


def quote_of(sentence: Sentence) -> Quote | None:
    """Return None where the sentence is of an earlier year, or cannot be given what it needs."""
    # Last year's one-time item explains this year's change.
    is_one_time = label_pattern("one_time").search(sentence.text) or _ONE_TIME & key_words(sentence.text)
    if (sentence.period.named or 0) > bool(is_one_time) or not (run := _with_antecedents(sentence)):
        return None
    while len(run) <= _MOST_SENTENCES and (last := run[-1].following) and is_completed_by(run[-1], last):
        if not _can_stand(last) or _definitions([*run, last]) is None:
            break
        run.append(last)
    definitions = _definitions(run)
    return None if definitions is None else Quote(sentence, tuple(run), definitions)


def _definitions(run: Sequence[Sentence]) -> tuple[Sentence, ...] | None:
    """Return the other sentences that introduce what the run takes as known. None if one cannot be quoted."""
    needed = dict.fromkeys(one for told in run for one in definitions_of(told) if one not in run)
    found = tuple(one for one in needed if one and one.quotable and not opens_leaning(one.text))
    return found if len(found) == len(needed) else None


def _with_antecedents(sentence: Sentence) -> list[Sentence]:
    run = [sentence]
    while _can_stand(first := run[0]) and len(run) <= _MOST_SENTENCES:
        needed = antecedent(first) if _passes_for_the_whole(first) else first.leans_on
        if not isinstance(needed, Sentence):
            stands = not (needed or opens_leaning(first.text) or _passes_for_the_whole(first))
            return run if stands or _heading_suffices(first) else []
        run.insert(0, needed)
    return []


def _can_stand(sentence: Sentence) -> bool:
    if not sentence.quotable or sentence.period.implied:
        return False
    is_unclear = sentence.chances["unclear"] > _UNCLEAR
    return not (is_unclear or _is_of_an_unnamed_part(sentence) or has_slip(sentence) or lacks_its_scale(sentence))


def _is_of_an_unnamed_part(sentence: Sentence) -> bool:
    """Whether nothing says whose it is, under a heading on segments or one that opens with some part's figures."""
    first = sentence.first_under_heading
    if sentence.place != "roo" or sentence.scope or sentence.link.is_company_wide:
        return False
    if sentence.kind in ("result", "cause") and any("segment" in one.lower() for one in sentence.headings):
        return not sentence.reading.parts.named_in(sentence.text) and "segment" not in sentence.text.lower()
    return bool(first.amounts and first.link.item and first.link.item.is_a(*_HEADLINES)) and _passes_for_the_whole(
        first
    )


def _passes_for_the_whole(sentence: Sentence) -> bool:
    """Whether it names an item with other figures than the company's, and nothing says whose or when."""
    link, calendar = sentence.link, sentence.reading.calendar
    if not (link.at_odds and link.item and link.item.statement == "income"):
        return False
    is_of_a_quarter = not calendar.quarterly and sentence.period.months == {3}
    has_figures = any(one.kind != "number" and one.end <= len(sentence.main_clause) for one in sentence.amounts)
    is_explained = sentence.scope or sentence.period.named or is_of_a_quarter
    return (has_figures or link.item.is_a(*_HEADLINES)) and not is_explained


def _heading_suffices(sentence: Sentence) -> bool:
    """Whether a heading says what is meant, as "Revenue" does for "The increase was due to..." under it."""
    if _passes_for_the_whole(sentence) or not _subject_heading(sentence):
        return False
    if opens_leaning(sentence.text):
        return QUOTING.the_change.match(sentence.text) is not None
    return not QUOTING.refers_back.match(sentence.text)


def label_of(run: Sequence[Sentence]) -> str:
    """Return the part of the company, the subject and the period that the run's own words leave to its page."""
    first = run[0]
    said = set(key_words(first.main_clause))
    parts = []
    owners = [_short(name, first) for name in first.scope]
    for name in (*owners, *_subject_label(first)):
        words = first.reading.parts.own_words(name) or key_words(name)
        if 2 * len(words & said) < len(words) + (name in owners):
            parts.append(_plain(name, first))
            said |= words
    label = ", ".join((*parts, *_period_label(run)))
    return label[:1].upper() + label[1:]


def _short(heading: str, sentence: Sentence) -> str:
    """Return a part's own name for a long heading that holds it."""
    return (len(heading.split()) > _LONGEST_NAME and sentence.reading.parts.named_in(heading)) or heading


def _subject_heading(sentence: Sentence) -> Heading | None:
    """Return the nearest heading that names an item or a thing, and not just a period or "results"."""
    parts = sentence.reading.parts
    for heading in reversed(sentence.heading.path[-2:] if sentence.heading else ()):
        subject, text = subject_of(heading.text), heading.text
        if subject is not Subject.COMPARISON and parts.own_words(text):
            names = subject in (Subject.LINE_ITEM, Subject.FUNDING) or parts.is_a_name(text)
            is_a_title = len(text.split()) > _LONGEST_HEADING or "segment" in text.lower()
            return heading if names and not is_a_title else None
    return None


def _subject_label(sentence: Sentence) -> Iterator[str]:
    """Yield its subject's heading, unless the sentence names a subject of its own."""
    if not (heading := _subject_heading(sentence)):
        return
    is_of_a_line = sentence.place == "roo" and subject_of(heading.text) is Subject.LINE_ITEM
    is_near = sentence.paragraph - heading.paragraph < _HEADING_REACH * (2 if is_of_a_line else 1)
    own_terms = terms_of(sentence.main_clause) & TERMS
    own_terms &= terms_of(heading.text) if sentence.paragraph - heading.paragraph <= _SURE_REACH else own_terms
    has_a_subject = sentence.link.item or own_terms or sentence.kind in ("event", "forecast")
    is_of_an_activity = "activit" in heading.text.lower() and "net cash" in sentence.text.lower()
    if sentence.leans_on or (is_near and (is_of_an_activity or not has_a_subject)):
        yield heading.text


def _period_label(run: Sequence[Sentence]) -> Iterator[str]:
    """Yield the period where it is not the title's, and the run does not name it."""
    first, calendar = run[0], run[0].reading.calendar
    if first.period.names_months or first.period.named or still_holds(first.text) or first.kind == "event":
        return
    if first.period.is_year_to_date(calendar):
        yield "year to date"
    elif not calendar.quarterly and first.period.months == {3} and not first.link.states:
        yield from [_plain(one, first) for one in first.headings if lengths_in(one, calendar)][-1:]


def _plain(heading: str, sentence: Sentence) -> str:
    """Return a heading without its shouting capitals, but with its acronyms."""
    heading = tidy(heading).strip(" :")
    if not heading.isupper() or " " + heading in sentence.text or len(heading) <= 5:
        return heading
    return " ".join(word if len(word) <= 3 and word.lower() not in _SMALL else word.title() for word in heading.split())
