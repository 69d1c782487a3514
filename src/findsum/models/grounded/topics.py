"""The topics of a note, in reading order, and which one a line or a passage belongs to."""

import re

from findsum.facts.items import Line

ALERTS = "Matters to note"
SEGMENTS = "Segment results"
NON_GAAP = "Non-GAAP measures"
REVENUE = "Revenue"
EXPENSES = "Operating expenses"
OTHER_INCOME = "Other income and expense"
DEBT = "Debt"
EQUITY = "Equity and distributions"
FUNDING = "Funding needs"
POSITION = "Cash and working capital"
ACTIVITIES = {name: f"Cash flows from {name} activities" for name in ("operating", "investing", "financing")}

# In reading order. The pattern that matches earliest in a text names its topic.
_PATTERNS = {
    "roo": {
        ALERTS: None,
        REVENUE: r"revenues?|(?<!of )sales(?! and marketing| agreement| of (?:securities|stock|shares))"
        r"|premiums|backlog",
        "Net interest income": r"net interest (?:and \w+ )?(?:income|margin)|interest.(?:earning|bearing)"
        r"|interest (?:income|expense) on (?:loans|deposits)|provision for loan",
        "Cost of revenue and gross profit": r"costs? of (?:net )?(?:revenue|sales|goods|product|service)"
        r"|gross (?:profit|margin|loss)"
        r"|raw material",
        EXPENSES: r"operating (?:expenses?|costs?)|general,? (?:and|&) admin|sg&a|g&a|selling|sales and marketing"
        r"|marketing|advertising|research|r&d|depreciation|amortization"
        r"|impairment|restructuring|salaries|wages|compensation|professional fees|fuel|labor|expenses",
        "Operating income": r"operating (?:income|loss|profit|margin|earnings)"
        r"|(?:income|loss|earnings) from operations",
        SEGMENTS: None,
        OTHER_INCOME: r"interest (?:expense|income|earned|and)|other (?:\(?income|\(?expense|non)|non-?operating"
        r"|(?:gains?|loss(?:es)?) (?:on|from)|extinguishment|changes? in (?:the )?fair value|equity in"
        r"|dividend income",
        "Income taxes": r"income tax|effective (?:income )?tax|tax (?:rate|expense|benefit|provision)",
        "Net income": r"net (?:income|loss|earnings|profit)|per (?:diluted )?share|(?:income|loss|earnings) (?:before"
        r"|from (?:dis)?continu)|\beps\b",
        NON_GAAP: r"non-gaap|ebitda|adjusted (?:net|operating|earnings)",
    },
    "liquidity": {
        ALERTS: None,
        POSITION: r"cash,? (?:and )?(?:cash )?equivalents|cash (?:on hand|balance|of)|in cash|working capital"
        r"|liquidity|marketable securities|short-term investments"
        r"|(?:current|total) (?:assets|liabilities)|accumulated deficit|net loss(?:es)?\b(?! per)"
        r"|trust account|stockholders. (?:equity|deficit)",
        ACTIVITIES["operating"]: r"operating activities|cash (?:flows? )?(?:provided by|from|used in) operations"
        r"|operating cash flow|free cash flow",
        ACTIVITIES["investing"]: r"investing activities|capital (?:expenditures?|spending)"
        r"|(?:acquisitions?|acquired)\b(?=.*\$)"
        r"|purchases? of property",
        ACTIVITIES["financing"]: r"financing activities",
        FUNDING: r"sufficient|(?:next|least) (?:twelve|12) months"
        r"|additional (?:capital|financing|funds|funding)"
        r"|(?:fund|finance)[ed]* (?:our|its) |capital (?:requirements|needs|resources)"
        r"|cash (?:requirements|needs)|going concern|raise",
        DEBT: r"credit (?:facilit|agreement|rating|line)|revolv|term loan|notes\b|(?:promissory|convertible|the"
        r"|a) note\b|\bdebt\b|borrow|\bloans?\b|lines? of credit|letters? of credit|covenant"
        r"|commercial paper|indebtedness|debentures|lenders?"
        r"|facility(?= (?:bears|matures|contains|provides))",
        EQUITY: r"repurchase|buyback|dividends?|(?:public|equity|direct|stock|the|market) offering"
        r"|private placement|(?:gross|net) proceeds|warrants",
        "Commitments": r"commitments?|obligations|contribut\w+ .*plans?|lease (?:payments|obligations)|guarant"
        r"|off-balance",
    },
}
_COMPILED = {
    section: {topic: re.compile(rf"\b(?:{pattern})") for topic, pattern in topics.items() if pattern}
    for section, topics in _PATTERNS.items()
}


def order(section: str) -> list[str]:
    return list(_PATTERNS[section])


def topic_of_text(section: str, text: str) -> str | None:
    lowered = text.lower()
    matches = (
        (match.start(), -match.end(), topic)
        for topic, pattern in _COMPILED[section].items()
        if (match := pattern.search(lowered))
    )
    best = min(matches, default=None)
    if section == "liquidity" and best and best[2] == POSITION and _COMPILED[section][FUNDING].search(lowered):
        return FUNDING
    if best and best[2] == EQUITY and re.search(r"notes|debt", lowered) and not re.search(r"share|stock", lowered):
        return DEBT
    return best[2] if best else None


def topic_of_line(section: str, line: Line) -> str | None:
    name = line.name
    if section == "liquidity":
        if name.activity:
            return ACTIVITIES[name.activity]
        if line.statement == "income":
            return POSITION if name.plus.startswith("net ") and line.current.amount < 0 else None
        topic = None if name.segment else topic_of_text(section, name.within or name.plus)
        if line.statement == "cash_flow" and name.plus.startswith("cash paid"):
            return ACTIVITIES["operating"]
        return topic or (POSITION if line.statement == "balance" or name.plus.startswith("net ") else None)
    if line.at_a_date or "activities" in name.plus or (line.statement == "cash_flow" and not _is_expense(line)):
        return None
    if name.segment:
        return REVENUE if re.search(r"revenue|sales", name.plus) and " segment " not in name.plus else SEGMENTS
    if line.non_gaap:
        return NON_GAAP
    if (
        re.search(r"(?:revenues?|sales)(?:, net)?$", name.plus)
        and not (name.within or name.part)
        and "cost" not in name.plus
    ):
        return REVENUE
    fallback = OTHER_INCOME if re.search(r"income|gain|loss", name.plus) else EXPENSES
    return topic_of_text(section, name.within or name.plus) or fallback


def _is_expense(line: Line) -> bool:
    return (
        line.current.amount > 0
        and re.match(r"depreciation|(?:stock|share).based", line.name.plus) is not None
        and not (line.prior and line.prior.amount < 0)
    )
