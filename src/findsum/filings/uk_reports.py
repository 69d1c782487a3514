"""A UK annual report's text, from a text file or a PDF."""

import os
import re
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from findsum.errors import FindsumError
from findsum.files import read_text

MAX_TEXT_BYTES = 50 * 10**6
MAX_PDF_BYTES = 10**9
MAX_PAGES = 3000

_LEAST_WORDS_A_PAGE = 5
_PDF_HYPHEN = re.compile("[\x02\ufffe]")  # How PDFium marks a hyphen at the end of a line.


@dataclass(frozen=True, slots=True)
class Report:
    """`pages` are the offsets at which a PDF's pages start. Every line ends in a line feed."""

    text: str
    pages: tuple[int, ...] = ()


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
    import pypdfium2 as pdfium

    if path.stat().st_size > MAX_PDF_BYTES:
        raise FindsumError(f"{path}: the PDF is over the limit of {MAX_PDF_BYTES // 10**6:,} MB")
    # Opened by hand: for a PDF with no page, `PdfDocument` gives the error of the last file that failed.
    handle = pdfium.raw.FPDF_LoadDocument(os.fsencode(path) + b"\0", None)
    if not handle:
        locked = pdfium.raw.FPDF_GetLastError() in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
        raise FindsumError(f"{path}: the PDF is {'locked; save a copy without its password' if locked else 'damaged'}")
    texts, size = [], 0
    try:
        with pdfium.PdfDocument(handle) as document:
            if len(document) > MAX_PAGES:
                raise FindsumError(f"{path}: the PDF is over the limit of {MAX_PAGES:,} pages")
            for page in document:
                texts.append(_PDF_HYPHEN.sub("-\n", _line_feeds(page.get_textpage().get_text_range())).strip())
                page.close()
                if (size := size + len(texts[-1])) > MAX_TEXT_BYTES:
                    raise FindsumError(f"{path}: its text is over the limit of {MAX_TEXT_BYTES // 10**6} MB")
    except pdfium.PdfiumError:
        raise FindsumError(f"{path}: the PDF is damaged") from None
    if not texts:
        raise FindsumError(f"{path}: the PDF has no page")
    if sum(len(text.split()) for text in texts) < _LEAST_WORDS_A_PAGE * len(texts):
        raise FindsumError(f"{path}: the PDF has next to no text; if it is a scan, run OCR on it first")
    # A space between pages, as in the FNS reports that the models learn from.
    return Report(" ".join(texts), tuple(accumulate((len(text) + 1 for text in texts[:-1]), initial=0)))
