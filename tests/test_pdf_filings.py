"""Made-up 10-Ks as PDF."""

import gzip
import json
import re

import pypdf
import pytest
from hypothesis import given
from hypothesis import strategies as st
from printed import COLUMNS, LEFT, Printer

import findsum
from findsum.filings.parts import Paragraph
from findsum.filings.pdf import document
from findsum.filings.pdf.filing import read_documents
from findsum.filings.pdf.page import Font, Page, Rule, Word
from findsum.filings.pdf.prose import read_pages
from findsum.filings.tables.layout import resolve

FILLER = "The made-up company goes about its made-up business, in the town and in the country, as it did before. " * 3
SALES = "Net sales increased 25.0% to $5,000 million in 2023 from $4,000 million in 2022, due to demand for kettles."
CASH = "Cash provided by operating activities was $910 million in 2023, and we believe that our cash is sufficient."
MDA = "Item 7. Management's Discussion and Analysis of Financial Condition and Results of Operations"


def form(printer=None):
    """The cover and Part I, with the next page begun."""
    printer = printer or Printer()
    for line in ("SECURITIES AND EXCHANGE COMMISSION", "FORM 10-K", "For the fiscal year ended December 31, 2023"):
        printer.heading(line, centered=True)
    printer.heading("Made-Up Kettles, Inc.", centered=True).heading("(Exact name of registrant)", centered=True).page()
    for item in ("Item 1. Business", "Item 2. Properties", "Item 3. Legal Proceedings"):
        printer.heading(item).paragraph(FILLER)
    return printer.page()


def statements(printer):
    printer.heading("Report of Independent Registered Public Accounting Firm").paragraph(FILLER)
    printer.heading("CONSOLIDATED STATEMENTS OF INCOME", centered=True).heading("(In millions)", centered=True)
    printer.text("Year Ended December 31,", 490, align=0.5, bold=True)
    printer.down().rows("|2023|2022", "Net sales|$5,000|$4,000", "Cost of sales|(3,000)|(2,500)")
    printer.rows("Operating income|2,000|1,500", "Income taxes|(400)|(300)", "Net income|$1,600|$1,200").down(30)
    printer.heading("CONSOLIDATED BALANCE SHEETS", centered=True).heading("(In millions)", centered=True)
    printer.rows("|2023|2022", "Cash and cash equivalents|$700|$600", "Inventories|300|250", "Total assets|$1,000|$850")
    printer.page().heading("CONSOLIDATED STATEMENTS OF CASH FLOWS", centered=True).rows("(In millions)|2023|2022")
    printer.rows(
        "Net income|$1,600|$1,200", "Depreciation|110|90", *(f"Made-up item {n}|(50)|(40)" for n in "ABCDEFGHIJKLMNOP")
    )
    return printer.rows(
        "Net cash provided by operating activities|910|650", "Net cash used in investing activities|(810)|(500)"
    )


def whole(printer=None):
    printer = form(printer).heading(MDA).heading("Results of Operations").paragraph(SALES).paragraph(FILLER).page()
    printer.heading("Liquidity and Capital Resources").paragraph(CASH).paragraph(FILLER).page()
    return statements(printer.heading("Item 8. Financial Statements and Supplementary Data"))


def signed(printer):
    printer.page().heading("SIGNATURES").paragraph("The registrant has duly caused this report to be signed.")
    return printer.page()


@pytest.fixture
def item8():
    return form().heading("Item 8. Financial Statements and Supplementary Data").paragraph(FILLER)


@pytest.fixture
def read(tmp_path):
    return lambda printer: findsum.read_filing(printer.save(tmp_path / "10-K.pdf"))


def values(table):
    return {(cell.row_name, cell.column_name): cell.value for cell in table.cells}


def lines(filing, place):
    return [line for segment in filing.segments if segment.place == place for line in segment.text.split("\n")]


def fact(filing, concept):
    frame = findsum.read_facts(filing)
    return frame[frame.concept == concept].sort_values("end").value.tolist()


def test_a_pdf_gives_identity_sections_and_facts(read):
    filing = read(whole())
    assert (filing.form, filing.company, filing.period_end) == ("10-K", "Made-Up Kettles, Inc.", "2023-12-31")
    assert [item.number for item in filing.items] == ["1", "2", "3", "7", "8"]
    assert filing.sections["roo"].text == f"Results of Operations\n{SALES}\n{FILLER.strip()}"
    assert values(filing.tables[0])["Cost of sales", "Year Ended December 31, 2022"] == -2500e6
    assert [cell.text for cell in filing.tables[0].cells[:4]] == ["$5,000", "$4,000", "(3,000)", "(2,500)"]
    assert fact(filing, "revenue") == [4000e6, 5000e6]
    assert fact(filing, "operating_cash_flow") == [650e6, 910e6]


def test_sources_give_the_page(tmp_path, run):
    path = whole().save(tmp_path / "10-K.pdf")
    filing = findsum.read_filing(path)
    copied = findsum.check(CASH, filing)
    assert [source.page for source in copied[0].sources] == [4]
    stated = findsum.check("Total assets were $1,000 million.", filing)
    assert [source.page for source in stated[0].sources] == [5]
    numbers = json.loads(run("summarize", path, "--format", "json")[1])["numbers"]
    pages = {(("table" in source), source["page"]) for number in numbers for source in number["sources"]}
    assert (True, 5) in pages and pages <= {(True, 5), (True, 6), (False, 3), (False, 4)}


def test_a_paragraph_runs_over_a_page_and_its_running_headers(read):
    printer = form().heading(MDA).heading("Results of Operations")
    for number, goods in enumerate(("kettles", "pots", "pans", "lids")):
        printer.paragraph(FILLER).text(
            printer.lines(f"{FILLER[:70]} We sold {number + 11} {goods} to {FILLER}")[0], LEFT
        )
        printer.page(footer=f"Made-Up Kettles, Inc. | 2023 Form 10-K | {number + 3}")
        printer.text("Table of Contents", LEFT, 30)
        printer.paragraph(f"towns, and {number + 21} {goods}.")
    filing = read(printer)
    assert "Form 10-K" not in filing.sections["roo"].text and "Contents" not in filing.sections["roo"].text
    joined = next(line for line in lines(filing, "roo") if "We sold 12" in line)
    assert joined.endswith(" towns, and 22 pots.")
    assert [number.sources[0].page for number in findsum.check(joined, filing)] == [4, 5]


def test_wrapped_labels_are_whole_wherever_their_figures_stand(item8, read):
    item8.rows("(In millions)|2023|2022", "Current assets:", "  Cash|$10|$20")
    for name, drop in (("Kettles", 0), ("Pots", 6), ("Pans", 12)):
        item8.text(f"{name} that were bought from the made-up suppliers in the North and", LEFT + 12)
        item8.text("South Regions", LEFT + 18, item8.y + 12)
        item8.down(drop).cells([f"1{drop}", "(7)"], COLUMNS[1:])
        item8.down(26 - drop)
    found = values(read(item8.rows("Total current assets|$138|$(1)")).tables[0])
    label = "Current assets > {} that were bought from the made-up suppliers in the North and South Regions"
    assert [found[label.format(name), "2023"] for name in ("Kettles", "Pots", "Pans")] == [10e6, 16e6, 112e6]
    assert len(found) == 10


def test_an_amount_that_ends_a_wrapped_label_is_no_figure(item8, read):
    item8.rows("June 30,|2023|2022", "Cash|$10|$20", "Receivables, net of allowances of $336 and", "  $389|30|40")
    assert values(read(item8).tables[0])["Receivables, net of allowances of $336 and $389", "June 30, 2022"] == 40


@pytest.mark.parametrize("ruled", [True, False])
def test_headers_over_several_lines_span_their_columns(item8, read, ruled):
    columns, top = (350, 420, 490, 560), item8.y
    for words, middle in (("Three Months Ended", 358), ("Six Months Ended", 498)):
        item8.text(words, middle, top, align=0.5, bold=True)
        item8.text("June 30,", middle, top + 12, align=0.5, bold=True)
        item8.y = top + 12
        if ruled:
            item8.rule(middle - 64, middle + 62)
    item8.down(16).rows("|2023|2022|2023|2022", "Sales|$11|$12|$23|$24", "Costs|5||6|7", columns=columns)
    found = values(read(item8).tables[0])
    assert {name: value for (row, name), value in found.items() if row == "Costs"} == {
        "Three Months Ended June 30, 2023": 5,
        "Six Months Ended June 30, 2023": 6,
        "Six Months Ended June 30, 2022": 7,
    }


def test_a_statement_runs_over_a_page(item8, read):
    item8.rows("(In thousands)|2023|2022", "Investing activities:", "  Kettles bought|$(1,100)|$(900)")
    item8.page(footer="41").rows("  Pots sold|300|200", "Net cash used in investing activities|(800)|(700)")
    (table,) = read(item8).tables
    assert values(table)["Investing activities > Pots sold", "2022"] == 200e3
    assert [cell.page for cell in table.cells] == [3, 3, 4, 4, 4, 4]


def test_leaders_and_footnote_marks_are_no_part_of_a_cell(item8, read):
    item8.rows("|2023|2022", f"Kettles {'. ' * 50}|$1,200|$1,100")
    item8.text("2", item8.text("Pots", LEFT), item8.y - 4, size=6)
    item8.cells(["450"], COLUMNS[1:2])
    item8.text("3", COLUMNS[1] - 8, item8.y - 4, size=6)
    item8.cells(["400"], COLUMNS[2:])
    assert values(read(item8).tables[0]) == {
        ("Kettles", "2023"): 1200, ("Kettles", "2022"): 1100, ("Pots", "2023"): 450, ("Pots", "2022"): 400,
    }  # fmt: skip


def test_columns_are_read_one_after_the_other(item8, read):
    first, second, top = f"The first column. {FILLER.strip()}", f"The second column. {FILLER.strip()}", item8.y
    item8.paragraph(second, 320, 560).y = top
    item8.paragraph(first, LEFT, 290).down(12).rows("|2023|2022", "Kettles|$12|$11", "Pots|5|4")
    filing = read(item8)
    assert lines(filing, "item8")[2:] == [first, second, "replace_table_token_0_th"]
    assert values(filing.tables[0])["Pots", "2022"] == 4


def test_statements_side_by_side_stay_apart(read):
    printer = form().heading("Item 8. Financial Statements and Supplementary Data").page()
    for left, goods, year in ((0, "Kettles", 2023), (290, "Pots", 2021)):
        printer.y = 100
        printer.text(f"Sales of {goods}", LEFT + left, bold=True)
        printer.down(20).cells([f"{year}", f"{year - 1}"], (200 + left, 270 + left))
        for region in ("North", "South"):
            printer.down().text(f"{goods}, {region}", LEFT + left)
            printer.cells(["$1,200", "$1,100"], (200 + left, 270 + left))
    kettles, pots = map(values, read(printer).tables)
    assert (kettles["Kettles, South", "2022"], pots["Pots, North", "2021"], len(pots)) == (1100, 1200, 4)


def test_numbers_that_a_printer_broke_are_mended(item8, read):
    for _ in range(6):
        item8.paragraph("On December 31, 201 7 , the dividen d was $0.4 9 , and the other dividend $ 1 ,200 .")
    mended = "On December 31, 2017, the dividend was $0.49, and the other dividend $1,200."
    assert lines(read(item8.paragraph("A dividend is a dividend.")), "item8")[2] == mended


def test_glossy_pages_and_other_exhibits_are_left_out(read):
    glossy = Printer().heading("Our Best Year, as Form 8-K Told").paragraph(FILLER)
    glossy.rows("(In millions)|2023|2022", "Net sales|$9,999|$8,888").page()
    printer = signed(whole(glossy)).heading("Exhibit 10.1").paragraph(f"A made-up contract. {FILLER}")
    filing = read(printer)
    assert (filing.form, fact(filing, "revenue"), len(filing.tables)) == ("10-K", [4000e6, 5000e6], 3)
    assert not re.search("Best Year|made-up contract", " ".join(segment.text for segment in filing.segments))


@pytest.mark.parametrize("label", ["Exhibit 13", "EXHIBIT 99.1"])
def test_statements_are_found_in_an_exhibit(read, label):
    printer = form().heading("Item 8. Financial Statements").paragraph("They are incorporated by reference.")
    signed(printer).heading("Exhibit 12").rows("|2023|2022", "Net sales|$1|$2").page().heading(label)
    filing = read(statements(printer).page().heading("Exhibit 21").paragraph("The made-up subsidiaries."))
    assert fact(filing, "revenue") == [4000e6, 5000e6]
    assert {table.place for table in filing.tables} == {"statements"}


def test_a_pdf_may_be_turned_compressed_or_closed_to_copying(tmp_path):
    plain = whole().save(tmp_path / "a.pdf")
    writer = pypdf.PdfWriter(clone_from=plain)
    for page in writer.pages[4:]:
        page.rotate(90).transfer_rotation_to_content()
    writer.encrypt("", "the owner's", permissions_flag=0, algorithm="RC4-128")
    writer.write(tmp_path / "b.pdf")
    (tmp_path / "c").write_bytes(gzip.compress(b"\r\n" + (tmp_path / "b.pdf").read_bytes()))
    assert findsum.read_filing(tmp_path / "c") == findsum.read_filing(plain)


def test_a_pdf_that_cannot_be_read_gets_its_cause(tmp_path, refusal, monkeypatch):
    good = whole().save(tmp_path / "good.pdf")
    locked = pypdf.PdfWriter(clone_from=good)
    locked.encrypt("a password", algorithm="RC4-128")
    locked.write(tmp_path / "encrypted")
    Printer().page(footer="1").save(tmp_path / "scan")
    Printer().paragraph(FILLER).save(tmp_path / "not a 10-K")
    (tmp_path / "cut off").write_bytes(good.read_bytes()[:-700])
    (tmp_path / "damaged").write_bytes(b"%PDF-1.7\n" + bytes(500) + b"%%EOF")
    flipped = bytearray(good.read_bytes())
    flipped[flipped.index(b"endstream") - 40] ^= 1
    (tmp_path / "checksum").write_bytes(flipped)
    garbled = Printer()
    for _ in range(4):
        garbled.paragraph("Wkh pdgh xs frpsdqb " * 80).page()
    garbled.save(tmp_path / "garble")
    for cause in ("encrypted", "scan", "not a 10-K", "cut off", "damaged", "checksum", "garble"):
        assert cause in refusal("parse", tmp_path / cause).partition(f"{cause}: ")[2]
    monkeypatch.setattr(document, "MAX_PAGES", 5)
    assert "limit of 5 pages" in refusal("facts", good)


def test_build_reads_a_pdf(tmp_path, run):
    printer = form().heading(MDA).heading("Results of Operations")
    for _ in range(3):
        printer.paragraph(f"{SALES} {SALES.replace('Net sales', 'Revenue')}")
    printer.page().heading("Item 8. Financial Statements and Supplementary Data")
    for number in range(20):
        printer.paragraph(FILLER) if number % 10 else printer.page().paragraph(FILLER)
    (tmp_path / "in").mkdir()
    printer.save(tmp_path / "in" / "10-K.pdf")
    assert run("build", tmp_path / "in", "--output", tmp_path / "out", "--workers", "1")[0] == 0
    (shard,) = (tmp_path / "out").glob("roo/*.parquet")
    assert SALES in pytest.importorskip("pandas").read_parquet(shard).target[0]


TEXTS = [
    "the",
    "Total",
    "$",
    "(",
    ")",
    "%",
    "1,234",
    "(56)",
    "2023",
    "7",
    "-",
    "June",
    "(1)",
    "*",
    "thousands)",
    "net-",
]
PLACED = st.tuples(st.sampled_from(TEXTS), st.integers(0, 12), st.integers(0, 14), st.sampled_from([6.0, 10.0, 10.0]))


@given(
    st.lists(st.lists(PLACED, min_size=1, max_size=60), min_size=1, max_size=3), st.sampled_from([5, 12]), st.booleans()
)
def test_any_page_keeps_each_of_its_digits_once(pages, leading, in_order):
    def page_of(placed):
        placed = sorted(placed, key=lambda one: (one[2], one[1])) if in_order else placed
        words = [
            Word(text, 45.0 * x, 45.0 * x + 4 * len(text), 20.0 + leading * y, size, Font(), order)
            for order, (text, x, y, size) in enumerate(placed)
        ]
        return Page(words, [Rule(35, 200, 500)], 612, 792)

    printed = list(map(page_of, pages))
    (blocks,) = read_documents(printed)
    cells = [
        part
        for block in blocks
        if not isinstance(block, Paragraph)
        for row in block.rows
        for box in row
        for part in box.content
    ]
    text = " ".join(block.text for block in (*blocks, *cells) if isinstance(block, Paragraph))
    assert sorted(re.findall(r"\d", text)) == sorted(re.findall(r"\d", str([one[0] for page in pages for one in page])))
    assert list(resolve(blocks)) and len(read_pages(printed)) == len(pages)
