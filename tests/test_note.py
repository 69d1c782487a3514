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
from findsum.language.acronyms import acronyms_in, explained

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
    text = note(income(REVENUE, printed), section="roo", words=50)
    assert said in text and unsaid not in text and "Key figures" not in text


@pytest.mark.parametrize(
    ("printed", "said"),
    [
        ("Net loss|(4,000)|(5,000)", "Revenue rose, while the net loss narrowed."),
        ("Net loss|6,000|5,000", "Revenue rose, while the net loss widened."),
        ("Net income (loss)|2,500|(5,000)", "Revenue rose, while last year's net loss turned to net income."),
        ("Net income|(2,500)|5,000", "Revenue rose, while last year's net income turned to a net loss."),
        ("Net (income) loss|(2,500)|(2,000)", "Revenue and net income both rose."),
    ],
)
def test_beside_its_table_the_opening_repeats_no_figure(printed, said):
    assert f"What happened\n{said}\n\nKey figures" in note(income(REVENUE, printed))


def test_it_opens_with_what_happened_and_then_gives_key_figures_in_one_unit():
    text = note(EARNINGS)
    assert text.split("\n")[2:4] == [
        "What happened",
        "Revenue and net income both rose.",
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


def test_managements_words_are_marked_and_the_lines_that_moved_most_are_in_the_table():
    sentence = "General and administrative expenses increased $5.2 million due to made-up lawyers."
    text = note(EARNINGS, results(sentence))
    assert f"\n“{sentence}”\n" in text
    assert row(text, "General and administrative expenses") == ["20.3", "15.1", "+34.4%"]
    assert "Research and development" not in text


NORTHLAND = "<p><i>Northland Segment</i></p>"
FAIR = "Revenue increased due to a fair."
DUE = "The increase was due to a fair."


@pytest.mark.parametrize(
    ("paragraphs", "quote"),
    [
        ([FAIR], f"“{FAIR}”"),
        (["<p><i>Revenue</i></p>", DUE], f"Revenue: “{DUE}”"),
        ([f"Revenue increased $20.0 million. {DUE}"], f"“Revenue increased $20.0 million. {DUE}”"),
        ([NORTHLAND, FAIR], f"Northland Segment: “{FAIR}”"),
        ([NORTHLAND, "<p><i>Revenue</i></p>", DUE], f"Northland Segment, Revenue: “{DUE}”"),
        (
            [NORTHLAND, "Revenue grew 20% due to a fair."],
            "Northland Segment: “Revenue grew 20% due to a fair.”",
        ),
        (
            ["<p><b>Made-Up Mills’s Results of Operations</b></p>", FAIR],
            f"Made-Up Mills’s Results of Operations: “{FAIR}”",
        ),
        (["Revenue was $33.0 million, up from $30.0 million.", "Freight rose $1.5 million due to a fair."], None),
        (["<p><b>Segment Results</b></p>", FAIR], None),
        (["Increase of $2.0 million due to a fair."], None),
        ([DUE], None),
        (["Revenue decreased due to a fair."], None),
        (["Revenue increased $3.3 million due to a fair."], None),
        (["Revenue increased $20.0 billion due to a fair."], None),
        (["Revenue increased to $120.0 billion from $100.0 million due to a fair."], None),
        (["Revenue increased $20.0 million, or 35%, to $120.0 million due to a fair."], None),
        (["<p><i>2022 Compared with 2021</i></p>", FAIR], None),
        (["Revenue increased due to the strike and a fair."], None),
        (["Revenue increased due to the factors noted above and a fair."], None),
    ],
)
def test_a_quote_carries_its_part_and_what_it_leans_on_or_is_left_out(paragraphs, quote):
    text = note(EARNINGS, results(*paragraphs), "roo")
    assert [line for line in text.split("\n") if "a fair" in line] == ([quote] if quote else [])


def test_a_term_comes_with_its_definition():
    defines = "In March 2023, we agreed to buy Made-Up Mills for $40.0 million (the “Acquisition”)."
    uses = "General and administrative expenses increased $5.2 million primarily due to costs of the Acquisition."
    text = note(EARNINGS, headed("Overview", defines) + results(uses), "roo")
    assert text.count(defines) == 1 and text.index(defines) < text.index(uses)
    assert "Acquisition" not in note(EARNINGS, results(uses), "roo")


def test_guidance_and_later_events_have_their_own_parts():
    guidance = "We expect revenue in 2024 to grow by approximately 8% to 10%, driven by two made-up stores."
    later = "On February 5, 2024, we acquired Made-Up Mills for $45.0 million in cash."
    notes = headed("Notes to Consolidated Financial Statements", "Kettles are made up. " * 15)
    text = note(EARNINGS + notes + headed("Note 12. Subsequent Events", later), results(FAIR, guidance))
    assert f"Outlook\n“{guidance}”" in text.partition("Liquidity and capital")[0]
    assert f"After the period\n“{later}”" in text.partition("Liquidity and capital")[2]


@pytest.mark.parametrize(
    ("paragraph", "alert"),
    [
        ("A former employee breached the confidentiality covenant of his contract.", None),
        ("We believe that the seller breached a covenant of the purchase agreement.", None),
        ("In June 2023, we breached the leverage covenant of our loan.", "“In June 2023, we breached the leverage"),
        (
            "In June 2023, we breached the leverage covenant of our loan. The bank waived it in July.",
            "of our loan. The bank waived it in July.”",
        ),
        (
            "We have lost money since 2020. These losses raise substantial doubt about our ability to continue as a"
            " going concern.",
            "“We have lost money since 2020. These losses raise",
        ),
    ],
)
def test_an_alert_is_the_filings_own_sentence(paragraph, alert):
    said = note(EARNINGS, liquidity(paragraph)).partition("Matters to note\n")[2].partition("\n")[0]
    assert alert in said if alert else not said


def test_a_negative_cost_keeps_its_brackets():
    rows = (
        "Cost of revenue|70,000|60,000",
        "Transaction and other costs, net|(9,000)|(500)",
        "Total costs|61,000|59,500",
    )
    text = note(income(REVENUE, *rows, "Operating income|59,000|40,500", "Net income|59,000|40,500"))
    assert row(text, "Transaction and other costs, net") == ["(9,000)", "(500)"]


def test_a_total_after_a_segment_is_not_that_segments():
    sentence = "Backlog was $71.0 million at the end of 2023, up 12% due to a fair."
    text = note(
        EARNINGS,
        results(
            NORTHLAND,
            "This made-up segment sold kettles through the whole of the year.",
            "<p><i>Total Revenue</i></p>",
            sentence,
        ),
    )
    assert sentence in text and "Northland" not in text


def test_a_gain_or_loss_among_the_costs_takes_its_sign_from_the_sum():
    rows = (
        "Cost of revenue|70,000|60,000",
        "Gain (loss) on sale of equipment|3,000|(8,000)",
        "Total costs|73,000|52,000",
    )
    text = note(income(REVENUE, *rows, "Operating income|47,000|48,000", "Net income|47,000|48,000"))
    assert "loss on sale of equipment of $3.0 million, against gain on sale of equipment of $8.0 million" in text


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
    assert "What happened\nNet interest income and net income both rose." in text
    assert row(text, "Net interest margin") == ["3.95%", "3.16%"]
    assert "Interest and dividend income on investment securities" in text and "\nInvestment securities" not in text


def test_the_table_of_cash_flows_has_the_totals_and_the_deals():
    rows = (
        "Purchases of investments|(9,900)|(8,000)",
        "Proceeds from sales and maturities of investments|9,800|7,900",
        "Acquisitions, net of cash acquired|(3,400)|—",
    )
    text = note(EARNINGS + flows(*rows, total="(3,500)|(100)"), section="liquidity")
    assert row(text, "Investing cash flow") == ["(3,500)", "(100)"] and "9,900" not in text
    assert row(text, "Acquisitions, net of cash acquired") == ["3,400", "0"]


@pytest.mark.parametrize(
    ("paragraph", "said", "unsaid"),
    [
        ("At December 31, 2023, $40.0 million was available under our credit facility.", "$40.0 million", "However"),
        ("At December 31, 2022, $40.0 million was available under our credit facility.", "Operating cash", "$40.0"),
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
    filing = read_markup(quarterly_report())
    quarter, _, year_to_date = SUMMARIZER.summarize(filing).text.partition("\nYear to date\n")
    assert "autumn fair" in quarter and "spring fair" not in quarter and "autumn fair" not in year_to_date
    assert "3 months to September 30, 2023" in quarter and "9 months to September 30, 2023" in quarter
    text = SUMMARIZER.summarize(filing, words=65).text
    assert "Revenue increased 10.0% to $33.0 million for the three months ended September 30, 2023" in text
    assert "to $9.0 million for the nine months ended September 30, 2023" in text
    assert "as of September 30, 2023 from $5.0 million as of December 31, 2022" in text


def test_words_is_a_limit_for_each_section():
    filing = findsum.read_filing(path_of(KETTLES))
    lengths = [len(SUMMARIZER.summarize(filing, "roo", words=words).text.split()) for words in (40, 120, None)]
    assert 10 < lengths[0] <= 40 < lengths[1] <= 120 < lengths[2]


def test_references_that_the_reader_never_met():
    acronyms = acronyms_in(["Our average selling price (“ASP”) and sales (XYZ) rose."])
    assert [explained("ASP fell.", acronyms) for _ in range(2)] == ["ASP [average selling price] fell.", "ASP fell."]
