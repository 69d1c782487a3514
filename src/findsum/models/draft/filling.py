"""Last year's sentence with this year's figures, dates and directions, as far as each of them is known."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from findsum.checking.evidence import Evidence
from findsum.checking.numbers import Number
from findsum.checking.search import TELLING_DIGITS
from findsum.facts.concepts import terms_of
from findsum.facts.formatting import SCALE_NAMES, Form, in_form
from findsum.language import lexicon
from findsum.language.rules import Rules
from findsum.language.terms import GENERIC
from findsum.language.time import heading_years_back
from findsum.models.draft.ties import Tie
from findsum.models.draft.years import Edit, later_dates
from findsum.models.summary import Text
from findsum.periods.calendar import Calendar
from findsum.reading.claims.record import Claim
from findsum.reading.sentence import Sentence

RULES = Rules(__file__, lexicon.RULES)

_DIGITS = re.compile(r"\d[\d,]*(?:\.\d+)?|\.\d+")
_PAIRS = (
    ("increase", "decrease"), ("increased", "decreased"), ("increases", "decreases"), ("increasing", "decreasing"),
    ("rose", "fell"), ("up", "down"), ("higher", "lower"), ("widened", "narrowed"), ("expanded", "contracted"),
)  # fmt: skip
_OPPOSITES = {one: other for pair in _PAIRS for one, other in (pair, pair[::-1])}
_OPPOSITES |= {"grew": "declined", "growth": "decline", "growing": "declining", "rise": "decline"}
_OPPOSITES |= dict.fromkeys(("declined", "dropped"), "increased") | dict.fromkeys(
    ("decline", "drop", "reduction"), "increase"
)
# A word that judges a move gives way to one that only states it.
_PLAINLY = {"improved": "increased", "improvement": "increase", "worsened": "increased", "deteriorated": "increased"}
_MOST_OTHER_TERMS = 2
_SURE_FIT = 0.85


class Filled(NamedTuple):
    """`text` is the part that was rolled forward with `ties`, and `rest` is what is left of last year's."""

    text: Text
    ties: list[Tie]
    rest: str


def filled(sentence: Sentence, ties: Mapping[Claim, Tie], now: Calendar) -> Filled | None:
    """Return the longest opening of the sentence that can be rolled forward."""
    text = sentence.text
    start = found.end() if (found := RULES.so.match(text)) else 0
    if RULES.leans.match(text[start:].capitalize()):
        return None
    cause = lexicon.RULES.cause.search(text, start)
    cuts = [one.start() for one in RULES.cut.finditer(text)]
    for end in reversed([*cuts, len(text.rstrip("."))]):
        claims = [one for one in sentence.claims if one.quantity.start < end and not one.duration]
        is_tied = claims and all(one in ties for one in claims)
        if is_tied and _is_a_sentence(text[start:end], text[end:]) and not (cause and cause.start() < end):
            own = [ties[one] for one in claims]
            if (edits := _edits(sentence, own, start, end, now)) is not None:
                return Filled(edited(text[:end], [(0, start, ""), *edits]) + ".", own, text[end:].lstrip(" ,;."))
    return None


def edited(text: str, edits: Sequence[Edit]) -> Text:
    """Return the text with the edits made, and "a" or "an" to suit them."""
    whole, at = Text(), 0
    for start, end, new in sorted((*edits, (len(text), len(text), "")), key=lambda edit: edit[:2]):
        whole, at = whole + text[at:start], max(at, end)
        following = (new.text if isinstance(new, Text) else new) + text[end:]
        if (article := RULES.article.search(whole.text[-4:])) and start < end:
            word = article[1][0] + "n" * bool(RULES.takes_an.match(following))
            whole = Text(f"{whole.text[: -len(article[0])]}{word} ", whole.numbers)
        whole += new
    return Text(whole.text[:1].upper() + whole.text[1:], whole.numbers) if text[:1].isupper() else whole


def cited(text: str, evidence: Evidence) -> Text:
    is_derived = evidence.formula or evidence.origin == "derived"
    number = Number(text, 0, len(text), "derived" if is_derived else "found", evidence.sources, evidence.formula)
    return Text(text, (number,))


def _is_a_sentence(kept: str, rest: str) -> bool:
    parts_a_list = "respectively" in rest and not lexicon.RULES.turn.search(rest.partition("respectively")[0])
    is_closed = kept.count("(") == kept.count(")") and not RULES.unfinished.search(kept)
    parts_a_list |= bool(rest.strip(".") and RULES.lists_all.search(kept))
    return is_closed and not parts_a_list and RULES.verb.search(kept) is not None


def _edits(sentence: Sentence, ties: Sequence[Tie], start: int, end: int, now: Calendar) -> list[Edit] | None:
    text, dates = sentence.text[:end], later_dates(sentence, end, now)
    if dates is None or RULES.judgement.search(text, start) or RULES.weeks.search(text) or RULES.occasion.search(text):
        return None
    if not _names_only(sentence, ties, start, end) or not all(map(_keeps_its_sign, ties)):
        return None
    # An earlier year's figure may have been dated by a sentence that the draft leaves out.
    is_dated = dates or heading_years_back(sentence.headings, sentence.reading.calendar)
    if min(ties[0].new.years_back) and not (is_dated or ties[0].claim.earlier):
        return None
    degrees = ((*one.span(), "") for one in RULES.degree.finditer(text))
    edits = [*dates, *degrees, *map(_figure, ties), *_directions(sentence, ties, start, end)]
    return None if None in edits else [one for one in edits if one]


def _names_only(sentence: Sentence, ties: Sequence[Tie], start: int, end: int) -> bool:
    """Whether the facts account for its words. Any others may tell of last year's events."""
    # A lone, short rate may match the whole's by chance, where a word beyond the item's own name says a part.
    is_chance = len(ties) == 1 and ties[0].new.unit == "percent" and ties[0].claim.quantity.digits < TELLING_DIGITS
    names = [one.names for tie in ties for one in (tie.old, tie.new) if one]
    known = GENERIC.union(*(one.own | one.scope if is_chance else one.around for one in names))
    said = terms_of(sentence.wording.text[start:end])
    own = (ties[0].new.names.own - GENERIC) or ties[0].new.names.own
    is_named = 2 * len(own & said.union(*map(terms_of, sentence.headings))) >= len(own) or ties[0].fit >= _SURE_FIT
    is_named &= not (own and said.isdisjoint(own | ties[0].new.names.scope))
    known = known.union(*map(terms_of, sentence.headings), sentence.reading.part_terms.company)
    return is_named and len(said - known) <= (0 if sentence.kind == "event" or is_chance else _MOST_OTHER_TERMS)


def _keeps_its_sign(tie: Tie) -> bool:
    """Whether the words that named last year's figure, such as "loss" or "used in", fit this year's."""
    old, new, claim = tie.old, tie.new, tie.claim
    if new.operands:
        crosses = any(
            one.operands and one.operands[0].amount * one.operands[1].amount <= 0 for one in (old, new) if one
        )
        return not crosses and (not old or old.polarity == new.polarity) and not claim.signed
    if new.measure == "change" and _is_a_comparison(new):
        return not claim.signed and (not old or old.polarity == new.polarity)
    if old:
        return _sign(old) == _sign(new) or (new.measure == "change" and bool(claim.direction) and not claim.signed)
    return new.polarity == claim.polarity if new.polarity and claim.polarity else _sign(new) > 0 and not claim.signed


def _is_a_comparison(evidence: Evidence) -> bool:
    """Whether it is the change between two figures, and not a row that holds changes."""
    return evidence.fact is not None and evidence.fact.measure != "level"


def _sign(evidence: Evidence) -> int:
    amount = evidence.fact.value.amount if evidence.fact else 1
    return evidence.polarity or (amount > 0) - (amount < 0)


def _figure(tie: Tie) -> Edit | None:
    """Return the edit that writes this year's figure in last year's form, or in another scale if that suits better."""
    quantity, new, power = tie.claim.quantity, tie.new, tie.power
    digits = _DIGITS.search(quantity.text)
    if not (digits and new.size):
        return None
    decimals, rest = len(digits[0].partition(".")[2]), quantity.text[digits.end() :]
    if power > 0 and (word := SCALE_NAMES.get(power, "")) in rest and word:
        is_too_large = new.size >= 10 ** (power + 3) and quantity.number < 1000 and power < 6
        if is_too_large or (power > 6 and new.size < 10**power):
            power += 3 if is_too_large else -3
            decimals, rest = 1, rest.replace(word, SCALE_NAMES[power])
    if not decimals and power > 0 and new.size < 3 * 10**power:
        decimals = 1
    if power < 0 and quantity.in_points and not quantity.number % 10 and new.formula:
        decimals = -1  # Basis points, from rates with one decimal.
    if quantity.kind == "percent" and new.size < quantity.step / 2:
        decimals += 1
    if tie.is_in_thousands and new.size >= 10_000:
        decimals = -3
    while decimals > 0 and 10.0 ** (power - decimals) < 0.99 * new.step:
        decimals -= 1  # No finer than the filing.
    if not (number := in_form(new.size, Form(power, decimals))):
        return None
    return quantity.start, quantity.end, cited(f"{quantity.text[: digits.start()]}{number:,f}{rest}", new)


def _directions(sentence: Sentence, ties: Sequence[Tie], start: int, end: int) -> Iterator[Edit | None]:
    """Yield an edit for each word of direction, and None where one cannot be settled."""
    moves = list(lexicon.RULES.any_move.finditer(sentence.wording.text, start, end))
    moved = {move: _moved(sentence, ties, move) for move in moves}
    for tie in (one for one in ties if one.new.measure == "change" and one not in moved.values()):
        # In "rose 5% in 2023 and 8% in 2022", one word must suit both. With no word, the move must be last year's.
        leader = next((moved[one] for one in reversed(moves) if one.end() <= tie.claim.quantity.start), None)
        like = leader.new if leader else tie.old
        if not like or _trend(like) != _trend(tie.new):
            yield None
    for move, own in moved.items():
        word, said = move[0], lexicon.direction_of(move)
        if word.startswith("chang"):
            continue
        trend = _trend(own.new) if own else 0
        was = _trend(own.old) if own and own.old else 0
        # A word that last year's figures do not bear out, as of a negative amount, means something else.
        if not (own and trend) or (said * was < 0) or (not was and own.new.polarity < 0 <= own.claim.polarity):
            yield None
        elif word in _PLAINLY:
            yield *move.span(), _PLAINLY[word] if trend > 0 else _OPPOSITES[_PLAINLY[word]]
        elif trend != said:
            new = _OPPOSITES.get(word)
            yield (*move.span(), new.capitalize() if sentence.text[move.start()].isupper() else new) if new else None


def _moved(sentence: Sentence, ties: Sequence[Tie], move: re.Match[str]) -> Tie | None:
    """Return the tie that a word of direction speaks of: the number right before it, or else the next one."""
    before = [one for one in ties if one.claim.quantity.end <= move.start()]
    after = [one for one in ties if one.claim.quantity.start >= move.end()]
    between = sentence.wording.text[before[-1].claim.quantity.end : move.start()] if before else ""
    if before and between.strip(" ,)") in ("", "net") and before[-1].new.measure == "change" and between[:1] != ",":
        return before[-1]
    if not after:
        return before[0] if before and len({one.new.place for one in before}) == 1 and not terms_of(between) else None
    first = after[0]
    if first.new.measure != "level" or not (first.claim.earlier or RULES.from_next.match(sentence.text, move.end())):
        return first
    # In "rose from 5 to 6" and in "was 6, up from 5", the figure of the year after has the direction.
    later = frozenset(one - 1 for one in first.new.years_back)
    return next((one for one in ties if (one.new.place, one.new.years_back) == (first.new.place, later)), None)


def _trend(evidence: Evidence) -> int:
    """Return which way its size moved; or for a row of changes, which way that row says."""
    if evidence.quote:
        return evidence.quote.direction
    return evidence.trend * (evidence.polarity or 1)
