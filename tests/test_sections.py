import re

import pytest
from madeup import COMPANIES
from support import FILLER, path_of, read_markup, report

import findsum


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
