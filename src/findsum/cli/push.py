"""Publish a checkpoint, a built dataset or the metric module on the Hugging Face Hub."""

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING

from findsum import NUMBER_METRICS
from findsum.cli.output import printable
from findsum.errors import FindsumError

if TYPE_CHECKING:
    from findsum.storage.hub import Kind


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="FOLDER", help="a checkpoint's or a dataset's folder, or the word `metric`")
    parser.add_argument("repo", metavar="USER/NAME", help="the repository; it is made if need be")
    parser.add_argument("--private", action="store_true", help="make a private repository")
    parser.add_argument("--format", choices=("text", "json"), default="text")


def run(options: argparse.Namespace) -> int:
    from findsum.storage.hub import push

    kind, files = _metric(options.repo) if options.source == "metric" else _folder(Path(options.source))
    revision = push(files, options.repo, kind, options.private)
    if options.format == "json":
        print(json.dumps({"kind": kind.name, "repo": options.repo, "revision": revision}))
    else:
        print(printable(f"Pushed the {kind.name} to {options.repo}, as revision {revision}."))
    return 0


def _metric(repo: str) -> tuple["Kind", dict[str, Path]]:
    """Return the metric's files as a Space, where `evaluate.load` looks for a script with the Space's name."""
    from findsum.storage.hub import Kind

    folder, mark = Path(NUMBER_METRICS), "number_sets.py"
    script = f"{repo.rpartition('/')[2]}.py"
    if script == mark or not script.removesuffix(".py").isidentifier():
        raise FindsumError(f"{repo}: `evaluate` imports a metric by its name; choose one like USER/number_metrics")
    files = {name: folder / name for name in (mark, "README.md", "requirements.txt")}
    return Kind("metric", "space", mark, ""), files | {script: folder / "number_metrics.py"}


def _folder(folder: Path) -> tuple["Kind", dict[str, Path]]:
    from findsum.dataset import store
    from findsum.models import checkpoint

    if (folder / checkpoint.MANIFEST).exists():
        return checkpoint.KIND, checkpoint.checkpoint_files(folder)
    if (folder / store.REPORT).exists():
        return store.KIND, store.open_dataset(folder).published_files()
    raise FindsumError(f"{folder}: no finished checkpoint or built dataset here")
