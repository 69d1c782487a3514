import contextlib
import gzip
import json
import re
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import pytest
from fake_edgar import STALL, Edgar, State, accession, submission
from hypothesis import given
from hypothesis import strategies as st
from loopback import serving
from support import FERRIES, KETTLES

import findsum
from findsum.cli.mcp_server.folders import Folders
from findsum.dataset.store import open_dataset
from findsum.edgar import gateway
from findsum.edgar.download import download
from findsum.edgar.wanted import Wanted, make_wanted

IDENTITY = "Made-Up Co. desk@example.com"
LATEST = accession(KETTLES, 2024)
REAL_PAUSE = gateway.PAUSE


@pytest.fixture(autouse=True)
def edgar(monkeypatch, tmp_path):
    """The real library, aimed at a loopback EDGAR."""
    with serving(Edgar, State()) as state:
        urls = {
            "_sec_gateway.URL_CIK_MAPPING": "/tickers",
            "_orchestrator.URL_SUBMISSIONS": "/submissions/{submission}",
            "_orchestrator.URL_FILING": "/data/{cik}/{acc_num_no_dash}/{document}",
        }
        for name, path in urls.items():
            monkeypatch.setattr(f"sec_edgar_downloader.{name}", state.address + path)
        for name, value in {"PAUSE": 0, "BACKOFF": 0, "TIMEOUT": STALL / 2}.items():
            monkeypatch.setattr(gateway, name, value)
        monkeypatch.setenv("EDGAR_IDENTITY", IDENTITY)
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        monkeypatch.chdir(tmp_path)
        yield state


def saved(folder="sec-edgar-filings"):
    return {path.parent.name: gzip.decompress(path.read_bytes()) for path in Path(folder).rglob("*") if path.is_file()}


def test_every_annual_report_on_every_page_is_fetched_once(edgar, run):
    assert run("download", "ketl", KETTLES.cik)[:2] == (
        0,
        "Filings in sec-edgar-filings: 3 fetched, 0 already there, 0 failed.\n",
    )
    assert saved() == {accession(KETTLES, year): submission(KETTLES, year) for year in (2024, 2021, 2001)}
    assert {agent for *_, agent in edgar.requests} == {IDENTITY}
    edgar.requests.clear()
    assert "0 fetched, 3 already there" in run("download", "KETL")[1]
    assert not any(path.endswith(".txt") for _, path, _ in edgar.requests)


def test_years_and_a_seeded_sample(run):
    def sample(seed, folder):
        assert run("download", "--sample", 2, "--seed", seed, "--years", "2020-2022", "--output", folder)[0] == 0
        return set(saved(folder))

    samples = [sample(seed, f"seed{seed}") for seed in range(4)]
    assert all(len(one) == 2 and all("-21-" in name for name in one) for one in samples)
    assert sample(0, "again") == samples[0] and len(set(map(frozenset, samples))) > 1


@pytest.mark.parametrize("part", ["tickers", "older", LATEST])
@pytest.mark.parametrize("fault", [(429, 0), 503, "stall", "silent", "cut", "short"])
def test_a_passing_fault_is_retried(edgar, run, part, fault):
    edgar.faults[part] = [fault]
    assert run("download", "KETL")[0] == 0
    assert not edgar.faults[part] and saved()[LATEST] == submission(KETTLES, 2024) and len(saved()) == 3


def test_the_pace_and_retry_after_are_kept(edgar, run, monkeypatch):
    monkeypatch.setattr(gateway, "PAUSE", REAL_PAUSE)
    edgar.faults[LATEST] = [(429, 1)]
    run("download", "KETL", "--years", "2024")
    times = [moment for moment, *_ in edgar.requests]
    assert min(later - earlier for earlier, later in pairwise(times)) > 0.1
    assert times[-1] - times[-2] >= 1


@pytest.mark.parametrize(("fault", "cause"), [("cut", "connection"), ("short", "cut off"), (500, "500"), (404, "404")])
def test_a_failed_filing_is_named_leaves_no_file_and_is_fetched_on_a_rerun(edgar, run, fault, cause):
    edgar.faults[LATEST] = [fault] * 5
    status, _, error = run("download", "KETL")
    assert status == 1 and LATEST in error and cause in error
    assert len(saved()) == 2 and LATEST not in saved()
    edgar.faults.clear()
    assert "1 fetched, 2 already there" in run("download", "KETL")[1]


@pytest.mark.parametrize("block", [429, "blocked by 403"])
def test_a_block_stops_this_run_and_the_next_until_it_is_over(edgar, run, refusal, monkeypatch, block):
    edgar.faults[accession(KETTLES, 2021)] = [block]
    assert "wait 10 min" in refusal("download", "KETL", "FERY")
    assert edgar.requests[-1][1].endswith(f"{accession(KETTLES, 2021)}.txt") and list(saved()) == [LATEST]
    edgar.requests.clear()
    assert "extends the block" in refusal("summarize", "FERY") and not edgar.requests
    edgar.blocked_until = 0
    monkeypatch.setattr(gateway, "BLOCK", 0)
    assert "2 fetched, 1 already there" in run("download", "KETL")[1]


def test_a_run_that_is_too_fast_is_blocked_and_sends_nothing_more(edgar, refusal):
    edgar.most_a_second = 1
    assert "wait 10 min" in refusal("build", "KETL", "FERY")
    assert len(edgar.requests) == 2 and not Path("findsum").exists()


def test_downloads_side_by_side_share_one_pace(edgar, monkeypatch):
    monkeypatch.setattr(gateway, "PAUSE", REAL_PAUSE)
    edgar.most_a_second = 10
    listed = [(one.cik, accession(one, year)) for one in (KETTLES, FERRIES) for year in (2024, 2021, 2001)]
    wanted = [Wanted(filings=tuple(listed))] * 3
    with ThreadPoolExecutor(3) as pool:
        done = pool.map(download, wanted, map(Path, "abc"), [IDENTITY] * 3, [pytest.fail] * 3)
    assert [one.fetched for one in done] == [6, 6, 6] and not edgar.blocked_until


def test_a_submission_with_no_wrapper_is_fetched_once_unless_it_is_cut(edgar, run):
    old = accession(KETTLES, 2001)
    edgar.faults[old] = ["short"]
    assert run("download", "KETL", "--years", "2001")[0] == 0
    assert b"SEC-DOCUMENT" not in saved()[old] and saved()[old] == submission(KETTLES, 2001)
    assert sum(old in path for _, path, _ in edgar.requests) == 2


@pytest.mark.parametrize("form", ["10-Q", "10q"])
def test_quarterly_reports_are_fetched_when_asked_for(edgar, run, refusal, form):
    quarter = accession(KETTLES, 2023)
    assert run("summarize", "KETL", "--form", form)[0] == 0
    assert [path.rpartition("/")[2] for _, path, _ in edgar.requests if path.endswith(".txt")] == [f"{quarter}.txt"]
    assert run("download", "KETL", "--form", form)[0] == 0
    assert list(saved(f"sec-edgar-filings/{KETTLES.cik}/10-Q")) == list(saved()) == [quarter]
    assert "filed no 10-Q" in refusal("download", "NONE", "--form", form)


@pytest.mark.parametrize(("years", "older_pages"), [("2022-2024", 0), ("2021", 1), ("2001", 1), ("1995-2000", 0)])
def test_only_the_pages_that_cover_the_years_are_fetched(edgar, run, years, older_pages):
    run("download", "KETL", "--years", years)
    assert sum("older" in path for _, path, _ in edgar.requests) == older_pages


@pytest.mark.parametrize(("newest", "earlier"), [("10-KT", "10-K"), ("10-K", "10-KT"), ("10-K405", "10-K")])
def test_the_latest_annual_report_may_be_on_any_of_its_forms(edgar, run, newest, earlier):
    edgar.forms |= {2024: newest, 2023: earlier}
    assert run("facts", "KETL")[0] == 0
    assert [path.rpartition("/")[2] for _, path, _ in edgar.requests][2:] == [f"{LATEST}.txt"]


@pytest.mark.parametrize(("listed", "named"), [("10KSB", "10-KSB"), ("10-KSB", "10-KSB"), ("20-F", "20-F")])
def test_a_form_that_was_filed_in_place_of_a_10k_is_named(edgar, refusal, listed, named):
    edgar.forms[2001] = listed
    assert f"no 10-K in those years, only Form {named}," in refusal("download", "KETL", "--years", "2000-2005")
    assert "only" not in refusal("download", "KETL", "--years", "2010")


def test_the_librarys_own_files_count_only_if_whole(run):
    for year, length in ((2024, None), (2021, 5000)):
        folder = Path("sec-edgar-filings", KETTLES.cik, "10-K", accession(KETTLES, year))
        folder.mkdir(parents=True)
        (folder / "full-submission.txt").write_bytes(submission(KETTLES, year)[:length])
    assert "1 fetched, 1 already there" in run("download", "KETL", "--years", "2021-2024")[1]


def test_refusals(edgar, refusal, monkeypatch):
    assert "no such ticker" in refusal("download", "GONE")
    assert "filed no 10-K" in refusal("download", "NONE")
    assert "not a year" in refusal("download", "KETL", "--years", "2024-2020")
    edgar.faults["tickers"] = [403, (429, 7200)]
    assert "name and e-mail address" in refusal("download", "KETL")
    assert "pause of 120 minutes" in refusal("download", "KETL")
    edgar.requests.clear()
    monkeypatch.delenv("EDGAR_IDENTITY")
    assert "asks who you are" in refusal("download", "KETL")
    for identity in ("Made-Up Co.", "desk@example.com", "Co desk@example.com\r\nX: y"):
        assert "a name and then an e-mail" in refusal("download", "KETL", "--identity", identity)
    assert not edgar.requests


def test_a_dataset_lists_the_accessions_that_build_it_again(run):
    assert run("build", "KETL", "FERY", "--years", "2024")[0] == 0
    assert run("build", "--list", "findsum/accessions.csv", "--filings", "other", "--output", "again")[0] == 0
    assert saved("other") == saved() and len(saved()) == 2
    assert Path("again/README.md").read_text() == Path("findsum/README.md").read_text()
    assert open_dataset(Path("again")).column("roo", "train", "company_id") == [KETTLES.cik, FERRIES.cik]


def test_a_filing_with_no_accession_is_listed_and_found_by_its_period(run):
    text = submission(KETTLES, 2024).decode()
    Path("known.txt").write_text(re.sub(rf".*{LATEST}.*\n", "", text))
    Path("nameless.txt").write_text(re.sub(rf".*{FERRIES.cik}.*\n", "", submission(FERRIES, 2024).decode()))
    said = run("build", "known.txt", "nameless.txt", "--workers", 1)[1]
    for text in (said, Path("findsum/README.md").read_text()):
        assert "2 have no known accession. `build --list` cannot fetch 1," in text
    nameless, known = (line.split(",") for line in Path("findsum/accessions.csv").read_text().splitlines()[1:])
    assert known[:3] == [KETTLES.cik, "", "2023-12-31"]
    status, _, error = run("build", "--list", "findsum/accessions.csv", "--output", "again", "--workers", 1)
    assert status == 1 and f"the row {nameless[3]}:" in error and list(saved()) == [LATEST]


def test_the_builder_downloads(tmp_path):
    from findsum.findsum import Findsum

    builder = Findsum(config_name="roo", data_dir="in", companies=["FERY"], years="2024", cache_dir=str(tmp_path))
    builder.download_and_prepare()
    assert list(builder.as_dataset("train")["company"]) == [FERRIES.name]


def test_summarize_takes_a_ticker(edgar, run):
    status, out, _ = run("summarize", "KETL", "--section", "roo", "--format", "json")
    assert status == 0 and "$819.3 million" in json.loads(out)["text"]
    assert [path.rpartition("/")[2] for _, path, _ in edgar.requests if path.endswith(".txt")] == [f"{LATEST}.txt"]


def test_the_mcp_server_fetches_by_ticker_only_with_an_identity(edgar, tmp_path):
    (folder := tmp_path / "served").mkdir()
    with pytest.raises(findsum.FindsumError, match="needs EDGAR_IDENTITY"):
        Folders([folder], None).read("KETL")
    assert not edgar.requests
    filings = [Folders([folder], IDENTITY).read(name) for name in ("KETL", "KETL 10-Q")]
    assert [one.accession for one in filings] == [LATEST, accession(KETTLES, 2023)] and not any(folder.iterdir())


LISTS = {
    "lines": "KETL\nSEED-B\n",
    "typed": "# mine\r\n ketl, $seed.b \r\n\r\n",
    "exchanges": "NYSE: KETL\nNASDAQ:SEED/B",
    "spreadsheet": 'Name,Ticker\r\n"Kettles,\r\nInc.",KETL\r\nSeeds,SEED.B\r\n,\r\n',
    "semicolons": "sep=;\nSymbol;Name\nKETL;Kettles\nSEED-B;Seeds\n",
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("kind", LISTS)
def test_a_list_as_people_save_one(tmp_path, kind, encoding):
    (tmp_path / "list").write_bytes(LISTS[kind].encode(encoding))
    assert make_wanted([], tmp_path / "list", None, 0, None).companies == ("KETL", "SEED-B")


def test_a_list_of_names_is_not_taken_for_tickers(tmp_path, refusal):
    (tmp_path / "list").write_text("KETL\nFERY Ferry Lines\n")
    assert "line 2: it seems to hold a name" in refusal("download", "--list", "list")


@given(
    st.lists(st.sampled_from(["cik", "ticker", "accession", "AB", "12", LATEST, "../x", *',;\t\r\n"#. '])).map("".join)
)
def test_any_list_gives_safe_names_or_one_line(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "fuzzed.csv"
    path.write_text(text)
    with contextlib.suppress(findsum.FindsumError):
        wanted = make_wanted([], path, None, 0, None)
        names = [*wanted.companies, *(part for pair in wanted.filings for part in pair)]
        assert names and all(name.replace("-", "").isalnum() for name in names)


def test_previous_auto_fetches_a_tickers_two_latest_reports(edgar, run):
    _, _, error = run("summarize", "KETL", "--section", "roo", "--previous", "auto")
    assert len({path for _, path, _ in edgar.requests if path.endswith(".txt")}) == 2
    assert "year before was not found" in error  # The fake serves the same report for each year.
