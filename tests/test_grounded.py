import json
import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from madeup import COMPANIES
from provenance import assert_grounded
from support import FILLER, KETTLES, SEEDS, headed, income, path_of, read_markup, report, statement, table

import findsum
from findsum.language.labels import by_sign

SUMMARIZER = findsum.load_summarizer()
REVENUE = "Revenue|$120,000|$100,000"
FLOWS = statement(
    "Statements of Cash Flows",
    "Net cash provided by operating activities|$9,000|$4,000",
    "Net cash used in investing activities|(3,000)|(2,000)",
    "Net increase in cash and cash equivalents|6,000|2,000",
)


def note(statements, mda="", section="roo", words=2000):
    """The note of a hidden section."""
    filing = read_markup(report(mda, statements))
    summary = SUMMARIZER.summarize(filing, section, hide=section, words=words)
    assert_grounded(summary, filing)
    return summary.text


def results(*paragraphs):
    return headed("Results of Operations", *paragraphs)


def overview(*paragraphs):
    """Prose that stays in the input."""
    return headed("Overview", *paragraphs) + PROSE


def test_a_caption_of_scale_is_not_taken_for_a_segment():
    text = note(
        income(REVENUE), overview("<p>Dollars in ‘000’s</p>", "Fuel revenues increased $3 million on new routes.")
    )
    assert "Fuel revenues" in text and "000’s" not in text


PROSE = results("Our made-up year went much as the one before it had gone.")


@pytest.mark.parametrize(
    ("name", "names"),
    [
        ("other (income) expense, net", ("other expense, net", "other income, net")),
        (
            "net cash provided (used) by financing activities",
            ("net cash provided by financing activities", "net cash used in financing activities"),
        ),
        ("(provision) benefit for income taxes", ("benefit from income taxes", "provision for income taxes")),
        ("interest income", ("interest income", "interest income")),
        ("foreign exchange", ("foreign exchange", None)),
    ],
)
def test_labels_by_sign(name, names):
    assert by_sign(name) == names


@pytest.mark.parametrize(
    ("tax", "net", "said"),
    [("(2,000)|(1,000)", "8,000|7,000", "expense"), ("(2,000)|(1,000)", "12,000|9,000", "benefit")],
)
def test_the_sign_of_tax_follows_the_arithmetic(tax, net, said):
    assert f"Income tax {said} increased" in note(
        income(REVENUE, "Income before taxes|10,000|8,000", f"Income taxes|{tax}", f"Net income|{net}"), PROSE
    )


def test_per_share_amounts_and_percentage_points():
    rates = results(
        "Our effective tax rate moved by 2.5% or so, we think.", table("|2023|2022", "Effective tax rate|23.5%|21.0%")
    )
    text = note(income(REVENUE, "Net income|2,500|2,000", "Diluted net income per share|$1.25|$1.00"), rates)
    assert re.search(r"\$0\.25(, or 25\.0%,)? to \$1\.25 from \$1\.00", text) and "points to 23.5% in 2023" in text
    assert "11.9%" not in text


@given(st.integers(-(10**7), 10**7), st.integers(-(10**7), 10**7))
def test_any_two_years_give_a_grounded_sentence_with_no_rate_across_zero(now, then):
    printed = "|".join(f"({-value:,})" if value < 0 else f"{value:,}" for value in (now, then))
    sentence = (
        note(income(REVENUE, f"Net income (loss)|{printed}"), PROSE).partition("\nNet income\n")[2].split(". ")[0]
    )
    if now:
        assert sentence.startswith("Net loss" if now < 0 else "Net income")
    if now * then <= 0:
        assert "%" not in sentence
    elif abs(now) != abs(then):
        assert not any(
            verb in sentence
            for verb in (("decreased", "narrowed") if abs(now) > abs(then) else ("increased", "widened"))
        )


def test_segment_and_non_gaap_figures_are_named_as_such():
    tables = (
        table("|2023|2022", "Northland segment:", "  Revenue|$70,500|$60,100")
        + "<p>So much for the north, the made-up board said.</p>"
    )
    tables += table("|2023|2022", "Adjusted EBITDA (1)|$31,200|$28,300")
    text = note(income(REVENUE), results("<p>(in thousands)</p>", tables))
    assert (
        re.search(r"Northland segment revenue [^.]*\$70\.5 million", text)
        and "Adjusted EBITDA, a non-GAAP measure," in text
    )


def test_a_figure_of_an_unnamed_part_is_not_told_as_the_companys():
    part = table("|2023|2022", "Revenue|$70,500|$60,100", "Operating expenses|9,100|8,200")
    text = note(
        income(REVENUE),
        results("<p>(in thousands)</p>", part, "Revenue increased $10.4 million due to a made-up fair."),
    )
    assert "70.5" not in text and "9.1" not in text and "fair" not in text


def test_an_explanation_stands_beside_its_figure_and_last_years_does_not():
    prose = overview(
        "The increase in revenue was due to a wet summer.",
        "<p><i>2022 Compared with 2021</i></p>",
        "The increase in revenue was due to a dry winter.",
    )
    text = note(income(REVENUE, "Net income|2,500|2,000"), prose)
    assert "2022. The increase in revenue was due to a wet summer." in text and "dry winter" not in text


@pytest.mark.parametrize(
    ("before", "sentence", "is_quoted"),
    [
        ("During 2023, we used cash for made-up kilns.", "We borrowed $7.7 million under our credit facility.", True),
        ("During 2021, we used cash for made-up kilns.", "We borrowed $7.7 million under our credit facility.", False),
        (
            "During 2021, we used cash for made-up kilns.</p><p>",
            "We borrowed $7.7 million under our credit facility.",
            False,
        ),
        ("In the prior year, we used cash for kilns.", "We borrowed $7.7 million under our credit facility.", False),
        ("During 2021, we used cash for made-up kilns.", "We borrowed $7.7 million for kilns due in 2025.", False),
        ("During 2021, we used cash for made-up kilns.", "On March 1, 2024, we borrowed $7.7 million.", True),
        ("In 2021, we signed a made-up credit facility.", "Our credit facility allows loans of $7.7 million.", True),
        (
            "We used $9 million, compared to $4 million in 2022.",
            "We borrowed $7.7 million under our credit facility.",
            True,
        ),
    ],
)
def test_a_sentence_is_not_quoted_without_the_earlier_year_that_it_is_set_in(before, sentence, is_quoted):
    prose = overview(f"{before} {sentence}")
    assert ("$7.7 million" in note(income(REVENUE) + FLOWS, prose, "liquidity")) == is_quoted


def test_a_net_increase_is_not_said_to_have_increased():
    text = note(income(REVENUE) + FLOWS, PROSE, "liquidity")
    assert "The net increase in cash and cash equivalents" in text and "equivalents increased" not in text


def test_a_total_is_explained_by_its_parts():
    rows = (
        "Operating expenses:",
        "  Wages|50,000|40,000",
        "  Rent|9,000|12,000",
        "  Total operating expenses|59,000|52,000",
    )
    assert "due to an increase in wages, partially offset by a decrease in rent." in note(income(REVENUE, *rows), PROSE)


def test_a_total_is_not_explained_by_its_own_name():
    rows = ("Revenues|110,000|91,000", "Licence fees|10,000|9,000", "Total revenue|120,000|100,000")
    text = note(income(*rows), PROSE)
    assert "$120" in text and "due to" not in text and "driven by" not in text


def test_the_parent_companys_own_statements_are_not_the_groups():
    parent = statement("Statements of Earnings (Parent Company Only)", "Revenue|$7,000|$9,000", "Net income|900|800")
    assert "to $120 million" in note(parent + income(REVENUE, "Net income|900|800"))


def test_a_transition_period_is_not_called_a_year():
    markup = report(statements=income(REVENUE)).replace("10-K", "10-KT")
    period = "the transition period from November 1, 2023 to December 31, 2023. Our fiscal year ended October 31, 2023"
    markup, replaced = re.subn(r"the fiscal year ended December 31, 2023", period, markup)
    filing = read_markup(markup)
    text = SUMMARIZER.summarize(filing).text
    assert replaced and filing.period_end == "2023-12-31"
    assert "for the transition period ended December 31, 2023" in text and "in 2023" not in text


def test_pointers_and_boilerplate_are_left_out():
    prose = overview(
        "The following table shows that revenue increased in 2023.",
        "Revenue is recognized when control passes to the customer in 2023.",
        "Interest expense increased in 2023 (see Note 7) due to a new loan.",
    )
    text = note(income(REVENUE), prose)
    assert (
        "Interest expense increased in 2023 due to a new loan." in text
        and "table" not in text
        and "recognized" not in text
    )


def test_bare_amounts_keep_their_unit():
    costs = [f"Cost of thing {name}|{value}|9" for name, value in zip("abcde", (311, 422, 533, 644, 755), strict=True)]
    prose = overview("Operating expenses were $311, $422, $533, $644 and $755 in 2023 due to five things.")
    assert "amounts without a unit are in thousands" in note(income(REVENUE, *costs), prose)


@pytest.mark.parametrize("section", ["roo", "liquidity"])
@pytest.mark.parametrize(
    ("sentence", "is_alert"),
    [
        ("Our losses raise substantial doubt about our ability to continue as a going concern.", True),
        ("At year end we were not in compliance with the leverage covenant of our loan.", True),
        ("We have restated our previously issued financial statements to correct an error.", True),
        ("If sales fall, there could be substantial doubt about our ability to continue as a going concern.", False),
        ("There is no substantial doubt about our ability to continue as a going concern.", False),
        ("If we were not in compliance with a covenant, the bank could call the loan.", False),
        ("Our amended and restated charter is described in the financial statements.", False),
    ],
)
def test_grave_matters_are_never_left_out_or_made_up(section, sentence, is_alert):
    statements = (
        income(REVENUE)
        + statement("Balance Sheets", "Cash|$5,100|$4,200", "Total assets|9,000|8,000")
        + f"<p>{sentence}</p>"
    )
    assert (f"2023\n\nMatters to note\n{sentence}" in note(statements, section=section, words=35)) == is_alert


@pytest.mark.parametrize("model", ["grounded", "lead", "lexrank", "textrank"])
@pytest.mark.parametrize("company", COMPANIES[:4], ids=lambda company: company.product)
def test_every_number_has_a_source_and_words_is_a_limit(company, model):
    filing, summarizer = findsum.read_filing(path_of(company)), findsum.load_summarizer(model)
    assert_grounded(summarizer.summarize(filing), filing)
    short, long = (
        len(summarizer.summarize(filing, "roo", hide="roo", words=words).text.split()) for words in (80, 200)
    )
    assert 20 < short <= 80 < long <= 200


def test_nothing_to_summarize_gets_one_line(tmp_path, refusal):
    (tmp_path / "shell.html").write_text(report(FILLER))
    assert "shell.html: nothing to summarize" in refusal("summarize", tmp_path / "shell.html")
    assert "no such summarizer" in refusal("summarize", tmp_path / "shell.html", "--model", "other")
    assert "too few" in refusal("summarize", path_of(KETTLES), "--words", "5")
    assert "above 0" in refusal("summarize", tmp_path / "shell.html", "--words", "0")


def test_both_sections_come_under_the_company_and_period_with_an_alert_once(run):
    output = run("summarize", path_of(SEEDS))[1]
    assert output.startswith(f"{SEEDS.name}, fiscal year 2023 (ended 2023-12-31)\n\nResults of operations for")
    assert "\nLiquidity and capital resources for" in output and output.count("going concern") == 1


def test_json_gives_each_numbers_source(run):
    record = json.loads(run("summarize", path_of(KETTLES), "--section", "roo", "--hide", "roo", "--format", "json")[1])
    derived = next(number for number in record["numbers"] if number["status"] == "derived")
    assert record["text"][derived["start"] : derived["end"]] == derived["text"]
    assert derived["sources"] == [{"table": 1, "row": 0, "column": 1}, {"table": 1, "row": 0, "column": 2}]


def test_a_filings_markup_stays_text_in_markdown(tmp_path, run):
    (tmp_path / "f.html").write_text(
        report(
            results("Revenue increased $20.0 million, or 20%, due to &lt;script&gt; and [a](b) *things*."),
            income(REVENUE),
        )
    )
    assert r"\<script\> and \[a\](b) \*things\*" in run("summarize", tmp_path / "f.html", "--format", "markdown")[1]


@pytest.mark.parametrize("command", ["parse", "facts", "summarize"])
def test_reading_a_filing_loads_no_heavy_library(command):
    heavy = {"torch", "datasets", "pandas", "pyarrow", "xgboost", "sklearn"}
    script = (
        f"import sys, findsum.cli; findsum.cli.main(sys.argv[1:]); sys.exit(sorted({heavy} & sys.modules.keys()) or 0)"
    )
    subprocess.run([sys.executable, "-c", script, command, path_of(KETTLES)], check=True, capture_output=True)
