"""What a note must never leave out: going-concern doubt, a covenant breach, a restatement."""

import re
from collections.abc import Iterator, Sequence

from findsum.filings.dates import YEAR
from findsum.models.summary import Text, quoted
from findsum.selection.passages import Passage

_HYPOTHETICAL = r"\b(?:if|could|may|might|would|should|whether|unless|absent|in the event|were to|upon|when|any)\b"
# A word that the sentence must have; what it must say; and what, before that, would unsay it.
_ALERTS = (
    (
        "going concern",
        r"(?:substantial|significant) doubts?\b.{0,120}going concern"
        r"|going concern (?:opinion|qualification|uncertainty)",
        rf"{_HYPOTHETICAL}|\b(?:no|not|nor) (?:longer |conditions |events |raise |believe |aware "
        rf"|a )?(?:\w+ ){{0,2}}$|\b(?:alleviat|mitigat|resolv|eliminat|remov|evaluat|assess(?!ment))"
        rf"|\bno (?:conditions|events)",
    ),
    (
        "covenant",
        r"\b(?:was|were|are|is) (?:not in compliance|out of compliance|in (?:technical )?(?:violation"
        r"|breach|default))|\b(?:violated|breached|failed to (?:comply|meet|satisfy|maintain)"
        r"|did not (?:meet|comply|satisfy))"
        r"|\b(?:obtained|received|granted(?: us)?) (?:a |an )?(?:\w+ )?waivers?\b",
        rf"{_HYPOTHETICAL}|\b(?:not|no|neither|none|alleg\w+)\b|\b(?:tenants?|customers?|borrowers|lessees?)\b",
    ),
    (
        "default",
        r"\b(?:notes?|loans?|debentures?|we|company)\b[^.]{0,80}\b(?:is|are|was|were"
        r"|remains?) (?:currently |now )?in default\b",
        rf"{_HYPOTHETICAL}|\b(?:not|no|neither|none|alleg\w+)\b|\b(?:tenants?|customers?|borrowers?|receivable)\b",
    ),
    (
        "restate",
        r"(?<!and )\brestate(?:d|ment of|ments of)?\b[^.]{0,80}(?:previously (?:issued|reported|filed)"
        r"|financial statements|error)"
        r"|(?:financial statements|previously (?:issued|reported))[^.]{0,100}\b(?:(?:have|has) been|were"
        r"|are|be) restated",
        r"\b(?:if|could|may|might|would|whether|any|no|not|future|required to|in the event|policy"
        r"|clawback|recover\w*)\b",
    ),
)
_COMPILED = [(word, re.compile(says, re.I), re.compile(unsays, re.I)) for word, says, unsays in _ALERTS]
_NOT_AN_ALERT = re.compile(
    r"(?i)alleviated|no longer (?:exists|raise)|stock split|reverse split|recapitali[sz]ation"
    r"|retroactively|discontinued op|segment|to conform|check mark|clawback"
    r"|adoption of|share dividend|stock dividend|(?:not|nor) (?:\w+ ){0,2}(?:restate|in default)"
    r"|amended and restated|pooling"
)
_POINTER = re.compile(r"(?i)^as (?:\w+ ){1,3}in (?:notes?|item) \w+[^,]*, | ?\((?:see|refer)[^()]*\)")
_POINTS = re.compile(r"(?i)\b(?:notes? \d|see|below|above|item \d|tables?|accompanying)\b")
_LEANS = re.compile(r"(?:These|This|Those|Such|The(?:se)? (?:above|foregoing)|Accordingly|As a result,|Therefore)\b")
_GOING_CONCERN = "The filing states substantial doubt about the company's ability to continue as a going concern."
_PLACE_ORDER = ("liquidity", "roo", "mda", "notes", "item1A")


def alerts(passages: Sequence[Passage], fiscal_year: int | None) -> Iterator[Text]:
    """For each matter, the filing's own plainest statement of it."""
    lowered = [passage.text.lower() for passage in passages]
    seen: set[str] = set()
    for word, says, unsays in _COMPILED:
        found = [
            (_awkwardness(passage, at), index, at)
            for index, passage in enumerate(passages)
            if word in lowered[index] and not re.match(r"item1[1-6]|closing", passage.place)
            for at, sentence in enumerate(passage.sentences)
            if word in sentence.lower() and _asserts(sentence, says, unsays) and _is_recent(sentence, word, fiscal_year)
        ]
        if found:
            _, index, at = min(found)
            sentence = _POINTER.sub("", passages[index].sentences[at])
            if _LEANS.match(sentence) and word == "going concern":
                sentence = _GOING_CONCERN
            if sentence not in seen:
                seen.add(sentence)
                yield quoted(sentence[0].upper() + sentence[1:], passages[index].segments[at])


def _asserts(sentence: str, says: re.Pattern[str], unsays: re.Pattern[str]) -> bool:
    match = says.search(sentence) if len(sentence) < 1200 else None
    return (
        match is not None
        and not unsays.search(sentence[: match.start()].replace("May ", ""))
        and not _NOT_AN_ALERT.search(sentence)
    )


def _is_recent(sentence: str, word: str, fiscal_year: int | None) -> bool:
    years = [int(year) for year in YEAR.findall(sentence)]
    return not years or fiscal_year is None or word == "default" or max(years) >= fiscal_year - 1


def _awkwardness(passage: Passage, at: int) -> tuple[bool, bool, int]:
    sentence = _POINTER.sub("", passage.sentences[at])
    place = next(
        (rank for rank, place in enumerate(_PLACE_ORDER) if passage.place.startswith(place)), len(_PLACE_ORDER)
    )
    rough = bool(_POINTS.search(sentence)) or not sentence.endswith(".") or len(sentence.split()) > 70
    return rough, bool(_LEANS.match(sentence)), place
