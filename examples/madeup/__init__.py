"""Made-up 10-K filings. `python -m madeup filings`, run in examples/, writes them again."""

from pathlib import Path

from .companies import COMPANIES
from .report import filing


def relative_path(company):
    name = "full-submission.txt" if company.house == "legacy" else "primary-document.html"
    return Path(company.cik, "10-K", company.accession, name)


def write_filings(folder):
    for company in COMPANIES:
        path = Path(folder, relative_path(company))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(filing(company), encoding="ascii")
