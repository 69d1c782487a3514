"""The words by which prose gives a direction, a comparison, a cause or a sign. Patterns expect lower case."""

import re

UP = (
    r"increas(?:e[ds]?|ing)|r[io]se[ns]?|rising|gr[eo]w(?:n|th|s|ing)?|up(?! to (?!\S+ from))"
    r"|higher|climb(?:ed|s)?|jump(?:ed)?|surged?|soared|widen(?:ed|ing)|expanded"
)
DOWN = (
    r"decreas(?:e[ds]?|ing)|declin(?:e[ds]?|ing)|fell|fall(?:en|s|ing)?|down(?! payment)|lower"
    r"|drop(?:ped|s)?|reduc(?:ed|tions?)|narrow(?:ed|ing)|shr[au]nk|slipped|plunged|dipped|contracted(?= \d| by| to)"
)
EITHER_WAY = r"chang(?:e[ds]?|ing)|improve(?:d|ments?)|worsened|deteriorated|variance|fluctuations?|swung|swing"
AGAINST = r"compar\w+ (?:\w+ly )?(?:to|with)|versus|vs\b\.?|against|relative to"
BECAUSE = (
    r"due (?:\w+ly |in (?:\w+ )?part )?to|driven(?: \w+ly| in part)?(?: by)?|because|reflect(?:s|ed|ing|ive)?"
    r"|attribut\w+ (?:\w+ly )?to(?! (?:\w+ ){0,3}(?:\w+holders|inc|corp\w*|company|common|\w*controlling))"
    r"|result(?:ed|ing|s)?(?: \w+ly)? from|result of|offset(?: \w+ly| in part)?(?: by)?"
)

# Summaries have many more verbs of direction than filings do.
LOOSELY_UP = (
    r"climbing|jump(?:s|ing)|surg(?:es?|ing)|soar(?:s|ing)|leap(?:t|ed|s)|spik(?:ed?|es|ing)|balloon(?:ed|ing)"
    r"|swell(?:ed|ing)"
    r"|(?:sky)?rocketed|rebound(?:ed|ing|s)?|gained|advanced(?= \d| by| to)|accelerated(?= \d| by| to)|upticks?"
    r"|boost(?:ed)?"
    r"|lift(?:ed|ing)?|rais(?:ed|ing|e)(?= (?:[a-z]+ ){0,4}?(?:by|to) | [\d.]+%)|hiked?|widens?|expand(?:s|ing)"
    r"|expansion(?= of \d)"
    r"|strengthened|(?:doubl|tripl|quadrupl)(?:ed|ing)|added(?= [\d.]+%)"
)
LOOSELY_DOWN = (
    r"slid(?:es?|ing)?|slip(?:s|ping)?|tumbl(?:ed|es?|ing)|plung(?:es?|ing)|plummet(?:ed|ing|s)?|s[au]nk|sinks?"
    r"|dip(?:s|ping)?"
    r"|slump(?:ed|ing|s)?|collaps(?:ed|ing)|cratered|eas(?:ed|ing)|soften(?:ed|ing)|weakened|erod(?:ed|ing)"
    r"|retreated|dwindled"
    r"|compress(?:ed|ing)|contraction|shrink(?:s|ing)?|dropping|cuts?(?!-| and jobs)|trimmed|slashed|lowered"
    r"|lowering|reducing"
    r"|halved|squeezed|sagged|dived|nosedived|narrows|moderated|lost(?= [\d.]+%)|shed(?= [\d.]+%)"
)

ANY_MOVE = re.compile(
    rf"(?i)\b(?:(?P<up>{UP}|{LOOSELY_UP})|(?P<down>{DOWN}|{LOOSELY_DOWN})|{EITHER_WAY}|improv(?:es?|ing)|moved)\b"
)
MOVE = re.compile(rf"(?i)\b(?:(?P<up>{UP})|(?P<down>{DOWN})|{EITHER_WAY})\b")
# What heads a column of changes.
CHANGE_HEADER = re.compile(
    rf"(?i)\b(?:{UP}|{DOWN}|{EITHER_WAY}|var|inc|dec\b(?!\.? ?\d)|chg|yoy|vs|favorable|impact|difference)\b"
)
COMPARES = re.compile(rf"(?i)\b(?:{UP}|{DOWN}|{AGAINST})\b")
COMPARISON = re.compile(rf"\b(?:{AGAINST})")
# Where a sentence turns from one thing to its causes, its parts or another thing.
CLAUSE_BREAK = re.compile(
    rf"[;—]|\b(?:{BECAUSE}|(?:caused|led|impacted|affected|reduced)(?: \w+ly| in part)? by|result(?:ed|ing|s)? in"
    r"|includ(?:e[ds]?|ing)|consist\w+(?: \w+ly)? of|comprised(?: \w+ly)? of|which|while|whereas|but|as well as"
    r"|along with|primarily|mainly|largely|principally|partially|adjusted for|net of(?= \W|$)|as (?=we|the c)|despite"
    r"|coupled with|plus)\b"
)
CAUSE = re.compile(rf"(?i)\b(?:{BECAUSE}|related to)\b")

_NEGATIVE = re.compile(r"(?i)\b(?:loss(?:es)?|deficit|deficiency|used|use of|outflows?|negative|burn(?:ed)?)\b")
_POSITIVE = re.compile(r"(?i)\b(?:income(?! tax)|profits?|earnings|provided|generated|inflows?|positive|surplus)\b")


def direction_of(move: re.Match[str]) -> int:
    """1 for a match of `MOVE` that means up, -1 for down, and 0 for either."""
    return 1 if move["up"] else -1 if move["down"] else 0


def directions_in(text: str) -> set[int]:
    return {direction_of(move) for move in MOVE.finditer(text)} - {0}


def polarity_of(text: str) -> int:
    """-1 for a loss or an outflow, 1 for a profit or an inflow, and 0 where the words say both or neither."""
    return bool(_POSITIVE.search(text)) - bool(_NEGATIVE.search(text))
