"""The text of a made-up company's annual report."""

from .companies import YEAR
from .markup import Page

MDA = "Management&#8217;s Discussion and Analysis of Financial Condition and Results of Operations"
ITEMS = {
    "1": "Business",
    "1A": "Risk Factors",
    "2": "Properties",
    "3": "Legal Proceedings",
    "7": MDA,
    "8": "Financial Statements and Supplementary Data",
    "9A": "Controls and Procedures",
}
_YEAR_ENDED = "Year Ended December 31,"
_HAZARDS = (
    "wet summers",
    "dry winters",
    "port closures",
    "new rivals",
    "tariffs",
    "power cuts",
    "changing tastes",
    "late suppliers",
    "floods",
    "strikes",
)


def filing(company):
    """The file as EDGAR would serve it. A legacy filer sends a full submission, with MD&A in Exhibit 13."""
    page = Page(company)
    front = _cover(page) + _business(page) + page.item("7", MDA)
    statements = page.item("8", ITEMS["8"])
    back = page.item("9A", ITEMS["9A"]) + page.text("Our officers tested our controls and found them effective.")
    back += page.heading("Signatures") + page.text("Signed for this made-up company by its made-up board.")
    if company.house != "legacy":
        hidden = page.hidden_xbrl() if company.house == "inline" else ""
        return _html(hidden + front + _discussion(page) + statements + _statements(page) + back)
    pointer = page.text("This item is incorporated by reference to our Annual Report to Shareholders, Exhibit 13.")
    documents = {
        "10-K": _html(front + pointer + statements + pointer + back),
        "EX-13": _html(page.heading(MDA.replace("&#8217;", "'")) + _discussion(page) + _statements(page)),
        "EX-21": _html(page.text("The made-up company has no subsidiaries.")),
    }
    header = (
        f"ACCESSION NUMBER:\t{company.accession}\nCONFORMED SUBMISSION TYPE:\t10-K\nCONFORMED PERIOD OF "
        f"REPORT:\t{YEAR}1231\n"
    )
    header += f"FILER:\n\tCOMPANY CONFORMED NAME:\t{company.name.upper()}\n\tCENTRAL INDEX KEY:\t{company.cik}\n"
    body = "".join(
        f"<DOCUMENT>\n<TYPE>{kind}\n<TEXT>\n{text}</TEXT>\n</DOCUMENT>\n" for kind, text in documents.items()
    )
    return f"<SEC-DOCUMENT>{company.accession}.txt\n<SEC-HEADER>\n{header}</SEC-HEADER>\n{body}</SEC-DOCUMENT>\n"


def _html(body):
    return f"<html><head><title>A made-up filing</title></head><body>\n{body}</body></html>\n"


def _cover(page):
    lines = (
        "This filing is made up. The company does not exist.",
        "FORM 10-K",
        f"For the fiscal year ended December 31, {YEAR}",
        page.company.name,
        "(Exact name of registrant as specified in its charter)",
        "Indicate by check mark whether the registrant is made up. Yes &#9746;",
    )
    rows = "".join(
        f'<tr><td><a href="#item{number}">Item {number}.</a></td><td>{title}</td><td>{index + 2}</td></tr>'
        for index, (number, title) in enumerate(ITEMS.items())
    )
    return "".join(map(page.text, lines)) + f'<a name="contents"></a><table>{rows}</table>' + page.turn()


def _business(page):
    product = page.company.product
    text = page.item("1", ITEMS["1"]) + page.text(
        f"We sell {product} through two segments, Northland and Southland. Each has its own works, its "
        "own sales force and "
        "its own view of the weather. Item 7 of this report discusses how they did during the year."
    )
    text += page.turn() + page.item("1A", ITEMS["1A"])
    for hazard in _HAZARDS:
        text += page.text(
            f"We are exposed to {hazard}. If {hazard} were to trouble both segments at once, we could sell "
            f"fewer {product} "
            "than we plan to, and pay more to deliver those that we do sell. We cannot insure against "
            f"{hazard} at a price "
            "that we think fair, and our plans for such a year may prove too slow or too small."
        )
    text += (
        page.turn()
        + page.item("2", ITEMS["2"])
        + page.text("We own the Northland works and rent the one in Southland.")
    )
    return text + page.item("3", ITEMS["3"]) + page.text("None.") + page.turn()


def _moved(company, key):
    now, then = (abs(company.accounts(year)[key]) for year in (YEAR, YEAR - 1))
    verb, rate = "increased" if now > then else "decreased", 100 * abs(now - then) / then
    return (
        f"{verb} {company.money(now - then)}, or {rate:.1f}%, to {company.money(now)} in {YEAR} from "
        f"{company.money(then)} in {YEAR - 1}"
    )


def _discussion(page):
    company = page.company
    text = page.heading("Overview") + page.text(
        f"We opened a second line for {company.product} in the spring of {YEAR}. We expect revenue to "
        "grow more slowly next year."
    )
    parts = [_results(page), _liquidity(page)]
    text += "".join(reversed(parts) if company.house == "small" else parts)
    text += page.heading("Critical Accounting Estimates")
    return (
        text
        + page.topic("Income Taxes", "We judge each year whether our deferred tax assets will be of use to us.")
        + page.turn()
    )


def _results(page):
    company, accounts = page.company, page.company.accounts(YEAR)
    title = (
        f"Comparison of the Years Ended December 31, {YEAR} and {YEAR - 1}"
        if company.house == "legacy"
        else "Results of Operations"
    )
    text = page.heading(title) + page.text(
        f"The following table shows revenue by segment{' (in thousands)' * bool(company.power)}:"
    )
    text += page.table(
        _YEAR_ENDED, [("Northland", "north", 0), ("Southland", "south", 0), ("Total revenue", "revenue", 1)]
    )
    text += page.topic(
        "Revenue",
        f"Revenue {_moved(company, 'revenue')}. The change was primarily due to demand for {company.product} from",
    )
    text += page.turn() + page.text("coastal towns, partially offset by lower prices inland.")
    text += page.topic("Cost of Revenue", f"Cost of revenue {_moved(company, 'cost')}. The change was driven by:")
    text += page.bullet("the price of raw materials; and") + page.bullet("overtime on the second line.")
    text += page.topic(
        "Operating Expenses",
        f"Selling, general and administrative expenses {_moved(company, 'selling')}, due to wages.",
    )
    text += page.text(
        f"Research and development expenses {_moved(company, 'research')}, reflecting trials of a lighter design."
    )
    outcome = "Net income" if accounts["net"] > 0 else "Net loss"
    return text + page.topic(
        outcome, f"{outcome} was {company.money(accounts['net'])} for the year ended December 31, {YEAR}."
    )


def _liquidity(page):
    company, a = page.company, page.company.accounts(YEAR)
    text = page.heading("Liquidity and Capital Resources")
    text += page.text(f"As of December 31, {YEAR}, we had cash and cash equivalents of {company.money(a['cash'])}.")
    if company.margin > 0:
        text += page.text(
            "We believe that our cash and our credit facility will be sufficient for at least the next twelve months."
        )
    way = "provided by" if a["from_operations"] > 0 else "used in"
    text += page.topic(
        "Operating Activities",
        f"Net cash {way} operating activities was {company.money(a['from_operations'])} in {YEAR}.",
    )
    text += page.topic(
        "Investing Activities",
        f"Capital expenditures were {company.money(a['equipment'])} in {YEAR}, mostly for the second line.",
    )
    return text + page.topic(
        "Financing Activities",
        f"We borrowed {company.money(a['borrowed'])} under our credit facility and repaid "
        f"{company.money(a['repaid'])}.",
    )


def _statements(page):
    company = page.company
    scale = page.text("(In thousands, except per share data)") if company.power else ""
    text = page.heading("Report of Independent Registered Public Accounting Firm")
    text += page.text(
        "A made-up firm has read the statements below, added up every column twice, and asked the "
        "questions that such firms ask. " * 3
    )
    text += (
        page.heading("Consolidated Statements of Operations") + scale + page.table(_YEAR_ENDED, _INCOME) + page.turn()
    )
    text += page.heading("Consolidated Balance Sheets") + scale + page.table("December 31,", _BALANCE) + page.turn()
    text += (
        page.heading("Consolidated Statements of Cash Flows")
        + scale
        + page.table(_YEAR_ENDED, _CASH_FLOW)
        + page.turn()
    )
    text += page.heading("Notes to Consolidated Financial Statements")
    text += page.topic(
        "Note 1. Accounting Policies",
        f"Revenue is recognized when a customer takes delivery of our {company.product}. " * 4,
    )
    text += page.text(
        "Selling, general and administrative expenses consist primarily of wages, rent and the cost of trade fairs."
    )
    debt = company.money(company.accounts(YEAR)["debt"])
    text += page.topic(
        "Note 2. Debt",
        f"As of December 31, {YEAR}, we had {debt} outstanding under our credit facility, which bears "
        "interest at 6.25%.",
    )
    if company.margin < -0.2:
        text += page.text(
            "Our recurring losses raise substantial doubt about our ability to continue as a going concern."
        )
    return text + page.turn()


_INCOME = [
    ("Revenue", "revenue", 0),
    ("Cost of revenue", "cost", 0),
    ("Gross profit", "gross", 1),
    "Operating expenses:",
    ("Selling, general and administrative<sup>(1)</sup>", "selling", 1),
    ("Research and development", "research", 1),
    ("Total operating expenses", "expenses", 2),
    ("Operating income (loss)", "operating", 0),
    ("Interest expense", "interest", 0),
    ("Income (loss) before income taxes", "pretax", 0),
    ("Provision for income taxes", "tax", 0),
    ("Net income (loss)", "net", 0),
    ("Diluted net income (loss) per share", "eps", 0),
    ("Weighted average shares outstanding", "shares", 0),
]
_BALANCE = [
    "Current assets:",
    ("Cash and cash equivalents", "cash", 1),
    ("Accounts receivable", "owed_to_us", 1),
    ("Total current assets", "current_assets", 2),
    ("Property and equipment, net", "plant", 0),
    ("Total assets", "assets", 0),
    ("Total current liabilities", "payable", 0),
    ("Long-term debt", "debt", 0),
    ("Total stockholders&#8217; equity", "equity", 0),
]
_CASH_FLOW = [
    "Cash flows from operating activities:",
    ("Net income (loss)", "net", 1),
    ("Depreciation and amortization", "depreciation", 1),
    ("Change in accounts receivable", "receivables", 1),
    ("Net cash provided by (used in) operating activities", "from_operations", 2),
    "Cash flows from investing activities:",
    ("Purchases of property and equipment", "equipment", 1),
    ("Net cash used in investing activities", "equipment", 2),
    "Cash flows from financing activities:",
    ("Proceeds from borrowings", "borrowed", 1),
    ("Repayments of debt", "repaid", 1),
    ("Net cash provided by (used in) financing activities", "from_financing", 2),
]
