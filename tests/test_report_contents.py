"""What a report says, read without a browser. All the companies are made up."""

import random
import subprocess
import sys

import pytest
from selectolax.lexbor import LexborHTMLParser
from support import FERRIES, FILLER, KETTLES, income, path_of, report, statement, table

from findsum.checking.numbers import Number
from findsum.language.quantities import quantities
from findsum.models.summary import Block, Summary, quoted
from findsum.report.formulas import formula_in_words
from findsum.report.layout import of_summary
from findsum.report.outline import Paragraph
from findsum.report.quotes import find_quote
from findsum.report.shelf import MAX_FILINGS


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
    assert charts(page)["Revenue $ millions, fiscal year; r: restated"] == ["3.0", "4.2", "5.1"]
    assert source(page, page.css(".bar")[1])[0] == "Restated; first reported as $4.50 million"


def test_peers_are_compared_first_and_a_file_that_fails_is_named(page_of, tmp_path):
    page = page_of("summarize", path_of(KETTLES), tmp_path / "lost.html", path_of(FERRIES), status=1)
    assert "lost.html" in page.css_first(".left-out").text()
    compared = page.css_first("table.figures")
    assert [KETTLES.name in compared.text(), FERRIES.name in compared.text()] == [True, True]
    assert [row.css_first("td").text() for row in compared.css("tbody tr")[:2]] == ["819.3✓[f7]", "7.4%ƒ[f9]"]
    assert [one.text().split(", fiscal")[0] for one in page.css("article h1")] == [KETTLES.name, FERRIES.name]
    ids = [one.id for one in page.css("[id]")]
    assert len(ids) == len(set(ids))
    assert {one.attributes["href"][1:] for one in page.css("a")} <= set(ids)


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
    quote = find_quote(Number(own.text, own.start, own.end, "found", ()), text, paragraphs, None)
    assert (quote.sentence, quote.span) == (sentence, (theirs.start, theirs.end))


def test_a_rounded_number_lights_the_bare_thousands_that_it_stands_for():
    printed = "Net income was $9,085, against $9,010."
    quote = find_quote(Number("$9.1 million", 0, 12, "found", ()), "$9.1 million", [Paragraph(printed, ())], printed)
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
