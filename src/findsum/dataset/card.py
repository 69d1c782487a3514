"""The Hub card and the report of one build."""

from collections import Counter
from collections.abc import Collection, Sequence
from importlib import resources
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from findsum import __version__
from findsum.dataset.card_edits import CHECKSUMS_KEY, SEAL_KEY
from findsum.dataset.collect import Parsed, members
from findsum.dataset.splits import SPLITS
from findsum.dataset.store import ACCESSIONS, FORMAT, FORMAT_KEY, IMPORTED_KEY, split_card
from findsum.display.text_tables import format_table
from findsum.edgar.wanted import ACCESSION, is_company
from findsum.records import SECTIONS
from findsum.storage.edits import SEAL, checksum

_COUNTS_MARK = "<!-- counts -->"
_IMPORTED = f"""
# FINDSum, the official release

The release of Liu, Cao, Yang and Wen (2022), under the ODC-BY licence, with its own splits, as converted by
`findsum import`. Its text is already selected for each segment of the summary, in lower case and tokenised. Its cells
have no sign or unit.

`document` is that text for all the segments, followed by the tables. `summary` is the release's segments joined,
without their table placeholders, and is exactly what `findsum score` scores against.

{_COUNTS_MARK}

"""


def build_report(filings: Sequence[Parsed]) -> dict[str, Any]:
    return {
        FORMAT_KEY: FORMAT,
        "findsum_version": __version__,
        "files": len(filings),
        "sections": {section: _section_report(filings, section) for section in SECTIONS},
        "dropped": [{"source": filing.source, "reasons": filing.dropped} for filing in filings if filing.dropped],
    }


def counts_table(report: dict[str, Any], style: str) -> str:
    parts = [report["sections"][section] for section in SECTIONS]
    reasons = sorted({reason for part in parts for reason in part["dropped"]})
    rows = [
        *([f"{split} rows", *(part["rows"][split] for part in parts)] for split in SPLITS),
        ["companies", *(part["companies"] for part in parts)],
        *([f"dropped: {reason}", *(part["dropped"].get(reason, 0) for part in parts)] for reason in reasons),
    ]
    return format_table(rows, [f"of {report['files']:,} files", *SECTIONS], style, figures=True)


class Listed(NamedTuple):
    """A line of `accessions.csv`. What is not known of the filing is empty."""

    cik: str
    accession: str
    period_end: str
    row_id: str

    @classmethod
    def of(cls, company: str, accession: str | None, period_end: str | None, row_id: str) -> "Listed":
        """Return a filing's line. A company's id that is no CIK or ticker, such as its name, is left out."""
        known = accession if accession and ACCESSION.fullmatch(accession) else ""
        return cls(company if is_company(company) else "", known, period_end or "", row_id)


def accession_list(filings: Collection[Listed]) -> str:
    return "".join(",".join(line) + "\n" for line in (Listed._fields, *sorted(filings)))


def listing_report(filings: Collection[Listed]) -> dict[str, int]:
    """Return how many filings are listed, lack an accession, and lack what it takes to find them on EDGAR."""
    return {
        "listed": len(filings),
        "no_accession": sum(not one.accession for one in filings),
        "not_identified": sum(not (one.cik and (one.accession or one.period_end)) for one in filings),
    }


def listing_note(report: dict[str, Any]) -> str:
    """Return what `accessions.csv` lacks, in a sentence, or nothing."""
    listed, no_accession, unknown = (report["accessions"][key] for key in ("listed", "no_accession", "not_identified"))
    if not (no_accession or unknown):
        return ""
    lacking = f"Of the {listed:,} filings in {ACCESSIONS}, {no_accession:,} have no known accession."
    if unknown:
        return (
            f"{lacking} `build --list` cannot fetch {unknown:,}, which lack a CIK, or both an accession and a period."
        )
    return f"{lacking} `build --list` finds them by their CIK and period."


def render_card(
    report: dict[str, Any], files: dict[str, dict[str, list[str]]], accessions: str, imported: bool = False
) -> str:
    header, body = split_card(_template())
    if imported:
        header |= {IMPORTED_KEY: True, "license": "odc-by"}
        body = _IMPORTED + body[body.index("## Citation") :]
    header |= {SEAL_KEY: SEAL, FORMAT_KEY: FORMAT, CHECKSUMS_KEY: {ACCESSIONS: checksum([accessions.encode()])}}
    header["configs"] = [
        {"config_name": section, "data_files": [{"split": split, "path": names} for split, names in splits.items()]}
        for section, splits in files.items()
    ]
    counts = f"Built with findsum {__version__}. {listing_note(report)}".rstrip()
    counts += f"\n\n{counts_table(report, 'markdown')}"
    return f"---\n{yaml.safe_dump(header, sort_keys=False)}---\n{body.replace(_COUNTS_MARK, counts)}"


def _section_report(filings: Sequence[Parsed], section: str) -> dict[str, Any]:
    return {
        "rows": {split: len(members(filings, section, split)) for split in SPLITS},
        "companies": len({filing.company_id for filing in filings if section not in filing.dropped}),
        "dropped": dict(
            Counter(filing.dropped[section] for filing in filings if section in filing.dropped).most_common()
        ),
    }


def _template() -> str:
    """Return `dataset_card.md`, from the wheel or, in an editable install, from the repository's root."""
    packaged = resources.files("findsum") / "dataset_card.md"
    return (packaged if packaged.is_file() else Path(__file__).parents[3] / "dataset_card.md").read_text("utf-8")
