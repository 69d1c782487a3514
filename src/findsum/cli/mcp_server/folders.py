"""The filings that the server may read: those inside its folders and, given an identity, EDGAR's."""

import os
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from findsum.cli.edgar import latest_report
from findsum.dataset.inputs import files_under, is_our_output
from findsum.edgar.wanted import FORMS, is_written_as_company
from findsum.errors import FindsumError
from findsum.filings.reader import read_filing
from findsum.records import Filing


class Folders:
    def __init__(self, folders: Sequence[Path], identity: str | None) -> None:
        self.roots, self.identity = [_real(folder.expanduser()) for folder in folders], identity
        for folder, root in zip(folders, self.roots, strict=True):
            if not root.is_dir():
                raise FindsumError(f"{folder}: no such folder")

    def names(self) -> Iterator[str]:
        """Yield the name of each file that may be a filing: within its folder if there is one, and else in full."""
        for root in self.roots:
            for path in files_under(root, follow_links=False):
                if self._holds(_real(path)) and not is_our_output(path):
                    yield str(path.relative_to(root) if len(self.roots) == 1 else path)

    def read(self, name: str) -> Filing:
        """Return the filing of a path, or of a ticker or CIK with an optional form, as in "AAPL 10-Q"."""
        path = self._file(name) or self._fetched(name)
        status = path.stat()
        return _read(path, (status.st_size, status.st_mtime_ns))

    def _file(self, name: str) -> Path | None:
        """Links are followed first, so that one that leads out of the folders is outside them."""
        if "\0" in name:
            return None
        given = Path(os.path.expanduser(name))  # noqa: PTH111  # `Path.expanduser` raises for an unknown user.
        paths = dict.fromkeys(_real(root / given) for root in self.roots)
        found = [path for path in paths if self._holds(path) and path.is_file()]
        if len(found) > 1:
            raise FindsumError(f"{name}: several of the folders have this file; give its full path")
        return found[0] if found else None

    def _fetched(self, name: str) -> Path:
        company, _, form = name.strip().partition(" ")
        if not (is_written_as_company(company) and form in ("", *FORMS)):
            # One message for all, so that it does not tell what exists outside.
            raise FindsumError(f"{name}: no such file inside {' or '.join(map(str, self.roots))}; `filings` lists them")
        if not self.identity:
            raise FindsumError(f"{name}: no such file, and to fetch by ticker the server needs EDGAR_IDENTITY")
        return latest_report(company, form or "10-K", self.identity)

    def _holds(self, path: Path) -> bool:
        return any(path.is_relative_to(root) for root in self.roots)


def _real(path: Path) -> Path:
    # Once more, since after a loop of links the rest of a path is only tidied, and may end at another link.
    return Path(os.path.realpath(os.path.realpath(path)))


@lru_cache(4)
def _read(path: Path, version: tuple[int, int]) -> Filing:
    return read_filing(path)
