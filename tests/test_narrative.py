import json
import textwrap

import fast_rouge
import matplotlib
import numpy as np
import pypdf
import pytest
from hypothesis import given
from hypothesis import strategies as st
from madeup.uk import sections, write_fns
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

import findsum
from findsum.dataset.fns import Gold, open_fns, overlap_score
from findsum.filings.uk_reports import Report
from findsum.metrics.narrative_scores import score_narrative
from findsum.metrics.span_overlap import span_rouge2
from findsum.models.narrative.copying import closest_match, sixty_sentences
from findsum.models.narrative.ranker import DEFAULT

PARTS = sections(7)
TEXT = " ".join(PARTS.values())
RANKER = findsum.load_extractor()


def write_pdf(path, pages):
    with matplotlib.rc_context({"pdf.fonttype": 42}), PdfPages(path) as pdf:
        for text in pages:
            figure = Figure(figsize=(8, 20))
            figure.text(0.05, 0.98, text, va="top", size=9)
            pdf.savefig(figure)
    return path


def gold(text, start=0):
    return Gold(1, text.split(), start, True, True)


@pytest.fixture(scope="module")
def pdf(tmp_path_factory):
    """The report as a PDF, under a name that does not say so."""
    return write_pdf(tmp_path_factory.mktemp("pdf") / "report", PARTS.values())


@pytest.fixture
def report(tmp_path):
    (tmp_path / "17.txt").write_text(TEXT, encoding="utf-8")
    return tmp_path / "17.txt"


def test_the_default_copies_the_narrative_and_says_where_it_is(report, run):
    found = RANKER.extract(report)
    assert PARTS["chairman"] in found.text and found.text in TEXT and len(found.text.split()) <= 1000
    assert found.text.split() == TEXT.split()[found.words[0] - 1 : found.words[1]]
    assert found.text in "\n".join(TEXT.split("\n")[found.lines[0] - 1 : found.lines[1]])
    assert run("narrative", report)[1].startswith(f"{report}: lines {found.lines[0]} to {found.lines[1]}, ")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_a_report_saved_another_way_gives_the_same(report, encoding, ending):
    report.with_name("other").write_bytes(TEXT.replace("\n", ending).encode(encoding))
    assert RANKER.extract(report.with_name("other")) == RANKER.extract(report)


def test_a_pdf_gives_the_same_words_with_their_pages(report, pdf):
    found = RANKER.extract(pdf)
    assert found.text.split() == RANKER.extract(report).text.split()
    assert found.pages[0] <= 3 <= found.pages[1]


def test_files_that_cannot_be_read_get_one_line(pdf, tmp_path, refusal):
    locked = pypdf.PdfWriter(clone_from=pdf)
    locked.encrypt("secret")
    locked.write(tmp_path / "b.pdf")
    pypdf.PdfWriter().write(tmp_path / "c.pdf")
    write_pdf(tmp_path / "d.pdf", ["", "1"])
    (tmp_path / "e.pdf").write_bytes(pdf.read_bytes()[:300])
    (tmp_path / "f.pdf").touch()
    (tmp_path / "g.pdf").write_text("<html>Not found</html>")
    causes = ("is encrypted", "has no page", "run OCR", "is damaged", "is empty", "is markup", "No such file")
    for name, cause in zip("bcdefgh", causes, strict=True):
        assert cause in refusal("narrative", tmp_path / f"{name}.pdf")


def test_submission_files(report, tmp_path, run, refusal):
    for _ in range(2):
        status, out, _ = run("narrative", report, "gone.txt", "--submission", tmp_path / "out", "--format", "json")
    first, second = map(json.loads, out.splitlines())
    assert status == 1 and "error" in second
    assert (tmp_path / "out" / "17_findsum.txt").read_text("utf-8") == first["text"] + "\n"
    assert "did not make" in refusal("narrative", report, "--submission", tmp_path)
    assert "rename one" in refusal("narrative", report, "17.pdf", "--submission", tmp_path / "out")


@given(
    st.lists(st.sampled_from(["Highlights", "word", "£1m", "end.", "\n", "\x00", "ﬁ", "—", "lower " * 300])).map(
        " ".join
    )
)
def test_any_text_gives_a_span_within_it(text):
    if words := text.split():
        span = RANKER._span(Report(text))
        assert 0 <= span.start < span.stop <= min(len(words), span.start + 1000)


def test_fit_then_benchmark(tmp_path, run, refusal):
    fns, output = write_fns(tmp_path / "fns", 16, 3), tmp_path / "ranker.safetensors"
    assert run("fit", "narrative", "--dataset", fns, "--output", output)[0] == 0
    models = ("lead", "lexrank", "textrank", "oracle", output)
    out = run("benchmark", "narrative", "--dataset", fns, "--models", *models, "--format", "json")[1]
    lead, lexrank, _, oracle, fitted = (scores for scores in json.loads(out)["models"].values())
    assert oracle["rouge2"]["mean"] >= fitted["rouge2"]["mean"] > lead["rouge2"]["mean"]
    assert (lead["near_start"]["mean"], fitted["near_start"]["mean"]) == (0, 100) and "exact_start" not in lexrank
    assert "R-SU4 recall" in run("benchmark", "narrative", "--dataset", fns / "validation", "--limit", 1)[1]
    assert "no FNS training data" in refusal("fit", "narrative", "--dataset", tmp_path)
    assert "did not make" in refusal("fit", "narrative", "--dataset", fns, "--output", next(fns.rglob("*.txt")))


def test_a_damaged_or_newer_ranker_gets_one_line(report, tmp_path, refusal):
    data, path = DEFAULT.read_bytes(), tmp_path / "ranker.safetensors"
    for changed, cause in ((data[:-1] + b"?", "damaged"), (data.replace(b'format\\": ', b'format\\":9'), "upgrade")):
        path.write_bytes(changed)
        assert cause in refusal("narrative", report, "--model", path).partition("safetensors: ")[2]


def test_gold_summaries_are_located_though_the_report_is_cut(tmp_path):
    folder = write_fns(tmp_path, 1, 0) / "training"
    words = (folder / "annual_reports/0.txt").read_text("utf-8").split()
    for number, own in {1: [*words[-90:], "more"], 2: words[10:60], 3: words[10:40] + words[70:90]}.items():
        (folder / f"gold_summaries/0_{number}.txt").write_text("\r\n".join(own), encoding="utf-8")
    assert [(one.start, one.continuous, one.whole) for one in open_fns(tmp_path, "training").read("0").golds] == [
        (len(words) - 90, True, False),
        (10, True, True),
        (10, False, False),
    ]


def test_the_papers_overlap_score():
    golds = [gold("a b c d"), gold("a b x"), gold("a y")]
    assert [overlap_score(one, golds) for one in golds] == [3 / 4, 3 / 3, 2 / 2]


def test_the_closest_match_survives_changed_and_dropped_words():
    words = TEXT.split()
    start = len(f"{PARTS['contents']} {PARTS['highlights']}".split())
    opening = words[start : start + 40]
    assert closest_match(words, " ".join(opening)) == start
    assert closest_match(words, " ".join(["Chair's", *opening[1:9], *opening[11:], "zebra"])) == start
    assert closest_match(words, "zebra") == closest_match(words, "") == 0


def test_sixty_sentences_and_no_more_than_a_thousand_words():
    assert sixty_sentences(("Sales rose by 1.5 per cent. " * 200).split(), 6) == range(6, 6 + 60 * 6)
    assert sixty_sentences(textwrap.wrap("word " * 2000, 4), 500) == range(500, 1500)


def test_scores_by_hand():
    scores = score_narrative("a b c", 49, [gold("a c d", 0), gold("x", 500)])
    # Each text has three words and three pairs. They share "a", "c" and "a c".
    assert (scores["rougeSU4"], scores["rouge2"], scores["rouge1"]) == pytest.approx((25, 0, 100 / 3))
    assert (scores["exact_start"], scores["near_start"], scores["words"]) == (0, 100, 3)
    far = score_narrative("a 1 2 3 4 5 b", None, [gold("a b")])
    assert far["rougeSU4_recall"] == pytest.approx(200 / 3)


@given(*[st.lists(st.sampled_from(["a", "b", "c-a", "—"]), min_size=6, max_size=30)] * 2)
def test_the_quick_rouge_of_spans_is_rouge(words, wanted):
    starts, ends = np.array([0, 0, 2]), np.array([3, len(words), 6])
    expected = [
        fast_rouge.score(" ".join(wanted), " ".join(words[a:b]))["rouge2"].fmeasure
        for a, b in zip(starts, ends, strict=True)
    ]
    assert span_rouge2(words, [" ".join(wanted)], starts, ends) == pytest.approx(expected)
