"""What a caption says of a table's scale and currency. The companies are made up."""

import pytest
from support import cells_of, headed, read_markup, report, table

import findsum
from findsum.filings.tables.scales import scale_in

ROWS = ("|2023|2022", "Revenue|48,210|41,375", "Net income|5,126|4,093")
BALANCES = (
    "|2023|2022",
    "Cash|7,314|6,208",
    "Total assets|61,540|55,902",
    "Total liabilities and equity|61,540|55,902",
)


def uncaptioned(balances, income):
    return headed("Consolidated Balance Sheets", table(*balances)) + headed(
        "Consolidated Statements of Income", table(*income)
    )


def statements(caption, rows=ROWS, later=""):
    income = f"<p><b>Consolidated Statements of Operations</b></p><p>{caption}</p>{table(*rows)}"
    return read_markup(report(statements=income + later))


@pytest.mark.parametrize(
    ("caption", "power", "currency"),
    [
        ("(in $1,000s)", 3, "USD"),
        ("(in 1,000's, except per share data)", 3, "USD"),
        ("($1,000s)", 3, "USD"),
        ("(x $1,000)", 3, "USD"),
        ("(Dollars in 000s)", 3, "USD"),
        ("($000, except per share data)", 3, "USD"),
        ("(Amounts x 1000)", 3, "USD"),
        ("($1,000)", 3, "USD"),
        ("For the two years then ended (Expressed in Canadian dollars)", 0, "CAD"),
        ("($K)", 3, "USD"),
        ("($ in K, except per share)", 3, "USD"),
        ("(in thous.)", 3, "USD"),
        ("(US$'000)", 3, "USD"),
        ("(USD k)", 3, "USD"),
        ("(KUSD)", 3, "USD"),
        ("(in $000,000s)", 6, "USD"),
        ("(000,000 omitted)", 6, "USD"),
        ("(in $1,000,000)", 6, "USD"),
        ("($ mn)", 6, "USD"),
        ("(in mln)", 6, "USD"),
        ("($bn)", 9, "USD"),
        ("(In hundreds)", 2, "USD"),
        ("(RMB in thousands)", 3, "CNY"),
        ("(RMB'000)", 3, "CNY"),
        ("(RMB in ten thousands)", 4, "CNY"),
        ("(Amounts in thousands of Renminbi (“RMB”) and US dollars (“US$”), except share data)", 3, "CNY"),
        ("(€m)", 6, "EUR"),
        ("(in k€)", 3, "EUR"),
        ("(TEUR)", 3, "EUR"),
        ("(In EUR millions)", 6, "EUR"),
        ("In thousands of euro, except per share data", 3, "EUR"),
        ("(£ million)", 6, "GBP"),
        ("(Millions of yen)", 6, "JPY"),
        ("Millions of Canadian dollars", 6, "CAD"),
        ("(Expressed in Canadian dollars)", 0, "CAD"),
        ("(NIS in thousands)", 3, "ILS"),
        ("(₹ in crores)", 7, "INR"),
        ("(U.S. dollars in thousands)", 3, "USD"),
        ("(IN THOUSANDS OF DOLLARS)", 3, "USD"),
        ("(Dollars in thousands, except amounts in euros)", 3, "USD"),
        ("(In thousands of pesos)", 3, "XXX"),
        ("(In thousands of Jamaican dollars)", 3, "XXX"),
        ("(KZT in millions)", 6, "XXX"),
        ("(In thousands of quatloos)", 3, "XXX"),
        ("(In U.S. dollars)", 0, "USD"),
        ("(In Liquidation)", 0, "USD"),
        ("The table includes the sales that we bill in euros.", 0, "USD"),
    ],
)
def test_a_caption_gives_the_scale_and_the_currency(caption, power, currency):
    cell = statements(caption).tables[0].cells[0]
    assert (cell.value, cell.currency) == (48_210 * 10**power, currency)


@pytest.mark.parametrize(
    "text",
    ["Notes (par $1,000)", "Per $1,000 of principal", "Class B", "in 2000", "Plan B)", "Sales in M&A", "(1,000)"],
)
def test_other_words_state_no_scale(text):
    assert scale_in(text) is None


@pytest.mark.parametrize("caption", ["(In thuosands, except per share data)", "(Dollars in myriads)"])
def test_a_scale_that_cannot_be_read_gives_no_value(caption):
    filing = statements(caption, (*ROWS, "Earnings per share|$1.25|$1.02"))
    assert [cell.value for cell in filing.tables[0].cells] == [None] * 4 + [1.25, 1.02]
    assert "revenue" not in set(findsum.read_facts(filing).concept)


def test_another_table_with_the_same_figures_shows_such_a_scale():
    filing = statements("(In thuosands)", later=f"<p>Our results were (in thousands):</p>{table(*ROWS)}")
    assert filing.tables[0].cells[0].value == 48_210_000


@pytest.mark.parametrize(
    ("caption", "sign", "currency"),
    [
        ("(RMB in thousands)", "", "CNY"),
        ("(RMB in thousands)", "¥", "CNY"),
        ("(RMB in thousands)", "$", "USD"),
        ("(In thousands of Canadian dollars)", "$", "CAD"),
        ("(In thousands)", "€", "EUR"),
    ],
)
def test_a_table_with_no_caption_has_its_sign_or_else_the_statements_currency(caption, sign, currency):
    rows = [row.replace("Cash|7,314|", f"Cash|{sign}7,314|{sign}") for row in BALANCES]
    filing = statements(caption, later=f"<p><b>Consolidated Balance Sheets</b></p>{table(*rows)}")
    assert {cell.currency for cell in filing.tables[1].cells} == {currency}


def test_a_column_translated_for_convenience_has_its_own_currency():
    rows = ("|2022|2023|2023", "|RMB|RMB|US$", "Revenue|41,375|48,210|6,790", "Net income|4,093|5,126|722")
    filing = statements("(In thousands)", rows)
    assert [cell.currency for cell in filing.tables[0].cells] == ["CNY", "CNY", "USD"] * 2
    revenue = findsum.read_facts(filing).query("concept == 'revenue'")
    assert set(zip(revenue.value, revenue.currency, strict=True)) == {(48_210_000, "CNY"), (41_375_000, "CNY")}


def test_a_header_may_give_one_columns_currency():
    cells = cells_of("|Amount (RMB)|Amount (US$)", "First lender|30,000|4,300", "Second lender|12,000|1,720")
    assert [cell.currency for cell in cells[:2]] == ["CNY", "USD"]


@pytest.mark.parametrize(
    "rows",
    [
        ("Weighted average common shares:||", " Basic|3,635,894|3,601,220"),
        ("Weighted average number of common shares outstanding|$3,635,894|$3,601,220",),
        ("Shares issued and outstanding|3,635,894|3,601,220",),
    ],
)
def test_a_share_count_in_a_column_of_money_does_not_take_its_scale(rows):
    above = "<p>(In thousands, except share data)</p>"
    last = cells_of("|2023 (Restated)|2022 (Restated)", "Net income|$5,126|$4,093", *rows, above=above)[-2]
    assert (last.unit, last.value) == ("shares", 3_635_894)


def test_a_column_about_a_currency_is_not_in_it():
    cells = cells_of("|Euro|Canadian Dollar (CAD)", "Revenue at risk|$1,930|$790", "Assets at risk|2,140|860")
    assert {cell.currency for cell in cells} == {"USD"}


def test_an_outdented_total_stays_in_its_group_of_amounts_per_share():
    rows = ("Earnings per share:||", "  Continuing operations|$4.00|$1.19", "  Discontinued operations|(0.08)|0.46")
    cells = cells_of("|2023|2022", *rows, "Net income|$3.92|$1.65", "Revenue|8,120|7,950", above="<p>(In millions)</p>")
    assert [(cell.row_name, cell.value) for cell in cells[4::2]] == [
        ("Earnings per share > Net income", 3.92),
        ("Revenue", 8_120_000_000),
    ]


def test_a_price_may_be_a_fraction():
    cells = cells_of("|High|Low", "First quarter|$8 1/4|$7-15/16", "Second quarter|9 1/2|8")
    assert [cell.value for cell in cells] == [8.25, 7.9375, 9.5, 8]


def test_one_amount_in_another_currency_leaves_the_rest_alone():
    cells = cells_of("|2023|2022", "Term loan|$4,500|$4,800", "Euro notes|€1,200|€1,200", "Leases|1,310|1,270")
    assert [cell.currency for cell in cells[::2]] == ["USD", "EUR", "USD"]


@pytest.mark.parametrize(
    "lead", ["<p>Our results were (in thousands):</p>", "<p>All amounts are in thousands, unless noted.</p>"]
)
@pytest.mark.parametrize("discussed", [ROWS, ("|2023|2022", "Orders|33,517|29,846", "Backlog|12,473|11,092")])
def test_statements_with_no_caption_take_no_scale_from_mda_that_their_figures_deny(lead, discussed):
    balances = ("|2023|2022", "Cash|$7,314,220|$6,208,117", "Total assets|61,540,384|55,902,761")
    income = ("|2023|2022", "Revenue|$48,210,392|$41,375,204", "Net income|5,126,310|4,092,866")
    pages = uncaptioned(balances, income)
    filing = read_markup(report(lead + table(*discussed), pages))
    assert [one.cells[0].value for one in filing.tables[1:]] == [7_314_220, 48_210_392]


def test_statements_with_no_caption_take_the_scale_in_which_mda_prints_their_figures():
    pages = uncaptioned(BALANCES, ROWS)
    filing = read_markup(report(f"<p>Our results were (in thousands):</p>{table(*ROWS)}", pages))
    assert [one.cells[0].value for one in filing.tables[1:]] == [7_314_000, 48_210_000]
