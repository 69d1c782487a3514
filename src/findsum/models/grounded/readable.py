"""Which of the filing's sentences can be read away from their page."""

import re

from findsum.dataset.example import Example
from findsum.filings.dates import YEAR
from findsum.quantities import quantities
from findsum.selection.passages import LEANS_BACK, Passage

_PLACES = re.compile(r"roo|liquidity|mda|notes|item(?:1|1A|2|5|6|7A|8)$|front|exhibit13")
_ASIDE = re.compile(
    r"(?i) ?\((?:[^()]{0,40} )?(?:see|refer to|as (?:further |more fully )?(?:defined|described"
    r"|discussed)|notes? \d|described|discussed|defined)\b[^()]*\)"
    r"|(?<=[a-z])\(\d\)"
    r"|,? (?:as|which (?:is|are)) (?:further |more fully )?(?:defined and )?(?:described|discussed"
    r"|defined|noted|explained) (?:further |in (?:more|further) detail )?(?:above|below|herein)(?:,(?= ))?"
    r"| (?:described|discussed|noted|mentioned) (?:above|below)"
)
_POINTER = re.compile(
    r"(?i)\b(?:tables?|charts?|graphs?|herein|hereto|see|refer|accompanying|elsewhere|foregoing"
    r"|aforementioned|footnotes?|schedule|exhibit|as follows"
    r"|(?:this|our|the) (?:annual report|form 10-k|report|section|discussion|md&a))\b"
    r"|\b(?:notes?|items?|part|pages?) (?:\d{1,2}|[a-z]|i+v?)\b(?![.,]?\d|%)"
    r"|\bthe following\b(?! (?:year|month|quarter|day|fiscal))(?!.*: )|\b(?:above|below)(?:[.,;)]"
    r"| (?:for|in|under|and|is|are|was|were)\b)"
    r"|(?:the|listed|shown|presented|set forth|summarized) (?:above|below)\b|financial statements"
)
_BOILERPLATE = re.compile(
    r"(?i)forward-looking|\b(?:FASB|ASC|ASU|SFAS|PCAOB)\b|accounting (?:standard|principle|polic|guidance"
    r"|pronouncement|estimate)|\baudit(?:s|ed|or)?\b(?! fees)"
    r"|no assurance|cannot (?:assure|guarantee|be certain|predict)"
    r"|not (?:necessarily )?(?:be )?indicative|(?:could|may|might|would|can) (?:\w+ ){0,6}(?:adverse|harm"
    r"|negatively|materially)"
    r"|estimates and assumptions|actual results|(?:investors|readers)\b.*\b(?:useful|should|understand)"
    r"|useful (?:to|for|information|measure)|substitute for|in isolation|reclassifi"
    r"|\b(?:is|are) (?:\w+ly )?(?:recognized|recorded|measured|accounted|carried|stated|classified"
    r"|amortized|expensed|capitalized|computed|calculated|determined|translated|deferred|valued|reviewed"
    r"|tested)\b"
    r"|\b(?:we|company) (?:\w+ly )?(?:recognizes?|records?|accounts? for|considers?|classif\w+|evaluates?"
    r"|measures?|assess(?:es)?|defines?|calculates?|reviews?)\b(?<!ed)"
    r"|performance obligation|fair value hierarchy|level [123]\b|internal control|https?:|www\."
    r"|decision maker|\bCODM\b|federally insured|\bFDIC.{0,20}limit"
)
_DANGLING = re.compile(
    r"\b(?:these|those|such(?! as)|said|this(?! (?:year|time|fiscal))|[Tt]he (?:loan|note|agreement"
    r"|amendment|transaction|merger|swap|plan|program|lease|acquisition)s?(?! of| with))\b|\balso\b"
)
_PRESENTATION = re.compile(
    r"(?i)consolidated (?:balance sheets?|statements?)|approximates?|presentation|rounding"
    r"|carrying (?:value|amount)|actuarial|unrecognized"
)
_METHOD = re.compile(
    r"(?i)(?:was|were) (?:determined|measured|calculated|estimated)|assumptions?\b"
    r"|discount(?:ed cash| rate)|impairment (?:test|assessment|anal)|shares reserved|valuation allowance"
    r"|black.scholes|anti-?dilutive"
)
_HAPPENED = re.compile(
    r"\b(?:increased?|decreased?|grew|declined?|improved|rose|fell|higher|lower|incurred|generated"
    r"|recorded|recognized|experienced|impacted|benefited|had no|did not"
    r"|entered into|issued|repaid|paid|borrowed|repurchased|received|completed|authorized|declared|raised"
    r"|funded|financed|amended|was|were|had|totaled)\b"
)
_FUNDING = re.compile(
    r"(?i)sufficient|adequate|in compliance|sources? of (?:liquidity|cash|funds|capital)"
    r"|\b(?:fund|financ|rais)(?:e|ed|ing)? (?:our|its|additional|the company|capital|operations|future)"
    r"|additional (?:capital|financing|funding|funds)|general corporate purposes|covenants|matures?\b"
    r"|bears? interest|secured by|cash (?:requirements|needs)|since (?:our |its )?inception|repurchase"
)
_EXPECTS = re.compile(
    r"\b(?:[Ww]e|Company|[Mm]anagement) (?:\w+ )?(?:expects?|anticipates?|believes?|intends?|plans?"
    r"|generates?|derives?|earns?)\b"
)
_COMPARES = re.compile(r"(?i)\b(?:increased?|decreased?|compared|grew|declined?|higher|lower)\b")
_QUARTER = re.compile(r"(?i)\b(?:three|six|nine) months ended")
_DANGLING_REACH = 16
_LONGEST = 90
_LONGEST_LIST = 150


def readable(passage: Passage, fiscal_year: int | None) -> list[str]:
    """The passage's sentences, less asides that point elsewhere, up to the first that cannot stand in a note."""
    if (
        not _PLACES.match(passage.place)
        or LEANS_BACK.match(passage.sentences[0])
        or _is_of_another_year(passage, fiscal_year)
    ):
        return []
    kept: list[str] = []
    for sentence in passage.sentences:
        sentence = _ASIDE.sub("", sentence).strip()
        words = len(sentence.split())
        whole = (
            re.match(r"[A-Z]", sentence)
            and re.search(r"\.[\"”’)]?$", sentence)
            and sentence.count("(") == sentence.count(")")
        )
        fits = 6 <= words <= (_LONGEST_LIST if ": " in sentence else _LONGEST) and not sentence.isupper()
        leans = not kept and _DANGLING.search(" ".join(sentence.split()[:_DANGLING_REACH]))
        if (
            not (whole and fits)
            or leans
            or _POINTER.search(sentence)
            or _BOILERPLATE.search(sentence)
            or _QUARTER.search(sentence)
        ):
            break
        kept.append(sentence)
    return kept


def is_relevant(sentence: str, place: str, example: Example) -> bool:
    """Most prose outside the section is policy or risk. A note wants what happened, and how it is funded."""
    years = [int(year) for year in YEAR.findall(sentence)]
    recent = not years or max(years) >= (example.fiscal_year or 0) - 1
    has_amount = any(quantity.kind != "number" for quantity in quantities(sentence))
    in_mda = place.startswith(("mda", "roo", "liquidity"))
    if _METHOD.search(sentence) or (not has_amount and _PRESENTATION.search(sentence)):
        return False
    if example.section == "liquidity" and _FUNDING.search(sentence):
        return has_amount or not re.search(r"\b(?:if|If|could|would)\b", sentence)
    if place == "item1A" and not (has_amount and years):
        return False
    if recent and _HAPPENED.search(sentence) and (has_amount or years or in_mda):
        return True
    return recent and (
        (in_mda and _EXPECTS.search(sentence) is not None) or (has_amount and example.section == "liquidity")
    )


def _is_of_another_year(passage: Passage, fiscal_year: int | None) -> bool:
    """Last year's comparison with the year before would be taken for this year's."""
    sentence = passage.sentences[0]
    if fiscal_year is None or not _COMPARES.search(sentence):
        return False
    years = [int(year) for year in YEAR.findall(sentence)]
    if years and (max(years) >= fiscal_year or len(set(years)) > 1 or max(years) < fiscal_year - 1):
        return max(years) < fiscal_year
    dated = (
        found
        for heading in reversed(passage.headings)
        if (found := YEAR.findall(heading))
        and len(heading) < 110
        and not re.search(r"(?i)notes|plan|facility|loan|act\b", heading)
    )
    above = next(dated, None)
    if above:
        return int(max(above)) < fiscal_year
    return bool(years) and not re.search(rf"(?i)(?:compared|from|versus|than|over)\b.{{0,70}}{years[0]}", sentence)
