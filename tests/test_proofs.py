"""A figure that no cell prints is proved, or left out. Every company and figure is made up."""

import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import headed, income, read_markup, report, statement, table, tagged_report

from findsum.dataset.example import make_example
from findsum.facts.accounts import Accounts
from findsum.facts.flows import months_of_cash, netted_flows
from findsum.facts.ratios import with_proved_ratios
from findsum.facts.row_kinds import ROW_KINDS

CURRENT = {"Accounts payable": 900, "Current portion of long-term debt": 150}
LONG_TERM = {"Long-term debt": 4200}
IN_DOUBT = LONG_TERM | {"Long-term obligations to affiliates": 260}
LEASED = LONG_TERM | {"Finance lease liabilities": 70}
ACCRUED = {"Accrued liabilities": 1050}
WELLS = {"Additions to oil and gas properties": -2800, "Other property and equipment": -65}


def accounts(markup):
    return Accounts(make_example(read_markup(markup), "roo", None))


def figures(markup):
    """Each concept's current value, in thousands where it is money."""
    items = accounts(markup if markup.startswith("<html>") else report(statements=markup)).standard
    return {
        name: item.values[item.period].amount / (1000 if item.unit == "money" else 1)
        for name, item in items.items()
        if item.period
    }


def lines(amounts):
    """Rows whose earlier year is twice the later."""
    printed = {
        label: [f"({-one:,})" if one < 0 else f"{one:,}" for one in (now, 2 * now)] for label, now in amounts.items()
    }
    return [f"{label}|${now}|${then}" for label, (now, then) in printed.items()]


def sheet(current=CURRENT, long_term=LONG_TERM, equity=None, below=None, missed=0):
    equity = {"Common stock": 1000, "Retained earnings": 7000} | (equity or {})
    owed = sum(current.values()) + sum(long_term.values()) + missed
    total = owed + sum(equity.values())
    rows = {"Cash and cash equivalents": 300, "Plant, net": total - 300, "Total assets": total}
    rows |= current | {"Total current liabilities": sum(current.values())} | long_term | {"Total liabilities": owed}
    rows |= equity | {"Total stockholders' equity": total - owed, "Total liabilities and stockholders' equity": total}
    return statement("Balance Sheets", *lines(rows), *lines(below or {}))


def note(amounts):
    above = "<p><b>Notes to Consolidated Financial Statements</b></p><p>These were as follows (in thousands):</p>"
    return above + table("|2023|2022", *lines(amounts))


def cash_flows(investing, financing=None):
    financing = financing or {"Dividends paid": -500}
    rows = {"Net income": 7000, "Depreciation": 1500, "Amortization of intangibles": 500}
    rows |= {"Net cash provided by operating activities": 9000}
    rows |= investing | {"Net cash used in investing activities": sum(investing.values())}
    rows |= financing | {"Net cash used in financing activities": sum(financing.values())}
    return statement("Statements of Cash Flows", *lines(rows))


def earnings(revenues, costs, *below):
    left = sum(revenues.values()) - sum(costs.values())
    rows = revenues | costs | {"Total costs and expenses": sum(costs.values()), "Operating income (loss)": left}
    return income(*lines(rows | {"Income taxes": 100, "Net income (loss)": left - 100}), *below)


@pytest.mark.parametrize(
    ("markup", "right"),
    [
        (sheet(), 4350),
        (sheet(long_term=LONG_TERM | {"Deferred income taxes (Note K)": 530, "Pensions - Note 7": 80}), 4350),
        (sheet(long_term=LONG_TERM | {"Other borrowed funds": 805}), 5155),
        (sheet(long_term=LONG_TERM | {"Finance lease liabilities": 70, "Accrued interest on notes": 12}), 4350),
        (sheet(long_term={"Senior notes": 4300, "Less: unamortized discount": -100}), 4350),
        (sheet(equity={"Reserve for ESOP debt retirement": -125}), 4350),
        (sheet(equity={"Notes receivable from officers": -125}), 4350),
        (sheet(below={"Long-term debt of the joint venture, included above": 450}), 4350),
        (sheet(long_term=LONG_TERM | {"Guaranteed ESOP debt": 310, "Term Note A": 27}), 4687),
        (sheet(long_term=LONG_TERM | {"Derivative liability - convertible notes": 310}), 4350),
        (sheet(long_term=LONG_TERM | {"Convertible notes and warrants": 310}), None),
        (sheet(long_term=LONG_TERM | {"Receivables-backed notes payable": 310}), None),
        (sheet({"Short-term debt": 2} | CURRENT | {"Wages": 500, "Taxes": 70, "Rent": 31}), 4352),
        (sheet({"Current portion of debt and finance leases": 150, "Wages": 80}, LEASED), 4420),
        (sheet(long_term=LONG_TERM | {"Other": 2634}) + note({"Loans from officers": 2634, "Cash": 300}), None),
        (sheet(missed=600), None),
        (sheet(long_term={"Long-term debt and other liabilities": 4200}), None),
        (sheet(long_term=LONG_TERM | {"Liabilities subject to compromise": 9000}), None),
        (sheet(long_term=IN_DOUBT), None),
        (sheet(long_term=IN_DOUBT) + note({"Total debt": 4350, "Cash": 300}), 4350),
        (sheet(long_term=LEASED) + note({"Total debt": 4420, "Cash": 300}), 4420),
        (sheet() + note({"Total debt": 4400, "Unamortized discount": -50}), 4350),
        (sheet() + note({"Total debt": 5900, "Cash": 300}), None),
        (sheet(ACCRUED, {"Long-term debt, less current portion": 4200}), None),
        (sheet(ACCRUED) + note({"Term loan": 4350, "Less current portion": -150, "Long-term": 4200}), 4350),
    ],
    ids=lambda value: "" if isinstance(value, str) else None,
)  # fmt: skip
def test_total_debt_is_all_the_borrowings_or_nothing(markup, right):
    assert figures(markup).get("total_debt") == right


@pytest.mark.parametrize(("said", "right"), [("$4.35 million", 4350), ("$4.61 million", 4610), ("$9.20 million", None)])
def test_the_total_debt_that_management_states_decides(said, right):
    mda = headed("Liquidity and Capital Resources", f"Our total debt was {said} at December 31, 2023.")
    doubtful = sheet(long_term=IN_DOUBT)
    assert figures(report(mda, doubtful)).get("total_debt") == right


def test_debt_that_was_repaid_and_is_blank_counts_in_the_earlier_year():
    markup = sheet(long_term={"Long-term debt": 4200, "Term loan": 0, "Pensions": 50})
    markup = markup.replace("$0", "", 1).replace("$0", "$40", 1).replace("$100<", "$60<")
    debt = accounts(report(statements=markup)).standard["total_debt"]
    assert (debt.current.amount, debt.prior.amount) == (4_350_000, 8_740_000)


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.permutations(["Senior notes", "Deferred taxes (Note 4)", "Term loan", "Pensions"]), st.data())
def test_total_debt_does_not_depend_on_the_order_or_size_of_the_rows(labels, data):
    rows = {label: 1000 * 3**at + data.draw(st.integers(1, 99)) for at, label in enumerate(labels)}
    assert figures(sheet(long_term=rows))["total_debt"] == 150 + rows["Senior notes"] + rows["Term loan"]


@pytest.mark.parametrize(
    ("investing", "capex", "free"),
    [
        ({"Cash paid for construction of plants": -2800, "Proceeds from sales of equipment": 170}, 2800, 6200),
        ({"Flight equipment": -2800, "Ground property and equipment": -650, "Investments": -90}, 3450, 5550),
        (WELLS | {"Acquisitions of oil and gas properties": -900}, 2865, 6135),
        ({"Purchases of property and equipment": -2800, "Capitalized software": -400}, 3200, 5800),
        ({"Capital expenditures": -2800, "Aircraft deposits": -70, "Software": -400}, 3270, 5730),
        ({"Acquisition and development of real estate": -2800, "Purchases of equipment": -40}, None, None),
    ],
)  # fmt: skip
def test_capital_spending_is_given_whole(investing, capex, free):
    found = figures(cash_flows(investing))
    assert (found.get("total_capital_spending", found.get("capex")), found.get("free_cash_flow")) == (capex, free)


def test_capex_is_the_row_that_the_filing_calls_so_or_else_all_the_rows():
    assert figures(cash_flows({"Capital expenditures": -2800, "Aircraft deposits": -70}))["capex"] == 2800
    assert figures(cash_flows({"Flight equipment": -2800, "Ground property and equipment": -650}))["capex"] == 3450
    assert figures(cash_flows(WELLS))["capex"] == 2865


def test_administrative_expenses_are_sga_only_if_there_are_no_others_of_the_kind():
    costs, name = {"General and administrative": 1020, "Depreciation": 93}, "selling_general_and_administrative"
    assert figures(earnings({"Revenues": 9800}, costs))[name] == 1020
    assert name not in figures(earnings({"Revenues": 9800}, costs | {"Marketing": 400}))


def test_a_free_cash_flow_that_the_filing_defines_otherwise_is_left_out():
    flows = cash_flows({"Capital expenditures": -2800})
    assert figures(flows + note({"Free cash flow": 6200, "Cash": 1}))["free_cash_flow"] == 6200
    assert "free_cash_flow" not in figures(flows + note({"Free cash flow": 6900, "Cash": 1}))


@pytest.mark.parametrize(
    ("more", "right"),
    [
        ({"Contributions from tax credit investors": 680}, [-300_000]),
        ({"Debt issuance costs": -12, "Purchase of note hedges": -40}, [-300_000]),
        ({"Payments on long-term obligations": -90}, []),
        ({"Payments to related parties": -90}, []),
    ],
)
def test_only_flows_of_debt_are_netted_and_all_of_them(more, right):
    financing = {"Proceeds from long-term debt": 580, "Repayments of long-term debt": -880} | more
    found = accounts(report(statements=cash_flows({"Capital expenditures": -2800}, financing)))
    assert [item.current.amount for item in netted_flows("financing", found)] == right


@pytest.mark.parametrize(
    ("costs", "right"),
    [
        ({"Cost of sales": 6000, "Selling, general and administrative": 1500}, 3800),
        ({"Cost of sales": 1100, "Medical claims": 6500, "Administrative expenses": 900}, None),
        ({"Cost of sales": 1100, "Aircraft fuel": 6500}, None),
        ({"Cost of sales (exclusive of depreciation)": 6000, "Depreciation": 700}, None),
    ],
)
def test_gross_profit_needs_the_whole_cost_of_revenue(costs, right):
    found = figures(earnings({"Revenues": 9800}, costs))
    assert found.get("gross_profit") == right and ("gross_margin" in found) == bool(right)


@pytest.mark.parametrize(
    ("revenues", "right"),
    [
        ({"Rental income": 3800}, 3800),
        ({"Rental income": 3800, "Management fees": 450}, 4250),
        ({"Revenue": 3800, "Revenue - related party": 450}, 4250),
    ],
)
def test_revenue_with_no_total_is_what_the_costs_are_taken_from(revenues, right):
    markup = report(statements=earnings(revenues, {"Property operating expenses": 1020, "Depreciation": 930}))
    assert figures(markup)["revenue"] == right and not accounts(markup).has_no_revenue


def test_no_revenue_is_proved_by_costs_that_add_up_to_the_loss():
    costs = {"General and administrative": 1020, "Research and development": 930}
    assert accounts(report(statements=earnings({}, costs))).has_no_revenue
    assert not accounts(report(statements=earnings({"Takings": 300}, costs))).has_no_revenue


def test_the_only_row_of_a_line_is_the_companys_whatever_its_member():
    product = " ProductOrServiceAxis=ProductMember"
    rows = [
        ("Product sales", f"Revenues{product}", 3130, 2940),
        ("Cost of product sales", f"CostOfGoodsAndServicesSold{product}", 2090, 1940),
        ("Administrative expenses", "GeneralAndAdministrativeExpense", 400, 370),
        ("Operating income", "OperatingIncomeLoss", 640, 630),
        ("Net income", "NetIncomeLoss", 500, 480),
    ]
    assert {"revenue": 3130, "cost_of_revenue": 2090}.items() <= figures(tagged_report(rows)).items()


def test_one_of_two_businesses_does_not_pass_for_the_company():
    rows = [
        "Homebuilding:||",
        *(f" {one}" for one in lines({"Revenues": 9800, "Other income": 40, "Cost of sales": -7000})),
    ]
    rows += ["Mortgage Banking:||", *(f" {one}" for one in lines({"Fees": 700, "Other income": 9, "Expenses": -300}))]
    found = figures(income(*rows, *lines({"Income before taxes": 3249, "Income taxes": -249, "Net income": 3000})))
    assert found["net_income"] == 3000 and not {"revenue", "gross_profit", "net_margin"} & set(found)


def test_a_chip_makers_interest_is_no_net_interest_income():
    rows = [
        ("Revenue", "Revenues", 90, 80),
        ("Operating income", "OperatingIncomeLoss", -300, -200),
        ("Interest income", "InterestIncomeExpenseNet", 150, 120),
        ("Net loss", "NetIncomeLoss", -150, -80),
    ]
    found = figures(tagged_report(rows))
    assert found["revenue"] == 90 and "net_interest_income" not in found


def test_an_untagged_bank_keeps_its_net_interest_income():
    rows = {"Interest on loans": 900, "Interest on deposits": 300, "Net interest income": 600, "Other income": 50}
    found = figures(income(*lines(rows | {"Other expenses": 410, "Income taxes": 40, "Net income": 200})))
    assert found["net_interest_income"] == 600 and "revenue" not in found


def test_revenue_is_net_sales_and_current_tax_is_not_the_tax():
    rows = [
        ("Gross sales", "RevenueFromContractWithCustomerIncludingAssessedTax", 9800, 9000),
        ("Allowances", "OtherIncome", -300, -200),
        ("Net sales", "Revenues", 9500, 8800),
        ("Current income taxes", "IncomeTaxExpenseBenefit", 210, 170),
        ("Deferred income taxes", "DeferredIncomeTaxExpenseBenefit", 90, 40),
        ("Net income", "NetIncomeLoss", 800, 750),
    ]
    found = figures(tagged_report(rows))
    assert found["revenue"] == 9500 and "income_tax" not in found


def test_a_net_income_that_is_divided_up_is_not_the_parents_whatever_its_tag():
    rows = [
        ("Revenue", "Revenues", 9800, 9000),
        ("Net income", "NetIncomeLoss", 900, 800),
        ("Less: noncontrolling interests", "NetIncomeLossAttributableToNoncontrollingInterest", 100, 50),
        ("Net income attributable to Made-Up Co.", "ProfitLoss", 800, 750),
    ]
    found = figures(tagged_report(rows))
    assert found["net_income_including_noncontrolling"] == 900 and "net_income" not in found


@pytest.mark.parametrize(("class_b", "company"), [("$3.15|$3.00", None), ("$2.10|$2.00", 2.1)])
def test_earnings_per_share_of_one_class_are_not_the_companys(class_b, company):
    per_share = ("Diluted earnings per share:||", " Class A|$2.10|$2.00", f" Class B|{class_b}")
    markup = report(statements=earnings({"Revenues": 9800}, {"Cost of sales": 6000}, *per_share))
    scoped = {item.scope: item.current.amount for item in accounts(markup).scoped if item.concept.id == "eps_diluted"}
    assert scoped == {"Class A": 2.1, "Class B": float(re.search(r"[\d.]+", class_b)[0])}
    assert figures(markup).get("eps_diluted") == company


@pytest.mark.parametrize(("count", "right"), [(1850, 1_850_000), (1_850_000, 1_850_000), (95, None)])
def test_diluted_shares_from_a_note_must_give_the_earnings_per_share(count, right):
    statements = earnings({"Revenues": 9800}, {"Cost of sales": 6000}, "Diluted earnings per share|$2.00|$2.00")
    shares = note({"Basic weighted average shares": count - 40, "Diluted weighted average shares": count})
    assert figures(statements + shares.replace("$", "")).get("shares_diluted") == right


def test_diluted_shares_keep_the_digits_that_only_a_note_prints():
    below = "Diluted earnings per share|$2.00|$2.00", "Diluted weighted average shares|1,850|3,700"
    shares = note({"Basic weighted average shares": 1_810_300, "Diluted weighted average shares": 1_850_120})
    shares = shares.replace("$", "").replace(" (in thousands)", " (in whole shares)")
    assert (
        figures(earnings({"Revenues": 9800}, {"Cost of sales": 6000}, *below) + shares)["shares_diluted"] == 1_850_120
    )


def test_a_notes_row_counts_only_if_it_ties_to_the_statements():
    balances = sheet({"Accounts payable and accrued liabilities": 900})
    assert figures(balances + note({"Accounts payable": 610, "Wages": 290, "Total": 900}))["payables"] == 610
    assert "payables" not in figures(balances + note({"Accounts payable": 61, "Wages": 29, "Total": 90}))
    flows = cash_flows({"Capital expenditures": -2800}) + note({"Depreciation and amortization": 2000, "Wages": 29})
    assert figures(flows)["depreciation_and_amortization"] == 2000


@pytest.mark.parametrize(
    ("said", "right"),
    [
        ("Advances under the facility were $0.4 million, and are included in other current liabilities.", None),
        ("Interest of $0.4 million on our debt is included in accrued liabilities.", 4350),
    ],
)
def test_debt_that_the_prose_puts_in_another_row_leaves_the_total_out(said, right):
    assert (
        figures(report(headed("Liquidity and Capital Resources", said), statements=sheet())).get("total_debt") == right
    )


@pytest.mark.parametrize(("lent", "right"), [(-640, 640), (-75, None)])
def test_what_is_due_to_a_related_party_is_debt_if_financing_flows_account_for_it(lent, right):
    balances = sheet({"Accounts payable": 900, "Due to related parties": 640}, {"Deferred taxes": 45})
    flows = cash_flows({"Capital expenditures": -2800}, {"Advances from related parties": lent, "Dividends paid": -9})
    assert figures(balances + flows).get("total_debt") == right


def test_a_balance_sheet_whose_grand_totals_have_no_label_is_read():
    assets = {"Cash and cash equivalents": 300, "Inventories": 450, "Total current assets": 750, "Plant, net": 9250}
    owed = {"Accounts payable": 900, "Debt due within one year": 150, "Total current liabilities": 1050}
    equity = {"Common stock": 1000, "Retained earnings": 3750, "Total shareholders' equity": 4750}
    total = lines({"": 10_000})
    rows = *lines(assets), *total, *lines(owed | {"Debt due after one year": 4200} | equity), *total
    found = figures("<p>(In thousands)</p>" + table("|2023|2022", *rows))
    assert (found["total_debt"], found["long_term_debt"]) == (4350, 4200)


def test_a_purchase_of_life_insurance_is_no_capex_whatever_its_tag():
    rows = [
        ("Net cash provided by operating activities", "NetCashProvidedByUsedInOperatingActivities", 900, 800),
        ("Purchase of bank owned life insurance", "PaymentsToAcquirePropertyPlantAndEquipment", 300, 200),
        ("Net cash used in investing activities", "NetCashProvidedByUsedInInvestingActivities", 300, 200),
        ("Net cash provided by financing activities", "NetCashProvidedByUsedInFinancingActivities", 50, 40),
    ]
    found = figures(tagged_report(rows))
    assert "operating_cash_flow" in found and "capex" not in found


def test_every_row_under_a_heading_of_capital_expenditures_is_capex():
    flows = cash_flows({"Acquisitions": -700, "Renewals and replacements": -288, "Return on investment": -260})
    heading = "<tr><td>Capital expenditures:</td></tr>"
    assert figures(re.sub(r"(?=<tr>(?:<[^>]*>)*Renewals)", heading, flows))["capex"] == 548


@pytest.mark.parametrize(("more", "right"), [({}, [430_000]), ({"Purchases of investments and intangibles": -108}, [])])
def test_investments_are_not_netted_beside_a_row_that_holds_some(more, right):
    investing = {"Purchases of investments": -60, "Sales of investments": 490, "Capital expenditures": -2800} | more
    found = accounts(report(statements=cash_flows(investing)))
    assert [item.current.amount for item in netted_flows("investing", found)] == right


@pytest.mark.parametrize(("spent", "right"), [("Prepaid expenses", 4), ("Purchases of investments", None)])
def test_a_fund_has_no_months_of_cash(spent, right):
    rows = {"Net loss": -200, spent: -700, "Net cash used in operating activities": -900}
    rows |= {"Sale of stock": 800, "Net cash provided by financing activities": 800}
    months = months_of_cash(accounts(report(statements=sheet() + statement("Statements of Cash Flows", *lines(rows)))))
    assert (months and round(months.amount)) == right


def test_a_notes_trade_receivables_are_taken_unless_an_allowance_comes_off_them():
    balances = sheet().replace("Plant, net", "Accounts and notes receivable")
    parts = {"Accounts receivable - trade": 12_000, "Notes": 950, "Total": 12_950}
    assert figures(balances + note(parts))["receivables"] == 12_000
    gross = {"Accounts receivable - trade": 12_100, "Notes": 950, "Allowance": -100, "Total": 12_950}
    assert figures(balances + note(gross)).get("receivables") != 12_100


REIT = "<p>We have elected to be taxed as a REIT.</p>"
EQUIPMENT = {"Purchases of property and equipment": -700}
IMPROVED = {"Capital expenditures - redevelopment": -300, "Capital expenditures - other": -110}
DEALER = LONG_TERM | {"Securities sold under agreements to repurchase": 5100, "Securities loaned": 620}


@pytest.mark.parametrize(
    ("markup", "right"),
    [
        (cash_flows(IMPROVED) + REIT, 8590),
        (cash_flows(IMPROVED | {"Costs associated with property sold": -45}) + REIT, None),
        (cash_flows(IMPROVED | {"Acquisition of single-family rental property": -950}) + REIT, None),
        (cash_flows(EQUIPMENT | {"Cash used to acquire patents": -12}), 8300),
        (cash_flows(EQUIPMENT | {"Cash used to acquire molds": -12}), None),
    ],
    ids=lambda value: "" if isinstance(value, str) else None,
)
def test_free_cash_flow_needs_every_investing_row_to_be_of_a_known_kind(markup, right):
    assert figures(markup).get("free_cash_flow") == right


def test_deposits_on_equipment_are_other_capital_spending():
    found = figures(cash_flows(WELLS | {"Deposits on drilling equipment": -40}))
    assert (found["capex"], found["other_capital_spending"], found["free_cash_flow"]) == (2865, 40, 6095)


@pytest.mark.parametrize(
    ("activity", "sibling", "right"),
    [
        ("financing", "Dividends paid", [300_000]),
        ("financing", "Payments on repurchase agreement", []),
        ("financing", "Payments to the factor", []),
        ("investing", "Purchases of equipment", [300_000]),
        ("investing", "Investments in loans and securities", []),
    ],
)
def test_flows_are_netted_only_beside_rows_of_other_kinds(activity, sibling, right):
    borrowed = {"Proceeds from debt": 900, "Repayments of debt": -600, sibling: -70}
    lent = {"Collections of loans": 900, "Loans made": -600, sibling: -70}
    markup = cash_flows(lent) if activity == "investing" else cash_flows(EQUIPMENT, borrowed)
    assert [one.current.amount for one in netted_flows(activity, accounts(report(statements=markup)))] == right


def test_investments_are_not_netted_without_a_row_under_their_heading():
    def netted(investing):
        markup = cash_flows({"Sales of investments": 900, "Heading": 0, "Fixed maturities": -600} | investing)
        markup = re.sub(r"Heading.*?</tr>", "Purchases of investments:</td></tr>", markup, count=1)
        return [one.current.amount for one in netted_flows("investing", accounts(report(statements=markup)))]

    assert netted({"Equity securities": -70}) == [230_000]
    assert netted({"Real estate": -70}) == []


@pytest.mark.parametrize(
    ("markup", "right"),
    [
        (sheet(CURRENT | {"Factoring liability": 63}), 4413),
        (sheet(CURRENT | {"Due to factor": 63}), None),
        (sheet(CURRENT | {"Other payables": 1317}) + note({"Wages": 973, "Loans payable": 344, "Total": 1317}), 4694),
        (sheet(CURRENT | {"Other payables": 1317}) + note({"Wages": 973, "Loan pool": 344, "Total": 1317}), None),
        (sheet() + "<p>Other liabilities includes repurchase agreements of $0.4 million.</p>", None),
        (sheet(equity={"Class B - 192 shares outstanding": 27}), 4350),
        (sheet(long_term=LONG_TERM | {"Commitments": 4200}, missed=-4200), 4350),
        (sheet(long_term=DEALER), None),
        (sheet(long_term=DEALER) + note({"Total debt": 4350, "Cash": 300}), 4350),
    ],
    ids=lambda value: "" if isinstance(value, str) else None,
)
def test_total_debt_misses_no_borrowing_and_holds_no_opinion(markup, right):
    assert figures(markup).get("total_debt") == right


def results(changed=None, below=None):
    rows = {"Revenue": 5000, "Wages": 3100, "Rent": 900, "Total operating expenses": 4000, "Operating income": 1000}
    rows |= {"Interest expense": -200, "Income before income taxes": 800, "Income tax expense": 160, "Net income": 640}
    return income(*lines(rows | (changed or {}) | (below or {})))


def test_no_operating_margin_comes_from_a_subtotal_that_its_rows_contradict():
    assert figures(results())["operating_margin"] == 20
    found = figures(results({"Operating income": 1700}))
    assert found["operating_income"] == 1700
    assert "operating_margin" not in found


def proved_ratios(markup, **taken_for):
    """The ratios that are left when concepts are taken from the wrong rows, as a filer's tags may have it."""
    read = accounts(report(statements=markup))
    rows, own = {row.label: row for row in read.statements["income"].rows}, dict(read.standard)
    for name, label in taken_for.items():
        printed = {period: rows[label].value_in(period) for period in own[name].values}
        own[name] = replace(own[name], printed=printed, rows=[rows[label]], sign=1)
    return set(with_proved_ratios(read.standard, own, read.statements["income"]))


def test_no_operating_margin_comes_from_income_before_tax():
    assert "operating_margin" in proved_ratios(results(), operating_income="Operating income")
    assert "operating_margin" not in proved_ratios(results(), operating_income="Income before income taxes")


def test_no_net_margin_comes_from_income_after_preferred_dividends():
    label = "Net income applicable to common stock"
    assert "net_margin" in proved_ratios(results(below={label: 640}), net_income=label)
    assert "net_margin" not in proved_ratios(results(below={label: 610}), net_income=label)


def test_no_tax_rate_comes_from_a_tax_whose_sign_is_not_proved():
    assert "tax_rate" in proved_ratios(results(), income_tax="Income tax expense")
    assert "tax_rate" not in proved_ratios(results({"Income tax expense": -160}), income_tax="Income tax expense")


def test_the_parts_of_a_printed_capex_total_are_not_counted_again():
    parts = {"Exploration and production": -2800, "Refining equipment": -65, "Total capital expenditures": -2865}
    rows = {"Net income": 7000, "Depreciation": 2000, "Net cash provided by operating activities": 9000} | parts
    rows |= {"Sales of investments": 90, "Net cash used in investing activities": -2775}
    rows |= {"Dividends paid": -500, "Net cash used in financing activities": -500}
    found = figures(statement("Statements of Cash Flows", *lines(rows)))
    assert found["capex"] == 2865 and not found.keys() & {"other_capital_spending", "total_capital_spending"}


def test_a_large_refund_of_deposits_does_not_turn_their_sign():
    rows = [
        "Net income|7,000|7,000",
        "Depreciation|2,000|2,000",
        "Net cash provided by operating activities|9,000|9,000",
    ]
    rows += ["Capital expenditures|(2,800)|(2,500)", "Equipment deposits|(70)|400"]
    rows += ["Net cash used in investing activities|(2,870)|(2,100)"]
    rows += ["Dividends paid|(500)|(400)", "Net cash used in financing activities|(500)|(400)"]
    found = figures(statement("Statements of Cash Flows", *rows))
    assert (found["total_capital_spending"], found["free_cash_flow"]) == (2870, 6130)
    assert found["other_capital_spending"] == 70


def test_security_deposits_are_no_capital_spending():
    assert ROW_KINDS["capital_spending"].rules_out("Security deposits")
    assert not ROW_KINDS["capital_spending"].rules_out("Deposits on equipment")


@pytest.mark.parametrize(
    ("activity", "flows"),
    [
        ("investing", {"Sales of investments": 900, "Increase in restricted cash and investments": -70}),
        ("investing", {"Collections of loans": 900, "Loans made": -600, "Funds receivable": 70}),
        (
            "financing",
            {"Proceeds from debt": 900, "Repayments of debt": -600, "Collateral on repurchase agreements": 70},
        ),
    ],
)
def test_flows_are_not_netted_with_cash_that_is_set_aside(activity, flows):
    markup = cash_flows(flows | EQUIPMENT) if activity == "investing" else cash_flows(EQUIPMENT, flows)
    assert not list(netted_flows(activity, accounts(report(statements=markup))))


@pytest.mark.parametrize(("printed", "prior"), [({"Total long-term debt": 4420, "Cash": 300}, [8_840_000]), ({}, [])])
def test_total_debt_has_one_basis_in_both_years(printed, prior):
    mda = headed("Liquidity and Capital Resources", "Our total debt was $4.42 million at December 31, 2023.")
    debt = accounts(report(mda, sheet(long_term=LEASED) + (note(printed) if printed else ""))).standard["total_debt"]
    assert sorted(value.amount for value in debt.values.values()) == [4_420_000, *prior]
