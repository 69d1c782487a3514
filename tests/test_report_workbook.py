"""The workbook of `findsum facts`, opened with another library than wrote it. All the companies are made up."""

import csv
import io
import re
import zipfile
from datetime import datetime

import openpyxl
import pytest
from support import FERRIES, KETTLES, LANTERNS, SEEDS, income, path_of, quarterly_report, report, statement

YEAR = report(statements=income("Revenue|$120,000|$100,000", "Net income|15,000|(2,500)"))


@pytest.fixture
def book_of(run, tmp_path):
    """Returns the workbook twice: with its formulas, and with the values that are stored beside them."""

    def make(*arguments, status=0):
        arguments = list(arguments)
        for at, markup in enumerate(arguments):
            if str(markup).startswith("<"):
                arguments[at] = tmp_path / f"{at}.html"
                arguments[at].write_text(markup, encoding="utf-8")
        assert run("facts", *arguments, "--output", tmp_path / "peers.xlsx")[:2] == (status, "")
        return [openpyxl.load_workbook(tmp_path / "peers.xlsx", data_only=stored) for stored in (False, True)]

    return make


def row_of(sheet, label):
    return next(row[1:] for row in sheet.iter_rows() if row[0].value == label)


def calculated(book, sheet, address):
    content = book[sheet][address].value
    if not isinstance(content, str):
        return content
    reference = re.compile(r"(?:'([^']+)'!)?([A-Z]+\d+)")
    arithmetic = reference.sub(lambda one: f"({calculated(book, one[1] or sheet, one[2])})", content[1:])
    return eval(arithmetic, {"ABS": abs})


def test_each_statement_has_a_sheet_with_periods_and_companies_side_by_side(book_of):
    book, _ = book_of(path_of(KETTLES), path_of(FERRIES))
    assert book.sheetnames == ["Income statement", "Balance sheet", "Cash flows", "Sources"]
    sheet = book["Income statement"]
    assert list(dict.fromkeys(cell.value for cell in sheet[1][1:])) == [KETTLES.name, FERRIES.name]
    assert [cell.value for cell in sheet["B"][1:4]] == ["FY2023 USD", "12 months ended", datetime(2023, 12, 31)]
    assert [one.freeze_panes for one in book] == ["B5", "B5", "B5", "A2"]


def test_values_are_numbers_in_whole_units_and_shown_in_the_sheets_scale(book_of):
    book, stored = book_of(YEAR)
    sheet = book["Income statement"]
    assert sheet["A3"].value == "Shown in millions"
    assert [(cell.value, cell.data_type) for cell in row_of(sheet, "Net income")] == [(15e6, "n"), (-2.5e6, "n")]
    assert row_of(sheet, "Net income")[1].number_format == "#,##0.0,,_)_);(#,##0.0,,)_)"
    assert [cell.value for cell in row_of(sheet, "Net margin")] == ["=B6 / B5", "=C6 / C5"]
    assert [cell.value for cell in row_of(stored["Income statement"], "Net margin")] == [0.125, -0.025]
    assert "0.0%" in row_of(sheet, "Net margin")[0].number_format


def test_it_has_every_value_of_the_csv_and_each_formula_gives_its_stored_value(book_of, run):
    filings = [path_of(one) for one in (KETTLES, FERRIES, SEEDS, LANTERNS)]
    book, stored = book_of(*filings, "--all")
    cells = [
        (sheet.title, cell)
        for sheet in book.worksheets[:-1]
        for row in sheet.iter_rows()
        for cell in row
        if cell.comment
    ]
    formulas = [(name, cell.coordinate) for name, cell in cells if cell.data_type == "f"]
    assert len(formulas) > 20
    assert [calculated(book, *one) for one in formulas] == pytest.approx([stored[a][b].value for a, b in formulas])
    listed = {(row[0].value, row[1].value) for row in book["Sources"].iter_rows(min_row=2)}
    assert listed == {(name, cell.coordinate) for name, cell in cells}
    rows = list(csv.reader(io.StringIO(run("facts", *filings, "--all", "--format", "csv")[1])))[1:]
    in_csv = {round(float(one) / (100 if row[4] == "percent" else 1), 5) for row in rows for one in row[5:-1] if one}
    assert {round(stored[name][cell.coordinate].value, 5) for name, cell in cells} == in_csv


def test_a_fourth_quarter_is_its_year_less_nine_months_and_its_margin_is_of_its_own_column(book_of):
    book, stored = book_of(YEAR, quarterly_report())
    sheet = book["Income statement"]
    assert [cell.value[:2].strip() for cell in sheet[3][1:]] == ["12", "12", "3", "3", "3", "3", "9", "9"]
    assert (sheet["D5"].value, stored["Income statement"]["D5"].value) == ("=B5 - H5", 32e6)
    assert sheet["D7"].value == "=D6 / D5"
    assert re.findall("in the (10-.)", sheet["D5"].comment.text) == ["10-K", "10-Q"]


def test_an_operand_is_taken_with_its_sign_or_else_from_the_list_of_sources(book_of):
    flows = statement(
        "Statements of Cash Flows", "Net cash provided by operating activities|$900|$800",
        "Purchases of equipment|(300)|(200)", "Purchases of buildings|(50)|(40)",
        "Net cash used in investing activities|(350)|(240)", "Net cash used in financing activities|(100)|(100)",
        "Net increase in cash|450|460",
    )  # fmt: skip
    book, _ = book_of(report(statements=income("Revenue|$5,100|$4,200", "Net income|900|800") + flows))
    free = row_of(book["Cash flows"], "Free cash flow")[0]
    capex = row_of(book["Cash flows"], "Capital expenditure")[0]
    assert free.value == f"=B5 - {capex.coordinate}"
    assert re.fullmatch(r"=-\('Sources'!G\d+ \+ 'Sources'!G\d+\)", capex.value)
    assert calculated(book, "Cash flows", free.coordinate) == 550_000


def test_a_value_gives_its_source_and_a_restated_one_says_so(book_of):
    earlier = report(statements=income("Revenue|$101,000|$90,000", "Net income|(2,500)|700"))
    book, _ = book_of(YEAR, earlier.replace("2022", "2021").replace("2023", "2022"))
    restated = book["Income statement"]["C5"]
    assert '"r"' in restated.number_format
    assert restated.comment.text.split("\n") == [
        "Restated; first reported as $101.0 million",
        "$100,000 thousand: Revenue, fiscal year 2022",
        "Consolidated Statements of Operations, in the 10-K of Made-Up Co., fiscal year 2023 (ended 2023-12-31)",
    ]


@pytest.mark.parametrize("text", ["=1+2", "{=SUM(A1)}", "https://example.invalid/a", "@SUM(A1)", "<r><t>x</t></r>"])
def test_a_filings_text_stays_text(book_of, tmp_path, text):
    escaped = text.replace("<", "&lt;")
    markup = report(statements=income("Revenue|$5,100|$4,200", f"{escaped}|7|8", "Net income|900|800"))
    book, _ = book_of(markup, "--all")
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert {cell.data_type for cell in cells if cell.value == text} == {"s"}
    assert [cell.value for cell in cells if cell.data_type == "f"] == ["=B6 / B5", "=C6 / C5"]
    with zipfile.ZipFile(tmp_path / "peers.xlsx") as archive:
        assert not any(b"hyperlink" in archive.read(name) for name in archive.namelist() if "worksheets" in name)


def test_a_file_that_fails_is_named_and_a_filing_given_twice_counts_once(book_of, tmp_path):
    book, _ = book_of(YEAR, tmp_path / "lost.html", YEAR, status=1)
    assert book["Income statement"].max_column == 3
    assert book["Income statement"]["A"][-1].value == "Left out, because they could not be read: lost.html"


def test_only_a_workbook_that_is_as_findsum_wrote_it_is_replaced(book_of, refusal, tmp_path):
    path = tmp_path / "peers.xlsx"
    book_of(path_of(FERRIES))
    book, _ = book_of(YEAR)
    book["Income statement"]["A20"] = "My own note"
    for save in (book.save, openpyxl.Workbook().save, lambda to: to.write_text("mine")):
        save(path)
        mine = path.read_bytes()
        assert "choose another name" in refusal("facts", path_of(KETTLES), "--output", path)
        assert path.read_bytes() == mine


def test_no_workbook_under_another_name_or_without_a_filing(run, refusal, tmp_path):
    assert "must end in .xlsx" in refusal("facts", path_of(KETTLES), "--output", tmp_path / "peers.csv")
    assert "no folder" in refusal("facts", path_of(KETTLES), "--output", tmp_path / "no" / "peers.xlsx")
    assert run("facts", tmp_path / "lost.html", "--output", tmp_path / "peers.xlsx")[0] == 1
    assert not list(tmp_path.iterdir())


def test_a_format_that_is_asked_for_is_printed_too(run, tmp_path):
    status, out, _ = run("facts", path_of(KETTLES), "--output", tmp_path / "peers.xlsx", "--format", "csv")
    assert (status, out[:17], (tmp_path / "peers.xlsx").exists()) == (0, "statement,concept", True)
