"""The headings under which a source is cited. The companies are made up."""

import pytest
from support import FILLER, headed, income, read_markup, report, table

from findsum.report.shelf import Shelf

FIGURES = table("|2023|2022", "Steel|$12|$11", "Lids|7|6")
EARNINGS = income("Revenue|$5,100|$4,200", "Operating income|1,100|1,000", "Net income|900|800")
SEGMENTS = table(
    "(In thousands)|2023|2022", "Revenue:||", "  NA Kettles segment|$3,000|$2,500", "  Lids segment|2,100|1,700",
    "Total revenue|5,100|4,200",
)  # fmt: skip


def places(mda="", notes=""):
    """Each table's title, and each paragraph's headings by its text."""
    filing = read_markup(report(mda, EARNINGS + headed("Notes to Consolidated Financial Statements", notes or FILLER)))
    outline = Shelf([], "report").add("", "", filing).outline
    paragraphs = (one for segment in filing.segments for one in outline.paragraphs(segment.id))
    titles = [outline.title(one.id)[1:] for one in filing.tables if one.place != "statements"]
    return titles, {one.text: one.headings[1:] for one in paragraphs}


@pytest.mark.parametrize("numbering", ["Note {}. ", "NOTE {} — ", "{}. ", "({}) "])
def test_a_tables_footnote_is_no_heading_and_a_note_holds_all_up_to_the_next(numbering):
    def note(number, title, *content):
        return headed(numbering.format(number) + title, FILLER, *content)

    footnote = "<p><b>(3) Includes Spare Parts</b></p>"
    subheading = "<p style='font-size:14pt'><b>Maturities</b></p>"
    notes = note(1, "Policies") + note(
        2, "Inventories", FIGURES, footnote, "Most of the lids sold slowly this year.", FIGURES
    )
    notes += note(
        3,
        "Debt",
        subheading,
        FIGURES,
        headed(f"{numbering.format(3)}Debt (Continued)", "None of the debt is secured by our assets."),
    )
    titles, paragraphs = places(notes=notes + note(4, "Leases"))
    inventories, debt = f"{numbering.format(2)}Inventories", f"{numbering.format(3)}Debt"
    assert titles == [(inventories,), (inventories, "table 2 of 2"), (debt, "Maturities")]
    assert paragraphs["Most of the lids sold slowly this year."] == (inventories,)
    assert paragraphs["None of the debt is secured by our assets."] == (debt, "Maturities")


def test_footnotes_with_bare_digits_or_below_a_remark_are_no_headings():
    footnotes = "<p>All of these amounts are stated at their cost.</p><p>1 MUK = Made-Up Kettles</p><p>2 MUL = Lids</p>"
    titles, _ = places(notes=headed("Note 1. Debt", FILLER, FIGURES, footnotes, FIGURES))
    assert titles == [("Note 1. Debt",), ("Note 1. Debt", "table 2 of 2")]


def test_numbered_headings_stay_headings_after_a_table():
    mda = headed("Results of Operations", FILLER)
    mda += "".join(f"<p><b><i>({at}) {name}</i></b></p>{FILLER}{FIGURES}" for at, name in ((1, "Sales"), (2, "Costs")))
    assert [one[-1] for one in places(mda)[0]] == ["(1) Sales", "(2) Costs"]


@pytest.mark.parametrize("line_style", ["<i>{}</i>", "<b><i>{}</i></b>"])
def test_a_quote_and_a_table_are_cited_under_their_own_segment(line_style):
    def segment(name):
        lines = (
            f"<p>{line_style.format(line)}</p><p>{line} of {name} rose with the demand for them.</p>"
            for line in ("Revenue", "Gross Profit")
        )
        return f"<p><b><i>{name} Segment</i></b></p>{FILLER}{''.join(lines)}{FIGURES}"

    titles, paragraphs = places(headed("Results of Operations", SEGMENTS, segment("NA Kettles"), segment("Lids")))
    assert paragraphs["Gross Profit of Lids rose with the demand for them."] == (
        "Results of Operations",
        "Lids Segment",
        "Gross Profit",
    )
    assert [one[1:] for one in titles[1:]] == [("NA Kettles Segment", "Gross Profit"), ("Lids Segment", "Gross Profit")]


def test_a_table_that_names_its_own_segment_is_not_cited_under_the_one_before():
    lids = table("|Lids*2", "|2023|2022", "Units sold|12|11", "Returns|7|6")
    mda = headed("Results of Operations", SEGMENTS, "<p><b><i>NA Kettles Segment</i></b></p>", FILLER, lids)
    assert places(mda)[0][1] == ("Results of Operations", "Lids")


@pytest.mark.parametrize("described", ["<p><i>{}:</i> {}</p>", "<p><i>{}</i></p><p>{}</p>"])
def test_the_tables_of_a_segment_note_are_not_the_last_segment_described(described):
    words = "This segment makes its made-up goods and sells them to made-up shops."
    segments = "".join(described.format(name, words) for name in ("NA Kettles", "Lids"))
    after = "One customer made up a tenth of all our sales."
    titles, paragraphs = places(notes=headed("Note 9. Segments", FILLER, segments, SEGMENTS, after, FIGURES))
    assert titles == [("Note 9. Segments",), ("Note 9. Segments", "table 2 of 2")]
    assert (paragraphs[words], paragraphs[after]) == (("Note 9. Segments", "Lids"), ("Note 9. Segments",))
