import io
import itertools
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from madeup import COMPANIES
from support import KETTLES, income, path_of, read_markup, report, statement, table

import findsum
from findsum.checking.checker import Checker
from findsum.checking.numbers import MAX_CHARACTERS
from findsum.dataset.example import make_example

MDA = (
    "<p><b>Results of Operations</b></p>"
    "<p>Freight costs increased $3.7 million in 2023, due to higher fuel prices. We opened 14 made-up depots.</p>"
    "<p>Revenue by region was as follows (in thousands):</p>"
    + table("|2023|2022", "Northland|$834,500|$700,000", "Southland|400,000|400,000", "Total|$1,234,500|$1,100,000")
    + "<p><b>Liquidity and Capital Resources</b></p>"
    "<p>Our made-up credit facility allows us to borrow $75.0 million.</p>"
)
STATEMENTS = income(
    "Net sales|$1,234,500|$1,100,000",
    "Cost of sales|740,700|664,400",
    "Research and development|61,200|70,300",
    "Marketing|35,400|30,100",
    "Operating income|397,200|335,200",
    "Income before income taxes|(3,000)|80,000",
    "Provision for income taxes|400|16,800",
    "Net income (loss)|$(3,400)|$63,200",
    "Diluted earnings (loss) per share|$(0.08)|$1.52",
) + statement(
    "Statements of Cash Flows",
    "Changes in accounts receivable|(12,300)|4,100",
    "Net cash provided by operating activities|$88,800|$97,700",
    "Purchases of property and equipment|(45,600)|(31,900)",
    "Net cash used in investing activities|(52,100)|(33,300)",
)
FILING = read_markup(report(MDA, STATEMENTS))
CHECKER = Checker(make_example(FILING, "roo", None))


def outcomes(text):
    return [number.reason or number.status for number in CHECKER.check(text)]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("We paid $19.3 million for made-up kilns.", "year"),
        ("Payments for kilns were $19.3 million.", "year"),
        ("In 2023, we paid $19.3 million for kilns.", "year"),
        ("We borrowed $27.4 million under a term loan.", "year"),
        ("In 2021, we paid $19.3 million for kilns.", "found"),
        ("During 2021, we built a plant. We paid $19.3 million for made-up kilns.", "found"),
        ("We paid $8.6 million for made-up vans.", "found"),
        ("Our term loan bears interest at 6.35%.", "found"),
    ],
)
def test_an_earlier_years_sentence_does_not_pass_for_this_years(text, wanted):
    mda = MDA + (
        "<p>During 2023, we built a depot. We paid $8.6 million for made-up vans.</p>"
        "<p>During 2021, we built a plant. We paid $19.3 million for made-up kilns.</p>"
        "<p>In 2020, we borrowed $27.4 million under a term loan. Our term loan bears interest at 6.35%.</p>"
    )
    (number,) = findsum.check(text, read_markup(report(mda, STATEMENTS)))
    assert (number.reason or number.status) == wanted


@pytest.mark.parametrize(
    "amount",
    ["$1.2 billion", "$1.2B", "$1.23bn", "1,234.5 million", "$ 1.2 billion", "$1,234,500,000", "**$1.2** billion",
     "over $1.2 billion", "about $1,230 million", r"\$1.2 billion", "$1.2\u00a0billion", "USD 1.2 billion"],
)  # fmt: skip
def test_an_amount_as_people_write_it(amount):
    assert outcomes(f"Revenue was {amount} in 2023.") == ["found"]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Sales rose $134.5 million, or 12 percent, to $1.2 billion from $1.1 billion.", "derived derived found found"),
        ("Sales grew twelve percent.", "derived"),
        ("sales were $ 1.2 billion in 2023 . sales rose 12.2 % .", "found derived"),
        ("Sales were $1.2 billion and $1.1 billion in 2023 and 2022, respectively.", "found found"),
        ("Sales rose from $1.1 billion in FY22 to $1.2 billion in FY2023.", "found found"),
        ("Sales went from $1.1 to $1.2 billion.", "found found"),
        ("Gross margin rose 40 basis points to 40.0%.", "derived derived"),
        ("R&D was 5.0% of revenue, compared to 6.4% in the prior year.", "derived derived"),
        ("R&D and marketing together cost $96.6 million.", "derived"),
        ("The effective tax rate was 21.0% in 2022.", "derived"),
        ("Northland was 68% of total revenue.", "derived"),
        ("Net income was $(3.4) million.", "found"),
        (
            "The net loss was $3.4 million, or $0.08 per share, against net income of $63.2 million.",
            "found found found",
        ),
        ("Capex was $45.6 million, and free cash flow was $43.2 million.", "found derived"),
        ("Cash used in investing activities increased $18.8 million.", "derived"),
        ("Accounts receivable increased $12.3 million.", "found"),
        ("Freight costs rose by $3.7 million.", "found"),
        ("The company opened 14 depots.", "found"),
        ("Sales were $1.3 billion.", "value"),
        ("Sales were $1.2 million.", "scale"),
        ("Sales were $1,2345 million.", "value"),
        ("Sales grew fifteen percent.", "value"),
        ("Sales were $1.1 billion in 2023.", "year"),
        ("Sales were $1.1 billion.", "year"),
        ("Sales were $1.1 billion and $1.2 billion in 2023 and 2022, respectively.", "year year"),
        ("Sales rose 12.2% compared to 2021.", "year"),
        ("Freight costs rose by $3.7 million in 2022.", "year"),
        ("Sales fell 12.2%.", "direction"),
        ("Sales fell to $1.2 billion.", "direction"),
        ("Net income was $3.4 million.", "direction"),
        ("Cash provided by investing activities was $52.1 million.", "direction"),
        ("Accounts receivable decreased $12.3 million.", "direction"),
        ("Freight costs fell by $3.7 million.", "direction"),
        ("Sales were $134.5 million.", "measure"),
        ("Cost of sales was $1,234.5 million.", "item"),
        ("Revenue was $834.5 million.", "item"),
        ("Marketing expenses were $61.2 million.", "item"),
        ("Cash from operating activities was $52.1 million.", "item"),
        ("Interest expense rose by $3.7 million.", "item"),
        ("Diluted EPS was 1.52% in 2022.", "unit"),
    ],
)
def test_a_number_must_fit_its_sentence(text, wanted):
    assert outcomes(text) == wanted.split()


def test_an_unsupported_number_names_its_nearest_candidate():
    (number,) = CHECKER.check("Operating income was $379.2 million in 2023.")
    assert (number.status, number.nearest) == (
        "unsupported",
        "the filing has $397.2 million for Operating income, 2023 (income statement)",
    )


def test_a_formula_gives_its_number():
    cells = {(one.id, cell.row, cell.column): cell.value for one in FILING.tables for cell in one.cells}
    text = "Gross margin rose 0.4 percentage points. Gross profit grew 13.4%. R&D and marketing cost $96,600,000."
    for number, wanted in zip(CHECKER.check(text), (0.4, 13.4, 96_600_000), strict=True):
        values = dict(zip("abcdefgh", (cells[one.table, one.row, one.column] for one in number.sources), strict=False))
        formula = re.sub(r"\|(?=[a-z\d(])", "abs(", number.formula).replace("|", ")")
        assert round(eval(formula, {}, values), 1) == wanted


def test_dates_list_numbers_and_names_are_no_claims():
    text = "# 2.1 Review\n\n1. The 10-K of March 3, 2024 covers the 12 months to 12/31/2023.\n2) See Notes 4 and 5 [1]."
    assert outcomes(text) == []


def test_markdown_tables_headings_and_wrapped_lines():
    text = (
        "| $ in millions | 2023 | 2022 | % change |\n|:--|--:|--:|--:|\n| Net sales | 1,234.5 | 1,100.0 | 12.2 |\n"
        "| R&D | **70.3** | 70.3 | (12.9) |\n| Net income | (3.4) | 63.2 | |\n\n## Northland\n\n"
        "Revenue for the year that has just ended, in round terms, was $834.5\r\nmillion."
    )
    numbers = CHECKER.check(text)
    assert [one.text for one in numbers if not one.supported] == ["70.3"]
    assert len(numbers) == 9
    assert all(text[one.start : one.end] == one.text for one in numbers)


def test_hiding_takes_a_sections_prose_from_the_evidence():
    text = "We opened 14 made-up depots. We can borrow $75 million under the credit facility."
    assert [one.supported for one in findsum.check(text, FILING, hide="roo")] == [False, True]
    assert [one.supported for one in findsum.check(text, FILING, hide="liquidity")] == [True, False]


@pytest.mark.parametrize("company", COMPANIES[:4], ids=lambda company: company.name)
def test_our_own_summaries_pass_as_text_and_as_markdown(company):
    filing = findsum.read_filing(path_of(company))
    summary = findsum.load_summarizer().summarize(filing)
    for text in (summary.text, summary.markdown):
        numbers = findsum.check(text, filing)
        assert [one for one in numbers if not one.supported] == []
        assert [one.text for one in numbers] == [one.text for one in summary.numbers]


WORDS = ["Sales", " rose", " loss", " to", " from", " $", "1.2", " 12", "%", " billion", " in 2023", " and", " or", ","]
MARKUP = [
    "|",
    "\n",
    "\r\n",
    "**",
    "(",
    ")",
    "-",
    "# ",
    "1. ",
    "\\",
    "[",
    "](x)",
    "İ",
    " ",
    ".",
    " five",
    "February 31, 2023",
]


@given(st.lists(st.sampled_from(WORDS + MARKUP), max_size=40).map("".join))
def test_any_text_gives_numbers_in_order_at_their_places(text):
    numbers = CHECKER.check(text)
    assert all(one.text and text[one.start : one.end] == one.text for one in numbers)
    assert all(first.end <= second.start for first, second in itertools.pairwise(numbers))


def test_the_command(run, refusal, tmp_path, monkeypatch):
    path, filing = tmp_path / "summary.txt", path_of(KETTLES)
    path.write_text("Revenue rose 7.4%.\rNet income was $92.7 million in 2023.", encoding="utf-16")
    status, out, _ = run("check", path, filing)
    assert status == 1
    assert "line 2: Net income was [$92.7 million] in 2023.\n  wrong period; the filing has $73.1 million" in out
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"Revenue was $819.3M.")))
    status, out, _ = run("check", "-", filing, "--format", "json")
    (number,) = json.loads(out)["numbers"]
    assert (status, number["text"], number["start"], number["status"]) == (0, "$819.3M", 12, "found")
    assert set(number["sources"][0]) == {"table", "row", "column"}
    path.write_text("All is well.")
    assert run("check", path, filing)[0] == 0 and "The summary has no number to check." in run("check", path, filing)[1]
    for content, cause in (
        (" \n", "empty"),
        ("\x00\x01" * 9 + "\x00\x00\x00", "binary"),
        ("a" * (MAX_CHARACTERS + 1), "limit"),
    ):
        path.write_text(content)
        assert cause in refusal("check", path, filing)


def test_a_row_with_only_a_change_is_no_total():
    changes = table(
        "|2023|2022|Change", "Tolls|$5,100|$4,000|$1,100", "Dredging|n/a|n/a|$700", "Total|$9,000|$7,200|$1,800"
    )
    assert not findsum.check("Tolls were 12.3% of the total.", read_markup(report(changes, STATEMENTS)))[0].supported
