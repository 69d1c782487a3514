import base64
import bz2
import contextlib
import gzip
import html
import io
import json
import lzma
import plistlib
import quopri
import re
import tarfile
import zipfile
from dataclasses import replace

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


def mhtml(encoding, *pages):
    encode = {"quoted-printable": quopri.encodestring, "base64": base64.encodebytes}[encoding]
    head = b'From: <Saved by Blink>\nMIME-Version: 1.0\nContent-Type: multipart/related;\n\tboundary="--cut"\n\n'
    part = b"----cut\nContent-Type: text/html\nContent-Transfer-Encoding: %s\n\n%s\n"
    return head + b"".join(part % (encoding.encode(), encode(page)) for page in pages) + b"----cut--\n"


def archive(kind):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") if kind == "zip" else tarfile.open(fileobj=buffer, mode=kind) as file:
        for company in (KETTLES, FERRIES):
            (file.write if kind == "zip" else file.add)(path_of(company), company.cik)
    return buffer.getvalue()


SAVED = {
    "mhtml": mhtml("quoted-printable", UNESCAPED.encode("cp1252")).replace(b"\n", b"\r\n"),
    "mhtml, padded": b"\xef\xbb\xbf\n" + mhtml("quoted-printable", PAGE).replace(b"\n", b" \r"),
    "mhtml of a frame": mhtml("base64", b"<html><body>A viewer</body></html>", PAGE),
    "web archive": plistlib.dumps({"WebMainResource": {"WebResourceData": PAGE}}, fmt=plistlib.FMT_BINARY),
    "bzip2": bz2.compress(PAGE),
    "gzip": gzip.compress(PAGE),
    "xz": lzma.compress(PAGE),
    "crlf": PAGE.replace(b"\n", b"\r\n"),
    **{encoding: UNESCAPED.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")},
}


@pytest.mark.parametrize("way", SAVED)
def test_a_filing_saved_another_way_reads_the_same(tmp_path, way):
    (tmp_path / "any name").write_bytes(SAVED[way])
    assert findsum.read_filing(tmp_path / "any name") == findsum.read_filing(path_of(KETTLES))


SUBMISSION = path_of(FERRIES).read_text()
DOCUMENTS = SUBMISSION[SUBMISSION.index("<DOCUMENT>") : SUBMISSION.index("</SEC-DOCUMENT>")]
FEED = (
    f"<SUBMISSION>\n<ACCESSION-NUMBER>{FERRIES.accession}\n<TYPE>10-K\n<PERIOD>20231231\n<FILER>\n<COMPANY-DATA>\n"
    f"<CONFORMED-NAME>{FERRIES.name}\n<CIK>{FERRIES.cik}\n</COMPANY-DATA>\n</FILER>\n{DOCUMENTS}</SUBMISSION>\n"
)
SUBMISSIONS = {
    "feed": FEED,
    "feed with carriage returns": FEED.replace("\n", "\r"),
    "no wrapper": re.sub(r"</?SEC-DOCUMENT>.*", "", SUBMISSION),
    "signed": re.sub(r"</?SEC-DOCUMENT>.*", "", SUBMISSION) + "-----END PRIVACY-ENHANCED MESSAGE-----\n",
    "saved as a page": f'<html><body><pre style="word-wrap: break-word">{html.escape(SUBMISSION)}</pre></body></html>',
    "no header": DOCUMENTS,
}


@pytest.mark.parametrize("way", SUBMISSIONS)
def test_a_submission_in_another_wrapper_reads_the_same(tmp_path, way):
    (tmp_path / "any name").write_bytes(SUBMISSIONS[way].encode())
    expected = findsum.read_filing(path_of(FERRIES))
    expected = replace(expected, cik=None, accession=None) if way == "no header" else expected
    assert findsum.read_filing(tmp_path / "any name") == expected


def test_a_build_reads_mhtml_and_names_each_archive_and_quarterly_report(tmp_path, run):
    (folder := tmp_path / "in").mkdir()
    files = {"a.mhtml": SAVED["mhtml"], "b.tar.gz": archive("w:gz"), "c.zip": archive("zip")}
    for name, data in (files | {"d.txt": SUBMISSION.replace("10-K", "10-Q").encode()}).items():
        (folder / name).write_bytes(data)
    status, output, error = run("build", folder, "--output", tmp_path / "out", "--workers", 1, "--format", "json")
    assert status == 0 and all(f"{name}: this is an archive" in error for name in ("b.tar.gz", "c.zip"))
    assert json.loads(output)["sections"]["roo"]["dropped"] == {"archive": 2, "not_annual_report": 1}


BAD = {
    **{f"archive {kind}": (archive(kind), "unpack it") for kind in ("zip", "w", "w:gz", "w:xz")},
    "two submissions": (SUBMISSION.encode() * 2, "several submissions"),
    "cut feed": (FEED[:-900].encode(), "cut off"),
    "cut mhtml": (SAVED["mhtml"][:9000], "cut off"),
    "cut web archive": (SAVED["web archive"][:9000], "damaged"),
    "nuls": (bytes(100), "binary"),
    "empty": (b" \n", "empty"),
    "cut page": (PAGE[:9000], "cut off"),
    "cut archive": (lzma.compress(PAGE)[:900], "cut off"),
    "cut submission": (path_of(FERRIES).read_bytes()[:-900], "cut off"),
    "damaged archive": (gzip.compress(PAGE)[:20] + bytes(900), "damaged"),
    "binary": (bytes(range(256)) * 20, "binary"),
    "pdf": (b"%PDF-1.7 and so on", "PDF is damaged"),
    "foreign": (PAGE.replace(b"10-K", b"20-F"), "Form 20-F"),
    "submission of an 8-K": (path_of(FERRIES).read_bytes().replace(b"10-K", b"8-K"), "Form 8-K"),
    "web page": (b"<html><body><p>Request rate threshold exceeded</p></body></html>", "error page"),
    "other page": (b"<html><body><p>A page of mine.</p></body></html>", "not a 10-K"),
    "text of a pdf": (
        b"FORM 10-K\n2023 2022\n" + b"Kettles $ 1,500 $ 1,200\nPots 2,100 (1,900)\n" * 5,
        "lost their columns",
    ),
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
        ("<p " + " ".join(f"a{index}" for index in range(200_000)) + ">", "limit of 1,000 attributes"),
        ("<p " + " ".join(f'a{index}=">"' for index in range(200_000)) + ">", "limit of 1,000 attributes"),
        ("<span>" * 15_000 + "</x>" * 300_000, "never closed"),
        ("<font size=2>" * 100_000 + "</i>" * 300_000, "never closed"),
        ("<div></span>" * 300_000, "never closed|nest deeper"),
    ],
    ids=["blocks", "formatting", "columns", "tags", "attributes", "quoted", "stray ends", "in fonts", "between"],
)
def test_markup_past_a_limit_is_refused(markup, cause):
    with pytest.raises(findsum.FindsumError, match=cause):
        read_markup(report(markup))


def test_tags_that_old_filings_leave_open_are_within_the_limits():
    for markup in ("<font size=2>Words.<br>", "<p><font size=2>Words.</p>"):
        assert read_markup(report(markup * 25_000)).company == "Made-Up Co."


@given(st.lists(st.tuples(st.integers(0, len(PAGE)), st.integers(0, 400), st.integers(0, len(PAGE))), max_size=8))
def test_a_scrambled_filing_is_read_or_refused(edits):
    page = PAGE.decode()
    for start, length, source in edits:
        page = page[:start] + page[source : source + length] + page[start + length :]
    with contextlib.suppress(findsum.FindsumError):
        read = read_markup(page)
        assert [table.id for table in read.tables] == list(range(len(read.tables)))


def test_an_archive_is_not_unpacked_past_the_limit(tmp_path, refusal, monkeypatch):
    monkeypatch.setattr("findsum.filings.containers.MAX_BYTES", 2**20)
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
