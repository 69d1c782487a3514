"""Page numbers, running headers and footers, and the paragraphs that they break in two."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from functools import lru_cache
from itertools import groupby, pairwise

from findsum.filings.forms import ANNUAL, QUARTERLY
from findsum.filings.parts import Paragraph
from findsum.filings.tables.layout import Block

_PAGE_NUMBER = re.compile(
    r"(?i)(?:page )?[-–—] ?(?:\d{1,3}|[ivx]{1,5}) ?[-–—]|(?:page )?(?:[A-Z]{1,3} ?[-–‑] ?)?\d{1,3}\.?|[ivx]{1,5}"
    r"|.{0,80}(?:form 10-[kq]|annual report) ?[|•] ?\d{1,3}|\d{1,3} ?[|•] ?.{0,80}(?:form 10-[kq]|annual report)"
)
_NAVIGATION = re.compile(
    r"(?i)(?:(?:(?:return|back|go) to (?:the )?)?(?:tables? of contents?|index(?: to (?:consolidated )?financial"
    r" statements)?|contents|financial statements? index)\W*)+|\(?continued\)?"
)
_CONTINUED = re.compile(r"(?i)[(\-–—,] ?(?:continued|cont['’]d\.?|cont\.)\)?:?$")
_PAGE_DIGITS = re.compile(r"\d(?<![\d,.$]\d)\d{0,2}(?![\d,.%A-C])")
_NOT_WORD = re.compile(r"\W+")
_SENTENCE_END = re.compile(r"[.:;!?][\"”’')\]]*(?: ?\(?\d\)?)?$")
_ABBREVIATION = re.compile(r"\b(?:U\.S|Inc|Corp|Co|No|vs)\.$")
_LIST_ITEM = re.compile(r"[^\w\s$(\"“]|\(?\w{1,3}[.)] |o ")
_ITEM_LABEL = re.compile(
    r"(?i)(?:part [iv]{1,3}\W{0,3})?items? \d\d?[abc]?(?:,? ?(?:and|&|,|[-–]) ?(?:item )?\d\d?[abc]?)*\.?"
)
_PART_LABEL = re.compile(r"(?i)part [iv]{1,3}(?:,? ?(?:and|,) ?[iv]{1,3})*")
_ITEM_HEADING = re.compile(r"(?i:item) \d\d?[ABC]?[.:] [A-Z]")
_BOX = "|*#+=│║┃┌┐└┘╔╗╚╝─═"
_BOX_SIDES = re.compile(rf"(?<!\S)(?:[-_{_BOX}]{{2,}}|[{_BOX}])(?!\S)|[|│║┃]")
_EDGE = 5
_MOST_ANCHORS = 200
_LONGEST = 220

_Key = tuple[str, float]


def mark_furniture(blocks: list[Block]) -> None:
    """Flag, and do not yet drop: a running header may be the only place that gives the tables' scale."""
    _number_pages(blocks)
    pages = [list(page) for _, page in groupby(blocks, key=lambda block: block.page)]
    for from_top in (True, False):
        edges = [_edge(page if from_top else page[::-1]) for page in pages]
        _mark_item_labels(edges)
        _mark_repeats(edges, from_top)


def is_page_number(text: str) -> bool:
    return (len(text) < 20 or "|" in text or "•" in text) and _PAGE_NUMBER.fullmatch(text) is not None


def _mark_repeats(edges: list[list[Paragraph]], from_top: bool) -> None:
    """Flag the lines that recur at one edge of the pages."""
    seen: dict[_Key, list[int]] = defaultdict(list)
    for number, edge in enumerate(edges):
        for key in {_key(paragraph) for paragraph in edge}:
            seen[key].append(number)
    running = {key: _runs(numbers) for key, numbers in seen.items() if len(numbers) >= 3}
    for number, edge in enumerate(edges):
        for paragraph in edge:
            key = _key(paragraph)
            opens_run = running.get(key, {}).get(number)
            if opens_run is None and len(seen[key]) < 8:
                if not paragraph.furniture:
                    break
            # The first of a run of headers is the heading itself, unless it runs through the whole report.
            elif not (from_top and opens_run and len(seen[key]) < len(edges) / 2 and _is_heading(paragraph)):
                paragraph.furniture = True


def _mark_item_labels(edges: list[list[Paragraph]]) -> None:
    """Flag headers that name the Items on their page, as "Item 7, 7A" does, and the Part beside them.

    An Item's own heading may be as bare, but comes once. So a header's style has a label that recurs, or a list.
    """
    labels = [(edge, line) for edge in edges for line in edge[:3] if _ITEM_LABEL.fullmatch(line.text)]
    counts = Counter((line.text, line.look) for _, line in labels)
    looks = {look for (text, look), count in counts.items() if count > 1 or "," in text}
    headers = [(edge, line) for edge, line in labels if line.look in looks]
    if len(headers) < 3 or _are_headings(headers):
        return
    for edge, label in headers:
        for line in edge[:3]:
            line.furniture |= line is label or _PART_LABEL.fullmatch(line.text) is not None


def _are_headings(labels: list[tuple[list[Paragraph], Paragraph]]) -> bool:
    """Whether most of the labels stand over an Item's title."""
    titles = [title for form in (ANNUAL, QUARTERLY) for title in form.titles.values()]
    under = (after for edge, label in labels for line, after in pairwise(edge) if line is label)
    return 2 * sum(any(title.match(line.text) for title in titles) for line in under) > len(labels)


def _unbox(paragraph: Paragraph) -> None:
    """Take away the frame that fixed-width text draws around a title. A footnote's star has no partner at the end."""
    text = paragraph.text
    if text[0] in "|│║┃" or text[-1] in _BOX:
        words = " ".join(_BOX_SIDES.sub(" ", text).split())
        paragraph.text = paragraph.unmarked = words or text
        paragraph.lead = min(paragraph.lead, len(paragraph.text))
        paragraph.furniture = not words and text != "*"


def without_furniture(blocks: list[Block]) -> list[Block]:
    """Drop what was flagged, keep its anchors, and join what a page or a line break split."""
    kept: list[Block] = []
    anchors: tuple[str, ...] = ()
    pieces: list[str] = []
    for block in blocks:
        if isinstance(block, Paragraph) and block.furniture:
            anchors = (anchors + block.anchors)[-_MOST_ANCHORS:]
            continue
        block.anchors, anchors = anchors + block.anchors, ()
        last = kept[-1] if kept else None
        if isinstance(last, Paragraph) and isinstance(block, Paragraph) and _continues(last, pieces[-1], block):
            if block.pdf_page and block.pdf_page != last.pdf_pages[-1][1]:
                last.pdf_pages += ((sum(map(len, pieces)) + len(pieces), block.pdf_page),)
            pieces.append(block.text)
            last.page = block.page
            if len(pieces) == 2 and last.lead == len(last.text) and last.look[:3] == block.look[:3]:
                last.lead += 1 + block.lead
            continue
        _close(kept, pieces)
        kept.append(block)
        pieces = [block.text] if isinstance(block, Paragraph) else []
    _close(kept, pieces)
    return kept


def _close(kept: list[Block], pieces: list[str]) -> None:
    if len(pieces) > 1 and isinstance(kept[-1], Paragraph):
        text = " ".join(pieces)
        kept[-1] = replace(kept[-1], text=text, unmarked=text)


def _number_pages(blocks: list[Block]) -> None:
    """A page number or a link back to the contents marks a new page even where no style does."""
    extra, previous, ended = 0, 0, False
    for block in blocks:
        extra += ended and block.page == previous and isinstance(block, Paragraph) and block.link is not None
        previous, ended = block.page, False
        block.page += extra
        if isinstance(block, Paragraph) and block.text[0] in _BOX and len(block.text) < 3 * _LONGEST:
            _unbox(block)
        if isinstance(block, Paragraph) and len(block.text) < _LONGEST:
            text = block.text
            ended = is_page_number(text)
            block.furniture |= ended or bool(_NAVIGATION.fullmatch(text) or _CONTINUED.search(text, len(text) - 14))


def _edge(page: list[Block]) -> list[Paragraph]:
    edge = []
    for block in page[: _EDGE + 2]:
        if not isinstance(block, Paragraph) or len(block.text) > _LONGEST:
            break
        edge.append(block)
    return edge


def _key(paragraph: Paragraph) -> _Key:
    """The size is part of it: a heading is often larger than the running header that repeats it."""
    return _words(paragraph.text), paragraph.look.size


@lru_cache(maxsize=1024)
def _words(text: str) -> str:
    return _NOT_WORD.sub("", _PAGE_DIGITS.sub("", _CONTINUED.sub("", text)).lower().replace(" ", ""))


def _runs(pages: list[int]) -> dict[int, bool]:
    """The pages in runs of three or more (left and right pages may alternate), and whether each opens its run."""
    runs: list[list[int]] = []
    for page in pages:
        if runs and page - runs[-1][-1] <= 2:
            runs[-1].append(page)
        else:
            runs.append([page])
    long_runs = (run for run in runs if len(run) > 3 or (len(run) == 3 and run[-1] - run[0] == 2))
    return {page: page == run[0] for run in long_runs for page in run}


def _is_heading(paragraph: Paragraph) -> bool:
    return not re.search(r"(?i)form 10-[kq]|annual report|^\d+ \D|\D \d{1,3}$", paragraph.text)


def _continues(last: Paragraph, ending: str, block: Paragraph) -> bool:
    unbroken = block.page == last.page and not block.after_line_break
    if unbroken and not block.text[0].islower():
        return False  # The usual case, and a quick one.
    if _SENTENCE_END.search(ending[-12:]) and not _ABBREVIATION.search(ending[-6:]):
        return block.page != last.page and block.text[0].islower() and not re.match(r"o |\w+[A-Z]|\w[.)]", block.text)
    if _LIST_ITEM.match(block.text) or (len(block.text) < 130 and _ITEM_HEADING.match(block.text)):
        return False
    if unbroken:
        cut_short = len(ending) > 60 and ending[-1].isalpha() and not ending.endswith((" and", " or"))
        return cut_short and re.match(r"[a-z]+[ ,.]", block.text) is not None
    return re.match(r"[a-z]+\b", block.text) is not None or _are_prose(last, ending, block)


def _are_prose(last: Paragraph, ending: str, block: Paragraph) -> bool:
    """Whether the lines on both sides of a break are running text, and neither is a heading."""
    emphasized = any(block.look[:3]) or block.text.isupper()
    is_prose = len(ending) > 80 and not (any(last.look[:3]) and last.lead == len(last.text))
    return is_prose and not emphasized and (len(block.text) > 60 or block.text.endswith("."))
