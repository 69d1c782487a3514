"""The default note, with nothing hidden. Every company and figure is made up."""

import json

import pytest
from provenance import assert_grounded
from support import (
    KETTLES,
    headed,
    income,
    path_of,
    quarterly_report,
    read_markup,
    report,
    statement,
    table,
    tagged_report,
)

import findsum
from findsum.language.references import acronyms_in, explained, is_dangling

SUMMARIZER = findsum.load_summarizer()
REVENUE = "Revenue|$120,000|$100,000"
EARNINGS = income(
    REVENUE,
    "Cost of revenue|70,400|60,100",
    "Research and development|9,300|8,800",
    "General and administrative|20,300|15,100",
    "Operating income|20,000|16,000",
    "Net income|15,000|12,500",
    "Diluted earnings per share|$1.50|$1.25",
)


def note(statements, mda="", section=None, **options):
    filing = read_markup(report(mda, statements))
    summary = SUMMARIZER.summarize(filing, section, **options)
    assert_grounded(summary, filing)
    return summary.text


def results(*paragraphs):
    return headed("Results of Operations", *paragraphs)


def liquidity(*paragraphs):
    return results("Our made-up year went as planned.") + headed("Liquidity and Capital Resources", *paragraphs)


def flows(*investing, total, operating="9,000|4,000"):
    rows = (f"Net cash provided by (used in) operating activities|{operating}", *investing)
    closing = (f"Net cash used in investing activities|{total}", "Net cash provided by financing activities|500|400")
    return statement("Statements of Cash Flows", *rows, *closing)


def row(text, label):
    return next(line for line in text.split("\n") if line.startswith(f"{label}  ")).removeprefix(label).split()


@pytest.mark.parametrize(
    ("printed", "said", "unsaid"),
    [
        ("Net loss|(4,000)|(5,000)", "Net loss narrowed", "decreased"),
        ("Net loss|6,000|5,000", "Net loss widened", "increased 20% to $6"),
        (
            "Net income (loss)|2,500|(5,000)",
            "Net income was $2.5 million, compared to net loss of $5.0 million",
            "150%",
        ),
        (
            "Net income|(2,500)|5,000",
            "Net loss was $2.5 million, compared to net income of $5.0 million",
            "150%",
        ),
        ("Net (income) loss|(2,500)|(2,000)", "Net income increased", "loss"),
        ("Net income|2,500|—", "compared to none in the prior year", "Net income increased"),
    ],
)
def test_direction_and_sign(printed, said, unsaid):
    text = note(income(REVENUE, printed)).partition("Key figures")[0]
    assert said in text and unsaid not in text


def test_it_opens_with_what_happened_and_then_gives_key_figures_in_one_unit():
    text = note(EARNINGS)
    assert text.split("\n")[2:4] == [
        "What happened",
        "Revenue increased 20.0% to $120.0 million in 2023 from $100.0 million in 2022.",
    ]
    assert row(text, "Revenue") == ["120.0", "100.0", "+20.0%"]
    assert row(text, "Operating margin") == ["16.7%", "16.0%"]
    assert row(text, "Diluted earnings per share") == ["1.50", "1.25", "+20.0%"]


def test_each_section_has_its_own_rows_and_every_format_has_the_table(run):
    def shown(*options):
        return run("summarize", path_of(KETTLES), *options)[1]

    roo, cash = shown("--section", "roo"), shown("--section", "liquidity")
    assert "\nRevenue  " in roo and "\nOperating cash flow  " not in roo
    assert "\nOperating cash flow  " in cash and "\nRevenue  " not in cash
    assert "\n| Revenue " in shown("--format", "markdown")
    assert "\nRevenue  " in json.loads(shown("--format", "json"))["text"]
    assert "Key figures" not in shown("--hide", "roo")


def test_our_own_note_passes_the_checker():
    filing = findsum.read_filing(path_of(KETTLES))
    summary = SUMMARIZER.summarize(filing)
    for text in (summary.text, summary.markdown):
        assert [number.text for number in findsum.check(text, filing) if not number.supported] == []


def test_drivers_come_largest_first_with_managements_words_marked():
    text = note(
        EARNINGS,
        results(
            "Research and development expenses increased $0.5 million due to a made-up prototype.",
            "General and administrative expenses increased $5.2 million due to made-up lawyers.",
        ),
    )
    assert "Management: “General and administrative expenses increased $5.2 million due to made-up lawyers.”" in text
    assert text.index("lawyers") < text.index("prototype")


@pytest.mark.parametrize(
    ("paragraphs", "is_quoted"),
    [
        (["Revenue increased due to a fair."], True),
        (["<p><i>Revenue</i></p>", "The increase was due to a fair."], True),
        (["Revenue decreased due to a fair."], False),
        (["Revenue increased $3.3 million due to a fair."], False),
        (["<p><i>Northland Segment</i></p>", "Revenue increased due to a fair."], False),
        (["Revenue in Northland increased $3.3 million.", "Revenue increased due to a fair."], False),
        (["<p><i>2022 Compared with 2021</i></p>", "Revenue increased due to a fair."], False),
        (["We expect that revenue will increase due to a fair."], False),
        (["Revenue increased due to the strike and a fair."], False),
        (["Revenue increased due to the factors noted above and a fair."], False),
    ],
)
def test_a_reason_is_quoted_only_where_its_item_scope_and_period_can_be_told(paragraphs, is_quoted):
    assert ("a fair" in note(EARNINGS, results(*paragraphs), "roo")) == is_quoted


def test_a_headline_comes_with_what_distorts_it():
    rows = (
        "Income before income taxes|3,000|2,600",
        "Income tax expense|600|500",
        "Income from continuing operations|2,400|2,100",
        "Income from discontinued operations, net of tax|11,100|1,100",
        "Net income|13,500|3,200",
    )
    text = note(income(REVENUE, *rows), results("Net income increased due to strong operating results."))
    assert "Results include income from discontinued operations of $11.1 million, against $1.1 million" in text
    assert "strong operating" not in text
    rows = ("Goodwill impairment|—|7,000", "Operating income|9,000|1,500", "Net income|8,000|1,200")
    assert "included goodwill impairment of $7.0 million, which did not recur" in note(income(REVENUE, *rows))


def test_a_53rd_week_is_told():
    years = {"2023": ("2023-01-01", "2023-12-30"), "2022": ("2021-12-26", "2022-12-31")}
    filing = read_markup(
        tagged_report([("Net sales", "Revenues", 980, 990), ("Net income", "NetIncomeLoss", 80, 70)], years)
    )
    assert "had 52 weeks, and fiscal 2022 had 53 weeks" in SUMMARIZER.summarize(filing).text


def test_a_company_without_revenue_is_said_to_have_none_and_gets_its_runway():
    costs = income(
        "General and administrative|4,100|3,000", "Loss from operations|(4,100)|(3,000)", "Net loss|(4,000)|(2,900)"
    )
    sheet = statement(
        "Balance Sheets", "Cash|$3,000|$6,500", "Total current assets|3,000|6,500", "Total assets|3,000|6,500",
        "Total current liabilities|200|100", "Total stockholders' equity|2,800|6,400",
    )  # fmt: skip
    text = note(costs + sheet + flows(total="—|—", operating="(4,000)|(3,000)"))
    assert "The company had no revenue." in text and "would last about 9 months" in text
    assert "no revenue" not in note(EARNINGS)


def test_a_bank_has_its_own_measures_and_its_rows_keep_their_parent():
    rows = (
        "Interest and dividend income:", "  Loans|60,000|51,000", "  Investment securities|19,400|3,500",
        "Total interest and dividend income|79,400|54,500", "Total interest expense|11,000|2,700",
        "Net interest income|68,400|51,800", "Provision for credit losses|2,100|300",
        "Total noninterest income|11,100|12,600", "Total noninterest expense|43,400|38,600", "Net income|27,100|23,600",
    )  # fmt: skip
    sheet = statement(
        "Balance Sheets", "Cash and cash equivalents|$128,000|$316,000", "Total assets|1,840,000|1,860,000",
        "Total deposits|1,560,000"
        "|1,632,000", "Total liabilities|1,607,000|1,642,000", "Total shareholders' equity|233,000|218,000",
    )  # fmt: skip
    text = note(
        income(*rows) + sheet, results(table("|2023|2022", "Net interest margin|3.95%|3.16%"), "It was a year.")
    )
    assert "What happened\nNet interest income increased 32.0%" in text and "Interest margin and provisions" in text
    assert row(text, "Net interest margin") == ["3.95%", "3.16%"]
    assert "Interest and dividend income on investment securities" in text and "\nInvestment securities" not in text


def test_investments_bought_and_sold_are_netted_before_the_largest_flow_is_named():
    rows = (
        "Purchases of investments|(9,900)|(8,000)",
        "Proceeds from sales and maturities of investments|9,800|7,900",
        "Acquisitions, net of cash acquired|(3,400)|—",
    )
    text = note(EARNINGS + flows(*rows, total="(3,500)|(100)"), section="liquidity")
    assert "The largest outflow was acquisitions ($3.4 million)." in text and "9.9" not in text


@pytest.mark.parametrize(
    ("paragraph", "said", "unsaid"),
    [
        ("At December 31, 2023, $40.0 million was available under our credit facility.", "$40.0 million", "However"),
        ("At December 31, 2022, $40.0 million was available under our credit facility.", "Operating cash", "$40.0"),
        ("At December 31, 2023, $40.0 million may be available under our credit facility.", "Operating cash", "$40.0"),
        (
            "At December 31, 2023, $40.0 million was available under our credit facility. However, we have no access"
            " to it now.",
            "facility. However, we have no access",
            "Debt",
        ),
    ],
)
def test_undrawn_credit_is_quoted_with_its_date_and_its_qualifier(paragraph, said, unsaid):
    text = note(EARNINGS + flows(total="—|—"), liquidity(paragraph), "liquidity")
    assert said in text and unsaid not in text


def test_a_10q_tells_the_quarter_from_the_year_to_date():
    text = SUMMARIZER.summarize(read_markup(quarterly_report())).text
    assert "Revenue increased 10.0% to $33.0 million for the three months ended September 30, 2023" in text
    assert "to $9.0 million for the nine months ended September 30, 2023" in text
    assert "as of September 30, 2023 from $5.0 million as of December 31, 2022" in text
    assert "autumn fair" in text and "spring fair" not in text


def test_words_is_a_limit_for_each_section():
    filing = findsum.read_filing(path_of(KETTLES))
    lengths = [len(SUMMARIZER.summarize(filing, "roo", words=words).text.split()) for words in (40, 120, None)]
    assert 10 < lengths[0] <= 40 < lengths[1] <= 120 < lengths[2]


def test_references_that_the_reader_never_met():
    assert is_dangling("Costs rose because of the three projects.", "")
    assert not is_dangling("Costs rose because of the projects.", "We began two made-up projects.")
    assert not is_dangling("Costs rose because of the acquisition of Made-Up Mills.", "")
    acronyms = acronyms_in(["Our average selling price (“ASP”) and sales (XYZ) rose."])
    assert [explained("ASP fell.", acronyms) for _ in range(2)] == ["ASP [average selling price] fell.", "ASP fell."]
