"""How well and how fast filings are read from PDF.

python benchmarks/pdf.py accuracy CORPUS FOLDER [--companies FILE] [--limit 20] [--verbose]
python benchmarks/pdf.py speed PDF...

`accuracy` has Chromium print one tagged filing of each company into FOLDER, unless it is there already, and holds what
is read from the PDF against the filing's XBRL. `speed` compares the CPU time of `read_filing` with that of PDFium's
bare text.
"""

import argparse
import csv
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

import pypdfium2

from findsum.dataset.statements import read_report
from findsum.filings.reader import read_filing
from findsum.filings.source import read_source
from findsum.records import SECTIONS

CHROMIUM_FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    " --disable-component-update --disable-sync --no-pdf-header-footer"
)
# A filing may name pictures and scripts elsewhere, which must not be fetched.
OFFLINE = """<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"""
SAME_SECTION = 0.9  # The share of word triples that two readings of a section must have in common.


def tagged_filings(corpus, companies, limit):
    """Return the manifest's rows of one tagged filing of each company, in a fixed shuffled order."""
    with (corpus / "manifest.csv").open(newline="") as manifest:
        rows = sorted(csv.DictReader(manifest), key=lambda row: row["sha1"])
    wanted, chosen = companies and set(companies.read_text().split()), {}
    for row in rows:
        is_tagged = "ixbrl" in row["flags"] and row["kind"] == "html" and row["file"].startswith("filings/")
        if is_tagged and (not wanted or row["company_id"] in wanted):
            chosen.setdefault(row["company_id"], row)
    return list(chosen.values())[:limit]


def print_to_pdf(filing, pdf):
    with tempfile.TemporaryDirectory() as folder:
        page, printed = Path(folder, "filing.html"), Path(folder, "filing.pdf")
        page.write_text(OFFLINE + read_source(filing).documents[0], encoding="utf-8")
        flags = [*CHROMIUM_FLAGS.split(), f"--user-data-dir={folder}/profile", f"--print-to-pdf={printed}"]
        flags += ["--no-sandbox"] if os.geteuid() == 0 else []
        subprocess.run(["chromium", *flags, page.as_uri()], check=True, capture_output=True, timeout=300)
        shutil.move(printed, pdf)


def facts_of(filing):
    """Yield the concept, months and end of each of the whole company's facts, with its value."""
    for entry in read_report("", filing, everything=False).entries:
        yield (entry.item.concept.id, entry.period.months, entry.period.end), entry.value


def judge_facts(tagged, printed):
    """Yield a verdict on each standard fact that one tagged cell states, with what it is about."""
    given = defaultdict(set)
    for (concept, months, end), value in facts_of(printed):
        given[concept, months].add((end, value.amount))
    for (concept, months, end), value in facts_of(tagged):
        if len(value.cells) == 1 and value.cells[0][1].tag:
            amounts = {amount for day, amount in given[concept, months] if abs((day - end).days) <= 10}
            verdict = "missing" if not amounts else "right" if amounts == {value.amount} else "wrong"
            yield verdict, (concept, months, str(end), value.amount, amounts)


def judge_cells(tagged, printed):
    """Yield for each tagged cell whether the PDF has a cell of its value and year."""
    found = {(cell.value, (cell.date or "")[:4]) for table in printed.tables for cell in table.cells}
    for table in tagged.tables:
        yield from ((cell.value, cell.date[:4]) in found for cell in table.cells if cell.tag and cell.value)


def same_section(first, second):
    if not (first and second):
        return first is second
    ours, theirs = (triples(section.text) for section in (first, second))
    return len(ours & theirs) >= SAME_SECTION * max(len(ours), len(theirs))


def triples(text):
    words = [word for word in text.split() if word.isalpha()]
    return set(zip(words, words[1:], words[2:], strict=False))


def accuracy(options):
    options.folder.mkdir(parents=True, exist_ok=True)
    facts, cells, sections = Counter(), Counter(), Counter()
    rows = tagged_filings(options.corpus, options.companies, options.limit)
    for row in rows:
        path, pdf = options.corpus / row["file"], options.folder / f"{row['sha1'][:8]}.pdf"
        if not pdf.exists():
            print_to_pdf(path, pdf)
        tagged, printed = read_filing(path), read_filing(pdf)
        for verdict, about in judge_facts(tagged, printed):
            facts[verdict] += 1
            if options.verbose and verdict != "right":
                print(pdf.name, verdict, *about)
        cells.update(judge_cells(tagged, printed))
        sections.update(same_section(tagged.sections[name], printed.sections[name]) for name in SECTIONS)
    shares = ", ".join(f"{facts[verdict] / facts.total():.1%} {verdict}" for verdict in ("right", "wrong", "missing"))
    print(f"{len(rows)} filings. Of {facts.total():,} facts: {shares}")
    print(f"Of {cells.total():,} tagged cells, {cells[True] / cells.total():.1%} have a cell of their value and year")
    print(f"Of {sections.total()} sections, {sections[True]} are those of the HTML")


def bare_text(path):
    with pypdfium2.PdfDocument(path) as document:
        for page in document:
            page.get_textpage().get_text_range()
            page.close()
        return len(document)


def timed(job, path):
    start = time.process_time()
    return job(path), time.process_time() - start


def speed(options):
    for path in options.pdfs:
        (pages, bare), (_, ours) = timed(bare_text, path), timed(read_filing, path)
        print(f"{path.name}: {pages} pages in {ours:.1f} s, {ours / bare:.1f} times the {bare:.2f} s of its bare text")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"Peak memory: {peak:.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    jobs = parser.add_subparsers(required=True)
    job = jobs.add_parser("accuracy")
    job.add_argument("corpus", type=Path)
    job.add_argument("folder", type=Path)
    job.add_argument("--companies", type=Path, help="keep to these: a file of company_id values, one a line")
    job.add_argument("--limit", type=int, default=20)
    job.add_argument("--verbose", action="store_true", help="list each miss")
    job.set_defaults(run=accuracy)
    job = jobs.add_parser("speed")
    job.add_argument("pdfs", nargs="+", type=Path)
    job.set_defaults(run=speed)
    options = parser.parse_args()
    options.run(options)
