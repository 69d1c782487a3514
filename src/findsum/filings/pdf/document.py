"""A PDF -> its pages, or the reason why it cannot be read."""

import io
import re
import threading
import zlib
from collections.abc import Iterator
from typing import Any

from findsum.errors import FilingError
from findsum.filings.pdf.page import Page

MAX_PAGES = 3000
MAX_CHARACTERS = 20 * 10**6
MAX_PAGE_CHARACTERS = 100_000
MAX_UNPACKED_BYTES = 500 * 10**6  # Pictures aside.

_STREAM = re.compile(rb">>\s{0,9}stream\r?\n")
_DEFLATED = re.compile(rb"/Filter\s*\[?\s*/FlateDecode")
_LONGEST_SETTINGS = 2000
_CHUNK = 2**14
_SIGNATURE = re.compile(rb"%PDF-\d")
_HEAD = 1024  # Readers allow so many bytes before the signature.
_TAIL = 4096
_LEAST_WORDS_A_PAGE = 5
_PDFIUM = threading.Lock()  # It is not safe in threads, even for different files.


def is_pdf(data: bytes) -> bool:
    """Return whether a file that opens with these bytes is a PDF, and no submission or page that holds one."""
    signature = _SIGNATURE.search(data, 0, _HEAD)
    return signature is not None and b"<" not in data[: signature.start()]


def read_pdf(data: bytes) -> list[Page]:
    """Return the pages, or raise `FilingError` for a PDF that is cut off, damaged, locked, too large or a scan."""
    if b"%%EOF" not in data.rstrip(b"\0 \r\n")[-_TAIL:]:  # PDFium would read what is left of it, in silence.
        raise FilingError("cut_off", "the PDF is damaged: it is cut off; download it again")
    with _PDFIUM:
        pages = _pages(data)
    if not pages:
        raise FilingError("empty", "the PDF has no page")
    if sum(len(page.words) for page in pages) < _LEAST_WORDS_A_PAGE * len(pages):
        raise FilingError("no_text", "the PDF has next to no text; if it is a scan, run OCR on it first")
    return pages


def _decrypted(document: Any) -> bytes:
    """Return a plain copy of a PDF that is encrypted with no password, as many of EDGAR's are."""
    from pypdfium2 import raw

    copy = io.BytesIO()
    document.save(copy, flags=raw.FPDF_REMOVE_SECURITY)
    return copy.getvalue()


def _check_streams(data: bytes) -> None:
    """Refuse a PDF whose compressed parts fail their checksums. PDFium would leave their text out, or misplace it."""
    position = size = 0
    while stream := _STREAM.search(data, position):
        settings = data[max(position, stream.start() - _LONGEST_SETTINGS) : stream.start()].rpartition(b"obj")[2]
        position = end if (end := data.find(b"endstream", stream.end())) >= 0 else len(data)
        if not _DEFLATED.search(settings) or b"/Image" in settings:
            continue
        try:
            for length in _unpacked_lengths(memoryview(data)[stream.end() : position]):
                if (size := size + length) > MAX_UNPACKED_BYTES:
                    limit = f"{MAX_UNPACKED_BYTES // 10**6} MB"
                    raise FilingError("too_large", f"the PDF is over the limit of {limit}, unpacked")
        except zlib.error:
            raise FilingError("damaged", "the PDF is damaged: a part fails its checksum; download it again") from None


def _unpacked_lengths(packed: memoryview) -> Iterator[int]:
    inflater = zlib.decompressobj()
    for start in range(0, len(packed) - len(b"\r\n"), _CHUNK):  # An empty stream has only a line's end.
        yield 0 if inflater.eof else len(inflater.decompress(packed[start : start + _CHUNK]))


def _pages(data: bytes) -> list[Page]:
    import pypdfium2 as pdfium

    from findsum.filings.pdf.words import read_page

    # Opened by hand: for a PDF with no page, `PdfDocument` gives the error of the last file that failed.
    handle = pdfium.raw.FPDF_LoadMemDocument64(data, len(data), None)
    if not handle:
        if pdfium.raw.FPDF_GetLastError() in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise FilingError("encrypted", "the PDF is encrypted; save a copy without its password")
        raise FilingError("damaged", "the PDF is damaged")
    pages, characters = [], 0
    try:
        with pdfium.PdfDocument(handle) as document:
            if len(document) > MAX_PAGES:
                raise FilingError("too_large", f"the PDF is over the limit of {MAX_PAGES:,} pages")
            _check_streams(_decrypted(document) if pdfium.raw.FPDF_GetSecurityHandlerRevision(handle) >= 0 else data)
            is_rebuilt = not pdfium.raw.FPDF_DocumentHasValidCrossReferenceTable(handle)
            for page in document:
                if is_rebuilt and not pdfium.raw.FPDFPage_CountObjects(page.raw):  # Its content was among what is lost.
                    raise pdfium.PdfiumError("no content")
                text_page = page.get_textpage()
                characters += (count := text_page.count_chars())
                if count > MAX_PAGE_CHARACTERS or characters > MAX_CHARACTERS:
                    limits = f"{MAX_CHARACTERS:,} characters, or {MAX_PAGE_CHARACTERS:,} on a page"
                    raise FilingError("too_large", f"the PDF is over the limit of {limits}")
                pages.append(read_page(page, text_page))
                page.close()
    except pdfium.PdfiumError:
        raise FilingError("damaged", f"the PDF is damaged: page {len(pages) + 1} cannot be read") from None
    return pages
