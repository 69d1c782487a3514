"""Build a dataset folder that stock `datasets.load_dataset` reads."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from findsum.dataset.card import Listed, accession_list, build_report, listing_report, render_card
from findsum.dataset.collect import collect, members
from findsum.dataset.inputs import Input
from findsum.dataset.output import claimed
from findsum.dataset.splits import SPLITS
from findsum.errors import FindsumError
from findsum.records import SECTIONS
from findsum.runtime.workers import Runner


def build(inputs: Sequence[Input], location: str, runner: Runner, on_error: Callable[[str], None]) -> dict[str, Any]:
    """Write the dataset of these filings to `location`, and return the build report."""
    with claimed(location) as output:
        filings = collect(inputs, output.parsed, runner, on_error)
        for error in filter(None, (filing.error for filing in filings)):
            on_error(error)
        report = build_report(filings)
        for section in SECTIONS:
            for split in SPLITS:
                output.add(section, split, (filing.row(section) for filing in members(filings, section, split)))
        if not output.shards:
            reasons = ", ".join(f"{count} {reason}" for reason, count in report["sections"]["roo"]["dropped"].items())
            raise FindsumError(f"no file gave a row ({reasons or 'there was none'}); nothing was written")
        kept = [filing for filing in filings if len(filing.dropped) < len(SECTIONS)]
        listed = {Listed.of(one.cik or one.company_id, one.accession, one.period_end, one.id) for one in kept}
        report["accessions"], accessions = listing_report(listed), accession_list(listed)
        output.publish(render_card(report, output.shards, accessions), report, accessions)
        in_use = {Path(filing.stem).name for filing in filings}
        for path in output.parsed.iterdir():
            if path.stem not in in_use:
                path.unlink()
    return report
