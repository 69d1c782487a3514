"""Made-up PDFs, drawn in another order than they are read."""

import matplotlib
import pypdf
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from findsum.filings.pdf.order import Line, blocks_of, in_reading_order
from findsum.filings.uk_reports import Report, read_report
from findsum.models.narrative.base import _from_title


def column(name):
    return "\n".join(f"The {name} works made {count} more kettles." for count in ("one", "two", "three", "four"))


def write(path, pages):
    """Each page is a list of a text's left edge, top, words, and options."""
    with matplotlib.rc_context({"pdf.fonttype": 42}), PdfPages(path) as pdf:
        for number, texts in enumerate(pages, 1):
            figure = Figure(figsize=(9, 11))
            for x, y, text, options in [(0.05, 0.03, f"Made-Up Kettles plc {number}", {}), *texts]:
                figure.text(x, y, text, **{"va": "top", "size": 8} | options)
            pdf.savefig(figure)
    return path


TITLE = (0.05, 0.96, "Chairman's Statement", {"size": 16})
QUOTE = "Our kettles are the best\nthat we have ever made."
PAGES = [
    [(0.68, 0.95, column("third"), {}), (0.36, 0.8, column("second"), {}), (0.05, 0.8, column("first"), {}), TITLE],
    [
        TITLE,
        (0.05, 0.93, "continued", {}),
        (0.05, 0.8, f"{column('fourth')}\nIt also made a few", {}),
        (0.05, 0.6, QUOTE, {"size": 13}),
        (0.5, 0.8, f"pots and pans.\n{column('fifth')}", {}),
        (0.97, 0.8, "Review of the year, in a tab", {"rotation": 90}),
        (0.3, 0.3, "Kettles sold", {}),
        (0.3, 0.2, "0      100      200", {}),
    ],
    [(0.05, 0.96, "Financial Review", {"size": 16}), (0.05, 0.8, column("sixth"), {})],
]


@pytest.mark.parametrize("turn", [0, 90])
def test_a_pdf_reads_as_a_person_reads_it(tmp_path, turn):
    writer = pypdf.PdfWriter(clone_from=write(tmp_path / "a.pdf", PAGES))
    for page in writer.pages:
        page.rotate(turn).transfer_rotation_to_content()
    writer.write(tmp_path / "b.pdf")
    report = read_report(tmp_path / "b.pdf")
    statement = [TITLE[2], *map(column, ("first", "second", "third", "fourth")), "It also made a few"]
    statement += ["pots and pans.", column("fifth"), QUOTE]
    assert report.text == "\n".join([*statement, "Financial Review", column("sixth"), ""])
    assert report.sections == (0, len(" ".join(statement).split()))


def test_a_passage_opens_at_its_statements_title_and_ends_at_a_sentence():
    text = "Contents " * 300 + "Chairman's Statement " + "We made some kettles. " * 500
    report = Report(text, (0,), (0, 300))
    assert _from_title(report, range(900, 1900)) == range(300, 1298)
    assert _from_title(report, range(200, 1100)) == range(200, 1100)


@given(st.lists(st.tuples(st.integers(0, 500), st.integers(0, 200), st.integers(0, 300), st.sampled_from([6, 9, 20]))))
def test_ordering_keeps_each_line_once(places):
    lines = [Line(str(at), x, x + width, y, size, 0.5) for at, (x, width, y, size) in enumerate(places)]
    assert sorted(line for block in in_reading_order(blocks_of(lines)) for line in block.lines) == sorted(lines)


def test_the_cover_the_contents_and_a_charts_words_are_no_text(tmp_path):
    cover = [
        (0.1, 0.8, "Made-Up Kettles plc", {"size": 22}),
        (0.1, 0.5, "Kettles for every home and season.", {"size": 18}),
    ]
    contents = [(0.05, 0.96, "Contents", {"size": 16}), (0.05, 0.8, "Our year 2\nThe Board 4\nAccounts 9", {})]
    bars = [
        (0.08 + 0.1 * at, y, text, {"size": 6})
        for at in range(3)
        for y, text in ((0.69, f"£1.{at}bn"), (0.6, f"FY2{at}"))
    ]
    chart = [(0.05, 0.73, "Revenue, up 9% in three years", {}), *bars, (0.05, 0.575, "Source: our own books", {})]
    heading = (0.05, 0.55, "Outlook", {"weight": "bold"})
    statement = [TITLE, (0.05, 0.8, column("first"), {}), *chart, heading, (0.05, 0.52, column("second"), {})]
    report = read_report(write(tmp_path / "a.pdf", [cover, contents, statement]))
    assert report.text == "\n".join([TITLE[2], column("first"), "Outlook", column("second"), ""])
    assert report.pages == (0, 0, 0)
