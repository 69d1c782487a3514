"""The period of each number in running text: from its clause, its sentence, or the text before it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Literal

from findsum.dates import MONTH
from findsum.language.lexicon import CLAUSE_BREAK, COMPARISON
from findsum.language.quantities import Quantity
from findsum.language.time import Mention, heading_years_back, lengths_in
from findsum.periods import Calendar

Role = Literal["level", "change", "any"]

_QUARTER = re.compile(r"\b(?:(first|second|third|fourth)[ -](?:fiscal )?quarter|q([1-4])\b|([1-4])q\b)")
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4}
_QUARTERLY = re.compile(r"\b(?:quarterly|qoq|sequential(?:ly)?)\b")
_SINCE = re.compile(
    r"\)? (?:(?P<quarter>qoq|sequentially|from the (?:prior|previous|last) quarter)|yoy|from a year ago)"
)
_HALF = re.compile(r"\b(?:second[ -]half|half[ -]year|h2|2h)\b")
_ANOTHER_TIME = re.compile(
    r"\b(?:after|following|above|below|than|close to|similar to|in line with|unchanged|flat with"
    r"|and (?:is|are) (?:expected|estimated|projected))\b"
)
# What sets a figure at a time that cannot be placed. They are looked for once all that was understood is blanked.
_UNPLACED = re.compile(
    r"\b(?:ago|back then|(?:years?|quarters?|months?|decades?) (?:earlier|before|back|later)|ltm|ttm"
    r"|pre-(?:pandemic|covid)|(?:last|previous|prior) time)\b"
    r"|\b(?:(?:start|beginning|outset) of|before|prior to|(?:going|heading|coming) into|entering)"
    r" (?:the |fiscal )*(?:fy ?)?#"
    r"|(?<![\w$.,])(?:(?:cy|fy|py|ye)[ -]?\d+[a-z]?|\d\d?[./]\d\d?[./]\d+)\b|#[/-]\d\d\b"
)
# What may bear on its time. A figure near one of these is judged as usual, but is never corrected.
_MAY_DATE = re.compile(
    rf"\d|\b(?:{MONTH}|(?:year|month|week|quarter|decade|period|season|day)s?|prior|previous(?:ly)?|last|earlier|before"
    r"|after|since|until|next|then|once|former(?:ly)?|original(?:ly)?|initial(?:ly)?|historical(?:ly)?|when|half"
    r"|used to|had been|would|could|should|plan|budget(?:ed)?|estimated?"
    r"|peak|opening|beginning|start|past|old|pre|post)\b"
)
_OWN_TAIL = re.compile(rf"[@,(]|{CLAUSE_BREAK.pattern}|{COMPARISON.pattern}|\b(?:from|than|and)\b")
_JOINED = 24  # Characters between two lengths of one phrase, as in "three and nine months".


@dataclass(slots=True)
class DatedNumber:
    """A number's place in its sentence, and the period that follows from that."""

    quantity: Quantity
    role: Role = "any"
    direction: int = 0
    earlier: bool = False  # It is the figure that another is compared with.
    link: Literal["new", "same item", "listed", "restated"] = "new"  # To the number before it.
    years_back: frozenset[int] = frozenset()  # The years that it may be about. Empty if they were not understood.
    sure_of_period: bool = True  # Every word that may bear on its period was understood.
    dated: bool = False  # Its sentence names them.
    base: int | None = None  # The year that it is compared with.
    months: frozenset[int] = frozenset()  # How long its period may be. Empty where the text does not say.
    measured: bool = False  # Its own sentence says how long.
    sequential: bool | None = None  # Whether a change is since the last quarter, or else since a year ago.
    quarter: int | None = None  # Which of the fiscal year's, if the sentence says.


class Timeline:
    """Takes headings and sentences in order."""

    def __init__(self, calendar: Calendar) -> None:
        self._calendar = calendar
        self._of_heading = self._latest = 0
        self._usual_months: frozenset[int] = frozenset()  # By the heading.
        self._latest_months: frozenset[int] = frozenset()
        self._unread_heading = self._unread_above = ""

    def paragraph(self) -> None:
        self._latest_months, self._unread_above = frozenset(), ""

    def doubt(self, numbers: Sequence[DatedNumber], unread: str) -> None:
        """Takes back the periods that words may contradict. `unread` is the sentence without what was understood."""
        for number in numbers:
            start, end = number.quantity.start, number.quantity.end
            clause = f"{CLAUSE_BREAK.split(unread[:start])[-1]} {_OWN_TAIL.split(unread[end:])[0]}"
            above = "" if number.dated else f"{self._unread_heading} {self._unread_above}"
            if _UNPLACED.search(clause.rpartition("@")[2] if number.link != "new" else clause) or (
                not number.dated and _UNPLACED.search(self._unread_heading)
            ):
                number.years_back, number.dated = frozenset(), False
            number.sure_of_period = not any(one.search(f"{unread} {above}") for one in (_UNPLACED, _MAY_DATE))
        self._unread_above = unread

    def heading(self, text: str, unread: str) -> None:
        self._unread_heading = unread
        months = frozenset(months for _, months in self._lengths(text.lower()))
        self._usual_months = months or (self._usual_months if self._calendar.quarterly else months)
        if (years_back := heading_years_back([text], self._calendar)) is not None:
            self._latest = self._of_heading = years_back

    def date(self, numbers: Sequence[DatedNumber], named: Sequence[Mention], text: str) -> None:
        """Gives a sentence's numbers their periods. `named` are the years and dates in its lower-case `text`."""
        _date_lists(numbers, named)
        for index, number in enumerate(numbers):
            if not number.dated and (own := _own_mention(numbers, index, named, text)):
                number.years_back, number.dated = self._of_run(named, own.run), True
        lead = [one for one in named if numbers and one.end <= numbers[0].quantity.start and not one.base]
        lead = [one for one in lead if not _is_of_another_clause(text, one, numbers[0])]
        usual = self._of_run(lead, lead[0].run) if lead else frozenset()
        for group in _groups(numbers):
            stated = self._date_group(group, named, usual)
            # "A year earlier" dates its own figure, and not the rest of the sentence.
            usual = usual or (frozenset() if all(one.relative for one in named) else stated)
        _date_bare_lists(numbers)
        self._measure(numbers, text)
        self._move_on(numbers, named)

    def _move_on(self, numbers: Sequence[DatedNumber], named: Sequence[Mention]) -> None:
        """Notes the year under discussion: the first that the sentence names, unless it only compares with that."""
        compared = {back for number in numbers if number.earlier and number.dated for back in number.years_back}
        own_years = [one.years_back for one in named if not (one.base or one.relative) and one.years_back >= 0]
        self._latest = next((max(0, back - (back in compared)) for back in own_years), self._latest)

    def _date_group(
        self, group: Sequence[DatedNumber], named: Sequence[Mention], usual: frozenset[int]
    ) -> frozenset[int]:
        """Dates the numbers of one item by each other. Returns the years that the sentence states for it."""
        _date_by_restatements(group)
        stated = next((one.years_back for one in group if one.dated and not one.earlier), usual)
        earlier = next((one.years_back for one in group if one.dated and one.earlier), frozenset())
        years = stated or frozenset(back - 1 for back in earlier) or frozenset({self._of_heading, self._latest})
        for before, number in zip([group[0], *group], group, strict=False):
            if not number.dated and number.link == "restated":
                number.years_back, number.dated = before.years_back, before.dated
            elif not number.dated:
                number.years_back, number.dated = frozenset(back + number.earlier for back in years), bool(stated)
        _set_base(group, named, earlier)
        return stated

    def _lengths(self, text: str) -> list[tuple[int, int]]:
        more = [
            (one.start(), months) for words, months in ((_QUARTERLY, 3), (_HALF, 6)) for one in words.finditer(text)
        ]
        return sorted((*lengths_in(text, self._calendar), *more))

    def _measure(self, numbers: Sequence[DatedNumber], text: str) -> None:
        """Each number is of a quarter, a year to date or a year, as its sentence or the text above says."""
        lengths = self._lengths(text)
        quarters = [(one.start(), _ORDINALS.get(one[1]) or int(one[2] or one[3])) for one in _QUARTER.finditer(text)]
        for index, number in enumerate(numbers):
            own = _nearest(numbers, index, lengths, text)
            number.months, number.measured = own or self._latest_months or self._usual_months, bool(own)
            which = _nearest(numbers, index, quarters, text) if own == {3} else frozenset()
            is_compared = not number.earlier and any(one.earlier for one in numbers[index + 1 : index + 2])
            is_its_own = not is_compared or any(at < numbers[index + 1].quantity.start for at, _ in quarters)
            number.quarter = min(which) if len(which) == 1 and is_its_own else None
            if since := _SINCE.match(text, number.quantity.end):
                number.sequential = bool(since["quarter"])
        if lengths and self._calendar.quarterly:
            self._latest_months = frozenset(months for _, months in lengths)

    def _of_run(self, named: Sequence[Mention], run: int) -> frozenset[int]:
        """ "The prior year" can count from the report's year, or from the one under discussion."""
        return frozenset(
            one.years_back + shift
            for one in named
            if one.run == run
            for shift in ((0, self._of_heading, self._latest) if one.relative else (0,))
        )


def _nearest(numbers: Sequence[DatedNumber], index: int, named: Sequence[tuple[int, int]], text: str) -> frozenset[int]:
    """The values of the phrase that follows the number in its clause; else of the last before it; else of the next."""
    if not named:
        return frozenset()
    start, end = numbers[index].quantity.start, numbers[index].quantity.end
    stop = next((one.quantity.start for one in numbers[index + 1 :] if one.link == "new"), len(text))
    before, after = [at for at, _ in named if at < start], [at for at, _ in named if end <= at < stop]
    in_clause = [at for at in after if not re.search(r", (?:and|with)\b", text[end:at])]
    in_clause = [at for at in in_clause if not CLAUSE_BREAK.search(text, end, at)]
    is_next = in_clause and not (index + 1 < len(numbers) and numbers[index + 1].quantity.start < in_clause[0])
    places = in_clause[:1] if is_next else before[-1:] or in_clause[:1]
    return frozenset(value for at, value in named for place in places if abs(at - place) <= _JOINED)


def _groups(numbers: Sequence[DatedNumber]) -> Iterator[Sequence[DatedNumber]]:
    starts = [index for index, number in enumerate(numbers) if number.link == "new"]
    return (numbers[start:end] for start, end in zip(starts, [*starts[1:], None], strict=False))


def _date_by_restatements(group: Sequence[DatedNumber]) -> None:
    """In "$5 million, or 3%, in 2023" the year is the amount's too."""
    for number, following in zip(group[-2::-1], group[:0:-1], strict=False):
        if not number.dated and following.dated and following.link == "restated":
            number.years_back, number.dated = following.years_back, True


def _set_base(group: Sequence[DatedNumber], named: Sequence[Mention], earlier: frozenset[int]) -> None:
    bases = {one.years_back for one in named if not one.relative and (one.base or one.years_back in earlier)}
    for number in group if len(bases) == 1 else ():
        if not number.earlier and (number.role == "change" or number.direction):
            number.base = min(bases)


def _date_bare_lists(numbers: Sequence[DatedNumber]) -> None:
    """A list that names no years may run back through them."""
    for before, number in pairwise(numbers):
        if number.link == "listed" and not number.dated:
            number.years_back = before.years_back | {max(before.years_back, default=0) + 1}


def _date_lists(numbers: Sequence[DatedNumber], named: Sequence[Mention]) -> None:
    """In "$5 and $4 in 2023 and 2022", each number has its own year."""
    runs = [run for _, found in groupby(named, lambda one: one.run) if len(run := list(found)) > 1]
    lists: list[list[DatedNumber]] = []
    for number in numbers if runs else ():
        if number.link == "listed" or (
            lists and number.link == "same item" and number.role == "any" and not number.earlier
        ):
            number.role = lists[-1][0].role
            lists[-1].append(number)
        elif number.link != "restated":
            lists.append([number])
    for listed in lists:
        fitting = [run for run in runs if len(run) == len(listed)]
        nearest = min(fitting, key=lambda run: abs(run[0].start - listed[-1].quantity.end), default=[])
        for number, mention in zip(listed, nearest, strict=False):
            number.years_back, number.dated = frozenset({mention.years_back}), True


def _leads(text: str, mention: Mention, start: int) -> bool:
    """Whether the period is a number's label, as in "2022: $5 million" or "last year's $5 million"."""
    return text[mention.end : start] in (": ", "'s ", "’s ")


def _is_of_another_clause(text: str, mention: Mention, number: DatedNumber) -> bool:
    """As in "much as it did a year earlier, with $5 million of cash"."""
    is_parted = mention.start > _JOINED and "," in text[mention.end : number.quantity.start]
    return mention.relative and is_parted and not number.earlier


def _opens_the_next(text: str, between: str, mention: Mention, end: int) -> bool:
    """Whether a period belongs to the number at `end`, and not to the one that `between` parts it from."""
    in_brackets = between.endswith("(") and ")" not in text[mention.end : end]
    is_joined = in_brackets or re.search(r"(?:, and|\band)\b(?: \w+){0,4} $", between)
    return bool(end < len(text) and is_joined) or _leads(text, mention, end)


def _own_mention(numbers: Sequence[DatedNumber], index: int, named: Sequence[Mention], text: str) -> Mention | None:
    """The period that follows the number in its clause, or else the one that leads up to it."""
    number = numbers[index]
    start = numbers[index - 1].quantity.end if index else 0
    end = numbers[index + 1].quantity.start if index + 1 < len(numbers) else len(text)
    for mention in named:
        if number.quantity.end <= mention.start < end:
            between = text[number.quantity.end : mention.start]
            opens_the_next = _opens_the_next(text, between, mention, end)
            is_apart = any(one.search(between) for one in (CLAUSE_BREAK, COMPARISON, _ANOTHER_TIME))
            if not (is_apart or opens_the_next or mention.base):
                return mention
            if not (mention.base and text.startswith(" to ", mention.end)):
                break
    for mention in reversed(named):
        if _leads(text, mention, number.quantity.start):
            return mention
        if start <= mention.start < number.quantity.start and mention.base == number.earlier:
            of_the_last = index and not re.search(
                r"[,;]|\b(?:and|while|but|compared|from|versus)\b", text[start : mention.start]
            )
            return None if of_the_last or _is_of_another_clause(text, mention, number) else mention
    return None
