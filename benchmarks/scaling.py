"""How time and memory grow with a filing's size, a corpus's, and the official release's.

python benchmarks/scaling.py filing FILE.html[.xz]
python benchmarks/scaling.py corpus FILINGS [--copies 10]
python benchmarks/scaling.py release [--rows 2000]
"""

import argparse
import csv
import json
import lzma
import multiprocessing
import random
import re
import resource
import shutil
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import findsum


def measured(job, *arguments):
    start = time.perf_counter()
    job(*arguments)
    own, workers = (
        resource.getrusage(who).ru_maxrss / 1024 for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    )
    return f"{time.perf_counter() - start:.1f} s, {own:.0f} MB" + f", {workers:.0f} MB a worker" * bool(workers)


def alone(job, *arguments):
    """In a process that starts small, so that the peak memory is this job's."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(measured, job, *arguments).result()


def filing(options, folder):
    """The page's body, repeated."""
    data = options.source.read_bytes()
    page = lzma.decompress(data) if options.source.suffix == ".xz" else data
    head, body, tail = re.fullmatch(rb"(?is)(.*?<body[^>]*>)(.*)(</body>.*)", page).groups()
    for times in (1, 3, 10, round(1e8 / len(page))):
        size = (folder / "page.html").write_bytes(head + body * times + tail)
        print(f"{size / 1e6:.0f} MB: {alone(findsum.read_filing, folder / 'page.html')}", flush=True)


def build_copies(folder, workers):
    """Each copy's rows are marked as its own, or they would be dropped as duplicates and never written."""
    from findsum.dataset.build import build
    from findsum.dataset.inputs import find_inputs
    from findsum.runtime.workers import Processes

    def marking(work, jobs):
        for index, (parsed, rows) in Processes(workers)(work, jobs):
            copy, parsed.accession, parsed.period_end = jobs[index].source.partition("/")[0], None, None
            parsed.fingerprints = {section: copy + one for section, one in parsed.fingerprints.items()}
            yield index, (parsed, rows)

    report = build(find_inputs([str(folder / "in")]), str(folder / "out"), marking, print)
    print(
        f"{report['files']:,} files, {sum(report['sections']['roo']['rows'].values()):,} roo rows:", end=" ", flush=True
    )


def corpus(options, folder):
    for copy in range(options.copies):
        shutil.copytree(options.source, folder / "in" / str(copy))
    print(alone(build_copies, folder, options.workers))


def release(options, folder):
    """Random words in the release's layout, with 2,000 words a segment and 5,000 tuples a row."""
    from findsum.dataset.release import import_release

    chance, words = random.Random(0), [f"w{number}" for number in range(5000)]
    for part in range(2):
        with (folder / f"train_roo_segment_{part}_input_2_1000.csv").open("w", newline="") as file:
            rows = ([" ".join(chance.choices(words, k=size)) for size in (2000, 330)] for _ in range(options.rows))
            csv.writer(file).writerows([["document", "summary"], *rows])
    table = [[" ".join(chance.choices(words, k=5)), "", f"2.4 & 2,390,{at + 100}", "2020", at, 1] for at in range(200)]
    places = ("before_mda", "mda_before_result", "mda_result", "mda_after_result", "after_mda")
    line = json.dumps({"stock_name": "X", "report_id": "1"} | {f"{place}_tables": [table] * 5 for place in places})
    with (folder / "train_roo_all_tuples_diff_sec.txt").open("w") as file:
        file.writelines(f"{line}\n" for _ in range(options.rows))
    size = sum(path.stat().st_size for path in folder.iterdir())
    print(f"{options.rows:,} rows, {size / 1e6:,.0f} MB: {alone(import_release, folder, str(folder / 'out'))}")


def main():
    jobs = {job.__name__: job for job in (filing, corpus, release)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("source", type=Path, nargs="?")
    parser.add_argument("--copies", type=int, default=10)
    parser.add_argument("--rows", type=int, default=2000)
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    if (options.source is None) != (options.job == "release"):
        parser.error("filing and corpus take a source, and release takes none")
    with tempfile.TemporaryDirectory() as folder:
        jobs[options.job](options, Path(folder))


if __name__ == "__main__":
    main()
