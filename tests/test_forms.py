"""Covers, Items and page headers of both forms. Every company here is made up."""

import json

import pytest
from support import COVER, FILLER, read_markup, report, table

from findsum.models.base import caveats

MDA = (
    "<p><b>Results of Operations</b></p><p>Sales rose 4% to $9.5 million.</p>"
    "<p><b>Liquidity and Capital Resources</b></p><p>We had cash of $2.5 million.</p>"
)


def quarterly(end="June 30, 2023", year_end="December 31, 2022", first="Item 1. Financial Statements", notes=None):
    notes = notes or "Notes to Condensed Consolidated Financial Statements (Unaudited)"
    parts = {
        "PART I. FINANCIAL INFORMATION": "",
        first: "",
        "Condensed Consolidated Balance Sheets (Unaudited)": table(
            f"|{end}|{year_end}", "Cash|$2,500|$2,100", "Total assets|$9,000|$8,000"
        ),
        notes: FILLER + table("|2023|2022", "Kettles|$1,200|$1,100"),
        "Item 2. Management's Discussion and Analysis of Financial Condition and Results of Operations": MDA,
        "Item 3. Quantitative and Qualitative Disclosures About Market Risk": FILLER,
        "Item 4. Controls and Procedures": FILLER,
        "PART II. OTHER INFORMATION": "",
        "Item 1. Legal Proceedings": FILLER,
        "Item 1A. Risk Factors": FILLER,
        "Item 2. Stock Buybacks": FILLER,
        "Item 6. Exhibits": FILLER,
    }
    cover = COVER.replace("10-K", "10-Q").replace(
        "fiscal year ended December 31, 2023", f"quarterly period ended {end}"
    )
    body = "".join(f"<p><b>{title}</b></p>{content}" for title, content in parts.items())
    return f"<html><body>{cover}{body}</body></html>"


def places(filing):
    return list(dict.fromkeys(segment.place for segment in filing.segments))


def numbers(markup):
    return [item.number for item in read_markup(markup).items]


def test_a_quarters_items_and_places(tmp_path, run):
    filing = read_markup(quarterly())
    assert (filing.form, filing.company, filing.period_end) == ("10-Q", "Made-Up Co.", "2023-06-30")
    assert places(filing) == [
        *("statements", "notes", "mda_before", "roo", "liquidity", "itemI-3", "itemI-4"),
        *("itemII-1", "item1A", "itemII-2", "itemII-6"),
    ]
    (tmp_path / "q.html").write_text(quarterly())
    assert "1, 2, 3, 4 (Part I); 1, 1A, 2, 6 (Part II)" in run("parse", tmp_path / "q.html")[1]
    items = json.loads(run("parse", tmp_path / "q.html", "--format", "json")[1])["items"]
    assert items[4] == {"number": "1", "title": "Legal Proceedings", "part": "II"}


@pytest.mark.parametrize("first", ["Item 1. Financial Statements", "Made-Up Co. and Subsidiaries"])
@pytest.mark.parametrize("notes", [None, "Notes to Unaudited Interim Financial Statements", "1. Basis of Presentation"])
def test_a_quarters_statements_and_notes(first, notes):
    assert [one.place for one in read_markup(quarterly(first=first, notes=notes)).tables] == ["statements", "notes"]


@pytest.mark.parametrize(
    ("end", "year_end", "year"),
    [
        ("June 30, 2023", "December 31, 2022", 2023),
        ("December 31, 2023", "September 30, 2023", 2024),
        ("September 30, 2023", "June 30, 2023", 2024),
        ("March 31, 2024", "June 30, 2023", 2024),
        ("April 1, 2023", "January 1, 2023", 2023),
    ],
)
def test_a_quarter_belongs_to_the_year_that_ends_after_it(end, year_end, year):
    assert read_markup(quarterly(end, year_end)).fiscal_year == year


@pytest.mark.parametrize(("tagged", "year"), [("2024", 2024), ("2019", 2024)])
def test_a_quarters_tagged_year_counts_where_the_period_bears_it_out(tagged, year):
    tag = f'<p><ix:nonNumeric name="dei:DocumentFiscalYearFocus">{tagged}</ix:nonNumeric></p>'
    markup = quarterly("September 30, 2023", "June 30, 2023").replace("<body>", f"<body>{tag}")
    assert read_markup(markup).fiscal_year == year


@pytest.mark.parametrize(
    "name",
    [
        "MADEUP & CO., INC.",
        "Madeup & Sons Company",
        "Madeup and Fictive Corporation",
        "M&F Holdings, L.P.",
        "4U Madeup Ltd.",
        "Madeup Company, Inc.",
        "Madeup Corporation of Nowhere",
        "Madeup & Fictive",
    ],
)
def test_a_name_without_its_label(name):
    cover = f"<p>FORM 10-K</p><p>Commission File No. 0-1</p><p>{name}</p><p>Incorporated in Delaware</p>"
    assert read_markup(report().replace(COVER, cover)).company == name


@pytest.mark.parametrize(
    "rows",
    [
        ("For the fiscal year ended|Commission file", "December 31, 2023|number 0-99901"),
        ("Commission file number|For the fiscal year ended", "1-234|December 31, 2023"),
        ("For the fiscal year ended:|December 31,|2023", "Shares|1,000|2,000"),
        ("December 31, 2023|0-99901", "(For the fiscal year ended)|(File number)"),
        ("For the year ended 12/31/2023",),
        ("For the year ended December 31st, 2023",),
    ],
)
def test_the_period_on_a_cover_in_columns(rows):
    filing = read_markup(report().replace("<p>For the fiscal year ended December 31, 2023</p>", table(*rows)))
    assert (filing.fiscal_year, filing.period_end) == (2023, "2023-12-31")


@pytest.mark.parametrize(
    ("heading", "number", "title"),
    [
        ("Item 9AControls and Procedures", "9A", "Controls and Procedures"),
        ("ITEM 9BOTHER INFORMATION", "9B", "OTHER INFORMATION"),
        ("Item 9Changes in and Disagreements", "9", "Changes in and Disagreements"),
        ("ITEM 9CHANGES IN AND DISAGREEMENTS", "9", "CHANGES IN AND DISAGREEMENTS"),
        ("Item 9A(T). Controls and Procedures", "9A", "Controls and Procedures"),
        ("Item 9(a). Controls and Procedures", "9A", "Controls and Procedures"),
        ("Item 15(a): Documents filed", "15", "Documents filed"),
        ("ITEM 14(B) Reports", "14", "Reports"),
        ("Item 15a. Documents", "15", "Documents"),
        ("Items 10-14.", "10", ""),
        ("Items 10 through 14. Directors", "10", "Directors"),
        ("Items 10 to 13, inclusive: Directors", "10", "Directors"),
        ("Items 10, 11, 12 and 13 – Directors", "10", "Directors"),
        ("Item 16 - 10-K Summary", "16", "10-K Summary"),
    ],
)
def test_an_items_number_and_title(heading, number, title):
    item = read_markup(report(statements=f"{FILLER}<p><b>{heading}</b></p><p>See the proxy statement.</p>")).items[-1]
    assert (item.number, item.title) == (number, title)


def test_the_parts_of_an_item_stay_in_it():
    parts = "".join(f"<p><b>Item 1({letter}) Kettles</b></p>{FILLER}" for letter in "abc")
    assert numbers(report(business=parts)) == ["1", "2", "3", "7", "8"]


@pytest.mark.parametrize("heading", ["<p><b>{}.</b> {}</p>", "<p><b>{}</b></p><p>{}</p>"])
def test_a_report_with_titles_and_a_cross_reference_index(heading):
    titles = ["BUSINESS", "MANAGEMENT'S DISCUSSION AND ANALYSIS", "RISK FACTORS", "LEGAL PROCEEDINGS"]
    body = "".join(heading.format(title, FILLER[3:-4]) + MDA * ("MANAG" in title) for title in titles)
    index = table("Item 1.|Business|3", "Item 1A.|Risk Factors|7", "Item 7.|Management's Discussion and Analysis|4")
    filing = read_markup(f"<html><body>{COVER}{body}<p><b>Form 10-K Cross Reference Index</b></p>{index}</body></html>")
    assert [item.number for item in filing.items] == ["1", "7", "1A", "3"]
    assert places(filing)[-4:] == ["liquidity", "item1A", "item3", "closing"]


@pytest.mark.parametrize(
    "heading",
    [
        "<p><b>Risk Factors</b></p>",
        "<p><i>Risk Factors</i></p>",
        "<p>Risk Factors</p>",
        '<p style="font-size:16pt"><b>Risk Factors and Other Key Information</b></p>',
    ],
)
@pytest.mark.parametrize("others", [(), ("Business", "Properties")])
def test_risk_factors_after_mda_are_no_part_of_it_however_they_are_set(heading, others):
    def title(text):
        return f'<p style="font-size:16pt"><b>{text}</b></p>'

    body = "".join(title(other) + FILLER for other in others) + title("Management's Discussion and Analysis") + MDA
    body += f"{heading}<p>{'The price of copper could rise, and we may be unable to pass that on. ' * 50}</p>"
    index = table("Item 1.|Business|3", "Item 1A.|Risk Factors|7", "Item 7.|Management's Discussion and Analysis|4")
    filing = read_markup(f"<html><body>{COVER}{body}<p><b>Form 10-K Cross Reference Index</b></p>{index}</body></html>")
    assert "1A" in [item.number for item in filing.items] and "copper" not in filing.sections["liquidity"].text
    assert {segment.place for segment in filing.segments if "copper" in segment.text} == {"item1A"}


def test_the_statements_title_ends_the_risk_factors_however_it_is_set():
    titles = [
        "BUSINESS",
        "MANAGEMENT'S DISCUSSION AND ANALYSIS",
        "RISK FACTORS",
        "Financial Statements and Supplementary Data",
    ]
    body = "".join(f"<p><b>{title}</b></p>{FILLER}" + MDA * ("MANAG" in title) for title in titles)
    assert places(read_markup(f"<html><body>{COVER}{body}</body></html>"))[-2:] == ["item1A", "item8"]


def test_risk_factors_under_a_numbered_mda_are_a_part_of_it():
    assert "item1A" not in places(read_markup(report(f"{MDA}<p><b>Risk Factors</b></p>{FILLER}")))


@pytest.mark.parametrize("header", ["<p>PART II</p><p>{}</p>", "<p>{}</p>", "<p>Part II, {}</p>"])
def test_headers_that_name_a_pages_items_are_dropped(header):
    labels = ["Item 7", "Item 7", "Item 7, 7A"]
    pages = "".join(
        f'<hr style="page-break-before:always">{header.format(label)}<p>We spent ${number} million.</p>'
        for number, label in enumerate(labels)
    )
    assert read_markup(report(MDA + pages)).sections["liquidity"].text.split("\n")[2:] == [
        f"We spent ${number} million." for number in range(3)
    ]


def test_bare_item_headings_at_the_top_of_pages_are_kept():
    markup = report(MDA).replace("<p><b>Item ", '<hr style="page-break-before:always"><p><b>Item ')
    for number in "12378":
        markup = markup.replace(f"Item {number}. ", f"Item {number}.</b></p><p><b>")
    assert numbers(markup) == ["1", "2", "3", "7", "8"]


@pytest.mark.parametrize(
    ("mda", "statements", "words"),
    [
        ("<p>Incorporated by reference to Exhibit 13.</p>", "", "without MD&A or the financial statements"),
        ("<p>Not applicable.</p>", table("|2023|2022", "Sales|$1,200|$1,100"), "without MD&A:"),
        (MDA, "<p>They are incorporated by reference.</p>", "without the financial statements"),
    ],
)
def test_a_summary_says_what_the_file_lacks(mda, statements, words):
    (caveat,) = caveats(read_markup(report(mda, statements)))
    assert words in caveat


def test_a_whole_report_has_no_caveat():
    assert caveats(read_markup(quarterly())) == []
