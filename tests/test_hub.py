import json
import os
import subprocess
import sys

import pytest
import tiny
from fake_hub import Repo
from huggingface_hub import constants
from support import FILINGS, KETTLES, path_of

import findsum
from findsum.selection.storage import DEFAULT


@pytest.fixture
def checkpoint(run, dataset, backbones, tmp_path):
    def train(name, **settings):
        recipe = tiny.write_recipe(tmp_path / "recipe.toml", method="cg", backbone=backbones / "led", **settings)
        assert (
            run("train", "--recipe", recipe, "--dataset", dataset, "--selectors", DEFAULT, "--output", tmp_path / name)[
                0
            ]
            == 0
        )
        return tmp_path / name

    return train


def python(code, tmp_path):
    """In a process of its own, since these libraries read the Hub's address on import."""
    environment = os.environ | {"HF_HOME": str(tmp_path / "home"), "HF_UPDATE_DOWNLOAD_COUNTS": "0"}
    done = subprocess.run([sys.executable, "-c", code], env=environment, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_revisions_load_and_the_cache_serves_offline(run, refusal, hub, checkpoint, monkeypatch):
    old = json.loads(run("push", checkpoint("old", models="per-segment"), "me/model", "--format", "json")[1])[
        "revision"
    ]
    assert run("push", checkpoint("new", seed=1), "me/model")[0] == 0
    assert not any(name.startswith("segment-2") for name in hub.repos["model", "me/model"].files)
    assert "no such revision" in refusal("summarize", path_of(KETTLES), "--model", "me/model", "--revision", "v9")
    for offline in (False, True):
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", offline)
        assert findsum.load_summarizer("me/model").recipe.seed == 1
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
    assert python(code, tmp_path) == "0.5"
