"""On real filings, which are not in the repository."""

import re

import pytest
from provenance import assert_grounded
from support import freeze_heap

import findsum


@pytest.fixture(scope="module")
def filings(corpus):
    rows = [row for row in corpus if row["file"].startswith("filings/")][:60]
    read = [(row, findsum.read_filing(row["path"])) for row in rows]
    freeze_heap()
    return read


def test_identity_agrees_with_the_manifest(filings):
    tagged = [(row, filing) for row, filing in filings if row["flags"] == "ixbrl"]
    assert len(tagged) > 30
    assert all(filing.cik == row["cik"].zfill(10) and filing.company and filing.period_end for row, filing in tagged)


def test_most_filings_yield_both_sections(filings):
    assert sum(all(filing.sections.values()) for _, filing in filings) >= 0.88 * len(filings)


@pytest.mark.parametrize("hide", [None, "roo", "liquidity"])
def test_every_number_of_every_summary_follows_from_its_source(filings, hide):
    summarizer = findsum.load_summarizer()
    for _, filing in filings:
        if all(filing.sections.values()):
            assert_grounded(summarizer.summarize(filing, hide, hide=hide), filing)


def test_other_forms_are_refused_by_name(corpus):
    others = [row for row in corpus if re.match("8-K|20-F", row["form"])]
    assert others
    for row in others:
        with pytest.raises(findsum.FindsumError, match=f"Form {row['form'][:3]}"):
            findsum.read_filing(row["path"])
