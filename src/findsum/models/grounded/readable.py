"""Which of the filing's sentences can be read away from their page."""

import re

from findsum.language.lexicon import COMPARES, MOVE
from findsum.language.passages import LEANS_BACK
from findsum.language.time import implied_years_back, named_years_back
from findsum.reading.reading import Reading

_PLACES = re.compile(r"roo|liquidity|mda|notes|item(?:1|1A|2|5|6|7A|8|I-3)$|front|exhibit13|part")
_ASIDE = re.compile(
    r"(?i) ?\((?:[^()]{0,40} )?(?:see|refer to|as (?:further |more fully )?(?:defined|described"
    r"|discussed)|notes? \d|described|discussed|defined)\b[^()]*\)"
    r"|(?<=[a-z])\(\d\)"
    r"|,? (?:as|which (?:is|are)) (?:further |more fully )?(?:defined and )?(?:described|discussed"
    r"|defined|noted|explained) (?:further |in (?:more|further) detail )?(?:above|below|herein)(?:,(?= ))?"
    r"| (?:described|discussed|noted|mentioned) (?:above|below)"
)
_A_POINTER = re.compile(
    r"((?:\S+ ){1,7})(?<!as )(?<!is )(?<!are )(?:described|discussed|noted|mentioned) (?:above|below)"
)
_POINTER = (
    r"(?:tables?|charts?|graphs?|herein|hereto|see|refer|accompanying|elsewhere|foregoing|aforementioned)\b",
    r"(?:footnotes?|schedule|exhibit|as follows|financial statements)\b",
    r"(?:this|our|the) (?:annual report|form 10-k|report|section|discussion|md&a)\b",
    r"(?:notes?|items?|part|pages?) (?:\d{1,2}|[a-z]|i+v?)\b(?![.,]?\d|%)",
    r"the following\b(?! (?:year|month|quarter|day|fiscal))(?!.*: )",
    r"(?:above|below)(?:[.,;)]| (?:for|in|under|and|is|are|was|were)\b)",
    r"(?:the|listed|shown|presented|set forth|summarized) (?:above|below)\b",
)
_BOILERPLATE = (
    r"forward-looking|(?:fasb|asc|asu|sfas|pcaob|codm)\b|audit(?:s|ed|or)?\b(?! fees)",
    r"accounting (?:standard|principle|polic|guidance|pronouncement|estimate)",
    r"no assurance|cannot (?:assure|guarantee|be certain|predict)|not (?:necessarily )?(?:be )?indicative",
    r"(?:could|may|might|would|can) (?:\w+ ){0,6}(?:adverse|harm|negatively|materially)",
    r"estimates and assumptions|actual results|(?:investors|readers)\b.*\b(?:useful|should|understand)",
    r"useful (?:to|for|information|measure)|substitute for|in isolation|reclassifi|when calculating",
    r"(?:is|are) (?:\w+ly )?(?:recognized|recorded|measured|accounted|carried|stated|classified|amortized|expensed"
    r"|capitalized|computed|calculated|determined|translated|deferred|valued|reviewed|tested|remeasured"
    r"|increased|reduced)\b",
    r"(?:we|company) (?:\w+ly )?(?:recognizes?|records?|accounts? for|considers?|classif(?:y|ies)|evaluates?"
    r"|measures?|assess(?:es)?|defines?|calculates?|reviews?)\b",
    r"performance obligation|fair value hierarchy|level [123]\b|internal control|decision maker",
    r"liquidity (?:is|describes|refers)\b.{0,30}ability|not a recommendation",
    r"federally insured|fdic.{0,20}limit|https?:|www\.",
)
_PART_OF_A_YEAR = re.compile(r"(?:three|six|nine) months ended")
_UNFIT = re.compile(rf"\b(?:{'|'.join((*_POINTER, *_BOILERPLATE))})")
_DANGLING = re.compile(
    r"\b(?:these|those|same period,|of the (?:in|de)crease|such(?! as)|said"
    r"|this(?! (?:year|time|fiscal))"
    r"|[Tt]he (?:loan|note|agreement|amendment|transaction|merger|swap|plan|program|lease|acquisition|sale)s?"
    r"(?! of| with))\b|\balso\b"
)
_DANGLING_REACH = 16
_LONGEST = 90
_LONGEST_LIST = 150


def readable(reading: Reading, index: int) -> list[str]:
    """A passage's sentences, less asides that point elsewhere, up to the first that cannot stand in a note."""
    passage = reading.passages[index]
    if not _PLACES.match(passage.place) or LEANS_BACK.match(passage.sentences[0]):
        return []
    kept: list[str] = []
    for sentence in passage.sentences:
        text = standing_alone(sentence, tokenised=passage.place.startswith("part"))
        shorter = reading.calendar.months == 12 and _PART_OF_A_YEAR.search(sentence.lower())
        if not text or shorter or (not kept and _DANGLING.search(" ".join(text.split()[:_DANGLING_REACH]))):
            break
        kept.append(text)
    return [] if kept and _is_of_another_year(reading, index) else kept


def standing_alone(sentence: str, tokenised: bool = False) -> str | None:
    """The sentence less its asides that point elsewhere. None for a fragment, a pointer or boilerplate."""
    if ("above" in sentence or "below" in sentence) and not all(
        MOVE.search(one[1]) for one in _A_POINTER.finditer(sentence)
    ):
        return None  # In "the factors noted above", the pointer is all that says which are meant.
    sentence = _ASIDE.sub("", sentence).strip() if re.search(r"\(|above|below|herein", sentence) else sentence
    whole = (
        re.match(r"[a-z]" if tokenised else r"[A-Z]", sentence)
        and re.search(r"\.[\"”’)]?$", sentence)
        and sentence.count("(") == sentence.count(")")
    )
    fits = 6 <= len(sentence.split()) <= (_LONGEST_LIST if ": " in sentence else _LONGEST) and not sentence.isupper()
    return sentence if whole and fits and not _UNFIT.search(sentence.lower()) else None


def _is_of_another_year(reading: Reading, index: int) -> bool:
    """Last year's comparison with the year before would be taken for this year's."""
    sentence, calendar = reading.passages[index].sentences[0], reading.calendar
    if not named_years_back(sentence, calendar):
        return implied_years_back(reading.passages, index, 0, calendar) > 0
    # Last year's loan is still this year's debt.
    return reading.example.section == "roo" or COMPARES.search(sentence) is not None
