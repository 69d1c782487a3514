"""The Hugging Face Hub: one commit for each upload, downloads through its cache, and its errors as one line."""

import contextlib
import re
import sys
import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import huggingface_hub as hf
from huggingface_hub import constants, errors
from huggingface_hub.utils.tqdm import are_progress_bars_disabled, disable_progress_bars, enable_progress_bars, tqdm

from findsum.errors import FindsumError

_REPO_ID = re.compile(r"[A-Za-z0-9][\w.-]*/\w[\w.-]*", re.ASCII)
_CARD = "README.md"
_BARE_CARD = re.compile(r"\s*(?:---.*?---)?\s*", re.S)
_LONGEST_REASON = 400


@dataclass(frozen=True, slots=True)
class Kind:
    """A kind of repository. The file `mark` identifies one, and a push deletes old files that match `ours`."""

    name: str
    repo_type: str
    mark: str
    ours: str


def is_repo_id(name: str) -> bool:
    return bool(_REPO_ID.fullmatch(name))


def claim(repo: str, kind: Kind, private: bool) -> tuple[str | None, list[str]]:
    """Return the repository's last commit and its files, having made it if need be and seen that we may write."""
    if not is_repo_id(repo):
        raise FindsumError(f"{repo}: a Hub repository is named USER/NAME")
    if not hf.get_token():
        raise FindsumError(f"{repo}: no Hub token; run `hf auth login`, or set HF_TOKEN")
    with _plain_errors(repo), _progress_bars(False):
        api, sdk = hf.HfApi(), "static" if kind.repo_type == "space" else None
        api.create_repo(repo, repo_type=kind.repo_type, private=private or None, exist_ok=True, space_sdk=sdk)
        api.auth_check(repo, repo_type=kind.repo_type, write=True)
        info = api.repo_info(repo, repo_type=kind.repo_type)
        if private and not info.private:
            raise FindsumError(f"{repo}: this repository is public; make it private first, or drop --private")
        names = [file.rfilename for file in getattr(info, "siblings", None) or ()]
        # The Hub itself puts .gitattributes and a bare card in a new repository, and a sample page in a new Space.
        others = set(names) - {".gitattributes", _CARD, *(("index.html", "style.css") if sdk else ())}
        if kind.mark not in names and (others or (_CARD in names and not sdk and _has_own_card(api, repo, kind))):
            raise FindsumError(f"{repo}: this repository holds something other than a findsum {kind.name}")
    return info.sha, names


def _has_own_card(api: hf.HfApi, repo: str, kind: Kind) -> bool:
    card = Path(api.hf_hub_download(repo, _CARD, repo_type=kind.repo_type))
    return not _BARE_CARD.fullmatch(card.read_text("utf-8", "replace"))


def push(files: Mapping[str, Path], repo: str, kind: Kind, private: bool) -> str:
    """Upload the files in one commit, and return its id. A push that fails leaves the repository as it was."""
    parent, present = claim(repo, kind, private)
    with _plain_errors(repo, "; nothing was changed"), showing_transfers():
        operations: list[hf.CommitOperation] = [
            *(hf.CommitOperationAdd(name, path) for name, path in files.items()),
            *(hf.CommitOperationDelete(old) for old in present if old not in files and re.fullmatch(kind.ours, old)),
        ]
        commit = hf.HfApi().create_commit(
            repo, operations, repo_type=kind.repo_type, commit_message=f"Upload the {kind.name}", parent_commit=parent
        )
    return commit.oid


def download(repo: str, revision: str | None, kind: Kind) -> Path:
    """Return the repository's folder in the cache. A repository of another kind is refused before any large file."""
    with _plain_errors(repo):
        try:
            with _progress_bars(False):
                hf.hf_hub_download(repo, kind.mark, revision=revision, repo_type=kind.repo_type)
        except errors.RemoteEntryNotFoundError:
            raise FindsumError(f"{repo}: this is not a findsum {kind.name}; it has no {kind.mark}") from None
        with showing_transfers(), _erased_bars() as bar:
            return Path(hf.snapshot_download(repo, revision=revision, repo_type=kind.repo_type, tqdm_class=bar))


def download_again(repo: str, folder: Path, name: str, kind: Kind) -> bool:
    """Replace one file of a folder that `download` returned, and return whether the Hub gave it."""
    with contextlib.suppress(FindsumError), _plain_errors(repo), showing_transfers():
        hf.hf_hub_download(repo, name, revision=folder.name, repo_type=kind.repo_type, force_download=True)
        return True
    return False


def showing_transfers() -> contextlib.AbstractContextManager[None]:
    """Return a context in which the Hub's client shows progress on a terminal or in a notebook, and nowhere else."""
    return _progress_bars("ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty()))


@contextlib.contextmanager
def _progress_bars(shown: bool) -> Iterator[None]:
    """The client's setting is global, and transformers turns it off with its own bars. The user's variable wins."""
    if constants.HF_HUB_DISABLE_PROGRESS_BARS is not None or shown != are_progress_bars_disabled():
        yield
        return
    (enable_progress_bars if shown else disable_progress_bars)()
    try:
        yield
    finally:
        (disable_progress_bars if shown else enable_progress_bars)()


@contextlib.contextmanager
def _erased_bars() -> Iterator[type[tqdm]]:
    """Yield a class of bars that are erased at the end. The client leaves its own open, even if all was cached."""
    with contextlib.ExitStack() as stack:

        class Bar(tqdm):
            def __init__(self, *arguments: Any, **options: Any) -> None:
                super().__init__(*arguments, **options | {"leave": False})  # type: ignore[no-untyped-call]
                stack.callback(self.close)

        yield Bar


@contextlib.contextmanager
def _plain_errors(repo: str, outcome: str = "") -> Iterator[None]:
    level = hf.logging.get_verbosity()
    hf.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    try:
        yield
    except FindsumError:
        raise
    except Exception as error:  # The client raises its own classes, its HTTP library's and Xet's, with no common base.
        raise FindsumError(f"{repo}: {_cause(error)}{outcome}") from None
    finally:
        hf.logging.set_verbosity(level)


def _cause(error: BaseException) -> str:
    if isinstance(error, errors.RevisionNotFoundError):
        return "the repository has no such revision"
    if isinstance(error, errors.GatedRepoError):
        return "the repository is gated; ask for access on its page, and run `hf auth login`"
    if isinstance(error, errors.RepositoryNotFoundError):
        return "no such folder here, nor repository on the Hub (a private one needs `hf auth login`)"
    if isinstance(error, errors.HfHubHTTPError):
        return _refusal(error)
    if isinstance(error, errors.LocalEntryNotFoundError) and not isinstance(error.__cause__, errors.HfHubHTTPError):
        return "no such folder here, nor copy in the cache, and the Hub cannot be reached"
    if error.__cause__:  # The client wraps what the server said in errors of its own.
        return _cause(error.__cause__)
    return f"the exchange with the Hub failed ({_one_line(str(error)) or type(error).__name__})"


def _refusal(error: errors.HfHubHTTPError) -> str:
    """Return the server's own reason where it gives one: a 403 may be a full quota as well as a read-only token."""
    status, reason = error.response.status_code, error.server_message or ""
    with contextlib.suppress(ValueError, KeyError, TypeError, RuntimeError):
        reason = reason or str(error.response.json()["message"])  # Git LFS's field, which the client does not read.
    answer = f"HTTP {status}: {_one_line(reason)}" if reason else f"HTTP {status}"
    if status == 401 or (status == 403 and not reason):
        return f"the Hub refused the token ({answer}); it must be valid and have write access to this name"
    return f"the Hub answered {answer}"


def _one_line(text: str) -> str:
    return textwrap.shorten(text.strip().removesuffix("."), _LONGEST_REASON, placeholder=" ...")
