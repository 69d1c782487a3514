"""Wall time and peak memory of build, summarize and fit, as commands, on a folder of filings.

python benchmarks/speed.py FILINGS [build] [summarize] [fit] [cold] [--against FOLDER]

`cold` times single commands on a 2 MB filing, in turns with the `summarize` of another checkout's `src` folder.
"""

import argparse
import lzma
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from findsum.dataset.inputs import find_inputs

JOBS = ("build", "summarize", "fit", "cold")
BATCH = 100
COLD_STARTS = 7


def measure(*arguments, source=None):
    """Seconds, and the megabytes of the largest process (Linux counts in kilobytes)."""
    start = time.perf_counter()
    environment = os.environ | ({"PYTHONPATH": str(source)} if source else {})
    command = [sys.executable, "-m", "findsum", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=environment)
    _, status, usage = os.wait4(process.pid, 0)
    if status and arguments[0] != "summarize":
        sys.exit(f"findsum {arguments[0]} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def report(name, seconds, megabytes):
    print(f"{name}: {seconds:.2f} s, {megabytes:.0f} MB a process", flush=True)


def sample(files):
    return files[:: max(1, len(files) // BATCH)][:BATCH]


def cold(files, against):
    sizes = {
        path: len(lzma.decompress(path.read_bytes())) if path.suffix == ".xz" else path.stat().st_size
        for path in sample(files)
    }
    typical = min(sizes, key=lambda path: abs(sizes[path] - 2e6))
    jobs = {"facts": ("facts", None), "summarize": ("summarize", None)}
    jobs |= {"the other checkout's summarize": ("summarize", against)} if against else {}
    runs = [
        {name: measure(command, typical, source=source) for name, (command, source) in jobs.items()}
        for _ in range(COLD_STARTS)
    ]
    for name in jobs:
        report(
            f"{name}, cold, {sizes[typical] / 1e6:.1f} MB, the median",
            *sorted(run[name] for run in runs)[COLD_STARTS // 2],
        )


def summarize(files):
    batch = sample(files)
    for name, flags in (
        ("both sections", ()),
        ("roo", ("--section", "roo")),
        ("roo hidden", ("--section", "roo", "--hide", "roo")),
    ):
        seconds, megabytes = measure("summarize", *batch, *flags)
        report(f"summarize, each of {len(batch)} files, {name}", seconds / len(batch), megabytes)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("filings", type=Path)
    parser.add_argument("jobs", nargs="*", help=f"of {', '.join(JOBS)} (default: all; fit needs build)")
    parser.add_argument("--keep", type=Path, help="write the dataset and the selectors into this folder")
    parser.add_argument("--against", type=Path, help="another checkout's src folder, for cold")
    options = parser.parse_args()
    jobs, files = options.jobs or JOBS, [Path(one.location) for one in find_inputs([str(options.filings)])]
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        if "build" in jobs:
            report(f"build, {len(files):,} files", *measure("build", options.filings, "--output", folder / "findsum"))
        if "fit" in jobs:
            report(
                "fit", *measure("fit", "--dataset", folder / "findsum", "--output", folder / "selectors.safetensors")
            )
        if "summarize" in jobs:
            summarize(files)
        if "cold" in jobs:
            cold(files, options.against)


if __name__ == "__main__":
    main()
