"""A file on disk -> the documents of its annual report, and EDGAR's header where there is one."""

import re
from dataclasses import dataclass
from pathlib import Path

from findsum.errors import FilingError
from findsum.filings.containers import read_bytes, text_of
from findsum.filings.parts import Grid, Paragraph
from findsum.filings.pdf.document import is_pdf, read_pdf
from findsum.filings.text.paragraphs import has_lost_columns

_SUBMISSION = re.compile(
    r"<(?:SEC|IMS)-(?:DOCUMENT|HEADER)>|<SUBMISSION>|<ACCESSION-NUMBER>|(?<![^\r\n])ACCESSION NUMBER:"
)
_WRAPPER = re.compile(r"<(SEC-DOCUMENT|IMS-DOCUMENT|SUBMISSION)>")
# The bulk feed's `.nc` files tag the fields that EDGAR's header names.
_FEED_FIELDS = {
    "<ACCESSION-NUMBER>": "ACCESSION NUMBER: ",
    "<PERIOD>": "CONFORMED PERIOD OF REPORT: ",
    "<CONFORMED-NAME>": "COMPANY CONFORMED NAME: ",
    "<CIK>": "CENTRAL INDEX KEY: ",
    "<FISCAL-YEAR-END>": "FISCAL YEAR END: ",
}
_DOCUMENT = re.compile(r"<DOCUMENT>\s*<TYPE>([^\s<]*)", re.I)
_TEXT = re.compile(r"<TEXT>", re.I)
_TEXT_END = re.compile(r"</TEXT>", re.I)
_LAST_DOCUMENT = re.compile(
    r"</DOCUMENT>\s*(?:\x1a?$|</(?:SEC-DOCUMENT|IMS-DOCUMENT|SUBMISSION)>|-----END PRIVACY)", re.I
)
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
_HEAD = 5000
_TAIL = 500

Document = str | list[Paragraph | Grid]  # HTML or plain text; or a PDF's part, which is known only once it is read.


@dataclass(frozen=True, slots=True)
class Source:
    header: str
    form: str | None
    documents: tuple[Document, ...]


def read_source(path: Path) -> Source:
    """Return the main document, and then any Exhibit 13, the annual report to shareholders."""
    data = read_bytes(path)
    if is_pdf(data):
        from findsum.filings.pdf.filing import read_documents

        return Source("", None, tuple(read_documents(read_pdf(data))))
    text = text_of(data)
    del data
    if len(text) < _LONGEST_NOTICE and _ERROR_PAGE.search(text) and not _SUBMISSION.search(text):
        raise FilingError("error_page", "this is an error page from EDGAR, not a filing; download it again")
    first = _DOCUMENT.search(text, 0, 200_000)
    if _SUBMISSION.search(text, 0, _HEAD) or (first and _is_bare_submission(text, first)):
        require_periodic(first[1].upper() if first else None)
        return _split_submission(text, first)
    if _OPENED.search(text, 0, 20_000) and not _CLOSED.search(text, max(0, len(text) - 200_000)):
        raise FilingError("cut_off", "the file is cut off: its HTML never closes")
    if first and first.start() < 500 and (start := _TEXT.search(text, first.end(), first.end() + 2000)):
        return Source("", first[1].upper() or None, (text[start.end() :],))
    if not is_html(text) and has_lost_columns(text):
        cause = "its tables have lost their columns, as in text taken from a PDF, so their figures cannot be read"
        raise FilingError("damaged", f"{cause}; give the PDF itself, or the filing's HTML")
    return Source("", None, (text,))


def require_periodic(form: str | None) -> None:
    if form and not re.match(r"10-?[KQ]", form.upper()):
        raise FilingError("not_annual_report", f"this is a Form {form}, not a 10-K or a 10-Q")


def is_html(document: str) -> bool:
    return _MARKUP.search(document) is not None


def is_whole_submission(head: str, tail: str) -> bool:
    """Return whether a submission that opens and ends so is complete. Some of the 1990s have no wrapper to close."""
    wrapper = _WRAPPER.search(head)
    return f"</{wrapper[1]}>" in tail if wrapper else _LAST_DOCUMENT.search(tail) is not None


def _is_bare_submission(text: str, first: re.Match[str]) -> bool:
    """Return whether several documents follow one another, with no wrapper and no header that we know."""
    return not _MARKUP.search(text, 0, first.start()) and _DOCUMENT.search(text, first.end()) is not None


def _split_submission(text: str, first: re.Match[str] | None) -> Source:
    if first is None or not _LAST_DOCUMENT.search(text, max(0, len(text) - _TAIL)):
        raise FilingError("cut_off", "the submission is cut off: its last document never closes")
    documents: list[str] = []
    position = first.start()
    while opening := _DOCUMENT.search(text, position):
        if _SUBMISSION.search(text, position, opening.start()):
            raise FilingError("archive", "this file holds several submissions, one after another; give each its own")
        start, end = _TEXT.search(text, opening.end()), _TEXT_END.search(text, opening.end())
        if not start or not end:
            raise FilingError("cut_off", "the submission is cut off: one of its documents never closes")
        wanted = not documents or re.match(r"(?i)EX-13\b", opening[1])
        if wanted and "<PDF>" not in text[start.end() : start.end() + 30].upper():
            documents.append(text[start.end() : end.start()])
        position = end.end()
    if not documents:
        raise FilingError("binary", "the submission holds only a PDF")
    header = text[: first.start()]
    for tag, name in _FEED_FIELDS.items():
        header = header.replace(tag, name)
    return Source(header, first[1].upper() or None, tuple(documents))
