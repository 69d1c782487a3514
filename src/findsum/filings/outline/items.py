"""The Item headings of a report, told from its contents page, its running headers and mentions in prose."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from findsum.filings.forms import MDA_TITLE, Form
from findsum.filings.outline.headings import Heading, is_title_case
from findsum.filings.parts import Paragraph
from findsum.filings.tables.layout import Block

_ITEM = re.compile(
    r"(?i)(?:part ?[iv]{1,3}\W{0,4})?i ?t ?e ?ms? ?(?:no\.? ?|[.:#-] ?)?(?P<number>1[0-6]"
    r"|[1-9])(?:[. ]?(?P<bracket>\()?(?P<letter>[abc])\)?(?![a-z]{2}|\w*’))?(?:T\b| ?\(T\))?(?!\d|\.\d)"
    r"(?:\W{0,3}(?:and|&|,|through|thru|to|[-–—]) ?(?:items? )?\d\d?[abc]?\b(?!-K|,\d))*(?:,? inclusive)?"
    r"[\s.:\-–—|]*(?P<title>.*)"
)
_MENTION = re.compile(r"(?:of|in|is|and|under|to|for|on|above|below|herein)\b|[,“\"]|(?i:of (?:this|part|reg|form))")
_PAGE_REFERENCE = re.compile(r"(?i)(?:\s|\.\.)(?:[A-Z]{1,2}-)?\d{1,3}(?: ?[-–] ?\d{1,3})?$")
_COVER_LINE = re.compile(
    r"(?i)check mark|aggregate market value|incorporated (?:herein )?by reference"
    r"|shares.{0,120}outstanding|outstanding.{0,80}shares"
    r"|proxy statement|^signatures?\b|^exhibit index|^(?:table of contents|index)|exact name of"
)
_PART = re.compile(r"(?i)part ?(ii|i|1|2)\b(?!,? (?:of|item \w+ of)\b)")
_RISK_FACTORS = re.compile(r"(?i)(?:(?:principal|key|certain|our|company) )?risk factors\b")
_LEAST_RISK_LETTERS = 80
_MOST_CANDIDATES = 2000


@dataclass(frozen=True, slots=True)
class ItemStart:
    """An Item's heading. `key` names the Item as its `Form` does."""

    index: int
    key: str
    title: str
    weight: float = 1.0

    @property
    def part(self) -> str:
        return self.key.rpartition("-")[0]

    @property
    def number(self) -> str:
        return self.key.rpartition("-")[2]

    @property
    def order(self) -> tuple[str, int, str]:
        return self.part, int(self.number.rstrip("ABC")), self.number.lstrip("0123456789")


def find_items(blocks: Sequence[Block], headings: Sequence[Heading], form: Form) -> list[ItemStart]:
    """The Items' headings, in the order of the document."""
    styled = {heading.index for heading in headings if not heading.plain}
    found = list(islice(_candidates(blocks, styled, form), _MOST_CANDIDATES))
    listed = _contents_rows(blocks, found)
    candidates = [item for item in found if item not in listed]
    candidates += _linked(blocks, [item for item in found if item in listed], {item.key for item in candidates})
    if len({item.key for item in candidates}) < form.fewest_items:
        return _by_title(blocks, headings, form) or _best_sequence(blocks, candidates)
    items = _best_sequence(blocks, sorted(candidates, key=lambda item: item.index))
    for key in {form.mda, form.statements if form.has_parts else form.mda} - {item.key for item in items}:
        items += [item for item in candidates if item.key == key and form.titles[key].match(item.title)][-1:]
    return sorted(items, key=lambda item: item.index)


def items_within(
    blocks: Sequence[Block], headings: Sequence[Heading], mda: range, items: Sequence[ItemStart], form: Form
) -> list[ItemStart]:
    """The risk factors within what seemed to be MD&A, and the Items after them that are set alike.

    Only where MD&A has no numbered heading: a report with a cross-reference index may set their titles below MD&A's.
    Under a numbered one they are a part of MD&A, as they often were before Item 1A existed.
    """
    title = blocks[mda.start]
    if (
        not isinstance(title, Paragraph)
        or _ITEM.match(title.text)
        or len(_numbered(blocks, items)) >= form.fewest_items
    ):
        return []
    inside = [one for one in headings if one.index in mda[1:] and not _link(blocks[one.index])]
    risks = [one for one in inside if _RISK_FACTORS.match(one.text) and _has_text(blocks, one.index, mda.stop)]
    if not risks:
        return []
    floor = min(map(_strength, risks))
    found = {"II-1A" if form.has_parts else "1A": risks[0]}
    for heading in (one for one in inside if one.index > risks[0].index and _strength(one) >= floor):
        key = next((key for key, pattern in form.titles.items() if pattern.fullmatch(heading.text)), form.mda)
        if key != form.mda:
            found.setdefault(key, heading)
    return [ItemStart(heading.index, key, heading.text) for key, heading in found.items()]


def _numbered(blocks: Sequence[Block], items: Sequence[ItemStart]) -> list[ItemStart]:
    return [item for item in items if isinstance(line := blocks[item.index], Paragraph) and _ITEM.match(line.text)]


def _has_text(blocks: Sequence[Block], index: int, stop: int) -> bool:
    """Whether a heading opens prose, and is no line of a list of contents."""
    under = (block for block in blocks[index : min(index + 5, stop)] if isinstance(block, Paragraph))
    return any(len(block.text) > _LEAST_RISK_LETTERS for block in under)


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


def _candidates(blocks: Sequence[Block], styled: set[int], form: Form) -> Iterator[ItemStart]:
    part = "I"
    for index, block in enumerate(blocks):
        if not isinstance(block, Paragraph) or block.text[0] not in "IiPp":
            continue
        if named := _PART.match(block.text):
            part = "II" if named[1].upper() in ("II", "2") else "I"
        match = _ITEM.match(block.text)
        if not match or _MENTION.match(match["title"]):
            continue
        number, rest = _number_and_rest(match, form)
        title = _title(rest, blocks[index + 1 : index + 2])
        key = _key(number, title, part, form)
        known = key in form.titles and form.titles[key].match(title) is not None
        item = ItemStart(index, key, title.strip(" ."), 0.4 + (index in styled) + 0.5 * known)
        part = item.part
        yield item


def _number_and_rest(match: re.Match[str], form: Form) -> tuple[str, str]:
    """An Item's number with its letter, and what follows. "Item 1ARisk Factors" has a letter; "Item 1(a)" has none."""
    number, letter, rest = match["number"], (match["letter"] or "").upper(), match["title"]
    if not letter and match.start("title") == match.end("number") and (glued := number + rest[:1]) in form.lettered:
        is_letter = form.is_title(glued, rest[1:]) or (rest[1:2].isupper() and rest[2:3].islower())
        return (glued, rest[1:]) if is_letter else (number, rest)
    is_part = match["bracket"] and match["letter"].islower() and not form.is_title(number + letter, rest)
    return number + letter if number + letter in form.lettered and not is_part else number, rest


def _title(rest: str, following: Sequence[Block]) -> str:
    """The rest of the heading's line, or else the next line, unless that is a sentence in the body's type."""
    lines = (block for block in following if isinstance(block, Paragraph))
    titles = (line.text for line in lines if not line.text.endswith(".") or any(line.look[:3]) or _is_named(line.text))
    title = rest or next(titles, "")
    return title[:200].partition(". ")[0] if len(title) > 200 else title


def _is_named(text: str) -> bool:
    return is_title_case(text) or bool(MDA_TITLE.match(text))


def _key(number: str, title: str, part: str, form: Form) -> str:
    """An Item's key. Its title tells its Part more surely than the last Part heading does."""
    if MDA_TITLE.match(title) or (number == "6" and title.lower().startswith("plan of operation")):
        return form.mda  # Small filers keep the numbering of Form 10-KSB.
    if not form.has_parts:
        return number
    keys = [key for key in (f"{part}-{number}", f"I-{number}", f"II-{number}") if key in form.titles]
    titled = (key for key, pattern in form.titles.items() if pattern.match(title))
    key = next(titled, keys[0] if keys else f"{part}-")
    return f"{key.partition('-')[0]}-{number}"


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
    wanted = {_link(blocks[item.index]): item for item in listed if item.key not in present}
    return [
        ItemStart(index, wanted[anchor].key, _PAGE_REFERENCE.sub("", wanted[anchor].title), 0.5)
        for index, block in enumerate(blocks if wanted else ())
        if isinstance(block, Paragraph)
        for anchor in block.anchors
        if anchor in wanted and _same_title(block.text, wanted[anchor].title)
    ]


def _same_title(text: str, title: str) -> bool:
    return bool(title) and title.split()[0].lower()[:8] in text[:80].lower()


def _by_title(blocks: Sequence[Block], headings: Sequence[Heading], form: Form) -> list[ItemStart]:
    """A filing with a cross-reference index has the Items' titles but not their numbers, and its own order."""
    best: dict[str, Heading] = {}
    any_title = re.compile("|".join(f"(?:{title.pattern})" for title in form.titles.values()), re.I)
    for heading in headings:
        if heading.plain or not any_title.fullmatch(heading.text):
            continue
        if _link(blocks[heading.index]) or _PAGE_REFERENCE.search(heading.text):
            continue
        key = next(key for key, title in form.titles.items() if title.fullmatch(heading.text))
        if key not in best or _strength(heading) > _strength(best[key]):
            best[key] = heading
    floor = _strength(best[form.mda]) - 1 if form.mda in best else 0
    # No subheading bears the whole title of a 10-K's Item 8, so that counts however it is set.
    items = [
        ItemStart(heading.index, key, heading.text)
        for key, heading in best.items()
        if _strength(heading) >= floor or key == "8"
    ]
    return sorted(items, key=lambda item: item.index) if len(best) >= 3 else []


def _strength(heading: Heading) -> float:
    """A title's prominence. Some reports run even their highest titles, in capitals, into the first paragraph."""
    style = heading.style
    return style._replace(run_in=False).prominence - 0.5 if style.run_in and style.capitals else style.prominence


def _best_sequence(blocks: Sequence[Block], candidates: list[ItemStart]) -> list[ItemStart]:
    """The heaviest run in rising order. Text under a heading adds weight; a repeat of the one before has little."""
    totals: list[tuple[float, int | None]] = []
    orders = [item.order for item in candidates]
    for position, item in enumerate(candidates):
        end = next((later.index for later in candidates[position:] if later.key != item.key), len(blocks))
        weight = item.weight + 0.2 * math.log(max(end - item.index, 1))
        earlier = [(totals[i][0], i) for i in range(position) if orders[i] < orders[position]]
        total, previous = max(earlier) if earlier else (0.0, None)
        totals.append((total + weight, previous))
    sequence: list[ItemStart] = []
    at = max(range(len(totals)), key=lambda i: totals[i][0], default=None)
    while at is not None:
        sequence.append(candidates[at])
        at = totals[at][1]
    return sequence[::-1]
