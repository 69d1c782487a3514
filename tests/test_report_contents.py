"""What a report says, read without a browser. All the companies are made up."""

import random
import re
import subprocess
import sys
from dataclasses import replace

import pytest
from selectolax.lexbor import LexborHTMLParser
from support import (
    FERRIES,
    FILLER,
    KETTLES,
    headed,
    income,
    path_of,
    read_markup,
    report,
    statement,
    table,
    tagged_report,
)

from findsum import read_filing
from findsum.checking.numbers import Number, Source
from findsum.language.quantities import quantities
from findsum.models.summary import Block, Gap, Summary, Text, quoted
from findsum.report.contents import Contents
from findsum.report.formulas import formula_in_words
from findsum.report.layout import of_summary, render
from findsum.report.outline import Paragraph
from findsum.report.page import write_page
from findsum.report.quotes import find_quote
from findsum.report.shelf import MAX_FILINGS, Shelf


@pytest.fixture
def page_of(run, tmp_path):
    """Each filing is a path, or markup."""

    def make(command, *filings, status=0):
        paths = [tmp_path / f"{at}.html" if isinstance(one, str) else one for at, one in enumerate(filings)]
        for path, filing in zip(paths, filings, strict=True):
            if isinstance(filing, str):
                path.write_text(filing, encoding="utf-8")
        assert run(command, *paths, "--report", tmp_path / "page.html")[0] == status
        return LexborHTMLParser((tmp_path / "page.html").read_text("utf-8"))

    return make


def charts(page):
    """Each chart's caption, with its bars' figures."""
    return {
        one.css_first("figcaption").text(): [bar.attributes["aria-label"].split(": ")[-1] for bar in one.css("a")]
        for one in page.css("figure")
    }


def source(page, link):
    return [one.text() for one in page.css_first(link.attributes["href"]).css("p, cite")][1:]


def quarterly(day, months, *rows):
    head = f"|Three Months Ended {day},*2|{months} Months Ended {day},*2", "|2023|2022|2023|2022"
    printed = "<p><b>Consolidated Statements of Operations</b></p><p>(In thousands)</p>" + table(*head, *rows)
    return (
        f"<html><body><p>FORM 10-Q</p><p>For the quarterly period ended {day}, 2023</p><p>Made-Up Co.</p>"
        "<p>(Exact name of registrant)</p><p><b>PART I</b></p><p><b>Item 1. Financial Statements</b></p>"
        f"{printed}<p><b>Item 2. Management's Discussion and Analysis</b></p><p>Little changed.</p></body></html>"
    )


def test_a_bank_is_charted_by_net_interest_income_and_by_its_cash_not_the_change_in_it(page_of):
    earnings = income(
        "Total interest income|$9,000|$7,000", "Total interest expense|3,000|1,500", "Net interest income|6,000|5,500",
        "Provision for loan losses|200|100", "Net interest income after provision for loan losses|5,800|5,400",
        "Total noninterest income|500|600", "Total noninterest expense|7,800|4,200",
        "Income (loss) before income taxes|(1,500)|1,800", "Income tax expense (benefit)|(300)|400",
        "Net income (loss)|(1,200)|1,400",
    )  # fmt: skip
    balances = statement(
        "Balance Sheets", "Cash and cash equivalents|$1,500|$10,000", "Loans, net|98,500|80,000",
        "Total assets|100,000|90,000", "Total deposits|80,000|70,000", "Total liabilities|85,000|75,000",
        "Total stockholders' equity|15,000|15,000", "Total liabilities and stockholders' equity|100,000|90,000",
    )  # fmt: skip
    flows = statement(
        "Statements of Cash Flows", "Net cash provided by operating activities|$900|$800",
        "Net cash used in financing activities|(9,400)|(20,800)", "Change in cash|(8,500)|(20,000)",
    )  # fmt: skip
    assert charts(page_of("facts", report(statements=earnings + balances + flows))) == {
        "Net interest income $ millions, fiscal year": ["5.5", "6.0"],
        "Net income $ millions, fiscal year": ["1.4", "−1.2"],
        "Deposits $ millions, fiscal year end": ["70.0", "80.0"],
        "Cash and cash equivalents $ millions, fiscal year end": ["10.0", "1.5"],
    }


def test_a_quarter_and_its_year_to_date_are_charted_and_cited_apart(page_of):
    rows = "Revenue|$2,100|$1,900|$4,300|$3,600", "Net income|210|190|430|360"
    page = page_of("facts", quarterly("June 30", "Six", *rows))
    assert page.css_first("h1").text() == "Made-Up Co., quarter ended 2023-06-30"
    assert charts(page)["Revenue, quarter $ millions, 3 months ended"] == ["1.9", "2.1"]
    assert charts(page)["Revenue, year to date $ millions, 6 months ended"] == ["3.6", "4.3"]
    assert source(page, page.css(".bar")[3]) == [
        "$4,300 thousand Revenue, 6 months ended June 30, 2023",
        "Consolidated Statements of Operations",
    ]


def test_a_day_that_the_statement_does_not_print_is_not_given(page_of):
    markup = quarterly("June 24", "Six", "Revenue|$2,100|$1,900|$4,300|$3,600", "Net income|210|190|430|360")
    page = page_of("facts", markup.replace("Ended June 24,", "Ended June"))
    assert page.css_first(".bar span").text() == "Jun 2022"
    assert source(page, page.css_first(".bar"))[0] == "$1,900 thousand Revenue, 3 months ended June 2022"


def test_a_derived_quarter_cites_both_of_its_filings(page_of):
    third = quarterly("September 30", "Nine", "Revenue|$1,300|$1,000|$3,700|$3,100", "Net income|200|190|630|560")
    page = page_of("facts", third, report(statements=income("Revenue|$5,100|$4,200", "Net income|900|800")))
    assert charts(page)["Revenue, quarter $ millions, 3 months ended"] == ["1.0", "1.1", "1.3", "1.4"]
    formula, year, annual, to_date, interim = source(page, page.css(".bar")[3])
    assert formula == "The year ended December 31, 2023 (a) less the 9 months ended September 30, 2023 (b)"
    assert (year[:10], annual[:4], to_date[:10], interim[:4]) == ("(a) $5,100", "10-K", "(b) $3,700", "10-Q")


def test_a_companys_years_are_one_series_and_a_restated_bar_says_so(page_of):
    later = report(statements=income("Revenue|$5,100|$4,200", "Net income|900|800"))
    earlier = report(statements=income("Revenue|$4,500|$3,000", "Net income|800|700"))
    page = page_of("facts", later, earlier.replace("2022", "2021").replace("2023", "2022"))
    unlike = "n: not comparable with later periods"
    assert charts(page)[f"Revenue $ millions, fiscal year; r: restated; {unlike}"] == ["3.0", "4.2", "5.1"]
    assert source(page, page.css(".bar")[1])[0] == "Restated; first reported as $4.50 million"


def test_peers_are_compared_first_and_a_file_that_fails_is_named(page_of, tmp_path):
    page = page_of("summarize", path_of(KETTLES), tmp_path / "lost.html", path_of(FERRIES), status=1)
    assert "lost.html" in page.css_first(".left-out").text()
    compared = page.css_first("table.figures")
    assert [KETTLES.name in compared.text(), FERRIES.name in compared.text()] == [True, True]
    assert [row.css_first("td").text() for row in compared.css("tbody tr")[:2]] == ["819.3✓[f1]", "7.4%ƒ[f7]"]
    assert [one.text().split(", fiscal")[0] for one in page.css("article h1")] == [KETTLES.name, FERRIES.name]
    ids = [one.id for one in page.css("[id]")]
    assert len(ids) == len(set(ids))
    assert {one.attributes["href"][1:] for one in page.css("a")} <= set(ids)


def test_with_several_companies_each_note_and_each_source_says_whose_it_is(page_of):
    page = page_of("summarize", path_of(KETTLES), path_of(FERRIES))
    for company, note in zip((KETTLES, FERRIES), page.css("article"), strict=True):
        assert company.name in note.css_first(".sources h3").text()
        assert {one.css_first("cite").text().split(", fiscal")[0] for one in note.css(".sources li")} == {
            f"10-K of {company.name}"
        }


def test_a_filing_that_is_given_twice_shows_once(page_of):
    markup = path_of(KETTLES).read_text("utf-8")
    retyped = markup.replace("coastal towns", "coast towns")
    assert retyped != markup
    page = page_of("summarize", path_of(KETTLES), path_of(KETTLES), markup, retyped)
    assert (len(page.css("article")), page.css("nav"), page.css(".left-out")) == (1, [], [])


def chart(page, title):
    """Its bars' figures, and what stands between them."""
    found = next(one for one in page.css("figure") if one.css_first("figcaption").text().startswith(title))
    return [one.attributes.get("data-figure") or one.text() for one in found.css(".bars > *")]


def test_a_chart_shows_where_quarters_are_missing(page_of):
    second = quarterly("June 30", "Six", "Revenue|$2,100|$1,900|$4,300|$3,600", "Net income|210|190|430|360")
    third = quarterly("September 30", "Nine", "Revenue|$1,300|$1,000|$5,600|$4,600", "Net income|200|190|630|550")
    assert chart(page_of("facts", second), "Revenue, quarter") == ["1.9", "2.1"]
    assert chart(page_of("facts", second, third), "Revenue, quarter") == [
        "1.9", "1.0", "2 quarters missing", "2.1", "1.3",
    ]  # fmt: skip


def year_with_shares(year, per_share, shares, net_income="900|800"):
    rows = (
        f"Net income|{net_income}",
        f"Diluted earnings per share|{per_share}",
        f"Diluted weighted average shares|{shares}",
    )
    markup = report(statements=income("Revenue|$5,100|$5,100", *rows))
    return markup.replace("2022", "LAST").replace("2023", str(year)).replace("LAST", str(year - 1))


def test_a_chart_of_earnings_per_share_marks_a_split_and_any_doubt_of_one(page_of):
    later = year_with_shares(2023, "$2.25|$2.00", "400|400")
    page = page_of("facts", later, year_with_shares(2022, "$8.00|$6.00", "100|100", "800|600"))
    assert chart(page, "Diluted earnings") == ["1.50", "2.00r", "4-for-1 split", "2.25"]
    assert source(page, next(one for one in page.css(".bar") if one.attributes["data-figure"] == "1.50"))[:2] == [
        "Derived as the printed figure / 4, for a later 4-for-1 split",
        "$6.00 Diluted earnings per share, fiscal year 2021",
    ]
    page = page_of("facts", later, year_with_shares(2020, "$8.00|$6.00", "100|100", "800|600"))
    assert chart(page, "Diluted earnings") == ["6.00n", "8.00n", "1 year missing", "not comparable", "2.00", "2.25"]
    assert "n: as printed, and may be on another share basis" in page.css_first("main").text()


def test_no_page_without_a_filing_or_past_the_limit(run, refusal, tmp_path):
    page = tmp_path / "page.html"
    assert run("summarize", tmp_path / "lost.html", "--report", page)[0] == 1
    assert "at most" in refusal("summarize", *[path_of(KETTLES)] * (MAX_FILINGS + 1), "--report", page)
    assert not page.exists()


def test_a_cell_is_cited_with_its_note_and_its_group(run, tmp_path):
    notes = "<p><b>Notes to Consolidated Financial Statements</b></p><p><b>Note 4. Inventories</b></p>"
    notes += FILLER + "<p><b>By Kind</b></p><p>(In thousands)</p>"
    notes += table("|December 31, 2023|December 31, 2022", "Finished goods:||", "  Kettles|$1,234|$1,100")
    (tmp_path / "10-K.html").write_text(report(statements=income("Revenue|$5,100|$4,200", "Net income|9|8") + notes))
    (tmp_path / "summary.txt").write_text("Finished goods of kettles were $1,234 thousand.")
    run("check", tmp_path / "summary.txt", tmp_path / "10-K.html", "--report", tmp_path / "page.html")
    page = LexborHTMLParser((tmp_path / "page.html").read_text("utf-8"))
    assert source(page, page.css_first(".number")) == [
        "$1,234 thousand Finished goods › Kettles, column “December 31, 2023”",
        "Notes to the financial statements › Note 4. Inventories › By Kind",
    ]


@pytest.fixture
def checked(run, tmp_path):
    def make(summary, mda="", notes=""):
        notes = f"<p><b>Notes to Consolidated Financial Statements</b></p>{notes}" if notes else ""
        earnings = income("Revenue|$5,100|$4,200", "Net income (loss)|(900)|800", "Diluted loss per share|(0.45)|0.40")
        (tmp_path / "10-K.html").write_text(report(mda, earnings + notes), encoding="utf-8")
        (tmp_path / "summary.md").write_text(summary, encoding="utf-8")
        run("check", tmp_path / "summary.md", tmp_path / "10-K.html", "--report", tmp_path / "page.html")
        return LexborHTMLParser((tmp_path / "page.html").read_text("utf-8"))

    return make


def test_a_sources_headline_keeps_its_sign_and_its_table_gives_its_scale(checked, tmp_path):
    page = checked("| $ thousands | 2023 |\n|---|---|\n| Net income (loss) | (900) |\n\nNet income was -$0.9 million.")
    assert [one.text() for one in page.css(".subject strong")[:2]] == ["(900)", "−$0.9 million"]
    assert "<small>(in thousands, except per share)</small>" in (tmp_path / "page.html").read_text("utf-8")


@pytest.mark.parametrize("length", range(60, 68))
def test_the_list_of_faults_cuts_no_word(checked, length):
    filler = " ".join(["kettles"] * 20)
    page = checked(f"With {filler} {'x' * (length - 59)}, revenue was $7.7 million {'x' * (length - 59)} and {filler}.")
    words = page.css_first("#faults li p").text().split()
    assert words[1:3] + words[-2:] == ["…", "kettles", "kettles", "…"]


def citations_in(statements):
    """Each cell's citation, by its text."""
    filing = read_markup(report(statements=statements))
    citations, last = Shelf([], "report").add("", "", filing).citations, filing.tables[-1]
    return {cell.text: citations.of(last.id, cell.row, cell.column) for cell in last.cells}


def test_a_payment_due_is_cited_with_its_year_whether_that_names_its_row_or_its_column():
    def cited(*rows):
        markup = tagged_report([("Revenue", "Revenues", 5100, 4200)])
        dates = "<xbrli:instant>2023-12-31</xbrli:instant>"
        markup = markup.replace("<ix:header>", f'<ix:header><xbrli:context id="end">{dates}</xbrli:context>')
        fact = (
            r'<ix:nonFraction name="us-gaap:LongTermDebt" contextRef="end" unitRef="usd" scale="3">\1</ix:nonFraction>'
        )
        debts = table(*(re.sub(r"\$(\d+)", fact, row) for row in rows))
        filing = read_markup(markup.replace("</body>", f"{debts}</body>"))
        citations, last = Shelf([], "report").add("", "", filing).citations, filing.tables[-1]
        return [citations.of(last.id, cell.row, cell.column).where for cell in last.cells]

    assert cited("|2024|2025", "Notes payable|$310|$420")[1] == "Notes payable, as of December 31, 2023, column “2025”"
    assert cited("Year|Amount", "2024|$310", "2025|$420", "|$730")[1:] == [
        "row “2025”, as of December 31, 2023, column “Amount”",
        "the row with no label below “2025”, as of December 31, 2023, column “Amount”",
    ]


def test_a_group_that_runs_on_is_not_given_to_the_rows_after_it():
    flows = statement(
        "Statements of Cash Flows", "Operating activities:||", "Net income|$900|$800", "Effect of changes in:||",
        "Inventory|(50)|(40)", "Cash provided from operations|850|760", "Financing:||", "Dividends paid|(100)|(90)",
        "Repayments of debt|(200)|(150)", "Net financing activities|(300)|(240)",
        "Effect of exchange rates on cash|7|6", "Net increase in cash|557|526", "Cash at end of year|1,557|1,000",
    )  # fmt: skip
    rows = {text: one.row for text, one in citations_in(flows).items()}
    assert rows["(100)"] == "Financing › Dividends paid"
    assert [rows[text] for text in ("7", "557", "1,557")] == [
        "Effect of exchange rates on cash", "Net increase in cash", "Cash at end of year",
    ]  # fmt: skip


def test_the_key_figures_are_a_table_and_managements_words_a_quote(page_of):
    page = page_of("summarize", path_of(KETTLES))
    revenue = page.css_first("article table.figures tbody tr")
    assert (revenue.css_first("th").text(), len(revenue.css("td a"))) == ("Revenue", 3)
    assert any("coastal towns" in one.text() for one in page.css("blockquote.management"))
    assert not any("Management:" in one.text() for one in page.css("article > p"))


def test_a_quote_is_cut_from_our_words_with_its_numbers():
    text = quoted("Lids: “Prices rose 3%, as “planned”.”", "roo.0")
    (theirs,) = of_summary(Summary((Block(text),)))
    assert [one.text for one in theirs.texts] == ["Lids", "“Prices rose 3%, as “planned”.”"]
    assert [theirs.texts[1].text[one.start : one.end] for one in theirs.texts[1].numbers] == ["3%"]


@pytest.mark.parametrize("seed", range(20))
def test_a_changed_quote_finds_its_own_place_among_equal_numbers(seed):
    draw = random.Random(seed)
    goods = draw.sample(["kettles", "lids", "spouts", "handles", "whistles", "filters"], 6)
    form = "The ASP of {} (see Note 5, and the table above) rose 4%, while that of {} fell 4%."
    printed = [form.format(*goods[at : at + 2]) for at in (0, 2, 4)]
    paragraphs = [Paragraph(printed[0], ()), Paragraph(" ".join(printed[1:]), ())]
    sentence, which = draw.choice(printed), draw.randrange(2)
    text = sentence.replace(" (see Note 5, and the table above)", "").replace("ASP", "ASP [average selling price]")
    own, theirs = quantities(text)[which], quantities(sentence)[which]
    quote = find_quote(Number(own.text, own.start, own.end, "found", ()), text, paragraphs, Source())
    assert (quote.sentence, quote.span) == (sentence, (theirs.start, theirs.end))


def test_a_rounded_number_lights_the_bare_thousands_that_it_stands_for():
    printed = "Net income was $9,085, against $9,010."
    quote = find_quote(
        Number("$9.1 million", 0, 12, "found", ()), "$9.1 million", [Paragraph(printed, ())], Source(sentence=printed)
    )
    assert printed[slice(*quote.span)] == "$9,085"


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("100 * (|a| - |b|) / |b|", "The percentage change from b to a"),
        ("100 * (|a + b| - |c + d|) / |c + d|", "The percentage change from [c plus d] to [a plus b]"),
        ("|a| - |b|", "The change in size from b to a"),
        ("100 * |a| / b", "A as a percentage of b"),
        ("100 * (a - b) / c", "[a less b] as a percentage of c"),
        ("|100 * |a| / b| - |c|", "The change in size from c to [a as a percentage of b]"),
        ("a + b - (c + d)", "A plus b less [c plus d]"),
        ("-(a + b) / c", "The negative of [a plus b] divided by c"),
        ("12 * a / b", "[12 times a] divided by b"),
    ],
)  # fmt: skip
def test_formulas_in_words(formula, words):
    assert formula_in_words(formula, {}) == words


@pytest.mark.parametrize("command", ["summarize", "facts"])
def test_the_report_is_not_loaded_unless_it_is_asked_for(command):
    code = "import sys; from findsum.cli import main; sys.exit(main() or 'findsum.report.contents' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code, command, path_of(KETTLES)], capture_output=True).returncode == 0


def test_a_drafts_gap_is_a_box_of_its_own_and_last_years_numbers_are_not_cited():
    gaps = Gap(14, "reason", "due to 3% <b>higher</b> prices."), Gap(14, "table", "")
    text = replace(quoted("Sales rose 5%. Costs held.", "roo.0"), gaps=gaps)
    page = LexborHTMLParser(render(of_summary(Summary((Block(text),))), lambda *_: ("n1", "1")))
    assert [(one.tag, one.text()) for one in page.css("body > *")] == [
        ("p", "Sales rose 5%✓[1]."),
        ("div", "Give this year's reasonLast year: due to 3% <b>higher</b> prices."),
        ("div", "Insert this year's table"),
        ("p", "Costs held."),
    ]


def test_a_source_in_a_pdf_gives_its_page():
    filing = read_markup(
        report(
            headed("Results of Operations", "Sales of lids rose 17% on made-up demand."),
            income("Revenue|$5,100|$4,200", "Net income|9|8"),
        )
    )
    tables = tuple(replace(one, cells=tuple(replace(cell, page=57) for cell in one.cells)) for one in filing.tables)
    numbers = (
        Number(
            "$5.1 million", 0, 12, "found", (Source(0, tables[0].cells[0].row, tables[0].cells[0].column, page=57),)
        ),
        Number("17%", 14, 17, "found", (Source(segment="roo.0", page=31),)),
    )
    contents = Contents(["10-K.pdf"])
    summary = Summary((Block(Text("$5.1 million, 17%", numbers)),))
    contents.add_summary("10-K.pdf", "Made-Up Co.", replace(filing, tables=tables), summary)
    page = LexborHTMLParser(contents.html().body)
    cell, sentence = (source(page, one)[0] for one in page.css("article a"))
    assert (cell[-9:], sentence) == (", page 57", "MD&A › Results of Operations, page 31")


def test_a_companys_name_stays_text_in_the_running_head(tmp_path):
    name, contents = '"; } </style><script>x</script>', Contents(["10-K.html"])
    contents.add_statements("10-K.html", name, read_filing(path_of(KETTLES)), False, None)
    write_page(tmp_path / "page.html", contents)
    page = LexborHTMLParser((tmp_path / "page.html").read_text("utf-8"))
    head = re.findall(r'content: "([^"]*)"; } }\n$', page.css_first("style").text())[0]
    assert (re.sub(r"\\(\w+) ", lambda code: chr(int(code[1], 16)), head), len(page.css("script"))) == (name, 1)


def test_statements_in_a_scale_that_cannot_be_read_are_refused_for_that(refusal, tmp_path):
    markup = report(statements=income("Revenue|$5,100|$4,200", "Net income|900|800"))
    (tmp_path / "10-K.html").write_text(markup.replace("thousands", "thuosands"))
    assert "scale" in refusal("facts", tmp_path / "10-K.html").partition("10-K.html")[2]
