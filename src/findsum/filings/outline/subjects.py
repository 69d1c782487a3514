"""What an MD&A heading is about, as far as its words tell."""

import re
from enum import Enum, auto
from functools import lru_cache

from findsum.periods.dates import YEAR, is_period


class Subject(Enum):
    RESULTS = auto()  # "Results of Operations"
    COMPARISON = auto()  # "2023 Compared with 2022"
    PERFORMANCE = auto()  # "Segment Results"
    LINE_ITEM = auto()  # "Income Taxes"
    LIQUIDITY = auto()  # "Liquidity and Capital Resources"
    CASH = auto()  # "Cash Flows"
    FUNDING = auto()  # "Credit Facility"
    CONDITION = auto()  # "Financial Condition"
    OBLIGATIONS = auto()  # "Off-Balance Sheet Arrangements"
    MDA = auto()  # MD&A's own title, or a running header that repeats it.
    OVERVIEW = auto()
    ASIDE = auto()  # Another subject, but one that filings also treat inside a section: "Inflation".
    ELSEWHERE = auto()  # Never part of either section: "Critical Accounting Estimates".
    UNKNOWN = auto()


_OF_OPERATIONS = r"re?sults? (?:of|from) (?:our |the |[\w’']+ )?operations?"
_QUALIFIER = (
    r"(?:(?:the|our|company\S*|consolidated|combined|total|annual|historical|comparative|overall"
    r"|full[- ]year|fiscal|year|\d{4}"
    r"|gaap|reported|(?:(?:detailed |management.s )?(?:discussion|analysis|review|comparisons?"
    r"|summary)(?: and analysis)?) of) )*"
)
_RULES = (
    (
        Subject.ELSEWHERE,
        r"(?:critical|significant) (?:accounting|estimates|judge?ments)|accounting (?:polic|pronounce"
        r"|standard|guidance|estimates|develop|matters|changes|principles|rules)"
        r"|(?:new|recent)\w* .*pronouncements|forward[- ]looking|cautionary|safe harbor"
        r"|quantitative and qualitative|^risk factors|^part ii\b|controls and procedures"
        r"|(?:factors|risks) (?:that|which) .{0,20}(?:affect|impact) .{0,15}future"
        r"|\bjobs act|emerging growth company|^(?:smaller reporting company|use of estimates)",
    ),
    (
        Subject.MDA,
        r"^item\W*\d|management\W*s? discussion and analysis"
        r"(?! of (?:(?:the )?(?:results of )?operations$|(?:financial resources and )?liquidity))"
        r"|financial conditions? and results|^(?:and|of) (?:the )?results",
    ),
    (
        Subject.ASIDE,
        r"non-? ?gaap|^(?:adjusted|organic|constant.currency)\b|^reconciliation"
        r"|(?:factors|trends|items|matters|events|uncertainties)\b.* (?:affect|impact"
        r"|influenc)(?!.*liquidity)"
        r"|components? of (?:our |the )?(?:consolidated )?(?:results|operating results|statements?"
        r"|revenues? and)|^(?:key|principal) components|operations overview"
        r"|^(?:selected |unaudited |supplementa\w+ )*quarterly|^description of(?!.*(?:debt|credit|notes))",
    ),
    (
        Subject.LIQUIDITY,
        r"liquidity.{0,25}(?:capital|resources|financial (?:condition|position))"
        r"|(?:capital|resources|financial (?:condition|position)).{0,25}liquidity",
    ),
    (
        Subject.RESULTS,
        rf"^{_QUALIFIER}(?:{_OF_OPERATIONS}|operating results|(?:operations?|operating) review"
        r"|(?:review|discussion|analysis) of (?:consolidated )?(?:operations|results|earnings)$"
        r"|review of (?:consolidated )?(?:operations|results)|management.s discussion of operations"
        rf"|[\w .,&-]{{2,40}}[’']s? {_OF_OPERATIONS}"
        r"|financial results|consolidated (?:financial )?(?:results|review|operations)|results$"
        r"|(?:statements? of (?:income|operations|earnings)|income statement|earnings) (?:analysis"
        r"|review))",
    ),
    (
        Subject.CASH,
        r"liquidity|capital resources|cash ?flows?\b|sources? (?:and uses? )?of (?:cash|funds|capital)"
        r"|working capital|cash (?:position|requirements)",
    ),
    (
        Subject.CONDITION,
        r"^(?:(?:analysis|review|comparison|discussion|changes) (?:of|in) |consolidated "
        r"|our )*(?:financial (?:condition|position)|balance sheets?)(?! and results)",
    ),
    (Subject.OBLIGATIONS, r"off[- –]*balance|contractual|commitments|contingenc|guarant|obligations$"),
    (
        Subject.FUNDING,
        r"(?:operating|investing|financing) activities|going concern|capital (?:expenditure|spending"
        r"|structure|allocation|requirement|needs|invest|management|market|plan)"
        r"|^(?!.*(?:loss|gain|expense|income|cost|extinguish|fair value))(?:.*(?:\bdebt\b"
        r"|credit (?:facilit|agreement|rating|line|arrangement)|borrowings?|\bnotes?\b|\bloans?$"
        r"|lines? of credit|letters? of credit"
        r"|financings?\b|funding|dividends?|repurchases?|buyback|covenants?|offerings?|commercial paper"
        r"|^ratings$|indebtedness|revolv|\bcash\b|private placement|shelf|debentures|capitalization"
        r"|\bfunds\b|(?:purchase|sales?|loan|distribution) agreements?|equity line|additional capital))",
    ),
    (
        Subject.PERFORMANCE,
        rf"^(?:operations|earnings)$|{_OF_OPERATIONS}"
        r"|(?:operating|financial|segment|business|operational) (?:results|performance"
        rf"|review|analysis)|results (?:by|for|of)|\bresults$"
        r"|^(?:(?:business|operating|reportable|reporting) )?segments?(?: (?:information|discussion|data"
        r"|operations|overview|summary))?$|^segment .*(?:revenue|sales).*(?:income|profit|earnings)"
        r"|(?:review|analysis|discussion) of .*(?:segments?|operations"
        r"|earnings|income)"
        r"|^(?:consolidated )?(?:income statements?|statements? of (?:operations|income|earnings))",
    ),
    (
        Subject.OVERVIEW,
        r"overview|^executive |highlights|^summary$|^introduction|^general$|^background"
        r"|^(?:our )?(?:business|company)$|recent (?:developments|events)|plan of operation",
    ),
    (
        Subject.ASIDE,
        r"inflation|seasonal|outlook|market risk|related[- ]part|subsequent event"
        r"|^other (?:matters|(?:financial )?information)|^research and development (?:update|pipeline)"
        r"|^(?:product|pipeline)\b.*(?:developments|updates?)$"
        r"|environmental matters|^environment$"
        r"|legal (?:proceedings|matters)"
        r"|risk management|^key (?!segment).*(?:metrics|indicators|measures)|^revenue recognition"
        r"|^foreign (?:currency|exchange)(?: risks?| rates?)?$|covid|^trends|climate|cybersecurity"
        r"|backlog|ebitda|interest rate risk|^employees",
    ),
    (
        Subject.LINE_ITEM,
        r"revenues?\b|\bsales\b|\bexpenses?\b|\bcosts?\b|\bincome\b|\bloss(?:es)?\b|\bearnings\b"
        r"|\bmargins?\b|\bprofit|\btax(?:es|ation)?\b|\bgains?\b|depreciation|amortization"
        r"|impairment|restructuring|research|administrative|marketing|\bfees\b|\binterest|compensation"
        r"|salaries|\bcharges?\b|discontinued|\bsegment\b|provision|fair value|^corporate\b"
        r"|^(?:all )?other\b|operating items",
    ),
)
_COMPILED = [(subject, re.compile(pattern)) for subject, pattern in _RULES]
_COMPARES = re.compile(r"\bcompar|\bvs\b|\bversus\b|\bv\. ")
_COMPARISON_WORDS = re.compile(
    r"\b(?:compar\w+|vs|v|versus|with|in|results?|discussion|analysis|between|twelve-month|over|fy\d+|prior"
    r"|current|our|financial)\b"
)


@lru_cache(maxsize=4096)
def subject_of(heading: str) -> Subject:
    text = heading.lower()
    dated = len(YEAR.findall(text)) > 1 or (_COMPARES.search(text) and re.search(r"\d\d|year", text))
    if (dated or "ended" in text) and is_period(_COMPARISON_WORDS.sub("", text)) and not re.match("at |as of ", text):
        return Subject.COMPARISON
    subject = next((subject for subject, pattern in _COMPILED if pattern.search(text)), Subject.UNKNOWN)
    if subject is Subject.RESULTS and re.search(
        r"overview|highlights|summary|segment|^(?:\d+ |fiscal )*financial results$", text
    ):
        return Subject.PERFORMANCE
    return subject
