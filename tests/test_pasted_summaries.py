"""Summaries as chat models write them and people paste them, and the command's options. Every company is made up."""

import json
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import FERRIES, KETTLES, path_of, read_markup, report, table

import findsum
from findsum.checking.checker import _bar, checker_of
from findsum.checking.company import other_company
from findsum.checking.fixing import fixed
from findsum.checking.pages import as_text
from findsum.checking.unjudged import unjudged
from findsum.report.faults import fault_list

PATH = path_of(KETTLES)
FILING = findsum.read_filing(PATH)
CHECKER = checker_of(FILING)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("The company earned $73.1 million in 2023.", 1),
        ("OCF: $94.6M", 1),
        ("Capex was $51.1M, leaving FCF of $43.6M.", 2),
        ("Net income: $73.1M, well below FY22's $92.7M", 2),
        ("Net income was $73.1M (2022: $92.7M).", 2),
        ("Operating margin fell 4.2 pts to 12.8%.", 2),
        ("Revenue was $819.3 million in 2023【4:0†source】.", 1),
        ("Revenue was $819.3 million in 2023 [cite: 12, 45].", 1),
        ("Revenue was $819.3 million (pp. 23-24).", 1),
        ("Revenue was $819.3 million¹.", 1),
        ("Revenue was $819.3 million.4 It rose 7.4%.", 2),
        ("Revenue: $763.0M → $819.3M", 2),
        ("Revenue: $819.3M (▲ 7.4%)", 2),
        ("The top line reached 819.3M in FY23.", 1),
        ("Northland: revenue was about half a billion dollars.", 1),
        ("EBITDA was about $138.5 million.", 1),
        ("## 2022\n\nNet income was $92.7 million.", 1),
        ("Metric\tFY2023\tFY2022\nRevenue\t$819.3M\t$763.0M\nNet income\t$73.1M\t$92.7M", 4),
        ('Metric ($ thousands),2023,2022\r\nRevenue,"819,342","763,028"\r\nNet income,73065,92732\r\n', 4),
        ("$ millions     2023    2022   Change\nRevenue       819.3   763.0    +7.4%\nGross margin  43.0%   46.2%", 5),
        ("Key figures ($ in millions)\n\n          2023    2022\nRevenue  819.3   763.0\nCapex     51.1    45.9", 4),
    ],
)
def test_true_claims_pass(text, count):
    assert [one.supported for one in CHECKER.check(text)] == [True] * count


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Revenue slid 7.4%.", "direction"),
        ("Revenue did not increase 7.4%.", "direction"),
        ("Revenue: $819.3M (–7.4% YoY)", "direction"),
        ("Revenue growth was -7.4%.", "direction"),
        ("Net income: –$73.1 million", "direction"),
        ("Operating income ↑ 19.2%", "direction"),
        ("Revenue was 891M in 2023.", "value"),
        ("Q4 revenue was $819.3 million.", "year"),
        ("Revenue for the six months ended June 30, 2023 was $819.3 million.", "year"),
        ("$ in millions\t2022\nRevenue\t819.3", "year"),
        ("Total revenue was $504.4 million.", "item"),
        ("Cash was $13.3 million.", "measure"),
        ("Revenue was €819.3 million.", "unit"),
        ("Revenue was CAD 819.3 million.", "unit"),
        ("Revenue was C$819.3 million.", "unit"),
        ("Revenue was 819.3 million Canadian dollars.", "unit"),
        ("| €m | 2023 |\n|---|---|\n| Revenue | 819.3 |", "unit"),
        ("Operating income: ($104.8M)", "direction"),
        ("Revenue fell to $819.3 million.", "direction"),
        ("European revenue was $819.3 million.", "item"),
        ("Revenue in Ruritania was $819.3 million.", "item"),
        ("The Teapots segment had revenue of $819.3 million.", "item"),
        ("Northland's revenue was $819.3 million.", "item"),
        ("Northland's net income was $73.1 million.", "item"),
        ("European revenue rose 7.4%.", "item"),
        ("Zorbia's revenue was $819.3 million.", "item"),
        ("The cloud segment had revenue of $819.3 million.", "item"),
        ("## Europe\n\n- Revenue: $819.3M", "item"),
        ("Revenue was ₹819.3 million.", "unit"),
        ("Revenue was cut in half.", "value"),
        ("Revenue: $819.3M (vs. $763.0M in FY22). Operating income: $129.6M", "year"),
        ("Revenue doubled to $819.3 million.", "value"),
        ("Net income more than halved.", "value"),
        ("| $m | 2023 |\n|---|---|\n| Revenue | 2019 |", "value"),
        ("$m\t2023\nRevenue\t2019", "value"),
        ("Figures in $m. Revenue was 2019.", "value"),
    ],
)
def test_false_claims_are_wrong(text, reason):
    assert [(one.reason, one.wrong) for one in CHECKER.check(text) if not one.supported] == [(reason, True)]


@pytest.mark.parametrize("text", ["It carries $197.0 million of goodwill.", "Adjusted net income was $73.1 million."])
def test_a_figure_does_not_pass_for_an_item_that_the_filing_lacks(text):
    assert [one.supported for one in CHECKER.check(text)] == [False]


def test_in_a_summary_that_mostly_fails_a_number_needs_better_evidence():
    assert _bar([5.0] * 8 + [-5.0] * 2) == 0 < _bar([5.0] * 2 + [-5.0] * 8)


def test_each_number_of_a_list_has_its_own_item():
    text = "Revenue and net income were {} and {}, respectively."
    assert [one.supported for one in CHECKER.check(text.format("$819.3 million", "$73.1 million"))] == [True, True]
    assert [one.wrong for one in CHECKER.check(text.format("$73.1 million", "$819.3 million"))] == [True, True]


def test_a_multiple_that_the_filing_bears_out_is_derived():
    rows = table("|2023|2022", "Revenue|$212,400|$101,100", "Cost of revenue|30,700|64,500", "Net income|9,800|1,900")
    filing = read_markup(report("", f"<p><b>Statements of Operations</b></p>{rows}"))
    text = "Revenue doubled. Cost of revenue halved. Net income more than tripled. Revenue nearly doubled."
    assert [one.status for one in findsum.check(text, filing)] == ["derived", "derived", "derived", "unsupported"]


def quarterly_report():
    rows = table(
        "|Three Months Ended June 30,*2|Six Months Ended June 30,*2",
        "|2023|2022|2023|2022",
        "Revenue|$212,400|$190,100|$415,900|$371,300",
        "Cost of revenue|120,700|111,500|238,200|219,800",
        "Operating income|31,600|27,900|60,400|52,700",
        "Net income|$22,800|$19,600|$43,500|$37,100",
    )
    return read_markup(
        "<p>FORM 10-Q</p><p>For the quarterly period ended June 30, 2023</p><p>Made-Up Co.</p><p>(Exact name of"
        " registrant)"
        "</p><p><b>PART I</b></p><p><b>Item 1. Financial Statements</b></p><p><b>Consolidated Statements of"
        " Operations</b></p>"
        f"<p>(In thousands)</p>{rows}<p><b>Item 2. Management's Discussion and Analysis of Financial Condition and"
        f" Results "
        "of Operations</b></p><p>The made-up company went about its made-up business.</p>"
    )


@pytest.mark.parametrize(
    ("text", "corrections"),
    [
        ("Q2 revenue rose 11.7% to $212.4M. First-half revenue was $415.9M.", []),
        ("Year to date: net income was $43.5M, up from $37.1M.", []),
        ("||3 months to June 30, 2023|3 months to June 30, 2022|Change|\n|-|-|-|-|\n|Revenue|||+11.7%|", []),
        ("Revenue for the quarter was $415.9M.", ["$212.4M"]),
        ("## First half\n\n- Net income: $22.8M", ["$43.5M"]),
    ],
)
def test_a_quarter_is_not_the_year_to_date(text, corrections):
    assert [one.correction for one in findsum.check(text, quarterly_report()) if not one.supported] == corrections


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Net income was **$92.7M** in 2023.", "Net income was **$73.1M** in 2023."),
        ("Revenue was $891 million.", "Revenue was $819 million."),
        ("Revenue was $819.3 billion.", "Revenue was $819.3 million."),
        ("Revenue rose 9.4%.", "Revenue rose 7.4%."),
        ("Revenue fell 7.4%.", "Revenue fell 7.4% [wrong]."),
        ("The weather cost $12.34 million.", "The weather cost $12.34 million [wrong]."),
    ],
)
def test_a_fix_keeps_the_writers_format(text, wanted):
    assert fixed(text, CHECKER.check(text)) == wanted


def test_an_unconfirmed_number_is_not_wrong_and_is_never_changed(run, tmp_path):
    text = "The regatta cost $61 million."
    (number,) = CHECKER.check(text)
    assert (number.status, number.wrong, fixed(text, [number])) == ("unsupported", False, text)
    (path := tmp_path / "summary.md").write_text(text)
    assert (run("check", path, PATH)[0], run("check", path, PATH, "--fail-on", "wrong")[0]) == (1, 0)


def test_the_command_lists_wrong_numbers_first_and_mends_them(run, tmp_path):
    text = "The regatta cost $61 million. The crowd nearly doubled.\nNet income was $92.7 million in 2023.\n"
    (path := tmp_path / "summary.md").write_text(text)
    status, out, _ = run("check", path, PATH, "--fail-on", "wrong")
    assert status == 1 and out.startswith("Checked against Made-Up Kettle Works")
    assert out.index("[$92.7 million]") < out.index("[$61 million]") < out.index("Not judged: doubled (line 1)")
    _, out, err = run("check", path, PATH, "--fix")
    assert (out, path.read_text()) == (text.replace("92.7", "73.1"), text) and "changed to $73.1 million" in err


def test_what_is_not_judged_is_listed():
    text = "In 2023 (see Note 5, p. 4 of the 10-K) output doubled at five plants, a third of them 24x7, to $819.3M."
    assert [one.text for one in unjudged(text, CHECKER.check(text))] == ["doubled", "five", "a third", "24x7"]
    assert [one.text for one in CHECKER.check("It has 2000 employees.")] == ["2000"]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Imaginary Anvils, Inc. reported revenue of $5 million.", "Imaginary Anvils, Inc"),
        ("# Anvilco FY23\n\nRevenue rose.", "Anvilco"),
        ("Kettle Works beat Imaginary Anvils, Inc.", None),
        ("Northland's revenue rose. Management's view is calm.", None),
        ("# Annual Report 2023\n\nThe Company reported growth.", None),
    ],
)
def test_another_company_is_noticed(text, wanted):
    assert other_company(text, FILING) == wanted


def test_html_is_read_as_its_text(run, refusal, tmp_path):
    (path := tmp_path / "summary.html").write_text(
        '<html><style>p {width: 99%}</style><p style="margin: 12px">Revenue rose <b>7.4%</b>.<sup>12</sup></p>'
        "<table><tr><th></th><th>2023</th></tr><tr><td><p>Net income</p></td><td>$73.1&nbsp;million</td></tr></table>"
    )
    status, out, _ = run("check", path, PATH, "--format", "json")
    record = json.loads(out)
    assert status == 0 and [record["text"][one["start"] : one["end"]] for one in record["numbers"]] == [
        "7.4%",
        "$73.1 million",
    ]
    assert as_text("Margin was <5% <b>then</b>.") == "Margin was <5% <b>then</b>."
    path.write_bytes(b"%PDF-1.4 1 0 obj")
    assert "binary" in refusal("check", path, PATH)


def test_a_batch_parses_each_filing_once(run, refusal, tmp_path, monkeypatch):
    read = []
    monkeypatch.setattr("findsum.cli.check.read_filing", lambda path: read.append(path) or findsum.read_filing(path))
    lines = [
        {"summary": "Revenue rose 7.4%.", "file": str(PATH), "system": "a"},
        {"summary": "All is well.", "file": str(path_of(FERRIES)), "system": "a"},
        {"summary": "Revenue fell 7.4%.", "file": str(PATH), "system": "b", "id": 7},
        {"summary": "Revenue rose.", "file": "missing.html", "system": "b"},
    ]
    (path := tmp_path / "many.jsonl").write_text("\ufeff" + "\r\n".join(map(json.dumps, lines)) + "\r\n\r\n", "utf-8")
    status, out, _ = run("check", "--batch", path, "--format", "json")
    *records, last = map(json.loads, out.splitlines())
    assert (status, len(read), [one["line"] for one in records]) == (1, 3, [1, 2, 3, 4])
    assert records[2]["id"] == 7 and "error" in records[3]
    assert [(one["summaries"], one["wrong"], one["failed"]) for one in last["totals"].values()] == [
        (2, 0, 0),
        (2, 1, 1),
    ]
    assert "Summary 3: Checked against" in run("check", "--batch", path)[1]
    path.write_text('{"summary": "x"}')
    assert 'line 1: it needs "file"' in refusal("check", "--batch", path)


def test_the_reports_list_of_faults_is_escaped_and_has_wrong_ones_first():
    text = "The <regatta> cost $61 million. Revenue rose 7.4%. Net income was $92.7 million in 2023."
    html = fault_list([(number, text) for number in CHECKER.check(text)])
    assert html.index('href="#n3"') < html.index('href="#n1"') and 'href="#n2"' not in html
    assert "$73.1 million for Net income, 2023" in html and "<regatta>" not in html


PIECES = [
    "Revenue",
    "891M",
    "\t",
    "  ",
    ",",
    '"',
    "\n",
    "→",
    "↑",
    "–",
    "7.4",
    "%",
    " pts",
    "half a billion",
    "2000 employees",
]
PIECES += ["Q4'23", "|", "¹", "【1】", "(", ")", " ", "Change", "2023", "$", "/share", " doubled", ": "]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_paste_gives_figures_at_their_places(text):
    numbers = CHECKER.check(text)
    figures = sorted([*numbers, *unjudged(text, numbers)], key=lambda one: one.start)
    assert all(one.text and text[one.start : one.end] == one.text for one in figures)
    assert all(first.end <= second.start for first, second in pairwise(figures))
    assert all(one.wrong is None if one.supported else one.wrong or not one.correction for one in numbers)


def test_a_number_is_not_scaled_down_to_a_table_that_may_have_lost_its_scale():
    bare = table("|2023|2022", "Revenue|$120,400|$100,000", "Net income|81,800|12,500")
    filing = read_markup(report("", f"<p><b>Statements of Operations</b></p>{bare}"))
    assert [one.correction for one in findsum.check("Net income was $81.8 million in 2023.", filing)] == [None]
    assert [one.correction for one in CHECKER.check("Net income was $73.1 billion in 2023.")] == ["$73.1 million"]
