"""The Hub card and the report of one build."""

from collections import Counter
from collections.abc import Iterable, Sequence
from importlib import resources
from pathlib import Path
from typing import Any

import yaml

from findsum import __version__
from findsum.dataset.card_edits import CHECKSUMS_KEY, SEAL_KEY
from findsum.dataset.collect import Parsed, members
from findsum.dataset.splits import SPLITS
from findsum.dataset.store import ACCESSIONS, FORMAT, FORMAT_KEY, IMPORTED_KEY, split_card
from findsum.edits import SEAL, checksum
from findsum.records import SECTIONS
from findsum.text_tables import format_table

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


def accession_list(filings: Iterable[tuple[str, str]]) -> str:
    """Return the text of `accessions.csv`, given each filing's company and accession."""
    return "".join(f"{cik},{accession}\n" for cik, accession in [("cik", "accession"), *sorted(set(filings))])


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
    counts = f"Built with findsum {__version__}.\n\n{counts_table(report, 'markdown')}"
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
