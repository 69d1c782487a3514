"""Requests to EDGAR, with what sec-edgar-downloader lacks: timeouts, retries, one connection, and a shared pace."""

import contextlib
import math
import re
import time
from collections.abc import Callable, Iterator
from itertools import islice

import requests
from filelock import FileLock
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from findsum.errors import FindsumError
from findsum.storage.files import cache_folder

PAUSE = 0.125  # Seconds before each request: eight a second, where EDGAR allows ten.
TIMEOUT = 30.0
BACKOFF = 1.0
BLOCK = 600.0  # Seconds for which EDGAR blocks a network. Each request in that time extends the block.

_TRIES = 5
_LONGEST_WAIT = 900
_CHUNK = 2**16
_MOST_REFUSAL_CHUNKS = 64
_BLOCK_PAGE = b"Request Rate Threshold Exceeded"
_IDENTITY = re.compile(r"(?=.*[A-Za-z]{2}.* )[ -~]*[\w.+-]+@[\w-]+(?:\.[\w-]+)+[ -~]*", re.ASCII)


class Refused(FindsumError):
    """A refusal that holds for every request, and so ends the run."""


class Incomplete(Exception):
    """An answer that was cut off, and is worth asking for again."""


class Gateway(contextlib.AbstractContextManager["Gateway"]):
    def __init__(self, identity: str) -> None:
        if not _IDENTITY.fullmatch(identity.strip()):
            raise FindsumError('EDGAR wants a name and then an e-mail address, in ASCII: "NAME ADDRESS"')
        self._session = requests.Session()
        self._session.headers["User-Agent"] = identity.strip()
        self._turn = FileLock(cache_folder() / "edgar.lock")
        self._blocked = cache_folder() / "edgar.blocked"  # Touched at each block, for other processes and runs.

    def __exit__(self, *_: object) -> None:
        self._session.close()

    def fetch(self, url: str, keep: Callable[[Iterator[bytes]], None]) -> None:
        """Request a page and pass its body to `keep`, which raises `Incomplete` to have it requested again."""
        for attempt in range(_TRIES):
            wait = BACKOFF * 2**attempt
            with self._turn:  # Held while waiting, so that all of this user's processes share the one pace.
                time.sleep(PAUSE)
            self._require_unblocked()
            try:
                with self._session.get(url, timeout=TIMEOUT, stream=True) as response:
                    if response.ok:
                        return keep(response.iter_content(_CHUNK))
                    if _is_block(response):
                        self._blocked.touch()
                        raise _blocked_for(BLOCK)
                    cause, wait = f"HTTP {response.status_code}", max(wait, _asked_wait(response))
                    _require_retryable(response.status_code, wait)
            except requests.Timeout:
                cause = f"no answer in {TIMEOUT:g} s"
            except requests.RequestException:
                cause = "the connection failed or stalled"
            except Incomplete as error:
                cause = str(error)
            time.sleep(wait if attempt + 1 < _TRIES else 0)
        raise FindsumError(f"{cause}, in {_TRIES} tries")

    def _require_unblocked(self) -> None:
        with contextlib.suppress(FileNotFoundError):
            if abs(since := time.time() - self._blocked.stat().st_mtime) < BLOCK:
                raise _blocked_for(BLOCK - max(since, 0))


def _is_block(response: requests.Response) -> bool:
    """Return whether this refusal is a block of the network, which comes as a bare 429 or as a 403 that says so."""
    if response.status_code == 403:
        return _BLOCK_PAGE in b"".join(islice(response.iter_content(_CHUNK), _MOST_REFUSAL_CHUNKS))
    return response.status_code == 429 and "Retry-After" not in response.headers


def _blocked_for(seconds: float) -> Refused:
    return Refused(
        "EDGAR has blocked this network for making over 10 requests a second, and each further request extends "
        f"the block. Stop whatever else uses EDGAR, and wait {math.ceil(seconds / 60)} min; what was fetched is kept"
    )


def _asked_wait(response: requests.Response) -> float:
    try:
        return Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    except InvalidHeader:
        return 0


def _require_retryable(status: int, wait: float) -> None:
    if status == 403:
        raise Refused(
            "EDGAR refused the request (403). It does so if it rejects the name and e-mail address, "
            "or takes this network for an undeclared automated tool"
        )
    if wait > _LONGEST_WAIT:
        raise Refused(f"EDGAR asks for a pause of {wait / 60:,.0f} minutes; run this again then")
    if status < 500 and status not in (408, 429):
        raise FindsumError("EDGAR has no such page (404)" if status == 404 else f"HTTP {status}")
