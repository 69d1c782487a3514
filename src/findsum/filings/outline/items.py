"""The Item headings of a 10-K, told from its contents page, its running headers and mentions in prose."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from findsum.filings.outline.headings import Heading
from findsum.filings.parts import Paragraph
from findsum.filings.tables.layout import Block

MDA_TITLE = re.compile(r"(?i)(?:combined )?management\W{0,3}s?\W{0,2} (?:discussions? (?:and|&|of)|narrative analysis)")

_ITEM = re.compile(
    r"(?i)(?:part ?[iv]{1,3}\W{0,4})?i ?tems? ?(?:no\.? ?|[.:#-] ?)?(?P<number>1[0-6]"
    r"|[1-9])(?:[. ]?\(?(?P<letter>[abc])\)?(?![a-z]{2}|\w*’))?"
    r"(?!\d|\.\d)(?:\W{0,3}(?:and|&|,) ?(?:item )?\d\d?[abc]?\b)*[\s.:\-–—|]*(?P<title>.*)"
)
_MENTION = re.compile(r"(?:of|in|is|and|under|to|for|on|above|below|herein)\b|[,“\"]|(?i:of (?:this|part|reg|form))")
_PAGE_REFERENCE = re.compile(r"(?i)(?:\s|\.\.)(?:[A-Z]{1,2}-)?\d{1,3}(?: ?[-–] ?\d{1,3})?$")
_COVER_LINE = re.compile(
    r"(?i)check mark|aggregate market value|incorporated (?:herein )?by reference"
    r"|shares.{0,120}outstanding|outstanding.{0,80}shares"
    r"|proxy statement|^signatures?\b|^exhibit index|^(?:table of contents|index)|exact name of"
)
_TITLES = {
    "1": r"(?:description of |our )?business(?: summary)?|about [\w ]{3,20}",
    "1A": r"risk factors",
    "1B": r"unresolved staff comments",
    "1C": r"cybersecurity",
    "2": r"(?:description of )?properties",
    "3": r"legal proceedings",
    "4": r"mine safety disclosures?|submission of matters to a vote.*",
    "5": r"market for (?:the )?(?:registrant|company|our).*",
    "6": r"selected (?:consolidated )?financial data",
    "7": MDA_TITLE.pattern.removeprefix("(?i)") + ".*",
    "7A": r"quantitative and qualitative disclosures? about market risks?",
    "8": r"(?:consolidated )?financial statements and supplement.*",
    "9": r"changes in and disagreements.*",
    "9A": r"(?:disclosure )?controls and procedures",
    "10": r"directors,? (?:and )?executive officers.*",
    "11": r"executive compensation",
    "12": r"security ownership of certain.*",
    "13": r"certain relationships and related.*",
    "14": r"principal account\w+ fees.*",
    "15": r"exhibits(?:,| and) financial statement.*",
}
_TITLE_PATTERNS = {number: re.compile(pattern, re.I) for number, pattern in _TITLES.items()}
_MOST_CANDIDATES = 2000


@dataclass(frozen=True, slots=True)
class ItemStart:
    index: int
    number: str
    title: str
    weight: float = 1.0

    @property
    def order(self) -> tuple[int, str]:
        return int(self.number.rstrip("ABC")), self.number.lstrip("0123456789")


def find_items(blocks: Sequence[Block], headings: Sequence[Heading]) -> list[ItemStart]:
    styled = {heading.index for heading in headings if not heading.plain}
    found = [item for index in range(len(blocks)) if (item := _candidate(blocks, index, index in styled))]
    found = found[:_MOST_CANDIDATES]
    listed = _contents_rows(blocks, found)
    candidates = [item for item in found if item not in listed]
    candidates += _linked(blocks, [item for item in found if item in listed], {item.number for item in candidates})
    if len({item.number for item in candidates}) < 5:
        return _by_title(blocks, headings) or _best_sequence(blocks, candidates)
    items = _best_sequence(blocks, sorted(candidates, key=lambda item: item.index))
    if not any(item.number == "7" for item in items):
        stray = [item for item in candidates if item.number == "7" and MDA_TITLE.match(item.title)][-1:]
        items = sorted(items + stray, key=lambda item: item.index)
    return items


def cover_end(blocks: Sequence[Block], first_item: int) -> int:
    """The cover and the contents end at their last tell-tale line; an introduction may come before Item 1."""
    end = unmarked = 0
    for index, block in enumerate(blocks[:first_item]):
        if not isinstance(block, Paragraph):
            continue
        text = block.text
        listed = len(text) < 200 and (_ITEM.match(text) or block.link or _PAGE_REFERENCE.search(text))
        if (listed and unmarked < 1000) or (len(text) < 900 and _COVER_LINE.search(text)):
            end, unmarked = index + 1, 0
        elif end and (unmarked := unmarked + len(text)) > 3000:
            break
    return first_item if unmarked < 400 and end else end


def _candidate(blocks: Sequence[Block], index: int, styled: bool) -> ItemStart | None:
    block = blocks[index]
    match = _ITEM.match(block.text) if isinstance(block, Paragraph) and block.text[0] in "IiPp" else None
    if not match or _MENTION.match(title := match["title"]):
        return None
    following = blocks[index + 1] if index + 1 < len(blocks) else None
    if not title and isinstance(following, Paragraph):
        title = following.text
    if len(title) > 200:
        title = title[:200].partition(". ")[0]
    number = match["number"] + (match["letter"] or "").upper()
    if MDA_TITLE.match(title) or (number == "6" and title.lower().startswith("plan of operation")):
        number = "7"  # Small filers keep the numbering of Form 10-KSB.
    known = number in _TITLE_PATTERNS and _TITLE_PATTERNS[number].match(title) is not None
    return ItemStart(index, number, title.strip(" ."), 0.4 + styled + 0.5 * known)


def _contents_rows(blocks: Sequence[Block], found: list[ItemStart]) -> set[ItemStart]:
    """Items that follow one another closely and point somewhere, by a link or a page number."""
    runs: list[list[ItemStart]] = []
    for item in found:
        last = runs[-1][-1] if runs else None
        if last and item.order >= last.order and _is_list(blocks[last.index + 1 : item.index]):
            runs[-1].append(item)
        else:
            runs.append([item])
    listed: set[ItemStart] = set()
    for run in runs:
        pointing = sum(bool(_link(blocks[item.index]) or _PAGE_REFERENCE.search(item.title)) for item in run)
        if len(run) >= 3 and pointing >= len(run) / 3:
            listed.update(run)
    return listed


def _is_list(blocks: Sequence[Block]) -> bool:
    return len(blocks) < 60 and all(len(block.text) < 200 for block in blocks if isinstance(block, Paragraph))


def _link(block: Block) -> str | None:
    return block.link if isinstance(block, Paragraph) else None


def _linked(blocks: Sequence[Block], listed: list[ItemStart], present: set[str]) -> list[ItemStart]:
    """Where an Item's heading lacks its number, the link in the contents still leads to it."""
    wanted = {_link(blocks[item.index]): item for item in listed if item.number not in present}
    return [
        ItemStart(index, wanted[anchor].number, _PAGE_REFERENCE.sub("", wanted[anchor].title), 0.5)
        for index, block in enumerate(blocks if wanted else ())
        if isinstance(block, Paragraph)
        for anchor in block.anchors
        if anchor in wanted and _same_title(block.text, wanted[anchor].title)
    ]


def _same_title(text: str, title: str) -> bool:
    return bool(title) and title.split()[0].lower()[:8] in text[:80].lower()


def _by_title(blocks: Sequence[Block], headings: Sequence[Heading]) -> list[ItemStart]:
    """A filing with a cross-reference index has the Items' titles but not their numbers, and its own order."""
    best: dict[str, Heading] = {}
    for heading in headings:
        if (
            heading.plain
            or heading.style.run_in
            or _link(blocks[heading.index])
            or _PAGE_REFERENCE.search(heading.text)
        ):
            continue
        number = next((number for number, title in _TITLE_PATTERNS.items() if title.fullmatch(heading.text)), None)
        if number and (number not in best or heading.style.prominence > best[number].style.prominence):
            best[number] = heading
    floor = best["7"].style.prominence - 1 if "7" in best else 0
    items = [ItemStart(h.index, number, h.text) for number, h in best.items() if h.style.prominence >= floor]
    return sorted(items, key=lambda item: item.index) if len(best) >= 3 else []


def _best_sequence(blocks: Sequence[Block], candidates: list[ItemStart]) -> list[ItemStart]:
    """The heaviest run in rising order. Text under a heading adds weight; a repeat of the one before has little."""
    totals: list[tuple[float, int | None]] = []
    for position, item in enumerate(candidates):
        end = next((later.index for later in candidates[position:] if later.number != item.number), len(blocks))
        weight = item.weight + 0.2 * math.log(max(end - item.index, 1))
        earlier = [(totals[i][0], i) for i in range(position) if candidates[i].order < item.order]
        total, previous = max(earlier) if earlier else (0.0, None)
        totals.append((total + weight, previous))
    sequence: list[ItemStart] = []
    at = max(range(len(totals)), key=lambda i: totals[i][0], default=None)
    while at is not None:
        sequence.append(candidates[at])
        at = totals[at][1]
    return sequence[::-1]
