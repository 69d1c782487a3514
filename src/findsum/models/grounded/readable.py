"""Which of the filing's sentences can be read away from their page."""

import re

from findsum.filings.dates import YEAR
from findsum.selection.passages import LEANS_BACK, Passage

_PLACES = re.compile(r"roo|liquidity|mda|notes|item(?:1|1A|2|5|6|7A|8)$|front|exhibit13")
_ASIDE = re.compile(
    r"(?i) ?\((?:[^()]{0,40} )?(?:see|refer to|as (?:further |more fully )?(?:defined|described|discussed)|notes? \d|described|discussed|defined)\b[^()]*\)"
    r"|,? (?:as|which (?:is|are)) (?:further |more fully )?(?:described|discussed|defined|noted|explained) (?:further |in (?:more|further) detail )?(?:above|below|herein)(?:,(?= ))?"
    r"| (?:described|discussed|noted|mentioned) (?:above|below)"
)
_POINTER = re.compile(
    r"(?i)\b(?:tables?|charts?|graphs?|herein|hereto|see|refer|accompanying|elsewhere|foregoing|aforementioned|footnotes?|schedule|exhibit|as follows"
    r"|(?:this|our|the) (?:annual report|form 10-k|report|section|discussion|md&a))\b|\b(?:notes?|items?|part|pages?) (?:\d{1,2}|[a-z]|i+v?)\b(?![.,]?\d|%)"
    r"|\bthe following\b(?! (?:year|month|quarter|day|fiscal))(?!.*: )|\b(?:above|below)(?:[.,;)]| (?:for|in|under|and|is|are|was|were)\b)"
    r"|(?:the|listed|shown|presented|set forth|summarized) (?:above|below)\b|financial statements"
)
_BOILERPLATE = re.compile(
    r"(?i)forward-looking|\b(?:FASB|ASC|ASU|SFAS|PCAOB)\b|accounting (?:standard|principle|polic|guidance|pronouncement|estimate)|\baudit(?:s|ed|or)?\b(?! fees)"
    r"|no assurance|cannot (?:assure|guarantee|be certain|predict)|not (?:necessarily )?(?:be )?indicative|(?:could|may|might|would|can) (?:\w+ ){0,6}(?:adverse|harm|negatively|materially)"
    r"|estimates and assumptions|actual results|(?:investors|readers)\b.*\b(?:useful|should|understand)|useful (?:to|for|information|measure)|substitute for|in isolation|reclassifi"
    r"|\b(?:is|are) (?:\w+ly )?(?:recognized|recorded|measured|accounted|carried|stated|classified|amortized|expensed|capitalized|computed|calculated|determined|translated|deferred|valued|reviewed|tested)\b"
    r"|\b(?:we|company) (?:\w+ly )?(?:recognizes?|records?|accounts? for|considers?|classif\w+|evaluates?|measures?|assess(?:es)?|defines?|calculates?|reviews?)\b(?<!ed)"
    r"|performance obligation|fair value hierarchy|level [123]\b|internal control|https?:|www\.|decision maker|\bCODM\b|federally insured|\bFDIC.{0,20}limit"
)
_COMPARES = re.compile(r"(?i)\b(?:increased?|decreased?|compared|grew|declined?|higher|lower)\b")
_QUARTER = re.compile(r"(?i)\b(?:three|six|nine) months ended")
_LONGEST = 90
_LONGEST_LIST = 150


def readable(passage: Passage, fiscal_year: int | None) -> list[str]:
    """The passage's sentences, less asides that point elsewhere, up to the first that cannot stand in a note."""
    if not _PLACES.match(passage.place) or LEANS_BACK.match(passage.sentences[0]) or _is_of_another_year(passage, fiscal_year):
        return []
    kept = []
    for sentence in passage.sentences:
        sentence = _ASIDE.sub("", sentence).strip()
        words = len(sentence.split())
        whole = re.match(r"[A-Z]", sentence) and re.search(r"\.[\"”’)]?$", sentence) and sentence.count("(") == sentence.count(")")
        fits = 6 <= words <= (_LONGEST_LIST if ": " in sentence else _LONGEST) and not sentence.isupper()
        if not (whole and fits) or _POINTER.search(sentence) or _BOILERPLATE.search(sentence) or _QUARTER.search(sentence):
            break
        kept.append(sentence)
    return kept


def _is_of_another_year(passage: Passage, fiscal_year: int | None) -> bool:
    """Last year's comparison with the year before would be taken for this year's."""
    sentence = passage.sentences[0]
    if fiscal_year is None or not _COMPARES.search(sentence):
        return False
    years = [int(year) for year in YEAR.findall(sentence)]
    if years and (max(years) >= fiscal_year or len(set(years)) > 1 or max(years) < fiscal_year - 1):
        return max(years) < fiscal_year
    dated = (found for heading in reversed(passage.headings) if (found := YEAR.findall(heading)) and len(heading) < 110 and not re.search(r"(?i)notes|plan|facility|loan|act\b", heading))
    above = next(dated, None)
    if above:
        return int(max(above)) < fiscal_year
    return bool(years) and not re.search(rf"(?i)(?:compared|from|versus|than|over)\b.{{0,70}}{years[0]}", sentence)
