"""A UK annual report's text, from a text file or a PDF."""

import os
import re
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from findsum.errors import FindsumError
from findsum.files import read_text
from findsum.filings.pdf.order import Line
from findsum.filings.pdf.prose import read_pages

MAX_TEXT_BYTES = 50 * 10**6
MAX_PDF_BYTES = 10**9
MAX_PAGES = 3000

_LEAST_WORDS_A_PAGE = 5


@dataclass(frozen=True, slots=True)
class Report:
    """`pages` are the offsets at which a PDF's pages start, and `sections` the words at which their titles do.

    Every line ends in a line feed.
    """

    text: str
    pages: tuple[int, ...] = ()
    sections: tuple[int, ...] = ()


def read_report(path: Path) -> Report:
    try:
        with path.open("rb") as file:
            is_pdf = b"%PDF-" in file.read(1024)
    except OSError as error:
        raise FindsumError(f"{path}: {error.strerror}") from None
    report = _read_pdf(path) if is_pdf else Report(_line_feeds(read_text(path, MAX_TEXT_BYTES)))
    if not report.text.strip():
        raise FindsumError(f"{path}: the file is empty")
    if re.match(r"(?i)\s*<(?:!doctype|html|\?xml|sec-document)", report.text):
        raise FindsumError(f"{path}: this is markup; give the report as a PDF or as plain text")
    return report


def _line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n").removeprefix("\ufeff")


def _read_pdf(path: Path) -> Report:
    printed = _printed_lines(path)
    if not printed:
        raise FindsumError(f"{path}: the PDF has no page")
    pages = read_pages(printed)
    counts = [len(page.text.split()) for page in pages]
    if sum(counts) < _LEAST_WORDS_A_PAGE * len(pages):
        raise FindsumError(f"{path}: the PDF has next to no text; if it is a scan, run OCR on it first")
    texts = [f"{page.text}\n" if page.text else "" for page in pages]
    sections = (word for word, page in zip(accumulate(counts, initial=0), pages, strict=False) if page.titled)
    return Report("".join(texts), tuple(accumulate(map(len, texts[:-1]), initial=0)), tuple(sections))


def _printed_lines(path: Path) -> list[list[Line]]:
    import pypdfium2 as pdfium

    from findsum.filings.pdf.lines import read_lines

    if path.stat().st_size > MAX_PDF_BYTES:
        raise FindsumError(f"{path}: the PDF is over the limit of {MAX_PDF_BYTES // 10**6:,} MB")
    # Opened by hand: for a PDF with no page, `PdfDocument` gives the error of the last file that failed.
    handle = pdfium.raw.FPDF_LoadDocument(os.fsencode(path) + b"\0", None)
    if not handle:
        locked = pdfium.raw.FPDF_GetLastError() in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
        raise FindsumError(f"{path}: the PDF is {'locked; save a copy without its password' if locked else 'damaged'}")
    pages, size = [], 0
    try:
        with pdfium.PdfDocument(handle) as document:
            if len(document) > MAX_PAGES:
                raise FindsumError(f"{path}: the PDF is over the limit of {MAX_PAGES:,} pages")
            for page in document:
                pages.append(read_lines(page))
                page.close()
                if (size := size + sum(len(line.text) for line in pages[-1])) > MAX_TEXT_BYTES:
                    raise FindsumError(f"{path}: its text is over the limit of {MAX_TEXT_BYTES // 10**6} MB")
    except pdfium.PdfiumError:
        raise FindsumError(f"{path}: the PDF is damaged") from None
    return pages
