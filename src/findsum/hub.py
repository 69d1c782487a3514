"""The Hugging Face Hub: one commit for each upload, downloads through its cache, and its errors as one line."""

import contextlib
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import huggingface_hub as hf
from huggingface_hub import errors

from findsum.errors import FindsumError

_REPO_ID = re.compile(r"[A-Za-z0-9][\w.-]*/\w[\w.-]*", re.ASCII)
_CARD = "README.md"
_BARE_CARD = re.compile(r"\s*(?:---.*?---)?\s*", re.S)


@dataclass(frozen=True, slots=True)
class Kind:
    """A repository is ours if it has the file `mark`. A push removes the files that match `ours` and are not in it."""

    name: str
    repo_type: str
    mark: str
    ours: str


def is_repo_id(name: str) -> bool:
    return bool(_REPO_ID.fullmatch(name))


def claim(repo: str, kind: Kind, private: bool) -> tuple[str | None, list[str]]:
    """Makes the repository if need be, and checks that we may write to it. Returns its last commit and its files."""
    if not is_repo_id(repo):
        raise FindsumError(f"{repo}: a Hub repository is named USER/NAME")
    if not hf.get_token():
        raise FindsumError(f"{repo}: no Hub token; run `hf auth login`, or set HF_TOKEN")
    with _plain_errors(repo):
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
    """Returns the commit. Until that is made, the repository is as it was."""
    parent, present = claim(repo, kind, private)
    with _plain_errors(repo, "; nothing was changed, so push again"):
        operations: list[hf.CommitOperation] = [
            *(hf.CommitOperationAdd(name, path) for name, path in files.items()),
            *(hf.CommitOperationDelete(old) for old in present if old not in files and re.fullmatch(kind.ours, old)),
        ]
        commit = hf.HfApi().create_commit(
            repo, operations, repo_type=kind.repo_type, commit_message=f"Upload the {kind.name}", parent_commit=parent
        )
    return commit.oid


def download(repo: str, revision: str | None, kind: Kind) -> Path:
    """The mark comes first, so that somebody else's model is refused before its weights are fetched."""
    with _plain_errors(repo):
        try:
            hf.hf_hub_download(repo, kind.mark, revision=revision, repo_type=kind.repo_type)
        except errors.RemoteEntryNotFoundError:
            raise FindsumError(f"{repo}: this is not a findsum {kind.name}; it has no {kind.mark}") from None
        return Path(hf.snapshot_download(repo, revision=revision, repo_type=kind.repo_type))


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
    if isinstance(error, errors.LocalEntryNotFoundError):
        return "no such folder here, nor copy in the cache, and the Hub cannot be reached"
    status = error.response.status_code if isinstance(error, errors.HfHubHTTPError) else None
    if status in (401, 403):
        return "the Hub refused the token; it must be valid and have write access to this name"
    said = f"HTTP {status}" if status else next(iter(str(error).splitlines()), type(error).__name__)
    return f"the exchange with the Hub failed ({said})"
