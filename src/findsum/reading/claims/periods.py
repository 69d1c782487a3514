"""The period of each number: by its clause, by its sentence, or by the text above."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import TYPE_CHECKING

from findsum.language import lexicon, time
from findsum.language.rules import Rules
from findsum.language.time import Mention
from findsum.periods.dates import MONTH
from findsum.reading.claims.record import Claim
from findsum.reading.claims.wording import Wording

if TYPE_CHECKING:
    from findsum.reading.sentence import Sentence

RULES = Rules(__file__, lexicon.RULES, month=MONTH)

Years = frozenset[int]

_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4}
_JOINED = 24  # Characters between two lengths of one phrase, as in "three and nine months".


def date(claims: Sequence[Claim], sentence: "Sentence", above: Sequence["Sentence"]) -> None:
    """Give the claims their periods. `above` are the sentences that theirs may lean on, the nearest first."""
    text, named, calendar = sentence.wording.lower, sentence.wording.mentions, sentence.reading.calendar
    unnamed = frozenset({time.heading_years_back(sentence.headings, calendar) or 0, _implied(sentence)})

    def years_of(run: int) -> Years:
        """ "The prior year" can count from the report's year, or from the one under discussion."""
        own = (one for one in named if one.run == run)
        return frozenset(one.years_back + shift for one in own for shift in ({0, *unnamed} if one.relative else (0,)))

    _date_lists(claims, named)
    for index, claim in enumerate(claims):
        if not claim.dated and (own := _own_mention(claims, index, named, text)):
            claim.years_back, claim.dated = years_of(own.run), True
    leading = (one for one in named if one.end <= claims[0].quantity.start and not one.base)
    usual = next((years_of(one.run) for one in leading if not _is_of_another_clause(text, one, claims[0])), Years())
    for group in _groups(claims):
        stated = _date_group(group, named, usual, unnamed)
        # "A year earlier" dates its own figure, and not the rest of the sentence.
        usual = usual or (Years() if all(one.relative for one in named) else stated)
    for before, claim in pairwise(claims):
        if claim.link == "listed" and not claim.dated:  # A list that names no years may run back through them.
            claim.years_back = before.years_back | {max(before.years_back, default=0) + 1}
    _measure(claims, sentence)
    _doubt(claims, sentence, above[0].wording.unread if above and sentence.position else "")


def _implied(sentence: "Sentence") -> int:
    """Return the year of the text above. A summary's bullets do not take it, nor one that is only compared with."""
    before = sentence.previous.wording if sentence.previous and sentence.period.implied else None
    is_compared = (
        before and before.mentions and lexicon.RULES.comparison.search(before.lower, 0, before.mentions[0].start)
    )
    return sentence.period.implied if (sentence.place or sentence.position) and not is_compared else 0


def _groups(claims: Sequence[Claim]) -> Iterator[Sequence[Claim]]:
    starts = [index for index, claim in enumerate(claims) if claim.link == "new"]
    return (claims[start:end] for start, end in pairwise([*starts, len(claims)]))


def _date_group(group: Sequence[Claim], named: Sequence[Mention], usual: Years, unnamed: Years) -> Years:
    """Date the numbers of one item by each other, and return the years that the sentence states for it."""
    for following, claim in pairwise(group[::-1]):
        if not claim.dated and following.dated and following.link == "restated":  # As in "$5, or 3%, in 2023".
            claim.years_back, claim.dated = following.years_back, True
    stated = next((one.years_back for one in group if one.dated and not one.earlier), usual)
    earlier = next((one.years_back for one in group if one.dated and one.earlier), Years())
    years = stated or Years(back - 1 for back in earlier) or unnamed
    bases = {one.years_back for one in named if not one.relative and (one.base or one.years_back in earlier)}
    for before, claim in zip([group[0], *group], group, strict=False):
        if not claim.dated and claim.link == "restated":
            claim.years_back, claim.dated = before.years_back, before.dated
        elif not claim.dated:
            claim.years_back, claim.dated = Years(back + claim.earlier for back in years), bool(stated)
        if len(bases) == 1 and not claim.earlier and (claim.measure == "change" or claim.direction):
            claim.base = min(bases)
    return stated


def _date_lists(claims: Sequence[Claim], named: Sequence[Mention]) -> None:
    """In "$5 and $4 in 2023 and 2022", each number has its own year."""
    runs = [run for _, found in groupby(named, lambda one: one.run) if len(run := list(found)) > 1]
    lists: list[list[Claim]] = []
    for claim in claims if runs else ():
        runs_on = claim.link == "same item" and claim.measure == "unknown" and not claim.earlier
        if claim.link == "listed" or runs_on:
            claim.measure = lists[-1][0].measure
            lists[-1].append(claim)
        elif claim.link != "restated":
            lists.append([claim])
    for listed in lists:
        fitting = [run for run in runs if len(run) == len(listed)]
        nearest = min(fitting, key=lambda run: abs(run[0].start - listed[-1].quantity.end), default=[])
        for claim, mention in zip(listed, nearest, strict=False):
            claim.years_back, claim.dated = frozenset({mention.years_back}), True


def _own_mention(claims: Sequence[Claim], index: int, named: Sequence[Mention], text: str) -> Mention | None:
    """Return the period that follows the number in its clause, or else the one that leads up to it."""
    claim, start = claims[index], claims[index - 1].quantity.end if index else 0
    end = claims[index + 1].quantity.start if index + 1 < len(claims) else len(text)
    for mention in (one for one in named if claim.quantity.end <= one.start < end):
        between = text[claim.quantity.end : mention.start]
        in_brackets = between.endswith("(") and ")" not in text[mention.end : end]
        is_the_next = (end < len(text) and (in_brackets or RULES.joins.search(between))) or _labels(text, mention, end)
        if not (is_the_next or mention.base or RULES.another_time.search(between)):
            return mention
        if not (mention.base and text.startswith(" to ", mention.end)):
            break
    for mention in reversed(named):
        if _labels(text, mention, claim.quantity.start):
            return mention
        if start <= mention.start < claim.quantity.start and mention.base == claim.earlier:
            is_the_last = index and not RULES.parts.search(text, start, mention.start)
            return None if is_the_last or _is_of_another_clause(text, mention, claim) else mention
    return None


def _labels(text: str, mention: Mention, start: int) -> bool:
    """Whether the period is a number's label, as in "2022: $5 million" or "last year's $5 million"."""
    return text[mention.end : start] in (": ", "'s ", "’s ")


def _is_of_another_clause(text: str, mention: Mention, claim: Claim) -> bool:
    """As in "much as it did a year earlier, with $5 million of cash"."""
    is_parted = mention.start > _JOINED and "," in text[mention.end : claim.quantity.start]
    return mention.relative and is_parted and not claim.earlier


def _measure(claims: Sequence[Claim], sentence: "Sentence") -> None:
    """Each number is of a quarter, a year to date or a year, as its sentence or the text above says."""
    text, calendar = sentence.wording.lower, sentence.reading.calendar

    def lengths_in(text: str) -> list[tuple[int, int]]:
        more = [(one.start(), 3 if one["quarter"] else 6) for one in RULES.length.finditer(text)]
        return sorted((*time.lengths_in(text, calendar), *more))

    lengths = lengths_in(text)
    quarters = [(one.start(), _ORDINALS.get(one[1]) or int(one[2] or one[3])) for one in RULES.quarter.finditer(text)]
    usual = frozenset(months for _, months in lengths_in(sentence.heading.text.lower() if sentence.heading else ""))
    if calendar.quarterly and not sentence.period.names_months:
        usual |= sentence.period.months
    for index, claim in enumerate(claims):
        own = _nearest(claims, index, lengths, text)
        claim.months, claim.measured = own or usual, bool(own)
        which = _nearest(claims, index, quarters, text) if own == {3} else Years()
        compared = [one.quantity.start for one in claims[index + 1 : index + 2] if one.earlier and not claim.earlier]
        is_its_own = not compared or any(at < compared[0] for at, _ in quarters)
        claim.quarter = min(which) if len(which) == 1 and is_its_own else None
        if since := RULES.since.match(text, claim.quantity.end):
            claim.sequential = bool(since["quarter"])


def _nearest(claims: Sequence[Claim], index: int, named: Sequence[tuple[int, int]], text: str) -> frozenset[int]:
    """Return the values of the phrase that follows the number in its clause; else of the last before; else the next."""
    start, end, later = claims[index].quantity.start, claims[index].quantity.end, claims[index + 1 : index + 9]
    stop = next((one.quantity.start for one in later if one.link == "new"), len(text))
    before = [at for at, _ in named if at < start]
    in_clause = [at for at, _ in named if end <= at < stop and not RULES.new_clause.search(text, end, at)]
    is_next = in_clause and not (later and later[0].quantity.start < in_clause[0])
    places = in_clause[:1] if is_next else before[-1:] or in_clause[:1]
    return frozenset(value for at, value in named for place in places if abs(at - place) <= _JOINED)


def _doubt(claims: Sequence[Claim], sentence: "Sentence", before: str) -> None:
    """Take back the periods that other words may contradict. `before` is what is unread of the sentence before."""
    unread = sentence.wording.unread
    heading = Wording(sentence.heading.text, sentence.reading.calendar).unread if sentence.heading else ""
    is_sure = {
        dated: not RULES.may_date.search(unread if dated else f"{unread} {heading} {before}") for dated in (True, False)
    }
    for claim in claims:
        claim.sure_of_period = is_sure[claim.dated]
        if not claim.sure_of_period:
            lead = lexicon.RULES.turn.split(unread[: claim.quantity.start])[-1]
            lead = lead if claim.link == "new" else lead.rpartition("@")[2]
            tail = RULES.ends_a_tail.split(unread[claim.quantity.end :], 1)[0]
            if RULES.unplaced.search(f"{lead} {tail} {'' if claim.dated else heading}"):
                claim.years_back, claim.dated = Years(), False
