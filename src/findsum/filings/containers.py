"""A file on disk -> its text, out of the compression or the browser's one-file format that holds it."""

import bz2
import codecs
import gzip
import html
import io
import lzma
import re
import zlib
from pathlib import Path

from findsum.errors import FilingError
from findsum.storage.files import decode, is_binary

MAX_BYTES = 500 * 10**6

_ARCHIVE = re.compile(rb"PK\x03\x04|7z\xbc\xaf|Rar!\x1a|(?s:.{257})ustar[\x00 ]")
_OTHER_FORMATS = {
    "an Office file": re.compile(rb"\xd0\xcf\x11\xe0|(?s:PK\x03\x04.{26})(?:\[Content_Types|_rels/|mimetype)"),
    "rich text (RTF)": re.compile(rb"\{\\rtf"),
}
_MIME = re.compile(rb"(?is)(?:\xef\xbb\xbf)?\s*+(?:[\w-]+:.*?[\r\n])??content-type:\s*multipart/")
_WEB_ARCHIVE = b"bplist00"
_SHOWN_AS_TEXT = re.compile(r"(?i)<pre\b[^<>]*>\s*(?=&lt;(?:sec-|ims-|submission|document)|-----BEGIN PRIVACY)")
_HEAD = 8192


def text_of(data: bytes) -> str:
    """Return the text of a filing's file, or raise `FilingError` with what the file is instead."""
    if other := next((name for name, magic in _OTHER_FORMATS.items() if magic.match(data)), None):
        raise FilingError("binary", f"this is {other}; give the filing's HTML or PDF")
    if _MIME.match(data, 0, _HEAD):
        data = _page_of_mhtml(data)
    elif data.startswith(_WEB_ARCHIVE):
        data = _page_of_web_archive(data)
    if (text := decode(data)) is None or is_binary(text):
        raise FilingError("binary", "this is a binary file, or its text is not UTF-8, UTF-16 or Windows-1252")
    if not text or text.isspace():
        raise FilingError("empty", "the file is empty")
    if shown := _SHOWN_AS_TEXT.search(text, 0, _HEAD):  # A browser saves a submission that it shows as a page.
        return html.unescape(text[shown.end() :].partition("</pre>")[0])
    return text


def read_bytes(path: Path) -> bytes:
    """Return a file's content, unpacked if it is compressed."""
    try:
        with path.open("rb") as file:
            stream = _unpacked(file)
            chunks = [stream.read(2**23)]
            if _ARCHIVE.match(chunks[0]) and not _OTHER_FORMATS["an Office file"].match(chunks[0]):
                raise FilingError("archive", "this is an archive (ZIP, tar or the like); unpack it, and give its files")
            while (size := sum(map(len, chunks))) <= MAX_BYTES and (chunk := stream.read(2**23)):
                chunks.append(chunk)
    except FileNotFoundError:
        raise FilingError("missing", "no such file") from None
    except IsADirectoryError:
        raise FilingError("unreadable", "this is a folder, not a file") from None
    except EOFError:
        raise FilingError("cut_off", "the compressed file is cut off") from None
    except (lzma.LZMAError, zlib.error, OSError) as error:
        if isinstance(error, OSError) and error.errno:  # gzip and bz2 raise theirs with no number.
            raise FilingError("unreadable", f"cannot be read: {error.strerror}") from None
        raise FilingError("damaged", "the compressed file is damaged") from None
    if size > MAX_BYTES:
        raise FilingError("too_large", f"the file is over the limit of {MAX_BYTES // 10**6} MB, unpacked")
    return b"".join(chunks)


def _unpacked(file: io.BufferedReader) -> io.BufferedIOBase:
    magic = file.peek(6)
    if magic.startswith(b"\x1f\x8b"):
        return gzip.GzipFile(fileobj=file)
    if magic.startswith(b"\xfd7zXZ\x00"):
        return lzma.LZMAFile(file)
    return bz2.BZ2File(file) if magic.startswith(b"BZh") else file


def _page_of_mhtml(data: bytes) -> bytes:
    """Return the largest page: EDGAR's XBRL viewer shows the filing in a frame, which is saved after the viewer."""
    import email

    # Spaces at a line's end are padding (RFC 2045), which the library would take for text.
    lines = (line.rstrip() for line in data.removeprefix(codecs.BOM_UTF8).lstrip().splitlines())
    try:
        message = email.message_from_bytes(b"\n".join(lines))
        parts = [part for part in message.walk() if part.get_content_type() == "text/html"]
    except RecursionError:
        raise FilingError("too_deep", "the parts of this MHTML file nest too deep") from None
    pages = [page for part in parts if isinstance(page := part.get_payload(decode=True), bytes)]
    if not pages:
        raise FilingError("empty", "this MHTML file holds no page")
    return max(pages, key=len)


def _page_of_web_archive(data: bytes) -> bytes:
    """Return the largest page of Safari's format, which keeps frames as archives of their own."""
    import plistlib

    try:
        archive = plistlib.loads(data)
        frames = [archive, *archive.get("WebSubframeArchives", ())]
        return bytes(memoryview(max((frame["WebMainResource"]["WebResourceData"] for frame in frames), key=len)))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise FilingError("damaged", "this is no web archive, or it is damaged") from None
