"""Every company and figure is made up."""

import csv
import io
import json
import re
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from madeup import COMPANIES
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
)  # fmt: skip

import findsum
from findsum.dataset.example import make_example
from findsum.dataset.store import open_dataset
from findsum.facts.accounts import Accounts
from findsum.facts.concept_model import save_model
from findsum.facts.concepts import CONCEPTS, TERMS
from findsum.facts.fitting import fit_concepts
from findsum.facts.segments import segments_of

REVENUE = "Revenue|$120,000|$100,000"


def accounts(markup):
    return Accounts(make_example(read_markup(markup), "roo", None))


def figures(statements, mda=""):
    """Each concept's current value, in thousands where it is money."""
    items = accounts(report(mda, statements)).standard
    return {
        name: item.values[item.period].amount / (1000 if item.unit == "money" else 1)
        for name, item in items.items()
        if item.period
    }


def write(folder, name, markup):
    (folder / name).write_text(markup, "utf-8")
    return folder / name


def test_the_concepts_refer_only_to_what_exists():
    assert len(CONCEPTS) >= 60
    for concept in CONCEPTS.values():
        assert {*(concept.formula or "").split()[::2], concept.alone, concept.unless} <= {*CONCEPTS, None}
        assert concept.term in {*TERMS, None}


@pytest.mark.parametrize("company", COMPANIES[:6], ids=lambda company: company.product)
def test_each_house_style_gives_the_companys_own_accounts(company):
    frame = findsum.read_facts(path_of(company)).set_index(["concept", "fiscal_year"])["value"]
    names = {"revenue": "revenue", "operating_income": "operating", "net_income": "net", "cash": "cash"}
    names |= {"total_assets": "assets", "operating_cash_flow": "from_operations"}
    for year in (2023, 2022):
        right = {name: amount * 10**company.power for name, amount in company.accounts(year).items()}
        assert {concept: frame[concept, year] for concept in names} == {one: right[names[one]] for one in names}
        assert frame["capex", year] == -right["equipment"]
        assert frame["free_cash_flow", year] == right["from_operations"] + right["equipment"]


def test_a_tag_wins_over_its_label_and_its_dimension_is_a_scope():
    segment = "Revenues StatementBusinessSegmentsAxis="
    found = accounts(
        tagged_report(
            [
                ("Northland", f"{segment}OldNameMember", 700, 650),
                ("Southland", f"{segment}SouthlandMember", 280, 250),
                ("Takings", "Revenues", 980, 900),
                ("Net sales", "OtherNonoperatingIncomeExpense", 15, 12),
                ("What was left", "NetIncomeLoss", -80, 70),
            ]
        )
    )
    assert [found.standard[name].current.amount for name in ("revenue", "net_income")] == [980_000, -80_000]
    assert {(item.concept.id, item.scope) for item in found.scoped} == {
        ("revenue", "Northland"),
        ("revenue", "Southland"),
    }
    assert [one.name for one in segments_of(found)] == ["Northland", "Southland"]
    assert found.standard["revenue"].period.start == date(2023, 1, 1)


def test_a_hidden_sections_cells_lose_their_tags():
    page = tagged_report([("Revenue", "Revenues StatementBusinessSegmentsAxis=SecretMember", 700, 650)])
    tagged = re.search(r"<table>.*</table>", page)[0]
    filing = read_markup(
        page.replace(
            "Results of Operations</b></p>",
            "Results of Operations</b></p>"
            + headed("Results of Operations", "Sales rose by a made-up amount.", tagged),
            1,
        )
    )
    assert "Secret" in repr(filing.tables[0]) and filing.tables[0].place == "roo"
    assert "Secret" not in repr(make_example(filing, "roo", "roo").tables[0])


@pytest.mark.parametrize(
    ("rows", "right"),
    [
        (
            ("Net loss|4,000|5,000", "Basic and diluted loss per share|$0.40|$0.50"),
            {"net_income": -4000, "eps_diluted": -0.4},
        ),
        (
            ("Income before income taxes|10,000|8,000", "Income taxes|(2,000)|(1,000)", "Net income|8,000|7,000"),
            {"income_tax": 2000, "tax_rate": 20},
        ),
        (
            ("Income before income taxes|10,000|8,000", "Income taxes|(2,000)|(1,000)", "Net income|12,000|9,000"),
            {"income_tax": -2000},
        ),
        (
            ("Cost of sales|(70,000)|(60,000)", "Net income|900|800"),
            {"cost_of_revenue": 70_000, "gross_profit": 50_000},
        ),
        (
            (
                "Net income|9,000|8,000",
                "Less: noncontrolling interests|1,000|500",
                "Net income attributable to Made-Up Co.|8,000|7,500",
            ),
            {"net_income": 8000, "net_income_including_noncontrolling": 9000},
        ),
    ],
)
def test_values_are_signed_as_xbrl_signs_them_and_net_income_is_the_parents(rows, right):
    assert right.items() <= figures(income(REVENUE, *rows)).items()


@settings(max_examples=25)
@given(st.integers(-(10**6), 10**6).filter(bool), st.integers(5, 10**5), st.booleans())
def test_tax_and_net_income_tie_however_the_tax_is_printed(pretax, tax, deducted):
    def printed(amount):
        return f"({-amount:,})|100" if amount < 0 else f"{amount:,}|100"

    rows = (
        f"Income (loss) before income taxes|{printed(pretax)}",
        f"Income taxes|{printed(-tax if deducted else tax)}",
    )
    found = figures(income(REVENUE, *rows, f"Net income (loss)|{printed(pretax - tax)}"))
    assert (found["income_tax"], found["net_income"]) == (tax, pretax - tax)


@pytest.mark.parametrize(
    "title",
    [
        "Statements of Income (Parent Company Only)",
        "Pro Forma Statements of Operations",
        "Guarantor Statements of Income",
        "Selected Financial Data",
    ],
)
def test_a_statement_that_is_not_the_companys_is_passed_over(title):
    other = statement(title, "Revenue|$7,000|$9,000", "Net income|900|800")
    assert figures(other + income(REVENUE, "Net income|900|800"))["revenue"] == 120_000
    assert "revenue" not in figures(other)


def test_a_cash_flow_statement_never_passes_for_the_income_statement():
    rows = ("Net income|7,100|5,600", "Unearned revenue|2,100|1,700", "Net cash from operating activities|9,200|7,300")
    found = figures(statement("Statements of Cash Flows", *rows, "Net cash used in financing activities|(900)|(800)"))
    assert found["operating_cash_flow"] == 9200 and "revenue" not in found


def test_a_balance_sheet_in_two_tables_with_an_unlabelled_total():
    assets = statement(
        "Balance Sheets", "Cash and cash equivalents|$88,600|$61,500", "Plant|400,000|380,000", "|488,600|441,500"
    )
    rows = ("Short-term borrowings|8,000|5,000", "Long-term debt|72,000|85,000", "Total liabilities|80,000|90,000")
    found = figures(assets + table("|2023|2022", *rows, "Total stockholders' equity|408,600|351,500"))
    assert {"cash": 88_600, "total_assets": 488_600, "equity": 408_600, "total_debt": 80_000}.items() <= found.items()


def test_a_balance_sheet_that_does_not_balance_gives_no_totals():
    rows = ("Cash|$600|$500", "Total assets|9,000|8,000", "Total liabilities|1,000|900")
    found = figures(statement("Balance Sheets", *rows, "Total liabilities and equity|9,500|8,000"))
    assert found["cash"] == 600 and "total_assets" not in found


def test_a_statement_whose_scale_the_others_contradict_is_left_out():
    rows = (
        "Net income|15,100|12,500",
        "Net cash provided by operating activities|9,200|7,300",
        "Cash at end of year|8,860|6,150",
    )
    flows = statement("Statements of Cash Flows", *rows)
    sheet = statement("Balance Sheets", "Cash|$8,860|$6,150", "Total assets|48,860|44,150")
    earnings = income(REVENUE, "Net income|15,100|12,500")
    assert figures(earnings + sheet + flows)["total_assets"] == 48_860
    found = figures(earnings + sheet.replace("thousands", "millions") + flows)
    assert "total_assets" not in found and found["operating_cash_flow"] == 9200


def test_one_of_several_segments_tables_is_not_the_income_statement():
    tables = (
        f"<p><i>{name}</i></p>" + table("|2023|2022", f"Total revenues|${size},100|$900", "Net earnings|80|70")
        for name, size in (("Ropes", 4), ("Bells", 7))
    )
    assert "revenue" not in figures("", headed("Results of Operations", "It was a made-up year.", *tables))


def test_json_gives_each_fact_with_its_period_sources_and_formula(run, tmp_path):
    path = write(tmp_path, "10-Q.html", quarterly_report())
    status, output, _ = run("facts", path, tmp_path / "absent.html", "--format", "json")
    first, second = map(json.loads, output.splitlines())
    assert status == 1 and "no such file" in second["error"]
    found = {(one["concept"], one["months"], one["end"]): one for one in first["facts"] if one["scope"] is None}
    assert found["revenue", 3, "2023-09-30"]["value"] == 33e6 and found["revenue", 9, "2022-09-30"]["value"] == 76e6
    assert found["cash", None, "2022-12-31"]["sources"] == [{"table": 1, "row": 0, "column": 2}]
    assert found["net_margin", 9, "2023-09-30"]["formula"] == "100 * a / b"


def test_a_series_lets_the_later_filing_win_and_derives_the_fourth_quarter(run, tmp_path):
    year = report(statements=income(REVENUE, "Net income|15,000|12,500"))
    later = (
        year.replace("2023", "2024")
        .replace("2022", "2023")
        .replace("$120,000", "$130,000")
        .replace("$100,000", "$118,000")
    )
    later = later.replace("15,000", "16,000").replace("12,500", "15,000")
    paths = [write(tmp_path, f"{at}.html", one) for at, one in enumerate((later, quarterly_report(), year))]
    frame = findsum.read_facts(*paths).set_index(["concept", "fiscal_year", "months"]).sort_index()
    assert tuple(frame.loc[("revenue", 2023, 12), ["value", "restated_from"]].squeeze()) == (118e6, 120e6)
    quarters = frame.loc["net_income", 2023, 3].set_index("end")
    assert tuple(quarters.loc["2023-12-31", ["value", "derivation"]]) == (3.8e6, "12 months - 9 months")
    # The year was restated and its nine months were not, so their difference is no quarter's.
    assert len(frame.loc[[("revenue", 2023, 3)]]) == 1
    text = run("facts", tmp_path)[1]
    assert "118.0 r" in text and "Revenue was first reported as 120.0" in text and "3.8 d" in text


def test_peers_stand_side_by_side_with_their_year_ends_and_currencies(run, tmp_path):
    other = report(statements=income("Revenue|€7,000|€6,000", "Net income|900|800")).replace("December 31", "June 30")
    path = write(tmp_path, "peer.html", other.replace("Made-Up Co.", "=Made-Up *Peer* Co."))
    header, *rows = csv.reader(io.StringIO(run("facts", path_of(KETTLES), path, "--format", "csv")[1]))
    revenue = dict(zip(header, next(row for row in rows if row[1] == "revenue"), strict=True))
    assert revenue[f"{KETTLES.name}: FY2023, 12 months ended 2023-12-31, USD"] == str(
        KETTLES.accounts(2023)["revenue"] * 1000
    )
    assert revenue["'=Made-Up *Peer* Co.: FY2023, 12 months ended 2023-06-30, EUR"] == "7000000"
    assert r"Made-Up \*Peer\* Co." in run("facts", path_of(KETTLES), path, "--format", "markdown")[1]


def test_a_filing_without_statements_gets_one_line(tmp_path, refusal):
    assert "statements are not in this file" in refusal("facts", write(tmp_path, "stub.html", report()))


def test_a_new_dataset_keeps_what_the_facts_need(dataset):
    pair = next(one for one in open_dataset(dataset).pairs("roo", "train") if one.company_id == KETTLES.cik)
    assert pair.example == make_example(findsum.read_filing(path_of(KETTLES)), "roo", "roo")


def test_a_fitted_concept_model_learns_labels_from_tags_and_a_damaged_one_is_refused(tmp_path, run, refusal):
    statements = {
        "Statements of Operations": [
            ("Revenue", "OtherIncome", 9, 8),
            ("Takings", "Revenues", 980, 900),
            ("Net income", "NetIncomeLoss", 80, 70),
        ],
        "Balance Sheets": [("Cash", "Cash", 50, 40), ("Total assets", "Assets", 700, 600)],
        "Statements of Cash Flows": [
            ("Net cash from operating activities", "NetCashProvidedByUsedInOperatingActivities", 9, 8)
        ],
    }
    examples = [
        make_example(read_markup(tagged_report(rows, title=title)), "roo", None) for title, rows in statements.items()
    ]
    model = tmp_path / "concepts.safetensors"
    save_model(fit_concepts((company, one) for company in "abcd" for one in examples)[0], {}, model)
    path = write(
        tmp_path, "10-K.html", report(statements=income("Revenue|$7|$6", "Takings|$510|$400", "Net income|30|20"))
    )
    facts = json.loads(run("facts", path, "--model", model, "--format", "json")[1])["facts"]
    assert {one["value"] for one in facts if one["concept"] == "revenue"} == {510_000, 400_000}
    model.write_bytes(model.read_bytes()[:-4] + b"\x01\x02\x03\x04")
    assert "damaged" in refusal("facts", path, "--model", model)


def test_fit_concepts_needs_tags_and_overwrites_nothing(dataset, tmp_path, refusal):
    assert "no statements with XBRL tags" in refusal(
        "fit", "concepts", "--dataset", dataset, "--output", tmp_path / "new"
    )
    (tmp_path / "mine.txt").write_text("mine")
    assert "did not make it" in refusal("fit", "concepts", "--dataset", dataset, "--output", tmp_path / "mine.txt")


def test_pro_forma_and_discontinued_rows_never_pass_for_the_companys():
    earnings = income(REVENUE, "Net income|15,000|12,500", "Diluted pro forma net income per share|$1.90|$1.10")
    flows = statement(
        "Statements of Cash Flows",
        "Net income|15,000|12,500",
        "Cash provided from operating activities of discontinued operations|220|10",
        "Net cash used in investing activities|(900)|(800)",
        "Net cash provided by financing activities|500|400",
    )
    found = figures(earnings + flows)
    assert found["net_income"] == 15_000 and not {"eps_diluted", "operating_cash_flow"} & set(found)


def test_a_segments_revenue_without_its_sales_to_other_segments_is_called_external():
    north, south = (f"Revenues us-gaap:StatementBusinessSegmentsAxis={name}landMember" for name in ("North", "South"))
    rows = [("Northland", north, 700, 650), ("Southland", south, 280, 250), ("Revenue", "Revenues", 980, 900)]
    found = accounts(tagged_report([*rows, ("Net income", "NetIncomeLoss", 80, 70), ("Northland", north, 990, 950)]))
    names = [one.revenue.name.plus for one in segments_of(found)]
    assert names == ["Northland segment external revenue", "Southland segment revenue"]
    rows[2] = ("Revenue", "Revenues", 930, 860)
    found = accounts(tagged_report([*rows, ("Net income", "NetIncomeLoss", 80, 70), ("Northland", north, 990, 950)]))
    assert segments_of(found)[0].revenue.name.plus == "Northland segment revenue"


def test_a_name_whose_tag_is_continued_is_whole():
    name = '<ix:nonNumeric name="dei:EntityRegistrantName" continuedAt="n-1">Made-Up Kettles, I</ix:nonNumeric>'
    markup = report("", income(REVENUE)).replace(
        "<body>", f'<body><p>{name}<ix:continuation id="n-1">nc.</ix:continuation></p>'
    )
    assert read_markup(markup).company == "Made-Up Kettles, Inc."
