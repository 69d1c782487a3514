"""The files that a build reads, here or behind an fsspec URL."""

import contextlib
import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import filterfalse
from pathlib import Path, PurePosixPath
from typing import Any

from findsum.errors import FindsumError
from findsum.storage.files import file_digest, head_of

# What shows that a file among the filings is findsum's own.
PAGE_MARK = '<meta name="generator" content="findsum">'
SUMMARY_SUFFIX = ".summary.txt"

# Archives and Word files cannot be read, but may hold filings: they are taken so that the build names them.
_FILING_NAME = re.compile(
    r"(?i)[^.].*\.(?:html?l?|xhtml|txt|sgml|nc|mht(?:ml)?|webarchive|zip|tar|t[gx]z|tbz2?|7z|rar|pdf|docx?|rtf)"
    r"(?:\.gz|\.xz|\.bz2)?"
)
_HIDDEN = (".", "__MACOSX")
# A browser saves a page's pictures and frames beside it.
_BESIDE_A_PAGE = "_files"


@dataclass(frozen=True, slots=True)
class Input:
    """`source` is its name within the folder given. `stamp` changes when the file does."""

    location: str
    source: str
    stamp: str

    @property
    def path(self) -> Path:
        """For the names of its folders."""
        return Path(self.location.partition("::")[0] if is_url(self.location) else self.location)

    @contextlib.contextmanager
    def on_disk(self) -> Iterator[Path]:
        if not is_url(self.location):
            yield Path(self.location)
            return
        with tempfile.TemporaryDirectory(prefix="findsum-") as folder:
            system, path = file_system(self.location)
            system.get_file(path, copy := str(Path(folder, "filing")))
            yield Path(copy)


def is_url(location: str) -> bool:
    return "://" in location


def file_system(url: str) -> tuple[Any, str]:
    import fsspec

    try:
        system, path = fsspec.url_to_fs(url)
    except (ImportError, ValueError) as error:
        raise FindsumError(f"{url}: {error}") from None
    return system, path.rstrip("/")


@contextlib.contextmanager
def plain_errors(url: str) -> Iterator[None]:
    try:
        yield
    except FindsumError:
        raise
    except Exception as error:  # Each store's library has its own classes.
        raise FindsumError(f"{url}: {str(error) or type(error).__name__}") from None


def filing_id(path: Path) -> str:
    return file_digest(path)[:16]


def find_inputs(locations: Sequence[str]) -> list[Input]:
    found = []
    for location in locations:
        root = Path(location)
        if is_url(location):
            own = _at_url(location)
        elif not root.exists():
            raise FindsumError(f"{root}: no such file or folder")
        elif root.is_dir():
            own = inputs_under(root, filterfalse(is_our_output, files_under(root)))
        else:
            own = inputs_under(root.parent, [root])
        found += own
    if locations and not found:
        raise FindsumError(
            f"{locations[0]}: no filings here (.html, .htm, .mhtml, .pdf, .txt or .nc; plain, .gz, .xz or .bz2)"
        )
    return found


def inputs_under(root: Path, files: Sequence[Path] | Iterator[Path]) -> list[Input]:
    return [
        Input(str(path.absolute()), path.relative_to(root).as_posix().encode(errors="replace").decode(), _stamp(path))
        for path in files
    ]


def in_order(inputs: Sequence[Input]) -> list[Input]:
    """Each file once, however it was named."""
    unique = {one.location if is_url(one.location) else Path(one.location).resolve(): one for one in reversed(inputs)}
    return sorted(unique.values(), key=lambda one: (one.source, one.location))


def _stamp(path: Path) -> str:
    try:
        status = path.stat()
    except OSError:
        return ""  # A broken link. Reading it will say so.
    return f"{status.st_size} {status.st_mtime_ns}"


def files_under(root: Path, follow_links: bool = True) -> Iterator[Path]:
    seen = set()
    for folder, subfolders, names in os.walk(root, followlinks=follow_links):
        real, pages = Path(folder).resolve(), {Path(name).stem + _BESIDE_A_PAGE for name in names}
        wanted = (name for name in subfolders if not name.startswith(_HIDDEN) and name not in pages)
        subfolders[:] = [] if real in seen else sorted(wanted)
        seen.add(real)
        yield from (Path(folder, name) for name in sorted(names) if _FILING_NAME.fullmatch(name))


def is_our_output(path: Path) -> bool:
    """Return whether a file is a summary or a report's page that an earlier run left."""
    with contextlib.suppress(OSError):  # Reading it as a filing will say why.
        if path.suffix.lower() in (".html", ".htm") and path.is_file():
            return PAGE_MARK.encode() in head_of(path)
    return path.name.endswith(SUMMARY_SUFFIX)


def _at_url(url: str) -> list[Input]:
    system, root = file_system(url)
    found, outer = [], "".join(url.partition("::")[1:])  # As in zip://::s3://bucket/filings.zip
    with plain_errors(url):
        for path, details in system.find(root, detail=True).items():
            name = PurePosixPath(path).relative_to(root if path != root else PurePosixPath(root).parent)
            if path == root or (
                _FILING_NAME.fullmatch(name.name) and not any(one.startswith(_HIDDEN) for one in name.parts)
            ):
                stamp = [details.get(key) for key in ("size", "mtime", "ETag", "etag", "LastModified", "created")]
                found.append(Input(system.unstrip_protocol(path) + outer, str(name), repr(stamp)))
    return found
