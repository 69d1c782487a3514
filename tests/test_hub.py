import contextlib
import json
import os
import shutil
import subprocess
import sys

import pytest
from fake_hub import FULL, Repo, error
from huggingface_hub import constants
from huggingface_hub.utils import are_progress_bars_disabled, disable_progress_bars
from support import FILINGS, KETTLES, ROOT, WITHOUT_TORCH, path_of

import findsum
from findsum.models.checkpoint import locate, read_manifest, write_manifest


@pytest.fixture
def published(hub, run, tmp_path):
    """A checkpoint with checksums, pushed to me/model."""
    folder = shutil.copytree(ROOT / "tests" / "released" / "checkpoint", tmp_path / "published")
    write_manifest(folder, read_manifest(folder))
    assert run("push", folder, "me/model")[0] == 0
    return folder


def python(code, tmp_path):
    """In a process of its own, since these libraries read the Hub's address on import."""
    environment = os.environ | {"HF_HOME": str(tmp_path / "home"), "HF_UPDATE_DOWNLOAD_COUNTS": "0"}
    done = subprocess.run([sys.executable, "-c", code], env=environment, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_revisions_load_and_the_cache_serves_offline(run, refusal, hub, train_once, trained, monkeypatch):
    segmented = train_once("cg", "led", models="per-segment", seed=1)
    old = json.loads(run("push", segmented, "me/model", "--format", "json")[1])["revision"]
    assert run("push", trained, "me/model")[0] == 0
    assert not any(name.startswith("segment-2") for name in hub.repos["model", "me/model"].files)
    assert "no such revision" in refusal("summarize", path_of(KETTLES), "--model", "me/model", "--revision", "v9")
    for offline in (False, True):
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", offline)
        assert findsum.load_summarizer("me/model").recipe.seed == 0
        assert len(findsum.load_summarizer("me/model", revision=old).networks) == 2
    assert "cannot be reached" in refusal("summarize", path_of(KETTLES), "--model", "me/uncached")


def test_a_missing_or_foreign_repository_gets_one_line(refusal, hub):
    assert "nor repository on the Hub" in refusal("summarize", path_of(KETTLES), "--model", "me/none")
    hub.repos["model", "me/other"] = Repo()
    assert "not a findsum checkpoint" in refusal("summarize", path_of(KETTLES), "--model", "me/other")


@pytest.mark.parametrize("broken", ["/upload/", "/commit/"])
def test_a_broken_upload_changes_nothing(run, refusal, hub, dataset, broken):
    hub.broken = broken
    assert "nothing was changed" in refusal("push", dataset, "me/findsum")
    assert list(hub.repos["dataset", "me/findsum"].files) == [".gitattributes"]
    hub.broken = ""
    assert run("push", dataset, "me/findsum")[0] == 0


@pytest.mark.parametrize("broken", ["/objects/batch", "/upload/", "/commit/"])
@pytest.mark.parametrize("failure", [error(403, FULL), (403, json.dumps({"message": FULL}).encode())])
def test_a_full_quota_is_not_blamed_on_the_token(refusal, hub, dataset, broken, failure):
    hub.broken, hub.failure = broken, failure
    assert refusal("push", dataset, "me/findsum") == (
        f"findsum: me/findsum: the Hub answered HTTP 403: {FULL}; nothing was changed\n"
    )


def test_the_hubs_reason_stays_one_short_harmless_line(refusal, hub, dataset):
    assert "rights to create other/findsum" in refusal("push", dataset, "other/findsum")
    hub.broken, hub.failure = "/commit/", (400, json.dumps({"error": "Bad\n\x1b[2Jcard. " * 1000}).encode())
    line = refusal("push", dataset, "me/findsum")
    assert "HTTP 400: Bad" in line and "\x1b" not in line and len(line) < 500


def test_a_refused_download_gives_the_hubs_reason(refusal, hub, published):
    hub.broken, hub.failure = "/resolve/", error(403, "This token may not read gated repositories")
    assert "may not read gated" in refusal("summarize", path_of(KETTLES), "--model", "me/model")


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_is_shown_on_a_terminal_only(hub, run, published, dataset, capsys, monkeypatch, terminal):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    # transformers turns the client's bars off with its own.
    with disable_progress_bars() if terminal else contextlib.nullcontext():
        before = are_progress_bars_disabled()
        pushing = run("push", dataset, "me/findsum")[2]
        locate("me/model")
        assert are_progress_bars_disabled() == before
    for shown in (pushing, capsys.readouterr().err):
        assert "%|" in shown if terminal else shown == ""


@pytest.mark.parametrize("name", ["model.safetensors", "tokenizer.json", "findsum.json"])
def test_a_file_damaged_in_the_cache_is_downloaded_again(hub, published, name, monkeypatch):
    cached, whole = locate("me/model") / name, (published / name).read_bytes()
    cached.write_bytes(whole[:-1] + b"?")
    with monkeypatch.context() as offline, pytest.raises(findsum.FindsumError, match=f"{name}: .* is damaged"):
        offline.setattr(constants, "HF_HUB_OFFLINE", True)
        locate("me/model")
    hub.downloads.clear()
    assert (locate("me/model") / name).read_bytes() == whole and hub.downloads == [name]


def test_a_damaged_checkpoint_is_not_pushed_and_one_on_the_hub_is_refused(refusal, hub, published):
    (published / "config.json").write_text("{}")
    assert "config.json: this file of the checkpoint is damaged" in refusal("push", published, "me/model")
    repo = hub.repos["model", "me/model"]
    repo.commit(repo.files | {"config.json": b"{}"})
    assert "config.json: this file" in refusal("summarize", path_of(KETTLES), "--model", "me/model")
    assert hub.downloads.count("config.json") == 2


def test_a_push_keeps_to_its_own_repositories(run, refusal, hub, dataset, monkeypatch, tmp_path):
    for name, files in {
        "a": {"data.csv": b"1"},
        "b": {"README.md": b"# Mine"},
        "c": {"README.md": b"---\nlicense: mit\n---\n"},
    }.items():
        hub.repos.setdefault(("dataset", f"me/{name}"), Repo()).commit(files)
    assert "something other" in refusal("push", dataset, "me/a")
    assert "something other" in refusal("push", dataset, "me/b")
    assert "is public" in refusal("push", dataset, "me/c", "--private")
    assert run("push", dataset, "me/c")[0] == 0
    assert run("push", dataset, "me/d", "--private")[0] == 0
    assert hub.repos["dataset", "me/d"].private
    assert "USER/NAME" in refusal("push", dataset, "name")
    assert "no finished checkpoint or built dataset" in refusal("push", tmp_path, "me/e")
    monkeypatch.setenv("HF_TOKEN", "hf_expired")
    assert "refused the token" in refusal("push", dataset, "me/e")


def test_a_pushed_dataset_replaces_its_shards_and_loads_with_stock_datasets(run, hub, dataset, tmp_path):
    assert run("build", *sorted(FILINGS.iterdir())[:2], "--output", tmp_path / "small")[0] == 0
    assert run("push", tmp_path / "small", "me/findsum")[0] == run("push", dataset, "me/findsum")[0] == 0
    shards = {name for name in hub.repos["dataset", "me/findsum"].files if name.endswith(".parquet")}
    assert shards == {path.relative_to(dataset).as_posix() for path in dataset.rglob("*.parquet")}
    code = "import datasets; print(len(datasets.load_dataset('me/findsum', 'roo', split='train')))"
    assert (
        int(python(code, tmp_path))
        == json.loads((dataset / "build_report.json").read_text())["sections"]["roo"]["rows"]["train"]
    )


def test_a_pushed_metric_loads_with_stock_evaluate(run, refusal, hub, tmp_path):
    assert "choose one like" in refusal("push", "metric", "me/my.numbers")
    assert run("push", "metric", "me/numbers_of_mine")[0] == 0
    code = (
        "import evaluate; metric = evaluate.load('me/numbers_of_mine');"
        "print(metric.compute(predictions=['5 and 6'], references=['5'], sources=['5'])['np'])"
    )
    assert python(WITHOUT_TORCH + code, tmp_path) == "0.5"
