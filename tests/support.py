"""Small made-up filings for tests, and a few helpers."""

import gc
import tempfile
from pathlib import Path

from madeup import COMPANIES, relative_path

import findsum

ROOT = Path(__file__).parent.parent
FILINGS = ROOT / "examples" / "filings"
KETTLES, FERRIES, SEEDS, LANTERNS = COMPANIES[:4]

COVER = (
    "<p>FORM 10-K</p><p>For the fiscal year ended December 31, 2023</p><p>Made-Up Co.</p><p>(Exact "
    "name of registrant)</p>"
)
FILLER = "<p>" + "The made-up company goes about its made-up business as it did before. " * 5 + "</p>"

# Opens a script that must run as in the core install. `evaluate` imports these, slowly, wherever it finds them.
WITHOUT_TORCH = """
from importlib.machinery import PathFinder
find = PathFinder.find_spec
PathFinder.find_spec = lambda name, *rest: None if name in ("torch", "transformers") else find(name, *rest)
"""


def freeze_heap():
    """Spare later collections all that is held now. Each training ends with a full one, and torch alone is large."""
    gc.collect()
    gc.freeze()


def path_of(company):
    return FILINGS / relative_path(company)


def read_markup(markup):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "10-K.html")
        path.write_text(markup, encoding="utf-8")
        return findsum.read_filing(path)


def report(mda="", statements="", business=FILLER):
    parts = {"1. Business": business, "2. Properties": FILLER, "3. Legal Proceedings": FILLER}
    parts["7. Management's Discussion and Analysis of Financial Condition and Results of Operations"] = mda
    parts["8. Financial Statements and Supplementary Data"] = statements
    body = "".join(f"<p><b>Item {title}</b></p>{content}" for title, content in parts.items())
    return f"<html><body>{COVER}{body}</body></html>"


def table(*rows):
    """Cells are separated by "|". Leading spaces indent a label, and "*2" after a cell spans two columns."""

    def cell(text):
        text, _, span = text.partition("*")
        indent = 6 * (len(text) - len(text.lstrip()))
        return f'<td colspan="{span or 1}" style="padding-left:{indent}pt">{text.strip()}</td>'

    return "<table>" + "".join(f"<tr>{''.join(map(cell, row.split('|')))}</tr>" for row in rows) + "</table>"


def cells_of(*rows, above=""):
    return read_markup(report(statements=above + table(*rows))).tables[-1].cells


def statement(title, *rows):
    return f"<p><b>Consolidated {title}</b></p><p>(In thousands, except per share data)</p>" + table(
        "|2023|2022", *rows
    )


def income(*rows):
    return statement("Statements of Operations", *rows)


def snapshot(folder):
    return {
        path.relative_to(folder): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and "/." not in f"/{path.relative_to(folder)}"
    }


def headed(title, *paragraphs):
    return f"<p><b>{title}</b></p>" + "".join(text if text[0] == "<" else f"<p>{text}</p>" for text in paragraphs)


def tagged_report(rows, periods=None, title="Consolidated Statements of Operations"):
    """Each row is a label, a US GAAP tag with any dimension after a space, and an amount for each period."""
    periods = periods or {"2023": ("2023-01-01", "2023-12-31"), "2022": ("2022-01-01", "2022-12-31")}
    contexts, lines = {}, []
    for label, tag, *amounts in rows:
        name, _, dimension = tag.partition(" ")
        cells = []
        for (year, (start, end)), amount in zip(periods.items(), amounts, strict=True):
            axis, _, member = dimension.partition("=")
            scope = f'<xbrldi:explicitMember dimension="us-gaap:{axis}">x:{member}</xbrldi:explicitMember>' * bool(axis)
            dates = f"<xbrli:startDate>{start}</xbrli:startDate><xbrli:endDate>{end}</xbrli:endDate>"
            contexts[f"c{year}{member}"] = scope + dates
            sign = ' sign="-"' * (amount < 0)
            attributes = f'name="us-gaap:{name}" contextRef="c{year}{member}" unitRef="usd" scale="3"{sign}'
            fact = f"<ix:nonFraction {attributes}>{abs(amount):,}</ix:nonFraction>"
            cells.append(f"({fact})" if amount < 0 else fact)
        lines.append("|".join((label, *cells)))
    header = "".join(f'<xbrli:context id="{name}">{body}</xbrli:context>' for name, body in contexts.items())
    header += '<xbrli:unit id="usd"><xbrli:measure>iso4217:USD</xbrli:measure></xbrli:unit>'
    cover = f'<p><ix:nonNumeric name="dei:DocumentType" contextRef="c{next(iter(periods))}">10-K</ix:nonNumeric></p>'
    statements = f"<p><b>{title}</b></p><p>(In thousands)</p>" + table("|" + "|".join(periods), *lines)
    hidden = f'<div style="display:none"><ix:header>{header}</ix:header></div>{cover}'
    return report(statements=statements).replace("<body>", f"<body>{hidden}")


def quarterly_report():
    """A third quarter."""

    def titled(title, *rows):
        return f"<p><b>Condensed Consolidated {title}</b></p><p>(In thousands)</p>" + table(*rows)

    statements = titled(
        "Statements of Operations",
        "|Three Months Ended September 30,*2|Nine Months Ended September 30,*2",
        "|2023|2022|2023|2022",
        "Revenue|$33,000|$30,000|$88,000|$76,000",
        "Net income|4,100|3,600|11,200|9,100",
    )
    statements += titled(
        "Balance Sheets",
        "|September 30, 2023|December 31, 2022",
        "Cash and cash equivalents|$7,000|$5,000",
        "Total assets|50,000|45,000",
        "Total liabilities and equity|50,000|45,000",
    )
    statements += titled(
        "Statements of Cash Flows",
        "|Nine Months Ended September 30,*2",
        "|2023|2022",
        "Net cash provided by operating activities|$9,000|$8,000",
        "Net cash used in investing activities|(4,000)|(3,000)",
        "Net cash used in financing activities|(3,000)|(2,000)",
    )
    mda = headed(
        "Results of Operations",
        "<p><i>Nine Months Ended September 30, 2023 and 2022</i></p>",
        "Revenue increased due to a made-up spring fair.",
        "<p><i>Three Months Ended September 30, 2023 and 2022</i></p>",
        "Revenue increased due to a made-up autumn fair.",
    )
    cover = COVER.replace("10-K", "10-Q").replace(
        "fiscal year ended December 31", "quarterly period ended September 30"
    )
    parts = {
        "Part I. Financial Information": "",
        "Item 1. Financial Statements": statements + FILLER,
        "Item 2. Management's Discussion and Analysis of Financial Condition and Results of Operations": FILLER + mda,
        "Item 4. Controls and Procedures": FILLER,
    }
    body = "".join(f"<p><b>{title}</b></p>{content}" for title, content in parts.items())
    return f"<html><body>{cover}{body}</body></html>"
