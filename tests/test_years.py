import json

import pytest
from support import FILINGS

import findsum
from findsum.cli import main
from findsum.dataset.store import open_dataset
from findsum.dataset.years import _years_filed

pytestmark = pytest.mark.filterwarnings("ignore:too few companies", "ignore:.*have no ids")


@pytest.fixture(scope="module")
def two_years(dataset, tmp_path_factory):
    """A dataset whose two test rows were filed in 2024 and 2025."""
    folder = tmp_path_factory.mktemp("years")
    for source, year in zip(open_dataset(dataset).column("roo", "test", "source"), ("24", "25"), strict=True):
        (path := folder / "in" / source.replace("-24-", f"-{year}-")).parent.mkdir(parents=True)
        path.write_bytes((FILINGS / source).read_bytes().replace(b"-24-0", f"-{year}-0".encode()))
    assert main(["build", str(folder / "in"), "--output", str(folder / "out"), "--workers", "1"]) == 0
    return folder / "out"


@pytest.mark.parametrize(
    ("accession", "period_end", "years"),
    [
        ("0000000001-24-000001", "2020-12-31", (2024, 2024)),
        ("0000000001-97-000001", None, (1997, 1997)),
        (None, "2023-12-30", (2024, 2024)),
        (None, "2023-09-30", (2023, 2023)),
        (None, "2023-10-31", (2023, 2024)),
        (None, None, (1993, 9999)),
    ],
)
def test_the_years_in_which_a_report_may_have_been_filed(accession, period_end, years):
    assert _years_filed(accession, period_end) == years


def test_export_and_benchmark_keep_to_the_same_rows(two_years, tmp_path, run, refusal):
    options = ("--dataset", two_years, "--section", "roo", "--years")
    _, newer = open_dataset(two_years).column("roo", "test", "id")
    assert run("export", *options, "2025-", "--input", "text", "--output", tmp_path)[0] == 0
    (record,) = map(json.loads, (tmp_path / "test.jsonl").read_text().splitlines())
    (mine := tmp_path / "mine.json").write_text(json.dumps([record["summary"]]))
    table = json.loads(run("benchmark", *options, "2025-", "--models", mine, "--format", "json")[1])
    assert record["id"] == newer and table["sections"]["roo"]["rows"] == 1 and "|years:2025-|" in table["signature"]
    assert table["sections"]["roo"]["models"][str(mine)]["scores"]["rouge2"]["mean"] == 100
    assert "no row is known to be filed in 2030" in refusal("benchmark", *options, "2030")
    assert "years:2025-2025 in its train split" in refusal("benchmark", *options, "2025", "--split", "train")


def test_predictions_may_be_of_the_whole_split(two_years):
    ids, summaries = (open_dataset(two_years).column("roo", "test", name) for name in ("id", "summary"))
    scores = findsum.score(dict(zip(ids, summaries, strict=True)), two_years, section="roo", years="2025")
    assert [row["id"] for row in scores.rows] == ids[1:] and scores.means["rouge2"] == 100
    with pytest.raises(findsum.FindsumError, match="whole summaries or segments"):
        findsum.score(summaries, two_years, section="roo", years="2025")
