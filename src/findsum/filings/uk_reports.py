"""A UK annual report's text, from a text file or a PDF."""

import re
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from findsum.errors import FilingError, FindsumError
from findsum.filings.pdf.document import is_pdf, read_pdf
from findsum.filings.pdf.prose import read_pages
from findsum.storage.files import read_text

MAX_TEXT_BYTES = 50 * 10**6
MAX_PDF_BYTES = 10**9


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
        pdf = _pdf_in(path)
        report = _read_pdf(pdf) if pdf else Report(read_text(path, MAX_TEXT_BYTES))
    except OSError as error:
        raise FindsumError(f"{path}: {error.strerror}") from None
    except FilingError as error:
        raise FindsumError(f"{path}: {error.message}") from None
    if not report.text.strip():
        raise FindsumError(f"{path}: the file is empty")
    if re.match(r"(?i)\s*<(?:!doctype|html|\?xml|sec-document)", report.text):
        raise FindsumError(f"{path}: this is markup; give the report as a PDF or as plain text")
    return report


def _pdf_in(path: Path) -> bytes | None:
    with path.open("rb") as file:
        if not is_pdf(head := file.read(1024)):
            return None
        if path.stat().st_size > MAX_PDF_BYTES:
            raise FindsumError(f"{path}: the PDF is over the limit of {MAX_PDF_BYTES // 10**6:,} MB")
        return head + file.read()


def _read_pdf(data: bytes) -> Report:
    pages = read_pages(read_pdf(data))
    counts = [len(page.text.split()) for page in pages]
    if not any(counts):
        raise FilingError("no_text", "the PDF has no running text")
    texts = [f"{page.text}\n" if page.text else "" for page in pages]
    sections = (word for word, page in zip(accumulate(counts, initial=0), pages, strict=False) if page.titled)
    return Report("".join(texts), tuple(accumulate(map(len, texts[:-1]), initial=0)), tuple(sections))
