"""Reference summaries: what they keep of a section, and where they end."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import FILLER, ROOT, read_markup, report, table

from findsum.dataset.example import reference_segments
from findsum.dataset.rows import make_row
from findsum.dataset.store import open_dataset
from findsum.metrics.scoring import signature

TITLE = "Results of Operations"
SALES = "Sales of the made-up kettles increased 4% to $9.5 million, mainly because more people in the north drank tea."
COSTS = "Costs decreased 2% to $7.1 million, mainly because the made-up company paid less for its copper and its coal."
FIGURES = table("|2023|2022", "Sales|$9,500|$9,100")


def row_of(*parts):
    body = "".join(part if part[0] == "<" else f"<p>{part}</p>" for part in parts)
    return make_row(read_markup(report(f"<p><b>{TITLE}</b></p>{body}", business=FILLER * 20)), "roo")


@pytest.mark.parametrize(
    "of_table",
    [
        ["The following table shows our sales.", FIGURES],
        ["Sales were as follows (in thousands):", FIGURES],
        ["Sales by region were:", "<p><b>Sales by Region</b></p>", "(In thousands)", FIGURES],
        ["<p><b>Year Ended December 31,</b></p>", FIGURES],
        [FIGURES, "(1) Includes $0.2 million of lids.", "(2) Before returns."],
        [FIGURES, "__________", "* Includes lids.", "NM - Not meaningful."],
        [FIGURES, "(a)", "Includes $0.2 million of lids."],
        [FIGURES, "Amounts may not sum due to rounding."],
        [FIGURES, "The table above leaves out lids."],
        ["The chart below shows the trend."],
    ],
)
def test_what_belongs_to_a_table_goes_with_it(of_table):
    assert row_of(SALES, *of_table, COSTS)["reference_segments"] == [f"{TITLE}\n{SALES}", COSTS]


def test_only_the_last_sentence_of_a_paragraph_leads_into_its_table():
    assert row_of(SALES, f"{COSTS} They were as follows:", FIGURES)["reference_segments"][1] == COSTS


@pytest.mark.parametrize("costs", [f"<p><i>Costs</i></p><p>{COSTS}</p>", f"<p><i>Costs</i> – {COSTS}</p>"])
def test_a_heading_keeps_its_line_and_its_text(costs):
    assert row_of(SALES, costs, "<p><i>Taxes</i></p>", FIGURES)["reference_segments"][1] == f"Costs\n{COSTS}"


def test_a_list_keeps_its_lead_in():
    listed = ["Costs fell because of:", "(1) cheaper copper; and", "(2) cheaper coal."]
    assert row_of(f"{SALES[:-1]}, and {COSTS}", *listed)["reference_segments"][1] == "\n".join(listed)


def test_half_an_amount_is_joined_to_the_rest():
    target = f"{SALES}\nThey were offset by $4\n.2 million of returns."
    assert reference_segments(target, "roo")[1] == "They were offset by $4.2 million of returns."


@pytest.mark.parametrize(
    "parts",
    [
        [FIGURES, f"(1) {SALES}", f"(2) {COSTS}"],
        [
            "The following discussion should be read in conjunction with the made-up statements and their notes.",
            "For a discussion of the increase in 2022, see Item 7 of our Form 10-K for that year, on our website.",
        ],
    ],
)
def test_a_row_with_no_discussion_is_dropped(parts):
    assert row_of(*parts) == "no_discussion"


LINES = [SALES, COSTS * 9, "Net Sales", "Costs were as follows:", "replace_table_token_0_th", "• lower copper;", "(1)"]


@given(st.lists(st.sampled_from(LINES), max_size=40))
def test_every_segment_ends_at_a_sentence_within_the_budget(lines):
    segments = reference_segments("\n".join(lines), "roo")
    assert all(segment.endswith(("tea.", "coal.")) for segment in segments)
    assert len(" ".join(segments).split()) <= 700 and "replace_table" not in "".join(segments)


def test_the_signature_names_the_references_of_each_format(dataset):
    assert "|references:v2|" in signature(False, open_dataset(dataset))
    old = open_dataset(ROOT / "tests" / "released" / "dataset")
    pair = next(old.pairs("roo", "test"))
    assert "|references:v1|" in signature(False, old) and pair.reference == " ".join(pair.reference_segments)


def test_a_row_says_that_its_section_was_a_close_choice():
    assert row_of(SALES, COSTS)["close_choice"] is None
    unheaded = read_markup(report(f"<p>{SALES}</p><p>{SALES}</p>", business=FILLER * 20))
    assert "no heading" in make_row(unheaded, "roo")["close_choice"]
