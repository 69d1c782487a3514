"""What a note must never leave out: going-concern doubt, a covenant breach or default, a restatement."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from findsum.language.passages import Passage
from findsum.language.references import is_dangling
from findsum.language.time import is_recent
from findsum.models.summary import Text, quoted
from findsum.periods import Calendar


@dataclass(frozen=True, slots=True)
class _Matter:
    words: tuple[str, ...]  # A sentence must have one of these. Looking for them is quick.
    says: re.Pattern[str]
    unless_before: re.Pattern[str]
    unless_anywhere: re.Pattern[str]
    in_short: str  # Said instead of a sentence that cannot stand alone.
    stays_true: bool = False  # Even where the sentence names only earlier years.
    in_risk_factors: bool = True
    waivable: bool = False
    lifted: re.Pattern[str] | None = None  # A sentence anywhere that ends the matter.


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.I)


_HYPOTHETICAL = (
    r"\b(?:if|could|may|might|would|should|whether|unless|absent|in the event|to the extent|were to|when|any)\b"
)
_DENIED = r"\b(?:not|no|neither|none|alleg\w+|claim\w+|tenants?|customers?|borrowers?|lessees?|receivable)\b"
_NOT_OF_DEBT = (
    r"^(?!.*\b(?:loans?|credit|debt|lenders?|banks?|ratio|notes?|facility|debentures?|financial covenants?)\b)"
)
_MATTERS = (
    _Matter(
        ("going concern",),
        _any(r"(?:substantial|significant) doubts?\b.{0,120}going concern", r"going concern (?:opinion|qualification)"),
        _any(
            _HYPOTHETICAL,
            r"\b(?:no|not|nor) (?:\w+ ){0,3}$|\bno (?:conditions|events)",
            r"\b(?:alleviat|mitigat|resolv|eliminat|remov|evaluat|assess(?!ment)|prior year|previously)",
        ),
        _any(r"(?<!not )(?<!not been )alleviated|no longer (?:exists|raise)"),
        in_short="The filing states substantial doubt about the company's ability to continue as a going concern.",
        lifted=_any(
            r"doubt\b[^.]{0,120}(?<!not )(?:has|have) been alleviated|no longer (?:has|have|exists?"
            r"|raises?)\b[^.]{0,40}doubt"
            r"|(?:believes?|concluded?|determined) (?:that )?(?![^.]*\b(?:not|no|if|cannot|may"
            r"|unable)\b)[^.]{0,120}(?:alleviates?d?) (?:the |any )?substantial doubt"
        ),
    ),
    _Matter(
        ("covenant", "in compliance"),
        _any(
            r"\b(?:was|were|are|is) (?:(?:not in|out of) compliance|in (?:technical )?(?:violation|breach|default))",
            r"\b(?:violated|breached|failed to (?:comply|meet|satisfy|maintain)|did not (?:meet|comply|satisfy))",
            r"\b(?:obtained|received|granted(?: us)?) (?:a |an )?(?:\w+ )?waivers?\b",
        ),
        _any(_HYPOTHETICAL, _DENIED),
        _any(
            r"^(?!.*covenant)" + _NOT_OF_DEBT,
            r"non-?compet|covenant-lite",
            r"most or all|some of the debt|\brating|nasdaq|nyse|listing",
        ),
        in_short="The filing reports a breach of a loan covenant.",
        waivable=True,
    ),
    _Matter(
        ("in default",),
        _any(r"\b(?:is|are|was|were|remains?) (?:currently |now )?in default\b"),
        _any(_HYPOTHETICAL, r"\b(?:no|neither|none|alleg\w+|claim\w+|tenants?|customers?|borrowers?|receivable)\b"),
        _any(_NOT_OF_DEBT, r"portfolio|mortgage loans|non-?accrual"),
        in_short="The filing reports debt that is or was in default.",
        stays_true=True,
        waivable=True,
    ),
    _Matter(
        ("restate",),
        _any(
            r"\brestate(?:d|ments? of)?\b[^.]{0,80}(?:previously (?:issued|reported|filed)|financial statements|error)",
            r"(?:financial statements|previously (?:issued|reported))[^.]{0,100}\b(?:been|were|are|be) restated",
        ),
        _any(_HYPOTHETICAL, r"\b(?:no|not|future|required to|policy|recover\w*|permits?)\b"),
        _any(
            r"split|recapitali[sz]ation|retroactive|retrospective|discontinu|segment|to conform|check mark|clawback",
            r"adoption of|(?:share|stock) dividend|(?:not|nor) (?:\w+ ){0,2}restate|amend\w+ and restate|pooling",
        ),
        in_short="The filing reports a restatement of earlier financial statements.",
        in_risk_factors=False,
    ),
)
_POINTER = re.compile(r"(?i)^as (?:\w+ ){1,3}in (?:notes?|item) \w+[^,]*, | ?\((?:see|refer)[^()]*\)")
_POINTS = re.compile(r"(?i)\b(?:notes? \d|see|below|above|item \d|tables?|accompanying)\b")
_LEANS = re.compile(
    r"(?:These|This|Those|Such|The (?:above|foregoing)|Accordingly|In addition|Additionally|Further|And|Also|However"
    r"|As a result,|Therefore|Due to these)\b"
)
_PLACE_ORDER = ("liquidity", "roo", "mda", "notes", "item1A")
_LONGEST = 1200


def alerts(passages: Sequence[Passage], calendar: Calendar, marked: bool = False) -> Iterator[Text]:
    """For each matter, the filing's own plainest statement of it. If `marked`, that is in quotation marks."""
    lowered = [passage.text.lower() for passage in passages]
    seen: set[str] = set()
    for matter in _MATTERS:
        relevant = [index for index, text in enumerate(lowered) if any(word in text for word in matter.words)]
        found = [
            (_awkwardness(sentence, passages[index].place), index, at)
            for index in relevant
            for at, sentence in enumerate(passages[index].sentences)
            if _asserts(sentence, matter, calendar) and (matter.in_risk_factors or passages[index].place != "item1A")
        ]
        if not found or (matter.lifted and any(matter.lifted.search(passages[index].text) for index in relevant)):
            continue
        _, index, at = min(found)
        text = _statement(passages[index], at, matter, marked, several=len(found) > 1)
        if (
            matter.waivable
            and "waive" not in text.text
            and any("waived" in one or "waiver" in one for one in lowered[index : index + 3])
        ):
            text += " It also reports a waiver."
        if text.text not in seen:
            seen.add(text.text)
            yield text


def _statement(passage: Passage, at: int, matter: _Matter, marked: bool, several: bool) -> Text:
    """Our own words stand for a sentence that leans on another, and for one default among several."""
    sentence = re.sub(r",? as follows:$", ".", _POINTER.sub("", passage.sentences[at]))
    leans = _LEANS.match(sentence) or _POINTS.search(sentence) or is_dangling(sentence, "")
    if leans or (matter.waivable and several and passage.place != "liquidity"):
        return Text(matter.in_short)
    text = quoted(sentence[0].upper() + sentence[1:], passage.segments[at])
    return "The filing says: “" + text + "”" if marked else text


def _asserts(sentence: str, matter: _Matter, calendar: Calendar) -> bool:
    match = matter.says.search(sentence) if len(sentence) < _LONGEST else None
    if not match or matter.unless_anywhere.search(sentence):
        return False
    recent = matter.stays_true or is_recent(sentence, calendar)
    return recent and not matter.unless_before.search(sentence[: match.start()].replace("May ", ""))


def _awkwardness(sentence: str, place: str) -> tuple[bool, bool, bool, int]:
    sentence = _POINTER.sub("", sentence)
    rough = bool(_POINTS.search(sentence)) or not sentence.endswith(".") or not 9 < len(sentence.split()) < 70
    rank = next((rank for rank, name in enumerate(_PLACE_ORDER) if place.startswith(name)), len(_PLACE_ORDER))
    return rough, bool(_LEANS.match(sentence)), bool(re.search(r"\b(?:may|could)\b", sentence)), rank
