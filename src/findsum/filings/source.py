"""A file on disk -> the HTML documents of its annual report, and EDGAR's header where there is one."""

import gzip
import io
import lzma
import re
import zlib
from dataclasses import dataclass
from pathlib import Path

from findsum.errors import FilingError
from findsum.files import decode

MAX_BYTES = 500 * 10**6

_SUBMISSION = re.compile(r"<SEC-DOCUMENT>|<SEC-HEADER>|<IMS-HEADER>|^ACCESSION NUMBER:", re.M)
_DOCUMENT = re.compile(r"<DOCUMENT>\s*<TYPE>([^\s<]*)", re.I)
_TEXT = re.compile(r"<TEXT>", re.I)
_TEXT_END = re.compile(r"</TEXT>", re.I)
_LAST_DOCUMENT = re.compile(r"</DOCUMENT>\s*(?:$|</(?:SEC|IMS)-DOCUMENT>)", re.I)
_MARKUP = re.compile(r"<(?:html|body|div|p|font|td)\b", re.I)
_OPENED = re.compile(r"<(?:html|body|text)\b", re.I)
_CLOSED = re.compile(r"</(?:html|body|text)\s*>", re.I)
_ERROR_PAGE = re.compile(
    r"(?i)undeclared automated tool|request rate threshold exceeded"
    r"|<title>\s*SEC\.gov \|[^<]*(?:not found|unavailable|error)"
    r"|<Code>(?:NoSuchKey|AccessDenied)</Code>"
    r"|<title>[^<]*(?:403 forbidden|404 not found|access denied|too many requests)"
)
_LONGEST_NOTICE = 200_000
_OTHER_FORMATS = {b"%PDF": "a PDF", b"PK\x03\x04": "a ZIP archive or an Office file"}


@dataclass(frozen=True, slots=True)
class Source:
    header: str
    form: str | None
    documents: tuple[str, ...]


def read_source(path: Path) -> Source:
    """The main document comes first. Exhibit 13, the annual report to shareholders, follows it."""
    text = _decode(_read_bytes(path))
    if len(text) < _LONGEST_NOTICE and _ERROR_PAGE.search(text) and not _SUBMISSION.search(text):
        raise FilingError("error_page", "this is an error page from EDGAR, not a filing; download it again")
    first = _DOCUMENT.search(text, 0, 200_000)
    if _SUBMISSION.search(text, 0, 5000):
        require_periodic(first[1].upper() if first else None)
        return _split_submission(text, first)
    if _OPENED.search(text, 0, 20_000) and not _CLOSED.search(text, max(0, len(text) - 200_000)):
        raise FilingError("cut_off", "the file is cut off: its HTML never closes")
    if first and first.start() < 500 and (start := _TEXT.search(text, first.end(), first.end() + 2000)):
        return Source("", first[1].upper() or None, (text[start.end() :],))
    return Source("", None, (text,))


def require_periodic(form: str | None) -> None:
    if form and not re.match(r"10-?[KQ]", form.upper()):
        raise FilingError("not_annual_report", f"this is a Form {form}, not a 10-K or a 10-Q")


def is_html(document: str) -> bool:
    return _MARKUP.search(document) is not None


def _read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            magic = file.peek(6)[:6]
            stream: io.BufferedIOBase = file
            if magic.startswith(b"\x1f\x8b"):
                stream = gzip.GzipFile(fileobj=file)
            elif magic == b"\xfd7zXZ\x00":
                stream = lzma.LZMAFile(file)  # noqa: SIM115 (closing `file` is enough)
            data = bytearray()
            while len(data) <= MAX_BYTES and (chunk := stream.read(2**23)):
                data += chunk
    except FileNotFoundError:
        raise FilingError("missing", "no such file") from None
    except IsADirectoryError:
        raise FilingError("unreadable", "this is a folder, not a file") from None
    except EOFError:
        raise FilingError("cut_off", "the compressed file is cut off") from None
    except (lzma.LZMAError, zlib.error, gzip.BadGzipFile):
        raise FilingError("damaged", "the compressed file is damaged") from None
    except OSError as error:
        raise FilingError("unreadable", f"cannot be read: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise FilingError("too_large", f"the file is over the limit of {MAX_BYTES // 10**6} MB, unpacked")
    return bytes(data)


def _decode(data: bytes) -> str:
    for magic, name in _OTHER_FORMATS.items():
        if data.startswith(magic):
            raise FilingError("binary", f"this is {name}; give the filing's HTML")
    if (text := decode(data)) is None:
        raise FilingError("binary", "this is a binary file, not a filing")
    if not text or text.isspace():
        raise FilingError("empty", "the file is empty")
    return text


def _split_submission(text: str, first: re.Match[str] | None) -> Source:
    if first is None or not _LAST_DOCUMENT.search(text, max(0, len(text) - 500)):
        raise FilingError("cut_off", "the submission is cut off: its last document never closes")
    documents: list[str] = []
    position = first.start()
    while opening := _DOCUMENT.search(text, position):
        start, end = _TEXT.search(text, opening.end()), _TEXT_END.search(text, opening.end())
        if not start or not end:
            raise FilingError("cut_off", "the submission is cut off: one of its documents never closes")
        wanted = not documents or re.match(r"(?i)EX-13\b", opening[1])
        if wanted and "<PDF>" not in text[start.end() : start.end() + 30].upper():
            documents.append(text[start.end() : end.start()])
        position = end.end()
    if not documents:
        raise FilingError("binary", "the submission holds only a PDF")
    return Source(text[: first.start()], first[1].upper() or None, tuple(documents))
