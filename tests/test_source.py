import contextlib
import gzip
import html
import json
import lzma

import pytest
from hypothesis import given
from hypothesis import strategies as st
from madeup import COMPANIES, filing
from support import FERRIES, KETTLES, path_of, read_markup, report

import findsum

PAGE = path_of(KETTLES).read_bytes()
UNESCAPED = html.unescape(PAGE.decode().replace("&#9746;", "X"))


@pytest.mark.parametrize("company", COMPANIES, ids=lambda company: company.product)
def test_identity_and_items_of_each_example(company):
    assert path_of(company).read_text() == filing(company), "run `python -m madeup filings` in examples/"
    read = findsum.read_filing(path_of(company))
    assert (read.form, read.company, read.fiscal_year, read.period_end) == ("10-K", company.name, 2023, "2023-12-31")
    assert read.cik == (None if company.house == "small" else company.cik)
    assert read.accession == (company.accession if company.house == "legacy" else None)
    assert [item.number for item in read.items] == ["1", "1A", "2", "3", "7", "8", "9A"]


SAVED = {
    "gzip": gzip.compress(PAGE),
    "xz": lzma.compress(PAGE),
    "crlf": PAGE.replace(b"\n", b"\r\n"),
    **{encoding: UNESCAPED.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")},
}


@pytest.mark.parametrize("way", SAVED)
def test_a_filing_saved_another_way_reads_the_same(tmp_path, way):
    (tmp_path / "any name").write_bytes(SAVED[way])
    assert findsum.read_filing(tmp_path / "any name") == findsum.read_filing(path_of(KETTLES))


BAD = {
    "empty": (b" \n", "empty"),
    "cut page": (PAGE[:9000], "cut off"),
    "cut archive": (lzma.compress(PAGE)[:900], "cut off"),
    "cut submission": (path_of(FERRIES).read_bytes()[:-900], "cut off"),
    "damaged archive": (gzip.compress(PAGE)[:20] + bytes(900), "damaged"),
    "binary": (bytes(range(256)) * 20, "binary"),
    "pdf": (b"%PDF-1.7 and so on", "a PDF"),
    "foreign": (PAGE.replace(b"10-K", b"20-F"), "Form 20-F"),
    "submission of an 8-K": (path_of(FERRIES).read_bytes().replace(b"10-K", b"8-K"), "Form 8-K"),
    "web page": (b"<html><body><p>Request rate threshold exceeded</p></body></html>", "error page"),
    "other page": (b"<html><body><p>A page of mine.</p></body></html>", "not a 10-K"),
    "plain text": (b"Some notes of mine.", "not a 10-K"),
}


@pytest.mark.parametrize("kind", BAD)
def test_a_bad_file_gets_one_line_with_its_name_and_the_cause(tmp_path, refusal, kind):
    data, cause = BAD[kind]
    (tmp_path / "file.htm").write_bytes(data)
    message = refusal("parse", tmp_path / "file.htm")
    assert cause in message.partition("file.htm: ")[2]


@pytest.mark.parametrize(
    ("markup", "cause"),
    [
        ("<div>" * 30_000 + "</div>" * 30_000, "nest deeper than the limit of 20,000"),
        ("".join(f"<p><b id={index}>" for index in range(30_000)), "nest deeper than the limit of 20,000"),
        ("<table><tr>" + "<td colspan=999999>1" * 9, "wider than the limit"),
        ("<p>" * (10**7 + 1), "limit of 10,000,000 tags"),
    ],
    ids=["blocks", "formatting", "columns", "tags"],
)
def test_markup_past_a_limit_is_refused(markup, cause):
    with pytest.raises(findsum.FindsumError, match=cause):
        read_markup(report(markup))


def test_tags_that_old_filings_leave_open_are_within_the_limits():
    assert read_markup(report("<font size=2>Words.<br>" * 25_000)).company == "Made-Up Co."


@given(st.lists(st.tuples(st.integers(0, len(PAGE)), st.integers(0, 400), st.integers(0, len(PAGE))), max_size=8))
def test_a_scrambled_filing_is_read_or_refused(edits):
    page = PAGE.decode()
    for start, length, source in edits:
        page = page[:start] + page[source : source + length] + page[start + length :]
    with contextlib.suppress(findsum.FindsumError):
        read = read_markup(page)
        assert [table.id for table in read.tables] == list(range(len(read.tables)))


def test_an_archive_is_not_unpacked_past_the_limit(tmp_path, refusal, monkeypatch):
    monkeypatch.setattr("findsum.filings.source.MAX_BYTES", 2**20)
    (tmp_path / "bomb.gz").write_bytes(gzip.compress(b" " * 2**25))
    assert "over the limit" in refusal("parse", tmp_path / "bomb.gz")


@pytest.mark.parametrize("command", ["parse", "summarize"])
def test_a_batch_goes_on_past_a_missing_file(run, command):
    status, output, error = run(command, path_of(KETTLES), "gone.html", path_of(FERRIES), "--format", "json")
    records = [json.loads(line) for line in output.splitlines()]
    assert status == 1
    assert [record["path"] for record in records] == [str(path_of(KETTLES)), "gone.html", str(path_of(FERRIES))]
    assert ["error" in record for record in records] == [False, True, False]
    assert error == "findsum: gone.html: no such file\n"


def test_a_year_that_ends_in_early_january_is_named_for_the_one_before():
    assert read_markup(report().replace("December 31, 2023", "January 2, 2021")).fiscal_year == 2020
