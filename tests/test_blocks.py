import html5lib
import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser
from support import FILLER, KETTLES, path_of, read_markup, report, table

import findsum
from findsum.filings.html.blocks import BlockReader
from findsum.filings.parts import Paragraph
from findsum.filings.styles import Look

PIECES = [
    *(
        f"<{slash}{tag}>"
        for tag in ("p", "div", "b", "i", "font", "span", "a", "li", "table", "tr", "td", "h2", "sup")
        for slash in ("", "/")
    ),
    *(
        "<br>",
        "<hr>",
        "<!-- no -->",
        "&amp;",
        "&nbsp;",
        "&#151;",
        "&copy",
        "< ",
        "&",
        "<td colspan=x>",
        " ",
        "one",
        "two",
        "3,4",
    ),
]


def ours(markup):
    def walk(blocks):
        for block in blocks:
            if isinstance(block, Paragraph):
                yield block.text
            else:
                yield from (text for row in block.rows for box in row for text in walk(box.content))

    return "".join("".join(walk(BlockReader().read(LexborHTMLParser(markup).body, Look()))).split())


def html5libs(markup):
    body = html5lib.parse(markup, treebuilder="dom").getElementsByTagName("body")[0]
    tokens = html5lib.getTreeWalker("dom")(body)
    return "".join("".join(token["data"] for token in tokens if token["type"] == "Characters").split())


@given(st.lists(st.sampled_from(PIECES), max_size=40))
def test_text_equals_html5libs_on_malformed_markup(pieces):
    markup = "<!DOCTYPE html><body>" + "".join(pieces)
    assert ours(markup) == html5libs(markup)


@pytest.mark.parametrize(
    "markup",
    [
        "<table>stray<tr><td>a<td>b</table>c",
        "<b>x<p>y</b>z",
        "<table><td><table><td>in</table>out",
        "<p>a<table><p>b<tr><td>c",
    ],
)
def test_text_equals_html5libs_on_known_traps(markup):
    assert ours(markup) == html5libs(markup) != ""


def text_of(business):
    return "\n".join(
        segment.text for segment in read_markup(report(business=business)).segments if segment.place == "item1"
    )


def test_text_nested_thousands_deep_is_kept():
    assert "deep down" in text_of("<p>" + "<span>" * 5000 + "deep down")


def test_tables_nested_past_the_limit_are_refused():
    with pytest.raises(findsum.FindsumError, match="nest deeper"):
        text_of("<table><tr><td>" * 150 + "x")


def test_cover_furniture_and_hidden_xbrl_are_dropped_and_a_broken_paragraph_is_joined():
    filing = findsum.read_filing(path_of(KETTLES))
    text = "\n".join(segment.text for segment in filing.segments)
    assert text.startswith("Item 1. Business")
    assert "demand for kettles from coastal towns" in text
    assert not any(words in text for words in ("Table of Contents", "Form 10-K |", "check mark", KETTLES.cik))


def test_a_raised_digit_does_not_lengthen_a_number():
    assert "sold 120 3 units" in text_of("<p>We sold 120<sup>3</sup> units.</p>")


def test_a_layout_table_is_text():
    filing = read_markup(report(business=table("&#8226;|We sell 3 kinds.", "(1)|A footnote on $5 million.") + FILLER))
    assert not filing.tables
    assert "• We sell 3 kinds.\n(1) A footnote on $5 million." in filing.segments[0].text


def test_an_exhibit_index_is_text():
    assert not read_markup(
        report(statements=table("Exhibit|Description|No.", "10.1|A lease|10.4", "10.2|A loan|10.7"))
    ).tables


def test_control_characters_and_forged_placeholders_do_not_survive():
    text = text_of("<p>Red&#27;[31m text&#8238; replace_table_token_9_th.</p>")
    assert "Red[31m text replace table token 9_th." in text


@pytest.mark.parametrize("blank", ["", "&nbsp;", "<p><span>&#8203;</span></p>", "<p><br></p>", "<span>&emsp;</span>"])
def test_a_blank_cell_takes_its_columns_and_has_no_box(blank):
    markup = f"<table><tr><td>a</td><td colspan=2>{blank}</td><td>b</td></tr></table>"
    (grid,) = BlockReader().read(LexborHTMLParser(markup).body, Look())
    assert [box.start for box in grid.rows[0]] == [0, 3]


def test_a_grid_knows_whether_it_holds_another():
    inner = "<table><tr><td>a</td></tr></table>"
    markup = f"<table><tr><td>{inner}</td></tr></table>{inner}"
    outer, later = BlockReader().read(LexborHTMLParser(markup).body, Look())
    assert (outer.nested, outer.rows[0][0].content[0].nested, later.nested) == (True, False, False)
