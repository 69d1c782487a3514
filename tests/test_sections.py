import json
import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from madeup import COMPANIES
from support import FILLER, path_of, read_markup, report, table

import findsum
from findsum.errors import FindsumError
from findsum.filings.outline.sections import DEFAULT, FILE


def mda(*headings):
    """A heading that starts with "-" is italic, and so below the bold ones. Each gets a paragraph that names it."""
    tags = [("i", text[1:]) if text[0] == "-" else ("b", text) for text in headings]
    return "".join(
        f"<p><{tag}>{text}</{tag}></p><p>Here the made-up company spends $1.5 million on [{text}].</p>"
        for tag, text in tags
    )


def found(markup):
    sections = read_markup(markup).sections
    return {name: section and re.findall(r"\[(.*?)\]", section.text) for name, section in sections.items()}


ROO, LIQUIDITY = "Results of Operations", "Liquidity and Capital Resources"


@pytest.mark.parametrize(
    ("headings", "roo", "liquidity"),
    [
        (
            ["Overview", ROO, "-Revenue", LIQUIDITY, "-Debt", "Critical Accounting Estimates"],
            [ROO, "Revenue"],
            [LIQUIDITY, "Debt"],
        ),
        ([LIQUIDITY, "-Cash Flows", ROO, "Inflation"], [ROO], [LIQUIDITY, "Cash Flows"]),
        (
            ["Operations Review", "Segment Results", "-Northland", "Capital Resources and Liquidity"],
            ["Operations Review", "Segment Results", "Northland"],
            ["Capital Resources and Liquidity"],
        ),
        (
            ["Overview", "2023 Compared with 2022", "2022 Compared with 2021", LIQUIDITY],
            ["2023 Compared with 2022", "2022 Compared with 2021"],
            [LIQUIDITY],
        ),
        (["Components of Results of Operations", "-Revenue", ROO, "Non-GAAP Measures", LIQUIDITY], [ROO], [LIQUIDITY]),
        (
            [ROO, "Revenue", "Income Taxes", LIQUIDITY, "Operating Activities", "Off-Balance Sheet Arrangements"],
            [ROO, "Revenue", "Income Taxes"],
            [LIQUIDITY, "Operating Activities"],
        ),
        (
            ["Executive Summary", "-Financial Results", ROO, LIQUIDITY, "-Recent Accounting Pronouncements"],
            [ROO],
            [LIQUIDITY],
        ),
        (
            [ROO, "Revenue", "Factors That May Affect Future Results", "Restructuring", "Marketing", LIQUIDITY],
            [ROO, "Revenue"],
            [LIQUIDITY],
        ),
        (
            [ROO, LIQUIDITY, "Cash Flows", "Product and Pipeline Developments", "-Northland", "Critical Estimates"],
            [ROO],
            [LIQUIDITY, "Cash Flows"],
        ),
        ([ROO, LIQUIDITY, "Controls and Procedures", "Debt"], [ROO], [LIQUIDITY]),
        (["Plan of Operation", "Critical Accounting Policies"], None, None),
    ],
)
def test_boundaries(headings, roo, liquidity):
    assert found(report(mda(*headings))) == {"roo": roo, "liquidity": liquidity}


@pytest.mark.parametrize(
    "item", ["ITEM NO. 7 -", "Items 7 and 7A.", "Part II. Item 7:", "Item&#160;7.", "It<span>em</span> 7", "Item 6."]
)
def test_ways_to_write_the_item_heading(item):
    assert found(report(mda(ROO, LIQUIDITY)).replace("Item 7.", item)) == {"roo": [ROO], "liquidity": [LIQUIDITY]}


def test_a_heading_outside_mda_is_not_the_section():
    assert found(report(mda("Overview", LIQUIDITY), business=FILLER + mda(ROO)))["roo"] is None


def test_mda_may_follow_a_stub_later_in_the_file():
    later = "<p><b>Management's Discussion and Analysis</b></p>" + FILLER + mda(ROO, LIQUIDITY)
    assert found(report("<p>This appears on page F-2.</p>", later)) == {"roo": [ROO], "liquidity": [LIQUIDITY]}


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("<p>Incorporated by reference to Exhibit 13.</p>", "mda_elsewhere"),
        ("<p>Not applicable.</p>", "mda_omitted"),
        (FILLER * 3, "not_in_mda"),
    ],
)
def test_a_missing_section_says_why(content, reason):
    assert read_markup(report(content)).missing == {"roo": reason, "liquidity": reason}


@pytest.mark.parametrize("company", COMPANIES[:3], ids=lambda company: company.house)
def test_each_house_style(company):
    filing = findsum.read_filing(path_of(company))
    roo, liquidity = filing.sections["roo"].text, filing.sections["liquidity"].text
    assert re.match(r"(?i)results of|comparison of", roo) and roo.endswith("year ended December 31, 2023.")
    assert re.match(r"(?i)liquidity and", liquidity) and re.search(r"and repaid \$[\d,.]+( million)?\.$", liquidity)
    assert {"item1.0", "item1A.1", "mda_before.0", "roo.0", "statements.0", "notes.0"} <= {
        segment.id for segment in filing.segments
    }


SALES = "Net sales increased 11% to $612.8 million in 2023 from $550.4 million."
COSTS = "Selling expenses increased 6% to $97.3 million, as we hired engineers."
CASH = "Cash and equivalents were $88.6 million, and our credit facility was unused."


def under(heading, *paragraphs, tag="b"):
    return f"<p><{tag}>{heading}</{tag}></p>" + "".join(f"<p>{text}</p>" for text in paragraphs)


def texts(markup):
    return [section.text if section else "" for section in read_markup(markup).sections.values()]


@pytest.mark.parametrize(
    "heading",
    ["OPERATIONS", "Operations", "Earnings", "Review of Operations", "Operating Performance", f"Made-Up's {ROO}"],
)
@pytest.mark.parametrize("style", ["<p><b>{} -</b> {}</p>", "<p><i>{}</i></p><p>{}</p>"])
def test_results_open_at_their_parent_heading(heading, style):
    items = style.format("Sales", SALES) + style.format("Selling Expenses", COSTS)
    later = under("Margin Analysis", "Margins widened again this year.") + style.format("Income Taxes", COSTS)
    roo, _ = texts(report(under(heading) + items + later + under(LIQUIDITY, CASH)))
    assert roo.startswith(heading) and SALES in roo and CASH not in roo


@pytest.mark.parametrize(
    "title", ["{}’s Results of Operations", "Results of Operations – {}", "{} Results of Operations"]
)
def test_a_parents_results_come_before_its_subsidiarys(title):
    years = (under(f"{year} compared with {year - 1}", COSTS, COSTS, COSTS, tag="i") for year in (2023, 2022))
    parent = under(title.format("Made-Up Group"), SALES, COSTS) + under(
        "Customer Service", "We ship on the promised day."
    )
    subsidiary = under(title.format("Fictive Castings"), "It is a separate registrant, and wholly owned.")
    assert SALES in texts(report(parent + subsidiary + "".join(years) + under(LIQUIDITY, CASH)))[0]


@pytest.mark.parametrize("corner", [f"<b>{LIQUIDITY}</b>", LIQUIDITY.upper(), "<b>Liquidity (in thousands)</b>"])
def test_a_title_in_a_tables_corner(corner):
    figures = table(f"{corner}|2023|2022", "Cash|$88,600|$61,500")
    roo, liquidity = texts(report(under(ROO, SALES) + figures + f"<p>{CASH}</p>"))
    assert (roo, liquidity) == (f"{ROO}\n{SALES}", f"replace_table_token_0_th\n{CASH}")


def test_the_results_title_in_a_tables_corner():
    figures = table(f"<b>{ROO}</b>|2023|2022", "Sales|$612,800|$550,400")
    roo, liquidity = texts(report(under(LIQUIDITY, CASH) + figures + f"<p>{SALES}</p>"))
    assert SALES in roo and SALES not in liquidity


def test_column_headers_of_a_table_of_words_end_no_section():
    headers = "".join(f'<p align="center" style="font-size:9pt"><b>{word}</b></p>' for word in ("Agency", "Grade"))
    more = "We expect to renew the credit facility of $50 million next year."
    markup = report(under(ROO, SALES, tag="u") + under(LIQUIDITY, CASH, tag="u") + f"{headers}<p>{more}</p>")
    assert texts(markup)[1].endswith(more)


def after_signatures(text):
    closing = f"<p><b>Signatures</b></p><p>Signed for the made-up company.</p><pre>{text}</pre>"
    return report("<p>Reported on pages 20-27 of the Annual Report, reprinted below.</p>", closing)


@pytest.mark.parametrize(
    "box",
    [" ------\n|\n| {}", "+------+\n| {} |\n+------+", "********\n* {} *\n********", "|{}|", "======\n{}\n======"],
)
def test_titles_in_a_box(box):
    titles = ["MANAGEMENT'S DISCUSSION OF OPERATIONS", "MANAGEMENT'S DISCUSSION OF FINANCIAL RESOURCES AND LIQUIDITY"]
    roo, liquidity = texts(after_signatures(f"{box}\n\n{SALES} {COSTS}\n\n{box}\n\n{CASH}\n".format(*titles)))
    assert (roo, liquidity) == (f"{titles[0]}\n{SALES} {COSTS}", f"{titles[1]}\n{CASH}")


@pytest.mark.parametrize("title", ["Financial Statements", "Index to Financial Statements", "Contents of Our Accounts"])
@pytest.mark.parametrize("line", ["Cash Flows Statements for the two years ended 2023", "Statements of Cash Flows"])
def test_a_list_of_statements_is_not_liquidity(title, line):
    parts = ["Management's Discussion and Analysis", ROO, f"{SALES} {COSTS}", "Financial Condition", CASH]
    index = [title, line, "Balance Sheets as of December 31, 2023 and 2022", "Notes to Financial Statements"]
    assert texts(after_signatures("\n\n".join([*parts, *index])))[1] == f"Financial Condition\n{CASH}"


def test_the_second_line_of_the_items_title_is_not_the_section():
    markup = report(mda("Overview", ROO, LIQUIDITY)).replace(
        f"Condition and {ROO}", f"Condition and</b></p><p><b>{ROO}"
    )
    assert found(markup)["roo"] == [ROO]


def test_a_close_choice_is_said(tmp_path, run, monkeypatch):
    path = tmp_path / "10-K.html"
    path.write_text(report(mda(ROO, LIQUIDITY)))
    assert "close choice" not in run("parse", path)[1]
    # With no weights, every end is as likely as any other.
    monkeypatch.setattr("findsum.filings.outline.sections.shipped_weights", lambda: {"roo": {}, "liquidity": {}})
    path.write_text(report(mda(ROO, "Northland", LIQUIDITY)))
    doubt = f'it may instead end before "{LIQUIDITY}"'
    assert f"A close choice: {doubt}" in run("parse", path)[1] and doubt in run("parse", path, "--section", "roo")[2]
    assert json.loads(run("parse", path, "--format", "json")[1])["sections"]["roo"]["close_choice"] == doubt


@given(st.lists(st.sampled_from([ROO, LIQUIDITY, "-Revenue", "Cash Flows", "-Northland", "Overview", "2023 vs. 2022"])))
def test_the_sections_never_overlap_and_a_title_always_opens_one(headings):
    filing = read_markup(report(mda(*headings)))
    for name, title in (("roo", ROO), ("liquidity", LIQUIDITY)):
        section = filing.sections[name]
        assert section or title not in headings
        assert "\n".join(one.text for one in filing.segments if one.place == name) == (section.text if section else "")


def test_the_section_model_is_verified_and_loads_without_numpy(tmp_path):
    damaged = tmp_path / "sections.safetensors"
    damaged.write_bytes(DEFAULT.read_bytes().replace(b"end above", b"end abode", 1))
    with pytest.raises(FindsumError, match="damaged"):
        FILE.load(damaged, lambda _, header: header)
    code = "import sys, findsum.filings.outline.sections as s; s.shipped_weights(); assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
