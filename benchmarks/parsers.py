"""The speed of `read_filing` beside other parsers, on the same uncompressed files.

python benchmarks/parsers.py FILINGS [--files 60] [--peers PYTHON]

The peers want an older selectolax, so they get an environment of their own:
python -m venv peers && peers/bin/pip install edgartools doc2dict
Each parser has its own process. They take turns on each file, so that a change in the machine's load hits all alike.
"""

import argparse
import lzma
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def parser_named(name):
    """Each takes a path. All but findsum are handed decoded text."""
    if name == "findsum":
        from findsum import read_filing

        return read_filing
    if name == "lexbor":
        from selectolax.lexbor import LexborHTMLParser as parse
    elif name == "html5lib":
        from html5lib import parse
    elif name == "doc2dict":
        from doc2dict import html2dict as parse
    else:
        from edgar.documents import ParserConfig, parse_html

        def parse(text):
            document = parse_html(text, ParserConfig(form="10-K"))
            return [section.text() for section in document.sections.values()], document.tables

    return lambda path: parse(path.read_text(errors="replace"))


def serve(name):
    parse, answers, sys.stdout = parser_named(name), sys.stdout, sys.stderr
    for line in sys.stdin:
        start = time.process_time()
        parse(Path(line.strip()))
        print(time.process_time() - start, file=answers, flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("filings", type=Path, help="a folder of .html.xz files")
    parser.add_argument("--files", type=int, default=60)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--peers", help="a Python that has edgartools and doc2dict")
    options = parser.parse_args()
    pythons = dict.fromkeys(("lexbor", "findsum", "html5lib"), sys.executable)
    pythons |= dict.fromkeys(("doc2dict", "edgartools") if options.peers else (), options.peers)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    workers = {name: subprocess.Popen([python, __file__, "--serve", name], **pipes) for name, python in pythons.items()}
    seconds, megabytes = dict.fromkeys(workers, 0.0), 0.0
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "10-K.html")
        for path in random.Random(options.seed).sample(sorted(options.filings.rglob("*.htm*.xz")), options.files):
            megabytes += page.write_bytes(lzma.decompress(path.read_bytes())) / 1e6
            for name, worker in workers.items():
                print(page, file=worker.stdin)
                seconds[name] += float(worker.stdout.readline())
    print(f"| {options.files} files, {megabytes:.0f} MB | MB/s | against html5lib |\n|---|---|---|")
    for name, worker in workers.items():
        worker.communicate()
        print(f"| {name} | {megabytes / seconds[name]:.1f} | {seconds['html5lib'] / seconds[name]:.1f} |")


if __name__ == "__main__":
    serve(sys.argv[2]) if sys.argv[1:2] == ["--serve"] else main()
