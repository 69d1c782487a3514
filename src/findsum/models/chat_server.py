"""Requests to an OpenAI-compatible server: its address and key, retries, limits, and its errors as one line."""

import json
import os
import re
import time
from functools import cached_property
from typing import Any
from urllib.parse import unquote, urlsplit

import requests
import urllib3

from findsum.errors import FindsumError

KEY_VARIABLE = "FINDSUM_API_KEY"
TIMEOUT_VARIABLE = "FINDSUM_API_TIMEOUT"
BACKOFF = 1.0

_TIMEOUT = 600.0
_TRIES = 4
_LONGEST_WAIT = 60
_MOST_BYTES = 2**22
_REASON_CHARACTERS = 300
_RETRIED = (408, 429, 500, 502, 503, 504, 529)


class Rejected(FindsumError):
    """A request that the server will not take as it is. `body` is its whole answer."""

    def __init__(self, message: str, body: str) -> None:
        super().__init__(message)
        self.body = body


class ChatServer:
    """`url` is the API's base, with the model's name after a "#" if it serves several."""

    def __init__(self, url: str) -> None:
        self._base, self._named = _address(url)
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not re.fullmatch(r"[!-~]*", self._key):
            raise FindsumError(f"{KEY_VARIABLE} has a space or a character that is not ASCII")
        self._seconds = _timeout()

    @cached_property
    def model(self) -> str:
        if self._named:
            return self._named
        try:
            names = [str(one["id"]) for one in self.request("models")["data"]]
        except (KeyError, TypeError):
            names = []
        if len(names) != 1:
            raise self.error(f"name a model, as {self._base}#NAME (it lists {', '.join(names[:10]) or 'none'})")
        return names[0]

    def request(self, path: str, body: dict[str, Any] | None = None) -> Any:
        """The reply's JSON. A busy server and a broken reply are tried again; a slow one is not."""
        for attempt in range(_TRIES):
            wait = BACKOFF * 2**attempt
            try:
                response, content = self._exchange(path, body)
            except (requests.Timeout, urllib3.exceptions.ReadTimeoutError, TimeoutError):
                raise self.error(f"no whole reply in {self._seconds:g} s; {TIMEOUT_VARIABLE} sets that") from None
            except requests.exceptions.SSLError:
                raise self.error("no secure connection could be made; check its certificate, or use http") from None
            except requests.RequestException:
                cause = "nothing answers there"
            except urllib3.exceptions.HTTPError:
                cause = "its reply was cut off"
            else:
                if response.status_code == 200:
                    return self._parsed(content)
                cause = f"HTTP {response.status_code}: {self._reason(content) or response.reason}"
                if response.status_code not in _RETRIED:
                    hint = f"; {KEY_VARIABLE} holds its key" if response.status_code in (401, 403) else ""
                    raise Rejected(str(self.error(cause + hint)), content.decode(errors="replace"))
                asked = response.headers.get("Retry-After", "")
                wait = max(wait, min(float(asked), _LONGEST_WAIT)) if asked.isdecimal() else wait
            time.sleep(wait if attempt + 1 < _TRIES else 0)
        raise self.error(f"{cause}, in {_TRIES} tries")

    def _exchange(self, path: str, body: dict[str, Any] | None) -> tuple[requests.Response, bytes]:
        """A redirect is not followed: the filing and the key go only where the user said."""
        deadline, content = time.monotonic() + self._seconds, b""
        options: dict[str, Any] = {"json": body, "timeout": self._seconds, "stream": True, "allow_redirects": False}
        with requests.request(
            "POST" if body else "GET", f"{self._base}/{path}", auth=self._sign, **options
        ) as response:
            while part := response.raw.read1(2**16, decode_content=True):
                content += part
                if time.monotonic() > deadline:
                    raise TimeoutError
                if len(content) > _MOST_BYTES:
                    raise self.error(f"its reply is over the limit of {_MOST_BYTES // 2**20} MB")
        return response, content

    def _sign(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        """As `auth`, so that requests does not put a password from ~/.netrc in its place."""
        if self._key:
            request.headers["Authorization"] = f"Bearer {self._key}"
        return request

    def _parsed(self, content: bytes) -> Any:
        try:
            return json.loads(content)
        except (ValueError, RecursionError):
            raise self.error("its reply is not JSON; the URL usually ends in /v1") from None

    def _reason(self, content: bytes) -> str:
        """OpenAI and Ollama put it under "error", vLLM under "message", and FastAPI under "detail"."""
        try:
            found = json.loads(content)
        except (ValueError, RecursionError):
            found = content.decode(errors="replace")
        for key in ("error", "message", "detail"):
            found = found.get(key, found) if isinstance(found, dict) else found
        return " ".join(self.without_key(str(found)).split())[:_REASON_CHARACTERS]

    def without_key(self, text: str) -> str:
        return re.sub(rf"(?<!\w){re.escape(self._key)}(?!\w)", "[key]", text) if self._key else text

    def error(self, problem: str) -> FindsumError:
        return FindsumError(f"{self._base}: {self.without_key(problem)}")


def _address(url: str) -> tuple[str, str]:
    """The API's base, and the model's name if the URL gives one. A bad URL is not shown, as it may hold a key."""
    try:
        parts = urlsplit(url)
        if not parts.hostname or parts.port == 0:
            raise ValueError
    except ValueError:
        raise FindsumError("the endpoint's URL is not valid; one looks like http://localhost:8000/v1#MODEL") from None
    if "@" in parts.netloc or parts.query:
        raise FindsumError(f"an endpoint's URL takes no password or query; put its key in {KEY_VARIABLE}")
    path = parts.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
    return f"{parts.scheme}://{parts.netloc}{path}", unquote(parts.fragment)


def _timeout() -> float:
    given = os.environ.get(TIMEOUT_VARIABLE, "").strip() or str(_TIMEOUT)
    if not re.fullmatch(r"\d{1,6}(?:\.\d+)?", given) or not float(given):
        raise FindsumError(f"{TIMEOUT_VARIABLE} must be a number of seconds above 0")
    return float(given)
