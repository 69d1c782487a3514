"""Whose figure a claim is and of when, where the words around it must say; and what `--fix` leaves alone."""

import pytest
from support import income, read_markup, report, statement, table

import findsum
from findsum.checking.checker import checker_of
from findsum.checking.sentences import statements_of

MDA = (
    "<p><b>Results of Operations</b></p>"
    "<p>We report our Northland segment and our Made-Up Kettle Leasing (MKL) business.</p>"
    "<p>Backlog was as follows (in thousands):</p>"
    + table("|2023|2022", "Total backlog|$617,900|$540,200")
    + "<p>Leases by business were as follows (in thousands):</p>"
    + table("|2023|2022", "MKL rentals|$47,300|$41,800", "Depot rentals|18,600|17,100")
    + "<p>Net sales from stores open for more than a year increased 4.7%.</p>"
    "<p>In 2023, we recognized a made-up charge of $10.4 million related to the settlement of a dispute over kilns.</p>"
    "<p><b>Northland</b></p><p>The figures were as follows (in thousands):</p>"
    + table("|2023|2022", "Backlog|$283,400|$251,700", "Orders|190,300|177,600")
)
STATEMENTS = income(
    "Net sales|$1,234,500|$1,100,000",
    "Cost of sales|740,700|664,400",
    "Operating income|297,200|335,200",
    "Income before income taxes|283,000|320,000",
    "Provision for income taxes|59,400|66,800",
    "Net income|$223,600|$253,200",
) + statement(
    "Statements of Cash Flows",
    "Net cash provided by (used in) operating activities|$88,800|$(37,700)",
    "Purchases of property and equipment|(45,600)|(31,900)",
    "Net cash used in investing activities|(52,100)|(33,300)",
)
CHECKER = checker_of(read_markup(report(MDA, STATEMENTS)))


def claims_of(text):
    return [one.claim for statement in statements_of(text, CHECKER.reading) for one in statement.numbers]


@pytest.mark.parametrize(
    "text",
    [
        "Total backlog was $617.9M, and Northland's backlog was $283.4M.",
        "Made-Up Kettle Leasing rentals were $47.3M.",
        "Net income was $223.6M, smaller than last year's $253.2M.",
        "Capex was $45.6M, well above last year's level.",
        "Operations provided $88.8M, after using $37.7M in the prior year.",
        "Easing freight rates took net sales from $1.10B to $1.23B.",
        "Net sales reached $1.23B, a 12% gain.",
    ],
)
def test_true_claims_pass(text):
    assert {one.supported for one in CHECKER.check(text)} == {True}


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Company-wide backlog was $283.4M.", "item"),
        ("Operating profit improved 11.3%.", "direction"),
        ("Net sales worsened by 12.2%.", "direction"),
        ("In 2024, we recognized a made-up charge of $10.4 million related to the settlement of a dispute over kilns.",
         "year"),
    ],
)  # fmt: skip
def test_false_claims_are_wrong(text, reason):
    assert [(one.reason, one.wrong) for one in CHECKER.check(text)] == [(reason, True)]


@pytest.mark.parametrize(
    "text",
    [
        "Same-store sales grew 4.7%.",
        "Cost of sales was $740.7M, including $512.3M.",
        "Net sales were $1.23B (+12.2%), margin 24.1%.",
    ],
)
def test_a_number_that_may_be_true_under_other_words_is_not_changed(text):
    assert {one.correction for one in CHECKER.check(text)} == {None}


def test_what_only_the_cover_says_is_not_called_wrong():
    assert [one.wrong for one in CHECKER.check("There were 927.3 million shares outstanding.")] == [False]


def test_a_small_correction_is_written_in_full():
    mda = "<p><b>Results of Operations</b></p><p>Made-up legal fees were $270 thousand in 2023.</p>"
    (number,) = findsum.check("Legal fees were $270 million in 2023.", read_markup(report(mda, STATEMENTS)))
    assert number.correction == "$270,000"


def test_a_forecast_does_not_date_the_figure_before_it():
    spent, planned = claims_of("Capex was $45.6 million and is expected to be $60 million in 2024.")
    assert (spent.years_back, spent.forecast, planned.years_back, planned.forecast) == ({0}, False, {-1}, True)


def test_a_rate_in_brackets_leaves_the_name_to_its_amount():
    amount, rate = claims_of("Total assets fell, due to an $11.3 million (10%) decrease in advances.")
    assert amount.name == rate.name == {"advanc"}


def test_a_bills_number_is_no_claim():
    assert claims_of("Assembly Bill 539 (AB 539) bars a 364-day loan.") == []
