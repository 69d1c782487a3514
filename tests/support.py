"""Small made-up filings for tests."""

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
