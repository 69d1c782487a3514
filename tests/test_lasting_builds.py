import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import fsspec
import pytest
from support import FERRIES, FILINGS, KETTLES, SEEDS, path_of, relative_path, snapshot

from findsum.dataset import collect
from findsum.dataset.build import build
from findsum.dataset.cluster import Cluster
from findsum.dataset.inputs import find_inputs
from findsum.dataset.store import open_dataset
from findsum.runtime import workers
from findsum.runtime.workers import Processes


class Counting(list):
    def __call__(self, work, jobs):
        self += [job.source for job in jobs]
        return Processes(1)(work, jobs)


def parsed_by_a_build(folder, output):
    runner = Counting()
    build(find_inputs([str(folder)]), str(output), runner, print)
    return runner


def test_only_new_and_changed_filings_are_parsed(tmp_path, dataset):
    folder = shutil.copytree(FILINGS, tmp_path / "in", ignore=shutil.ignore_patterns(SEEDS.cik))
    assert len(parsed_by_a_build(folder, tmp_path / "out")) == 8
    shutil.copytree(FILINGS / SEEDS.cik, folder / SEEDS.cik)
    (folder / relative_path(KETTLES)).touch()
    assert parsed_by_a_build(folder, tmp_path / "out") == [str(relative_path(one)) for one in (KETTLES, SEEDS)]
    assert snapshot(tmp_path / "out") == snapshot(dataset)


def test_a_killed_build_resumes(tmp_path, dataset):
    script = """
import os, sys
from findsum.cli import main
from findsum.dataset import collect
remember, calls = collect._remember, []
def dying(*arguments):
    calls.append(remember(*arguments))
    return os.kill(os.getpid(), 9) if len(calls) == 4 else calls[-1]
collect._remember = dying
main(sys.argv[1:])
"""
    done = subprocess.run([sys.executable, "-c", script, "build", FILINGS, "--output", tmp_path / "out"])
    assert done.returncode == -signal.SIGKILL
    assert len(parsed_by_a_build(FILINGS, tmp_path / "out")) == 5
    assert snapshot(tmp_path / "out") == snapshot(dataset)


@pytest.mark.parametrize(
    ("fate", "reason"), [(partial(os._exit, 1), "worker_died"), (partial(time.sleep, 99), "timed_out")]
)
def test_a_lost_worker_costs_one_filing_until_the_next_build(tmp_path, dataset, run, monkeypatch, fate, reason):
    read = collect.read_filing
    with monkeypatch.context() as patched:
        patched.setattr(workers, "MOST_SECONDS", 3)
        patched.setattr(collect, "read_filing", lambda path: fate() if FERRIES.cik in str(path) else read(path))
        status, out, error = run("build", FILINGS, "--output", tmp_path / "out", "--format", "json")
    assert status == 0 and FERRIES.cik in error
    assert json.loads(out)["dropped"] == [
        {"source": str(relative_path(FERRIES)), "reasons": {"roo": reason, "liquidity": reason}}
    ]
    assert parsed_by_a_build(FILINGS, tmp_path / "out") == [str(relative_path(FERRIES))]
    assert snapshot(tmp_path / "out") == snapshot(dataset)


@pytest.mark.parametrize("method", ["spawn", "forkserver"])
def test_a_script_with_no_main_guard_builds_however_processes_start(tmp_path, dataset, method):
    """macOS and Windows spawn, and Python 3.14 on Linux uses a fork server. Both would run the script again."""
    script = f"""
import multiprocessing, multiprocess
for library in (multiprocessing, multiprocess):
    library.set_start_method({method!r}, force=True)
print("started", flush=True)
from findsum.cli import main
from findsum.findsum import Findsum
builder = Findsum(config_name="roo", data_dir={str(FILINGS)!r}, cache_dir="cache")
builder.download_and_prepare(num_proc=2)
print(*builder.as_dataset("train")["id"])
main(["build", {str(FILINGS)!r}, "--output", "out", "--workers", "1"])
"""
    (tmp_path / "script.py").write_text(script)
    done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0 and done.stdout.count("started") == 1, done.stderr
    assert done.stdout.splitlines()[1].split() == open_dataset(dataset).column("roo", "train", "id")
    assert snapshot(tmp_path / "out") == snapshot(dataset)


@pytest.mark.parametrize("suffix", ["json", "roo", "liquidity"])
def test_a_damaged_cache_entry_is_named_and_parsed_again(tmp_path, dataset, capsys, suffix):
    folder = shutil.copytree(dataset, tmp_path / "out")
    record = next(one for one in folder.glob(".findsum.parsed/*.json") if KETTLES.cik in one.read_text())
    path = record.with_suffix(f".{suffix}")
    data = bytearray(path.read_bytes())
    data[data.index(KETTLES.cik.encode()) if suffix == "json" else len(data) // 2] ^= 1
    path.write_bytes(data)
    assert parsed_by_a_build(FILINGS, folder) == [str(relative_path(KETTLES))]
    assert f"{path}: this cached file is damaged" in capsys.readouterr().out
    assert snapshot(folder) == snapshot(dataset)


def test_a_write_that_the_system_refuses_damages_nothing(tmp_path, dataset):
    folder = shutil.copytree(dataset, tmp_path / "out")
    done = subprocess.run(
        [sys.executable, "-B", "-m", "findsum", "build", path_of(KETTLES), "--output", folder],
        preexec_fn=partial(resource.setrlimit, resource.RLIMIT_FSIZE, (2000, 2000)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1 and done.stderr.count("\n") == 1 and "File too large" in done.stderr
    assert snapshot(folder) == snapshot(dataset)


def test_an_amendment_never_doubles_its_original(tmp_path, run):
    (tmp_path / "in").mkdir()
    page = path_of(KETTLES).read_text()
    (tmp_path / "in" / "a.html").write_text(page.replace("10-K", "10-K/A").replace("coastal", "inland"))
    (tmp_path / "in" / "b.html").write_text(page)
    run("build", tmp_path / "in", "--output", tmp_path / "out")
    assert open_dataset(tmp_path / "out").column("roo", "train", "source") == ["b.html"]


def test_input_and_output_may_be_urls(tmp_path, dataset, run, refusal):
    archive = shutil.make_archive(tmp_path / "filings", "zip", FILINGS)
    assert run("build", f"file://{FILINGS}", "--output", "memory://built")[0] == 0
    fsspec.filesystem("memory").get("/built", str(tmp_path / "out"), recursive=True)
    assert snapshot(tmp_path / "out") == snapshot(dataset)
    assert run("build", f"zip://::{archive}", "--output", tmp_path / "zipped")[0] == 0
    assert snapshot(tmp_path / "zipped") == snapshot(dataset)
    assert "nosuch://" in refusal("build", "nosuch://filings")


def test_ray_gives_the_local_dataset_though_a_worker_is_killed(tmp_path, dataset):
    mark, victim = tmp_path / "killed", FERRIES.cik

    def killing(work, jobs):
        def once(job):
            if victim in job.source and not mark.exists():
                mark.touch()
                os.kill(os.getpid(), signal.SIGKILL)
            return work(job)

        return Cluster("")(once, jobs)

    build(find_inputs([str(FILINGS)]), str(tmp_path / "out"), killing, pytest.fail)
    assert Path(mark).exists() and snapshot(tmp_path / "out") == snapshot(dataset)
