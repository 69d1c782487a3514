"""A section drafted from last year's filing. Every company and figure is made up."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from provenance import assert_grounded
from support import FILLER, headed, read_markup, report, table

import findsum
from findsum.dataset.store import open_dataset

SUMMARIZER = findsum.load_summarizer()
LINES = {
    "Revenue": (100_400, 120_700, 111_300),
    "Cost of revenue": (60_100, 70_400, 72_900),
    "Research and development": (8_800, 9_300, 12_600),
    "Restructuring charges": (0, 0, 27_700),
    "Net income (loss)": (31_500, 41_000, -1_900),
}  # For 2021, 2022 and 2023.
REVENUE = "Revenue increased $20.3 million, or 20.2%, to $120.7 million in 2022 from $100.4 million in 2021"
POLICY = "Cost of revenue consists primarily of the cost of materials, freight and the wages of our workers."


def markup(year, *results, notes=(), lines=LINES, years=2):
    def printed(amount):
        return f"({-amount:,})" if amount < 0 else f"${amount:,}"

    shown = range(year, year - years, -1)
    rows = ("|".join((name, *(printed(own[one - 2024]) for one in shown))) for name, own in lines.items())
    header = "".join(f"|{one}" for one in shown)
    statements = headed("Consolidated Statements of Operations", "(In thousands)", table(header, *rows))
    statements += headed("Notes to Consolidated Financial Statements", *notes) if notes else ""
    mda = headed("Results of Operations", *results or ["Our secret made-up reason for the year was the weather."])
    cover, _, rest = report(mda, statements, FILLER * 20).partition("<p><b>Item 1.")
    return f"{cover.replace('2023', str(year))}<p><b>Item 1.{rest}"


def draft(*results, last_notes=(), notes=(), lines=LINES, **options):
    filing = read_markup(markup(2023, notes=notes, lines=lines))
    previous = read_markup(markup(2022, *results, notes=last_notes, lines=lines))
    summary = SUMMARIZER.summarize(filing, "roo", hide="roo", previous=previous, **options)
    assert_grounded(summary, filing)
    assert "secret" not in summary.markdown
    return summary


@pytest.mark.parametrize(
    ("last", "this"),
    [
        (
            f"{REVENUE}.",
            "Revenue decreased $9.4 million, or 7.8%, to $111.3 million in 2023 from $120.7 million in 2022.",
        ),
        (
            "Revenue was $120.7 million and $100.4 million for the years to December 31, 2022 and 2021, respectively.",
            "Revenue was $111.3 million and $120.7 million for the years to December 31, 2023 and 2022, respectively.",
        ),
        (
            "Revenue was $120.7 million in 2022, an increase of 20% from 2021.",
            "Revenue was $111.3 million in 2023, a decrease of 8% from 2022.",
        ),
        (
            "Research and development expenses rose slightly to $9.3 million in 2022.",
            "Research and development expenses rose to $12.6 million in 2023.",
        ),
        (
            "Net income was $41.0 million in 2022, compared to $31.5 million in 2021.",
            "Net loss was $1.9 million in 2023, compared to net income of $41.0 million in 2022.",
        ),
        (
            "Revenue increased to $120.7 million in 2022, up from $100.4 million in 2021.",
            "Revenue decreased to $111.3 million in 2023, down from $120.7 million in 2022.",
        ),
        (
            "Research and development expenses totaled $9.3 million in 2022 and related principally to our ovens.",
            "Research and development expenses totaled $12.6 million in 2023.",
        ),
        (POLICY, POLICY),
    ],
)
def test_a_sentence_gets_this_years_figures_dates_and_directions(last, this):
    assert this in draft(last).text


@settings(max_examples=8, deadline=None, derandomize=True)
@given(st.integers(10_000, 900_000).filter(lambda amount: abs(amount - 120_700) > 500))
def test_the_direction_follows_the_figures(amount):
    text = draft(f"{REVENUE}.", lines=LINES | {"Revenue": (100_400, 120_700, amount)}).text
    assert re.search(r"Revenue (\w+)", text)[1] == ("increased" if amount > 120_700 else "decreased")


def test_a_reason_and_an_event_become_gaps_with_last_years_words():
    summary = draft(
        f"{REVENUE}, primarily due to <i>our</i> launch in Lisbon.", "In March 2022, a fire closed our mill."
    )
    assert "Revenue decreased" in summary.text and not re.search("Lisbon|fire", summary.text)
    assert [one.kind for one in summary.gaps[:2]] == ["reason", "statement"]
    assert "> **Give this year's reason.** Last year: *… primarily due to our launch in Lisbon.*" in summary.markdown
    assert summary.text[: summary.gaps[0].start].endswith(".")


def test_one_verb_does_not_serve_two_years_that_moved_apart():
    lines = {name: (own[0] - 9_000, *own) for name, own in LINES.items()}
    filings = [
        markup(2023, lines=lines, years=3),
        markup(2022, "Revenue increased by 20.2% in 2022 and by 9.8% in 2021.", lines=lines, years=3),
    ]
    filing, previous = map(read_markup, filings)
    text = SUMMARIZER.summarize(filing, "roo", hide="roo", previous=previous).text
    assert "Revenue decreased 7.8%" in text and "and by" not in text


def test_a_list_of_all_the_parts_is_not_cut_short():
    last = (
        "Revenue was $120.7 million in 2022 and consisted of cost of revenue of $70.4 million, and fees of $7 million."
    )
    text = draft(last).text
    assert "$111.3 million" in text and "consisted" not in text


def test_a_page_of_last_years_report_is_not_cited():
    assert "See the discussion of our ovens" in draft("See the discussion of our ovens for more.").text
    assert "page" not in draft("See the discussion of our ovens on page 49 for more.").text


def test_a_rolled_sentence_does_not_end_in_the_middle_of_a_clause():
    text = draft("Revenue was $120.7 million in 2022, which we primarily attribute to the weather.").text
    assert "$111.3 million" in text and "which we" not in text


def test_nothing_is_said_twice():
    text = draft("The $20.3 million increase in revenue in 2022 was due to Lisbon.", f"{REVENUE}.", POLICY, POLICY).text
    assert text.count("$9.4 million") == text.count(POLICY) == 1


def test_a_cross_reference_to_another_note_is_not_taken_for_its_twin():
    pointer = "See Note {} to the consolidated financial statements in this Annual Report for more information."
    assert "See Note" not in draft(f"{REVENUE}.", pointer.format(7), notes=[pointer.format(13)]).text


def test_a_loan_does_not_get_the_balance_of_another_years_loan():
    balance = "At December 31, {}, ${} million was outstanding under the {} Secured Facility."
    last = balance.format(2022, 30.5, 2019)
    assert "44.5" in draft(f"{REVENUE}.", last, notes=[balance.format(2023, 44.5, 2019)]).text
    assert "44.5" not in draft(f"{REVENUE}.", last, notes=[balance.format(2023, 44.5, 2021)]).text


def test_a_sentence_with_a_former_name_is_dropped():
    last = "Revenue of our Garden Tools segment consists primarily of sales of rakes and spades to retailers."
    assert last in draft(f"{REVENUE}.", last, notes=["Our Garden Tools segment is in Lisbon."]).text
    assert last not in draft(f"{REVENUE}.", last, notes=["We renamed our Garden Tools segment as Outdoors."]).text


@pytest.mark.parametrize(
    ("other", "reason"),
    [
        (
            -100,
            "was primarily due to an increase in purchases of equipment, partially offset by an increase in proceeds",
        ),
        (-9_000, None),  # A line with no name moved it more.
    ],
)
def test_a_net_cash_flow_gets_the_lines_that_moved_it(other, reason):
    flows = {
        "Purchases of equipment": (-4_100, -5_200, -9_700),
        "Proceeds from sale of land": (300, 400, 1_900),
        "Other": (-100, -100, other),
    }
    flows["Net cash used in investing activities"] = tuple(map(sum, zip(*flows.values(), strict=True)))
    operating = {
        "Net income": (5_000, 6_000, 7_000),
        "Depreciation and amortization": (1_000, 1_100, 1_200),
        "Net cash provided by operating activities": (6_000, 7_100, 8_200),
    }
    financing = dict.fromkeys(("Repayments of debt", "Net cash used in financing activities"), (-500, -600, -700))
    flows = operating | flows | financing

    def filing(year, *results):
        page = markup(year, *results, lines=flows).replace("Statements of Operations", "Statements of Cash Flows")
        return read_markup(page.replace("Results of Operations", "Liquidity and Capital Resources"))

    last = "Net cash used in investing activities was $4.9 million in 2022, compared to $3.9 million in 2021."
    previous = filing(2022, f"{last} The increase was primarily due to our new mill in Lisbon.")
    text = SUMMARIZER.summarize(filing(2023), "liquidity", hide="liquidity", previous=previous).text
    assert "compared to $4.9 million in 2022" in text and "Lisbon" not in text
    assert reason in text if reason else "due to" not in text


def test_a_paragraphs_reasons_are_one_gap():
    reasons = "due to our launch in Lisbon. The increase was partially offset by lower prices in Porto."
    assert draft(f"{REVENUE}, {reasons}").gaps[0].previous == f"… {reasons}"


def test_a_figure_with_no_fact_is_a_gap():
    summary = draft(f"{REVENUE}.", "Our backlog was $77.7 million in 2022.")
    assert "backlog" not in summary.text and summary.gaps[0].kind == "figure"


def test_a_figure_that_may_be_either_of_two_facts_is_a_gap():
    def notes(year, *amounts):
        rows = (f"Freight|{one}|4,100" if year == 2023 else "Freight|4,100|3,000" for one in amounts)
        return [headed("Freight", "(In thousands)", table(f"|{year}|{year - 1}", row)) for row in rows]

    sentences, last = (f"{REVENUE}.", "Freight was $4.1 million in 2022."), notes(2022, "", "")
    assert "Freight was $5.2 million" in draft(*sentences, last_notes=last, notes=notes(2023, "5,200", "5,200")).text
    assert "Freight" not in draft(*sentences, last_notes=last, notes=notes(2023, "5,200", "6,300")).text


def test_a_figure_of_the_notes_prose_is_looked_for_in_this_years():
    note = "The Company charges advertising to expense as incurred, and that expense totaled ${} million in {}."
    summary = draft(
        "Advertising expense was $3.4 million in 2022.",
        last_notes=[note.format(3.4, 2022)],
        notes=[note.format(5.6, 2023)],
    )
    assert "Advertising expense was $5.6 million in 2023." in summary.text


def test_what_is_new_and_large_is_added_unless_the_words_run_out():
    assert re.search(r"New this year\nRestructuring charges were \$27.7 million", draft(f"{REVENUE}.").text)
    assert draft(f"{REVENUE}.", words=22).text.endswith("in 2022.")


def test_last_years_text_alone_gives_a_draft():
    filing = read_markup(markup(2023))
    summary = SUMMARIZER.summarize(filing, "roo", hide="roo", previous=f"{REVENUE}, due to our launch in Lisbon.")
    assert "Revenue decreased $9.4 million, or 7.8%, to $111.3 million in 2023 from $120.7 million" in summary.text
    with pytest.raises(findsum.FindsumError, match="read_filing"):
        SUMMARIZER.summarize(filing, "roo", hide="roo", previous="last-year.html")


def test_a_note_tells_only_what_last_year_did_not_say():
    story = "Revenue decreased 7.8% to $111.3 million in 2023, primarily due to lower demand and lower prices."
    old = "In March 2023, we acquired a made-up bakery in Lisbon for $12.0 million in cash."
    new = "We expect the fire at our largest mill to reduce revenue in 2024 by approximately $20 million."
    filing, previous = (
        read_markup(markup(2023, story, old, new)),
        read_markup(markup(2022, old.replace("2023", "2022"))),
    )
    news = SUMMARIZER.summarize(filing, "roo", previous=previous).text.partition("New since last year")[2]
    assert "fire" in news and "bakery" not in news
    assert "New since" not in SUMMARIZER.summarize(filing, "roo").text


@pytest.fixture
def folder(tmp_path):
    results = {
        2022: [f"{REVENUE}, due to our launch in Lisbon.", POLICY],
        2023: ["Revenue decreased $9.4 million, or 7.8%, to $111.3 million in 2023, due to the weather.", POLICY],
    }
    (tmp_path / "filings").mkdir()
    for year, own in results.items():
        (tmp_path / "filings" / f"{year}.html").write_text(markup(year, *own), encoding="utf-8")
    return tmp_path / "filings"


HIDDEN = ("--section", "roo", "--hide", "roo")


def test_the_command_finds_last_years_filing_in_a_folder(folder, run):
    status, out, _ = run("summarize", folder, *HIDDEN, "--previous", "auto", "--format", "json")
    first, second = map(json.loads, out.splitlines())
    assert status == 1 and "year before was not found" in first["error"]
    assert "$111.3 million" in second["text"] and "Lisbon" in second["gaps"][0]["previous"]
    page = folder.parent / "draft.html"
    assert run("summarize", folder / "2023.html", *HIDDEN, "--previous", folder, "--report", page)[0] == 0
    assert "Lisbon" in page.read_text(encoding="utf-8")


def test_a_wrong_previous_filing_is_refused_in_one_line(folder, refusal):
    this, last, other = folder / "2023.html", folder / "2022.html", folder / "other.html"
    name = findsum.read_filing(last).company
    stranger = markup(2022, f"{REVENUE}.", lines={"Revenue": (7, 8, 9), "Net income": (1, 2, 3)})
    other.write_text(stranger.replace(name, "Made-Up Ferries, Inc."), encoding="utf-8")
    assert "by Made-Up Ferries" in refusal("summarize", this, *HIDDEN, "--previous", other)
    assert "give the year before's" in refusal("summarize", this, *HIDDEN, "--previous", this)
    assert "give the year before's" in refusal("summarize", last, "--previous", this)
    assert "needs a ticker or several" in refusal("summarize", this, "--previous", "auto")
    assert "only the grounded model" in refusal("summarize", this, "--previous", last, "--model", "lead")


@pytest.mark.filterwarnings("ignore:too few")
def test_the_second_track(folder, run, refusal):
    built = folder.parent / "built"
    assert run("build", folder, "--output", built, "--workers", "1")[0] == 0
    (split,) = open_dataset(built).splits("roo")
    first, second = sorted(open_dataset(built).rows("roo", split), key=lambda row: row["fiscal_year"])
    assert first["previous_summary"] is None and second["previous_summary"] == first["summary"]
    assert "Lisbon" not in second["document"]

    options = {"dataset": built, "section": "roo", "split": split}
    results = findsum.benchmark(["draft"], baseline="last-year", previous=True, **options)
    assert [row["id"] for row in results["draft"].rows] == [second["id"]]
    assert results["draft"].means["np"] > results["last-year"].means["np"]
    assert "|track:previous|" in results["draft"].signature
    first_track = findsum.score(lambda row: row["previous_summary"] or "None.", **options)
    assert {row["prediction"] for row in first_track.rows} == {"None."} and "track" not in first_track.signature
    assert "needs --previous" in refusal("benchmark", "--dataset", built, "--split", split, "--models", "last-year")

    export = ("export", "--dataset", built, "--section", "roo", "--output", folder.parent / "inputs")
    assert run(*export)[0] == 0
    assert "previous_summary" not in (folder.parent / "inputs" / f"{split}.jsonl").read_text()
    assert run(*export, "--previous")[0] == 0
    record = json.loads((folder.parent / "inputs" / f"{split}.jsonl").read_text())
    assert record["previous_summary"] == first["summary"] and "$111.3 million" in record["draft"]
    assert "Lisbon" not in record["document"]
